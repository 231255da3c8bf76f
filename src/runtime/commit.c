// Commits requests and blends' changes of clip, and reads the live expressions.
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

static void clear_motion(step *s, const chart_layer *layer)
{
    *core_of(s, layer) = (layer_core){0};
    *layer_due(s, layer) = NEVER_DUE;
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
    report_windows(s, STANCE_REPORT_CLOSE, index, old, change->carries_phase ? start : NOWHERE);
    clear_motion(s, layer);
    *core_of(s, layer) = (layer_core){edge_after(s->chart, start.clip, start.position), change->wanted->play};
    *layer_due(s, layer) = s->now - start.position + next_edge(s, layer)->position;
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
    s->edge_may_be_due |= *layer_due(s, layer) <= s->now;
    if (layer->weight_at)
        read_layer_weight(s, layer);
    // Nothing else is live, so all has just been read.
    if (layer->is_the_only_live_one)
        s->unread = 0;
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
    report_windows(s, STANCE_REPORT_CLOSE, index, (spot){edge->clip, position_before(edge)}, NOWHERE);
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

// The fast path beside current_choice: whether every blend on the way to the clip stays, and none has a
// speed.
static bool surely_stays(step *s, const chart_layer *layer)
{
    const blend_memory *memory = PART(s, blend_memory, layer->memory_at);
    for (const chart_blend *blend = s->chart->plays[core_of(s, layer)->play].blend; blend; memory++) {
        const chart_node *node = s->unread & CHANGED_ANYTHING ? NULL : remembered_node(blend, memory);
        if (!node || !is_well_within(node, evaluate_quick(s, &blend->value)))
            return false;
        blend = node->blend;
    }
    return true;
}

INTERNAL bool read_layer_rate(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    bool stays = surely_stays(s, layer);
    choice chosen = stays ? choice_of_clip(s->chart, next_edge(s, layer)->clip) : current_choice(s, layer);
    if (chosen.clip != next_edge(s, layer)->clip)
        return false;
    if (!stays)
        keep_choice(s, layer, &chosen);
    if (!read_rate(s, layer, &chosen) || !wants_report(s, STANCE_REPORT_RATE))
        return true;
    const playhead *head = &PART(s, layer_motor, layer->motor_at)->head;
    stance_time length = s->chart->clips[chosen.clip].length;
    report_timing_of(s, STANCE_REPORT_RATE, index, chosen.clip,
                     (report_timing){0, carry_phase(head, length), clip_rate(head, length)});
    return true;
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

static NEVER_INLINE void commit_any_request(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    request *wanted = &s->group->work.requests[index];
    const chart_play *play = wanted->kind == REQUEST_PLAY ? &s->chart->plays[wanted->play] : NULL;
    stance_time fade = take_fade(s, index, wanted->fade);
    if (layer->motor_at || layer->weight_at)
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

// The fast path beside commit_any_request. The layer answers as it did while it had the request.
static void commit_plain_play(step *s, uint32_t index, uint32_t play)
{
    const stance_chart *chart = s->chart;
    const chart_layer *layer = &chart->layers[index];
    layer_core *core = core_of(s, layer);
    const chart_edge *old = &chart->edges[core->edge];
    uint32_t motion = chart->plays[play].motion;
    const chart_clip *clip = &chart->clips[motion];
    if (old->open_windows)
        report_windows(s, STANCE_REPORT_CLOSE, index, (spot){old->clip, position_before(old)}, NOWHERE);
    *core = (layer_core){clip->start_edge + clip->starts_marked, play};
    *layer_due(s, layer) = s->now + chart->edges[core->edge].position;
    if (layer->cycles_at)
        *PART(s, uint64_t, layer->cycles_at) = 0;
    report(s, STANCE_REPORT_PLAY, index, motion | (old->clip + 1) << 16);
    if (clip->starts_marked)
        handle_starting_edge(s, index, (spot){motion, 0});
}

static void commit_request(step *s, uint32_t index)
{
    request *wanted = &s->group->work.requests[index];
    const chart_play *play = &s->chart->plays[wanted->play];
    if (!HAS_FAST_PATHS || wanted->kind != REQUEST_PLAY || !play->is_plain || !s->group->takes_short_ways ||
        play->motion == s->chart->edges[core_of(s, &s->chart->layers[index])->edge].clip) {
        commit_any_request(s, index);
        return;
    }
    wanted->kind = REQUEST_NONE;
    s->requests--;
    commit_plain_play(s, index, wanted->play);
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
static bool has_unread_motion(const step *s, const chart_layer *layer)
{
    return layer->motor_at && core_of(s, layer)->edge &&
           has_unread_changes(s, s->chart->plays[core_of(s, layer)->play].changes);
}

static NEVER_INLINE bool commit_blend(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    if (!has_unread_motion(s, layer) || surely_stays(s, layer))
        return false;
    choice chosen = current_choice(s, layer);
    if (chosen.clip == next_edge(s, layer)->clip || !count_step(s))
        return false;
    commit_choice(s, index, &chosen);
    return true;
}

INTERNAL bool commit_next_layer(step *s)
{
    const stance_chart *chart = s->chart;
    const request *requests = s->group->work.requests;
    if (s->unread & chart->live_changes)
        rule_out_reflex(s);
    for (uint32_t index = chart->first_layer; index < chart->layer_count; index++) {
        if (requests[index].kind != REQUEST_NONE) {
            if (count_step(s))
                commit_request(s, index);
            return !s->halt;
        }
        if (chart->layers[index].memory_at && commit_blend(s, index))
            return true;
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

INTERNAL void read_live_expressions(step *s)
{
    for (uint32_t index = s->chart->first_layer; index < s->chart->layer_count; index++) {
        const chart_layer *layer = &s->chart->layers[index];
        if (has_unread_motion(s, layer))
            read_layer_rate(s, index);
        if (layer->weight_at && has_unread_changes(s, layer->weight_changes))
            read_layer_weight(s, layer);
    }
}
