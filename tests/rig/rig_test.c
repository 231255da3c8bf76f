// The rig, checked against libm and against its promises on wild arguments.
#include "support/suite.h"

#include <stance/rig.h>

#include <float.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 5000 };

static const double RADIANS_PER_DEGREE = M_PI / 180;
static const stance_rig_vector ORIGIN = {0, 0};

// A seeded number from -limit to limit, in steps that every platform computes alike.
static float random_up_to(uint32_t *seed, float limit)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (float)((int32_t)(*seed >> 8) - (1 << 23)) / (1 << 23) * limit;
}

static stance_rig_vector random_vector(uint32_t *seed, float limit)
{
    float x = random_up_to(seed, limit);
    return (stance_rig_vector){x, random_up_to(seed, limit)};
}

static float wild_number(uint32_t *seed)
{
    static const float choices[] = {0,       -0.0F,    1,        -1,        1e-42F, FLT_MIN,
                                    FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    random_up_to(seed, 1);
    return choices[(*seed >> 16) % (sizeof choices / sizeof *choices)];
}

static stance_rig_vector wild_vector(uint32_t *seed)
{
    float x = wild_number(seed);
    return (stance_rig_vector){x, wild_number(seed)};
}

static stance_rig_vector step_from(stance_rig_vector from, float degrees, float length)
{
    double radians = degrees * RADIANS_PER_DEGREE;
    return (stance_rig_vector){(float)(from.x + length * cos(radians)),
                               (float)(from.y + length * sin(radians))};
}

static float distance_between(stance_rig_vector a, stance_rig_vector b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

#define assert_at(point, ...) \
    ck_assert_float_lt(distance_between(point, (stance_rig_vector){__VA_ARGS__}), 1e-5F)

static float mix_two(float rest, float first, float first_weight, float second, float second_weight)
{
    stance_rig_mixer mixer = {{0}};
    stance_rig_mix(&mixer, first, first_weight);
    stance_rig_mix(&mixer, second, second_weight);
    return stance_rig_flush(&mixer, rest);
}

START_TEST(rotations_mix_the_short_way_round_wherever_the_bone_rests)
{
    for (int rest = 0; rest < 360; rest += 45) {
        ck_assert_float_eq(mix_two((float)rest, 350, 1, 10, 1), 0);
        ck_assert_float_eq(mix_two((float)rest, 170, 0.5F, -170, 0.5F), 180);
    }
}
END_TEST

START_TEST(weight_below_one_leaves_the_remainder_to_the_rest_pose)
{
    ck_assert_float_eq_tol(mix_two(0, 90, 0.25F, 0, 0), 22.5F, 1e-4F);
    ck_assert_float_eq_tol(mix_two(170, -160, 0.25F, -140, 0.25F), -170, 1e-4F);
    ck_assert_float_eq_tol(mix_two(0, 90, 7, 0, 0), 90, 1e-4F);
}
END_TEST

START_TEST(bone_rests_when_influences_are_absent_void_or_cancelled)
{
    ck_assert_float_eq(mix_two(390, 90, 0, 90, -1), 30);
    ck_assert_float_eq(mix_two(30, NAN, 1, 90, NAN), 30);
    ck_assert_float_eq(mix_two(30, 70, 1, 250, 1), 30);
    ck_assert_float_eq(stance_rig_flush(NULL, -180), 180);
}
END_TEST

START_TEST(flush_empties_the_mixer)
{
    stance_rig_mixer mixer = {{0}};
    stance_rig_mix(&mixer, 90, 1);
    ck_assert_float_eq(stance_rig_flush(&mixer, 5), 90);
    ck_assert_float_eq(stance_rig_flush(&mixer, 5), 5);
}
END_TEST

START_TEST(mix_is_the_circular_mean_and_order_changes_no_bit)
{
    enum { COUNT = 9 };
    uint32_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        float degrees[COUNT], weights[COUNT];
        stance_rig_mixer forward = {{0}}, backward = {{0}};
        double x = 0, y = 0;
        for (int i = 0; i < COUNT; i++) {
            degrees[i] = random_up_to(&seed, 1000);
            weights[i] = 1.2F + random_up_to(&seed, 1);
            x += weights[i] * cos(degrees[i] * RADIANS_PER_DEGREE);
            y += weights[i] * sin(degrees[i] * RADIANS_PER_DEGREE);
            stance_rig_mix(&forward, degrees[i], weights[i]);
        }
        for (int i = COUNT - 1; i >= 0; i--)
            stance_rig_mix(&backward, degrees[i], weights[i]);
        float mixed = stance_rig_flush(&forward, 0);
        if (mixed != stance_rig_flush(&backward, 0) ||
            fabs(remainder(mixed - atan2(y, x) / RADIANS_PER_DEGREE, 360)) > 1e-4)
            ck_abort_msg("round %d mixed to %f", round, mixed);
    }
}
END_TEST

START_TEST(huge_angle_wraps_exactly)
{
    ck_assert_float_eq(stance_rig_flush(NULL, 1e30F), remainderf(1e30F, 360));
    ck_assert_float_eq(stance_rig_flush(NULL, -FLT_MAX), remainderf(-FLT_MAX, 360));
}
END_TEST

START_TEST(bend_chooses_the_side_of_the_joint)
{
    stance_rig_limb limb;
    ck_assert(stance_rig_reach(ORIGIN, (stance_rig_vector){0, 8}, 5, 5, STANCE_RIG_BEND_POSITIVE, &limb));
    assert_at(limb.joint, 3, 4);
    ck_assert_float_gt(limb.lower_degrees, limb.upper_degrees);
    ck_assert(stance_rig_reach(ORIGIN, (stance_rig_vector){0, 8}, 5, 5, STANCE_RIG_BEND_NEGATIVE, &limb));
    assert_at(limb.joint, -3, 4);
}
END_TEST

START_TEST(target_out_of_reach_gives_a_straight_limb_pointing_at_it)
{
    stance_rig_limb limb;
    ck_assert(!stance_rig_reach((stance_rig_vector){1, 1}, (stance_rig_vector){31, 41}, 2, 3, 1, &limb));
    assert_at(limb.joint, 2.2F, 2.6F);
    assert_at(limb.tip, 4, 5);
    ck_assert_float_eq(limb.upper_degrees, limb.lower_degrees);
}
END_TEST

START_TEST(target_too_near_folds_the_limb_flat)
{
    stance_rig_limb limb;
    ck_assert(!stance_rig_reach(ORIGIN, (stance_rig_vector){0, 1}, 2, 5, 1, &limb));
    assert_at(limb.joint, 0, -2);
    assert_at(limb.tip, 0, 3);
    ck_assert(!stance_rig_reach(ORIGIN, ORIGIN, 5, 2, 1, &limb));
    assert_at(limb.tip, 3, 0);
    ck_assert(stance_rig_reach(ORIGIN, ORIGIN, 2, 2, 1, &limb));
    assert_at(limb.joint, 0, -2);
    ck_assert_float_eq(limb.lower_degrees, 90);
}
END_TEST

START_TEST(bones_keep_their_lengths_and_come_as_near_as_they_can)
{
    uint32_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        stance_rig_vector root = random_vector(&seed, 5), target = random_vector(&seed, 5);
        float upper = fmaxf(0, 2 + random_up_to(&seed, 2.5F)),
              lower = fmaxf(0, 2 + random_up_to(&seed, 2.5F));
        stance_rig_limb limb;
        stance_rig_reach(root, target, upper, lower, round % 2 ? 1 : -1, &limb);

        float distance = distance_between(root, target);
        float miss = fmaxf(0, fmaxf(distance - upper - lower, fabsf(upper - lower) - distance));
        float error = fabsf(distance_between(limb.tip, target) - miss) +
                      distance_between(step_from(root, limb.upper_degrees, upper), limb.joint) +
                      distance_between(step_from(limb.joint, limb.lower_degrees, lower), limb.tip);
        if (!(error < 1e-4F))
            ck_abort_msg("round %d is off by %f", round, error);
    }
}
END_TEST

