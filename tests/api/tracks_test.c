// Curves and travels, as a game reads them.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-6)

enum { CROWD = 5, FREE_SLOT = 2 };

static const char walker[] =
    "input rate: float = 1; input share: float = 1; event dash, halt\n"
    "clip walk 1s loop { travel way = 0 at 0%, 2 at 100%; curve grip = 0 at 0%, 1 at 100% }\n"
    "clip lunge 110ms { travel way = 0 at 0%, 0.8 at 50%, 1 at 100% }; clip idle 1s loop\n"
    "chart c { layer legs { weight share; on dash -> dashing; on halt -> fading\n"
    "  state walking { entry play walk speed rate }\n"
    "  state dashing { entry play lunge; when finished -> still }\n"
    "  state still { entry play idle }; state fading { entry play idle fade 400ms } } }";

static double way_in(stance_instance it, int milliseconds)
{
    after_ms(it, milliseconds);
    return stance_travel(it, ID("way"));
}

START_TEST(a_travel_is_of_the_last_tick_alone)
{
    stance_instance it = instance_of(walker);
    assert_near(stance_travel(it, ID("way")), 0);
    assert_near(way_in(it, 100), 0.2);
    assert_near(stance_travel(it, ID("way")), 0.2);
    assert_near(way_in(it, 2450), 4.9);
    assert_near(way_in(it, 0), 0);
    assert_ok(stance_set_float(it, ID("rate"), -2));
    assert_near(way_in(it, 500), -2);
    assert_ok(stance_set_float(it, ID("rate"), 0));
    assert_near(way_in(it, 100), 0);
    assert_ok(stance_set_float(it, ID("rate"), 1));
    assert_ok(stance_set_float(it, ID("share"), 0.25F));
    assert_near(way_in(it, 100), 0.05);
}
END_TEST

START_TEST(a_dash_is_as_long_at_any_frame_rate_and_then_nothing_moves)
{
    const int32_t rates[] = {1, 24, 60, 144, 1000};
    for (size_t i = 0; i < LENGTH_OF(rates); i++) {
        stance_instance it = started(walker);
        assert_ok(stance_send(it, ID("dash"), NULL, 0));
        double sum = 0;
        for (int32_t frame = 0; frame < 2 * rates[i]; frame++) {
            assert_ok(stance_tick(it.group, stance_frames(1, rates[i])));
            sum += stance_travel(it, ID("way"));
        }
        assert_near(sum, 1);
        ck_assert(stance_travel(it, ID("way")) == 0);
    }
}
END_TEST

START_TEST(curves_and_travels_go_by_the_weights_of_the_pose)
{
    stance_instance it = instance_of(walker);
    after_ms(it, 300);
    assert_near(stance_curve(it, ID("grip")), 0.3);
    assert_ok(stance_send(it, ID("halt"), NULL, 0));
    assert_near(way_in(it, 200), 0.4 * 0.75);
    assert_near(stance_curve(it, ID("grip")), 0.5 * 0.5);
    assert_near(way_in(it, 1000), 0.4 * 0.25);
    assert_near(stance_curve(it, ID("grip")), 0);
}
END_TEST

START_TEST(a_curve_moves_on_while_its_instance_sleeps)
{
    stance_instance it = started("clip a 10s { curve grip = 0 at 0%, 10 at 100% }; chart c { entry play a }");
    for (int second = 1; second <= 12; second++) {
        after_ms(it, 1000);
        assert_near(stance_curve(it, ID("grip")), second < 10 ? second : 10);
    }
}
END_TEST

START_TEST(a_time_scale_shortens_the_way_and_hit_stop_ends_it)
{
    stance_instance it = started(walker);
    assert_ok(stance_set_time_scale(it, 0.5F));
    assert_near(way_in(it, 200), 0.2);
    assert_ok(stance_set_time_scale(it, 0));
    assert_near(stance_travel(it, ID("way")), 0.2);
    assert_near(way_in(it, 200), 0);
    assert_near(way_in(it, 200), 0);
    assert_near(stance_curve(it, ID("grip")), 0.1);
    assert_ok(stance_set_time_scale(it, 3));
    assert_near(way_in(it, 200), 1.2);
}
END_TEST

