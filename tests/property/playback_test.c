// The laws of alignment, fades, backward play and travel, on random clips and inputs.
#include "support/embedding.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 64, MAX_REPORTS = 512 };

static void check_seeds(int usual_count, void (*check)(uint64_t seed, random_source *random))
{
    for (uint64_t seed = 1; seed <= (uint64_t)random_seed_count(usual_count); seed++) {
        random_source random = random_stream(seed, 0);
        check(seed, &random);
    }
}

static void set_at_random(stance_instance instance, const char *input, random_source *random, int most)
{
    assert_ok(stance_set_float(instance, ID(input), (float)random_below(random, 8 * most + 1) / 8));
}

// ---- Footsteps ----

enum { GAITS = 4, WALK_TICKS = 300, LONGEST_WALK_TICK_MS = 30 };

// Where the left foot and the right land in a clip, in hundredths.
typedef struct {
    int left, right;
} gait;

static const char *walker_text(gait *gaits, random_source *random)
{
    static const char *const options[] = {"",       "fade 100ms",        "fade 200ms sync", "hysteresis 0.2",
                                          "smooth", "smooth fade 150ms", "smooth"};
    const char *text = "input x, y, rate: float; input hurry, tired: bool; clip still 3s loop\n";
    for (int i = 0; i < GAITS; i++) {
        gaits[i].left = 5 * random_below(random, 20);
        gaits[i].right = (gaits[i].left + 30 + 5 * random_below(random, 9)) % 100;
        text = text_of("%sclip g%d %dms loop { marker left at %d%%; marker right at %d%% }\n", text, i,
                       400 + 50 * random_below(random, 16), gaits[i].left, gaits[i].right);
    }
    text =
        text_of("%sblend inner by y %s { g0 at 0; g1 at 1; g2 at 3 }\n", text, RANDOM_ITEM(random, options));
    text = text_of("%sblend outer by x %s { g3 at 0; inner at 1; g1 at 2 speed 1.5 }\n", text,
                   RANDOM_ITEM(random, options));
    return text_of("%sblend plane by (x, y) %s { g2 at (0, 0); g3 at (2, 0); g0 at (0, 2); g1 at (3, 3) }\n"
                   "blend amble by x smooth { still at 2 free; g0 at 3 }\n"
                   "chart walker {\n  when hurry -> fast; when tired -> resting; when true -> slow\n"
                   "  state resting { entry play amble sync speed rate }\n"
                   "  state slow { entry play outer sync fade 100ms speed rate }\n"
                   "  state fast { entry play plane sync speed rate }\n}\n",
                   text, RANDOM_ITEM(random, options));
}

// Whether a phase lies on the way from one footfall to the next, give or take rounding.
static bool is_between(double phase, int from, int to)
{
    const double slack = 0.001;
    return fmod(100 * phase - from + 100 + slack, 100) <= (to - from + 100) % 100 + 2 * slack;
}

// The feet must land by turns, and every clip must be in the stride that the last footfall began. A tick is
// shorter than a stride, so no pair of footfalls can be lost unseen.
static void check_footsteps(uint64_t seed, random_source *random)
{
    gait gaits[GAITS];
    stance_instance walker = instance_of(walker_text(gaits, random));
    stance_id last_foot = 0;
    int steps = 0;
    for (int tick = 0; tick < WALK_TICKS; tick++) {
        if (random_chance(random, 30))
            set_at_random(walker, random_chance(random, 50) ? "x" : "y", random, 3);
        if (tick == 0 || random_chance(random, 5))
            set_at_random(walker, "rate", random, 2);
        if (random_chance(random, 10))
            assert_ok(stance_set_bool(walker, random_chance(random, 50) ? ID("hurry") : ID("tired"),
                                      random_chance(random, 50)));
        // Round ticks make changes of clip fall right on footfalls.
        assert_ok(stance_tick(walker.group, MS(5 * random_below(random, LONGEST_WALK_TICK_MS / 5 + 1))));
        for (stance_report report; stance_read_reports(walker.group, &report, 1, sizeof report);) {
            if (report.kind != STANCE_REPORT_MARKER)
                continue;
            ck_assert_msg(report.id != last_foot, "seed %" PRIu64 ", tick %d: %s twice", seed, tick,
                          report.name);
            last_foot = report.id;
            steps++;
        }
        stance_sample samples[MAX_SAMPLES];
        size_t count = stance_pose(walker, samples, MAX_SAMPLES, sizeof *samples);
        for (const stance_sample *it = samples; last_foot && it < samples + count; it++) {
            if (it->clip == ID("still"))
                continue;
            gait feet = gaits[it->clip_name[1] - '0'];
            bool is_in_stride = last_foot == ID("left") ? is_between(it->phase, feet.left, feet.right)
                                                        : is_between(it->phase, feet.right, feet.left);
            if (!is_in_stride && !(it->flags & STANCE_IS_OUTGOING))
                ck_abort_msg("seed %" PRIu64 ", tick %d: %s is out of step", seed, tick, it->clip_name);
        }
    }
    ck_assert_int_gt(steps, 0);
}

