// Tests what all commands share: arguments, help, input, folder search and colour.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static const char *const good = "chart good { state idle }\n";
static const char *const bad = "chart bad { state idle { when true -> idel } }\n";

static void assert_usage_error(command_result result, const char *message)
{
    assert_status(result, 2);
    assert_contains(result.err, message);
    ck_assert_str_eq(result.out, "");
}

START_TEST(every_command_has_help_that_fits_a_terminal)
{
    const char *list = strstr(STANCE("--help").out, "Commands:");
    ck_assert_ptr_nonnull(list);
    assert_contains(list, "\n  lint ");
    while ((list = strstr(list + 1, "\n  "))) {
        const char *name = text_of("%.*s", (int)strcspn(list + 3, " "), list + 3);
        command_result help = STANCE(name, "--help");
        assert_status(help, 0);
        assert_contains(help.out, text_of("Usage: stance %s [OPTION...]", name));
        ck_assert_str_eq(STANCE("help", name).out, help.out);
        for (const char *line = help.out; *line; line += strcspn(line, "\n") + 1)
            ck_assert_msg(strcspn(line, "\n") <= 100, "a line is too long in:\n%s", help.out);
    }
}
END_TEST

START_TEST(version_is_that_of_the_library)
{
    const char *version = STANCE("--version").out + strlen("stance ");
    assert_contains(contents_of("include/stance/stance.h", NULL),
                    text_of("STANCE_VERSION \"%.*s\"", (int)strlen(version) - 1, version));
}
END_TEST

START_TEST(wrong_usage_says_what_was_meant)
{
    assert_usage_error(run_shell("\"$STANCE\""), "Commands:");
    assert_usage_error(STANCE("biuld"), "did you mean 'build'?");
    assert_usage_error(STANCE("hero.chart"), "stance lint hero.chart");
    assert_usage_error(STANCE("lint"), "needs PATH");
    assert_usage_error(STANCE("lint", "--strcit", "x"), "did you mean '--strict'?");
    assert_usage_error(STANCE("lint", "-strict", "x"), "did you mean '--strict'?");
    assert_usage_error(STANCE("lint", "--format=jsno", "x"), "did you mean 'json'?");
    assert_usage_error(STANCE("lint", "--strict=yes", "x"), "takes no value");
    assert_usage_error(STANCE("build", "x", "-o"), "needs a value");
    assert_usage_error(STANCE("build", "x", "-o", "--strip"), "needs a value");
    assert_usage_error(STANCE("build", "x", "-o", "a", "--output=b"), "given twice");
    assert_usage_error(STANCE("build", "x", "y"), "'y' is one argument too many");
    assert_usage_error(STANCE("run", "a.scenario", "a.chart"), "stance run a.chart a.scenario");
    assert_usage_error(STANCE("compile", "x"), "did you mean 'build'?");
    assert_usage_error(STANCE("lint", "--json", "x"), "did you mean '--format json'?");
    assert_usage_error(STANCE("run", "--format=json", "x", "y"), "did you mean '--json'?");
    assert_usage_error(STANCE("lint", "--explain", "undone-event"), "'stance verify'");
}
END_TEST

