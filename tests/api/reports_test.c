// How a game hears its instances: the queue, callbacks, and what those and predicates may call.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

static const char eventful[] =
    "input rate: float = 1; predicate p; event go, end; signal went(n: int, t: duration), bye\n"
    "clip idle 1s loop; clip swing 400ms { marker hit at 200ms; window box 200ms..300ms }\n"
    "chart c {\n"
    "  exit emit bye\n"
    "  layer arms {\n"
    "    state a { entry play idle speed rate; when p -> b\n"
    "      on go -> b { emit went(7, 2ms) } }\n"
    "    state b { entry play swing speed 2 from 100ms fade 50ms; on end -> z }\n"
    "  }\n"
    "  final z\n"
    "}";

static const char ringing[] =
    "signal first, second, bye; event go\n"
    "chart c { entry { emit first; emit second }; exit emit bye; on go { emit first } }";

static const stance_group_options every_kind = {.reports = STANCE_REPORTS(STANCE_REPORT_DESPAWN + 1) - 1};

static stance_report next_of_kind(stance_group *group, uint32_t kind)
{
    stance_report report;
    do
        ck_assert_uint_eq(stance_read_reports(group, &report, 1, sizeof report), 1);
    while (report.kind != kind);
    ck_assert(report.name && report.layer_name && report.file);
    return report;
}

START_TEST(reports_of_a_layer_carry_their_details)
{
    int user;
    stance_instance it = stance_spawn(group_with(eventful, every_kind), &user);
    after_ms(it, 100);
    stance_set_float(it, ID("rate"), 0.5F);
    stance_tick(it.group, MS(100));
    stance_report r = next_of_kind(it.group, STANCE_REPORT_RATE);
    ck_assert(r.id == ID("idle") && r.rate == 0.5 && r.start == MS(100) && r.loop == 1 && r.time == MS(100));

    stance_send(it, ID("go"), NULL, 0);
    stance_tick(it.group, MS(500));
    r = next_of_kind(it.group, STANCE_REPORT_PLAY);
    ck_assert(r.id == ID("swing") && r.index == 1 && r.previous == ID("idle") && r.time == MS(200));
    ck_assert(r.layer == ID("arms") && r.layer_index == 1 && r.fade == MS(50) && r.start == MS(100));
    ck_assert(r.rate == 2 && !r.loop && !r.argument_count && r.status == STANCE_OK);
    ck_assert(r.user == &user && r.instance.group == it.group && r.instance.generation == it.generation);
    r = next_of_kind(it.group, STANCE_REPORT_MARKER);
    ck_assert(r.id == ID("hit") && r.time == MS(250) && r.layer == ID("arms") && r.rate == 0 && !r.previous);
    ck_assert(next_of_kind(it.group, STANCE_REPORT_OPEN).id == ID("box"));
    ck_assert(next_of_kind(it.group, STANCE_REPORT_CLOSE).time == MS(300));
    r = next_of_kind(it.group, STANCE_REPORT_FINISH);
    ck_assert(r.id == ID("swing") && r.time == MS(350));
    stance_send(it, ID("end"), NULL, 0);
    stance_tick(it.group, 0);
    r = next_of_kind(it.group, STANCE_REPORT_STOP);
    ck_assert(r.id == ID("swing") && r.layer == ID("arms") && r.fade == 0);
}
END_TEST

