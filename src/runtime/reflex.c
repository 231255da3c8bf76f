// Replays reflexes: the fast path beside advance.c. An instance's columns are up to date between its
// instants, so the plain path can take over before any of them.
#include "runtime/reflex.h"

#include "runtime/layers.h"
#include "runtime/sleep.h"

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
enum { AT_ONCE = 64 };

typedef struct {
    plan *plans[AT_ONCE];
    size_t count;
} plan_list;

static ALWAYS_INLINE void list_if(plan **list, size_t *count, plan *it, bool condition)
{
    list[*count] = it;
    *count += condition;
}

static inline const record *header_of(const plan *it)
{
    return (const record *)(const void *)it->words;
}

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
            uint64_t *word = &words[chunk->places[i]];
            *word = chunk->numbers[i] + (i < FIRST_RELATIVE ? *word : i < FIRST_CONSTANT ? now : 0);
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

// The stimulus of a slot's mail, if that is one event with few and small arguments; else 0.
static inline uint64_t stimulus_of_mail(const mail_node *nodes, uint32_t last)
{
    uint32_t node = nodes[last].next, count = letter_words(nodes[node].word);
    uint64_t stimulus = (letter_tag(nodes[node].word) + UINT64_C(1)) << EVENT_SHIFT, all = 0;
    for (uint32_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        node = nodes[node].next;
        all |= (uint64_t)nodes[node].word;
        stimulus |= (uint64_t)nodes[node].word << (ARGUMENT_SHIFT + i * ARGUMENT_BITS);
    }
    return node == last && !(all >> ARGUMENT_BITS) ? stimulus : 0;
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

// Whether no threshold lies in the tick, the instant at `now` is not one too many, and none of several held
// events expires before it.
static NEVER_INLINE bool nothing_interferes(const replayer *r, const plan *it, uint64_t now, uint64_t expiry)
{
    step s = view_of(r->group, it->slot);
    return (!s.chart->has_thresholds || (uint64_t)next_threshold(&s) > it->now + r->dt) &&
           (!s.chart->burst_at || count_instant(&(burst[]){*burst_of(r, it->words)}[0], (stance_time)now)) &&
           (expiry || (uint64_t)expire_held_events(&s, 0) > now);
}

// A bit for each due time up to `end`.
static ALWAYS_INLINE uint32_t dues_until(const uint64_t *dues, size_t count, uint64_t end)
{
    uint32_t bits = UINT32_MAX;
    UNROLLED
    do
        bits += bits + (dues[count - 1] > end);
    while (--count);
    return ~bits;
}

static ALWAYS_INLINE uint64_t earliest_due(const uint64_t *dues, size_t count)
{
    uint64_t next = NEVER_DUE;
    UNROLLED
    do
        next = dues[count - 1] < next ? dues[count - 1] : next;
    while (--count);
    return next;
}

static inline bool are_all_at(const uint64_t *dues, uint32_t bits, uint64_t now)
{
    while ((bits &= bits - 1) != 0)
        if (dues[lowest_bit(bits)] != now)
            return false;
    return true;
}

// If nothing is due, the instant is the tick's end, at which a held event may have expired.
static ALWAYS_INLINE void plan_later_instant(const replayer *r, plan *it)
{
    const uint64_t *dues = it->words + r->first_due, end = it->now + r->dt;
    uint32_t bits = dues_until(dues, r->due_count, end), first = lowest_bit(bits | r->last_due_bit);
    uint64_t now = dues[first] < end ? dues[first] : end,
             expiry = r->holds_events ? lone_expiry(r->chart, header_of(it)) : NEVER_DUE;
    if (UNLIKELY(!are_all_at(dues, bits, now)) ||
        (UNLIKELY(r->is_unusual || !expiry) && !nothing_interferes(r, it, now, expiry))) {
        it->asked = NULL;
        return;
    }
    it->asked = r->first_questions + first;
    it->stimulus = STIMULUS_DUE | (expiry - 1 < now) * STIMULUS_EXPIRY | bits;
    it->now = now;
    it->quiet_for = (stance_time)(end - now);
}

// Finds the stimulus and the first question of each. Lists those with mail.
static void plan_instants(const replayer *r, const uint32_t *slots, plan *plans, size_t count, uint32_t asked,
                          plan_list *with_mail)
{
    const columns *c = &r->columns;
    const uint32_t may_be_stale = r->may_be_stale & ~asked;
    plan *due[AT_ONCE];
    size_t dues = 0, mails = 0;
    for (plan *it = plans; it < plans + count; it++, slots++) {
        prefetch_instance(c, r->record_size, slots[LOOK_AHEAD]);
        uint32_t slot = *slots, facts = c->facts[slot], watch = c->watch[slot],
                 mail = c->mail[slot & r->mail_mask], changed = (facts & watch) ^ c->seen[slot];
        it->words = (uint64_t *)(void *)(c->records + slot * r->record_size);
        it->asked = r->first_questions + r->due_count;
        it->stimulus = STIMULUS_FIRST | (changed & r->keyed_changes);
        it->facts = known_facts(facts, may_be_stale & ~watch);
        it->now = header_of(it)->offset + r->group_time - r->dt;
        it->quiet_for = 0;
        it->slot = slot;
        it->mail = mail;
        if (UNLIKELY(changed & r->beyond_reflexes || header_of(it)->scale != TABLE_RATE_ONE ||
                     it->now >= r->last_start)) {
            it->asked = NULL;
            it->stimulus = it->mail = 0;
            continue;
        }
        list_if(due, &dues, it, !(changed | mail));
        list_if(with_mail->plans, &mails, it, mail);
    }
    for (size_t i = 0; i < dues; i++)
        plan_later_instant(r, due[i]);
    for (size_t i = 0; i < mails; i++) {
        plan *it = with_mail->plans[i];
        uint64_t event = stimulus_of_mail(r->group->mail.nodes, it->mail);
        it->asked = UNLIKELY(!event) ? NULL : it->asked + 1 + ((event >> EVENT_SHIFT) - 1) % EVENT_KINDS;
        it->stimulus |= event;
    }
    with_mail->count = mails;
}

typedef struct {
    reflex_key key;
    size_t place;
    plan *plan;
} search;

static ALWAYS_INLINE void start_search(const reflex_store *store, search *started, plan *it,
                                       const question *asked, uint64_t stimulus)
{
    reflex_key key = answer(asked, stimulus, it->facts, it->words);
    *started = (search){key, home_of(store, key), it};
    const reflex *likely = reflex_at(store, store->index[started->place]);
    PREFETCH(likely);
    PREFETCH(likely->words);
    PREFETCH(likely->words + ORDERS);
}

// Follows the questions of each, as far as their answers are known.
static void recall(const replayer *r, plan *plans, size_t count)
{
    const reflex_store store = r->store;
    search searches[AT_ONCE], *end = searches;
    for (plan *it = plans; it < plans + count; it++) {
        it->known = reflex_at(&store, 0);
        if (!UNLIKELY(!it->asked))
            start_search(&store, end++, it, it->asked, it->stimulus);
    }
    while (end > searches) {
        plan *further[AT_ONCE];
        size_t left = 0;
        for (search *next = searches; next < end; next++) {
            size_t place = next->place;
            const reflex *known = next->plan->known =
                reflex_at(&store, find_reflex(&store, &next->key, &place));
            list_if(further, &left, next->plan, known->quiet_for == REFLEX_ASKS_FURTHER);
        }
        for (end = searches; end < searches + left; end++) {
            plan *it = further[end - searches];
            start_search(&store, end, it, (const question *)(const void *)it->known->words,
                         (uint64_t)((const uint64_t *)(const void *)it->known - store.words) / 2);
        }
    }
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
    if (UNLIKELY(due <= end || watch & it->facts >> 32 || r->is_unusual))
        return REPLAYED;
    c->deadlines[slot] = deadline_after((stance_time)(due - end), (stance_time)r->group_time);
    return ASLEEP;
}

static void take_plain_path(tick *t, plan *it, uint32_t stale)
{
    stance_group *group = t->step.group;
    group->reflexes.failures++;
    advance_instance(t, it->slot, stale & group->bound_facts);
}

// Ends an instant as the plain path does, and the tick too unless a timer or an edge is due in it. Returns
// whether one is.
static bool finish_instant(tick *t, plan *it, uint32_t stale)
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
    uint32_t stale = (uint32_t)(it->facts >> 32), slots[1 + LOOK_AHEAD] = {it->slot};
    for (; last != ASLEEP; last = carry_out(r, it)) {
        if (last == REPLAYED && it->mail)
            mail_clear(r->group, it->slot);
        if (last == REPLAYED) {
            it->mail = 0;
            if (!finish_instant(t, it, stale))
                return;
            plan_instants(r, slots, it, 1, r->group->bound_facts & ~stale, &(plan_list){.count = 0});
            stale = (uint32_t)(it->facts >> 32);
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
    for (size_t done = 0; done < count; done += AT_ONCE) {
        plan *end = plans + (count - done < AT_ONCE ? count - done : AT_ONCE);
        plan_instants(&r, slots + done, plans, (size_t)(end - plans), 0, &with_mail);
        recall(&r, plans, (size_t)(end - plans));
        for (plan *it = plans; it < end; it++) {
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
