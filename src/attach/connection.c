// Finds `stance debug`, and moves a session's bytes over a socket.
//
// The game asks the debugger's HTTP server to upgrade the connection. All that follows the head of the answer
// is messages.
#include "attach/address.h"
#include "attach/session.h"
#include "system/note.h"
#include "system/socket.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    GREETING_SECONDS = 5,
    HEAD_LIMIT = 1024,
    RECEIVED_AT_ONCE = 4096,
    RECEIVED_IN_AN_UPDATE = 64 * RECEIVED_AT_ONCE
};

#define UPGRADED "HTTP/1.1 101 "
#define HEAD_END "\r\n\r\n"

typedef struct {
    stance_debugger session;
    debugger_address address;
    bool has_fixed_address;
    system_socket socket;
    time_t tried_at;
    char request[256];
    size_t request_sent;
    size_t head_size, head_end_seen; // bytes of the answer's head, and of HEAD_END
} connection;

stance_debugger *stance_debugger_create(const stance_debugger_options *options, stance_error *error)
{
    connection *c = (connection *)session_create(options, sizeof(connection), error);
    if (!c)
        return NULL;
    const char *given = c->session.options.url, *url = given ? given : getenv(URL_VARIABLE);
    c->socket = SYSTEM_NO_SOCKET;
    c->has_fixed_address = url && *url;
    if (!c->has_fixed_address || read_address(url, &c->address))
        return &c->session;
    tell_error(error, STANCE_ERROR_ARGUMENT,
               given ? "`url` is not one that 'stance debug' prints"
                     : URL_VARIABLE " is not a URL that 'stance debug' prints");
    session_destroy(&c->session);
    return NULL;
}

static void disconnect(connection *c)
{
    system_close_socket(c->socket);
    c->socket = SYSTEM_NO_SOCKET;
    session_end(&c->session);
}

void stance_debugger_destroy(stance_debugger *debugger)
{
    if (!debugger)
        return;
    disconnect((connection *)debugger);
    session_destroy(debugger);
}

static bool give_status(connection *c, const char *status)
{
    c->session.status = status;
    return false;
}

static bool lose_connection(connection *c)
{
    return give_status(c, c->session.state == SESSION_OPEN ? "not connected: the debugger has gone"
                                                           : "not connected: no debugger answers");
}

static bool start_to_connect(connection *c)
{
    char url[URL_SIZE];
    if (!c->has_fixed_address &&
        !(system_read_note(URL_NOTE, url, sizeof url) && read_address(url, &c->address)))
        return give_status(c, "not connected: 'stance debug' is not running");
    c->socket = system_connect(c->address.port);
    if (c->socket == SYSTEM_NO_SOCKET)
        return lose_connection(c);
    snprintf(
        c->request, sizeof c->request,
        "GET /game/%.*s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nConnection: Upgrade\r\nUpgrade: stance" HEAD_END,
        KEY_LENGTH, c->address.secret, (unsigned)c->address.port);
    c->request_sent = c->head_size = c->head_end_seen = 0;
    return session_begin(&c->session, c->address.secret + KEY_LENGTH);
}

static bool take_bytes(connection *c, const uint8_t *bytes, size_t size)
{
    for (; size && c->head_end_seen < sizeof HEAD_END - 1; bytes++, size--, c->head_size++) {
        if (c->head_size < sizeof UPGRADED - 1 ? (char)*bytes != UPGRADED[c->head_size]
                                               : c->head_size == HEAD_LIMIT)
            return give_status(c, "not connected: the debugger refused the game; it may have another secret");
        c->head_end_seen = (char)*bytes == HEAD_END[c->head_end_seen] ? c->head_end_seen + 1 : *bytes == '\r';
    }
    return session_receive(&c->session, bytes, size);
}

static bool receive_some(connection *c)
{
    uint8_t bytes[RECEIVED_AT_ONCE];
    size_t size = sizeof bytes;
    for (size_t total = 0; size == sizeof bytes && total < RECEIVED_IN_AN_UPDATE; total += size) {
        if (!system_receive(c->socket, bytes, sizeof bytes, &size))
            return lose_connection(c);
        if (!take_bytes(c, bytes, size))
            return false;
    }
    return true;
}

static bool send_some(connection *c)
{
    size_t size = strlen(c->request + c->request_sent), sent = 0;
    bool is_request = size != 0;
    const void *bytes = c->request + c->request_sent;
    if (!is_request)
        bytes = session_output(&c->session, &size);
    if (size && !system_send(c->socket, bytes, size, &sent))
        return false;
    if (is_request)
        c->request_sent += sent;
    else
        session_sent(&c->session, sent);
    return true;
}

// What is waiting goes out even after a fault, since it ends in the message about that.
static bool exchange(connection *c, time_t now)
{
    if (c->session.state == SESSION_GREETING && difftime(now, c->tried_at) > GREETING_SECONDS)
        return lose_connection(c);
    bool has_received = receive_some(c), has_sent = send_some(c);
    return has_received && (has_sent || lose_connection(c));
}

bool stance_debugger_update(stance_debugger *debugger)
{
    connection *c = (connection *)debugger;
    if (!c)
        return false;
    time_t now = time(NULL);
    bool is_trying = c->socket == SYSTEM_NO_SOCKET;
    if (is_trying && now == c->tried_at)
        return false;
    c->tried_at = is_trying ? now : c->tried_at;
    if ((is_trying && !start_to_connect(c)) || !exchange(c, now))
        disconnect(c);
    return c->session.state == SESSION_OPEN;
}
