// Loads and frees charts.
#include "runtime/load/derive.h"

static stance_error derive_chart(stance_chart *chart)
{
    deriver d = {chart, &chart->table, {.heap = &chart->heap}, {STANCE_ERROR_MEMORY, "out of memory"}};
    // The other stages point into the code before it is filled in.
    if (DERIVE_ARRAY(&d, code, chart->table.count[TABLE_CODE]) && derive_names(&d) && derive_clips(&d) &&
        derive_blends(&d) && derive_alignment(&d) && derive_layers(&d) && derive_states(&d) &&
        derive_transitions(&d) && derive_conditions(&d) && derive_watchers(&d) && derive_facings(&d) &&
        derive_layout(&d) && derive_new_record(&d) && derive_code(&d) && derive_id_tables(&d))
        d.error = (stance_error){STANCE_OK, ""};
    pool_release(&d.scratch);
    return d.error;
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
    *chart = heap_allocate(&memory, sizeof **chart);
    if (!*chart)
        return (stance_error){STANCE_ERROR_MEMORY, "out of memory"};
    (*chart)->heap = memory;
    (*chart)->memory.heap = &(*chart)->heap;
    stance_error error =
        table_decode(&(*chart)->table, bytes, size, allocate_for_table, &(*chart)->memory, &summary);
    if (error.status)
        return error;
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

void stance_chart_options_init(stance_chart_options *options, size_t size)
{
    write_default_options(options, size);
}

void stance_chart_destroy(stance_chart *chart)
{
    if (!chart)
        return;
    pool_release(&chart->memory);
    heap_release(&chart->heap, chart, sizeof *chart);
}
