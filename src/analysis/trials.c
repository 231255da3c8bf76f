// Makes up runs and plays them.
#include "analysis/trials.h"

enum { SEEDS = 1000, MOST_LEAD_ACTS = 1000000, DRAWS = 6 };

bool trials_start(trial_runner *runner, script_player *player)
{
    const chart_shape *shape = player->shape;
    arena *memory = player->memory;
    *runner = (trial_runner){player,
                             shape,
                             memory,
                             .keys = ARENA_ARRAY(memory, int64_t, shape->terms.all.count),
                             .set_keys = ARENA_ARRAY(memory, int64_t, shape->table->count[TABLE_VALUES]),
                             .planned_in = ARENA_ARRAY(memory, uint64_t, shape->table->count[TABLE_STATES])};
    for (uint32_t i = 0; i < shape->table->count[TABLE_VALUES]; i++)
        if (term_at(shape, i)->reads == READS_INPUT)
            ARRAY_APPEND(memory, &runner->inputs, i);
    return !memory->failed;
}

bool trial_is_over(const trial_runner *runner)
{
    return runner->player->has_looped || runner->memory->failed || is_spent(runner->player->work);
}

static void perform(trial_runner *runner, game_act act)
{
    if (trial_is_over(runner) || !ARRAY_APPEND(runner->memory, &runner->script.acts, act))
        return;
    player_act(runner->player, &runner->script, act);
    if (act.kind == ACT_SET)
        runner->keys[act.item] = runner->set_keys[act.item] = act.key;
    if (act.kind == ACT_TICK && runner->on_tick)
        runner->on_tick(runner);
}

void trial_begin(trial_runner *runner, const game_script *lead)
{
    runner->run_count++;
    runner->script.acts.count = runner->script.arguments.count = runner->wishes.count = 0;
    player_begin(runner->player);
    FOR_INDEXES (input, runner->inputs)
        runner->keys[input] = runner->set_keys[input] = initial_key(runner->shape->table, input);
    for (size_t i = 0; lead && i < lead->arguments.count; i++)
        ARRAY_APPEND(runner->memory, &runner->script.arguments, lead->arguments.items[i]);
    for (size_t i = 0; lead && i < lead->acts.count; i++)
        perform(runner, lead->acts.items[i]);
}

void trial_seed(trial_runner *runner)
{
    perform(runner, (game_act){ACT_SEED, 0, (int64_t)roll(runner, SEEDS)});
}

static void set_inputs(trial_runner *runner)
{
    runner->player->work->spent += runner->inputs.count / 2;
    FOR_INDEXES (input, runner->inputs)
        if (runner->keys[input] != runner->set_keys[input])
            perform(runner, (game_act){ACT_SET, input, runner->keys[input]});
}

void trial_send(trial_runner *runner, uint32_t event)
{
    table_range parameters = runner->shape->table->events[event].parameters;
    game_act act = {ACT_SEND, event, (int64_t)runner->script.arguments.count};
    set_inputs(runner);
    for (uint32_t i = 0; i < parameters.count; i++)
        ARRAY_APPEND(runner->memory, &runner->script.arguments,
                     runner->keys[runner->shape->terms.of_parameter[parameters.first + i]]);
    perform(runner, act);
}

// Keeps the present run for later ones to go on from.
static void keep_lead(trial_runner *runner)
{
    game_script *lead = trial_is_over(runner) || runner->lead_size > MOST_LEAD_ACTS
                            ? NULL
                            : ARRAY_PUSH(runner->memory, &runner->leads);
    if (!lead)
        return;
    script_copy(runner->memory, lead, &runner->script);
    runner->lead_size += lead->acts.count + lead->arguments.count;
}

void trial_tick(trial_runner *runner, int64_t time)
{
    set_inputs(runner);
    perform(runner, (game_act){ACT_TICK, 0, greater(lesser(time, TABLE_TICK_LIMIT), 0)});
    if (runner->discoveries != runner->player->discoveries)
        keep_lead(runner);
    runner->discoveries = runner->player->discoveries;
}

// The time to the next deadline, if it is to be brief. Otherwise most often that to one of them.
static int64_t any_time(trial_runner *runner, bool is_brief)
{
    const int64_t longest = 60 * STANCE_SECOND;
    key_list *deadlines = &runner->player->deadlines;
    uint64_t kind = is_brief ? 7 : roll(runner, 8);
    if (kind < 2)
        return STANCE_MILLISECOND * (int64_t)(1 + roll(runner, 50));
    player_list_deadlines(runner->player);
    int64_t time = kind >= 4 && deadlines->count
                       ? deadlines->items[is_brief ? 0 : roll(runner, deadlines->count)]
                       : sample_number(runner, STANCE_DURATION, 100 * STANCE_MILLISECOND);
    return lesser(time + (kind == 4 ? (int64_t)roll(runner, 3) - 1 : 0), longest);
}

