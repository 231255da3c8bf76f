// Serves the debugger with libmicrohttpd, on one thread.
#include "debugger/debugger.h"

#include "system/clock.h"
#include "system/socket.h"

#include <microhttpd.h>
#include <stdlib.h>

enum {
    CONNECTION_LIMIT = 60, // what `select` can wait for on Windows
    IDLE_SECONDS = 10,
    // The library cannot wait for the games' sockets too, so they are looked at this often.
    GAME_MILLISECONDS = 8,
    QUIET_MILLISECONDS = 50,
    BLOCK_SIZE = 64 << 10,
    BLOCKS_IN_A_TURN = 16
};

typedef struct request {
    arena memory;
    buffer body;
} request;

typedef struct event_stream {
    debugger *d;
    page *to;
} event_stream;

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// The URL is a secret, so it must not leave in a Referer, and nothing may be kept or framed.
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    if (type) {
        MHD_add_response_header(response, "Content-Type", type);
        MHD_add_response_header(response, "Cache-Control", "no-store");
        MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
        MHD_add_response_header(response, "Content-Security-Policy", "frame-ancestors 'none'");
    }
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, route answer)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(answer.size, (void *)answer.text, MHD_RESPMEM_MUST_COPY);
    if (response && answer.allows_origin)
        MHD_add_response_header(response, "Access-Control-Allow-Origin", header_of(connection, "Origin"));
    if (response && answer.status >= MHD_HTTP_BAD_REQUEST)
        MHD_add_response_header(response, "Connection", "close");
    return respond(connection, answer.status, answer.type, response);
}

static ssize_t read_events(void *context, uint64_t offset, char *bytes, size_t capacity)
{
    page *to = ((event_stream *)context)->to;
    size_t size;
    const char *waiting = outbox_waiting(&to->output, &size);
    (void)offset;
    if (to->has_fallen_behind)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size = size < capacity ? size : capacity;
    memcpy(bytes, waiting, size);
    to->output.sent += size;
    to->is_suspended = !size;
    if (to->is_suspended)
        MHD_suspend_connection(to->connection);
    return (ssize_t)size;
}

static void end_events(void *context)
{
    event_stream *stream = context;
    page_close(stream->d, stream->to);
    free(stream);
}

static enum MHD_Result start_events(debugger *d, struct MHD_Connection *connection)
{
    static const char crowded[] = "too many pages are open\n";
    event_stream *stream = malloc(sizeof *stream);
    page *to = stream ? page_open(d) : NULL;
    if (!to) {
        free(stream);
        return send_answer(connection, (route){.status = MHD_HTTP_SERVICE_UNAVAILABLE,
                                               .type = "text/plain",
                                               .text = crowded,
                                               .size = sizeof crowded - 1});
    }
    *stream = (event_stream){d, to};
    to->connection = connection;
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_events, stream, end_events);
    if (!response)
        end_events(stream);
    return respond(connection, MHD_HTTP_OK, "text/event-stream", response);
}

static void adopt_game(void *context, struct MHD_Connection *connection, void *request_context,
                       const char *extra, size_t extra_size, MHD_socket native,
                       struct MHD_UpgradeResponseHandle *upgrade)
{
    debugger *d = context;
    game_connection *opened = game_open(d);
    (void)connection;
    (void)request_context;
    if (!opened) {
        MHD_upgrade_action(upgrade, MHD_UPGRADE_ACTION_CLOSE);
        return;
    }
    opened->socket = (system_socket)native;
    opened->upgrade = upgrade;
    game_receive(d, opened, extra, extra_size);
}

static enum MHD_Result start_upgrade(debugger *d, struct MHD_Connection *connection)
{
    struct MHD_Response *response = MHD_create_response_for_upgrade(adopt_game, d);
    if (response)
        MHD_add_response_header(response, "Upgrade", "stance");
    return respond(connection, MHD_HTTP_SWITCHING_PROTOCOLS, NULL, response);
}

