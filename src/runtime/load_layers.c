// Reads a saved layer into a chart that may have been edited since: its motion, windows, blends and fade.
#include "runtime/save.h"

static void read_raw(save_reader *r, void *value, size_t size)
{
    const uint8_t *bytes = read_bytes(&r->reader, size);
    if (bytes)
        memcpy(value, bytes, size);
    else
        memset(value, 0, size);
}

static uint32_t clip_or_none(const stance_chart *chart, uint32_t motion)
{
    return is_blend(chart, motion) ? TABLE_NONE : motion;
}

typedef struct {
    playhead head;
    stance_time clip_length;
} saved_playhead;

static saved_playhead read_playhead(save_reader *r)
{
    saved_playhead saved = {.head.since = r->draft.now, .clip_length = read_time(r, TABLE_TIME_LIMIT)};
    saved.head.length = read_time(r, TABLE_TIME_LIMIT);
    saved.head.position = read_time(r, saved.head.length + OVERSHOOT_LIMIT);
    saved.head.fraction = (uint32_t)read_number(&r->reader, TABLE_RATE_ONE - 1);
    saved.head.rate = read_time(r, TABLE_TIME_LIMIT);
    saved.head.cycles = (uint32_t)read_number(&r->reader, UINT32_MAX);
    r->reader.failed |= !saved.clip_length || !saved.head.length;
    return saved;
}

// The same time in a clip whose length or looping may have changed, on that clip's own timeline.
static playhead fit_playhead(const saved_playhead *saved, const chart_clip *clip)
{
    playhead head = saved->head;
    stance_time time =
        head.position < head.length ? carry_phase(&head, saved->clip_length) : saved->clip_length;
    if (head.length != saved->clip_length) {
        head.rate = table_scale_time(head.rate, saved->clip_length, head.length);
        head.fraction = 0;
    }
    head.length = clip->length;
    head.position = fit_position(clip, time);
    return head;
}

// A share's clip is TABLE_NONE if that is gone.
static share read_share(save_reader *r)
{
    share part = {.clip = clip_or_none(r->draft.chart, read_item(r, STANCE_ITEM_MOTION))};
    read_raw(r, &part.weight, sizeof part.weight);
    return part;
}

typedef struct {
    const char *clip_name;
    uint32_t clip, motion, state, ordinal, fixed;
    float options[2]; // speed and pace
    saved_playhead playhead;
    stance_time handled;
    bool finished;
} saved_motion;

static saved_motion read_motion(save_reader *r)
{
    saved_motion saved = {.clip_name = read_text(&r->reader)};
    saved.clip = clip_or_none(
        r->draft.chart, stance_chart_find(r->draft.chart, STANCE_ITEM_MOTION, table_id(saved.clip_name)));
    saved.motion = read_item(r, STANCE_ITEM_MOTION);
    saved.state = read_item(r, STANCE_ITEM_STATE);
    saved.ordinal = (uint32_t)read_number(&r->reader, UINT32_MAX);
    read_raw(r, saved.options, sizeof saved.options);
    saved.fixed = (uint32_t)read_number(&r->reader, SAVED_FIXED_SPEED | SAVED_FIXED_PACE);
    saved.playhead = read_playhead(r);
    saved.handled = read_signed(&r->reader, TABLE_TIME_LIMIT);
    saved.finished = read_number(&r->reader, 1);
    return saved;
}

// The matching `play`, else the motion's own in a roomy chart, else TABLE_NONE.
static uint32_t match_play(const stance_chart *chart, uint32_t layer, const saved_motion *saved)
{
    const table *t = &chart->table;
    uint64_t key = play_key(saved->state, layer, saved->motion);
    uint32_t count = t->count[TABLE_PLAYS], first = place_among(chart->play_order, count, (keyed){key, 0});
    if (saved->ordinal < count - first && chart->play_order[first + saved->ordinal].key == key)
        return chart->play_order[first + saved->ordinal].index;
    return chart->roomy ? t->count[TABLE_PLAYS] + saved->motion : TABLE_NONE;
}

static layer_motor motor_for(const chart_play *play, const saved_motion *saved, playhead head)
{
    float speed = saved->options[0], pace = saved->options[1];
    // A `play` that is gone leaves only the options that were evaluated at its action.
    if (play->layer == TABLE_NONE)
        return (layer_motor){head, saved->fixed & SAVED_FIXED_SPEED ? speed : 1,
                             !(saved->fixed & SAVED_FIXED_PACE) ? NO_PACE
                             : pace > 0                         ? pace
                                                                : 0};
    return (layer_motor){head, play->fixed_speed ? speed : 0, play->fixed_pace ? pace : 0};
}

