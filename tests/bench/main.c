// The benchmark's command line: which measurements to make, with which contenders.
#include "bench/counts.h"
#include "bench/measure.h"
#include "bench/scaling.h"

#include <stdlib.h>
#include <string.h>

enum { STATUS_USAGE = 2, COUNTED_WORK = 100000 };

static const effort full_effort = {.rounds = 15, .work = 1200000},
                    quick_effort = {.rounds = 5, .work = 600000};

static const char *const contender_names[] = {
    "switch",           "stance", "stance-slowed", "skipping-switch", "boost-msm",
    "boost-statechart", "xstate", "csharp-stance", "csharp-switch",   "csharp-stateless"};

// They run the workloads of `charts/character.chart`.
static const contender *const rivals[] = {
    &character_skipping,      &character_msm,           &character_statechart,      &character_xstate,
    &character_csharp_stance, &character_csharp_switch, &character_csharp_stateless};

static const struct {
    const char *name;
    void (*measure)(results *all, effort how);
} others[] = {
    {"characters", measure_characters}, {"bytes", measure_bytes},           {"code", measure_code},
    {"lines", measure_lines},           {"first-tick", measure_first_tick}, {"timers", measure_timers},
    {"compile", measure_compile},       {"inactive", measure_inactive},     {"snapshot", measure_snapshot},
    {"queries", measure_queries},       {"threads", measure_threads},       {"attached", measure_attached}};

enum {
    CONTENDER_NAMES = sizeof contender_names / sizeof *contender_names,
    RIVALS = sizeof rivals / sizeof *rivals,
    OTHERS = sizeof others / sizeof *others
};

typedef struct {
    effort how;
    const char **names; // of the workloads and the contenders that were asked for
    size_t name_count;
    bool picks_workloads, picks_contenders;
    bool counts_instructions;
    size_t ticks; // or 0
    const char *docs;
    bool is_missing[RIVALS];
    results all;
} bench;

static void print_usage(FILE *out)
{
    fputs("usage: bench [OPTION...] [WORKLOAD...] [CONTENDER...]\n"
          "Run it in the project's root. Without a workload it runs them all, and likewise the contenders.\n"
          "Rows go to standard error as they come, and then Markdown tables to standard output.\n\n"
          "  --quick         fewer and shorter rounds\n"
          "  --instructions  count with callgrind in place of timing, and keep the profiles in " BENCH_FOLDER
          "\n"
          "  --ticks N       the ticks to count; alone, just run so many after the warm-up, for a profiler\n"
          "  --json          a JSON object a line, in place of the tables\n"
          "  --docs FOLDER   after a whole run, rewrite the manual's tables and plot\n\nworkloads:",
          out);
    for (size_t i = 0; i < workload_count; i++)
        fprintf(out, " %s", workloads[i].name);
    for (size_t i = 0; i < OTHERS; i++)
        fprintf(out, " %s", others[i].name);
    fputs("\ncontenders:", out);
    for (size_t i = 0; i < CONTENDER_NAMES; i++)
        fprintf(out, " %s", contender_names[i]);
    fputc('\n', out);
}

