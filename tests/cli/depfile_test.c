// Tests that make and Ninja both read a depfile's paths back: they build after a change, and only then.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static const char *const odd_folders[] = {"plain", "x=y", "a b", "#1", "$HOME", "50%", "c:d", "a=b=c d", "é"};

// `tool` prints "building" when it builds the table from the chart that $MAIN names.
static void assert_builds_after_changes_only(const char *tool)
{
    for (size_t i = 0; i < 2 * sizeof odd_folders / sizeof *odd_folders; i++) {
        const char *folder = odd_folders[i / 2], *part = text_of("%s/part.chart", folder);
        const char *main = i % 2 ? "main.chart" : text_of("%s/main.chart", folder);
        scratch_write(part, "");
        scratch_write(main, text_of("import \"%s\"\nchart c {}", i % 2 ? part : "part.chart"));
        const char *build = text_of("MAKEFLAGS= MAIN='%s' %s", main, tool);
        const char *settle = text_of("touch -t 200001010000 '%s' '%s'; %s", main, part, build);
        assert_contains(run_shell(text_of("rm -f table table.d; %s", settle)).out, "building");
        const char *const sources[] = {main, part};
        for (size_t s = 0; s < 2; s++) {
            command_result again = run_shell(settle);
            assert_status(again, 0);
            ck_assert_msg(!strstr(again.out, "building"), "%s builds %s for ever", tool, main);
            assert_contains(run_shell(text_of("touch -t 209001010000 '%s'; %s", sources[s], build)).out,
                            "building");
            assert_status(run_shell(settle), 0);
        }
    }
}

#define RECIPE "echo building; \"$$STANCE\" build \"$$MAIN\" -o table --depfile table.d\n"

START_TEST(make_follows_odd_paths)
{
    scratch_write("Makefile", "table:\n\t@" RECIPE "-include table.d\n");
    assert_builds_after_changes_only("make");
}
END_TEST

START_TEST(ninja_follows_odd_paths)
{
    scratch_write("build.ninja",
                  "rule chart\n  command = " RECIPE "  depfile = table.d\nbuild table: chart\n");
    if (machine_can("command -v ninja"))
        assert_builds_after_changes_only("ninja");
}
END_TEST

SUITE("depfile", make_follows_odd_paths, ninja_follows_odd_paths)
