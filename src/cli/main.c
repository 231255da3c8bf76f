// Picks the command that the first argument names, and runs it.
#include "cli/cli.h"

#include "system/console.h"

#include <stance/stance.h>

#include <errno.h>
#include <string.h>

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/command_list.h"
#undef COMMAND
    NULL,
};

// What other tools call these commands.
static const struct {
    const char *word, *meant;
} other_names[] = {
    {"check", "lint"}, {"compile", "build"}, {"format", "fmt"}, {"play", "run"}, {"diagram", "graph"}};

static void print_overview(FILE *stream)
{
    fputs("Stance: statecharts for game characters.\n\nUsage: stance COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Commands:\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-8s %s\n", (*each)->name, (*each)->summary);
    fputs("\n'stance COMMAND --help' describes a command, and 'stance --version' prints the version.\n",
          stream);
}

static exit_status start_command(invocation *call, const char *name, char **arguments)
{
    suggestion search = {.wrong = name};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            call->command = *each;
            exit_status status;
            return cli_parse_arguments(call, arguments, &status) ? call->command->run(call) : status;
        }
        suggestion_offer(&search, (*each)->name);
    }
    suggestion_offer(&search, "--help");
    suggestion_offer(&search, "--version");
    const char *meant = search.best;
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (strcmp(other_names[i].word, name) == 0)
            meant = other_names[i].meant;
    if (meant)
        return cli_usage_error(call, "there is no command '%s'; did you mean '%s'?", name, meant);
    if (path_has_extension(name, ".chart"))
        return cli_usage_error(call, "a command comes first, as in 'stance lint %s'", name);
    return cli_usage_error(call, "there is no command '%s'", name);
}

static exit_status dispatch(invocation *call, char **words)
{
    const char *first = words[0];
    if (!first) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0) {
        cli_print(call, "stance %s\n", STANCE_VERSION);
        return STATUS_FINE;
    }
    if (strcmp(first, "--help") != 0 && strcmp(first, "-h") != 0 && strcmp(first, "help") != 0)
        return start_command(call, first, words + 1);
    if (words[1] && words[1][0] != '-')
        return start_command(call, words[1], (char *[]){"--help", NULL});
    print_overview(stdout);
    return STATUS_FINE;
}

int main(int count, char **words)
{
    char **arguments = system_start(count, words);
    arena memory = {.failed = !arguments};
    invocation call = {.memory = &memory};
    exit_status status = arguments ? dispatch(&call, arguments) : STATUS_USAGE;
    if ((fflush(stdout) != 0 || ferror(stdout)) && !call.print_error)
        call.print_error = errno ? errno : EIO;
    if (call.print_error)
        status = cli_fail(&call, "cannot write to standard output: %s", strerror(call.print_error));
    if (memory.failed) {
        fputs("stance: out of memory\n", stderr);
        status = STATUS_USAGE;
    }
    arena_free(&memory);
    return (int)status;
}