static bool pick(bench *b, const char *name)
{
    bool is_workload = workload_named(name) != NULL, is_contender = false;
    for (size_t i = 0; i < OTHERS; i++)
        is_workload |= strcmp(name, others[i].name) == 0;
    for (size_t i = 0; i < CONTENDER_NAMES; i++)
        is_contender |= strcmp(name, contender_names[i]) == 0;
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

static bool refuse(const char *problem)
{
    fprintf(stderr, "bench: %s\n", problem);
    return false;
}

static bool read_arguments(bench *b, char **argument)
{
    for (; *argument; argument++) {
        if (strcmp(*argument, "--quick") == 0) {
            b->how = quick_effort;
        } else if (strcmp(*argument, "--json") == 0) {
            b->all.json = true;
        } else if (strcmp(*argument, "--instructions") == 0) {
            b->counts_instructions = true;
        } else if (strcmp(*argument, "--ticks") == 0 && argument[1]) {
            char *end = NULL;
            long ticks = strtol(*++argument, &end, 10);
            if (ticks <= 0 || *end)
                return refuse("--ticks needs a whole number above 0");
            b->ticks = (size_t)ticks;
        } else if (strcmp(*argument, "--docs") == 0 && argument[1]) {
            b->docs = *++argument;
        } else if (!pick(b, *argument)) {
            fprintf(stderr, "bench: '%s' is no option, workload or contender\n", *argument);
            return false;
        }
    }
    if (b->docs && (b->name_count || b->counts_instructions || b->ticks))
        return refuse("--docs needs the times of every workload and contender");
    return true;
}

static bool is_timed(const bench *b)
{
    return !b->counts_instructions && !b->ticks;
}

// Whether a rival runs. One in another process can only be timed.
static bool enters(bench *b, size_t rival)
{
    const contender *who = rivals[rival];
    if (b->is_missing[rival] || !is_picked(b, b->picks_contenders, who->name) ||
        (who->catch_up && !is_timed(b)))
        return false;
    const char *reason = who->missing ? who->missing() : NULL;
    if (reason)
        fprintf(stderr, "%s: skipped, since %s (see `make setup`)\n", who->name, reason);
    b->is_missing[rival] = reason != NULL;
    return !reason;
}

// Returns whether they all did the same.
static bool time_field(bench *b, const workload *work, const contender *const *field, size_t count)
{
    finish finishes[MOST_CONTENDERS];
    race(work, field, count, b->how, finishes);
    bool agree = true;
    for (size_t i = 0; i < count; i++) {
        results_add(&b->all, row_of(work->name, field[i]->name, &finishes[i], &finishes[0]));
        // Only a twin knows how far from it another may be.
        if (finishes[i].agrees || (work->source == PLAYERS && field[0] != work->twin))
            continue;
        fprintf(stderr, "bench: on %s, %s did not play and emit what %s did\n", work->name, field[i]->name,
                field[0]->name);
        agree = false;
    }
    return agree;
}

static void count_field(bench *b, const workload *work, const contender *const *field, size_t count)
{
    size_t ticks = b->ticks ? b->ticks : ticks_for(COUNTED_WORK, work->count);
    double first = 0;
    for (size_t i = 0; i < count; i++) {
        double instructions = count_instructions(work, field[i], ticks);
        first = i ? first : instructions;
        results_add(&b->all, (row){work->name, field[i]->name, .ratio = instructions / first,
                                   .count = instructions, .unit = "instructions"});
    }
}

static void just_run(const workload *work, const contender *who, size_t ticks)
{
    runner r;
    runner_start(&r, who, work, work->count);
    runner_count(&r, ticks);
    runner_stop(&r);
}

// Returns whether the contenders agree. The twin comes first, since the others are measured against it.
static bool measure_workload(bench *b, const workload *work)
{
    contender slowed = slowed_stance(work);
    const contender *own[] = {work->twin, work->stance, work->source == PLAYERS ? &slowed : NULL};
    const contender *field[MOST_CONTENDERS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        if (own[i] && is_picked(b, b->picks_contenders, own[i]->name))
            field[count++] = own[i];
    }
    for (size_t i = 0; work->source == CHARACTER && i < RIVALS; i++) {
        if (enters(b, i))
            field[count++] = rivals[i];
    }
    if (is_timed(b))
        return time_field(b, work, field, count);
    if (b->counts_instructions)
        count_field(b, work, field, count);
    for (size_t i = 0; !b->counts_instructions && i < count; i++)
        just_run(work, field[i], b->ticks);
    return true;
}

static bool measure(bench *b)
{
    bool agree = true;
    for (size_t i = 0; i < workload_count; i++) {
        if (is_picked(b, b->picks_workloads, workloads[i].name))
            agree &= measure_workload(b, &workloads[i]);
    }
    for (size_t i = 0; i < OTHERS; i++) {
        if (is_picked(b, b->picks_workloads || !is_timed(b), others[i].name) &&
            is_picked(b, b->picks_contenders, "stance"))
            others[i].measure(&b->all, b->how);
    }
    if (agree && is_timed(b) && !b->all.json)
        write_tables(stdout, &b->all);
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
