// Replays reflexes: the fast path beside advance.c. An instance's columns are up to date between its
// instants, so the plain path can take over before any of them.
#include "runtime/layers.h"
#include "runtime/reflex_plan.h"
#include "runtime/sleep.h"

static inline void address(queued_report *queued, const columns *c, uint32_t slot, uint64_t now)
{
    queued->time = (stance_time)now;
    queued->user.pointer = c->users[slot];
    queued->slot = slot;
    queued->generation = c->generations[slot];
}

static NEVER_INLINE void replay_extras(stance_group *group, uint32_t slot, const reflex *known, uint64_t now)
{
    const fade_order *fade =
        (const fade_order *)(const void *)(known->words + known->order_words + FEWEST_REPORTS);
    for (uint32_t left = known->fades; left; left--, fade++)
        start_fade(
            &(step){.chart = group->chart, .bytes = record_bytes(group, slot), .now = (stance_time)now},
            &group->chart->layers[fade->layer], fade->length);
    report_queue *queue = &group->reports;
    size_t size = known->report_bytes - FEWEST_REPORTS * sizeof(queued_report);
    for (const uint8_t *end = (uint8_t *)memcpy(queue->next, fade, size) + size; queue->next < end;) {
        queued_report *queued = (queued_report *)(void *)queue->next;
        queue->next += queued->slot;
        address(queued, &group->columns, slot, now);
    }
}

// The queue has room for the reports.
static ALWAYS_INLINE void replay(const replayer *r, uint32_t slot, uint64_t *words, const reflex *known,
                                 uint64_t now)
{
    if (UNLIKELY(known->has_extras))
        replay_extras(r->group, slot, known, now);
    const order_chunk *chunk = (const order_chunk *)(const void *)known->words;
    const uint64_t *reports = known->words + known->order_words, first_word = words[0];
    do {
        UNROLLED
        for (size_t i = 0; i < ORDERS; i++) {
            size_t place = chunk->places[i];
            uint64_t base = i < FIRST_RELATIVE ? word_of_record(words, place) : i < FIRST_CONSTANT ? now : 0;
            set_word_of_record(words, place, base + chunk->numbers[i]);
        }
    } while ((const void *)++chunk < (const void *)reports);
    words[0] = first_word;

    queued_report *queued = (queued_report *)(void *)r->group->reports.next;
    size_t count = known->reports;
    r->group->reports.next = (uint8_t *)(queued + count);
    void *user = r->columns.users[slot];
    uint64_t handle = (uint64_t)r->columns.generations[slot] << 32 | slot;
    size_t i = 0;
    do {
        UNROLLED
        for (size_t k = 0; k < FEWEST_REPORTS; k++, i++) {
            queued[i].time = (stance_time)now;
            queued[i].user.pointer = user;
            memcpy((uint8_t *)&queued[i] + offsetof(queued_report, slot), &handle, sizeof handle);
            memcpy((uint8_t *)&queued[i] + offsetof(queued_report, index), &reports[i], sizeof *reports);
        }
    } while (UNLIKELY(i < count));
}

// As watch_of. An empty lane has the chart's own state, whose watch is a part of every other.
static ALWAYS_INLINE uint32_t watch_of_record(const stance_chart *chart, const record *header)
{
    uint32_t watch = UNLIKELY(chart->has_live_layers) ? watch_of_layers(chart, (const uint8_t *)header) : 0;
    const uint32_t *watches = chart->leaf_watches[header->held != 0];
    size_t left = chart->lane_count;
    do
        watch |= watches[header->lanes[left - 1]];
    while (--left);
    return watch;
}

// As `earliest`, unrolled for the many due times of a large chart.
static ALWAYS_INLINE uint64_t earliest_due(const uint64_t *dues, size_t count)
{
    uint64_t next = NEVER_DUE;
    UNROLLED
    do
        next = dues[count - 1] < next ? dues[count - 1] : next;
    while (--count);
    return next;
}

typedef enum { ASLEEP, NOT_REPLAYED, REPLAYED } outcome;

// Replays an instant, and lets the instance fall asleep if nothing unusual is left. Its mail stays.
static ALWAYS_INLINE outcome carry_out(const replayer *r, const plan *it)
{
    const columns *c = &r->columns;
    const reflex *known = it->known;
    const record *header = header_of(it);
    uint32_t slot = it->slot;
    if (UNLIKELY(known->quiet_for <= it->quiet_for ||
                 r->group->reports.limit - r->group->reports.next < known->report_bytes))
        return NOT_REPLAYED;
    if (UNLIKELY(r->is_unusual) && r->chart->burst_at && it->stimulus & STIMULUS_DUE &&
        (uint32_t)it->stimulus)
        count_instant(burst_of(r, it->words), (stance_time)it->now);
    replay(r, slot, it->words, known, it->now);
    uint32_t watch = r->has_one_question ? known->watch : watch_of_record(r->chart, header);
    c->watch[slot] = watch;
    c->seen[slot] = (c->facts[slot] ^= known->facts) & watch;
    uint64_t due = earliest_due(it->words + r->first_due, r->due_count), end = header->offset + r->group_time;
    if (r->holds_events) {
        uint64_t expiry = lone_expiry(r->chart, header);
        due = expiry < due ? expiry : due;
    }
    if (UNLIKELY(due <= end || watch & stale_facts(it) || r->is_unusual))
        return REPLAYED;
    c->deadlines[slot] = deadline_after((stance_time)(due - end), (stance_time)r->group_time);
    return ASLEEP;
}

static void take_plain_path(tick *t, const plan *it, uint32_t stale)
{
    stance_group *group = t->step.group;
    group->reflexes.failures++;
    advance_instance(t, it->slot, stale & group->bound_facts);
}

