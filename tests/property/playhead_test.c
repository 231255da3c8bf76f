// Playheads, markers and weights, checked against plain arithmetic.
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_SAMPLES = 64, TICKS = 60 };

static int32_t int_named(stance_instance instance, const char *name)
{
    int32_t value = 0;
    ck_assert_int_eq(stance_get_int(instance, stance_id_of(name), &value), STANCE_OK);
    return value;
}

static void open_quietly(random_player *player, const stance_chart *chart)
{
    player_open(player, chart, 0, STANCE_REPORTS_NONE);
}

static void check_passes(uint64_t seed)
{
    random_source random = random_stream(seed, 0);
    int length = 5 + random_below(&random, 500);
    int marker =
        random_chance(&random, 30) ? length * random_below(&random, 2) : random_below(&random, length);
    stance_chart *chart = compile_valid_chart(
        text_of("input rate: float; var passes: int; clip run %dms loop { marker step at %dms }\n"
                "chart runner { entry play run speed rate; on marker step { passes += 1 } }",
                length, marker));
    random_player player;
    open_quietly(&player, chart);
    int64_t travelled = 0; // in tenths of a millisecond of the clip
    for (int i = 0; i < TICKS; i++) {
        int tenths = random_below(&random, 40);
        int milliseconds = random_below(&random, random_chance(&random, 10) ? 20 * length : length);
        stance_set_float(player.instance, stance_id_of("rate"), (float)tenths / 10);
        ck_assert_int_eq(stance_tick(player.group, milliseconds * STANCE_MILLISECOND), STANCE_OK);
        travelled += tenths * milliseconds;
        int64_t passes = (travelled + 10 * (length - marker)) / (10 * length);
        ck_assert_msg(int_named(player.instance, "passes") == passes, "seed %" PRIu64 ", tick %d", seed, i);
    }
    player_close(&player);
    stance_chart_destroy(chart);
}

START_TEST(marker_fires_once_for_each_pass_at_any_rate_and_tick)
{
    for (int seed = 1; seed <= random_seed_count(100); seed++)
        check_passes((uint64_t)seed);
}
END_TEST

START_TEST(playhead_has_not_drifted_after_ten_hours)
{
    stance_chart *chart = compile_valid_chart(
        "input rate: float; var passes: int; clip run 611ms loop { marker step at 100% }\n"
        "chart runner { entry play run speed rate; on marker step { passes += 1 } }");
    random_player player;
    open_quietly(&player, chart);
    // The rate is 0.7 and 1.1 by turns, for five hours at one frame a tick and then five at one hour a tick.
    const stance_time hour = 3600 * STANCE_SECOND, length = 611 * STANCE_MILLISECOND;
    stance_time travelled = 0;
    for (int turn = 0; stance_clock(player.instance) < 10 * hour; turn++) {
        stance_time step = stance_clock(player.instance) < 5 * hour ? stance_frames(1, 24) : hour;
        int tenths = turn % 2 ? 7 : 11;
        stance_set_float(player.instance, stance_id_of("rate"), (float)tenths / 10);
        if (stance_tick(player.group, step) != STANCE_OK)
            ck_abort_msg("tick %d failed", turn);
        travelled += step / 10 * tenths;
    }
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(player.instance, &sample, 1, sizeof sample), 1);
    ck_assert_int_eq(sample.time, travelled % length);
    ck_assert_int_eq(sample.cycles, travelled / length);
    ck_assert_int_eq(int_named(player.instance, "passes"), travelled / length);
    player_close(&player);
    stance_chart_destroy(chart);
}
END_TEST

static double layer_total(stance_instance instance, uint32_t layer)
{
    stance_sample samples[MAX_SAMPLES];
    size_t count = stance_pose(instance, samples, MAX_SAMPLES, sizeof *samples);
    double total = 0;
    for (size_t i = 0; i < count && i < MAX_SAMPLES; i++)
        total += samples[i].layer_index == layer ? samples[i].weight : 0;
    return total;
}

static const double weight_tolerance = 1e-5;

static void check_weights_are_bounded(random_case *it)
{
    random_player player;
    open_quietly(&player, it->chart);
    for (int i = 0; i < it->script.count; i++) {
        player_play(&player, &it->script, i, i + 1);
        for (uint32_t layer = 0; layer < stance_chart_count(it->chart, STANCE_ITEM_LAYER); layer++) {
            double total = layer_total(player.instance, layer);
            if (!(total >= 0 && total < 1 + weight_tolerance))
                ck_abort_msg("seed %" PRIu64 ": layer %u weighs %g", it->seed, layer, total);
        }
    }
    player_close(&player);
}

START_TEST(weights_of_a_layer_never_sum_to_more_than_one)
{
    for_random_cases(150, RANDOM_CLIPS | RANDOM_FADES | RANDOM_BLENDS | RANDOM_SMOOTH,
                     check_weights_are_bounded);
}
END_TEST

START_TEST(weights_sum_to_the_layers_weight_however_fades_interrupt_each_other)
{
    stance_chart *chart = compile_valid_chart(
        "input x, y: float; input a: bool; input n: int; input span: duration; event e0, e1, e2\n"
        "clip c0, c1, c2 400ms loop; clip c3, c4 250ms\n"
        "blend plane by (x, y) smooth { c0 at (0, 0); c1 at (1, 0); c2 at (0, 1); c3 at (2, 2) }\n"
        "blend pick by n fade 700ms { c4; plane; c1 }\n"
        "chart hero { layer body {\n"
        "  weight a ? 0.75 : 1; entry play c0\n"
        "  on e0 { play plane fade 1s restart }; on e1 { play pick fade span }; on e2 { play c3 fade 2s }\n"
        "} }");
    for (int seed = 1; seed <= random_seed_count(100); seed++) {
        random_script script = random_script_for(chart, (uint64_t)seed, RANDOM_ROUND);
        random_player player;
        open_quietly(&player, chart);
        stance_tick(player.group, 0);
        for (int i = 0; i < script.count; i++) {
            player_play(&player, &script, i, i + 1);
            bool is_light = false;
            stance_get_bool(player.instance, stance_id_of("a"), &is_light);
            double error = fabs(layer_total(player.instance, 1) - (is_light ? 0.75 : 1));
            if (script.steps[i].kind == RANDOM_TICK && error > weight_tolerance)
                ck_abort_msg("seed %d, step %d: off by %g", seed, i, error);
        }
        player_close(&player);
    }
    stance_chart_destroy(chart);
}
END_TEST

SUITE("playheads", marker_fires_once_for_each_pass_at_any_rate_and_tick,
      playhead_has_not_drifted_after_ten_hours, weights_of_a_layer_never_sum_to_more_than_one,
      weights_sum_to_the_layers_weight_however_fades_interrupt_each_other)
