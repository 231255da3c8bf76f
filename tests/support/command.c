// Runs the `stance` command, or a line of shell, from a test.
#include "support/command.h"

#include "support/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// `make test-sanitize` has the sanitizers exit with this, since their usual 1 is one of the command's
// answers.
enum { SANITIZER_STATUS = 99, NOT_STARTED_STATUS = 127 };

static const char *absolute(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? keep_until_exit(resolved) : path;
}

static const char *stance_path(void)
{
    const char *path = getenv("STANCE");
    return absolute(path ? path : "build/stance");
}

static void redirect(int descriptor, const char *path, int flags)
{
    int file = open(path, flags, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        _exit(NOT_STARTED_STATUS);
    close(file);
}

static const char *take_contents(const char *path)
{
    const char *text = contents_of(path, NULL);
    unlink(path);
    return text;
}

// The streams lie beside the scratch folder, where a test that lists the folder does not see them.
static command_result run_program(const char *const *words, const char *input, const char *folder)
{
    const char *in = input ? scratch_write(".stdin", input) : "/dev/null";
    const char *out = text_of("%s.out", scratch_folder());
    const char *err = text_of("%s.err", scratch_folder());
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        redirect(STDIN_FILENO, in, O_RDONLY);
        redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_EXCL);
        redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_EXCL);
        setenv("STANCE", stance_path(), 1);
        setenv("PROJECT", absolute("."), 1);
        if (chdir(folder) == 0)
            execv(words[0], (char *const *)words);
        _exit(NOT_STARTED_STATUS);
    }
    int ending;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    command_result result = {WEXITSTATUS(ending), take_contents(out), take_contents(err)};
    ck_assert_msg(WIFEXITED(ending) && result.status != SANITIZER_STATUS, "%s crashed:\n%.3000s", words[0],
                  result.err);
    return result;
}

command_result run_stance(const char *input, const char *const *arguments)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **words = keep_until_exit(calloc(count + 2, sizeof *words));
    words[0] = stance_path();
    memcpy(words + 1, arguments, count * sizeof *words);
    return run_program(words, input, ".");
}

command_result run_shell(const char *script)
{
    return run_program((const char *const[]){"/bin/sh", "-c", script, NULL}, NULL, scratch_folder());
}

bool machine_can(const char *script)
{
    if (run_shell(script).status == 0)
        return true;
    const char *words[] = {"/bin/sh", ".ci/skip", tcase_name(), text_of("this fails here: %s", script), NULL};
    command_result verdict = run_program(words, NULL, ".");
    ck_assert_msg(verdict.status == 0, "%s", verdict.err);
    fputs(verdict.out, stdout);
    return false;
}

bool machine_can_view(void)
{
    return machine_can("! \"$STANCE\" view - 2>&1 | grep 'has no viewer'");
}

void check_contains(const char *text, const char *part, int wanted, const char *file, int line)
{
    ck_assert_msg((strstr(text, part) != NULL) == wanted, "%s:%d: '%.500s' is %s:\n%.2500s", file, line, part,
                  wanted ? "missing from" : "not expected in", text);
}

bool machine_can_debug(void)
{
    return machine_can_view() && machine_can("! \"$STANCE\" debug - 2>&1 | grep 'this build'");
}
