// No random run of a random chart contradicts what the linter says of it.
#include "lint/lint.h"
#include "scenario/coverage.h"
#include "support/random_chart.h"
#include "support/random_script.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_CHARTS = 60, RUNS_A_CHART = 4 };

// Adds the hits of the later runs to the first one's items.
static void run_randomly(const scenario_chart *chart, const random_options *options, coverage *all)
{
    size_t count = 0;
    for (uint64_t run = 0; run < RUNS_A_CHART; run++) {
        random_script script =
            random_script_for(chart->loaded, options->seed * RUNS_A_CHART + run, RANDOM_ROUND);
        char *text = random_scenario(&script);
        diagnostics ignored = {.memory = all->memory};
        const source *scenario = source_create(all->memory, "random.scenario", text, strlen(text));
        scenario_result result =
            scenario_run(all->memory, chart, scenario, &(scenario_options){.coverage = all}, &ignored);
        ck_assert(result.outcome == SCENARIO_PASSED || result.outcome == SCENARIO_FAILED);
        free(text);
        count = count ? count : all->items.count;
        for (size_t i = count; i < all->items.count; i++)
            all->items.items[i - count].hits += all->items.items[i].hits;
        all->items.count = count;
    }
}

// A template's line has an item for each use. Some rules speak of all uses, the others of those they name.
static bool is_contradicted(const diagnostic *claim, const diagnostics *claims, const coverage *all)
{
    size_t reached = 0, missed = 0, claimed = 0;
    coverage_kind kind = claim->code == CODE_UNREACHABLE_STATE ? COVERS_STATE : COVERS_TRANSITION;
    for (size_t i = 0; i < all->items.count; i++) {
        const coverage_item *item = &all->items.items[i];
        if (item->kind == kind && item->position.line == claim->position.line &&
            item->position.column == claim->position.column)
            ++*(item->hits ? &reached : &missed);
    }
    for (size_t i = 0; i < claims->count; i++)
        claimed +=
            claims->items[i]->code == claim->code && claims->items[i]->place.start == claim->place.start;
    return missed < claimed || (reached && claim->code <= CODE_SHADOWED_TRANSITION);
}

static void check_seed(uint64_t seed, size_t *claim_counts)
{
    random_options options = random_options_for(seed);
    char *text = random_chart(&options);
    arena memory = {0};
    diagnostics claims = {.memory = &memory};
    coverage all = {.memory = &memory};
    compilation compiled;
    scenario_chart chart;
    ck_assert(compile_bytes(&memory, "random.chart", text, strlen(text),
                            &(compile_options){.goal = COMPILE_TABLE}, &claims, &compiled));
    ck_assert(scenario_chart_adopt(&chart, &memory, &compiled, &claims));
    lint_model(compiled.model, (file_reader){0}, &claims);
    run_randomly(&chart, &options, &all);
    for (size_t i = 0; i < claims.count; i++) {
        const diagnostic *claim = claims.items[i];
        claim_counts[claim->code]++;
        bool says_never = claim->code <= CODE_MARKER_NEVER_FIRES && claim->code != CODE_TRANSITION_LOOP;
        if (says_never && is_contradicted(claim, &claims, &all))
            ck_abort_msg("seed %" PRIu64 ", line %u: %s", seed, (unsigned)claim->position.line,
                         claim->message);
    }
    scenario_chart_close(&chart);
    arena_free(&memory);
    free(text);
}

START_TEST(what_is_said_never_to_happen_never_does)
{
    size_t claim_counts[CODE_COUNT] = {0};
    for (int seed = 0; seed < random_seed_count(USUAL_CHARTS); seed++)
        check_seed((uint64_t)seed, claim_counts);
    for (int code = CODE_UNREACHABLE_STATE; code <= CODE_MARKER_NEVER_FIRES; code++)
        ck_assert_msg(claim_counts[code], "no chart has a %s", diagnostic_code_text((diagnostic_code)code));
}
END_TEST

SUITE("lint truth", what_is_said_never_to_happen_never_does)
