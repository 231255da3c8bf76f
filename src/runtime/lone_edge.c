// The fast path beside advance.c for a tick whose one instant is an edge that nothing heeds, such as a
// footstep, on a layer with a motor. On other layers that is a reflex.
#include "runtime/advance.h"
#include "runtime/layers.h"
#include "runtime/sleep.h"

// Whether handling an edge can only move the layer on, and report.
static bool is_unheeded(const stance_chart *chart, const chart_edge *edge)
{
    const chart_clip *clip = &chart->clips[edge->clip];
    return edge->kind == EDGE_END
               ? clip->loops
               : !(edge->causes & chart->causes) &&
                     !(clip->has_windows && (chart->when_changes | chart->live_changes) & CHANGED_LAYERS);
}

// False, with nothing changed, for any other tick.
static bool pass_lone_edge(tick *t, uint32_t slot)
{
    step *s = &t->step;
    const stance_chart *chart = s->chart;
    const columns *c = &s->group->columns;
    aim_at(s, slot);
    const stance_time *dues = PART(s, stance_time, chart->dues_at), end = s->now + t->dt;
    uint32_t count = 0, index = 0;
    for (uint32_t i = 0; i < chart->due_count; i++) {
        index = dues[i] <= end ? i : index;
        count += dues[i] <= end;
    }
    if (count != 1 || index < chart->timer_count || s->record->held || s->record->scale != TABLE_RATE_ONE ||
        end >= TABLE_TIME_LIMIT || chart->has_thresholds)
        return false;
    index += chart->first_layer - chart->timer_count;
    const chart_layer *layer = &chart->layers[index];
    burst recent = layer->motor_at ? *PART(s, burst, chart->burst_at) : (burst){0};
    s->now = *layer_due(s, layer);
    if (!layer->motor_at || !is_unheeded(chart, next_edge(s, layer)) || !count_instant(&recent, s->now))
        return false;
    const report_queue before = s->group->reports;
    layer_core core = *core_of(s, layer);
    playhead head = *PART(s, playhead, layer->motor_at);
    s->changed = 0;
    s->halt = STANCE_OK;
    handle_edge(s, index);
    if (UNLIKELY(s->halt || *layer_due(s, layer) <= end)) {
        queue_rewind(&s->group->reports, before.writing, before.next);
        *core_of(s, layer) = core;
        *layer_due(s, layer) = s->now;
        *PART(s, playhead, layer->motor_at) = head;
        return false;
    }
    *PART(s, burst, chart->burst_at) = recent;
    c->deadlines[slot] = deadline_after(earliest(dues, chart->due_count) - end, t->group_time);
    return true;
}

INTERNAL void advance_instance(tick *t, uint32_t slot, uint32_t unasked)
{
    const columns *c = &t->step.group->columns;
    if (!HAS_FAST_PATHS || !t->is_plain || !t->step.chart->has_live_layers ||
        (c->facts[slot] & c->watch[slot]) != c->seen[slot] || c->mail[slot] || unasked & c->watch[slot] ||
        !pass_lone_edge(t, slot))
        advance_in_full(t, slot, unasked);
}
