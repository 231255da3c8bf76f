// Tests that `stance build` writes its files whole or not at all, and that `stance dump` reads them.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <unistd.h>

// Runs a script beside a.chart, its import, and an old a.chartb.
static command_result in_project(const char *script)
{
    scratch_write("a.chart", "import \"part.chart\"\nchart a { state idle { when go -> run }; state run }\n");
    scratch_write("part.chart", "input go: bool\n");
    scratch_write("a.chartb", "old");
    return run_shell(text_of("stance() { \"$STANCE\" \"$@\"; }\n%s", script));
}

static void assert_nothing_written(command_result result, const char *cause)
{
    assert_status(result, 2);
    assert_contains(result.err, cause);
    ck_assert_str_eq(contents_of(scratch_path("a.chartb"), NULL), "old");
    ck_assert_str_eq(contents_of(scratch_path("part.chart"), NULL), "input go: bool\n");
    ck_assert_ptr_null(*files_matching(scratch_path(".stance-*")));
}

START_TEST(table_goes_beside_the_chart_by_default)
{
    assert_status(in_project("stance build a.chart && stance build a.chart -o - | cmp - a.chartb"), 0);
}
END_TEST

START_TEST(all_outputs_are_written_together)
{
    assert_status(in_project("stance build a.chart -oa.chartb --header a.h --c=a.c --depfile a.d"), 0);
    assert_contains(contents_of(scratch_path("a.h"), NULL), "A_INPUT_GO");
    assert_contains(contents_of(scratch_path("a.c"), NULL), "a_table");
    assert_contains(contents_of(scratch_path("a.d"), NULL), "a.chartb a.h a.c:");
    assert_contains(contents_of(scratch_path("a.d"), NULL), "part.chart");
}
END_TEST

START_TEST(a_class_takes_any_name_that_csharp_allows)
{
    assert_contains(in_project("stance build a.chart --csharp -").out, "namespace @Charts\n");
    ck_assert_str_eq(contents_of(scratch_path("a.chartb"), NULL), "old");
    const char *named = in_project("stance build a.chart --csharp - --class my.event.Go").out;
    assert_contains(named, "namespace @my.@event\n");
    assert_contains(named, "class @Go :");
    assert_contains(named, "public bool GoInput\n");
    static const char *const refused[] = {"9", "A.", ".A", "A..B", "A B", "A{}", "Game.Table", "\xff"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_nothing_written(
            in_project(text_of("stance build a.chart -o a.chartb --csharp a.cs --class '%s'", refused[i])),
            "cannot be called");
    assert_nothing_written(in_project("stance build a.chart --class A"), "needs --csharp");
    assert_nothing_written(in_project("stance build a.chart -o a.cs"), "use --csharp");
}
END_TEST

START_TEST(msbuild_gets_each_fault_on_one_line)
{
    scratch_write("b.chart", "event push\nchart b { on posh {} }");
    command_result result = in_project("stance build b.chart --format msbuild");
    assert_status(result, 1);
    ck_assert_str_eq(result.err,
                     "b.chart(2,14): error unknown-event: no event is named 'posh'; did you mean 'push'?\n");
}
END_TEST

START_TEST(chart_with_errors_writes_nothing)
{
    assert_status(in_project("echo 'chart {' | stance build - -o a.chartb"), 1);
    ck_assert_str_eq(contents_of(scratch_path("a.chartb"), NULL), "old");
}
END_TEST

START_TEST(one_bad_output_stops_them_all)
{
    assert_nothing_written(in_project("stance build a.chart -o a.chartb --header none/a.h"),
                           "folder does not");
    assert_nothing_written(in_project("stance build a.chart -o a.chartb --header ."), "it is a folder");
    assert_nothing_written(in_project("stance build a.chart -o a.chartb --header ./a.chartb"), "two outputs");
}
END_TEST

START_TEST(full_disk_leaves_the_old_files_whole)
{
    // The table fits in the limit of one block, and the array does not. The limit would also cut the counts
    // that a build for coverage writes, so those go nowhere.
    assert_nothing_written(in_project("export GCOV_PREFIX=/dev/null GCOV_ERROR_FILE=/dev/null\n"
                                      "ulimit -f 1; stance build a.chart --strip -o a.chartb --c a.c"),
                           "cannot write 'a.c'");
    ck_assert(!file_exists(scratch_path("a.c")));
    assert_nothing_written(in_project("stance build a.chart -o a.chartb --c - >/dev/full"), "No space left");
}
END_TEST

START_TEST(read_only_folder_is_an_error)
{
    const char *as_user =
        geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override" : "";
    if (!machine_can(text_of("%s true", as_user)))
        return;
    const char *script =
        text_of("mkdir -m 555 locked; %s \"$STANCE\" build a.chart -o a.chartb --header locked/a.h", as_user);
    assert_nothing_written(in_project(script), "Permission denied");
}
END_TEST

START_TEST(inputs_are_not_overwritten)
{
    assert_nothing_written(in_project("stance build a.chart -o ./a.chart"), "an input");
    assert_nothing_written(in_project("stance build a.chart -o part.chart"), "an input");
    assert_nothing_written(in_project("ln -s part.chart link; stance build a.chart -o link"), "an input");
    assert_nothing_written(in_project("stance build - -o a.chart < a.chart"), "an input");
}
END_TEST

static const char *const sources[][2] = {
    {"b.chart", "chart b { state idle }\n"},
    {"BROKEN.CHART", "chart {"},
    {"b.scenario", "tick 1s\n"},
    {"sheet.json", "{\"frames\": "},
    {".stance.yaml", "rules: {unused: off}\n"},
    {"shared.inc", "input speed: float\n"},
    {"steps.txt", "set go true\ntick 1s\n"},
    {"hero.anim", "clips:\n  idle: {length: 1s}\n"},
};

// Each is followed by the path of an output.
static const char *const writers[] = {
    "build a.chart -o", "build a.chart --header", "build a.chart --c",     "build a.chart --depfile",
    "graph a.chart -o", "test a.scenario --lcov", "verify wrong.chart -o",
};

static void write_sources(void)
{
    scratch_write("a.scenario", "tick 1s\n");
    scratch_write("wrong.chart", "never in(idle)\nchart wrong { state idle }\n");
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        scratch_write(sources[i][0], sources[i][1]);
}

START_TEST(no_output_replaces_a_source)
{
    write_sources();
    for (size_t w = 0; w < sizeof writers / sizeof *writers; w++) {
        for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
            const char *name = sources[i][0], *text = sources[i][1];
            if (strstr(writers[w], "verify") && strstr(text, "tick"))
                continue;
            assert_nothing_written(in_project(text_of("stance %s %s", writers[w], name)),
                                   "will not overwrite");
            assert_nothing_written(in_project(text_of("ln -sf %s link; stance %s link", name, writers[w])),
                                   "will not overwrite");
            ck_assert_str_eq(contents_of(scratch_path(name), NULL), text);
        }
    }
}
END_TEST

