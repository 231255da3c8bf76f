// Each command names the cause when it cannot read or write, and leaves old output whole.
#include "base/arena.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <unistd.h>

static const char untidy_chart[] =
    "input go: bool\nnever in(b)\nsignal spare\nchart a{state a{when go->b};state b}\n";

// Each replaces a file in "out". Only the formatter may replace a chart.
static const char *const writers[] = {
    "build a.chart -o out/old",  "build a.chart --header out/old",
    "build a.chart --c out/old", "graph a.chart -o out/old",
    "verify a.chart -o out/old", "test a.chart --lcov out/old",
    "view a.chart -o out/old",   "fmt out/old.chart",
};

static const char *const printers[] = {"--help",
                                       "lint a.chart --format json",
                                       "lint a.chart --format sarif",
                                       "build a.chart -o -",
                                       "dump a.chart",
                                       "run a.chart a.scenario",
                                       "test a.chart",
                                       "graph a.chart",
                                       "verify a.chart",
                                       "clips a.yaml",
                                       "fmt - <a.chart",
                                       "lsp <session",
                                       "view a.chart -o -"};

static command_result in_project(const char *before, const char *arguments)
{
    scratch_write("a.chart", untidy_chart);
    scratch_write("a.scenario", "tick 1s\n");
    scratch_write("a.yaml", "clips: {idle: {length: 1s}}\n");
    scratch_write("session", "Content-Length: 30\r\n\r\n{\"id\":1,\"method\":\"initialize\"}");
    return run_shell(text_of("%s \"$STANCE\" %s", before, arguments));
}

// A build without the WebAssembly tools has no page to write.
static bool is_missing(const char *arguments)
{
    return strncmp(arguments, "view", strlen("view")) == 0 && !machine_can_view();
}

static void assert_refused(command_result result, int status, const char *arguments, const char *cause)
{
    ck_assert_msg(result.status == status && strstr(result.err, cause), "`%s` gave status %d:\n%.1000s",
                  arguments, result.status, result.err);
}

static void write_old_outputs(void)
{
    scratch_write("out/old", "an earlier output");
    scratch_write("out/old.chart", untidy_chart);
}

static void assert_old_output_stays(const char *before, const char *cause)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (is_missing(writers[i]))
            continue;
        // The limit on file size must not cut the message, so that goes through a pipe.
        command_result result = in_project(
            text_of("{ { (%s", before),
            text_of("%s 2>&1 >/dev/null); echo $? >&3; } | cat >&2; } 3>&1 | { read status; exit $status; }",
                    writers[i]));
        assert_refused(result, 2, writers[i], cause);
        ck_assert_str_eq(contents_of(scratch_path("out/old.chart"), NULL), untidy_chart);
        ck_assert_str_eq(contents_of(scratch_path("out/old"), NULL), "an earlier output");
        ck_assert_str_eq(run_shell("ls -A out").out, "old\nold.chart\n");
    }
}

START_TEST(full_disk_leaves_the_old_output_whole)
{
    write_old_outputs();
    assert_old_output_stays("ulimit -f 0;", "cannot write");
}
END_TEST

START_TEST(read_only_folder_leaves_the_old_output_whole)
{
    const char *as_user =
        geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override" : "";
    write_old_outputs();
    if (!machine_can(text_of("%s true && chmod 555 out", as_user)))
        return;
    assert_old_output_stays(as_user, "Permission denied");
    run_shell("chmod 755 out");
}
END_TEST

START_TEST(full_or_closed_standard_output_is_an_error)
{
    assert_status(run_shell("mkfifo pipe"), 0);
    for (size_t i = 0; i < COUNT_OF(printers); i++) {
        if (is_missing(printers[i]))
            continue;
        assert_refused(in_project("exec >/dev/full;", printers[i]), 2, printers[i], "No space left");
        assert_refused(in_project("exec 3<>pipe >pipe 3<&-;", printers[i]), 2, printers[i], "Broken pipe");
    }
}
END_TEST

START_TEST(folder_given_as_a_file_is_named)
{
    static const char *const readers[] = {
        "build folder -o b", "dump folder", "run folder a.scenario", "run a.chart folder", "graph folder",
        "verify folder",     "view folder", "clips folder",          "lint - <folder",     "lsp <folder"};
    scratch_write("folder/file", "");
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (!is_missing(readers[i]))
            assert_refused(in_project("", readers[i]), 2, readers[i], "it is a folder");
}
END_TEST

START_TEST(file_that_a_file_names_must_be_an_ordinary_one)
{
    static const char *const kinds[][2] = {{"folder", "it is a folder"},
                                           {".", "it is a folder"},
                                           {"pipe", "not an ordinary file"},
                                           {"/dev/zero", "not an ordinary file"}};
    assert_status(run_shell("mkdir folder; mkfifo pipe"), 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        scratch_write("import.chart", text_of("import \"%s\"\nchart a {}", kinds[i][0]));
        scratch_write("art.chart", text_of("clips from \"%s\"\nchart a {}", kinds[i][0]));
        scratch_write("reload.scenario", text_of("reload \"%s\"", kinds[i][0]));
        static const char *const uses[] = {"lint import.chart", "build art.chart",
                                           "run a.chart reload.scenario"};
        for (size_t use = 0; use < COUNT_OF(uses); use++)
            assert_refused(in_project("", uses[use]), 1, uses[use], kinds[i][1]);
    }
    assert_refused(in_project("mkfifo .stance.yaml;", "lint a.chart"), 1, "lint", "not an ordinary file");
}
END_TEST

START_TEST(pipe_on_the_command_line_is_read_but_not_rewritten)
{
    assert_status(in_project("mkfifo pipe; cat a.chart >pipe &", "run pipe a.scenario"), 0);
    assert_refused(in_project("", "fmt pipe"), 2, "fmt", "not an ordinary file");
    assert_status(in_project("mkfifo pipe.chart pipe.scenario;", "lint ."), 0);
}
END_TEST

SUITE("trouble with files", full_disk_leaves_the_old_output_whole,
      read_only_folder_leaves_the_old_output_whole, full_or_closed_standard_output_is_an_error,
      folder_given_as_a_file_is_named, file_that_a_file_names_must_be_an_ordinary_one,
      pipe_on_the_command_line_is_read_but_not_rewritten)
