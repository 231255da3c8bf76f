// Plays a scenario on a chart, from memory. Results live in the arena; if it fails, so does the run.
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "compiler/compilation.h"

#include <stance/stance.h>

// The largest `.chartb` that is read from a file.
enum { TABLE_FILE_LIMIT = 256 * 1024 * 1024 };

// A chart that is ready for any number of runs.
typedef struct scenario_chart {
    const model *model;
    stance_chart *loaded;
    stance_id *state_ids; // by the model's id
    struct member_entry *members;
    size_t member_count;
} scenario_chart;

// Makes a chart of a file's bytes: a chart's text, whose imports `reader` reads, or a table. Returns false
// after reporting why not.
bool scenario_chart_open(scenario_chart *chart, arena *memory, const char *path, const void *bytes,
                         size_t size, file_reader reader, diagnostics *problems);

// The same for a chart that is compiled already, with a table.
bool scenario_chart_adopt(scenario_chart *chart, arena *memory, const compilation *compiled,
                          diagnostics *problems);

// Frees what the arena does not hold. Harmless if opening failed.
void scenario_chart_close(scenario_chart *chart);

// All zero runs the scenario for its checks alone.
typedef struct scenario_options {
    buffer *trace; // gets the trace, if it is not NULL

    // Gets each line of the trace, with its line end, if it is not NULL. Returning false stops the run.
    bool (*write)(void *context, const char *line, size_t length);
    void *context;

    bool json;                 // the trace is JSON Lines
    bool why;                  // it also has the life of each event, with the reasons
    uint32_t group_flags;      // such as STANCE_GROUP_NO_SLEEP; `never` lines are always checked
    file_reader reader;        // for `reload`
    struct coverage *coverage; // gets what the run reaches, if it is not NULL
    uint64_t work_limit;       // unless 0, stops the run before its ticks plus their milliseconds pass this
} scenario_options;

typedef enum scenario_outcome {
    SCENARIO_PASSED,
    SCENARIO_FAILED,   // `problems` has a CODE_FAILED_EXPECT, a CODE_NEVER, a CODE_LOOP or a CODE_SCENARIO
    SCENARIO_REJECTED, // the text has errors, so nothing was run
    SCENARIO_STOPPED,  // by the writer, the work limit or a lack of memory
} scenario_outcome;

typedef struct scenario_result {
    scenario_outcome outcome;
    size_t passed, failed; // of the file's scenarios
} scenario_result;

// Checks the whole text against the chart, and against those that it reloads, and then plays it.
scenario_result scenario_run(arena *memory, const scenario_chart *chart, const source *text,
                             const scenario_options *options, diagnostics *problems);

#endif
