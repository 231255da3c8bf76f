// What guards and actions can ask about a layer. A guard's answers look ahead to a request or a turn.
#include "runtime/playback/playhead.h"

INTERNAL bool layer_finished(const instance_context *c, const chart_layer *layer)
{
    return state_of(c, layer)->flags & LAYER_FINISHED && !has_request(c, layer) && !is_turning(c, layer);
}

// A rate that asks about layers would depend on the answer, so it is left to the commit.
static bool will_turn(instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const layer_work *work = work_of(c, layer);
    const chart_play *play = work->request == REQUEST_PLAY ? work->play : &c->chart->plays[state->play];
    const bool may_differ = work->request ? work->request == REQUEST_PLAY && runs_on(c, state, play)
                                          : (c->changed | c->unread) & play->changes;
    if (!may_differ || asks_layers(play))
        return false;
    const chart_clip *clip = next_edge(c, state)->clip;
    const play_options options =
        live_options(c, play, work->request ? &work->options : &motion_of(c, layer)->fixed);
    if (!BUILT_FOR_SIZE && !clip->is_backward && options.speed >= 0 &&
        (options.pace >= 0 || options.pace == NO_PACE) && !(play->blend && play->blend->has_any_speeds))
        return false;
    choose_motion(c, play, options, memory_of(c, layer), ONLY_LOOK, &c->work.outlook);
    const candidate *lead = c->work.outlook.lead;
    return is_against(clip, &c->work.outlook) && (is_lead(c, layer, lead) || !starts_afresh(lead));
}

INTERNAL NEVER_INLINE void foresee_turns(instance_context *c)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        if (!(state_of(c, layer)->flags & LAYER_FINISHED) && !c->chart->tests_remaining)
            continue;
        const bool turns = will_turn(c, layer);
        c->changed |= turns != is_turning(c, layer) ? CHANGED_FINISHED | CHANGED_ELAPSED : 0;
        work_of(c, layer)->is_turning = turns;
        c->has_leftovers |= turns;
        c->conditions = with_bit(c->conditions, layer->finished_bit, layer_finished(c, layer));
    }
}

// The position of a layer's playhead, in whole flicks.
static spot present_spot(const instance_context *c, const chart_layer *layer)
{
    const chart_clip *clip = next_edge(c, state_of(c, layer))->clip;
    return (spot){clip, clip ? time_in_clip(layer_playhead(c, layer), clip->length) : 0};
}

// Whether a request will replace what the layer plays. If so, `*start` is where it will start.
static bool foresee_start(instance_context *c, const chart_layer *layer, spot *start)
{
    const layer_work *wanted = work_of(c, layer);
    *start = (spot){0};
    if (!has_request(c, layer) || wanted->request == REQUEST_STOP)
        return has_request(c, layer);
    if (runs_on(c, state_of(c, layer), wanted->play))
        return false;
    // Options that ask about layers would ask for this very answer, so they stay as the action read them.
    const play_options options =
        asks_layers(wanted->play) ? wanted->options : live_options(c, wanted->play, &wanted->options);
    choose_motion(c, wanted->play, options, NULL, ONLY_LOOK, &c->work.outlook);
    *start = start_spot(c, layer, &c->work.outlook,
                        wanted->play->syncs ? shared_spot(c, layer) : (exact_spot){0}, &(exact_spot){0});
    return true;
}

INTERNAL bool is_playing(instance_context *c, uint32_t motion)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        const layer_state *state = state_of(c, layer);
        spot start;
        bool is_replaced = c->requests && foresee_start(c, layer, &start);
        const chart_clip *clip = is_replaced ? start.clip : next_edge(c, state)->clip;
        if (clip &&
            (clip->index == motion ||
             (is_replaced ? work_of(c, layer)->play : &c->chart->plays[state->play])->motion == motion))
            return true;
    }
    return false;
}

INTERNAL_INLINE bool is_during_on(instance_context *c, const chart_layer *layer, uint32_t window)
{
    const chart_edge *edge = next_edge(c, state_of(c, layer));
    spot start;
    if (c->requests && foresee_start(c, layer, &start))
        return has_window_at(c->chart, start, window);
    return edge->open_windows >> window % 64 & 1 &&
           (c->chart->table.count[TABLE_WINDOWS] <= 64 || has_window_at(c->chart, spot_before(edge), window));
}

INTERNAL bool is_during(instance_context *c, uint32_t window)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (is_during_on(c, layer, window))
            return true;
    return false;
}

INTERNAL float layer_progress(const instance_context *c, const chart_layer *layer)
{
    const chart_clip *clip = next_edge(c, state_of(c, layer))->clip;
    if (!clip)
        return 0;
    playhead head = layer_playhead(c, layer);
    int64_t cycle = units_of_cycle(head.length), position = head.position < cycle ? head.position : cycle;
    position = clip->is_backward ? cycle - position : position;
    position = clip->is_pingpong ? 2 * (position < cycle - position ? position : cycle - position) : position;
    return table_quotient(position, cycle);
}

static table_playhead playhead_at(const instance_context *c, spot place)
{
    return place.clip ? (table_playhead){&c->chart->table.clips[place.clip->index], place.position,
                                         place.clip->is_backward}
                      : (table_playhead){0};
}

INTERNAL stance_time layer_remaining(const instance_context *c, const chart_layer *layer)
{
    return table_remaining(playhead_at(c, present_spot(c, layer)));
}

INTERNAL bool passes_playhead_test(instance_context *c, const table_playhead_test *test)
{
    const chart_layer *layer = layer_at(c->chart, test->layer);
    spot place;
    if (!foresee_start(c, layer, &place))
        place = is_turning(c, layer) && !test->is_progress ? turned_spot(c, layer, &(moment){0})
                                                           : present_spot(c, layer);
    return table_passes_test(test, playhead_at(c, place));
}

INTERNAL void await_playhead_tests(instance_context *c)
{
    const stance_chart *chart = c->chart;
    for (const chart_layer *layer = chart->tested_layers; layer < chart->tested_layers_end; layer++)
        if (layer->test_at)
            *PART(c, stance_time, layer->test_at) = 0;
    FOR_ACTIVE_WATCHERS (c, watcher) {
        if (!watcher->test)
            continue;
        const chart_layer *layer = layer_at(chart, watcher->test->layer);
        const spot place = present_spot(c, layer);
        stance_time *goal = PART(c, stance_time, layer->test_at);
        if (place.clip) {
            stance_time change = table_test_changes_at(watcher->test, playhead_at(c, place),
                                                       *goal ? *goal : place.clip->length);
            *goal = change < place.clip->length ? change : 0;
        }
    }
}

INTERNAL stance_time playhead_test_due(const instance_context *c)
{
    stance_time first = NEVER_DUE;
    for (const chart_layer *layer = c->chart->tested_layers; layer < c->chart->tested_layers_end; layer++) {
        const stance_time goal = layer->test_at ? *PART(c, stance_time, layer->test_at) : 0;
        const chart_clip *clip = goal ? next_edge(c, state_of(c, layer))->clip : NULL;
        if (!clip || goal >= clip->length || state_of(c, layer)->flags & LAYER_FINISHED)
            continue;
        // Rounded up, so that time_in_clip has reached the goal by then.
        playhead head = layer_playhead(c, layer);
        int64_t units = head.length == clip->length ? goal * clip->units
                                                    : table_divide_wide(goal, units_of_cycle(head.length),
                                                                        clip->length - 1, clip->length)
                                                          .quotient;
        stance_time due = time_of_reaching(head, units, c->now);
        first = due < first ? due : first;
    }
    return first;
}
