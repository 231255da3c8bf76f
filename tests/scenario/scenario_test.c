// Tests the reading and the running of scenarios, through the library.
#include "scenario/coverage.h"
#include "scenario/scenario.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <errno.h>
#include <stdlib.h>

static const char *const hero =
    "fps 30\n"
    "enum weapon { sword, \"long bow\" }\n"
    "const fast = 4\n"
    "let hurried = speed > fast\n"
    "input speed: float; input held: weapon; input delay: duration; input spin, saw, states: bool\n"
    "var hp: int = 10; var luck: int\n"
    "event hit(damage: int, with: weapon), roll, \xc3\xa9tat\n"
    "signal hurt(left: int, with: weapon, power: float, when: duration), bye\n"
    "clip stand 1s loop frames 4; clip \"Rig|Run\" 500ms loop { window dust 0ms .. 400ms }\n"
    "never hp < 0\n"
    "chart hero {\n"
    "  exit emit bye\n"
    "  on hit { hp -= damage; emit hurt(hp, with, speed, delay) }\n"
    "  on roll { luck = random(1, 1000000) }\n"
    "  history last\n"
    "  state alive {\n"
    "    state idle { entry play stand; when hurried -> \"on the run\"; when spin -> dizzy }\n"
    "    state \"on the run\" { entry play \"Rig|Run\" }\n"
    "    state dizzy { when spin -> idle }\n"
    "  }\n"
    "}\n";

static int read_edit(void *context, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    (void)context, (void)memory, (void)limit;
    const char *text = strcmp(path, "in/edit.chart") == 0
                           ? "input mood: int; var hp: int; chart other { state rest }"
                       : strcmp(path, "in/broken.chart") == 0 ? "chart other { initial nowhere; state rest }"
                                                              : NULL;
    *contents = (file_contents){text, text ? strlen(text) : 0};
    return text ? 0 : ENOENT;
}

typedef struct played {
    scenario_result result;
    const char *trace, *errors;
} played;

static played play_in(arena *memory, const char *text, scenario_options options, bool from_table)
{
    diagnostics problems = {.memory = memory};
    buffer trace = {.memory = memory}, errors = {.memory = memory};
    options.trace = &trace;
    options.reader = (file_reader){.read = read_edit};
    played run = {.result.outcome = SCENARIO_STOPPED};
    compilation compiled;
    scenario_chart chart = {0};
    const source *file = source_create(memory, "in/s.scenario", text, strlen(text));
    if (file &&
        compile_bytes(memory, "hero.chart", hero, strlen(hero), &(compile_options){.goal = COMPILE_TABLE},
                      &problems, &compiled) &&
        (from_table ? scenario_chart_open(&chart, memory, "hero.chartb", compiled.bytes, compiled.size,
                                          options.reader, &problems)
                    : scenario_chart_adopt(&chart, memory, &compiled, &problems)))
        run.result = scenario_run(memory, &chart, file, &options, &problems);
    scenario_chart_close(&chart);
    diagnostics_render_text(&errors, &problems, false);
    run.trace = text_of("%s", buffer_text(&trace));
    run.errors = text_of("%s", buffer_text(&errors));
    arena_free(memory);
    return run;
}

static played play(const char *text)
{
    return play_in(&(arena){0}, text, (scenario_options){0}, false);
}

static const char *passing(const char *text)
{
    played run = play(text);
    ck_assert_msg(run.result.outcome == SCENARIO_PASSED && !*run.errors, "%s\n%s", text, run.errors);
    return run.trace;
}

static const char *failing(const char *text)
{
    played run = play(text);
    ck_assert_msg(run.result.outcome == SCENARIO_FAILED, "%s\n%s", text, run.errors);
    return run.errors;
}

