// What `stance run` and `stance test` share.
#ifndef CLI_PLAY_H
#define CLI_PLAY_H

#include "cli/cli.h"
#include "scenario/scenario.h"

// Plays a scenario file on a chart or table file, and reports every fault. `result` is all zero unless it
// ran.
exit_status play_files(invocation *call, const char *chart_path, const char *scenario_path,
                       scenario_options options, scenario_result *result);

#endif
