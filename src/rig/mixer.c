// The bone mixer: a weighted mean of directions.
//
// The sums are fixed-point because integer addition, unlike that of floats, gives the same bits in any order.
#include "rig/geometry.h"

enum { RIG_SUM_X, RIG_SUM_Y, RIG_SUM_WEIGHT };

#define RIG_FIXED_ONE 268435456.0 // 2^28, which leaves room for a total weight of 2^35
#define RIG_MAX_WEIGHT 65536.0
// Influences whose sum is shorter than this share of their weight point nowhere: what is left is rounding.
#define RIG_CANCELLED_SHARE 1e-6

static uint64_t rig_to_fixed(double value)
{
    return (uint64_t)(int64_t)(value * RIG_FIXED_ONE);
}

static double rig_from_fixed(uint64_t sum)
{
    return (sum > INT64_MAX ? -(double)(0 - sum) : (double)sum) / RIG_FIXED_ONE;
}

void stance_rig_mix(stance_rig_mixer *mixer, float degrees, float weight)
{
    if (!mixer || !rig_is_finite(degrees))
        return;
    double share = rig_clamp(rig_number_in(weight), 0, RIG_MAX_WEIGHT);
    rig_vector direction = stance__rig_direction(degrees);
    mixer->sums[RIG_SUM_X] += rig_to_fixed(direction.x * share);
    mixer->sums[RIG_SUM_Y] += rig_to_fixed(direction.y * share);
    mixer->sums[RIG_SUM_WEIGHT] += rig_to_fixed(share);
}

float stance_rig_flush(stance_rig_mixer *mixer, float rest_degrees)
{
    double rest = stance__rig_wrap(rig_number_in(rest_degrees));
    if (!mixer)
        return rig_angle_out(rest);
    rig_vector sum = {rig_from_fixed(mixer->sums[RIG_SUM_X]), rig_from_fixed(mixer->sums[RIG_SUM_Y])};
    double weight = rig_from_fixed(mixer->sums[RIG_SUM_WEIGHT]);
    mixer->sums[RIG_SUM_X] = mixer->sums[RIG_SUM_Y] = mixer->sums[RIG_SUM_WEIGHT] = 0;

    if (rig_length(sum) <= weight * RIG_CANCELLED_SHARE)
        return rig_angle_out(rest);
    double mean = stance__rig_angle(sum);
    return rig_angle_out(weight >= 1 ? mean : rest + stance__rig_wrap(mean - rest) * weight);
}