START_TEST(marker_that_all_clips_share_fires_once_in_each_cycle_whatever_the_inputs_do)
{
    check_seeds(100, check_footsteps);
}
END_TEST

// ---- Weights ----

enum { FADING_CLIPS = 8, FADE_TICKS = 400, SHORTEST_FADE_MS = 400 };

// Every change of this chart's pose has a fade.
static const char fading_chart[] =
    "input x, y, n, share: float; event go(which: int, length: duration)\n"
    "clip c0, c1, c2, c3, c4 300ms loop; clip c5 200ms pingpong; clip c6, c7 250ms\n"
    "blend inner by y fade 400ms { c1 at 0; c3 at 2 }\n"
    "blend line by x smooth fade 400ms { c0 at 0; inner at 1; c2 at 2 free; c5 at 3 }\n"
    "blend pick by n fade 500ms ease { c3 at 0; line at 1; c6 at 2; c0 at 3 }\n"
    "blend pair by y fade 400ms sync { c4 at 0; c1 at 3 }\n"
    "chart dancer { layer body {\n"
    "  weight share fade 400ms\n"
    "  on go if which == 0 { play line fade length restart }\n"
    "  on go if which == 1 { play pick fade length ease }\n"
    "  on go if which == 2 { play pair fade length sync }\n"
    "  on go if which == 3 { play c7 fade length }\n"
    "  on go if which == 4 { play c0 restart; fade length ease }\n"
    "  on go { stop fade length }\n"
    "} }\n";

static void weigh_clips(stance_instance instance, double *totals)
{
    stance_sample samples[MAX_SAMPLES];
    size_t count = stance_pose(instance, samples, MAX_SAMPLES, sizeof *samples);
    memset(totals, 0, FADING_CLIPS * sizeof *totals);
    for (size_t i = 0; i < count; i++)
        totals[samples[i].clip_index] += samples[i].weight;
}

static void check_weights(uint64_t seed, random_source *random)
{
    static const char *const inputs[] = {"x", "y", "n"};
    // In the time of one fade, a clip can gain 1.5 from an eased fade, 3 from a point and 1 from the layer.
    const double allowed_jump = 0.01, steepest_slope = 5.5 / SHORTEST_FADE_MS;
    stance_instance dancer = instance_of(fading_chart);
    assert_ok(stance_set_float(dancer, ID("share"), 1));
    double before[FADING_CLIPS] = {0}, after[FADING_CLIPS], heaviest = 0;
    int change_percent = 2 + random_below(random, 40);
    for (int tick = 0; tick < FADE_TICKS; tick++) {
        bool changes = tick == 0 || random_chance(random, change_percent);
        stance_value go[] = {stance_int(random_below(random, tick ? 6 : 5)),
                             stance_duration(MS(SHORTEST_FADE_MS) << tick % 2)};
        if (changes && (tick == 0 || random_chance(random, 50)))
            assert_ok(stance_send(dancer, ID("go"), go, 2));
        for (int i = 0; changes && i < 2; i++)
            set_at_random(dancer, RANDOM_ITEM(random, inputs), random, 3);
        if (changes && tick > 0 && random_chance(random, 20))
            set_at_random(dancer, "share", random, 1);
        int milliseconds = changes ? 0 : random_below(random, 10);
        assert_ok(stance_tick(dancer.group, MS(milliseconds)));
        weigh_clips(dancer, after);
        for (int i = 0; i < FADING_CLIPS; i++) {
            if (fabs(after[i] - before[i]) > allowed_jump + steepest_slope * milliseconds)
                ck_abort_msg("seed %" PRIu64 ", tick %d: c%d goes from %g to %g", seed, tick, i, before[i],
                             after[i]);
            before[i] = after[i];
            heaviest = fmax(heaviest, after[i]);
        }
    }
    ck_assert_double_gt(heaviest, 0);
}

