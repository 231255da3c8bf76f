// A group's poses are those of its instances, one after another.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

enum { CROWD = 9, ROOM = 16 * CROWD, FREE_SLOT = 3, SLOW_SLOT = 5 };

static const char one_layer[] = "input x: float; event go\n"
                                "clip idle 1s loop frames 7; clip hit 300ms frames 3\n"
                                "chart c { state a { entry play idle speed x fade 80ms; on go -> b }\n"
                                "  state b { entry play hit; when finished -> a; on go { stop } } }";

static stance_group *crowd_of(const char *text)
{
    stance_group *group = group_of(text);
    for (int i = 0; i < CROWD; i++)
        ck_assert(stance_alive(stance_spawn(group, NULL)));
    assert_ok(stance_despawn(stance_instance_at(group, FREE_SLOT)));
    assert_ok(stance_set_time_scale(stance_instance_at(group, SLOW_SLOT), 0.3F));
    return group;
}

static void assert_same_as_each_alone(stance_group *group, uint32_t first, uint32_t slots)
{
    stance_sample together[ROOM], alone[ROOM];
    size_t count = 0;
    for (uint32_t slot = first; slot < first + slots; slot++) {
        size_t own = stance_pose(stance_instance_at(group, slot), alone + count, ROOM - count, sizeof *alone);
        for (; own; own--)
            ck_assert_uint_eq(alone[count++].slot, slot);
    }
    ck_assert_uint_eq(stance_group_pose(group, first, slots, together, ROOM, sizeof *together), count);
    ck_assert_mem_eq(together, alone, count * sizeof *alone);
}

START_TEST(any_range_of_slots_gives_what_its_instances_give)
{
    stance_group *groups[] = {crowd_of(one_layer), crowd_of(busy_text())};
    for (uint32_t frame = 0; frame < 90; frame++)
        for (size_t i = 0; i < LENGTH_OF(groups); i++) {
            play_frames(groups[i], frame, frame + 1);
            assert_same_as_each_alone(groups[i], 0, CROWD);
            assert_same_as_each_alone(groups[i], frame % CROWD, frame % 5);
        }
}
END_TEST

START_TEST(nothing_is_written_past_the_capacity_and_the_whole_count_is_given)
{
    stance_group *group = crowd_of(one_layer);
    assert_ok(stance_tick(group, MS(200)));
    stance_sample all[ROOM], some[ROOM], untouched;
    size_t count = stance_group_pose(group, 0, SIZE_MAX, all, ROOM, sizeof *all);
    ck_assert_uint_eq(count, CROWD - 1);
    memset(&untouched, 0xAB, sizeof untouched);
    for (size_t capacity = 0; capacity < count; capacity++) {
        some[capacity] = untouched;
        ck_assert_uint_eq(stance_group_pose(group, 0, CROWD, some, capacity, sizeof *some), count);
        ck_assert_mem_eq(some, all, capacity * sizeof *all);
        ck_assert_mem_eq(&some[capacity], &untouched, sizeof untouched);
    }
    ck_assert_uint_eq(stance_group_pose(group, 0, CROWD, NULL, ROOM, sizeof *all), count);
}
END_TEST

START_TEST(a_shorter_sample_gets_its_own_fields)
{
    stance_group *group = crowd_of(one_layer);
    assert_ok(stance_tick(group, MS(200)));
    stance_id starts[CROWD][2];
    ck_assert_uint_eq(stance_group_pose(group, 6, 2, (stance_sample *)(void *)starts, CROWD, sizeof *starts),
                      2);
    ck_assert(starts[1][0] == ID("base") && starts[1][1] == ID("idle"));
}
END_TEST

START_TEST(no_group_and_slots_past_the_last_have_no_samples)
{
    stance_group *group = crowd_of(one_layer);
    assert_ok(stance_tick(group, MS(200)));
    stance_sample samples[ROOM];
    ck_assert_uint_eq(stance_group_pose(NULL, 0, CROWD, samples, ROOM, sizeof *samples), 0);
    ck_assert_uint_eq(stance_group_pose(group, UINT32_MAX, SIZE_MAX, samples, ROOM, sizeof *samples), 0);
    ck_assert_uint_eq(stance_group_pose(group, CROWD - 1, SIZE_MAX, samples, ROOM, sizeof *samples), 1);
}
END_TEST

// Has each kind of sample: backward, pingpong, aligned, free, eased, and finished.
static const char every_way[] =
    "input x, y: float; event go\n"
    "clip sway 300ms pingpong; clip door 250ms; clip idle 2s loop\n"
    "clip walk 1s loop { marker left at 10%; marker right at 60% }\n"
    "clip run 600ms loop { marker left at 40%; marker right at 95% }\n"
    "blend gait by y smooth fade 100ms { idle at 0 free, walk at 1, run at 4 }\n"
    "parallel chart c { layer legs { state a { entry play gait speed x sync fade 200ms ease; on go -> b }\n"
    "    state b { entry play run sync fade 200ms; on go -> a } }\n"
    "  layer arms { weight y fade 80ms; state a { entry play sway speed x fade 150ms; on go -> b }\n"
    "    state b { entry play door speed x fade 150ms; on go -> a } } }";

