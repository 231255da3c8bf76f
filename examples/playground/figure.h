// The jointed figure: turns the chart's pose into bones with the rig, and draws them.
#ifndef PLAYGROUND_FIGURE_H
#define PLAYGROUND_FIGURE_H

#include "canvas.h"

#include <stance/stance.h>

#define HIP_HEIGHT 72.0F
#define RUN_SPEED 380.0F

// A wheel of this radius turns once in the run's `stride`. A foot swings as far, so it does not slide.
#define WHEEL_RADIUS 36.0F

// Where the figure is. In its own space the hips are at 0, and it stands upright facing +x.
typedef struct figure {
    vector hips, velocity;
    float facing;               // 1 or -1
    float tilt;                 // of the whole body, in zero-G
    stance_rig_wall wall;       // the nearest
    stance_rig_contact contact; // of the hips with it
} figure;

enum { FAR_LEG, NEAR_LEG, FAR_ARM, NEAR_ARM, LIMB_COUNT };

// Points on the canvas.
typedef struct skeleton {
    vector hips, shoulders, head, gaze;
    vector joints[LIMB_COUNT], tips[LIMB_COUNT];
    vector blade_tip; // at the near hand while there is no attack
} skeleton;

// From the figure's own space to the canvas.
vector figure_point(const figure *body, vector own);

skeleton pose_figure(const figure *body, stance_instance instance);

void draw_skeleton(canvas *picture, const skeleton *bones);

#endif
