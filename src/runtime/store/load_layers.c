// Reads a save's layers into a chart that may have been edited since, so that each plays what that chart
// could have started.
#include "runtime/store/load.h"

static const chart_clip *clip_of(const stance_chart *chart, stance_id id)
{
    uint32_t motion = stance_chart_find(chart, STANCE_ITEM_MOTION, id);
    return motion < chart->table.count[TABLE_CLIPS] ? &chart->clips[motion] : NULL;
}

typedef struct {
    playhead head;
    stance_time clip_length;
    uint32_t cycles;
} saved_playhead;

static saved_playhead read_playhead(save_reader *r)
{
    saved_playhead saved = {.clip_length = read_time(r, TABLE_CYCLE_LIMIT)};
    saved.head.length = read_time(r, TABLE_CYCLE_LIMIT);
    const int64_t units = units_in_a_flick(saved.head.length), parts = TABLE_RATE_ONE / units;
    saved.head.position = read_time(r, saved.head.length + TABLE_TIME_LIMIT / units) * units;
    saved.head.position += read_time(r, TABLE_RATE_ONE - 1) / parts;
    saved.head.rate = table_scale_time(read_time(r, TABLE_TIME_LIMIT), 1, parts);
    saved.cycles = read_word(r);
    r->reader.failed |= !saved.clip_length || !saved.head.length;
    return saved;
}

// The same time in a clip whose length or looping may have changed, on that clip's own timeline.
static playhead fit_playhead(const saved_playhead *saved, const chart_clip *clip)
{
    return (playhead){fit_position(clip, time_in_clip(saved->head, saved->clip_length)) * clip->units,
                      rate_in_units(rate_of_clip(saved->head, saved->clip_length), clip->length, clip->loops),
                      clip->length};
}

typedef struct {
    const char *clip_name;
    saved_name motion;
    stance_id state;
    uint32_t rank, place,
        siblings; // of its `play`, among those like it and among all of its state on the layer
    uint32_t fixed;
    float options[2]; // speed and pace
    saved_playhead at;
    stance_time handled;
    bool finished;
} saved_motion;

static saved_motion read_motion(save_reader *r)
{
    saved_motion saved = {.clip_name = read_text(&r->reader)};
    saved.motion = read_name(r);
    saved.state = read_id(r);
    saved.rank = read_word(r);
    // Version 1 does not tell, so it is taken to be alone.
    saved.place = r->version > 1 ? read_word(r) : 0;
    saved.siblings = r->version > 1 ? read_word(r) : 1;
    read_raw(r, saved.options, sizeof saved.options);
    saved.fixed = (uint32_t)read_number(&r->reader, SAVED_FIXED_SPEED | SAVED_FIXED_PACE);
    saved.at = read_playhead(r);
    saved.handled = read_signed(&r->reader, TABLE_CYCLE_LIMIT);
    saved.finished = read_number(&r->reader, 1);
    r->reader.failed |= !table_is_finite(saved.options[0]) || !table_is_finite(saved.options[1]);
    return saved;
}

// The `play` that stands for the saved one: the one like it, the one in its place, or its state's entry
// `play`.
static const chart_play *match_play(save_reader *r, const chart_layer *layer, const saved_motion *saved,
                                    uint32_t motion)
{
    const stance_chart *chart = r->draft.chart;
    const chart_play *entry = work_of(&r->draft, layer)->play;
    uint32_t state = saved->state ? match_state(r, saved->state) : TABLE_NONE;
    if (state == TABLE_NONE)
        return NULL;
    table_range siblings = plays_in_state(chart, state, layer->index, TABLE_NONE),
                alike = plays_in_state(chart, state, layer->index, motion);
    if (motion != TABLE_NONE && saved->rank < alike.count)
        return &chart->plays[1 + chart->play_order[alike.first + saved->rank].index];
    keyed *written = siblings.count == saved->siblings && saved->place < siblings.count
                         ? scratch_array(r, siblings.count, sizeof *written)
                         : NULL;
    if (!written || r->reader.failed)
        return entry && chart->table.plays[entry - chart->plays - 1].state == state ? entry : NULL;
    for (uint32_t i = 0; i < siblings.count; i++)
        written[i].index = chart->play_order[siblings.first + i].index;
    sort_keyed(written, siblings.count);
    return &chart->plays[1 + written[saved->place].index];
}

