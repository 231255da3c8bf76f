// Playheads, which are known by the stretch between two edges that they are in, and the markers that they
// fire.
#include "verify/machine.h"

// For the `flags` of a fired_edge.
enum { MARKERS_MAY_BE_SILENT = 1, MARKERS_OF_BOTH_ENDS = 2 };

static interval rate_on(machine *m, const layer_state *layer)
{
    m->work->spent += 30;
    return rate_of(m->shape, (uint32_t)layer->play - 1, (uint32_t)layer->clip);
}

// The positions in a stretch. It includes the edge by which it is entered.
static interval stretch_of(const key_list *edges, int64_t stretch, bool is_backward)
{
    if (stretch < 0 || stretch >= (int64_t)edges->count - 1)
        return only(stretch < 0 ? 0 : edges->items[edges->count - 1]);
    return (interval){edges->items[stretch] + is_backward, edges->items[stretch + 1] - !is_backward};
}

// Until an edge is handled, the playhead may be past it by as far as it moves in a flick.
interval position_of(machine *m, uint32_t index)
{
    const layer_state *layer = layer_at(m, index);
    const key_list *edges = &m->survey->edges[layer->clip];
    interval where = stretch_of(edges, layer->stretch, layer->is_backward);
    if (layer->clock != CLOCK_MAYBE && layer->clock != CLOCK_DUE)
        return where;
    interval rate = rate_on(m, layer);
    int64_t past = greater(-rate.low, rate.high) / TABLE_RATE_ONE + 2;
    return layer->is_backward
               ? (interval){greater(where.low - past, 0), where.high}
               : (interval){where.low, lesser(where.high + past, edges->items[edges->count - 1])};
}

static bool fires_at(const table_clip *clip, const table_mark *mark, int64_t position, int64_t flags)
{
    return !mark->is_window &&
           (mark->start == position || (!mark->start && flags & MARKERS_OF_BOTH_ENDS) ||
            (clip->loop == TABLE_PINGPONG && mark->start && table_cycle(clip) - mark->start == position));
}

// The number of the first mark of an edge's clip, from `number` on, that fires; or the count of its marks.
static uint32_t find_marker(machine *m, const struct fired_edge *edge, uint32_t number)
{
    const table_clip *clip = &m->table->clips[edge->clip];
    m->work->spent += clip->marks.count - number;
    while (number < clip->marks.count &&
           !fires_at(clip, &m->table->marks[clip->marks.first + number], edge->position, edge->flags))
        number++;
    return number;
}

bool take_marker(machine *m)
{
    while (m->head->edge.layer) {
        const struct fired_edge edge = m->head->edge;
        const table_range marks = m->table->clips[edge.clip].marks;
        const uint32_t number = find_marker(m, &edge, (uint32_t)edge.next_mark);
        m->head->edge.next_mark = number + 1;
        if (number == marks.count || find_marker(m, &edge, number + 1) == marks.count)
            m->head->edge = (struct fired_edge){0};
        if (number < marks.count && !(edge.flags & MARKERS_MAY_BE_SILENT && choose(m, 2))) {
            const uint32_t marker = m->table->marks[marks.first + number].id;
            take_stimulus(m, (stimulus){TABLE_ON_MARKER, marker, (uint32_t)edge.layer - 1}, false);
            return true;
        }
    }
    return false;
}

// The position of the next edge, or -1 for a playhead that stands at its end.
static int64_t next_edge(const key_list *edges, const layer_state *layer)
{
    int64_t next = layer->stretch + !layer->is_backward;
    return next < 0 || next >= (int64_t)edges->count ? -1 : edges->items[next];
}

static interval wait_from(machine *m, const layer_state *layer, interval where)
{
    const key_list *edges = &m->survey->edges[layer->clip];
    int64_t edge = next_edge(edges, layer);
    if (edge < 0)
        return only(0);
    interval rate = rate_on(m, layer);
    interval wait =
        time_to_cover(layer->is_backward ? (interval){greater(where.low - edge, 0), where.high - edge}
                                         : (interval){greater(edge - where.high, 0), edge - where.low},
                      rate);
    note_vague(m, is_single(rate) ? 0 : VAGUE_RATE);
    // A loop lasts at least a millisecond.
    if (layer->has_wrapped && edge % edges->items[edges->count - 1] == 0)
        return (interval){STANCE_MILLISECOND, FOREVER};
    return wait;
}

