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

// A key is the stimulus (what is due, and the event), the facts, and then the chart's `key_words` of the
// record.
enum { KEY_STIMULUS, KEY_FACTS, KEY_RECORD };

// How a word of the record is rewritten: a base, plus the number in the bits above these and the word's
// place.
enum { FROM_ZERO, FROM_NEVER, FROM_NOW, FROM_ITSELF, REWRITE_BASE_BITS = 2, REWRITE_PLACE_BITS = 8 };

// A reflex has at least this many of each, with harmless ones added, so that replaying most takes no branch.
enum { FEWEST_REWRITES = 4, FEWEST_REPORTS = 2 };

typedef struct {
    stance_time quiet_for; // until the next thing that it makes due; negative if it cannot be replayed
    uint32_t facts;        // afterwards; or, if it cannot be replayed, the predicate to ask first, if any
    uint32_t watch;
    uint16_t rewrites, reports;
    uint32_t unused;
    uint64_t words[]; // its key, the record's new key words, its rewrites, and the last word of each report
} reflex;

typedef struct {
    uint64_t words[KEY_RECORD + MOST_KEY_WORDS];
    uint32_t place; // in the index
} reflex_key;

static inline uint32_t key_size(const stance_chart *chart)
{
    return KEY_RECORD + chart->key_word_count;
}

// Works out the reflex for the instance in a slot, and adds it at the key's place. NULL if it cannot now.
INTERNAL const reflex *learn_reflex(stance_group *group, uint32_t slot, const reflex_key *key);

// Ticks each of these slots, by a reflex where there is one.
INTERNAL void advance_by_reflexes(tick *t, stance_group *group, const uint32_t *slots, uint32_t count);

#endif
