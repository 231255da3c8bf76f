// Holds the verifier's answers about random charts against runs on the real runtime.
//
// VERIFY_SEEDS, VERIFY_FIRST_SEED, VERIFY_BUDGET (milliseconds) and VERIFY_FEATURES change what is tried.
// With VERIFY_SEEDS the counts of each answer are printed.
#include "scenario/scenario.h"
#include "support/random_chart.h"
#include "support/random_script.h"
#include "support/suite.h"
#include "verify/inquiry.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TRIAL_WORK = 10 * WORK_A_MILLISECOND,
    SEARCH_WORK = 10 * WORK_A_MILLISECOND,
    GENERATED_SCRIPTS = 3,
    PRECISIONS = 8
};

// What to try on which charts, and how many of the claims must be decided.
typedef struct {
    bool is_large;
    uint64_t seeds, budget, percent_decided;
    unsigned with, without;
} experiment;

typedef struct {
    arena memory;
    uint64_t seed;
    const char *text;
    compilation compiled;
    scenario_chart chart;
    chart_shape shape;
    effort work;
    script_player player;
    trial_runner trials;
    verify_result result;
} subject;

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 0) : usual;
}

static random_options options_for(const experiment *plan, uint64_t number)
{
    uint64_t seed = setting("VERIFY_FIRST_SEED", 1) + number;
    random_options options = plan->is_large ? random_large_options_for(seed) : random_options_for(seed);
    options.features =
        (options.features & (unsigned)setting("VERIFY_FEATURES", ~0U) & ~plan->without) | plan->with;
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
    ck_assert(!player_start(&it->player, &it->memory, &it->shape, &it->work).status);
    ck_assert(trials_start(&it->trials, &it->player));
    it->trials.dice = it->seed;
    it->trials.context = it;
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
    if (!is_refuted)
        return;
    fprintf(stderr, "%s\n-- scenario\n%s\n", it->text, scenario);
    ck_abort_msg("seed %d: %s", (int)it->seed, claim);
}

static const char *text_of_run(subject *it)
{
    buffer text = {.memory = &it->memory};
    script_write(&text, it->compiled.table, &it->trials.script);
    return buffer_text(&text);
}

// A message that is too long ends in "..." where it is cut off.
static bool tells_of(const char *message, const char *text)
{
    const char *told = strstr(message, ": "), *cut = strstr(message, "...");
    return told &&
           (cut && !cut[3] ? strncmp(told + 2, text, (size_t)(cut - told - 2)) : strcmp(told + 2, text)) == 0;
}

// Whether a scenario breaks a claim, as `stance run` would tell.
static bool breaks(subject *it, const char *scenario, const verify_claim *claim)
{
    diagnostics problems = {.memory = &it->memory};
    const source *text = source_create(&it->memory, "found.scenario", scenario, strlen(scenario));
    scenario_outcome outcome =
        scenario_run(&it->memory, &it->chart, text, &(scenario_options){0}, &problems).outcome;
    refute_if(it, outcome == SCENARIO_REJECTED, "a scenario is rejected", scenario);
    for (size_t i = 0; i < problems.count; i++) {
        const diagnostic *item = problems.items[i];
        // Lines with the same text are told of once.
        if (claim->line ? item->code == CODE_NEVER && tells_of(item->message, claim->text)
                        : item->code == CODE_LOOP)
            return true;
    }
    return false;
}

static void check_tick(trial_runner *runner)
{
    subject *it = runner->context;
    bool is_refuted = false;
    for (size_t i = 0; i < it->player.faults.count; i++) {
        uint32_t fault = it->player.faults.items[i].fault;
        is_refuted |= it->result.claims[fault == FAULT_LOOP ? it->result.claim_count - 1 : fault].answer ==
                      VERIFY_HOLDS;
    }
    for (size_t i = 0; i < it->player.active.count && !it->player.has_looped; i++)
        is_refuted |= it->result.is_unreached[it->player.active.items[i]];
    if (is_refuted)
        refute_if(it, true, "a trial run contradicts an answer", text_of_run(it));
}

