// Commits requests and blend changes, and handles the edges of clips.
#include "runtime/layers.h"

static void report_timing_of(step *s, uint32_t kind, uint32_t layer, uint32_t clips, report_timing timing)
{
    bool usual = timing.fade == 0 && timing.start == 0 && timing.rate == (kind != STANCE_REPORT_STOP);
    queued_report *queued = report_with(s, kind, layer, clips, usual ? 0 : sizeof timing);
    if (queued && !usual) {
        queued->details = DETAILS_TIMING;
        memcpy(queued + 1, &timing, sizeof timing);
    }
}

// A position in a clip.
typedef struct {
    uint32_t clip;
    stance_time position;
} spot;

static const spot nowhere = {TABLE_NONE, -1};

// Reports each window that covers `here`, in the order written, unless one of its name covers `there`.
static void report_windows(step *s, uint32_t kind, uint32_t layer, spot here, spot there)
{
    const stance_chart *chart = s->chart;
    if (here.position < 0 || !chart->clips[here.clip].has_windows)
        return;
    table_range marks = chart->table.clips[here.clip].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, here.position) && !has_window_at(chart, there.clip, mark->id, there.position))
            report(s, kind, layer, mark->id);
}

static void take_markers(step *s, table_range cues)
{
    for (const chart_cue *cue = s->chart->cues + cues.first; cues.count-- && !s->halt; cue++) {
        if (cue->kind != CUE_MARKER)
            continue;
        uint32_t count = select_reactions(s, marker_cause(s->chart, cue->id), 0);
        if (count && count_step(s))
            take_transitions(s, count);
        settle(s);
    }
}

static void wrap_clip(step *s, const chart_layer *layer, const chart_clip *clip)
{
    if (layer->motor_at) {
        playhead head = layer_playhead(s, layer);
        head.position -= head.length;
        head.cycles++;
        PART(s, layer_motor, layer->motor_at)->head = head;
    } else {
        core_of(s, layer)->origin += clip->length;
        ++*PART(s, uint64_t, layer->cycles_at);
    }
    core_of(s, layer)->edge = clip->start_edge;
}

static void handle_edge(step *s, uint32_t index)
{
    static const uint8_t cue_reports[] = {[CUE_CLOSE] = STANCE_REPORT_CLOSE,
                                          [CUE_MARKER] = STANCE_REPORT_MARKER,
                                          [CUE_OPEN] = STANCE_REPORT_OPEN};
    const chart_layer *layer = &s->chart->layers[index];
    layer_core *core = core_of(s, layer);
    const chart_edge *edge = &s->chart->edges[core->edge];
    const chart_clip *clip = &s->chart->clips[edge->clip];
    if (layer->motor_at)
        rule_out_reflex(s);
    if (edge->kind == EDGE_END && clip->loops)
        wrap_clip(s, layer, clip);
    else
        core->edge++;
    if (layer->motor_at)
        schedule_edge(s, layer);
    if (edge->kind == EDGE_END && !clip->loops)
        report(s, STANCE_REPORT_FINISH, index, edge->clip);
    for (uint32_t i = edge->cues.first; i < edge->cues.first + edge->cues.count; i++)
        report(s, cue_reports[s->chart->cues[i].kind], index, s->chart->cues[i].id);
    note_layer(s, index);
    take_markers(s, edge->cues);
}

INTERNAL bool handle_next_edge(step *s)
{
    const stance_chart *chart = s->chart;
    const layer_core *core = PART(s, layer_core, chart->cores_at);
    for (uint32_t layer = chart->first_layer; layer < chart->layer_count; layer++, core++) {
        if (core->origin + chart->edges[core->edge].position > s->now || request_of(s, layer))
            continue;
        if (!count_step(s))
            return false;
        handle_edge(s, layer);
        return true;
    }
    return false;
}

// Nothing can come between a commit and the edge at which its clip starts, so they are handled together.
// Windows that cover the start open, and none closes.
static void handle_starting_edge(step *s, uint32_t layer, spot start)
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
    report_windows(s, STANCE_REPORT_OPEN, layer, start, nowhere);
    take_markers(s, cues);
}

static void clear_motion(step *s, const chart_layer *layer)
{
    *core_of(s, layer) = (layer_core){0};
    if (layer->cycles_at)
        *PART(s, uint64_t, layer->cycles_at) = 0;
    if (!layer->motor_at)
        return;
    *PART(s, layer_motor, layer->motor_at) = (layer_motor){0};
    if (layer->memory_at)
        memset(s->bytes + layer->memory_at, 0, layer->memories * sizeof(blend_memory));
    if (layer->mix_at)
        memset(s->bytes + layer->mix_at, 0,
               sizeof(layer_mix) + PART(s, layer_mix, layer->mix_at)->count * sizeof(share));
}

