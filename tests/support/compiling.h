// Compiles text for a test. What these functions return stays valid until the test's process ends.
#ifndef TESTS_SUPPORT_COMPILING_H
#define TESTS_SUPPORT_COMPILING_H

#include "compiler/compilation.h"

typedef struct compiled {
    compilation result;
    diagnostics problems;
    const char *messages; // the diagnostics as text
} compiled;

// An arena that is freed when the process ends.
arena *test_arena(void);

// Each of these reads imports from the file system, and makes a table if it can.
compiled compile_test_text(const char *text);
compiled compile_test_file(const char *path);

// The model of a text, which must have no errors.
const model *model_of(const char *text);

#endif
