// An instance in a crowd does just what it does alone and awake, whatever its group caches or skips.
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stance/compiler.h>

// More actors than fit one vector scan, and not a multiple of one.
enum {
    ACTORS = 43,
    ROUNDS = 40,
    SCRIPTS = 5,
    REPORT_BATCH = 7,
    MAX_VALUES = 64,
    SNAPSHOT_CAPACITY = 1 << 20
};

typedef enum { BY_SETTERS, BY_COLUMNS, BY_PREDICATES } input_way;

// The life of one instance. It is the instance's user pointer.
typedef struct life {
    int first_round, last_round;
    const random_script *script;
    int step;
    random_source random;
    stance_instance instance;
    stance_value values[MAX_VALUES]; // as the game has them, by their place in the chart
    transcript log;
} life;

typedef struct production {
    const random_case *it;
    stance_item *values;
    uint32_t value_count;
    input_way way;
    bool ticks_each_alone;
    bool rolls_back;
    stance_group_options options;
    stance_group *group;
    life *actors;
    int actor_count;
} production;

static void hear(const stance_report *report, void *context)
{
    (void)context;
    transcript_add_report(report, &((life *)report->user)->log);
}

// The context is the predicate's item.
static bool answer(void *user, void *context)
{
    return ((life *)user)->values[((const stance_item *)context)->index].as.boolean;
}

static void require(const production *stage, stance_status status)
{
    if (status != STANCE_OK && status != STANCE_ERROR_LOOP)
        ck_abort_msg("seed %" PRIu64 ": %s", stage->it->seed, stance_status_message(status));
}

static void read_reports(const production *stage)
{
    stance_report reports[REPORT_BATCH];
    for (size_t count; (count = stance_read_reports(stage->group, reports, REPORT_BATCH, sizeof *reports));) {
        for (size_t i = 0; i < count; i++)
            hear(&reports[i], NULL);
    }
}

static void spawn(const production *stage, life *actor)
{
    actor->instance = stance_spawn(stage->group, actor);
    require(stage, stance_set_seed(actor->instance, actor->random.state));
    for (uint32_t i = 0; i < stage->value_count; i++)
        require(stage, stance_get(actor->instance, stage->values[i].id, &actor->values[i]));
}

static void carry_out(const production *stage, life *actor, const random_step *step)
{
    if (step->kind == RANDOM_SET && step->id) {
        uint32_t index = stance_chart_find(stage->it->chart, STANCE_ITEM_VALUE, step->id);
        actor->values[index] = step->values[0];
        bool is_asked = stage->way == BY_PREDICATES && (stage->values[index].flags & STANCE_IS_PREDICATE);
        if (is_asked || stage->way == BY_COLUMNS)
            return;
    }
    require(stage, random_apply(actor->instance, step));
}

// Most rounds an actor is left in peace, so that it can sleep.
static void act(const production *stage, life *actor)
{
    static const float scales[] = {0, 0.5F, 1, 1, 1, 2, 0.37F};
    if (random_chance(&actor->random, 3))
        require(stage, stance_set_time_scale(actor->instance, RANDOM_ITEM(&actor->random, scales)));
    if (random_chance(&actor->random, 40))
        return;
    for (const random_step *step; (step = &actor->script->steps[actor->step++])->kind != RANDOM_TICK;)
        carry_out(stage, actor, step);
    actor->step %= actor->script->count;
}

static void set_column(const production *stage, const stance_item *input, size_t slots)
{
    stance_value rows[ACTORS] = {0};
    bool packed_bools[ACTORS] = {0};
    int32_t packed_words[ACTORS] = {0};
    for (const life *it = stage->actors; it < stage->actors + stage->actor_count; it++) {
        if (!stance_alive(it->instance))
            continue;
        const stance_value *value = &it->values[input->index];
        rows[it->instance.slot] = *value;
        packed_bools[it->instance.slot] = input->type == STANCE_BOOL && value->as.boolean;
        packed_words[it->instance.slot] = value->as.integer;
    }
    const void *packed = input->type == STANCE_BOOL ? (const void *)packed_bools : packed_words;
    if (stage->it->seed % 2 && input->type <= STANCE_FLOAT)
        require(stage, set_column_of_type(stage->group, input, 0, packed, slots, 0));
    else
        require(stage, set_column_of_type(stage->group, input, 0, &rows->as, slots, sizeof *rows));
}

