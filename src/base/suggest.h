// Finds the name that a misspelt one was meant to be.
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

// Start with `suggestion search = {.wrong = name};`, offer each candidate, then read `best`.
typedef struct suggestion {
    const char *wrong;
    size_t *spent;    // optional: a count shared by many searches, which bounds their total cost
    const char *best; // NULL while nothing is near enough; of equally near ones, the first
    unsigned distance;
    bool differs_in_accents; // `best` looks the same, but one of the two has its accents as separate
                             // characters
} suggestion;

// Returns false once the shared budget is spent, when there is no point in offering more.
bool suggestion_offer(suggestion *search, const char *candidate);

#endif
