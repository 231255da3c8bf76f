// Confirms loops on the runtime. It is started only for a chart that has a suspect.
#include "lint/loop_runs.h"

// An editor lints at each keystroke, so there is only this much work: for the first suspect, for each later
// one, and for all.
enum {
    FIRST_WORK = 20 * WORK_A_MILLISECOND,
    LATER_WORK = 5 * WORK_A_MILLISECOND,
    ALL_WORK = 80 * WORK_A_MILLISECOND
};

enum { MOST_ATTEMPTS = 600, MOST_LINES_SHOWN = 16, LONGEST_WAIT = 20 };

static void start(loop_runs *runs)
{
    linter *l = runs->l;
    size_t size = table_encode(l->table, NULL);
    uint8_t *bytes = arena_allocate(l->memory, size);
    runs->is_started = true;
    runs->is_reported = ARENA_ARRAY(l->memory, bool, l->start);
    if (!bytes || !shape_chart(&runs->shape, l->memory, l->table))
        return;
    table_encode(l->table, bytes);
    runs->is_usable =
        !player_start(&runs->player, l->memory, &runs->shape, bytes, size, &runs->work).status &&
        trials_start(&runs->trials, &runs->player);
}

void lint_stop_runs(loop_runs *runs)
{
    player_stop(&runs->player);
}

bool lint_runs_are_spent(const loop_runs *runs)
{
    return runs->is_started && (!runs->is_usable || runs->work.spent >= ALL_WORK);
}

// Reporting

static int64_t key_of_initial(const linter *l, model_id value)
{
    return range_rank_of(l->chart->values.items[value].type, l->chart->values.items[value].initial);
}

// Other guards have a part too, by being false. Their inputs are named where they are not the initial ones.
static void list_changed_inputs(loop_runs *runs, model_id state, leaf_list *values)
{
    const linter *l = runs->l;
    leaf_list read = {0};
    for (; state != MODEL_NONE; state = state_at(l, state)->parent)
        for (uint32_t i = l->states[state].whens.first;
             i < l->states[state].whens.end && read.count < GUARDS_MOST_LEAVES; i++)
            guards_list_leaves(transition_at(l, l->listeners.items[i].line)->guard,
                               USES_INPUT | USES_PREDICATE, &read);
    for (size_t i = 0; i < read.count; i++)
        if (player_value(&runs->player, read.items[i]->id) != key_of_initial(l, read.items[i]->id))
            guards_list_leaves(read.items[i], USES_VALUES, values);
}

static const char *values_of_loop(loop_runs *runs, const model_id *lines, size_t count)
{
    const linter *l = runs->l;
    leaf_list values = {0};
    buffer text = {.memory = l->memory};
    for (size_t i = 0; i < count; i++)
        guards_list_leaves(transition_at(l, lines[i])->guard, USES_VALUES, &values);
    for (size_t i = 0; i < count; i++)
        list_changed_inputs(runs, transition_at(l, lines[i])->source, &values);
    buffer_add(&text, values.count ? " when " : "");
    for (size_t i = 0; i < values.count; i++) {
        const model_expression *leaf = values.items[i];
        lint_add_example(l->out, &text, leaf->id,
                         range_scalar_at(leaf->type, player_value(&runs->player, leaf->id)), i, values.count);
    }
    return buffer_text(&text);
}

// Another region may be in a loop of its own at the same time, which then gets its own warning.
static bool is_separate(const linter *l, model_id line, model_id suspect)
{
    const model_transition *transition = transition_at(l, line);
    return lint_are_concurrent(l, transition->source, transition_at(l, suspect)->source) &&
           !(transition->guard && transition->guard->uses & (USES_IN | USES_VAR));
}

// Lists the lines that the loop has taken last, in order from the suspect on. Empty if that is not among
// them.
static size_t list_loop(const loop_runs *runs, model_id suspect, model_id *lines)
{
    const script_player *player = &runs->player;
    size_t first = 0, count = 0;
    while (first < PLAYER_LINES && player->lines[first] != suspect)
        first++;
    if (player->lines_at_once < PLAYER_LINES || first == PLAYER_LINES)
        return 0;
    for (size_t i = 0; i < PLAYER_LINES && count < MOST_LINES_SHOWN; i++) {
        model_id line = player->lines[(first + i) % PLAYER_LINES];
        if (!list_has(&(index_list){lines, count, count}, line) && !is_separate(runs->l, line, suspect))
            lines[count++] = line;
    }
    return count;
}

