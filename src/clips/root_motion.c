// Follows a bone through an animation in small steps, and keeps as few keys as describe its travel.
//
// The bone's heading is how far it has turned about the vertical since the clip began. Each step is turned
// back by that, so a game that turns each step by its facing, and its facing by the yaw, retraces the path.
#include "clips/root_motion.h"

#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { X, Y, Z, YAW, TRAVEL_COUNT };
enum { STEPS_PER_SECOND = 240, MOST_STEPS_BETWEEN_KEYS = 128 };

static const char *const NAMES[TRAVEL_COUNT] = {"root_x", "root_y", "root_z", "root_yaw"};
static const double PI = 3.14159265358979323846;

// How far the keys may stray: as a share of the clip's longest travel, and of its yaw. Below NOISE, in the
// model's units or in degrees, is only the rounding of floats.
static const double TOLERANCE = 2e-4, NOISE = 1e-6, YAW_NOISE = 1e-3;

typedef struct sample {
    int64_t time;
    double travel[TRAVEL_COUNT];
} sample;

typedef ARRAY(sample) sample_list;
typedef ARRAY(int64_t) time_list;

static int by_time(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

// The clip's ends and the keys of all joints, in order. A key that jumps also gives the flick before it.
static time_list list_key_times(const gltf_bone *bone, int64_t length, arena *memory)
{
    time_list times = {0};
    ARRAY_APPEND(memory, &times, 0);
    ARRAY_APPEND(memory, &times, length);
    for (size_t i = 0; i < bone->joints.count * GLTF_PROPERTY_COUNT; i++) {
        const gltf_channel *channel =
            &bone->joints.items[i / GLTF_PROPERTY_COUNT].channels[i % GLTF_PROPERTY_COUNT];
        for (size_t key = 0; key < channel->count && channel->times[key] <= length; key++) {
            int64_t time = channel->times[key];
            ARRAY_APPEND(memory, &times, time);
            if (time && key && (channel->interpolation == GLTF_STEP || channel->times[key - 1] == time))
                ARRAY_APPEND(memory, &times, time - 1);
        }
    }
    if (times.count)
        qsort(times.items, times.count, sizeof *times.items, by_time);
    return times;
}

static int64_t steps_within(int64_t duration)
{
    const int64_t step = FLICKS_PER_SECOND / STEPS_PER_SECOND, count = (duration + step - 1) / step;
    return count < MOST_STEPS_BETWEEN_KEYS ? count : MOST_STEPS_BETWEEN_KEYS;
}

// The samples have only their times so far. There are none after a failure.
static sample_list plan_samples(gltf_bone *bone, const art_clip *clip, arena *memory)
{
    time_list times = list_key_times(bone, clip->length, memory);
    sample_list samples = {0};
    size_t count = 1;
    for (size_t i = 1; i < times.count && count <= GLTF_WORK_LIMIT; i++)
        count += (size_t)steps_within(times.items[i] - times.items[i - 1]);
    // A sample costs its memory, and a pose of each joint.
    size_t cost = TRAVEL_COUNT + bone->joints.count;
    if (!gltf_spend(&bone->data, clip->place, count > GLTF_WORK_LIMIT / cost ? SIZE_MAX : count * cost) ||
        !ARRAY_RESERVE(memory, &samples, count) || !ARRAY_APPEND(memory, &samples, (sample){0}))
        return (sample_list){0};
    for (size_t i = 1; i < times.count; i++) {
        int64_t duration = times.items[i] - times.items[i - 1], steps = steps_within(duration);
        for (int64_t left = steps; left-- > 0;)
            ARRAY_APPEND(memory, &samples, (sample){.time = times.items[i] - duration / steps * left});
    }
    return samples;
}

static double length_of_axis(const gltf_transform *pose, int axis)
{
    return hypot(hypot(pose->at[X][axis], pose->at[Y][axis]), pose->at[Z][axis]);
}

// The turn about Y from `start` to `now`, within half a circle of `before`. A bone that is nearly upside
// down, as in a roll, or scaled to nothing, has no heading and keeps the one that it had.
static double heading_of(const gltf_transform *start, const gltf_transform *now, double before)
{
    double sine = 0, cosine = 0; // together 2 long when upright, and 0 when upside down
    for (int axis = 0; axis < 3; axis++) {
        double scale = length_of_axis(start, axis) * length_of_axis(now, axis);
        sine += (now->at[X][axis] * start->at[Z][axis] - now->at[Z][axis] * start->at[X][axis]) / scale;
        cosine += (now->at[X][axis] * start->at[X][axis] + now->at[Z][axis] * start->at[Z][axis]) / scale;
    }
    return hypot(sine, cosine) > 0.5 ? before + remainder(atan2(sine, cosine) - before, 2 * PI) : before;
}

static void follow(gltf_bone *bone, const sample_list *samples)
{
    const gltf_transform start = gltf_pose_bone(bone, 0);
    gltf_transform last = start;
    double heading = 0;
    for (size_t i = 1; i < samples->count; i++) {
        gltf_transform now = gltf_pose_bone(bone, samples->items[i].time);
        double turned = heading_of(&start, &now, heading), middle = (heading + turned) / 2;
        double x = now.at[X][3] - last.at[X][3], z = now.at[Z][3] - last.at[Z][3];
        const double *before = samples->items[i - 1].travel;
        double *travel = samples->items[i].travel;
        travel[X] = before[X] + cos(middle) * x - sin(middle) * z;
        travel[Y] = now.at[Y][3] - start.at[Y][3];
        travel[Z] = before[Z] + sin(middle) * x + cos(middle) * z;
        travel[YAW] = turned * 180 / PI;
        last = now;
        heading = turned;
    }
}

// The largest size of the travels from `first` to `last`; not a number if one of them is none.
static double largest_of(const sample_list *samples, int first, int last)
{
    double largest = 0;
    for (size_t i = 0; i < samples->count && !isnan(largest); i++) {
        for (int which = first; which <= last && !isnan(largest); which++)
            largest = largest >= fabs(samples->items[i].travel[which])
                          ? largest
                          : fabs(samples->items[i].travel[which]);
    }
    return largest;
}

static void keep(art_reader *reader, art_curve *curve, const sample *kept, int which)
{
    art_add_key(reader, curve, (art_key){kept->time, (float)kept->travel[which]});
}

// A line from the last key goes on while its slope keeps it near all the samples that it passes.
static void add_travel(art_reader *reader, art_clip *clip, const sample_list *samples, int which,
                       double tolerance)
{
    art_curve *curve = art_add_curve(reader, &clip->travels, clip->place, NAMES[which]);
    if (!curve)
        return;
    const sample *key = samples->items, *end = key + samples->count;
    keep(reader, curve, key, which);
    if (largest_of(samples, which, which) <= (which == YAW ? YAW_NOISE : NOISE))
        return;
    double lowest = -HUGE_VAL, highest = HUGE_VAL;
    for (const sample *next = key + 1; next < end && !art_failed(reader);) {
        double run = (double)(next->time - key->time), rise = next->travel[which] - key->travel[which];
        if (rise / run < lowest || rise / run > highest) {
            keep(reader, curve, key = next - 1, which);
            lowest = -HUGE_VAL;
            highest = HUGE_VAL;
            continue;
        }
        lowest = fmax(lowest, (rise - tolerance) / run);
        highest = fmin(highest, (rise + tolerance) / run);
        next++;
    }
    keep(reader, curve, end - 1, which);
}

void root_motion_add(gltf_bone *bone, art_json animation, art_clip *clip)
{
    art_reader *reader = animation.reader;
    arena memory = arena_like(reader->scratch);
    sample_list samples = {0};
    if (gltf_animate_bone(bone, animation, &memory))
        samples = plan_samples(bone, clip, &memory);
    if (samples.count && !memory.failed) {
        follow(bone, &samples);
        double longest = largest_of(&samples, X, Z), widest = largest_of(&samples, YAW, YAW);
        if (!(longest <= FLT_MAX))
            art_fault(reader, clip->place, "in '%s', the root moves further than a number can hold",
                      clip->name);
        for (int which = 0; which < TRAVEL_COUNT && !art_failed(reader); which++)
            add_travel(reader, clip, &samples, which,
                       which == YAW ? fmax(widest * TOLERANCE, YAW_NOISE) : fmax(longest * TOLERANCE, NOISE));
    }
    arena_close(&memory, reader->scratch);
}
