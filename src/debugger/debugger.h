// `stance debug`: stands between the user's pages and games, and watches the charts' files.
//
// It runs no chart. A game sends the recording of one instance (attach/wire.h), which goes on to the pages as
// server-sent events; a page posts commands as JSON, which go on to the game. The viewer's
// live/protocol.d.mts has the shapes of both. Everything here works on bytes in memory, so that it can be
// tested and fuzzed without a socket. Only http/ knows the HTTP library, and Stance builds without that.
#ifndef DEBUGGER_DEBUGGER_H
#define DEBUGGER_DEBUGGER_H

#include "attach/address.h"
#include "base/diagnostics.h"
#include "base/file.h"

#include <signal.h>

enum {
    GAME_LIMIT = 16,
    PAGE_LIMIT = 16,
    OUTBOX_LIMIT =
        2 * TO_GAME_LIMIT, // a page that is further behind is dropped, and a game's command refused
    COMMAND_LIMIT = 64 << 10,
    KEPT_VERSIONS = 16 // of each chart, besides those that a game runs
};

// Bytes that wait to be sent.
typedef struct outbox {
    buffer bytes;
    size_t sent;
} outbox;

// A chart as it was at one save, without errors.
typedef struct built_version {
    struct built_version *older;
    arena memory;
    uint32_t number;
    uint32_t checksums[2]; // of its table, and of that when stripped
    const char *name;
    buffer table, description;
} built_version;

typedef struct watched_file {
    const char *path;
    uint64_t stamp;
} watched_file;

typedef struct watched_chart {
    const char *path;
    built_version *latest; // or NULL
    arena memory;          // for the rest, until the next build
    ARRAY(watched_file) files;
    uint64_t unsettled; // the files' stamps together, when they last differed from those
    buffer event;
} watched_chart;

// A chart and a version of it. Either may be NULL.
typedef struct chart_match {
    watched_chart *chart;
    built_version *version;
} chart_match;

typedef struct game_group {
    uint32_t number, checksum;
    watched_chart *chart; // or NULL
} game_group;

typedef struct game_connection {
    arena memory;
    uint32_t number; // 0 for a free place
    uint64_t poller; // the number that a game gave itself, if it polls
    intptr_t socket; // otherwise these two, for http/
    void *upgrade;
    int64_t heard_at;
    bool has_greeted, is_closing;
    bool owes_list;
    bool needs_states; // the page replays it on another version of its chart, and so drifts
    buffer name, input, listing;
    ARRAY(game_group) groups;
    outbox output;
} game_connection;

typedef struct page {
    arena memory;
    bool is_open, has_fallen_behind;
    void *connection; // for http/
    bool is_suspended;
    outbox output;
} page;

// Start with the first four, and the rest zero.
typedef struct debugger {
    debugger_address address;
    const char *html;
    // Each gets what the terminal should show. They may be NULL.
    void (*tell)(const char *line);
    void (*tell_problems)(diagnostics *problems);

    arena memory;
    watched_chart *charts;
    size_t chart_count;
    game_connection games[GAME_LIMIT];
    page pages[PAGE_LIMIT];
    uint32_t last_game, last_version;
    bool has_news_of_games;
    buffer games_event;                                        // as it was last sent
    int64_t now, looked_at, listed_at, restated_at, beaten_at; // milliseconds
} debugger;

// ---- debugger.c ----

// Builds the charts. The paths must outlive the debugger. False if memory has run out.
bool debugger_start(debugger *d, const char *const *paths, size_t count);
void debugger_end(debugger *d);

// Does what is due at this time: looks at the files, and asks the games for news.
void debugger_advance(debugger *d, int64_t milliseconds);

PRINTF_LIKE(2, 3) void debugger_tell(debugger *d, const char *format, ...);

// NULL if there are too many.
page *page_open(debugger *d);
void page_close(debugger *d, page *closed);

// Sends a JSON object to every page.
void tell_pages(debugger *d, const buffer *event);

// False, with nothing added, past OUTBOX_LIMIT or without memory.
bool outbox_add(outbox *box, const void *bytes, size_t size);
const char *outbox_waiting(const outbox *box, size_t *size);

// ---- charts.c ----

void chart_build(debugger *d, watched_chart *chart);

// Builds a chart again once its files have changed, at once or when they are the same at two calls.
void chart_look(debugger *d, watched_chart *chart, bool at_once);
void chart_free(watched_chart *chart);

// The latest version with this table; or else no version, and the first chart with this name.
chart_match chart_find(debugger *d, const char *name, uint32_t checksum);
const built_version *chart_find_version(const debugger *d, uint64_t number);

// ---- games.c ----

// A connection that has shown its half of the secret. NULL if there are too many.
game_connection *game_open(debugger *d);
void game_close(debugger *d, game_connection *closed);

// Takes any number of bytes. After a fault `is_closing` is set, and the output ends in an error.
void game_receive(debugger *d, game_connection *from, const void *bytes, size_t size);

// A message that is being written for a game.
typedef struct game_message {
    byte_writer fields;
    uint8_t room[COMMAND_LIMIT / 4];
    const buffer *tail; // bytes that follow the fields, or NULL
} game_message;

void game_message_begin(game_message *message, uint32_t kind);

// False if it is too large, or the game is too far behind.
bool game_send(game_connection *to, game_message *message);

// A message with no fields or, for WIRE_RESTATE, with `flag`.
void game_ask(game_connection *to, uint32_t kind, bool flag);

void add_games_event(buffer *out, const debugger *d);

// ---- commands.c ----

// Passes a page's command on to its game. Returns NULL, or what is wrong.
const char *pass_command(debugger *d, const char *json, size_t size);

// ---- routes.c ----

// A header that is absent is NULL.
typedef struct request_head {
    const char *method, *path, *host, *origin, *upgrade, *length;
    bool is_chunked;
} request_head;

typedef enum route_kind {
    ROUTE_ANSWER,  // it is decided: send `status` and the text
    ROUTE_EVENTS,  // open a page
    ROUTE_UPGRADE, // open a game on this socket
    ROUTE_COMMAND, // these two want the body, and then route_finish
    ROUTE_POLL
} route_kind;

typedef struct route {
    route_kind kind;
    unsigned status;
    const char *type, *text; // the text holds until the debugger is next called
    size_t size;
    bool allows_origin; // the answer must say so to the browser
    uint64_t poller;
} route;

// Applies the rules of access. No body is read for a request that they refuse, or whose body is too large.
route route_request(debugger *d, const request_head *head);
route route_finish(debugger *d, route started, const char *body, size_t size);

// ---- http/ ----

// NULL if this build can serve, or else why not.
const char *debugger_lack(void);

// Serves on a socket that listens, and closes it, until `*is_stopped`. False if the server cannot start.
bool debugger_serve(debugger *d, intptr_t listener, const volatile sig_atomic_t *is_stopped);

#endif
