// Writes a run's results as Markdown tables, each row beside its target.
#include "bench/results.h"
#include "bench/workload.h"

#include <math.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#define MOST_SLOWED_RATIO 1.1
#define MOST_CSHARP_RATIO 1.3

enum { KIB = 1024, MIB = KIB * KIB, LINE_ROOM = 256 };

// A table's head is written with its first row, so a table without rows leaves nothing.
typedef struct {
    FILE *out;
    const results *all;
    const char *head;
} table;

// The figures of a row that was not measured are NaN, and so is all that is computed from them.
static row find(const table *t, const char *workload_name, const char *contender_name)
{
    const row *found = results_find(t->all, workload_name, contender_name);
    return found ? *found : (row){.nanoseconds = NAN, .ratio = NAN, .count = NAN};
}

static void start_row(table *t)
{
    fputs(t->head, t->out);
    t->head = "";
    fputc('|', t->out);
}

static void write_cell(const table *t, const char *before, double value, const char *after)
{
    if (isnan(value)) {
        fputs(" – |", t->out);
        return;
    }
    fprintf(t->out, " %s", before);
    write_figure(t->out, value);
    fprintf(t->out, "%s |", after);
}

static const char *verdict(bool is_met)
{
    return is_met ? "met" : "**missed**";
}

static void write_target(const table *t, double value, double limit, const char *unit)
{
    if (limit > 0 && !isnan(value))
        fprintf(t->out, " ≤ %g%s | %s |", limit, unit, verdict(value <= limit));
    else
        fputs(" | |", t->out);
}

// Starts a row with the times of the twin and of Stance. Returns their ratio, or NaN if there is no row.
static double write_times(table *t, const workload *work)
{
    double twin = find(t, work->name, "switch").nanoseconds,
           stance = find(t, work->name, "stance").nanoseconds;
    if (isnan(stance / twin))
        return NAN;
    start_row(t);
    fprintf(t->out, " `%s` |", work->name);
    write_cell(t, "", twin, " ns");
    write_cell(t, "", stance, " ns");
    write_cell(t, "**", stance / twin, "×**");
    return stance / twin;
}

static bool reads_poses(const workload *work)
{
    return work->source == PLAYERS || work->source == LOCOMOTION;
}

static void write_with_poses(FILE *out, const results *all)
{
    table t = {out, all,
               "\n| With poses read | By hand | Stance | Ratio | Target | | At time scale 0.9 | Target | |\n"
               "|---|--:|--:|--:|--:|---|--:|--:|---|\n"};
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        double ratio = reads_poses(work) ? write_times(&t, work) : NAN;
        if (isnan(ratio))
            continue;
        double slowed = find(&t, work->name, "stance-slowed").ratio / ratio;
        write_target(&t, ratio, work->target, "×");
        write_cell(&t, "", slowed, "×");
        write_target(&t, slowed, MOST_SLOWED_RATIO, "×");
        fputc('\n', out);
    }
}

// A crowd has to be ahead of Boost.MSM too, where that has run.
static void write_crowd_target(const table *t, const workload *work, double ratio)
{
    double msm = find(t, work->name, "boost-msm").ratio;
    if (work->count == 1 || isnan(msm))
        write_target(t, ratio, work->target, "×");
    else if (work->target > 0)
        fprintf(t->out, " ≤ %g×, < MSM | %s |", work->target, verdict(ratio <= work->target && ratio < msm));
    else
        fprintf(t->out, " < MSM | %s |", verdict(ratio < msm));
}

static void write_without_poses(FILE *out, const results *all)
{
    static const char *const rivals[] = {"skipping-switch", "boost-msm", "boost-statechart", "xstate"};
    table t = {out, all,
               "\n| For engines that keep their own playheads | `switch` | Stance | Ratio | Target | "
               "| Skipping `switch` | Boost.MSM | Boost.Statechart | XState |\n"
               "|---|--:|--:|--:|--:|---|--:|--:|--:|--:|\n"};
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        double ratio = reads_poses(work) ? NAN : write_times(&t, work);
        if (isnan(ratio))
            continue;
        write_crowd_target(&t, work, ratio);
        for (size_t i = 0; i < sizeof rivals / sizeof *rivals; i++)
            write_cell(&t, "", find(&t, work->name, rivals[i]).ratio, "×");
        fputc('\n', out);
    }
}

