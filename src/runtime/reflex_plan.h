// The stages before a replay: working out each instance's next instant, and looking its reflex up.
#ifndef RUNTIME_REFLEX_PLAN_H
#define RUNTIME_REFLEX_PLAN_H

#include "runtime/reflex.h"

// What stays the same from one instance to the next, where it takes one load.
typedef struct {
    stance_group *group;
    const stance_chart *chart;
    const question *first_questions;
    columns columns;
    reflex_store store;
    size_t record_size, first_due, due_count;
    uint64_t dt, group_time, last_start;
    uint32_t last_due_bit, keyed_changes, beyond_reflexes, may_be_stale;
    uint32_t mail_mask; // 0 if there is no mail, so that its column is not fetched
    bool has_one_question, holds_events;
    bool is_unusual; // the chart has formulas, thresholds or a count of instants
} replayer;

// Instances go through each stage this many at a time. A stage has no branch that is hard to foresee, so the
// machine works on several at once.
enum { AT_ONCE = 32 };

typedef struct {
    plan *plans[AT_ONCE];
    size_t count;
} plan_list;

static inline const record *header_of(const plan *it)
{
    return (const record *)(const void *)it->words;
}

// When the one held event will have expired. NEVER_DUE without any, and 0 if there are several.
static ALWAYS_INLINE uint64_t lone_expiry(const stance_chart *chart, const record *header)
{
    uint32_t link = header->held, at = chart->held_at[link - (link != 0)];
    const held_event *held = (const held_event *)(const void *)((const uint8_t *)header + at);
    return (((uint64_t)held->end + 1) & -(uint64_t)((link != 0) & (held->newer == link))) |
           (uint64_t)(link == 0) * NEVER_DUE;
}

static inline burst *burst_of(const replayer *r, uint64_t *words)
{
    return (burst *)(void *)(words + r->chart->burst_at / sizeof *words);
}

// Finds the stimulus and the first question of each, and lists those with mail. `asked` are predicates that
// are not stale, though they may not be watched.
INTERNAL void plan_instants(const replayer *r, const uint32_t *slots, plan *plans, size_t count,
                            uint32_t asked, plan_list *with_mail);

// Follows the questions of each, as far as their answers are known.
INTERNAL void recall(const replayer *r, plan *plans, size_t count);

#endif
