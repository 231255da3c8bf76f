// Each limit through the real command, just inside and just past, within 1 GiB and 10 s of processor time.
#include "support/command.h"
#include "support/files.h"
#include "support/recipe.h"
#include "support/suite.h"

enum { MOST = 65535, KIBIBYTES_OF_SOURCE = 16 * 1024, KIBIBYTES_OF_ART = 256 * 1024 };

typedef struct border {
    const char *recipe;
    size_t most;
    const char *past; // in the message for one more
} border;

static void write_recipe(const char *name, const char *recipe, size_t count)
{
    arena memory = {0};
    buffer text = {.memory = &memory};
    add_recipe(&text, recipe, count);
    scratch_write_bytes(name, buffer_text(&text), text.length);
    arena_free(&memory);
}

// With `message` NULL the command must pass; otherwise it must blame the input, and say that.
static void check_capped(const char *label, const char *arguments, const char *message)
{
    command_result result = run_shell(text_of("ulimit -v 1048576; ulimit -t 10\n"
                                              "\"$STANCE\" %s >/dev/null 2>errors; status=$?\n"
                                              "tail -c 100000 errors >&2; exit $status",
                                              arguments));
    ck_assert_msg(result.status == (message != NULL) && (!message || strstr(result.err, message)),
                  "%.200s: `%s` gave status %d:\n%.600s", label, arguments, result.status, result.err);
}

static void check_chart(const char *recipe, size_t count, const char *message)
{
    write_recipe("a.chart", recipe, count);
    scratch_write("a.scenario", "tick 1s\nshow pose\nsave\nrestore\ndespawn\n");
    check_capped(recipe, "lint a.chart", message);
    check_capped(recipe, "build a.chart -o a.chartb --header a.h", message);
    if (!message)
        check_capped(recipe, "run a.chartb a.scenario", NULL);
}

static void check_chart_borders(const border *borders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        check_chart(borders[i].recipe, borders[i].most, NULL);
        check_chart(borders[i].recipe, borders[i].most + 1, borders[i].past);
    }
}

static void check_art(const char *recipe, size_t count, const char *message)
{
    write_recipe("art", recipe, count);
    check_capped(recipe, "clips art", message);
}

// A kibibyte of a text, again and again.
static const char *kibibyte_of(const char *text)
{
    enum { SIZE = 1024 };
    const char *whole = "";
    while (strlen(whole) < SIZE)
        whole = text_of("%s%s%s", whole, whole, text);
    return text_of("%.*s", SIZE, whole);
}

