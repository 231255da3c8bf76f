// Instances: where their state is kept, and the context in which one is stepped or read.
//
// A group keeps its instances by slot. What a tick must look at for every instance lies in columns of 32-bit
// words, so that four instances are compared at once and most are never touched. The rest of an instance is
// one record (load/record.h), which is read only when it wakes or is posed.
//
// Two things vary in size, and most instances have neither at most times: the inbox of sent events, and the
// clips that fade out. Each is a linked list in a store of nodes that the whole group shares. Reports wait in
// one queue for the group.
//
// Nothing here knows the rules of the language. `playback/` and `tick/` apply those to an instance_context.
#ifndef RUNTIME_INSTANCE_GROUP_H
#define RUNTIME_INSTANCE_GROUP_H

#include "runtime/instance/context.h"
#include "runtime/instance/lists.h"
#include "runtime/instance/observer.h"
#include "runtime/instance/reports.h"

// A deadline is the group's time within its epoch, in coarse steps and rounded down, so that it fits 32 bits
// and is never late. Every instance wakes once when the epoch changes, about every 26 minutes.
enum { DEADLINE_STEP_BITS = 10 };
enum {
    DEADLINE_NOW = 0,
    DEADLINE_NEXT_EPOCH = 1 << (EPOCH_BITS - DEADLINE_STEP_BITS),
    DEADLINE_FREE = INT32_MAX
};

enum { SLOT_BITS = 28, SLOT_LIMIT = 1 << SLOT_BITS, HANDLE_GENERATIONS = 1 << 25 };

// One allocation. The 32-bit columns lie `capacity` apart in this order, which is also that of a snapshot.
// A free slot has a record of zeroes, inputs of zero and the conditions that follow from those.
typedef struct {
    uint32_t *deadlines;
    uint32_t *conditions;         // the low half of them, and the dirty bits: see change_set
    uint32_t *watch;              // the bits of `conditions` that matter now
    uint32_t *seen;               // what those were when it fell asleep
    uint32_t *generations;        // odd while the slot is alive
    uint32_t *inputs;             // a column for each input that is not a condition; two for a duration
    uint32_t *inboxes, *outgoing; // see lists.h
    void **users;
    uint8_t *records;
    size_t capacity;
    uint64_t size;
} columns;

enum { COLUMNS_BEFORE_INPUTS = 5, COLUMNS_AFTER_INPUTS = 2 };

// It has at most one of the two functions.
typedef struct {
    stance_predicate ask;
    void *context;
    stance_batch_predicate ask_batch;
} binding;

static inline bool is_bound(const binding *predicate)
{
    return predicate->ask || predicate->ask_batch;
}

static inline bool ask_binding(const binding *predicate, void *user)
{
    if (predicate->ask)
        return predicate->ask(user, predicate->context);
    bool answer = false;
    predicate->ask_batch(&user, &answer, 1, predicate->context);
    return answer;
}

struct stance_group {
    uint32_t open_slots; // `slots`, but 0 while instances step, so that a setter needs one test for both
    uint32_t outdated;   // the input comparisons whose inputs were set since the last tick
    uint32_t slots, alive, lowest_free;
    uint32_t flags, wanted_reports;
    uint32_t bound_conditions; // predicates that are bound and live in a condition
    uint32_t lasting_watch;    // the column bits that every instance watches
    uint32_t unsteady_changes; // the column bits that always need a first instant: see tick/steady.c
    bool has_bound_columns, stepping, calling_back, has_callbacks;
    bool reserves_all_fades;
    id_table inputs_by_id[IDS_OF_VALUES]; // the chart's, a load nearer
    columns columns;
    const stance_chart *chart;
    // Stands in the column for a user pointer that the game may have freed. It is the field's own address,
    // which no game can have.
    void *lost_user;
    binding *bindings; // for each value; in the workspace's allocation
    split_time now;
    instance_context context; // of the instance that steps
    report_queue reports;
    node_store inbox_nodes, outgoing_nodes;
    table_cell *raised;
    uint32_t raised_capacity;
    stance_callback callbacks[REPORT_KINDS];
    void *callback_context;
    uint64_t wakes, guard_searches;
    group_observer *observers;
    const struct pending_steps *pending; // see tick/tick.h; NULL until an inbox is loaded
    heap heap;
};

// Gives a group the parts that depend on its chart, or nothing.
INTERNAL bool group_equip(stance_group *group, const stance_chart *chart, uint32_t capacity,
                          uint64_t inbox_words);
INTERNAL void group_unequip(stance_group *group);

// Makes room for this many slots.
INTERNAL bool group_reserve(stance_group *group, uint32_t slots);

// Makes a slot free, whatever it held.
INTERNAL void clear_slot(stance_group *group, uint32_t slot);

// The low conditions of a free slot.
INTERNAL uint32_t conditions_of_zeroes(const stance_chart *chart);

INTERNAL void bind_value(stance_group *group, uint32_t value, binding predicate);

