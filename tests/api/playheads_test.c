// What a game learns of playheads without the pose: from queries, and from PLAY and RATE reports.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <math.h>

enum { ROOM = 16, FRAMES = 600 };

#define TOLERANCE ((double)STANCE_MILLISECOND / 500)

static stance_instance reporting_rates(const char *text)
{
    stance_group_options options = {.reports = STANCE_REPORTS(STANCE_REPORT_PLAY) |
                                               STANCE_REPORTS(STANCE_REPORT_STOP) |
                                               STANCE_REPORTS(STANCE_REPORT_RATE)};
    return stance_spawn(group_with(text, options), NULL);
}

// An engine with one layer, which knows only the lengths of its clips and what it has been told.
typedef struct {
    stance_report play, last; // `last` is that PLAY, or a RATE after it
    double length;
    int rates_heard, times_backward;
} engine;

static void listen(engine *e, stance_instance it)
{
    for (stance_report report; stance_read_reports(it.group, &report, 1, sizeof report);) {
        e->last = report;
        e->rates_heard += report.kind == STANCE_REPORT_RATE;
        if (report.kind == STANCE_REPORT_RATE)
            ck_assert(report.id == e->play.id);
        else
            e->play = report;
        stance_item clip = {0};
        stance_chart_item(stance_group_chart(it.group), STANCE_ITEM_MOTION, report.index, &clip, sizeof clip);
        e->length = (double)clip.length;
    }
}

static double position_of(const engine *e, stance_time now)
{
    double position = (double)e->last.start + e->last.rate * (double)(now - e->last.time);
    if (e->last.flags & STANCE_IS_PINGPONG)
        return fabs(remainder(position, 2 * e->length));
    return e->last.loop ? position - e->length * floor(position / e->length)
                        : fmin(fmax(position, 0), e->length);
}

static double weight_of(const engine *e, stance_time now)
{
    double t = e->play.fade ? fmin((double)(now - e->play.time) / (double)e->play.fade, 1) : 1;
    return e->play.flags & STANCE_IS_EASED ? t * t * (3 - 2 * t) : t;
}

static void assert_in_step(engine *e, stance_instance it, const char *what)
{
    listen(e, it);
    stance_sample samples[ROOM];
    const stance_time now = stance_clock(it);
    size_t count = stance_pose(it, samples, ROOM, sizeof *samples);
    double weight = 0;
    bool is_shown = false;
    for (const stance_sample *sample = samples; sample < samples + count; sample++) {
        weight += sample->flags & STANCE_IS_OUTGOING ? 0 : sample->weight;
        if (sample->flags & STANCE_IS_OUTGOING || sample->clip != e->play.id)
            continue;
        double off = position_of(e, now) - (double)sample->time;
        ck_assert_msg(fabs(e->last.loop ? remainder(off, e->length) : off) < TOLERANCE,
                      "%s: %s is %g ms off at %g s", what, sample->clip_name, off / STANCE_MILLISECOND,
                      stance_to_seconds(now));
        e->times_backward += sample->rate < 0;
        is_shown = true;
    }
    double expected = e->play.kind == STANCE_REPORT_PLAY ? weight_of(e, now) : 0;
    ck_assert_msg(fabs(weight - expected) < 1e-6 && is_shown == (expected > 0),
                  "%s: the weight is %g, not %g, at %g s", what, weight, expected, stance_to_seconds(now));
}

// A chart that changes between two actions, and stops, as `stir` sends its events.
static const char *chart_between(const char *first, const char *second)
{
    return text_of(
        "input x, y: float; input k: bool; event go, halt\n"
        "clip door, lid 400ms; clip sway 300ms pingpong { marker m at 0%%, 40%% }; clip nod 170ms pingpong\n"
        "clip idle 2s loop\n"
        "clip walk 1s loop stride 1.5 { marker left at 10%%; marker right at 60%% }\n"
        "clip run 600ms loop stride 3 { marker left at 40%%; marker right at 95%% }\n"
        "blend swing by k fade 90ms ease { sway, nod }; blend hatch by k { door, lid }\n"
        "blend gait by y fade 100ms sync { walk at 0 speed -1, run at 3 speed 2 }\n"
        "blend mix by y smooth { walk at 0, run at 3 }\n"
        "blend loose by y smooth { idle at 0 free, walk at 1, run at 3 }\n"
        "chart c { state a { entry play %s; on go if y > 1 -> b }\n"
        "  state b { entry play %s; on go if y < 1 -> a; on halt if y > 4 { stop fade 50ms ease } } }",
        first, second);
}

