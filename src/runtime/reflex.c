// Replays reflexes: the fast path beside advance.c.
#include "runtime/reflex.h"

#include "runtime/sleep.h"

static inline uint64_t word_of(const uint8_t *bytes, size_t word)
{
    uint64_t value;
    memcpy(&value, bytes + word * sizeof value, sizeof value);
    return value;
}

static inline void set_word(uint8_t *bytes, size_t word, uint64_t value)
{
    memcpy(bytes + word * sizeof value, &value, sizeof value);
}

// What is due at the first instant that an instance has to run in this tick.
typedef struct {
    stance_time now, later; // `later`: when the next of the others is due
    uint64_t due;           // a bit for each timer and then each layer, the last lowest
} agenda;

static inline void add_to_agenda(agenda *a, stance_time due)
{
    a->due = a->due * 2 + (due <= a->now);
    due = due <= a->now ? NEVER_DUE : due;
    a->later = due < a->later ? due : a->later;
}

static inline agenda agenda_at(const stance_chart *chart, const uint8_t *bytes, stance_time now)
{
    agenda a = {now, NEVER_DUE, 0};
    const stance_time *timers = (const stance_time *)(const void *)(bytes + chart->timers_at);
    const layer_core *cores = (const layer_core *)(const void *)(bytes + chart->cores_at);
    for (size_t i = 0; i < chart->timer_count; i++)
        add_to_agenda(&a, timers[i]);
    for (size_t i = 0; i < chart->core_count; i++)
        add_to_agenda(&a, cores[i].origin + chart->edges[cores[i].edge].position);
    return a;
}

static inline const reflex *find_reflex(const reflex_store *store, reflex_key *key, size_t size)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = (hash << 23 | hash >> 41) + key->words[i] * UINT64_C(0x9E3779B97F4A7C15);
    for (key->place = (uint32_t)((hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 40);; key->place++) {
        key->place &= store->index_mask;
        if (UNLIKELY(!store->index[key->place]))
            return NULL;
        const reflex *found = (const reflex *)(const void *)(store->words + store->index[key->place]);
        uint64_t difference = 0;
        for (size_t i = 0; i < size; i++)
            difference |= found->words[i] ^ key->words[i];
        if (!UNLIKELY(difference))
            return found;
    }
}

static inline void rewrite(uint8_t *bytes, uint64_t order, uint64_t *bases)
{
    size_t word = order >> REWRITE_BASE_BITS & ((1U << REWRITE_PLACE_BITS) - 1);
    bases[FROM_ITSELF] = word_of(bytes, word);
    int64_t number = (int64_t)order >> (REWRITE_BASE_BITS + REWRITE_PLACE_BITS);
    set_word(bytes, word, bases[order & ((1U << REWRITE_BASE_BITS) - 1)] + (uint64_t)number);
}

// The queue has room for the reports.
static inline void replay(stance_group *group, uint32_t slot, uint8_t *bytes, const reflex *known,
                          stance_time now)
{
    const stance_chart *chart = group->chart;
    const uint64_t *word = known->words + key_size(chart);
    uint64_t bases[] = {
        [FROM_ZERO] = 0, [FROM_NEVER] = NEVER_DUE, [FROM_NOW] = (uint64_t)now, [FROM_ITSELF] = 0};
    size_t rewrites = known->rewrites, reports = known->reports;
    for (size_t i = 0, count = chart->key_word_count; i < count; i++)
        set_word(bytes, chart->key_words[i], *word++);
#pragma GCC unroll 4
    for (size_t i = 0; i < FEWEST_REWRITES; i++)
        rewrite(bytes, word[i], bases);
    for (size_t i = FEWEST_REWRITES; i < rewrites; i++)
        rewrite(bytes, word[i], bases);
    word += rewrites;

    queued_report head = {now, {group->columns.users[slot]}, slot, group->columns.generations[slot], 0, 0, 0,
                          0};
    uint8_t *next = group->reports.next;
    group->reports.next += reports * sizeof head;
    for (size_t i = 0; i < FEWEST_REPORTS || i < reports; i++, next += sizeof head) {
        memcpy(next, &head, offsetof(queued_report, index));
        memcpy(next + offsetof(queued_report, index), &word[i], sizeof *word);
    }
}