// A loop has no end to stand on: that is its start.
static interval inside_cycle(machine *m, const layer_state *layer, interval where)
{
    const table_clip *clip = &m->table->clips[layer->clip];
    int64_t cycle = table_cycle(clip), end = layer->is_backward ? 0 : cycle;
    if (clip->loop == TABLE_ONCE || !interval_has(where, end))
        return where;
    if (is_single(where) || (!interval_has(where, cycle - end) && choose(m, 2)))
        return only(cycle - end);
    return layer->is_backward ? (interval){1, where.high} : (interval){where.low, cycle - 1};
}

void land_playhead(machine *m, uint32_t index, interval where, landing how, int64_t old_edge)
{
    layer_state *layer = layer_at(m, index);
    const key_list *edges = &m->survey->edges[layer->clip];
    uint32_t item = item_of(m->survey, ITEM_LAYER, index);
    bool is_backward = layer->is_backward, is_exact = is_single(where);
    where = inside_cycle(m, layer, where);
    int64_t first = (int64_t)keys_up_to(edges, where.low - is_backward) - 1;
    int64_t last = (int64_t)keys_up_to(edges, where.high - is_backward) - 1;
    layer->stretch = first + choose(m, (size_t)(last - first + 1));
    interval stretch = stretch_of(edges, layer->stretch, is_backward);
    where = interval_meet(where, stretch);
    note_vague(m, is_exact ? 0 : VAGUE_POSITION);

    int64_t entry = is_backward ? stretch.high : stretch.low;
    bool is_loop = m->table->clips[layer->clip].loop != TABLE_ONCE;
    int64_t flags =
        (how == LANDS_AFTER_JUMP || !is_exact ? MARKERS_MAY_BE_SILENT : 0) |
        (is_backward && is_loop && entry == edges->items[edges->count - 1] ? MARKERS_OF_BOTH_ENDS : 0);
    if (how != LANDS_SILENTLY && interval_has(where, entry))
        m->head->edge = (struct fired_edge){index + 1, layer->clip, entry, .flags = flags};

    // A playhead that keeps its fraction of a flick may be that much nearer.
    interval wait = wait_from(
        m, layer,
        how == LANDS_SILENTLY ? (interval){where.low - is_backward, where.high + !is_backward} : where);
    int64_t edge = next_edge(edges, layer);
    wait.low = greater(wait.low, edge >= 0);
    if (old_edge < 0 || edge < 0) {
        start_clock(m, item, wait, item);
        return;
    }
    int64_t further = is_backward ? old_edge - edge : edge - old_edge;
    interval shift = time_to_cover(only(further < 0 ? -further : further), rate_on(m, layer));
    shift_clock(m, item, wait, further < 0 ? (interval){-shift.high, -shift.low} : shift);
}

void restart_wait(machine *m, uint32_t index)
{
    const layer_state *layer = layer_at(m, index);
    uint32_t item = item_of(m->survey, ITEM_LAYER, index);
    if (decide_due(m, item))
        return;
    interval where = position_of(m, index);
    start_clock(m, item, (interval){1, greater(wait_from(m, layer, where).high, 1)}, item);
}

static void pass_edge(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    const key_list *edges = &m->survey->edges[layer->clip];
    uint32_t item = item_of(m->survey, ITEM_LAYER, index);
    int64_t position = next_edge(edges, layer), last = (int64_t)edges->count - 1;
    add_count(m, item, COUNT_STEPS, 1);
    if (position >= 0) {
        layer->stretch += layer->is_backward ? -1 : 1;
    } else if (m->table->clips[layer->clip].loop != TABLE_ONCE) {
        add_count(m, item, COUNT_STEPS, 1);
        layer->has_wrapped = m->head->is_in_burst;
        layer->stretch = layer->is_backward ? last - 1 : 0;
        position = edges->items[layer->is_backward ? last : 0];
    } else {
        layer->is_finished = true;
        stop_clock(m, item);
        return;
    }
    m->head->edge = (struct fired_edge){index + 1, layer->clip, .position = position};
    start_clock(m, item, wait_from(m, layer, only(position)), item);
}

bool handle_edge(machine *m)
{
    FOR_INDEXES (index, m->a->layers) {
        if (!layer_at(m, index)->request && decide_due(m, item_of(m->survey, ITEM_LAYER, index))) {
            (is_outlined(m->a, index) ? finish_outline : pass_edge)(m, index);
            return true;
        }
    }
    return false;
}
