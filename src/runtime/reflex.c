// Replays reflexes: the fast path beside advance.c. Each function's `width` is a constant where it is
// inlined.
#include "runtime/reflex.h"

#include "runtime/sleep.h"

// What stays the same from one instance to the next.
typedef struct {
    uint64_t key_masks[MOST_WORDS];   // all ones for a key word
    uint64_t due_padding[MOST_WORDS]; // all ones for what is not a due time
    stance_group *group;
    uint32_t first_due, burst_word; // numbers of words
    uint32_t beyond_reflexes;
    stance_time dt, group_time;
} replayer;

// Padding counts as never due. No due time is negative.
static ALWAYS_INLINE uint64_t due_time(const replayer *r, const uint64_t *words, size_t i)
{
    return words[r->first_due + i] | r->due_padding[i];
}

static ALWAYS_INLINE uint64_t earliest_due(const replayer *r, const uint64_t *words, size_t width)
{
    uint64_t next = due_time(r, words, 0);
    UNROLLED
    for (size_t i = 1; i < width; i++)
        next = due_time(r, words, i) < next ? due_time(r, words, i) : next;
    return next;
}

static ALWAYS_INLINE const reflex *find_reflex(const reflex_store *store, const reflex_key *key, size_t width,
                                               uint32_t *place)
{
    uint64_t hash = key->cause.facts + (key->cause.stimulus << 20);
    UNROLLED
    for (size_t i = 0; i < width; i++)
        hash = (hash << 13 | hash >> 51) + key->words[i];
    for (*place = (uint32_t)((hash ^ hash >> 31) * UINT64_C(0x9E3779B97F4A7C15) >> 48);; ++*place) {
        *place &= store->index_mask;
        if (UNLIKELY(!store->index[*place]))
            return NULL;
        const reflex *found = (const reflex *)(const void *)(store->words + store->index[*place]);
        uint64_t difference =
            (found->cause.stimulus ^ key->cause.stimulus) | (found->cause.facts ^ key->cause.facts);
        UNROLLED
        for (size_t i = 0; i < width; i++)
            difference |= found->words[i] ^ key->words[i];
        if (!UNLIKELY(difference))
            return found;
    }
}

// Finds the reflex, asking the predicates that it needs on the way. `*unasked` are those that have not been.
static ALWAYS_INLINE const reflex *recall(stance_group *group, uint32_t slot, reflex_key *key,
                                          uint32_t *unasked, size_t width)
{
    for (;;) {
        uint32_t place, *facts = &group->columns.facts[slot];
        key->cause.facts = (uint64_t)*unasked << 32 | (*facts & ~*unasked);
        const reflex *known = find_reflex(&group->reflexes, key, width, &place);
        // With a copy, so that the key can stay in registers.
        if (UNLIKELY(!known) && !(known = learn_reflex(group, slot, &(reflex_key[]){*key}[0], place)))
            return NULL;
        if (known->quiet_for >= 0 || !known->facts)
            return known;
        const binding *predicate = &group->work.bindings[group->chart->fact_items[lowest_bit(known->facts)]];
        bool answer = predicate->ask(group->columns.users[slot], predicate->context);
        *facts = with_bit(*facts, known->facts, answer);
        *unasked &= ~known->facts;
    }
}

static inline void write_report(queued_report *queued, uint64_t now, void *user, uint32_t slot,
                                uint32_t generation, uint64_t last_word)
{
    queued->time = (stance_time)now;
    queued->user.pointer = user;
    queued->slot = slot;
    queued->generation = generation;
    memcpy((uint8_t *)queued + offsetof(queued_report, index), &last_word, sizeof last_word);
}

// The queue has room for the reports.
static ALWAYS_INLINE void replay(stance_group *group, uint32_t slot, uint64_t *words, const reflex *known,
                                 uint64_t now, size_t width)
{
    const uint64_t bases[] = {
        [FROM_ZERO] = 0, [FROM_NEVER] = NEVER_DUE, [FROM_NOW] = now, [FROM_NEVER_AND_NOW] = NEVER_DUE + now};
    const uint64_t *order = known->words + 2 * width, *end = order + known->rewrites;
    size_t reports = known->reports;
    UNROLLED
    for (size_t i = 0; i < width; i++)
        words[FIRST_KEY_WORD + i] ^= known->words[width + i];
    for (; order < end; order += CHUNK) {
        UNROLLED
        for (size_t i = 0; i < CHUNK; i++)
            words[(uint8_t)order[i]] =
                bases[(uint8_t)(order[i] >> REWRITE_PLACE_BITS)] +
                (uint64_t)((int64_t)order[i] >> (REWRITE_PLACE_BITS + REWRITE_BASE_BITS));
    }
    for (uint32_t counts = known->increments; UNLIKELY(counts); counts &= counts - 1)
        words[group->chart->dues_at / sizeof *words + lowest_bit(counts)]++;

    queued_report *queued = (queued_report *)(void *)group->reports.next;
    void *user = group->columns.users[slot];
    uint32_t generation = group->columns.generations[slot];
    group->reports.next = (uint8_t *)(queued + reports);
    UNROLLED
    for (size_t i = 0; i < FEWEST_REPORTS; i++)
        write_report(&queued[i], now, user, slot, generation, end[i]);
    for (size_t i = FEWEST_REPORTS; UNLIKELY(i < reports); i++)
        write_report(&queued[i], now, user, slot, generation, end[i]);
}

