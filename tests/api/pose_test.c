// A group's poses are those of its instances, one after another.
#include "support/embedding.h"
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

SUITE("poses", any_range_of_slots_gives_what_its_instances_give,
      nothing_is_written_past_the_capacity_and_the_whole_count_is_given, a_shorter_sample_gets_its_own_fields,
      no_group_and_slots_past_the_last_have_no_samples)