static void set_columns(const production *stage)
{
    stance_stats stats;
    require(stage, stance_group_stats(stage->group, &stats, sizeof stats));
    for (const stance_item *value = stage->values; value < stage->values + stage->value_count; value++) {
        if (value->flags & (STANCE_IS_INPUT | STANCE_IS_PREDICATE))
            set_column(stage, value, stats.slots);
    }
}

// Runs ahead unheard, and comes back.
static void roll_back(const production *stage, uint32_t flags)
{
    static unsigned char bytes[SNAPSHOT_CAPACITY];
    size_t size;
    stance_report unheard;
    require(stage, stance_group_snapshot(stage->group, bytes, sizeof bytes, &size, flags));
    require(stage, stance_tick(stage->group, 300 * STANCE_MILLISECOND));
    while (stance_read_reports(stage->group, &unheard, 1, sizeof unheard))
        continue;
    require(stage, stance_group_restore(stage->group, bytes, size, flags));
}

static void tick(const production *stage, stance_time length)
{
    if (!stage->ticks_each_alone)
        require(stage, stance_tick(stage->group, length));
    for (const life *it = stage->actors; it < stage->actors + stage->actor_count; it++) {
        read_reports(stage);
        if (stage->ticks_each_alone && stance_alive(it->instance))
            require(stage, stance_tick_instance(it->instance, length));
    }
    read_reports(stage);
}

static void play_round(const production *stage, int round, stance_time length)
{
    life *end = stage->actors + stage->actor_count;
    for (life *it = stage->actors; it < end; it++) {
        if (round == it->first_round)
            spawn(stage, it);
        if (stance_alive(it->instance))
            act(stage, it);
    }
    if (stage->way == BY_COLUMNS)
        set_columns(stage);
    if (stage->rolls_back && round % 5 == 0)
        roll_back(stage, round % 2 ? STANCE_SNAPSHOT_TRUSTED : 0);
    tick(stage, length);
    for (life *it = stage->actors; it < end; it++) {
        if (stance_alive(it->instance))
            transcript_add_state(&it->log, it->instance);
        if (round == it->last_round)
            require(stage, stance_despawn(it->instance));
        read_reports(stage);
    }
}

static void play(production *stage)
{
    static const int milliseconds[] = {0, 10, 25, 25, 50, 50, 100, 250};
    random_source random = stage->it->random;
    stage->group = stance_group_create(stage->it->chart, &stage->options, NULL);
    for (stance_item *value = stage->values; value < stage->values + stage->value_count; value++) {
        if (stage->way == BY_PREDICATES && (value->flags & STANCE_IS_PREDICATE))
            require(stage, stance_bind_predicate(stage->group, value->name, answer, value));
    }
    for (int i = 0; i < stage->actor_count; i++) {
        transcript_open(&stage->actors[i].log);
        stage->actors[i].log.ignores_predicates = true;
    }
    for (int round = 0; round < ROUNDS; round++)
        play_round(stage, round, RANDOM_ITEM(&random, milliseconds) * STANCE_MILLISECOND);
    stance_group_destroy(stage->group);
}

static life cast_actor(random_source *random, const random_script *scripts)
{
    life actor = {.script = &scripts[random_below(random, SCRIPTS)], .last_round = ROUNDS - 1};
    actor.random.state = random_next(random);
    if (random_chance(random, 40))
        actor.first_round = random_below(random, ROUNDS);
    if (random_chance(random, 40))
        actor.last_round = actor.first_round + random_below(random, ROUNDS - actor.first_round);
    return actor;
}

