// What is drawn over a scene. Nothing here knows a particular chart.
#ifndef PLAYGROUND_OVERLAY_H
#define PLAYGROUND_OVERLAY_H

#include "canvas.h"

#include <stance/stance.h>

// An instance's active states, pose, timers and values.
void draw_overlay(canvas *picture, const char *title, stance_instance instance);

// The compiler's diagnostics.
void draw_errors(canvas *picture, const char *errors);

// A line at the bottom, in which each [key] is lit.
void draw_help(canvas *picture, const char *help);

// A short notice at the end of that line, above a bar that is filled to `share`.
void draw_banner(canvas *picture, const char *text, color paint, float share);

#endif
