// Confirms loops on the runtime. It is started only for a chart that has a suspect.
#include "lint/linter.h"

// An editor lints at each keystroke, so there is only this much work: for the first suspect, for each later
// one, and for all.
enum {
    FIRST_WORK = 20 * WORK_A_MILLISECOND,
    LATER_WORK = 5 * WORK_A_MILLISECOND,
    ALL_WORK = 80 * WORK_A_MILLISECOND
};

enum { MOST_ATTEMPTS = 600, MOST_LINES_SHOWN = 16, LONGEST_WAIT = 20 };

// Reporting

// Other guards have a part too, by being false. Their inputs are named where they are not the initial ones.
static const char *values_of_loop(loop_runs *runs, const index_list *lines)
{
    const linter *l = runs->l;
    leaf_list values = {0}, others = {0};
    int64_t keys[MOST_LEAVES];
    for (size_t i = 0; i < lines->count; i++) {
        terms_list_leaves(&l->shape.terms, guard_of(l, lines->items[i]), READS_VALUES, &values);
        lint_list_when_leaves(l, line_at(l, lines->items[i])->source, READS_INPUT, &others);
    }
    for (size_t i = 0; i < others.count; i++)
        if (player_value(&runs->player, others.items[i]->operand) !=
            initial_key(l->table, others.items[i]->operand))
            terms_list_leaves(&l->shape.terms, others.items[i], READS_VALUES, &values);
    for (size_t i = 0; i < values.count; i++)
        keys[i] = player_value(&runs->player, values.items[i]->operand);
    return lint_example(l, " when ", &values, keys);
}

// Another region may be in a loop of its own at the same time, which then gets its own warning.
static bool is_separate(const linter *l, uint32_t line, uint32_t suspect)
{
    return shape_are_concurrent(&l->shape, line_at(l, line)->source, line_at(l, suspect)->source) &&
           !(guard_of(l, line)->reads & (READS_IN | READS_VAR));
}

// Lists the lines that the loop has taken last, in order from the suspect on. Empty if that is not among
// them. A loop of instants is not this rule's.
static void list_loop(const loop_runs *runs, uint32_t suspect, index_list *lines)
{
    const script_player *player = &runs->player;
    size_t first = lines->count = 0;
    while (first < PLAYER_LINES && player->lines[first] != suspect)
        first++;
    if (!player->has_looped || player->lines_at_once < PLAYER_LINES || first == PLAYER_LINES)
        return;
    for (size_t i = 0; i < PLAYER_LINES && lines->count < MOST_LINES_SHOWN; i++) {
        uint32_t line = player->lines[(first + i) % PLAYER_LINES];
        if (!list_has(lines, line) && !is_separate(runs->l, line, suspect))
            lines->items[lines->count++] = line;
    }
}

static void report(loop_runs *runs, const index_list *lines)
{
    const linter *l = runs->l;
    diagnostic *item = lint_report(l->out, CODE_TRANSITION_LOOP, place_of_line(l->chart, lines->items[0]),
                                   "this loops%s, until the runtime stops it after 1,000 steps",
                                   values_of_loop(runs, lines));
    diagnostic_help(l->out->problems, item, "%s",
                    lines->count > 1
                        ? "make the guards exclude each other, or let time pass with `after`"
                        : "it is still true after it has fired: move it to a state that it leaves for good");
    for (size_t i = 1; i < lines->count; i++)
        diagnostic_relate(l->out->problems, item, span_of_line(l, lines->items[i]), "the loop goes on here");
}

// The warning goes on the loop's first `when` in the file.
static bool report_if_looped(loop_runs *runs, uint32_t first)
{
    uint32_t room[MOST_LINES_SHOWN];
    index_list lines = {.items = room};
    list_loop(runs, first, &lines);
    if (!lines.count)
        return false;
    for (size_t i = 0; i < lines.count; i++)
        first = room[i] < first && is_when(line_at(runs->l, room[i])) ? room[i] : first;
    list_loop(runs, first, &lines);
    if (!runs->l->lines[first].has_looped)
        report(runs, &lines);
    for (size_t i = 0; i < lines.count; i++)
        runs->l->lines[room[i]].has_looped = true;
    return true;
}

// Running

// The solver's example says nothing of the values inside a term such as `length(x, y)`, so wishes follow it.
static void set_example(loop_runs *runs, const index_list *suspects)
{
    trial_runner *trials = &runs->trials;
    for (size_t i = 0; i < trials->inputs.count; i++) {
        uint32_t input = trials->inputs.items[i];
        interval wanted = runs->l->formulas.solver.variables.items[input].now;
        if (!interval_has(wanted, trials->keys[input]))
            trials->keys[input] = plainest_key(runs->l->table->values[input].type, wanted);
    }
    trials->wishes.count = 0;
    for (size_t i = 0; i < suspects->count; i++)
        add_wish(trials, runs->l->shape.terms.of_code[line_at(runs->l, suspects->items[i])->guard], true);
    grant_wishes(trials);
}

// Goes on from a run that has got into the cycle, if there is one, and otherwise from any.
static const game_script *choose_lead(loop_runs *runs, const index_list *suspects, unsigned attempt)
{
    trial_runner *trials = &runs->trials;
    uint32_t state = line_at(runs->l, suspects->items[roll(trials, suspects->count)])->source;
    if (attempt % 5 == 0 || !trials->leads.count)
        return NULL;
    return trials->lead_into[state] && attempt % 3 == 1 ? &trials->leads.items[trials->lead_into[state] - 1]
                                                        : trial_any_lead(trials);
}

// A loop may begin at once, after some more of what the game does, or when a clip or a timer has run out.
static bool attempt_loop(loop_runs *runs, const index_list *suspects, unsigned attempt)
{
    trial_runner *trials = &runs->trials;
    trial_begin(trials, choose_lead(runs, suspects, attempt));
    for (uint64_t moves = attempt > 2 ? roll(trials, 12) : 0; moves && !trial_is_over(trials); moves--)
        trial_move(trials);
    if (!trial_is_over(trials)) {
        set_example(runs, suspects);
        trial_tick(trials, 0);
    }
    if (attempt % 2 == 0)
        trial_tick(trials, attempt ? sample_constant(trials, STANCE_DURATION) % (LONGEST_WAIT * STANCE_SECOND)
                                   : STANCE_SECOND);
    return report_if_looped(runs, suspects->items[0]);
}

bool lint_confirm_loop(loop_runs *runs, const index_list *suspects)
{
    linter *l = runs->l;
    if (runs->is_spent || lint_solve_premises(l) != SOLVER_POSSIBLE)
        return false;
    runs->work.limit = runs->work.spent + (runs->is_started ? LATER_WORK : FIRST_WORK);
    if (!runs->is_started)
        runs->is_spent = player_start(&runs->player, l->memory, &l->shape, &runs->work).status ||
                         !trials_start(&runs->trials, &runs->player);
    runs->is_started = true;
    bool has_looped = false;
    for (unsigned i = 0;
         i < MOST_ATTEMPTS && !has_looped && !runs->is_spent && !is_spent(&runs->work) && !l->memory->failed;
         i++)
        has_looped = attempt_loop(runs, suspects, i);
    runs->is_spent |= runs->work.spent >= ALL_WORK;
    return has_looped;
}