static void check_against_runs(subject *it)
{
    for (uint64_t k = 0; k < GENERATED_SCRIPTS; k++) {
        random_script script =
            random_script_for(it->chart.loaded, it->seed * GENERATED_SCRIPTS + k, RANDOM_ROUND);
        char *scenario = random_scenario(&script);
        for (const verify_claim *claim = it->result.claims;
             claim < it->result.claims + it->result.claim_count; claim++)
            refute_if(it, claim->answer == VERIFY_HOLDS && breaks(it, scenario, claim),
                      "a run breaks what holds", scenario);
        free(scenario);
    }
    it->trials.on_tick = check_tick;
    while (!is_spent(&it->work))
        trial_play(&it->trials);
}

static void verify_subject(subject *it, const experiment *plan, bool skips_trials, uint64_t *counts)
{
    diagnostics problems = {.memory = &it->memory};
    verify_options options = {.budget = setting("VERIFY_BUDGET", plan->budget), .skips_trials = skips_trials};
    it->result = verify_chart(&it->memory, &it->compiled, &options, &problems);
    ck_assert_uint_eq(it->result.claim_count, it->compiled.table->count[TABLE_NEVERS] + 1);
    for (const verify_claim *claim = it->result.claims; claim < it->result.claims + it->result.claim_count;
         claim++) {
        counts[claim->answer]++;
        if (claim->answer == VERIFY_VIOLATED)
            refute_if(it, !breaks(it, claim->scenario, claim), "the counterexample does not replay",
                      claim->scenario);
        if (claim->answer == VERIFY_UNKNOWN && getenv("VERIFY_SEEDS") && !skips_trials)
            fprintf(stderr, "seed %d, line %d: %s\n", (int)it->seed, (int)claim->line, claim->reason);
    }
}

static void check_answers(experiment plan, bool skips_trials)
{
    uint64_t counts[VERIFY_VIOLATED + 1] = {0};
    for (uint64_t i = 0; i < setting("VERIFY_SEEDS", plan.seeds); i++) {
        subject it;
        random_options options = options_for(&plan, i);
        open_subject(&it, &options, "");
        verify_subject(&it, &plan, skips_trials, counts);
        check_against_runs(&it);
        close_subject(&it);
    }
    uint64_t decided = counts[VERIFY_HOLDS] + counts[VERIFY_VIOLATED];
    if (getenv("VERIFY_SEEDS"))
        fprintf(stderr, "%d hold, %d violated, %d unknown\n", (int)counts[VERIFY_HOLDS],
                (int)counts[VERIFY_VIOLATED], (int)counts[VERIFY_UNKNOWN]);
    ck_assert_uint_ge(100 * decided, plan.percent_decided * (decided + counts[VERIFY_UNKNOWN]));
}

// The budgets are small parts of the default.
START_TEST(no_run_contradicts_an_answer_and_most_claims_are_decided)
{
    check_answers((experiment){false, 60, 200, 70, .with = RANDOM_NEVER}, false);
}
END_TEST

START_TEST(no_run_contradicts_an_answer_about_a_chart_of_50_to_100_states)
{
    check_answers((experiment){true, 6, 400, 30, .with = RANDOM_NEVER}, false);
}
END_TEST

START_TEST(a_chart_that_loops_is_not_proved_free_of_loops)
{
    check_answers((experiment){false, 60, 100, 40, RANDOM_RECKLESS, RANDOM_NEVER}, true);
}
END_TEST

// ---- Claims that deny what a run has just done ----

static void add_fact(subject *it, buffer *claim, bool is_true, const char *query, const char *name)
{
    if (roll(&it->trials, 3))
        buffer_format(claim, " and %s%s(%s)", is_true ? "" : "not ", query, name);
}

