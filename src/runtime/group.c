// Creates, grows and frees groups, and gives out their slots.
#include "runtime/group.h"

#include "runtime/recorder.h"
#include "runtime/reflex.h"
#include "runtime/scan.h"

enum { DEFAULT_REPORT_ROOM = 32, DEFAULT_EVENT_ROOM = 8, FIRST_RAISED_CELLS = 32 };

// Hands out the pieces of one allocation or, without one, only adds up their sizes.
typedef struct {
    uint8_t *block;
    uint64_t size;
} carver;

static void *carve(carver *c, uint64_t count, size_t size)
{
    void *piece = c->block ? c->block + c->size : NULL;
    c->size += (count * size + 7) / 8 * 8;
    return piece;
}

// A chart with more states meets more situations, and a larger crowd meets them sooner.
static reflex_store carve_reflexes(carver *c, const stance_chart *chart, uint32_t capacity)
{
    enum { SMALLEST = 6 << 10, FOR_A_STATE = 1 << 11, FOR_AN_INSTANCE = 32, WORDS_FOR_A_PLACE = 8 };
    uint64_t words = chart->has_one_question ? 0 : (uint64_t)chart->table.count[TABLE_STATES] * FOR_A_STATE;
    words = words < (uint64_t)capacity * FOR_AN_INSTANCE ? words : (uint64_t)capacity * FOR_AN_INSTANCE;
    words = words > capacity / 2 ? words : capacity / 2;
    reflex_store store = {.capacity = words < SMALLEST               ? SMALLEST
                                      : words < LARGEST_REFLEX_STORE ? (uint32_t)words
                                                                     : LARGEST_REFLEX_STORE};
    for (store.index_shift = 63; reflex_places(&store) < store.capacity / WORDS_FOR_A_PLACE;)
        store.index_shift--;
    store.words = carve(c, store.capacity, sizeof *store.words);
    store.index = carve(c, reflex_index_length(&store), sizeof *store.index);
    return store;
}

static columns carve_columns(const stance_chart *chart, uint32_t capacity, uint8_t *block,
                             reflex_store *reflexes)
{
    carver c = {block, 0};
    columns result = {.capacity = capacity};
    result.deadlines = carve(&c, capacity, sizeof(uint32_t));
    result.facts = carve(&c, capacity, sizeof(uint32_t));
    result.watch = carve(&c, capacity, sizeof(uint32_t));
    result.seen = carve(&c, capacity, sizeof(uint32_t));
    result.generations = carve(&c, capacity, sizeof(uint32_t));
    result.planes = carve(&c, (uint64_t)capacity * chart->plane_count, sizeof(uint32_t));
    result.mail = carve(&c, capacity, sizeof(uint32_t));
    result.users = carve(&c, capacity, sizeof(void *));
    result.records = carve(&c, capacity, chart->record_size);
    result.rows_size = c.size;
    *reflexes =
        HAS_FAST_PATHS && chart->first_questions ? carve_reflexes(&c, chart, capacity) : (reflex_store){0};
    result.size = c.size;
    return result;
}

static workspace carve_workspace(const stance_chart *chart, uint8_t *block)
{
    carver c = {block, 0};
    workspace work;
    work.backup = carve(&c, 1, chart->record_size);
    work.requests = carve(&c, chart->layer_count, sizeof *work.requests);
    work.scopes = carve(&c, chart->lane_count, sizeof *work.scopes);
    work.targets = carve(&c, chart->lane_count + 1, sizeof *work.targets);
    work.parameters = carve(&c, chart->most_parameters, sizeof *work.parameters);
    work.memories = carve(&c, chart->most_memories, sizeof *work.memories);
    work.candidates = carve(&c, chart->most_shares, sizeof *work.candidates);
    work.bindings = carve(&c, chart->table.count[TABLE_VALUES], sizeof *work.bindings);
    work.selected = carve(&c, chart->lane_count, sizeof *work.selected);
    work.exited = carve(&c, chart->table.count[TABLE_STATES], sizeof *work.exited);
    work.planes = carve(&c, chart->plane_count, sizeof *work.planes);
    work.size = c.size;
    return work;
}

