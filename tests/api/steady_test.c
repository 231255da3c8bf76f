// Inputs that change a little on every tick, which an instance takes without a step.
#include "support/embedding.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <stdio.h>

enum { FRAMES = 600, CROWD = 6, FRAMES_OF_A_COURSE = 40 };

static void set_and_tick(stance_instance it, const char *input, float value, int milliseconds)
{
    assert_ok(stance_set_float(it, ID(input), value));
    after_ms(it, milliseconds);
}

START_TEST(a_guard_on_progress_keeps_up_with_a_rising_speed)
{
    stance_instance it =
        started("input s: float = 1; clip walk 10s\n"
                "chart c { state early { entry play walk speed s; when progress > 0.5 -> late }\n"
                "  state late }");
    after_ms(it, 1000);
    set_and_tick(it, "s", 4, 990);
    ck_assert_str_eq(leaves_of(it), "early");
    after_ms(it, 20);
    ck_assert_str_eq(leaves_of(it), "late");
}
END_TEST

START_TEST(a_locked_blend_chooses_afresh_after_a_smooth_line_has_passed_it_by)
{
    stance_instance it = started("input x: float = -0.25; input side: float\n"
                                 "clip left, right, idle, walk 1s loop\n"
                                 "blend turn by side lock { left at 0, right at 1 }\n"
                                 "blend gait by x smooth { turn at -1, idle at 0, walk at 1 }\n"
                                 "chart c { entry play gait }");
    set_and_tick(it, "side", 1, 100);
    ck_assert_str_eq(pose_of(it), "left 100 0.25, idle 100 0.75");
    set_and_tick(it, "x", 0.25F, 100);
    set_and_tick(it, "x", -0.25F, 100);
    ck_assert_str_eq(pose_of(it), "right 300 0.25, idle 300 0.75");
}
END_TEST

START_TEST(a_line_written_out_of_order_mixes_the_neighbour_on_each_side)
{
    const char *const sides[] = {"back at -1, walk at 1", "rear at -1, front at 1"};
    for (size_t i = 0; i < LENGTH_OF(sides); i++) {
        stance_instance it =
            started(text_of("input x: float = -0.25; input y: float; clip back, idle, walk 1s loop\n"
                            "blend rear by y { back at 0 }; blend front by y { walk at 0 }\n"
                            "blend gait by x smooth { idle at 0, %s }\n"
                            "chart c { entry play gait }",
                            sides[i]));
        set_and_tick(it, "x", -0.125F, 100);
        ck_assert_str_eq(pose_of(it), "idle 100 0.875, back 100 0.125");
        set_and_tick(it, "x", 0.25F, 100);
        ck_assert_str_eq(pose_of(it), "idle 200 0.75, walk 200 0.25");
    }
}
END_TEST

START_TEST(a_lone_instance_travels_as_soon_as_a_clip_that_does_has_weight)
{
    stance_instance it = started("input x: float = -0.25; clip sway, idle 1s loop\n"
                                 "clip walk 1s loop { travel way = 0 at 0%, 2 at 100% }\n"
                                 "blend gait by x smooth { sway at -1, idle at 0, walk at 1 }\n"
                                 "chart c { entry play gait }");
    after_ms(it, 100);
    set_and_tick(it, "x", 0.25F, 100);
    ck_assert_double_eq_tol(stance_travel(it, ID("way")), 0.05, 1e-9);
}
END_TEST

START_TEST(a_locked_blend_loses_its_speed_when_an_edit_takes_the_speeds_away)
{
    const char *rest = "input x: float; input s: float = 1; clip walk 1s loop\n"
                       "chart c { entry play gait speed s }";
    stance_instance it = started(text_of("blend gait by x lock { walk at 0 speed 3 }; %s", rest));
    assert_ok(
        stance_group_reload(it.group, chart_of(text_of("blend gait by x lock { walk at 0 }; %s", rest))));
    after_ms(it, 100);
    ck_assert_str_eq(pose_of(it), "walk 100 1");
    set_and_tick(it, "s", 2, 100);
    ck_assert_str_eq(pose_of(it), "walk 300 1");
}
END_TEST

// A weight that may glide takes a layer off the short way, as a build for size does.
START_TEST(aligned_clips_travel_the_same_to_the_last_bit_by_the_long_way)
{
    const char *motions = "input x: float = 0.3\n"
                          "clip walk 1s loop { marker left at 10%; marker right at 60% }\n"
                          "clip run 700ms loop { marker left at 30%; marker right at 75%\n"
                          "  travel way = 0 at 0%, 1 at 40%, 3 at 100% }\n"
                          "blend gait by x smooth { walk at 0, run at 1 }\n";
    stance_instance plain = started(text_of("%schart c { layer legs { entry play gait } }", motions)),
                    gliding = started(
                        text_of("%schart c { layer legs { weight 1 fade 1s; entry play gait } }", motions));
    for (int frame = 0; frame < 100; frame++) {
        after_ms(plain, 17);
        after_ms(gliding, 17);
        ck_assert(stance_travel(plain, ID("way")) > 0);
        ck_assert(stance_travel(plain, ID("way")) == stance_travel(gliding, ID("way")));
    }
}
END_TEST