START_TEST(each_mistake_is_one_error_with_its_place)
{
    static const char *const mistakes[][3] = {
        {"tik 1f", "2:1:", "did you mean 'tick'?"},
        {"tick", "2:1:", "expected a duration"},
        {"tick 1f x 3", "2:9:", "tick 16ms times 30"},
        {"expect not saw emit", "2:16:", "expect no emit"},
        {"tick 16", "2:6:", "16ms"},
        {"tick -1ms", "2:6:", "negative"},
        {"tick 3600.001s", "2:6:", "1 hour"},
        {"tick 1f times", "2:9:", "a whole number"},
        {"tick 1f times 1.5", "2:15:", "a whole number"},
        {"tick 1f times 100000001", "2:1:", "limit"},
        {"seed 18446744073709551616", "2:6:", "64 bits"},
        {"scenario first", "2:10:", "in quotes"},
        {"set sped 1", "2:5:", "did you mean 'speed'?"},
        {"set speed = 1", "2:11:", "set speed 2.5"},
        {"set speed 2,5", "2:1", "2.5"},
        {"set speed true", "2:11:", "float"},
        {"set speed 0.5f", "2:11:", "0.5s"},
        {"set hp 1", "2:5:", "a var"},
        {"set fast 1", "2:5:", "a const"},
        {"set roll true", "2:5:", "use 'send'"},
        {"set held swrod", "2:10:", "sword"},
        {"send rol", "2:6:", "did you mean 'roll'?"},
        {"send e\xcc\x81tat", "2:6:", "accents"},
        {"send bye", "2:6:", "a signal"},
        {"send hit(1)", "2:1:", "(damage: int, with: weapon)"},
        {"send hit 1 sword", "2:10:", "parentheses"},
        {"send hit(1, sword) + 1", "2:6:", "nothing may follow"},
        {"show sped", "2:6:", "speed"},
        {"show weight(stnd)", "2:13:", "stand"},
        {"show weight(stand) now", "2:20:", "the end of the line"},
        {"show speed now", "2:12:", "the end of the line"},
        {"expect in(idel)", "2:11:", "idle"},
        {"expect hp", "2:8:", "bool"},
        {"expect saw emitt hurt", "2:12:", "did you mean 'emit'?"},
        {"expect saw emit hurt(1)", "2:21:", "spaces"},
        {"save; scenario \"b\"; restore", "2:21:", "no 'save'"},
        {"despawn; tick 1f", "2:10:", "despawn"},
        {"reload \"absent.chart\"; set anything 1", "2:8:", "in/absent.chart"},
        {"reload \"edit.chart\"; set speed 1", "2:26:", "speed"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        played run = play(text_of("tick 1f\n%s\n", mistakes[i][0]));
        ck_assert_msg(run.result.outcome == SCENARIO_REJECTED && !*run.trace, "'%s' is run", mistakes[i][0]);
        assert_contains(run.errors, text_of("in/s.scenario:%s", mistakes[i][1]));
        assert_contains(run.errors, mistakes[i][2]);
        assert_lacks(strstr(run.errors, "error[") + 1, "error[");
    }
}
END_TEST

START_TEST(all_mistakes_are_reported_in_one_run)
{
    const char *errors =
        play("set sped 1\ntik 1f\nreload \"broken.chart\"\nscenario \"b\"\nsend rol\n").errors;
    const char *const places[] = {"scenario:1:5", "scenario:2:1", "scenario:3:8", "scenario:5:6",
                                  "broken.chart:1:23"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_contains(errors, places[i]);
}
END_TEST

START_TEST(text_follows_the_rules_of_charts)
{
    ck_assert_str_eq(passing("\xef\xbb\xbf# note\r\nset\tspeed /* so\r\nfast */ 5; tick\xc2\xa0"
                             "1f // one\rexpect hurried\r\n  and hp == 10\nshow hp"),
                     passing("set speed 5\ntick 1f\nshow hp\n"));
    assert_contains(play("// nothing").errors, "warning[scenario]: this file has no commands");
}
END_TEST

START_TEST(queries_read_the_pose_and_can_be_shown)
{
    const char *trace =
        passing("tick 250ms; show phase( stand ); show weight(\"stand\"); show weight(\"Rig|Run\")\n"
                "show in(alive.idle); expect phase(\"Rig|Run\") == 0");
    assert_contains(trace, "250.000 value phase(stand) 0.25\n250.000 value weight(stand) 1\n"
                           "250.000 value weight(\"Rig|Run\") 0\n250.000 value in(alive.idle) true\n");
}
END_TEST

START_TEST(travel_is_summed_over_the_last_tick_command_alone)
{
    const char *chart =
        scratch_write("mover.chart", "clip walk 1s loop { travel forward = 0 at 0%, 2 at 100% }\n"
                                     "chart mover { entry play walk }");
    const char *script =
        scratch_write("mover.scenario", "show travel(forward); tick 3s; tick 250ms times 3\n"
                                        "show travel(forward); scenario \"next\"; show travel(forward)");
    ck_assert_str_eq(
        STANCE("run", chart, script).out,
        "0.000 value travel(forward) 0\n0.000 play base walk\n3750.000 value travel(forward) 1.5\n"
        "0.000 scenario \"next\"\n0.000 value travel(forward) 0\n");
}
END_TEST

START_TEST(values_are_typed_and_shown_at_once)
{
    ck_assert_str_eq(passing("set speed fast + 1; set held \"long bow\"; set delay 2f; set states true\n"
                             "show speed; show held; show delay; show hurried; show \"states\"; show states"),
                     "0.000 value speed 5\n0.000 value held \"long bow\"\n0.000 value delay 66.667ms\n"
                     "0.000 value hurried true\n0.000 value states true\n0.000 states\n");
    passing("set saw true; expect saw; expect saw and not spin; tick 3f times 10; expect elapsed == 1s");
}
END_TEST

START_TEST(false_expect_shows_its_values_and_the_run_goes_on)
{
    played run = play("set speed 2.5; tick 1s\nexpect hurried or hp + hp < 3 or in(dizzy)\nshow hp");
    ck_assert_int_eq(run.result.outcome, SCENARIO_FAILED);
    assert_contains(run.errors, "2:1: error[failed-expect]: this is false at 1000ms: hurried is false, "
                                "speed is 2.5, hp is 10, in(dizzy) is false\n");
    assert_contains(run.errors, "active: alive.idle");
    assert_contains(run.trace, "value hp 10");
}
END_TEST

START_TEST(saw_matches_whole_words_of_the_last_tick_line)
{
    passing("set speed 5; set delay -1ms; send hit(1, \"long bow\"); tick 1ms times 3; show states\n"
            "expect saw emit; expect saw emit \"hurt\" 9 \"long bow\" 5 -1ms; expect no emit hurt 9 sword\n"
            "expect saw enter alive.\"on the run\"; expect no exit alive; expect saw play base \"Rig|Run\"\n"
            "tick 0ms; expect no emit\n"
            "scenario \"b\"; expect no enter");
    assert_contains(failing("tick 1f; expect saw done"),
                    "it has: enter alive; enter alive.idle; play base stand");
    assert_contains(failing("tick 1f; expect no play"), "'0.000 play base stand'");
}
END_TEST

START_TEST(name_that_no_trace_can_have_is_an_error)
{
    played run = play("tick 1f; expect no emit hrut; expect no enter idle; expect no play stand\n"
                      "expect no open base dsut");
    ck_assert_int_ne(run.result.outcome, SCENARIO_PASSED);
    assert_lacks(run.errors, "warning[");
    const char *const helps[] = {"did you mean 'hurt'?", "path: alive.idle", "layer comes first", "'dust'?"};
    for (size_t i = 0; i < COUNT_OF(helps); i++)
        assert_contains(run.errors, helps[i]);
}
END_TEST

START_TEST(never_is_reported_once_a_scenario)
{
    const char *once = "send hit(11, sword); tick 1f times 3; tick 1s; show hp\n";
    played run = play(text_of("%s scenario \"b\"; tick 1f; scenario \"c\"; %s", once, once));
    ck_assert_uint_eq(run.result.passed, 1);
    ck_assert_uint_eq(run.result.failed, 2);
    assert_contains(run.trace, "1100.000 value hp -1");
    assert_contains(run.errors, "hero.chart:10:1");
    const char *second = strstr(strstr(run.errors, "error[never]") + 1, "error[never]");
    ck_assert_ptr_nonnull(second);
    assert_lacks(second + 1, "error[");
    assert_contains(play_in(&(arena){0}, once, (scenario_options){0}, true).errors, "hp < 0");
}
END_TEST

START_TEST(loop_skips_to_the_next_scenario)
{
    played run = play("set spin true; tick 1f times 9; show hp; scenario \"b\"; show luck");
    ck_assert_uint_eq(run.result.failed, 1);
    assert_contains(run.errors, "error[loop]");
    assert_contains(run.errors, "dizzy");
    assert_lacks(run.trace, "value hp");
    assert_contains(run.trace, "0.000 value luck 0");
}
END_TEST

START_TEST(seed_is_0_again_in_each_scenario)
{
    const char *roll = "send roll; tick 0ms; show luck";
    const char *plain = strstr(passing(roll), "value luck");
    ck_assert_str_eq(strstr(passing(text_of("seed 0; %s", roll)), "value luck"), plain);
    ck_assert_str_eq(strstr(passing(text_of("seed 7; scenario \"b\"; %s", roll)), "value luck"), plain);
    assert_lacks(passing(text_of("seed 18446744073709551615; %s", roll)), plain);
}
END_TEST

START_TEST(snapshot_holds_inputs_sent_events_and_the_clock)
{
    assert_contains(
        passing("tick 1s; set speed 1; send hit(1, sword); save\n"
                "set speed 9; tick 5s; restore; tick 0ms; expect saw emit hurt 9 sword 1; show hp"),
        "1000.000 value hp 9");
}
END_TEST

START_TEST(restore_after_reload_loads_into_the_new_chart)
{
    played run = play("send hit(3, sword); tick 1s; save; send hit(3, sword); tick 1s\n"
                      "reload \"edit.chart\"; set mood 2; tick 0ms; expect hp == 4 and in(rest)\n"
                      "restore; tick 0ms; expect hp == 7 and in(rest)\n"
                      "scenario \"back on the first chart\"; set speed 1; tick 0ms; expect in(idle)");
    ck_assert_int_eq(run.result.outcome, SCENARIO_PASSED);
    ck_assert(strstr(run.errors, ":2:1: warning[lost]: the value of 'speed' is lost") &&
              strstr(run.errors, ":3:1: warning[lost]: the active state 'alive' is lost") &&
              strstr(run.errors, "the playing clip 'stand' is lost") && !strstr(run.errors, "'hp'"));
}
END_TEST

START_TEST(despawn_counts_as_the_last_tick)
{
    passing("set speed 5; tick 1f; despawn\n"
            "expect saw emit bye; expect saw close base dust; expect saw stop base; expect no enter\n"
            "scenario \"b\"; tick 1f");
}
END_TEST

START_TEST(table_has_names_but_no_const_or_let)
{
    const char *text =
        "set held \"long bow\"; send hit(1, weapon.sword); tick 1f; expect in(alive.idle); show held";
    ck_assert_str_eq(play_in(&(arena){0}, text, (scenario_options){0}, true).trace, passing(text));
    assert_contains(play_in(&(arena){0}, "expect hurried", (scenario_options){0}, true).errors, "hurried");
}
END_TEST

START_TEST(json_has_an_object_for_each_line)
{
    const char *text = "scenario \"a\\b\"; set delay 1f; send hit(1, \"long bow\"); tick 300ms\n"
                       "show states; show pose; show spin";
    ck_assert_str_eq(
        play_in(&(arena){0}, text, (scenario_options){.json = true}, false).trace,
        "{\"time\":0.000,\"kind\":\"scenario\",\"name\":\"a\\\\b\"}\n"
        "{\"time\":0.000,\"kind\":\"enter\",\"state\":\"alive\"}\n"
        "{\"time\":0.000,\"kind\":\"enter\",\"state\":\"alive.idle\"}\n"
        "{\"time\":0.000,\"kind\":\"emit\",\"signal\":\"hurt\",\"arguments\":[9,\"long bow\",0,33.333]}\n"
        "{\"time\":0.000,\"kind\":\"play\",\"layer\":\"base\",\"clip\":\"stand\",\"fade\":0.000,"
        "\"start\":0.000,\"rate\":1,\"loop\":true}\n"
        "{\"time\":300.000,\"kind\":\"states\",\"states\":[\"alive.idle\"]}\n"
        "{\"time\":300.000,\"kind\":\"pose\",\"layer\":\"base\",\"clip\":\"stand\",\"at\":300.000,"
        "\"frame\":1,\"weight\":1.000}\n"
        "{\"time\":300.000,\"kind\":\"value\",\"name\":\"spin\",\"type\":\"bool\",\"value\":false}\n");
}
END_TEST

START_TEST(longest_tick_equals_its_pieces)
{
    ck_assert_str_eq(passing("set speed 5; tick 3600s; show pose"),
                     passing("set speed 5; tick 7.2s times 500; show pose"));
}
END_TEST

START_TEST(work_limit_stops_a_long_run)
{
    played run =
        play_in(&(arena){0}, "tick 0ms times 100000000", (scenario_options){.work_limit = 100}, false);
    ck_assert_int_eq(run.result.outcome, SCENARIO_STOPPED);
}
END_TEST

static void *allocate_until_spent(void *context, size_t size)
{
    size_t *left = context;
    return (*left)-- == 0 ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

START_TEST(each_failed_allocation_stops_the_run)
{
    const char *text = "set speed 5; send hit(11, sword); tick 1s; save; show states; show pose\n"
                       "expect saw emit; expect hp > 0; reload \"edit.chart\"; restore; tick 1f; despawn";
    for (size_t allowed = 0;; allowed++) {
        size_t left = allowed;
        arena memory = {.allocator = {allocate_until_spent, release, &left}, .unpooled = true};
        arena counts = {0};
        scenario_options options = {.coverage = &(coverage){.memory = &counts}};
        scenario_result result = play_in(&memory, text, options, true).result;
        arena_free(&counts);
        if (left <= allowed) {
            ck_assert_int_eq(result.outcome, SCENARIO_FAILED);
            break;
        }
        ck_assert_int_ne(result.outcome, SCENARIO_PASSED);
        ck_assert_int_ne(result.outcome, SCENARIO_REJECTED);
    }
}
END_TEST

SUITE("scenario", each_mistake_is_one_error_with_its_place, all_mistakes_are_reported_in_one_run,
      text_follows_the_rules_of_charts, values_are_typed_and_shown_at_once,
      queries_read_the_pose_and_can_be_shown, travel_is_summed_over_the_last_tick_command_alone,
      false_expect_shows_its_values_and_the_run_goes_on, saw_matches_whole_words_of_the_last_tick_line,
      name_that_no_trace_can_have_is_an_error, never_is_reported_once_a_scenario,
      loop_skips_to_the_next_scenario, seed_is_0_again_in_each_scenario,
      snapshot_holds_inputs_sent_events_and_the_clock, restore_after_reload_loads_into_the_new_chart,
      despawn_counts_as_the_last_tick, table_has_names_but_no_const_or_let, json_has_an_object_for_each_line,
      longest_tick_equals_its_pieces, work_limit_stops_a_long_run, each_failed_allocation_stops_the_run)
