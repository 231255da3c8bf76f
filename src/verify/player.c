// Plays scripts on the real runtime.
#include "verify/script.h"

enum { SPAWN_COST = 100, TICK_COST = 60, INSTANT_COST = 25, REPORT_COST = 25 };

// The costs above cover a chart of up to this load.
enum { ORDINARY_LOAD = 200 };

static void hear(const stance_report *report, void *context)
{
    script_player *player = context;
    player->work->spent += REPORT_COST + player->search_cost;
    if (player->fault.kind)
        return;
    if (report->kind == STANCE_REPORT_TRANSITION) {
        player->last_transition = report->index;
        player->saw_both |= report->index == player->watched[1] && report->time == player->first_taken_at;
        player->first_taken_at = report->index == player->watched[0] ? report->time : player->first_taken_at;
    } else if (report->kind == STANCE_REPORT_ERROR && report->status == STANCE_ERROR_NEVER) {
        player->fault = (run_fault){FAULT_NEVER, report->index, report->time};
    } else if (report->kind == STANCE_REPORT_ERROR) {
        player->fault = (run_fault){FAULT_LOOP, player->last_transition, report->time};
        buffer_truncate(&player->loop_message, 0);
        buffer_add(&player->loop_message, report->name);
    }
}

static stance_id *ids_of(arena *memory, const stance_chart *chart, uint32_t kind)
{
    uint32_t count = stance_chart_count(chart, kind);
    stance_id *ids = ARENA_ARRAY(memory, stance_id, count);
    for (uint32_t i = 0; ids && i < count; i++) {
        stance_item item = {0};
        stance_chart_item(chart, kind, i, &item, sizeof item);
        ids[i] = item.id;
    }
    return ids;
}

// Instants that report nothing are charged for by this.
static int64_t shortest_period(const table *t)
{
    int64_t shortest = STANCE_SECOND;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        if (t->transitions[i].trigger != TABLE_EVERY)
            continue;
        const table_instruction *delay = &t->code[t->transitions[i].delay];
        bool is_constant = delay[0].opcode == OP_CONSTANT && delay[1].opcode == OP_END;
        shortest = lesser(shortest, is_constant ? t->constants[delay->operand].cell : 0);
    }
    return greater(shortest, STANCE_MILLISECOND);
}

static uint64_t search_cost(const chart_shape *shape)
{
    const table *t = shape->table;
    int64_t load = (int64_t)shape->states[0].load + t->count[TABLE_FACINGS] * (int64_t)4;
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        load += t->events[i].buffer >= 0;
    return (uint64_t)greater(load - ORDINARY_LOAD, 0);
}

bool player_start(script_player *player, arena *memory, const chart_shape *shape, const stance_chart *chart,
                  effort *work)
{
    *player = (script_player){.shape = shape,
                              .memory = memory,
                              .work = work,
                              .allocator = player_allocator(memory),
                              .value_ids = ids_of(memory, chart, STANCE_ITEM_VALUE),
                              .event_ids = ids_of(memory, chart, STANCE_ITEM_EVENT),
                              .state_ids = ids_of(memory, chart, STANCE_ITEM_STATE),
                              .arguments = ARENA_ARRAY(memory, stance_value, shape->most_parameters),
                              .shortest_period = shortest_period(shape->table),
                              .search_cost = search_cost(shape),
                              .loop_message = {.memory = memory},
                              .watched = {TABLE_NONE, TABLE_NONE}};
    stance_group_options options = {
        .size = sizeof options,
        .flags = STANCE_GROUP_CHECK_NEVER,
        .capacity = 1,
        .reports = STANCE_REPORTS(STANCE_REPORT_ERROR) | STANCE_REPORTS(STANCE_REPORT_TRANSITION) |
                   STANCE_REPORTS(STANCE_REPORT_MARKER) | STANCE_REPORTS(STANCE_REPORT_OPEN),
        .allocator = memory->allocator.allocate ? &player->allocator : NULL,
        .context = player,
        .on_report = hear};
    player->group = stance_group_create(chart, &options, NULL);
    memory->failed |= !player->group;
    return !memory->failed;
}

void player_stop(script_player *player)
{
    stance_group_destroy(player->group);
}

void player_begin(script_player *player, uint32_t seed)
{
    const table *t = player->shape->table;
    player->memory->failed |= stance_despawn(player->instance) == STANCE_ERROR_MEMORY;
    player->instance = stance_spawn(player->group, NULL);
    player->memory->failed |= !stance_alive(player->instance);
    stance_set_seed(player->instance, seed);
    player->fault = (run_fault){FAULT_NONE, 0, 0};
    player->last_transition = TABLE_NONE;
    player->saw_both = false;
    player->work->spent += SPAWN_COST + t->count[TABLE_VALUES] + t->count[TABLE_STATES] / 16;
}

static stance_value value_of_key(const table *t, table_type type, int64_t key)
{
    switch (type) {
    case STANCE_BOOL:
        return stance_bool(key);
    case STANCE_INT:
        return stance_int((int32_t)key);
    case STANCE_FLOAT:
        return stance_float(float_of_key(key));
    case STANCE_DURATION:
        return stance_duration(key);
    default:
        return stance_enum(
            stance_id_of(table_name(t, t->members[t->enums[type - STANCE_ENUM].members.first + key].name)));
    }
}

static stance_status send(script_player *player, uint32_t event, const key_list *arguments, size_t first)
{
    const table *t = player->shape->table;
    table_range parameters = t->events[event].parameters;
    for (uint32_t i = 0; i < parameters.count; i++)
        player->arguments[i] =
            value_of_key(t, t->parameters[parameters.first + i].type, arguments->items[first + i]);
    return stance_send(player->instance, player->event_ids[event], player->arguments, parameters.count);
}

// A long tick is cut, which changes nothing, so that it can end at a fault and its reports stay few.
static stance_status tick(script_player *player, int64_t time)
{
    const int64_t longest = 10 * STANCE_SECOND / (int64_t)(1 + player->search_cost / ORDINARY_LOAD);
    const table *t = player->shape->table;
    stance_status status;
    player->first_taken_at = -1;
    do {
        int64_t part = lesser(time, longest);
        player->work->spent +=
            TICK_COST + player->search_cost +
            (uint64_t)(part / player->shortest_period) * (INSTANT_COST + player->search_cost) +
            player->shape->states[0].width * 8 + t->count[TABLE_NEVERS] * 8;
        status = stance_tick_instance(player->instance, part);
        time -= part;
    } while (time && status == STANCE_OK && !is_spent(player->work));
    return status;
}

void player_act(script_player *player, const game_script *script, game_act act)
{
    const table *t = player->shape->table;
    stance_status status;
    if (player->memory->failed)
        return;
    player->work->spent += TICK_COST / 4 + (act.kind == ACT_SEND ? player->search_cost : 0);
    if (act.kind == ACT_SET) {
        stance_value value = value_of_key(t, t->values[act.item].type, act.key);
        status = stance_set(player->instance, player->value_ids[act.item], &value);
    } else {
        status = is_tick(act) ? tick(player, act.key)
                              : send(player, act.item, &script->arguments, (size_t)act.key);
    }
    player->memory->failed |= status == STANCE_ERROR_MEMORY;
}

size_t player_play(script_player *player, const game_script *script)
{
    size_t count = 0;
    player_begin(player, script->seed);
    while (count < script->acts.count && !player->fault.kind && !is_spent(player->work))
        player_act(player, script, script->acts.items[count++]);
    return count;
}
