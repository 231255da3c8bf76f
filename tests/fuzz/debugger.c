// Fuzzes both ends of the debugger's connection to a game, and the requests of a page. A real game and a real
// debugger are joined in memory, so each must also accept whatever the other makes of the input.
#include "debugger/debugger.h"
#include "attach/session.h"
#include "fuzz/fuzz.h"

#include <string.h>

#define FIRST_KEY "0123456789abcdef01234567"
#define SECOND_KEY "89abcdef0123456789abcdef"
#define HOST "127.0.0.1:7000"
#define POST_COMMAND "POST\f/" FIRST_KEY SECOND_KEY "/command\f" HOST "\fhttp://" HOST "\f"

static debugger server = {.address = {7000, FIRST_KEY SECOND_KEY}, .html = "<p>"};
static stance_chart *chart;

static const char *const commands[] = {
    "{\"game\":1,\"do\":\"watch\",\"group\":1,\"handle\":268435457}",
    "{\"game\":1,\"do\":\"list\",\"group\":1,\"slot\":1}",
    "{\"game\":1,\"do\":\"hold\",\"name\":\"speed\",\"value\":2.5}",
    "{\"game\":1,\"do\":\"hold\",\"name\":\"clear_ahead\",\"value\":true}",
    "{\"game\":1,\"do\":\"hold\",\"name\":\"weapon\",\"value\":\"bow\"}",
    "{\"game\":1,\"do\":\"release\",\"name\":\"speed\"}",
    "{\"game\":1,\"do\":\"set\",\"name\":\"hp\",\"value\":-3}",
    "{\"game\":1,\"do\":\"set\",\"name\":\"pause\",\"value\":{\"flicks\":7056000}}",
    "{\"game\":1,\"do\":\"set\",\"name\":\"aim\",\"value\":0.5}",
    "{\"game\":1,\"do\":\"send\",\"name\":\"hit\",\"arguments\":[7,\"sword\"]}",
    "{\"game\":1,\"do\":\"pause\"}",
    "{\"game\":1,\"do\":\"step\"}",
    "{\"game\":1,\"do\":\"resume\"}",
    "{\"game\":1,\"do\":\"push\",\"group\":1}",
    "{\"game\":1,\"do\":\"unwatch\"}"};

static void prepare_debugger(void)
{
    static const char *const path = "tests/fuzz/debugged.chart";
    if (chart)
        return;
    REQUIRE(debugger_start(&server, &path, 1) && server.charts->latest);
    const buffer *built = &server.charts->latest->table;
    chart = stance_chart_load(built->bytes, built->length, NULL, NULL);
}

typedef struct joined {
    stance_group *group;
    stance_debugger *session;
    game_connection *game;
    page *page;
    buffer *to_game, *from_game; // get a copy of what passes, if they are not NULL
} joined;

static bool answer_yes(void *user, void *context)
{
    return user != context;
}

static void require_sound_events(page *listener)
{
    size_t size;
    const char *text = outbox_waiting(&listener->output, &size);
    listener->output.sent += size;
    for (const char *end; (end = strstr(text, "\n\n")) != NULL; text = end + 2) {
        REQUIRE(!memchr(text, '\n', (size_t)(end - text)) && !memchr(text, '\r', (size_t)(end - text)));
        if (skip_prefix(&text, "data: "))
            require_json(text, (size_t)(end - text));
    }
    REQUIRE(!*text);
}

// One frame of the game, in which each end takes all that the other has sent.
static void play_frame(joined *both)
{
    size_t size;
    const void *bytes = outbox_waiting(&both->game->output, &size);
    both->game->output.sent += size;
    if (both->to_game)
        buffer_add_bytes(both->to_game, bytes, size);
    REQUIRE(session_receive(both->session, bytes, size));
    stance_tick(both->group, stance_frames(1, 10));
    stance_read_reports(both->group, (stance_report[64]){{0}}, 64, sizeof(stance_report));
    bytes = session_output(both->session, &size);
    if (both->from_game)
        buffer_add_bytes(both->from_game, bytes, size);
    game_receive(&server, both->game, bytes, size);
    session_sent(both->session, size);
    REQUIRE(!both->game->is_closing);
    debugger_advance(&server, 0);
    require_sound_events(both->page);
}

// The game is watched already.
static joined join(void)
{
    static int users[2];
    prepare_debugger();
    server.last_game = 0;
    joined both = {stance_group_create(chart, NULL, NULL),
                   session_create(NULL, sizeof(stance_debugger), NULL),
                   game_open(&server),
                   page_open(&server),
                   NULL,
                   NULL};
    stance_bind_predicate(both.group, "clear_ahead", answer_yes, users);
    stance_spawn(both.group, &users[0]);
    stance_spawn(both.group, &users[1]);
    REQUIRE(stance_debugger_add_group(both.session, both.group, NULL) == STANCE_OK);
    REQUIRE(session_begin(both.session, SECOND_KEY));
    play_frame(&both);
    REQUIRE(!pass_command(&server, commands[0], strlen(commands[0])));
    play_frame(&both);
    return both;
}

