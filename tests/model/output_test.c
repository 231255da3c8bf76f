// What a build writes: the same table from the same source, and C and make files that hold any name.
#include "base/number.h"
#include "emit/emit.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"
#include "table/table.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

static const char everything[] = "tests/model/everything.chart";

static void check_same_table(compiled a, compiled b)
{
    ck_assert_msg(a.result.table && b.result.table, "%s%s", a.messages, b.messages);
    ck_assert_uint_eq(a.result.size, b.result.size);
    ck_assert_mem_eq(a.result.bytes, b.result.bytes, a.result.size);
}

START_TEST(the_table_does_not_depend_on_where_the_source_lies)
{
    assert_status(run_shell("cp -R \"$PROJECT/tests/model\" 'else where'"), 0);
    check_same_table(compile_test_file(everything),
                     compile_test_file(scratch_path("else where/./everything.chart")));
}
END_TEST

START_TEST(the_table_does_not_depend_on_how_the_source_was_saved)
{
    scratch_write("plain.chart",
                  "// caf\xc3\xa9\ninput \xc3\xa9: float\nnever \xc3\xa9 >\n 1.5\nchart c { state a }\n");
    assert_status(
        run_shell(
            "set -e; sed 's/$/\\r/' plain.chart > saved1.chart; tr '\\n' '\\r' < plain.chart > saved2.chart\n"
            "{ printf '\\357\\273\\277'; cat plain.chart; } > saved3.chart"),
        0);
    for (int i = 1; i <= 3; i++)
        check_same_table(compile_test_file(scratch_path("plain.chart")),
                         compile_test_file(scratch_path(text_of("saved%d.chart", i))));
}
END_TEST

