// The benchmark's command line: which measurements to make, with which contenders.
#include "bench/measure.h"
#include "bench/scaling.h"

#include <stdlib.h>
#include <string.h>

enum { STATUS_USAGE = 2 };

static const effort full_effort = {.rounds = 15, .work = 1800000},
                    quick_effort = {.rounds = 5, .work = 600000};

// For each chart the switch comes first, since the others are measured against it.
static const contender *const contenders[] = {&character_switch,     &character_stance,  &character_msm,
                                              &character_statechart, &character_xstate,  &fighter_switch,
                                              &fighter_stance,       &locomotion_switch, &locomotion_stance};

static const struct {
    const char *name;
    void (*measure)(results *all, effort how);
} scalings[] = {{"compile", measure_compile},
                {"inactive", measure_inactive},
                {"snapshot", measure_snapshot},
                {"threads", measure_threads}};

enum { CONTENDERS = sizeof contenders / sizeof *contenders, SCALINGS = sizeof scalings / sizeof *scalings };

typedef struct {
    effort how;
    const char **names; // of the workloads and the contenders that were asked for
    size_t name_count;
    bool picks_workloads, picks_contenders;
    const char *docs;
    bool runs[CONTENDERS];
    results all;
} bench;

static void print_usage(FILE *out)
{
    fputs("usage: bench [OPTION...] [WORKLOAD...] [CONTENDER...]\n"
          "Without a workload it runs them all, and likewise the contenders.\n\n"
          "  --quick         fewer and shorter rounds\n"
          "  --json          a JSON object a line\n"
          "  --docs FOLDER   after a whole run, rewrite the manual's tables and plot\n"
          "  --code-bytes N  the size of the runtime, for those tables\n\nworkloads:",
          out);
    for (size_t i = 0; i < workload_count; i++)
        fprintf(out, " %s", workloads[i].name);
    for (size_t i = 0; i < SCALINGS; i++)
        fprintf(out, " %s", scalings[i].name);
    fputs("\ncontenders:", out);
    for (size_t i = 0; contenders[i]->chart == CHARACTER; i++)
        fprintf(out, " %s", contenders[i]->name);
    fputc('\n', out);
}

static bool pick(bench *b, const char *name)
{
    bool is_workload = workload_named(name) != NULL, is_contender = false;
    for (size_t i = 0; i < SCALINGS; i++)
        is_workload |= strcmp(name, scalings[i].name) == 0;
    for (size_t i = 0; i < CONTENDERS; i++)
        is_contender |= strcmp(name, contenders[i]->name) == 0;
    b->picks_workloads |= is_workload;
    b->picks_contenders |= is_contender;
    b->names[b->name_count++] = name;
    return is_workload || is_contender;
}

static bool is_picked(const bench *b, bool picks, const char *name)
{
    for (size_t i = 0; i < b->name_count; i++) {
        if (strcmp(b->names[i], name) == 0)
            return true;
    }
    return !picks;
}

static bool read_arguments(bench *b, char **argument)
{
    for (; *argument; argument++) {
        if (strcmp(*argument, "--quick") == 0) {
            b->how = quick_effort;
        } else if (strcmp(*argument, "--json") == 0) {
            b->all.json = true;
        } else if (strcmp(*argument, "--docs") == 0 && argument[1]) {
            b->docs = *++argument;
        } else if (strcmp(*argument, "--code-bytes") == 0 && argument[1]) {
            b->all.code_bytes = strtoul(*++argument, NULL, 10);
        } else if (!pick(b, *argument)) {
            fprintf(stderr, "bench: '%s' is no option, workload or contender\n", *argument);
            return false;
        }
    }
    if (b->docs && b->name_count)
        fputs("bench: --docs needs every workload and contender\n", stderr);
    return !b->docs || !b->name_count;
}

static void choose_contenders(bench *b)
{
    for (size_t i = 0; i < CONTENDERS; i++) {
        const contender *who = contenders[i];
        if (!is_picked(b, b->picks_contenders, who->name))
            continue;
        const char *reason = who->missing ? who->missing() : NULL;
        if (reason)
            fprintf(b->all.json ? stderr : stdout, "%s: skipped, since %s (see `make setup`)\n", who->name,
                    reason);
        b->runs[i] = !reason;
    }
}

// Returns whether the hashes agree.
static bool measure_workload(bench *b, const workload *work)
{
    const contender *field[MOST_CONTENDERS] = {0};
    finish finishes[MOST_CONTENDERS];
    size_t count = 0;
    for (size_t i = 0; i < CONTENDERS; i++) {
        if (b->runs[i] && contenders[i]->chart == work->chart)
            field[count++] = contenders[i];
    }
    race(work, field, count, b->how, finishes);
    bool agree = true;
    for (size_t i = 0; i < count; i++) {
        results_add(&b->all, row_of(work->name, field[i]->name, &finishes[i], &finishes[0]));
        if (!finishes[i].agrees)
            fprintf(stderr, "bench: on %s, %s did not play and emit what %s did\n", work->name,
                    field[i]->name, field[0]->name);
        agree &= finishes[i].agrees;
    }
    return agree;
}

static bool measure(bench *b)
{
    choose_contenders(b);
    bool agree = true;
    for (size_t i = 0; i < workload_count; i++) {
        if (is_picked(b, b->picks_workloads, workloads[i].name))
            agree &= measure_workload(b, &workloads[i]);
    }
    for (size_t i = 0; i < SCALINGS; i++) {
        if (is_picked(b, b->picks_workloads, scalings[i].name) && is_picked(b, b->picks_contenders, "stance"))
            scalings[i].measure(&b->all, b->how);
    }
    if (agree && b->docs)
        publish(&b->all, b->docs);
    return agree;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    bench b = {.how = full_effort, .names = must_allocate((size_t)argc, sizeof(const char *))};
    int status = !read_arguments(&b, argv + 1) ? STATUS_USAGE : measure(&b) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == STATUS_USAGE)
        print_usage(stderr);
    free(b.names);
    return status;
}
