// Holds the verifier's claims about random charts against runs on the real runtime.
//
// VERIFY_SEEDS, VERIFY_FIRST_SEED, VERIFY_BUDGET (milliseconds), VERIFY_SIZE (states) and VERIFY_FEATURES
// change what is tried. With VERIFY_SEEDS the counts of each verdict are printed.
#include "scenario/scenario.h"
#include "support/random_chart.h"
#include "support/random_script.h"
#include "support/suite.h"
#include "verify/script.h"
#include "verify/verify.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIAL_WORK = 1000000, GENERATED_SCRIPTS = 4, USUAL_SEEDS = 100, USUAL_SIZE = 8, USUAL_BUDGET = 150 };
enum { DENIAL_BUDGET = 30, SKETCH_BUDGET = 10 };

typedef struct {
    arena memory;
    uint64_t seed;
    const char *text;
    compilation compiled;
    scenario_chart chart;
    chart_shape shape;
    effort work;
    script_player player;
    game_script script;
} subject;

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 0) : usual;
}

static random_options options_for(uint64_t number)
{
    random_options options = random_options_for(setting("VERIFY_FIRST_SEED", 1) + number);
    options.features &= (unsigned)setting("VERIFY_FEATURES", RANDOM_EVERYTHING);
    options.size = (int)lesser(options.size, (int64_t)setting("VERIFY_SIZE", USUAL_SIZE));
    return options;
}

static void open_subject(subject *it, const random_options *options, const char *claim)
{
    *it = (subject){.seed = options->seed, .work = {0, TRIAL_WORK}};
    char *text = random_chart(options);
    diagnostics problems = {.memory = &it->memory};
    it->text = arena_format(&it->memory, "%s\n%s\n", text, claim);
    free(text);
    ck_assert_msg(compile_bytes(&it->memory, "random.chart", it->text, strlen(it->text),
                                &(compile_options){.goal = COMPILE_TABLE}, &problems, &it->compiled),
                  "seed %d: %s in %s", (int)it->seed, problems.items[0]->message, claim);
    ck_assert(scenario_chart_adopt(&it->chart, &it->memory, &it->compiled, &problems));
    ck_assert(shape_chart(&it->shape, &it->memory, it->compiled.table));
    ck_assert(player_start(&it->player, &it->memory, &it->shape, it->chart.loaded, &it->work));
}

static void close_subject(subject *it)
{
    player_stop(&it->player);
    scenario_chart_close(&it->chart);
    arena_free(&it->memory);
}

// Prints the chart and the run, which are too long for a failure's message.
static void refute_if(subject *it, bool is_refuted, const char *claim, const char *scenario)
{
    if (is_refuted)
        fprintf(stderr, "%s\n-- scenario\n%s\n", it->text, scenario);
    ck_assert_msg(!is_refuted, "seed %d: %s", (int)it->seed, claim);
}

// Returns whether it broke a `never` line or looped.
static bool scenario_fails(subject *it, const char *scenario, buffer *trace)
{
    diagnostics problems = {.memory = &it->memory};
    const source *text = source_create(&it->memory, "found.scenario", scenario, strlen(scenario));
    scenario_outcome outcome =
        scenario_run(&it->memory, &it->chart, text, &(scenario_options){.trace = trace}, &problems).outcome;
    refute_if(it, outcome == SCENARIO_REJECTED, "a scenario is rejected", scenario);
    return problems.count && (problems.items[0]->code == CODE_NEVER || problems.items[0]->code == CODE_LOOP);
}

static void check_against_scenario(subject *it, const verify_result *result, const char *scenario)
{
    buffer trace = {.memory = &it->memory};
    bool fails = scenario_fails(it, scenario, &trace);
    refute_if(it, fails && result->verdict == VERIFY_HOLDS, "a run fails where the chart was said to hold",
              scenario);
    for (uint32_t i = 1; !fails && i < it->compiled.table->count[TABLE_STATES]; i++) {
        buffer line = {.memory = &it->memory};
        if (!result->is_unreached[i])
            continue;
        buffer_add(&line, " enter ");
        model_add_path(&line, it->compiled.model, it->compiled.model->numbered_states.items[i]);
        buffer_add_char(&line, '\n');
        refute_if(it, strstr(buffer_text(&trace), buffer_text(&line)) != NULL,
                  "a run enters an unreached state", scenario);
    }
}

