// What groups cost in memory, to start, to ask, and to snapshot and restore, and how they scale on threads.
#include "bench/measure.h"
#include "bench/scaling.h"
#include "bench/stance_crowd.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static stance_stats stats_in_play(const char *workload_name)
{
    const workload *work = workload_named(workload_name);
    runner crowd;
    stance_stats stats;
    runner_start(&crowd, work->stance, work, work->count);
    stance_group_stats(((stance_crowd *)crowd.crowd)->group, &stats, sizeof stats);
    runner_stop(&crowd);
    return stats;
}

void measure_bytes(results *all, effort how)
{
    (void)how;
    results_add(all, (row){"hero-bytes", "stance", .count = stats_in_play("hero-100").instance_bytes,
                           .unit = "bytes"});
    results_add(
        all, (row){"group-bytes", "stance", .count = (double)stats_in_play("single").bytes, .unit = "bytes"});
}

// A frame can be timed only once in a run, so each counts with the least of its times in identical runs.
void measure_first_tick(results *all, effort how)
{
    enum { FRAMES = 300 };
    const workload *work = workload_named("hero-10000");
    double least[FRAMES];
    for (size_t run = 0; run <= how.rounds / 4; run++) {
        runner crowd;
        runner_spawn(&crowd, work->stance, work, work->count);
        for (size_t frame = 0; frame < FRAMES; frame++) {
            double time = runner_run(&crowd, 1) / (double)work->count;
            least[frame] = run ? fmin(least[frame], time) : time;
        }
        runner_stop(&crowd);
    }
    double later = median(least + 1, FRAMES - 1);
    results_add(all, (row){"later-tick", "stance", later, 1, .instances = work->count});
    results_add(all, (row){"first-tick", "stance", least[0], least[0] / later, .instances = work->count});
}

// Returns the time of one query.
static double time_queries(const stance_instance *heroes, size_t count, size_t repeats)
{
    enum { QUERIES = 4 };
    const stance_id dead = stance_id_of("body.dead"), hitbox = stance_id_of("hitbox"),
                    body = stance_id_of("body"), whim = stance_id_of("whim");
    size_t strikes = 0, corpses = 0;
    double progress = 0, start = thread_nanoseconds();
    for (size_t i = 0; i < repeats; i++) {
        for (const stance_instance *hero = heroes; hero < heroes + count; hero++) {
            corpses += stance_in(*hero, dead);
            strikes += stance_during(*hero, hitbox);
            progress += stance_progress(*hero, body);
            insist(stance_get_int(*hero, whim, &(int32_t){0}) == STANCE_OK, "read a hero's var");
        }
    }
    double time = (thread_nanoseconds() - start) / (double)(QUERIES * count * repeats);
    insist(progress > 0 && corpses + strikes < count * repeats, "get answers from the heroes");
    return time;
}

void measure_queries(results *all, effort how)
{
    const workload *work = workload_named("hero-100");
    const size_t ticks = ticks_for(how.work, work->count);
    double frame = INFINITY, query = INFINITY;
    runner crowd;
    runner_start(&crowd, work->stance, work, work->count);
    for (size_t round = 0; round < how.rounds; round++) {
        frame = fmin(frame, runner_run(&crowd, ticks) / (double)(ticks * work->count));
        query = fmin(query, time_queries(((stance_crowd *)crowd.crowd)->instances, work->count, ticks));
    }
    runner_stop(&crowd);
    results_add(all, (row){"query-frame", "stance", frame, 1, .instances = work->count});
    results_add(all, (row){"query", "stance", query, query / frame, .instances = work->count});
}

typedef enum { COPY, SNAPSHOT, RESTORE, COPY_KINDS } copy_kind;

typedef struct {
    stance_group *group;
    void *snapshot, *spare;
    size_t size;
} rollback;

