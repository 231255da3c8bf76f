// Decides who gets in, and what each path is. No path names a file.
#include "debugger/debugger.h"

#define TEXT_TYPE "text/plain; charset=utf-8"

enum {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_LENGTH_REQUIRED = 411,
    HTTP_TOO_LARGE = 413,
    HTTP_UNAVAILABLE = 503
};

static route answer_with(unsigned status, const char *type, const char *text, size_t size)
{
    return (route){.kind = ROUTE_ANSWER, .status = status, .type = type, .text = text, .size = size};
}

static route refuse(unsigned status, const char *why)
{
    return answer_with(status, TEXT_TYPE, why, strlen(why));
}

// False unless the text is all digits, and few enough to fit.
static bool read_digits(const char *text, uint64_t *number)
{
    enum { DIGIT_LIMIT = 18 };
    size_t length = strspn(text, "0123456789");
    *number = 0;
    for (size_t i = 0; i < length && i < DIGIT_LIMIT; i++)
        *number = 10 * *number + (uint64_t)(text[i] - '0');
    return length && length <= DIGIT_LIMIT && !text[length];
}

// A site can point a name of its own at this machine, but its requests then carry that name.
static bool is_own_host(const debugger *d, const char *host)
{
    uint64_t port;
    return host && (skip_prefix(&host, "127.0.0.1:") || skip_prefix(&host, "localhost:")) &&
           read_digits(host, &port) && port == d->address.port;
}

// A game in a browser is served from some other port of this machine.
static bool is_loopback_origin(const char *origin)
{
    uint64_t port;
    return (skip_prefix(&origin, "http://") || skip_prefix(&origin, "https://")) &&
           (skip_prefix(&origin, "127.0.0.1") || skip_prefix(&origin, "localhost") ||
            skip_prefix(&origin, "[::1]")) &&
           (!*origin || (skip_prefix(&origin, ":") && read_digits(origin, &port)));
}

static route expect_body(const request_head *head, route_kind kind, uint64_t limit)
{
    uint64_t size = 0;
    if (strcmp(head->method, "POST") != 0)
        return refuse(HTTP_WRONG_METHOD, "this path takes POST\n");
    if (head->is_chunked)
        return refuse(HTTP_LENGTH_REQUIRED, "the request needs a Content-Length\n");
    if (head->length && (!read_digits(head->length, &size) || size > limit))
        return refuse(HTTP_TOO_LARGE, "the request is too large\n");
    return (route){.kind = kind};
}

static route route_game(const request_head *head, const char *rest)
{
    uint64_t poller = 0;
    if (!*rest && !head->origin && strcmp(head->method, "GET") == 0 && head->upgrade &&
        strcmp(head->upgrade, "stance") == 0)
        return (route){.kind = ROUTE_UPGRADE};
    if (!skip_prefix(&rest, "/") || !read_digits(rest, &poller))
        return refuse(HTTP_NOT_FOUND, "there is no such path\n");
    route started = expect_body(head, ROUTE_POLL, FROM_GAME_LIMIT);
    started.poller = poller + 1;
    started.allows_origin = head->origin != NULL;
    return started;
}

static route route_page(debugger *d, const request_head *head, const char *rest)
{
    uint64_t number;
    if (strcmp(rest, "/command") == 0)
        return expect_body(head, ROUTE_COMMAND, COMMAND_LIMIT);
    if (strcmp(head->method, "GET") != 0)
        return refuse(HTTP_WRONG_METHOD, "this path takes GET\n");
    if (strcmp(rest, "/") == 0)
        return answer_with(HTTP_OK, "text/html; charset=utf-8", d->html, strlen(d->html));
    if (strcmp(rest, "/events") == 0)
        return (route){.kind = ROUTE_EVENTS};
    const built_version *version =
        skip_prefix(&rest, "/versions/") && read_digits(rest, &number) ? chart_find_version(d, number) : NULL;
    if (version)
        return answer_with(HTTP_OK, "application/json", version->description.bytes,
                           version->description.length);
    return refuse(HTTP_NOT_FOUND, *rest ? "there is no such path\n" : "the URL ends in a '/'\n");
}

route route_request(debugger *d, const request_head *head)
{
    const char *path = head->path, *origin = head->origin;
    if (!is_own_host(d, head->host))
        return refuse(HTTP_FORBIDDEN, "the Host is not this debugger's\n");
    bool is_game = skip_prefix(&path, "/game");
    if (origin && !(is_game ? is_loopback_origin(origin)
                            : skip_prefix(&origin, "http://") && strcmp(origin, head->host) == 0))
        return refuse(HTTP_FORBIDDEN, "a page of this Origin may not use the debugger\n");
    size_t length = is_game ? KEY_LENGTH : SECRET_LENGTH;
    if (!skip_prefix(&path, "/") || !starts_with_secret(path, d->address.secret, length))
        return refuse(HTTP_FORBIDDEN,
                      "open the whole URL that 'stance debug' printed; it is new at each start\n");
    return is_game ? route_game(head, path + length) : route_page(d, head, path + length);
}

static route answer_poll(debugger *d, uint64_t poller, const char *body, size_t size)
{
    game_connection *from = d->games;
    while (from < d->games + GAME_LIMIT && from->poller != poller)
        from++;
    if (from == d->games + GAME_LIMIT && size)
        return refuse(HTTP_BAD_REQUEST, "this game's connection has ended\n");
    from = from < d->games + GAME_LIMIT ? from : game_open(d);
    if (!from)
        return refuse(HTTP_UNAVAILABLE, "too many games are attached\n");
    from->poller = poller;
    game_receive(d, from, body, size);
    if (from->is_closing) {
        game_close(d, from);
        return refuse(HTTP_BAD_REQUEST, "the connection is closed; the debugger has printed why\n");
    }
    const char *waiting = outbox_waiting(&from->output, &size);
    from->output.sent += size;
    return answer_with(HTTP_OK, "application/octet-stream", waiting, size);
}

route route_finish(debugger *d, route started, const char *body, size_t size)
{
    if (started.kind == ROUTE_POLL) {
        route answer = answer_poll(d, started.poller, body, size);
        answer.allows_origin = started.allows_origin;
        return answer;
    }
    const char *fault = pass_command(d, body, size);
    return fault ? refuse(HTTP_BAD_REQUEST, fault) : answer_with(HTTP_NO_CONTENT, TEXT_TYPE, "", 0);
}