static bool move_to_columns(stance_group *group, uint32_t slots)
{
    const stance_chart *chart = group->chart;
    // It is even, so that no column needs padding. An odd number of cache lines keeps them out of each
    // other's sets.
    uint32_t capacity = slots <= 2 ? 2
                        : slots <= CACHE_LINE_SLOTS
                            ? (slots + 1) / 2 * 2
                            : ((slots + CACHE_LINE_SLOTS - 1) / CACHE_LINE_SLOTS | 1) * CACHE_LINE_SLOTS;
    uint8_t *block =
        heap_allocate(&group->heap, carve_columns(chart, capacity, NULL, &(reflex_store){0}).size);
    if (!block)
        return false;
    columns old = group->columns, grown = carve_columns(chart, capacity, block, &group->reflexes);
    for (uint32_t slot = 0; slot < capacity; slot++)
        grown.deadlines[slot] = DEADLINE_FREE;
    if (old.deadlines) {
        for (size_t i = 0; i < COLUMNS_BEFORE_PLANES + chart->plane_count + 1; i++)
            memcpy(grown.deadlines + i * capacity, old.deadlines + i * old.capacity,
                   old.capacity * sizeof(uint32_t));
        memcpy((void *)grown.users, (void *)old.users, old.capacity * sizeof *old.users);
        memcpy(grown.records, old.records, (size_t)group->slots * chart->record_size);
        heap_release(&group->heap, old.deadlines, old.size);
    }
    group->columns = grown;
    group->head.generations = grown.generations;
    group->head.bools = grown.facts;
    return true;
}

INTERNAL bool group_reserve(stance_group *group, uint32_t slots)
{
    uint32_t capacity = group->columns.capacity;
    return slots <= capacity ||
           (slots <= SLOT_LIMIT && move_to_columns(group, slots > 2 * capacity ? slots : 2 * capacity));
}

static void list_bools(stance_group *group)
{
    const stance_chart *chart = group->chart;
    // No id that leads to an empty place is equal to what it holds.
    for (uint32_t i = 0; i < STANCE_PRIVATE_BOOLS; i++)
        group->head.ids[i] = ~(stance_id)i;
    for (uint32_t bits = chart->value_bits; bits; bits &= bits - 1) {
        stance_id id = chart->names[STANCE_ITEM_VALUE][chart->fact_items[lowest_bit(bits)]].id;
        group->head.ids[id % STANCE_PRIVATE_BOOLS] = id;
        group->head.bits[id % STANCE_PRIVATE_BOOLS] = bits & -bits;
    }
}

INTERNAL bool group_equip(stance_group *group, const stance_chart *chart, uint32_t capacity,
                          uint64_t mail_words)
{
    group->chart = chart;
    list_bools(group);
    group->columns = (columns){0};
    group->mail = (mail_pool){0};
    group->bound_facts = 0;
    group->has_bound_planes = false;
    group->work = carve_workspace(chart, heap_allocate(&group->heap, carve_workspace(chart, NULL).size));
    if (group->work.backup && move_to_columns(group, capacity) && mail_reserve(group, mail_words))
        return true;
    group_unequip(group);
    return false;
}

INTERNAL void group_unequip(stance_group *group)
{
    heap_release(&group->heap, group->work.backup, group->work.size);
    heap_release(&group->heap, group->columns.deadlines, group->columns.size);
    heap_release(&group->heap, group->mail.nodes, (uint64_t)group->mail.capacity * sizeof(mail_node));
}

static void choose_callbacks(stance_group *group, const stance_group_options *o)
{
    const stance_callback own[REPORT_KINDS] = {o->on_play,   o->on_stop,   o->on_emit,   o->on_marker,
                                               o->on_window, o->on_window, o->on_finish, o->on_done,
                                               o->on_error,  o->on_trace,  o->on_trace,  o->on_trace};
    uint32_t listed = o->reports ? o->reports : STANCE_REPORTS_DEFAULT;
    group->has_callbacks = o->on_report != NULL;
    for (uint32_t kind = 0; kind < REPORT_KINDS; kind++) {
        group->callbacks[kind] = own[kind] ? own[kind] : listed & STANCE_REPORTS(kind) ? o->on_report : NULL;
        group->has_callbacks |= own[kind] != NULL;
        group->wanted_reports |= group->callbacks[kind] ? STANCE_REPORTS(kind) : 0;
    }
    if (!group->has_callbacks)
        group->wanted_reports = listed;
    group->context = o->context;
    group->takes_short_ways =
        !(group->wanted_reports & STANCE_REPORTS_TRACE) && !(o->flags & STANCE_GROUP_NO_SLEEP);
}

static void free_group(stance_group *group)
{
    queue_release(&group->reports, &group->heap);
    queue_release(&group->retired_reports, &group->heap);
    heap_release(&group->heap, group->raised, (uint64_t)group->raised_capacity * sizeof *group->raised);
    stance_chart_destroy(group->roomy_chart);
    heap memory = group->heap;
    heap_release(&memory, group, sizeof *group);
}

// The bytes in which this many reports of any usual kind fit, with the blanks that a replay writes after
// them.
static uint64_t room_for_reports(const stance_chart *chart, uint32_t count)
{
    uint64_t details = sizeof(report_timing);
    for (uint32_t i = 0; i < chart->table.count[TABLE_SIGNALS]; i++) {
        uint64_t arguments = (uint64_t)chart->table.signals[i].parameters.count * sizeof(stance_value);
        details = arguments > details ? arguments : details;
    }
    return count * (sizeof(queued_report) + details) + FEWEST_REPORTS * sizeof(queued_report);
}

