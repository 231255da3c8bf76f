// Layers that are tracked only in outline: their request, their `play`, whether any time has passed since,
// and whether they have finished. Their clock is the clip's end, and their markers come as those of a layer
// that is not tracked at all.
#include "verify/machine.h"

static void place_playhead(machine *m, uint32_t index, bool is_at_start)
{
    layer_state *layer = layer_at(m, index);
    uint32_t play = (uint32_t)layer->play - 1, item = item_of(m->survey, ITEM_LAYER, index);
    const play_facts *facts = &m->survey->plays[play];
    if (!m->head->is_in_burst)
        layer->stretch = is_at_start ? OUTLINE_AT_START : OUTLINE_ANYWHERE;
    else if (is_at_start && facts->least_start >= STANCE_MILLISECOND)
        layer->stretch = OUTLINE_FROZEN;
    else
        layer->stretch = is_at_start ? OUTLINE_AT_START : OUTLINE_JUST_MOVED;
    if (m->shape->motions[m->table->plays[play].motion].has_one_shot && !layer->is_finished)
        start_clock(m, item, (interval){is_at_start ? greater(facts->least_length, 1) : 0, FOREVER},
                    TABLE_NONE);
}

// What a request is about to replace is forgotten, or each request would be paired with each `play`. Only a
// loop can still go on, if this request or a later one asks for it. Which loop that was is forgotten too.
void forget_outline(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    const table_play *plays = m->table->plays;
    const int64_t asked = layer->request < REQUEST_PLAY ? 0 : layer->request - REQUEST_PLAY + 1;
    const bool had_loop = layer->play && m->shape->motions[plays[layer->play - 1].motion].has_loop;
    const bool may_go_on =
        asked && m->shape->motions[plays[asked - 1].motion].has_loop &&
        (layer->is_forgotten || (had_loop && plays[asked - 1].motion == plays[layer->play - 1].motion));
    stop_clock(m, item_of(m->survey, ITEM_LAYER, index));
    *layer = (layer_state){CLOCK_OFF, layer->request, layer->from, may_go_on ? asked : 0,
                           .is_forgotten = had_loop || layer->is_forgotten};
}

void commit_outline(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    bool goes_on = runs_on(m, layer);
    *layer = (layer_state){.play = layer->request == REQUEST_STOP ? 0 : layer->request - REQUEST_PLAY + 1};
    if (!layer->play)
        return;
    const table_play *play = &m->table->plays[layer->play - 1];
    const motion_facts *motion = &m->shape->motions[play->motion];
    layer->may_change = goes_on && (motion->can_change || m->survey->layers[index].can_reverse);
    bool is_at_start = !goes_on && !play->from_kind && !play->sync && !motion->has_free;
    if (!is_at_start)
        note_loose(m, ITEM_LAYER, index, DETAILED);
    place_playhead(m, index, is_at_start);
}

// One commit stands for a change of clip and a turn, so it counts the second of those too.
bool move_outline(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    const play_facts *play = &m->survey->plays[layer->play - 1];
    const motion_facts *motion = &m->shape->motions[m->table->plays[layer->play - 1].motion];
    bool may_move = layer->may_change || may_be_turning(m, layer) ||
                    (motion->can_change && is_restless(m, motion->choice));
    layer->may_change = layer->may_turn = false;
    if (!may_move || !choose(m, 2))
        return false;
    note_loose(m, ITEM_LAYER, index, DETAILED);
    add_count(m, item_of(m->survey, ITEM_LAYER, index), COUNT_STEPS, COMMIT_STEPS);
    layer->is_finished =
        layer->is_finished &&
        ((!play->can_turn && !motion->has_loop && !motion->has_free && !(motion->flags & TABLE_RESTART)) ||
         choose(m, 2));
    place_playhead(m, index, false);
    return true;
}

// Of the commits of one instant, only the last has edges ahead.
void pass_time_in_outline(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    uint32_t play = (uint32_t)layer->play - 1;
    if (!layer->play || layer->stretch == OUTLINE_FROZEN || layer->stretch == OUTLINE_ANYWHERE)
        return;
    add_count(m, item_of(m->survey, ITEM_LAYER, index), COUNT_INSTANTS, m->survey->plays[play].most_edges);
    layer->stretch = OUTLINE_ANYWHERE;
}

void finish_outline(machine *m, uint32_t index)
{
    layer_state *layer = layer_at(m, index);
    uint32_t item = item_of(m->survey, ITEM_LAYER, index);
    // The last marker and the end are a step each.
    add_count(m, item, COUNT_STEPS, 2);
    layer->is_finished = true;
    stop_clock(m, item);
}

// The markers at one position are all taken, even if the first makes a request.
bool fire_in_outline(machine *m, stimulus marker)
{
    layer_state *layer = layer_at(m, marker.layer);
    if (layer->request || !layer->play || layer->is_finished)
        return layer->request && m->shape->follows_another[marker.cause];
    const uint32_t motion = m->table->plays[layer->play - 1].motion;
    const motion_facts *facts = &m->shape->motions[motion];
    const bool has_fired = layer->marker == marker.cause + 1;
    uint32_t places = 0;
    FOR_INDEXES (index, m->shape->clips[motion]) {
        const table_clip *clip = &m->table->clips[index];
        m->work->spent += 2 + clip->marks.count;
        FOR_RANGE (table_mark, mark, m->table->marks, clip->marks)
            places += !mark->is_window && mark->id == marker.cause &&
                      (layer->stretch >= OUTLINE_ANYWHERE || mark->start % clip->length == 0);
    }
    // A one-shot that only goes forward passes each of its markers once.
    if (layer->stretch >= OUTLINE_ANYWHERE && !facts->has_loop && !facts->can_change &&
        !m->survey->plays[layer->play - 1].can_reverse)
        layer->marker = marker.cause + 1;
    return places > has_fired;
}
