// TCP on the loopback address 127.0.0.1, and no other. Only system_wait_for_sockets ever blocks.
//
// socket.c needs no other file of Stance, so that a game can link it alone. On Windows it needs ws2_32.
#ifndef SYSTEM_SOCKET_H
#define SYSTEM_SOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The attach library makes these functions static.
#ifndef INTERNAL
#define INTERNAL
#endif

// The system's own descriptor. Programs that this one starts do not inherit it.
typedef intptr_t system_socket;
#define SYSTEM_NO_SOCKET ((system_socket)-1)

// Listens on `*port`, or if that is 0 on a free one, which it stores there. Returns SYSTEM_NO_SOCKET with
// errno set on failure: EADDRINUSE if the port is taken.
INTERNAL system_socket system_listen(uint16_t *port);

// The next connection, or SYSTEM_NO_SOCKET if none is waiting.
INTERNAL system_socket system_accept(system_socket listener);

// Starts to connect. Until that has succeeded, sending and receiving move no bytes. If nothing listens on the
// port, either this returns SYSTEM_NO_SOCKET or one of them later returns false.
INTERNAL system_socket system_connect(uint16_t port);

// Each moves as many bytes as it can at once, perhaps none, and stores their count. Returns false once the
// connection has ended or failed, after which it must be closed. Neither raises a signal.
INTERNAL bool system_send(system_socket connection, const void *bytes, size_t size, size_t *sent);
INTERNAL bool system_receive(system_socket connection, void *bytes, size_t capacity, size_t *received);

// Takes SYSTEM_NO_SOCKET too.
INTERNAL void system_close_socket(system_socket any);

typedef struct system_awaited {
    system_socket socket;
    bool wants_to_send;
} system_awaited;

enum { SYSTEM_MOST_AWAITED = 64 };

// Waits until one of 1 to SYSTEM_MOST_AWAITED sockets has something to accept or receive, has ended, or has
// room where that is wanted. Returns false if the time ran out first, or a signal came.
INTERNAL bool system_wait_for_sockets(const system_awaited *sockets, size_t count, int milliseconds);

#endif
