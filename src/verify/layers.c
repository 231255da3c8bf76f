// Requests and commits: which clip a layer plays, in which direction, and from where.
#include "verify/machine.h"

static const table_play *play_at(const machine *m, int64_t index)
{
    return &m->table->plays[index];
}

static void make_request(machine *m, uint32_t index, int64_t request, interval from)
{
    layer_state *layer = layer_at(m, index);
    layer->request = request;
    layer->from = from;
    if (is_outlined(m->a, index))
        forget_outline(m, index);
}

void request_stop(machine *m, uint32_t layer)
{
    if (is_tracked(m->a, ITEM_LAYER, layer))
        make_request(m, layer, REQUEST_STOP, only(0));
}

void request_play(machine *m, uint32_t play)
{
    const table_play *options = play_at(m, play);
    interval from = !options->from_kind                 ? only(0)
                    : is_outlined(m->a, options->layer) ? term_of_code(m->shape, options->from)->range
                                                        : value_of(m, m->shape->terms.of_code[options->from]);
    make_request(m, options->layer, REQUEST_PLAY + play, from);
}

void disturb_layers(machine *m, uint32_t reads, uint64_t values)
{
    FOR_INDEXES (index, m->a->layers) {
        layer_state *layer = layer_at(m, index);
        if (!layer->play || layer->is_forgotten)
            continue;
        const motion_facts *motion = &m->shape->motions[play_at(m, layer->play - 1)->motion];
        const play_facts *play = &m->survey->plays[layer->play - 1];
        layer->may_change |=
            motion->can_change && (motion->choice.reads & reads || motion->choice.values & values);
        layer->may_turn |= play->can_turn && (play->rate.reads & reads || play->rate.values & values);
    }
}

bool is_restless(machine *m, live_reads live)
{
    bool has_foreign_writer = live.reads & READS_VAR && live.values & m->a->foreign_values;
    for (uint32_t i = 0; m->trail && has_foreign_writer && i < m->table->count[TABLE_VALUES]; i++)
        for (size_t k = 0; live.values & value_bit(i) && k < m->shape->value_writes[i].count; k++)
            note_loose(m, ITEM_REGION, region_of(m->survey, m->shape->value_writes[i].items[k].state),
                       TRACKED);
    return live.reads & READS_OTHER || has_foreign_writer;
}

// ---- Blends ----

typedef struct {
    uint32_t leaf, clip;
    bool has_changed, restarts;
} blend_choice;

static uint32_t choose_node(machine *m, const table_blend *blend, uint32_t before, bool is_vague)
{
    const node_terms *terms = m->shape->terms.of_node + blend->nodes.first;
    if (blend->flags & TABLE_LOCK && before != TABLE_NONE && !is_vague)
        return before;
    uint32_t node = choose(m, blend->nodes.count);
    if (is_vague || blend->y != TABLE_NONE) {
        note_vague(m, VAGUE_BLEND);
        note_unknown(m, m->shape->terms.of_code[blend->x]);
        if (blend->y != TABLE_NONE)
            note_unknown(m, m->shape->terms.of_code[blend->y]);
    } else if (node == before) {
        assume(m, terms[node].may_keep, true);
    } else {
        assume(m, terms[node].may_choose, true);
        if (before != TABLE_NONE)
            assume(m, terms[before].must_keep, false);
    }
    return node;
}

// `before` is the leaf that the motion played, or TABLE_NONE. In a smooth blend that is more than a list of
// different clips, any leaf may lead.
static blend_choice choose_leaf(machine *m, uint32_t motion, uint32_t before, bool is_vague)
{
    const table_blend *blend = blend_of(m->table, motion);
    if (!blend)
        return (blend_choice){0, motion, false, false};
    const table_node *nodes = m->table->nodes + blend->nodes.first;
    uint32_t old_node = TABLE_NONE, first = 0;
    m->work->spent += 2 * blend->nodes.count;
    if (before != TABLE_NONE)
        for (old_node = 0; before >= m->shape->motions[nodes[old_node].motion].leaf_count; old_node++)
            before -= m->shape->motions[nodes[old_node].motion].leaf_count;
    const motion_facts *facts = &m->shape->motions[motion];
    is_vague |= blend->flags & TABLE_SMOOTH && (facts->has_free || facts->leaf_count != blend->nodes.count ||
                                                facts->leaf_count != m->shape->clips[motion].count);
    uint32_t node = choose_node(m, blend, old_node, is_vague);
    for (uint32_t i = 0; i < node; i++)
        first += m->shape->motions[nodes[i].motion].leaf_count;
    blend_choice result =
        choose_leaf(m, nodes[node].motion, node == old_node ? before : TABLE_NONE, is_vague);
    result.leaf += first;
    result.has_changed |= node != old_node;
    if (is_vague)
        result.restarts = facts->flags & TABLE_RESTART && choose(m, 2);
    else if (node != old_node)
        result.restarts = (blend->flags & (TABLE_RESTART | TABLE_SMOOTH)) == TABLE_RESTART;
    return result;
}

