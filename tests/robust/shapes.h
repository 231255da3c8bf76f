// Inputs that grow in one direction each, as recipes for add_recipe.
#ifndef TESTS_ROBUST_SHAPES_H
#define TESTS_ROBUST_SHAPES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct shape {
    const char *name;
    const char *chart;
    const char *scenario; // NULL for a few ticks
    const char *art;      // the file "art", or NULL
    const char *import;   // the files "1.chart", "2.chart" and so on, or NULL
    size_t weight;        // divides the count, if one repetition makes many things; 0 is 1
    bool is_faulty;       // on purpose
} shape;

// Ends in one without a name.
extern const shape shapes[];

#endif
