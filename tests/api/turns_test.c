// After an edit, no line has its turn twice, and none waits for what has gone by.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

// A chart is a clip `k` with a body and a length, and the lines of the state `s` that plays it.
typedef struct {
    const char *clip, *lines;
} version;

typedef struct {
    version before, after;
    const char *heard; // from an edit at 500 ms to the end of the next 3 s, with the time of each report
} edit;

static const char *text_of_version(version it)
{
    return text_of(
        "input no: bool; signal x, y, left; event go; var ready: bool\n"
        "clip k %s; clip other 1s { marker a at 10%%; marker b at 20%% }; blend pick by no { k, k }\n"
        "chart c { state s { %s%s }\n"
        "  state out { entry emit left }; state next { on marker b -> out } }",
        it.clip, strstr(it.lines, "play") ? "" : "entry play k; ", it.lines);
}

static const char *heard_from(stance_instance it)
{
    const char *list = "";
    assert_ok(stance_tick(it.group, MS(3000)));
    for (stance_report report; stance_read_reports(it.group, &report, 1, sizeof report);)
        if (report.kind == STANCE_REPORT_EMIT || report.kind == STANCE_REPORT_MARKER)
            list = text_of("%s%s%s %d", list, *list ? ", " : "", report.name, (int)(report.time / MS(1)));
    return list;
}

// By a reload, by a save, and with a second reload, a save and a snapshot between the edit and the tick.
static void assert_edits(const edit *edits, size_t count)
{
    for (const edit *it = edits; it < edits + count; it++) {
        const char *after = text_of_version(it->after);
        stance_instance own = instance_of(text_of_version(it->before)), heir = instance_of(after),
                        later = instance_of(after), restored = instance_of(after);
        after_ms(own, 500);
        blob save = save_of(own);
        assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
        assert_ok(stance_group_reload(own.group, chart_of(after)));
        save = save_of(own);
        assert_ok(stance_load_save(later, save.bytes, save.size, 0));
        assert_ok(stance_group_reload(later.group, chart_of(after)));
        blob snapshot = snapshot_of(own);
        assert_ok(stance_restore(restored, snapshot.bytes, snapshot.size, 0));
        const stance_instance all[] = {own, heir, later, restored};
        for (size_t way = 0; way < LENGTH_OF(all); way++) {
            const char *heard = heard_from(all[way]);
            ck_assert_msg(strcmp(heard, it->heard) == 0, "'%s' in way %zu, and not '%s', in\n%s", heard, way,
                          it->heard, after);
        }
    }
}

START_TEST(a_marker_that_was_ahead_fires_at_once_if_it_is_now_behind)
{
    const char *lines = "on marker a { emit x }; on marker b -> out";
    const edit edits[] = {{{"1s { marker a at 30%; marker b at 80% }", lines},
                           {"1s { marker a at 30%; marker b at 10% }", lines},
                           "b 500, left 500"},
                          {{"1s { marker a at 60%; marker b at 80% }", lines},
                           {"500ms { marker a at 60%; marker b at 80% }", lines},
                           "a 500, x 500, b 500, left 500"},
                          {{"1s { marker a at 60%; marker b at 80% }", "entry play k; on marker a -> next"},
                           {"1s", "entry play other; on marker a -> next"},
                           "a 500, b 500, left 500"},
                          {{"1s { marker a at 20%, 60% }", "on marker a { emit x }"},
                           {"1s { marker a at 20%, 40% }", "on marker a { emit x }"},
                           "a 500, x 500"},
                          // A clip that is stopped fires no more.
                          {{"1s { marker a at 60%; marker b at 80% }", "on marker a { stop }"},
                           {"1s { marker a at 10%; marker b at 20% }", "on marker a { stop }"},
                           "a 500"}};
    assert_edits(edits, LENGTH_OF(edits));
}
END_TEST

START_TEST(a_marker_that_has_fired_does_not_fire_again)
{
    const char *lines = "on marker a { emit x }; when finished -> out";
    const edit edits[] = {
        {{"1s { marker a at 30% }", lines}, {"1s { marker a at 80% }", lines}, "left 700"},
        {{"1s { marker a at 30% }", lines}, {"2s { marker a at 30% }", lines}, "left 1900"},
        {{"1s { marker a at 30%; marker b at 60% }", lines},
         {"1s { marker a at 80%; marker b at 60% }", lines},
         "b 500, left 700"},
        {{"1s { marker a at 20%, 80% }", lines},
         {"1s { marker a at 80% }", lines},
         "a 800, x 800, left 1000"},
        {{"1s { marker a at 30% }", "on marker a { emit x }"},
         {"1s { marker z at 30% }", "on marker z { emit x }"},
         ""},
        {{"1s { marker a at 30% }", "on marker a { emit x }"},
         {"1s { marker a at 30% }", "on marker a { emit x; emit y }"},
         ""},
        {{"1s { marker a at 30% }", "state p { on marker a { emit x } }"},
         {"1s { marker a at 30% }", "on marker a { emit x }; state p"},
         ""},
        {{"1s { marker a at 30% }",
          "layer arms { state p { entry play k; on marker a { emit x }; when finished -> out } }"},
         {"1s { marker a at 30% }",
          "layer upper { state p { entry play k; on marker a { emit x }; when finished -> out } }"},
         "left 1000"}};
    assert_edits(edits, LENGTH_OF(edits));
}
END_TEST

