// Reads a save's layers into a chart that may have been edited since, so that each plays what that chart
// could have started.
#include "runtime/store/load.h"

typedef struct {
    const char *clip_name; // NULL for an empty layer
    saved_name motion;
    saved_state state; // of its `play`; the id is 0 if that is gone
    // Of its `play`: among those of its state on the layer with that motion, and among all, which are so
    // many.
    uint32_t rank, place, siblings;
    uint32_t fixed;
    play_options options;
    saved_playhead at;
    stance_time handled;
    bool finished;
    line_list markers;
    byte_reader windows;
} saved_motion;

static const saved_motion from_start = {.options = {1, NO_PACE}, .at.head.length = 1};

// Of a layer in the new chart.
typedef struct {
    bool is_read;
    const chart_play *moved_play; // one that another layer was playing, with this motion
    saved_motion moved;
} layer_notes;

static void read_motion(save_reader *r, saved_motion *saved)
{
    saved->clip_name = read_text(&r->reader);
    saved->motion = read_name(r);
    saved->state = read_lineage(r, NULL);
    saved->rank = read_word(r);
    saved->place = (uint32_t)read_added(r, UINT32_MAX);
    saved->siblings = (uint32_t)read_added(r, UINT32_MAX);
    read_raw(&r->reader, &saved->options, sizeof saved->options);
    saved->fixed = (uint32_t)read_number(&r->reader, SAVED_FIXED_SPEED | SAVED_FIXED_PACE);
    saved->at = read_playhead(r);
    saved->handled = read_signed(&r->reader, TABLE_CYCLE_LIMIT);
    saved->finished = read_number(&r->reader, 1);
    r->reader.failed |= !table_is_finite(saved->options.speed) || !table_is_finite(saved->options.pace);
    if (r->version > 1)
        saved->markers = read_saved_lines(r, TABLE_NONE);
    saved->windows = r->reader;
    while (read_number(&r->reader, 1))
        read_text(&r->reader);
}

// Whether an edit has changed what the entry actions do to a layer from `before`, and they would have
// replaced the saved motion: that came from them too, or is left over from a state outside the one that now
// has the action.
static bool follows_entry(save_reader *r, const chart_layer *layer, const saved_motion *saved,
                          stance_id before)
{
    const instance_context *c = &r->draft;
    const stance_id entry = id_of_entry(c, layer);
    const uint32_t state = saved->state.place;
    if (!entry || entry == before || entry == saved->motion.id)
        return false;
    return !saved->state.name.id ||
           (state != TABLE_NONE &&
            (is_active(c, state) ? saved->motion.id == before
                                 : !state_holds(c->chart, work_of(c, layer)->entry_state, state)));
}

// The saved `play`, if an edit has put it on another layer than `layer`; or NULL.
static const chart_play *moved_play(const stance_chart *chart, const chart_layer *layer,
                                    const saved_motion *saved)
{
    const uint32_t count = saved->state.name.id ? chart->table.count[TABLE_PLAYS] : 0;
    const chart_play *moved = NULL;
    for (uint32_t i = place_among(chart->play_order, count, (keyed){play_key(saved->state.place, 0), 0});
         i < count && chart->table.plays[chart->play_order[i].index].state == saved->state.place; i++) {
        const chart_play *play = ordered_play(chart, i);
        if (chart->names[STANCE_ITEM_MOTION][play->motion].id == saved->motion.id &&
            (!moved || play->layer == layer))
            moved = play;
    }
    return moved && moved->layer != layer ? moved : NULL;
}

// With a `free_speed`, only a free node that has it counts.
// NOLINTNEXTLINE(misc-no-recursion): blends nest TABLE_DEPTH_LIMIT deep at most
static bool blend_has_clip(instance_context *c, const chart_blend *blend, const chart_clip *clip,
                           const double *free_speed)
{
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++)
        if (node->blend
                ? blend_has_clip(c, node->blend, clip, free_speed)
                : node->clip == clip && (!free_speed || (node->is_free && *free_speed == own_speed(c, node))))
            return true;
    return false;
}