static void write_to_file(const char *text, size_t length, void *file)
{
    ck_assert_uint_eq(fwrite(text, 1, length, file), length);
}

START_TEST(a_recording_has_each_tick_of_one_instance)
{
    stance_instance it = instance_of("input s: float = 1; clip walk 1s loop\n"
                                     "chart c { entry play walk speed 2 * s }");
    FILE *file = fopen(scratch_path("a.scenario"), "w");
    ck_assert_ptr_nonnull(file);
    assert_ok(stance_record(it, write_to_file, file));
    assert_ok(stance_tick_instance(it, MS(5)));
    assert_ok(stance_set_float(it, ID("s"), 1.5F));
    assert_ok(stance_tick_instance(it, MS(6)));
    assert_ok(stance_record(it, NULL, NULL));
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(contents_of(scratch_path("a.scenario"), NULL), "tick 5ms\nset s 1.5\ntick 6ms\n");
}
END_TEST

// Where a float is at the start of a course: mostly among small speeds, and at times where it was before.
static float waypoint(uint64_t key, uint32_t course)
{
    random_source random = random_stream(key, course);
    if (course && random_chance(&random, 30))
        random = random_stream(key, course - 1);
    const int reach = random_chance(&random, 50) ? 2 : 8;
    return (float)(random_below(&random, 1000) - 250) * (float)reach / 750;
}

// Moves each float in a straight line. Between two courses, other inputs change and events arrive.
static void steer(stance_instance it, uint64_t seed, uint32_t frame)
{
    const uint32_t course = frame / FRAMES_OF_A_COURSE, within = frame % FRAMES_OF_A_COURSE;
    if (!within)
        stir(it, (uint32_t)seed * FRAMES + frame);
    stance_item item;
    for (uint32_t i = 0;
         !stance_chart_item(stance_group_chart(it.group), STANCE_ITEM_VALUE, i, &item, sizeof item); i++) {
        if (!(item.flags & STANCE_IS_INPUT) || item.type != STANCE_FLOAT)
            continue;
        const float from = waypoint(seed + item.id, course), to = waypoint(seed + item.id, course + 1);
        REQUIRE(!stance_set_float(it, item.id, from + (to - from) * (float)within / FRAMES_OF_A_COURSE));
    }
}

// It asks for no RATE reports, since a group that does takes no shortcut.
static void write_run(transcript *log, const stance_chart *chart, uint32_t flags, uint32_t count,
                      uint64_t seed)
{
    const stance_group_options options = {
        .size = sizeof options, .flags = flags, .context = log, .on_report = transcript_add_report};
    stance_group *group = stance_group_create(chart, &options, NULL);
    transcript_open(log);
    for (uint32_t slot = 0; slot < count; slot++)
        assert_ok(stance_set_time_scale(stance_spawn(group, NULL), slot % 3 == 2 ? 0.7F : 1));
    for (uint32_t frame = 0; frame < FRAMES / (count > 1 ? 3 : 1); frame++) {
        for (uint32_t slot = 0; slot < count; slot++)
            steer(stance_instance_at(group, slot), seed * CROWD + slot, frame);
        REQUIRE(!stance_tick(group, stance_frames(1, 30)));
        for (uint32_t slot = 0; slot < count; slot++)
            transcript_add_state(log, stance_instance_at(group, slot));
    }
    assert_ok(stance_group_destroy(group));
}

static void check_steering(const stance_chart *chart, uint32_t count, uint64_t seed)
{
    transcript awake, sleeping;
    write_run(&awake, chart, STANCE_GROUP_NO_SLEEP, count, seed);
    write_run(&sleeping, chart, 0, count, seed);
    assert_same_log(seed, transcript_text(&awake), transcript_text(&sleeping));
    transcript_close(&awake);
    transcript_close(&sleeping);
}

START_TEST(characters_that_sleep_move_as_those_that_do_not)
{
    const char *const patterns[] = {"charts/*.chart", "tests/bench/*.chart"};
    uint64_t seed = 0;
    for (size_t i = 0; i < LENGTH_OF(patterns); i++) {
        const char *const *paths = files_matching(patterns[i]);
        ck_assert_ptr_nonnull(*paths);
        for (; *paths; paths++) {
            const stance_chart *chart = chart_in_file(*paths);
            for (int left = random_seed_count(1); left > 0; left--) {
                check_steering(chart, 1, ++seed);
                check_steering(chart, CROWD, ++seed);
            }
        }
    }
}
END_TEST

SUITE("steady inputs", a_guard_on_progress_keeps_up_with_a_rising_speed,
      a_locked_blend_chooses_afresh_after_a_smooth_line_has_passed_it_by,
      a_line_written_out_of_order_mixes_the_neighbour_on_each_side,
      a_lone_instance_travels_as_soon_as_a_clip_that_does_has_weight,
      aligned_clips_travel_the_same_to_the_last_bit_by_the_long_way,
      a_locked_blend_loses_its_speed_when_an_edit_takes_the_speeds_away,
      a_recording_has_each_tick_of_one_instance, characters_that_sleep_move_as_those_that_do_not)
