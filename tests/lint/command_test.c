// `stance lint`: its settings, allow comments, SARIF and `--explain`.
#include "support/command.h"
#include "support/files.h"
#include "support/linting.h"
#include "support/suite.h"

#include <jansson.h>

static const char two_faults[] = "input spare: bool\nchart c { state a; state b }\n";

START_TEST(warnings_fail_only_a_strict_lint)
{
    const char *chart = scratch_write("a.chart", two_faults);
    assert_status(STANCE("lint", chart), 0);
    assert_status(STANCE("lint", "--strict", chart), 1);
    scratch_write(".stance.yaml", "rules: {unused: error}");
    assert_status(STANCE("lint", chart), 1);
    assert_status(STANCE("build", chart), 0);
}
END_TEST

START_TEST(the_nearest_settings_above_the_chart_count)
{
    scratch_write(".stance.yaml", "rules:\n  unused: off\n  unreachable-state: error\n");
    scratch_write("far/down/a.chart", two_faults);
    scratch_write("near/.stance.yaml", "# nothing is set\n");
    scratch_write("near/a.chart", two_faults);
    const char *const ways[] = {"$STANCE lint far", "cd far/down && $STANCE lint a.chart",
                                "cd near && $STANCE lint ../far/down/a.chart",
                                "cd far && $STANCE lint - < down/a.chart"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        command_result result = run_shell(ways[i]);
        assert_status(result, 1);
        assert_contains(result.err, "error[unreachable-state]");
        assert_lacks(result.err, "unused");
    }
    command_result near = run_shell("$STANCE lint near");
    assert_status(near, 0);
    assert_contains(near.err, "warning[unused]");
}
END_TEST

START_TEST(a_fault_in_the_settings_has_its_place_and_is_told_once)
{
    static const char *const faults[][2] = {
        {"rules:\n  unsued: off", ":2:3: error[unknown-rule]: no lint rule is named 'unsued'"},
        {"rules:\n  unsued: off", "did you mean 'unused'?"},
        {"rules: {syntax: off}", "no lint rule is named 'syntax'"},
        {"rule: {}", "did you mean 'rules'?"},
        {"rules: {unused: maybe}", ":1:17: error[settings]: the rule 'unused' must be"},
        {"rules: {unused: [off]}", "must be `off`, `warning` or `error`"},
        {"rules: [unused]", "`rules` must be a map"},
        {"off", "the settings must be a map"},
        {"rules: {unused: off, unused: off}", ":1:22: error[settings]"},
        {"rules: {", "error[settings]"},
    };
    scratch_write("a.chart", "chart a { state a }");
    scratch_write("b.chart", "chart b { state b }");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        scratch_write(".stance.yaml", faults[i][0]);
        command_result result = STANCE("lint", scratch_folder());
        assert_status(result, 1);
        assert_contains(result.err, faults[i][1]);
        assert_lacks(strstr(result.err, "error[") + 1, "error[");
    }
    assert_contains(run_shell("rm .stance.yaml; mkdir .stance.yaml; $STANCE lint a.chart").err,
                    "cannot read the settings");
}
END_TEST

START_TEST(a_comment_allows_a_rule_on_its_line_or_the_next)
{
    compiled linted = lint_test_text("input a: bool // stance: allow unused\n"
                                     "input b: bool\n"
                                     "# stance: allow dead-transition, unused -- the game reads it\n"
                                     "// and so does the editor\n"
                                     "input d: bool\n"
                                     "input e: bool /* stance: allow unused because of the above */\n"
                                     "input f: bool // stance: allow blend-nodes\n"
                                     "input g: bool // stance: allow unsued\n"
                                     "input h: bool // stance: crouched\n"
                                     "template t { when finished -> s }\n"
                                     "chart c { state s { use t } } // stance: allow never-finishes\n",
                                     NULL);
    ck_assert_str_eq(lines_and_codes(&linted.problems),
                     "2 unused\n7 unused\n8 unused\n8 unknown-rule\n9 unused\n");
    assert_contains(linted.messages, "did you mean 'unused'?");
}
END_TEST

