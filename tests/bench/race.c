// Warms contenders up, times their rounds in turn, and compares what they did.
#include "bench/race.h"

#include "bench/counting.h"
#include "bench/measure.h"

#include <stdlib.h>

enum {
    FEWEST_TICKS = 4,
    PLAYERS_WARM_TICKS = 300,
    MOST_PLAYERS_WORK = 200000 // instance-ticks a round: players, and their poses, take long
};

static size_t at_most(size_t value, size_t limit)
{
    return limit && limit < value ? limit : value;
}

size_t ticks_for(size_t work, size_t count)
{
    return work / count > FEWEST_TICKS ? work / count : FEWEST_TICKS;
}

void runner_spawn(runner *r, const contender *who, const workload *work, size_t count)
{
    *r = (runner){.who = who,
                  .game = {.actors = must_allocate(count, sizeof(actor)),
                           .count = count,
                           .time_scale = who->is_slowed ? SLOW_MOTION : 1},
                  .script = script_create(work, count)};
    r->crowd = who->create(work, &r->game);
}

void runner_start(runner *r, const contender *who, const workload *work, size_t count)
{
    runner_spawn(r, who, work, count);
    // Every flag starts false. After one and a half periods, 47.5% are true, of the 50% that they tend to.
    runner_run(r, work->source == PLAYERS ? PLAYERS_WARM_TICKS : work->period * 3 / 2);
}

// With one instance this loop is part of every contender's time, so it is kept short.
static void run_frames(runner *r, size_t ticks)
{
    void (*tick)(void *, game *) = r->who->tick;
    game *g = &r->game;
    g->tick += (uint32_t)ticks;
    g->controls = r->script.controls;
    for (const float *dt = r->script.dts, *end = dt + ticks; dt < end; dt++, g->controls += g->count) {
        g->dt = *dt;
        tick(r->crowd, g);
    }
}

static void run_batch(runner *r, size_t ticks)
{
    if (r->script.players) {
        run_frames(r, ticks);
        return;
    }
    for (size_t tick = 0; tick < ticks; tick++) {
        script_show(&r->script, tick, &r->game);
        r->who->tick(r->crowd, &r->game);
    }
}

double runner_run(runner *r, size_t ticks)
{
    double spent = 0;
    for (size_t batch; ticks; ticks -= batch) {
        batch = at_most(ticks, r->script.most_ticks);
        script_write_batch(&r->script, batch);
        double start = thread_nanoseconds();
        run_batch(r, batch);
        spent += r->who->catch_up ? r->who->catch_up(r->crowd, &r->game) : thread_nanoseconds() - start;
    }
    return spent;
}

void runner_count(runner *r, size_t ticks)
{
    for (size_t batch; ticks; ticks -= batch) {
        batch = at_most(ticks, r->script.most_ticks);
        script_write_batch(&r->script, batch);
        toggle_counting();
        run_batch(r, batch);
        toggle_counting();
    }
}

uint64_t runner_stop(runner *r)
{
    uint64_t hash = game_hash(&r->game);
    r->who->destroy(r->crowd);
    script_destroy(&r->script);
    free(r->game.actors);
    return hash;
}

// Whether a runner that has stopped did what the first one did. If the two had other inputs, the first runs
// again.
static void compare(finish *own, const runner *stopped, const finish *first, const runner *first_stopped)
{
    const game *g = &stopped->game, *expected = &first_stopped->game;
    contender twin = *first_stopped->who;
    uint64_t hash = first->hash;
    runner again;
    if (g->count != expected->count || g->tick != expected->tick || g->time_scale != expected->time_scale) {
        twin.is_slowed = stopped->who->is_slowed;
        runner_spawn(&again, &twin, stopped->script.work, g->count);
        runner_run(&again, g->tick);
        hash = runner_stop(&again);
        expected = &again.game;
    }
    own->difference = totals_difference(&expected->totals, &g->totals, twin.random_clips);
    own->agrees = own->hash == hash && own->difference <= twin.tolerance;
}

void race(const workload *work, const contender *const *field, size_t count, effort how, finish *finishes)
{
    runner runners[MOST_CONTENDERS];
    double times[MOST_CONTENDERS][1 + MOST_ROUNDS];
    if (work->source == PLAYERS)
        how.work = at_most(how.work, MOST_PLAYERS_WORK);
    for (size_t i = 0; i < count; i++)
        runner_start(&runners[i], field[i], work, at_most(work->count, field[i]->most_instances));
    // Round 0 does not count: it warms up the caches, the queues and a JIT compiler.
    for (size_t round = 0; round <= how.rounds; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round + turn) % count, instances = runners[i].game.count;
            size_t ticks = ticks_for(at_most(how.work, field[i]->most_work), instances);
            times[i][round] = runner_run(&runners[i], ticks) / (double)(ticks * instances);
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t bytes = field[i]->instance_bytes ? field[i]->instance_bytes(runners[i].crowd) : 0;
        finishes[i] = (finish){.nanoseconds = median(times[i] + 1, how.rounds),
                               .instances = runners[i].game.count,
                               .instance_bytes = bytes,
                               .hash = runner_stop(&runners[i])};
        compare(&finishes[i], &runners[i], &finishes[0], &runners[0]);
    }
}

row row_of(const char *workload_name, const char *contender_name, const finish *own, const finish *first)
{
    return (row){.workload = workload_name,
                 .contender = contender_name,
                 .nanoseconds = own->nanoseconds,
                 .ratio = own->nanoseconds / first->nanoseconds,
                 .instances = own->instances,
                 .bytes = own->instance_bytes,
                 .hash = own->hash,
                 .difference = own->difference};
}
