// The rule `transition-loop`: trial runs on the runtime, which follow chains of `when` lines.
#include "lint/linter.h"

// An editor lints at each keystroke, so there is only this much work: for each `when`, and for all.
enum { WORK_A_WHEN = 2 * WORK_A_MILLISECOND, MOST_WORK = 60 * WORK_A_MILLISECOND };

enum { SHRINKING_WORK = 8 * WORK_A_MILLISECOND };

// The run has been shrunk, so any other input that it has changed has a part too.
static const char *values_of_loop(const linter *l, const script_player *player, const index_list *lines)
{
    leaf_list values = {0};
    int64_t keys[MOST_LEAVES];
    FOR_INDEXES (line, *lines)
        terms_list_leaves(&l->shape.terms, guard_of(l, line), READS_VALUES, &values);
    for (uint32_t i = 0; i < l->table->count[TABLE_VALUES]; i++)
        if (player_value(player, i) != initial_key(l->table, i))
            terms_list_leaves(&l->shape.terms, term_at(&l->shape, i), READS_INPUT, &values);
    for (size_t i = 0; i < values.count; i++)
        keys[i] = player_value(player, values.items[i]->operand);
    return lint_example(l, " when ", &values, keys);
}

// Another region may be in a loop of its own at the same time, which then gets its own warning.
static bool is_separate(const linter *l, uint32_t line, uint32_t first)
{
    return shape_are_concurrent(&l->shape, line_at(l, line)->source, line_at(l, first)->source) &&
           !(guard_of(l, line)->reads & (READS_IN | READS_VAR));
}

// `start` is a place among the lines that the run has taken last.
static void report(linter *l, const script_player *player, size_t start)
{
    const uint32_t *last = player->lines;
    index_list lines = {0};
    for (size_t i = 0; i < PLAYER_LINES; i++) {
        const uint32_t line = last[(start + i) % PLAYER_LINES];
        if (is_separate(l, line, last[start]))
            continue;
        l->lines[line].has_looped = true;
        if (!list_has(&lines, line))
            ARRAY_APPEND(l->memory, &lines, line);
    }
    lint_report(l->out, CODE_TRANSITION_LOOP, place_of_line(l->chart, last[start]),
                "this loops%s, until the runtime stops it after 1,000 steps",
                values_of_loop(l, player, &lines));
    LINT_HELP(l->out, "%s",
              lines.count > 1
                  ? "make the guards exclude each other, or let time pass with `after`"
                  : "it is still true after it has fired: move it to a state that it leaves for good");
    for (size_t i = 1; i < lines.count; i++)
        LINT_RELATE(l->out, span_of_line(l, lines.items[i]), "the loop goes on here");
}

// The warning goes on the first `when` in the file that has come round again, and has none yet. This gives
// its place among the last lines, or PLAYER_LINES. A loop of instants is not this rule's.
static size_t find_start(const linter *l, const script_player *player)
{
    const uint32_t *lines = player->lines;
    size_t first = PLAYER_LINES;
    for (size_t i = 0; player->has_looped && player->lines_at_once >= PLAYER_LINES && i < PLAYER_LINES; i++)
        if (is_when(line_at(l, lines[i])) && !l->lines[lines[i]].has_looped &&
            (first == PLAYER_LINES || lines[i] < lines[first]) &&
            list_has(&(index_list){(uint32_t *)lines, i, 0}, lines[i]))
            first = i;
    return first;
}

// The run is shrunk first, so that the warning has plain values.
static void check_run(linter *l, trial_runner *run)
{
    script_player *player = run->player;
    const uint64_t limit = player->work->limit;
    run_fault fault = {.fault = FAULT_LOOP};
    if (find_start(l, player) == PLAYER_LINES)
        return;
    player->work->limit = player->work->spent + SHRINKING_WORK;
    script_shrink(player, &run->script, &fault);
    player->work->limit = UINT64_MAX;
    if (player_reproduce(player, &run->script, &fault) && find_start(l, player) < PLAYER_LINES)
        report(l, player, find_start(l, player));
    player->work->limit = limit;
}

void lint_loops(linter *l)
{
    script_player player;
    trial_runner trials;
    index_list whens = {0};
    for (uint32_t line = 0; line < l->shape.start; line++)
        if (is_when(line_at(l, line)) && may_fire(l, line))
            ARRAY_APPEND(l->memory, &whens, line);
    if (!whens.count)
        return;
    effort work = {0, (uint64_t)lesser((int64_t)whens.count * WORK_A_WHEN, MOST_WORK)};
    if (!player_start(&player, l->memory, &l->shape, &work).status && trials_start(&trials, &player)) {
        for (size_t i = 0; !is_spent(&work) && !l->memory->failed; i++) {
            trial_pursue(&trials, TABLE_NONE, whens.items[i % whens.count], BRIEF_RUN);
            check_run(l, &trials);
        }
    }
    player_stop(&player);
}