// Ends an instant as the plain path does, and the tick too unless a timer or an edge is due in it. Returns
// whether one is.
static bool finish_instant(tick *t, const plan *it, uint32_t stale)
{
    step *s = &t->step;
    aim_at(s, it->slot);
    stance_time end = s->now + t->dt;
    s->now = (stance_time)it->now;
    s->stale = stale;
    stance_time due = earliest(PART(s, stance_time, s->chart->dues_at), s->chart->due_count),
                threshold = s->chart->has_thresholds ? next_threshold(s) : NEVER_DUE;
    if (due <= end || threshold <= end) {
        // Predicates can wait, since the next instant may not need them.
        s->stale &= s->chart->formula_bits;
        fall_asleep(s, s->group->columns.watch[it->slot], DEADLINE_NOW);
        // A predicate that is watched counts as asked, so only the plain path can be told otherwise.
        if (threshold > end && !(stale & s->group->bound_facts & s->group->columns.watch[it->slot]))
            return true;
        take_plain_path(t, it, stale);
        return false;
    }
    stance_time expiry = expire_held_events(s, end);
    due = threshold < due ? threshold : due;
    fall_asleep(s, watch_of_record(s->chart, s->record),
                deadline_after((expiry < due ? expiry : due) - end, t->group_time));
    return false;
}

// Learns the plan's reflex, asks the predicate that it needs, or makes room for its reports. False if that
// cannot help.
static bool prepare(const replayer *r, plan *it, uint32_t *stale)
{
    stance_group *group = r->group;
    // An earlier instance may have learnt it since.
    if (it->known->quiet_for == REFLEX_UNKNOWN)
        recall(r, it, 1);
    const reflex *known = it->known;
    if (known->quiet_for == REFLEX_NEEDS_PREDICATE) {
        uint32_t *facts = &group->columns.facts[it->slot];
        *facts = with_bit(*facts, known->facts, ask_bound(group, it->slot, known->facts));
        *stale &= ~known->facts;
        return true;
    }
    if (known->quiet_for != REFLEX_UNKNOWN)
        return known->quiet_for > it->quiet_for &&
               (group->reports.limit - group->reports.next >= known->report_bytes ||
                queue_extend(&group->reports, &group->heap, known->report_bytes));
    return it->asked && !group->reflexes.is_full && learn_reflex(group, it);
}

// Takes an instance through what is left of its tick.
static NEVER_INLINE void go_on(tick *t, const replayer *r, plan *it, outcome last)
{
    uint32_t stale = stale_facts(it), slot = it->slot;
    for (; last != ASLEEP; last = carry_out(r, it)) {
        if (last == REPLAYED) {
            if (it->mail)
                mail_clear(r->group, it->slot);
            it->mail = 0;
            if (!finish_instant(t, it, stale))
                return;
            plan_instants(r, &slot, it, 1, r->group->bound_facts & ~stale, &(plan_list){.count = 0});
            stale = stale_facts(it);
        } else if (!prepare(r, it, &stale)) {
            it->mail = 0;
            take_plain_path(t, it, stale);
            return;
        }
        it->facts = known_facts(r->columns.facts[it->slot], stale);
        recall(r, it, 1);
    }
}

static replayer replayer_for(const tick *t)
{
    stance_group *group = t->step.group;
    const stance_chart *chart = group->chart;
    return (replayer){.group = group,
                      .chart = chart,
                      .first_questions = chart->first_questions,
                      .columns = group->columns,
                      .store = group->reflexes,
                      .record_size = chart->record_size,
                      .first_due = chart->dues_at / sizeof(uint64_t),
                      .due_count = chart->due_count,
                      .dt = (uint64_t)t->dt,
                      .group_time = (uint64_t)t->group_time,
                      .last_start = (uint64_t)(TABLE_TIME_LIMIT - t->dt),
                      .last_due_bit = UINT32_C(1) << (chart->due_count - 1),
                      .keyed_changes = chart->has_one_question ? 0 : FACT_BITS,
                      .beyond_reflexes = chart->beyond_reflexes,
                      .may_be_stale = group->bound_facts | chart->formula_bits,
                      .mail_mask = group->mail.used ? UINT32_MAX : 0,
                      .has_one_question = chart->has_one_question,
                      .holds_events = chart->buffered_count > 0,
                      .is_unusual = chart->formula_bits || chart->has_thresholds || chart->burst_at};
}

INTERNAL void advance_by_reflexes(tick *t, const uint32_t *slots, uint32_t count)
{
    const replayer r = replayer_for(t);
    plan plans[AT_ONCE];
    plan_list with_mail;
    r.group->reflexes.tries += count;
    for (uint32_t i = 0; i < count && i < AT_ONCE; i++)
        prefetch_instance(&r.columns, r.record_size, slots[i]);
    for (size_t done = 0; done < count; done += AT_ONCE) {
        plan *end = plans + (count - done < AT_ONCE ? count - done : AT_ONCE);
        plan_instants(&r, slots + done, plans, (size_t)(end - plans), 0, &with_mail);
        recall(&r, plans, (size_t)(end - plans));
        // The next few records are fetched while these are replayed.
        size_t ahead = done + AT_ONCE;
        for (plan *it = plans; it < end; it++) {
            if (ahead < count)
                prefetch_instance(&r.columns, r.record_size, slots[ahead++]);
            outcome result = carry_out(&r, it);
            if (UNLIKELY(result != ASLEEP))
                go_on(t, &r, it, result);
        }
        for (size_t i = 0; i < with_mail.count; i++)
            if (with_mail.plans[i]->mail)
                mail_clear(r.group, with_mail.plans[i]->slot);
    }
    if (r.group->reflexes.tries >= r.store.capacity)
        review_reflexes(&r.group->reflexes);
}
