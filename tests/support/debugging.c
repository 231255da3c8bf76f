// Starts the debugger, and speaks as much HTTP as its tests need.
#include "support/debugging.h"

#include "support/command.h"
#include "support/files.h"
#include "system/clock.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 5000, ANSWER_LIMIT = 8 << 20 };

void (*play_while_waiting)(void);

debug_server start_debugger(const char *chart_path)
{
    int ends[2];
    const char *log = scratch_path("debug.log"), *program = getenv("STANCE");
    setenv("HOME", scratch_folder(), 1);
    unsetenv("STANCE_DEBUG");
    ck_assert_int_eq(pipe(ends), 0);
    debug_server server = {.process = fork()};
    if (!server.process) {
        dup2(ends[1], STDOUT_FILENO);
        if (freopen(log, "w", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0)
            execl(program ? program : "build/stance", "stance", "debug", chart_path, NULL);
        _exit(1);
    }
    char line[256] = "";
    close(ends[1]);
    ssize_t size = read(ends[0], line, sizeof line - 1);
    ck_assert_msg(size > 0, "no URL: %s", contents_of(log, NULL));
    close(ends[0]);
    line[size - 1] = '\0';
    char *secret;
    server.url = text_of("%s", line);
    server.port = (uint16_t)strtol(line + strlen("http://127.0.0.1:"), &secret, 10);
    server.secret = text_of("%.48s", secret + 1);
    return server;
}

void stop_debugger(debug_server *server)
{
    int status = -1;
    kill(server->process, SIGINT);
    waitpid(server->process, &status, 0);
    ck_assert_msg(status == 0, "status %d: %s", status, contents_of(scratch_path("debug.log"), NULL));
}

static bool wait_a_moment(int64_t since)
{
    if (play_while_waiting)
        play_while_waiting();
    system_sleep(1);
    return system_milliseconds() - since < PATIENCE_MILLISECONDS;
}

system_socket connect_and_send(const debug_server *server, const void *bytes, size_t size)
{
    system_socket connection = system_connect(server->port);
    int64_t start = system_milliseconds();
    for (size_t done = 0, sent; done < size; done += sent)
        if (!system_send(connection, (const char *)bytes + done, size - done, &sent) ||
            (!sent && !wait_a_moment(start)))
            break;
    return connection;
}

const char *receive_all(system_socket connection, size_t *size)
{
    char *text = keep_until_exit(malloc(ANSWER_LIMIT));
    size_t length = 0, received;
    for (int64_t start = system_milliseconds();
         system_receive(connection, text + length, ANSWER_LIMIT - 1 - length, &received); length += received)
        ck_assert_msg(received || wait_a_moment(start), "the connection stays open");
    system_close_socket(connection);
    text[length] = '\0';
    if (size)
        *size = length;
    return text;
}

const char *http_request(const debug_server *server, const char *method, const char *path,
                         const char *headers, const char *body)
{
    const char *text =
        text_of("%s %s HTTP/1.1\r\n%sConnection: close\r\n%s\r\n%s", method, path,
                headers ? headers : text_of("Host: 127.0.0.1:%d\r\n", server->port),
                body ? text_of("Content-Length: %zu\r\n", strlen(body)) : "", body ? body : "");
    return receive_all(connect_and_send(server, text, strlen(text)), NULL);
}

static const char *with_quotes(const char *text)
{
    char *copy = keep_until_exit(strdup(text));
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return copy;
}

const char *post_command(const debug_server *server, const char *fields)
{
    return http_request(server, "POST", text_of("/%s/command", server->secret), NULL,
                        with_quotes(text_of("{%s}", fields)));
}

// HTTP 1.0 has no chunks to take apart.
void open_events(event_reader *events, const debug_server *server)
{
    const char *text =
        text_of("GET /%s/events HTTP/1.0\r\nHost: 127.0.0.1:%d\r\n\r\n", server->secret, server->port);
    events->socket = connect_and_send(server, text, strlen(text));
    events->text[events->size = 0] = '\0';
}

const char *await_event(event_reader *events, const char *part)
{
    part = with_quotes(part);
    for (int64_t start = system_milliseconds();;) {
        char *end = strstr(events->text, "\n\n");
        size_t received = 0;
        if (end) {
            *end = '\0';
            const char *found = strstr(events->text, part) ? text_of("%s", events->text) : NULL;
            events->size -= (size_t)(end + 2 - events->text);
            memmove(events->text, end + 2, events->size + 1);
            if (found)
                return found;
            continue;
        }
        bool is_open = system_receive(events->socket, events->text + events->size,
                                      sizeof events->text - 1 - events->size, &received);
        events->text[events->size += received] = '\0';
        if (!is_open || (!received && !wait_a_moment(start)))
            ck_abort_msg("no event has %s", part);
    }
}