// ---- Directions ----

static interval value_of_option(machine *m, uint32_t code, bool is_live)
{
    return is_live ? value_of(m, m->shape->terms.of_code[code]) : range_of_option(m->shape, code);
}

static void assume_sign(machine *m, uint32_t code, bool is_live, bool is_negative)
{
    if (code == TABLE_NONE) {
        m->is_dead |= is_negative;
        return;
    }
    uint32_t sign = is_negative ? m->shape->terms.signs[code].negative : m->shape->terms.signs[code].positive;
    if (is_live)
        assume(m, sign, true);
    else
        m->is_dead |= !term_at(m->shape, sign)->range.high;
}

// A playhead takes another direction only for a rate of that sign, and keeps its own at a rate of 0.
static void assume_direction(machine *m, const layer_state *layer, bool is_backward, bool is_new)
{
    uint32_t play = (uint32_t)layer->play - 1;
    const table_play *options = play_at(m, play);
    const play_facts *facts = &m->survey->plays[play];
    const motion_facts *motion = &m->shape->motions[options->motion];
    uint32_t pace = motion->has_stride ? options->pace : TABLE_NONE;
    if (is_new && motion->node_speeds.low >= 0 &&
        (pace == TABLE_NONE || !(motion->lacks_stride || motion->has_free))) {
        bool is_pace_negative = pace != TABLE_NONE && choose(m, 2);
        assume_sign(m, pace, facts->is_pace_live, is_pace_negative);
        assume_sign(m, options->speed, facts->is_speed_live, is_backward != is_pace_negative);
    }
    interval speed = value_of_option(m, options->speed, facts->is_speed_live);
    interval rate = rate_for(m->shape, play, (uint32_t)layer->clip, speed,
                             value_of_option(m, options->pace, facts->is_pace_live));
    m->work->spent += 30;
    m->is_dead |= is_backward ? rate.low > -is_new : rate.high < is_new;
}

// The playhead has not landed yet, so a rate that reads a window may have either sign.
static void choose_start_direction(machine *m, layer_state *layer)
{
    layer->is_backward = choose(m, 2);
    if (!(m->survey->plays[layer->play - 1].rate.reads & READS_DURING))
        assume_direction(m, layer, layer->is_backward, layer->is_backward);
}

bool runs_on(const machine *m, const layer_state *layer)
{
    if (layer->request < REQUEST_PLAY || !layer->play)
        return false;
    const table_play *asked = play_at(m, layer->request - REQUEST_PLAY);
    return asked->motion == play_at(m, layer->play - 1)->motion && !asked->restart && !asked->from_kind &&
           (layer->is_forgotten || m->table->clips[layer->clip].loop != TABLE_ONCE);
}

// ---- Commits ----

static void start_motion(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index), asked = *layer;
    uint32_t play = (uint32_t)(layer->request - REQUEST_PLAY);
    const table_play *options = play_at(m, play);
    blend_choice chosen = choose_leaf(m, options->motion, TABLE_NONE, false);
    stop_clock(m, item_of(m->survey, ITEM_LAYER, index));
    *layer = (layer_state){.play = play + 1,
                           .clip = chosen.clip,
                           .leaf = m->shape->motions[options->motion].can_change ? chosen.leaf : 0};
    if (m->survey->plays[play].can_reverse)
        choose_start_direction(m, layer);
    land_playhead(m, index, start_of(m->shape, play, asked.from, chosen.clip, layer->is_backward),
                  options->from_kind || options->sync ? LANDS_AFTER_JUMP : LANDS_AT_START, -1);
}

static void commit_request(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    if (layer->request == REQUEST_STOP) {
        stop_clock(m, item_of(m->survey, ITEM_LAYER, index));
        *layer = (layer_state){0};
    } else if (!runs_on(m, layer)) {
        start_motion(m, index);
    } else {
        uint32_t play = (uint32_t)(layer->request - REQUEST_PLAY);
        interval before = rate_of(m->shape, (uint32_t)layer->play - 1, (uint32_t)layer->clip);
        interval after = rate_of(m->shape, play, (uint32_t)layer->clip);
        layer->request = 0;
        layer->play = play + 1;
        layer->may_turn = layer->is_backward || m->survey->plays[play].can_reverse;
        if (before.low != after.low || before.high != after.high)
            restart_wait(m, index);
    }
}

