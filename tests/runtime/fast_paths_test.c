// Sleeping, reflexes, routes, cruising and vector loops give what the plain code gives, over runs long and
// crowded enough for each of them to be taken again and again.
#include "runtime/test_flags.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <string.h>

// Two whole blocks of a vector loop, and a part of one.
enum { CROWD = 139, MOST_SAMPLES = 32, MOST_ARGUMENTS = 8, SNAPSHOT_CAPACITY = 1 << 14 };

typedef struct {
    stance_group *group;
    uint64_t hashes[CROWD];
} side;

typedef struct {
    const char *name;
    const stance_chart *chart;
    side quick, plain;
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

static void open_side(side *it, const stance_chart *chart, uint32_t flags)
{
    stance_group_options options = {.size = sizeof options, .flags = flags, .context = it, .on_report = hear};
    *it = (side){.group = stance_group_create(chart, &options, NULL)};
    for (int i = 0; i < CROWD; i++)
        ck_assert(stance_alive(stance_spawn(it->group, NULL)));
}

static stance_item item_of(const stance_chart *chart, uint32_t kind, uint32_t index)
{
    stance_item item;
    ck_assert_int_eq(stance_chart_item(chart, kind, index, &item, sizeof item), STANCE_OK);
    return item;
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
    stance_send(stance_instance_at(it->quick.group, slot), event.id, arguments, event.count);
    stance_send(stance_instance_at(it->plain.group, slot), event.id, arguments, event.count);
}

static void absorb_poses(side *it)
{
    for (uint32_t slot = 0; slot < CROWD; slot++) {
        stance_sample pose[MOST_SAMPLES];
        size_t count = stance_pose(stance_instance_at(it->group, slot), pose, MOST_SAMPLES, sizeof *pose);
        for (size_t i = 0; i < count && i < MOST_SAMPLES; i++) {
            absorb(&it->hashes[slot], pose[i].clip + (uint64_t)pose[i].time + pose[i].frame + pose[i].cycles);
            absorb_real(&it->hashes[slot], pose[i].weight + pose[i].rate);
        }
    }
}

// False once the chart has looped.
static bool play_tick(duel *it, int tick)
{
    for (uint32_t i = 0; i < stance_chart_count(it->chart, STANCE_ITEM_VALUE); i++) {
        stance_item value = item_of(it->chart, STANCE_ITEM_VALUE, i);
        if (value.flags & (STANCE_IS_INPUT | STANCE_IS_PREDICATE))
            change_input(it, &value);
    }
    int events = (int)stance_chart_count(it->chart, STANCE_ITEM_EVENT);
    for (int sent = 0; events && sent < CROWD / 12; sent++)
        send_event(it, (uint32_t)random_below(&it->random, CROWD),
                   (uint32_t)random_below(&it->random, events));
    stance_time dt = stance_frames(random_chance(&it->random, 85) ? 1 : random_below(&it->random, 20), 60);
    stance_status status = stance_tick(it->plain.group, dt);
    ck_assert_int_eq(stance_tick(it->quick.group, dt), status);
    absorb_poses(&it->quick);
    absorb_poses(&it->plain);
    ck_assert_msg(memcmp(it->quick.hashes, it->plain.hashes, sizeof it->plain.hashes) == 0,
                  "%s: tick %d differs", it->name, tick);
    return status == STANCE_OK;
}

static void assert_same_state(const duel *it, uint32_t slot)
{
    unsigned char quick[SNAPSHOT_CAPACITY], plain[SNAPSHOT_CAPACITY];
    size_t quick_size = 0, plain_size = 0;
    ck_assert_int_eq(
        stance_save(stance_instance_at(it->quick.group, slot), quick, sizeof quick, &quick_size, 0),
        STANCE_OK);
    ck_assert_int_eq(
        stance_save(stance_instance_at(it->plain.group, slot), plain, sizeof plain, &plain_size, 0),
        STANCE_OK);
    ck_assert_msg(quick_size == plain_size && memcmp(quick, plain, plain_size) == 0,
                  "%s: slot %" PRIu32 " differs", it->name, slot);
}

// Returns what the quick side did.
static stance_stats fight(const char *name, const stance_chart *chart, int ticks, uint32_t flags)
{
    duel it = {.name = name, .chart = chart, .random = {stance_id_of(name)}};
    open_side(&it.quick, chart, flags);
    open_side(&it.plain, chart, STANCE_GROUP_NO_SLEEP | GROUP_NO_SIMD);
    for (int i = 0; i < CROWD; i++)
        it.drift[i] = (float)(random_below(&it.random, 21) - 10) / 128;
    for (int tick = 0; tick < ticks && play_tick(&it, tick);)
        tick++;
    for (uint32_t slot = 0; slot < CROWD; slot += 7)
        assert_same_state(&it, slot);
    stance_stats stats;
    stance_group_stats(it.quick.group, &stats, sizeof stats);
    stance_group_destroy(it.quick.group);
    stance_group_destroy(it.plain.group);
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

SUITE("fast paths", shipped_and_benchmark_charts_agree, random_charts_agree,
      a_small_chart_soon_runs_on_reflexes_alone, a_chart_with_more_tests_than_facts_agrees)