// The number of the one event in a slot's mail, plus 1; 0 without mail; TABLE_NONE for any other mail.
static inline uint32_t lone_event(const stance_group *group, uint32_t slot)
{
    uint32_t last = group->columns.mail[slot];
    return !last                                  ? 0
           : group->mail.nodes[last].next == last ? letter_tag(group->mail.nodes[last].word) + 1
                                                  : TABLE_NONE;
}

// Finds the reflex, asking the predicates that it needs on the way. `*stale` are those that have not been
// asked.
static inline const reflex *recall(stance_group *group, uint32_t slot, reflex_key *key, uint32_t *stale)
{
    uint32_t *facts = &group->columns.facts[slot];
    for (;;) {
        key->words[KEY_FACTS] = (uint64_t)*stale << 32 | (*facts & ~*stale);
        const reflex *known = find_reflex(&group->reflexes, key, key_size(group->chart));
        if (UNLIKELY(!known) && !(known = learn_reflex(group, slot, key)))
            return NULL;
        if (known->quiet_for >= 0 || !known->facts)
            return known;
        const binding *predicate = &group->work.bindings[group->chart->fact_values[lowest_bit(known->facts)]];
        bool answer = predicate->ask(group->columns.users[slot], predicate->context);
        *facts = with_bit(*facts, known->facts, answer);
        *stale &= ~known->facts;
    }
}

// False, with nothing done but predicates asked, unless the whole tick is one instant that a reflex covers.
static inline bool advance_by_reflex(const tick *t, stance_group *group, uint32_t slot, uint32_t *stale)
{
    const stance_chart *chart = group->chart;
    const columns *c = &group->columns;
    uint8_t *bytes = record_bytes(group, slot);
    const record *r = (const record *)(const void *)bytes;
    uint32_t changed = (c->facts[slot] & c->watch[slot]) ^ c->seen[slot], event = lone_event(group, slot);
    if (UNLIKELY(changed & chart->beyond_reflexes || event == TABLE_NONE || r->held ||
                 r->scale != TABLE_RATE_ONE))
        return false;
    stance_time start = (stance_time)(r->offset + (uint64_t)group->now), end = start + t->dt;
    stance_time first_due = next_due_in(chart, bytes);
    agenda a = agenda_at(chart, bytes, changed | event ? start : first_due);
    if (UNLIKELY(a.now > end || a.later <= end || end >= TABLE_TIME_LIMIT))
        return false;

    reflex_key key;
    key.words[KEY_STIMULUS] = a.due << 32 | event;
    for (size_t i = 0; i < chart->key_word_count; i++)
        key.words[KEY_RECORD + i] = word_of(bytes, chart->key_words[i]);
    const reflex *known = recall(group, slot, &key, stale);
    if (UNLIKELY(
            !known || known->quiet_for <= end - a.now ||
            (size_t)(group->reports.limit - group->reports.next) <
                (known->reports + (size_t)FEWEST_REPORTS) * sizeof(queued_report) ||
            (chart->burst_at && a.due && !count_instant((burst *)(void *)(bytes + chart->burst_at), a.now))))
        return false;

    replay(group, slot, bytes, known, a.now);
    uint32_t facts = known->facts | (c->facts[slot] & *stale), watch = known->watch;
    uint32_t deadline = deadline_after(next_due_in(chart, bytes) - end, t->group_time);
    c->facts[slot] = facts;
    c->watch[slot] = watch;
    c->seen[slot] = facts & watch;
    c->deadlines[slot] = deadline;
    if (event)
        mail_discard(group, slot, 1);
    return true;
}

INTERNAL void advance_by_reflexes(tick *t, stance_group *group, const uint32_t *slots, uint32_t count)
{
    uint32_t replayed = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t stale = group->bound_facts & ~group->columns.watch[slots[i]];
        if (advance_by_reflex(t, group, slots[i], &stale))
            replayed++;
        else
            advance_instance(t, group, slots[i], stale);
    }
    group->wakes += replayed;
    group->reflexes.replayed += replayed;
}
