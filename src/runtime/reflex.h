// Reflexes: instants that a group has seen before, which it replays instead of working them out again.
//
// Most instants depend on little: what is due or was sent, a few facts, the states of a region or two, and
// the edges that are next. They move to other states and edges, set some times relative to now, and report.
// A reflex holds the first as its key and the second as its effect. It is learnt by letting the plain code
// run on a probe, so the rules of the language are in one place.
//
// A key is the answer to a question, which names a few parts of the instance. If the probe read no others,
// the key leads to the effect. Otherwise it leads to the next question. So regions that have nothing to do
// with an instant do not multiply its reflexes.
#ifndef RUNTIME_REFLEX_H
#define RUNTIME_REFLEX_H

#include "runtime/advance.h"
#include "runtime/probe.h"

enum {
    ASKED_WORDS = 3,
    HEADER_WORD = offsetof(record, flags) / sizeof(uint64_t), // the clock, before it, is no part of a key
    MOST_DUES = 32,
    EVENT_KINDS = 32, // events whose numbers are this far apart share their first question
    LARGEST_REFLEX_STORE = 2 << 16
};

typedef struct question {
    uint64_t masks[ASKED_WORDS];
    uint64_t facts;              // the mask of the facts; above it the same again, for those that are stale
    uint8_t places[ASKED_WORDS]; // of words in the record
    uint32_t answers;            // how many have been learnt
} question;

// What a question is asked about, which is never 0. For the tick's first instant: STIMULUS_FIRST, the facts
// that changed, above them an event's small arguments, and above those its number plus 1. For a later one:
// STIMULUS_DUE, a bit for each due time that is now, and STIMULUS_EXPIRY if the one held event has expired.
// For a further question: where it lies in the store.
enum { ARGUMENT_BITS = 8, MOST_ARGUMENTS = 2, ARGUMENT_SHIFT = FACT_LIMIT + 1 };
enum { EVENT_SHIFT = ARGUMENT_SHIFT + MOST_ARGUMENTS * ARGUMENT_BITS };
#define STIMULUS_FIRST (UINT64_C(1) << FACT_LIMIT)
#define STIMULUS_EXPIRY (UINT64_C(1) << MOST_DUES)
#define STIMULUS_DUE (UINT64_C(1) << 63)

typedef struct {
    uint64_t stimulus, facts, words[ASKED_WORDS];
} reflex_key;

// An order writes one word of the record. In a chunk, those before FIRST_RELATIVE add their number to the
// word, of which the key has told the bits that change; those before FIRST_CONSTANT set it to now plus their
// number; and the rest set it to their number. A spare one names word 0, which is then put back.
enum { FIRST_RELATIVE = 3, FIRST_CONSTANT = 6, ORDERS = 8 };

typedef struct {
    uint8_t places[ORDERS];
    uint64_t numbers[ORDERS];
} order_chunk;

// A replay writes reports this many at a time, and at least once. An effect is padded with blanks, which land
// past the end of the queue and are not counted.
enum { FEWEST_REPORTS = 2 };

// What a reflex that has no effect holds in `quiet_for`. The one at pair 0 is all zero.
enum { REFLEX_UNKNOWN = 0, REFLEX_REFUSED = -1, REFLEX_NEEDS_PREDICATE = -2, REFLEX_ASKS_FURTHER = -3 };

// An effect's `words` are its order_chunks, and the last word of each report. If it has fades, or reports
// with details, then its `reports` is 0, and its fade_orders and whole queued_reports follow the blanks; each
// report has its size in `slot`. A further question is all of `words`.
typedef struct {
    reflex_key key;
    stance_time quiet_for; // until the next thing that it makes due
    uint32_t facts;        // those that it flips; or the predicate that it needs
    uint32_t watch;        // afterwards, in a chart with one question
    uint16_t order_words;
    uint16_t report_bytes; // that a replay may write
    uint8_t reports, fades;
    bool has_extras;
    uint64_t words[];
} reflex;