START_TEST(an_engine_that_keeps_its_own_playheads_can_follow_by_play_and_rate_reports)
{
    static const char *const pairs[][2] = {{"walk speed x", "run speed -1 fade 100ms ease"},
                                           {"door speed x", "lid speed -x from 30% fade 80ms"},
                                           {"sway speed x", "nod speed -0.7 fade 200ms"},
                                           {"sway from 450ms", "nod speed floor(x) sync"},
                                           {"swing speed x", "hatch speed x"},
                                           {"gait speed x", "run pace x sync fade 150ms"},
                                           {"mix pace x fade 100ms", "mix speed -1"},
                                           {"loose speed x", "walk sync fade 100ms"}};
    for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
        stance_instance it = reporting_rates(chart_between(pairs[i][0], pairs[i][1]));
        engine e = {0};
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            stir(it, frame);
            assert_ok(stance_tick(it.group, MS(frame % 50 ? 5 + frame % 41 : 1300)));
            assert_in_step(&e, it, pairs[i][0]);
        }
        ck_assert_msg(e.rates_heard > 10 && e.times_backward > 10, "%s: too little happened", pairs[i][0]);
    }
}
END_TEST

START_TEST(it_can_follow_an_edit_too)
{
    static const char *const edits[][2] = {
        {"clip a 1s loop; chart c { entry play a }", "clip a 1s loop; chart c { entry play a speed 3 }"},
        {"clip a 1s loop; chart c { entry play a }", "clip a 1s loop; chart c { entry play a speed -1 }"},
        {"clip a 1s loop; chart c { entry play a }", "clip b 2s pingpong; chart c { entry play b speed 2 }"},
        {"clip a 1s loop; chart c { entry play a speed -1 }",
         "clip b 2s; chart c { entry play b speed -0.5 }"},
        {"clip a 1s loop; chart c { entry play a }", "clip b 2s; chart c { entry play b speed -1 }"},
        {"clip a 300ms loop; chart c { entry play a }", "clip a 1s loop; chart c { entry play a }"},
        {"clip a 1s loop; chart c { entry play a }", "clip a 1s pingpong; chart c { entry play a }"},
        {"clip a 1s loop; chart c { entry play a }", "clip a 1s; chart c { entry play a }"},
        {"clip a 1s; chart c { entry play a }", "clip a 1s loop; chart c { entry play a }"},
        {"clip a 2s { marker m at 100ms }; chart c { entry play a }",
         "clip a 2s { marker m at 900ms }; chart c { entry play a }"},
        {"clip a 500ms; chart c { entry play a }", "clip a 2s; chart c { entry play a }"},
        {"clip a 1s; chart c {}", "clip a 1s; chart c { entry play a speed -1 }"}};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        stance_instance it = reporting_rates(edits[i][0]);
        engine e = {0};
        assert_ok(stance_tick(it.group, MS(700)));
        listen(&e, it);
        assert_ok(stance_group_reload(it.group, chart_of(edits[i][1])));
        for (int frame = 0; frame < 20; frame++) {
            assert_ok(stance_tick(it.group, MS(110)));
            assert_in_step(&e, it, edits[i][1]);
        }
    }
}
END_TEST

// The first report after the event: its kind, start, rate and flags.
static const char *told_after_go(const char *action)
{
    stance_instance it = reporting_rates(text_of(
        "event go; clip a, b 1s loop; clip p 1s pingpong; clip z 1s; chart c { entry play a; on go { %s } }",
        action));
    after_ms(it, 200);
    assert_ok(stance_send(it, ID("go"), NULL, 0));
    assert_ok(stance_tick(it.group, 0));
    stance_report told;
    ck_assert_uint_eq(stance_read_reports(it.group, &told, 1, sizeof told), 1);
    return text_of(
        "%s %g %g%s%s%s%s", words_of(&told), 1000 * stance_to_seconds(told.start), told.rate,
        told.flags & STANCE_IS_LOOP ? " loop" : "", told.flags & STANCE_IS_PINGPONG ? " pingpong" : "",
        told.flags & STANCE_IS_EASED ? " eased" : "", told.flags & STANCE_IS_SYNCED ? " synced" : "");
}

START_TEST(flags_tell_how_a_clip_loops_and_fades)
{
    ck_assert_str_eq(told_after_go("play z fade 1s"), "play base z 0 1");
    ck_assert_str_eq(told_after_go("play z speed -2"), "play base z 1000 -2");
    ck_assert_str_eq(told_after_go("play p fade 1s ease"), "play base p 0 1 loop pingpong eased");
    ck_assert_str_eq(told_after_go("play p from 1300ms"), "play base p 700 -1 loop pingpong");
    ck_assert_str_eq(told_after_go("play b sync fade 1s"), "play base b 200 1 loop synced");
    ck_assert_str_eq(told_after_go("play a speed -1"), "rate base a 200 -1 loop");
    ck_assert_str_eq(told_after_go("stop fade 1s ease"), "stop base 0 0 eased");
}
END_TEST

// The last `play` that a tick reports: its clip, start and rate.
static const char *last_play_in_tick(stance_instance it)
{
    const char *last = "none";
    assert_ok(stance_tick(it.group, MS(10)));
    for (stance_report told; stance_read_reports(it.group, &told, 1, sizeof told);)
        if (told.kind == STANCE_REPORT_PLAY)
            last = text_of("%s %g %g", told.name, 1000 * stance_to_seconds(told.start), told.rate);
    return last;
}