START_TEST(there_may_be_65535_of_each_kind)
{
    static const char *const recipes[] = {
        "chart c {`state s#;`}",
        "parallel chart c {`region r#;`}",
        "parallel chart c {`layer l#;`}",
        "chart c { state s;`history h#;`}",
        "event e; chart c {`on e {}`}",
        "chart c {`after 9s {}`}",
        "chart c {}`input i#: float;`",
        "chart c {}`var v#: duration;`",
        "chart c {}`predicate p#;`",
        "chart c {}`const k# = 0;`",
        "chart c {} input v: bool;`let k# = v;`",
        "chart c {}`facing f# by (0, 0) sectors 1;`",
        "chart c {}`enum e# {m}`",
        "chart c {} enum e {`m#;`}",
        "chart c {}`event e# buffer 1s;`",
        "chart c {}`signal s#;`",
        "chart c {}`clip k# 1s;`",
        "chart c { entry play k } clip k 9s {`marker m# at 50%;`}",
        "chart c { entry play k } clip k 9s {`window w# 50% .. 60%;`}",
        "chart c {} clip k 1s;`blend b# by 0 {k}`",
        "chart c { entry play b } clip k 1s; blend b by 0 {`k;`}",
        "chart c {}`template t# {}`",
        "chart c {}`never false;`",
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        check_chart_borders(&(border){recipes[i], MOST, "65535"}, 1);
}
END_TEST

START_TEST(things_nest_64_deep)
{
    static const border borders[] = {
        {"chart c {`state s {``}`}", 64, "64"},
        {"input b: bool; chart c { entry {`if b {``}`} }", 64, "64"},
        {"input v: int; chart c {} never `(`v`)` > 0", 64, "64"},
        {"chart c { entry play b# } clip b0 1s;`blend b# by 0 {b@}`", 64, "64"},
        {"template t0 {}`template t# { use t@ }`chart c { use t# }", 63, "64"},
    };
    check_chart_borders(borders, COUNT_OF(borders));
    for (size_t i = 0; i < COUNT_OF(borders); i++)
        check_chart(borders[i].recipe, MOST - 1, "64");
    check_chart("chart c {} never `not `true", 1000000, "64");
    check_chart("chart c {} const k = `true ? 1 : `0", 1000000, "64");
}
END_TEST

START_TEST(imports_nest_64_deep_in_diamonds_and_may_form_a_cycle)
{
    scratch_write("l0.chart", "predicate p");
    scratch_write("r0.chart", "predicate q");
    for (size_t i = 1; i <= 64; i++)
        for (const char *side = "lr"; *side; side++)
            write_recipe(text_of("%c%zu.chart", *side, i), "import \"l@.chart\"\nimport \"r@.chart\"", i);
    check_chart_borders(&(border){"import \"l#.chart\"\nchart c {}", 63, "64"}, 1);
    scratch_write("l0.chart", "import \"l9.chart\"\nimport \"a.chart\"");
    check_chart("import \"l9.chart\"\nchart c {}", 0, NULL);
}
END_TEST

START_TEST(what_multiplies_ends_at_a_limit)
{
    static const border borders[] = {
        {"template t0 {}`template t# { state a { use t@ } state b { use t@ } }`chart c { use t# }", 15,
         "65535"},
        {"input v0: int;`let v# = v@ + v@;`chart c {} never v# > 0", 15, "too many terms"},
        {"var v: int; chart c { entry v = v` + v`}", MOST - 1, "too many terms"},
        {"chart c { entry play b# } clip b0 1s;`blend b# by 0 {b@, b@}`", 18, "nested blends"},
    };
    check_chart_borders(borders, COUNT_OF(borders));
    check_chart(borders[0].recipe, 60, "limit");
    check_chart(borders[1].recipe, 60, "limit");
    check_chart("template t0 {}`template t# { use t@; use t@ }`chart c { use t# }", 60, "limit");
    check_chart("var v: int; template t0 { entry v = 1 }`template t# { use t@; use t@ }`chart c { use t# }",
                60, "limit");
    check_chart(borders[2].recipe, 1000000, "too many terms");
    check_chart("chart c {} const k = 0` + 1`", 1000000, NULL);
}
END_TEST

// A use is a statement and a name, and brings a thousand statements: 2,003 in all.
START_TEST(chart_may_have_five_million_statements_and_terms)
{
    write_recipe("t.chart", "template t {`exit {}`}", 1000);
    check_chart_borders(&(border){"import \"t.chart\"\nchart c {`use t;`}", 5000000 / 2003, "too large once"},
                        1);
}
END_TEST

START_TEST(source_file_may_have_16_mib)
{
    const char *spaces = kibibyte_of(" ");
    check_chart_borders(
        &(border){text_of("%-1024s`%s`", "chart c {}", spaces), KIBIBYTES_OF_SOURCE - 1, "16 MiB"}, 1);
    scratch_write("a.chart", "input i: int; chart c {}");
    write_recipe("a.scenario", text_of("`%s`", kibibyte_of("set i 1\n")), KIBIBYTES_OF_SOURCE);
    check_capped("sets", "run a.chart a.scenario", NULL);
    write_recipe("a.scenario", text_of("`%s` ", spaces), KIBIBYTES_OF_SOURCE);
    check_capped("spaces", "run a.chart a.scenario", "16 MiB");
}
END_TEST

// Whether these pass a limit or are faulty, the answer is a message about the input.
START_TEST(densest_source_files_fit_the_caps)
{
    static const char *const floods[][2] = {{"const k = 1", "+1"}, {"event a", ",a"}, {"", "{"},
                                            {"", "a\n"},           {"", "\x80"},      {"", "$"},
                                            {"", "\"\""},          {"never a", ".a"}};
    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        const char *recipe = text_of("chart c {}\n%s`%s` @x", floods[i][0], kibibyte_of(floods[i][1]));
        write_recipe("a.chart", recipe, KIBIBYTES_OF_SOURCE - 1);
        check_capped(recipe, "lint a.chart", "error");
        scratch_write("b.chart", "chart c {}");
        check_capped(recipe, "run b.chart a.chart", "error");
    }
}
END_TEST