START_TEST(ticking_one_instance_leaves_the_travel_of_the_others)
{
    stance_instance it = instance_of(walker), other = stance_spawn(it.group, NULL);
    after_ms(it, 100);
    assert_ok(stance_tick_instance(it, MS(300)));
    assert_near(stance_travel(it, ID("way")), 0.6);
    assert_near(stance_travel(other, ID("way")), 0.2);
    assert_near(way_in(it, 50), 0.1);
    assert_ok(stance_send(it, ID("dash"), NULL, 0));
    assert_ok(stance_tick_instance(it, MS(500)));
    assert_near(stance_travel(it, ID("way")), 1);
    assert_near(way_in(it, 50), 0);
}
END_TEST

enum { BY_SNAPSHOT, BY_GROUP_SNAPSHOT, BY_SAVE, BY_RELOAD, WAYS };

// Gives the instance as it is now, after it has been through bytes.
static stance_instance carried(stance_instance it, int way)
{
    stance_instance heir = started(walker);
    blob bytes = way == BY_SNAPSHOT ? snapshot_of(it)
                 : way == BY_SAVE   ? save_of(it)
                                    : group_snapshot_of(it.group);
    assert_ok(way == BY_SNAPSHOT         ? stance_restore(heir, bytes.bytes, bytes.size, 0)
              : way == BY_GROUP_SNAPSHOT ? stance_group_restore(heir.group, bytes.bytes, bytes.size, 0)
              : way == BY_SAVE           ? stance_load_save(heir, bytes.bytes, bytes.size, 0)
                                         : stance_group_reload(it.group, chart_of(walker)));
    return way == BY_RELOAD ? it : heir;
}

START_TEST(the_last_travel_outlives_a_snapshot_a_save_and_a_reload_but_not_the_next_tick)
{
    for (int way = 0; way < WAYS; way++) {
        stance_instance it = instance_of(walker);
        after_ms(it, 300);
        it = carried(it, way);
        assert_near(stance_travel(it, ID("way")), 0.6);
        assert_near(stance_curve(it, ID("grip")), 0.3);
        assert_near(way_in(it, 100), 0.2);
        assert_ok(stance_send(it, ID("dash"), NULL, 0));
        after_ms(it, 500);
        it = carried(it, way);
        assert_near(stance_travel(it, ID("way")), 1);
        assert_near(way_in(it, 100), 0);
    }
}
END_TEST

START_TEST(an_edit_moves_nothing_and_travels_keep_to_their_names)
{
    const char *tail = "chart c { entry play a }";
    stance_instance it =
        instance_of(text_of("clip a 1s loop { travel way = 0 at 0%%, 2 at 100%% }; %s", tail));
    after_ms(it, 700);
    const char *edited =
        "clip a 500ms loop { travel up = 0 at 0%, 1 at 100%; travel way = 5 at 0%, 9 at 100% }";
    assert_ok(stance_group_reload(it.group, chart_of(text_of("%s; %s", edited, tail))));
    assert_near(stance_travel(it, ID("way")), 1.4);
    assert_near(stance_travel(it, ID("up")), 0);
    assert_near(way_in(it, 100), 0.8);
    assert_near(stance_travel(it, ID("up")), 0.2);
}
END_TEST

// Each instance walks at the rate of its slot's number, plus 1.
static stance_group *crowd_after_100ms(void)
{
    stance_group *group = group_of(walker);
    for (int i = 0; i < CROWD; i++)
        assert_ok(stance_set_float(stance_spawn(group, NULL), ID("rate"), (float)i + 1));
    assert_ok(stance_tick(group, MS(100)));
    assert_ok(stance_despawn(stance_instance_at(group, FREE_SLOT)));
    return group;
}