START_TEST(a_line_gets_what_it_newly_waits_for_if_that_has_gone_by)
{
    const char *clip = "1s { marker a at 10%; marker b at 20%; window w 30%..40% }";
    const edit edits[] = {
        {{clip, "when finished -> out"}, {clip, "on marker a -> out"}, "left 500"},
        {{clip, "when finished -> out"}, {clip, "on marker a -> next"}, "left 500"},
        {{clip, "state p { on marker a -> q }; state q"},
         {clip, "state p { on marker a -> r }; state r { on marker b -> out }"},
         "left 500"},
        {{clip, "on marker a if no -> out"}, {clip, "on marker a -> out"}, "left 500"},
        {{clip, "on marker a { emit x }"},
         {clip, "on marker a { emit x }; state p { on marker b { ready = true }; when ready -> out }"},
         "left 500"},
        {{clip, "on marker a if not no { emit x }"},
         {clip, "on marker a if no { emit y }; on marker a { emit x }"},
         ""},
        {{"1s loop { marker a at 10% }", "on marker a if elapsed > 300ms -> out"},
         {"1s { marker a at 10% }", "on marker a if elapsed > 300ms -> out"},
         "left 500"},
        {{"1s { marker a at 80% }", "on marker a -> out"},
         {"1s { marker a at 80% }", "entry play k speed -1; on marker a -> out"},
         "left 500"},
        {{"1s { marker z at 80% }", "entry play pick; on marker z -> out"},
         {"1s", "entry play other; on marker a -> out"},
         "left 500"},
        {{clip, "when finished -> out"}, {clip, "when during(w) -> out"}, "left 500"},
        {{"1s { window w 80%..90% }", "when during(w) -> out"}, {clip, "when during(w) -> out"}, "left 500"},
        {{"1s", "final f"}, {"1s", "final f; on done -> out"}, "left 500"},
        {{"1s", "final f; on done { emit x }"}, {"1s", "final f; on done { emit x; emit y }"}, ""},
        {{"1s", "after 100ms if no -> out"}, {"1s", "after 100ms -> out"}, "left 600"}};
    assert_edits(edits, LENGTH_OF(edits));
}
END_TEST

START_TEST(a_blend_whose_node_is_swapped_skips_no_marker_of_a_one_shot)
{
    stance_instance it = instance_of("clip old 1s { marker z at 80% }; blend b by 0 lock { old }\n"
                                     "chart c { state s { entry play b; on marker z -> out }; state out }");
    after_ms(it, 500);
    assert_ok(stance_group_reload(
        it.group, chart_of("clip old 1s; clip new 1s { marker a at 10% }; blend b by 0 lock { new }\n"
                           "chart c { state s { entry play b; on marker a -> out }; state out }")));
    ck_assert_str_eq(after_ms(it, 0), "play base new");
    ck_assert_str_eq(leaves_of(it), "out");
}
END_TEST

START_TEST(of_twin_timers_the_one_that_is_left_runs_on_if_its_time_is_still_to_come)
{
    const version twins = {"1s", "after 100ms { emit x }; after 2s { emit x }"};
    const edit edits[] = {
        {twins, {"1s", "after 3s { emit x }"}, "x 3000"},
        {twins, {"1s", "after 3s { emit y }"}, "y 3000"},
        {twins, {"1s", "after 150ms { emit x }"}, ""},
        {twins, {"1s", "after 700ms { emit x }; after 3s { emit x }"}, "x 3000"},
        {{"1s", "after 100ms { emit x }"}, {"1s", "after 1s { emit x }; after 150ms { emit x }"}, "x 1500"}};
    assert_edits(edits, LENGTH_OF(edits));
}
END_TEST

SUITE("turns", a_marker_that_was_ahead_fires_at_once_if_it_is_now_behind,
      a_marker_that_has_fired_does_not_fire_again, a_line_gets_what_it_newly_waits_for_if_that_has_gone_by,
      a_blend_whose_node_is_swapped_skips_no_marker_of_a_one_shot,
      of_twin_timers_the_one_that_is_left_runs_on_if_its_time_is_still_to_come)
