// Files as people really save them give the result of clean ones, or a message that names the cause.
#include "base/arena.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define COMPOSED "caf\xc3\xa9"
#define DECOMPOSED "cafe\xcc\x81"
#define CURLY(text) "\xe2\x80\x9c" text "\xe2\x80\x9d"

// Every kind of file has a part in this output.
static const char results[] =
    "\"$STANCE\" run a.chart a.scenario 2>&1; \"$STANCE\" lint --strict a.chart 2>&1\n"
    "echo \"lint: $?\"; \"$STANCE\" build a.chart --strip -o - | cksum";

static void write_project(void)
{
    scratch_write("a.chart",
                  "// " COMPOSED
                  "\nimport \"part.chart\"\nclips from \"hero.yaml\"\nclips from \"slime.json\"\n"
                  "clips from \"crab.tscn\"\nclips from \"robot.gltf\"\nclips from \"knight.spine.json\"\n"
                  "signal spare\nchart a {\n  state s { entry play attack; when " COMPOSED " > 0.5 -> t }\n"
                  "  state t { entry play \xc3\xa9"
                  "cras\xc3\xa9 }\n}\n");
    scratch_write("part.chart", "input " COMPOSED ": float = 0.25\n");
    scratch_write("a.scenario",
                  "# " COMPOSED "\ntick 0.5s\nset " COMPOSED " 1.5\ntick 1s\nexpect in(t)\nshow pose\n");
    scratch_write(".stance.yaml", "# " COMPOSED "\nrules:\n  unused: off\n");
    assert_status(run_shell("cp \"$PROJECT\"/tests/clips/samples/* ."), 0);
}

// The output once the files have gone through a filter.
static const char *results_after(const char *filter, const char *files)
{
    write_project();
    return run_shell(text_of("for file in %s; do { %s; } <$file >saved && mv saved $file || exit; done\n%s",
                             files, filter, results))
        .out;
}

START_TEST(bom_and_line_ends_change_nothing)
{
    static const char *const filters[] = {
        "printf '\\357\\273\\277'; cat",
        "sed 's/$/\\r/'",
        "sed '2s/$/\\r/'",
        "tr '\\n' '\\r'",
        "printf %s \"$(cat)\"",
        "echo; sed 's/$/  /'; echo; echo",
    };
    const char *clean = results_after("cat", "");
    assert_contains(clean, "450.000 marker base hit\n");
    assert_contains(clean, "lint: 0\n");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        const char *saved = results_after(filters[i], "* .stance.yaml");
        ck_assert_msg(strcmp(saved, clean) == 0, "%s:\n%.1000s", filters[i], saved);
    }
}
END_TEST

START_TEST(file_in_another_encoding_gets_one_error_with_its_place)
{
    static const char *const files[][3] = {
        {"a.chart", "run a.chart a.scenario", "a.chart:1:7: "},
        {"a.chart", "fmt a.chart", "a.chart:1:7: "},
        {"part.chart", "lint a.chart", "part.chart:1:10: "},
        {"a.scenario", "test a.scenario", "a.scenario:1:6: "},
        {".stance.yaml", "verify a.chart", ".stance.yaml:1:6: "},
        {"slime.json", "build a.chart", "slime.json:"},
    };
    static const char *const encodings[] = {"cp1252", "utf-16", "utf-16le", "utf-16be", "utf-32"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t j = 0; j < COUNT_OF(encodings); j++) {
            write_project();
            command_result result = run_shell(
                text_of("file=%s; iconv -f utf-8 -t %s $file >saved && cp saved $file && \"$STANCE\" %s\n"
                        "status=$?; cmp saved $file && exit $status; exit 9",
                        files[i][0], encodings[j], files[i][1]));
            assert_status(result, 1);
            assert_contains(result.err, j ? files[i][0] : files[i][2]);
            assert_contains(result.err, "save the file as UTF-8");
            assert_lacks(strstr(result.err, "error[not-utf8]") + 1, "error[");
        }
    }
}
END_TEST

