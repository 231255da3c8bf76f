// `stance debug` alone: who gets in, and how it follows edits.
#include "support/command.h"
#include "support/debugging.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdlib.h>
#include <sys/stat.h>

static event_reader events;

#define assert_answer(answer, status) assert_contains(text_of("%.300s", answer), "HTTP/1.1 " #status)

static debug_server serve(const char *chart)
{
    return start_debugger(scratch_write("a.chart", chart));
}

static const char *get(const debug_server *server, const char *rest, const char *headers)
{
    return http_request(server, "GET", text_of("/%s%s", server->secret, rest), headers, NULL);
}

START_TEST(the_page_needs_the_secret_and_no_path_leads_to_a_file)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("chart c {}");
    const char *page = get(&server, "/", NULL);
    assert_answer(page, 200);
    assert_contains(page, "Referrer-Policy: no-referrer");
    ck_assert(strstr(page, "{\"versions\":[],\"live\":true}"));
    assert_contains(get(&server, "/versions/1", NULL), "chart c {}");
    const char *const strangers[] = {"/",
                                     "/events",
                                     text_of("/%.47s/", server.secret),
                                     text_of("/%.47sx/", server.secret),
                                     text_of("/%.24s/", server.secret),
                                     text_of("/game/%s", server.secret + 24)};
    for (size_t i = 0; i < sizeof strangers / sizeof *strangers; i++)
        assert_answer(http_request(&server, "GET", strangers[i], NULL, NULL), 403);
    const char *const files[] = {"/a.chart",
                                 "/../a.chart",
                                 "/%2e%2e/debug.log",
                                 "/versions/2",
                                 "/versions/../../a.chart",
                                 scratch_path("a.chart")};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_answer(get(&server, files[i], NULL), 404);
    stop_debugger(&server);
}
END_TEST

START_TEST(another_host_or_origin_is_refused_even_with_the_secret)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("chart c {}");
    int port = server.port;
    const char *host = text_of("Host: localhost:%d\r\n", port),
               *poll = text_of("/game/%.24s/7", server.secret);
    assert_answer(get(&server, "/versions/1", text_of("%sOrigin: http://localhost:%d\r\n", host, port)), 200);
    const char *const refused[] = {"",
                                   text_of("Host: rebound.example:%d\r\n", port),
                                   text_of("Host: localhost:%d.example\r\n", port),
                                   text_of("%sOrigin: null\r\n", host),
                                   text_of("%sOrigin: http://localhost.example\r\n", host),
                                   text_of("%sOrigin: http://localhost:%d@site.example\r\n", host, port)};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_answer(get(&server, "/versions/1", refused[i]), 403);
        assert_answer(http_request(&server, "POST", poll, refused[i], ""), 403);
    }
    // A game in a browser is on another port, and may use only the games' path.
    const char *other_port = text_of("%sOrigin: http://localhost:5173\r\n", host);
    assert_answer(get(&server, "/versions/1", other_port), 403);
    assert_contains(http_request(&server, "POST", poll, other_port, ""),
                    "Access-Control-Allow-Origin: http://localhost:5173");
    stop_debugger(&server);
}
END_TEST

START_TEST(the_secret_is_new_at_each_start_and_only_this_user_can_read_it)
{
    if (!machine_can_debug())
        return;
    debug_server first = serve("chart c {}"), second = serve("chart c {}");
    const char *note = scratch_path(".stance-debug");
    struct stat about;
    ck_assert_str_ne(first.secret, second.secret);
    ck_assert_int_eq(stat(note, &about), 0);
    ck_assert_int_eq(about.st_mode & 0777, 0600);
    stop_debugger(&first);
    ck_assert_str_eq(contents_of(note, NULL), text_of("%s\n", second.url));
    stop_debugger(&second);
    ck_assert(!file_exists(note));
}
END_TEST

START_TEST(a_malformed_or_oversized_command_is_refused_with_the_reason)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("chart c {}");
    const char *path = text_of("/%s/command", server.secret),
               *host = text_of("Host: localhost:%d\r\n", server.port);
    assert_contains(http_request(&server, "POST", path, NULL, "[1"), "must be a JSON object");
    assert_contains(post_command(&server, "'do':'dance'"), "does not name a command");
    assert_contains(post_command(&server, "'do':'pause','game':1"), "not attached");
    assert_answer(http_request(&server, "POST", path, text_of("%sContent-Length: 70000\r\n", host), NULL),
                  413);
    assert_answer(
        http_request(&server, "POST", path, text_of("%sTransfer-Encoding: chunked\r\n", host), NULL), 411);
    assert_answer(http_request(&server, "GET", path, NULL, NULL), 405);
    stop_debugger(&server);
}
END_TEST

