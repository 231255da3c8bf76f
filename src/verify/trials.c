// Trial runs on the real runtime. They aim at the chart's constants and at the flicks around its deadlines,
// and find what the exploration cannot make concrete, such as a lucky `random` or a changing rate.
#include "verify/script.h"

#include <math.h>

enum { DEADLINE_LIMIT = 32, SEED_LIMIT = 1000000, DEADLINE_COST = 80 };

typedef struct {
    script_player *player;
    const table *table;
    dice *cup;
    game_script *script;
    int64_t deadlines[DEADLINE_LIMIT];
    size_t deadline_count;
} trial;

// SplitMix64.
uint64_t roll(dice *cup, uint64_t sides)
{
    uint64_t bits = cup->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (bits ^ bits >> 31) % sides;
}

static int64_t roll_within(dice *cup, interval range)
{
    return range.low + (int64_t)roll(cup, (uint64_t)(range.high - range.low) + 1);
}

static int64_t sample_number(dice *cup, const chart_shape *shape, table_type type)
{
    const key_list *landmarks = &shape->landmarks[type];
    int64_t key = landmarks->items[roll(cup, landmarks->count)],
            other = landmarks->items[roll(cup, landmarks->count)];
    switch (roll(cup, 12)) {
    case 0:
    case 1:
        return key + 1;
    case 2:
        return key - 1;
    case 3:
        return -key;
    case 4:
    case 5:
        if (type == STANCE_FLOAT)
            return key_of_float(float_of_key(key) +
                                (float_of_key(other) - float_of_key(key)) * (float)roll(cup, 20) / 20);
        return roll_within(cup, interval_hull(only(key), only(other)));
    case 6:
        if (type == STANCE_FLOAT)
            return key_of_float(float_of_key(key) * (float)(2 + roll(cup, 9)));
        return type == STANCE_INT && roll(cup, 8) == 0 ? key * 2000 : 2 * key;
    default:
        return key;
    }
}

int64_t sample_key(dice *cup, const chart_shape *shape, table_type type, interval range)
{
    enum { TRIES = 4 };
    for (int i = 0; i < TRIES && type != STANCE_BOOL && type < STANCE_ENUM; i++) {
        int64_t key = sample_number(cup, shape, type);
        if (interval_has(range, key))
            return key;
    }
    return roll_within(cup, range);
}

static int64_t sample_of_type(const trial *run, table_type type)
{
    return sample_key(run->cup, run->player->shape, type, interval_of_type(run->table, type));
}

static void add_deadline(trial *run, double wait)
{
    const double longest = 600.0 * STANCE_SECOND;
    if (wait > 0 && wait < longest && run->deadline_count < DEADLINE_LIMIT)
        run->deadlines[run->deadline_count++] = (int64_t)ceil(wait);
}

static void add_edges(trial *run, const stance_sample *sample)
{
    const table_clip *clip = &run->table->clips[sample->clip_index];
    if (!(sample->rate > 0))
        return;
    add_deadline(run, (double)(clip->length - sample->time) / sample->rate);
    for (uint32_t i = 0; i < clip->marks.count && run->deadline_count < DEADLINE_LIMIT; i++) {
        const table_mark *mark = &run->table->marks[clip->marks.first + i];
        add_deadline(run, (double)((mark->start > sample->time ? mark->start : mark->end) - sample->time) /
                              sample->rate);
    }
}

static void find_deadlines(trial *run)
{
    enum { ROOM = 8 };
    stance_instance instance = run->player->instance;
    stance_timer timers[ROOM];
    stance_sample samples[ROOM];
    size_t timer_count = stance_timers(instance, timers, ROOM, sizeof *timers);
    size_t sample_count = stance_pose(instance, samples, ROOM, sizeof *samples);
    run->deadline_count = 0;
    for (size_t i = 0; i < timer_count && i < ROOM; i++)
        add_deadline(run, (double)timers[i].left);
    for (size_t i = 0; i < sample_count && i < ROOM; i++)
        if (i == 0 || samples[i].layer != samples[i - 1].layer)
            add_edges(run, &samples[i]);
    for (uint32_t i = 0; i < run->table->count[TABLE_THRESHOLDS]; i++) {
        stance_id state = run->player->state_ids[run->table->thresholds[i].state];
        if (stance_in(instance, state))
            add_deadline(run, (double)(run->table->thresholds[i].time - stance_elapsed(instance, state)));
    }
    run->player->work->spent +=
        DEADLINE_COST + 10 * (run->table->count[TABLE_THRESHOLDS] + timer_count + sample_count);
}

static int64_t deadline_nearest_to(trial *run, int64_t time)
{
    find_deadlines(run);
    int64_t nearest = run->deadline_count ? run->deadlines[0] : time;
    for (size_t i = 1; i < run->deadline_count; i++)
        if (fabs((double)(run->deadlines[i] - time)) < fabs((double)(nearest - time)))
            nearest = run->deadlines[i];
    return nearest;
}

