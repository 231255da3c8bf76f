// Plays the playground without a display, through SDL's events and renderer. If SCREENSHOTS names a folder,
// what the window shows is written there.
#include "playground/field.h"
#include "playground/game.h"
#include "playground/station.h"
#include "playground/window.h"
#include "support/command.h"
#include "support/debugging.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ID(name) stance_id_of(name)

static game *playground;
static window screen;
static const station *room;
static const field *meadow;
static uint8_t shown[CANVAS_HEIGHT][CANVAS_WIDTH][3];

static void finish(void)
{
    game_destroy(playground);
    window_close(&screen);
}

// Writes the scratch copy of a chart, with one piece of it replaced.
static void write_chart(const char *name, const char *piece, const char *replacement)
{
    const char *text = contents_of(text_of("examples/playground/%s", name), NULL), *at = strstr(text, piece);
    ck_assert_ptr_nonnull(at);
    scratch_write(name, text_of("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(piece)));
}

static void play(int steps)
{
    while (steps--) {
        controls input = window_read(&screen);
        game_step(playground, &input);
    }
}

static void begin_with(const char *piece, const char *replacement)
{
    write_chart("astronaut.chart", piece, replacement);
    write_chart("walker.chart", "", "");
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_RENDER_DRIVER", "software", 1);
    ck_assert_msg(window_open(&screen), "%s", SDL_GetError());
    playground = game_create(scratch_folder());
    ck_assert(playground && atexit(finish) == 0);
    room = playground->scenes[STATION].world;
    meadow = playground->scenes[FIELD].world;
    play(1);
}

static void begin(void)
{
    begin_with("", "");
}

static void set_key(SDL_Keycode key, Uint32 type)
{
    SDL_Event event = {
        .key = {.type = type, .keysym = {.scancode = SDL_GetScancodeFromKey(key), .sym = key}}};
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
}

static void hold(SDL_Keycode key, int steps)
{
    set_key(key, SDL_KEYDOWN);
    play(steps);
    set_key(key, SDL_KEYUP);
}

static void set_mouse(int x, int y, Uint32 type)
{
    SDL_Event event = {.button = {.type = type, .button = SDL_BUTTON_LEFT, .x = x, .y = y}};
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
}

static stance_instance player(void)
{
    return stance_instance_at(playground->scenes[playground->current].live.group, 0);
}

static int32_t int_named(const char *name)
{
    int32_t value;
    ck_assert_int_eq(stance_get_int(player(), ID(name), &value), STANCE_OK);
    return value;
}

static void take_screenshot(const char *name)
{
    window_paint(&screen, game_draw(playground));
    ck_assert_int_eq(SDL_RenderReadPixels(screen.renderer, NULL, SDL_PIXELFORMAT_RGB24, shown, sizeof *shown),
                     0);
    SDL_RenderPresent(screen.renderer);
    const char *folder = getenv("SCREENSHOTS");
    if (!folder)
        return;
    FILE *file = fopen(text_of("%s/%s.ppm", folder, name), "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "P6 %d %d 255\n", CANVAS_WIDTH, CANVAS_HEIGHT);
    ck_assert(fwrite(shown, sizeof shown, 1, file) == 1 && fclose(file) == 0);
}

// Counts the pixels of one color in the last screenshot.
static int count_shown(color paint)
{
    const uint8_t wanted[] = {(uint8_t)(paint >> 16), (uint8_t)(paint >> 8), (uint8_t)paint};
    int count = 0;
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++)
            count += memcmp(shown[y][x], wanted, sizeof wanted) == 0;
    return count;
}

START_TEST(the_run_turns_by_distance_and_a_planted_foot_stays_in_place)
{
    begin();
    set_key(SDLK_RIGHT, SDL_KEYDOWN);
    play(20);
    float start = room->body.hips.x, turns = -stance_progress(player(), ID("body")), slowest = INFINITY;
    for (int i = 0; i < 30; i++) {
        vector foot = pose_figure(&room->body, player()).tips[NEAR_LEG];
        play(1);
        slowest = fminf(slowest, fabsf(pose_figure(&room->body, player()).tips[NEAR_LEG].x - foot.x));
    }
    stance_sample run;
    stance_pose(player(), &run, 1, sizeof run);
    turns += (float)run.cycles + (float)run.phase;
    ck_assert_float_eq_tol(turns * 226, room->body.hips.x - start, 0.1F);
    ck_assert_float_lt(slowest, 0.1F);
}
END_TEST

// Returns how high the hips rose.
static float jump(void)
{
    float start = room->body.hips.y, top = start;
    hold(SDLK_SPACE, 2);
    ck_assert(stance_in(player(), ID("body.air")));
    for (int i = 0; i < 90 && !room->grounded; i++) {
        play(1);
        top = fminf(top, room->body.hips.y);
    }
    ck_assert(stance_in(player(), ID("body.ground")));
    return start - top;
}

START_TEST(an_attack_on_the_run_hits_once_and_stops_time)
{
    begin();
    ck_assert_float_gt(jump(), 150);
    set_key(SDLK_RIGHT, SDL_KEYDOWN);
    play(42);
    hold(SDLK_x, 1);
    take_screenshot("wind_up");
    ck_assert_int_eq(count_shown(RED), 0);
    for (int i = 0; i < 30 && !room->hit_stop; i++)
        play(1);
    ck_assert(room->hit_stop && stance_playing(player(), ID("run")) && stance_playing(player(), ID("slash")));

    stance_time clock = stance_clock(player());
    float x = room->body.hips.x;
    play(HIT_STOP_STEPS / 2);
    take_screenshot("hit");
    ck_assert_int_gt(count_shown(RED), 100);
    play(HIT_STOP_STEPS / 2);
    ck_assert(stance_clock(player()) == clock && room->body.hips.x == x);
    play(1);
    ck_assert(stance_clock(player()) == clock + stance_frames(1, 60) && room->body.hips.x > x &&
              room->dummy_lean > 0);
    play(30);
    hold(SDLK_x, 30);
    ck_assert_int_eq(int_named("hits"), 1);
}
END_TEST

START_TEST(in_zero_g_hands_and_feet_brace_against_the_nearest_wall)
{
    begin();
    hold(SDLK_g, 1);
    hold(SDLK_UP, 45);
    play(40);
    take_screenshot("drift");
    ck_assert(stance_in(player(), ID("body.drifting")) && stance_in(player(), ID("hands.free")));
    hold(SDLK_UP, 90);
    hold(SDLK_RIGHT, 190);
    hold(SDLK_DOWN, 38);
    hold(SDLK_RIGHT, 60);
    take_screenshot("brace");
    ck_assert(stance_in(player(), ID("hands.arms")) && stance_in(player(), ID("feet.legs")));
    skeleton bones = pose_figure(&room->body, player());
    for (int limb = 0; limb < LIMB_COUNT; limb++)
        ck_assert_float_eq_tol(bones.tips[limb].x, ROOM_RIGHT, 7);
    hold(SDLK_SPACE, 30);
    ck_assert(stance_in(player(), ID("feet.free")));
    hold(SDLK_g, 90);
    ck_assert(stance_in(player(), ID("body.ground.standing")));
}
END_TEST

START_TEST(holding_a_key_rewinds_the_world_and_the_chart)
{
    begin();
    hold(SDLK_RIGHT, 50);
    const vector hips = room->body.hips;
    const stance_time clock = stance_clock(player());
    hold(SDLK_x, 40);
    ck_assert_int_eq(int_named("hits"), 1);
    hold(SDLK_r, 40);
    take_screenshot("rewind");
    ck_assert(room->body.hips.x == hips.x && stance_clock(player()) == clock && int_named("hits") == 0);
    hold(SDLK_x, 40);
    ck_assert_int_eq(int_named("hits"), 1);
    hold(SDLK_r, 500);
    ck_assert_int_eq(stance_clock(player()), 0);
}
END_TEST

START_TEST(the_eight_way_character_follows_mouse_and_keys_through_the_crowd)
{
    begin();
    hold(SDLK_TAB, 1);
    const vector start = meadow->walkers[0].at;
    set_mouse(CANVAS_WIDTH / 2 - 100, CANVAS_HEIGHT / 2 - 100, SDL_MOUSEBUTTONUP);
    play(1);
    ck_assert(stance_playing(player(), ID("idle5")) && meadow->walkers[0].at.x == start.x);
    set_mouse(CANVAS_WIDTH / 2 + 100, CANVAS_HEIGHT / 2 + 80, SDL_MOUSEBUTTONDOWN);
    play(40);
    take_screenshot("crowd");
    ck_assert(stance_playing(player(), ID("run1")) && meadow->walkers[0].at.x > start.x + 100);
    hold(SDLK_a, 2);
    ck_assert(stance_playing(player(), ID("run4")));
    play(1);
    ck_assert(stance_playing(player(), ID("idle4")));

    int standing = 0, running = 0;
    for (uint32_t slot = 1; slot < WALKER_COUNT; slot++) {
        standing += stance_playing(stance_instance_at(player().group, slot), ID("idle"));
        running += stance_playing(stance_instance_at(player().group, slot), ID("run"));
    }
    ck_assert(standing + running == 10000 && standing > 1000 && running > 1000);
    hold(SDLK_r, 60);
    ck_assert(meadow->walkers[0].at.x == start.x && stance_clock(player()) <= stance_frames(3, 60));
}
END_TEST

START_TEST(a_saved_chart_takes_over_and_one_with_errors_is_shown_while_the_old_one_runs)
{
    begin();
    float usual = jump();
    write_chart("astronaut.chart", "jump_speed = 880", "jump_speed = 440");
    stance_time clock = stance_clock(player());
    play(STEPS_PER_WATCH);
    ck_assert(stance_clock(player()) > clock && stance_in(player(), ID("body.ground.standing")));
    float low = jump();
    ck_assert_float_eq_tol(low, usual / 4, 5);

    write_chart("astronaut.chart", "-> swinging", "-> swingign");
    play(STEPS_PER_WATCH);
    take_screenshot("errors");
    const live_chart *live = &playground->scenes[STATION].live;
    ck_assert(live->errors && strstr(live->errors, "did you mean 'swinging'") && count_shown(RED) > 1000);
    ck_assert_float_eq(jump(), low);

    write_chart("astronaut.chart", "", "");
    play(STEPS_PER_WATCH);
    take_screenshot("reloaded");
    ck_assert(!live->errors && count_shown(RED) == 0);
    ck_assert_float_eq(jump(), usual);
}
END_TEST

START_TEST(a_chart_that_is_broken_at_the_start_is_played_once_it_is_mended)
{
    begin_with("chart astronaut {", "chart astronaut");
    hold(SDLK_r, 2);
    take_screenshot("broken");
    ck_assert(!stance_alive(player()) && count_shown(RED) > 1000);
    write_chart("astronaut.chart", "", "");
    play(STEPS_PER_WATCH);
    ck_assert_float_gt(jump(), 150);
    hold(SDLK_ESCAPE, 1);
    ck_assert(screen.is_closed);
}
END_TEST

static void play_one_step(void)
{
    play(1);
}

START_TEST(the_debugger_sees_both_scenes_makes_the_astronaut_jump_and_pushes_an_edit)
{
    static event_reader events;
    if (!machine_can_debug())
        return;
    begin();
    debug_server server =
        start_debugger(scratch_write("other/astronaut.chart", "chart astronaut { state pushed }"));
    ck_assert(game_attach(playground, NULL));
    play_while_waiting = play_one_step;
    open_events(&events, &server);
    assert_contains(await_event(&events, "'name':'astronaut.chart'"), "\"count\":10001");
    post_command(&server, "'do':'watch','game':1,'group':1,'handle':268435456");
    post_command(&server, "'do':'send','game':1,'name':'jump'");
    await_event(&events, "set grounded false");
    post_command(&server, "'do':'push','game':1,'group':1");
    await_event(&events, "'states':'pushed'");
    ck_assert_ptr_eq(stance_group_chart(player().group), playground->scenes[STATION].live.chart);
    stop_debugger(&server);
}
END_TEST

SUITE("playground", the_debugger_sees_both_scenes_makes_the_astronaut_jump_and_pushes_an_edit,
      the_run_turns_by_distance_and_a_planted_foot_stays_in_place,
      an_attack_on_the_run_hits_once_and_stops_time, in_zero_g_hands_and_feet_brace_against_the_nearest_wall,
      holding_a_key_rewinds_the_world_and_the_chart,
      the_eight_way_character_follows_mouse_and_keys_through_the_crowd,
      a_saved_chart_takes_over_and_one_with_errors_is_shown_while_the_old_one_runs,
      a_chart_that_is_broken_at_the_start_is_played_once_it_is_mended)
