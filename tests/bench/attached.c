// What a frame costs while the debugger watches one of 10,000 instances.
//
// The game talks over a real socket. The debugger's end runs between the frames, untimed, as it would in a
// process of its own.
#include "bench/measure.h"
#include "bench/scaling.h"
#include "bench/stance_crowd.h"
#include "debugger/debugger.h"
#include "system/socket.h"

#include <stance/attach.h>

#include <stdlib.h>

#define SECRET "000000000000000000000000111111111111111111111111"

enum { FRAME_MILLISECONDS = 16, FRAMES_IN_A_ROUND = 64, PATIENCE = 1000 };

typedef struct {
    debugger server;
    game_connection *game;
    page *page;
    system_socket socket;
    stance_debugger *attached;
    size_t recorded; // the bytes that the page has been sent
} debug_link;

static void serve_frame(debug_link *link)
{
    char block[1 << 16];
    size_t size, sent = 0;
    insist(system_receive(link->socket, block, sizeof block, &size), "receive from the game");
    game_receive(&link->server, link->game, block, size);
    debugger_advance(&link->server, link->server.now + FRAME_MILLISECONDS);
    const char *waiting = outbox_waiting(&link->game->output, &size);
    insist(!link->game->is_closing && (!size || system_send(link->socket, waiting, size, &sent)),
           "send to the game");
    link->game->output.sent += sent;
    outbox_waiting(&link->page->output, &size);
    link->page->output.sent += size;
    link->recorded += size;
}

static void attach(debug_link *link, stance_group *group)
{
    static const char upgraded[] = "HTTP/1.1 101 \r\n\r\n";
    char text[URL_SIZE + 256];
    size_t size = 0;
    link->server.address = (debugger_address){0, SECRET};
    system_socket listener = system_listen(&link->server.address.port);
    snprintf(text, sizeof text, "http://127.0.0.1:%u/" SECRET "/", (unsigned)link->server.address.port);
    link->attached = stance_debugger_create(
        &(stance_debugger_options){sizeof(stance_debugger_options), .url = text}, NULL);
    stance_debugger_add_group(link->attached, group, NULL);
    stance_debugger_update(link->attached);
    system_wait_for_sockets(&(system_awaited){listener, false}, 1, PATIENCE);
    link->socket = system_accept(listener);
    system_close_socket(listener);
    stance_debugger_update(link->attached);
    system_wait_for_sockets(&(system_awaited){link->socket, false}, 1, PATIENCE);
    insist(system_receive(link->socket, text, sizeof text, &size) && size &&
               system_send(link->socket, upgraded, sizeof upgraded - 1, &size) &&
               debugger_start(&link->server, NULL, 0),
           "let the game attach");
    link->game = game_open(&link->server);
    link->page = page_open(&link->server);
    for (int i = 0; i < PATIENCE && !link->game->groups.count; i++) {
        serve_frame(link);
        stance_debugger_update(link->attached);
    }
    snprintf(text, sizeof text, "{\"do\":\"watch\",\"game\":1,\"group\":1,\"handle\":%.0f}",
             (double)stance_handle_at(group, 0));
    insist(!pass_command(&link->server, text, strlen(text)), "watch an instance");
}

static double time_frames(runner *crowd, debug_link *link)
{
    double spent = 0;
    for (size_t frame = 0; frame < FRAMES_IN_A_ROUND; frame++) {
        spent += runner_run(crowd, 1);
        double start = thread_nanoseconds();
        stance_debugger_update(link ? link->attached : NULL);
        spent += thread_nanoseconds() - start;
        if (link)
            serve_frame(link);
    }
    return spent / FRAMES_IN_A_ROUND;
}

static void measure_on(results *all, effort how, const char *workload_name, const char *row_name)
{
    const workload *work = workload_named(workload_name);
    debug_link *link = must_allocate(1, sizeof *link);
    runner alone, watched;
    runner_start(&alone, work->stance, work, work->count);
    runner_start(&watched, work->stance, work, work->count);
    attach(link, ((stance_crowd *)watched.crowd)->group);
    double times[MOST_ROUNDS], ratios[MOST_ROUNDS];
    for (size_t round = 0; round < how.rounds; round++) {
        double plain = time_frames(&alone, NULL);
        link->recorded = 0;
        times[round] = time_frames(&watched, link);
        ratios[round] = times[round] / plain;
        insist(link->recorded > FRAMES_IN_A_ROUND * strlen("tick 1f"), "get the recording");
    }
    stance_debugger_destroy(link->attached);
    system_close_socket(link->socket);
    debugger_end(&link->server);
    free(link);
    insist(runner_stop(&alone) == runner_stop(&watched), "get one hash with and without the debugger");
    results_add(all, (row){row_name, "stance", median(times, how.rounds) / (double)work->count,
                           median(ratios, how.rounds), .instances = work->count});
}

void measure_attached(results *all, effort how)
{
    measure_on(all, how, "hero-10000", "attached-hero");
    measure_on(all, how, "columns", "attached-columns");
}