START_TEST(reports_of_states_carry_their_lines_and_arguments)
{
    stance_instance it = stance_spawn(group_with(eventful, every_kind), NULL);
    ck_assert_str_eq(after_ms(it, 0), "enter arms, enter a, play arms idle");
    stance_send(it, ID("go"), NULL, 0);
    stance_send(it, ID("end"), NULL, 0);
    stance_tick(it.group, 0);
    stance_report r = next_of_kind(it.group, STANCE_REPORT_TRANSITION);
    ck_assert(r.id == ID("arms.a") && r.index == 1 && r.line == 7 && !*r.file && !r.layer);
    r = next_of_kind(it.group, STANCE_REPORT_EMIT);
    ck_assert(r.id == ID("went") && r.argument_count == 2 && !*r.layer_name);
    ck_assert(r.arguments[0].type == STANCE_INT && r.arguments[0].as.integer == 7);
    ck_assert(r.arguments[1].type == STANCE_DURATION && r.arguments[1].as.duration == MS(2));
    r = next_of_kind(it.group, STANCE_REPORT_ENTER);
    ck_assert(r.id == ID("arms.b") && r.index == 3 && r.line == 8);
    ck_assert(next_of_kind(it.group, STANCE_REPORT_EXIT).id == ID("arms.b"));
    ck_assert_str_eq(next_of_kind(it.group, STANCE_REPORT_DONE).name, "c");
    stance_set_user(it, &it);
    stance_despawn(it);
    r = next_of_kind(it.group, STANCE_REPORT_DESPAWN);
    ck_assert(r.user == &it && r.instance.generation == it.generation && !stance_alive(r.instance));
    ck_assert_str_eq(heard(it.group), "");
}
END_TEST

START_TEST(reports_come_in_slot_order_and_none_is_dropped_while_unread)
{
    enum { COUNT = 3, TICKS = 4, BEATS = 500 };
    stance_group *group =
        group_with("var n: int; signal beat(n: int); chart c { every 1ms { n += 1; emit beat(n) } }",
                   (stance_group_options){.report_room = 1});
    for (int i = 0; i < COUNT; i++)
        stance_spawn(group, NULL);
    int read = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        assert_ok(stance_tick(group, MS(BEATS)));
        stance_report r;
        for (; (tick == TICKS || read < 700 * tick) && stance_read_reports(group, &r, 1, sizeof r); read++) {
            int beat = read / (COUNT * BEATS) * BEATS + read % BEATS + 1;
            ck_assert((int)r.instance.slot == read / BEATS % COUNT && r.time == MS(beat) &&
                      r.arguments->as.integer == beat);
        }
    }
    ck_assert_int_eq(read, COUNT * TICKS * BEATS);
}
END_TEST

