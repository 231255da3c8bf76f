// Makes up runs and plays them.
#include "analysis/trials.h"

enum {
    SEEDS = 1000,
    MOST_LEAD_ACTS = 1000000,

    DRAWS = 6,
    LONGEST_REST = 4, // in seconds
    LONGEST_HABIT = 400,
    HABIT_HALVINGS = 7,
    SMALL_VALUES = 16,
    VAR_PLACES = 4093,
    VAR_STRIDE = 61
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
                             .var_places = ARENA_ARRAY(memory, uint64_t, VAR_PLACES),
                             .lead_into = ARENA_ARRAY(memory, uint32_t, shape->table->count[TABLE_STATES])};
    for (uint32_t i = 0; i < shape->table->count[TABLE_VALUES]; i++)
        if (term_at(shape, i)->reads != READS_FACING)
            ARRAY_APPEND(memory, term_at(shape, i)->reads == READS_VAR ? &runner->vars : &runner->inputs, i);
    for (uint32_t i = 0; i < shape->table->count[TABLE_NEVERS]; i++)
        runner->claimed |= term_of_code(shape, shape->table->nevers[i].code)->values;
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

static void play_lead(trial_runner *runner, const game_script *lead)
{
    const int64_t first_argument = (int64_t)runner->script.arguments.count;
    for (size_t i = 0; i < lead->arguments.count; i++)
        ARRAY_APPEND(runner->memory, &runner->script.arguments, lead->arguments.items[i]);
    for (size_t i = 0; i < lead->acts.count; i++) {
        game_act act = lead->acts.items[i];
        act.key += act.kind == ACT_SEND ? first_argument : 0;
        perform(runner, act);
    }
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
    if (lead)
        play_lead(runner, lead);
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

// Whether the present run is the shortest known way to a state that it is in.
static bool is_best_way(const trial_runner *runner, uint32_t state)
{
    return !runner->lead_into[state] ||
           runner->script.acts.count < runner->leads.items[runner->lead_into[state] - 1].acts.count;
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
        if (is_best_way(runner, active->items[i]))
            runner->lead_into[active->items[i]] = (uint32_t)runner->leads.count;
}

// A var is somewhere new if it lies between two other borders, or has another small value.
static bool has_new_values(trial_runner *runner)
{
    const uint32_t last = 1 + runner->player->lines[(runner->player->line_count - 1) % PLAYER_LINES];
    bool is_news = false;
    runner->player->work->spent += 8 * runner->vars.count;
    for (size_t i = 0; i < runner->vars.count; i++) {
        uint32_t var = runner->vars.items[i];
        int64_t key = player_value(runner->player, var);
        uint64_t place =
            key >= 0 && key < SMALL_VALUES
                ? (uint64_t)key
                : SMALL_VALUES + keys_up_to(&term_at(runner->shape, var)->borders, key) % (64 - SMALL_VALUES);
        // For one that a `never` line reads, it is also new after another line.
        uint64_t *places =
            &runner->var_places[(var + (runner->claimed & value_bit(var) ? last * VAR_STRIDE : 0)) %
                                VAR_PLACES];
        is_news |= !(*places >> place & 1);
        runner->has_counted |= key != runner->keys[var];
        runner->keys[var] = key;
        *places |= UINT64_C(1) << place;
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
        is_news |= is_best_way(runner, active->items[i]);
    if (!trial_is_over(runner) && (runner->player->line_count || is_news) &&
        (has_new_values(runner) || is_news))
        trial_keep_lead(runner);
}

static int64_t any_time(trial_runner *runner)
{
    const int64_t longest = 60 * STANCE_SECOND;
    const key_list *deadlines = &runner->player->deadlines;
    uint64_t kind = roll(runner, 8);
    if (kind < 2)
        return STANCE_MILLISECOND * (int64_t)(1 + roll(runner, 50));
    player_list_deadlines(runner->player);
    int64_t time = kind >= 4 && deadlines->count ? deadlines->items[roll(runner, deadlines->count)]
                                                 : sample_constant(runner, STANCE_DURATION);
    return lesser(time + (kind == 4 ? (int64_t)roll(runner, 3) - 1 : 0), longest);
}

// Of a few lines of the active states, one that has never been taken is the best.
static uint32_t any_line(trial_runner *runner)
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
static void wish_for_line(trial_runner *runner, uint32_t index)
{
    enum { MOST_RIVALS = 8 };
    const chart_shape *shape = runner->shape;
    const table_transition *lines = shape->table->transitions, *line = &lines[index];
    uint32_t next =
        line->targets.count ? table_target_state(shape->table, listed(shape->table, line->targets, 0)) : 0;
    while (next && !roll(runner, 3))
        next = parent_of(shape, next);
    site_list whens = sites_within(shape->whens, next, roll(runner, 2) ? next + 1 : shape->states[next].end);
    if (line->targets.count && whens.count && roll(runner, 3))
        wish_for_line(runner, whens.items[roll(runner, whens.count)].line);
    whens = sites_within(shape->whens, line->source, line->source + 1);
    for (size_t i = 0; i < whens.count && i < MOST_RIVALS; i++)
        if ((line->trigger != TABLE_WHEN || whens.items[i].line < index) && roll(runner, 4))
            add_wish(runner, shape->terms.of_code[lines[whens.items[i].line].guard], false);
    if (line->guard != TABLE_NONE)
        add_wish(runner, shape->terms.of_code[line->guard], true);
}

static void aim_at_line(trial_runner *runner, uint32_t index)
{
    const table *t = runner->shape->table;
    const table_transition *line = &t->transitions[index];
    uint32_t event = line->trigger == TABLE_ON_EVENT
                         ? listed(t, line->causes, (uint32_t)roll(runner, line->causes.count))
                         : TABLE_NONE;
    if (event != TABLE_NONE)
        sample_arguments(runner, event);
    wish_for_line(runner, index);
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

// Aims at a line, unless that is TABLE_NONE, and may then let time pass.
static void move(trial_runner *runner, uint32_t line)
{
    runner->wishes.count = 0;
    runner->has_counted = false;
    if (line != TABLE_NONE)
        aim_at_line(runner, line);
    trial_tick(runner, 0);
    if (roll(runner, 3))
        trial_tick(runner, any_time(runner));
}

// Doing the same again and again is what makes a var count up: the run's last acts, perhaps with rests
// between.
static void repeat_tail(trial_runner *runner, size_t tail)
{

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

// Goes the shortest known way to the state of the next line that is worth a try, and aims at that line.
static bool probe(trial_runner *runner)
{
    const table *t = runner->shape->table;
    for (uint32_t left = t->count[TABLE_TRANSITIONS]; left; left--, runner->player->work->spent++) {
        const uint32_t line = runner->next_probe++ % t->count[TABLE_TRANSITIONS];
        const uint32_t lead = runner->lead_into[t->transitions[line].source];
        if (lead && (!runner->player->was_taken[line] || t->transitions[line].trigger == TABLE_WHEN ||
                     !roll(runner, 4))) {
            trial_begin(runner, &runner->leads.items[lead - 1]);
            move(runner, line);
            return true;
        }
    }
    return false;
}

// A `never` line often joins a state with a value that takes long to get to. So this goes on from a run by
// coming to rest, and then doing what led from the start to such a state.
static void go_to_claimed_state(trial_runner *runner)
{
    const chart_shape *shape = runner->shape;
    const table_never *never = &shape->table->nevers[roll(runner, shape->table->count[TABLE_NEVERS])];
    leaf_list states = {0};
    terms_list_leaves(&shape->terms, term_of_code(shape, never->code), READS_IN, &states);
    uint32_t lead = states.count ? runner->lead_into[states.items[roll(runner, states.count)]->operand] : 0;
    if (!lead)
        return;
    for (size_t i = 0; i < runner->inputs.count; i++)
        runner->keys[runner->inputs.items[i]] = initial_key(shape->table, runner->inputs.items[i]);
    trial_tick(runner, STANCE_SECOND * (int64_t)roll(runner, LONGEST_REST));
    play_lead(runner, &runner->leads.items[lead - 1]);
}

void trial_play(trial_runner *runner, uint32_t probes)
{
    enum { MOVE_DOUBLINGS = 5, MOVES_TO_A_HABIT = 16 };
    if (probes && roll(runner, probes + 1) && probe(runner))
        return;
    const size_t leads = roll(runner, 4) ? runner->leads.count : 0;
    // The later leads are the more likely.
    trial_begin(runner,
                leads ? &runner->leads.items[leads - 1 - roll(runner, 1 + roll(runner, leads))] : NULL);
    if (!roll(runner, 4))
        repeat_tail(runner, (size_t)3 << roll(runner, MOVE_DOUBLINGS));
    if (runner->claimed && !roll(runner, 4))
        go_to_claimed_state(runner);
    if (roll(runner, 2))
        trial_seed(runner);
    for (uint64_t left = UINT64_C(3) << roll(runner, MOVE_DOUBLINGS); left && !trial_is_over(runner);
         left--) {
        size_t first = runner->script.acts.count;
        act_at_random(runner);
        move(runner, roll(runner, 4) ? any_line(runner) : TABLE_NONE);
        if (runner->has_counted && !roll(runner, MOVES_TO_A_HABIT))
            repeat_tail(runner, runner->script.acts.count - first);
    }
}