// The library calls this for the head, for each piece of the body, and at the end. An answer to the head
// closes the connection, so only a refusal is given then.
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes, size_t *size,
                              void **request_context)
{
    debugger *d = context;
    request *r = *request_context;
    request_head head = {method,
                         path,
                         header_of(connection, "Host"),
                         header_of(connection, "Origin"),
                         header_of(connection, "Upgrade"),
                         header_of(connection, "Content-Length"),
                         header_of(connection, "Transfer-Encoding") != NULL};
    route routed = route_request(d, &head);
    (void)version;
    if (routed.status >= MHD_HTTP_BAD_REQUEST)
        return send_answer(connection, routed);
    if (!r) {
        *request_context = r = calloc(1, sizeof *r);
        if (r)
            r->body.memory = &r->memory;
        return r ? MHD_YES : MHD_NO;
    }
    bool takes_body = routed.kind == ROUTE_COMMAND || routed.kind == ROUTE_POLL;
    if (*size) {
        buffer_add_bytes(&r->body, bytes, *size);
        *size = 0;
        return takes_body && !r->memory.failed && r->body.length <= FROM_GAME_LIMIT ? MHD_YES : MHD_NO;
    }
    return routed.kind == ROUTE_EVENTS    ? start_events(d, connection)
           : routed.kind == ROUTE_UPGRADE ? start_upgrade(d, connection)
           : takes_body
               ? send_answer(connection, route_finish(d, routed, buffer_text(&r->body), r->body.length))
               : send_answer(connection, routed);
}

static void end_request(void *context, struct MHD_Connection *connection, void **request_context,
                        enum MHD_RequestTerminationCode how)
{
    request *r = *request_context;
    (void)context;
    (void)connection;
    (void)how;
    if (r)
        arena_free(&r->memory);
    free(r);
    *request_context = NULL;
}

static void serve_game(debugger *d, game_connection *served)
{
    static char block[BLOCK_SIZE];
    size_t size = sizeof block, sent = 0;
    bool is_alive = true;
    for (int i = 0; i < BLOCKS_IN_A_TURN && is_alive && size; i++) {
        is_alive = system_receive(served->socket, block, sizeof block, &size);
        game_receive(d, served, block, size);
    }
    const char *waiting = outbox_waiting(&served->output, &size);
    is_alive = is_alive && (!size || system_send(served->socket, waiting, size, &sent));
    served->output.sent += sent;
    if (is_alive && !served->is_closing)
        return;
    MHD_upgrade_action(served->upgrade, MHD_UPGRADE_ACTION_CLOSE);
    game_close(d, served);
}

// Returns whether any game has a socket.
static bool serve_games(debugger *d)
{
    bool has_one = false;
    for (game_connection *each = d->games; each < d->games + GAME_LIMIT; each++) {
        has_one |= each->upgrade != NULL;
        if (each->upgrade)
            serve_game(d, each);
    }
    return has_one;
}

// Returns whether it woke any.
static bool wake_pages(debugger *d)
{
    bool any = false;
    for (page *each = d->pages; each < d->pages + PAGE_LIMIT; each++) {
        size_t size;
        outbox_waiting(&each->output, &size);
        if (!each->is_suspended || !(size || each->has_fallen_behind))
            continue;
        each->is_suspended = false;
        MHD_resume_connection(each->connection);
        any = true;
    }
    return any;
}

const char *debugger_lack(void)
{
    return NULL;
}

bool debugger_serve(debugger *d, intptr_t listener, const volatile sig_atomic_t *is_stopped)
{
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_AUTO | MHD_ALLOW_UPGRADE | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle,
                         d, MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener, MHD_OPTION_NOTIFY_COMPLETED,
                         end_request, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTION_LIMIT,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!daemon)
        return false;
    while (!*is_stopped) {
        bool has_games = serve_games(d);
        debugger_advance(d, system_milliseconds());
        MHD_run_wait(daemon, wake_pages(d) ? 0 : has_games ? GAME_MILLISECONDS : QUIET_MILLISECONDS);
    }
    // The library must be left with no connection that is suspended or upgraded.
    for (size_t i = 0; i < GAME_LIMIT; i++)
        d->games[i].is_closing = true;
    for (size_t i = 0; i < PAGE_LIMIT; i++)
        d->pages[i].has_fallen_behind = true;
    d->tell = NULL;
    serve_games(d);
    wake_pages(d);
    MHD_stop_daemon(daemon);
    return true;
}