START_TEST(wildcard_after_an_output_option_is_refused_before_any_work)
{
    write_sources();
    command_result result = in_project("stance test --lcov *.scenario");
    assert_nothing_written(result, "'a.scenario', which is a scenario");
    ck_assert_str_eq(result.out, "");
    assert_nothing_written(in_project("stance graph -o [ab].chart"), "'a.chart', which is a chart");
    assert_nothing_written(in_project("stance verify -o [ab].chart"), "'a.chart', which is a chart");
    if (machine_can_view())
        assert_nothing_written(in_project("stance view -o [ab].chart"), "'a.chart', which is a chart");
}
END_TEST

START_TEST(outputs_replace_their_earlier_versions)
{
    write_sources();
    for (size_t w = 0; w < sizeof writers / sizeof *writers; w++) {
        const char *once = text_of("stance %s out%zu", writers[w], w);
        assert_status(in_project(text_of("%s; %s", once, once)), strstr(once, "verify") ? 1 : 0);
    }
    assert_status(in_project("stance verify wrong.chart -o b.scenario"), 1);
    ck_assert_str_eq(contents_of(scratch_path("b.scenario"), NULL), contents_of(scratch_path("out6"), NULL));
}
END_TEST

START_TEST(climbing_out_of_a_linked_folder_goes_where_the_system_does)
{
    scratch_write("far/game/b.chart", "import \"../common.chart\"\nclips from \"../art.yaml\"\n"
                                      "chart b { state idle { entry play far_clip } }\n");
    scratch_write("far/game/b.scenario", "reload \"../next.chart\"\nset far_next true\n");
    scratch_write("far/common.chart", "input far: bool\n");
    scratch_write("far/art.yaml", "clips:\n  far_clip: {length: 1s}\n");
    scratch_write("far/next.chart", "input far_next: bool\nchart b { state idle }\n");
    scratch_write("common.chart", "input near: bool\n");
    command_result result =
        in_project("ln -s far/game link; stance build link/b.chart --header - --depfile b.d -o b.chartb");
    assert_contains(result.out, "B_INPUT_FAR");
    assert_contains(contents_of(scratch_path("b.d"), NULL), "/far/common.chart");
    assert_status(in_project("stance test link"), 0);
    assert_status(in_project("stance build far/game/b.chart --depfile b.d && cmp b.chartb far/game/b.chartb"),
                  0);
    assert_contains(contents_of(scratch_path("b.d"), NULL), " far/common.chart");
    assert_contains(in_project("rm far/common.chart; stance lint link").err, "cannot read '../common.chart'");
}
END_TEST

