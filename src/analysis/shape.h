// What the analyses work out from a table once: the tree, what each line exits, the clips of each motion, and
// the expressions as terms.
#ifndef ANALYSIS_SHAPE_H
#define ANALYSIS_SHAPE_H

#include "analysis/terms.h"
#include "table/exits.h"

typedef struct {
    uint32_t end;      // its descendants are the states after it and before `end`
    uint32_t region;   // the nearest child of a parallel that is or holds it, or else the chart
    uint32_t load;     // the most lines, and instructions of their guards, that it has active at once
    bool has_parallel; // it is or holds one
    index_list lines;  // its own transitions, in order
} shaped_state;

typedef struct {
    const table *table;
    term_graph terms;
    shaped_state *states;
    table_exits *exits; // for each transition that has a target
    index_list *clips;  // for each motion, each once
    uint32_t most_parameters;
} chart_shape;

// False if memory has run out.
bool shape_chart(chart_shape *shape, arena *memory, const table *t);

static inline bool shape_holds(const chart_shape *shape, uint32_t outer, uint32_t state)
{
    return outer <= state && state < shape->states[outer].end;
}

// Whether taking a line exits a state, if that is active.
bool shape_exits(const chart_shape *shape, uint32_t line, uint32_t state);

static inline uint32_t listed(const table *t, table_range list, uint32_t number)
{
    return t->references[list.first + number].index;
}

static inline const table_blend *blend_of(const table *t, uint32_t motion)
{
    return motion < t->count[TABLE_CLIPS] ? NULL : &t->blends[motion - t->count[TABLE_CLIPS]];
}

static inline const term *term_at(const chart_shape *shape, uint32_t index)
{
    return &shape->terms.all.items[index];
}

// The term for an expression of the table, which must be present.
static inline const term *term_of_code(const chart_shape *shape, uint32_t code)
{
    return term_at(shape, shape->terms.of_code[code]);
}

bool list_has(const index_list *list, uint32_t item);

#endif
