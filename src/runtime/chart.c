// Loads and frees charts.
#include "runtime/derive.h"

INTERNAL bool table_uses(const table *t, table_opcode first, table_opcode last)
{
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        if (t->code[i].opcode >= (uint32_t)first && t->code[i].opcode <= (uint32_t)last)
            return true;
    return false;
}

static stance_error derive_chart(stance_chart *chart)
{
    deriver d = {chart, &chart->table, {.heap = &chart->heap}, {STANCE_ERROR_MEMORY, "out of memory"},
                 0,     NULL};
    if (derive_names(&d) && derive_states(&d) && derive_transitions(&d) && derive_clips(&d) &&
        derive_blends(&d) && derive_facings(&d) && derive_layers(&d) && derive_facts(&d) &&
        derive_layout(&d) && derive_quick_forms(&d) && derive_reflexes(&d) && derive_shortcuts(&d))
        d.error = (stance_error){STANCE_OK, ""};
    pool_release(&d.scratch);
    return d.error;
}

static stance_chart *create_chart(heap memory)
{
    stance_chart *chart = heap_allocate(&memory, sizeof *chart);
    if (chart) {
        chart->heap = memory;
        chart->memory.heap = &chart->heap;
    }
    return chart;
}

static void *allocate_for_table(void *memory, size_t size)
{
    return pool_allocate(memory, 1, size);
}

static stance_error load_chart(stance_chart **chart, const void *bytes, size_t size,
                               const stance_chart_options *given)
{
    stance_chart_options options;
    heap memory;
    table_summary summary;
    if ((!bytes && size) || !read_options(&options, sizeof options, given) || options.flags ||
        !heap_start(&memory, options.allocator))
        return (stance_error){STANCE_ERROR_ARGUMENT, "the bytes are NULL, or the options are malformed"};
    *chart = create_chart(memory);
    if (!*chart)
        return (stance_error){STANCE_ERROR_MEMORY, "out of memory"};
    stance_error error =
        table_decode(&(*chart)->table, bytes, size, allocate_for_table, &(*chart)->memory, &summary);
    if (error.status)
        return error;
    if ((*chart)->table.version > 1)
        return (stance_error){STANCE_ERROR_VERSION, "its format version is not one that this Stance runs"};
    (*chart)->checksum = summary.checksum;
    return derive_chart(*chart);
}

stance_chart *stance_chart_load(const void *bytes, size_t size, const stance_chart_options *options,
                                stance_error *error)
{
    stance_chart *chart = NULL;
    stance_error result = load_chart(&chart, bytes, size, options);
    if (error)
        *error = result;
    if (!result.status)
        return chart;
    stance_chart_destroy(chart);
    return NULL;
}

INTERNAL stance_chart *chart_make_roomy(const stance_chart *chart, const stance_allocator *allocator)
{
    stance_chart *roomy = create_chart((heap){*allocator, 0});
    if (!roomy)
        return NULL;
    roomy->table = chart->table;
    roomy->checksum = chart->checksum;
    roomy->roomy = true;
    if (!derive_chart(roomy).status)
        return roomy;
    stance_chart_destroy(roomy);
    return NULL;
}

void stance_chart_destroy(stance_chart *chart)
{
    if (!chart)
        return;
    pool_release(&chart->memory);
    heap memory = chart->heap;
    heap_release(&memory, chart, sizeof *chart);
}
