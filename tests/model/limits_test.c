// Each limit, just inside and just past, and the charts that multiply what is written.
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/recipe.h"
#include "support/suite.h"

// The parts of a text for add_recipe.
typedef struct recipe {
    const char *before, *repeated, *after;
} recipe;

// Compiles the chart, and returns its first error, or "" if it has none. A limit is the only error allowed.
static const char *outcome(recipe chart, size_t count)
{
    arena memory = {0};
    buffer text = {.memory = &memory};
    add_recipe(&text, text_of("%s`%s`%s", chart.before, chart.repeated, chart.after), count);

    diagnostics problems = {.memory = &memory};
    compilation result;
    compile_options options = {COMPILE_TABLE, .reader = file_system_reader()};
    bool is_sound =
        compile_bytes(&memory, "big.chart", text.bytes, text.length, &options, &problems, &result);
    ck_assert(!memory.failed);
    const char *message = is_sound ? "" : text_of("%s", problems.items[0]->message);
    ck_assert_msg(is_sound || (problems.count == 1 && problems.items[0]->code == CODE_LIMIT), "%s: %s",
                  chart.repeated, message);
    arena_free(&memory);
    return message;
}

static void check_border(recipe chart, size_t most, const char *named)
{
    ck_assert_str_eq(outcome(chart, most), "");
    assert_contains(outcome(chart, most + 1), named);
}

