// Arithmetic on points. Distances are in pixels, y points down, and angles are in degrees.
#ifndef PLAYGROUND_VECTOR_H
#define PLAYGROUND_VECTOR_H

#include <stance/rig.h>

#include <math.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))
#define RADIANS_PER_DEGREE 0.017453292F

typedef stance_rig_vector vector;

static inline vector xy(float x, float y)
{
    return (vector){x, y};
}

static inline vector plus(vector a, vector b)
{
    return xy(a.x + b.x, a.y + b.y);
}

static inline vector minus(vector a, vector b)
{
    return xy(a.x - b.x, a.y - b.y);
}

static inline vector times(vector v, float factor)
{
    return xy(v.x * factor, v.y * factor);
}

static inline float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float length_of(vector v)
{
    return sqrtf(dot(v, v));
}

// Zero stays zero.
static inline vector with_length(vector v, float length)
{
    return times(v, length / fmaxf(length_of(v), 1e-6F));
}

static inline vector polar(float degrees, float length)
{
    return xy(cosf(degrees * RADIANS_PER_DEGREE) * length, sinf(degrees * RADIANS_PER_DEGREE) * length);
}

static inline vector turned(vector v, float degrees)
{
    vector axis = polar(degrees, 1);
    return xy(v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x);
}

static inline float clamped(float value, float least, float most)
{
    return value < least ? least : value > most ? most : value;
}

// From 0 to 1. The generator is part of a scene's world, so it rewinds with the rest.
static inline float next_random(uint32_t *generator)
{
    *generator = *generator * 1664525 + 1013904223;
    return (float)(*generator >> 8) / (1 << 24);
}

#endif