// Clips without a common marker are aligned by their phases.
static void carry_position(machine *m, uint32_t index, uint32_t clip)
{
    layer_state *layer = layer_at(m, index);
    uint32_t play = (uint32_t)layer->play - 1;
    const table_clip *from = &m->table->clips[layer->clip], *to = &m->table->clips[clip];
    const motion_facts *motion = &m->shape->motions[play_at(m, play)->motion];
    interval where = position_of(m, index), before = rate_of(m->shape, play, (uint32_t)layer->clip);
    interval after = rate_of(m->shape, play, clip);
    int64_t old_edge = -1, cycle = table_cycle(to);
    bool was_finished = layer->is_finished;
    bool is_aligned = motion->flags & TABLE_SMOOTH && (motion->leaf_count > 2 || motion->has_free);
    m->work->spent += (uint64_t)from->marks.count * to->marks.count / 2;
    FOR_RANGE (table_mark, own, m->table->marks, from->marks)
        is_aligned = is_aligned || (!own->is_window && shape_motion_has(m->shape, clip, own->id, false));
    if (is_aligned)
        where = (interval){0, cycle};
    else if (cycle != table_cycle(from))
        where = (interval){greater(table_scale_time(where.low, cycle, table_cycle(from)) - 1, 0),
                           lesser(table_scale_time(where.high + 1, cycle, table_cycle(from)) + 1, cycle)};
    else if (!was_finished && is_single(before) && is_single(after) && before.low == after.low)
        old_edge = layer->is_backward ? where.low - 1 : where.high + 1;
    layer->clip = clip;
    layer->is_finished = was_finished && to->loop == TABLE_ONCE && !(motion->has_free && choose(m, 2));
    if (layer->is_finished)
        layer->stretch = layer->is_backward ? -1 : (int64_t)m->survey->edges[clip].count - 1;
    else
        land_playhead(m, index, where, LANDS_SILENTLY, old_edge);
}

static bool change_clip(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    uint32_t played = play_at(m, layer->play - 1)->motion;
    const motion_facts *motion = &m->shape->motions[played];
    if (!layer->may_change && !(motion->can_change && is_restless(m, motion->choice)))
        return false;
    // The runtime may not notice a change between two leaves with one clip, if it is undone at once.
    bool is_vague = m->shape->clips[played].count < motion->leaf_count &&
                    motion->choice.reads & (READS_VAR | READS_OTHER) &&
                    (motion->has_memory || motion->flags & TABLE_RESTART);
    blend_choice chosen = choose_leaf(m, played, (uint32_t)layer->leaf, is_vague);
    layer->may_change = false;
    layer->leaf = chosen.leaf;
    if (chosen.clip == layer->clip && !(chosen.has_changed && motion->has_free))
        return false;
    layer->has_wrapped = false;
    if (!chosen.restarts) {
        carry_position(m, index, chosen.clip);
        return true;
    }
    layer->clip = chosen.clip;
    layer->is_finished = false;
    if (m->survey->plays[layer->play - 1].can_reverse || layer->is_backward)
        choose_start_direction(m, layer);
    int64_t cycle = table_cycle(&m->table->clips[chosen.clip]);
    land_playhead(m, index, motion->has_free ? (interval){0, cycle} : only(layer->is_backward ? cycle : 0),
                  motion->has_free ? LANDS_AFTER_JUMP : LANDS_AT_START, -1);
    return true;
}

// A playhead that has only just passed an edge is put back on it.
static bool turn_round(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    if (!may_be_turning(m, layer))
        return false;
    bool turns = choose(m, 2);
    layer->may_turn = false;
    assume_direction(m, layer, layer->is_backward != turns, turns);
    if (!turns)
        return false;
    const table_clip *clip = &m->table->clips[layer->clip];
    interval where = position_of(m, index);
    int64_t near = m->survey->layers[index].tests.count ? table_rounding(table_cycle(clip)) : 0;
    where = layer->is_backward ? (interval){where.low - 1, where.high + near}
                               : (interval){where.low - near, where.high + 1};
    where = interval_meet(where, (interval){0, table_cycle(clip)});
    layer->is_backward = !layer->is_backward;
    layer->is_finished = layer->has_wrapped = false;
    land_playhead(m, index, where, LANDS_SILENTLY, -1);
    return true;
}

bool commit_layer(machine *m)
{
    FOR_INDEXES (index, m->a->layers) {
        const layer_state *layer = layer_at(m, index);
        const bool is_outline = is_outlined(m->a, index);
        // Guards could not tell whether it would turn. If it does not, they must be read again.
        const bool unsure = layer->may_turn && (layer->is_finished || m->survey->layers[index].tests.count);
        if (layer->request)
            (is_outline ? commit_outline : commit_request)(m, index);
        else if (!layer->play ||
                 !((is_outline ? move_outline(m, index) : change_clip(m, index) || turn_round(m, index)) ||
                   unsure))
            continue;
        add_count(m, item_of(m->survey, ITEM_LAYER, index), COUNT_STEPS, COMMIT_STEPS);
        return true;
    }
    return false;
}