static const stance_rig_wall ROOM[] = {{{0, 0}, {10, 0}}, {{0, 4}, {10, 4}}, {{20, 2}, {20, 2}}};

START_TEST(nearest_wall_is_found_along_it_or_at_its_end)
{
    stance_rig_contact contact;
    ck_assert(stance_rig_nearest_wall((stance_rig_vector){5, 3}, 9, ROOM, 3, &contact));
    ck_assert_uint_eq(contact.wall, 1);
    assert_at(contact.point, 5, 4);
    assert_at(contact.normal, 0, -1);
    ck_assert(stance_rig_nearest_wall((stance_rig_vector){-3, -4}, 9, ROOM, 3, &contact));
    assert_at(contact.point, 0, 0);
    ck_assert_float_eq(contact.distance, 5);
    ck_assert(stance_rig_nearest_wall((stance_rig_vector){900, 2}, INFINITY, ROOM, 3, &contact));
    ck_assert_uint_eq(contact.wall, 2);
}
END_TEST

START_TEST(radius_includes_its_border_and_the_first_wall_wins_a_tie)
{
    stance_rig_contact contact = {.wall = 7};
    ck_assert(!stance_rig_nearest_wall((stance_rig_vector){5, 2}, nextafterf(2, 0), ROOM, 3, &contact));
    ck_assert(!stance_rig_nearest_wall((stance_rig_vector){5, 2}, -3, ROOM, 3, &contact));
    ck_assert(!stance_rig_nearest_wall((stance_rig_vector){5, 2}, 9, NULL, 0, &contact));
    ck_assert_uint_eq(contact.wall, 7);
    ck_assert(stance_rig_nearest_wall((stance_rig_vector){5, 2}, 2, ROOM, 3, &contact));
    ck_assert_uint_eq(contact.wall, 0);
}
END_TEST