// A change of clip on a layer.
typedef struct {
    const request *wanted; // for its `play` and what that fixed
    choice chosen;
    stance_time position, fade;
    uint32_t cycles;
    bool carries_phase;
} clip_change;

static void change_clip(step *s, uint32_t index, const clip_change *change)
{
    const chart_layer *layer = &s->chart->layers[index];
    const chart_edge *edge = next_edge(s, layer);
    spot old = {edge->clip, position_before(edge)}, start = {change->chosen.clip, change->position};
    report_timing timing = {change->fade > 0 ? change->fade : 0, start.position, 1};
    report_windows(s, STANCE_REPORT_CLOSE, index, old, change->carries_phase ? start : nowhere);
    clear_motion(s, layer);
    *core_of(s, layer) = (layer_core){s->now - start.position,
                                      edge_after(s->chart, start.clip, start.position), change->wanted->play};
    note_layer(s, index);
    if (layer->motor_at) {
        layer_motor *motor = PART(s, layer_motor, layer->motor_at);
        stance_time length = s->chart->clips[start.clip].length;
        // No rate is negative, so reading one counts as a change, and schedules the next edge.
        *motor = (layer_motor){{s->now, start.position, -1, length, 0, change->cycles},
                               change->wanted->speed,
                               change->wanted->pace};
        keep_choice(s, layer, &change->chosen);
        read_rate(s, layer, &change->chosen);
        timing.rate = clip_rate(&motor->head, length);
    }
    if (layer->weight_at)
        read_layer_weight(s, layer);
    report_timing_of(s, STANCE_REPORT_PLAY, index, start.clip | (old.clip + 1) << 16, timing);
    if (change->carries_phase)
        report_windows(s, STANCE_REPORT_OPEN, index, start, old);
    else
        handle_starting_edge(s, index, start);
}

INTERNAL void stop_layer(step *s, uint32_t index, stance_time fade)
{
    const chart_layer *layer = &s->chart->layers[index];
    const chart_edge *edge = next_edge(s, layer);
    if (edge->kind == EDGE_EMPTY)
        return;
    report_windows(s, STANCE_REPORT_CLOSE, index, (spot){edge->clip, position_before(edge)}, nowhere);
    if (layer->fade_at)
        start_fade(s, layer, fade);
    clear_motion(s, layer);
    report_timing_of(s, STANCE_REPORT_STOP, index, edge->clip, (report_timing){fade > 0 ? fade : 0, 0, 0});
}

static choice current_choice(step *s, const chart_layer *layer)
{
    return choose_clip(s, s->chart->plays[core_of(s, layer)->play].motion,
                       PART(s, blend_memory, layer->memory_at));
}

// For a layer with a motor.
static void read_layer_rate(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    choice chosen = current_choice(s, layer);
    bool changes_clip = chosen.clip != next_edge(s, layer)->clip;
    if (changes_clip) {
        // The clip that is about to give way keeps its cycle, and its blend's memories.
        chosen.clip = next_edge(s, layer)->clip;
        chosen.length = PART(s, layer_motor, layer->motor_at)->head.length;
        chosen.stride = s->chart->table.clips[chosen.clip].stride;
        chosen.shares = 0;
    } else {
        keep_choice(s, layer, &chosen);
    }
    if (!read_rate(s, layer, &chosen) || changes_clip || !wants_report(s, STANCE_REPORT_RATE))
        return;
    const playhead *head = &PART(s, layer_motor, layer->motor_at)->head;
    stance_time length = s->chart->clips[chosen.clip].length;
    report_timing_of(s, STANCE_REPORT_RATE, index, chosen.clip,
                     (report_timing){0, carry_phase(head, length), clip_rate(head, length)});
}

static void run_on(step *s, uint32_t index, const request *wanted)
{
    const chart_layer *layer = &s->chart->layers[index];
    core_of(s, layer)->play = wanted->play;
    if (!layer->motor_at)
        return;
    layer_motor *motor = PART(s, layer_motor, layer->motor_at);
    motor->speed = wanted->speed;
    motor->pace = wanted->pace;
    read_layer_rate(s, index);
}

