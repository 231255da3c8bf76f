// Cruising: the fast path beside advance.c for an instance whose inputs have changed, but so little that no
// guard, facing or blend gives another answer, and only its rates and weights need reading.
#include "runtime/advance.h"
#include "runtime/facing.h"
#include "runtime/playhead.h"
#include "runtime/sleep.h"

// False if the layer needs more than that.
static inline bool cruise_layer(step *s, const chart_layer *layer)
{
    const stance_chart *chart = s->chart;
    const layer_core *core = core_of(s, layer);
    if (layer->weight_at && layer->weight_changes & s->changed)
        read_layer_weight(s, layer);
    const chart_play *play = &chart->plays[core->play];
    if (!core->edge || !(play->changes & s->changed))
        return true;
    if (!keeps_its_nodes(s, layer, play->motion, s->changed))
        return false;
    choice chosen = choice_of_clip(chart, chart->edges[core->edge].clip);
    layer_motor *motor = PART(s, layer_motor, layer->motor_at);
    int64_t rate = evaluate_rate(s, motor, play, &chosen);
    if (rate != motor->head.rate)
        change_rate(s, layer, rate);
    return true;
}

// Reading a rate or a weight twice does no harm, so the plain path can follow one that gave up halfway.
static ALWAYS_INLINE bool cruise(tick *t, uint32_t slot)
{
    step *s = &t->step;
    const stance_chart *chart = s->chart;
    const columns *c = &s->group->columns;
    uint32_t watch = c->watch[slot];
    aim_at(s, slot);
    s->changed = (s->facts & watch) ^ c->seen[slot];
    if (!s->changed)
        return false;
    s->stale = chart->formula_bits & ~watch;
    if (UNLIKELY(watch & chart->formula_bits))
        update_formulas(s);
    if (s->changed & (chart->when_changes | CHANGED_ANYTHING) || c->mail[slot] || s->record->held ||
        (s->changed & chart->facing_changes && !facings_stay(s)))
        return false;
    for (const chart_layer *layer = chart->layers + chart->first_layer, *end = layer + chart->core_count;
         layer < end; layer++)
        if (!layer->is_plain && !cruise_layer(s, layer))
            return false;
    clock_reading end = read_clock(s->record, t->group_time);
    stance_time due = next_due(s);
    // The first instant is over. If another is due, the plain path starts with that.
    fall_asleep(s, watch, deadline_after(wait_until(due, end), t->group_time));
    return due > end.time && end.time < TABLE_TIME_LIMIT;
}

INTERNAL void advance_by_cruising(tick *t, const uint32_t *slots, uint32_t count)
{
    const stance_group *group = t->step.group;
    bool reports_rates = wants_report(&t->step, STANCE_REPORT_RATE);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t unasked = unasked_predicates(group, slots[i]);
        if (reports_rates || !cruise(t, slots[i]))
            advance_instance(t, slots[i], unasked);
    }
}