START_TEST(a_play_reports_the_rate_that_its_own_clip_and_windows_give)
{
    static const char clips[] = "input x: bool; clip a 1s loop stride 1; clip b 1s { window w 0%..50% }\n"
                                "blend both by x { a, b }\n";
    static const char *const plays[][2] = {{"b speed playing(b) ? 1 : -1", "b 0 1"},
                                           {"b speed during(w) ? 0.5 : -2", "b 0 0.5"},
                                           {"both speed playing(a) ? 0.5 : 2", "a 0 0.5"},
                                           {"both pace playing(both) ? 4 : 1", "a 0 4"}};
    for (size_t i = 0; i < LENGTH_OF(plays); i++) {
        const char *text = text_of("%schart c { entry play %s }", clips, plays[i][0]);
        ck_assert_str_eq(last_play_in_tick(instance_of(text)), plays[i][1]);
        stance_instance edited = started("chart c {}");
        assert_ok(stance_group_reload(edited.group, chart_of(text)));
        ck_assert_str_eq(last_play_in_tick(edited), plays[i][1]);
    }
}
END_TEST

START_TEST(so_does_a_blend_that_changes_its_clip)
{
    static const char *const changes[][3] = {{"", "playing(b) ? 3 : 1", "b 1000 3"},
                                             {"restart", "playing(b) ? 3 : -1", "b 0 3"},
                                             {"restart", "during(w) ? 3 : -1", "b 0 3"},
                                             {"restart", "finished ? 5 : 1", "b 0 1"}};
    for (size_t i = 0; i < LENGTH_OF(changes); i++) {
        stance_instance it =
            instance_of(text_of("input x: bool; clip a 100ms; clip b 1s { window w 0%%..50%% }\n"
                                "blend both by x %s { a, b }; chart c { entry play both speed %s }",
                                changes[i][0], changes[i][1]));
        after_ms(it, 200);
        stance_set_bool(it, ID("x"), true);
        ck_assert_str_eq(last_play_in_tick(it), changes[i][2]);
    }
}
END_TEST

static int remaining_after(const char *clip, const char *options, int milliseconds)
{
    stance_instance it = instance_of(text_of("clip a %s; chart c { entry play a %s }", clip, options));
    after_ms(it, milliseconds);
    stance_time left = stance_remaining(it, ID("base"));
    ck_assert_int_eq(left % STANCE_MILLISECOND, 0);
    return (int)(left / STANCE_MILLISECOND);
}

START_TEST(remaining_is_clip_time_to_the_end_that_the_playhead_moves_toward)
{
    ck_assert_int_eq(remaining_after("1s", "speed 2", 100), 800);
    ck_assert_int_eq(remaining_after("1s", "", 1500), 0);
    ck_assert_int_eq(remaining_after("1s", "speed -1", 300), 700);
    ck_assert_int_eq(remaining_after("1s", "speed -1 from 400ms", 300), 100);
    ck_assert_int_eq(remaining_after("1s loop", "", 2300), 700);
    ck_assert_int_eq(remaining_after("1s loop", "", 1000), 1000);
    ck_assert_int_eq(remaining_after("1s pingpong", "", 300), 700);
    ck_assert_int_eq(remaining_after("1s pingpong", "", 1400), 600);
}
END_TEST

START_TEST(remaining_and_during_answer_for_one_layer)
{
    stance_instance it = instance_of(
        "clip kick 1s { window hitbox 100ms..300ms }; clip jab 500ms { window hitbox 200ms..400ms }\n"
        "parallel chart c { layer legs { entry play kick }; layer arms { entry play jab } }");
    const char *open = "";
    for (int i = 0; i < 5; i++) {
        after_ms(it, i ? 100 : 50);
        open = text_of("%s %d%d", open, stance_layer_during(it, ID("legs"), ID("hitbox")),
                       stance_layer_during(it, ID("arms"), ID("hitbox")));
        ck_assert(!stance_layer_during(it, ID("base"), ID("hitbox")) &&
                  !stance_layer_during(it, ID("tail"), ID("hitbox")));
        ck_assert(!stance_layer_during(it, ID("legs"), ID("shield")));
    }
    ck_assert_str_eq(open, " 00 10 11 01 00");
    ck_assert(stance_remaining(it, ID("legs")) == MS(550) && stance_remaining(it, ID("arms")) == MS(50));
    ck_assert(stance_remaining(it, ID("base")) == 0 && stance_remaining(it, ID("tail")) == 0);
}
END_TEST

SUITE("playheads", an_engine_that_keeps_its_own_playheads_can_follow_by_play_and_rate_reports,
      it_can_follow_an_edit_too, flags_tell_how_a_clip_loops_and_fades,
      a_play_reports_the_rate_that_its_own_clip_and_windows_give, so_does_a_blend_that_changes_its_clip,
      remaining_is_clip_time_to_the_end_that_the_playhead_moves_toward,
      remaining_and_during_answer_for_one_layer)