START_TEST(columns_are_written_packed_or_with_a_stride_and_a_free_slot_gives_0)
{
    stance_group *group = crowd_after_100ms();
    float packed[CROWD];
    struct {
        float grip, untouched, way;
    } rows[CROWD] = {{0}};
    assert_ok(stance_group_travel(group, ID("way"), 0, packed, CROWD, 0));
    assert_ok(stance_group_curve(group, ID("grip"), 1, &rows->grip, CROWD - 1, sizeof *rows));
    assert_ok(stance_group_travel(group, ID("way"), 1, &rows->way, CROWD - 1, sizeof *rows));
    for (int slot = 1; slot < CROWD; slot++) {
        assert_near(packed[slot], slot == FREE_SLOT ? 0 : 0.2 * (slot + 1));
        assert_near(rows[slot - 1].grip, slot == FREE_SLOT ? 0 : 0.1 * (slot + 1));
        ck_assert(rows[slot - 1].way == packed[slot] && rows[slot - 1].untouched == 0);
    }
    ck_assert(rows[CROWD - 1].way == 0);
    ck_assert(stance_travel(stance_spawn(group, NULL), ID("way")) == 0);
}
END_TEST

START_TEST(an_unknown_name_or_slot_gives_0_or_is_refused)
{
    stance_group *group = crowd_after_100ms();
    stance_instance it = stance_instance_at(group, 0);
    ck_assert(stance_curve(it, ID("way")) == 0 && stance_travel(it, ID("grip")) == 0);
    float values[CROWD + 1] = {7};
    assert_fails(stance_group_curve(group, ID("way"), 0, values, CROWD, 0), NAME);
    assert_fails(stance_group_travel(group, ID("grip"), 0, values, CROWD, 0), NAME);
    assert_fails(stance_group_travel(NULL, ID("way"), 0, values, CROWD, 0), ARGUMENT);
    assert_fails(stance_group_travel(group, ID("way"), 0, NULL, CROWD, 0), ARGUMENT);
    assert_fails(stance_group_travel(group, ID("way"), 0, values, CROWD + 1, 0), ARGUMENT);
    assert_fails(stance_group_curve(group, ID("grip"), UINT32_MAX, values, 2, 0), ARGUMENT);
    assert_ok(stance_group_curve(group, ID("grip"), CROWD, NULL, 0, 0));
    ck_assert(values[0] == 7);
}
END_TEST

START_TEST(a_chart_lists_its_curves_and_travels)
{
    const stance_chart *chart = chart_of(walker);
    stance_item item;
    ck_assert(stance_chart_count(chart, STANCE_ITEM_CURVE) == 1 &&
              stance_chart_count(chart, STANCE_ITEM_TRAVEL) == 1);
    assert_ok(stance_chart_item(chart, STANCE_ITEM_TRAVEL,
                                stance_chart_find(chart, STANCE_ITEM_TRAVEL, ID("way")), &item, sizeof item));
    ck_assert_str_eq(item.name, "way");
    ck_assert_uint_eq(stance_chart_find(chart, STANCE_ITEM_CURVE, ID("way")), STANCE_NO_INDEX);
}
END_TEST

// The distance of one long tick, which must be that of many short ones.
static double way_however_cut(const char *chart, int milliseconds)
{
    stance_instance whole = instance_of(chart), cut = instance_of(chart);
    double sum = 0;
    for (int i = 0; i < milliseconds; i++)
        sum += way_in(cut, 1);
    ck_assert_double_eq_tol(way_in(whole, milliseconds), sum, sum / 10000);
    return sum;
}

START_TEST(a_one_shot_that_starts_again_with_its_blend_s_cycle_moves_nothing_by_that_jump)
{
    const char *chart =
        "clip first 1s loop { marker step at 10% }; clip lead 1s loop { marker step at 40% }\n"
        "clip shot 1s { travel way = 0 at 0%, 1 at 100% }\n"
        "blend mix by 1.25 smooth { first at 0; lead at 1; shot at 2 }\n"
        "chart c { entry play mix }";
    assert_near(way_however_cut(chart, 3000), 3 * 0.25);
}
END_TEST

START_TEST(a_fade_weighs_the_way_rightly_across_the_bends_of_an_alignment)
{
    const char *chart = "clip first 100ms loop { marker step at 10%, 20% }; clip lead 100ms loop\n"
                        "clip other 100ms loop { marker step at 10%, 80%; travel way = 0 at 0%, 1 at 100% }\n"
                        "blend mix by 1.25 smooth { first at 0; lead at 1; other at 2 }\n"
                        "chart c { entry play mix fade 100ms }";
    ck_assert_double_gt(way_however_cut(chart, 100), 0);
}
END_TEST