START_TEST(a_comment_without_code_before_it_is_for_the_next_line_however_it_is_indented)
{
    compiled linted = lint_test_text("\u00a0\u00a0// stance: allow unused\ninput a: bool\n"
                                     "\u3000// stance: allow unused\ninput b: bool\n"
                                     "/* kept */ // stance: allow unused\ninput d: bool\n"
                                     "input e: bool\nchart c {}\n",
                                     NULL);
    ck_assert_str_eq(lines_and_codes(&linted.problems), "7 unused\n");
}
END_TEST

START_TEST(sarif_has_rules_results_and_paths_from_the_current_folder)
{
    scratch_write("my charts/é.chart", "input n: int\nchart \"[c]\" { on done -> s\n"
                                       "when n > 0 -> s\nwhen n > 1 -> s; state s }");
    scratch_write("my charts/z.chart", "chart c { state s { when true -> t } }");
    command_result result = run_shell("$STANCE lint --format sarif \"$(pwd -P)/my charts\"");
    assert_status(result, 1);
    json_t *log = json_loads(result.out, JSON_REJECT_DUPLICATES, NULL), *rules, *results;
    const char *version, *code, *level, *uri;
    int line, related_line;
    ck_assert(!json_unpack(log, "{ss s[{s{s{so}} so}]}", "version", &version, "runs", "tool", "driver",
                           "rules", &rules, "results", &results));
    ck_assert_str_eq(version, "2.1.0");
    ck_assert_uint_eq(json_array_size(rules), LINT_RULE_COUNT + 1); // with `unknown-state`
    ck_assert_uint_eq(json_array_size(results), 3);
    ck_assert(!json_unpack(json_array_get(results, 2), "{ss ss s[{s{s{ss} s{si}}}] s[{s{s{si}}}]}", "ruleId",
                           &code, "level", &level, "locations", "physicalLocation", "artifactLocation", "uri",
                           &uri, "region", "startLine", &line, "relatedLocations", "physicalLocation",
                           "region", "startLine", &related_line));
    ck_assert_str_eq(text_of("%s %s %s %d %d", code, level, uri, line, related_line),
                     "shadowed-transition warning my%20charts/%C3%A9.chart 4 3");
    json_decref(log);
}
END_TEST

START_TEST(sarif_doubles_braces_in_messages_but_not_in_fixes)
{
    scratch_write("a.chart", "chart c { state \"s{0}\" { when true -> \"s{1}\" } }");
    const char *log = run_shell("$STANCE lint --format sarif a.chart").out;
    assert_contains(log, "no state is named 's{{1}}'; did you mean 's{{0}}'?");
    assert_contains(log, "\"insertedContent\": {\"text\": \"\\\"s{0}\\\"\"}");
    assert_lacks(log, "state a { ");
    assert_contains(log, " {{ ");
}
END_TEST

START_TEST(explain_shows_a_rule_or_the_nearest_name)
{
    command_result result = STANCE("lint", "--explain", "stale-history");
    assert_status(result, 0);
    assert_contains(result.out, lint_rule_of(CODE_STALE_HISTORY)->bad);
    assert_contains(result.out, "  }\n  state stunned { after 2s -> alive.resume }\n}\n```");
    result = STANCE("lint", "--explain", "stale-histroy");
    assert_status(result, 2);
    assert_contains(result.err, "did you mean 'stale-history'?");
}
END_TEST

START_TEST(the_manual_lists_the_rules_as_explain_does)
{
    const char *rules = strstr(contents_of("docs/lint.md", NULL), "### ");
    ck_assert_msg(rules && strcmp(rules, STANCE("lint", "--explain", "all").out) == 0,
                  "docs/lint.md is out of date: run `make lint-manual`");
}
END_TEST

SUITE("lint command", warnings_fail_only_a_strict_lint, the_nearest_settings_above_the_chart_count,
      a_fault_in_the_settings_has_its_place_and_is_told_once, a_comment_allows_a_rule_on_its_line_or_the_next,
      a_comment_without_code_before_it_is_for_the_next_line_however_it_is_indented,
      sarif_has_rules_results_and_paths_from_the_current_folder,
      sarif_doubles_braces_in_messages_but_not_in_fixes, explain_shows_a_rule_or_the_nearest_name,
      the_manual_lists_the_rules_as_explain_does)
