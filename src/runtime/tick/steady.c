// The one shortcut of a tick. In most frames only a moving character's speed has changed: the same clips play
// on, with other weights and at another rate. This stores those just as the first instant would, without
// waking the instance. Where it has any doubt it changes nothing, and leaves the instant to tick.c.
#include "runtime/playback/blend.h"
#include "runtime/playback/rates.h"
#include "runtime/tick/steps.h"

// As much of a context as this needs. It can stay in registers.
typedef struct {
    stance_group *group;
    uint8_t *bytes;
    const uint32_t *inputs;
    size_t stride;
    stance_time now;
    uint32_t slot;
} glance;

static NEVER_INLINE float evaluate_in_context(stance_group *group, uint32_t slot, const chart_code *code)
{
    aim_at(&group->context, group, slot);
    group->context.unasked = 0;
    return table_cell_float(evaluate(&group->context, code));
}

static ALWAYS_INLINE float read_float(const glance *g, const chart_code *code)
{
    return code->form == FORM_FLOAT_INPUT        ? table_cell_float(g->inputs[code->operand * g->stride])
           : code->form == FORM_OWN_INT_AS_FLOAT ? (float)*PART(g, int32_t, code->operand)
                                                 : evaluate_in_context(g->group, g->slot, code);
}

// Goes down through the blends that keep their choice. Returns the clip that it reaches, or else NULL, and
// then
// `*blend` and `*memory` are where it stopped.
static ALWAYS_INLINE const chart_clip *follow_choices(const glance *g, const chart_blend **blend,
                                                      blend_memory **memory)
{
    for (const chart_node *node;
         (node = chosen_node(*blend, *memory)) != NULL && node_stays(node, read_float(g, (*blend)->x));) {
        if (node->clip)
            return node->clip;
        *blend = node->blend;
        *memory = nested_memory(*memory, node);
    }
    return NULL;
}

static ALWAYS_INLINE const chart_clip *clip_at_node(const glance *g, const chart_node *node,
                                                    blend_memory *memory)
{
    const chart_blend *blend = node->blend;
    memory = nested_memory(memory, node);
    return node->clip ? node->clip : follow_choices(g, &blend, &memory);
}

// Gives a layer another rate and cycle, unless that changes its lead or its direction.
static ALWAYS_INLINE bool keep_cycle(const glance *g, layer_state *state, const chart_clip *lead, double rate,
                                     stance_time old_length, stance_time length)
{
    const chart_edge *edge = &g->group->chart->edges[state->edge];
    // These limits let the compiler leave out all that deals with very long cycles.
    if (lead != edge->clip || !(rate >= 0) || length > USUAL_CYCLE_LIMIT || old_length > USUAL_CYCLE_LIMIT ||
        state->flags & LAYER_FINISHED)
        return false;
    playhead head = {position_at(state, g->now), state->rate, old_length};
    if (retime_playhead(&head, rounded_rate(rate, length, lead->loops), length))
        aim_playhead(state, edge, head, g->now);
    return true;
}

static ALWAYS_INLINE bool keep_mix(const glance *g, const chart_layer *layer, const blend_point *point,
                                   blend_memory *memory, play_options options)
{
    const chart_clip *low = clip_at_node(g, point->low, memory), *high = clip_at_node(g, point->high, memory);
    layer_state *state = PART(g, layer_state, layer->at);
    layer_motion *motion = PART(g, layer_motion, layer->motion_at);
    if (!low || !high || low == high || state->share_count != 2 ||
        (options.pace != NO_PACE && !(low->stride > 0 && high->stride > 0)))
        return false;
    const double up = point->along, down = 1 - up;
    const stance_time length = whole_cycle(down * (double)low->length + up * (double)high->length);
    const double rate =
        options.speed * (options.pace == NO_PACE
                             ? 1
                             : pace_of_mix(length, down * low->stride + up * high->stride, options.pace));
    if (!keep_cycle(g, state, up >= down - WEIGHT_TOLERANCE ? high : low, rate, motion->length, length))
        return false;
    share *shares = PART(g, share, layer->shares_at);
    shares[point->low > point->high] = (share){.weight = down, .clip = (uint16_t)low->index};
    shares[point->low < point->high] = (share){.weight = up, .clip = (uint16_t)high->index};
    motion->length = length;
    return true;
}

