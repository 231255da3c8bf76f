// `stance graph`, and `stance view` as a command.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdio.h>

#define SHAPES "tests/diagram/shapes.chart"
#define NAMES "tests/diagram/names.chart"

static const char *drawn(const char *path, const char *format)
{
    command_result result = STANCE("graph", path, "--format", format);
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
    return result.out;
}

// Puts a stand-in for Graphviz in the scratch folder, and runs the command with only that on the PATH.
static command_result with_dot(const char *script, const char *arguments)
{
    scratch_write("door.chart", contents_of("charts/door.chart", NULL));
    if (script) {
        scratch_write("dot", text_of("#!/bin/sh\n%s\n", script));
        assert_status(run_shell("chmod +x dot"), 0);
    }
    return run_shell(text_of("PATH=\"$PWD\" \"$STANCE\" %s", arguments));
}

START_TEST(dot_has_a_mark_for_each_kind_of_state)
{
    const char *dot = drawn(SHAPES, "dot");
    assert_contains(dot, "subgraph cluster_s2 {");
    assert_contains(dot, "&#160;parallel<");
    assert_contains(dot, "[id=s4 margin=12 style=\"rounded,filled,dashed\"");
    assert_contains(dot, "start0 -> s1 ");
    assert_contains(dot, "label=\"H*\"");
    assert_contains(dot, "label=\"H\"");
    assert_contains(dot, "[id=s7 peripheries=2");
    assert_contains(dot, "any0 -> t0 ");
}
END_TEST

START_TEST(mermaid_has_a_mark_for_each_kind_of_state)
{
    const char *mermaid = drawn(SHAPES, "mermaid");
    assert_contains(mermaid, "state \"busy (parallel)\" as s2 {");
    assert_contains(mermaid, "class s4 dashed");
    assert_contains(mermaid, "[*] --> s1");
    assert_contains(mermaid, "state \"H#42;\" as s3");
    assert_contains(mermaid, "s7 --> [*]");
    assert_contains(mermaid, "s1 --> s2 : on go");
}
END_TEST

START_TEST(the_initial_mark_points_at_each_child_with_a_chance)
{
    const char *path =
        scratch_write("a.chart", "chart c { state a; state b { chance 1 }; state never_drawn }\n");
    assert_contains(drawn(path, "dot"), "start0 -> s2 [dir=forward style=dashed]");
    assert_contains(drawn(path, "mermaid"), "[*] --> s2");
    assert_lacks(drawn(path, "mermaid"), "[*] --> s3");
}
END_TEST

START_TEST(labels_say_what_a_template_stands_for)
{
    const char *dot = drawn(scratch_write("a.chart", "input a, b: bool; input v: float; var n: int\n"
                                                     "const top = 4.5; clip run 1s\n"
                                                     "template go(motion, limit) {\n"
                                                     "  entry { play motion; n -= 1 }\n"
                                                     "  when v > limit -> t\n"
                                                     "  when not (a or b) -> t; after 7f -> t\n"
                                                     "  after 2s if v / (n + 1) > top -> t\n"
                                                     "}\n"
                                                     "chart c { state s { use go(run, 2.5) }; state t }\n"),
                            "dot");
    assert_contains(dot, "entry / play run; n -= 1");
    assert_contains(dot, "1. when v &#62; 2.5");
    assert_contains(dot, "after 7f");
    assert_contains(dot, "2. when not (a or b)");
    assert_contains(dot, "after 2s if v / (n + 1) &#62; top");
}
END_TEST

START_TEST(a_long_name_is_cut_between_characters)
{
    const char *name = "a";
    for (int i = 0; i < 200; i++)
        name = text_of("%s\xE8\xB5\xB0", name);
    const char *mermaid = drawn(scratch_write("a.chart", text_of("chart c { state %s }", name)), "mermaid");
    assert_contains(mermaid, "\xE8\xB5\xB0\xE2\x80\xA6\" as s1");
    ck_assert_uint_lt(strlen(mermaid), strlen(name));
}
END_TEST