static void report(loop_runs *runs, const model_id *lines, size_t count)
{
    const linter *l = runs->l;
    const model_transition *first = transition_at(l, lines[0]);
    diagnostic *item = lint_report(l->out, CODE_TRANSITION_LOOP, first->span, first->use_span,
                                   "this loops forever%s", values_of_loop(runs, lines, count));
    diagnostic_help(l->out->problems, item, "%s",
                    count > 1
                        ? "make the guards exclude each other, or let time pass with `after`"
                        : "it is still true after it has fired: move it to a state that it leaves for good");
    for (size_t i = 1; i < count; i++)
        diagnostic_relate(l->out->problems, item, transition_at(l, lines[i])->span, "the loop goes on here");
}

// The warning goes on the loop's first line in the file. A loop of instants is not this rule's.
static bool report_if_looped(loop_runs *runs)
{
    model_id lines[MOST_LINES_SHOWN], first = runs->suspects.items[0];
    const script_player *player = &runs->player;
    size_t count = player->has_looped ? list_loop(runs, first, lines) : 0;
    for (size_t i = 0; i < count; i++)
        first = lines[i] < first && is_when(transition_at(runs->l, lines[i])) ? lines[i] : first;
    count = count ? list_loop(runs, first, lines) : 0;
    if (count && !runs->is_reported[first])
        report(runs, lines, count);
    for (size_t i = 0; i < count; i++)
        runs->is_reported[lines[i]] = true;
    return count;
}

// Running

static void set_example(loop_runs *runs)
{
    trial_runner *trials = &runs->trials;
    for (size_t i = 0; runs->example && i < trials->inputs.count; i++) {
        uint32_t input = trials->inputs.items[i];
        rank_range wanted = runs->example[input];
        if (trials->keys[input] < wanted.low || trials->keys[input] > wanted.high)
            trials->keys[input] = range_example(runs->l->chart->values.items[input].type, wanted);
    }
}

// The solver's example says nothing of the values inside a term such as `length(x, y)`.
static void wish_for_guards(loop_runs *runs)
{
    trial_runner *trials = &runs->trials;
    trials->wishes.count = 0;
    for (size_t i = 0; i < runs->suspects.count; i++)
        ARRAY_APPEND(
            runs->l->memory, &trials->wishes,
            (wish){runs->shape.terms.of_code[runs->l->table->transitions[runs->suspects.items[i]].guard],
                   true});
    grant_wishes(trials, trials->wishes.items, trials->wishes.count);
}

// Goes on from a run that has got into the cycle, if there is one, and otherwise from any.
static const game_script *choose_lead(loop_runs *runs, unsigned attempt)
{
    trial_runner *trials = &runs->trials;
    uint32_t state =
        runs->l->table->transitions[runs->suspects.items[roll(trials, runs->suspects.count)]].source;
    if (attempt % 5 == 0 || !trials->leads.count)
        return NULL;
    return trials->lead_into[state] && attempt % 3 == 1 ? &trials->leads.items[trials->lead_into[state] - 1]
                                                        : trial_any_lead(trials);
}

// A loop may begin at once, after some more of what the game does, or when a clip or a timer has run out.
static bool attempt_loop(loop_runs *runs, unsigned attempt)
{
    trial_runner *trials = &runs->trials;
    trial_begin(trials, choose_lead(runs, attempt));
    for (uint64_t moves = attempt > 2 ? roll(trials, 12) : 0; moves && !trial_is_over(trials); moves--)
        trial_move(trials);
    if (!trial_is_over(trials)) {
        set_example(runs);
        wish_for_guards(runs);
        trial_tick(trials, 0);
    }
    if (attempt % 2 == 0)
        trial_tick(trials, attempt ? sample_constant(trials, STANCE_DURATION) % (LONGEST_WAIT * STANCE_SECOND)
                                   : STANCE_SECOND);
    return report_if_looped(runs);
}

bool lint_confirm_loop(loop_runs *runs)
{
    runs->work.limit = runs->work.spent + (runs->is_started ? LATER_WORK : FIRST_WORK);
    if (!runs->is_started)
        start(runs);
    for (unsigned i = 0;
         i < MOST_ATTEMPTS && runs->is_usable && !is_spent(&runs->work) && !runs->l->memory->failed; i++)
        if (attempt_loop(runs, i))
            return true;
    return false;
}
