// Takes the place of malloc in a whole program, shared libraries included, and fails it on demand.
#ifndef TESTS_ROBUST_FAILING_MALLOC_H
#define TESTS_ROBUST_FAILING_MALLOC_H

#include <stdbool.h>
#include <stddef.h>

// Call number `failing`, counted from 1, is to fail, and if `lasts` so is each after it. With 0 none does.
void malloc_plan(size_t failing, bool lasts);

// Only the calls between these two are counted, or fail.
void malloc_begin(void);
void malloc_end(void);

// How many calls were counted since the plan was made.
size_t malloc_calls(void);

// Blocks allocated less blocks freed, at any time.
long malloc_live_blocks(void);

#endif
