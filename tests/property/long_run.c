// Prints one hash of everything that a long run of random charts reports, poses and saves. It needs the
// runtime alone, so it builds for any target. Several threads run groups of the same charts at once, and must
// agree.
//
//     long-run FOLDER COUNT    reads the tables FOLDER/1.chartb to FOLDER/COUNT.chartb
#include "support/random_player.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CHARTS = 1000, THREADS = 2, SCRIPTS = 4, BUFFER_SIZE = 1 << 16, PATH_SIZE = 4096 };

typedef struct run {
    stance_chart *const *charts;
    int count;
    uint64_t hash;
    bool has_failed;
} run;

static void add_bytes(run *run, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        run->hash = (run->hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
}

static void add_saved_state(run *run, stance_instance instance)
{
    unsigned char bytes[BUFFER_SIZE];
    size_t size = 0;
    run->has_failed |= stance_snapshot(instance, bytes, sizeof bytes, &size, 0) != STANCE_OK;
    add_bytes(run, bytes, run->has_failed ? 0 : size);
    run->has_failed |= stance_save(instance, bytes, sizeof bytes, &size, 0) != STANCE_OK;
    add_bytes(run, bytes, run->has_failed ? 0 : size);
}

static void *play_every_chart(void *context)
{
    run *run = context;
    for (int i = 0; i < run->count; i++) {
        random_player player;
        player_open(&player, run->charts[i], 0, i % 2 ? PLAYER_EVERY_REPORT : STANCE_REPORTS_DEFAULT);
        player.cuts = random_stream((uint64_t)i, 0);
        for (uint64_t variation = 0; variation < SCRIPTS && !player.has_looped; variation++) {
            random_script script = random_script_for(run->charts[i], (uint64_t)i * SCRIPTS + variation,
                                                     variation % 2 ? RANDOM_DRIFTING : RANDOM_ROUND);
            player_play(&player, &script, 0, script.count);
            add_saved_state(run, player.instance);
        }
        const char *log = transcript_text(&player.log);
        add_bytes(run, log, player.log.size);
        player_close(&player);
    }
    return NULL;
}

static stance_chart *load_table(const char *folder, int seed)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%d.chartb", folder, seed);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    unsigned char bytes[BUFFER_SIZE];
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return stance_chart_load(bytes, size, NULL, NULL);
}

static int fail(const char *message)
{
    fprintf(stderr, "long-run: %s\n", message);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static stance_chart *charts[MAX_CHARTS];
    int count = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MAX_CHARTS)
        return fail("give a folder and a count of tables");
    for (int i = 0; i < count; i++) {
        charts[i] = load_table(argv[1], i + 1);
        if (!charts[i])
            return fail("a table does not load");
    }
    pthread_t threads[THREADS];
    run runs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        runs[i] = (run){.charts = charts, .count = count};
        if (pthread_create(&threads[i], NULL, play_every_chart, &runs[i]) != 0)
            return fail("a thread does not start");
    }
    bool all_agree = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        all_agree &= !runs[i].has_failed && runs[i].hash == runs[0].hash;
    }
    for (int i = 0; i < count; i++)
        stance_chart_destroy(charts[i]);
    printf("%016" PRIx64 "\n", runs[0].hash);
    return all_agree ? EXIT_SUCCESS : fail("a call was refused, or the threads disagree");
}
