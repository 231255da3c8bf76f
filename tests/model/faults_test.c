// Compiles the charts in faults/. A line that ends in `// error[CODE]: TEXT` (or `warning`) must get exactly
// one diagnostic, with that code, and TEXT in its message or help. Any other line must get none.
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdlib.h>

static const char *line_of(const source *file, uint32_t line)
{
    const char *start = file->text + source_offset(file, line, 1);
    return text_of("%.*s", (int)strcspn(start, "\n"), start);
}

static size_t count_marks(const char *text)
{
    size_t count = 0;
    for (; (text = strstr(text, "// ")); text++)
        count += strncmp(text, "// error[", 9) == 0 || strncmp(text, "// warning[", 11) == 0;
    return count;
}

static void check_expected(const diagnostic *item)
{
    const char *said = text_of("%s:%u: %s; %s", item->path, (unsigned)item->position.line, item->message,
                               item->help ? item->help : "");
    const char *mark =
        text_of("// %s[%s]: ", severity_text(item->severity), diagnostic_code_text(item->code));
    const char *found = strstr(line_of(item->place.source, item->position.line), mark);
    ck_assert_msg(found && strstr(said, found + strlen(mark)), "not expected: %s%s", mark, said);
}

START_TEST(each_marked_line_gets_its_one_diagnostic_and_each_code_has_a_case)
{
    bool is_seen[CODE_COUNT] = {false};
    for (const char *const *path = files_matching("tests/model/faults/*.chart"); *path; path++) {
        compiled made = compile_test_file(*path);
        uint32_t last_line = 0;
        for (size_t i = 0; i < made.problems.count; i++) {
            const diagnostic *item = made.problems.items[i];
            check_expected(item);
            ck_assert_msg(item->position.line > last_line, "%s:%u has two", *path, (unsigned)last_line);
            last_line = item->position.line;
            is_seen[item->code] = true;
        }
        ck_assert_msg(made.problems.count == count_marks(made.result.source->text), "%s lacks some", *path);
        ck_assert_ptr_null(made.result.table);
    }
#define CHECK_SEEN(name, text) ck_assert_msg(is_seen[CODE_##name], "no case for %s", text);
    MODEL_CODES(CHECK_SEEN)
}
END_TEST

START_TEST(a_quick_fix_mends_its_fault)
{
    static const char *const charts[] = {
        "chart c { state running; after 1s -> runing }",
        "clip \"Rig|Run\" 1s\nchart c { entry play \"Rig|run\" }",
        "chart c { state a; after 450 -> a }",
        "chart c { state a; when True -> a }",
        "input v: float\nvar n: int\nchart c { entry n = v * 2 }",
        "input v: float\nchart c { state a; when v > 2f -> a }",
    };
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        compiled made = compile_test_text(charts[i]);
        ck_assert_uint_eq(made.problems.count, 1);
        const diagnostic *item = made.problems.items[0];
        ck_assert_ptr_nonnull(item->fix);
        model_of(text_of("%.*s%s%s", (int)item->fix_place.start, charts[i], item->fix,
                         charts[i] + item->fix_place.end));
    }
}
END_TEST

START_TEST(a_fault_in_a_template_points_out_the_use)
{
    compiled made = compile_test_text("template t { on go -> x }\nevent go\nchart c {\n use t\n}");
    assert_contains(made.messages, "test.chart:1:23: error[unknown-state]");
    assert_contains(made.messages, "test.chart:4:2: note: in this use of the template 't'");
}
END_TEST

START_TEST(a_file_without_a_chart_is_checked_as_an_import)
{
    const char *fine = "let down = in(dead) or finished(arms)\nnever down\ntemplate t { entry play x }";
    const char *faulty = "let down = hp < 0";
    compile_options options = {.goal = COMPILE_TABLE_IF_CHART};
    diagnostics problems = {.memory = test_arena()};
    compilation result;
    ck_assert(compile_bytes(test_arena(), "part.chart", fine, strlen(fine), &options, &problems, &result));
    ck_assert_ptr_null(result.table);
    ck_assert(
        !compile_bytes(test_arena(), "part.chart", faulty, strlen(faulty), &options, &problems, &result));
    ck_assert_uint_eq(problems.count, 1);
}
END_TEST

START_TEST(a_table_given_as_a_chart_is_named_as_one)
{
    compilation table = compile_test_text("chart c { }").result;
    compiled made = compile_test_file(scratch_write_bytes("c.chart", table.bytes, table.size));
    ck_assert_uint_eq(made.problems.count, 1);
    assert_contains(made.messages, "a compiled table");
}
END_TEST

// Each fault that a cut makes is one that a half-typed file can have. Either there is an error, or a table.
START_TEST(a_chart_with_any_line_or_word_missing_gives_errors_or_a_table)
{
    for (const char *const *path = files_matching("tests/model/*.chart"); *path; path++) {
        size_t size;
        const char *text = contents_of(*path, &size);
        char *cut = keep_until_exit(malloc(size + 1));
        for (size_t at = 0; at < size; at += strcspn(text + at, " \n(") + 1) {
            size_t length = strcspn(text + at, at && text[at - 1] == '\n' ? "\n" : " \n(");
            memcpy(cut, text, size + 1);
            memset(cut + at, ' ', length);
            arena memory = {0};
            diagnostics problems = {.memory = &memory};
            compilation result;
            compile_bytes(&memory, *path, cut, size,
                          &(compile_options){COMPILE_TABLE, .reader = file_system_reader()}, &problems,
                          &result);
            ck_assert_msg(result.model->has_errors == !result.table, "%s without byte %zu", *path, at);
            arena_free(&memory);
        }
    }
}
END_TEST

SUITE("faults", each_marked_line_gets_its_one_diagnostic_and_each_code_has_a_case,
      a_quick_fix_mends_its_fault, a_fault_in_a_template_points_out_the_use,
      a_file_without_a_chart_is_checked_as_an_import, a_table_given_as_a_chart_is_named_as_one,
      a_chart_with_any_line_or_word_missing_gives_errors_or_a_table)