// What a layer that was playing plays now, or NULL.
static const chart_play *choose_play(save_reader *r, const chart_layer *layer, const saved_motion *saved)
{
    const stance_chart *chart = r->draft.chart;
    uint32_t motion = stance_chart_find(chart, STANCE_ITEM_MOTION, saved->motion.id),
             written = chart->table.count[TABLE_PLAYS];
    const chart_play *play = match_play(r, layer, saved, motion);
    // A motion goes on without its `play`, unless it is a blend that nothing plays on this layer.
    bool can_go_on = motion < chart->table.count[TABLE_CLIPS];
    for (uint32_t i = 1; !play && i <= written; i++)
        can_go_on |= chart->plays[i].motion == motion && chart->plays[i].layer == layer;
    return play ? play : can_go_on ? &chart->plays[1 + written + motion] : work_of(&r->draft, layer)->play;
}

// A `play` that is gone leaves only the options that were evaluated at its action.
static layer_motion options_for(const chart_play *play, const saved_motion *saved)
{
    float speed = saved->options[0], pace = saved->options[1];
    if (!play->layer)
        return (layer_motion){0, saved->fixed & SAVED_FIXED_SPEED ? speed : 1,
                              saved->fixed & SAVED_FIXED_PACE ? pace : NO_PACE};
    return (layer_motion){0, play->fixed_speed ? speed : 0, play->fixed_pace ? pace : 0};
}

static void set_play(instance_context *c, const chart_layer *layer, const chart_play *play,
                     const saved_motion *saved)
{
    state_of(c, layer)->play = (uint32_t)(play - c->chart->plays);
    if (layer->motion_size && (play->layer || play->blend))
        *motion_of(c, layer) = options_for(play, saved);
}

// The next tick weighs the clips again, so a mix that does not fit is only left out of the pose until then.
static void read_shares(save_reader *r, const chart_layer *layer)
{
    uint32_t count = read_count(r);
    layer_state *state = layer && count <= layer->most_shares ? state_of(&r->draft, layer) : NULL;
    for (; count && !r->reader.failed; count--) {
        const chart_clip *clip = clip_of(r->draft.chart, read_id(r));
        share part = {.clip = clip ? clip->index : 0};
        read_raw(r, &part.weight, sizeof part.weight);
        if (state && clip)
            PART(&r->draft, share, layer->shares_at)[state->share_count++] = part;
    }
}

// The same clip plays on, from the same time.
static void go_on(instance_context *c, const chart_layer *layer, const chart_play *play,
                  const chart_clip *clip, const saved_motion *saved)
{
    layer_state *state = state_of(c, layer);
    // Where the timeline is as it was, so is everything on it.
    bool as_it_was = saved->at.clip_length == clip->length && !(saved->finished && clip->loops) &&
                     (state->share_count || saved->at.head.length == clip->length);
    playhead head = as_it_was ? saved->at.head : fit_playhead(&saved->at, clip);
    state->edge =
        edge_after(c->chart, (spot){clip, as_it_was ? saved->handled : head.position / clip->units});
    state->cycles = saved->at.cycles;
    if (saved->finished && !clip->loops && head.position >= units_of_cycle(head.length) &&
        state->edge == clip->end_edge)
        state->flags |= LAYER_FINISHED;
    if (state->share_count)
        motion_of(c, layer)->length = head.length;
    // Nothing will read the rate of a clip that has lost its `play` again.
    if (!play->layer && play->clip && saved->state) {
        layer_motion fixed = options_for(play, saved);
        head.rate = rate_in_units(
            fixed.speed * (fixed.pace != NO_PACE && clip->stride > 0 ? fixed.pace * clip->pace_factor : 1),
            clip->length, clip->loops);
    }
    set_playhead(c, state, head);
}