START_TEST(no_weight_jumps_under_a_fade)
{
    check_seeds(100, check_weights);
}
END_TEST

// ---- Times ----

enum { FOLLOWING_CLIPS = 5, FOLLOWING_CHANGES = 100 };

// Clips that cannot all be aligned with each other, under changes with a fade and without.
static const char *follower_text(random_source *random)
{
    static const char *const kinds[] = {"loop", "loop", "loop", "pingpong", "once"};
    static const char *const options[] = {"", "fade 300ms sync", "fade 200ms", "smooth", "smooth"};
    const char *text = "input x, y, rate: float; event go(which: int)\n";
    for (int i = 0; i < FOLLOWING_CLIPS; i++) {
        const int first = 5 * random_below(random, 10), length = 400 + 100 * random_below(random, 8);
        const char *const marks[] = {"", text_of("marker step at %d%%, %d%%", first, first + 50),
                                     text_of("marker left at %d%%; marker right at %d%%", first + 40, first)};
        const char *kind = RANDOM_ITEM(random, kinds);
        text = text_of("%sclip c%d %dms %s { %s }\n", text, i, length, kind, RANDOM_ITEM(random, marks));
    }
    text =
        text_of("%sblend inner by y %s { c0 at 0; c1 at 1; c2 at 3 }\n", text, RANDOM_ITEM(random, options));
    return text_of(
        "%sblend other by y smooth { c0 at 0; c3 at 3 }\n"
        "blend outer by x %s { other at 0; inner at 1; c4 at 3 }\n"
        "chart follower {\n  on go if which == 0 { play outer sync fade 400ms speed rate - 1 }\n"
        "  on go if which == 1 { play inner sync fade 300ms }\n  on go { play c3 sync fade 300ms }\n}\n",
        text, RANDOM_ITEM(random, options));
}

static bool has_sample_like(const stance_sample *wanted, const stance_sample *samples, size_t count)
{
    for (const stance_sample *it = samples; it < samples + count; it++) {
        const double way = fabs(it->phase - wanted->phase);
        if (it->clip == wanted->clip && fmin(way, it->flags & STANCE_IS_LOOP ? 1 - way : 1) < 0.005)
            return true;
    }
    return false;
}

static size_t outgoing_samples;

static void check_times(uint64_t seed, random_source *random)
{
    static const char *const inputs[] = {"x", "y", "rate"};
    stance_instance follower = instance_of(follower_text(random));
    for (int change = 0; change < FOLLOWING_CHANGES; change++) {
        stance_sample before[MAX_SAMPLES], after[MAX_SAMPLES];
        after_ms(follower, random_below(random, 120));
        const size_t count = stance_pose(follower, before, MAX_SAMPLES, sizeof *before);
        const stance_value which = stance_int(random_below(random, 3));
        if (random_chance(random, 30))
            assert_ok(stance_send(follower, ID("go"), &which, 1));
        else
            set_at_random(follower, RANDOM_ITEM(random, inputs), random, 3);
        after_ms(follower, 0);
        const stance_sample *end = after + stance_pose(follower, after, MAX_SAMPLES, sizeof *after);
        for (const stance_sample *it = after; it < end; it++) {
            if (it->flags & STANCE_IS_OUTGOING && !has_sample_like(it, before, count))
                ck_abort_msg("seed %" PRIu64 ", change %d: %s jumps to %g", seed, change, it->clip_name,
                             it->phase);
            outgoing_samples += (it->flags & STANCE_IS_OUTGOING) != 0;
        }
    }
}

START_TEST(no_clip_that_fades_out_jumps_to_stay_aligned)
{
    check_seeds(100, check_times);
    ck_assert_uint_gt(outgoing_samples, 1000);
}
END_TEST

// ---- There and back ----

typedef struct {
    stance_time time;
    stance_id id;
    uint64_t kind;
} edge;

static int compare_edges(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(edge));
}

