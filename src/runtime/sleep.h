// What an instance can sleep until.
#ifndef RUNTIME_SLEEP_H
#define RUNTIME_SLEEP_H

#include "runtime/step.h"

// The earliest of some due times.
static inline stance_time earliest(const stance_time *dues, size_t count)
{
    stance_time next = NEVER_DUE;
    for (const stance_time *end = dues + count; dues < end; dues++)
        next = *dues < next ? *dues : next;
    return next;
}

// When a timer or an edge is next due, or a comparison of `elapsed` changes.
static inline stance_time next_due(const step *s)
{
    stance_time due = earliest(PART(s, stance_time, s->chart->dues_at), s->chart->due_count);
    stance_time threshold = s->chart->has_thresholds ? next_threshold(s) : NEVER_DUE;
    return due < threshold ? due : threshold;
}

// The deadline of something that is due `wait` after the group's time `group_time`.
static inline uint32_t deadline_after(stance_time wait, stance_time group_time)
{
    const stance_time epoch = INT64_C(1) << EPOCH_BITS, within = (group_time & (epoch - 1)) + wait;
    return (uint32_t)((within < epoch ? within : epoch) >> DEADLINE_STEP_BITS);
}

// Counts an instant toward the loop limit. False, and not counted, if it is one too many.
static inline bool count_instant(burst *recent, stance_time now)
{
    if (now - recent->start >= STANCE_MILLISECOND || !recent->instants)
        *recent = (burst){now, 0};
    return recent->instants < STEP_LIMIT && ++recent->instants;
}

// The column bits on which the live expressions of a record's motions depend.
static inline uint32_t watch_of_layers(const stance_chart *chart, const uint8_t *bytes)
{
    const layer_core *core = (const layer_core *)(const void *)(bytes + chart->cores_at);
    uint32_t watch = 0;
    for (uint32_t left = chart->core_count; left; left--, core++)
        watch |= core->edge ? chart->plays[core->play].watch : 0;
    return watch;
}

// The column bits on which the instance now depends.
INTERNAL uint32_t watch_of(const step *s);

// Pulses are cleared, and so are formulas that nothing keeps up to date, so that equal states have equal
// columns.
static inline uint32_t facts_to_keep(const step *s, uint32_t watch)
{
    return s->facts & FACT_BITS & (watch | ~s->chart->formula_bits);
}

// How much of the group's time it takes until an instance's clock, now at `clock`, reads `due`.
static inline stance_time wait_until(stance_time due, clock_reading clock)
{
    stance_time wait = due > clock.time ? due - clock.time : 0;
    if (!UNLIKELY(clock.scale != TABLE_RATE_ONE) || !wait)
        return wait;
    return clock.scale ? table_multiply_divide(wait - 1, TABLE_RATE_ONE, TABLE_RATE_ONE - 1 - clock.fraction,
                                               clock.scale)
                                 .quotient +
                             1
                       : NEVER_DUE;
}

// Writes the instance's columns, with what will wake it.
static inline void fall_asleep(step *s, uint32_t watch, uint32_t deadline)
{
    const columns *c = &s->group->columns;
    if (UNLIKELY(watch & s->stale))
        refresh_facts(s, watch & s->stale);
    uint32_t facts = facts_to_keep(s, watch), slot = s->slot;
    c->facts[slot] = facts;
    c->watch[slot] = watch;
    c->seen[slot] = facts & watch;
    c->deadlines[slot] = deadline;
}

// Works out the columns of an instance whose state was replaced, and makes its next tick look at everything.
INTERNAL void wake_afresh(stance_group *group, uint32_t slot);

#endif
