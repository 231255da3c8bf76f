// Works out what can concern each lane, and the first question for each stimulus. Any question gives right
// results; a good one names what the instant is likely to read, and little else.
#include "runtime/derive.h"
#include "runtime/reflex.h"

static uint64_t due_bit(const stance_chart *chart, uint32_t layer)
{
    return UINT64_C(1) << (chart->timer_count + layer - chart->first_layer);
}

static void add_dues(stance_chart *chart, uint32_t state, uint64_t dues)
{
    for (uint32_t i = 0; i < chart->states[state].lane_count; i++)
        chart->lanes[chart->states[state].lane + i].concerns[LANE_DUES] |= dues;
}

static void derive_lanes(stance_chart *chart)
{
    const table *t = &chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        const chart_state *state = &chart->states[i];
        chart_lane *lane = &chart->lanes[state->lane];
        lane->concerns[LANE_WHEN_CHANGES] |= state->when_changes;
        lane->concerns[LANE_HELD_CHANGES] |= state->held_changes;
        lane->concerns[LANE_CAUSES] |= state->causes;
        lane->facts |= state->fact;
        chart->leaf_watches[0][i] = state->watch | chart->facing_watch;
        chart->leaf_watches[1][i] = chart->leaf_watches[0][i] | state->held_watch;
        for (uint32_t k = 0; k < state->timers.count; k++)
            add_dues(chart, i, UINT64_C(1) << state_timer(chart, state, k)->timer);
    }
    for (const table_play *play = t->plays; play < t->plays + t->count[TABLE_PLAYS]; play++) {
        add_dues(chart, play->state, due_bit(chart, play->layer));
        chart->layers[play->layer].has_windows |=
            play->motion >= t->count[TABLE_CLIPS] || chart->clips[play->motion].has_windows;
    }
}

INTERNAL bool ask_for_words(question *asked, const uint64_t *mask, uint32_t words)
{
    uint32_t count = 0;
    for (uint32_t i = HEADER_WORD; i < words && count < ASKED_WORDS; i++) {
        asked->places[count] = (uint8_t)i;
        asked->masks[count] = mask[i];
        count += mask[i] != 0;
    }
    return count > 0;
}

static bool are_few(uint32_t facts)
{
    enum { FEW = 6 };
    for (uint32_t i = 0; i < FEW; i++)
        facts &= facts - 1;
    return !facts;
}

// Asks for the header, the lanes with such a concern, and the layers on which they play.
static void derive_question(const stance_chart *chart, question *asked, uint32_t concern, uint64_t bits)
{
    probe notes = {.fade_count = 0};
    step s = {.chart = chart, .probe = &notes};
    uint64_t dues = 0;
    probe_bytes(&s, offsetof(record, flags), offsetof(record, lanes) - offsetof(record, flags));
    probe_lanes_with(&s, concern, bits);
    for (const chart_lane *lane = chart->lanes; lane < chart->lanes + chart->lane_count; lane++)
        dues |= lane->concerns[concern] & bits ? lane->concerns[LANE_DUES] : 0;
    for (uint32_t layer = chart->first_layer; layer < chart->layer_count; layer++)
        if (dues & due_bit(chart, layer))
            probe_core(&s, layer);
    if (concern == LANE_WHEN_CHANGES && are_few((uint32_t)bits))
        s.facts_read |= (uint32_t)bits;
    if (chart->has_one_question) {
        probe_bytes(&s, 0, chart->dues_at);
        s.facts_read = FACT_BITS;
    }
    asked->facts = (uint64_t)s.facts_read << 32 | s.facts_read;
    ask_for_words(asked, notes.read, chart->record_size / sizeof(uint64_t));
}

// Whether there is a layer whose edges and commits a reflex can cover.
static bool has_steady_layer(const stance_chart *chart)
{
    for (uint32_t i = chart->first_layer; i < chart->layer_count; i++)
        if (!chart->layers[i].motor_at && !chart->layers[i].weight_at)
            return true;
    return false;
}

INTERNAL bool derive_reflexes(deriver *d)
{
    stance_chart *chart = d->chart;
    if (!HAS_FAST_PATHS || chart->record_size > MOST_RECORD_WORDS * sizeof(uint64_t) ||
        chart->due_count > MOST_DUES || !has_steady_layer(chart))
        return true;
    if (!DERIVE_ARRAY(d, lanes, chart->lane_count) ||
        !DERIVE_ARRAY(d, leaf_watches[0], d->table->count[TABLE_STATES]) ||
        !DERIVE_ARRAY(d, leaf_watches[1], d->table->count[TABLE_STATES]) ||
        !DERIVE_ARRAY(d, first_questions, chart->due_count + 1 + EVENT_KINDS))
        return false;
    derive_lanes(chart);
    chart->beyond_reflexes = ~FACT_BITS | (uint32_t)(chart->live_changes | chart->facing_changes);
    uint32_t own_bits = chart->state_bits; // which follow from the record
    for (uint32_t i = 0; i < chart->layer_count; i++)
        own_bits |= chart->layers[i].finished_bit;
    uint32_t input_bits = ((UINT32_C(1) << d->fact_count) - 1) & ~own_bits;
    chart->has_one_question = chart->dues_at <= (HEADER_WORD + ASKED_WORDS) * sizeof(uint64_t) &&
                              !chart->plane_count && chart->times_end == chart->record_size &&
                              chart->dues_at == chart->cores_at + chart->core_count * sizeof(layer_core) &&
                              !chart->has_thresholds && are_few(input_bits);
    question *asked = chart->first_questions;
    for (uint32_t i = 0; i < chart->due_count; i++)
        derive_question(chart, asked++, LANE_DUES, UINT64_C(1) << i);
    derive_question(chart, asked++, LANE_WHEN_CHANGES, input_bits);
    for (uint32_t i = 0; i < EVENT_KINDS && i < d->table->count[TABLE_EVENTS]; i++)
        derive_question(chart, asked++, LANE_CAUSES, UINT64_C(1) << i);
    return true;
}