// Another motion plays, from the same fraction of its cycle. Markers at that position stay silent.
static void take_over(save_reader *r, const chart_layer *layer, const chart_play *play,
                      const saved_motion *saved)
{
    instance_context *c = &r->draft;
    layer_state *state = state_of(c, layer);
    choice *chosen = play->blend ? &work_of(c, layer)->chosen : NULL;
    if (chosen)
        choose_clips(c, play->blend, memory_of(c, layer), true, chosen);
    const chart_clip *clip = chosen ? chosen->lead->clip : play->clip;
    spot start = {clip, time_in_clip(saved->at.head, clip->length)};
    playhead head = {start.position * clip->units, INT64_MIN, clip->length};
    state->edge = edge_after(c->chart, start);
    state->flags |= saved->finished && !clip->loops && state->edge == clip->end_edge ? LAYER_FINISHED : 0;
    keep_rate(c, layer, chosen, &head);
    keep_layer_weight(c, layer);
}

static bool was_open(byte_reader windows, stance_id window)
{
    while (read_number(&windows, 1))
        if (table_id(read_text(&windows)) == window)
            return true;
    return false;
}

// Posts the windows that close, the change of motion if `kind` is one, and the windows that open. `windows`
// lists those that were open.
static void post_changes(save_reader *r, const char *layer_name, const chart_edge *edge, byte_reader windows,
                         uint32_t kind, const char *old_clip)
{
    const stance_chart *chart = r->draft.chart;
    const spot place = spot_before(edge);
    for (byte_reader open = windows; read_number(&open, 1);) {
        const char *name = read_text(&open);
        if (!has_window_at(chart, place, stance_chart_find(chart, STANCE_ITEM_WINDOW, table_id(name))))
            post_report(r, pending_tag(STANCE_REPORT_CLOSE, 0), 0, layer_name, name);
    }
    if (kind != TABLE_NONE)
        post_report(r, pending_tag(kind, 0), old_clip ? table_id(old_clip) : 0, layer_name,
                    edge->clip ? edge->clip->name : old_clip);
    table_range marks = place.clip ? chart->table.clips[place.clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, place.position) &&
            !was_open(windows, chart->names[STANCE_ITEM_WINDOW][mark->id].id))
            post_report(r, pending_tag(STANCE_REPORT_OPEN, 0), 0, layer_name,
                        chart->names[STANCE_ITEM_WINDOW][mark->id].name);
}

// `layer` is NULL if it must stop.
static void read_layer_motion(save_reader *r, const chart_layer *layer, const char *name)
{
    instance_context *c = &r->draft;
    const saved_motion saved = read_motion(r);
    const byte_reader windows = r->reader;
    while (read_number(&r->reader, 1))
        read_text(&r->reader);
    const chart_play *play = layer && !r->reader.failed ? choose_play(r, layer, &saved) : NULL;
    const chart_clip *clip = clip_of(c->chart, table_id(saved.clip_name));
    bool goes_on = play && clip && c->chart->names[STANCE_ITEM_MOTION][play->motion].id == saved.motion.id &&
                   (play->blend || play->clip == clip);
    read_blend_memories(r, layer, goes_on ? play->blend : NULL);
    read_shares(r, goes_on && play->blend ? layer : NULL);
    if (r->reader.failed)
        return;
    if (play)
        set_play(c, layer, play, &saved);
    if (goes_on)
        go_on(c, layer, play, clip, &saved);
    else if (play)
        take_over(r, layer, play, &saved);
    if (!goes_on)
        post_loss(r, STANCE_ITEM_MOTION, (saved_name){table_id(saved.clip_name), saved.clip_name});
    post_changes(r, name, play ? next_edge(c, state_of(c, layer)) : c->chart->edges, windows,
                 goes_on ? TABLE_NONE
                 : play  ? STANCE_REPORT_PLAY
                         : STANCE_REPORT_STOP,
                 saved.clip_name);
}

// An empty layer starts what an edit has added to the entry actions of the active states.
static void start_entry_play(save_reader *r, const chart_layer *layer, stance_id before)
{
    static const saved_motion from_start = {.options = {1, NO_PACE}, .at.head.length = 1};
    instance_context *c = &r->draft;
    const chart_play *play = work_of(c, layer)->play;
    if (!play || r->reader.failed || c->chart->names[STANCE_ITEM_MOTION][play->motion].id == before)
        return;
    set_play(c, layer, play, &from_start);
    take_over(r, layer, play, &from_start);
    post_changes(r, layer->name, next_edge(c, state_of(c, layer)), (byte_reader){0}, STANCE_REPORT_PLAY,
                 NULL);
}

