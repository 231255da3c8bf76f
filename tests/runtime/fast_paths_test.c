// Sleeping, reflexes, routes, cruising and vector loops give what the plain code gives, over runs long and
// crowded enough for each of them to be taken again and again.
#include "runtime/group.h"
#include "runtime/test_flags.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <string.h>

// Two whole blocks of a vector loop, and a part of one.
enum { CROWD = 139, MOST_SAMPLES = 32, MOST_ARGUMENTS = 8, SNAPSHOT_CAPACITY = 1 << 20, SIDES = 3 };

typedef struct {
    stance_group *group;
    uint64_t hashes[CROWD];
    uint64_t questions; // to predicates
    int tick;
} side;

typedef struct {
    const char *name;
    const stance_chart *chart;
    // The first takes columns. The last never sleeps.
    union {
        side sides[SIDES];
        struct {
            side quick, sleepy, plain;
        };
    };
    bool binds_predicates;
    random_source random;
    float drift[CROWD];
} duel;

static void absorb(uint64_t *hash, uint64_t word)
{
    *hash = (*hash ^ word) * UINT64_C(0x100000001B3) + (*hash >> 29);
}

static void absorb_real(uint64_t *hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    absorb(hash, bits);
}

static void hear(const stance_report *report, void *context)
{
    uint64_t *hash = &((side *)context)->hashes[report->instance.slot];
    const uint64_t words[] = {report->kind,           (uint64_t)report->time, report->id,
                              report->layer,          report->previous,       report->loop,
                              (uint64_t)report->fade, (uint64_t)report->start};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        absorb(hash, words[i]);
    absorb_real(hash, report->rate);
    for (uint32_t i = 0; i < report->argument_count; i++)
        absorb(hash, report->arguments[i].as.member);
}

// The user pointer is the instance's hash. An answer lasts some ticks.
static bool answer(void *user, void *context)
{
    side *it = context;
    uint64_t hash = (uint64_t)((uint64_t *)user - it->hashes);
    absorb(&hash, (hash + (uint64_t)it->tick) / 7);
    it->questions++;
    return hash >> 9 & 1;
}

static stance_item item_of(const stance_chart *chart, uint32_t kind, uint32_t index)
{
    stance_item item;
    ck_assert_int_eq(stance_chart_item(chart, kind, index, &item, sizeof item), STANCE_OK);
    return item;
}

static void open_side(side *it, const duel *of, uint32_t flags)
{
    stance_group_options options = {.size = sizeof options, .flags = flags, .context = it, .on_report = hear};
    *it = (side){.group = stance_group_create(of->chart, &options, NULL)};
    // The epoch of the deadlines changes in every duel.
    ck_assert_int_eq(stance_tick(it->group, (INT64_C(1) << EPOCH_BITS) - STANCE_SECOND / 2), STANCE_OK);
    for (int i = 0; i < CROWD; i++)
        ck_assert(stance_alive(stance_spawn(it->group, &it->hashes[i])));
    for (uint32_t i = 0; of->binds_predicates && i < stance_chart_count(of->chart, STANCE_ITEM_VALUE); i++)
        stance_bind_predicate(it->group, item_of(of->chart, STANCE_ITEM_VALUE, i).name, answer, it);
}

static stance_value any_value(duel *it, const stance_item *of)
{
    switch (of->type) {
    case STANCE_BOOL:
        return stance_bool(random_below(&it->random, 2));
    case STANCE_INT:
        return stance_int(random_below(&it->random, 9) - 2);
    case STANCE_FLOAT:
        return stance_float((float)(random_below(&it->random, 41) - 16) / 4);
    case STANCE_DURATION:
        return stance_duration(random_below(&it->random, 8) * (50 * STANCE_MILLISECOND));
    default:
        return stance_enum(item_of(it->chart, STANCE_ITEM_MEMBER,
                                   of->first + (uint32_t)random_below(&it->random, (int)of->count))
                               .id);
    }
}