static void assert_compact_is_like_full(stance_group *group, uint32_t first, size_t slots)
{
    stance_sample full[ROOM];
    stance_compact_sample compact[ROOM];
    size_t count = stance_group_pose(group, first, slots, full, ROOM, sizeof *full);
    ck_assert_uint_le(count, ROOM);
    ck_assert_uint_eq(stance_group_compact_pose(group, first, slots, compact, ROOM), count);
    for (size_t i = 0; i < count; i++) {
        ck_assert(compact[i].slot == full[i].slot && compact[i].clip_index == full[i].clip_index &&
                  compact[i].layer_index == full[i].layer_index);
        ck_assert_double_eq_tol(compact[i].phase, full[i].phase, 1e-6);
        ck_assert_double_eq_tol(compact[i].weight, full[i].weight, 1e-6);
    }
}

START_TEST(the_compact_pose_has_the_samples_of_the_full_one)
{
    ck_assert_uint_eq(sizeof(stance_compact_sample), 16);
    stance_group *groups[] = {crowd_of(one_layer), crowd_of(busy_text()), crowd_of(every_way)};
    for (uint32_t frame = 0; frame < 120; frame++)
        for (size_t i = 0; i < LENGTH_OF(groups); i++) {
            play_frames(groups[i], frame, frame + 1);
            assert_compact_is_like_full(groups[i], 0, SIZE_MAX);
            assert_compact_is_like_full(groups[i], frame % CROWD, frame % 5);
        }
}
END_TEST

START_TEST(the_compact_pose_keeps_to_its_capacity_and_to_the_slots_that_exist)
{
    stance_group *group = crowd_of(every_way);
    play_frames(group, 0, 40);
    stance_compact_sample all[ROOM], some[ROOM], untouched;
    size_t count = stance_group_compact_pose(group, 0, CROWD, all, ROOM);
    ck_assert_uint_gt(count, CROWD);
    memset(&untouched, 0xAB, sizeof untouched);
    for (size_t capacity = 0; capacity < count; capacity++) {
        some[capacity] = untouched;
        ck_assert_uint_eq(stance_group_compact_pose(group, 0, CROWD, some, capacity), count);
        ck_assert_mem_eq(some, all, capacity * sizeof *all);
        ck_assert_mem_eq(&some[capacity], &untouched, sizeof untouched);
    }
    ck_assert_uint_eq(stance_group_compact_pose(group, 0, CROWD, NULL, ROOM), count);
    ck_assert_uint_eq(stance_group_compact_pose(NULL, 0, CROWD, all, ROOM), 0);
    ck_assert_uint_eq(stance_group_compact_pose(group, UINT32_MAX, SIZE_MAX, all, ROOM), 0);
    ck_assert_uint_eq(stance_group_compact_pose(group, FREE_SLOT, 1, all, ROOM), 0);
}
END_TEST

START_TEST(a_sample_of_another_size_has_the_same_fields_to_the_bit)
{
    static const uint8_t zeroes[24];
    static struct {
        stance_sample known;
        uint8_t later[sizeof zeroes];
    } longer[ROOM];
    static uint8_t shorter[ROOM][offsetof(stance_sample, flags)];
    stance_group *groups[] = {crowd_of(busy_text()), crowd_of(every_way)};
    for (uint32_t frame = 0; frame < 120; frame++) {
        stance_group *group = groups[frame % 2];
        play_frames(group, frame, frame + 1);
        stance_sample usual[ROOM];
        memset(longer, 0xAB, sizeof longer);
        size_t count = stance_group_pose(group, 0, CROWD, usual, ROOM, sizeof *usual);
        ck_assert_uint_eq(stance_group_pose(group, 0, CROWD, &longer->known, ROOM, sizeof *longer), count);
        ck_assert_uint_eq(stance_group_pose(group, 0, CROWD, (void *)shorter, ROOM, sizeof *shorter), count);
        for (size_t i = 0; i < count; i++) {
            ck_assert_mem_eq(&longer[i].known, &usual[i], sizeof *usual);
            ck_assert_mem_eq(longer[i].later, zeroes, sizeof zeroes);
            ck_assert_mem_eq(shorter[i], &usual[i], sizeof *shorter);
        }
    }
}
END_TEST

// Scales that are set at odd times leave each clock its own fraction of a flick.
START_TEST(each_sample_has_the_time_of_its_own_clock_among_equal_and_other_scales)
{
    static const float scales[CROWD] = {0.9F, 0.9F, 0.9F, 0, 1, 1, 0.37F, 0.37F, 0};
    stance_group *group = crowd_of("clip wait 100s; chart c { entry play wait }");
    for (uint32_t frame = 0; frame < 200; frame++) {
        if (frame < CROWD && frame != FREE_SLOT)
            assert_ok(stance_set_time_scale(stance_instance_at(group, frame), scales[frame]));
        assert_ok(stance_tick(group, 1234567 + 89 * frame));
        stance_sample samples[ROOM];
        ck_assert_uint_eq(stance_group_pose(group, 0, CROWD, samples, ROOM, sizeof *samples), CROWD - 1);
        for (const stance_sample *it = samples; it < samples + CROWD - 1; it++)
            ck_assert_int_eq(it->time, stance_clock(stance_instance_at(group, it->slot)));
    }
}
END_TEST

