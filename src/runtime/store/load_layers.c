// Reads a save's layers into a chart that may have been edited since, so that each plays what that chart
// could have started.
#include "runtime/store/load.h"

typedef struct {
    const char *clip_name;
    saved_name motion;
    stance_id state;
    uint32_t rank, place,
        siblings; // of its `play`, among those like it and among all of its state on the layer
    uint32_t fixed;
    play_options options;
    saved_playhead at;
    stance_time handled;
    bool finished;
} saved_motion;

static const saved_motion from_start = {.options = {1, NO_PACE}, .at.head.length = 1};

static saved_motion read_motion(save_reader *r)
{
    saved_motion saved = {.clip_name = read_text(&r->reader)};
    saved.motion = read_name(r);
    saved.state = read_id(r);
    saved.rank = read_word(r);
    // Version 1 does not tell, so it is taken to be alone.
    saved.place = r->version > 1 ? read_word(r) : 0;
    saved.siblings = r->version > 1 ? read_word(r) : 1;
    read_raw(r, &saved.options, sizeof saved.options);
    saved.fixed = (uint32_t)read_number(&r->reader, SAVED_FIXED_SPEED | SAVED_FIXED_PACE);
    saved.at = read_playhead(r);
    saved.handled = read_signed(&r->reader, TABLE_CYCLE_LIMIT);
    saved.finished = read_number(&r->reader, 1);
    r->reader.failed |= !table_is_finite(saved.options.speed) || !table_is_finite(saved.options.pace);
    return saved;
}

static uint32_t state_of_play(const stance_chart *chart, const chart_play *play)
{
    return chart->table.plays[play - chart->plays - 1].state;
}

// What the entry actions of the active states play, if an edit has made that another motion than `before`.
static const chart_play *new_entry_play(save_reader *r, const chart_layer *layer, stance_id before)
{
    const chart_play *play = work_of(&r->draft, layer)->play;
    return play && !r->reader.failed && r->draft.chart->names[STANCE_ITEM_MOTION][play->motion].id != before
               ? play
               : NULL;
}

// The same, if it would have replaced the saved motion: that came from the entry actions too, or is left over
// from a state outside the one that now has the `play`.
static const chart_play *overriding_play(save_reader *r, const chart_layer *layer, const saved_motion *saved,
                                         stance_id before)
{
    const stance_chart *chart = r->draft.chart;
    // Version 1 does not tell what they played before.
    const chart_play *play = r->version > 1 ? new_entry_play(r, layer, before) : NULL;
    uint32_t state = play && saved->state ? match_state(r, saved->state) : TABLE_NONE;
    if (state == TABLE_NONE || chart->names[STANCE_ITEM_MOTION][play->motion].id == saved->motion.id)
        return NULL;
    bool overrides = is_active(&r->draft, state) ? saved->motion.id == before
                                                 : !state_holds(chart, state_of_play(chart, play), state);
    return overrides ? play : NULL;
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
        return entry && state_of_play(chart, entry) == state ? entry : NULL;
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
    for (uint32_t i = 0; !play && i < written; i++)
        can_go_on |= chart->table.plays[i].motion == motion && chart->table.plays[i].layer == layer->index;
    return play ? play : can_go_on ? &chart->plays[1 + written + motion] : work_of(&r->draft, layer)->play;
}

// A `play` that is gone leaves only the options that were evaluated at its action.
static play_options options_for(const chart_play *play, const saved_motion *saved)
{
    const play_options own = saved->options;
    if (!play->layer)
        return (play_options){saved->fixed & SAVED_FIXED_SPEED ? own.speed : 1,
                              saved->fixed & SAVED_FIXED_PACE ? own.pace : NO_PACE};
    return (play_options){play->fixed_speed ? own.speed : 0, play->fixed_pace ? own.pace : 0};
}

static void set_play(instance_context *c, const chart_layer *layer, const chart_play *play,
                     const saved_motion *saved)
{
    state_of(c, layer)->play = (uint32_t)(play - c->chart->plays);
    if (layer->motion_size && (play->layer || play->blend))
        motion_of(c, layer)->fixed = options_for(play, saved);
}

// The next tick weighs the clips again, so a mix that does not fit is only left out of the pose until then.
static void read_shares(save_reader *r, const chart_layer *layer)
{
    uint32_t count = read_count(r);
    layer_state *state = layer && count <= layer->most_shares ? state_of(&r->draft, layer) : NULL;
    for (; count && !r->reader.failed; count--) {
        const chart_clip *clip = clip_of(r->draft.chart, read_id(r));
        share part = {.clip = (uint16_t)(clip ? clip->index : 0)};
        read_raw(r, &part.weight, sizeof part.weight);
        part.is_free = read_optional(r, &part.free_speed, sizeof part.free_speed);
        if (state && clip && (!part.is_free || layer->free_at))
            PART(&r->draft, share, layer->shares_at)[state->share_count++] = part;
    }
}

static void read_free_clock(save_reader *r, const chart_layer *layer, const chart_blend *blend, bool goes_on)
{
    free_clock clock = {0};
    read_optional(r, &clock, offsetof(free_clock, parked_clip));
    const stance_id parked_in = r->version > 1 ? read_id(r) : 0;
    const chart_clip *clip = goes_on ? clip_of(r->draft.chart, parked_in) : NULL;
    double position = 0;
    read_raw(r, &position, parked_in ? sizeof position : 0);
    clock.parked_clip = clip ? clip->index + 1 : 0;
    clock.parked_position = !clip ? 0 : position > (double)clip->length ? (double)clip->length : position;
    r->reader.failed |= !free_clock_is_sound(&r->draft, &clock);
    if (blend && blend->has_free && !r->reader.failed)
        *PART(&r->draft, free_clock, layer->free_at) = clock;
}