START_TEST(only_the_kinds_asked_for_are_queued)
{
    const uint32_t plays = STANCE_REPORTS(STANCE_REPORT_PLAY);
    const struct {
        uint32_t kinds;
        const char *heard;
    } cases[] = {
        {STANCE_REPORTS_NONE, ""}, {plays, "play arms idle"}, {STANCE_REPORTS_TRACE, "enter arms, enter a"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        stance_group *group = group_with(eventful, (stance_group_options){.reports = cases[i].kinds});
        ck_assert_str_eq(after_ms(stance_spawn(group, NULL), 0), cases[i].heard);
    }
}
END_TEST

// A game that logs what it hears, and reacts to the first report.
typedef struct listener {
    const char *log;
    void (*react)(struct listener *game, stance_instance reporter);
    stance_instance first, second;
    blob bytes;
} listener;

static void log_report(const stance_report *report, void *context)
{
    listener *game = context;
    void (*react)(listener *, stance_instance) = game->react;
    game->react = NULL;
    if (react)
        react(game, report->instance);
    game->log =
        text_of("%s%s%u %s", game->log, *game->log ? ", " : "", report->instance.slot, words_of(report));
}

static void log_other(const stance_report *report, void *context)
{
    listener *game = context;
    game->log = text_of("%s (%s)", game->log, words_of(report));
}

START_TEST(a_report_goes_to_the_callback_for_its_kind_or_else_to_on_report)
{
    listener game = {.log = ""};
    stance_group_options options = {
        .context = &game, .on_report = log_other, .on_marker = log_report, .on_window = log_report};
    stance_instance it = stance_spawn(group_with(eventful, options), NULL);
    stance_send(it, ID("go"), NULL, 0);
    ck_assert_str_eq(after_ms(it, 200), "");
    ck_assert_str_eq(game.log, " (emit went) (play arms swing), 0 marker arms hit, 0 open arms box, 0 close "
                               "arms box (finish arms swing)");

    game.log = "";
    options = (stance_group_options){
        .context = &game, .on_trace = log_report, .on_done = log_report, .on_stop = log_report};
    it = stance_spawn(group_with(eventful, options), NULL);
    stance_set_bool(it, ID("p"), true);
    after_ms(it, 200);
    game.log = "";
    stance_send(it, ID("end"), NULL, 0);
    ck_assert_str_eq(after_ms(it, 0), "");
    ck_assert_str_eq(game.log, "0 transition b, 0 exit b, 0 exit arms, 0 enter z, 0 done, 0 stop arms");
}
END_TEST

// Ticks two new instances of `ringing`, and returns the log.
static const char *react_once(listener *game, void (*react)(listener *, stance_instance))
{
    *game = (listener){.log = "", .react = react};
    stance_group *group =
        group_with(ringing, (stance_group_options){.context = game, .on_emit = log_report, .report_room = 1});
    game->first = stance_spawn(group, NULL);
    game->second = stance_spawn(group, NULL);
    game->bytes = group_snapshot_of(group);
    after_ms(game->first, 10);
    return game->log;
}

#define ALL_FOUR "0 emit first, 0 emit second, 1 emit first, 1 emit second"

static void tick_and_destroy(listener *game, stance_instance reporter)
{
    assert_fails(stance_tick(reporter.group, 1), BUSY);
    assert_fails(stance_tick_instance(game->second, 1), BUSY);
    assert_fails(stance_group_destroy(reporter.group), BUSY);
    ck_assert(stance_clock(reporter) == MS(10) && stance_clock(game->second) == MS(10));
    ck_assert_str_eq(after_ms(instance_of(ringing), 0), "emit first, emit second");
}

START_TEST(a_callback_runs_after_all_have_stepped_and_may_tick_only_other_groups)
{
    listener game;
    ck_assert_str_eq(react_once(&game, tick_and_destroy), ALL_FOUR);
}
END_TEST

static void despawn_both(listener *game, stance_instance reporter)
{
    ck_assert(!stance_despawn(game->second) && !stance_despawn(reporter) && !*game->log);
}

START_TEST(a_despawn_inside_a_callback_is_heard_after_what_was_queued)
{
    listener game;
    ck_assert_str_eq(react_once(&game, despawn_both), ALL_FOUR ", 1 emit bye, 0 emit bye");
    react_once(&game, NULL);
    assert_ok(stance_despawn(game.second));
    ck_assert_str_eq(game.log, ALL_FOUR ", 1 emit bye");
}
END_TEST

static void spawn_and_send(listener *game, stance_instance reporter)
{
    for (int i = 0; i < 300; i++)
        ck_assert(stance_alive(stance_spawn(reporter.group, NULL)));
    for (uint32_t slot = 3; slot < 302; slot++)
        assert_ok(stance_despawn(stance_instance_at(reporter.group, slot)));
    assert_ok(stance_send(game->second, ID("go"), NULL, 0));
}

START_TEST(what_a_callback_spawns_or_sends_waits_for_the_next_tick)
{
    listener game;
    ck_assert_str_eq(react_once(&game, spawn_and_send), ALL_FOUR);
    after_ms(game.first, 0);
    ck_assert_str_eq(game.log, ALL_FOUR ", 1 emit first, 2 emit first, 2 emit second");
}
END_TEST

static void reload_twice(listener *game, stance_instance reporter)
{
    blob table = table_of("signal other, second; chart c { state extra }");
    stance_chart *passing = stance_chart_load(table.bytes, table.size, NULL, NULL);
    assert_ok(stance_group_reload(reporter.group, passing));
    assert_ok(stance_group_reload(reporter.group, chart_of("signal gone; chart c { exit emit gone }")));
    stance_chart_destroy(passing);
    assert_ok(stance_despawn(game->second));
}

START_TEST(a_reload_inside_a_callback_loses_no_report)
{
    listener game;
    ck_assert_str_eq(react_once(&game, reload_twice), ALL_FOUR ", 1 emit gone");
}
END_TEST

static void roll_back(listener *game, stance_instance reporter)
{
    blob save = save_of(reporter), snapshot = snapshot_of(reporter);
    assert_ok(stance_load_save(game->second, save.bytes, save.size, 0));
    assert_ok(stance_restore(game->second, snapshot.bytes, snapshot.size, 0));
    assert_ok(stance_group_restore(reporter.group, game->bytes.bytes, game->bytes.size, 0));
}

START_TEST(a_restore_inside_a_callback_leaves_the_queued_reports)
{
    listener game;
    ck_assert_str_eq(react_once(&game, roll_back), ALL_FOUR);
    ck_assert(same_bytes(group_snapshot_of(game.first.group), game.bytes));
    after_ms(game.first, 0);
    ck_assert_str_eq(game.log, ALL_FOUR ", " ALL_FOUR);
}
END_TEST

static bool meddle(void *user, void *context)
{
    stance_instance it = *(stance_instance *)user;
    stance_group *group = it.group;
    size_t size;
    const stance_status statuses[] = {stance_tick(group, 1),
                                      stance_tick_instance(it, 1),
                                      stance_group_destroy(group),
                                      stance_despawn(it),
                                      stance_set_bool(it, ID("p"), true),
                                      stance_set_float(it, ID("rate"), 2),
                                      stance_set_float_column(group, ID("rate"), 0, &(float){2}, 1, 0),
                                      stance_set_bool_column(group, ID("p"), 0, &(bool){true}, 1, 0),
                                      stance_send(it, ID("go"), NULL, 0),
                                      stance_set_seed(it, 1),
                                      stance_set_user(it, NULL),
                                      stance_set_time_scale(it, 0),
                                      stance_bind_predicate(group, "p", NULL, NULL),
                                      stance_snapshot(it, NULL, 0, &size, 0),
                                      stance_group_snapshot(group, NULL, 0, &size, 0),
                                      stance_restore(it, "", 0, 0),
                                      stance_group_restore(group, "", 0, 0),
                                      stance_save(it, NULL, 0, &size, 0),
                                      stance_load_save(it, "", 0, 0),
                                      stance_group_reload(group, stance_group_chart(group)),
                                      stance_record(it, NULL, NULL)};
    for (size_t i = 0; i < LENGTH_OF(statuses); i++)
        ck_assert_msg(statuses[i] == STANCE_ERROR_BUSY, "call %zu gave %d", i, statuses[i]);
    ck_assert(!stance_alive(stance_spawn(group, NULL)) && !*heard(group));
    ck_assert(stance_user(it) == user && number_of(it, "rate") == 1);
    pose_of(it);
    leaves_of(it);
    ++*(int *)context;
    return false;
}

START_TEST(a_predicate_may_read_but_change_nothing)
{
    int calls = 0;
    stance_instance it = instance_of(eventful);
    stance_set_user(it, &it);
    stance_bind_predicate(it.group, "p", meddle, &calls);
    ck_assert_str_eq(after_ms(it, 10), "play arms idle");
    ck_assert_str_eq(after_ms(it, 10), "");
    ck_assert_str_eq(pose_of(it), "idle 20 1");
    ck_assert_int_eq(calls, 2);
}
END_TEST

SUITE("reports", reports_of_a_layer_carry_their_details, reports_of_states_carry_their_lines_and_arguments,
      reports_come_in_slot_order_and_none_is_dropped_while_unread, only_the_kinds_asked_for_are_queued,
      a_report_goes_to_the_callback_for_its_kind_or_else_to_on_report,
      a_callback_runs_after_all_have_stepped_and_may_tick_only_other_groups,
      a_despawn_inside_a_callback_is_heard_after_what_was_queued,
      what_a_callback_spawns_or_sends_waits_for_the_next_tick, a_reload_inside_a_callback_loses_no_report,
      a_restore_inside_a_callback_leaves_the_queued_reports, a_predicate_may_read_but_change_nothing)
