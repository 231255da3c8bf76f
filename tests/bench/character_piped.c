// The C half of the contenders in other languages: it pipes each batch of inputs to a program that times
// itself.
#include "bench/measure.h"
#include "bench/workload.h"

#include "character_chart.h"

#include <fcntl.h>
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
} program;

static const char *xstate_missing(void)
{
    return system("node --input-type=module --eval 'import \"xstate\"' 2>/dev/null") == 0
               ? NULL
               : "node or its package xstate is not installed";
}

static void start_program(program *n, char *const *arguments)
{
    int down[2] = {0}, up[2] = {0};
    posix_spawn_file_actions_t actions;
    insist(pipe(down) == 0 && pipe(up) == 0 && posix_spawn_file_actions_init(&actions) == 0, "make pipes");
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    // No program may inherit this end, or this one would never see it closed.
    fcntl(down[1], F_SETFD, FD_CLOEXEC);
    insist(posix_spawnp(&n->process, arguments[0], &actions, NULL, arguments, environ) == 0,
           "start a contender");
    posix_spawn_file_actions_destroy(&actions);
    close(down[0]);
    close(up[1]);
    n->to = fdopen(down[1], "w");
    n->from = fdopen(up[0], "r");
    insist(n->to && n->from, "open pipes");
}

static void *create(char *const *arguments, const game *g)
{
    signal(SIGPIPE, SIG_IGN);
    program *n = must_allocate(1, sizeof *n);
    start_program(n, arguments);
    const uint32_t greeting[] = {(uint32_t)g->count,
                                 (uint32_t)CHARACTER_LAYER_LOWER_BODY,
                                 (uint32_t)CHARACTER_LAYER_UPPER_BODY,
                                 (uint32_t)CHARACTER_CLIP_IDLE,
                                 (uint32_t)CHARACTER_CLIP_RUN,
                                 (uint32_t)CHARACTER_CLIP_JUMP,
                                 (uint32_t)CHARACTER_CLIP_ATTACK,
                                 (uint32_t)CHARACTER_SIGNAL_ATTACK_HIT};
    insist(fwrite(greeting, sizeof greeting, 1, n->to) == 1, "write to a contender");
    return n;
}

static void tick(void *crowd, game *g)
{
    program *n = crowd;
    if (n->ticks++ == 0)
        n->batch = g->flags;
}

static double catch_up(void *crowd, game *g)
{
    program *n = crowd;
    double nanoseconds = 0;
    insist(fwrite(&n->ticks, sizeof n->ticks, 1, n->to) == 1 &&
               fwrite(n->batch, CHARACTER_FLAGS * g->count, n->ticks, n->to) == n->ticks &&
               fflush(n->to) == 0,
           "write to a contender");
    insist(fread(&nanoseconds, sizeof nanoseconds, 1, n->from) == 1 &&
               fread(g->actors, sizeof *g->actors, g->count, n->from) == g->count,
           "read from a contender");
    n->ticks = 0;
    return nanoseconds;
}

static void destroy(void *crowd)
{
    program *n = crowd;
    fclose(n->to);
    fclose(n->from);
    waitpid(n->process, NULL, 0);
    free(n);
}

static void *create_xstate(const workload *work, game *g)
{
    (void)work;
    return create((char *[]){"node", "tests/bench/character_xstate.mjs", NULL}, g);
}

#define CSHARP_PROGRAM BENCH_FOLDER "/dotnet/Bench/bin/Release/net8.0/Bench.dll"

static const char *csharp_missing(void)
{
    return access(CSHARP_PROGRAM, R_OK) == 0 ? NULL : "the .NET SDK is not installed";
}

static void *create_csharp(char *name, const workload *work, const game *g)
{
    char *styles[] = {[BY_COLUMNS] = "columns", [BY_SETTERS] = "setters", [BY_PREDICATES] = "predicates"};
    char path[] = CSHARP_PROGRAM;
    return create((char *[]){"dotnet", path, name, styles[work->style], NULL}, g);
}

static void *create_csharp_stance(const workload *work, game *g)
{
    return create_csharp("stance", work, g);
}

static void *create_csharp_switch(const workload *work, game *g)
{
    return create_csharp("switch", work, g);
}

static void *create_csharp_stateless(const workload *work, game *g)
{
    return create_csharp("stateless", work, g);
}

#define PIPED .tick = tick, .destroy = destroy, .catch_up = catch_up

const contender character_xstate = {
    "xstate", create_xstate, PIPED, .most_instances = 250, .most_work = 30000, .missing = xstate_missing};
const contender character_csharp_stance = {"csharp-stance", create_csharp_stance, PIPED,
                                           .missing = csharp_missing};
const contender character_csharp_switch = {"csharp-switch", create_csharp_switch, PIPED,
                                           .missing = csharp_missing};
const contender character_csharp_stateless = {
    "csharp-stateless",      create_csharp_stateless, PIPED,
    .most_instances = 10000, .most_work = 300000,     .missing = csharp_missing};