static void check_crowd(random_case *it, input_way way)
{
    stance_item values[MAX_VALUES];
    uint32_t value_count = stance_chart_count(it->chart, STANCE_ITEM_VALUE);
    ck_assert_uint_le(value_count, MAX_VALUES);
    for (uint32_t i = 0; i < value_count; i++)
        values[i] = chart_item_at(it->chart, STANCE_ITEM_VALUE, i);
    it->random = random_stream(it->random.state, way);
    random_script scripts[SCRIPTS];
    for (int i = 0; i < SCRIPTS; i++)
        scripts[i] =
            random_script_for(it->chart, random_next(&it->random), i % 2 ? RANDOM_DRIFTING : RANDOM_ROUND);
    life together[ACTORS], apart[ACTORS];
    for (int i = 0; i < ACTORS; i++)
        together[i] = apart[i] = cast_actor(&it->random, scripts);

    production crowd = {.it = it,
                        .values = values,
                        .value_count = value_count,
                        .way = way,
                        .options.size = sizeof crowd.options,
                        .actors = together,
                        .actor_count = ACTORS};
    crowd.ticks_each_alone = random_chance(&it->random, 20);
    crowd.options.reports = random_report_kinds(&it->random);
    crowd.options.on_report = random_chance(&it->random, 50) ? hear : NULL;
    crowd.rolls_back = !crowd.options.on_report && random_chance(&it->random, 50);
    play(&crowd);
    for (int i = 0; i < ACTORS; i++) {
        production solo = {.it = it,
                           .values = values,
                           .value_count = value_count,
                           .way = BY_SETTERS,
                           .options = crowd.options,
                           .actors = &apart[i],
                           .actor_count = 1};
        solo.options.flags = STANCE_GROUP_NO_SLEEP;
        play(&solo);
        assert_same_log(it->seed, transcript_text(&apart[i].log), transcript_text(&together[i].log));
        transcript_close(&apart[i].log);
        transcript_close(&together[i].log);
    }
}

static void check_setters(random_case *it)
{
    check_crowd(it, BY_SETTERS);
}

static void check_columns(random_case *it)
{
    check_crowd(it, BY_COLUMNS);
}

static void check_predicates(random_case *it)
{
    check_crowd(it, BY_PREDICATES);
}

START_TEST(crowd_fed_by_setters_acts_like_each_instance_alone)
{
    for_random_cases(25, 0, check_setters);
}
END_TEST

START_TEST(crowd_fed_by_columns_acts_like_each_instance_alone)
{
    for_random_cases(25, RANDOM_WHEN, check_columns);
}
END_TEST

START_TEST(crowd_fed_by_predicates_acts_like_each_instance_alone)
{
    for_random_cases(25, RANDOM_WHEN | RANDOM_CLIPS, check_predicates);
}
END_TEST

static void check_each_way(stance_chart *chart)
{
    ck_assert_ptr_nonnull(chart);
    random_case it = {.chart = chart};
    for (input_way way = BY_SETTERS; way <= BY_PREDICATES; way++) {
        it.seed = 1 + (uint64_t)way;
        it.random = random_stream(it.seed, 0);
        check_crowd(&it, way);
    }
    stance_chart_destroy(chart);
}

START_TEST(crowds_of_the_shipped_and_benchmark_charts_act_like_each_instance_alone)
{
    const char *const patterns[] = {"charts/*.chart", "tests/bench/*.chart"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        for (const char *const *path = files_matching(patterns[i]); *path; path++)
            check_each_way(stance_compile_file(*path, NULL, NULL));
    }
}
END_TEST

START_TEST(crowd_acts_alike_with_more_conditions_than_a_word_has_bits)
{
    const char *values = "", *regions = "";
    for (int i = 0; i < 24; i++) {
        values = text_of("%sinput b%d: bool\ninput x%d: float\n", values, i, i);
        regions = text_of(
            "%s layer r%d { state off { entry play idle; when b%d and x%d > 0 and not in(r%d.on) -> on }\n"
            "  state on { entry play hit speed abs(x%d); when finished or length(x0, x%d) > 2 and not b%d -> "
            "off } }\n",
            regions, i, i, i, (i + 1) % 24, i, i, i);
    }
    check_each_way(compile_valid_chart(
        text_of("%sclip idle 1s loop\nclip hit 200ms\nparallel chart many {\n%s}\n", values, regions)));
}
END_TEST

START_TEST(crowd_acts_alike_with_more_events_and_windows_than_a_word_has_bits)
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
    check_each_way(compile_valid_chart(text_of(
        "input b: bool; var count: int; signal over\n%sparallel chart many {\n%s}\n", items, regions)));
}
END_TEST

SUITE("crowds", crowd_fed_by_setters_acts_like_each_instance_alone,
      crowd_fed_by_columns_acts_like_each_instance_alone,
      crowd_fed_by_predicates_acts_like_each_instance_alone,
      crowds_of_the_shipped_and_benchmark_charts_act_like_each_instance_alone,
      crowd_acts_alike_with_more_conditions_than_a_word_has_bits,
      crowd_acts_alike_with_more_events_and_windows_than_a_word_has_bits)
