// Works through a group's columns: brings the conditions up to date, and finds the instances that must wake.
#include "runtime/instance/vectors.h"
#include "runtime/tick/steps.h"

static NEVER_INLINE void poll_batch(stance_group *group, binding predicate, uint32_t bit, uint32_t first,
                                    uint32_t end)
{
    const uint32_t *watch = group->columns.watch;
    uint32_t *conditions = group->columns.conditions, slots[SCAN_SLOTS];
    void *const *users = group->columns.users, *lost_user = group->lost_user;
    void *asked[SCAN_SLOTS];
    bool answers[SCAN_SLOTS];
    size_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        slots[count] = slot;
        asked[count] = users[slot];
        bool is_watched = watch[slot] & bit, has_user = users[slot] != lost_user;
        count += is_watched && has_user ? 1 : 0;
    }
    if (count)
        predicate.ask_batch(asked, answers, count, predicate.context);
    for (size_t i = 0; i < count; i++)
        conditions[slots[i]] ^= (conditions[slots[i]] ^ -(uint32_t)answers[i]) & bit;
}

static void poll_condition(stance_group *group, uint32_t bit, uint32_t first, uint32_t end)
{
    const binding predicate = group->bindings[group->chart->bools[lowest_bit(bit)]];
    if (predicate.ask_batch) {
        poll_batch(group, predicate, bit, first, end);
        return;
    }
    const uint32_t *watch = group->columns.watch;
    uint32_t *conditions = group->columns.conditions;
    void *const *users = group->columns.users, *lost_user = group->lost_user;
    for (size_t slot = first; slot < end; slot++) {
        if (watch[slot] & bit && users[slot] != lost_user) {
            uint32_t answer = -(uint32_t)predicate.ask(users[slot], predicate.context);
            conditions[slot] ^= (conditions[slot] ^ answer) & bit;
        }
    }
}

// A predicate that got no condition bit cannot be asked just when it is needed, so it always is.
static NEVER_INLINE void poll_columns(stance_group *group, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < group->chart->table.count[TABLE_VALUES]; i++) {
        const binding *predicate = &group->bindings[i];
        const chart_value *value = &group->chart->values[i];
        for (uint32_t slot = first; is_bound(predicate) && value->home == HOME_COLUMN && slot < end; slot++)
            if (slot_is_alive(group, slot) && group->columns.users[slot] != group->lost_user)
                store_input(group, slot, value, ask_binding(predicate, group->columns.users[slot]));
    }
}

static inline void compare_slot(const columns *c, const chart_comparison *comparison, size_t slot)
{
    const bool holds = comparison_holds(comparison, c->inputs[comparison->at * c->capacity + slot]);
    c->conditions[slot] = (uint32_t)with_bit(c->conditions[slot], comparison->bit, holds);
}

// As comparison_holds does it. Vectors compare signed words, so both sides have their top bit flipped.
static inline void compare_column(const columns *c, const chart_comparison *comparison, size_t first,
                                  size_t end)
{
    const uint32_t top = UINT32_C(1) << 31, *words = c->inputs + comparison->at * c->capacity;
    const vector shift = vector_of(top - comparison->low), span = vector_of(top + comparison->span),
                 bit = vector_of((uint32_t)comparison->bit), mask = vector_of(comparison->mask);
    uint32_t *conditions = c->conditions;
    size_t slot = first;
    for (; slot + VECTOR_WORDS <= end; slot += VECTOR_WORDS) {
        vector fails = vector_greater(vector_add(vector_and(vector_load(words + slot), mask), shift), span);
        vector_store(conditions + slot, vector_set_unless(vector_load(conditions + slot), bit, fails));
    }
    for (; slot < end; slot++)
        compare_slot(c, comparison, slot);
}

INTERNAL void read_inputs(stance_group *group, uint32_t first, uint32_t end)
{
    for (uint32_t bits = group->bound_conditions; bits; bits &= bits - 1)
        poll_condition(group, bits & -bits, first, end);
    if (UNLIKELY(group->has_bound_columns))
        poll_columns(group, first, end);
    for (uint32_t bits = group->outdated; bits; bits &= bits - 1)
        compare_column(&group->columns, &group->chart->input_comparisons[lowest_bit(bits)], first, end);
}

static inline bool sleeps_on(const columns *c, size_t slot, uint32_t deadline)
{
    return (c->conditions[slot] & c->watch[slot]) == c->seen[slot] && c->deadlines[slot] > deadline;
}

INTERNAL_ALWAYS_INLINE bool lone_instance_sleeps(stance_group *group, stance_time dt)
{
    // A tick that stays in its epoch is shorter than an hour.
    if (group->open_slots != 1 || (uint64_t)dt >= (uint64_t)(EPOCH - group->now.in_epoch) ||
        group->now.time >= TABLE_TIME_LIMIT ||
        group->bound_conditions | group->has_bound_columns | group->calling_back || group->observers ||
        group->reports.size || group->context.always_changed)
        return false;
    for (; group->outdated; group->outdated &= group->outdated - 1)
        compare_slot(&group->columns, &group->chart->input_comparisons[lowest_bit(group->outdated)], 0);
    const uint32_t deadline = deadline_after(dt, &group->now);
    if (sleeps_on(&group->columns, 0, deadline))
        return true;
    // A chart that flows needs its tick after any change, and would not be woken for inputs taken here.
    if (group->unsteady_changes == UINT32_MAX || group->chart->flows || !take_simple_inputs_alone(group) ||
        *group->columns.deadlines <= deadline)
        return false;
    group->wakes++;
    return true;
}

INTERNAL_INLINE uint32_t find_awake(const columns *c, uint32_t first, uint32_t end, uint32_t deadline,
                                    uint32_t *slots)
{
    enum { MASK_SLOTS = 32 };
    const vector now = vector_of(deadline);
    uint32_t count = 0;
    for (; end - first >= MASK_SLOTS; first += MASK_SLOTS) {
        uint32_t asleep = 0;
        UNROLLED
        for (size_t i = 0; i < MASK_SLOTS; i += VECTOR_WORDS) {
            vector watched =
                vector_and(vector_load(c->conditions + first + i), vector_load(c->watch + first + i));
            asleep |= vector_signs(vector_and(vector_equal(watched, vector_load(c->seen + first + i)),
                                              vector_greater(vector_load(c->deadlines + first + i), now)))
                      << i;
        }
        for (uint32_t awake = ~asleep; awake; awake &= awake - 1)
            slots[count++] = first + lowest_bit(awake);
    }
    for (; first < end; first++) {
        slots[count] = first;
        count += !sleeps_on(c, first, deadline);
    }
    return count;
}
