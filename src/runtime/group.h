// A group: the instances of one chart, column by column.
#ifndef RUNTIME_GROUP_H
#define RUNTIME_GROUP_H

#include "runtime/chart.h"
#include "runtime/mail.h"
#include "runtime/reports.h"

// A deadline is the group's time within its epoch, in coarse steps and rounded down, so that it fits 32 bits
// and is never late. Every instance wakes once when the epoch changes, about every 26 minutes.
enum { EPOCH_BITS = 40, DEADLINE_STEP_BITS = 10 };
enum {
    DEADLINE_NOW = 0,
    DEADLINE_NEXT_EPOCH = 1 << (EPOCH_BITS - DEADLINE_STEP_BITS),
    DEADLINE_FREE = INT32_MAX
};

enum { SLOT_LIMIT = 1 << 28, CACHE_LINE_SLOTS = 16 };

// One allocation. The 32-bit columns lie `capacity` apart in this order, which is also that of a snapshot.
// The rows of a free slot are zero, but for its deadline, its generation and its user pointer.
typedef struct {
    uint32_t *deadlines;
    uint32_t *facts;       // see change_set
    uint32_t *watch;       // the bits of `facts` that matter now
    uint32_t *seen;        // what those were when it fell asleep
    uint32_t *generations; // odd while the slot is alive
    uint32_t *planes;      // a column for each input that is not a fact; two for a duration
    uint32_t *mail;
    void **users;
    uint8_t *records;
    uint32_t capacity;
    uint64_t rows_size, size;
} columns;

enum { COLUMNS_BEFORE_PLANES = 5 };

enum { REQUEST_NONE, REQUEST_PLAY, REQUEST_STOP };

typedef struct {
    stance_time fade, action_fade;
    table_cell from;
    float speed, pace;
    uint32_t play, kind;
    bool has_action_fade;
} request;

// A weighted clip, while a blend is choosing.
typedef struct {
    double weight, speed;
    uint32_t clip, rank, pivot;
} candidate;

typedef struct {
    stance_predicate ask;
    void *context;
} binding;

// Room that stepping needs, for one instance at a time, and the bindings. One allocation.
typedef struct {
    uint8_t *backup;   // of the record
    request *requests; // for each layer
    keyed *scopes, *targets;
    table_cell *parameters;
    blend_memory *memories;
    candidate *candidates;
    binding *bindings; // for each value
    uint32_t *selected, *exited, *planes;
    uint64_t size;
} workspace;

// See reflex.h. It lies in the columns' allocation.
typedef struct {
    uint64_t *words;
    uint16_t *index; // by the hash of a key: the pair of words at which its reflex starts, or 0
    uint32_t capacity, used, count;
    uint32_t index_shift;     // that turns a hash into a place
    uint32_t rest;            // how badly it has fared
    uint32_t tries, failures; // since the last review; learning one counts as a failure
    bool is_full;
    uint64_t resting; // wakes until it is tried again
} reflex_store;

typedef struct {
    stance_writer write;
    void *context;
    table_cell *written; // for each value, what the scenario has set it to
    uint32_t slot;
} recorder;

struct stance_group {
    stance_private_head
        head; // its `slots` is 0 while instances step, so that a setter needs one test for both
    uint32_t slots, alive, lowest_free;
    columns columns;
    const stance_chart *chart; // the game's, or `roomy_chart`
    stance_time now;
    uint32_t flags, wanted_reports;
    uint32_t bound_facts;  // predicates that are bound and live in a fact
    bool takes_short_ways; // routes and plain commits: off for tests, or to report states and transitions
    bool has_bound_planes, stepping, calling_back, has_callbacks;
    uint8_t vector_level;
    report_queue reports;
    reflex_store reflexes;
    workspace work;
    mail_pool mail;
    table_cell *raised;
    uint32_t raised_capacity;
    stance_callback callbacks[REPORT_KINDS];
    void *context;
    uint64_t wakes, guard_searches;
    recorder recorder;
    report_queue retired_reports; // replaced by a reload, while a callback may still read them
    const stance_chart *given_chart;
    stance_chart *roomy_chart;
    heap heap;
};

// Gives a group the parts that depend on its chart, or nothing. `mail_words` is the room for mail.
INTERNAL bool group_equip(stance_group *group, const stance_chart *chart, uint32_t capacity,
                          uint64_t mail_words);
INTERNAL void group_unequip(stance_group *group);

// Makes room for this many slots.
INTERNAL bool group_reserve(stance_group *group, uint32_t slots);

// Makes a slot free, whatever it held.
INTERNAL void clear_slot(stance_group *group, uint32_t slot);

// Writes the record of an instance that has not ticked, all but its clock and its seed.
INTERNAL void write_new_record(const stance_chart *chart, uint8_t *bytes);

INTERNAL void bind_value(stance_group *group, uint32_t value, binding predicate);

static inline uint8_t *record_bytes(const stance_group *group, uint32_t slot)
{
    return group->columns.records + (size_t)slot * group->chart->record_size;
}

static inline record *record_of(const stance_group *group, uint32_t slot)
{
    return (record *)(void *)record_bytes(group, slot);
}

static inline bool slot_is_alive(const stance_group *group, uint32_t slot)
{
    return slot < group->slots && group->columns.generations[slot] & 1;
}

static inline bool handle_is_alive(stance_instance instance)
{
    return instance.group && instance.slot < instance.group->slots && instance.generation & 1 &&
           instance.group->columns.generations[instance.slot] == instance.generation;
}

