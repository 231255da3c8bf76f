// Makes up runs and plays them.
#include "analysis/trials.h"

enum {
    SEEDS = 1000,
    MOST_LEAD_ACTS = 1000000,

    MOST_DEADLINES = 24,
    LONGEST_HABIT = 400,
    HABIT_HALVINGS = 7,
    SMALL_VALUES = 16
};

bool trials_start(trial_runner *runner, script_player *player)
{
    const chart_shape *shape = player->shape;
    arena *memory = player->memory;
    *runner = (trial_runner){player,
                             shape,
                             memory,
                             .keys = ARENA_ARRAY(memory, int64_t, shape->terms.all.count),
                             .set_keys = ARENA_ARRAY(memory, int64_t, shape->table->count[TABLE_VALUES]),
                             .var_places = ARENA_ARRAY(memory, uint64_t, shape->table->count[TABLE_VALUES]),
                             .lead_into = ARENA_ARRAY(memory, uint32_t, shape->table->count[TABLE_STATES])};
    for (uint32_t i = 0; i < shape->table->count[TABLE_VALUES]; i++)
        if (term_at(shape, i)->reads != READS_FACING)
            ARRAY_APPEND(memory, term_at(shape, i)->reads == READS_VAR ? &runner->vars : &runner->inputs, i);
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
    runner->script.acts.count = runner->script.arguments.count = 0;
    player_begin(runner->player);
    for (size_t i = 0; i < runner->inputs.count; i++) {
        uint32_t input = runner->inputs.items[i];
        runner->keys[input] = runner->set_keys[input] = initial_key(runner->shape->table, input);
    }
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
    for (size_t i = 0; i < runner->inputs.count; i++) {
        uint32_t input = runner->inputs.items[i];
        if (runner->keys[input] != runner->set_keys[input])
            perform(runner, (game_act){ACT_SET, input, runner->keys[input]});
    }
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

void trial_keep_lead(trial_runner *runner)
{
    const index_list *active = &runner->player->active;
    game_script *lead = runner->player->has_looped || runner->lead_size > MOST_LEAD_ACTS
                            ? NULL
                            : ARRAY_PUSH(runner->memory, &runner->leads);
    if (!lead)
        return;
    script_copy(runner->memory, lead, &runner->script);
    runner->lead_size += lead->acts.count + lead->arguments.count;
    for (size_t i = 0; i < active->count; i++)
        if (!runner->lead_into[active->items[i]])
            runner->lead_into[active->items[i]] = (uint32_t)runner->leads.count;
}

// A var is somewhere new if it lies between two other borders, or has another small value.
static bool has_new_values(trial_runner *runner)
{
    bool is_news = false;
    runner->player->work->spent += 8 * runner->vars.count;
    for (size_t i = 0; i < runner->vars.count; i++) {
        uint32_t var = runner->vars.items[i];
        int64_t key = player_value(runner->player, var);
        uint64_t place =
            key >= 0 && key < SMALL_VALUES
                ? (uint64_t)key
                : SMALL_VALUES + keys_up_to(&term_at(runner->shape, var)->borders, key) % (64 - SMALL_VALUES);
        is_news |= !(runner->var_places[var] >> place & 1);
        runner->has_counted |= key != runner->keys[var];
        runner->keys[var] = key;
        runner->var_places[var] |= UINT64_C(1) << place;
    }
    return is_news;
}

void trial_tick(trial_runner *runner, int64_t time)
{
    const index_list *active = &runner->player->active;
    set_inputs(runner);
    perform(runner, (game_act){ACT_TICK, 0, greater(lesser(time, TABLE_TICK_LIMIT), 0)});
    bool is_news = runner->discoveries != runner->player->discoveries;
    runner->discoveries = runner->player->discoveries;
    for (size_t i = 0; i < active->count && runner->player->line_count; i++)
        is_news |= !runner->lead_into[active->items[i]];
    if (trial_is_over(runner) || !(runner->player->line_count || is_news))
        return;
    const size_t lead = runner->leads.count;
    bool *is_seen =
        runner->aim ? &runner->aim->is_seen[stage_of(runner, runner->aim->term, 0) % AIM_STAGES] : NULL;
    if (has_new_values(runner) || is_news || (is_seen && !*is_seen))
        trial_keep_lead(runner);
    if (is_seen && !*is_seen && runner->leads.count > lead)
        *is_seen = ARRAY_APPEND(runner->memory, &runner->aim->leads, (uint32_t)lead);
}

static int64_t any_time(trial_runner *runner)
{
    const int64_t longest = 60 * STANCE_SECOND;
    int64_t deadlines[MOST_DEADLINES];
    uint64_t kind = roll(runner, 8);
    if (kind < 2)
        return STANCE_MILLISECOND * (int64_t)(1 + roll(runner, 50));
    size_t count = kind < 4 ? 0 : player_deadlines(runner->player, deadlines, COUNT_OF(deadlines));
    int64_t time = count ? deadlines[roll(runner, count)] : sample_constant(runner, STANCE_DURATION);
    return lesser(time + (kind == 4 ? (int64_t)roll(runner, 3) - 1 : 0), longest);
}

// Of a few lines of the active states, one that has never been taken is the best.
static uint32_t any_line(trial_runner *runner)
{
    enum { DRAWS = 6 };
    const index_list *active = &runner->player->active;
    uint32_t line = TABLE_NONE;
    for (int i = 0; i < DRAWS && (line == TABLE_NONE || runner->player->was_taken[line]); i++) {
        const index_list *lines = &runner->shape->states[active->items[roll(runner, active->count)]].lines;
        line = lines->count ? lines->items[roll(runner, lines->count)] : line;
    }
    return line;
}

static void aim_at_line(trial_runner *runner, uint32_t index)
{
    enum { MOST_RIVALS = 8 };
    const table *t = runner->shape->table;
    const table_transition *line = &t->transitions[index];
    const index_list *lines = &runner->shape->states[line->source].lines;
    uint32_t event = line->trigger == TABLE_ON_EVENT
                         ? listed(t, line->causes, (uint32_t)roll(runner, line->causes.count))
                         : TABLE_NONE;
    if (event != TABLE_NONE)
        sample_arguments(runner, event);
    for (size_t i = 0; i < lines->count && i < MOST_RIVALS; i++) {
        const table_transition *rival = &t->transitions[lines->items[i]];
        if (rival != line && rival->trigger == TABLE_WHEN && (line->trigger != TABLE_WHEN || rival < line) &&
            roll(runner, 4))
            add_wish(runner, runner->shape->terms.of_code[rival->guard], false);
    }
    if (line->guard != TABLE_NONE)
        add_wish(runner, runner->shape->terms.of_code[line->guard], true);
    grant_wishes(runner);
    if (event != TABLE_NONE && !roll(runner, 4))
        trial_tick(runner, 0);
    if (event != TABLE_NONE)
        trial_send(runner, event);
}

void trial_move(trial_runner *runner)
{
    const table *t = runner->shape->table;
    uint32_t line = roll(runner, 4) ? any_line(runner) : TABLE_NONE;
    while (runner->inputs.count && !roll(runner, 3)) {
        uint32_t input = runner->inputs.items[roll(runner, runner->inputs.count)];
        runner->keys[input] = sample_leaf(runner, input);
    }
    while (t->count[TABLE_EVENTS] && !roll(runner, 4)) {
        uint32_t event = (uint32_t)roll(runner, t->count[TABLE_EVENTS]);
        sample_arguments(runner, event);
        trial_send(runner, event);
    }
    runner->wishes.count = 0;
    runner->has_counted = false;
    if (line != TABLE_NONE) {
        aim_at_line(runner, line);
    } else if (runner->aim && !roll(runner, 3)) {
        add_wish(runner, runner->aim->term, true);
        grant_wishes(runner);
    }
    trial_tick(runner, 0);
    if (roll(runner, 3))
        trial_tick(runner, any_time(runner));
}

const game_script *trial_any_lead(trial_runner *runner)
{
    const index_list *near =
        runner->aim && runner->aim->leads.count && roll(runner, 2) ? &runner->aim->leads : NULL;
    const size_t count = near ? near->count : runner->leads.count,
                 number = count - 1 - roll(runner, 1 + roll(runner, count));
    return &runner->leads.items[near ? near->items[number] : number];
}

// Doing the same again and again is what makes a var count up: the run's last acts, perhaps with rests
// between.
static void repeat_tail(trial_runner *runner, size_t tail)
{
    enum { LONGEST_REST = 4 };
    const size_t end = runner->script.acts.count;
    const bool rests = roll(runner, 2);
    for (uint64_t left = roll(runner, 1 + ((uint64_t)LONGEST_HABIT >> roll(runner, HABIT_HALVINGS)));
         left && !trial_is_over(runner); left--) {
        if (rests)
            trial_tick(runner, STANCE_SECOND * (int64_t)roll(runner, LONGEST_REST));
        for (size_t i = end - (tail < end ? tail : end); i < end; i++)
            perform(runner, runner->script.acts.items[i]);
        trial_tick(runner, 0);
    }
}

void trial_play(trial_runner *runner)
{
    enum { MOVE_DOUBLINGS = 5, MOVES_TO_A_HABIT = 16 };
    trial_begin(runner, runner->leads.count && roll(runner, 4) ? trial_any_lead(runner) : NULL);
    if (!roll(runner, 4))
        repeat_tail(runner, (size_t)3 << roll(runner, MOVE_DOUBLINGS));
    if (roll(runner, 2))
        trial_seed(runner);
    for (uint64_t left = UINT64_C(3) << roll(runner, MOVE_DOUBLINGS); left && !trial_is_over(runner);
         left--) {
        size_t first = runner->script.acts.count;
        trial_move(runner);
        if (runner->has_counted && !roll(runner, MOVES_TO_A_HABIT))
            repeat_tail(runner, runner->script.acts.count - first);
    }
}