static double way_across_idle(float to, int milliseconds_a_tick)
{
    stance_instance it = started("input x: float = -0.02; clip idle 1s loop\n"
                                 "clip walk 1s loop { travel way = 0 at 0%, 1 at 100% }\n"
                                 "blend gait by x smooth fade 200ms { walk at -1; idle at 0; walk at 1 }\n"
                                 "chart c { entry play gait }");
    assert_ok(stance_set_float(it, ID("x"), to));
    double sum = 0;
    for (int passed = 0; passed < 200; passed += milliseconds_a_tick)
        sum += way_in(it, milliseconds_a_tick);
    return sum;
}

START_TEST(a_long_glide_past_a_node_that_travels_goes_as_far_at_any_frame_rate)
{
    const int ticks[] = {1, 8, 20, 50, 200};
    for (size_t i = 0; i < LENGTH_OF(ticks); i++) {
        stance_instance it =
            started("input x: float = -9; clip idle 1s loop\n"
                    "clip walk 1s loop { travel way = 0 at 0%, 1 at 100% }\n"
                    "blend gait by x smooth fade 200ms { idle at -1; walk at 0; idle at 1 }\n"
                    "chart c { entry play gait }");
        assert_ok(stance_set_float(it, ID("x"), 11));
        double sum = 0;
        for (int passed = 0; passed < 200; passed += ticks[i])
            sum += way_in(it, ticks[i]);
        // The weight of `walk` makes a triangle, 20 ms wide.
        ck_assert_double_eq_tol(sum, 0.01, 1e-7);
    }
}
END_TEST

START_TEST(a_short_glide_across_a_node_that_stands_still_travels_as_far_at_any_frame_rate)
{
    // The weight of `walk` makes two triangles.
    const int ticks[] = {1, 8, 20, 50, 200};
    for (int step = 1; step <= 40; step++) {
        const double to = 0.001 * step, exact = 0.2 * (0.02 * 0.02 + to * to) / (2 * (0.02 + to));
        for (size_t i = 0; i < LENGTH_OF(ticks); i++)
            ck_assert_double_eq_tol(way_across_idle((float)to, ticks[i]), exact, exact / 1000);
    }
}
END_TEST

START_TEST(the_free_nodes_of_one_clip_keep_a_time_for_each_speed)
{
    stance_instance it =
        instance_of("input x: float = 0.25; clip idle 1s loop { travel way = 0 at 0%, 1 at 100% }\n"
                    "blend mix by x smooth { idle at 0 free; idle at 1 free speed 3 }\n"
                    "chart c { entry play mix }");
    assert_near(way_in(it, 100), 0.15);
    assert_ok(stance_set_float(it, ID("x"), 0.75F));
    assert_near(way_in(it, 100), 0.25);
    stance_sample samples[2];
    ck_assert_uint_eq(stance_pose(it, samples, 2, sizeof *samples), 2);
    assert_near(samples[0].phase, 0.2);
    assert_near(samples[1].phase, 0.6);
}
END_TEST

SUITE("curves and travels", a_long_glide_past_a_node_that_travels_goes_as_far_at_any_frame_rate,
      a_short_glide_across_a_node_that_stands_still_travels_as_far_at_any_frame_rate,
      a_one_shot_that_starts_again_with_its_blend_s_cycle_moves_nothing_by_that_jump,
      a_fade_weighs_the_way_rightly_across_the_bends_of_an_alignment,
      the_free_nodes_of_one_clip_keep_a_time_for_each_speed, a_travel_is_of_the_last_tick_alone,
      a_dash_is_as_long_at_any_frame_rate_and_then_nothing_moves,
      curves_and_travels_go_by_the_weights_of_the_pose, a_curve_moves_on_while_its_instance_sleeps,
      a_time_scale_shortens_the_way_and_hit_stop_ends_it,
      ticking_one_instance_leaves_the_travel_of_the_others,
      the_last_travel_outlives_a_snapshot_a_save_and_a_reload_but_not_the_next_tick,
      an_edit_moves_nothing_and_travels_keep_to_their_names,
      columns_are_written_packed_or_with_a_stride_and_a_free_slot_gives_0,
      an_unknown_name_or_slot_gives_0_or_is_refused, a_chart_lists_its_curves_and_travels)