// Floats creep on most ticks. Anything may jump now and then.
static void change_input(duel *it, const stance_item *input)
{
    bool bools[CROWD];
    int32_t ints[CROWD];
    float floats[CROWD];
    bool creeps = input->type == STANCE_FLOAT && random_chance(&it->random, 70);
    for (uint32_t slot = 0; slot < CROWD; slot++) {
        stance_instance plain = stance_instance_at(it->plain.group, slot);
        stance_value value;
        stance_get(plain, input->id, &value);
        if (random_chance(&it->random, 4))
            value = any_value(it, input);
        else if (creeps)
            value.as.real += it->drift[slot];
        stance_set(plain, input->id, &value);
        stance_set(stance_instance_at(it->sleepy.group, slot), input->id, &value);
        if (input->type > STANCE_FLOAT)
            stance_set(stance_instance_at(it->quick.group, slot), input->id, &value);
        bools[slot] = input->type == STANCE_BOOL && value.as.boolean;
        ints[slot] = value.as.integer;
        floats[slot] = value.as.real;
    }
    stance_status status =
        input->type == STANCE_BOOL  ? stance_set_bool_column(it->quick.group, input->id, 0, bools, CROWD, 0)
        : input->type == STANCE_INT ? stance_set_int_column(it->quick.group, input->id, 0, ints, CROWD, 0)
        : input->type == STANCE_FLOAT
            ? stance_set_float_column(it->quick.group, input->id, 0, floats, CROWD, 0)
            : STANCE_OK;
    ck_assert_int_eq(status, STANCE_OK);
}

static void send_event(duel *it, uint32_t slot, uint32_t index)
{
    stance_item event = item_of(it->chart, STANCE_ITEM_EVENT, index);
    stance_value arguments[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < event.count && i < MOST_ARGUMENTS; i++) {
        stance_item parameter = item_of(it->chart, STANCE_ITEM_PARAMETER, event.first + i);
        arguments[i] = any_value(it, &parameter);
    }
    for (const side *each = it->sides; each < it->sides + SIDES; each++)
        stance_send(stance_instance_at(each->group, slot), event.id, arguments, event.count);
}

static void absorb_poses(side *it)
{
    static stance_sample poses[CROWD * MOST_SAMPLES];
    size_t count = stance_group_pose(it->group, 0, CROWD, poses, sizeof poses / sizeof *poses, sizeof *poses);
    ck_assert_uint_le(count, sizeof poses / sizeof *poses);
    for (const stance_sample *sample = poses; sample < poses + count; sample++) {
        uint64_t words[sizeof *sample / sizeof(uint64_t)];
        memcpy(words, sample, sizeof words);
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            absorb(&it->hashes[sample->slot], words[i]);
    }
}

static unsigned char buffers[2][SNAPSHOT_CAPACITY];

// What a group has learnt is no part of a snapshot, so after a rollback it must make no difference.
static void assert_same_bytes(const duel *it, int tick)
{
    size_t sizes[2] = {0};
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(stance_group_snapshot(it->sides[i].group, buffers[i], SNAPSHOT_CAPACITY, &sizes[i],
                                               STANCE_SNAPSHOT_TRUSTED),
                         STANCE_OK);
    ck_assert_msg(sizes[0] == sizes[1] && memcmp(buffers[0], buffers[1], sizes[0]) == 0 &&
                      it->quick.questions == it->sleepy.questions,
                  "%s: the snapshots or the questions differ after tick %d", it->name, tick);
}

// False once the chart has looped.
static bool play_tick(duel *it, int tick)
{
    for (uint32_t i = 0; i < stance_chart_count(it->chart, STANCE_ITEM_VALUE); i++) {
        stance_item value = item_of(it->chart, STANCE_ITEM_VALUE, i);
        if (value.flags & (STANCE_IS_INPUT | (it->binds_predicates ? 0 : STANCE_IS_PREDICATE)))
            change_input(it, &value);
    }
    int events = (int)stance_chart_count(it->chart, STANCE_ITEM_EVENT);
    for (int sent = 0; events && sent < CROWD / 12; sent++)
        send_event(it, (uint32_t)random_below(&it->random, CROWD),
                   (uint32_t)random_below(&it->random, events));
    stance_time dt = stance_frames(random_chance(&it->random, 85) ? 1 : random_below(&it->random, 20), 60);
    stance_status statuses[SIDES];
    for (int i = 0; i < SIDES; i++) {
        it->sides[i].tick = tick;
        statuses[i] = stance_tick(it->sides[i].group, dt);
        absorb_poses(&it->sides[i]);
        ck_assert_msg(statuses[i] == statuses[0] &&
                          memcmp(it->sides[i].hashes, it->quick.hashes, sizeof it->quick.hashes) == 0,
                      "%s: tick %d differs on side %d", it->name, tick, i);
    }
    assert_same_bytes(it, tick);
    return statuses[0] == STANCE_OK;
}

static void assert_same_save(const duel *it, uint32_t slot)
{
    size_t sizes[2] = {0};
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(stance_save(stance_instance_at(it->sides[2 * i].group, slot), buffers[i],
                                     SNAPSHOT_CAPACITY, &sizes[i], 0),
                         STANCE_OK);
    ck_assert_msg(sizes[0] == sizes[1] && memcmp(buffers[0], buffers[1], sizes[0]) == 0,
                  "%s: slot %" PRIu32 " differs", it->name, slot);
}

