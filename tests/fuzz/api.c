// Fuzzes sequences of calls on one group. An input is two bytes that choose a stock chart and the group's
// options, and then two bytes for each call. Callbacks and predicates take calls from the same sequence.
// Where nothing in it may depend on sleeping, the sequence is run without sleep too, and must go the
// same way.
#include "fuzz/game.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HANDLES = 4, CROWD = 80, MOST_CALLS = 200, SEED_CALLS = 24 };

// The second byte. All of it also chooses among the reports.
enum { CHECKS_NEVER = 1 << 2, USES_QUEUE = 1 << 3, ASKS_PREDICATES = 1 << 4, IS_COMPARED = 1 << 5 };

typedef struct game {
    const uint8_t *next, *end;
    unsigned chart_number;
    stance_chart *chart;
    stance_group *group;
    stance_instance handles[HANDLES];
    file_contents states[STATE_FORMS];
    arena memory;
    transcript log;
    int calls_to_make_inside; // of the callbacks or predicates that come next
    int allocations_until_failure;
    size_t calls_made;
    bool in_callback, in_predicate;
    bool is_compared; // so no allocation fails and no predicate makes calls, since sleeping changes those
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

static void hear(game *g, const stance_report *report)
{
    if (report->status != STANCE_ERROR_NEVER)
        transcript_add(&g->log, "slot %u: ", report->instance.slot);
    transcript_add_report(report, &g->log);
}

static void on_report(const stance_report *report, void *context)
{
    game *g = context;
    REQUIRE(!g->in_callback && !g->in_predicate);
    hear(g, report);
    if (!g->is_compared || report->status != STANCE_ERROR_NEVER)
        call_back_in(g, &g->in_callback);
}

static bool answer_predicate(void *user, void *context)
{
    (void)user;
    game *g = context;
    if (!g->is_compared)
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
    most = g->is_compared ? SIZE_MAX : most; // a `never` may take more places in one queue than in the other
    stance_report report;
    while (most-- && stance_read_reports(g->group, &report, 1, sizeof report))
        hear(g, &report);
}

static stance_status tick(game *g, stance_instance instance, bool alone, random_source *random)
{
    size_t calls_before = g->calls_made;
    stance_time dt = random_tick_length(random, RANDOM_EXTREME);
    stance_status status = alone ? stance_tick_instance(instance, dt) : stance_tick(g->group, dt);
    if (g->in_callback || g->in_predicate)
        REQUIRE(status == STANCE_ERROR_BUSY || status == STANCE_ERROR_STALE);
    else if (status == STANCE_OK && stance_alive(instance))
        require_legal_states(instance, g->calls_made == calls_before);
    if (status == STANCE_ERROR_LOOP && !is_worth_going_on(random))
        g->next = g->end;
    return status;
}

static uint32_t count_slots(const game *g)
{
    stance_stats stats = {0};
    stance_group_stats(g->group, &stats, sizeof stats);
    return stats.slots;
}

static size_t width_of(uint32_t type)
{
    return type == STANCE_BOOL                          ? sizeof(bool)
           : type == STANCE_INT || type == STANCE_FLOAT ? sizeof(int32_t)
                                                        : sizeof(int64_t);
}

// The rows are allocated to the byte, so that reading past the last one shows.
static stance_status set_column(game *g, random_source *random)
{
    stance_item input = random_item(g->chart, STANCE_ITEM_VALUE, random);
    uint32_t first = random_chance(random, 25) ? (uint32_t)random_below(random, CROWD) : 0;
    size_t count = count_slots(g) + random_chance(random, 10), width = width_of(input.type);
    count -= first < count ? first : 0;
    size_t stride = random_chance(random, 50) ? 0 : 2 * width, step = stride ? stride : width;
    void *rows = arena_allocate(&g->memory, count ? (count - 1) * step + width : 0);
    size_t spoiled = input.type == STANCE_FLOAT ? (size_t)random_below(random, 4 * CROWD) : SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        stance_value value =
            i == spoiled ? stance_float(NAN) : random_value(g->chart, &input, random, RANDOM_EXTREME);
        memcpy((char *)rows + i * step, &value.as, width);
    }
    return set_column_of_type(g->group, &input, first, rows, count, stride);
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
    g->log.ignores_windows |= status == STANCE_OK;
    return status;
}

static void inspect(game *g, stance_instance instance, random_source *random)
{
    if (g->in_predicate) {
        (void)stance_pose(instance, &(stance_sample){0}, 1, sizeof(stance_sample));
        (void)stance_in(instance, random_item(g->chart, STANCE_ITEM_STATE, random).id);
    } else if (stance_alive(instance)) {
        transcript_add_state(&g->log, instance);
        g->allocations_until_failure = 0;
        require_state_accepted(instance);
    }
}

