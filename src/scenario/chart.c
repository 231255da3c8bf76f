// Loads a chart or a table for scenarios, and translates between its model and the runtime.
#include "scenario/chart.h"

#include <stdlib.h>
#include <string.h>

// The runtime knows an enum's member by its id, and the model by its number.
typedef struct member_entry {
    stance_id id;
    model_id enumeration;
    int32_t number;
} member_entry;

static int compare_members(const void *left, const void *right)
{
    const member_entry *a = left, *b = right;
    if (a->enumeration != b->enumeration)
        return a->enumeration < b->enumeration ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static void index_members(scenario_chart *chart, arena *memory)
{
    ARRAY(member_entry) members = {0};
    for (model_id i = 0; i < chart->model->enums.count; i++) {
        const model_names *names = &chart->model->enums.items[i].members;
        for (size_t number = 0; number < names->count; number++)
            ARRAY_APPEND(memory, &members,
                         (member_entry){stance_id_of(names->items[number].name), i, (int32_t)number});
    }
    if (members.count)
        qsort(members.items, members.count, sizeof *members.items, compare_members);
    chart->members = members.items;
    chart->member_count = members.count;
}

static void index_states(scenario_chart *chart, arena *memory)
{
    const model_ids *states = &chart->model->numbered_states;
    chart->state_ids = ARENA_ARRAY(memory, stance_id, chart->model->states.count);
    for (uint32_t index = 0; chart->state_ids && index < states->count; index++) {
        stance_item item = {0};
        stance_chart_item(chart->loaded, STANCE_ITEM_STATE, index, &item, sizeof item);
        chart->state_ids[states->items[index]] = item.id;
    }
}

const stance_allocator *chart_allocator(const arena *memory, stance_allocator *room)
{
    *room =
        (stance_allocator){memory->allocator.allocate, memory->allocator.release, memory->allocator.context};
    return room->allocate ? room : NULL;
}

static void report_refusal(arena *memory, const char *path, stance_error error, diagnostics *problems)
{
    if (error.status == STANCE_ERROR_MEMORY) {
        memory->failed = true;
        return;
    }
    diagnostic *item = diagnostics_file_error(problems, CODE_BAD_TABLE, path, 0, 0,
                                              "the table is refused: %s", error.message);
    if (error.status != STANCE_ERROR_LIMIT)
        diagnostic_help(problems, item, "make it again from its chart with 'stance build'");
}

static bool load(scenario_chart *chart, arena *memory, const char *path, const void *bytes, size_t size,
                 diagnostics *problems)
{
    stance_allocator room;
    stance_chart_options options = {.size = sizeof options, .allocator = chart_allocator(memory, &room)};
    stance_error error;
    chart->loaded = stance_chart_load(bytes, size, &options, &error);
    if (!chart->loaded) {
        report_refusal(memory, path, error, problems);
        return false;
    }
    index_states(chart, memory);
    index_members(chart, memory);
    if (memory->failed)
        scenario_chart_close(chart);
    return !memory->failed;
}

static void *allocate_in_arena(void *memory, size_t size)
{
    return arena_allocate(memory, size);
}

const table *chart_decode_table(arena *memory, const char *path, const void *bytes, size_t size,
                                table_summary *summary, diagnostics *problems)
{
    table *decoded = ARENA_NEW(memory, table);
    if (!decoded)
        return NULL;
    stance_error error = table_decode(decoded, bytes, size, allocate_in_arena, memory, summary);
    if (error.status == STANCE_OK)
        return decoded;
    report_refusal(memory, path, error, problems);
    return NULL;
}

// By its first bytes or its name.
static bool is_meant_as_table(const char *path, const void *bytes, size_t size)
{
    return table_has_magic(bytes, size) || path_has_extension(path, ".chartb");
}

bool scenario_chart_adopt(scenario_chart *chart, arena *memory, const compilation *compiled,
                          diagnostics *problems)
{
    *chart = (scenario_chart){.model = compiled->model};
    return load(chart, memory, compiled->source->path, compiled->bytes, compiled->size, problems);
}

bool scenario_chart_open(scenario_chart *chart, arena *memory, const char *path, const void *bytes,
                         size_t size, file_reader reader, diagnostics *problems)
{
    *chart = (scenario_chart){0};
    if (is_meant_as_table(path, bytes, size)) {
        const table *decoded = chart_decode_table(memory, path, bytes, size, NULL, problems);
        chart->model = decoded ? model_from_table(memory, decoded) : NULL;
        return chart->model && load(chart, memory, path, bytes, size, problems);
    }
    compile_options options = {.goal = COMPILE_TABLE, .reader = reader};
    compilation compiled;
    return compile_bytes(memory, path, bytes, size, &options, problems, &compiled) &&
           scenario_chart_adopt(chart, memory, &compiled, problems);
}

void scenario_chart_close(scenario_chart *chart)
{
    stance_chart_destroy(chart->loaded);
    chart->loaded = NULL;
}

stance_value chart_runtime_value(const scenario_chart *chart, model_type type, model_scalar scalar)
{
    switch (type.kind) {
    case MODEL_BOOL:
        return stance_bool(scalar.integer != 0);
    case MODEL_FLOAT:
        return stance_float(scalar.real);
    case MODEL_DURATION:
        return stance_duration(scalar.flicks);
    case MODEL_ENUM: {
        const model_names *members = &chart->model->enums.items[type.enumeration].members;
        return stance_enum(stance_id_of(members->items[scalar.integer].name));
    }
    default:
        return stance_int(scalar.integer);
    }
}

model_scalar chart_model_scalar(const scenario_chart *chart, model_type type, stance_value value)
{
    switch (type.kind) {
    case MODEL_BOOL:
        return (model_scalar){.integer = value.as.boolean};
    case MODEL_FLOAT:
        return (model_scalar){.real = value.as.real};
    case MODEL_DURATION:
        return (model_scalar){.flicks = value.as.duration};
    case MODEL_ENUM: {
        member_entry key = {.id = value.as.member, .enumeration = type.enumeration};
        const member_entry *found =
            bsearch(&key, chart->members, chart->member_count, sizeof key, compare_members);
        return (model_scalar){.integer = found ? found->number : 0};
    }
    default:
        return (model_scalar){.integer = value.as.integer};
    }
}
