// What changes gradually: cross-fades, and the glides of a blend's point and of a layer's own weight.
#include "runtime/playback/samples.h"

typedef struct {
    outgoing_clip clips[OUTGOING_LIMIT + 1]; // oldest first
    uint32_t count;
    double dropped; // the weight of those for which there was no room
} outgoing_list;

static bool is_lighter(const outgoing_clip *a, const outgoing_clip *b)
{
    return a->weight < b->weight * (1 - WEIGHT_TOLERANCE);
}

// The heaviest of the others that are of the same clip, or NULL.
static outgoing_clip *heaviest_twin(outgoing_list *list, const outgoing_clip *own)
{
    outgoing_clip *twin = NULL;
    for (outgoing_clip *other = list->clips; other < list->clips + list->count; other++)
        twin = other != own && other->clip == own->clip && !(twin && is_lighter(other, twin)) ? other : twin;
    return twin;
}

// The lightest that has a twin gives that its weight, so that no clip's total changes. If none has, the
// lightest goes.
static NEVER_INLINE void make_room(outgoing_list *list)
{
    outgoing_clip *gone = list->clips, *heir = heaviest_twin(list, gone);
    for (outgoing_clip *other = gone + 1; other < list->clips + list->count; other++) {
        outgoing_clip *twin = heaviest_twin(list, other);
        if (!twin == !heir ? is_lighter(other, gone) : twin != NULL) {
            gone = other;
            heir = twin;
        }
    }
    *(heir ? &heir->weight : &list->dropped) += gone->weight;
    for (list->count--; gone < list->clips + list->count; gone++)
        *gone = gone[1];
}

static ALWAYS_INLINE void add_outgoing(outgoing_list *list, const layer_view *view, uint32_t clip, moment at,
                                       double weight, bool follows)
{
    if (!(weight > 0))
        return;
    list->clips[list->count++] = (outgoing_clip){
        0, (uint16_t)view->layer->number, (uint16_t)clip, at.cycles, follows, weight, at.head};
    if (UNLIKELY(list->count > OUTGOING_LIMIT))
        make_room(list);
}

// Lists all that the layer shows, from the oldest outgoing clip to the first current one.
static inline void list_outgoing(outgoing_list *list, const instance_context *c, const chart_layer *layer,
                                 bool follows)
{
    const layer_view view = view_in(c, layer, c->now);
    const double fade = fade_progress(view.state, c->now);
    const outgoing_clip *older[OUTGOING_LIMIT], *old = NULL;
    uint32_t count = 0;
    while ((old = next_outgoing(&view, old)) != NULL)
        older[count++] = old;
    while (count--)
        add_outgoing(list, &view, older[count]->clip, locate_outgoing(&view, older[count]),
                     (1 - fade) * older[count]->weight, follows && older[count]->follows);
    for (count = view.share_count; count--;) {
        const share part = share_in(&view, count);
        add_outgoing(list, &view, part.clip, locate_share(&view, part), fade * part.weight,
                     follows && !part.is_free);
    }
}

INTERNAL void start_fade(instance_context *c, const chart_layer *layer, fade_shape fade, bool follows)
{
    stance_group *group = c->group;
    layer_state *state = state_of(c, layer);
    outgoing_list list;
    list.count = 0;
    list.dropped = 0;
    list_outgoing(&list, c, layer, follows);
    state->flags = (state->flags & ~(uint32_t)LAYER_EASES) | (fade.eases ? LAYER_EASES : 0);
    state->fade_end = c->now + fade.length;
    state->fade_length = fade.length;
    double kept = 0;
    for (uint32_t i = 0; UNLIKELY(list.dropped > 0) && i < list.count; i++)
        kept += list.clips[i].weight;
    // The old ones go first, so that their room is used again.
    uint32_t *link = outgoing_remove(group, c->slot, layer->number);
    const uint64_t nodes = (uint64_t)group->outgoing_nodes.used + list.count;
    if (UNLIKELY(nodes >= group->outgoing_nodes.capacity)) {
        if (!store_reserve(&group->outgoing_nodes, &group->heap, nodes)) {
            c->halt = STANCE_ERROR_MEMORY;
            return;
        }
        link = outgoing_remove(group, c->slot, layer->number);
    }
    for (outgoing_clip *clip = list.clips; clip < list.clips + list.count; clip++) {
        clip->weight *= UNLIKELY(list.dropped > 0) ? (kept + list.dropped) / kept : 1;
        outgoing_insert(group, link, clip);
    }
}

