// Learns a reflex, by running an instant on a copy of an instance whose times are all distinct and far away.
// Each time then comes out as it was, as a constant, or relative to now.
#include "runtime/layers.h"
#include "runtime/reflex.h"
#include "runtime/sleep.h"

// No tick is as long as these are apart, and no time that a reflex sets is.
#define PROBE_NOW (INT64_C(1) << 56)
#define PROBE_FAR (PROBE_NOW * 2)
#define REWRITE_LIMIT (INT64_C(1) << (63 - REWRITE_BASE_BITS - REWRITE_PLACE_BITS))

enum {
    MOST_REPORTS = 24,
    MOST_WORDS =
        sizeof(reflex) / sizeof(uint64_t) + KEY_RECORD + 2 * MOST_KEY_WORDS + MOST_TIME_WORDS + MOST_REPORTS
};

// A store that fills before its reflexes were replayed this often each is not worth its cost, and rests for
// this many wakes for each word of it.
enum { REPLAYS_TO_PAY = 2, REST_FOR_EACH_WORD = 64 };

// Gives each time word its stand-in, and keeps them in `before`.
static void disguise_times(step *probe, uint64_t due, stance_time *before)
{
    const stance_chart *chart = probe->chart;
    stance_time *words = PART(probe, stance_time, 0), *timers = PART(probe, stance_time, chart->timers_at);
    layer_core *cores = PART(probe, layer_core, chart->cores_at);
    for (uint32_t i = 0; i < chart->time_word_count; i++)
        words[chart->time_words[i]] = PROBE_FAR;
    for (uint32_t i = chart->core_count; i-- > 0; due /= 2)
        cores[i].origin = due & 1 ? PROBE_NOW - chart->edges[cores[i].edge].position : PROBE_FAR;
    for (uint32_t i = chart->timer_count; i-- > 0; due /= 2)
        timers[i] = due & 1 ? PROBE_NOW : PROBE_FAR;
    for (uint32_t i = 0; i < chart->time_word_count; i++)
        before[i] = words[chart->time_words[i]];
}

static bool is_near(stance_time time, stance_time base)
{
    return time - base < REWRITE_LIMIT && base - time < REWRITE_LIMIT;
}

// Appends the rewrites, and returns how many, or 0 if some time is too far from any base.
static uint32_t describe_rewrites(const step *probe, const stance_time *before, uint64_t *orders)
{
    const stance_chart *chart = probe->chart;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chart->time_word_count; i++) {
        stance_time time = PART(probe, stance_time, 0)[chart->time_words[i]];
        const stance_time bases[] = {
            [FROM_ZERO] = 0, [FROM_NEVER] = NEVER_DUE, [FROM_NOW] = PROBE_NOW, [FROM_ITSELF] = PROBE_FAR};
        uint32_t base = 0;
        while (base < FROM_ITSELF && !is_near(time, bases[base]))
            base++;
        if (!is_near(time, bases[base]))
            return 0;
        if (time != before[i])
            orders[count++] = ((uint64_t)(time - bases[base]) << REWRITE_PLACE_BITS | chart->time_words[i])
                                  << REWRITE_BASE_BITS |
                              base;
    }
    while (count < FEWEST_REWRITES)
        orders[count++] = FROM_ITSELF;
    return count;
}

// Appends the last word of each report. False if they are too many, or have details.
static bool describe_reports(const uint8_t *next, const uint8_t *end, reflex *learnt, uint64_t *words)
{
    for (uint32_t i = 0; i < FEWEST_REPORTS; i++)
        words[i] = 0;
    for (; next < end; next += sizeof(queued_report)) {
        if (learnt->reports == MOST_REPORTS ||
            ((const queued_report *)(const void *)next)->details != DETAILS_NONE)
            return false;
        memcpy(&words[learnt->reports++], next + offsetof(queued_report, index), sizeof *words);
    }
    return true;
}