// The number of the one event in a slot's mail, plus 1; 0 without mail; TABLE_NONE for any other mail.
static inline uint32_t lone_event(const stance_group *group, uint32_t slot)
{
    uint32_t last = group->mail.used ? group->columns.mail[slot] : 0;
    return !last                                  ? 0
           : group->mail.nodes[last].next == last ? letter_tag(group->mail.nodes[last].word) + 1
                                                  : TABLE_NONE;
}

// Replays the instant at `now`, unless that would leave something due by `quiet_until`. False, with nothing
// done but predicates asked, if it does not.
static ALWAYS_INLINE bool replay_instant(const replayer *r, uint32_t slot, uint64_t *words, reflex_key *key,
                                         uint64_t now, uint64_t quiet_until, uint32_t *unasked, size_t width)
{
    stance_group *group = r->group;
    const columns *c = &group->columns;
    UNROLLED
    for (size_t i = 0; i < width; i++)
        key->words[i] = words[FIRST_KEY_WORD + i] & r->key_masks[i];
    const reflex *known = recall(group, slot, key, unasked, width);
    if (UNLIKELY(!known || known->quiet_for <= (stance_time)(quiet_until - now) ||
                 (size_t)(group->reports.limit - group->reports.next) <
                     (known->reports + (size_t)FEWEST_REPORTS) * sizeof(queued_report) ||
                 (r->burst_word && (uint8_t)key->cause.stimulus &&
                  !count_instant((burst *)(void *)(words + r->burst_word), (stance_time)now))))
        return false;
    uint32_t facts = known->facts | (c->facts[slot] & *unasked), watch = known->watch;
    c->facts[slot] = facts;
    c->watch[slot] = watch;
    c->seen[slot] = facts & watch;
    replay(group, slot, words, known, now, width);
    return true;
}

// Replays the tick's first instant if anything has changed, and then one more. False if that is not the whole
// tick, which leaves the instance at the tick's start.
static ALWAYS_INLINE bool advance_by_reflex(const replayer *r, uint32_t slot, uint32_t *unasked, size_t width)
{
    stance_group *group = r->group;
    const columns *c = &group->columns;
    const record *header = record_of(group, slot);
    uint64_t *words = (uint64_t *)(void *)record_bytes(group, slot),
             end = header->offset + (uint64_t)r->group_time;
    uint32_t changed = (c->facts[slot] & c->watch[slot]) ^ c->seen[slot], event = lone_event(group, slot);
    if (UNLIKELY(changed & r->beyond_reflexes || event == TABLE_NONE || header->held ||
                 header->scale != TABLE_RATE_ONE || end >= TABLE_TIME_LIMIT))
        return false;
    for (bool at_start = changed | event;; at_start = false) {
        reflex_key key;
        uint64_t now = end - (uint64_t)r->dt, in_tick = 0;
        key.cause.stimulus = (uint64_t)event << MOST_WORDS;
        if (!at_start) {
            now = earliest_due(r, words, width);
            if (now > end) {
                c->deadlines[slot] = deadline_after((stance_time)(now - end), r->group_time);
                return true;
            }
            UNROLLED
            for (size_t i = 0; i < width; i++) {
                key.cause.stimulus = key.cause.stimulus * 2 + (due_time(r, words, i) == now);
                in_tick = in_tick * 2 + (due_time(r, words, i) <= end);
            }
            if (UNLIKELY(key.cause.stimulus != in_tick))
                return false;
        }
        if (!replay_instant(r, slot, words, &key, now, at_start ? now : end, unasked, width))
            return false;
        if (event)
            mail_discard(group, slot, 1);
        event = 0;
    }
}

static ALWAYS_INLINE void advance_all(tick *t, const uint32_t *slots, uint32_t count, size_t width)
{
    stance_group *group = t->step.group;
    replayer r = {.group = group,
                  .first_due = group->chart->dues_at / sizeof(uint64_t),
                  .burst_word = group->chart->burst_at / sizeof(uint64_t),
                  .beyond_reflexes = group->chart->beyond_reflexes,
                  .dt = t->dt,
                  .group_time = t->group_time};
    for (size_t i = 0; i < width; i++) {
        r.key_masks[i] = -(uint64_t)(i < key_word_count(group->chart));
        r.due_padding[i] = -(uint64_t)(i >= group->chart->due_count);
    }
    group->reflexes.tries += count;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        uint32_t unasked = unasked_predicates(group, *slot);
        if (!UNLIKELY(!advance_by_reflex(&r, *slot, &unasked, width)))
            continue;
        group->reflexes.failures++;
        if (may_cruise(t) && !group->bound_facts)
            advance_by_cruising(t, slot, 1);
        else
            advance_instance(t, *slot, unasked);
    }
}

INTERNAL void advance_by_reflexes(tick *t, const uint32_t *slots, uint32_t count)
{
    if (padded_width(t->step.chart) == CHUNK)
        advance_all(t, slots, count, CHUNK);
    else
        advance_all(t, slots, count, MOST_WORDS);
    review_reflexes(&t->step.group->reflexes);
}
