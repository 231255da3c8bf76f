// Fuzzes charts and scenarios: the compiler, the linter, the formatter, and the runtime on what compiles.
#include "base/text_file.h"
#include "emit/emit.h"
#include "fuzz/game.h"
#include "lint/lint.h"
#include "scenario/scenario.h"
#include "syntax/format.h"

#include <stdlib.h>
#include <string.h>

enum { RANDOM_SEEDS = 24, SEED_STATES = 4, SEED_STEPS = 12, TICKS = 24, SCENARIO_WORK_LIMIT = 5000 };

static bool compile_stripped(arena *memory, file_contents text, fuzz_files *files, diagnostics *problems,
                             compilation *result)
{
    compile_options options = {COMPILE_TABLE_IF_CHART, fuzz_reader(files), true};
    return compile_bytes(memory, "main.chart", text.bytes, text.size, &options, problems, result) &&
           result->table;
}

static file_contents table_of(const compilation *compiled)
{
    return (file_contents){(const char *)compiled->bytes, compiled->size};
}

// Formatting succeeds on what compiles, is idempotent, and leaves the table as it was.
static void check_format(arena *memory, const compilation *compiled, fuzz_files *files)
{
    diagnostics problems = {.memory = memory};
    buffer once = {.memory = memory}, twice = once;
    if (!syntax_format(&once, compiled->source, &problems)) {
        REQUIRE(problems.error_count && !compiled->table);
        return;
    }
    file_contents formatted = {buffer_text(&once), once.length};
    REQUIRE(syntax_format(&twice, source_create(memory, "main.chart", formatted.bytes, formatted.size),
                          &problems));
    REQUIRE(are_equal(formatted, (file_contents){buffer_text(&twice), twice.length}));
    compilation again;
    if (compiled->table)
        REQUIRE(compile_stripped(memory, formatted, files, &problems, &again) &&
                are_equal(table_of(compiled), table_of(&again)));
}

// An input is a chart, the file that it imports, and an art file.
static void run_chart(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    diagnostics problems = {.memory = &memory};
    file_contents rest = {(const char *)bytes, size}, text = take_part(&rest);
    fuzz_files files = {.chart = take_part(&rest)};
    files.art = rest;
    compilation compiled;
    if (compile_stripped(&memory, text, &files, &problems, &compiled)) {
        stance_chart *chart = stance_chart_load(compiled.bytes, compiled.size, NULL, NULL);
        REQUIRE(chart);
        REQUIRE(strcmp(exercise_chart(&memory, chart, 0, TICKS, size),
                       exercise_chart(&memory, chart, STANCE_GROUP_NO_SLEEP, TICKS, size)) == 0);
        stance_chart_destroy(chart);
        emit_header(&(buffer){.memory = &memory}, compiled.model);
        REQUIRE(emit_csharp(&(buffer){.memory = &memory}, compiled.model, &(csharp_class){0}));
        emit_c_array(&(buffer){.memory = &memory}, compiled.model, compiled.bytes, compiled.size);
    }
    lint_model(compiled.model, (file_reader){0}, &problems);
    require_sound_diagnostics(&problems);
    if (compiled.source)
        check_format(&memory, &compiled, &files);
    arena_free(&memory);
}

// An input is a chart, a scenario, and the chart for `reload`. One byte in place of the first chart chooses a
// stock table, which saves compiling. Sleeping must not change the trace.
static void run_scenario(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    diagnostics problems = {.memory = &memory};
    file_contents rest = {(const char *)bytes, size}, text = take_part(&rest), script = take_part(&rest);
    fuzz_files files = {rest, rest};
    if (text.size == 1)
        text = stock_table((uint8_t)text.bytes[0], 0);
    const source *lines = text_file_open(&memory, "main.scenario", script.bytes, script.size, &problems);
    scenario_chart chart;
    if (scenario_chart_open(&chart, &memory, "main.chart", text.bytes, text.size, fuzz_reader(&files),
                            &problems) &&
        lines) {
        buffer asleep = {.memory = &memory}, awake = asleep;
        scenario_options options = {.trace = &asleep,
                                    .json = size % 2,
                                    .reader = fuzz_reader(&files),
                                    .work_limit = SCENARIO_WORK_LIMIT};
        scenario_outcome outcome = scenario_run(&memory, &chart, lines, &options, &problems).outcome;
        REQUIRE(outcome == SCENARIO_STOPPED || (outcome == SCENARIO_PASSED) == (problems.error_count == 0));
        if (outcome != SCENARIO_REJECTED) {
            options.trace = &awake;
            options.group_flags = STANCE_GROUP_NO_SLEEP;
            REQUIRE(scenario_run(&memory, &chart, lines, &options, &problems).outcome == outcome);
            REQUIRE(strcmp(buffer_text(&asleep), buffer_text(&awake)) == 0);
        }
        for (const char *line = buffer_text(&asleep), *end; options.json && (end = strchr(line, '\n'));
             line = end + 1)
            require_json(line, (size_t)(end - line));
        require_sound_diagnostics(&problems);
    }
    scenario_chart_close(&chart);
    arena_free(&memory);
}

