// Reflexes: instants that a group has seen before, which it replays instead of working them out again.
//
// Most instants depend only on which states are active, which edges are next, the facts, and what is due.
// They move to other states and edges, set some times relative to now, and report. A reflex holds the first
// as its key and the second as its effect. It is learnt by letting the plain code run on a copy of the
// instance, so the rules of the language are in one place; an instant that touches anything else, such as a
// var or a fade, is marked as not a reflex.
#ifndef RUNTIME_REFLEX_H
#define RUNTIME_REFLEX_H

#include "runtime/advance.h"

// Words are handled in whole chunks, which the compiler can unroll. A chart whose key words or due times take
// more chunks has too many situations for reflexes to pay.
enum { CHUNK = 4, MOST_CHUNKS = 2, MOST_WORDS = CHUNK * MOST_CHUNKS };

// A record's key words run from its flags to its due times. Its time words follow them.
enum { FIRST_KEY_WORD = offsetof(record, flags) / sizeof(uint64_t), MOST_TIME_WORDS = 32 };

// A rewrite sets a word of the record to a base plus a number. From the lowest bits up it holds the word's
// place, the base and the number.
enum { FROM_ZERO, FROM_NEVER, FROM_NOW, FROM_NEVER_AND_NOW, BASES };
enum { REWRITE_PLACE_BITS = 8, REWRITE_BASE_BITS = 8 };

// By repeats a reflex has whole chunks of rewrites, and by blanks room for at least this many reports.
enum { FEWEST_REPORTS = 2 };

typedef struct {
    uint64_t stimulus; // a bit for each due time that is now, the last lowest; above them the event, plus 1
    uint64_t facts;    // above them, the predicates not yet asked
} reflex_cause;

typedef struct {
    reflex_cause cause;
    stance_time quiet_for; // until the next thing that it makes due; negative if it cannot be replayed
    uint32_t facts;        // afterwards; or, if it cannot be replayed, the predicate to ask first, if any
    uint32_t watch;
    uint32_t increments; // a bit for each time word, a count of cycles, that goes up by 1
    uint16_t rewrites, reports;
    uint64_t words[]; // the key words, the bits that it flips in them, its rewrites, and the last word of
                      // each report
} reflex;

typedef struct {
    reflex_cause cause;
    uint64_t words[MOST_WORDS]; // zero after the record's
} reflex_key;

static inline uint32_t key_word_count(const stance_chart *chart)
{
    return chart->dues_at / (uint32_t)sizeof(uint64_t) - FIRST_KEY_WORD;
}

// The words that both the key words and the due times are padded to.
static inline uint32_t padded_width(const stance_chart *chart)
{
    return key_word_count(chart) <= CHUNK && chart->due_count <= CHUNK ? CHUNK : MOST_WORDS;
}

// Reflexes that fail more often than not are not worth trying. They rest, and twice as long each time in a
// row.
static inline void review_reflexes(reflex_store *store)
{
    enum { LONGEST_REST = 128 };
    if (store->tries < store->capacity)
        return;
    store->rest = store->failures <= store->tries / 2 ? 0
                  : store->rest == 0                  ? 1
                  : store->rest < LONGEST_REST        ? 2 * store->rest
                                                      : store->rest;
    store->resting = (uint64_t)store->tries * (store->rest / 2);
    store->tries = store->failures = 0;
}

// Works out the reflex for the instance in a slot, and adds it at this place in the index. NULL if it cannot
// now.
INTERNAL const reflex *learn_reflex(stance_group *group, uint32_t slot, const reflex_key *key,
                                    uint32_t place);

// Ticks each of these slots, by a reflex where there is one.
INTERNAL void advance_by_reflexes(tick *t, const uint32_t *slots, uint32_t count);

#endif
