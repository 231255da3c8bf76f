// Writes a run's results as Markdown tables, each row beside its target.
#include "bench/measure.h"
#include "bench/results.h"
#include "bench/workload.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { KIB = 1024, MIB = KIB * KIB, LINE_ROOM = 256 };

static const row *stance_row(const results *all, const char *workload_name)
{
    const row *found = results_find(all, workload_name, "stance");
    insist(found != NULL, "write the tables without a whole run");
    return found;
}

static void write_cell(FILE *out, double value, const char *unit)
{
    write_figure(out, value);
    fprintf(out, "%s | ", unit);
}

static void write_verdict(FILE *out, double value, double limit, const char *unit)
{
    fprintf(out, "≤ %g%s | %s |", limit, unit, value <= limit ? "met" : "**missed**");
}

static void write_workload(FILE *out, const results *all, const workload *work)
{
    static const char *const rivals[] = {"boost-msm", "boost-statechart", "xstate"};
    const row *stance = stance_row(all, work->name);
    fprintf(out, "| `%s` | ", work->name);
    write_cell(out, stance->nanoseconds / stance->ratio, " ns");
    write_cell(out, stance->nanoseconds, " ns");
    fputs("**", out);
    write_cell(out, stance->ratio, "×**");
    if (work->target > 0)
        write_verdict(out, stance->ratio, work->target, "×");
    else
        fputs("see below | |", out);
    for (size_t i = 0; i < sizeof rivals / sizeof *rivals; i++) {
        const row *rival = results_find(all, work->name, rivals[i]);
        fputc(' ', out);
        if (rival)
            write_figure(out, rival->ratio);
        fputs(rival ? "× |" : "– |", out);
    }
    fputc('\n', out);
}

static void write_size(FILE *out, const char *what, double value, double limit, const char *unit)
{
    fprintf(out, "| %s | ", what);
    write_cell(out, value, unit);
    if (limit > 0)
        write_verdict(out, value, limit, unit);
    fputs(limit > 0 ? "\n" : "| |\n", out);
}

static void write_sizes(FILE *out, const results *all)
{
    const row *columns = stance_row(all, "columns"), *small = stance_row(all, "compile-5000"),
              *large = stance_row(all, "compile-50000");
    fputs("| Size and scaling | Measured | Target | |\n|---|--:|--:|---|\n", out);
    write_size(out, "`million`: time an instance, against `columns`",
               stance_row(all, "million")->nanoseconds / columns->nanoseconds, 2, "×");
    write_size(out, "Memory an instance, `character`", (double)columns->bytes, 128, " bytes");
    if (all->code_bytes)
        write_size(out, "Runtime code, `-Os`, stripped", (double)all->code_bytes / KIB, 64, " KiB");
    write_size(out, "Compiling and loading 50,000 states: time", large->nanoseconds / 1e6, 1000, " ms");
    write_size(out, "The same, against 5,000 states", large->ratio, 12, "×");
    write_size(out, "Compiling and loading 50,000 states: peak memory", (double)large->bytes / MIB, 0,
               " MiB");
    write_size(out, "The same, against 5,000 states", (double)large->bytes / (double)small->bytes, 12, "×");
    write_size(out, "A tick with 50,000 inactive states, against 50",
               stance_row(all, "inactive-50000")->ratio, 1.1, "×");
    write_size(out, "Trusted group snapshot, against `memcpy`", stance_row(all, "snapshot")->ratio, 3, "×");
    write_size(out, "Trusted group restore, against `memcpy`", stance_row(all, "restore")->ratio, 3, "×");
    write_size(out, "Two groups on two threads: speed, against one thread",
               1 / stance_row(all, "threads-2")->ratio, 0, "×");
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
    fprintf(out, "Measured on %s, with %s.\n", name, COMPILER);
}

void write_tables(FILE *out, const results *all)
{
    fputs("\n| Workload | `switch` | Stance | Ratio | Target | | Boost.MSM | Boost.Statechart | XState |\n"
          "|---|--:|--:|--:|--:|---|--:|--:|--:|\n",
          out);
    for (size_t i = 0; i < workload_count; i++)
        write_workload(out, all, &workloads[i]);
    fputc('\n', out);
    write_sizes(out, all);
    fputc('\n', out);
    write_machine(out);
    fputc('\n', out);
}
