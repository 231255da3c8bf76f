// Runs the C of docs/embedding.md. A function that the page shows and no test calls is a compiler warning.
#include "support/command.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include "embedding_guide.h"

static stance_chart *hero_chart;
static stance_group *group;
static actor me;

static const char *hero_text(void)
{
    const char *start = strstr(contents_of("docs/embedding.md", NULL), "// hero.chart");
    ck_assert_ptr_nonnull(start);
    return text_of("%.*s", (int)strcspn(start, "`"), start);
}

static void finish(void)
{
    stance_group_destroy(group);
    stance_chart_destroy(hero_chart);
}

static void begin(void)
{
    blob table = table_of(hero_text());
    hero_chart = load_chart(table.bytes, table.size);
    group = create_heroes(hero_chart);
    me.instance = stance_spawn(group, &me);
    ck_assert(stance_alive(me.instance) && atexit(finish) == 0);
}

static void play(int frames)
{
    while (frames--) {
        apply_hit_stop(&me);
        assert_ok(update(group, &me, false));
    }
}

static FILE *open_output(void)
{
    FILE *file = fopen(scratch_path("output"), "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

static const char *closed_output(FILE *file)
{
    ck_assert_int_eq(fclose(file), 0);
    return contents_of(scratch_path("output"), NULL);
}

START_TEST(the_game_loop_hears_and_draws_the_hero)
{
    begin();
    me.speed = 4;
    play(48);
    ck_assert(strcmp(me.clip, "run") == 0 && me.steps == 2);
    me.height = 1;
    play(3);
    FILE *screen = open_output();
    draw(screen, &me);
    ck_assert_str_eq(closed_output(screen), "fall at 0.05, weight 0.50\nrun at 0.06, weight 0.50\n");
    hurt(&me, 10);
    play(1);
    ck_assert(me.is_dead);
}
END_TEST

START_TEST(a_crowd_with_room_is_fed_by_a_column_and_read_from_the_queue)
{
    static actor crowd[1000];
    size_t bytes_in_use = 0;
    begin();
    stance_group *many = create_crowd(hero_chart, &bytes_in_use);
    size_t reserved = bytes_in_use;
    for (size_t slot = 0; slot < LENGTH_OF(crowd); slot++)
        crowd[slot] = (actor){.instance = stance_spawn(many, &crowd[slot]), .speed = (float)(slot % 2)};
    assert_ok(set_speeds(many, crowd, LENGTH_OF(crowd)));
    assert_ok(stance_tick(many, MS(200)));
    read_reports(many);
    ck_assert(strcmp(crowd[998].clip, "idle") == 0 && crowd[999].steps == 1 && bytes_in_use == reserved);
    stance_group_destroy(many);
    ck_assert_uint_eq(bytes_in_use, 0);
}
END_TEST

START_TEST(a_press_during_hit_stop_is_not_lost)
{
    begin();
    update(group, &me, true);
    play(19);
    me.frozen_frames = 30;
    play(1);
    update(group, &me, true);
    play(29);
    ck_assert_int_eq(stance_clock(me.instance), stance_frames(20, 60));
    play(11);
    ck_assert(me.strikes);
}
END_TEST

START_TEST(a_rollback_and_a_save_bring_the_hitbox_back)
{
    static frame_state kept;
    begin();
    update(group, &me, true);
    play(9);
    size_t size;
    void *save = keep_until_exit(save_actor(&me, &size));
    assert_ok(keep_frame(&kept, group, &me));
    play(60);
    ck_assert(!me.strikes);
    assert_ok(roll_back(&kept, group, &me));
    actor twin = {0};
    assert_ok(load_actor(&twin, group, save, size));
    ck_assert(me.strikes && twin.strikes);
    play(5);
    ck_assert(!me.strikes && !twin.strikes);
}
END_TEST

START_TEST(a_reload_takes_a_good_chart_and_survives_a_bad_one)
{
    begin();
    play(1);
    FILE *log = open_output();
    ck_assert(
        !reload(group, &hero_chart, scratch_write("bad.chart", "chart hero { entry play nothing }"), log));
    play(1);
    ck_assert(reload(group, &hero_chart, scratch_write("good.chart", "chart hero { state free }"), log));
    assert_contains(closed_output(log), "bad.chart:1:25: error");
    play(1);
    ck_assert_str_eq(leaves_of(me.instance), "free");
}
END_TEST

START_TEST(a_blend_is_edited_in_mid_stride)
{
    begin();
    const char *text = hero_text(), *blend = strstr(text, "blend move");
    ck_assert_ptr_nonnull(blend);
    const char *source = text_of("%.*s%s", (int)(blend - text), text, strchr(blend, '\n'));
    me.speed = 2.5F;
    play(12);
    ck_assert_str_eq(pose_of(me.instance), "walk 200 0.5, run 200 0.5");
    ck_assert(set_move_nodes(group, &hero_chart, source, "idle at 0, jog at 2.5, run at 6"));
    play(6);
    ck_assert_str_eq(pose_of(me.instance), "jog 300 1");
    ck_assert(!set_move_nodes(group, &hero_chart, source, "sprint at 9"));
}
END_TEST

START_TEST(the_debugging_aids_name_states_and_lines)
{
    begin();
    FILE *log = open_output();
    stance_group *checked = create_checked(hero_chart, log);
    actor healed = {.instance = stance_spawn(checked, NULL)};
    hurt(&healed, -1);
    assert_fails(update(checked, &healed, true), NEVER);
    print_overlay(log, healed.instance);
    stance_group_destroy(checked);
    ck_assert_str_eq(closed_output(log), "line 16: hero\nline 20: free\nline 13: a `never` line came true\n"
                                         "in attacking\nline 28 in 0.38 s\n");
}
END_TEST

START_TEST(a_recording_replays)
{
    begin();
    FILE *scenario = open_output();
    assert_ok(record(&me, scenario));
    play(6);
    me.height = 1;
    play(1);
    assert_ok(stance_despawn(me.instance));
    closed_output(scenario);
    assert_contains(STANCE("run", scratch_write("hero.chart", hero_text()), scratch_path("output")).out,
                    "100.000 play base fall");
}
END_TEST

SUITE("embedding", the_game_loop_hears_and_draws_the_hero,
      a_crowd_with_room_is_fed_by_a_column_and_read_from_the_queue, a_press_during_hit_stop_is_not_lost,
      a_rollback_and_a_save_bring_the_hitbox_back, a_reload_takes_a_good_chart_and_survives_a_bad_one,
      a_blend_is_edited_in_mid_stride, the_debugging_aids_name_states_and_lines, a_recording_replays)