static void add_bounds(subject *it, buffer *claim, const char *quantity, table_type type, interval range)
{
    for (int side = 0; side < 2; side++) {
        buffer_format(claim, " and %s %s (", quantity,
                      type == STANCE_BOOL || type >= STANCE_ENUM ? "=="
                      : side                                     ? "<="
                                                                 : ">=");
        script_write_value(claim, it->compiled.table, type, side ? range.high : range.low);
        buffer_add_char(claim, ')');
    }
}

static void add_layer_facts(subject *it, buffer *claim)
{
    const table *t = it->compiled.table;
    stance_instance instance = it->player.instance;
    for (uint32_t i = 0; i < t->count[TABLE_LAYERS]; i++) {
        const char *name = table_name(t, t->layers[i].name);
        add_fact(it, claim, stance_finished(instance, stance_id_of(name)), "finished", name);
        // A guard reads the last few flicks before an end as that end.
        const int64_t remaining = stance_remaining(instance, stance_id_of(name)), reach = 256;
        const float progress = stance_progress(instance, stance_id_of(name)), error = 1e-4F;
        if (remaining > reach && !roll(&it->trials, 3))
            add_bounds(it, claim, arena_format(&it->memory, "remaining(%s)", name), STANCE_DURATION,
                       only(remaining));
        if (remaining > reach && !roll(&it->trials, 3))
            add_bounds(it, claim, arena_format(&it->memory, "progress(%s)", name), STANCE_FLOAT,
                       (interval){key_of_float(progress - error), key_of_float(progress + error)});
    }
    for (uint32_t i = 0; i < t->count[TABLE_WINDOWS]; i++)
        add_fact(it, claim, stance_during(instance, stance_id_of(table_name(t, t->windows[i].name))),
                 "during", table_name(t, t->windows[i].name));
    for (uint32_t i = 0; i < table_motion_count(t); i++)
        if (stance_playing(instance, stance_id_of(table_motion_name(t, i))))
            add_fact(it, claim, true, "playing", table_motion_name(t, i));
}

// A `never` line that says much of what is true at the end of the run just played.
static const char *claim_against_the_run(subject *it)
{
    const table *t = it->compiled.table;
    stance_instance instance = it->player.instance;
    buffer claim = {.memory = &it->memory};
    buffer_add(&claim, "never true");
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        buffer path = {.memory = &it->memory};
        buffer_format(&path, "%s.", table_name(t, t->states[0].name));
        model_add_path(&path, it->compiled.model, it->compiled.model->numbered_states.items[i]);
        if (it->player.is_active[i])
            add_fact(it, &claim, true, "in", buffer_text(&path));
    }
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (roll(&it->trials, 2))
            add_bounds(it, &claim, table_name(t, t->values[i].name), t->values[i].type,
                       only(player_value(&it->player, i)));
    for (uint32_t i = 0; i < t->count[TABLE_TIMERS]; i++)
        add_fact(it, &claim, stance_timer_left(instance, stance_id_of(table_name(t, t->timers[i].name))) > 0,
                 "running", table_name(t, t->timers[i].name));
    add_layer_facts(it, &claim);
    if (stance_clock(instance) < 2 * STANCE_SECOND && roll(&it->trials, 2))
        add_bounds(it, &claim, "elapsed", STANCE_DURATION,
                   only(stance_elapsed(instance, it->player.ids[STANCE_ITEM_STATE][0])));
    return buffer_text(&claim);
}

