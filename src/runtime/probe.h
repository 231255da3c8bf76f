// A probe is a copy of an instance on which the plain code runs an instant, to learn a reflex from it. The
// plain code notes here each part of the record that it reads or changes, apart from the header and the
// times.
#ifndef RUNTIME_PROBE_H
#define RUNTIME_PROBE_H

#include "runtime/step.h"

// A chart with a larger record has no reflexes.
enum { MOST_RECORD_WORDS = 256, MOST_FADES = 4 };

// A probe's time, and the value of all its times that are not due. No duration leads from the first to the
// second, or to 0, so what an instant has done to a time can be told from the result.
#define PROBE_NOW (TABLE_TIME_LIMIT + 1)
#define PROBE_FAR (3 * TABLE_TIME_LIMIT)

// A fade depends on the playheads, so a reflex has the plain code start it.
typedef struct {
    stance_time length;
    uint64_t layer;
} fade_order;

typedef struct probe {
    uint64_t read[MOST_RECORD_WORDS]; // a mask over the record
    bool is_overwritten[MOST_RECORD_WORDS];
    fade_order fades[MOST_FADES];
    uint32_t fade_count;
    uint32_t first_asked; // the predicate at which it stopped
} probe;

static inline bool is_probe(const step *s)
{
    return HAS_FAST_PATHS && UNLIKELY(s->probe);
}

// Says that this instant depends on more than a reflex's key can hold, or changes more than its effect. The
// rest of the probe's step may go a way that the instance will not, so it must take no room for reports.
static inline void rule_out_reflex(step *s)
{
    if (is_probe(s) && !s->halt) {
        s->halt = STANCE_ERROR_LIMIT;
        s->group->wanted_reports = 0; // until the lesson ends
    }
}

// These are for a step that has a probe.
INTERNAL void probe_bytes(step *s, size_t at, size_t size);
INTERNAL void probe_lanes_of(step *s, uint32_t state);
INTERNAL void probe_lanes_with(step *s, uint32_t concern, uint64_t bits);
INTERNAL void probe_core(step *s, uint32_t layer);
INTERNAL void probe_value(step *s, const chart_value *value);
INTERNAL void note_query(step *s, table_instruction query);
INTERNAL void note_fade(step *s, const chart_layer *layer, stance_time length);

static inline void note_bytes(step *s, size_t at, size_t size)
{
    if (is_probe(s))
        probe_bytes(s, at, size);
}

// For whole words that are set, whatever they held.
static inline void note_overwriting(step *s, size_t at, size_t size)
{
    if (is_probe(s))
        memset(&s->probe->is_overwritten[at / sizeof(uint64_t)], true, size / sizeof(uint64_t));
}

static inline void note_lanes_of(step *s, uint32_t state)
{
    if (is_probe(s))
        probe_lanes_of(s, state);
}

// For a search through all lanes, in which only those whose `concern` has one of `bits` can play a part.
static inline void note_lanes_with(step *s, uint32_t concern, uint64_t bits)
{
    if (is_probe(s))
        probe_lanes_with(s, concern, bits);
}

static inline void note_core(step *s, uint32_t layer)
{
    if (is_probe(s))
        probe_core(s, layer);
}

static inline void note_value(step *s, const chart_value *value)
{
    if (is_probe(s))
        probe_value(s, value);
}

#endif