static void resume_motion(step *s, const chart_layer *layer, const saved_motion *saved, uint32_t play)
{
    const stance_chart *chart = s->chart;
    const chart_clip *clip = &chart->clips[saved->clip];
    const playhead *exact = &saved->playhead.head;
    // Where the timeline is as it was, so is everything on it.
    bool as_it_was =
        saved->playhead.clip_length == clip->length && !(saved->finished && clip->loops) &&
        (layer->motor_at || (exact->length == clip->length && exact->position == saved->handled));
    playhead head = as_it_was ? *exact : fit_playhead(&saved->playhead, clip);
    layer_core *core = core_of(s, layer);
    *core = (layer_core){edge_after(chart, saved->clip, as_it_was ? saved->handled : head.position), play};
    if (saved->finished && !clip->loops && head.position >= head.length)
        core->edge = clip->end_edge + 1;
    *layer_due(s, layer) = s->now - head.position + chart->edges[core->edge].position;
    if (layer->cycles_at)
        *PART(s, uint64_t, layer->cycles_at) = head.cycles;
    if (layer->motor_at) {
        *PART(s, layer_motor, layer->motor_at) = motor_for(&chart->plays[play], saved, head);
        schedule_edge(s, layer);
    } else if (clip->start_edge > clip->end_edge && head.cycles <= (s->now - head.position) / clip->length) {
        // A quiet loop counts its cycles from when it started.
        *layer_due(s, layer) -= head.cycles * clip->length;
    }
}

static bool was_open(byte_reader windows, stance_id window)
{
    while (read_number(&windows, 1))
        if (table_id(read_text(&windows)) == window)
            return true;
    return false;
}

// Posts what closes and then what opens, given the edge that the layer now waits for.
static void refit_windows(save_reader *r, const char *layer_name, const chart_edge *edge)
{
    const stance_chart *chart = r->draft.chart;
    byte_reader windows = r->reader;
    while (read_number(&r->reader, 1)) {
        const char *name = read_text(&r->reader);
        if (!has_window_at(chart, edge->clip, stance_chart_find(chart, STANCE_ITEM_WINDOW, table_id(name)),
                           position_before(edge)))
            post_notice(r, STANCE_REPORT_CLOSE, layer_name, name);
    }
    table_range marks = edge->kind == EDGE_MARKED ? chart->table.clips[edge->clip].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (window_covers(mark, position_before(edge)) &&
            !was_open(windows, chart->names[STANCE_ITEM_WINDOW][mark->id].id))
            post_notice(r, STANCE_REPORT_OPEN, layer_name, chart->names[STANCE_ITEM_WINDOW][mark->id].name);
}

// A blend that is being given its memory back. `memory` is NULL if it has no place any more.
typedef struct {
    const table_blend *blend;
    blend_memory *memory;
} remembered_blend;

static blend_memory *nested_memory(const stance_chart *chart, const remembered_blend *outer, uint32_t motion)
{
    for (uint32_t i = 0; outer->memory && i < outer->blend->nodes.count; i++) {
        uint32_t node = outer->blend->nodes.first + i;
        blend_memory *memory = outer->memory + chart->nodes[node].memory;
        bool is_chosen = outer->blend->flags & TABLE_SMOOTH || outer->memory->node == i + 1;
        if (is_chosen && chart->table.nodes[node].motion == motion && !memory->node)
            return memory;
    }
    return NULL;
}

// The node in the same place if it has the same motion, else the first that has, else one past the last.
static uint32_t match_node(const table *t, const table_blend *blend, uint32_t place, uint32_t motion)
{
    const table_node *nodes = t->nodes + blend->nodes.first;
    if (place < blend->nodes.count && nodes[place].motion == motion)
        return place;
    for (place = 0; place < blend->nodes.count && nodes[place].motion != motion;)
        place++;
    return place;
}

