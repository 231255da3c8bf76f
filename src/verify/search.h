// Searches the states of one abstraction for a goal.
#ifndef VERIFY_SEARCH_H
#define VERIFY_SEARCH_H

#include "verify/machine.h"

// The outline of a path: the lines that it takes, and where in its loop it adds to the count. A search that
// follows a guide may do anything else in between.
typedef struct {
    index_list labels;
    size_t loop_start;     // how many labels lead up to the loop
    bool is_burst;         // the loop is of instants, not of steps
    const uint8_t *levels; // by item: what its search tracked
} path_guide;

typedef enum { SEARCH_COMPLETE, SEARCH_FOUND, SEARCH_OUT_OF_WORK, SEARCH_OUT_OF_ROOM } search_outcome;

typedef struct {
    search_outcome outcome;
    size_t states;
    uint64_t foreign_values; // as in the abstraction
    loop_counts most;        // of a complete search for loops
    bool hears_raises;       // each of which begins its count anew
    path_trail trail;        // of the path that was found
    path_guide guide;        // likewise, if the search had none
} search_result;

// `guide` may be NULL. The result lives in `memory`.
search_result search_for_goal(arena *memory, const chart_survey *survey, const uint8_t *precision,
                              const search_goal *goal, const path_guide *guide, effort *work);

#endif
