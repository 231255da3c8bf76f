// Answers what expressions ask about layers.
#include "verify/machine.h"

// A clip with its playhead somewhere in a range.
typedef struct {
    uint32_t motion, clip;
    interval where;
    bool is_backward;
} playhead;

static interval passes_test(const table_playhead_test *test, const table_clip *clip, playhead at)
{
    const int64_t cycle = table_cycle(clip);
    const interval gone = at.is_backward ? (interval){cycle - at.where.high, cycle - at.where.low} : at.where;
    const table_playhead first = {clip, gone.low, at.is_backward};
    return table_test_changes_at(test, first, gone.high + 1) <= gone.high
               ? (interval){false, true}
               : only(table_passes_test(test, first));
}

static interval is_in_window(machine *m, playhead at, uint32_t window)
{
    const table_clip *clip = &m->table->clips[at.clip];
    interval where = {at.where.low - at.is_backward, at.where.high - at.is_backward}, answer = only(false);
    m->work->spent += clip->marks.count;
    FOR_RANGE (table_mark, mark, m->table->marks, clip->marks) {
        for (int mirror = 0;
             mark->is_window && mark->id == window && mirror <= (clip->loop == TABLE_PINGPONG); mirror++) {
            interval open =
                mirror ? (interval){table_cycle(clip) - mark->end, table_cycle(clip) - mark->start - 1}
                       : (interval){mark->start, mark->end - 1};
            answer.low |= interval_covers(open, where);
            answer.high |= !is_empty(interval_meet(open, where));
        }
    }
    return answer;
}

static interval answer_at(machine *m, const term *node, playhead at)
{
    const table_clip *clip = &m->table->clips[at.clip];
    if (node->operation == OP_PLAYING)
        return only(node->operand == at.motion || node->operand == at.clip);
    if (node->operation != OP_PLAYHEAD)
        return is_in_window(m, at, window_asked(m->table, node).window);
    m->work->spent += 10;
    return passes_test(&m->table->playhead_tests[node->operand], clip, at);
}

// A loop that is asked to start at its end starts at its other end.
static interval answer_for_start(machine *m, const term *node, playhead at)
{
    int64_t cycle = table_cycle(&m->table->clips[at.clip]), end = at.is_backward ? 0 : cycle;
    if (m->table->clips[at.clip].loop == TABLE_ONCE || !interval_has(at.where, end))
        return answer_at(m, node, at);
    interval at_start = answer_at(m, node, (playhead){at.motion, at.clip, only(cycle - end), at.is_backward});
    return is_single(at.where) ? at_start : interval_hull(at_start, answer_at(m, node, at));
}

// For any clip of a motion that is anywhere, or else where its `play` starts it.
static interval answer_for_play(machine *m, const term *node, int64_t play, interval from, bool is_anywhere)
{
    uint32_t motion = m->table->plays[play].motion;
    const index_list *clips = &m->shape->clips[motion];
    interval answer = no_values;
    for (size_t i = 0; i < clips->count && (answer.low || !answer.high); i++) {
        m->work->spent += 8;
        for (int is_backward = 0; is_backward <= (is_anywhere || m->survey->plays[play].can_reverse);
             is_backward++) {
            playhead at = {
                motion, clips->items[i], {0, table_cycle(&m->table->clips[clips->items[i]])}, is_backward};
            at.where =
                is_anywhere ? at.where : start_of(m->shape, (uint32_t)play, from, at.clip, is_backward);
            answer = interval_hull(answer, answer_for_start(m, node, at));
        }
    }
    return answer;
}

// Windows open and close as their edges are handled, but a test reads the playhead itself.
static interval answer_for_layer(machine *m, const term *node, uint32_t index)
{
    const layer_state *layer = layer_at(m, index);
    if (!is_tracked(m->a, ITEM_LAYER, index))
        return (interval){0, 1};
    if (layer->request >= REQUEST_PLAY && (!runs_on(m, layer) || layer->is_forgotten))
        return answer_for_play(m, node, layer->request - REQUEST_PLAY, layer->from, runs_on(m, layer));
    if (layer->request == REQUEST_STOP || !layer->play) {
        const table_playhead_test *test =
            node->operation == OP_PLAYHEAD ? &m->table->playhead_tests[node->operand] : NULL;
        return only(test && !test->bound && !test->exceeds);
    }
    if (node->operation == OP_PLAYHEAD && !m->table->playhead_tests[node->operand].is_progress &&
        (layer->request ? m->survey->layers[index].can_reverse : may_be_turning(m, layer)))
        return (interval){0, 1};
    if (layer->is_finished && node->operation != OP_PLAYING && node->operation != OP_PLAYHEAD)
        return only(false);
    if (is_outlined(m->a, index))
        return answer_for_play(m, node, layer->play - 1, only(0), layer->stretch >= OUTLINE_ANYWHERE);
    playhead at = {
        m->table->plays[layer->play - 1].motion, (uint32_t)layer->clip, {0, 0}, layer->is_backward};
    if (node->operation == OP_PLAYHEAD)
        at.where = position_of(m, index);
    else if (node->operation != OP_PLAYING)
        at.where = only(layer->stretch + at.is_backward < 0
                            ? 0
                            : m->survey->edges[at.clip].items[layer->stretch + at.is_backward]);
    return answer_at(m, node, at);
}

static index_list layers_asked(const machine *m, const term *node, uint32_t *single)
{
    if (node->operation == OP_DURING || node->operation == OP_PLAYING)
        return (node->operation == OP_DURING ? m->survey->window_layers
                                             : m->survey->motion_layers)[node->operand];
    *single = node->operation == OP_DURING_ON  ? m->table->layer_windows[node->operand].layer
              : node->operation == OP_PLAYHEAD ? m->table->playhead_tests[node->operand].layer
                                               : node->operand;
    return (index_list){single, 1, 1};
}

interval query_layers(machine *m, const term *node)
{
    if (node->operation == OP_PROGRESS || node->operation == OP_REMAINING || node->operation == TERM_OPAQUE)
        return node->range;
    if (node->operation == OP_FINISHED) {
        const layer_state *layer = layer_at(m, node->operand);
        if (!is_tracked(m->a, ITEM_LAYER, node->operand))
            return node->range;
        return !layer->request && layer->is_finished ? (interval){!may_be_turning(m, layer), 1} : only(false);
    }
    uint32_t single;
    index_list layers = layers_asked(m, node, &single);
    interval answer = only(false);
    m->work->spent += 4 * layers.count;
    for (size_t i = 0; i < layers.count && !answer.low; i++) {
        interval own = answer_for_layer(m, node, layers.items[i]);
        answer = (interval){answer.low | own.low, answer.high | own.high};
    }
    return answer;
}

void note_unknown_layers(machine *m, uint32_t index)
{
    const term *node = term_at(m->shape, index);
    uint32_t single;
    if (node->operation == OP_ELAPSED || node->operation == TERM_OPAQUE)
        return;
    index_list layers = layers_asked(m, node, &single);
    FOR_INDEXES (layer, layers) {
        uint8_t level = level_of(m->a, ITEM_LAYER, layer);
        note_vague(m, level >= DETAILED ? VAGUE_POSITION : 0);
        if (level < DETAILED)
            note_loose(m, ITEM_LAYER, layer, level + 1);
    }
}
