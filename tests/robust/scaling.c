// Measures what ten times the input costs each command, in processor time and peak memory.
#include "robust/shapes.h"
#include "support/recipe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SMALL_COUNT = 3000,
    FACTOR = 10,
    WORST_FACTOR = 25,
    SECONDS_CAP = 10,
    MEMORY_CAP = 1 << 30,
    WORST_STATUS = 3
};

// A shorter run is too noisy to judge.
#define SHORTEST_SECONDS 0.2

static const struct {
    const char *name, *arguments;
} commands[] = {
    {"lint", "lint a.chart"},
    {"build", "build a.chart -o a.chartb --header a.h --c a.c --csharp a.cs --depfile a.d"},
    {"run", "run a.chart a.scenario"},
    {"test", "test --coverage a.scenario"},
    {"dump", "dump a.chart"},
    {"fmt", "fmt - <a.chart"},
    {"graph", "graph a.chart --format dot"},
    {"view", "view a.chart -o a.html"},
    {"verify", "verify a.chart --budget 1"},
    {"clips", "clips art"},
    {"lsp", "lsp <session"},
};

typedef struct cost {
    double seconds, mebibytes;
    bool is_cut_off, is_refused;
} cost;

static void write_text(const char *path, const buffer *text)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(buffer_text(text), 1, text->length, file) != text->length || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static buffer write_recipe(arena *memory, const char *path, const char *recipe, size_t count)
{
    buffer text = {.memory = memory};
    add_recipe(&text, recipe, count);
    write_text(path, &text);
    return text;
}

static void add_message(buffer *out, const char *json)
{
    buffer_format(out, "Content-Length: %zu\r\n\r\n%s", strlen(json), json);
}

// Opens the chart, and asks one question of each kind about its event `e`.
static void write_session(arena *memory, const char *folder, const char *chart)
{
    static const char *const methods[] = {"hover",  "completion",     "references",
                                          "rename", "documentSymbol", "formatting"};
    const char *document = arena_format(memory, "\"textDocument\":{\"uri\":\"file://%s/a.chart\"", folder);
    buffer session = {.memory = memory}, text = session;
    buffer_add_json(&text, chart);
    add_message(&session, "{\"id\":0,\"method\":\"initialize\",\"params\":{}}");
    add_message(&session,
                arena_format(memory, "{\"method\":\"textDocument/didOpen\",\"params\":{%s,\"text\":%s}}}",
                             document, buffer_text(&text)));
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        add_message(&session,
                    arena_format(memory,
                                 "{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{%s},\"position\":"
                                 "{\"line\":1,\"character\":6},\"newName\":\"x\"}}",
                                 methods[i], document));
    write_text("session", &session);
}

static void write_inputs(const shape *input, size_t count)
{
    arena memory = {0};
    char *folder = realpath(".", NULL);
    count /= input->weight ? input->weight : 1;
    buffer chart = write_recipe(&memory, "a.chart", input->chart, count);
    write_session(&memory, folder, buffer_text(&chart));
    write_recipe(&memory, "a.scenario",
                 input->scenario ? input->scenario
                                 : "send e\ntick 1s\nset go true\nsend e\ntick 1s\nshow pose\ndespawn\n",
                 count);
    if (input->art)
        write_recipe(&memory, "art", input->art, count);
    for (size_t i = 1; input->import && i <= count; i++)
        write_recipe(&memory, arena_format(&memory, "%zu.chart", i), input->import, i);
    free(folder);
    arena_free(&memory);
}

// Runs in a process of its own, since the system reports one peak for all of a process's children.
static void measure_in_child(const char *arguments, int channel)
{
    arena memory = {0};
    setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS_CAP, SECONDS_CAP});
    setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP});
    int ending = system(arena_format(&memory, "exec \"$STANCE\" %s >/dev/null 2>errors", arguments));
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    cost result = {(double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                       (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6,
                   (double)used.ru_maxrss / 1024,
                   !WIFEXITED(ending) || WEXITSTATUS(ending) > WORST_STATUS || WEXITSTATUS(ending) == 2,
                   WEXITSTATUS(ending) == 1};
    _exit(write(channel, &result, sizeof result) != sizeof result);
}

static cost measure(const char *arguments)
{
    int channel[2];
    cost result = {.is_cut_off = true};
    if (pipe(channel) != 0)
        return result;
    if (fork() == 0)
        measure_in_child(arguments, channel[1]);
    close(channel[1]);
    result.is_cut_off |= read(channel[0], &result, sizeof result) < 0;
    close(channel[0]);
    wait(NULL);
    return result;
}

static bool is_chosen(const char *name, char **words, bool by_default)
{
    for (; *words; words++)
        if (strcmp(*words, name) == 0)
            return true;
    return by_default;
}

// Returns how many commands grew too fast.
static int measure_shape(const shape *input, char **words, bool every_command)
{
    cost costs[2][COUNT_OF(commands)] = {0};
    for (int large = 0; large < 2; large++) {
        write_inputs(input, large ? FACTOR * SMALL_COUNT : SMALL_COUNT);
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            if (is_chosen(commands[i].name, words, every_command) &&
                (input->art || strcmp(commands[i].name, "clips") != 0))
                costs[large][i] = measure(commands[i].arguments);
    }
    int faults = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        cost small = costs[0][i], large = costs[1][i];
        if (small.mebibytes == 0)
            continue;
        bool is_steep = (large.seconds > SHORTEST_SECONDS && large.seconds > WORST_FACTOR * small.seconds) ||
                        large.mebibytes > WORST_FACTOR * small.mebibytes;
        // A chart that does not build would measure only the way to its first errors.
        bool is_refused = large.is_refused && !input->is_faulty && strcmp(commands[i].name, "build") == 0;
        printf("%-15s %-7s %6.3f s %6.1f x %6.0f MiB %5.1f x%s\n", input->name, commands[i].name,
               large.seconds, large.seconds / small.seconds, large.mebibytes,
               large.mebibytes / small.mebibytes,
               large.is_cut_off ? "  CUT OFF"
               : is_refused     ? "  REFUSED"
               : is_steep       ? "  STEEP"
                                : "");
        faults += is_steep || is_refused || large.is_cut_off;
    }
    fflush(stdout);
    return faults;
}

int main(int count, char **arguments)
{
    if (count < 3 || (mkdir(arguments[2], S_IRWXU), chdir(arguments[2])) != 0) {
        fputs("usage: scaling /PATH/TO/stance FOLDER [SHAPE...] [COMMAND...]\n", stderr);
        return EXIT_FAILURE;
    }
    setenv("STANCE", arguments[1], 1);
    char **words = arguments + 3;
    bool every_shape = true, every_command = true;
    for (const shape *input = shapes; input->name; input++)
        every_shape &= !is_chosen(input->name, words, false);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        every_command &= !is_chosen(commands[i].name, words, false);
    printf("The cost of %d things, and its ratio to that of %d.\n", FACTOR * SMALL_COUNT, SMALL_COUNT);
    int faults = 0;
    for (const shape *input = shapes; input->name; input++)
        if (is_chosen(input->name, words, every_shape))
            faults += measure_shape(input, words, every_command);
    printf("%d grew more than %d times, passed %d s or 1 GiB, or did not build.\n", faults, WORST_FACTOR,
           SECONDS_CAP);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
