// Writes random charts and scenarios to files, to look at a seed or to feed another tool.
#include "support/random_chart.h"
#include "support/random_script.h"
#include "support/require.h"

#include <inttypes.h>
#include <stance/compiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: write-random [--large] FOLDER SEED [COUNT [WITHOUT [WITH]]]\n"
    "Writes SEED.chart, SEED.scenario and SEED.edited.chart for COUNT seeds from SEED on.\n"
    "With --large, the charts have 50 to 100 states.\n"
    "WITHOUT and WITH are masks of the features in tests/support/random_chart.h, such as 0x80000.\n";

enum { PATH_SIZE = 4096 };

static FILE *create(const char *folder, uint64_t seed, const char *ending)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%" PRIu64 "%s", folder, seed, ending);
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void put_and_free(FILE *file, char *text)
{
    fputs(text, file);
    free(text);
}

static void write_chart(const char *folder, const random_options *options)
{
    FILE *file = create(folder, options->seed, options->edit ? ".edited.chart" : ".chart");
    put_and_free(file, random_chart(options));
    fclose(file);
}

// Plays a script of its own, with one command a quarter of the way in and another halfway.
static void write_interrupted(FILE *file, const stance_chart *chart, uint64_t seed, const char *first,
                              const char *second)
{
    random_script script = random_script_for(chart, seed, RANDOM_ROUND);
    put_and_free(file, random_scenario_part(&script, 0, script.count / 4));
    fputs(first, file);
    put_and_free(file, random_scenario_part(&script, script.count / 4, script.count / 2));
    fputs(second, file);
    put_and_free(file, random_scenario_part(&script, script.count / 2, script.count));
    fputs("despawn\n", file);
}

static void write_scenarios(const char *folder, const random_options *options)
{
    char *text = random_chart(options);
    stance_chart *chart = stance_compile_memory(text, strlen(text), NULL, NULL);
    free(text);
    REQUIRE(chart);
    char reload[PATH_SIZE];
    snprintf(reload, sizeof reload, "reload \"%" PRIu64 ".edited.chart\"\n", options->seed);
    FILE *file = create(folder, options->seed, ".scenario");
    fputs("scenario \"plain\"\n", file);
    write_interrupted(file, chart, 3 * options->seed, "", "");
    fputs("scenario \"rollback\"\n", file);
    write_interrupted(file, chart, 3 * options->seed + 1, "save\n", "restore\n");
    fputs("scenario \"reload\"\n", file);
    write_interrupted(file, chart, 3 * options->seed + 2, "", reload);
    stance_chart_destroy(chart);
    fclose(file);
}

static uint64_t argument(int argc, char **argv, int index, uint64_t absent)
{
    return index < argc ? strtoull(argv[index], NULL, 0) : absent;
}

int main(int argc, char **argv)
{
    bool is_large = argc > 1 && strcmp(argv[1], "--large") == 0;
    argc -= is_large;
    argv += is_large;
    if (argc < 3) {
        fputs(usage, stderr);
        return 2;
    }
    for (uint64_t i = 0; i < argument(argc, argv, 3, 1); i++) {
        uint64_t seed = argument(argc, argv, 2, 0) + i;
        random_options options = is_large ? random_large_options_for(seed) : random_options_for(seed);
        options.features &= ~(unsigned)argument(argc, argv, 4, 0);
        options.features |= (unsigned)argument(argc, argv, 5, 0);
        seed_under_test = options.seed;
        write_chart(argv[1], &options);
        write_scenarios(argv[1], &options);
        options.edit = 1;
        write_chart(argv[1], &options);
    }
    return 0;
}