// A save of version 1 does not tell the place of a `play` among its `siblings`. It is taken to be the first
// that would be the saved one under another name: its blend has the clip, or its clip has that length.
static uint32_t guess_place(instance_context *c, table_range siblings, const saved_motion *saved)
{
    const stance_chart *chart = c->chart;
    const chart_clip *clip = clip_of(chart, table_id(saved->clip_name));
    for (uint32_t place = 0; place < siblings.count; place++) {
        const chart_play *play = ordered_play(chart, siblings.first + place);
        if (play->blend ? clip && blend_has_clip(c, play->blend, clip, NULL)
                        : !clip && play->clip->length == saved->at.clip_length)
            return place;
    }
    return siblings.count == 1 ? 0 : TABLE_NONE;
}

// The `play` that stands for the saved one: the one like it, the one in its place, or its state's entry
// `play`. Failing those, the motion goes on without one, unless it is gone, has moved, or is a blend that
// nothing plays on this layer. Then the entry actions decide.
static const chart_play *match_play(save_reader *r, const chart_layer *layer, const saved_motion *saved)
{
    const stance_chart *chart = r->draft.chart;
    const layer_work *entry = work_of(&r->draft, layer);
    const uint32_t motion = stance_chart_find(chart, STANCE_ITEM_MOTION, saved->motion.id),
                   state = saved->state.name.id ? saved->state.place : TABLE_NONE,
                   written = chart->table.count[TABLE_PLAYS];
    const table_range siblings = state == TABLE_NONE ? (table_range){0} : plays_in_state(chart, state, layer);
    for (uint32_t i = siblings.first, rank = 0; i < siblings.first + siblings.count; i++)
        if (ordered_play(chart, i)->motion == motion && rank++ == saved->rank)
            return ordered_play(chart, i);
    const uint32_t place = r->version == 1 ? guess_place(&r->draft, siblings, saved) : saved->place;
    if (place < siblings.count && (r->version == 1 || siblings.count == saved->siblings))
        return ordered_play(chart, siblings.first + place);
    if (entry->play && entry->play->layer && entry->entry_state == state)
        return entry->play;
    bool can_go_on = motion < chart->table.count[TABLE_CLIPS];
    for (uint32_t i = 0; !can_go_on && i < written; i++)
        can_go_on = chart->table.plays[i].motion == motion && chart->table.plays[i].layer == layer->index;
    return can_go_on && !moved_play(chart, layer, saved) ? &chart->plays[1 + written + motion] : entry->play;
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

// The next tick weighs the clips again, so a mix that does not fit is only left out of the pose until then.
static void read_shares(save_reader *r, const chart_layer *layer)
{
    uint32_t count = read_count(r);
    layer_state *state = layer && count <= layer->most_shares ? state_of(&r->draft, layer) : NULL;
    for (; count && !r->reader.failed; count--) {
        const chart_clip *clip = clip_of(r->draft.chart, read_id(r));
        share part = {.clip = (uint16_t)(clip ? clip->index : 0)};
        read_raw(&r->reader, &part.weight, sizeof part.weight);
        part.is_free = read_optional(r, &part.free_speed, sizeof part.free_speed);
        if (state && clip && (!part.is_free || layer->free_at))
            PART(&r->draft, share, layer->shares_at)[state->share_count++] = part;
    }
}

// The shared cycle stays parked if the clip that led goes on. That clip is then `lead`, and stands in for one
// that had the cycle and is gone.
static void read_free_clock(save_reader *r, const chart_layer *layer, const chart_blend *blend,
                            const chart_clip *lead)
{
    free_clock clock = {0};
    read_optional(r, &clock, offsetof(free_clock, parked_clip));
    const stance_id cycle_id = read_added(r, UINT64_MAX);
    const chart_clip *clip = lead ? clip_of(r->draft.chart, cycle_id) : NULL;
    double position = 0, speed = 0;
    if (cycle_id) {
        read_raw(&r->reader, &position, sizeof position);
        read_raw(&r->reader, &speed, sizeof speed);
    }
    clock.parked_clip = clip ? clip->index + 1 : lead && cycle_id ? lead->index + 1 : 0;
    clock.lead_speed = clock.parked_clip ? speed : 0;
    clock.parked_position = !clip ? 0 : position > clip->flicks ? clip->flicks : position;
    r->reader.failed |= !free_clock_is_sound(&r->draft, &clock);
    if (blend && blend->has_free && !r->reader.failed)
        *PART(&r->draft, free_clock, layer->free_at) = clock;
}

// If an edit has changed the node of a free clip that leads, the clip goes on under the node that it has now.
static void match_free_lead(instance_context *c, const chart_layer *layer, const chart_blend *blend,
                            const chart_clip *clip)
{
    const free_clock *parked = parked_cycle(c, layer);
    if (!parked || blend_has_clip(c, blend, clip, &parked->lead_speed))
        return;
    choose_for_layer(c, layer, ONLY_LOOK);
    const candidate *lead = work_of(c, layer)->chosen.lead;
    park_cycle(c, layer, lead->clip == clip && lead->is_free ? shared_spot(c, layer) : (exact_spot){0});
}

// The same clip plays on, from the same time. Returns whether its timeline is as it was.
static bool go_on(save_reader *r, const chart_layer *layer, const chart_play *play, const chart_clip *clip,
                  const saved_motion *saved)
{
    instance_context *c = &r->draft;
    layer_state *state = state_of(c, layer);
    clip = saved->at.is_backward ? clip->reverse : clip;
    // Where the timeline is as it was, so is everything on it.
    const bool as_it_was = has_same_cycle(&saved->at, clip) && !(saved->finished && clip->loops) &&
                           (state->share_count || saved->at.head.length == clip->length);
    playhead head = as_it_was ? saved->at.head : fit_playhead(&saved->at, clip);
    const spot same = {clip, as_it_was ? saved->handled : head.position / clip->units},
               start = pass_fired_markers(r, layer, same, saved->markers);
    if (start.position != same.position)
        head.position =
            table_divide_wide(start.position, units_of_cycle(head.length), 0, clip->length).quotient;
    state->edge = edge_after(c->chart, start);
    state->cycles = saved->at.cycles;
    if (saved->finished && !clip->loops && head.position >= units_of_cycle(head.length) &&
        state->edge == clip->end_edge)
        state->flags |= LAYER_FINISHED;
    if (state->share_count)
        motion_of(c, layer)->length = head.length;
    // Nothing will read the rate of a clip that has lost its `play` again.
    if (!play->layer && play->clip && saved->state.name.id) {
        choice *chosen = &work_of(c, layer)->chosen;
        choose_motion(c, play, options_for(play, saved), NULL, ONLY_LOOK, chosen);
        head.rate = chosen->rate < 0 ? -chosen->rate : chosen->rate;
    }
    set_playhead(c, state, head);
    return as_it_was && start.position == same.position && head.rate == saved->at.head.rate &&
           (r->version == 1 || clip->loops == saved->at.loops);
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

// Chooses for a `play`, and puts the layer in that clip, as far along as it was in the saved one.
static spot place_in_motion(save_reader *r, const chart_layer *layer, const chart_play *play,
                            const saved_motion *saved, play_options options)
{
    instance_context *c = &r->draft;
    choice *chosen = &work_of(c, layer)->chosen;
    choose_motion(c, play, options, memory_of(c, layer), KEEP_MEMORY, chosen);
    const bool is_backward = saved->clip_name ? saved->at.is_backward : chosen->rate < 0;
    const chart_clip *clip = is_backward ? chosen->lead->clip->reverse : chosen->lead->clip;
    spot start = {clip, same_fraction(&saved->at, clip)};
    if (chosen->lead->is_free) {
        const chart_clip *reference = reference_of_choice(chosen);
        park_cycle(c, layer, (exact_spot){reference, chosen->rate < 0 ? reference->flicks : 0, NULL});
        if (!saved->clip_name)
            start = entry_spot((exact_spot){.clip = chosen->lead->clip}, is_backward, &(uint32_t){0});
    }
    state_of(c, layer)->edge = edge_after(c->chart, start);
    return start;
}

// Another motion plays, from the same fraction.
static void take_over(save_reader *r, const chart_layer *layer, const chart_play *play,
                      const saved_motion *saved)
{
    layer_state *state = state_of(&r->draft, layer);
    // As for a request, the queries answer as if it started forward.
    if (asks_layers(play))
        place_in_motion(r, layer, play, saved, (play_options){1, NO_PACE});
    const play_options options = play->layer ? options_on(&r->draft, layer, play) : options_for(play, saved);
    const spot start =
        pass_fired_markers(r, layer, place_in_motion(r, layer, play, saved, options), saved->markers);
    const chart_clip *clip = start.clip;
    playhead head = {start.position * clip->units, INT64_MIN, clip->length};
    state->edge = edge_after(r->draft.chart, start);
    state->flags |= saved->finished && !clip->loops && state->edge == clip->end_edge ? LAYER_FINISHED : 0;
    keep_rate(&r->draft, layer, &work_of(&r->draft, layer)->chosen, &head);
}

static bool was_open(byte_reader windows, stance_id window)
{
    while (read_number(&windows, 1))
        if (table_id(read_text(&windows)) == window)
            return true;
    return false;
}

// Posts the windows that close, the change of motion unless it `goes_on`, and the windows that open.
static void post_changes(save_reader *r, const char *layer_name, const chart_edge *edge,
                         const saved_motion *saved, bool goes_on)
{
    const stance_chart *chart = r->draft.chart;
    const spot place = spot_before(edge);
    const saved_name old = {saved->clip_name ? table_id(saved->clip_name) : 0, saved->clip_name};
    // If the clip is still the one that plays, what has gone is the blend around it.
    if (!goes_on && old.name)
        post_loss(r, STANCE_ITEM_MOTION, edge->clip && edge->clip->id == old.id ? saved->motion : old);
    for (byte_reader open = saved->windows; read_number(&open, 1);) {
        const char *name = read_text(&open);
        if (!has_window_at(chart, place, stance_chart_find(chart, STANCE_ITEM_WINDOW, table_id(name))))
            post_report(r, pending_tag(STANCE_REPORT_CLOSE, 0), 0, layer_name, name);
    }
    if (!goes_on && (edge->clip || old.name))
        post_report(r, pending_tag(edge->clip ? STANCE_REPORT_PLAY : STANCE_REPORT_STOP, 0), old.id,
                    layer_name, edge->clip ? edge->clip->name : old.name);
    table_range marks = place.clip ? chart->table.clips[place.clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, place) &&
            !was_open(saved->windows, chart->names[STANCE_ITEM_WINDOW][mark->id].id))
            post_report(r, pending_tag(STANCE_REPORT_OPEN, 0), 0, layer_name,
                        chart->names[STANCE_ITEM_WINDOW][mark->id].name);
}

// Reads the rest of a layer's motion, if it had one, and plays what stands for it. `layer` is NULL if it must
// stop. `entry` is the id_of_entry in the saved chart.
static void resume_motion(save_reader *r, const chart_layer *layer, const char *name,
                          const saved_motion *saved, stance_id entry, const layer_notes *notes)
{
    instance_context *c = &r->draft;
    const saved_motion *from = saved;
    const chart_play *play = NULL;
    if (layer && follows_entry(r, layer, saved, entry)) {
        play = work_of(c, layer)->play;
        from = saved->state.name.id && work_of(c, layer)->entry_state == saved->state.place ? saved
                                                                                            : &from_start;
    } else if (layer) {
        play = saved->clip_name ? match_play(r, layer, saved) : notes[layer->number].moved_play;
    }
    if (play && play == notes[layer->number].moved_play)
        from = &notes[layer->number].moved;
    play = play == c->chart->plays ? NULL : play;
    // A blend carries a loop over to its new node by itself, but would skip a one-shot's markers.
    const chart_clip *clip = saved->clip_name ? clip_of(c->chart, table_id(saved->clip_name)) : NULL;
    const bool goes_on =
        play && clip && from == saved &&
        c->chart->names[STANCE_ITEM_MOTION][play->motion].id == saved->motion.id &&
        (play->blend ? clip->loops || blend_has_clip(c, play->blend, clip, NULL) : play->clip == clip);
    if (saved->clip_name) {
        read_blend_memories(r, layer, goes_on ? play->blend : NULL);
        read_shares(r, goes_on && play->blend ? layer : NULL);
        read_free_clock(r, layer, play && from == saved ? play->blend : NULL, goes_on ? clip : NULL);
    }
    if (r->reader.failed)
        return;
    if (play) {
        state_of(c, layer)->play = (uint32_t)(play - c->chart->plays);
        if (layer->motion_size && (play->layer || play->blend))
            motion_of(c, layer)->fixed = options_for(play, from);
        if (!goes_on)
            take_over(r, layer, play, from);
        else if (!go_on(r, layer, play, clip, saved))
            post_report(r, pending_tag(STANCE_REPORT_RATE, 0), 0, name, saved->clip_name);
        if (goes_on && play->blend)
            match_free_lead(c, layer, play->blend, clip);
        if (!saved->clip_name)
            keep_layer_weight(c, layer, true);
    }
    post_changes(r, name, play ? next_edge(c, state_of(c, layer)) : c->chart->edges, saved, goes_on);
}

// In a save of version 1, a layer had a state if an active state that is now gone had its name.
static bool had_layer_state(save_reader *r, const char *name)
{
    bool had = read_added(r, 1);
    for (uint32_t i = 1; r->version == 1 && i < r->state_count; i++)
        had |= !r->states[i].is_kept && try_name(r, &r->states[i], name);
    return had;
}

// A rehearsal only notes where a `play` has moved to.
static void read_saved_layer(save_reader *r, layer_notes *notes, bool is_rehearsal)
{
    instance_context *c = &r->draft;
    const char *name = read_text(&r->reader);
    const chart_layer *own =
        layer_if_used(c->chart, stance_chart_find(c->chart, STANCE_ITEM_LAYER, table_id(name)));
    const chart_layer *layer = is_rehearsal ? NULL : own;
    read_raw(&r->reader, layer ? &state_of(c, layer)->weight : &(float){0}, sizeof(float));
    if (layer) {
        r->reader.failed |= notes[layer->number].is_read;
        notes[layer->number].is_read = true;
    }
    const bool can_play = (!had_layer_state(r, name) || (layer && work_of(c, layer)->has_state)) && layer;
    // Version 1 does not tell what the entry actions played, so they are taken to be as they are.
    const stance_id entry = r->version > 1 ? read_id(r) : layer ? id_of_entry(c, layer) : 0;
    saved_motion saved = from_start;
    if (read_number(&r->reader, 1))
        read_motion(r, &saved);
    const chart_play *moved = is_rehearsal ? moved_play(c->chart, own, &saved) : NULL;
    if (moved)
        notes[moved->layer->number] = (layer_notes){false, moved, saved};
    resume_motion(r, can_play ? layer : NULL, name, &saved, entry, notes);
    if (read_number(&r->reader, 1))
        read_fade(r, layer);
    read_layer_extras(r, layer);
}

INTERNAL void read_saved_layers(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    layer_notes *notes = scratch_array(r, chart->layer_count, sizeof *notes);
    const uint32_t count = read_count(r);
    const byte_reader start = r->reader;
    const size_t posted = r->reports.size;
    if (!r->reader.failed)
        foresee_entries(&r->draft);
    for (uint32_t pass = 0; pass < 2 && !r->reader.failed; pass++) {
        r->reader = start;
        r->reports.size = posted;
        for (uint32_t i = 0; i < count && !r->reader.failed; i++)
            read_saved_layer(r, notes, pass == 0);
    }
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end && !r->reader.failed; layer++)
        if (!notes[layer->number].is_read)
            resume_motion(r, layer, layer->name, &from_start, 0, notes);
    for (uint64_t left = read_added(r, r->reader.left); left && !r->reader.failed; left--) {
        uint32_t travel = read_item(r, STANCE_ITEM_TRAVEL);
        read_raw(&r->reader,
                 travel == TABLE_NONE ? &(double){0} : PART(&r->draft, double, chart->travels_at) + travel,
                 sizeof(double));
    }
}
