// Handles the edges of clips: markers, windows, and the end.
#include "runtime/layers.h"

INTERNAL void report_windows(step *s, uint32_t kind, uint32_t layer, spot here, spot there)
{
    const stance_chart *chart = s->chart;
    if (here.position < 0 || !chart->clips[here.clip].has_windows)
        return;
    table_range marks = chart->table.clips[here.clip].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, here.position) && !has_window_at(chart, there.clip, mark->id, there.position))
            report(s, kind, layer, mark->id);
}

static void take_markers(step *s, const chart_edge *edge)
{
    const chart_cue *cue = s->chart->cues + edge->cues.first;
    for (uint32_t left = edge->cues.count; left && !s->halt; left--, cue++) {
        if (cue->kind != CUE_MARKER)
            continue;
        uint32_t count =
            edge->causes & s->chart->causes ? select_reactions(s, marker_cause(s->chart, cue->id)) : 0;
        if (count && count_step(s))
            take_transitions(s, count);
        settle(s);
    }
}

static void wrap_playhead(step *s, const chart_layer *layer)
{
    if (!layer->motor_at) {
        ++*PART(s, uint64_t, layer->cycles_at);
        return;
    }
    playhead head = layer_playhead(s, layer);
    head.position -= head.length;
    head.cycles++;
    PART(s, layer_motor, layer->motor_at)->head = head;
}

// Makes the edge after this one the next.
static void pass_edge(step *s, const chart_layer *layer, const chart_edge *edge)
{
    const chart_clip *clip = &s->chart->clips[edge->clip];
    bool wraps = edge->kind == EDGE_END && clip->loops;
    if (wraps)
        wrap_playhead(s, layer);
    uint32_t next = core_of(s, layer)->edge = wraps ? clip->start_edge : core_of(s, layer)->edge + 1;
    if (layer->motor_at) {
        rule_out_reflex(s);
        schedule_edge(s, layer);
    } else {
        *layer_due(s, layer) += s->chart->edges[next].position - (wraps ? 0 : edge->position);
    }
    s->edge_may_be_due |= *layer_due(s, layer) <= s->now;
}

INTERNAL void handle_edge(step *s, uint32_t index)
{
    static const uint8_t cue_reports[] = {[CUE_CLOSE] = STANCE_REPORT_CLOSE,
                                          [CUE_MARKER] = STANCE_REPORT_MARKER,
                                          [CUE_OPEN] = STANCE_REPORT_OPEN};
    const chart_layer *layer = &s->chart->layers[index];
    const chart_edge *edge = &s->chart->edges[core_of(s, layer)->edge];
    note_core(s, index);
    pass_edge(s, layer, edge);
    if (edge->kind == EDGE_END) {
        if (s->chart->clips[edge->clip].loops)
            return;
        report(s, STANCE_REPORT_FINISH, index, edge->clip);
        s->facts |= layer->finished_bit;
        s->changed |= CHANGED_LAYERS | layer->finished_bit;
        return;
    }
    const chart_cue *cue = s->chart->cues + edge->cues.first;
    for (uint32_t left = edge->cues.count; left; left--, cue++)
        report(s, cue_reports[cue->kind], index, cue->id);
    s->changed |= s->chart->clips[edge->clip].has_windows ? CHANGED_LAYERS : 0;
    if (edge->causes)
        take_markers(s, edge);
}

INTERNAL bool handle_next_edge(step *s)
{
    const stance_chart *chart = s->chart;
    const stance_time *dues = PART(s, stance_time, chart->dues_at) + chart->timer_count;
    uint32_t first = TABLE_NONE, count = 0;
    for (uint32_t i = chart->core_count; i-- > 0;) {
        bool is_due = dues[i] <= s->now;
        first = is_due && !request_of(s, chart->first_layer + i) ? i : first;
        count += is_due;
    }
    s->edge_may_be_due = count > (first != TABLE_NONE);
    if (first == TABLE_NONE || !count_step(s))
        return false;
    handle_edge(s, chart->first_layer + first);
    return true;
}

INTERNAL void handle_starting_edge(step *s, uint32_t layer, spot start)
{
    const chart_clip *clip = &s->chart->clips[start.clip];
    const chart_edge *edge = next_edge(s, &s->chart->layers[layer]) - 1;
    if (edge < s->chart->edges + clip->first_edge || edge->kind != EDGE_MARKED)
        return;
    table_range cues = edge->position == start.position ? edge->cues : (table_range){0};
    s->steps += cues.count > 0;
    for (uint32_t i = cues.first; i < cues.first + cues.count; i++)
        if (s->chart->cues[i].kind == CUE_MARKER)
            report(s, STANCE_REPORT_MARKER, layer, s->chart->cues[i].id);
    report_windows(s, STANCE_REPORT_OPEN, layer, start, NOWHERE);
    if (cues.count)
        take_markers(s, edge);
}