// The `fade` action's, which is then forgotten, or else `own`.
static stance_time take_fade(step *s, uint32_t layer, stance_time own)
{
    request *wanted = &s->group->work.requests[layer];
    stance_time fade = wanted->has_action_fade ? wanted->action_fade : own;
    wanted->has_action_fade = false;
    return fade;
}

static void commit_request(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    request *wanted = &s->group->work.requests[index];
    const chart_play *play = wanted->kind == REQUEST_PLAY ? &s->chart->plays[wanted->play] : NULL;
    stance_time fade = take_fade(s, index, wanted->fade);
    if (!layer->is_plain)
        rule_out_reflex(s);
    if (play && !runs_on(s, layer, play)) {
        clip_change change = {.wanted = wanted, .chosen = choose_clip(s, play->motion, NULL), .fade = fade};
        change.position = start_position(s->chart, wanted, change.chosen.clip);
        wanted->kind = REQUEST_NONE;
        s->requests--;
        if (layer->fade_at)
            start_fade(s, layer, fade);
        change_clip(s, index, &change);
        return;
    }
    wanted->kind = REQUEST_NONE;
    s->requests--;
    if (play)
        run_on(s, index, wanted);
    else
        stop_layer(s, index, fade);
    note_layer(s, index);
    if (layer->weight_at)
        read_layer_weight(s, layer);
}

static void commit_choice(step *s, uint32_t index, const choice *chosen)
{
    const chart_layer *layer = &s->chart->layers[index];
    const layer_motor *motor = PART(s, layer_motor, layer->motor_at);
    const table_blend *pivot = chosen->pivot == TABLE_NONE ? NULL : &s->chart->table.blends[chosen->pivot];
    bool is_nearest = pivot && !(pivot->flags & TABLE_SMOOTH);
    request same = {.speed = motor->speed, .pace = motor->pace, .play = core_of(s, layer)->play};
    clip_change change = {
        .wanted = &same, .chosen = *chosen, .carries_phase = !(is_nearest && pivot->flags & TABLE_RESTART)};
    change.fade = take_fade(s, index, is_nearest && pivot->fade != TABLE_NONE ? evaluate(s, pivot->fade) : 0);
    change.fade = is_nearest ? change.fade : 0;
    if (change.carries_phase) {
        playhead head = layer_playhead(s, layer);
        stance_time length = s->chart->clips[chosen->clip].length;
        change.position = head.position < head.length ? carry_phase(&head, length) : length;
        change.cycles = head.cycles;
    }
    if (change.fade > 0 && layer->fade_at)
        start_fade(s, layer, change.fade);
    change_clip(s, index, &change);
}

// Whether anything that the layer's rate or blend depends on has changed.
static bool has_unread_changes(const step *s, const chart_layer *layer)
{
    const layer_core *core = core_of(s, layer);
    return layer->motor_at && core->edge &&
           (s->unread == CHANGED_ALL || s->chart->plays[core->play].changes & s->unread);
}

INTERNAL bool commit_next_layer(step *s)
{
    const stance_chart *chart = s->chart;
    if (s->unread & chart->live_changes)
        rule_out_reflex(s);
    if (!s->requests && !(s->unread & chart->live_changes) && s->unread != CHANGED_ALL)
        return false;
    for (uint32_t index = chart->first_layer; index < chart->layer_count; index++) {
        const chart_layer *layer = &chart->layers[index];
        if (request_of(s, index)) {
            if (count_step(s))
                commit_request(s, index);
            return !s->halt;
        }
        if (!layer->memory_at || !has_unread_changes(s, layer))
            continue;
        choice chosen = current_choice(s, layer);
        if (chosen.clip != next_edge(s, layer)->clip) {
            if (count_step(s))
                commit_choice(s, index, &chosen);
            return !s->halt;
        }
    }
    return false;
}

INTERNAL void commit_all_requests(step *s)
{
    for (uint32_t index = s->chart->first_layer; index < s->chart->layer_count; index++)
        if (request_of(s, index))
            commit_request(s, index);
    drop_requests(s);
}

INTERNAL void finish_instant_on_layers(step *s)
{
    const stance_chart *chart = s->chart;
    if (s->has_action_fades)
        drop_requests(s);
    for (uint32_t index = chart->first_layer; chart->has_live_layers && index < chart->layer_count; index++) {
        const chart_layer *layer = &chart->layers[index];
        if (has_unread_changes(s, layer))
            read_layer_rate(s, index);
        if (layer->weight_at && (s->unread == CHANGED_ALL || layer->weight_changes & s->unread))
            read_layer_weight(s, layer);
    }
    s->unread = 0;
}