static const char *text_of_script(subject *it)
{
    buffer text = {.memory = &it->memory};
    script_write(&text, it->compiled.table, &it->script);
    return buffer_text(&text);
}

static void check_against_trials(subject *it, const verify_result *result)
{
    dice cup = {it->seed};
    while (!is_spent(&it->work)) {
        play_trial(&it->player, &cup, NULL, &it->script);
        run_fault fault = it->player.fault;
        bool is_refuted = (fault.kind && result->verdict == VERIFY_HOLDS) ||
                          (fault.kind == FAULT_NEVER && result->is_proved[fault.item]);
        for (uint32_t i = 0; !fault.kind && i < it->compiled.table->count[TABLE_STATES]; i++)
            is_refuted |= result->is_unreached[i] && stance_in(it->player.instance, it->player.state_ids[i]);
        if (is_refuted)
            refute_if(it, true, "a trial run contradicts a claim", text_of_script(it));
    }
}

static verify_result verify_subject(subject *it, verify_options options)
{
    diagnostics problems = {.memory = &it->memory};
    options.budget = setting("VERIFY_BUDGET", options.budget);
    verify_result result = verify_chart(&it->memory, &it->compiled, &options, &problems);
    ck_assert(!it->memory.failed);
    if (result.verdict == VERIFY_VIOLATED)
        refute_if(it, !scenario_fails(it, result.scenario, NULL), "the counterexample does not replay",
                  result.scenario);
    if (result.verdict == VERIFY_UNKNOWN && getenv("VERIFY_SEEDS") && !options.only_sketches)
        fprintf(stderr, "seed %d: %s", (int)it->seed, result.summary);
    return result;
}

static void check_share_decided(const uint64_t *counts, uint64_t percent)
{
    uint64_t decided = counts[VERIFY_HOLDS] + counts[VERIFY_VIOLATED];
    if (getenv("VERIFY_SEEDS"))
        fprintf(stderr, "%d hold, %d violated, %d unknown\n", (int)counts[VERIFY_HOLDS],
                (int)counts[VERIFY_VIOLATED], (int)counts[VERIFY_UNKNOWN]);
    ck_assert_uint_ge(100 * decided, percent * (decided + counts[VERIFY_UNKNOWN]));
}

static void check_verdicts(unsigned needed, verify_options how, uint64_t percent_decided)
{
    uint64_t counts[VERIFY_VIOLATED + 1] = {0};
    for (uint64_t i = 0; i < setting("VERIFY_SEEDS", USUAL_SEEDS); i++) {
        subject it;
        random_options options = options_for(i);
        options.features |= needed;
        open_subject(&it, &options, "");
        verify_result result = verify_subject(&it, how);
        counts[result.verdict]++;
        for (uint64_t k = 0; k < GENERATED_SCRIPTS; k++) {
            random_script script =
                random_script_for(it.chart.loaded, it.seed * GENERATED_SCRIPTS + k, RANDOM_ROUND);
            char *scenario = random_scenario(&script);
            check_against_scenario(&it, &result, scenario);
            free(scenario);
        }
        check_against_trials(&it, &result);
        close_subject(&it);
    }
    check_share_decided(counts, percent_decided);
}

// The floor is for a budget that is a small part of the default.
START_TEST(no_run_contradicts_a_verdict_and_nine_charts_in_ten_are_decided)
{
    check_verdicts(RANDOM_NEVER, (verify_options){.budget = USUAL_BUDGET}, 90);
}
END_TEST

START_TEST(no_run_contradicts_a_sketch_of_a_chart_that_may_well_loop)
{
    check_verdicts(RANDOM_RECKLESS, (verify_options){.budget = SKETCH_BUDGET, .only_sketches = true}, 50);
}
END_TEST

static void add_fact(buffer *claim, dice *cup, bool is_true, const char *query, const char *name)
{
    if (roll(cup, 3))
        buffer_format(claim, " and %s%s(%s)", is_true ? "" : "not ", query, name);
}

