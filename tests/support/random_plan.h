// What the parts of the random chart generator share: the tree of states and the writer of phrases.
#ifndef TESTS_SUPPORT_RANDOM_PLAN_H
#define TESTS_SUPPORT_RANDOM_PLAN_H

#include "support/random_chart.h"

#include <stdio.h>

enum { PLAN_ROOT = 0, PLAN_NONE = -1, PLAN_CAPACITY = 2 * RANDOM_MAX_STATES, PLAN_NAME_SIZE = 16 };

enum { CLIP_COUNT = 5 };

typedef enum { PLAN_STATE, PLAN_LAYER, PLAN_PARALLEL, PLAN_FINAL, PLAN_HISTORY, PLAN_REMOVED } plan_kind;

// How `when` lines move among a state's children. Keeping to one way for each state avoids loops.
typedef enum { WHEN_FORWARD, WHEN_PRIORITY, WHEN_TOGGLE } plan_when_style;

typedef struct plan_state {
    char name[PLAN_NAME_SIZE];
    plan_kind kind;
    plan_when_style when_style;
    int parent;
} plan_state;

// A parent comes before its children, and siblings are written in this order.
typedef struct chart_plan {
    int count;
    plan_state states[PLAN_CAPACITY];
} chart_plan;

void plan_states(chart_plan *plan, const random_options *options);

// Whether `state` lies strictly inside `ancestor`.
bool plan_is_inside(const chart_plan *plan, int state, int ancestor);

// The first child after `previous` (or PLAN_NONE) that is not a history, or PLAN_NONE.
int plan_next_child(const chart_plan *plan, int parent, int previous);

// A random child that is not a history, or PLAN_NONE.
int plan_pick_child(const chart_plan *plan, random_source *random, int parent);

// A random state or history strictly inside `ancestor`, or PLAN_NONE.
int plan_pick_inside(const chart_plan *plan, random_source *random, int ancestor);

// What the place being written allows. These bits follow the features, and are tested with them.
#define MAY_NEST (UINT64_C(1) << 32)        // the phrase is not too deep yet
#define MAY_QUERY (UINT64_C(1) << 33)       // vars and `in`, which change within a tick
#define MAY_ASK_LAYERS (UINT64_C(1) << 34)  // `playing` and `during`
#define MAY_READ_CLOCKS (UINT64_C(1) << 35) // `elapsed` as a value, and `random`
#define MAY_TEST_PROGRESS (UINT64_C(1) << 36)
#define MAY_READ_PROGRESS (UINT64_C(1) << 37)
#define MAY_READ_PARAMETERS (UINT64_C(1) << 38)
#define MAY_USE_LETS (UINT64_C(1) << 39)
#define IN_BLEND MAY_QUERY
#define IN_DELAY (MAY_QUERY | MAY_ASK_LAYERS | MAY_USE_LETS | MAY_READ_CLOCKS)
#define IN_GUARD (MAY_QUERY | MAY_ASK_LAYERS | MAY_USE_LETS | MAY_TEST_PROGRESS)
#define IN_ACTION (IN_DELAY | MAY_TEST_PROGRESS | MAY_READ_PROGRESS)

typedef struct chart_writer {
    FILE *out;
    const chart_plan *plan;
    const random_options *options;
    random_source random;
    uint64_t allowed; // features, and what the place allows
    int state;        // where the text is written
    int depth;
} chart_writer;

// A writer whose choices depend on `key` alone, so that an edit elsewhere leaves its text as it was.
chart_writer writer_for(const chart_writer *outer, uint64_t key);

bool writer_has(const chart_writer *writer, uint64_t features);

// Whether an edited chart differs at this point. The answer does not disturb the choices that follow.
bool writer_is_edited(const chart_writer *writer, int percent);

// Writes `text`, with a random phrase in place of each `$symbol`. A `~` ends a symbol and is not written.
void write_phrase(chart_writer *writer, const char *text);

// The same, allowing more.
void write_phrase_in(chart_writer *writer, uint64_t place, const char *text);

void write_path(chart_writer *writer, int state);

// An edit sometimes renames the last clip.
void write_clip_name(chart_writer *writer, int clip);

// Writes one state inside `ancestor`, or several in different regions.
void write_targets_inside(chart_writer *writer, int ancestor, bool allow_own_history);

// Writes what a symbol that depends on the tree or the edit stands for. Returns false for any other symbol.
bool write_tree_symbol(chart_writer *writer, const char *symbol);

typedef struct phrase {
    const char *symbol;
    int weight;
    uint64_t needs;
    const char *text;
} phrase;

// Each list ends with a NULL symbol.
extern const phrase random_expression_phrases[];
extern const phrase random_statement_phrases[];
extern const phrase random_motion_phrases[];

void write_motions(const chart_writer *chart);

#endif