// Any level that refinement could give an item.
static uint8_t any_level(subject *it, const chart_survey *survey, uint32_t item)
{
    item_kind kind = kind_of_item(survey, item);
    uint32_t index = item - item_of(survey, kind, 0);
    const term *node = kind == ITEM_TERM ? term_at(&it->shape, index) : NULL;
    bool is_clock = node && (is_wait(node) || node->operation == OP_RUNNING);
    if (kind == ITEM_LAYER || (node && node->operation == OP_VALUE && node->reads == READS_VAR))
        return (uint8_t)(TRACKED + roll(&it->trials, TIMED));
    if (kind == ITEM_LINE || is_clock ||
        (kind == ITEM_EVENT && it->compiled.table->events[index].buffer >= 0))
        return roll(&it->trials, 2) ? TIMED : TRACKED;
    if (node)
        return is_cell(node);
    return kind != ITEM_REGION || region_of(survey, index) == index;
}

// Returns how many of the searches came to an end.
static uint64_t search_at_any_precision(subject *it, const char *scenario)
{
    chart_survey survey;
    uint64_t ended = 0;
    ck_assert(survey_chart(&survey, &it->memory, &it->shape, &(effort){0, UINT64_MAX}));
    uint8_t *precision = ARENA_ARRAY(&it->memory, uint8_t, survey.first_item[ITEM_KINDS]);
    for (int i = 0; i < PRECISIONS; i++) {
        uint64_t shares[ITEM_KINDS];
        for (int kind = 0; kind < ITEM_KINDS; kind++)
            shares[kind] = roll(&it->trials, 5);
        for (uint32_t item = 0; item < survey.first_item[ITEM_KINDS]; item++)
            precision[item] = roll(&it->trials, 4) < shares[kind_of_item(&survey, item)]
                                  ? any_level(it, &survey, item)
                                  : FREE;
        search_outcome outcome =
            search_for_goal(
                &it->memory, &survey, precision,
                &(search_goal){GOAL_NEVER,
                               .index = it->shape.terms.of_code[it->compiled.table->nevers->code]},
                NULL, &(effort){0, SEARCH_WORK})
                .outcome;
        refute_if(it, outcome == SEARCH_COMPLETE, "an abstraction lacks this run", scenario);
        ended += outcome == SEARCH_FOUND;
    }
    return ended;
}

static void check_denials(experiment plan)
{
    uint64_t counts[VERIFY_VIOLATED + 1] = {0}, ended = 0, tried = 0;
    for (uint64_t i = 0; i < setting("VERIFY_SEEDS", plan.seeds); i++) {
        subject plain, claimed;
        random_options options = options_for(&plan, i);
        open_subject(&plain, &options, "");
        for (uint64_t runs = 1 + roll(&plain.trials, 4); runs; runs--)
            trial_play(&plain.trials);
        trial_tick(&plain.trials, 0);
        if (!trial_is_over(&plain.trials)) {
            open_subject(&claimed, &options, claim_against_the_run(&plain));
            verify_subject(&claimed, &plan, true, counts);
            refute_if(&claimed, claimed.result.claims[0].answer == VERIFY_HOLDS,
                      "a line is proved that this run breaks", text_of_run(&plain));
            ended += search_at_any_precision(&claimed, text_of_run(&plain));
            tried += PRECISIONS;
            close_subject(&claimed);
        }
        close_subject(&plain);
    }
    ck_assert_uint_ge(100 * ended, plan.percent_decided * tried);
}

START_TEST(what_a_run_has_done_is_never_proved_impossible_at_any_precision)
{
    check_denials((experiment){false, 80, 60, 50, .without = RANDOM_NEVER | RANDOM_RECKLESS});
}
END_TEST

START_TEST(nor_is_it_in_a_chart_of_50_to_100_states)
{
    check_denials((experiment){true, 10, 100, 5, .without = RANDOM_NEVER | RANDOM_RECKLESS});
}
END_TEST

SUITE("verify: random charts", no_run_contradicts_an_answer_and_most_claims_are_decided,
      no_run_contradicts_an_answer_about_a_chart_of_50_to_100_states,
      a_chart_that_loops_is_not_proved_free_of_loops,
      what_a_run_has_done_is_never_proved_impossible_at_any_precision,
      nor_is_it_in_a_chart_of_50_to_100_states)