START_TEST(there_may_be_65535_of_each_kind)
{
    static const struct {
        recipe chart;
        const char *things;
    } kinds[] = {
        {{"chart c {", "state s#;", "}"}, "states"},
        {{"chart c { state s;", "history h#;", "}"}, "histories"},
        {{"chart c {", "on done {}", "}"}, "transitions"},
        {{"chart c {}", "predicate p#;", ""}, "predicates"},
        {{"chart c {}", "const k# = 0;", ""}, "`const` and `let` names"},
        {{"chart c {}", "enum e# {m}", ""}, "enums"},
        {{"chart c {} enum e {", "m#;", "}"}, "members"},
        {{"chart c {}", "event e#;", ""}, "events"},
        {{"chart c {}", "signal s#;", ""}, "signals"},
        {{"chart c {}", "clip k# 1s;", ""}, "clips"},
        {{"chart c {} clip k 1s {", "marker m# at 0;", "}"}, "markers"},
        {{"chart c {} clip k 1s;", "blend b# by 0 {k}", ""}, "blends"},
        {{"chart c {} clip k 1s; blend b by 0 {", "k;", "}"}, "nodes"},
        {{"chart c {}", "template t# {}", ""}, "templates"},
        {{"chart c {}", "never false;", ""}, "`never` lines"},
        {{"chart c {} clip k 1s frames #", "", ""}, "`frames`"},
        {{"chart c {} facing f by (0, 0) sectors #", "", ""}, "`sectors`"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        check_border(kinds[i].chart, 65535, text_of("too many %s: the limit is 65535", kinds[i].things));
}
END_TEST

START_TEST(what_the_table_bounds_is_refused_by_name)
{
    check_border(
        (recipe){"chart c {} facing g by (0, 0) sectors 65000; facing f by (0, 0) sectors #", "", ""}, 535,
        "sectors in all");
    check_border((recipe){"chart c {} signal s(p0: int", ", p#: int", ")"}, 799,
                 "parameters: the limit is 800");
    check_border((recipe){"chart c {} clip b0 1s;", "blend b# by 0 {b@, b@}", ""}, 18, "nested blends");
}
END_TEST

START_TEST(things_nest_64_deep)
{
    check_border((recipe){"template t0 {}", "template t# { use t@ }", "chart c { use t# }"}, 63,
                 "templates are nested");
    check_border((recipe){"template t0 { state a { state b } }",
                          "template t# { state a { state b { use t@ } } }", "chart c { use t# }"},
                 31, "states are nested");
    check_border((recipe){"input v0: int;", "let v# = v@ + 1;", "chart c {}"}, 64, "nested too deeply");
    check_border((recipe){"chart c {} clip b0 1s;", "blend b# by 0 {b@}", ""}, 64, "blends are nested");
    assert_contains(outcome((recipe){"chart c {}", "blend b@ by 0 {b#}", "clip b# 1s"}, 5000),
                    "blends are nested");
}
END_TEST

START_TEST(imports_nest_64_deep_and_diamonds_are_read_once)
{
    scratch_write("f0.chart", "predicate p");
    for (int i = 1; i <= 64; i++)
        scratch_write(text_of("f%d.chart", i),
                      text_of("import \"f%d.chart\"\nimport \"./f%d.chart\"", i - 1, i - 1));
    check_border((recipe){text_of("import \"%s/f#.chart\"", scratch_folder()), "", "\nchart c {}"}, 63,
                 "imports are nested");
}
END_TEST

START_TEST(a_source_file_may_have_16_mib)
{
    const char *padding = text_of("%1024s", "");
    recipe full = {text_of("%-1024s", "chart c {}"), padding, ""};
    ck_assert_str_eq(outcome(full, 16 * 1024 - 1), "");
    full.after = " ";
    assert_contains(outcome(full, 16 * 1024 - 1), "16 MiB");
    assert_status(run_shell("dd if=/dev/null of=big.chart bs=1 seek=16777217"), 0);
    assert_contains(
        outcome((recipe){text_of("import \"%s\"\nchart c {}", scratch_path("big.chart")), "", ""}, 0),
        "16 MiB");
}
END_TEST

START_TEST(an_expression_may_have_65535_terms_unless_it_folds)
{
    check_border((recipe){"var v: int; chart c { entry v = v", " + v", "}"}, 65534, "too many terms");
    check_border((recipe){"input v0: int;", "let v# = v@ + v@;", "chart c {}"}, 15, "too many terms");
    ck_assert_str_eq(outcome((recipe){"chart c {} const k = 0", "+1", ""}, 200000), "");
    ck_assert_str_eq(outcome((recipe){"chart c {}", "const k@ = k# + k#;", "const k# = 1"}, 20000), "");
}
END_TEST

START_TEST(what_doubles_at_each_level_ends_in_an_error)
{
    static const recipe doubling[] = {
        {"template t0 {}", "template t# { state a { use t@ } state b { use t@ } }", "chart c { use t# }"},
        {"template t0 {}", "template t# { use t@; use t@ }", "chart c { use t# }"},
        {"var v: int; template t0(x) { entry v = x }", "template t#(x) { use t@(x + x) }",
         "chart c { use t#(v) }"},
        {"template t0(x) { after 1s -> x }", "template t#(x) { use t@(x.x) }", "chart c { use t#(c) }"},
    };
    for (size_t i = 0; i < COUNT_OF(doubling); i++)
        assert_contains(outcome(doubling[i], 60), "the limit is");
    ck_assert_str_eq(outcome((recipe){"var v: int; template t0(x) { entry v = x }",
                                      "template t#(x) { use t@(x + x) }", "chart c { use t#(1) }"},
                             60),
                     "");
}
END_TEST

START_TEST(a_large_let_cannot_be_used_without_end)
{
    const char *large = "input v: int; let a = v+v+v+v+v+v+v+v+v+v; let b = a+a+a+a+a+a+a+a+a+a;"
                        "let d = b+b+b+b+b+b+b+b+b+b; let e = d+d+d+d+d+d+d+d+d+d; chart c {}";
    assert_contains(outcome((recipe){large, "never e > 0;", ""}, 1000), "too large once");
}
END_TEST

static int read_nothing(void *context, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    (void)context, (void)memory, (void)path, (void)limit;
    *contents = (file_contents){"", 0};
    return 0;
}

START_TEST(a_chart_may_have_65535_files)
{
    for (size_t imports = 65534; imports <= 65535; imports++) {
        buffer text = {.memory = test_arena()};
        diagnostics problems = {.memory = test_arena()};
        add_recipe(&text, "`import \"#\";`chart c {}", imports);
        compile_bytes(test_arena(), "big.chart", text.bytes, text.length,
                      &(compile_options){COMPILE_TABLE, .reader = {.read = read_nothing}}, &problems,
                      &(compilation){0});
        ck_assert_str_eq(problems.count ? problems.items[0]->message : "",
                         imports == 65534 ? "" : "too many files: the limit is 65535");
    }
}
END_TEST

START_TEST(errors_stop_after_a_thousand)
{
    buffer text = {.memory = test_arena()};
    add_recipe(&text, "chart c {\n`state state_# { after 1s -> stat_# }\n`}", 3000);
    diagnostics problems = compile_test_text(text.bytes).problems;
    ck_assert_uint_eq(problems.count, ERROR_LIMIT + 1);
    ck_assert_str_eq(problems.items[0]->help, "did you mean 'state_1'?");
    ck_assert_int_eq(problems.items[ERROR_LIMIT]->code, CODE_TOO_MANY_ERRORS);
}
END_TEST

SUITE("limits", there_may_be_65535_of_each_kind, what_the_table_bounds_is_refused_by_name,
      things_nest_64_deep, imports_nest_64_deep_and_diamonds_are_read_once, a_source_file_may_have_16_mib,
      an_expression_may_have_65535_terms_unless_it_folds, what_doubles_at_each_level_ends_in_an_error,
      a_large_let_cannot_be_used_without_end, a_chart_may_have_65535_files, errors_stop_after_a_thousand)