START_TEST(tick_may_last_an_hour_over_things_of_a_millisecond)
{
    static const char *const charts[] = {
        "signal s; chart c { every 1ms { emit s } }",
        "chart c { state a { after 1ms -> b }; state b { after 1ms -> a } }",
        "clip k 1ms loop { marker m at 0; window w 25% .. 75% } chart c { entry play k }",
        "clip k 1s loop; chart c { entry play k speed 1e30 }",
    };
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        scratch_write("a.chart", charts[i]);
        scratch_write("a.scenario", "tick 3600s\nexpect elapsed == 3600s");
        check_capped(charts[i], "run a.chart a.scenario", NULL);
    }
    scratch_write("a.scenario", "tick 3600.001s");
    check_capped("longer", "test a.scenario", "hour");
}
END_TEST

START_TEST(art_file_keeps_to_its_counts)
{
    static const border borders[] = {
        {"{\"animations\": {\"a\": {\"b\": `[``]`}}}", 61, "64 levels"},
        {"[gd_scene]\na = `[``]`", 64, "64 levels"},
        {"clips:\n`  k#: {length: 1s}\n`", MOST, "65535 clips"},
        {"clips:\n  k: &a {length: 1s}\n`  k#: *a\n`", MOST - 1, "65535 clips"},
        {"{\"asset\": {}, \"animations\": [{}`,{}`]}", MOST - 1, "65535 clips"},
        {"{\"animations\": {\"k\": {}`,\"k#\": {}`}}", MOST - 1, "65535 clips"},
        {"{\"frames\": [{\"duration\": 1}], \"meta\": {\"frameTags\": [{\"name\": \"k\", \"from\": 0, "
         "\"to\": 0}"
         "`,{\"name\": \"k#\", \"from\": 0, \"to\": 0}`]}}",
         MOST - 1, "65535 clips"},
        {"[gd_scene]\n`[sub_resource type=\"Animation\" id=#]\nresource_name = \"k#\"\n`", MOST,
         "65535 clips"},
        {"{\"asset\": {}, \"a\": [{}`,{}`]}", 2000000 - 4, "2000000 values"},
        {"{\"frames\": [{\"duration\": 1}, {\"duration\": 1}], \"meta\": {\"frameTags\": "
         "[{\"name\": \"k\", \"from\": 0, \"to\": 1, \"repeat\": \"#\"}]}}",
         4000000, "8000000 frames"},
    };
    for (size_t i = 0; i < COUNT_OF(borders); i++) {
        check_art(borders[i].recipe, borders[i].most, NULL);
        check_art(borders[i].recipe, borders[i].most + 1, borders[i].past);
    }
    check_art("fps:\n- &a0 [0, 0]\n`- &a# [*a@, *a@]\n`", 60, "2000000 values");
    check_art("fps: &a [*a]", 0, "error");
}
END_TEST

START_TEST(art_file_may_have_256_mib)
{
    static const char *const floods[][3] = {
        {"{\"asset\": {}, \"uri\": \"", "A", "\"}"},
        {"[gd_scene]\na = PackedByteArray(", "0,", "0)"},
        {"clips: {}\n", "\n", ""},
        {"[gd_scene]\na = \"", "un caf\xc3\xa9", "\""},
    };
    for (size_t i = 0; i < COUNT_OF(floods); i++)
        check_art(text_of("%1000s`%s`%-24s", floods[i][0], kibibyte_of(floods[i][1]), floods[i][2]),
                  KIBIBYTES_OF_ART - 1, NULL);
    assert_status(run_shell("echo >>art"), 0);
    check_capped("one more", "clips art", "256 MiB");
}
END_TEST

START_TEST(art_file_of_one_endless_thing_fits_the_caps)
{
    static const char *const floods[][3] = {
        {"clips: {", "a", "bytes in one value"},
        {"", "\x80", "not UTF-8"},
        {"{\"asset\": 1", "0", "bytes in one number"},
        {"[gd_scene]\n[node]\nanims/a = SubResource(", "1", "bytes in one name"},
    };
    for (size_t i = 0; i < COUNT_OF(floods); i++)
        check_art(text_of("%s`%s`)", floods[i][0], kibibyte_of(floods[i][1])), KIBIBYTES_OF_ART - 1,
                  floods[i][2]);
}
END_TEST

SUITE("limits through the command", there_may_be_65535_of_each_kind, things_nest_64_deep,
      imports_nest_64_deep_in_diamonds_and_may_form_a_cycle, what_multiplies_ends_at_a_limit,
      chart_may_have_five_million_statements_and_terms, source_file_may_have_16_mib,
      densest_source_files_fit_the_caps, tick_may_last_an_hour_over_things_of_a_millisecond,
      art_file_keeps_to_its_counts, art_file_may_have_256_mib, art_file_of_one_endless_thing_fits_the_caps)