START_TEST(permissions_and_links_are_kept)
{
    command_result result =
        in_project("umask 027; chmod 604 a.chartb; ln -s a.chartb link; ln -s new.h dangling\n"
                   "stance build a.chart -o link --header dangling\n"
                   "stat -c '%a %F' a.chartb new.h link dangling");
    ck_assert_str_eq(result.out,
                     "604 regular file\n640 regular file\n777 symbolic link\n777 symbolic link\n");
    ck_assert_str_ne(contents_of(scratch_path("a.chartb"), NULL), "old");
}
END_TEST

START_TEST(pipes_are_written_rather_than_replaced)
{
    assert_status(in_project("mkfifo pipe; cat pipe > copy & stance build a.chart --header pipe; wait\n"
                             "test -p pipe && grep -q A_INPUT_GO copy"),
                  0);
    assert_status(in_project("echo kept > log; stance build a.chart --header log >> log\n"
                             "grep -q kept log && grep -q A_INPUT_GO log"),
                  0);
}
END_TEST

START_TEST(closed_pipe_stops_the_run_with_a_message)
{
    scratch_write("busy.chart", "signal beat; chart busy { every 1ms { emit beat } }");
    command_result result =
        in_project("(echo 'tick 1s times 99999999' | stance run busy.chart -; echo $? >&2) | head -n 1");
    ck_assert_str_eq(result.out, "1.000 emit beat\n");
    ck_assert_str_eq(result.err, "stance: cannot write to standard output: Broken pipe\n2\n");
}
END_TEST

START_TEST(dump_shows_the_states_and_the_sizes)
{
    const char *full = in_project("stance build a.chart && stance dump a.chartb").out;
    size_t size;
    contents_of(scratch_path("a.chartb"), &size);
    assert_contains(full, "input go: bool = false\n");
    assert_contains(full, "  state idle#1  // line 2\n    when [ go ] -> run#2  // line 2\n");
    assert_contains(full, text_of(" %zu\n", size));
    assert_lacks(in_project("stance build a.chart --strip -o - | stance dump -").out, "line 2");
}
END_TEST

START_TEST(dump_reads_every_kind_of_record)
{
    const char *all =
        run_shell("for chart in \"$PROJECT\"/tests/cases/core/*.chart \"$PROJECT\"/charts/*.chart\n"
                  "do \"$STANCE\" dump \"$chart\" || echo FAILED; done")
            .out;
    assert_lacks(all, "FAILED");
    const char *const parts[] = {"enum element { fire, ice }",
                                 "event hit(damage: int, kind: element)",
                                 "on hit if [ damage, 2, GREATER ]",
                                 "\nfacing ",
                                 "\nblend ",
                                 "\nnever [",
                                 " history ",
                                 "  window ",
                                 "  marker ",
                                 " unless [",
                                 " pace [",
                                 " buffer "};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_contains(all, parts[i]);
}
END_TEST

START_TEST(damaged_table_is_refused)
{
    const char *cut = "stance build a.chart -o - | head -c 40 > cut.chartb;";
    const char *const uses[] = {"stance dump cut.chartb", "stance run cut.chartb -", "stance run a.chartb -"};
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        command_result result = in_project(text_of("%s %s", cut, uses[i]));
        assert_status(result, 1);
        assert_contains(result.err, "error[bad-table]");
    }
}
END_TEST

SUITE("output", table_goes_beside_the_chart_by_default, all_outputs_are_written_together,
      a_class_takes_any_name_that_csharp_allows, msbuild_gets_each_fault_on_one_line,
      chart_with_errors_writes_nothing, one_bad_output_stops_them_all, full_disk_leaves_the_old_files_whole,
      read_only_folder_is_an_error, inputs_are_not_overwritten, no_output_replaces_a_source,
      wildcard_after_an_output_option_is_refused_before_any_work, outputs_replace_their_earlier_versions,
      climbing_out_of_a_linked_folder_goes_where_the_system_does, permissions_and_links_are_kept,
      pipes_are_written_rather_than_replaced, closed_pipe_stops_the_run_with_a_message,
      dump_shows_the_states_and_the_sizes, dump_reads_every_kind_of_record, damaged_table_is_refused)
