// Spells scenarios out as plain commands, so that a binding can play them without reading the language.
//
// For `a/b.scenario` it writes `a-b.replay`, and in `a-b.trace` what `stance run` prints. A binding must
// print the same. Each line of a replay is a command, with tabs between its fields:
//
//     table HEX             the bytes of a table. They are numbered from 0, and come before their first use.
//     spell NAME SPELLING   how the trace writes a name that needs quotes
//     begin                 a new group of table 0, with one instance whose seed is 0
//     scenario NAME         prints that line of the trace
//     seed N
//     set NAME TYPE VALUE   the types are bool (0 or 1), int, float, duration (flicks) and enum (a name)
//     send NAME [TYPE VALUE]...
//     tick FLICKS TIMES
//     states, pose          print what `show` does
//     show SPELLING QUERY NAME [LAYER]   QUERY is `value` or the query's word; a state's NAME gives its id
//     save, restore         by a snapshot or, if the table has changed since, by a save of any chart
//     reload TABLE
//     despawn
//
// After an error report that is not about a `never`, nothing is played or printed until the next `begin`.
#include "base/text_file.h"
#include "scenario/chart.h"
#include "scenario/plan.h"
#include "support/require.h"

#include <inttypes.h>
#include <stance/compiler.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    arena *memory;
    const char *scenario_path;
    const scenario_chart *chart;
    buffer out;
    unsigned table_count;
} writer;

static void add_spellings(writer *w, const stance_chart *chart)
{
    for (uint32_t kind = 0; kind <= STANCE_ITEM_MEMBER; kind++) {
        stance_item item;
        for (uint32_t i = 0; stance_chart_item(chart, kind, i, &item, sizeof item) == STANCE_OK; i++) {
            buffer spelling = {.memory = w->memory};
            buffer_add_name(&spelling, item.name);
            if (strcmp(buffer_text(&spelling), item.name) != 0)
                buffer_format(&w->out, "spell\t%s\t%s\n", item.name, buffer_text(&spelling));
        }
    }
}

// Returns its number.
static unsigned add_table(writer *w, const char *chart_path)
{
    stance_compilation *result = NULL;
    stance_chart *chart = stance_compile_file(chart_path, NULL, &result);
    REQUIRE(chart);
    size_t size = 0;
    const uint8_t *bytes = stance_compilation_table(result, &size);
    buffer_add(&w->out, "table\t");
    for (size_t i = 0; i < size; i++)
        buffer_format(&w->out, "%02x", bytes[i]);
    buffer_add_char(&w->out, '\n');
    add_spellings(w, chart);
    stance_chart_destroy(chart);
    stance_compilation_destroy(result);
    return w->table_count++;
}

static const char *member_name(const writer *w, stance_id id)
{
    stance_item item = {0};
    for (uint32_t i = 0; item.id != id; i++)
        REQUIRE(stance_chart_item(w->chart->loaded, STANCE_ITEM_MEMBER, i, &item, sizeof item) == STANCE_OK);
    return item.name;
}

static void add_stimulus(writer *w, const char *command, const plan_step *step)
{
    buffer_format(&w->out, "%s\t%s", command, step->line->name);
    for (const stance_value *value = step->values; value < step->values + step->value_count; value++) {
        if (value->type == STANCE_BOOL)
            buffer_format(&w->out, "\tbool\t%d", value->as.boolean);
        else if (value->type == STANCE_INT)
            buffer_format(&w->out, "\tint\t%" PRId32, value->as.integer);
        else if (value->type == STANCE_FLOAT)
            buffer_format(&w->out, "\tfloat\t%.17g", (double)value->as.real);
        else if (value->type == STANCE_DURATION)
            buffer_format(&w->out, "\tduration\t%" PRId64, value->as.duration);
        else
            buffer_format(&w->out, "\tenum\t%s", member_name(w, value->as.member));
    }
    buffer_add_char(&w->out, '\n');
}

static const char *state_path(const writer *w, model_id state)
{
    uint32_t index = w->chart->model->states.items[state].number;
    size_t size = stance_chart_path(w->chart->loaded, index, NULL, 0) + 1;
    char *path = arena_allocate(w->memory, size);
    stance_chart_path(w->chart->loaded, index, path, size);
    return path;
}