START_TEST(a_clip_on_two_layers_has_the_names_of_each)
{
    static const char *const layers[] = {"legs", "arms"};
    stance_instance it =
        started("clip idle, wave 1s loop\n"
                "parallel chart c { layer legs { entry play wave }; layer arms { entry play wave } }");
    stance_sample samples[LENGTH_OF(layers)];
    memset(samples, 0xAB, sizeof samples);
    ck_assert_uint_eq(stance_pose(it, samples, LENGTH_OF(layers), sizeof *samples), LENGTH_OF(layers));
    for (size_t i = 0; i < LENGTH_OF(layers); i++) {
        ck_assert_str_eq(samples[i].layer_name, layers[i]);
        ck_assert_str_eq(samples[i].clip_name, "wave");
        ck_assert(samples[i].layer == ID(layers[i]) && samples[i].layer_index == 1 + i);
        ck_assert(samples[i].clip == ID("wave") && samples[i].clip_index == 1 && samples[i].frame == 0);
    }
}
END_TEST

START_TEST(a_sprite_has_its_frame_in_the_pose)
{
    stance_instance it = started("clip idle 1s loop frames 4; chart c { entry play idle }");
    after_ms(it, 600);
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(it, &sample, 1, sizeof sample), 1);
    ck_assert_uint_eq(sample.frame, 2);
}
END_TEST

START_TEST(a_pose_stands_still_once_its_clock_has_stopped_at_the_limit)
{
    stance_instance it =
        started("clip wait 100s; chart c { entry play wait speed 0; on go { play wait } }; event go");
    assert_ok(stance_set_time_scale(it, 1000));
    for (stance_time before = -1; before != stance_clock(it);) {
        before = stance_clock(it);
        after_ms(it, 3600000);
    }
    assert_ok(stance_send(it, ID("go"), NULL, 0));
    after_ms(it, 10);
    after_ms(it, 10); // it sleeps through this one
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(it, &sample, 1, sizeof sample), 1);
    ck_assert(sample.rate == 1 && sample.time == 0);
}
END_TEST

START_TEST(a_clip_as_long_as_a_day_has_its_time_in_the_pose)
{
    stance_instance it = instance_of("clip day 86400s loop; chart c { entry play day speed 10 }");
    assert_ok(stance_tick(it.group, HOUR));
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(it, &sample, 1, sizeof sample), 1);
    ck_assert_int_eq(sample.time, 10 * HOUR);
    assert_compact_is_like_full(it.group, 0, 1);
}
END_TEST

// The sample of a loop that follows `lead`. Each has a marker at its start, and one more.
static stance_sample follower_after(int milliseconds, const char *kind_of_lead, int percent)
{
    stance_instance it =
        instance_of(text_of("clip lead 700ms %s { marker left at 0%%; marker right at 40%% }\n"
                            "clip other 1100ms loop { marker left at 0%%; marker right at %d%% }\n"
                            "blend mix by 0.25 smooth { lead at 0; other at 1 }; chart c { entry play mix }",
                            kind_of_lead, percent));
    after_ms(it, milliseconds);
    stance_sample samples[2];
    ck_assert_uint_eq(stance_pose(it, samples, 2, sizeof *samples), 2);
    return samples[1];
}

START_TEST(rounding_does_not_wrap_an_aligned_loop_at_either_end_of_its_cycle)
{
    for (int percent = 5; percent < 100; percent += 3) {
        const stance_sample first = follower_after(0, "loop", percent),
                            last = follower_after(2000, "once", percent);
        ck_assert_msg(first.time == 0 && first.cycles == 0, "at the start, with %d%%", percent);
        ck_assert_msg(last.time == MS(1100) && last.cycles == 0, "at the end, with %d%%", percent);
    }
}
END_TEST

SUITE("poses", rounding_does_not_wrap_an_aligned_loop_at_either_end_of_its_cycle,
      any_range_of_slots_gives_what_its_instances_give,
      nothing_is_written_past_the_capacity_and_the_whole_count_is_given, a_shorter_sample_gets_its_own_fields,
      no_group_and_slots_past_the_last_have_no_samples, the_compact_pose_has_the_samples_of_the_full_one,
      the_compact_pose_keeps_to_its_capacity_and_to_the_slots_that_exist,
      a_sample_of_another_size_has_the_same_fields_to_the_bit,
      each_sample_has_the_time_of_its_own_clock_among_equal_and_other_scales,
      a_clip_on_two_layers_has_the_names_of_each, a_sprite_has_its_frame_in_the_pose,
      a_pose_stands_still_once_its_clock_has_stopped_at_the_limit,
      a_clip_as_long_as_a_day_has_its_time_in_the_pose)