// An outgoing clip is saved as it is now, and kept as it was when the fade began.
static void rewind_outgoing(outgoing_clip *outgoing, bool loops, stance_time passed)
{
    playhead *head = &outgoing->head;
    const int64_t cycle = units_of_cycle(head->length);
    table_division way = table_divide_wide(passed, head->rate, 0, cycle);
    bool wraps = way.remainder > head->position;
    if (loops) {
        head->position += (wraps ? cycle : 0) - way.remainder;
        outgoing->cycles -= (uint32_t)way.quotient + wraps;
    } else if (head->position < cycle) {
        head->position = wraps || way.quotient ? 0 : head->position - way.remainder;
    }
}

static void read_fade(save_reader *r, const chart_layer *layer)
{
    instance_context *c = &r->draft;
    const stance_time start = read_time(r, c->now), length = read_time(r, TABLE_TIME_LIMIT);
    if (layer) {
        state_of(c, layer)->fade_end = start + length;
        state_of(c, layer)->fade_length = length;
    }
    for (uint64_t left = read_number(&r->reader, OUTGOING_LIMIT); left; left--) {
        const chart_clip *clip = clip_of(c->chart, read_id(r));
        double weight;
        read_raw(r, &weight, sizeof weight);
        saved_playhead saved = read_playhead(r);
        if (!layer || !clip || r->reader.failed)
            continue;
        outgoing_clip *place = c->work.outgoing + c->work.outgoing_count++;
        for (; place > c->work.outgoing && place[-1].layer > layer->number; place--)
            *place = place[-1];
        *place = (outgoing_clip){0,
                                 (uint16_t)layer->number,
                                 (uint16_t)clip->index,
                                 saved.cycles,
                                 0,
                                 weight,
                                 saved.clip_length == clip->length ? saved.head : fit_playhead(&saved, clip)};
        rewind_outgoing(place, clip->loops, c->now - start);
    }
}

// In a save of version 1, a layer had a state if an active state that is now gone had its name.
static bool had_layer_state(save_reader *r, const char *name)
{
    if (r->version > 1)
        return read_number(&r->reader, 1);
    for (const saved_state *lost = r->states + 1; lost < r->states + r->state_count; lost++)
        for (const saved_state *parent = lost->parent; lost->match == TABLE_NONE && parent;
             parent = parent->parent)
            if (table_id_of_hash(table_path_hash(parent->path_hash, parent == r->states, name)) ==
                lost->name.id)
                return true;
    return false;
}

static void read_saved_layer(save_reader *r, bool *is_read)
{
    instance_context *c = &r->draft;
    const char *name = read_text(&r->reader);
    uint32_t number = stance_chart_find(c->chart, STANCE_ITEM_LAYER, table_id(name)) - c->chart->first_layer;
    const chart_layer *layer = number < c->chart->layer_count ? &c->chart->layers[number] : NULL;
    float weight;
    read_raw(r, &weight, sizeof weight);
    if (layer) {
        r->reader.failed |= is_read[number];
        is_read[number] = true;
        state_of(c, layer)->weight = weight;
    }
    bool can_play = (!had_layer_state(r, name) || (layer && work_of(c, layer)->has_state)) && layer;
    stance_id entry_motion = r->version > 1 ? read_id(r) : 0;
    if (read_number(&r->reader, 1))
        read_layer_motion(r, can_play ? layer : NULL, name);
    else if (can_play && r->version > 1)
        start_entry_play(r, layer, entry_motion);
    if (read_number(&r->reader, 1))
        read_fade(r, layer);
}

INTERNAL void read_saved_layers(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    bool *is_read = scratch_array(r, chart->layer_count, sizeof *is_read);
    if (r->reader.failed)
        return;
    foresee_entries(&r->draft);
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_saved_layer(r, is_read);
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        if (!is_read[layer->number])
            start_entry_play(r, layer, 0);
}