START_TEST(file_of_the_wrong_kind_is_refused_in_one_message)
{
    const char *chart = scratch_write("a.chart", good), *scenario = scratch_write("a.scenario", "tick 1s\n");
    const char *const commands[] = {"lint", "fmt", "build", "verify", "graph"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        assert_usage_error(STANCE(commands[i], scenario), "is a scenario, not a chart");
    assert_usage_error(STANCE("build", chart, "-o", scratch_path("a.h")), "--header");
    assert_usage_error(STANCE("graph", chart, "-o", scratch_path("a.png")), "dot -Tpng");
    ck_assert(!file_exists(scratch_path("a.h")) && !file_exists(scratch_path("a.png")));
}
END_TEST

START_TEST(two_dashes_end_the_options)
{
    scratch_write("--help", bad);
    assert_status(run_shell("\"$STANCE\" lint -- --help"), 1);
}
END_TEST

START_TEST(unreadable_input_is_status_2)
{
    assert_usage_error(STANCE("lint", "absent.chart"), "cannot read 'absent.chart': there is no such file");
    assert_usage_error(STANCE("build", scratch_folder()), "it is a folder");
    assert_usage_error(STANCE("run", scratch_write("a.chart", good), "absent.scenario"), "absent.scenario");
    assert_usage_error(STANCE("lint", scratch_path("a.chart/x")), "no such file");
}
END_TEST

START_TEST(endless_input_stops_at_the_limit)
{
    command_result result = STANCE("build", "/dev/zero", "-o", scratch_path("zero.chartb"));
    assert_status(result, 1);
    assert_contains(result.err, "limit of 16 MiB");
}
END_TEST

START_TEST(dash_is_standard_input_once)
{
    assert_contains(STANCE_WITH_INPUT(bad, "lint", "-").err, "<stdin>:1:39: error[unknown-state]");
    ck_assert_str_eq(STANCE_WITH_INPUT("tick 1f", "run", scratch_write("a.chart", good), "-").out,
                     "0.000 enter idle\n");
    assert_usage_error(STANCE_WITH_INPUT(good, "run", "-", "-"), "only once");
}
END_TEST

START_TEST(folders_are_searched_in_order_and_each_file_once)
{
    const char *const names[] = {"t/z.chart", "t/sub/B.CHART", "t/a.chart", "t/.git/x.chart", "t/notes.txt"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        scratch_write(names[i], bad);
    command_result result = run_shell("ln -s .. t/sub/loop; ln -s sub t/alias; ln -s self t/self\n"
                                      "\"$STANCE\" lint t/ t/a.chart 2>&1 | grep error | cut -d: -f1");
    ck_assert_str_eq(result.out, "t/a.chart\nt/sub/B.CHART\nt/z.chart\n");
}
END_TEST

START_TEST(folder_without_charts_is_not_a_pass)
{
    assert_usage_error(STANCE("lint", scratch_folder()), "there is no .chart file");
    assert_usage_error(STANCE("test", scratch_folder()), "there is no .scenario file");
}
END_TEST

START_TEST(missing_file_does_not_hide_the_faults_of_others)
{
    command_result result = STANCE("lint", "--format", "json", "absent.chart", scratch_write("b.chart", bad));
    assert_status(result, 2);
    assert_contains(result.out, "unknown-state");
}
END_TEST

START_TEST(json_is_one_array_and_tells_a_shared_fault_once)
{
    ck_assert_str_eq(STANCE_WITH_INPUT(good, "lint", "--format", "json", "-").out, "[]\n");
    scratch_write("part.chart", "input x: flaot\n");
    scratch_write("user.chart", "import \"part.chart\"; chart user { state idle }\n");
    command_result result = run_shell("\"$STANCE\" lint --format json part.chart user.chart");
    assert_status(result, 1);
    ck_assert_str_eq(result.err, "");
    assert_contains(result.out, "[\n  {");
    assert_contains(result.out, "}\n]\n");
    assert_lacks(result.out, "},\n");
}
END_TEST

START_TEST(colour_needs_a_terminal_and_no_no_color)
{
    assert_lacks(STANCE("lint", scratch_write("b.chart", bad)).err, "\033[");
    if (!machine_can("script -qec true /dev/null"))
        return;
    const char *on_terminal = "TERM=xterm script -qec '\"$STANCE\" lint b.chart' /dev/null";
    assert_contains(run_shell(text_of("NO_COLOR= %s", on_terminal)).out, "\033[");
    assert_lacks(run_shell(text_of("NO_COLOR=1 %s", on_terminal)).out, "\033[");
}
END_TEST

SUITE("usage", every_command_has_help_that_fits_a_terminal, version_is_that_of_the_library,
      wrong_usage_says_what_was_meant, file_of_the_wrong_kind_is_refused_in_one_message,
      two_dashes_end_the_options, unreadable_input_is_status_2, endless_input_stops_at_the_limit,
      dash_is_standard_input_once, folders_are_searched_in_order_and_each_file_once,
      folder_without_charts_is_not_a_pass, missing_file_does_not_hide_the_faults_of_others,
      json_is_one_array_and_tells_a_shared_fault_once, colour_needs_a_terminal_and_no_no_color)
