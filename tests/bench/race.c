// Warms contenders up, times their rounds in turn, and compares their hashes.
#include "bench/race.h"

#include "bench/measure.h"

#include <stdlib.h>

enum { FEWEST_TICKS = 4 };

static size_t at_most(size_t value, size_t limit)
{
    return limit && limit < value ? limit : value;
}

size_t ticks_for(size_t work, size_t count)
{
    return work / count > FEWEST_TICKS ? work / count : FEWEST_TICKS;
}

void runner_start(runner *r, const contender *who, const workload *work, size_t count)
{
    *r = (runner){.who = who,
                  .game = {.actors = must_allocate(count, sizeof(actor)), .count = count},
                  .script = script_create(work, count)};
    r->crowd = who->create(work, &r->game);
    // Every flag starts false. After one and a half periods, 47.5% are true, of the 50% that they tend to.
    runner_run(r, work->period * 3 / 2);
}

double runner_run(runner *r, size_t ticks)
{
    double spent = 0;
    for (size_t batch; ticks; ticks -= batch) {
        batch = at_most(ticks, r->script.most_ticks);
        script_write_batch(&r->script, batch);
        double start = thread_nanoseconds();
        for (size_t tick = 0; tick < batch; tick++) {
            script_show(&r->script, tick, &r->game);
            r->who->tick(r->crowd, &r->game);
        }
        spent += r->who->catch_up ? r->who->catch_up(r->crowd, &r->game) : thread_nanoseconds() - start;
    }
    return spent;
}

uint64_t runner_stop(runner *r)
{
    uint64_t hash = game_hash(&r->game);
    r->who->destroy(r->crowd);
    script_destroy(&r->script);
    free(r->game.actors);
    return hash;
}

// The hash that a contender has when it has run as far as a game that was cut down to size.
static uint64_t replay(const contender *who, const workload *work, const game *like)
{
    runner r;
    runner_start(&r, who, work, like->count);
    runner_run(&r, like->tick - r.game.tick);
    return runner_stop(&r);
}

void race(const workload *work, const contender *const *field, size_t count, effort how, finish *finishes)
{
    runner runners[MOST_CONTENDERS];
    double times[MOST_CONTENDERS][1 + MOST_ROUNDS];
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
        const game *g = &runners[i].game, *first = &runners[0].game;
        size_t bytes = field[i]->instance_bytes ? field[i]->instance_bytes(runners[i].crowd) : 0;
        finishes[i] =
            (finish){median(times[i] + 1, how.rounds), g->count, bytes, runner_stop(&runners[i]), false};
        bool same_inputs = g->count == first->count && g->tick == first->tick;
        finishes[i].agrees = finishes[i].hash == (same_inputs ? finishes[0].hash : replay(field[0], work, g));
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
                 .hash = own->hash};
}
