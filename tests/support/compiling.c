// Runs the compiler on a test's text.
#include "support/compiling.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

static arena shared_arena;

static void free_shared_arena(void)
{
    arena_free(&shared_arena);
}

arena *test_arena(void)
{
    static bool is_registered;
    if (!is_registered)
        is_registered = atexit(free_shared_arena) == 0;
    return &shared_arena;
}

static compiled compile(const char *path, const char *text)
{
    compiled made = {.problems = {.memory = test_arena()}};
    compile_options options = {COMPILE_TABLE, .reader = file_system_reader()};
    if (text)
        compile_bytes(test_arena(), path, text, strlen(text), &options, &made.problems, &made.result);
    else
        compile_path(test_arena(), path, &options, &made.problems, &made.result);
    buffer messages = {.memory = test_arena()};
    diagnostics_render_text(&messages, &made.problems, false);
    made.messages = buffer_text(&messages);
    ck_assert(!test_arena()->failed);
    return made;
}

compiled compile_test_text(const char *text)
{
    return compile("test.chart", text);
}

compiled compile_test_file(const char *path)
{
    return compile(path, NULL);
}

const model *model_of(const char *text)
{
    compiled made = compile_test_text(text);
    ck_assert_msg(made.result.table, "%.2000s", made.messages);
    return made.result.model;
}
