// Which inputs wake an instance, and which make it search its guards.
#include "support/embedding.h"
#include "support/suite.h"

static stance_stats stats_of(stance_instance instance)
{
    stance_stats stats;
    assert_ok(stance_group_stats(instance.group, &stats, sizeof stats));
    return stats;
}

START_TEST(an_equal_or_unwatched_value_wakes_nothing)
{
    stance_instance it = started(
        "predicate p, q; input f: float\n"
        "chart c { state low { when p or f > 0.5 -> high }; state high { when not p and q -> low } }");
    stance_set_float(it, ID("f"), 0.25F);
    after_ms(it, 1);
    uint64_t wakes = stats_of(it).wakes;
    for (int frame = 0; frame < 20; frame++) {
        stance_set_bool(it, ID("p"), false);
        stance_set_float(it, ID("f"), 0.25F);
        stance_set_bool(it, ID("q"), frame % 2);
        after_ms(it, 1);
    }
    ck_assert_uint_eq(stats_of(it).wakes, wakes);
}
END_TEST

START_TEST(a_comparison_of_abs_wakes_only_when_it_flips)
{
    stance_instance it = instance_of("input v: float; signal fast, slow\n"
                                     "chart c { state a { entry emit slow; when abs(v) > 2 -> b }\n"
                                     "  state b { entry emit fast; when 1 >= abs(v) -> a } }");
    after_ms(it, 0);
    uint64_t wakes = stats_of(it).wakes;
    for (int v = -2; v <= 2; v++) {
        stance_set_float(it, ID("v"), (float)v);
        after_ms(it, 1);
    }
    ck_assert_uint_eq(stats_of(it).wakes, wakes);
    stance_set_float(it, ID("v"), -2.01F);
    ck_assert_str_eq(after_ms(it, 1), "emit fast");
    stance_set_float(it, ID("v"), 1.01F);
    ck_assert_str_eq(after_ms(it, 1), "");
    stance_set_float(it, ID("v"), -1);
    ck_assert_str_eq(after_ms(it, 1), "emit slow");
}
END_TEST

START_TEST(a_pace_or_a_blend_input_runs_no_guards_until_a_comparison_flips)
{
    stance_instance it =
        instance_of("input v, turn: float; clip idle, left, right 1s loop stride 2\n"
                    "blend run by turn smooth { left at -1, right at 1 }\n"
                    "chart c { when v > 0.1 -> go; when true -> stay\n"
                    "  state stay { entry play idle }; state go { entry play run pace v } }");
    stance_set_float(it, ID("v"), 1);
    after_ms(it, 0);
    uint64_t searches = stats_of(it).guard_searches;
    for (int frame = 0; frame < 20; frame++) {
        stance_set_float(it, ID("v"), frame % 2 ? 1 : 3);
        stance_set_float(it, ID("turn"), frame % 2 ? 0.5F : -0.25F);
        after_ms(it, 20);
    }
    ck_assert_uint_eq(stats_of(it).guard_searches, searches);
    ck_assert_str_eq(pose_of(it), "left 400 0.25, right 400 0.75");
    stance_set_float(it, ID("v"), 0);
    ck_assert_str_eq(after_ms(it, 20), "play base idle");
    ck_assert_uint_gt(stats_of(it).guard_searches, searches);
}
END_TEST

SUITE("sleep", an_equal_or_unwatched_value_wakes_nothing, a_comparison_of_abs_wakes_only_when_it_flips,
      a_pace_or_a_blend_input_runs_no_guards_until_a_comparison_flips)