static void part(joined *both)
{
    stance_group_destroy(both->group);
    session_destroy(both->session);
    page_close(&server, both->page);
    for (size_t i = 0; i < GAME_LIMIT; i++)
        game_close(&server, &server.games[i]);
}

// Makes a seed of what passes in one direction for each command.
static void seed_traffic(seed_sink sink, bool to_game)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        arena memory = {0};
        buffer traffic = {.memory = &memory};
        joined both = join();
        *(to_game ? &both.to_game : &both.from_game) = &traffic;
        REQUIRE(!pass_command(&server, commands[i], strlen(commands[i])));
        play_frame(&both);
        part(&both);
        if (traffic.length)
            sink(traffic.bytes, traffic.length);
        arena_free(&memory);
    }
}

// The input arrives in two pieces, with a frame after each. Then it arrives in place of the welcome.
static void run_to_game(const uint8_t *bytes, size_t size)
{
    joined both = join();
    size_t half = size / 2;
    bool is_open = session_receive(both.session, bytes, half);
    if (is_open) {
        stance_tick(both.group, stance_frames(1, 10));
        is_open = session_receive(both.session, bytes + half, size - half);
    }
    if (is_open && !both.session->input.size)
        play_frame(&both);
    REQUIRE(is_open == (strcmp(stance_debugger_status(both.session), "connected") == 0));

    size_t snapshot_size = 0;
    static uint8_t snapshot[1 << 20];
    if (stance_group_snapshot(both.group, snapshot, sizeof snapshot, &snapshot_size, 0) == STANCE_OK)
        REQUIRE(stance_group_restore(both.group, snapshot, snapshot_size, 0) == STANCE_OK);

    REQUIRE(session_begin(both.session, "a key that no input has."));
    session_receive(both.session, bytes, size);
    session_output(both.session, &size);
    REQUIRE(both.session->state == SESSION_OPEN || !size);
    part(&both);
}

static void seed_to_game(seed_sink sink)
{
    seed_traffic(sink, true);
}

static void run_from_game(const uint8_t *bytes, size_t size)
{
    joined both = join();
    game_receive(&server, both.game, bytes, size / 2);
    game_receive(&server, both.game, bytes + size / 2, size - size / 2);
    game_receive(&server, game_open(&server), bytes, size);
    debugger_advance(&server, 0);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        pass_command(&server, commands[i], strlen(commands[i]));
    require_sound_events(both.page);
    part(&both);
}

static void seed_from_game(seed_sink sink)
{
    seed_traffic(sink, false);
}

// The parts are the method, the path, the host, the origin and the body.
static void run_request(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    file_contents body = {(const char *)bytes, size};
    const char *parts[4];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        file_contents text = take_part(&body);
        parts[i] = arena_copy(&memory, text.bytes, text.size);
    }
    joined both = join();
    request_head head = {parts[0], parts[1],
                         parts[2], *parts[3] ? parts[3] : NULL,
                         "stance", arena_format(&memory, "%zu", body.size),
                         false};
    route routed = route_request(&server, &head);
    if (routed.status < 400) {
        REQUIRE(strstr(head.path, FIRST_KEY) && strstr(head.host, "7000"));
        REQUIRE(strstr(head.path, SECOND_KEY) || routed.kind == ROUTE_UPGRADE || routed.kind == ROUTE_POLL);
    }
    if (routed.kind == ROUTE_COMMAND || routed.kind == ROUTE_POLL)
        REQUIRE(route_finish(&server, routed, body.bytes, body.size).kind == ROUTE_ANSWER);
    play_frame(&both);
    play_frame(&both);
    part(&both);
    arena_free(&memory);
}

static void seed_requests(seed_sink sink)
{
    static const char *const others[] = {"GET\f/" FIRST_KEY SECOND_KEY "/versions/1\f" HOST,
                                         "GET\f/" FIRST_KEY SECOND_KEY "/events\flocalhost:7000",
                                         "GET\f/game/" FIRST_KEY "\f" HOST,
                                         "POST\f/game/" FIRST_KEY "/12\f" HOST "\fhttp://localhost:5173\f"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        sink(others[i], strlen(others[i]));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char text[256];
        sink(text, (size_t)snprintf(text, sizeof text, POST_COMMAND "%s", commands[i]));
    }
}

const fuzz_target togame_target = {"togame", run_to_game, seed_to_game, .prepare = prepare_debugger};
const fuzz_target fromgame_target = {"fromgame", run_from_game, seed_from_game, .prepare = prepare_debugger};
const fuzz_target request_target = {"request", run_request, seed_requests, .prepare = prepare_debugger,
                                    .stage_parts = 4};
