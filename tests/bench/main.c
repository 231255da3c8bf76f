// The benchmark's command line.
#include "bench/measure.h"
#include "bench/race.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The switch comes first: the others are measured against it.
static const contender *const contenders[] = {&character_switch, &character_stance,  &fighter_switch,
                                              &fighter_stance,   &locomotion_switch, &locomotion_stance};

static bool run(const workload *work, const char *only, effort how, bool json)
{
    const contender *field[MOST_CONTENDERS] = {0};
    finish finishes[MOST_CONTENDERS];
    size_t count = 0;
    for (size_t i = 0; i < sizeof contenders / sizeof *contenders; i++) {
        if (contenders[i]->chart == work->chart && (!only || strcmp(only, contenders[i]->name) == 0))
            field[count++] = contenders[i];
    }
    race(work, field, count, how, finishes);
    bool agree = true;
    for (size_t i = 0; i < count; i++) {
        printf(json ? "{\"workload\":\"%s\",\"contender\":\"%s\",\"ns\":%.3f,\"ratio\":%.3f,\"hash\":\"%"
                      "016" PRIx64 "\"}\n"
                    : "%-12s %-10s %10.2f ns %8.2fx  %016" PRIx64 "\n",
               work->name, field[i]->name, finishes[i].nanoseconds,
               finishes[i].nanoseconds / finishes[0].nanoseconds, finishes[i].hash);
        if (!finishes[i].agrees)
            fprintf(stderr, "bench: %s: the hash of %s differs\n", work->name, field[i]->name);
        agree &= finishes[i].agrees;
    }
    fflush(stdout);
    return agree;
}

int main(int argc, char **argv)
{
    effort how = {11, 3000000};
    bool json = false, agree = true;
    const char *only = NULL;
    int first = 1;
    for (; first < argc && argv[first][0] == '-'; first++) {
        if (strcmp(argv[first], "--quick") == 0)
            how = (effort){5, 1200000};
        else if (strcmp(argv[first], "--json") == 0)
            json = true;
        else if (strcmp(argv[first], "--only") == 0 && first + 1 < argc)
            only = argv[++first];
        else
            require(false, "read the options: [--quick] [--json] [--only CONTENDER] [WORKLOAD...]");
    }
    for (size_t i = 0; first == argc && i < workload_count; i++)
        agree &= run(&workloads[i], only, how, json);
    for (int i = first; i < argc; i++) {
        require(workload_named(argv[i]) != NULL, "find that workload");
        agree &= run(workload_named(argv[i]), only, how, json);
    }
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