static inline uint8_t *record_bytes(const stance_group *group, uint32_t slot)
{
    return group->columns.records + (size_t)slot * group->chart->record_size;
}

static inline record *record_of(const stance_group *group, uint32_t slot)
{
    return (record *)(void *)record_bytes(group, slot);
}

// Whether its records are too many to stay in a cache from one tick to the next.
static inline bool is_crowd(const stance_group *group)
{
    return !BUILT_FOR_SIZE && group->columns.size > 1 << 18;
}

// Starts to fetch the first lines of a record into the cache.
static ALWAYS_INLINE void prefetch_record(const stance_group *group, uint32_t slot, size_t lines)
{
    enum { CACHE_LINE = 64 };
    UNROLLED
    for (size_t line = 0; line < lines; line++)
        PREFETCH_FROM(record_bytes(group, slot), line * CACHE_LINE);
}

static inline bool slot_is_alive(const stance_group *group, uint32_t slot)
{
    return slot < group->slots && group->columns.generations[slot] & 1;
}

static inline stance_handle handle_of(uint32_t slot, uint32_t generation)
{
    return (stance_handle)(generation % HANDLE_GENERATIONS) << SLOT_BITS | slot;
}

static inline bool instance_is_alive(stance_instance instance)
{
    return instance.group && instance.slot < instance.group->slots && instance.generation & 1 &&
           instance.group->columns.generations[instance.slot] == instance.generation;
}

// STANCE_OK if the game may change the instance now.
static inline stance_status check_instance(stance_instance instance)
{
    return !instance_is_alive(instance) ? STANCE_ERROR_STALE
           : instance.group->stepping   ? STANCE_ERROR_BUSY
                                        : STANCE_OK;
}

static inline stance_status check_group(const stance_group *group)
{
    return !group ? STANCE_ERROR_ARGUMENT : group->stepping ? STANCE_ERROR_BUSY : STANCE_OK;
}

// While instances step, predicates may be asked, and nothing may be changed from outside.
static inline void set_stepping(stance_group *group, bool stepping)
{
    group->stepping = stepping;
    group->open_slots = stepping ? 0 : group->slots;
}

static inline void *user_of(const stance_group *group, uint32_t slot)
{
    void *user = group->columns.users[slot];
    return user == group->lost_user ? NULL : user;
}

INTERNAL void show_observers(stance_group *group, sighting seen);

static inline void tell_observers(stance_group *group, uint32_t what, uint32_t slot)
{
    if (UNLIKELY(group->observers))
        show_observers(group, (sighting){.what = what, .slot = slot});
}

static inline inbox_reader inbox_of(const stance_group *group, uint32_t slot)
{
    return (inbox_reader){group->inbox_nodes.nodes, group->columns.inboxes[slot],
                          group->columns.inboxes[slot], 0};
}

static inline uint64_t default_seed(uint32_t slot, uint32_t generation)
{
    return (uint64_t)(generation / 2) << 32 | slot;
}

// Points a context of this group at an instance, at the time of its clock.
static inline void aim_at(instance_context *c, const stance_group *group, uint32_t slot)
{
    c->slot = slot;
    c->bytes = record_bytes(group, slot);
    c->inputs = group->columns.inputs + slot;
    c->conditions = (uint64_t)c->record->conditions << FIRST_OWN_CONDITION | group->columns.conditions[slot];
    c->now = clock_time(c->record, &group->now);
}

// Fills in as much of a context as reading an instance needs. Any number of threads may each have one.
INTERNAL void look_at(instance_context *c, stance_group *group, uint32_t slot);

static inline uint32_t *input_word(const stance_group *group, uint32_t slot, uint32_t column)
{
    return &group->columns.inputs[column * group->columns.capacity + slot];
}

// Sets a word of an input that lives in a column. The next tick compares it.
static inline void change_input_word(stance_group *group, uint32_t slot, uint32_t column, uint32_t word,
                                     uint32_t dirty_bit, uint32_t compared)
{
    *input_word(group, slot, column) = word;
    group->columns.conditions[slot] |= dirty_bit;
    group->outdated |= compared;
}

// The same, unless it has that value.
static inline void store_input_word(stance_group *group, uint32_t slot, uint32_t column, uint32_t word,
                                    uint32_t dirty_bit, uint32_t compared)
{
    if (*input_word(group, slot, column) != word)
        change_input_word(group, slot, column, word, dirty_bit, compared);
}

// Sets any input or predicate.
INTERNAL void store_input(stance_group *group, uint32_t slot, const chart_value *input, table_cell cell);

static inline bool wants_report(const instance_context *c, uint32_t kind)
{
    return c->group->wanted_reports & STANCE_REPORTS(kind);
}

static inline void report(instance_context *c, uint32_t kind, uint32_t layer, uint32_t index)
{
    if (wants_report(c, kind))
        queue_report(c, kind, layer, index);
}

#endif
