// What the parts of the random chart generator share: the tree of states and the writer of phrases.
#ifndef TESTS_SUPPORT_RANDOM_PLAN_H
#define TESTS_SUPPORT_RANDOM_PLAN_H

#include "support/random_chart.h"

#include <stdio.h>

enum { PLAN_ROOT = 0, PLAN_NONE = -1, PLAN_CAPACITY = 2 * RANDOM_MAX_STATES, PLAN_NAME_SIZE = 16 };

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
enum {
    MAY_NEST = 1 << 20,        // the phrase is not too deep yet
    MAY_QUERY = 1 << 21,       // vars and `in`, which change within a tick
    MAY_ASK_LAYERS = 1 << 22,  // `playing` and `during`
    MAY_READ_CLOCKS = 1 << 23, // `elapsed` as a value, and `random`
    MAY_READ_PROGRESS = 1 << 24,
    MAY_READ_PARAMETERS = 1 << 25,
    MAY_USE_LETS = 1 << 26,
    IN_BLEND = MAY_QUERY,
    IN_GUARD = MAY_QUERY | MAY_ASK_LAYERS | MAY_USE_LETS,
    IN_DELAY = IN_GUARD | MAY_READ_CLOCKS,
    IN_ACTION = IN_DELAY | MAY_READ_PROGRESS
};

typedef struct chart_writer {
    FILE *out;
    const chart_plan *plan;
    const random_options *options;
    random_source random;
    unsigned allowed; // features, and what the place allows
    int state;        // where the text is written
    int depth;
} chart_writer;

// A writer whose choices depend on `key` alone, so that an edit elsewhere leaves its text as it was.
chart_writer writer_for(const chart_writer *outer, uint64_t key);

bool writer_has(const chart_writer *writer, unsigned features);

// Whether an edited chart differs at this point. The answer does not disturb the choices that follow.
bool writer_is_edited(const chart_writer *writer, int percent);

// Writes `text`, with a random phrase in place of each `$symbol`. A `~` ends a symbol and is not written.
void write_phrase(chart_writer *writer, const char *text);

// The same, allowing more.
void write_phrase_in(chart_writer *writer, unsigned place, const char *text);

void write_path(chart_writer *writer, int state);

// Writes one state inside `ancestor`, or several in different regions.
void write_targets_inside(chart_writer *writer, int ancestor, bool allow_own_history);

// Writes what a symbol that depends on the tree stands for. Returns false for any other symbol.
bool write_tree_symbol(chart_writer *writer, const char *symbol);

typedef struct phrase {
    const char *symbol;
    int weight;
    unsigned needs;
    const char *text;
} phrase;

// Each list ends with a NULL symbol.
extern const phrase random_expression_phrases[];
extern const phrase random_statement_phrases[];

void write_motions(const chart_writer *chart);

#endif