static void write_csharp(FILE *out, const results *all)
{
    table t = {out, all,
               "\n| In C# | Stance from C | Stance from C# | Ratio | Target | | C# `switch` | Stateless |\n"
               "|---|--:|--:|--:|--:|---|--:|--:|\n"};
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        double from_c = find(&t, work->name, "stance").nanoseconds,
               from_csharp = find(&t, work->name, "csharp-stance").nanoseconds;
        if (isnan(from_csharp / from_c))
            continue;
        start_row(&t);
        fprintf(out, " `%s` |", work->name);
        write_cell(&t, "", from_c, " ns");
        write_cell(&t, "", from_csharp, " ns");
        write_cell(&t, "**", from_csharp / from_c, "×**");
        write_target(&t, from_csharp / from_c, MOST_CSHARP_RATIO, "×");
        write_cell(&t, "", find(&t, work->name, "csharp-switch").nanoseconds, " ns");
        write_cell(&t, "", find(&t, work->name, "csharp-stateless").nanoseconds, " ns");
        fputc('\n', out);
    }
}

// NaN in place of 0, which a row has where a figure does not apply.
static double known(double figure)
{
    return figure > 0 ? figure : NAN;
}

static void write_sizes(FILE *out, const results *all)
{
    table t = {out, all, "\n| Size and scaling | Measured | Target | |\n|---|--:|--:|---|\n"};
#define ROW(name) find(&t, name, "stance")
    row small = ROW("compile-5000"), large = ROW("compile-50000");
    const struct {
        const char *what;
        double value, limit;
        const char *unit;
    } lines[] = {
        {"A whole game's hero: instructions", ROW("shared-hero").count, 0, ""},
        {"The same, against the baseline", 100 * known(ROW("shared-hero").ratio), 40, "%"},
        {"A whole game's enemy: instructions", ROW("shared-enemy").count, 0, ""},
        {"The same, against the baseline", 100 * known(ROW("shared-enemy").ratio), 40, "%"},
        {"`charts/hero.chart`: instructions", ROW("own-hero").count, 0, ""},
        {"`charts/enemy.chart`: instructions", ROW("own-enemy").count, 0, ""},
        {"Memory an instance, `hero`", ROW("hero-bytes").count, 450, " bytes"},
        {"Memory an instance, `character`", known((double)ROW("columns").bytes), 128, " bytes"},
        {"Memory of a group with one `character`", ROW("group-bytes").count / KIB, 8, " KiB"},
        {"Code that a game links", ROW("code").count / KIB, 64, " KiB"},
        {"Lines in `src/runtime`", ROW("lines").count, 11000, ""},
        {"The first tick of 10,000 heroes, against a later one", ROW("first-tick").ratio, 2, "×"},
        {"A query, such as `stance_during`, against a hero's frame", ROW("query").ratio, 0, "×"},
        {"A timer's firing among 30,000, against among 300", ROW("timers-30000").ratio, 3, "×"},
        {"`million`: time an instance, against `columns`",
         ROW("million").nanoseconds / ROW("columns").nanoseconds, 2, "×"},
        {"Compiling and loading 50,000 states: time", large.nanoseconds / 1e6, 1000, " ms"},
        {"The same, against 5,000 states", large.ratio, 12, "×"},
        {"Compiling and loading 50,000 states: peak memory", known((double)large.bytes) / MIB, 0, " MiB"},
        {"The same, against 5,000 states", (double)large.bytes / known((double)small.bytes), 12, "×"},
        {"A tick with 50,000 inactive states, against 50", ROW("inactive-50000").ratio, 1.1, "×"},
        {"Trusted group snapshot, against `memcpy`", ROW("snapshot").ratio, 3, "×"},
        {"Trusted group restore, against `memcpy`", ROW("restore").ratio, 3, "×"},
        {"A frame of 10,000 heroes while the debugger watches one, against without",
         ROW("attached-hero").ratio, 1.1, "×"},
        {"The same for `columns`, which reads no pose", ROW("attached-columns").ratio, 1.1, "×"},
        {"Two groups on two threads: speed, against one thread", 1 / ROW("threads-2").ratio, 0, "×"},
    };
#undef ROW
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        if (isnan(lines[i].value))
            continue;
        start_row(&t);
        fprintf(out, " %s |", lines[i].what);
        write_cell(&t, "", lines[i].value, lines[i].unit);
        write_target(&t, lines[i].value, lines[i].limit, lines[i].unit);
        fputc('\n', out);
    }
}

static void write_machine(FILE *out)
{
    char line[LINE_ROOM], name[LINE_ROOM] = "an unknown processor";
    FILE *processors = fopen("/proc/cpuinfo", "r");
    while (processors && fgets(line, sizeof line, processors)) {
        if (sscanf(line, "model name : %255[^\n]", name) == 1)
            break;
    }
    if (processors)
        fclose(processors);
    fprintf(out, "\nMeasured on %s, with %s.\n\n", name, COMPILER);
}

void write_tables(FILE *out, const results *all)
{
    write_with_poses(out, all);
    write_without_poses(out, all);
    write_csharp(out, all);
    write_sizes(out, all);
    write_machine(out);
}