// The clips that follow on a layer, from NULL to NULL.
static inline outgoing_clip *next_follower(const instance_context *c, const chart_layer *layer,
                                           const outgoing_clip *previous)
{
    outgoing_clip *nodes = c->group->outgoing_nodes.nodes;
    uint32_t node = previous ? previous->next : c->group->columns.outgoing[c->slot];
    while (node && (nodes[node].layer != layer->number || !nodes[node].follows))
        node = nodes[node].next;
    return node && c->now < state_of(c, layer)->fade_end ? &nodes[node] : NULL;
}

static NEVER_INLINE moment locate_follower(const instance_context *c, const chart_layer *layer,
                                           const outgoing_clip *old)
{
    const layer_view view = view_in(c, layer, c->now);
    return locate_outgoing(&view, old);
}

INTERNAL void note_followers(const instance_context *c, const chart_layer *layer)
{
    for (outgoing_clip *old = NULL; (old = next_follower(c, layer, old)) != NULL;) {
        const moment at = rewound(locate_follower(c, layer, old), c->chart->clips[old->clip].loops,
                                  time_in_fade(state_of(c, layer), c->now));
        old->head = at.head;
        old->cycles = at.cycles;
    }
}

INTERNAL void release_followers(const instance_context *c, const chart_layer *layer)
{
    const double unseen = 1.0 / 1024; // of a cycle
    for (outgoing_clip *old = NULL; (old = next_follower(c, layer, old)) != NULL;) {
        const chart_clip *clip = &c->chart->clips[old->clip];
        const double way = phase_of(locate_follower(c, layer, old).head) -
                           phase_of(coasted(old, clip, state_of(c, layer), c->now).head),
                     jump = way < 0 ? -way : way;
        old->follows = jump < unseen || (clip->loops && jump > 1 - unseen);
    }
}

INTERNAL void forget_what_has_ended(const instance_context *c, const chart_layer *layer)
{
    layer_state *state = state_of(c, layer);
    if (layer->test_at)
        *PART(c, stance_time, layer->test_at) = 0;
    if (layer->fired_at && PART(c, fired_markers, layer->fired_at)->time != c->now)
        *PART(c, fired_markers, layer->fired_at) = (fired_markers){0};
    if (c->now < state->fade_end)
        return;
    state->fade_end = state->fade_length = 0;
    state->flags &= ~(uint32_t)LAYER_EASES;
    state->weight = state->edge ? state->weight : 1;
    if (layer->glide_at && !state->edge)
        glide_to(PART(c, glide, layer->glide_at), 1, 0, 0, 0);
}

INTERNAL void forget_ended_fades(const instance_context *c, stance_time now)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (now < state_of(c, layer)->fade_end)
            return;
    outgoing_remove(c->group, c->slot, TABLE_NONE);
}

INTERNAL double glide_at(const glide *moving, size_t axis, stance_time time)
{
    if (time >= moving->end)
        return moving->to[axis];
    return moving->from[axis] + (moving->to[axis] - moving->from[axis]) *
                                    ((double)(time - moving->end + moving->length) / (double)moving->length);
}

INTERNAL void glide_to(glide *moving, float x, float y, stance_time now, stance_time length)
{
    *moving =
        length > 0
            ? (glide){now + length, length, {glide_at(moving, 0, now), glide_at(moving, 1, now)}, {x, y}}
            : (glide){.to = {x, y}};
}

INTERNAL_INLINE stance_time end_of_piece(stance_time end, stance_time length, stance_time time,
                                         stance_time until)
{
    enum { PIECES = 32 };
    if (time >= end)
        return until;
    end = time + length / PIECES + 1 < end ? time + length / PIECES + 1 : end;
    return end < until ? end : until;
}

static NEVER_INLINE float glide_weight(instance_context *c, const chart_layer *layer, float target,
                                       const chart_code *fade)
{
    glide *weight = PART(c, glide, layer->glide_at);
    if (!fade || weight->to[0] != target)
        glide_to(weight, target, 0, c->now, fade ? evaluate(c, fade) : 0);
    return (float)glide_at(weight, 0, c->now);
}

INTERNAL_INLINE void keep_layer_weight(instance_context *c, const chart_layer *layer, bool was_empty)
{
    layer_state *state = state_of(c, layer);
    const chart_weight *line = c->chart->weights + layer->weights.first, *end = line + layer->weights.count;
    while (line < end && !is_active(c, line->state))
        line++;
    // An empty layer keeps the last weight, which shows only while it fades out.
    if (line == end && !state->edge)
        return;
    state->weight = line < end ? weight_within_limits(evaluate_float(c, line->value)) : 1;
    if (UNLIKELY(layer->glide_at))
        state->weight = glide_weight(c, layer, state->weight, line < end && !was_empty ? line->fade : NULL);
}