START_TEST(nothing_depends_on_a_locale_with_a_decimal_comma)
{
    compiled before = compile_test_file(everything);
    static const char art[] = "clips from \"tests/clips/samples/robot.gltf\"\n"
                              "clips from \"tests/clips/samples/knight.spine.json\"\n"
                              "clips from \"tests/clips/samples/crab.tscn\"\n"
                              "clips from \"tests/clips/samples/hero.yaml\"\nchart c {}";
    compiled art_before = compile_test_text(art);
    ck_assert_str_eq(art_before.messages, "");
    // localedef warns about the categories that are left out, and writes the locale all the same.
    scratch_write("comma.source",
                  "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    run_shell("localedef -c -i ./comma.source ./comma");
    setenv("LOCPATH", scratch_folder(), 1);
    ck_assert_msg(setlocale(LC_NUMERIC, "comma"), "localedef made no locale");
    ck_assert_str_eq(text_of("%g", 0.5), "0,5");
    check_same_table(before, compile_test_file(everything));
    check_same_table(art_before, compile_test_text(art));
    ck_assert_str_eq(number_general(-1.25e-7).text, "-1.25e-07");
    ck_assert_str_eq(number_shortest(0.1F).text, "0.1");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

static const char *header_of(const model *chart)
{
    buffer out = {.memory = test_arena()};
    emit_header(&out, chart);
    return buffer_text(&out);
}

START_TEST(the_header_has_the_runtimes_id_for_each_name)
{
    static const char *const constants[][2] = {{"INPUT_X", "x"},
                                               {"PREDICATE_MOVING", "moving"},
                                               {"VAR_HP", "hp"},
                                               {"FACING_HEADING", "heading"},
                                               {"ENUM_WEAPON_BOW", "bow"},
                                               {"EVENT_HIT", "hit"},
                                               {"SIGNAL_HURT", "hurt"},
                                               {"LAYER_BASE", "base"},
                                               {"CLIP_RUN0", "run0"},
                                               {"BLEND_MOVE", "move"},
                                               {"MARKER_STEP", "step"},
                                               {"WINDOW_AIRBORNE", "airborne"},
                                               {"STATE_ALIVE_LEGS_WALKING", "alive.legs.walking"}};
    const char *header = header_of(compile_test_file(everything).result.model);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        assert_contains(header, text_of("#define HERO_%s UINT64_C(0x%014" PRIX64 ")\n", constants[i][0],
                                        table_id(constants[i][1])));
    header = header_of(compile_test_file("tests/model/additions.chart").result.model);
    assert_contains(header, text_of("HERO_TIMER_COOLDOWN UINT64_C(0x%014" PRIX64, table_id("cooldown")));
    assert_contains(header, text_of("HERO_CURVE_GRIP UINT64_C(0x%014" PRIX64, table_id("grip")));
    assert_contains(header, text_of("HERO_TRAVEL_FORWARD UINT64_C(0x%014" PRIX64, table_id("forward")));
}
END_TEST

START_TEST(odd_and_colliding_names_give_c_that_compiles)
{
    compilation result =
        compile_test_text(
            "event jump, Jump, \"ju mp\", ju_mp, \"*/ x \\\", \"?\?/\", \"$\", \"+\", \xc3\xa9, alone\n"
            "chart \"3 d\" { state a { state b }; state a_b; state \"a.b\" }")
            .result;
    const char *header = header_of(result.model);
    assert_contains(header, "#define CHART_3_D_EVENT_ALONE ");
    assert_contains(header, "#define CHART_3_D_EVENT_U00E9 ");
    assert_lacks(header, "#define CHART_3_D_EVENT_JUMP ");
    assert_contains(header,
                    text_of("#define CHART_3_D_EVENT_JUMP_%06" PRIX64 " ", table_id("Jump") & 0xffffff));
    assert_contains(header, text_of("%014" PRIX64 ") // \"a.b\"", table_id("\"a.b\"")));

    buffer array = {.memory = test_arena()};
    emit_c_array(&array, result.model, result.bytes, result.size);
    scratch_write("ids.h", header);
    scratch_write("table.c", buffer_text(&array));
    scratch_write_bytes("expected", result.bytes, result.size);
    scratch_write("main.c",
                  "#include \"ids.h\"\n#include <stdio.h>\n"
                  "int main(void) { return !fwrite(chart_3_d_table, chart_3_d_table_size, 1, stdout); }\n");
    assert_status(
        run_shell("cc -std=c99 -Wall -Wextra -Wpedantic -Werror main.c table.c && ./a.out | cmp - expected"),
        0);
}
END_TEST

START_TEST(make_reads_odd_paths_back_from_the_depfile)
{
    static const char *const names[] = {"a b.chart",  "#1.chart",  "$HOME.chart", "50%.chart",
                                        "cc:d.chart", "x=y.chart", "p|q.chart"};
    buffer text = {.memory = test_arena()};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_write(names[i], "");
        buffer_format(&text, "import \"%s\"\n", names[i]);
    }
    const model *chart =
        compile_test_file(scratch_write("main.chart", text_of("%schart c {}", text.bytes))).result.model;
    buffer rule = {.memory = test_arena()};
    ck_assert_ptr_null(emit_depfile(&rule, chart, (const char *const[]){"the table"}, 1));
    scratch_write("Makefile", text_of("%sthe\\ table: ; @false\n", rule.bytes));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_status(
            run_shell("touch -t 200001010000 ./*; touch -t 200101010000 'the table'; MAKEFLAGS= make -q"), 0);
        assert_status(run_shell(text_of("touch './%s'; MAKEFLAGS= make -q", names[i])), 1);
    }
    ck_assert_str_eq(emit_depfile(&rule, chart, (const char *const[]){"two\nlines"}, 1), "two\nlines");
}
END_TEST

SUITE("output", the_table_does_not_depend_on_where_the_source_lies,
      the_table_does_not_depend_on_how_the_source_was_saved, nothing_depends_on_a_locale_with_a_decimal_comma,
      the_header_has_the_runtimes_id_for_each_name, odd_and_colliding_names_give_c_that_compiles,
      make_reads_odd_paths_back_from_the_depfile)