// Any value for any name, any number of arguments, or a time out of range. What fails changes nothing.
static stance_status misuse(game *g, stance_instance instance, random_source *random)
{
    if (g->in_predicate || !stance_alive(instance))
        return STANCE_OK;
    const stance_value wrong[] = {stance_float(NAN),        stance_float(INFINITY),     stance_int(2),
                                  stance_bool(true),        stance_duration(INT64_MIN), stance_enum(1),
                                  {.type = STANCE_ENUM + 1}};
    const stance_time times[] = {-1, INT64_MAX, stance_seconds(NAN), stance_frames(3601, 1)};
    stance_value values[2] = {RANDOM_ITEM(random, wrong)};
    values[1] = RANDOM_ITEM(random, wrong);
    bool sends = random_chance(random, 50);
    stance_id id = random_item(g->chart, sends ? STANCE_ITEM_EVENT : STANCE_ITEM_VALUE, random).id;
    file_contents before = write_state(&g->memory, instance, OF_GROUP, 0);
    REQUIRE(stance_tick(g->group, RANDOM_ITEM(random, times)) != STANCE_OK);
    stance_status status = sends ? stance_send(instance, id, values, (size_t)random_below(random, 3))
                                 : stance_set(instance, id, values);
    REQUIRE(!status || are_equal(before, write_state(&g->memory, instance, OF_GROUP, 0)));
    return status;
}

// clang-format off
typedef enum {
    CALL_TICK, CALL_TICK_ALONE = CALL_TICK + 6, CALL_SET, CALL_SEND = CALL_SET + 3, CALL_COLUMN = CALL_SEND + 3,
    CALL_SPAWN = CALL_COLUMN + 2, CALL_SPAWN_MANY, CALL_DESPAWN, CALL_SCALE, CALL_SEED, CALL_BIND, CALL_WRITE,
    CALL_READ, CALL_RELOAD, CALL_RECORD, CALL_REPORTS, CALL_INSPECT, CALL_DESTROY, CALL_GO_INSIDE,
    CALL_FAIL_ALLOCATION, CALL_MISUSE, CALL_USER, CALL_KINDS
} call_kind;
// clang-format on

static stance_status change_group(game *g, call_kind kind, stance_instance *handle, random_source *random)
{
    static const float scales[] = {0, 1, 1, 0.5F, 2, 1e-6F, 0.3F, -1, 1001};
    switch (kind) {
    case CALL_MISUSE:
        return misuse(g, *handle, random);
    case CALL_USER:
        REQUIRE(stance_set_user(*handle, handle) != STANCE_OK || stance_user(*handle) == handle);
        return STANCE_OK;
    case CALL_SPAWN_MANY: // only a crowd fills the blocks of the vector loops
        for (int count = random_chance(random, 20) ? CROWD : random_below(random, HANDLES);
             count-- && count_slots(g) < CROWD;)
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
        return stance_bind_predicate(g->group, random_item(g->chart, STANCE_ITEM_VALUE, random).name,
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
    if (kind < CALL_COLUMN) {
        random_step step = (kind < CALL_SEND ? random_set : random_send)(g->chart, random, RANDOM_EXTREME);
        return random_apply(*handle, &step);
    }
    if (kind < CALL_SPAWN)
        return set_column(g, random);
    switch (kind) {
    case CALL_WRITE:
        if (stance_alive(*handle) && !g->in_predicate)
            g->states[form] = write_state(&g->memory, *handle, form, flags);
        return STANCE_OK;
    case CALL_READ:
        return go_back(g, *handle, form, flags);
    case CALL_REPORTS:
        read_reports(g, (size_t)random_below(random, CROWD));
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
        g->allocations_until_failure = g->is_compared ? 0 : 1 + random_below(random, HANDLES);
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
    transcript_add(&g->log, "status %d\n", status == STANCE_ERROR_NEVER ? STANCE_OK : status);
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
    require_windows_closed(&g->log);
}

// Returns the transcript.
static const char *run_calls(arena *memory, const uint8_t *bytes, size_t size, uint32_t flags)
{
    random_source random = random_stream(bytes[1], 0);
    game g = {bytes + 2,
              bytes + size,
              bytes[0],
              load_stock_chart(bytes[0], 0),
              .memory = FUZZ_ARENA,
              .is_compared = bytes[1] & IS_COMPARED};
    stance_group_options options = {.size = sizeof options,
                                    .flags = flags | (bytes[1] & CHECKS_NEVER ? STANCE_GROUP_CHECK_NEVER : 0),
                                    .capacity = 1,
                                    .reports = random_report_kinds(&random),
                                    .report_room = 1,
                                    .event_room = 1,
                                    .allocator = &(stance_allocator){allocate, release, &g},
                                    .context = &g,
                                    .on_report = bytes[1] & USES_QUEUE ? NULL : on_report};
    transcript_open(&g.log);
    g.log.ignores_predicates = true;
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
    const char *text = arena_format(memory, "%s", transcript_text(&g.log));
    transcript_close(&g.log);
    return text;
}

static void run_api(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return;
    arena memory = {0};
    const char *text = run_calls(&memory, bytes, size, 0);
    if (bytes[1] & IS_COMPARED)
        REQUIRE(strcmp(text, run_calls(&memory, bytes, size, STANCE_GROUP_NO_SLEEP)) == 0);
    arena_free(&memory);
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

const fuzz_target api_target = {"api", run_api, seed_api, .prepare = load_stock_charts};