START_TEST(a_game_that_sends_a_malformed_or_oversized_message_is_told_and_closed)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("chart c {}");
    const char *const messages[] = {"\xff\xff\xff\x7f_", "\x01\0\0\0\x7e"}, *const reasons[] = {"too large",
                                                                                                "malformed"};
    for (size_t i = 0; i < 2; i++) {
        const char *head = text_of("GET /game/%.24s HTTP/1.1\r\nHost: localhost:%d\r\nConnection: Upgrade\r\n"
                                   "Upgrade: stance\r\n\r\n",
                                   server.secret, server.port);
        system_socket game = connect_and_send(&server, head, strlen(head));
        size_t size;
        ck_assert(system_wait_for_sockets(&(system_awaited){game, false}, 1, 5000));
        ck_assert(system_send(game, messages[i], 5, &size));
        const char *answer = receive_all(game, &size);
        assert_contains(answer + size - 20, reasons[i]);
        assert_contains(contents_of(scratch_path("debug.log"), NULL), reasons[i]);
    }
    stop_debugger(&server);
}
END_TEST

START_TEST(edits_of_the_chart_its_imports_and_its_art_each_make_a_version)
{
    if (!machine_can_debug())
        return;
    scratch_write("parts.chart", "input x: int");
    scratch_write("art.yaml", "clips:\n  run: {length: 1s}\n");
    const char *head = "import \"parts.chart\"\nclips from \"art.yaml\"\n";
    debug_server server = serve(text_of("%schart c {}", head));
    open_events(&events, &server);
    await_event(&events, "'version':1,'problems':[]");
    scratch_write("a.chart", text_of("%schart c { entry play run }", head));
    await_event(&events, "'version':2,'problems':[]");
    scratch_write("parts.chart", "input y: int");
    await_event(&events, "'version':3,'problems':[]");
    scratch_write("art.yaml", "clips:\n  run: {length: 2s}\n");
    await_event(&events, "'version':4,'problems':[]");
    assert_contains(get(&server, "/versions/3", NULL), "input y: int");
    stop_debugger(&server);
}
END_TEST

START_TEST(errors_come_with_their_lines_while_the_last_good_version_stays)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("import \"later.chart\"\nchart c {}");
    open_events(&events, &server);
    await_event(&events, "'version':null,'problems':[{");
    scratch_write("later.chart", "input x: int");
    await_event(&events, "'version':1,'problems':[]");
    scratch_write("a.chart", "chart c {\n  when nothing -> c\n}");
    const char *event = await_event(&events, "'version':1,'problems':[{");
    assert_contains(event, "\"line\": 2,");
    assert_contains(event, "when nothing -> c");
    stop_debugger(&server);
    assert_contains(contents_of(scratch_path("debug.log"), NULL), "a.chart:2:8: error");
}
END_TEST

START_TEST(what_cannot_be_served_is_a_usage_error)
{
    if (!machine_can_debug())
        return;
    debug_server server = serve("chart c {}");
    assert_contains(STANCE("debug", "missing.chart").err, "cannot read 'missing.chart'");
    assert_contains(STANCE("debug", "-").err, "cannot be watched");
    assert_contains(STANCE("debug", "tests/compat/version1.chartb").err, "is a table");
    assert_contains(STANCE("debug", "--port", text_of("%d", server.port), scratch_path("a.chart")).err,
                    "cannot listen on port");
    setenv("STANCE_DEBUG", "http://127.0.0.1:80/short/", 1);
    assert_contains(STANCE("debug", scratch_path("a.chart")).err, "STANCE_DEBUG is not a URL");
    stop_debugger(&server);
}
END_TEST

SUITE("debug server", the_page_needs_the_secret_and_no_path_leads_to_a_file,
      another_host_or_origin_is_refused_even_with_the_secret,
      the_secret_is_new_at_each_start_and_only_this_user_can_read_it,
      a_malformed_or_oversized_command_is_refused_with_the_reason,
      a_game_that_sends_a_malformed_or_oversized_message_is_told_and_closed,
      edits_of_the_chart_its_imports_and_its_art_each_make_a_version,
      errors_come_with_their_lines_while_the_last_good_version_stays, what_cannot_be_served_is_a_usage_error)
