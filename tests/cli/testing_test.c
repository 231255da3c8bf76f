// Tests `stance test` and its coverage.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static const char *const door = "event push, kick\n"
                                "clip swing 1s { marker creak at 100ms }\n"
                                "clip fall 1s { marker creak at 100ms }\n"
                                "chart door {\n"
                                "  state shut { on push -> open; on kick -> broken { play fall } }\n"
                                "  history last\n"
                                "  state open { entry play swing }\n"
                                "  state broken\n"
                                "}\n";

static command_result test_with(const char *arguments)
{
    scratch_write("door.chart", door);
    scratch_write("door.scenario", "send push\ntick 1s\nscenario \"again\"\ntick 1s\nexpect in(shut)\n");
    return run_shell(text_of("\"$STANCE\" test %s", arguments));
}

START_TEST(scenarios_are_counted_and_all_files_are_run)
{
    scratch_write("A.CHART", door);
    scratch_write("A.SCENARIO", "tick 1f\nexpect in(open)\nscenario \"fine\"\ntick 1f\n");
    scratch_write("alone.scenario", "tick 1f\n");
    command_result result = test_with(".");
    assert_status(result, 1);
    ck_assert_str_eq(result.out,
                     "FAIL ./A.SCENARIO\nFAIL ./alone.scenario\nok   ./door.scenario\n3 passed, 2 failed\n");
    assert_contains(result.err, "./A.SCENARIO:2:1: error[failed-expect]");
    assert_contains(result.err, "there is no './alone.chart'");
}
END_TEST

START_TEST(chart_stands_for_its_scenario)
{
    command_result result = test_with("door.chart door.scenario");
    assert_status(result, 0);
    ck_assert_str_eq(result.out, "ok   door.scenario\n2 passed, 0 failed\n");
}
END_TEST

START_TEST(coverage_lists_what_was_not_reached_by_line)
{
    command_result result = test_with("--coverage door.scenario");
    assert_status(result, 0);
    assert_contains(result.out, ": marker creak of clip fall never fires\n"
                                "door.chart:5:33: transition 'on kick -> broken' of shut is never taken\n"
                                "door.chart:8:9: state broken is never entered\n"
                                "coverage: 2 of 3 states, 1 of 2 transitions, 1 of 2 markers\n");
    assert_contains(result.out, "\ndoor.chart:3:");
}
END_TEST

START_TEST(lcov_line_is_covered_only_if_all_on_it_is)
{
    assert_status(test_with("--lcov out.info door.scenario"), 0);
    ck_assert_str_eq(contents_of(scratch_path("out.info"), NULL),
                     "TN:\nSF:door.chart\n"
                     "BRDA:2,0,0,1\nBRDA:3,0,0,0\nBRDA:5,0,0,2\nBRDA:5,0,1,1\nBRDA:5,0,2,0\nBRDA:7,0,0,1\n"
                     "BRDA:8,0,0,0\nBRF:7\nBRH:4\n"
                     "DA:2,1\nDA:3,0\nDA:5,0\nDA:7,1\nDA:8,0\nLF:5\nLH:2\nend_of_record\n");
}
END_TEST

START_TEST(marker_after_a_restore_counts_for_the_restored_clip)
{
    scratch_write("two.chart", "event kick\n"
                               "clip swing, fall 1s { marker creak at 100ms }\n"
                               "chart two { entry play swing; on kick { play fall } }\n");
    scratch_write("two.scenario", "tick 0ms; save; send kick; tick 0ms; restore; tick 1s\n");
    const char *out = test_with("--coverage two.scenario").out;
    assert_contains(out, "of clip fall");
    assert_lacks(out, "of clip swing");
}
END_TEST

SUITE("testing", scenarios_are_counted_and_all_files_are_run, chart_stands_for_its_scenario,
      coverage_lists_what_was_not_reached_by_line, lcov_line_is_covered_only_if_all_on_it_is,
      marker_after_a_restore_counts_for_the_restored_clip)
