// An instance in a crowd does just what it does alone and awake, whatever its group caches or skips.
#include "runtime/test_flags.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <string.h>

// More actors than fit one vector scan, and not a multiple of one.
enum { ACTORS = 43, ROUNDS = 40, SCRIPTS = 5, REPORT_BATCH = 7, SNAPSHOT_CAPACITY = 1 << 20 };

typedef enum { BY_SETTERS, BY_COLUMNS, BY_PREDICATES } input_way;

static const char *const input_names[] = {"a", "b", "p", "x", "y", "n", "span", "held"};

enum { INPUT_COUNT = sizeof input_names / sizeof *input_names, PREDICATE_INPUT = 2 };

// The life of one instance. It is the instance's user pointer.
typedef struct life {
    int first_round, last_round;
    const random_script *script;
    int step;
    random_source random;
    stance_instance instance;
    stance_value inputs[INPUT_COUNT];
    transcript log;
} life;

typedef struct production {
    const random_case *it;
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
    transcript_add_report(&((life *)report->user)->log, report);
}

static bool answer(void *user, void *context)
{
    (void)context;
    return ((life *)user)->inputs[PREDICATE_INPUT].as.boolean;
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
    for (int i = 0; i < INPUT_COUNT; i++)
        stance_get(actor->instance, stance_id_of(input_names[i]), &actor->inputs[i]);
}

static void carry_out(const production *stage, life *actor, const random_step *step)
{
    int input = 0;
    while (input < INPUT_COUNT && strcmp(input_names[input], step->name) != 0)
        input++;
    if (step->kind == RANDOM_SET)
        actor->inputs[input] = random_value_for_game(step->values[0]);
    bool is_polled = stage->way == BY_PREDICATES && input == PREDICATE_INPUT;
    if (step->kind == RANDOM_SEND || (stage->way != BY_COLUMNS && !is_polled))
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

static stance_status set_column(const production *stage, stance_id input, uint32_t type,
                                const stance_value *rows, size_t count)
{
    bool packed[ACTORS];
    switch (type) {
    case STANCE_BOOL:
        if (stage->it->seed % 2)
            return stance_set_bool_column(stage->group, input, 0, &rows->as.boolean, count, sizeof *rows);
        for (size_t i = 0; i < ACTORS; i++)
            packed[i] = rows[i].as.boolean;
        return stance_set_bool_column(stage->group, input, 0, packed, count, 0);
    case STANCE_INT:
        return stance_set_int_column(stage->group, input, 0, &rows->as.integer, count, sizeof *rows);
    case STANCE_FLOAT:
        return stance_set_float_column(stage->group, input, 0, &rows->as.real, count, sizeof *rows);
    case STANCE_DURATION:
        return stance_set_duration_column(stage->group, input, 0, &rows->as.duration, count, sizeof *rows);
    default:
        return stance_set_enum_column(stage->group, input, 0, &rows->as.member, count, sizeof *rows);
    }
}

static void set_columns(const production *stage)
{
    stance_stats stats;
    require(stage, stance_group_stats(stage->group, &stats, sizeof stats));
    for (int input = 0; input < INPUT_COUNT; input++) {
        stance_id id = stance_id_of(input_names[input]);
        stance_item item;
        uint32_t index = stance_chart_find(stage->it->chart, STANCE_ITEM_VALUE, id);
        if (stance_chart_item(stage->it->chart, STANCE_ITEM_VALUE, index, &item, sizeof item) != STANCE_OK)
            continue;
        stance_value rows[ACTORS] = {0};
        for (const life *it = stage->actors; it < stage->actors + stage->actor_count; it++) {
            if (stance_alive(it->instance))
                rows[it->instance.slot] = it->inputs[input];
        }
        require(stage, set_column(stage, id, item.type, rows, stats.slots));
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
    if (stage->way == BY_PREDICATES)
        require(stage, stance_bind_predicate(stage->group, input_names[PREDICATE_INPUT], answer, NULL));
    for (int i = 0; i < stage->actor_count; i++)
        transcript_open(&stage->actors[i].log);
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
    static const uint32_t flags[] = {0, 0, GROUP_NO_AVX2, GROUP_NO_SIMD};
    static const uint32_t reports[] = {STANCE_REPORTS_DEFAULT, STANCE_REPORTS_DEFAULT, PLAYER_EVERY_REPORT,
                                       STANCE_REPORTS(STANCE_REPORT_PLAY), STANCE_REPORTS_NONE};
    it->random = random_stream(it->random.state, way);
    random_script scripts[SCRIPTS];
    for (int i = 0; i < SCRIPTS; i++)
        scripts[i] = random_script_for(&it->options, (uint64_t)i);
    life together[ACTORS], apart[ACTORS];
    for (int i = 0; i < ACTORS; i++)
        together[i] = apart[i] = cast_actor(&it->random, scripts);

    production crowd = {.it = it,
                        .way = way,
                        .options.size = sizeof crowd.options,
                        .actors = together,
                        .actor_count = ACTORS};
    crowd.ticks_each_alone = random_chance(&it->random, 20);
    crowd.options.flags = RANDOM_ITEM(&it->random, flags);
    crowd.options.reports = RANDOM_ITEM(&it->random, reports);
    crowd.options.on_report = random_chance(&it->random, 50) ? hear : NULL;
    crowd.rolls_back = !crowd.options.on_report && random_chance(&it->random, 50);
    play(&crowd);
    for (int i = 0; i < ACTORS; i++) {
        production solo = {
            .it = it, .way = BY_SETTERS, .options = crowd.options, .actors = &apart[i], .actor_count = 1};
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
    for_random_cases(40, 0, check_setters);
}
END_TEST

START_TEST(crowd_fed_by_columns_acts_like_each_instance_alone)
{
    for_random_cases(40, RANDOM_WHEN, check_columns);
}
END_TEST

START_TEST(crowd_fed_by_predicates_acts_like_each_instance_alone)
{
    for_random_cases(40, RANDOM_WHEN | RANDOM_CLIPS, check_predicates);
}
END_TEST

SUITE("crowds", crowd_fed_by_setters_acts_like_each_instance_alone,
      crowd_fed_by_columns_acts_like_each_instance_alone,
      crowd_fed_by_predicates_acts_like_each_instance_alone)