uint32_t any_line(trial_runner *runner)
{
    const index_list *active = &runner->player->active;
    uint32_t line = TABLE_NONE;
    for (int i = 0; i < DRAWS && (line == TABLE_NONE || runner->player->was_taken[line]); i++) {
        const index_list *lines = &runner->shape->states[active->items[roll(runner, active->count)]].lines;
        line = lines->count ? lines->items[roll(runner, lines->count)] : line;
    }
    return line;
}

// Wishes that a line fires, and that some `when` lines follow it at once, each from where the one before it
// leads. That finds the loops which need several guards to be true together. Of wishes that contradict each
// other, the later comes true.
static void wish_for_line(trial_runner *runner, uint32_t index, bool goes_on)
{
    enum { MOST_WHENS = 8 };
    const chart_shape *shape = runner->shape;
    const table_transition *lines = shape->table->transitions, *line = &lines[index];
    uint32_t next = line->targets.count ? target_of(shape->table, index, 0) : 0;
    while (next && !roll(runner, 3))
        next = parent_of(shape, next);
    site_list whens = sites_within(shape->whens, next, roll(runner, 2) ? next + 1 : shape->states[next].end);
    if (goes_on && line->targets.count && whens.count && roll(runner, 3))
        wish_for_line(runner, whens.items[roll(runner, whens.count)].line, true);
    whens = shape->states[line->source].whens;
    for (size_t i = 0; i < whens.count && i < MOST_WHENS; i++)
        if ((line->trigger != TABLE_WHEN || whens.items[i].line < index) && roll(runner, 4))
            add_wish(runner, shape->terms.of_code[lines[whens.items[i].line].guard], false);
    if (line->guard != TABLE_NONE)
        add_wish(runner, shape->terms.of_code[line->guard], true);
}

static void aim_at_line(trial_runner *runner, uint32_t index, bool goes_on)
{
    const table *t = runner->shape->table;
    const table_transition *line = &t->transitions[index];
    uint32_t event = line->trigger == TABLE_ON_EVENT
                         ? listed(t, line->causes, (uint32_t)roll(runner, line->causes.count))
                         : TABLE_NONE;
    if (event != TABLE_NONE)
        sample_arguments(runner, event);
    wish_for_line(runner, index, goes_on);
    grant_wishes(runner);
    if (event != TABLE_NONE && !roll(runner, 4))
        trial_tick(runner, 0);
    if (event != TABLE_NONE)
        trial_send(runner, event);
}

static void act_at_random(trial_runner *runner)
{
    const table *t = runner->shape->table;
    sample_inputs(runner, 3);
    while (t->count[TABLE_EVENTS] && !roll(runner, 4)) {
        uint32_t event = (uint32_t)roll(runner, t->count[TABLE_EVENTS]);
        sample_arguments(runner, event);
        trial_send(runner, event);
    }
}

// A move that has no plan lets time pass at will. One that has a plan waits only if nothing has happened.
static void move(trial_runner *runner, planned_move next)
{
    if (next.line != TABLE_NONE)
        aim_at_line(runner, next.line, !next.is_planned);
    else
        grant_wishes(runner);
    runner->wishes.count = 0;
    trial_tick(runner, 0);
    if (next.is_planned ? !runner->player->line_count : roll(runner, 3))
        trial_tick(runner, any_time(runner, next.is_brief));
}

void trial_pursue(trial_runner *runner, uint32_t condition, uint32_t line, unsigned length)
{
    enum { FEWEST_MOVES = 4, MOVES_TO_A_PLAN = 64, MOVES_TO_A_WHIM = 16 };
    const bool has_goal = condition != TABLE_NONE || line != TABLE_NONE;
    const size_t leads = roll(runner, 4) ? runner->leads.count : 0;
    uint64_t seed = roll(runner, UINT64_MAX), whims = !has_goal ? 1 : roll(runner, 4) ? MOVES_TO_A_WHIM : 2;
    // The later leads are the more likely.
    trial_begin(runner,
                leads ? &runner->leads.items[leads - 1 - roll(runner, 1 + roll(runner, leads))] : NULL);
    if (roll(runner, 2))
        trial_seed(runner);
    for (uint64_t left = (uint64_t)FEWEST_MOVES << roll(runner, 2 + roll(runner, length));
         left && !trial_is_over(runner); left--) {
        seed = roll(runner, MOVES_TO_A_PLAN) ? seed : roll(runner, UINT64_MAX);
        if (!roll(runner, whims)) {
            act_at_random(runner);
            move(runner, (planned_move){.line = roll(runner, 4) ? any_line(runner) : TABLE_NONE});
            continue;
        }
        planned_move next = plan_move(runner, condition, line, seed);
        next.is_planned = line == TABLE_NONE || next.line != line; // from the goal on, it tries for a loop
        move(runner, next);
    }
}

void trial_play(trial_runner *runner)
{
    const uint32_t line = (uint32_t)roll(runner, runner->shape->start + 1);
    const bool is_new = line < runner->shape->start && !runner->player->was_taken[line];
    trial_pursue(runner, TABLE_NONE, is_new ? line : TABLE_NONE, is_new ? LONG_RUN : SHORT_RUN);
}