// `root` is the motion that the layer keeps, or TABLE_NONE.
static void read_blend_memories(save_reader *r, const chart_layer *layer, uint32_t root)
{
    const stance_chart *chart = r->draft.chart;
    remembered_blend open[TABLE_DEPTH_LIMIT] = {{0}};
    for (uint32_t depth = 0;
         (depth = (uint32_t)read_number(&r->reader, depth < TABLE_DEPTH_LIMIT ? depth + 1 : depth)) != 0;) {
        uint32_t motion = read_item(r, STANCE_ITEM_MOTION),
                 place = (uint32_t)read_number(&r->reader, UINT32_MAX);
        uint32_t chosen = read_item(r, STANCE_ITEM_MOTION);
        blend_memory saved = {0};
        bool locked = read_number(&r->reader, 1);
        if (locked) {
            read_raw(r, &saved.x, sizeof saved.x);
            read_raw(r, &saved.y, sizeof saved.y);
            read_raw(r, &saved.speed, sizeof saved.speed);
        }
        remembered_blend *own = &open[depth - 1];
        own->memory = motion == TABLE_NONE || !is_blend(chart, motion) ? NULL
                      : depth > 1                                      ? nested_memory(chart, own - 1, motion)
                      : motion == root ? PART(&r->draft, blend_memory, layer->memory_at)
                                       : NULL;
        if (!own->memory)
            continue;
        own->blend = &chart->table.blends[motion - chart->table.count[TABLE_CLIPS]];
        bool locks = own->blend->flags & TABLE_LOCK;
        *own->memory = locks ? saved : (blend_memory){0};
        own->memory->node = 1 + (locks && !locked ? own->blend->nodes.count
                                                  : match_node(&chart->table, own->blend, place, chosen));
    }
}

// The next tick weighs the clips again, so a mix that does not fit is only left out of the pose until then.
static void read_mix(save_reader *r, const chart_layer *layer)
{
    uint32_t count = read_count(r);
    layer_mix *mix = layer && layer->mix_at && count <= layer->most_shares
                         ? PART(&r->draft, layer_mix, layer->mix_at)
                         : NULL;
    for (; count && !r->reader.failed; count--) {
        share part = read_share(r);
        if (mix && part.clip != TABLE_NONE)
            mix->shares[mix->count++] = part;
    }
}

// Returns whether the layer keeps its motion.
static bool read_layer_motion(save_reader *r, uint32_t index, const char *name)
{
    const stance_chart *chart = r->draft.chart;
    saved_motion saved = read_motion(r);
    bool exists = !r->reader.failed && index != TABLE_NONE && saved.clip != TABLE_NONE &&
                  saved.motion != TABLE_NONE && (saved.motion == saved.clip || is_blend(chart, saved.motion));
    uint32_t play = exists ? match_play(chart, index, &saved) : TABLE_NONE;
    const chart_layer *layer = play == TABLE_NONE ? NULL : &chart->layers[index];
    r->lacks_room |= exists && !layer;
    r->reader.failed |= layer && core_of(&r->draft, layer)->edge;
    if (r->reader.failed)
        return false;
    if (layer)
        resume_motion(&r->draft, layer, &saved, play);
    refit_windows(r, name, layer ? next_edge(&r->draft, layer) : chart->edges);
    if (!layer)
        post_notice(r, STANCE_REPORT_STOP, name, saved.clip_name);
    read_blend_memories(r, layer, layer ? saved.motion : TABLE_NONE);
    read_mix(r, layer);
    return layer != NULL;
}

static layer_fade read_fade(save_reader *r)
{
    layer_fade fade = {.start = read_time(r, r->draft.now)};
    fade.length = read_time(r, TABLE_TIME_LIMIT);
    for (uint64_t left = read_number(&r->reader, OUTGOING_LIMIT); left; left--) {
        share part = read_share(r);
        saved_playhead saved = read_playhead(r);
        if (part.clip == TABLE_NONE || r->reader.failed)
            continue;
        const chart_clip *clip = &r->draft.chart->clips[part.clip];
        fade.clips[fade.count++] = (outgoing_clip){
            saved.clip_length == clip->length ? saved.head : fit_playhead(&saved, clip), part};
    }
    return fade;
}

INTERNAL void read_saved_layer(save_reader *r)
{
    step *s = &r->draft;
    const char *name = read_text(&r->reader);
    uint32_t index = stance_chart_find(s->chart, STANCE_ITEM_LAYER, table_id(name));
    float weight;
    read_raw(r, &weight, sizeof weight);
    bool plays = read_number(&r->reader, 1) && read_layer_motion(r, index, name),
         fades = read_number(&r->reader, 1);
    layer_fade fade = fades ? read_fade(r) : (layer_fade){0};
    if (index == TABLE_NONE)
        return;
    const chart_layer *layer = &s->chart->layers[index];
    r->lacks_room |= fades && (!layer->fade_at || (!plays && weight != 1 && !layer->weight_at));
    if (layer->fade_at)
        *PART(s, layer_fade, layer->fade_at) = fade;
    if (layer->weight_at)
        *PART(s, float, layer->weight_at) = weight;
}
