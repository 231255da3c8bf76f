// Runs the `stance` command, or a line of shell, from a test. A crash or a sanitizer's report fails the test.
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include <check.h>
#include <stdbool.h>
#include <string.h>

// What a command did. The texts stay valid until the test's process ends.
typedef struct {
    int status;
    const char *out;
    const char *err;
} command_result;

// Runs the command in the project's root, with empty standard input: `STANCE("lint", path)`.
#define STANCE(...) run_stance(NULL, (const char *const[]){__VA_ARGS__, NULL})

// The same, with a text as standard input.
#define STANCE_WITH_INPUT(input, ...) run_stance(input, (const char *const[]){__VA_ARGS__, NULL})

command_result run_stance(const char *input, const char *const *arguments);

// Runs `sh -c` in the scratch folder. `$STANCE` names the command, and `$PROJECT` the project's root.
command_result run_shell(const char *script);

// Whether a line of shell that tries what a test needs, such as "command -v dot", succeeds. If it does not,
// the caller skips that test or part. With CI=true the test fails instead.
bool machine_can(const char *script);

// The same for `stance view`, which a build without the WebAssembly tools lacks.
bool machine_can_view(void);

// And for `stance debug`, which also needs libmicrohttpd.
bool machine_can_debug(void);

#define assert_status(result, expected)                                                                   \
    do {                                                                                                  \
        command_result checked = (result);                                                                \
        ck_assert_msg(checked.status == (expected), "status %d, not %d:\n%.1500s%.1500s", checked.status, \
                      expected, checked.err, checked.out);                                                \
    } while (0)

#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, int wanted, const char *file, int line);

#endif