static int64_t random_tick(trial *run)
{
    const int64_t longest = 60 * STANCE_SECOND;
    uint64_t kind = roll(run->cup, 8);
    if (kind < 2)
        return 0;
    if (kind == 2)
        return STANCE_MILLISECOND * roll_within(run->cup, (interval){1, 50});
    if (kind < 5)
        return greater(lesser(sample_number(run->cup, run->player->shape, STANCE_DURATION), longest), 0);
    find_deadlines(run);
    if (!run->deadline_count)
        return STANCE_MILLISECOND;
    int64_t deadline = run->deadlines[roll(run->cup, run->deadline_count)];
    return kind == 5 ? deadline : deadline + roll_within(run->cup, (interval){-1, 1});
}

static void perform(trial *run, game_act act)
{
    if (!run->player->fault.kind && ARRAY_APPEND(run->player->memory, &run->script->acts, act))
        player_act(run->player, run->script, act);
}

// Sends an event with the arguments in `given`, or with random ones if that is NULL.
static void send(trial *run, uint32_t event, const int64_t *given)
{
    table_range parameters = run->table->events[event].parameters;
    game_act act = {ACT_SEND, event, (int64_t)run->script->arguments.count};
    for (uint32_t i = 0; i < parameters.count; i++) {
        int64_t key =
            given ? given[i] : sample_of_type(run, run->table->parameters[parameters.first + i].type);
        ARRAY_APPEND(run->player->memory, &run->script->arguments, key);
    }
    perform(run, act);
}

static void set_any_input(trial *run)
{
    uint32_t count = run->table->count[TABLE_VALUES], value = count ? (uint32_t)roll(run->cup, count) : 0;
    if (count && is_set_by_game(&run->table->values[value]))
        perform(run, (game_act){ACT_SET, value, sample_of_type(run, run->table->values[value].type)});
}

// Each run has its own habits: how often it changes inputs and sends events, and which event it favours.
static void play_freely(trial *run, uint64_t ticks)
{
    uint32_t events = run->table->count[TABLE_EVENTS];
    uint64_t setting = roll(run->cup, 8), sending = events ? 1 + roll(run->cup, 6) : 0;
    uint64_t favourite = roll(run->cup, events + 1), loyalty = roll(run->cup, 10);
    for (uint64_t i = roll(run->cup, 2) * (uint64_t)lesser(run->table->count[TABLE_VALUES], 32); i > 0; i--)
        set_any_input(run);
    while (ticks-- && !run->player->fault.kind && !is_spent(run->player->work)) {
        while (roll(run->cup, 10) < setting)
            set_any_input(run);
        while (roll(run->cup, 10) < sending)
            send(run,
                 (uint32_t)(favourite < events && roll(run->cup, 10) < loyalty ? favourite
                                                                               : roll(run->cup, events)),
                 NULL);
        perform(run, (game_act){ACT_TICK, 0, random_tick(run)});
    }
}

// Follows a script, with about `changes` of its acts changed.
static void play_variation(trial *run, const game_script *model, uint64_t changes)
{
    bool follows_deadlines = roll(run->cup, 4) != 0;
    for (size_t i = 0; i < model->acts.count && !is_spent(run->player->work); i++) {
        game_act act = model->acts.items[i];
        bool is_changed = roll(run->cup, model->acts.count) < changes;
        if (changes && roll(run->cup, model->acts.count) < changes)
            set_any_input(run);
        if (act.kind == ACT_SEND) {
            send(run, act.item,
                 is_changed || !model->arguments.count ? NULL : model->arguments.items + act.key);
            continue;
        }
        if (is_changed)
            act.key =
                is_tick(act) ? random_tick(run) : sample_of_type(run, run->table->values[act.item].type);
        else if (act.kind == ACT_WAIT && follows_deadlines)
            act.key = deadline_nearest_to(run, act.key);
        perform(run, act);
    }
    perform(run, (game_act){ACT_TICK, 0, random_tick(run)});
}

void play_trial(script_player *player, dice *cup, const game_script *model, game_script *script)
{
    enum { LENGTH_DOUBLINGS = 7 };
    trial run = {.player = player, .table = player->shape->table, .cup = cup, .script = script};
    script->acts.count = script->arguments.count = 0;
    script->seed = (uint32_t)roll(cup, SEED_LIMIT);
    player_begin(player, script->seed);
    if (model)
        play_variation(&run, model, roll(cup, 3));
    play_freely(&run, model ? roll(cup, 4) : UINT64_C(4) << roll(cup, 1 + roll(cup, LENGTH_DOUBLINGS + 1)));
}
