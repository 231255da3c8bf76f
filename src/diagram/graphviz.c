// Runs Graphviz's `dot`, without a shell, to turn a chart into SVG.
#include "diagram/diagram.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    LAYOUT_LIMIT = 3000, // states and transitions together; Graphviz's time grows much faster than they do
    NOT_FOUND_STATUS = 127,
    CHUNK_SIZE = 4096,
};

static const char missing[] = "Graphviz's 'dot' is not on the PATH. Get it with 'apt install graphviz' or "
                              "'brew install graphviz', or from https://graphviz.org/download";

// Input and complaints are files, so that neither side can block on a full pipe.
typedef struct layout_run {
    FILE *input, *complaints;
    int output[2];
    pid_t child;
} layout_run;

// Returns 0 or an errno.
static int start_dot(layout_run *run)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    const int streams[] = {fileno(run->input), run->output[1], fileno(run->complaints)};
    for (int i = 0; i < (int)COUNT_OF(streams) && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    char name[] = "dot", format[] = "-Tsvg", *arguments[] = {name, format, NULL};
    if (!error)
        error = posix_spawnp(&run->child, name, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// Returns false if nothing comes for that many seconds.
static bool read_output(buffer *out, int descriptor, int seconds)
{
    for (;;) {
        char chunk[CHUNK_SIZE];
        struct pollfd waiting = {.fd = descriptor, .events = POLLIN};
        int ready = poll(&waiting, 1, seconds * 1000);
        ssize_t size = ready > 0 ? read(descriptor, chunk, sizeof chunk) : -1;
        if (size > 0)
            buffer_add_bytes(out, chunk, (size_t)size);
        else if (size == 0 || ready == 0 || errno != EINTR)
            return size == 0;
    }
}

static const char *describe_failure(buffer *reason, FILE *complaints)
{
    char line[CHUNK_SIZE];
    buffer_add(reason, "Graphviz could not lay this chart out");
    if (fseek(complaints, 0, SEEK_SET) == 0 && fgets(line, sizeof line, complaints)) {
        buffer_add(reason, ": ");
        buffer_add_printable(reason, line, strcspn(line, "\r\n"));
    }
    return buffer_text(reason);
}

static const char *describe_errno(buffer *reason, int error)
{
    buffer_format(reason, "cannot run Graphviz's 'dot': %s", strerror(error));
    return buffer_text(reason);
}

static const char *run_dot(buffer *out, layout_run *run, int seconds)
{
    buffer reason = {.memory = out->memory};
    if (pipe(run->output) != 0)
        return describe_errno(&reason, errno);
    int error = start_dot(run), status = 0;
    close(run->output[1]);
    bool in_time = !error && read_output(out, run->output[0], seconds);
    close(run->output[0]);
    if (error)
        return error == ENOENT ? missing : describe_errno(&reason, error);
    if (!in_time)
        kill(run->child, SIGKILL);
    while (waitpid(run->child, &status, 0) < 0 && errno == EINTR)
        continue;

    if (!in_time) {
        buffer_format(&reason, "Graphviz did not lay this chart out within %d seconds", seconds);
        return buffer_text(&reason);
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)
        return missing;
    bool is_whole = status == 0 && strstr(buffer_text(out), "</svg>");
    return is_whole ? NULL : describe_failure(&reason, run->complaints);
}

const char *diagram_svg(buffer *out, const model *chart, int seconds)
{
    buffer dot = {.memory = out->memory}, reason = {.memory = out->memory};
    if (chart->states.count + chart->transitions.count > LAYOUT_LIMIT) {
        buffer_format(&reason, "the chart is past the limit of %d states and transitions for a layout",
                      LAYOUT_LIMIT);
        return buffer_text(&reason);
    }
    diagram_dot(&dot, chart);
    layout_run run = {.input = tmpfile()};
    run.complaints = run.input ? tmpfile() : NULL;
    bool is_ready =
        run.complaints && fputs(buffer_text(&dot), run.input) != EOF && fseek(run.input, 0, SEEK_SET) == 0;
    const char *failure = is_ready ? run_dot(out, &run, seconds) : describe_errno(&reason, errno);
    if (run.input)
        (void)fclose(run.input);
    if (run.complaints)
        (void)fclose(run.complaints);
    return failure;
}
