// Fuzzes sequences of calls on one group. An input is two bytes that choose a stock chart and the group's
// options, and then two bytes for each call. Callbacks and predicates take calls from the same sequence.
#include "fuzz/game.h"
#include "runtime/test_flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HANDLES = 4, COLUMN_ROWS = 40, MOST_CALLS = 200, SEED_CALLS = 24 };

enum { USES_QUEUE = 1 << 4, ASKS_PREDICATES = 1 << 5 }; // beside the group's flags

typedef struct game {
    const uint8_t *next, *end;
    unsigned chart_number;
    stance_chart *chart;
    stance_group *group;
    stance_instance handles[HANDLES];
    file_contents states[STATE_FORMS];
    arena memory;
    listener ear;
    int calls_to_make_inside; // of the callbacks or predicates that come next
    int allocations_until_failure;
    size_t calls_made;
    bool in_callback, in_predicate;
} game;

static void make_next_call(game *g);

static void *allocate(void *context, size_t size)
{
    game *g = context;
    return g->allocations_until_failure && --g->allocations_until_failure == 0 ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

static void call_back_in(game *g, bool *inside)
{
    if (!g->calls_to_make_inside)
        return;
    bool was_inside = *inside;
    *inside = true;
    g->calls_to_make_inside--;
    make_next_call(g);
    *inside = was_inside;
}

static void on_report(const stance_report *report, void *context)
{
    game *g = context;
    REQUIRE(!g->in_callback && !g->in_predicate);
    hear_report(report, &g->ear);
    call_back_in(g, &g->in_callback);
}

static bool answer_predicate(void *user, void *context)
{
    (void)user;
    game *g = context;
    call_back_in(g, &g->in_predicate);
    return g->calls_made % 3 == 0;
}

static void take_recording(const char *text, size_t length, void *context)
{
    (void)context;
    REQUIRE(!memchr(text, '\0', length));
}

static void read_reports(game *g, size_t most)
{
    stance_report report;
    while (most-- && stance_read_reports(g->group, &report, 1, sizeof report))
        hear_report(&report, &g->ear);
}

static stance_status tick(game *g, stance_instance instance, bool alone, random_source *random)
{
    size_t calls_before = g->calls_made;
    stance_time dt = pick_tick(random);
    stance_status status = alone ? stance_tick_instance(instance, dt) : stance_tick(g->group, dt);
    if (g->in_callback || g->in_predicate)
        REQUIRE(status == STANCE_ERROR_BUSY || status == STANCE_ERROR_STALE);
    else if (status == STANCE_OK && stance_alive(instance))
        require_legal_states(instance, g->calls_made == calls_before);
    return status;
}

static stance_status set_column(game *g, random_source *random)
{
    stance_item input = pick_item(g->chart, STANCE_ITEM_VALUE, random);
    stance_value rows[COLUMN_ROWS];
    bool packed[COLUMN_ROWS];
    for (size_t i = 0; i < COLUMN_ROWS; i++) {
        rows[i] = pick_value(g->chart, &input, random);
        packed[i] = random_chance(random, 50);
    }
    stance_stats stats = {0};
    stance_group_stats(g->group, &stats, sizeof stats);
    size_t count = stats.slots < COLUMN_ROWS ? stats.slots + random_chance(random, 10) : COLUMN_ROWS;
    uint32_t first = random_chance(random, 25) ? (uint32_t)random_below(random, COLUMN_ROWS) : 0;
    count -= first < count ? first : 0;
    switch (input.type) {
    case STANCE_BOOL:
        return stance_set_bool_column(g->group, input.id, first, packed, count, 0);
    case STANCE_INT:
        return stance_set_int_column(g->group, input.id, first, &rows->as.integer, count, sizeof *rows);
    case STANCE_FLOAT:
        rows[random_below(random, COLUMN_ROWS)].as.real = NAN;
        return stance_set_float_column(g->group, input.id, first, &rows->as.real, count, sizeof *rows);
    case STANCE_DURATION:
        return stance_set_duration_column(g->group, input.id, first, &rows->as.duration, count, sizeof *rows);
    default:
        return stance_set_enum_column(g->group, input.id, first, &rows->as.member, count, sizeof *rows);
    }
}

static stance_chart *load_stock_chart(unsigned number, unsigned edit)
{
    file_contents table = stock_table(number, edit);
    return stance_chart_load(table.bytes, table.size, NULL, NULL);
}

// The chart that is not in use any more is destroyed at once, so that a pointer into it shows.
static stance_status reload(game *g, random_source *random)
{
    unsigned other = random_chance(random, 20) ? (unsigned)random_below(random, STOCK_CHARTS) : 0;
    stance_chart *chart =
        load_stock_chart(g->chart_number + other, (unsigned)random_below(random, STOCK_EDITS));
    stance_status status = stance_group_reload(g->group, chart);
    stance_chart_destroy(status ? chart : g->chart);
    g->chart = status ? g->chart : chart;
    return status;
}

static stance_status go_back(game *g, stance_instance instance, state_form form, uint32_t flags)
{
    if (!g->states[form].bytes)
        return STANCE_OK;
    instance.group = g->group;
    stance_status status = read_state(instance, form, g->states[form], flags);
    g->ear.has_lost_track |= status == STANCE_OK;
    return status;
}

static void inspect(game *g, stance_instance instance, random_source *random)
{
    if (g->in_predicate) {
        (void)stance_pose(instance, &(stance_sample){0}, 1, sizeof(stance_sample));
        (void)stance_in(instance, pick_item(g->chart, STANCE_ITEM_STATE, random).id);
    } else if (stance_alive(instance)) {
        require_sound_queries(instance, random);
        g->allocations_until_failure = 0;
        require_state_accepted(instance);
    }
}

// clang-format off
typedef enum {
    CALL_TICK, CALL_TICK_ALONE = CALL_TICK + 6, CALL_SET, CALL_SEND = CALL_SET + 3, CALL_COLUMN = CALL_SEND + 3,
    CALL_SPAWN, CALL_SPAWN_MANY, CALL_DESPAWN, CALL_SCALE, CALL_SEED, CALL_BIND, CALL_WRITE, CALL_READ, CALL_RELOAD,
    CALL_RECORD, CALL_REPORTS, CALL_INSPECT, CALL_DESTROY, CALL_GO_INSIDE, CALL_FAIL_ALLOCATION, CALL_KINDS
} call_kind;
// clang-format on

static stance_status change_group(game *g, call_kind kind, stance_instance *handle, random_source *random)
{
    static const float scales[] = {0, 1, 1, 0.5F, 2, 1e-6F, 0.3F, -1, 1001};
    switch (kind) {
    case CALL_COLUMN:
        return set_column(g, random);
    case CALL_SPAWN_MANY:
        for (int count = random_below(random, COLUMN_ROWS / 4); count--;)
            stance_spawn(g->group, NULL);
        return STANCE_OK;
    case CALL_SPAWN:
        *handle = stance_spawn(g->group, g);
        return STANCE_OK;
    case CALL_DESPAWN:
        return stance_despawn(*handle);
    case CALL_SCALE:
        return stance_set_time_scale(*handle, RANDOM_ITEM(random, scales));
    case CALL_SEED:
        return stance_set_seed(*handle, random_next(random));
    case CALL_BIND:
        return stance_bind_predicate(g->group, pick_item(g->chart, STANCE_ITEM_VALUE, random).name,
                                     random_chance(random, 70) ? answer_predicate : NULL, g);
    case CALL_RELOAD:
        return reload(g, random);
    default:
        return stance_record(*handle, random_chance(random, 80) ? take_recording : NULL, NULL);
    }
}

static stance_status make_call(game *g, call_kind kind, stance_instance *handle, random_source *random)
{
    state_form form = (state_form)random_below(random, STATE_FORMS);
    uint32_t flags = random_chance(random, 50);
    if (kind <= CALL_TICK_ALONE)
        return tick(g, *handle, kind == CALL_TICK_ALONE, random);
    if (kind < CALL_COLUMN)
        return !handle->group ? STANCE_OK
                              : (kind < CALL_SEND ? set_any_input : send_any_event)(*handle, random);
    switch (kind) {
    case CALL_WRITE:
        if (stance_alive(*handle) && !g->in_predicate)
            g->states[form] = write_state(&g->memory, *handle, form, flags);
        return STANCE_OK;
    case CALL_READ:
        return go_back(g, *handle, form, flags);
    case CALL_REPORTS:
        read_reports(g, (size_t)random_below(random, COLUMN_ROWS));
        return STANCE_OK;
    case CALL_INSPECT:
        inspect(g, *handle, random);
        return STANCE_OK;
    case CALL_DESTROY:
        REQUIRE(!(g->in_callback || g->in_predicate) || stance_group_destroy(g->group) == STANCE_ERROR_BUSY);
        return STANCE_OK;
    case CALL_GO_INSIDE:
        g->calls_to_make_inside = 1 + random_below(random, HANDLES);
        return STANCE_OK;
    case CALL_FAIL_ALLOCATION:
        g->allocations_until_failure = 1 + random_below(random, HANDLES);
        return STANCE_OK;
    default:
        return change_group(g, kind, handle, random);
    }
}

static void make_next_call(game *g)
{
    if (g->end - g->next < 2 || g->calls_made++ >= MOST_CALLS)
        return;
    uint8_t kind = *g->next++, detail = *g->next++;
    random_source random = random_stream(detail, kind);
    stance_status status =
        make_call(g, (call_kind)(kind % CALL_KINDS), &g->handles[detail % HANDLES], &random);
    REQUIRE(status >= STANCE_OK && status <= STANCE_ERROR_NEVER && status != STANCE_ERROR_DAMAGED);
}

static void despawn_all(game *g)
{
    g->calls_to_make_inside = g->allocations_until_failure = 0;
    stance_stats stats;
    REQUIRE(stance_group_stats(g->group, &stats, sizeof stats) == STANCE_OK);
    for (uint32_t slot = 0; slot < stats.slots; slot++)
        stats.instances -= stance_despawn(stance_instance_at(g->group, slot)) == STANCE_OK;
    REQUIRE(stats.instances == 0);
    read_reports(g, SIZE_MAX);
    require_windows_closed(&g->ear);
}

static void run_api(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return;
    game g = {bytes + 2, bytes + size, bytes[0], load_stock_chart(bytes[0], 0), .memory = FUZZ_ARENA};
    stance_group_options options = {.size = sizeof options,
                                    .flags = bytes[1] % 4U | bytes[1] / 4U % 4U * GROUP_NO_SIMD,
                                    .capacity = 1,
                                    .reports = bytes[1] % 3 ? EVERY_REPORT : STANCE_REPORTS_DEFAULT,
                                    .report_room = 1,
                                    .event_room = 1,
                                    .allocator = &(stance_allocator){allocate, release, &g},
                                    .context = &g,
                                    .on_report = bytes[1] & USES_QUEUE ? NULL : on_report};
    g.group = stance_group_create(g.chart, &options, NULL);
    for (size_t i = 0; i < HANDLES; i++)
        g.handles[i] = i < 2 ? stance_spawn(g.group, &g) : g.handles[0];
    stance_item value;
    for (uint32_t i = 0; bytes[1] & ASKS_PREDICATES &&
                         !stance_chart_item(g.chart, STANCE_ITEM_VALUE, i, &value, sizeof value);
         i++)
        stance_bind_predicate(g.group, value.name, answer_predicate, &g);
    while (g.end - g.next >= 2 && g.calls_made < MOST_CALLS)
        make_next_call(&g);
    despawn_all(&g);
    REQUIRE(stance_group_destroy(g.group) == STANCE_OK);
    stance_chart_destroy(g.chart);
    arena_free(&g.memory);
}

static void seed_api(seed_sink sink)
{
    for (unsigned number = 0; number < 2 * STOCK_CHARTS; number++) {
        random_source random = random_stream(number, 2);
        uint8_t seed[2 + 2 * SEED_CALLS] = {(uint8_t)number};
        for (size_t i = 1; i < sizeof seed; i++)
            seed[i] = (uint8_t)random_next(&random);
        sink(seed, sizeof seed);
    }
}

const fuzz_target api_target = {"api", run_api, seed_api, NULL, load_stock_charts};
