// Hot reload: a group that follows its chart's file.
#ifndef PLAYGROUND_LIVE_CHART_H
#define PLAYGROUND_LIVE_CHART_H

#include <stance/compiler.h>

enum { PATH_SIZE = 4096 };

// Start with zeroes and the path.
typedef struct live_chart {
    char path[PATH_SIZE];
    stance_chart *chart;
    stance_group *group; // NULL until the file has compiled once
    const char *errors;  // NULL if the group runs what the file says
    stance_compilation *compilation;
    uint64_t fingerprint;
} live_chart;

// Compiles the chart if it, or a file that it reads, has changed. Returns true if the group has moved to the
// new version, or has been made with `instance_count` instances. After errors the old version runs on.
bool live_chart_refresh(live_chart *live, uint32_t instance_count);

// The same for a chart from elsewhere, which it takes over.
stance_status live_chart_adopt(live_chart *live, stance_chart *chart, uint32_t instance_count);

void live_chart_close(live_chart *live);

#endif
