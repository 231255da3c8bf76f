// Learns a reflex, by running an instant on a copy of an instance whose times are all far away. Each time
// then comes out as it was, as a constant, or relative to now.
#include "runtime/derive.h"
#include "runtime/layers.h"
#include "runtime/reflex.h"
#include "runtime/sleep.h"

// No tick is as long as these are apart, and no time that a reflex sets is.
#define PROBE_NOW (INT64_C(1) << 56)
#define PROBE_FAR (PROBE_NOW * 2)
#define REWRITE_LIMIT (INT64_C(1) << (63 - REWRITE_BASE_BITS - REWRITE_PLACE_BITS))

enum {
    MOST_REPORTS = 24,
    LARGEST_REFLEX = sizeof(reflex) / sizeof(uint64_t) + 2 * MOST_WORDS + MOST_TIME_WORDS + MOST_REPORTS
};

static uint32_t time_word_count(const stance_chart *chart)
{
    return (chart->values_at - chart->dues_at) / (uint32_t)sizeof(uint64_t);
}

INTERNAL bool derive_reflexes(deriver *d)
{
    stance_chart *chart = d->chart;
    for (uint32_t i = chart->first_layer; i < chart->layer_count; i++)
        chart->has_reflexes |= chart->layers[i].is_plain;
    chart->has_reflexes &= !chart->has_thresholds && key_word_count(chart) <= MOST_WORDS &&
                           chart->due_count <= MOST_WORDS && time_word_count(chart) <= MOST_TIME_WORDS;
    chart->beyond_reflexes = ~FACT_BITS | (uint32_t)(chart->live_changes | chart->facing_changes);
    return true;
}

static bool is_near(stance_time time, stance_time base)
{
    return time - base < REWRITE_LIMIT && base - time < REWRITE_LIMIT;
}

// Appends the rewrites. False if some time is too far from every base.
static bool describe_rewrites(const step *probe, reflex *learnt, uint64_t *orders)
{
    static const stance_time bases[BASES] = {0, NEVER_DUE, PROBE_NOW, NEVER_DUE + PROBE_NOW};
    uint32_t first = probe->chart->dues_at / sizeof(uint64_t);
    for (uint32_t i = 0; i < time_word_count(probe->chart); i++) {
        stance_time time = PART(probe, stance_time, probe->chart->dues_at)[i];
        uint32_t base = 0;
        while (base < BASES && !is_near(time, bases[base]))
            base++;
        if (base < BASES)
            orders[learnt->rewrites++] = ((uint64_t)(time - bases[base]) << REWRITE_BASE_BITS | base)
                                             << REWRITE_PLACE_BITS |
                                         (first + i);
        else if (time == PROBE_FAR + 1)
            learnt->increments |= UINT32_C(1) << i;
        else if (time != PROBE_FAR)
            return false;
    }
    for (; learnt->rewrites % CHUNK; learnt->rewrites++)
        orders[learnt->rewrites] = orders[0];
    return true;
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

// Fills in the effect. Returns its size in words, or 0 if the instant is not a reflex.
static uint32_t describe_effect(step *probe, const uint8_t *first_report, reflex *learnt)
{
    uint32_t width = padded_width(probe->chart);
    uint64_t *flips = learnt->words + width;
    learnt->watch = watch_of(probe);
    if (!probe->halt)
        refresh_facts(probe, learnt->watch & probe->stale);
    if (probe->halt || probe->record->held)
        return 0;
    memset(flips, 0, width * sizeof *flips);
    memcpy(flips, probe->bytes + FIRST_KEY_WORD * sizeof *flips,
           key_word_count(probe->chart) * sizeof *flips);
    for (uint32_t i = 0; i < width; i++)
        flips[i] ^= learnt->words[i];
    if (!describe_rewrites(probe, learnt, flips + width) ||
        !describe_reports(first_report, probe->group->reports.next, learnt, flips + width + learnt->rewrites))
        return 0;
    learnt->facts = facts_to_keep(probe, learnt->watch);
    learnt->quiet_for = next_due(probe) - PROBE_NOW;
    return width + learnt->rewrites + (learnt->reports > FEWEST_REPORTS ? learnt->reports : FEWEST_REPORTS);
}

static void run_probe(step *probe, reflex_cause cause)
{
    const stance_chart *chart = probe->chart;
    const columns *c = &probe->group->columns;
    uint32_t due = (uint8_t)cause.stimulus, event = (uint32_t)(cause.stimulus >> MOST_WORDS),
             width = padded_width(chart);
    probe->bytes = memcpy(probe->group->work.backup, probe->bytes, chart->record_size);
    stance_time *times = PART(probe, stance_time, chart->dues_at);
    for (uint32_t i = 0; i < time_word_count(chart); i++)
        times[i] = i < width && (due >> (width - 1 - i) & 1) ? PROBE_NOW : PROBE_FAR;
    probe->now = PROBE_NOW;
    probe->is_probe = true;
    probe->changed = (probe->facts & c->watch[probe->slot]) ^ c->seen[probe->slot];
    probe->facts = (uint32_t)cause.facts;
    probe->stale = (uint32_t)(cause.facts >> 32) | (chart->formula_bits & ~c->watch[probe->slot]);
    probe->edge_may_be_due = probe->timer_may_be_due = true;

    // As in a tick, an instant that is due starts with its edges.
    if (!due)
        settle(probe);
    if (event && !probe->halt) {
        probe->steps = 0;
        receive_event(probe, event - 1);
        settle(probe);
    }
    conclude(probe);
}

static void forget_reflexes(reflex_store *store)
{
    store->count = store->used = 0;
    memset(store->index, 0, (store->index_mask + (size_t)1) * sizeof *store->index);
}

INTERNAL const reflex *learn_reflex(stance_group *group, uint32_t slot, const reflex_key *key, uint32_t place)
{
    reflex_store *store = &group->reflexes;
    report_queue reports = group->reports;
    store->failures++;
    if (store->used + 1 + LARGEST_REFLEX > store->capacity || store->count > store->index_mask / 2) {
        forget_reflexes(store);
        return NULL;
    }
    uint32_t recent[RECENT_TRANSITIONS], width = padded_width(group->chart);
    uint64_t searches = group->guard_searches;
    step probe = view_of(group, slot);
    probe.recent = recent;
    run_probe(&probe, key->cause);

    reflex *learnt = (reflex *)(void *)(store->words + store->used + 1);
    *learnt = (reflex){.cause = key->cause};
    memcpy(learnt->words, key->words, width * sizeof *key->words);
    bool lacked_room = probe.halt == STANCE_ERROR_MEMORY || group->reports.writing != reports.writing;
    uint32_t effect = lacked_room ? 0 : describe_effect(&probe, reports.next, learnt);
    queue_rewind(&group->reports, reports.writing, reports.next);
    drop_requests(&probe);
    group->guard_searches = searches;
    if (lacked_room)
        return NULL;
    if (!effect)
        *learnt = (reflex){.cause = key->cause, .quiet_for = -1, .facts = probe.first_asked};
    store->index[place] = (uint16_t)(store->used + 1);
    store->used += (uint32_t)(sizeof *learnt / sizeof(uint64_t)) + width + effect;
    store->count++;
    return learnt;
}