static stance_group *create_group(const stance_chart *chart, const stance_group_options *o, heap memory)
{
    stance_group *group = heap_allocate(&memory, sizeof *group);
    if (!group)
        return NULL;
    *group = (stance_group){
        .given_chart = chart, .flags = o->flags, .vector_level = best_vector_level(o->flags), .heap = memory};
    choose_callbacks(group, o);
    uint64_t report_bytes = room_for_reports(chart, o->report_room ? o->report_room : DEFAULT_REPORT_ROOM);
    uint64_t mail_words =
        (uint64_t)(o->event_room ? o->event_room : DEFAULT_EVENT_ROOM) * (1 + chart->most_parameters);
    group->raised = heap_allocate(&group->heap, FIRST_RAISED_CELLS * sizeof *group->raised);
    group->raised_capacity = FIRST_RAISED_CELLS;
    if (group->raised && queue_extend(&group->reports, &group->heap, report_bytes) &&
        group_equip(group, chart, o->capacity, mail_words))
        return group;
    free_group(group);
    return NULL;
}

// NULL if there is nothing wrong.
static const char *fault_in_options(stance_group_options *ours, const stance_group_options *given,
                                    heap *memory)
{
    const uint32_t known =
        STANCE_GROUP_CHECK_NEVER | STANCE_GROUP_NO_SLEEP | GROUP_NO_SHORTCUTS | GROUP_NO_SIMD | GROUP_NO_AVX2;
    if (!read_options(ours, sizeof *ours, given))
        return "the options lack their `size`, or ask for something that this version does not have";
    if (ours->flags & ~known)
        return "the options have an unknown flag";
    if (ours->capacity > SLOT_LIMIT)
        return "the capacity is more than a group can hold";
    return heap_start(memory, ours->allocator) ? NULL : "the allocator lacks a function";
}

stance_group *stance_group_create(const stance_chart *chart, const stance_group_options *options,
                                  stance_error *error)
{
    stance_group_options ours;
    heap memory;
    const char *fault = chart ? fault_in_options(&ours, options, &memory) : "the chart is NULL";
    stance_group *group = fault ? NULL : create_group(chart, &ours, memory);
    if (error)
        *error = fault   ? (stance_error){STANCE_ERROR_ARGUMENT, fault}
                 : group ? (stance_error){STANCE_OK, ""}
                         : (stance_error){STANCE_ERROR_MEMORY, "out of memory"};
    return group;
}

stance_status stance_group_destroy(stance_group *group)
{
    if (!group)
        return STANCE_OK;
    if (group->stepping || group->calling_back)
        return STANCE_ERROR_BUSY;
    stop_recording(group, NULL);
    group_unequip(group);
    free_group(group);
    return STANCE_OK;
}

const stance_chart *stance_group_chart(const stance_group *group)
{
    return group ? group->given_chart : NULL;
}

stance_status stance_group_stats(const stance_group *group, stance_stats *stats, size_t stats_size)
{
    if (!group || !stats)
        return STANCE_ERROR_ARGUMENT;
    stance_stats ours = {.wakes = group->wakes,
                         .guard_searches = group->guard_searches,
                         .bytes =
                             group->heap.bytes + (group->roomy_chart ? group->roomy_chart->heap.bytes : 0),
                         .instance_bytes = (uint32_t)(group->columns.rows_size / group->columns.capacity),
                         .instances = group->alive,
                         .slots = group->slots,
                         .capacity = group->columns.capacity};
    write_element(stats, 0, stats_size, &ours, sizeof ours);
    return STANCE_OK;
}

INTERNAL void bind_value(stance_group *group, uint32_t value, binding predicate)
{
    const chart_value *bound = &group->chart->values[value];
    group->work.bindings[value] = predicate;
    if (bound->home == HOME_FACT)
        group->bound_facts = with_bit(group->bound_facts, bound->at, predicate.ask != NULL);
    else
        group->has_bound_planes |= predicate.ask != NULL;
}

stance_status stance_bind_predicate(stance_group *group, const char *name, stance_predicate predicate,
                                    void *context)
{
    stance_status status = name ? check_group(group) : STANCE_ERROR_ARGUMENT;
    if (status)
        return status;
    uint32_t value = stance_chart_find(group->chart, STANCE_ITEM_VALUE, table_id(name));
    if (value == STANCE_NO_INDEX)
        return STANCE_ERROR_NAME;
    if (group->chart->table.values[value].kind != TABLE_PREDICATE)
        return STANCE_ERROR_TYPE;
    bind_value(group, value, (binding){predicate, context});
    return STANCE_OK;
}