// Each case of a lint rule, after the declarations that open its file.
static void seed_lint_cases(const char *path, file_contents cases, void *sink)
{
    (void)path;
    static const char mark[] = "\n// case:";
    arena memory = {0};
    const char *first = strstr(cases.bytes, mark);
    for (const char *start = first, *end; start; start = end) {
        end = strstr(start + 1, mark);
        const char *seed = arena_format(&memory, "%.*s%.*s", (int)(first - cases.bytes), cases.bytes,
                                        (int)(end ? (size_t)(end - start) : strlen(start)), start);
        (*(seed_sink *)sink)(seed, strlen(seed));
    }
    arena_free(&memory);
}

static void seed_charts(seed_sink sink)
{
    static const char with_files[] =
        "import \"b.chart\"\nclips from \"art\"\nclip \"r*\" loop\nchart a { use t(run) }\f"
        "template t(m) { entry play m }\fclips: {run: {frames: [1s, 2f]}}";
    sink(with_files, strlen(with_files));
    seed_files(sink, "tests/cases/*/*.chart");
    seed_files(sink, "tests/model/faults/*.chart");
    seed_files(sink, "tests/model/additions.chart");
    for_each_file("tests/lint/rules/*.cases", seed_lint_cases, (void *)&sink);
    for (uint64_t seed = 1; seed <= RANDOM_SEEDS; seed++) {
        random_options options = random_options_for(seed);
        options.size = SEED_STATES;
        char *text = random_chart(&options);
        sink(text, strlen(text));
        free(text);
    }
}

static void seed_case(const char *path, file_contents script, void *sink)
{
    arena memory = {0};
    file_contents chart;
    const char *chart_path = arena_format(&memory, "%.*s.chart", (int)(strrchr(path, '.') - path), path);
    if (file_read(&memory, chart_path, SOURCE_SIZE_LIMIT, &chart) == 0) {
        const char *seed = arena_format(&memory, "%s\f%s\f%s", chart.bytes, script.bytes,
                                        strstr(script.bytes, "reload") ? chart.bytes : "");
        (*(seed_sink *)sink)(seed, strlen(seed));
    }
    arena_free(&memory);
}

static void seed_scenarios(seed_sink sink)
{
    static const char small[] =
        "enum w { a, b }\ninput i: int; input f: float; input d: duration; input m: w; predicate p\n"
        "event e(x: float, y: w)\nsignal s(x: float)\nchart c { on e { emit s(x) } }\f"
        "scenario \"one\"\nseed 7\nset i -1\nset f 2.5\nset d 3f\nset m w.b\nset p true\nsend e(1, a)\nsave\n"
        "tick 1ms times 3\nexpect saw emit s\nexpect no play\nshow f\nreload \"b.chart\"\nrestore\n"
        "expect i < 0 and elapsed > 1s\ndespawn\finput i: float\nchart c { state n }";
    sink(small, strlen(small));
    for_each_file("tests/cases/*/*.scenario", seed_case, (void *)&sink);
    for (unsigned number = STOCK_CHARTS; number < 2 * STOCK_CHARTS; number++) {
        random_script script = random_script_for(stock_chart(number, 0), number, RANDOM_ROUND);
        char *lines = random_scenario_part(&script, 0, script.count < SEED_STEPS ? script.count : SEED_STEPS);
        arena memory = {0};
        const char *text = arena_format(&memory, "%c\f%s", number, lines);
        sink(text, strlen(text));
        arena_free(&memory);
        free(lines);
    }
}

const fuzz_target chart_target = {"chart", run_chart, seed_charts, .mutate = change_text};
const fuzz_target scenario_target = {"scenario",  run_scenario,      seed_scenarios,
                                     change_text, load_stock_charts, .stage_parts = 1};
