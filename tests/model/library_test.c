// The compiler as a game uses it: through <stance/compiler.h>, with its own allocator and files.
#include <stance/compiler.h>

#include "emit/emit.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"

#include <stdlib.h>

static const char everything[] = "tests/model/everything.chart";

static stance_chart *compile_text(const char *text, const stance_compile_options *options,
                                  stance_compilation **result)
{
    return stance_compile_memory(text, strlen(text), options, result);
}

START_TEST(a_file_compiles_to_a_chart_its_table_and_the_files_to_watch)
{
    stance_compilation *result;
    stance_chart *chart = stance_compile_file(everything, NULL, &result);
    ck_assert_str_eq(stance_compilation_text(result), "");
    ck_assert_int_eq(stance_compilation_status(result), STANCE_OK);
    ck_assert_uint_eq(stance_chart_fps(chart), 30);
    ck_assert_str_eq(stance_compilation_file(result, 0), everything);
    ck_assert_str_eq(stance_compilation_file(result, 1), "tests/model/parts/shared.chart");
    ck_assert_str_eq(stance_compilation_file(result, 2), "tests/model/faults/parts/clips.yaml");
    ck_assert_ptr_null(stance_compilation_file(result, 3));
    size_t size;
    const void *table = stance_compilation_table(result, &size);
    ck_assert_mem_eq(table, compile_test_file(everything).result.bytes, size);
    stance_compilation_destroy(result);
    stance_chart_destroy(chart);

    size_t stripped;
    stance_compile_options options = {.size = sizeof options, .flags = STANCE_COMPILE_STRIP};
    stance_chart_destroy(stance_compile_file(everything, &options, &result));
    ck_assert(stance_compilation_table(result, &stripped) && stripped < size);
    stance_compilation_destroy(result);
}
END_TEST

START_TEST(errors_come_as_text_and_as_data)
{
    stance_compilation *result;
    stance_compile_options options = {.size = sizeof options, .name = "mod.chart"};
    ck_assert_ptr_null(
        compile_text("chart c {\n  state run { after 1s -> rnu; after 1 -> run }\n}", &options, &result));
    ck_assert_int_eq(stance_compilation_status(result), STANCE_ERROR_CHART);
    assert_contains(stance_compilation_text(result),
                    "mod.chart:2:27: error[unknown-state]: no state is named 'rnu'\n");
    ck_assert_ptr_null(stance_compilation_table(result, NULL));
    stance_diagnostic first;
    ck_assert_uint_eq(stance_compilation_diagnostics(result, &first, 1, sizeof first), 2);
    ck_assert_str_eq(text_of("%s %u:%u-%u:%u %s %s", first.file, first.line, first.column, first.end_line,
                             first.end_column, first.code, first.help),
                     "mod.chart 2:27-2:30 unknown-state did you mean 'run'?");
    stance_compilation_destroy(result);

    ck_assert_ptr_null(stance_compile_file("absent.chart", NULL, &result));
    assert_contains(stance_compilation_text(result), "absent.chart: error[unreadable-file]");
    stance_compilation_destroy(result);
}
END_TEST

static bool read_from_mod(const char *path, const void **bytes, size_t *size, void *context)
{
    *bytes = context;
    *size = strlen(context);
    return strcmp(path, "mod/parts/common.chart") == 0;
}

START_TEST(text_from_memory_reads_files_only_through_the_games_reader)
{
    stance_compilation *result;
    const char *importing = text_of("import \"%s\"\nchart c {}", scratch_write("real.chart", "predicate p"));
    ck_assert_ptr_null(compile_text(importing, NULL, &result));
    assert_contains(stance_compilation_text(result), "only through a reader");
    stance_compilation_destroy(result);
    ck_assert_ptr_null(
        compile_text("clips from \"tests/model/faults/parts/clips.yaml\"\nchart c {}", NULL, NULL));

    char common[] = "predicate p";
    stance_compile_options options = {
        .size = sizeof options, .name = "mod/main.chart", .read = read_from_mod, .context = common};
    ck_assert_ptr_null(compile_text(importing, &options, NULL));
    stance_chart *chart = compile_text("import \"parts\\common.chart\"\nchart c {}", &options, NULL);
    ck_assert_uint_eq(stance_chart_count(chart, STANCE_ITEM_VALUE), 1);
    stance_chart_destroy(chart);
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    const stance_allocator half = {.allocate = ledger_allocator(NULL).allocate};
    const stance_compile_options wrong[] = {
        {.size = 3}, {.size = sizeof *wrong, .flags = 1 << 9}, {.size = sizeof *wrong, .allocator = &half}};
    stance_compilation *result;
    for (size_t i = 0; i <= COUNT_OF(wrong); i++) {
        ck_assert_ptr_null(i < COUNT_OF(wrong) ? compile_text("chart c {}", &wrong[i], &result)
                                               : stance_compile_file(NULL, NULL, &result));
        ck_assert_int_eq(stance_compilation_status(result), STANCE_ERROR_ARGUMENT);
        stance_compilation_destroy(result);
    }
}
END_TEST

