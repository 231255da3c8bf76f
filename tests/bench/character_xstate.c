// The XState contender's C half: it pipes each batch of inputs to `character_xstate.mjs`, which times itself.
#include "bench/measure.h"
#include "bench/workload.h"

#include "character_chart.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct {
    pid_t process;
    FILE *to, *from;
    const bool *batch; // the flags of its first tick, after which the others lie
    uint32_t ticks;
} node;

static const char *missing(void)
{
    return system("node --input-type=module --eval 'import \"xstate\"' 2>/dev/null") == 0
               ? NULL
               : "node or its package xstate is not installed";
}

static void start_node(node *n)
{
    int down[2] = {0}, up[2] = {0};
    posix_spawn_file_actions_t actions;
    insist(pipe(down) == 0 && pipe(up) == 0 && posix_spawn_file_actions_init(&actions) == 0, "make pipes");
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, down[1]);
    char *arguments[] = {"node", "tests/bench/character_xstate.mjs", NULL};
    insist(posix_spawnp(&n->process, arguments[0], &actions, NULL, arguments, environ) == 0, "start node");
    posix_spawn_file_actions_destroy(&actions);
    close(down[0]);
    close(up[1]);
    n->to = fdopen(down[1], "w");
    n->from = fdopen(up[0], "r");
    insist(n->to && n->from, "open pipes");
}

static void *create(const workload *work, game *g)
{
    (void)work;
    signal(SIGPIPE, SIG_IGN);
    node *n = must_allocate(1, sizeof *n);
    start_node(n);
    const uint32_t greeting[] = {(uint32_t)g->count,
                                 (uint32_t)CHARACTER_LAYER_LOWER_BODY,
                                 (uint32_t)CHARACTER_LAYER_UPPER_BODY,
                                 (uint32_t)CHARACTER_CLIP_IDLE,
                                 (uint32_t)CHARACTER_CLIP_RUN,
                                 (uint32_t)CHARACTER_CLIP_JUMP,
                                 (uint32_t)CHARACTER_CLIP_ATTACK,
                                 (uint32_t)CHARACTER_SIGNAL_ATTACK_HIT};
    insist(fwrite(greeting, sizeof greeting, 1, n->to) == 1, "write to node");
    return n;
}

static void tick(void *crowd, game *g)
{
    node *n = crowd;
    if (n->ticks++ == 0)
        n->batch = g->flags;
}

static double catch_up(void *crowd, game *g)
{
    node *n = crowd;
    double nanoseconds = 0;
    insist(fwrite(&n->ticks, sizeof n->ticks, 1, n->to) == 1 &&
               fwrite(n->batch, CHARACTER_FLAGS * g->count, n->ticks, n->to) == n->ticks &&
               fflush(n->to) == 0,
           "write to node");
    insist(fread(&nanoseconds, sizeof nanoseconds, 1, n->from) == 1 &&
               fread(g->actors, sizeof *g->actors, g->count, n->from) == g->count,
           "read from node");
    n->ticks = 0;
    return nanoseconds;
}

static void destroy(void *crowd)
{
    node *n = crowd;
    fclose(n->to);
    fclose(n->from);
    waitpid(n->process, NULL, 0);
    free(n);
}

const contender character_xstate = {.name = "xstate",
                                    .create = create,
                                    .tick = tick,
                                    .destroy = destroy,
                                    .most_instances = 250,
                                    .most_work = 30000,
                                    .catch_up = catch_up,
                                    .missing = missing};
