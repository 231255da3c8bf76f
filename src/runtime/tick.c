// Ticks a group: asks the predicates that matter, finds the instances that must wake, and calls the game
// back.
#include "runtime/reflex.h"
#include "runtime/scan.h"
#include "runtime/sleep.h"
#include "runtime/test_flags.h"

// Slots are scanned a batch at a time, until enough must wake to keep the machine fetching records ahead, but
// no more, so that their columns stay in the cache.
enum { BATCH = 512, ENOUGH_WAKES = 256 };

static NEVER_INLINE void poll_fact(stance_group *group, uint32_t bit, uint32_t first, uint32_t end)
{
    binding predicate = group->work.bindings[group->chart->fact_items[lowest_bit(bit)]];
    for (; first < end; first += SCAN_WIDTH) {
        uint32_t *facts = group->columns.facts + first;
        void *const *users = group->columns.users + first;
        uint64_t watching =
            find_watchers(group, first, end - first < SCAN_WIDTH ? end - first : SCAN_WIDTH, bit);
        for (; watching; watching &= watching - 1) {
            size_t i = lowest_bit(watching);
            uint32_t answer = -(uint32_t)predicate.ask(users[i], predicate.context);
            facts[i] ^= (facts[i] ^ answer) & bit;
        }
    }
}

// A predicate that got no fact cannot be asked for when it is needed, so it always is.
static void poll_planes(stance_group *group, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < group->chart->table.count[TABLE_VALUES]; i++) {
        const binding *predicate = &group->work.bindings[i];
        const chart_value *value = &group->chart->values[i];
        for (uint32_t slot = first; predicate->ask && value->home == HOME_PLANE && slot < end; slot++)
            if (slot_is_alive(group, slot))
                write_input(group, slot, value,
                            predicate->ask(group->columns.users[slot], predicate->context));
    }
}

// Lists the slots that must wake, from `*first` on, until they are enough or it reaches `end`.
static uint32_t gather_awake(stance_group *group, uint32_t *first, uint32_t end, uint32_t deadline,
                             uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t next; *first < end && count < ENOUGH_WAKES; *first = next) {
        next = end - *first < BATCH ? end : *first + BATCH;
        for (uint32_t bits = group->bound_facts; bits; bits &= bits - 1)
            poll_fact(group, bits & -bits, *first, next);
        if (UNLIKELY(group->has_bound_planes))
            poll_planes(group, *first, next);
        count += find_awake(group, *first, next, deadline, slots + count);
    }
    return count;
}

static void advance_all(tick *t, stance_group *group, uint32_t *slots, uint32_t count)
{
    group->wakes += count;
    if (count && may_cruise(t))
        count = cruise(t, slots, count);
    if (!count)
        return;
    if (HAS_FAST_PATHS && t->is_plain && group->chart->first_questions && !group->reflexes.resting) {
        advance_by_reflexes(t, slots, count);
        return;
    }
    group->reflexes.resting -= count < group->reflexes.resting ? count : group->reflexes.resting;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 < count)
            prefetch_instance(&group->columns, group->chart->record_size, slots[i + 2]);
        advance_instance(t, slots[i], unasked_predicates(group, slots[i]));
    }
}

static stance_status check_tick(const stance_group *group, stance_time dt)
{
    return group->stepping || group->calling_back                        ? STANCE_ERROR_BUSY
           : dt < 0                                                      ? STANCE_ERROR_ARGUMENT
           : dt > TABLE_TICK_LIMIT || group->now + dt > TABLE_TIME_LIMIT ? STANCE_ERROR_LIMIT
                                                                         : STANCE_OK;
}

// Ticks the slots from `first` to before `end`, after which the group's time is `group_time`.
static NEVER_INLINE stance_status tick_slots(stance_group *group, uint32_t first, uint32_t end,
                                             stance_time dt, stance_time group_time)
{
    tick t;
    t.dt = dt;
    t.group_time = group_time;
    t.status = STANCE_OK;
    t.step = step_for(group);
    t.step.recent = t.recent;
    t.is_plain = group_time == group->now + dt && !group->recorder.write &&
                 !(group->flags & (STANCE_GROUP_NO_SLEEP | STANCE_GROUP_CHECK_NEVER | GROUP_NO_SHORTCUTS));
    bool wakes_all = (group->now ^ group_time) >> EPOCH_BITS || group_time != group->now + dt ||
                     group->flags & STANCE_GROUP_NO_SLEEP;
    uint32_t deadline = wakes_all ? DEADLINE_NEXT_EPOCH : deadline_after(0, group_time);
    if (group->recorder.write)
        group->columns.deadlines[group->recorder.slot] = DEADLINE_NOW;
    queue_recycle(&group->reports);
    set_stepping(group, true);
    for (uint32_t slots[ENOUGH_WAKES + BATCH + CRUISE_LOOK_AHEAD]; first < end;)
        advance_all(&t, group, slots, gather_awake(group, &first, end, deadline, slots));
    group->now = group_time;
    set_stepping(group, false);
    call_back(group);
    return t.status;
}

// The fast path for a few instances, of which most ticks wake none.
static bool all_sleep_through(const stance_group *group, stance_time dt)
{
    enum { FEW = 8 };
    uint64_t end = (uint64_t)group->now + (uint64_t)dt;
    // A tick that stays in its epoch is shorter than an hour.
    if (group->head.slots - 1 >= FEW || group->calling_back | group->has_bound_planes ||
        group->bound_facts | (group->flags & STANCE_GROUP_NO_SLEEP) || group->recorder.write ||
        (((uint64_t)group->now ^ end) | (uint64_t)dt) >> EPOCH_BITS || end >= TABLE_TIME_LIMIT)
        return false;
    for (uint32_t slot = 0; slot < group->head.slots; slot++)
        if (slot_is_awake(&group->columns, slot, deadline_after(0, (stance_time)end)))
            return false;
    return true;
}

stance_status stance_tick(stance_group *group, stance_time dt)
{
    if (HAS_FAST_PATHS && group && all_sleep_through(group, dt)) {
        group->now += dt;
        return STANCE_OK;
    }
    stance_status status = group ? check_tick(group, dt) : STANCE_ERROR_ARGUMENT;
    return status ? status : tick_slots(group, 0, group->slots, dt, group->now + dt);
}

stance_status stance_tick_instance(stance_instance instance, stance_time dt)
{
    stance_status status = handle_is_alive(instance) ? check_tick(instance.group, dt) : STANCE_ERROR_STALE;
    return status ? status
                  : tick_slots(instance.group, instance.slot, instance.slot + 1, dt, instance.group->now);
}