static ALWAYS_INLINE bool keep_steady_motion(const glance *g, const chart_layer *layer,
                                             const chart_play *play)
{
    const play_options options = {play->speed ? read_float(g, play->speed) : 1,
                                  play->pace ? read_float(g, play->pace) : NO_PACE};
    const chart_blend *blend = play->blend;
    blend_memory *memory = PART(g, blend_memory, layer->memory_at);
    const chart_clip *clip = blend ? follow_choices(g, &blend, &memory) : play->clip;
    if (!clip) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a play has a clip or a blend
        if (!blend->is_plain_line)
            return false;
        blend_point point = {.x = read_float(g, blend->x)};
        const chart_node *nearest = locate_on_line(blend, &point);
        if (nearest->number + 1 != memory->node)
            return false;
        if (point.along > 0 && point.along < 1)
            return keep_mix(g, layer, &point, memory, options);
        // A blend at another node may have something to forget.
        for (const chart_node *node = blend->nodes;
             blend->has_blends && node < blend->nodes + blend->node_count; node++)
            if (node != nearest && node->blend && node->memory && nested_memory(memory, node)->node)
                return false;
        clip = clip_at_node(g, nearest, memory);
    }
    layer_state *state = PART(g, layer_state, layer->at);
    return clip && !state->share_count &&
           keep_cycle(g, state, clip, options.speed * pace_of_clip(clip, options.pace), clip->length,
                      clip->length);
}

static NEVER_INLINE void keep_steady_weights(stance_group *group, uint32_t slot, uint32_t changed)
{
    instance_context *c = &group->context;
    aim_at(c, group, slot);
    c->unasked = 0;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (changed & layer->weight_changes)
            keep_layer_weight(c, layer, shows_nothing(c, state_of(c, layer)));
}

// Whether these changes can make a `when` true or turn a facing.
static ALWAYS_INLINE bool may_take_a_step(const glance *g, const stance_chart *chart, uint32_t changed)
{
    const record *r = PART(g, record, 0);
    for (uint32_t region = 0; changed & chart->when_changes;) {
        const chart_state *leaf = &chart->states[r->leaves[region]];
        if (changed & leaf->when_changes)
            return true;
        if ((region = leaf->next_region) == 0)
            break;
    }
    for (const chart_facing *facing = chart->facings;
         changed & chart->facing_changes && facing < chart->facings + chart->table.count[TABLE_FACINGS];
         facing++)
        if (!is_well_within_sector(facing, *PART(g, uint32_t, facing->value->at), read_float(g, facing->x),
                                   read_float(g, facing->y)))
            return true;
    return r->held && changed & chart->held_changes;
}

INTERNAL_ALWAYS_INLINE bool take_steady_inputs(stance_group *group, uint32_t slot)
{
    const stance_chart *chart = group->chart;
    const columns *c = &group->columns;
    const uint32_t conditions = c->conditions[slot], watch = c->watch[slot],
                   changed = (conditions & watch) ^ c->seen[slot];
    if (!changed || changed & group->unsteady_changes || c->inboxes[slot])
        return false;
    glance g = {group, record_bytes(group, slot), c->inputs + slot, c->capacity, 0, slot};
    if (may_take_a_step(&g, chart, changed))
        return false;
    const chart_layer *layer = chart->layers, *moved = NULL;
    const chart_play *moved_play = NULL;
    do {
        const chart_play *play = &chart->plays[PART(&g, layer_state, layer->at)->play];
        if (changed & play->watch && (moved || !play->can_be_steady))
            return false;
        moved = changed & play->watch ? layer : moved;
        moved_play = changed & play->watch ? play : moved_play;
    } while (++layer < chart->layers_end);
    if (moved) {
        const record *r = PART(&g, record, 0);
        const layer_state *state = PART(&g, layer_state, moved->at);
        g.now = clock_time(r, &group->now);
        if (!keep_steady_motion(&g, moved, moved_play))
            return false;
        // If the edge has moved away, the instance wakes once for nothing, and then has its true deadline.
        uint32_t edge_deadline = deadline_on_clock(state->due - g.now, r->scale, group->now.time);
        c->deadlines[slot] = edge_deadline < c->deadlines[slot] ? edge_deadline : c->deadlines[slot];
    }
    if (changed & chart->weight_changes)
        keep_steady_weights(group, slot, changed);
    // Another weight may set a glide or a travel going.
    if (chart->flows)
        c->deadlines[slot] = DEADLINE_NOW;
    c->conditions[slot] = conditions & INPUT_CONDITION_BITS;
    c->seen[slot] = conditions & INPUT_CONDITION_BITS & watch;
    return true;
}
