// Runs `stance debug` for a test, and stands in for its page and for a game. A wait that lasts five seconds
// fails the test.
#ifndef TESTS_SUPPORT_DEBUGGING_H
#define TESTS_SUPPORT_DEBUGGING_H

#include "system/socket.h"

#include <stance/attach.h>

typedef struct debug_server {
    int process;
    uint16_t port;
    const char *url, *secret;
} debug_server;

// The scratch folder becomes the home folder, so that a game finds this debugger and no other. Its standard
// error goes to "debug.log" there. If the test fails, check ends it with the test's process group.
debug_server start_debugger(const char *chart_path);

// Interrupts it, and requires that it ends well.
void stop_debugger(debug_server *server);

// The game's frame, which runs while a function here waits. It may be NULL.
extern void (*play_while_waiting)(void);

system_socket connect_and_send(const debug_server *server, const void *bytes, size_t size);

// All that arrives until the other end closes, with a zero after it. It closes this end too.
const char *receive_all(system_socket connection, size_t *size);

// The whole answer to a request. `headers` has lines that each end in "\r\n"; NULL gives the right Host.
const char *http_request(const debug_server *server, const char *method, const char *path,
                         const char *headers, const char *body);

// The same for a page's command, whose fields are given with ' for ".
const char *post_command(const debug_server *server, const char *fields);

typedef struct event_reader {
    system_socket socket;
    char text[1 << 20];
    size_t size;
} event_reader;

void open_events(event_reader *events, const debug_server *server);

// Returns the next event that has this text, in which ' stands for ", and passes over those before it.
const char *await_event(event_reader *events, const char *part);

#endif
