// Translates between a chart's model and its loaded table.
#ifndef SCENARIO_CHART_H
#define SCENARIO_CHART_H

#include "scenario/scenario.h"
#include "table/table.h"

stance_value chart_runtime_value(const scenario_chart *chart, model_type type, model_scalar scalar);
model_scalar chart_model_scalar(const scenario_chart *chart, model_type type, stance_value value);

// The arena's allocator for the runtime, kept in `room`; NULL if it uses malloc.
const stance_allocator *chart_allocator(const arena *memory, stance_allocator *room);

// Decodes a table into the arena. Returns NULL after reporting why it is refused. `summary` may be NULL.
const table *chart_decode_table(arena *memory, const char *path, const void *bytes, size_t size,
                                table_summary *summary, diagnostics *problems);

#endif