// Returns what the quick side did.
static stance_stats fight(const char *name, const stance_chart *chart, int ticks, uint32_t flags)
{
    duel it = {.name = name, .chart = chart, .random = {stance_id_of(name)}};
    it.binds_predicates = random_chance(&it.random, 50);
    open_side(&it.quick, &it, flags);
    open_side(&it.sleepy, &it, GROUP_NO_SHORTCUTS | GROUP_NO_SIMD);
    open_side(&it.plain, &it, STANCE_GROUP_NO_SLEEP | GROUP_NO_SIMD);
    for (int i = 0; i < CROWD; i++)
        it.drift[i] = (float)(random_below(&it.random, 21) - 10) / 128;
    for (int tick = 0; tick < ticks && play_tick(&it, tick);)
        tick++;
    // An instance that never sleeps asks more, so its last answers may be newer.
    for (uint32_t slot = 0; slot < CROWD && !it.binds_predicates; slot += 7)
        assert_same_save(&it, slot);
    stance_stats stats;
    stance_group_stats(it.quick.group, &stats, sizeof stats);
    for (int i = 0; i < SIDES; i++)
        stance_group_destroy(it.sides[i].group);
    return stats;
}

static stance_stats fight_over_text(const char *name, const char *text, int ticks, uint32_t flags)
{
    stance_chart *chart = compile_valid_chart(text);
    stance_stats stats = fight(name, chart, ticks, flags);
    stance_chart_destroy(chart);
    return stats;
}

START_TEST(shipped_and_benchmark_charts_agree)
{
    const char *const patterns[] = {"charts/*.chart", "tests/bench/*.chart"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        for (const char *const *path = files_matching(patterns[i]); *path; path++)
            fight_over_text(*path, contents_of(*path, NULL), 150, i ? GROUP_NO_AVX2 : 0);
}
END_TEST

static void check_random_chart(random_case *it)
{
    fight(text_of("seed %" PRIu64, it->seed), it->chart, 30, it->seed % 4 ? 0 : GROUP_NO_AVX2);
}

START_TEST(random_charts_agree)
{
    for_random_cases(60, 0, check_random_chart);
}
END_TEST

// Without rates and blends, nearly every instant can be a reflex.
static void check_steady_chart(random_case *it)
{
    it->options.features &= ~(unsigned)(RANDOM_RATES | RANDOM_BLENDS | RANDOM_SMOOTH | RANDOM_RECKLESS);
    stance_chart *chart = compile_random_chart(&it->options);
    fight(text_of("steady seed %" PRIu64, it->seed), chart, 40, 0);
    stance_chart_destroy(chart);
}

START_TEST(random_parallel_charts_agree_on_reflexes)
{
    for_random_cases(40, RANDOM_PARALLEL | RANDOM_CLIPS | RANDOM_WHEN, check_steady_chart);
}
END_TEST

START_TEST(cruising_agrees_for_each_form_of_rate_and_blend)
{
    static const char *const plays[] = {
        "walk speed v",        "walk pace v", "walk speed 0.7 pace length(x, y)",
        "gait speed v pace x", "mix pace v",  "locked pace v",
        "plane speed v",       "sped",        "tiny speed v * 40",
        "once speed v",        "plain pace v"};
    for (size_t i = 0; i < sizeof plays / sizeof *plays; i++)
        fight_over_text(
            plays[i],
            text_of("input v, x, y: float; facing side by (x, y * 2) sectors 2; event go\n"
                    "clip walk, run 700ms loop frames 7 stride 1.5 { marker step at 0%%, 60%% }\n"
                    "clip side0, side1 300ms loop stride 2; clip plain 1s loop\n"
                    "clip tiny 3ms loop; clip once 400ms { window open 50ms..200ms }\n"
                    "blend side by side; blend gait by length(x, y) hysteresis 0.5 { walk at 1, side at 3 }\n"
                    "blend mix by v smooth { walk at 0, run at 2 }; blend locked by v lock { walk at 0, run "
                    "at 1 }\n"
                    "blend plane by (x, y) { walk at (0, 0), run at (2, 1) }\n"
                    "blend sped by v { walk at 0 speed 1, run at 2 speed 3 }\n"
                    "parallel chart c {\n"
                    "  layer one { state a { entry play %s; on go -> a } }\n"
                    "  layer two { weight v; entry play %s } }",
                    plays[i], plays[(i + 3) % (sizeof plays / sizeof *plays)]),
            30, 0);
}
END_TEST

// Values are multiples of 1/128, so that of (x, x) often equals `root`.
START_TEST(cruising_agrees_for_each_comparison_of_a_length)
{
    static const char *const tests[] = {"x) > root",  "x) >= root", "x) < root", "x) <= root",
                                        "x) == root", "y) > 2",     "y) > -1",   "y) < y"};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++)
        fight_over_text(tests[i],
                        text_of("input x, y: float; signal flip; const root = length(1, 1)\n"
                                "let far = length(x, %s\n"
                                "chart c { state a { when far -> b { emit flip } }\n"
                                "  state b { when not far -> a { emit flip } } }",
                                tests[i]),
                        40, 0);
}
END_TEST

