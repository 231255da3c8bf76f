// Answers "why not?" in a scenario: for the lines that did not take an event, and for a failed `expect in`.
//
// The reasons are found in the middle of the tick, as the event meets its fate, since a moment later a var or
// a state may be another. They wait until the event's report is heard.
#ifndef SCENARIO_WHY_H
#define SCENARIO_WHY_H

#include "scenario/obstacles.h"
#include "scenario/trace.h"

typedef struct waiting_reason {
    size_t fate; // which of the tick's reports on events it follows
    model_id line;
    size_t text_at;
} waiting_reason;

typedef struct event_line {
    model_id line;
    uint32_t next; // for the same event, plus 1
} event_line;

typedef struct explainer {
    group_observer observer;
    observer *hero;
    bool is_traced; // every reason is wanted, and not only each line's latest

    const scenario_chart *chart; // that the next three are for
    ARRAY(uint32_t) first_lines; // for each event, a place in `event_lines` plus 1
    ARRAY(event_line) event_lines;
    ARRAY(buffer) misses; // for each line, why it last missed an event, if it has taken none since

    ARRAY(waiting_reason) reasons;
    buffer texts; // each ends in a zero
    size_t fates_seen, fates_heard, reasons_heard;
} explainer;

// Starts to follow a new group, whose only instance is the hero. The explainer starts as all zero.
void why_follow(explainer *why, observer *hero, bool is_traced);

// Writes the reasons that follow the line of a report on an event.
void why_trace(explainer *why, tracer *trace, const stance_report *report);

// Adds to the diagnostic of a false condition each line into a state that it wants, with what keeps that
// back.
void why_relate_ways_in(explainer *why, diagnostics *problems, diagnostic *item,
                        const model_expression *condition);

#endif