// STANCE_OK if the game may change the instance now.
static inline stance_status check_handle(stance_instance instance)
{
    return !handle_is_alive(instance) ? STANCE_ERROR_STALE
           : instance.group->stepping ? STANCE_ERROR_BUSY
                                      : STANCE_OK;
}

// While instances step, predicates may be asked, and nothing may be changed from outside.
static inline void set_stepping(stance_group *group, bool stepping)
{
    group->stepping = stepping;
    group->head.slots = stepping ? 0 : group->slots;
}

static inline stance_status check_group(const stance_group *group)
{
    return !group ? STANCE_ERROR_ARGUMENT : group->stepping ? STANCE_ERROR_BUSY : STANCE_OK;
}

// Asks the bound predicate that lives in this fact.
static inline bool ask_bound(const stance_group *group, uint32_t slot, uint32_t bit)
{
    const binding *predicate = &group->work.bindings[group->chart->fact_items[lowest_bit(bit)]];
    return predicate->ask(group->columns.users[slot], predicate->context);
}

// Room must have been reserved.
static inline void mail_append(stance_group *group, uint32_t slot, table_cell word)
{
    mail_pool *mail = &group->mail;
    uint32_t node = mail->first_free, last = group->columns.mail[slot];
    mail->first_free = mail->nodes[node].next;
    mail->used++;
    mail->nodes[node] = (mail_node){word, last ? mail->nodes[last].next : node};
    mail->nodes[last].next = node;
    group->columns.mail[slot] = node;
    group->columns.deadlines[slot] = DEADLINE_NOW;
}

// For a slot whose mail is one letter.
static inline void mail_clear(stance_group *group, uint32_t slot)
{
    mail_pool *mail = &group->mail;
    uint32_t last = group->columns.mail[slot], first = mail->nodes[last].next;
    mail->used -= 1 + letter_words(mail->nodes[first].word);
    mail->nodes[last].next = mail->first_free;
    mail->first_free = first;
    group->columns.mail[slot] = 0;
}

static inline mail_reader mail_of(const stance_group *group, uint32_t slot)
{
    return (mail_reader){group->mail.nodes, group->columns.mail[slot], group->columns.mail[slot], 0};
}

// A value that takes one word or, for a duration, two that lie `stride` words apart.
static inline table_cell read_words(const uint32_t *words, size_t stride, table_type type)
{
    return type == STANCE_DURATION ? (table_cell)((uint64_t)words[stride] << 32 | *words)
           : type == STANCE_INT    ? (int32_t)*words
                                   : (table_cell)*words;
}

static inline void write_words(uint32_t *words, size_t stride, table_type type, table_cell cell)
{
    *words = (uint32_t)cell;
    if (type == STANCE_DURATION)
        words[stride] = (uint32_t)((uint64_t)cell >> 32);
}

static inline uint32_t with_bit(uint32_t bits, uint32_t bit, bool set)
{
    return (bits & ~bit) | (bit & -(uint32_t)set);
}

// The facts, with the comparisons of one value brought up to date.
static inline uint32_t compare_value(const stance_chart *chart, const chart_value *value, table_cell cell,
                                     uint32_t facts)
{
    uint64_t key = (uint64_t)comparison_key(value->type, cell);
    const chart_comparison *comparison = chart->comparisons + value->comparisons.first;
    for (uint32_t left = value->comparisons.count; left; left--, comparison++)
        facts = with_bit(facts, comparison->bit, key - (uint64_t)comparison->low <= comparison->span);
    return facts;
}

// The input or predicate of this id. `*status` says why there is none.
static inline const chart_value *find_input(const stance_chart *chart, stance_id id, stance_status *status)
{
    uint32_t index = chart_find_quickly(chart, &chart->value_shortcuts, STANCE_ITEM_VALUE, id);
    *status = index == TABLE_NONE                        ? STANCE_ERROR_NAME
              : chart->values[index].home == HOME_RECORD ? STANCE_ERROR_TYPE
                                                         : STANCE_OK;
    return *status ? NULL : &chart->values[index];
}

// Sets an input or a predicate, and what follows from it.
static inline void write_input(stance_group *group, uint32_t slot, const chart_value *value, table_cell cell)
{
    const columns *c = &group->columns;
    if (value->home == HOME_FACT) {
        c->facts[slot] = with_bit(c->facts[slot], value->at, cell != 0);
        return;
    }
    uint32_t *words = c->planes + (size_t)value->at * c->capacity + slot;
    if (read_words(words, c->capacity, value->type) == cell)
        return;
    write_words(words, c->capacity, value->type, cell);
    c->facts[slot] =
        compare_value(group->chart, value, cell, c->facts[slot]) | (c->watch[slot] & (uint32_t)value->pulse);
}

// An instance's clock, exactly.
typedef struct {
    stance_time time;
    uint32_t fraction, scale; // in 1/TABLE_RATE_ONE
} clock_reading;

enum { TIME_SCALE_LIMIT = 1000 };

// Sums wrap, and are right in the end. A clock stops at TABLE_TIME_LIMIT.
static inline clock_reading read_clock(const record *r, stance_time group_time)
{
    const uint64_t one = TABLE_RATE_ONE;
    uint64_t time = (uint64_t)group_time, fraction = r->remainder;
    if (UNLIKELY(r->scale != one)) {
        fraction += time % one * r->scale;
        time = time / one * r->scale + fraction / one;
        fraction %= one;
    }
    time += r->offset;
    return (clock_reading){time < TABLE_TIME_LIMIT ? (stance_time)time : TABLE_TIME_LIMIT, (uint32_t)fraction,
                           r->scale};
}

INTERNAL void write_clock(record *r, stance_time group_time, clock_reading clock);

#endif