static bool copy_once(rollback *r, copy_kind kind)
{
    // Through a volatile pointer, so that the compiler cannot drop a copy that nobody reads.
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    if (kind == COPY)
        return copy(r->spare, r->snapshot, r->size) != NULL;
    if (kind == SNAPSHOT)
        return stance_group_snapshot(r->group, r->snapshot, r->size, &r->size, STANCE_SNAPSHOT_TRUSTED) ==
               STANCE_OK;
    return stance_group_restore(r->group, r->snapshot, r->size, STANCE_SNAPSHOT_TRUSTED) == STANCE_OK;
}

static double time_copies(rollback *r, copy_kind kind, size_t repeats)
{
    double start = thread_nanoseconds();
    for (size_t i = 0; i < repeats; i++)
        insist(copy_once(r, kind), "snapshot and restore a group");
    return (thread_nanoseconds() - start) / (double)repeats;
}

void measure_snapshot(results *all, effort how)
{
    const workload *work = workload_named("columns");
    runner crowd;
    runner_start(&crowd, &character_stance, work, work->count);
    rollback r = {.group = ((stance_crowd *)crowd.crowd)->group};
    stance_group_snapshot(r.group, NULL, 0, &r.size, STANCE_SNAPSHOT_TRUSTED);
    r.snapshot = must_allocate(r.size, 1);
    r.spare = must_allocate(r.size, 1);
    time_copies(&r, SNAPSHOT, 1);
    time_copies(&r, COPY, 1);

    double times[COPY_KINDS][MOST_ROUNDS];
    for (size_t round = 0; round < how.rounds; round++) {
        for (copy_kind kind = COPY; kind < COPY_KINDS; kind++)
            times[kind][round] =
                time_copies(&r, kind, ticks_for(how.work, work->count)) / (double)work->count;
    }
    static const char *const names[][2] = {
        {"snapshot", "memcpy"}, {"snapshot", "stance"}, {"restore", "stance"}};
    for (copy_kind kind = COPY; kind < COPY_KINDS; kind++) {
        double time = median(times[kind], how.rounds);
        results_add(all, (row){names[kind][0], names[kind][1], time, time / median(times[COPY], how.rounds),
                               .instances = work->count, .bytes = r.size / work->count});
    }
    free(r.snapshot);
    free(r.spare);
    runner_stop(&crowd);
}

enum { CACHE_LINE = 64 };

typedef struct {
    _Alignas(CACHE_LINE) runner crowd;
    size_t ticks;
} job;

static void *run_job(void *context)
{
    job *j = context;
    runner_run(&j->crowd, j->ticks);
    return NULL;
}

static double time_jobs(job *jobs, bool together)
{
    double start = wall_nanoseconds();
    if (together) {
        pthread_t second;
        insist(pthread_create(&second, NULL, run_job, &jobs[1]) == 0, "start a thread");
        run_job(&jobs[0]);
        pthread_join(second, NULL);
    } else {
        run_job(&jobs[0]);
        run_job(&jobs[1]);
    }
    return wall_nanoseconds() - start;
}

void measure_threads(results *all, effort how)
{
    static const char *const names[] = {"threads-1", "threads-2"};
    enum { LONGER = 4 }; // than other rounds, so that starting the thread does not count for much
    const workload *work = workload_named("columns");
    job jobs[2];
    for (size_t i = 0; i < 2; i++) {
        runner_start(&jobs[i].crowd, &character_stance, work, work->count);
        jobs[i].ticks = LONGER * ticks_for(how.work, work->count);
    }
    double times[2][MOST_ROUNDS];
    for (size_t round = 0; round < how.rounds; round++) {
        for (size_t i = 0; i < 2; i++)
            times[i][round] = time_jobs(jobs, i == 1) / (double)(2 * jobs[0].ticks * work->count);
    }
    uint64_t hash = runner_stop(&jobs[0].crowd);
    insist(runner_stop(&jobs[1].crowd) == hash, "get one hash from both threads");
    for (size_t i = 0; i < 2; i++) {
        double time = median(times[i], how.rounds);
        results_add(all, (row){names[i], "stance", time, time / median(times[0], how.rounds),
                               .instances = 2 * work->count, .hash = hash});
    }
}
