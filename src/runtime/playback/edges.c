// Handles the edges of clips: markers, windows, and the end.
#include "runtime/playback/playhead.h"

INTERNAL bool has_window_at(const stance_chart *chart, spot place, uint32_t window)
{
    if (!place.clip || !place.clip->has_windows)
        return false;
    table_range marks = chart->table.clips[place.clip->index].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (mark->id == window && window_covers(mark, place))
            return true;
    return false;
}

INTERNAL void report_windows(instance_context *c, uint32_t kind, const chart_layer *layer, spot here,
                             spot there)
{
    const stance_chart *chart = c->chart;
    table_range marks = here.clip ? chart->table.clips[here.clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, here) && !has_window_at(chart, there, mark->id))
            report(c, kind, layer->index, mark->id);
}

INTERNAL_INLINE uint32_t edge_after(const stance_chart *chart, spot place)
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

INTERNAL bool has_just_fired(const instance_context *c, const chart_layer *layer, uint32_t marker)
{
    const fired_markers *fired = PART(c, fired_markers, layer->fired_at);
    for (size_t i = 0; layer->fired_at && fired->time == c->now && i < REMEMBERED_MARKERS; i++)
        if (fired->markers[i] == marker + 1)
            return true;
    return false;
}

static NEVER_INLINE void remember_markers(instance_context *c, const chart_layer *layer, uint32_t count)
{
    fired_markers *fired = PART(c, fired_markers, layer->fired_at);
    *fired = fired->time == c->now ? *fired : (fired_markers){.time = c->now};
    for (uint32_t i = 0; i < count; i++) {
        for (size_t k = REMEMBERED_MARKERS - 1; k > 0; k--)
            fired->markers[k] = fired->markers[k - 1];
        fired->markers[0] = (uint16_t)(c->work.markers[i] + 1);
    }
}

// The cues of a loop's other end, for a playhead that stands at both.
static table_range cues_at_other_end(const stance_chart *chart, const chart_clip *clip, bool is_at_start)
{
    const chart_edge *last = &chart->edges[clip->end_edge - 1];
    return is_at_start && clip->loops && last->position == clip->length ? last->cues : (table_range){0};
}

INTERNAL void recall_passed_markers(instance_context *c, const chart_layer *layer)
{
    if (!layer->fired_at)
        return;
    const chart_edge *edge = next_edge(c, state_of(c, layer));
    stance_time position = handled_position(edge, layer_playhead(c, layer));
    if (parked_cycle(c, layer)) {
        const spot parked = entry_spot(shared_spot(c, layer), edge->clip->is_backward, &(uint32_t){0});
        edge = &c->chart->edges[edge_after(c->chart, parked)];
        position = parked.position;
    }
    const stance_time rounding = table_rounding(edge->clip->length);
    const table_range passed[] = {position - edge[-1].position <= rounding ? edge[-1].cues : (table_range){0},
                                  cues_at_other_end(c->chart, edge->clip, position <= rounding)};
    uint32_t markers = 0;
    for (size_t i = 0; i < 2; i++)
        for (const chart_cue *cue = c->chart->cues + passed[i].first, *end = cue + passed[i].count; cue < end;
             cue++)
            if (cue->kind == CUE_MARKER && !has_just_fired(c, layer, cue->id))
                c->work.markers[markers++] = cue->id;
    if (markers)
        remember_markers(c, layer, markers);
}

INTERNAL NEVER_INLINE uint32_t handle_edge(instance_context *c, const chart_layer *layer)
{
    static const uint8_t cue_reports[] = {[CUE_CLOSE] = STANCE_REPORT_CLOSE,
                                          [CUE_MARKER] = STANCE_REPORT_MARKER,
                                          [CUE_OPEN] = STANCE_REPORT_OPEN};
    layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    playhead head = layer_playhead(c, layer);
    // A one-shot cannot follow a loop past its wrap.
    const bool wraps_in_fade =
        UNLIKELY(c->now < state->fade_end) && edge->kind == EDGE_END && edge->clip->loops;
    if (wraps_in_fade)
        note_followers(c, layer);
    if (edge->kind == EDGE_MARKED) {
        state->edge++;
        c->changed |= edge->clip->has_windows ? CHANGED_LAYERS : 0;
    } else if (edge->clip->loops) {
        state->edge = edge->clip->first_edge;
        state->cycles += edge->clip->is_backward ? UINT32_MAX : 1;
        head.position -= units_of_cycle(head.length);
        c->changed |= layer->test_at ? CHANGED_ELAPSED : 0;
    } else {
        state->flags |= LAYER_FINISHED;
        c->conditions |= layer->finished_bit;
        c->changed |= CHANGED_FINISHED;
        report(c, STANCE_REPORT_FINISH, layer->index, edge->clip->index);
    }
    set_playhead(c, state, head);
    if (wraps_in_fade)
        release_followers(c, layer);
    uint32_t markers = 0;
    for (const chart_cue *cue = c->chart->cues + edge->cues.first, *end = cue + edge->cues.count; cue < end;
         cue++) {
        report(c, cue_reports[cue->kind], layer->index, cue->id);
        if (cue->kind == CUE_MARKER)
            c->work.markers[markers++] = cue->id;
    }
    if (UNLIKELY(layer->fired_at) && markers)
        remember_markers(c, layer, markers);
    return markers;
}

INTERNAL uint32_t handle_start(instance_context *c, const chart_layer *layer, spot start, bool resumes)
{
    const chart_edge *next = next_edge(c, state_of(c, layer));
    const table_range passed[] = {
        next[-1].position == start.position ? next[-1].cues : (table_range){0},
        cues_at_other_end(c->chart, start.clip, start.clip->is_backward && !start.position)};
    uint32_t markers = 0;
    for (size_t i = 0; i < 2; i++) {
        table_range cues = passed[i];
        for (const chart_cue *cue = c->chart->cues + cues.first; cues.count--; cue++) {
            if (cue->kind == CUE_MARKER && !(resumes && has_just_fired(c, layer, cue->id))) {
                report(c, STANCE_REPORT_MARKER, layer->index, cue->id);
                c->work.markers[markers++] = cue->id;
            }
        }
    }
    c->steps += passed[0].count > 0;
    if (layer->fired_at && markers)
        remember_markers(c, layer, markers);
    if (next->open_windows)
        report_windows(c, STANCE_REPORT_OPEN, layer, start, (spot){0});
    return markers;
}
