// What an instance can sleep until.
#ifndef RUNTIME_SLEEP_H
#define RUNTIME_SLEEP_H

#include "runtime/step.h"

// When a record's next timer or edge is due.
static inline stance_time next_due_in(const stance_chart *chart, const uint8_t *bytes)
{
    const stance_time *timers = (const stance_time *)(const void *)(bytes + chart->timers_at);
    const layer_core *cores = (const layer_core *)(const void *)(bytes + chart->cores_at);
    stance_time next = NEVER_DUE;
    for (size_t i = 0; i < chart->timer_count; i++)
        next = timers[i] < next ? timers[i] : next;
    for (size_t i = 0; i < chart->core_count; i++) {
        stance_time due = cores[i].origin + chart->edges[cores[i].edge].position;
        next = due < next ? due : next;
    }
    return next;
}

// The same, or when a comparison of `elapsed` changes if that is sooner.
static inline stance_time next_due(const step *s)
{
    stance_time due = next_due_in(s->chart, s->bytes),
                threshold = s->chart->has_thresholds ? next_threshold(s) : NEVER_DUE;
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

// The column bits on which the instance now depends.
INTERNAL uint32_t watch_of(const step *s);

// Pulses are cleared, and so are formulas that nothing keeps up to date, so that equal states have equal
// columns.
static inline uint32_t facts_to_keep(const step *s, uint32_t watch)
{
    return s->facts & FACT_BITS & (watch | ~s->chart->formula_bits);
}

// Writes the instance's columns: what will wake it, at the group's time `group_time`.
INTERNAL void fall_asleep(step *s, stance_time due, stance_time group_time);

// Works out the columns of an instance whose state was replaced, and makes its next tick look at everything.
INTERNAL void wake_afresh(stance_group *group, uint32_t slot);

#endif
