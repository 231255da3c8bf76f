// Draws a chart. Each function takes a model that has a chart and no errors.
//
// In dot and SVG, the state or history with model id N has the id `sN`. Transition N's label has the id
// `tN`, and the pieces of its arrow `tN_0`, `tN_1` and so on.
#ifndef DIAGRAM_DIAGRAM_H
#define DIAGRAM_DIAGRAM_H

#include "compiler/compilation.h"

void diagram_dot(buffer *out, const model *chart);

// A `stateDiagram-v2`.
void diagram_mermaid(buffer *out, const model *chart);

// Has Graphviz's `dot` lay the chart out, within a time limit. Returns NULL, or why there is no SVG.
const char *diagram_svg(buffer *out, const model *chart, int seconds);

typedef struct chart_version {
    const char *reloaded_as; // the path as a `reload` line has it; NULL for the chart itself
    compilation compiled;
} chart_version;

typedef struct viewer_contents {
    ARRAY(chart_version) versions; // the chart, then those that the scenario reloads
    const source *scenario;        // or NULL
    file_reader files;             // for the art
    bool is_live;                  // the page gets its charts from `stance debug`
} viewer_contents;

// Adds all that the viewer knows of a chart, as the JSON of `ViewerData` in src/web/viewer/data.d.mts.
// Returns NULL, or why some of its art cannot be shown.
const char *diagram_describe(buffer *out, const chart_version *version, file_reader files);

// Fills in the viewer's page, and returns the same. Only a page with a glTF model gets the script for that.
const char *diagram_viewer(buffer *out, const char *page, const char *model_script,
                           const viewer_contents *contents);

#endif