static void run_probe(step *probe, uint32_t event, bool is_due)
{
    // As in a tick, an instant that is due starts with its edges.
    if (!is_due)
        settle(probe);
    if (event && !probe->halt) {
        probe->steps = 0;
        receive_event(probe, event - 1);
        settle(probe);
    }
    conclude(probe);
}

// Fills in the effect. Returns its size in words, or 0 if the instant is not a reflex.
static uint32_t describe_effect(step *probe, const stance_time *before, const uint8_t *first_report,
                                reflex *learnt)
{
    const stance_chart *chart = probe->chart;
    uint64_t *effect = learnt->words + key_size(chart), *words = effect;
    learnt->watch = watch_of(probe);
    if (!probe->halt)
        refresh_facts(probe, learnt->watch & probe->stale);
    if (probe->halt || probe->record->held)
        return 0;
    for (uint32_t i = 0; i < chart->key_word_count; i++)
        memcpy(words++, probe->bytes + chart->key_words[i] * sizeof *words, sizeof *words);
    learnt->rewrites = (uint16_t)describe_rewrites(probe, before, words);
    words += learnt->rewrites;
    if (!learnt->rewrites || !describe_reports(first_report, probe->group->reports.next, learnt, words))
        return 0;
    learnt->facts = facts_to_keep(probe, learnt->watch);
    learnt->quiet_for = next_due(probe) - PROBE_NOW;
    return (uint32_t)(words - effect) + (learnt->reports > FEWEST_REPORTS ? learnt->reports : FEWEST_REPORTS);
}

static void start_afresh(reflex_store *store)
{
    store->resting = store->replayed < (uint64_t)store->count * REPLAYS_TO_PAY
                         ? (uint64_t)store->capacity * REST_FOR_EACH_WORD
                         : 0;
    store->replayed = store->count = store->used = 0;
    memset(store->index, 0, (store->index_mask + (size_t)1) * sizeof *store->index);
}

INTERNAL const reflex *learn_reflex(stance_group *group, uint32_t slot, const reflex_key *key)
{
    const stance_chart *chart = group->chart;
    reflex_store *store = &group->reflexes;
    report_queue reports = group->reports;
    if (store->used + 1 + MOST_WORDS > store->capacity || store->count > store->index_mask / 2) {
        start_afresh(store);
        return NULL;
    }
    if (store->resting)
        return NULL;
    uint32_t recent[RECENT_TRANSITIONS];
    stance_time before[MOST_TIME_WORDS];
    uint64_t due = key->words[KEY_STIMULUS] >> 32, searches = group->guard_searches;
    step probe = view_of(group, slot);
    probe.bytes = memcpy(group->work.backup, probe.bytes, chart->record_size);
    probe.now = PROBE_NOW;
    probe.recent = recent;
    probe.is_probe = true;
    probe.changed = (probe.facts & group->columns.watch[slot]) ^ group->columns.seen[slot];
    probe.facts = (uint32_t)key->words[KEY_FACTS];
    probe.stale =
        (uint32_t)(key->words[KEY_FACTS] >> 32) | (chart->formula_bits & ~group->columns.watch[slot]);
    disguise_times(&probe, due, before);
    run_probe(&probe, (uint32_t)key->words[KEY_STIMULUS], due != 0);

    reflex *learnt = (reflex *)(void *)(store->words + store->used + 1);
    *learnt = (reflex){0};
    memcpy(learnt->words, key->words, key_size(chart) * sizeof *key->words);
    bool lacked_room = probe.halt == STANCE_ERROR_MEMORY || group->reports.writing != reports.writing;
    uint32_t effect = lacked_room ? 0 : describe_effect(&probe, before, reports.next, learnt);
    queue_rewind(&group->reports, reports.writing, reports.next);
    drop_requests(&probe);
    group->guard_searches = searches;
    if (lacked_room)
        return NULL;
    if (!effect)
        *learnt = (reflex){.quiet_for = -1, .facts = probe.first_asked};
    store->index[key->place] = (uint16_t)(store->used + 1);
    store->used += (uint32_t)(sizeof *learnt / sizeof(uint64_t)) + key_size(chart) + effect;
    store->count++;
    return learnt;
}