START_TEST(a_large_chart_runs_mostly_on_reflexes)
{
    const char *text = contents_of("tests/bench/fighter.chart", NULL);
    stance_stats quick = fight_over_text("fighter", text, 300, 0),
                 plain = fight_over_text("fighter", text, 300, GROUP_NO_SHORTCUTS);
    ck_assert_uint_lt(quick.guard_searches, plain.guard_searches * 3 / 4);
}
END_TEST

START_TEST(a_small_chart_soon_runs_on_reflexes_alone)
{
    stance_stats stats = fight_over_text("character", contents_of("charts/character.chart", NULL), 600, 0);
    ck_assert_uint_gt(stats.wakes, 50ULL * CROWD);
    ck_assert_uint_lt(stats.guard_searches, stats.wakes / 4);
}
END_TEST

// The bools, comparisons and `in`s past the last bit fall back on pulses.
START_TEST(a_chart_with_more_tests_than_facts_agrees)
{
    const char *values = "", *regions = "";
    for (int i = 0; i < 14; i++) {
        values = text_of("%sinput b%d: bool\ninput x%d: float\n", values, i, i);
        regions = text_of(
            "%s layer r%d { state off { entry play idle; when b%d and x%d > 0 and not in(r%d.on) -> on }\n"
            "  state on { entry play hit speed abs(x%d); when finished or length(x0, x%d) > 6 and not b%d -> "
            "off } }\n",
            regions, i, i, i, (i + 1) % 14, i, i, i);
    }
    const char *text =
        text_of("%sclip idle 1s loop\nclip hit 200ms\nparallel chart many {\n%s}\n", values, regions);
    ck_assert_uint_gt(fight_over_text("many", text, 40, 0).wakes, 20ULL * CROWD);
}
END_TEST

// Lanes, events, causes and windows share bits and questions. The count makes questions give up.
START_TEST(a_chart_with_more_of_everything_than_bits_agrees)
{
    const char *items = "", *regions = "";
    for (int i = 0; i < 70; i++)
        items = text_of("%sevent e%d%s\nclip c%d 90ms { window w%d 20ms..70ms; marker m%d at 40ms }\n", items,
                        i, i % 9 ? "" : " buffer 150ms", i, i, i);
    for (int i = 0, e = 0; i < 7; i++, e += 9)
        regions = text_of(
            "%s region r%d { state rest { on e%d if not during(w%d) -> busy.past; every 70ms { count += 1 }\n"
            "    on e%d, e%d { raise e%d; play c%d fade 30ms } }\n"
            "  parallel busy { deep history past; on done -> rest { emit over }; on e%d -> rest\n"
            "    region one { state a { entry play c%d; on marker m%d -> z; after 200ms -> z }; final z }\n"
            "    region two { state a { when b or mod(count, 5) == 1 -> y }; state y { after 0s -> z }\n"
            "      final z } } }\n",
            regions, i, e, (e + 64) % 70, e + 1, (e + 33) % 70, (e + 9) % 63, e, (e + 66) % 70, e + 10,
            e + 10);
    const char *text =
        text_of("input b: bool; var count: int; signal over\n%sparallel chart many {\n%s}\n", items, regions);
    ck_assert_uint_lt(fight_over_text("everything", text, 60, 0).guard_searches,
                      fight_over_text("everything", text, 60, GROUP_NO_SHORTCUTS).guard_searches);
}
END_TEST

SUITE("fast paths", shipped_and_benchmark_charts_agree, random_charts_agree,
      random_parallel_charts_agree_on_reflexes, cruising_agrees_for_each_form_of_rate_and_blend,
      cruising_agrees_for_each_comparison_of_a_length, a_large_chart_runs_mostly_on_reflexes,
      a_small_chart_soon_runs_on_reflexes_alone, a_chart_with_more_tests_than_facts_agrees,
      a_chart_with_more_of_everything_than_bits_agrees)
