// A game, the attach library and `stance debug` together.
#include "support/command.h"
#include "support/debugging.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"
#include "system/clock.h"

#include <signal.h>

#define GUARD(threshold)                                                                           \
    "input speed: float; predicate sees; var hp: int = 10; event hit(damage: int)\n"               \
    "chart guard { on hit { hp -= damage }\n"                                                      \
    "state idle { when speed > " #threshold " -> run; when sees -> alert; when hp < 0 -> down }\n" \
    "state run { when speed <= " #threshold                                                        \
    " -> idle }; state alert { when not sees -> idle }; state down }"

static debug_server server;
static event_reader events;
static ledger books;
static stance_debugger *debugger;
static stance_instance first, second;
static float games_speed;
static int users[2];

static bool sees_nothing(void *user, void *context)
{
    (void)user;
    (void)context;
    return false;
}

static void play_frame(void)
{
    stance_debugger_update(debugger);
    stance_set_float(second, ID("speed"), games_speed);
    if (second.group)
        stance_tick(second.group, MS(10));
}

static const char *name_of(stance_group *group, stance_handle handle, void *context)
{
    (void)context;
    return stance_handle_user(group, handle) == &users[1] ? "the \"second\"" : NULL;
}

static void start_game(const char *text, stance_debugger_options options)
{
    static stance_allocator allocator;
    allocator = ledger_allocator(&books);
    options.size = sizeof options;
    options.allocator = &allocator;
    stance_group *group =
        stance_group_create(chart_of(text),
                            &(stance_group_options){sizeof(stance_group_options),
                                                    .reports = STANCE_REPORTS_NONE, .allocator = &allocator},
                            NULL);
    stance_bind_predicate(group, "sees", sees_nothing, NULL);
    first = stance_spawn(group, &users[0]);
    second = stance_spawn(group, &users[1]);
    debugger = stance_debugger_create(&options, NULL);
    assert_ok(stance_debugger_add_group(debugger, group, "guards"));
    play_while_waiting = play_frame;
}

static void command(const char *fields)
{
    assert_contains(post_command(&server, text_of("'game':1,%s", fields)), "HTTP/1.1 204");
}

static void watch_second(void)
{
    open_events(&events, &server);
    await_event(&events, "'name':'guards'");
    command(text_of("'do':'watch','group':1,'handle':%.0f", (double)stance_handle_of(second)));
}

static bool start_watching(void)
{
    if (!machine_can_debug())
        return false;
    server = start_debugger(scratch_write("a.chart", GUARD(1)));
    start_game(GUARD(1), (stance_debugger_options){0});
    watch_second();
    await_event(&events, "load ");
    return true;
}

static void end_all(void)
{
    stance_debugger_destroy(debugger);
    stance_group_destroy(second.group);
    ck_assert_uint_eq(books.bytes_held, 0);
    stop_debugger(&server);
}

