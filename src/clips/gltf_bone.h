// Works out where one bone of a glTF model is in the model's space, at any time of an animation.
#ifndef CLIPS_GLTF_BONE_H
#define CLIPS_GLTF_BONE_H

#include "clips/gltf_data.h"

// Rows of three that turn and scale, each followed by its part of the position.
typedef struct gltf_transform {
    double at[3][4];
} gltf_transform;

typedef enum gltf_property { GLTF_TRANSLATION, GLTF_ROTATION, GLTF_SCALE, GLTF_PROPERTY_COUNT } gltf_property;
typedef enum gltf_interpolation { GLTF_LINEAR, GLTF_STEP, GLTF_CUBICSPLINE } gltf_interpolation;

typedef struct gltf_channel {
    gltf_interpolation interpolation;
    size_t count;   // of keys; 0 if the property is not animated
    int64_t *times; // in flicks, and none before the one before
    double *values;
    size_t key; // the last that was found to be at or before a time
} gltf_channel;

typedef struct gltf_joint {
    bool has_matrix; // and then it cannot be animated
    gltf_transform matrix;
    double rest[GLTF_PROPERTY_COUNT][4];
    gltf_channel channels[GLTF_PROPERTY_COUNT];
} gltf_joint;

typedef struct gltf_bone {
    gltf_data data;
    ARRAY(gltf_joint) joints; // the bone, and then its parents
    uint32_t *joint_of_node;  // one too high, so 0 for other nodes
    size_t node_count;
} gltf_bone;

// These two return false after reporting a fault, or when memory has run out.

// Finds the bone that the reader's request names as its root.
bool gltf_find_bone(art_json root, gltf_bone *bone);

// Gives the joints the channels of an animation, which live in `memory`.
bool gltf_animate_bone(gltf_bone *bone, art_json animation, arena *memory);

// After gltf_animate_bone, each time must be no earlier than the last.
gltf_transform gltf_pose_bone(gltf_bone *bone, int64_t time);

#endif
