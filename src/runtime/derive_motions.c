// Works out each clip's edges, the shape of each blend, and the layers' plays.
#include "runtime/derive.h"

// A cue's key is its position and then its kind.
enum { CUE_KINDS = 4 };

static uint32_t sort_cues(const table *t, table_range marks, keyed *cues)
{
    uint32_t count = 0;
    for (uint32_t i = marks.first; i < marks.first + marks.count; i++) {
        const table_mark *mark = &t->marks[i];
        cues[count++] =
            (keyed){(uint64_t)mark->start * CUE_KINDS + (mark->is_window ? CUE_OPEN : CUE_MARKER), i};
        if (mark->is_window)
            cues[count++] = (keyed){(uint64_t)mark->end * CUE_KINDS + CUE_CLOSE, i};
    }
    sort_keyed(cues, count);
    return count;
}

typedef struct {
    keyed *sorted;
    bool *is_open; // for each window
    uint32_t cue_count;
    bool wraps_show;
} edge_builder;

static bool derive_marked_edges(deriver *d, edge_builder *builder, uint32_t clip)
{
    stance_chart *chart = d->chart;
    uint32_t count = sort_cues(d->table, d->table->clips[clip].marks, builder->sorted);
    uint64_t open_windows = 0;
    for (uint32_t i = 0; i < count; i++) {
        stance_time position = (stance_time)(builder->sorted[i].key / CUE_KINDS);
        chart_cue cue = {(uint32_t)(builder->sorted[i].key % CUE_KINDS),
                         d->table->marks[builder->sorted[i].index].id};
        if (i == 0 || position != chart->edges[chart->edge_count - 1].position)
            chart->edges[chart->edge_count++] = (chart_edge){.position = position,
                                                             .open_windows = open_windows,
                                                             .clip = clip,
                                                             .kind = EDGE_MARKED,
                                                             .cues.first = builder->cue_count};
        chart->edges[chart->edge_count - 1].cues.count++;
        chart->cues[builder->cue_count++] = cue;
        if (cue.kind == CUE_MARKER) {
            chart->edges[chart->edge_count - 1].causes |= UINT64_C(1)
                                                          << (d->table->count[TABLE_EVENTS] + cue.id) % 64;
            continue;
        }
        if (cue.kind == CUE_OPEN && builder->is_open[cue.id])
            return derive_fail(d, STANCE_ERROR_DAMAGED, "a window overlaps another of its name");
        builder->is_open[cue.id] = cue.kind == CUE_OPEN;
        chart->clips[clip].has_windows = true;
        // Windows that share a bit can only set it.
        open_windows |= UINT64_C(1) << cue.id % 64;
        open_windows ^=
            cue.kind == CUE_CLOSE && d->table->count[TABLE_WINDOWS] <= 64 ? UINT64_C(1) << cue.id : 0;
    }
    return true;
}

