// Loopback sockets. Winsock follows POSIX so closely that one file serves both.
#ifdef __APPLE__
#define _DARWIN_C_SOURCE // for SO_NOSIGPIPE
#endif

#include "system/socket.h"

#include <errno.h>
#include <limits.h>

#ifdef _WIN32

#include <winsock2.h>
#include <ws2tcpip.h>

typedef SOCKET native_socket;
typedef int native_size;
#define SOCKET_CODE(name) WSA##name
#define close_native closesocket
#define poll_native WSAPoll

// On Windows, SO_REUSEADDR would let another program take over a port that is in use.
enum { PORT_OPTION = SO_EXCLUSIVEADDRUSE };

static int socket_error(void)
{
    return WSAGetLastError();
}

static int as_errno(int code)
{
    return code == WSAEADDRINUSE ? EADDRINUSE : code == WSAEACCES ? EACCES : EIO;
}

// Winsock counts its starts, and needs no clean-up before the program ends.
static bool start_sockets(void)
{
    WSADATA data;
    return WSAStartup(MAKEWORD(2, 2), &data) == 0;
}

static bool make_private_and_nonblocking(native_socket native)
{
    u_long yes = 1;
    SetHandleInformation((HANDLE)native, HANDLE_FLAG_INHERIT, 0); // NOLINT(performance-no-int-to-ptr)
    return ioctlsocket(native, (long)FIONBIO, &yes) == 0;
}

#else

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int native_socket;
typedef size_t native_size;
#define SOCKET_CODE(name) name
#define close_native close
#define poll_native poll

// Lets a server start again on the port that it has just closed.
enum { PORT_OPTION = SO_REUSEADDR };

static int socket_error(void)
{
    return errno;
}

static int as_errno(int code)
{
    return code;
}

static bool start_sockets(void)
{
    return true;
}

static bool make_private_and_nonblocking(native_socket native)
{
    return fcntl(native, F_SETFD, FD_CLOEXEC) == 0 && fcntl(native, F_SETFL, O_NONBLOCK) == 0;
}

#endif

#ifdef MSG_NOSIGNAL
enum { SEND_FLAGS = MSG_NOSIGNAL };
#else
enum { SEND_FLAGS = 0 };
#endif

static bool turn_on(system_socket any, int level, int option)
{
    int yes = 1;
    return setsockopt((native_socket)any, level, option, (const char *)&yes, sizeof yes) == 0;
}

static system_socket give_up(system_socket any)
{
    int error = as_errno(socket_error());
    system_close_socket(any);
    errno = error;
    return SYSTEM_NO_SOCKET;
}

static system_socket prepare(native_socket native)
{
    system_socket made = (system_socket)native;
    if (made == SYSTEM_NO_SOCKET || !make_private_and_nonblocking(native))
        return give_up(made);
#ifdef SO_NOSIGPIPE
    if (!turn_on(made, SOL_SOCKET, SO_NOSIGPIPE))
        return give_up(made);
#endif
    turn_on(made, IPPROTO_TCP, TCP_NODELAY);
    return made;
}

static system_socket open_socket(void)
{
    return start_sockets() ? prepare(socket(AF_INET, SOCK_STREAM, 0)) : give_up(SYSTEM_NO_SOCKET);
}

static struct sockaddr_in loopback(uint16_t port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

static uint16_t own_port(system_socket any)
{
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    getsockname((native_socket)any, (struct sockaddr *)&address, &size);
    return ntohs(address.sin_port);
}

system_socket system_listen(uint16_t *port)
{
    system_socket listener = open_socket();
    if (listener == SYSTEM_NO_SOCKET)
        return listener;
    struct sockaddr_in address = loopback(*port);
    if (!turn_on(listener, SOL_SOCKET, PORT_OPTION) ||
        bind((native_socket)listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen((native_socket)listener, SOMAXCONN) != 0)
        return give_up(listener);
    *port = own_port(listener);
    return listener;
}

system_socket system_accept(system_socket listener)
{
    return prepare(accept((native_socket)listener, NULL, NULL));
}

static bool means_later(int code)
{
    return code == SOCKET_CODE(EWOULDBLOCK) || code == SOCKET_CODE(EINPROGRESS) || code == SOCKET_CODE(EINTR);
}

system_socket system_connect(uint16_t port)
{
    system_socket connection = open_socket();
    if (connection == SYSTEM_NO_SOCKET)
        return connection;
    struct sockaddr_in address = loopback(port);
    bool has_started = connect((native_socket)connection, (struct sockaddr *)&address, sizeof address) == 0 ||
                       means_later(socket_error());
    // While nothing listens on a port, the system may pick it for this end, which then talks to itself.
    return has_started && own_port(connection) != port ? connection : give_up(connection);
}

// Says whether the connection is still worth trying after a call has failed.
static bool survives_failure(system_socket connection)
{
    int code = socket_error();
    if (code != SOCKET_CODE(ENOTCONN))
        return means_later(code);
    // Windows and macOS say this both while connecting and after a refusal.
    socklen_t size = sizeof code;
    return getsockopt((native_socket)connection, SOL_SOCKET, SO_ERROR, (char *)&code, &size) == 0 && !code;
}

static native_size at_most_int(size_t size)
{
    return (native_size)(size < INT_MAX ? size : INT_MAX);
}

bool system_send(system_socket connection, const void *bytes, size_t size, size_t *sent)
{
    intptr_t count = send((native_socket)connection, bytes, at_most_int(size), SEND_FLAGS);
    *sent = count > 0 ? (size_t)count : 0;
    return count >= 0 || survives_failure(connection);
}

bool system_receive(system_socket connection, void *bytes, size_t capacity, size_t *received)
{
    intptr_t count = capacity ? recv((native_socket)connection, bytes, at_most_int(capacity), 0) : 0;
    *received = count > 0 ? (size_t)count : 0;
    return count > 0 || !capacity || (count < 0 && survives_failure(connection));
}

void system_close_socket(system_socket any)
{
    if (any != SYSTEM_NO_SOCKET)
        close_native((native_socket)any);
}

bool system_wait_for_sockets(const system_awaited *sockets, size_t count, int milliseconds)
{
    struct pollfd polled[SYSTEM_MOST_AWAITED];
    unsigned used = 0;
    for (; used < count && used < SYSTEM_MOST_AWAITED; used++)
        polled[used] = (struct pollfd){.fd = (native_socket)sockets[used].socket,
                                       .events = sockets[used].wants_to_send ? POLLIN | POLLOUT : POLLIN};
    return poll_native(polled, used, milliseconds) > 0;
}
