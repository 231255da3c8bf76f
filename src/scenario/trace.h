// Writes the lines of a trace, as text or as JSON.
#ifndef SCENARIO_TRACE_H
#define SCENARIO_TRACE_H

#include "scenario/scenario.h"

typedef enum trace_kind {
    TRACE_ENTER,
    TRACE_EXIT,
    TRACE_EMIT,
    TRACE_DONE,
    TRACE_PLAY,
    TRACE_STOP,
    TRACE_FINISH,
    TRACE_MARKER,
    TRACE_OPEN,
    TRACE_CLOSE,
    TRACE_HELD,
    TRACE_TAKEN,
    TRACE_EXPIRED,
    TRACE_DISCARDED,
    TRACE_IGNORED,
    TRACE_LAST_OF_A_TICK = TRACE_IGNORED,
    TRACE_WHY,
    TRACE_STATES,
    TRACE_VALUE,
    TRACE_SCENARIO,
    TRACE_POSE,
} trace_kind;

// The word that starts such a line.
const char *trace_kind_word(trace_kind kind);

typedef struct tracer {
    const scenario_options *options;
    const scenario_chart *chart; // the one that the instance is on
    bool is_stopped;             // the writer wants no more
    buffer text, json;           // the latest line; its text is made also for a JSON trace
    buffer reason;               // room in which to make the text for trace_reason
    size_t words_start;          // in `text`, after the time
} tracer;

void trace_start(tracer *out, arena *memory, const scenario_options *options);

// Writes a report's line, and returns false if its kind has none. Without `why` in the options, the line for
// an event is only made.
bool trace_report(tracer *out, const stance_report *report);

// Says why the event of a report was not taken by a line, or for NULL, by any.
void trace_reason(tracer *out, const stance_report *report, const model_transition *line, const char *reason);

void trace_scenario(tracer *out, const char *name);
void trace_value(tracer *out, stance_time time, const char *name, const char *spelling, model_type type,
                 model_scalar value);
void trace_states(tracer *out, stance_time time, const model_ids *leaves);
void trace_sample(tracer *out, stance_time time, const stance_sample *sample);

#endif
