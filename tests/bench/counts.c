// Runs the commands that count, and reads the figure that each prints. `bench.mk` builds what they need.
#include "bench/counts.h"

#include "bench/measure.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#define CHARACTERS "../shared/characters"

enum { COMMAND_ROOM = 4096, CHARACTER_INSTANCES = 100, CHARACTER_TICKS = 1200 };

__attribute__((format(printf, 1, 2))) static double figure_from(const char *format, ...)
{
    char line[COMMAND_ROOM];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    FILE *output = length < COMMAND_ROOM ? popen(line, "r") : NULL;
    double figure = 0;
    bool has_figure = output && fscanf(output, "%lf", &figure) == 1;
    if (!output || pclose(output) != 0 || !has_figure || figure <= 0) {
        fprintf(stderr, "bench: no figure from `%s`\n", line);
        exit(EXIT_FAILURE);
    }
    return figure;
}

// A command that prints the instructions of `program`. It takes the profile's name first and last.
#define UNDER_CALLGRIND(program)                                                           \
    "valgrind -q --tool=callgrind --collect-atstart=no --callgrind-out-file=" BENCH_FOLDER \
    "/%s.%s.callgrind " program " >&2 && sed -n 's/^totals: //p' " BENCH_FOLDER "/%s.%s.callgrind"

double count_instructions(const workload *work, const contender *who, size_t ticks)
{
    return figure_from(UNDER_CALLGRIND(BENCH_FOLDER "/bench --ticks %zu %s %s"), work->name, who->name, ticks,
                       work->name, who->name, work->name, who->name) /
           (double)(ticks * work->count);
}

static double count_character(const char *name, const char *driver)
{
    return figure_from(UNDER_CALLGRIND(BENCH_FOLDER "/%s " BENCH_FOLDER "/%s.%s.chartb %s %d %d"), name,
                       driver, driver, name, driver, name, CHARACTER_INSTANCES, CHARACTER_TICKS, name,
                       driver) /
           (CHARACTER_INSTANCES * CHARACTER_TICKS);
}

void measure_characters(results *all, effort how)
{
    (void)how;
    static const char *const names[] = {"shared-hero", "shared-enemy"}, *const own[] = {"own-hero",
                                                                                        "own-enemy"};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        results_add(
            all, (row){own[i], "stance", .count = count_character(own[i], "driver"), .unit = "instructions"});
    if (access(CHARACTERS, F_OK) != 0) {
        fputs("characters: the shared ones are skipped, since there is no " CHARACTERS "\n", stderr);
        return;
    }
    const char *baseline = getenv("BASELINE");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        double before = baseline && *baseline ? count_character(names[i], "baseline") : 0;
        double now = count_character(names[i], "driver");
        if (before > 0)
            results_add(all,
                        (row){names[i], "baseline", .ratio = 1, .count = before, .unit = "instructions"});
        results_add(all, (row){names[i], "stance", .ratio = before > 0 ? now / before : 0, .count = now,
                               .unit = "instructions"});
    }
}

void measure_code(results *all, effort how)
{
    (void)how;
    double bytes = figure_from("cat " BENCH_FOLDER "/linked-bytes");
    results_add(all, (row){"code", "stance", .count = bytes, .unit = "bytes"});
}

void measure_lines(results *all, effort how)
{
    (void)how;
    double lines = figure_from("find src/runtime -name '*.[ch]' -exec cat {} + | wc -l");
    results_add(all, (row){"lines", "stance", .count = lines, .unit = "lines"});
}