static inline reflex *reflex_at(const reflex_store *store, size_t pair)
{
    return (reflex *)(void *)(store->words + 2 * pair);
}

// A word of a record holds fields of other types, so it is read and written as bytes.
static inline uint64_t word_of_record(const uint64_t *words, size_t place)
{
    uint64_t word;
    memcpy(&word, &words[place], sizeof word);
    return word;
}

static inline void set_word_of_record(uint64_t *words, size_t place, uint64_t word)
{
    memcpy(&words[place], &word, sizeof word);
}

// The facts as a key has them.
static inline uint64_t known_facts(uint32_t facts, uint32_t stale)
{
    return (uint64_t)stale << 32 | (facts & ~stale);
}

static ALWAYS_INLINE reflex_key answer(const question *asked, uint64_t stimulus, uint64_t facts,
                                       const uint64_t *words)
{
    return (reflex_key){stimulus,
                        facts & asked->facts,
                        {word_of_record(words, asked->places[0]) & asked->masks[0],
                         word_of_record(words, asked->places[1]) & asked->masks[1],
                         word_of_record(words, asked->places[2]) & asked->masks[2]}};
}

static inline uint64_t stir_in(uint64_t hash, uint64_t word)
{
    return (hash << 23 | hash >> 41) + word;
}

// The first place in the index at which a key may be.
static ALWAYS_INLINE size_t home_of(const reflex_store *store, reflex_key key)
{
    uint64_t hash =
        stir_in(stir_in(stir_in(stir_in(key.stimulus, key.facts), key.words[0]), key.words[1]), key.words[2]);
    return (size_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> store->index_shift);
}

// The pair of words at which a key's reflex lies, or 0. Moves `*place` on to where the index has it, or
// could.
static ALWAYS_INLINE size_t find_reflex(const reflex_store *store, const reflex_key *key, size_t *place)
{
    for (;; ++*place) {
        size_t pair = store->index[*place];
        const reflex_key *found = &reflex_at(store, pair)->key;
        if (!UNLIKELY(found->stimulus != key->stimulus || found->facts != key->facts ||
                      found->words[0] != key->words[0] || found->words[1] != key->words[1] ||
                      found->words[2] != key->words[2]) ||
            !pair)
            return pair;
    }
}

// The places that a hash can lead to.
static inline size_t reflex_places(const reflex_store *store)
{
    return (size_t)1 << (64 - store->index_shift);
}

// Half as many again follow them, so that a search need not wrap.
static inline size_t reflex_index_length(const reflex_store *store)
{
    return reflex_places(store) / 2 * 3;
}

// Empties or rests a store that fares badly. Called each time it has had as many tries as it has words.
INTERNAL void review_reflexes(reflex_store *store);

// Puts the first few words of a mask over the record into a question. False if the mask is empty.
INTERNAL bool ask_for_words(question *asked, const uint64_t *mask, uint32_t words);

// The next instant of an instance: the tick's first if anything has changed, or else its one later instant.
typedef struct {
    uint64_t *words;       // the record
    const question *asked; // NULL if no reflex can do
    const reflex *known;   // to which the questions have led
    uint64_t stimulus;     // without the facts that changed, in a chart with one question
    uint64_t facts;        // as known_facts gives them
    uint64_t now;
    stance_time quiet_for; // it must leave nothing due for so long
    uint32_t slot, mail;
} plan;

static inline uint32_t stale_facts(const plan *it)
{
    return (uint32_t)(it->facts >> 32);
}

// Runs a probe, and adds the reflexes that lead from the plan's first question to an effect. False if it
// cannot now.
INTERNAL bool learn_reflex(stance_group *group, const plan *here);

// Ticks each of these slots, by reflexes where it can.
INTERNAL void advance_by_reflexes(tick *t, const uint32_t *slots, uint32_t count);

#endif