INTERNAL bool derive_clips(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t clips = t->count[TABLE_CLIPS], most_cues = 2 * t->count[TABLE_MARKS];
    // Only an action that a marker sets off can read a `progress` whose wrap is due but not yet handled.
    edge_builder builder = {pool_allocate(&d->scratch, most_cues, sizeof(keyed)),
                            pool_allocate(&d->scratch, t->count[TABLE_WINDOWS], sizeof(bool)), 0,
                            t->count[TABLE_MARKERS] && t->count[TABLE_LAYERS] > 1 &&
                                table_uses(t, OP_PROGRESS, OP_PROGRESS)};
    if (!builder.sorted || !builder.is_open || !DERIVE_ARRAY(d, clips, clips + 1) ||
        !DERIVE_ARRAY(d, cues, most_cues) || !DERIVE_ARRAY(d, edges, 1 + 2 * clips + most_cues))
        return false;
    chart->edges[chart->edge_count++] =
        (chart_edge){.position = NEVER_DUE, .clip = TABLE_NONE, .kind = EDGE_EMPTY};
    for (uint32_t i = 0; i < clips; i++) {
        chart_clip *clip = &chart->clips[i];
        *clip = (chart_clip){
            .length = t->clips[i].length, .first_edge = chart->edge_count, .loops = t->clips[i].loop};
        clip->sample_flags = clip->loops ? STANCE_IS_LOOP : 0;
        clip->frame_count = t->clips[i].frame_count;
        clip->frame_bias = clip->frame_count ? table_frame_bias(t->clips[i].frame_count) : 0;
        if (!t->clips[i].frames.count && table_product_fits((uint64_t)clip->length, clip->frame_count))
            clip->evenly_framed = (uint64_t)clip->length;
        clip->id = chart->names[STANCE_ITEM_MOTION][i].id;
        clip->name = chart->names[STANCE_ITEM_MOTION][i].name;
        clip->pace_factor = pace_factor(clip->length, t->clips[i].stride);
        if (!derive_marked_edges(d, &builder, i))
            return false;
        clip->end_edge = chart->edge_count;
        bool quiet = clip->loops && clip->end_edge == clip->first_edge && !builder.wraps_show;
        clip->start_edge = clip->first_edge + quiet;
        chart->edges[chart->edge_count++] =
            (chart_edge){.position = clip->length, .clip = i, .kind = EDGE_END};
        if (quiet || !clip->loops)
            chart->edges[chart->edge_count++] =
                (chart_edge){.position = NEVER_DUE, .clip = i, .kind = quiet ? EDGE_QUIET : EDGE_FINISHED};
        clip->starts_marked = chart->edges[clip->first_edge].position == 0;
    }
    return true;
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static table_range order_nodes(deriver *d, table_range nodes)
{
    keyed *order = d->chart->node_order + nodes.first;
    for (uint32_t i = 0; i < nodes.count; i++) {
        int64_t key = comparison_key(STANCE_FLOAT, table_float_cell(d->table->nodes[nodes.first + i].x));
        order[i] = (keyed){(uint64_t)(key - INT32_MIN), i};
    }
    sort_keyed(order, nodes.count);
    uint32_t count = 1;
    for (uint32_t i = 1; i < nodes.count; i++)
        if (order[i].key != order[count - 1].key)
            order[count++] = order[i];
    return (table_range){nodes.first, count};
}

static const chart_blend *blend_of(const deriver *d, uint32_t motion)
{
    uint32_t clips = d->table->count[TABLE_CLIPS];
    return motion < clips ? NULL : &d->chart->blends[motion - clips];
}

static const chart_blend *shape_of(const deriver *d, uint32_t motion)
{
    static const chart_blend clip_shape = {.most_shares = 1, .leaves = 1, .is_simple = true};
    return blend_of(d, motion) ? blend_of(d, motion) : &clip_shape;
}

// Up to where a chosen node stays, on the way to its neighbour. A float strictly inside the rounded bound is
// strictly inside the exact one.
static float inner_bound(double own, double neighbour, double hysteresis)
{
    double gap = neighbour > own ? neighbour - own : own - neighbour;
    if (hysteresis >= gap)
        return (float)neighbour;
    return (float)((own + neighbour + (neighbour > own ? hysteresis : -hysteresis)) / 2);
}

static void derive_node_bounds(deriver *d, const table_blend *written, const chart_blend *blend)
{
    const table_node *nodes = d->table->nodes + written->nodes.first;
    const keyed *order = d->chart->node_order + blend->order.first;
    for (uint32_t i = 0; i < blend->order.count && !(written->flags & TABLE_LOCK); i++) {
        chart_node *node = &d->chart->nodes[written->nodes.first + order[i].index];
        float own = nodes[order[i].index].x;
        node->low = i ? inner_bound(own, nodes[order[i - 1].index].x, written->hysteresis) : -FLT_MAX;
        node->high = i + 1 < blend->order.count
                         ? inner_bound(own, nodes[order[i + 1].index].x, written->hysteresis)
                         : FLT_MAX;
    }
}

static void derive_blend(deriver *d, const table_blend *written, chart_blend *blend)
{
    stance_chart *chart = d->chart;
    bool smooth = written->flags & TABLE_SMOOTH, on_line = written->y == TABLE_NONE;
    uint32_t all_shares = 0, most_shares = 0;
    *blend = (chart_blend){.memories = 1, .nodes = written->nodes, .mixes = smooth, .is_simple = !smooth};
    if (on_line)
        blend->order = order_nodes(d, written->nodes);
    // A tie goes to the higher node on a line, and to the first written on a plane.
    for (uint32_t i = 0; i < (on_line ? blend->order.count : written->nodes.count); i++) {
        uint32_t node =
            written->nodes.first +
            (on_line ? chart->node_order[blend->order.first + blend->order.count - 1 - i].index : i);
        const chart_blend *inner = shape_of(d, d->table->nodes[node].motion);
        chart->nodes[node] = (chart_node){smooth ? blend->memories : 1, blend->leaves,
                                          blend_of(d, d->table->nodes[node].motion), 0, 0};
        blend->memories = larger(blend->memories, chart->nodes[node].memory + inner->memories);
        blend->leaves += inner->leaves;
        blend->mixes |= inner->mixes;
        blend->is_simple &= inner->is_simple && d->table->nodes[node].speed == TABLE_NONE;
        all_shares += inner->most_shares;
        most_shares = larger(most_shares, inner->most_shares);
    }
    blend->most_shares = !smooth                                   ? most_shares
                         : on_line && 2 * most_shares < all_shares ? 2 * most_shares
                                                                   : all_shares;
    if (blend->most_shares > d->table->count[TABLE_CLIPS])
        blend->most_shares = d->table->count[TABLE_CLIPS];
    derive_node_bounds(d, written, blend);
    chart->most_memories = larger(chart->most_memories, blend->memories);
    chart->most_shares = larger(chart->most_shares, blend->most_shares);
}

INTERNAL bool derive_blends(deriver *d)
{
    const table *t = d->table;
    if (!DERIVE_ARRAY(d, blends, t->count[TABLE_BLENDS]) || !DERIVE_ARRAY(d, nodes, t->count[TABLE_NODES]) ||
        !DERIVE_ARRAY(d, node_order, t->count[TABLE_NODES]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++)
        derive_blend(d, &t->blends[i], &d->chart->blends[i]);
    return true;
}

static bool is_fixed_at_action(const table *t, uint32_t code)
{
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++) {
        uint32_t opcode = t->code[code].opcode;
        if (opcode == OP_PARAMETER || (opcode >= OP_ELAPSED && opcode < OP_FIRST_PURE))
            return true;
    }
    return false;
}

static void derive_plays(deriver *d)
{
    const table *t = d->table;
    uint32_t written = t->count[TABLE_PLAYS];
    for (uint32_t i = 0; i < written; i++) {
        const table_play *play = &t->plays[i];
        d->chart->plays[i] = (chart_play){.blend = blend_of(d, play->motion),
                                          .layer = play->layer,
                                          .motion = play->motion,
                                          .fade = play->fade,
                                          .from = play->from,
                                          .from_kind = play->from_kind,
                                          .speed = play->speed,
                                          .pace = play->pace,
                                          .restarts = play->restart || play->from_kind,
                                          .fixed_speed = is_fixed_at_action(t, play->speed),
                                          .fixed_pace = is_fixed_at_action(t, play->pace)};
        d->chart->play_order[i] = (keyed){play_key(play->state, play->layer, play->motion), i};
        d->chart->plays[i].is_bare = play->fade == TABLE_NONE && play->from == TABLE_NONE &&
                                     !d->chart->plays[i].fixed_speed && !d->chart->plays[i].fixed_pace;
    }
    sort_keyed(d->chart->play_order, written);
    for (uint32_t i = written; i < d->chart->play_count; i++)
        d->chart->plays[i] = (chart_play){.blend = blend_of(d, i - written),
                                          .layer = TABLE_NONE,
                                          .motion = i - written,
                                          .fade = TABLE_NONE,
                                          .from = TABLE_NONE,
                                          .speed = TABLE_NONE,
                                          .pace = TABLE_NONE,
                                          .fixed_speed = true,
                                          .fixed_pace = true};
}

INTERNAL bool derive_layers(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t weighted = 0;
    chart->layer_count = t->count[TABLE_LAYERS];
    chart->play_count = t->count[TABLE_PLAYS] + (chart->roomy ? table_motion_count(t) : 0);
    if (!DERIVE_ARRAY(d, layers, chart->layer_count) || !DERIVE_ARRAY(d, plays, chart->play_count + 1) ||
        !DERIVE_ARRAY(d, play_order, t->count[TABLE_PLAYS]))
        return false;
    derive_plays(d);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        chart_state *state = &chart->states[i];
        const table_action *action = &t->actions[state->entry.first];
        if (state->entry.count == 1 && action->kind == TABLE_PLAY && chart->plays[action->target].is_bare &&
            !state->timers.count && state->kind != TABLE_FINAL)
            state->only_play = action->target + 1;
        if (t->states[i].weight != TABLE_NONE)
            chart->layers[t->states[i].layer].weighted.count++;
    }
    for (uint32_t i = 0; i < chart->layer_count; i++) {
        chart->layers[i].id = chart->names[STANCE_ITEM_LAYER][i].id;
        chart->layers[i].name = chart->names[STANCE_ITEM_LAYER][i].name;
        open_range(&chart->layers[i].weighted, &weighted);
    }
    if (!DERIVE_ARRAY(d, weighted_states, weighted))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        if (t->states[i].weight == TABLE_NONE)
            continue;
        table_range *range = &chart->layers[t->states[i].layer].weighted;
        chart->weighted_states[range->first + range->count++] = i;
    }
    return true;
}
