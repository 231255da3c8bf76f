// Works out each instance's next instant, and looks its reflex up.
#include "runtime/reflex_plan.h"

#include "runtime/sleep.h"

static ALWAYS_INLINE void list_if(plan **list, size_t *count, plan *it, bool condition)
{
    list[*count] = it;
    *count += condition;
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
    uint64_t bits = 0;
    UNROLLED
    do
        bits = 2 * bits + 1 - (end < dues[count - 1]);
    while (--count);
    return (uint32_t)bits;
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

INTERNAL void plan_instants(const replayer *r, const uint32_t *slots, plan *plans, size_t count,
                            uint32_t asked, plan_list *with_mail)
{
    const columns *c = &r->columns;
    const uint32_t may_be_stale = r->may_be_stale & ~asked;
    plan *due[AT_ONCE];
    size_t dues = 0, mails = 0;
    for (plan *it = plans; it < plans + count; it++, slots++) {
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

INTERNAL void recall(const replayer *r, plan *plans, size_t count)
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