START_TEST(each_of_the_games_allocations_can_fail)
{
    static const char *const paths[] = {everything, "tests/model/faults/names.chart"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (ledger books = {.failing = 1};; books = (ledger){.failing = books.failing + 1}) {
            stance_allocator from = ledger_allocator(&books);
            stance_compilation *result;
            stance_chart *chart = stance_compile_file(
                paths[i],
                &(stance_compile_options){.size = sizeof(stance_compile_options), .allocator = &from},
                &result);
            bool has_failed = books.calls >= books.failing;
            ck_assert_int_eq(stance_compilation_status(result), has_failed ? STANCE_ERROR_MEMORY
                                                                : i        ? STANCE_ERROR_CHART
                                                                           : STANCE_OK);
            ck_assert_int_eq(chart != NULL, !*stance_compilation_text(result));
            stance_chart_destroy(chart);
            stance_compilation_destroy(result);
            ck_assert_uint_eq(books.bytes_held, 0);
            if (!has_failed)
                break;
        }
    }
}
END_TEST

// Runs all that a tool would, and says whether an allocation failed.
static bool compile_failing_at(const char *path, size_t failing)
{
    ledger books = {.failing = failing};
    stance_allocator counted = ledger_allocator(&books);
    arena memory = {{counted.allocate, counted.release, counted.context}, .unpooled = true};
    diagnostics problems = {.memory = &memory};
    compilation result;
    buffer out = {.memory = &memory};
    if (compile_path(&memory, path, &(compile_options){COMPILE_TABLE, .reader = file_system_reader()},
                     &problems, &result)) {
        emit_header(&out, result.model);
        emit_c_array(&out, result.model, result.bytes, result.size);
        emit_depfile(&out, result.model, &path, 1);
        model_from_table(&memory, result.table);
    }
    diagnostics_render_text(&out, &problems, true);
    diagnostics_render_json(&out, &problems);
    bool has_failed = memory.failed;
    arena_free(&memory);
    if (has_failed != (books.calls >= failing) || books.bytes_held)
        ck_abort_msg("%s: allocation %zu went unnoticed, or leaked", path, failing);
    return has_failed;
}

// An arena asks the allocator for few blocks. Unpooled, it lets each single allocation be the one that fails.
START_TEST(each_allocation_within_the_compiler_can_fail)
{
    const char *const *faults = files_matching("tests/model/faults/*.chart");
    for (const char *path = everything; path; path = *faults++) {
        size_t failing = 1;
        while (compile_failing_at(path, failing))
            failing++;
        ck_assert_uint_gt(failing, 10);
    }
}
END_TEST

START_TEST(the_header_compiles_as_c99_and_as_cpp17)
{
    scratch_write("use.c", "#include <stance/compiler.h>\nint main(void) { return STANCE_ERROR_CHART; }\n");
    assert_status(run_shell("flags='-Wall -Wextra -Wpedantic -Werror -fsyntax-only'; cc -std=c99 $flags "
                            "-I\"$PROJECT/include\" use.c && "
                            "c++ -std=c++17 $flags -I\"$PROJECT/include\" -x c++ use.c"),
                  0);
}
END_TEST

SUITE("library", a_file_compiles_to_a_chart_its_table_and_the_files_to_watch, errors_come_as_text_and_as_data,
      text_from_memory_reads_files_only_through_the_games_reader, wrong_arguments_are_refused,
      each_of_the_games_allocations_can_fail, each_allocation_within_the_compiler_can_fail,
      the_header_compiles_as_c99_and_as_cpp17)
