// Makes up what a game does to an instance of any chart. It knows the chart only through the public header.
//
//     random_script script = random_script_for(chart, seed, RANDOM_ROUND);
//     player_play(&player, &script, 0, script.count);    // through the runtime's calls
//     char *scenario = random_scenario(&script);         // or as text, which the caller frees
#ifndef TESTS_SUPPORT_RANDOM_SCRIPT_H
#define TESTS_SUPPORT_RANDOM_SCRIPT_H

#include "support/random_source.h"

#include <stance/stance.h>

// Which values and ticks to draw.
typedef enum {
    RANDOM_ROUND,    // the few round numbers that random charts use, so that values and instants collide
    RANDOM_DRIFTING, // as in a game: mostly single frames, and floats that change a little at a time
    RANDOM_EXTREME   // often the largest or smallest of their type
} random_manner;

typedef enum { RANDOM_SET, RANDOM_SEND, RANDOM_TICK } random_step_kind;

enum { RANDOM_MAX_ARGUMENTS = 4, RANDOM_MAX_STEPS = 100 };

typedef struct random_step {
    random_step_kind kind;
    stance_id id; // of the input, predicate or event; 0 if the chart has none, and the step does nothing
    uint32_t value_count;
    stance_value values[RANDOM_MAX_ARGUMENTS]; // the input's value, the arguments, or the tick's length
    bool uses_typed_setter;
} random_step;

// The last step is a tick. The steps go by ids, so an edit that keeps the inputs and events can play them.
typedef struct random_script {
    const stance_chart *chart;
    int count;
    random_step steps[RANDOM_MAX_STEPS];
} random_script;

random_script random_script_for(const stance_chart *chart, uint64_t seed, random_manner manner);

// Single steps and their parts, for a test that orders them itself.
random_step random_set(const stance_chart *chart, random_source *random, random_manner manner);
random_step random_send(const stance_chart *chart, random_source *random, random_manner manner);
stance_time random_tick_length(random_source *random, random_manner manner);
stance_value random_value(const stance_chart *chart, const stance_item *input_or_parameter,
                          random_source *random, random_manner manner);

// An item of a kind, or one that is all zero if the chart has none.
stance_item random_item(const stance_chart *chart, uint32_t kind, random_source *random);

// An item that must exist.
stance_item chart_item_at(const stance_chart *chart, uint32_t kind, uint32_t index);

// The steps from `first` up to `end` as scenario lines. After each tick they show states, pose, vars, curves
// and travels. Names are not quoted, and values must not be RANDOM_EXTREME.
char *random_scenario_part(const random_script *script, int first, int end);

char *random_scenario(const random_script *script);

#endif