#define PLAY_UNTIL(condition)                                                         \
    for (int64_t start = system_milliseconds(); !(condition); system_sleep(1)) {      \
        ck_assert_msg(system_milliseconds() - start < 5000, "never: %s", #condition); \
        play_frame();                                                                 \
    }

START_TEST(the_page_lists_the_groups_and_gets_the_recording_of_an_instance)
{
    if (!machine_can_debug())
        return;
    server = start_debugger(scratch_write("a.chart", GUARD(1)));
    start_game(GUARD(1),
               (stance_debugger_options){.game = "demo", .url = server.url, .name_instance = name_of});
    open_events(&events, &server);
    const char *list = await_event(&events, "'slot':1,'name':'the _second_','states':'idle'");
    assert_contains(list, "\"name\":\"demo\"");
    assert_contains(list, "\"chartName\":\"guard\",\"chart\":0,\"version\":1,\"count\":2");
    command("'do':'list','group':1,'slot':1");
    await_event(&events, "'instances':[{'handle':268435457");
    command("'do':'watch','group':1,'handle':268435457");
    assert_contains(await_event(&events, "'kind':'watching'"), "\"version\":1");
    await_event(&events, "load ");
    games_speed = 2.5F;
    await_event(&events, "set speed 2.5\\ntick 10ms\\n");
    stance_despawn(second);
    await_event(&events, "despawn\\n");
    stance_group_destroy(second.group);
    second = (stance_instance){0};
    await_event(&events, "'kind':'watching','game':1,'group':0,'handle':0");
    await_event(&events, "'groups':[]");
    end_all();
}
END_TEST

START_TEST(a_held_input_wins_over_the_game_for_that_instance_until_it_is_released)
{
    if (!start_watching())
        return;
    command("'do':'hold','name':'speed','value':3");
    await_event(&events, "'held':['speed']");
    await_event(&events, "set speed 3\\n");
    ck_assert_str_eq(leaves_of(second), "run");
    ck_assert(number_of(second, "speed") == 0);
    command("'do':'release','name':'speed'");
    command("'do':'hold','name':'sees','value':true");
    PLAY_UNTIL(stance_in(second, ID("alert")))
    ck_assert_str_eq(leaves_of(first), "idle");
    command("'do':'release','name':'sees'");
    PLAY_UNTIL(stance_in(second, ID("idle")))
    end_all();
}
END_TEST

START_TEST(the_user_sends_events_and_sets_vars_and_hears_what_does_not_fit)
{
    if (!start_watching())
        return;
    command("'do':'send','name':'hit','arguments':[4]");
    await_event(&events, "send hit(4)");
    ck_assert(number_of(second, "hp") == 6);
    command("'do':'set','name':'hp','value':-1");
    await_event(&events, "load ");
    PLAY_UNTIL(stance_in(second, ID("down")))
    stance_set_user(first, &users[1]);
    const char *const refusals[][2] = {{"'do':'set','name':'hp','value':1.5", "cannot have this value"},
                                       {"'do':'set','name':'speed','value':1", "is no var"},
                                       {"'do':'hold','name':'hp','value':1", "is no input"},
                                       {"'do':'hold','name':'speed','value':true", "cannot have this value"},
                                       {"'do':'hold','name':'sees','value':true", "the same user pointer"},
                                       {"'do':'send','name':'hit'", "no event with such arguments"},
                                       {"'do':'watch','group':9,'handle':1", "no longer has this group"}};
    for (size_t i = 0; i < LENGTH_OF(refusals); i++) {
        command(refusals[i][0]);
        assert_contains(await_event(&events, "'kind':'refused'"), refusals[i][1]);
    }
    ck_assert(number_of(second, "hp") == -1);
    end_all();
}
END_TEST

START_TEST(a_paused_instance_stands_still_and_a_step_is_one_tick_with_the_games_inputs)
{
    if (!start_watching())
        return;
    stance_set_time_scale(second, 2);
    command("'do':'pause'");
    await_event(&events, "'paused':true");
    stance_time paused_at = stance_clock(second), others = stance_clock(first);
    games_speed = 5;
    PLAY_UNTIL(stance_clock(first) > others + MS(100))
    ck_assert_int_eq(stance_clock(second), paused_at);
    ck_assert_str_eq(leaves_of(second), "idle");
    ck_assert(stance_time_scale(second) == 2);
    command("'do':'step'");
    await_event(&events, "set speed 5\\ntick 20ms\\n");
    play_frame();
    ck_assert_int_eq(stance_clock(second), paused_at + MS(20));
    ck_assert_str_eq(leaves_of(second), "run");
    command("'do':'resume'");
    PLAY_UNTIL(stance_clock(second) > paused_at + MS(100))
    end_all();
}
END_TEST

START_TEST(a_pushed_edit_reloads_the_group_and_its_chart_outlives_the_debugger)
{
    if (!start_watching())
        return;
    command("'do':'hold','name':'speed','value':3");
    PLAY_UNTIL(stance_in(second, ID("run")))
    scratch_write("a.chart", GUARD(4));
    await_event(&events, "'version':2,'problems':[]");
    for (int i = 0; i < 2; i++) {
        command("'do':'push','group':1");
        assert_contains(await_event(&events, "'kind':'watching'"), "\"version\":2");
        await_event(&events, "'held':['speed']");
        await_event(&events, "load ");
    }
    PLAY_UNTIL(stance_in(second, ID("idle")))
    stance_debugger_destroy(debugger);
    debugger = NULL;
    games_speed = 5;
    PLAY_UNTIL(stance_in(second, ID("run")))
    end_all();
}
END_TEST

START_TEST(a_game_that_reloads_by_itself_is_matched_with_the_edit_whichever_comes_first)
{
    if (!start_watching())
        return;
    scratch_write("a.chart", GUARD(4));
    assert_ok(stance_group_reload(second.group, chart_of(GUARD(4))));
    assert_contains(await_event(&events, "'kind':'watching'"), "\"version\":2");
    assert_ok(stance_group_reload(second.group, chart_of(GUARD(5))));
    assert_contains(await_event(&events, "'kind':'watching'"), "\"version\":null");
    scratch_write("a.chart", GUARD(5));
    assert_contains(await_event(&events, "'kind':'watching'"), "\"version\":3");
    end_all();
}
END_TEST

START_TEST(the_state_that_the_page_starts_from_has_the_held_inputs)
{
    if (!start_watching())
        return;
    command("'do':'hold','name':'speed','value':3");
    await_event(&events, "set speed 3");
    const char *const restarts[] = {"'do':'set','name':'hp','value':5",
                                    "'do':'watch','group':1,'handle':268435457"};
    for (size_t i = 0; i < LENGTH_OF(restarts); i++) {
        command(restarts[i]);
        const char *line = strstr(await_event(&events, "load "), "load \\\"") + strlen("load \\\"");
        const char *scenario = text_of("load \"%.*s\"; expect speed == 3", (int)strcspn(line, "\\"), line);
        assert_status(STANCE("run", scratch_path("a.chart"), scratch_write("a.scenario", scenario)), 0);
    }
    end_all();
}
END_TEST

static stance_status refuse_edit(stance_group *group, const void *table, size_t size, void *context)
{
    ck_assert(group == second.group && context == users &&
              same_bytes((blob){table, size}, table_of(GUARD(1))));
    return STANCE_ERROR_BUSY;
}

START_TEST(a_game_of_an_unknown_version_sends_its_state_again_and_may_take_edits_itself)
{
    if (!machine_can_debug())
        return;
    server = start_debugger(scratch_write("a.chart", GUARD(1)));
    start_game(GUARD(7), (stance_debugger_options){.on_edit = refuse_edit, .context = users});
    watch_second();
    assert_contains(await_event(&events, "'kind':'watching'"), "\"chart\":0,\"version\":null");
    await_event(&events, "load ");
    await_event(&events, "load ");
    command("'do':'push','group':1");
    assert_contains(await_event(&events, "'kind':'refused'"), stance_status_message(STANCE_ERROR_BUSY));
    end_all();
}
END_TEST

START_TEST(the_game_is_let_go_when_the_page_closes_or_the_debugger_ends_and_finds_the_next)
{
    if (!start_watching())
        return;
    command("'do':'hold','name':'speed','value':3");
    PLAY_UNTIL(stance_in(second, ID("run")))
    system_close_socket(events.socket);
    PLAY_UNTIL(stance_in(second, ID("idle")))
    watch_second();
    command("'do':'pause'");
    await_event(&events, "'paused':true");
    stance_time paused_at = stance_clock(second);
    stop_debugger(&server);
    PLAY_UNTIL(stance_clock(second) > paused_at)
    assert_contains(stance_debugger_status(debugger), "not connected");
    server = start_debugger(scratch_path("a.chart"));
    PLAY_UNTIL(stance_debugger_update(debugger))
    end_all();
}
END_TEST

START_TEST(a_debugger_that_stands_still_changes_no_tick_and_takes_no_more_memory)
{
    if (!machine_can_debug())
        return;
    server = start_debugger(scratch_write("a.chart", busy_text()));
    start_game(busy_text(), (stance_debugger_options){0});
    play_while_waiting = NULL;
    blob start_of_play = group_snapshot_of(second.group);
    play_frames(second.group, 0, 2000);
    blob alone = group_snapshot_of(second.group);
    play_while_waiting = play_frame;
    watch_second();
    await_event(&events, "load ");
    kill(server.process, SIGSTOP);
    size_t bytes = 0;
    // Each restore is a `load` line, so this is far more than the system's buffers hold.
    for (uint32_t frame = 0; frame < 30000; frame++) {
        stance_group_restore(second.group, start_of_play.bytes, start_of_play.size, STANCE_SNAPSHOT_TRUSTED);
        stance_debugger_update(debugger);
        bytes = frame ? bytes : books.bytes_held;
    }
    ck_assert_uint_le(books.bytes_held, bytes);
    for (uint32_t frame = 0; frame < 2000; frame++) {
        play_frames(second.group, frame, frame + 1);
        stance_debugger_update(debugger);
    }
    ck_assert(same_bytes(group_snapshot_of(second.group), alone));
    kill(server.process, SIGCONT);
    stance_set_seed(second, 1);
    await_event(&events, "scenario ");
    end_all();
}
END_TEST

START_TEST(a_game_tells_nothing_to_a_server_that_lacks_the_second_half_of_the_secret)
{
    uint16_t port = 0;
    system_socket listener = system_listen(&port), accepted;
    start_game(GUARD(1),
               (stance_debugger_options){.url = text_of("http://127.0.0.1:%d/%024d%024d/", port, 1, 2)});
    PLAY_UNTIL((accepted = system_accept(listener)) != SYSTEM_NO_SOCKET)
    static const char answer[] = "HTTP/1.1 101 \r\n\r\n\x20\0\0\0\x01"
                                 "000000000000000000000001\0" STANCE_VERSION;
    size_t size;
    play_frame();
    ck_assert(system_send(accepted, answer, sizeof answer, &size));
    const char *heard_from_game = receive_all(accepted, &size);
    assert_contains(stance_debugger_status(debugger), "does not know the debugger's secret");
    assert_lacks(heard_from_game, "00002");
    ck_assert_str_eq(heard_from_game + size - 4, "\r\n\r\n");
}
END_TEST

START_TEST(only_the_url_of_a_debugger_on_this_machine_is_taken)
{
    const char *const urls[] = {
        text_of("http://game.example:80/%048d/", 0), text_of("http://127.0.0.1:0/%048d/", 0),
        text_of("http://127.0.0.1:65536/%048d/", 0), text_of("http://127.0.0.1:80/%047d/", 0),
        text_of("http://127.0.0.1:80/%048d/x", 0),   "127.0.0.1:80"};
    for (size_t i = 0; i < LENGTH_OF(urls); i++) {
        stance_error error;
        ck_assert_ptr_null(stance_debugger_create(
            &(stance_debugger_options){sizeof(stance_debugger_options), .url = urls[i]}, &error));
        assert_fails(error.status, ARGUMENT);
    }
    assert_ok(stance_debugger_add_group(NULL, NULL, NULL));
    ck_assert(!stance_debugger_update(NULL));
}
END_TEST

START_TEST(any_allocation_may_fail_and_the_game_plays_on)
{
    if (!start_watching())
        return;
    for (size_t failing = 1; failing <= 4; failing++) {
        command("'do':'unwatch'");
        await_event(&events, "'handle':0");
        books.failing = books.calls + failing;
        command("'do':'watch','group':1,'handle':268435457");
        assert_contains(await_event(&events, "'kind':'refused'"), "memory");
        command("'do':'watch','group':1,'handle':268435457");
        await_event(&events, "load ");
    }
    end_all();
}
END_TEST

SUITE("attach", the_page_lists_the_groups_and_gets_the_recording_of_an_instance,
      a_held_input_wins_over_the_game_for_that_instance_until_it_is_released,
      the_user_sends_events_and_sets_vars_and_hears_what_does_not_fit,
      a_paused_instance_stands_still_and_a_step_is_one_tick_with_the_games_inputs,
      a_pushed_edit_reloads_the_group_and_its_chart_outlives_the_debugger,
      a_game_that_reloads_by_itself_is_matched_with_the_edit_whichever_comes_first,
      the_state_that_the_page_starts_from_has_the_held_inputs,
      a_game_of_an_unknown_version_sends_its_state_again_and_may_take_edits_itself,
      the_game_is_let_go_when_the_page_closes_or_the_debugger_ends_and_finds_the_next,
      a_debugger_that_stands_still_changes_no_tick_and_takes_no_more_memory,
      a_game_tells_nothing_to_a_server_that_lacks_the_second_half_of_the_secret,
      only_the_url_of_a_debugger_on_this_machine_is_taken, any_allocation_may_fail_and_the_game_plays_on)
