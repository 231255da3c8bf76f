// Whatever a reload or a load cannot keep is reported.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

// Each as its kind and name: "value hp, state s".
static const char *losses_of(stance_group *group)
{
    static const char *const kinds[] = {
        [STANCE_ITEM_STATE] = "state",   [STANCE_ITEM_VALUE] = "value", [STANCE_ITEM_EVENT] = "event",
        [STANCE_ITEM_MOTION] = "motion", [STANCE_ITEM_TIMER] = "timer", [STANCE_ITEM_HISTORY] = "history"};
    const char *list = "";
    assert_ok(stance_tick(group, 0));
    for (stance_report lost; stance_read_reports(group, &lost, 1, sizeof lost);) {
        ck_assert(lost.kind == STANCE_REPORT_LOST && lost.index == STANCE_NO_INDEX &&
                  stance_alive(lost.instance));
        list = text_of("%s%s%s %s", list, *list ? ", " : "", kinds[lost.item_kind], lost.name);
    }
    return list;
}

static const stance_group_options only_losses = {.reports = STANCE_REPORTS(STANCE_REPORT_LOST)};

// What is lost after 500 ms, by a reload and by a save alike. `held` is sent before that time and `sent`
// after it.
static const char *lost_between(const char *before, const char *after)
{
    stance_instance it = stance_spawn(group_with(before, only_losses), NULL),
                    heir = stance_spawn(group_with(after, only_losses), NULL);
    stance_send(it, ID("held"), NULL, 0);
    after_ms(it, 500);
    stance_send(it, ID("sent"), NULL, 0);
    blob save = save_of(it);
    assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
    assert_ok(stance_group_reload(it.group, chart_of(after)));
    ck_assert_str_eq(heard(it.group), "");
    const char *lost = losses_of(it.group);
    ck_assert_str_eq(losses_of(heir.group), lost);
    ck_assert_str_eq(losses_of(it.group), "");
    return lost;
}

START_TEST(whatever_is_lost_is_reported_once_by_its_kind_and_name)
{
    const char *empty = "chart c {}";
    ck_assert_str_eq(lost_between("var hp, kept, retyped: int; chart c {}",
                                  "var kept: float; var retyped: bool; chart c {}"),
                     "value hp, value retyped");
    ck_assert_str_eq(
        lost_between("enum e { a, b }; var v: e = b; chart c {}", "enum e { a, z }; var v: e; chart c {}"),
        "value v");
    ck_assert_str_eq(
        lost_between("facing f by (0, 1); chart c {}", "facing f by (0, 1) sectors 4; chart c {}"),
        "value f");
    ck_assert_str_eq(lost_between("chart c { state a { state b }; state idle }", empty), "state a, state b");
    ck_assert_str_eq(lost_between("event held buffer 1s, sent, unused; chart c {}", empty),
                     "event held, event sent");
    ck_assert_str_eq(lost_between("event sent; chart c {}", "event sent(n: int); chart c {}"), "event sent");
    ck_assert_str_eq(lost_between("timer t, over; chart c { entry { start t 1s; start over 1ms } }", empty),
                     "timer t");
    ck_assert_str_eq(lost_between("chart c { state s { after 1ms {}; after 1s {} } }", "chart c { state s }"),
                     "timer s");
    ck_assert_str_eq(lost_between("clip a 1s; chart c { entry play a }", empty), "motion a");
    ck_assert_str_eq(lost_between("clip a, b 1s; blend old by 0 { a, b }; chart c { entry play old }",
                                  "clip a, b 1s; blend new by 0 { a, b }; chart c { entry play new }"),
                     "motion old");
    ck_assert_str_eq(
        lost_between(
            "chart c { state p { history h; state a { after 1ms -> z } }; state z { after 1s -> p.h } }",
            "chart c { state p { history h; state b }; state z { after 1s -> p.h } }"),
        "history h");
    ck_assert_str_eq(lost_between(busy_text(), busy_text()), "");
}
END_TEST

START_TEST(renaming_an_enum_loses_neither_a_value_nor_an_event)
{
    static const char rest[] =
        "event swap(to: %s); var held, next: %s = bow; chart c { on swap { next = to } }";
    stance_instance it = stance_spawn(
        group_with(text_of("enum tool { sword, bow }; %s", text_of(rest, "tool", "tool")), only_losses),
        NULL);
    assert_ok(stance_send(it, ID("swap"), (stance_value[]){stance_enum(ID("sword"))}, 1));
    assert_ok(stance_group_reload(
        it.group, chart_of(text_of("enum weapon { bow, sword }; %s", text_of(rest, "weapon", "weapon")))));
    ck_assert_str_eq(losses_of(it.group), "");
    stance_id next;
    assert_ok(stance_get_enum(it, ID("next"), &next));
    ck_assert(next == ID("sword"));
}
END_TEST

START_TEST(a_save_of_version_1_tells_what_is_lost_by_its_id)
{
    stance_instance it = stance_spawn(group_with("var debt, ammo: int; chart c {}", only_losses), NULL);
    size_t size;
    const char *bytes = contents_of("tests/api/saves/wounded.save", &size);
    assert_ok(stance_load_save(it, bytes, size, 0));
    assert_ok(stance_tick(it.group, 0));
    stance_report lost[2];
    ck_assert_uint_eq(stance_read_reports(it.group, lost, 2, sizeof *lost), 1);
    ck_assert(lost->item_kind == STANCE_ITEM_VALUE && lost->id == ID("hp"));
}
END_TEST

START_TEST(a_save_of_version_1_tells_the_names_that_it_or_the_chart_still_has)
{
    stance_instance it =
        stance_spawn(group_with("signal dash; clip roll 1s; chart c { state idle }", only_losses), NULL);
    size_t size;
    const char *bytes = contents_of("tests/api/saves/rolling.save", &size);
    assert_ok(stance_load_save(it, bytes, size, 0));
    ck_assert_str_eq(losses_of(it.group), "value dash, motion roll, state roll, state cape");
}
END_TEST

START_TEST(a_loss_waits_through_further_reloads_and_saves_for_the_next_tick)
{
    stance_instance it =
        stance_spawn(group_with("var a: int; clip b 1s; chart c { entry play b }", only_losses), NULL);
    after_ms(it, 10);
    assert_ok(stance_group_reload(it.group, chart_of("clip b 1s; chart c { entry play b }")));
    assert_ok(stance_group_reload(it.group, chart_of("chart c {}")));
    blob save = save_of(it);
    assert_ok(stance_load_save(it, save.bytes, save.size, 0));
    ck_assert_str_eq(losses_of(it.group), "value a, motion b");
}
END_TEST

SUITE("losses", renaming_an_enum_loses_neither_a_value_nor_an_event,
      whatever_is_lost_is_reported_once_by_its_kind_and_name,
      a_save_of_version_1_tells_what_is_lost_by_its_id,
      a_save_of_version_1_tells_the_names_that_it_or_the_chart_still_has,
      a_loss_waits_through_further_reloads_and_saves_for_the_next_tick)