static void add_value(subject *it, buffer *claim, uint32_t index)
{
    const table *t = it->compiled.table;
    table_type type = t->values[index].type;
    stance_value value;
    ck_assert_int_eq(stance_get(it->player.instance, it->player.value_ids[index], &value), STANCE_OK);
    int64_t key = type == STANCE_BOOL    ? value.as.boolean
                  : type == STANCE_INT   ? value.as.integer
                  : type == STANCE_FLOAT ? key_of_float(value.as.real)
                                         : value.as.duration;
    if (type >= STANCE_ENUM)
        return;
    buffer_format(claim, " and %s == (", table_name(t, t->values[index].name));
    script_write_value(claim, t, type, key);
    buffer_add_char(claim, ')');
}

// A `never` line that says much of what is true at the end of the run just played.
static const char *claim_against_the_run(subject *it, dice *cup)
{
    const table *t = it->compiled.table;
    stance_instance instance = it->player.instance;
    buffer claim = {.memory = &it->memory};
    buffer_add(&claim, "never true");
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        buffer path = {.memory = &it->memory};
        buffer_format(&path, "%s.", table_name(t, t->states[0].name));
        model_add_path(&path, it->compiled.model, it->compiled.model->numbered_states.items[i]);
        if (stance_in(instance, it->player.state_ids[i]))
            add_fact(&claim, cup, true, "in", buffer_text(&path));
    }
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (roll(cup, 2))
            add_value(it, &claim, i);
    for (uint32_t i = 0; i < t->count[TABLE_LAYERS]; i++)
        add_fact(&claim, cup, stance_finished(instance, stance_id_of(table_name(t, t->layers[i].name))),
                 "finished", table_name(t, t->layers[i].name));
    for (uint32_t i = 0; i < t->count[TABLE_WINDOWS]; i++)
        add_fact(&claim, cup, stance_during(instance, stance_id_of(table_name(t, t->windows[i].name))),
                 "during", table_name(t, t->windows[i].name));
    for (uint32_t i = 0; i < table_motion_count(t); i++)
        if (stance_playing(instance, stance_id_of(table_motion_name(t, i))))
            add_fact(&claim, cup, true, "playing", table_motion_name(t, i));
    if (stance_clock(instance) < 2 * STANCE_SECOND && roll(cup, 2)) {
        for (int side = 0; side < 2; side++) {
            buffer_add(&claim, side ? " and elapsed <= " : " and elapsed >= ");
            script_write_value(&claim, t, STANCE_DURATION, stance_elapsed(instance, it->player.state_ids[0]));
        }
    }
    return buffer_text(&claim);
}

static void check_denials(verify_options how)
{
    uint64_t counts[VERIFY_VIOLATED + 1] = {0};
    for (uint64_t i = 0; i < setting("VERIFY_SEEDS", USUAL_SEEDS); i++) {
        subject plain, claimed;
        random_options options = options_for(i);
        dice cup = {options.seed};
        options.features &= ~(unsigned)(RANDOM_NEVER | RANDOM_RECKLESS);
        open_subject(&plain, &options, "");
        play_trial(&plain.player, &cup, NULL, &plain.script);
        if (!plain.player.fault.kind) {
            open_subject(&claimed, &options, claim_against_the_run(&plain, &cup));
            verify_result result = verify_subject(&claimed, how);
            counts[result.verdict]++;
            refute_if(&claimed, result.is_proved[0], "a line is proved that this run breaks",
                      text_of_script(&plain));
            close_subject(&claimed);
        }
        close_subject(&plain);
    }
    check_share_decided(counts, 50);
}

START_TEST(what_a_run_has_done_is_never_proved_impossible)
{
    check_denials((verify_options){.budget = DENIAL_BUDGET});
}
END_TEST

START_TEST(what_a_run_has_done_is_never_proved_impossible_by_a_sketch)
{
    check_denials((verify_options){.budget = SKETCH_BUDGET, .only_sketches = true});
}
END_TEST

SUITE("verify: random charts", no_run_contradicts_a_verdict_and_nine_charts_in_ten_are_decided,
      no_run_contradicts_a_sketch_of_a_chart_that_may_well_loop,
      what_a_run_has_done_is_never_proved_impossible,
      what_a_run_has_done_is_never_proved_impossible_by_a_sketch)
