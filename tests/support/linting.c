// Lints text for a test.
#include "support/linting.h"

#include <check.h>
#include <string.h>

static int read_settings(void *text, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    (void)memory, (void)path, (void)limit;
    *contents = (file_contents){text, strlen(text)};
    return 0;
}

compiled lint_test_text(const char *text, const char *settings)
{
    compiled linted = compile_test_text(text);
    ck_assert_msg(!linted.problems.error_count, "%.2000s", linted.messages);
    const file_reader reader = {.read = settings ? read_settings : NULL, .context = (void *)settings};
    lint_model(linted.result.model, reader, &linted.problems);
    buffer messages = {.memory = test_arena()};
    diagnostics_render_text(&messages, &linted.problems, false);
    linted.messages = buffer_text(&messages);
    return linted;
}

const char *lines_and_codes(const diagnostics *list)
{
    buffer text = {.memory = test_arena()};
    for (size_t i = 0; i < list->count; i++)
        buffer_format(&text, "%u %s\n", (unsigned)list->items[i]->position.line,
                      diagnostic_code_text(list->items[i]->code));
    return buffer_text(&text);
}
