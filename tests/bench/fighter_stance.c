// `fighter.chart` on Stance: the stick as columns, and each command as an event.
#include "bench/stance_crowd.h"

#include "fighter_chart.h"

static void *create(const workload *work, game *g)
{
    return stance_crowd_create(stance_chart_load(fighter_table, fighter_table_size, NULL, NULL), work, g);
}

static void send_command(stance_instance instance, uint32_t kind)
{
    static const stance_id ids[COMMAND_KINDS] = {
        [LIGHT] = FIGHTER_ENUM_BUTTON_LIGHT, [HEAVY] = FIGHTER_ENUM_BUTTON_HEAVY,
        [KICK] = FIGHTER_ENUM_BUTTON_KICK,   [SPECIAL] = FIGHTER_ENUM_BUTTON_SPECIAL,
        [JUMP] = FIGHTER_EVENT_JUMP,         [DASH] = FIGHTER_EVENT_DASH,
        [HIT] = FIGHTER_EVENT_HIT,           [LAUNCH] = FIGHTER_EVENT_LAUNCH,
        [POISON] = FIGHTER_EVENT_POISON,     [TAUNT] = FIGHTER_EVENT_TAUNT};
    if (kind <= SPECIAL) {
        stance_value button = stance_enum(ids[kind]);
        stance_send(instance, FIGHTER_EVENT_PRESS, &button, 1);
    } else {
        stance_send(instance, ids[kind], NULL, 0);
    }
}

static void tick(void *context, game *g)
{
    stance_crowd *crowd = context;
    stance_set_bool_column(crowd->group, FIGHTER_INPUT_FORWARD, 0, game_flags(g, HOLD_FORWARD), g->count, 0);
    stance_set_bool_column(crowd->group, FIGHTER_INPUT_BACK, 0, game_flags(g, HOLD_BACK), g->count, 0);
    stance_set_bool_column(crowd->group, FIGHTER_INPUT_DOWN, 0, game_flags(g, HOLD_DOWN), g->count, 0);
    for (size_t i = 0; i < g->command_count; i++)
        send_command(crowd->instances[g->commands[i].actor], g->commands[i].kind);
    stance_tick(crowd->group, TICK);
}

const contender fighter_stance = STANCE_CONTENDER(create, tick);