START_TEST(seeker_on_a_wall_gets_the_walls_own_normal)
{
    stance_rig_contact contact;
    ck_assert(stance_rig_nearest_wall((stance_rig_vector){5, 0}, 0, ROOM, 3, &contact));
    assert_at(contact.normal, 0, 1);
}
END_TEST

START_TEST(gait_grows_and_lifts_with_speed)
{
    const stance_rig_gait gait = {.rest = {1, 10}, .radii = {4, 2}, .lift = -2, .full_speed = 8};
    assert_at(stance_rig_gait_target(&gait, 0.3F, 0), 1, 10);
    assert_at(stance_rig_gait_target(&gait, 0, 4), 3, 9);
    assert_at(stance_rig_gait_target(&gait, 0, -4), -1, 9);
    assert_at(stance_rig_gait_target(&gait, 0, 80), 5, 8);
    assert_at(stance_rig_gait_target(&gait, 7.25F, 8), 1, 10);
    assert_at(stance_rig_gait_target(&gait, -0.25F, 8), 1, 6);
}
END_TEST

START_TEST(no_result_is_ever_nan_or_infinite)
{
    uint32_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        stance_rig_vector a = wild_vector(&seed), b = wild_vector(&seed), c = wild_vector(&seed);
        stance_rig_limb limb;
        stance_rig_reach(a, b, c.x, c.y, 0, &limb);
        stance_rig_contact contact = {.wall = 0};
        stance_rig_nearest_wall(a, wild_number(&seed), &(stance_rig_wall){b, c}, 1, &contact);
        stance_rig_vector target = stance_rig_gait_target(&(stance_rig_gait){a, b, c.x, c.y}, b.x, a.y);
        double sum = (double)limb.joint.x + limb.joint.y + limb.tip.x + limb.tip.y + limb.upper_degrees +
                     limb.lower_degrees + contact.point.x + contact.point.y + contact.normal.x +
                     contact.normal.y + contact.distance + target.x + target.y +
                     mix_two(a.x, a.y, b.x, b.y, c.x);
        if (!isfinite(sum))
            ck_abort_msg("round %d", round);
    }
}
END_TEST

// The constant pins the bits: a build that computes others would part from its peers in a networked game.
START_TEST(results_have_the_same_bits_in_every_build)
{
    const stance_rig_gait gait = {.rest = {0, 7}, .radii = {4, 2}, .lift = -2, .full_speed = 8};
    uint32_t seed = 4, hash = 0;
    for (int round = 0; round < ROUNDS; round++) {
        stance_rig_vector motion = random_vector(&seed, 8);
        stance_rig_limb limb;
        stance_rig_reach(ORIGIN, stance_rig_gait_target(&gait, motion.x, motion.y), 4, 3, 1, &limb);
        stance_rig_contact contact;
        stance_rig_nearest_wall(limb.joint, INFINITY, ROOM, 3, &contact);
        float mixed = mix_two(motion.x, limb.upper_degrees, 0.25F, limb.lower_degrees, contact.distance);
        uint32_t bits;
        memcpy(&bits, &mixed, sizeof bits);
        hash = (hash ^ bits) * 16777619U;
    }
    ck_assert_uint_eq(hash, 3067760225U);
}
END_TEST

SUITE("rig", rotations_mix_the_short_way_round_wherever_the_bone_rests,
      weight_below_one_leaves_the_remainder_to_the_rest_pose,
      bone_rests_when_influences_are_absent_void_or_cancelled, flush_empties_the_mixer,
      mix_is_the_circular_mean_and_order_changes_no_bit, huge_angle_wraps_exactly,
      bend_chooses_the_side_of_the_joint, target_out_of_reach_gives_a_straight_limb_pointing_at_it,
      target_too_near_folds_the_limb_flat, bones_keep_their_lengths_and_come_as_near_as_they_can,
      nearest_wall_is_found_along_it_or_at_its_end, radius_includes_its_border_and_the_first_wall_wins_a_tie,
      seeker_on_a_wall_gets_the_walls_own_normal, gait_grows_and_lifts_with_speed,
      no_result_is_ever_nan_or_infinite, results_have_the_same_bits_in_every_build)