START_TEST(tabs_and_no_break_spaces_are_spaces_where_the_format_allows)
{
    const char *clean = results_after("cat", "");
    ck_assert_str_eq(results_after("tr ' ' '\\t'", "*.chart *.scenario *.tscn *.gltf knight*"), clean);
    ck_assert_str_eq(
        results_after("sed 's/ /" NO_BREAK_SPACE "/g'", "*.chart *.scenario *.yaml .stance.yaml"), clean);
    assert_contains(results_after("sed 's/^ */\\t/'", "hero.yaml"), "not tabs");
    assert_contains(results_after("sed 's/^  /\\t/'", ".stance.yaml"), "not tabs");
    assert_contains(results_after("sed 's/ /" NO_BREAK_SPACE "/g'", "slime.json"), "no-break space");
}
END_TEST

START_TEST(mistake_of_the_keyboard_is_named)
{
    static const char *const mistakes[][3] = {
        {"a.chart", "s/\"part.chart\"/" CURLY("part.chart") "/", "curly quote"},
        {"a.scenario", "1s/.*/scenario " CURLY("one") "/", "curly quote"},
        {"slime.json", "s/\"wobble\"/" CURLY("wobble") "/", "curly quote"},
        {"a.chart", "s/" COMPOSED "/" DECOMPOSED "/", "accents are composed differently"},
        {"a.scenario", "s/" COMPOSED "/" DECOMPOSED "/", "accents are composed differently"},
        {"slime.json", "s/\xc3\xa9/e\xcc\x81/g", "accents are composed differently"},
        {"slime.json", "s/: 25 /: 25, /", "no comma after the last item"},
        {"crab.tscn", "s/^length /length" NO_BREAK_SPACE "/", "no-break space"},
        {"crab.tscn", "s/\"Animation\"/" CURLY("Animation") "/", "curly quote"},
        {"hero.yaml", "s/attack:/" CURLY("attack") ":/", "curly quote"},
        {"hero.yaml", "s/attack:/\"\\\\ud83d\\\\ude00\":/", "no surrogate pairs"},
        {"slime.json", "/slime 0.aseprite/d", "without Ignore Empty"},
        {"knight.spine.json", "s/\"skeleton\"/skeleton/", "not Minimal"},
        {"knight.spine.json", "s/0.8333/null/", "not a number"},
        {"a.chart", "s/0.5/0,5/", "decimal comma"},
        {"a.chart", "s/0.5/abs(0,5)/", "decimal comma"},
        {"a.chart", "$s/$/ clip attack { marker m at 0,5s }/", "decimal comma"},
        {"a.scenario", "s/1.5/1,5/", "decimal comma"},
        {"hero.yaml", "s/1.6/1,6/", "decimal comma"},
        {"hero.yaml", "s/0.5s/0,5s/", "decimal comma"},
        {"hero.yaml", "s/length: 1s/length: 1,5s/", "decimal comma"},
        {"a.chart", "s/0.5/0 and random(0,5s) > 1s/", "decimal comma"},
        {"a.chart", "$s/$/ blend b by 0 { idle at (0,5) }/", "decimal comma"},
        {"a.chart", "s/0.5/1,000/", "'1000' if these are thousands"},
        {"a.scenario", "s/show pose/expect saw emit spare 1,5/", "decimal comma"},
        {"a.scenario", "s/0.5s/0,5s/", "decimal comma"},
        {"hero.yaml", "s/hit: 450ms/hit: 0,45s/", "decimal comma"},
        {"robot.gltf", "s/1[.]5/1,5/", "decimal comma"},
        {"slime.json", "s/: 25/: 2,5/", "decimal comma"},
        {"crab.tscn", "s/= 0.4/= 0,4/", "decimal comma"},
        {"knight.spine.json", "s/0.8333/0,8333/", "decimal comma"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        write_project();
        command_result result = run_shell(text_of(
            "LC_ALL=C sed -i '%s' %s; \"$STANCE\" run a.chart a.scenario", mistakes[i][1], mistakes[i][0]));
        ck_assert_msg(result.status == 1 && strstr(result.err, mistakes[i][2]), "%s in %s:\n%.1000s",
                      mistakes[i][1], mistakes[i][0], result.err);
    }
}
END_TEST

static command_result lint_positions(const char *in_chart, const char *in_manifest)
{
    scratch_write("art.yaml",
                  text_of("clips: {k: {length: 9s, frames: 2, markers: {m: [%s]}}}", in_manifest));
    scratch_write("a.chart", text_of("clips from \"art.yaml\"\nclip k { marker n at %s }\n"
                                     "chart c { entry play k }\n",
                                     in_chart));
    return run_shell("\"$STANCE\" fmt a.chart && \"$STANCE\" lint a.chart");
}

START_TEST(decimal_comma_that_reads_as_two_positions_gets_a_warning)
{
    static const char *const doubtful[] = {"0,1s", "1,5s", "0,1", "1,25%", "1,000ms", "2s,0,5s", "frame 0,1"};
    static const char *const plain[] = {"0, 1s", "0.5,1s", "0,0.5", "1s,2s", "10%,20%", "0,frame 1"};
    for (size_t i = 0; i < 2 * COUNT_OF(doubtful); i++) {
        command_result result =
            i % 2 ? lint_positions(doubtful[i / 2], "0") : lint_positions("0", doubtful[i / 2]);
        assert_status(result, 0);
        assert_contains(result.err, "warning[decimal-comma]");
    }
    assert_lacks(run_shell("\"$STANCE\" clips art.yaml").err, "warning");
    lint_positions("0", "0,1s");
    assert_contains(run_shell("\"$STANCE\" clips art.yaml").err, "warning[decimal-comma]");
    assert_contains(run_shell("\"$STANCE\" build a.chart").err, "warning[decimal-comma]");
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        ck_assert_str_eq(lint_positions(plain[i], plain[i]).err, "");
}
END_TEST

START_TEST(paths_may_have_spaces_backslashes_and_upper_case_extensions)
{
    scratch_write("My Game/Hero One.CHART",
                  "import \"..\\Shared Parts\\Moves.Chart\"\nchart a { entry play idle }\n");
    scratch_write("My Game/Hero One.SCENARIO",
                  "tick 1s\nexpect playing(idle)\nreload \".\\Hero One.CHART\"\n");
    scratch_write("Shared Parts/Moves.Chart", "clips from \"Art Files\\HERO.YML\"\n");
    scratch_write("Shared Parts/Art Files/HERO.YML", "clips: {idle: {length: 1s, loop: true}}\n");
    command_result result = run_shell(
        "set -e; for command in test 'lint --strict' 'fmt --check'; do \"$STANCE\" $command .; done\n"
        "cd 'My Game'; \"$STANCE\" build 'Hero One.CHART'; \"$STANCE\" dump 'Hero One.chartb'");
    assert_status(result, 0);
    assert_contains(result.out, "ok   ./My Game/Hero One.SCENARIO");
    assert_contains(result.out, "clip idle");
}
END_TEST

START_TEST(command_ignores_a_locale_with_a_decimal_comma)
{
    const char *clean = results_after("cat", "");
    scratch_write("comma.source",
                  "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    run_shell("localedef -c -i ./comma.source ./comma");
    // glibc's newlocale leaks its copy of LOCPATH, and a library under libmicrohttpd calls that as it loads.
    const char *settings =
        "unset LC_ALL; export LOCPATH=\"$PWD\" LC_NUMERIC=comma LSAN_OPTIONS=detect_leaks=0";
    ck_assert_str_eq(run_shell(text_of("%s\n%s", settings, results)).out, clean);
}
END_TEST

SUITE("ordinary files", bom_and_line_ends_change_nothing,
      file_in_another_encoding_gets_one_error_with_its_place,
      tabs_and_no_break_spaces_are_spaces_where_the_format_allows, mistake_of_the_keyboard_is_named,
      decimal_comma_that_reads_as_two_positions_gets_a_warning,
      paths_may_have_spaces_backslashes_and_upper_case_extensions,
      command_ignores_a_locale_with_a_decimal_comma)
