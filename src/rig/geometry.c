// Sines and arc tangents from the four basic operations, good to about 12 digits.
#include "rig/geometry.h"

#define RIG_RADIANS_PER_DEGREE 0.017453292519943295
#define RIG_TANGENT_AT_MID_OCTANT 0.41421356237309503

// How far the Taylor series run: up to 45 degrees for the sine, and 22.5 for the arc tangent.
enum { RIG_SINE_TERMS = 7, RIG_ARC_TANGENT_TERMS = 15 };

INTERNAL double stance__rig_wrap(double degrees)
{
    // Long division by a full turn: each subtraction is exact.
    double rest = rig_abs(degrees);
    double turns = RIG_FULL_TURN;
    while (turns * 2 <= rest)
        turns *= 2;
    while (rest >= RIG_FULL_TURN) {
        if (rest >= turns)
            rest -= turns;
        turns /= 2;
    }
    if (degrees < 0)
        return rest >= RIG_HALF_TURN ? RIG_FULL_TURN - rest : 0 - rest;
    return rest > RIG_HALF_TURN ? rest - RIG_FULL_TURN : rest;
}

// The direction at an angle from 0 to 45 degrees.
static rig_vector rig_direction_in_octant(double degrees)
{
    double radians = degrees * RIG_RADIANS_PER_DEGREE;
    double square = radians * radians;
    double cosine = 1;
    double sine = 1;
    for (int power = 2 * RIG_SINE_TERMS; power > 0; power -= 2) {
        cosine = 1 - cosine * square / (power * (power - 1));
        sine = 1 - sine * square / (power * (power + 1));
    }
    return (rig_vector){cosine, sine * radians};
}

INTERNAL rig_vector stance__rig_direction(double degrees)
{
    double wrapped = stance__rig_wrap(degrees);
    bool leftward = rig_abs(wrapped) > RIG_QUARTER_TURN;
    double acute = leftward ? RIG_HALF_TURN - rig_abs(wrapped) : rig_abs(wrapped);
    bool steep = acute > RIG_QUARTER_TURN / 2;

    rig_vector folded = rig_direction_in_octant(steep ? RIG_QUARTER_TURN - acute : acute);
    double x = steep ? folded.y : folded.x;
    double y = steep ? folded.x : folded.y;
    return (rig_vector){leftward ? -x : x, wrapped < 0 ? -y : y};
}

// The angle whose tangent is `slope`, from 0 to 1.
static double rig_angle_in_octant(double slope)
{
    // The series is slow near 1, so the upper half is measured from 45 degrees.
    bool upper = slope > RIG_TANGENT_AT_MID_OCTANT;
    double tangent = upper ? (slope - 1) / (slope + 1) : slope;
    double sum = 0;
    for (int power = 2 * RIG_ARC_TANGENT_TERMS - 1; power > 0; power -= 2)
        sum = 1.0 / power - sum * tangent * tangent;
    return sum * tangent / RIG_RADIANS_PER_DEGREE + (upper ? RIG_QUARTER_TURN / 2 : 0);
}

INTERNAL double stance__rig_angle(rig_vector vector)
{
    double x = rig_abs(vector.x);
    double y = rig_abs(vector.y);
    if (x == 0 && y == 0)
        return 0;
    double acute = y > x ? RIG_QUARTER_TURN - rig_angle_in_octant(x / y) : rig_angle_in_octant(y / x);
    double degrees = vector.x < 0 ? RIG_HALF_TURN - acute : acute;
    return vector.y < 0 ? -degrees : degrees;
}