// The same clip plays on, from the same time. Returns whether its timeline is as it was.
static bool go_on(instance_context *c, const chart_layer *layer, const chart_play *play,
                  const chart_clip *clip, const saved_motion *saved)
{
    layer_state *state = state_of(c, layer);
    clip = saved->at.is_backward ? clip->reverse : clip;
    // Where the timeline is as it was, so is everything on it.
    bool as_it_was = has_same_cycle(&saved->at, clip) && !(saved->finished && clip->loops) &&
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
        choice *chosen = &work_of(c, layer)->chosen;
        choose_motion(c, play, options_for(play, saved), NULL, ONLY_LOOK, chosen);
        head.rate = chosen->rate < 0 ? -chosen->rate : chosen->rate;
    }
    set_playhead(c, state, head);
    return as_it_was && head.rate == saved->at.head.rate;
}

// The position at which a clip, or its mirror image, is as far along as the saved one was.
static stance_time same_fraction(const saved_playhead *saved, const chart_clip *clip)
{
    if (saved->is_pingpong == clip->is_pingpong)
        return time_in_clip(saved->head, clip->length);
    if (clip->is_pingpong)
        return fit_position(clip,
                            time_in_clip(saved->head, clip->span) + (saved->is_backward ? clip->span : 0));
    stance_time time = time_in_clip(saved->head, 2 * clip->length);
    time = time > clip->length ? 2 * clip->length - time : time;
    return fit_position(clip, saved->is_backward ? clip->length - time : time);
}

// Another motion plays, from the same fraction. Markers at that position stay silent.
static void take_over(save_reader *r, const chart_layer *layer, const chart_play *play,
                      const saved_motion *saved)
{
    instance_context *c = &r->draft;
    layer_state *state = state_of(c, layer);
    choice *chosen = &work_of(c, layer)->chosen;
    choose_motion(c, play, play->layer ? present_options(c, layer, play) : options_for(play, saved),
                  memory_of(c, layer), KEEP_MEMORY, chosen);
    const chart_clip *clip = chosen->lead->clip;
    if (chosen->lead->is_free)
        PART(c, free_clock, layer->free_at)->parked_clip = reference_of_choice(chosen)->index + 1;
    clip = (saved->clip_name ? saved->at.is_backward : chosen->rate < 0) ? clip->reverse : clip;
    spot start = {clip, same_fraction(&saved->at, clip)};
    playhead head = {start.position * clip->units, INT64_MIN, clip->length};
    state->edge = edge_after(c->chart, start);
    state->flags |= saved->finished && !clip->loops && state->edge == clip->end_edge ? LAYER_FINISHED : 0;
    keep_rate(c, layer, chosen, &head);
    keep_layer_weight(c, layer, true);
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
        if (window_covers(mark, place) && !was_open(windows, chart->names[STANCE_ITEM_WINDOW][mark->id].id))
            post_report(r, pending_tag(STANCE_REPORT_OPEN, 0), 0, layer_name,
                        chart->names[STANCE_ITEM_WINDOW][mark->id].name);
}

// `layer` is NULL if it must stop. `entry_motion` is what the entry actions played in the saved chart.
static void read_layer_motion(save_reader *r, const chart_layer *layer, const char *name,
                              stance_id entry_motion)
{
    instance_context *c = &r->draft;
    const saved_motion saved = read_motion(r);
    const byte_reader windows = r->reader;
    while (read_number(&r->reader, 1))
        read_text(&r->reader);
    const chart_play *entry = layer ? overriding_play(r, layer, &saved, entry_motion) : NULL;
    const chart_play *play = entry                        ? entry
                             : layer && !r->reader.failed ? choose_play(r, layer, &saved)
                                                          : NULL;
    const saved_motion *from =
        entry && state_of_play(c->chart, entry) != match_state(r, saved.state) ? &from_start : &saved;
    const chart_clip *clip = clip_of(c->chart, table_id(saved.clip_name));
    bool goes_on = play && clip && c->chart->names[STANCE_ITEM_MOTION][play->motion].id == saved.motion.id &&
                   (play->blend || play->clip == clip);
    read_blend_memories(r, layer, goes_on ? play->blend : NULL);
    read_shares(r, goes_on && play->blend ? layer : NULL);
    read_free_clock(r, layer, play && from == &saved ? play->blend : NULL, goes_on);
    if (r->reader.failed)
        return;
    if (play)
        set_play(c, layer, play, from);
    if (goes_on && !go_on(c, layer, play, clip, &saved))
        post_report(r, pending_tag(STANCE_REPORT_RATE, 0), 0, name, saved.clip_name);
    else if (!goes_on && play)
        take_over(r, layer, play, from);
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
    instance_context *c = &r->draft;
    const chart_play *play = new_entry_play(r, layer, before);
    if (!play)
        return;
    set_play(c, layer, play, &from_start);
    take_over(r, layer, play, &from_start);
    post_changes(r, layer->name, next_edge(c, state_of(c, layer)), (byte_reader){0}, STANCE_REPORT_PLAY,
                 NULL);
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
        read_layer_motion(r, can_play ? layer : NULL, name, entry_motion);
    else if (can_play && r->version > 1)
        start_entry_play(r, layer, entry_motion);
    if (read_number(&r->reader, 1))
        read_fade(r, layer);
    read_layer_extras(r, layer);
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
    for (uint32_t left = r->version > 1 ? read_count(r) : 0; left && !r->reader.failed; left--) {
        uint32_t travel = read_item(r, STANCE_ITEM_TRAVEL);
        read_raw(r, travel == TABLE_NONE ? &(double){0} : PART(&r->draft, double, chart->travels_at) + travel,
                 sizeof(double));
    }
}