static void add_show(writer *w, const plan_step *step)
{
    const model *chart = w->chart->model;
    const model_expression *leaf = step->expression;
    buffer *out = &w->out;
    if (leaf->operation == MODEL_CONSTANT || leaf->operand_count) {
        fprintf(stderr, "%s: a binding cannot show '%s'\n", w->scenario_path, step->line->spelling);
        exit(EXIT_FAILURE);
    }
    buffer_format(out, "show\t%s\t", step->line->spelling);
    switch (leaf->operation) {
    case MODEL_IN:
    case MODEL_ELAPSED:
        buffer_format(out, "%s\t%s\n", leaf->operation == MODEL_IN ? "in" : "elapsed",
                      state_path(w, leaf->id));
        break;
    case MODEL_FINISHED:
    case MODEL_PROGRESS:
    case MODEL_REMAINING:
        buffer_format(out, "%s\t%s\n",
                      leaf->operation == MODEL_FINISHED   ? "finished"
                      : leaf->operation == MODEL_PROGRESS ? "progress"
                                                          : "remaining",
                      chart->layers.items[leaf->id].name);
        break;
    case MODEL_PLAYING:
    case MODEL_WEIGHT:
    case MODEL_PHASE:
        buffer_format(out, "%s\t%s\n",
                      leaf->operation == MODEL_PLAYING  ? "playing"
                      : leaf->operation == MODEL_WEIGHT ? "weight"
                                                        : "phase",
                      chart->motions.items[leaf->id].name);
        break;
    case MODEL_DURING:
        buffer_format(out, "during\t%s\n", chart->windows.items[leaf->id].name);
        break;
    case MODEL_DURING_ON:
        buffer_format(out, "during\t%s\t%s\n", chart->windows.items[leaf->id].name,
                      chart->layers.items[leaf->layer].name);
        break;
    case MODEL_RUNNING:
        buffer_format(out, "running\t%s\n", chart->timers.items[leaf->id].name);
        break;
    case MODEL_CURVE:
        buffer_format(out, "curve\t%s\n", chart->curves.items[leaf->id].name);
        break;
    case MODEL_TRAVEL:
        buffer_format(out, "travel\t%s\n", chart->travels.items[leaf->id].name);
        break;
    default:
        buffer_format(out, "value\t%s\n", chart->values.items[leaf->id].name);
        break;
    }
}

static void add_step(writer *w, const plan_step *step)
{
    static const char *const bare_commands[] = {[LINE_SHOW_STATES] = "states\n",
                                                [LINE_SHOW_POSE] = "pose\n",
                                                [LINE_SAVE] = "save\n",
                                                [LINE_RESTORE] = "restore\n",
                                                [LINE_DESPAWN] = "despawn\n"};
    const script_line *line = step->line;
    if (line->kind == LINE_SCENARIO) {
        buffer_format(&w->out, "scenario\t%s\n", line->name);
    } else if (line->kind == LINE_SEED) {
        buffer_format(&w->out, "seed\t%" PRIu64 "\n", line->number);
    } else if (line->kind == LINE_SET || line->kind == LINE_SEND) {
        add_stimulus(w, line->kind == LINE_SET ? "set" : "send", step);
    } else if (line->kind == LINE_TICK) {
        buffer_format(&w->out, "tick\t%" PRId64 "\t%" PRIu64 "\n", step->duration, line->number);
    } else if (line->kind == LINE_SHOW_VALUE) {
        add_show(w, step);
    } else if (line->kind == LINE_RELOAD) {
        unsigned number = add_table(w, path_join(w->memory, w->scenario_path, line->name));
        buffer_format(&w->out, "reload\t%u\n", number);
        w->chart = step->chart;
    } else if (line->kind < COUNT_OF(bare_commands) && bare_commands[line->kind]) {
        buffer_add(&w->out, bare_commands[line->kind]);
    }
}

static void write_file(const writer *w, const char *folder, const char *extension, const buffer *text)
{
    char *name =
        arena_string(w->memory, path_with_extension(w->memory, w->scenario_path, ".scenario", extension));
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    FILE *file = fopen(path_in_folder(w->memory, folder, name), "wb");
    REQUIRE(file && fwrite(buffer_text(text), 1, text->length, file) == text->length && fclose(file) == 0);
}

static void write_replay(arena *memory, const char *folder, const char *scenario_path)
{
    const char *chart_path = path_with_extension(memory, scenario_path, ".scenario", ".chart");
    file_contents chart_text, scenario_text;
    REQUIRE(file_read(memory, chart_path, SOURCE_SIZE_LIMIT, &chart_text) == 0);
    REQUIRE(file_read(memory, scenario_path, SOURCE_SIZE_LIMIT, &scenario_text) == 0);
    diagnostics problems = {.memory = memory};
    const source *text =
        text_file_open(memory, scenario_path, scenario_text.bytes, scenario_text.size, &problems);
    scenario_chart chart;
    plan checked;
    buffer trace = {.memory = memory};
    scenario_options options = {.trace = &trace, .reader = file_system_reader()};
    REQUIRE(text && scenario_chart_open(&chart, memory, chart_path, chart_text.bytes, chart_text.size,
                                        options.reader, &problems));
    REQUIRE(plan_make(&checked, memory, &chart, text, options.reader, &problems));
    scenario_run(memory, &chart, text, &options, &problems);

    writer w = {memory, scenario_path, .out = {.memory = memory}};
    add_table(&w, chart_path);
    for (size_t i = 0; i < checked.step_count; i++) {
        if (!i || checked.steps[i].line->kind == LINE_SCENARIO) {
            buffer_add(&w.out, "begin\n");
            w.chart = &chart;
        }
        add_step(&w, &checked.steps[i]);
    }
    REQUIRE(!memory->failed);
    write_file(&w, folder, ".replay", &w.out);
    write_file(&w, folder, ".trace", &trace);
    plan_close(&checked);
    scenario_chart_close(&chart);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: write-replays FOLDER SCENARIO...\n", stderr);
        return 2;
    }
    for (int i = 2; i < argc; i++) {
        arena memory = {0};
        write_replay(&memory, argv[1], argv[i]);
        arena_free(&memory);
    }
    return 0;
}