// Ticks at a rate, and collects the edges that are passed. Those of the way back are mirrored in the moment
// of the turn, so that they should be the same as those of the way there.
static size_t pass_edges(stance_instance instance, float rate, stance_time length, edge *edges)
{
    assert_ok(stance_set_float(instance, ID("rate"), rate));
    assert_ok(stance_tick(instance.group, length));
    bool is_way_back = stance_clock(instance) > length;
    size_t count = 0;
    for (stance_report it; stance_read_reports(instance.group, &it, 1, sizeof it);) {
        ck_assert_uint_lt(count, MAX_REPORTS);
        uint32_t opposite = it.kind == STANCE_REPORT_OPEN    ? STANCE_REPORT_CLOSE
                            : it.kind == STANCE_REPORT_CLOSE ? STANCE_REPORT_OPEN
                                                             : it.kind;
        edges[count++] =
            is_way_back ? (edge){2 * length - it.time, it.id, opposite} : (edge){it.time, it.id, it.kind};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    return count;
}

static size_t edges_passed;

static void check_there_and_back(uint64_t seed, random_source *random)
{
    static const char *const kinds[] = {"once", "loop", "pingpong"};
    static const float rates[] = {1, 1, 0.5F, 2, -1, -0.25F};
    // Edges lie at multiples of 10 ms, and the playhead starts and turns between them.
    int tens = 4 + random_below(random, 20), start = 10 * random_below(random, tens) + 5;
    const char *kind = kinds[seed % 3], *marks = "";
    for (int i = 0; i < 3; i++) {
        int from = random_below(random, tens), to = from + 1 + random_below(random, tens - from);
        marks = text_of("%s window w%d %d0ms..%d0ms;", marks, i, from, to);
        marks = text_of("%s marker m%d at %d0ms;", marks, i, random_below(random, tens + 1));
    }
    stance_instance climber = instance_of(text_of("input rate: float; clip c %d0ms %s {%s }\n"
                                                  "chart climber { entry play c from %dms speed rate }",
                                                  tens, kind, marks, start));
    after_ms(climber, 0);
    float rate = RANDOM_ITEM(random, rates), progress = stance_progress(climber, ID("base"));
    int room = kind != kinds[0] ? 3 * tens : rate > 0 ? tens - 1 - start / 10 : start / 10;
    stance_time length =
        (stance_time)((double)MS(10 * random_below(random, room + 1) + 2) / fabs((double)rate));
    edge there[MAX_REPORTS], back[MAX_REPORTS];
    size_t count = pass_edges(climber, rate, length, there);
    ck_assert_msg(pass_edges(climber, -rate, length, back) == count &&
                      memcmp(there, back, count * sizeof *back) == 0,
                  "seed %" PRIu64 ": the way back has other edges", seed);
    ck_assert_float_eq(stance_progress(climber, ID("base")), progress);
    edges_passed += count;
}

START_TEST(playing_forward_and_then_as_far_back_opens_and_closes_the_same_windows)
{
    check_seeds(300, check_there_and_back);
    ck_assert_uint_gt(edges_passed, 1000);
}
END_TEST

// ---- Travel ----

static int charts_that_travel;

static void check_travel(random_case *it)
{
    random_player whole, cut;
    player_open(&whole, it->chart, 0, STANCE_REPORTS_NONE);
    player_open(&cut, it->chart, 0, STANCE_REPORTS_NONE);
    cut.cuts = it->random;
    player_play(&whole, &it->script, 0, it->script.count);
    player_play(&cut, &it->script, 0, it->script.count);
    double tolerance = it->options.features & RANDOM_FADES ? 1e-3 : 1e-5;
    ck_assert_msg(
        whole.has_looped || fabs(whole.travelled - cut.travelled) <= tolerance * fmax(cut.distance, 0.01),
        "seed %" PRIu64 ": %g, but cut %g of %g", it->seed, whole.travelled, cut.travelled, cut.distance);
    charts_that_travel += cut.distance > 0;
    player_close(&whole);
    player_close(&cut);
}

START_TEST(travel_adds_up_the_same_under_any_tick_cut)
{
    for_random_cases(200, RANDOM_CLIPS | RANDOM_TRACKS, check_travel);
    ck_assert_int_gt(charts_that_travel, 100);
}
END_TEST

SUITE("playback", marker_that_all_clips_share_fires_once_in_each_cycle_whatever_the_inputs_do,
      no_weight_jumps_under_a_fade, no_clip_that_fades_out_jumps_to_stay_aligned,
      playing_forward_and_then_as_far_back_opens_and_closes_the_same_windows,
      travel_adds_up_the_same_under_any_tick_cut)