START_TEST(names_stay_text_in_mermaid)
{
    const char *mermaid = drawn(NAMES, "mermaid");
    const char *const syntax[] = {"</", "<img", "%%", "direction ", "$$", "**", "`", "&lt;", "a --> b"};
    for (size_t i = 0; i < sizeof syntax / sizeof *syntax; i++)
        assert_lacks(mermaid, syntax[i]);
    assert_contains(mermaid, "#60;/title#62; #38; co");
}
END_TEST

START_TEST(names_stay_text_in_svg)
{
    if (!machine_can("command -v dot"))
        return;
    const char *svg = drawn(NAMES, "svg");
    assert_contains(svg, "&lt;/script&gt;&lt;b&gt;bold");
    assert_contains(svg, "\\N \\G \\<");
    assert_lacks(svg, "&foo;");
}
END_TEST

START_TEST(graphviz_takes_every_shipped_chart_without_a_warning)
{
    if (!machine_can("command -v dot"))
        return;
    command_result result =
        run_shell("for chart in \"$PROJECT\"/charts/*.chart \"$PROJECT\"/tests/diagram/*.chart; do\n"
                  "  \"$STANCE\" graph \"$chart\" || exit\n"
                  "done > all.dot && dot -Tsvg all.dot > all.svg");
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
}
END_TEST

START_TEST(the_name_of_the_output_chooses_the_format)
{
    assert_status(STANCE("graph", SHAPES, "-o", scratch_path("a.MMD")), 0);
    ck_assert_str_eq(contents_of(scratch_path("a.MMD"), NULL), drawn(SHAPES, "mermaid"));
    ck_assert_str_eq(STANCE("graph", SHAPES).out, drawn(SHAPES, "dot"));
}
END_TEST

START_TEST(svg_without_graphviz_says_how_to_get_it)
{
    command_result result = with_dot(NULL, "graph door.chart -o door.svg");
    assert_status(result, 2);
    assert_contains(result.err, "apt install graphviz");
    assert_contains(result.err, " (the formats 'dot' and 'mermaid' need no other program)\n");
    ck_assert(!file_exists(scratch_path("door.svg")));
}
END_TEST

START_TEST(a_failure_of_graphviz_is_passed_on_and_writes_nothing)
{
    command_result result =
        with_dot("echo '<svg'; echo 'trouble in rank' >&2; exit 1", "graph door.chart -o door.svg");
    assert_status(result, 2);
    assert_contains(result.err, "trouble in rank");
    ck_assert(!file_exists(scratch_path("door.svg")));
}
END_TEST

START_TEST(a_chart_with_errors_is_not_drawn)
{
    command_result result = STANCE_WITH_INPUT("chart c { state a { after 1s -> b } }", "graph", "-");
    assert_status(result, 1);
    assert_contains(result.err, "unknown-state");
    ck_assert_str_eq(result.out, "");
}
END_TEST

START_TEST(view_writes_a_page_without_graphviz)
{
    if (!machine_can_view())
        return;
    command_result result = with_dot(NULL, "view \"$PWD/door.chart\"");
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
    const char *page = contents_of(scratch_path("door.html"), NULL);
    assert_contains(page, "\"name\":\"door.chart\"");
    assert_lacks(page, scratch_folder());
}
END_TEST

SUITE("diagram", dot_has_a_mark_for_each_kind_of_state, mermaid_has_a_mark_for_each_kind_of_state,
      the_initial_mark_points_at_each_child_with_a_chance, labels_say_what_a_template_stands_for,
      a_long_name_is_cut_between_characters, names_stay_text_in_mermaid, names_stay_text_in_svg,
      graphviz_takes_every_shipped_chart_without_a_warning, the_name_of_the_output_chooses_the_format,
      svg_without_graphviz_says_how_to_get_it, a_failure_of_graphviz_is_passed_on_and_writes_nothing,
      a_chart_with_errors_is_not_drawn, view_writes_a_page_without_graphviz)
