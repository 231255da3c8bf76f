// Plays scripts on the real runtime.
#include "analysis/player.h"

enum { SPAWN_COST = 100, TICK_COST = 50, INSTANT_COST = 15, REPORT_COST = 12 };

// The costs above cover a chart of up to this load.
enum { ORDINARY_LOAD = 200 };

static void discover(script_player *player, bool *flag)
{
    player->discoveries += !*flag;
    *flag = true;
}

static void hear_of_state(script_player *player, uint32_t state, bool is_entered)
{
    index_list *active = &player->active;
    player->is_active[state] = is_entered;
    if (is_entered) {
        discover(player, &player->was_entered[state]);
        ARRAY_APPEND(player->memory, active, state);
        return;
    }
    player->first_exited = player->first_exited == TABLE_NONE ? state : player->first_exited;
    for (size_t i = active->count; i-- > 0;) {
        if (active->items[i] == state) {
            active->items[i] = active->items[--active->count];
            return;
        }
    }
}

static void hear(const stance_report *report, void *context)
{
    script_player *player = context;
    player->work->spent += REPORT_COST + player->load_cost;
    if (report->kind == STANCE_REPORT_TRANSITION) {
        player->lines[player->line_count++ % PLAYER_LINES] = report->index;
        player->lines_at_once = 1 + (report->time == player->line_time ? player->lines_at_once : 0);
        player->line_time = report->time;
        discover(player, &player->was_taken[report->index]);
    }
    if (report->kind == STANCE_REPORT_ENTER || report->kind == STANCE_REPORT_EXIT)
        hear_of_state(player, report->index, report->kind == STANCE_REPORT_ENTER);
    if (report->kind != STANCE_REPORT_ERROR)
        return;
    player->has_looped = report->status == STANCE_ERROR_LOOP;
    ARRAY_APPEND(player->memory, &player->faults,
                 (run_fault){player->has_looped ? FAULT_LOOP : report->index, report->time});
    buffer_truncate(&player->loop_message, 0);
    buffer_add(&player->loop_message, player->has_looped ? report->name : "");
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
static int64_t shortest_period(const chart_shape *shape)
{
    int64_t shortest = STANCE_SECOND;
    for (uint32_t i = 0; i < shape->table->count[TABLE_TRANSITIONS]; i++)
        if (shape->table->transitions[i].trigger == TABLE_EVERY)
            shortest = lesser(shortest, term_of_code(shape, shape->table->transitions[i].delay)->range.low);
    return greater(shortest, STANCE_MILLISECOND);
}

static uint64_t load_cost(const chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    int64_t *loads = ARENA_ARRAY(memory, int64_t, t->count[TABLE_STATES]);
    for (const table_transition *line = t->transitions;
         loads && line < t->transitions + t->count[TABLE_TRANSITIONS]; line++)
        loads[line->source] += 2 + (line->guard == TABLE_NONE ? 0 : term_of_code(shape, line->guard)->size);
    int64_t load = (loads ? shape_most_at_once(shape, loads, 0) : 0) + t->count[TABLE_FACINGS] * (int64_t)4 +
                   t->count[TABLE_LAYERS];
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        load += t->events[i].buffer >= 0;
    // A smooth blend by two values weighs each node against each other.
    int64_t widest = 0;
    for (const table_blend *blend = t->blends; blend < t->blends + t->count[TABLE_BLENDS]; blend++) {
        int64_t nodes = blend->y == TABLE_NONE ? 0 : blend->nodes.count;
        widest = greater(widest, blend->flags & TABLE_SMOOTH ? nodes * nodes : 4 * nodes);
    }
    load += widest;
    return (uint64_t)greater(load - ORDINARY_LOAD, 0) / 8;
}

stance_error player_start(script_player *player, arena *memory, const chart_shape *shape, effort *work)
{
    const uint32_t *count = shape->table->count;
    allocator own = memory->allocator;
    stance_error error = {STANCE_OK, ""};
    *player = (script_player){shape,
                              memory,
                              work,
                              {own.allocate, own.release, own.context},
                              .arguments = ARENA_ARRAY(memory, stance_value, count[TABLE_PARAMETERS]),
                              .shortest_period = shortest_period(shape),
                              .load_cost = load_cost(shape, memory),
                              .is_active = ARENA_ARRAY(memory, bool, count[TABLE_STATES]),
                              .was_entered = ARENA_ARRAY(memory, bool, count[TABLE_STATES]),
                              .was_taken = ARENA_ARRAY(memory, bool, count[TABLE_TRANSITIONS]),
                              .loop_message = {.memory = memory}};
    stance_chart_options loading = {.size = sizeof loading,
                                    .allocator = own.allocate ? &player->allocator : NULL};
    // Markers and windows are heard only so that they are charged for.
    stance_group_options options = {.size = sizeof options,
                                    .flags = STANCE_GROUP_CHECK_NEVER,
                                    .capacity = 1,
                                    .reports = STANCE_REPORTS(STANCE_REPORT_ERROR) | STANCE_REPORTS_TRACE |
                                               STANCE_REPORTS(STANCE_REPORT_MARKER) |
                                               STANCE_REPORTS(STANCE_REPORT_OPEN),
                                    .allocator = loading.allocator,
                                    .context = player,
                                    .on_report = hear};
    size_t size = table_encode(shape->table, NULL);
    uint8_t *bytes = arena_allocate(memory, size);
    player->chart =
        bytes ? stance_chart_load(bytes, table_encode(shape->table, bytes), &loading, &error) : NULL;
    player->group = player->chart ? stance_group_create(player->chart, &options, &error) : NULL;
    for (uint32_t kind = 0; player->group && kind < COUNT_OF(player->ids); kind++)
        player->ids[kind] = ids_of(memory, player->chart, kind);
    memory->failed |= error.status == STANCE_ERROR_MEMORY;
    error.status = memory->failed ? STANCE_ERROR_MEMORY : error.status;
    return error;
}

void player_stop(script_player *player)
{
    stance_group_destroy(player->group);
    stance_chart_destroy(player->chart);
}

void player_begin(script_player *player)
{
    const table *t = player->shape->table;
    if (player->memory->failed)
        return;
    player->memory->failed |= stance_despawn(player->instance) == STANCE_ERROR_MEMORY;
    player->instance = stance_spawn(player->group, NULL);
    player->memory->failed |= !stance_alive(player->instance);
    stance_set_seed(player->instance, 0);
    player->has_looped = false;
    player->active.count = 0;
    memset(player->is_active, 0, t->count[TABLE_STATES]);
    hear_of_state(player, 0, true);
    player->work->spent += SPAWN_COST + t->count[TABLE_VALUES] + t->count[TABLE_STATES] / 16;
}

static stance_id member_id(const table *t, table_type type, int64_t key)
{
    return stance_id_of(table_name(t, t->members[t->enums[type - STANCE_ENUM].members.first + key].name));
}

static stance_value value_of_key(const table *t, table_type type, int64_t key)
{
    return type == STANCE_BOOL       ? stance_bool(key)
           : type == STANCE_INT      ? stance_int((int32_t)key)
           : type == STANCE_FLOAT    ? stance_float(float_of_key(key))
           : type == STANCE_DURATION ? stance_duration(key)
                                     : stance_enum(member_id(t, type, key));
}

int64_t player_value(const script_player *player, uint32_t value)
{
    const table *t = player->shape->table;
    table_type type = t->values[value].type;
    stance_value read = {0};
    int64_t member = 0;
    stance_get(player->instance, player->ids[STANCE_ITEM_VALUE][value], &read);
    if (type < STANCE_ENUM)
        return type == STANCE_BOOL    ? read.as.boolean
               : type == STANCE_INT   ? read.as.integer
               : type == STANCE_FLOAT ? key_of_float(read.as.real)
                                      : read.as.duration;
    while (member < interval_of_type(t, type).high && member_id(t, type, member) != read.as.member)
        member++;
    player->work->spent += 2 * (uint64_t)member;
    return member;
}

static stance_status send(script_player *player, uint32_t event, const key_list *arguments, size_t first)
{
    const table *t = player->shape->table;
    table_range parameters = t->events[event].parameters;
    for (uint32_t i = 0; i < parameters.count; i++)
        player->arguments[i] =
            value_of_key(t, t->parameters[parameters.first + i].type, arguments->items[first + i]);
    return stance_send(player->instance, player->ids[STANCE_ITEM_EVENT][event], player->arguments,
                       parameters.count);
}

// A long tick is cut, which changes nothing, so that its reports stay few and its cost can end it.
static stance_status tick(script_player *player, int64_t time)
{
    const int64_t longest = STANCE_SECOND / (int64_t)(1 + player->load_cost / ORDINARY_LOAD);
    stance_status status;
    do {
        int64_t part = lesser(time, longest);
        player->work->spent +=
            TICK_COST + player->load_cost + player->shape->table->count[TABLE_NEVERS] * 4 +
            (uint64_t)(part / player->shortest_period) * (INSTANT_COST + player->load_cost);
        status = stance_tick_instance(player->instance, part);
        time -= part;
    } while (time && !player->has_looped && status != STANCE_ERROR_MEMORY && !is_spent(player->work));
    return status;
}

void player_act(script_player *player, const game_script *script, game_act act)
{
    const table *t = player->shape->table;
    stance_status status;
    player->faults.count = player->line_count = player->lines_at_once = 0;
    player->first_exited = TABLE_NONE;
    if (player->memory->failed)
        return;
    player->work->spent += TICK_COST / 8;
    if (act.kind == ACT_SET) {
        stance_value value = value_of_key(t, t->values[act.item].type, act.key);
        status = stance_set(player->instance, player->ids[STANCE_ITEM_VALUE][act.item], &value);
    } else if (act.kind == ACT_SEND) {
        status = send(player, act.item, &script->arguments, (size_t)act.key);
    } else {
        status = act.kind == ACT_TICK ? tick(player, act.key)
                                      : stance_set_seed(player->instance, (uint64_t)act.key);
    }
    player->memory->failed |= status == STANCE_ERROR_MEMORY;
}

size_t player_reproduce(script_player *player, const game_script *script, run_fault *found)
{
    player_begin(player);
    for (size_t i = 0; i < script->acts.count && !player->has_looped && !is_spent(player->work); i++) {
        player_act(player, script, script->acts.items[i]);
        FOR_EACH (run_fault, seen, player->faults) {
            if (seen->fault == found->fault) {
                *found = *seen;
                return i + 1;
            }
        }
    }
    return 0;
}
