// Handles the edges of clips: markers, windows, and the end.
#include "runtime/playback/playhead.h"

INTERNAL bool has_window_at(const stance_chart *chart, spot place, uint32_t window)
{
    if (!place.clip || !place.clip->has_windows)
        return false;
    table_range marks = chart->table.clips[place.clip->index].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (mark->id == window && window_covers(mark, place.position))
            return true;
    return false;
}

INTERNAL void report_windows(instance_context *c, uint32_t kind, const chart_layer *layer, spot here,
                             spot there)
{
    const stance_chart *chart = c->chart;
    table_range marks = here.clip ? chart->table.clips[here.clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, here.position) && !has_window_at(chart, there, mark->id))
            report(c, kind, layer->index, mark->id);
}

INTERNAL inline uint32_t edge_after(const stance_chart *chart, spot place)
{
    uint32_t low = place.clip->first_edge, high = place.clip->end_edge;
    if (chart->edges[low].position > place.position)
        return low;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (chart->edges[middle].position <= place.position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

INTERNAL const chart_layer *layer_with_due_edge(const instance_context *c)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (state_of(c, layer)->due <= c->now && !has_request(c, layer))
            return layer;
    return NULL;
}

INTERNAL const chart_edge *handle_edge(instance_context *c, const chart_layer *layer)
{
    static const uint8_t cue_reports[] = {[CUE_CLOSE] = STANCE_REPORT_CLOSE,
                                          [CUE_MARKER] = STANCE_REPORT_MARKER,
                                          [CUE_OPEN] = STANCE_REPORT_OPEN};
    layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    playhead head = layer_playhead(c, layer);
    if (edge->kind == EDGE_MARKED) {
        state->edge++;
        c->changed |= edge->clip->has_windows ? CHANGED_LAYERS : 0;
    } else if (edge->clip->loops) {
        state->edge = edge->clip->first_edge;
        state->cycles++;
        head.position -= units_of_cycle(head.length);
    } else {
        state->flags |= LAYER_FINISHED;
        c->conditions |= layer->finished_bit;
        c->changed |= CHANGED_FINISHED;
        report(c, STANCE_REPORT_FINISH, layer->index, edge->clip->index);
    }
    set_playhead(c, state, head);
    const chart_cue *cue = c->chart->cues + edge->cues.first;
    for (uint32_t left = edge->cues.count; left; left--, cue++)
        report(c, cue_reports[cue->kind], layer->index, cue->id);
    return edge->causes ? edge : NULL;
}

INTERNAL const chart_edge *handle_start(instance_context *c, const chart_layer *layer, spot start)
{
    const chart_edge *edge = next_edge(c, state_of(c, layer)) - 1;
    table_range cues = edge->position == start.position ? edge->cues : (table_range){0};
    c->steps += cues.count > 0;
    for (uint32_t i = cues.first; i < cues.first + cues.count; i++)
        if (c->chart->cues[i].kind == CUE_MARKER)
            report(c, STANCE_REPORT_MARKER, layer->index, c->chart->cues[i].id);
    if (edge[1].open_windows)
        report_windows(c, STANCE_REPORT_OPEN, layer, start, (spot){0});
    return cues.count && edge->causes ? edge : NULL;
}
