// The rig's own trigonometry, since libm's differs from one platform to the next.
//
// It works in doubles, in which no product of the floats that come in can overflow.
#ifndef STANCE_RIG_GEOMETRY_H
#define STANCE_RIG_GEOMETRY_H

#include "table/portable.h"

#include <stance/rig.h>

#define RIG_FULL_TURN 360.0
#define RIG_HALF_TURN 180.0
#define RIG_QUARTER_TURN 90.0

typedef struct rig_vector {
    double x, y;
} rig_vector;

static inline double rig_abs(double value)
{
    return value < 0 ? -value : value;
}

static inline double rig_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static inline bool rig_is_finite(float value)
{
    return value >= -FLT_MAX && value <= FLT_MAX;
}

// Takes a number from the caller: one that is not finite counts as 0.
static inline double rig_number_in(float value)
{
    return rig_is_finite(value) ? (double)value : 0;
}

static inline rig_vector rig_vector_in(stance_rig_vector vector)
{
    return (rig_vector){rig_number_in(vector.x), rig_number_in(vector.y)};
}

// Gives a number to the caller: always finite.
static inline float rig_number_out(double value)
{
    return (float)rig_clamp(value, -FLT_MAX, FLT_MAX);
}

static inline stance_rig_vector rig_vector_out(rig_vector vector)
{
    return (stance_rig_vector){rig_number_out(vector.x), rig_number_out(vector.y)};
}

static inline rig_vector rig_between(rig_vector from, rig_vector to)
{
    return (rig_vector){to.x - from.x, to.y - from.y};
}

// Returns `from + direction * distance`.
static inline rig_vector rig_move(rig_vector from, rig_vector direction, double distance)
{
    return (rig_vector){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline double rig_dot(rig_vector a, rig_vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double rig_length(rig_vector vector)
{
    return square_root(rig_dot(vector, vector));
}

// The vector at length 1; +x for the zero vector.
static inline rig_vector rig_normalize(rig_vector vector)
{
    double length = rig_length(vector);
    return length > 0 ? (rig_vector){vector.x / length, vector.y / length} : (rig_vector){1, 0};
}

// The same angle, above -180 and up to 180. No bit is lost, however large it was.
INTERNAL double stance__rig_wrap(double degrees);

// The unit vector at that angle: its cosine and sine. Exact at multiples of 90 degrees.
INTERNAL rig_vector stance__rig_direction(double degrees);

// The angle of a vector; 0 for the zero vector.
INTERNAL double stance__rig_angle(rig_vector vector);

// Gives an angle to the caller. One that rounds to -180 becomes 180.
static inline float rig_angle_out(double degrees)
{
    return (float)stance__rig_wrap((float)stance__rig_wrap(degrees));
}

#endif
