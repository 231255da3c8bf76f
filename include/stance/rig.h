// Procedural animation for 2D skeletons: a bone mixer, two-bone reach, wall contacts and a gait.
//
// Nothing here needs a chart, allocates or keeps hidden state, and equal arguments give equal bits on every
// platform. Angles are in degrees, from +x toward +y as a facing counts, and come back above -180 and up to
// 180. A NaN or an infinity in an argument counts as 0 unless a function says otherwise, and no result is
// ever one. A NULL mixer is empty, NULL walls or a NULL gait are none, and a NULL result is not written. The
// structs are plain values whose layout never changes.
#ifndef STANCE_RIG_H
#define STANCE_RIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef STANCE_API
#if defined(__GNUC__) && !defined(_WIN32)
#define STANCE_API __attribute__((visibility("default")))
#else
#define STANCE_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

// A point or a direction, in whatever unit the game uses.
typedef struct stance_rig_vector {
    float x, y;
} stance_rig_vector;

// ---- Mixing rotations

// The rotations asked of one bone in this frame. All zeros is an empty mixer; the content is private.
typedef struct stance_rig_mixer {
    uint64_t sums[3];
} stance_rig_mixer;

// Adds an influence. The order of the calls does not change the result by a bit. An influence is ignored if
// its angle is not finite or its weight is not above 0; a weight above 65,536 counts as 65,536.
STANCE_API void stance_rig_mix(stance_rig_mixer *mixer, float degrees, float weight);

// Returns the bone's rotation and empties the mixer. The influences are averaged as directions, so 350 and 10
// give 0. If their weights add up to less than 1, the bone turns only that share of the way from
// `rest_degrees`, the shorter way round. With no influence, or ones that cancel, it stays at rest.
STANCE_API float stance_rig_flush(stance_rig_mixer *mixer, float rest_degrees);

// ---- Two-bone reach

// The side to which a knee or an elbow bends: the sign of the turn from the upper bone to the lower one.
enum {
    STANCE_RIG_BEND_NEGATIVE = -1,
    STANCE_RIG_BEND_POSITIVE = 1 // clockwise on a y-down screen: the knee of a figure that faces +x
};

// A posed limb, in the space of the root and the target.
typedef struct stance_rig_limb {
    stance_rig_vector joint; // the knee or elbow
    stance_rig_vector tip;   // the foot or hand
    float upper_degrees;     // from the root to the joint
    float lower_degrees;     // from the joint to the tip; less `upper_degrees`, it is the joint's own angle
} stance_rig_limb;

// Poses a limb that starts at `root` so that its tip is as near to `target` as it can be, and returns whether
// it gets there. Too far, the limb points straight at the target; too near, it folds flat. A target at the
// root counts as lying toward +x. A negative length counts as 0, and a `bend` of 0 as positive.
STANCE_API bool stance_rig_reach(stance_rig_vector root, stance_rig_vector target, float upper_length,
                                 float lower_length, int32_t bend, stance_rig_limb *limb);

// ---- Walls

// A line segment. Its ends may be one point.
typedef struct stance_rig_wall {
    stance_rig_vector start, end;
} stance_rig_wall;

// Where a limb can touch a wall.
typedef struct stance_rig_contact {
    stance_rig_vector point;
    stance_rig_vector normal; // of length 1, from `point` toward the seeker
    float distance;
    uint32_t wall; // an index into the walls
} stance_rig_contact;

// Finds the point of the walls that is nearest to `seeker` and at most `radius` from it; the radius may be
// infinite, and the walls up to UINT32_MAX. Of equally near walls the first wins. Returns false, and leaves
// `contact` alone, if there is none. For a seeker on a wall, the normal is the wall's direction turned by +90
// degrees.
STANCE_API bool stance_rig_nearest_wall(stance_rig_vector seeker, float radius, const stance_rig_wall *walls,
                                        size_t wall_count, stance_rig_contact *contact);

// ---- Gait

// The ellipse that a foot or a hand travels in one cycle. It grows from a point at a standstill to its whole
// size at `full_speed`.
typedef struct stance_rig_gait {
    stance_rig_vector rest;  // where the limb is at a standstill
    stance_rig_vector radii; // at full speed; negate `y` if y points up
    float lift;              // added to the center's y at full speed; -radii.y keeps a foot above the ground
    float full_speed;        // at 0 or less the ellipse always has its whole size
} stance_rig_gait;

// Returns the limb's target at a clip's `phase`, of which only the fraction counts: add 0.5 for the other
// leg. Phase 0 is toward +x and 0.25 toward +y, so on a y-down screen a foot lands ahead and pushes back. A
// negative `speed` mirrors the ellipse, for a figure that runs toward -x.
STANCE_API stance_rig_vector stance_rig_gait_target(const stance_rig_gait *gait, float phase, float speed);

#ifdef __cplusplus
}
#endif

#endif
