// How compiling and ticking scale with the number of states and of timers.
#include "bench/measure.h"
#include "bench/scaling.h"
#include "bench/stance_crowd.h"

#include <stance/compiler.h>

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { STATES_A_ROOM = 50, FEW_STATES = 50, SOME_STATES = 5000, MANY_STATES = 50000 };

typedef struct {
    char *bytes;
    size_t size;
} text;

// A ring of states, each with a clip and a transition. An event leads on to the next room.
static void write_room(FILE *out, int room, int rooms, const char *lines)
{
    static const char *const triggers[] = {"when moving", "after 200ms", "when not moving and depth > 2",
                                           "on knock"};
    fprintf(out, "  state room%d {\n    on leave -> room%d\n%s", room, (room + 1) % rooms, lines);
    for (int i = 1; i < STATES_A_ROOM; i++)
        fprintf(out, "    state step%d { entry play %s; %s -> step%d }\n", i, i % 2 ? "idle" : "run",
                triggers[i % 4], i % (STATES_A_ROOM - 1) + 1);
    fputs("  }\n", out);
}

// The character's legs, beside rooms that only the event `leave` leads into. Each room also has these lines.
static text write_chart(int inactive_states, const char *lines)
{
    text chart = {0};
    FILE *out = open_memstream(&chart.bytes, &chart.size);
    insist(out != NULL, "allocate memory");
    fputs("predicate airborne, moving, attacking\ninput depth: int\nevent knock, leave\n"
          "clip idle, run 1s loop\nclip jump 500ms\n"
          "chart maze {\n"
          "  state grounded {\n"
          "    when airborne -> jumping\n"
          "    on leave -> room0\n"
          "    state idle { entry play idle; when moving -> run }\n"
          "    state run { entry play run; when not moving -> idle }\n"
          "  }\n"
          "  state jumping { entry play jump; when not airborne -> grounded }\n",
          out);
    for (int room = 0, rooms = inactive_states / STATES_A_ROOM; room < rooms; room++)
        write_room(out, room, rooms, lines);
    fputs("}\n", out);
    insist(fclose(out) == 0, "allocate memory");
    return chart;
}

typedef struct {
    size_t now, peak;
} usage;

static void *allocate_counted(void *context, size_t size)
{
    usage *used = context;
    used->now += size;
    used->peak = used->now > used->peak ? used->now : used->peak;
    return malloc(size);
}

static void release_counted(void *context, void *block, size_t size)
{
    ((usage *)context)->now -= size;
    free(block);
}

static double time_compile(text source, usage *used)
{
    stance_allocator allocator = {allocate_counted, release_counted, used};
    stance_compile_options options = {.size = sizeof options, .allocator = &allocator};
#ifdef __GLIBC__
    // Otherwise malloc keeps the small chart's pages between rounds, and only the large one pays for its own.
    malloc_trim(0);
#endif
    double start = thread_nanoseconds();
    stance_chart *chart = stance_compile_memory(source.bytes, source.size, &options, NULL);
    double spent = thread_nanoseconds() - start;
    insist(chart != NULL, "compile a large chart");
    stance_chart_destroy(chart);
    return spent;
}

void measure_compile(results *all, effort how)
{
    static const char *const names[] = {"compile-5000", "compile-50000"};
    text sources[] = {write_chart(SOME_STATES, ""), write_chart(MANY_STATES, "")};
    usage used[2] = {{0}};
    double times[2][MOST_ROUNDS];
    how.rounds = how.rounds / 2 + 1; // these are long ones
    for (size_t round = 0; round < how.rounds; round++) {
        for (size_t i = 0; i < 2; i++)
            times[i][round] = time_compile(sources[i], &used[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        double time = median(times[i], how.rounds);
        results_add(
            all, (row){names[i], "stance", time, time / median(times[0], how.rounds), .bytes = used[i].peak});
        free(sources[i].bytes);
    }
}

static void *create_maze(int inactive_states, const workload *work, game *g)
{
    text source = write_chart(inactive_states, "    when moving { raise knock }\n"
                                               "    when remaining <= 100ms -> step1\n"
                                               "    when elapsed >= depth * 1s -> step2\n");
    stance_chart *chart = stance_compile_memory(source.bytes, source.size, NULL, NULL);
    free(source.bytes);
    return stance_crowd_create(chart, work, g);
}

static void *create_small_maze(const workload *work, game *g)
{
    return create_maze(FEW_STATES, work, g);
}

static void *create_large_maze(const workload *work, game *g)
{
    return create_maze(MANY_STATES, work, g);
}

void measure_inactive(results *all, effort how)
{
    static const char *const names[] = {"inactive-50", "inactive-50000"};
    // Ids are hashes of names, so the character's way of handing inputs over fits these charts too.
    contender small = character_stance, large = character_stance;
    small.create = create_small_maze;
    large.create = create_large_maze;
    finish finishes[2];
    race(workload_named("columns"), (const contender *[]){&small, &large}, 2, how, finishes);
    insist(finishes[1].agrees, "get one hash with few and with many inactive states");
    for (size_t i = 0; i < 2; i++)
        results_add(all, row_of(names[i], "stance", &finishes[i], &finishes[0]));
}

// One state, with a timer for each of the first `count` milliseconds, in no order.
static stance_chart *compile_timers(int count)
{
    enum { SHUFFLING_PRIME = 7919 };
    text source = {0};
    FILE *out = open_memstream(&source.bytes, &source.size);
    insist(out != NULL, "allocate memory");
    fputs("var fired: int\nchart clockwork {\n  state wound {\n", out);
    for (int i = 0; i < count; i++)
        fprintf(out, "    after %dms { fired += 1 }\n", 1 + i * SHUFFLING_PRIME % count);
    fputs("  }\n}\n", out);
    insist(fclose(out) == 0, "allocate memory");
    stance_chart *chart = stance_compile_memory(source.bytes, source.size, NULL, NULL);
    insist(chart != NULL, "compile a chart with many timers");
    free(source.bytes);
    return chart;
}

// Returns the time for each timer, from entering the state until the last has fired.
static double time_timers(const stance_chart *chart, int count)
{
    stance_group *group = stance_group_create(chart, NULL, NULL);
    stance_instance instance = stance_spawn(group, NULL);
    double start = thread_nanoseconds();
    for (stance_time left = count * STANCE_MILLISECOND; left > 0; left -= TICK)
        stance_tick(group, TICK);
    double spent = thread_nanoseconds() - start;
    int32_t fired = 0;
    stance_get_int(instance, stance_id_of("fired"), &fired);
    insist(fired == count, "fire every timer");
    stance_group_destroy(group);
    return spent / count;
}

void measure_timers(results *all, effort how)
{
    static const char *const names[] = {"timers-300", "timers-30000"};
    static const int counts[] = {300, 30000};
    stance_chart *charts[] = {compile_timers(counts[0]), compile_timers(counts[1])};
    double times[2][MOST_ROUNDS];
    how.rounds = how.rounds / 4 + 2;
    for (size_t round = 0; round < how.rounds; round++) {
        for (size_t i = 0; i < 2; i++)
            times[i][round] = time_timers(charts[i], counts[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        double time = median(times[i], how.rounds);
        results_add(all, (row){names[i], "stance", time, .ratio = time / median(times[0], how.rounds)});
        stance_chart_destroy(charts[i]);
    }
}
