// The shortcut of a tick. In most frames only a moving character's speed has changed: the same clips play
// on, with other weights and at another rate. This stores those just as the first instant would, and leaves
// out the rest of that. Where it has any doubt it changes nothing, and leaves the instant to tick.c.
//
// It knows lines of clips and simple expressions, and calls nothing, so that all of it stays in registers.
// It takes one instance at a time. To gather several for vector arithmetic costs as much as that saves. To
// keep their playheads in columns saves less than a shortcut must, and makes each instance larger.
#include "runtime/playback/blend.h"
#include "runtime/playback/rates.h"
#include "runtime/tick/steps.h"

// As much of a context as this needs.
typedef struct {
    const stance_group *group;
    const stance_chart *chart;
    uint8_t *bytes;
    const uint32_t *inputs;
    size_t slot;
} glance;

static ALWAYS_INLINE float read_float(const glance *g, const chart_code *code)
{
    return simple_float(code, g->bytes, g->inputs, g->group->columns.capacity);
}

// If the edge has moved away, the instance wakes once for nothing, and then has its true deadline.
static ALWAYS_INLINE void hasten_deadline(const glance *g, stance_time wait)
{
    const uint64_t deadline =
        (uint64_t)(g->group->now.in_epoch + wait_on_clock(wait, PART(g, record, 0)->scale)) >>
        DEADLINE_STEP_BITS;
    uint32_t *stored = &g->group->columns.deadlines[g->slot];
    *stored = deadline < *stored ? (uint32_t)deadline : *stored;
}

// Gives a layer another rate and cycle.
static ALWAYS_INLINE bool keep_cycle(const glance *g, layer_state *state, const chart_edge *edge, double rate,
                                     stance_time old_length, stance_time length)
{
    const stance_time now = clock_time(PART(g, record, 0), &g->group->now);
    playhead head = {(int64_t)(state->origin + (uint64_t)state->rate * (uint64_t)now),
                     (int64_t)scaled_rate(rate), length};
    if (length != old_length) {
        if (UNLIKELY(is_near_a_flick(head.position, old_length * TABLE_RATE_ONE, edge->clip->length)))
            return false;
        head.position = rescaled(head.position, old_length * TABLE_RATE_ONE, length * TABLE_RATE_ONE);
    }
    aim_playhead(state, head, position_of_edge(edge, length, length * TABLE_RATE_ONE), now);
    hasten_deadline(g, state->due - now);
    return true;
}

// Between two neighbours on a line, if the layer's two shares are theirs already.
static ALWAYS_INLINE bool keep_mix(const glance *g, const chart_layer *layer, const chart_play *play,
                                   layer_state *state, const chart_edge *edge, const chart_segment *segment,
                                   double up, bool is_above)
{
    share *lower = PART(g, share, layer->shares_at + segment->share_at[0]),
          *higher = PART(g, share, layer->shares_at + segment->share_at[1]);
    if (UNLIKELY(state->share_count != 2))
        return false;
    const chart_clip *low = &g->chart->clips[lower->clip], *high = &g->chart->clips[higher->clip],
                     *neighbour = (is_above ? segment->high : segment->low)->clip;
    if (UNLIKELY((is_above ? low : high) != edge->clip ||
                 (neighbour && neighbour != (is_above ? high : low))))
        return false;
    layer_motion *motion = PART(g, layer_motion, layer->motion_at);
    const double down = 1 - up;
    const stance_time length = (stance_time)(down * low->flicks + up * high->flicks + 0.5),
                      old_length = motion->length;
    double rate = play->speed ? read_float(g, play->speed) : 1;
    if (play->pace) {
        const float pace = read_float(g, play->pace);
        if (UNLIKELY(!(pace > NO_PACE) || !(low->has_stride & high->has_stride)))
            return false;
        rate = rate_of_mix(rate, pace, down * low->stride + up * high->stride, length);
    }
    if (UNLIKELY((length | old_length) > USUAL_CYCLE_LIMIT || !rate_is_usual(rate, length)) ||
        !keep_cycle(g, state, edge, rate, old_length, length))
        return false;
    lower->weight = down;
    higher->weight = up;
    motion->length = length;
    return true;
}

// Whether a blend beside the node that has all the weight has a choice to forget.
static ALWAYS_INLINE bool must_forget(const chart_blend *blend, blend_memory *memory,
                                      const chart_node *chosen)
{
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++)
        if (node != chosen && node->blend && node->memory && nested_memory(memory, node)->node)
            return true;
    return false;
}

// The blends that these changes do not concern keep their clips, which the layer has stored.
static ALWAYS_INLINE bool keep_simple_motion(const glance *g, const chart_layer *layer,
                                             const chart_play *play, uint32_t changed)
{
    layer_state *state = PART(g, layer_state, layer->at);
    const chart_edge *edge = &g->chart->edges[state->edge];
    if (UNLIKELY(!play->is_simple || state->flags & LAYER_FINISHED || edge->clip->is_unusual ||
                 awaits_test(g->bytes, layer)))
        return false;
    blend_memory *memory = PART(g, blend_memory, layer->memory_at);
    double speed = 1;
    for (const chart_blend *blend = play->blend; blend;) {
        if (UNLIKELY(memory->node - 1 >= blend->steady_nodes))
            return false;
        const chart_node *node = &blend->nodes[memory->node - 1];
        const float x = read_float(g, blend->x);
        const bool goes_deeper = changed & blend->inner_watch;
        if (UNLIKELY(!(x > node->low && x < node->high)))
            return false;
        if (blend->flags & TABLE_SMOOTH) {
            if (UNLIKELY(goes_deeper || speed != 1))
                return false;
            const bool is_above = x > node->x;
            const chart_segment *segment = node->sides[0];
            double up = 0;
            // A branch, so that the division need not wait for the comparison.
            if (is_above) {
                segment = node->sides[1];
                up = segment ? part_of_segment(segment, x) : 0;
            } else if (segment) {
                up = part_of_segment(segment, x);
            }
            if (up > 0 && up < 1)
                return keep_mix(g, layer, play, state, edge, segment, up, is_above);
            if (UNLIKELY(blend->has_blends) && must_forget(blend, memory, node))
                return false;
        } else if (UNLIKELY(blend->has_speeds)) {
            blend_point point = {.x = x};
            locate_on_line(blend, &point);
            speed *=
                speed_between(read_float(g, point.low->speed), read_float(g, point.high->speed), point.along);
        }
        blend = goes_deeper ? node->blend : NULL;
        memory = nested_memory(memory, node);
    }
    speed = play->speed ? speed * read_float(g, play->speed) : speed;
    speed = play->pace ? speed * pace_of_clip(edge->clip, read_float(g, play->pace)) : speed;
    if (UNLIKELY(state->share_count || !rate_is_usual(speed, edge->clip->length)))
        return false;
    return keep_cycle(g, state, edge, speed, edge->clip->length, edge->clip->length);
}

// Whether these changes can make a `when` true, let a held event be taken or turn a facing.
static ALWAYS_INLINE bool may_take_a_step(const glance *g, uint32_t changed)
{
    const stance_chart *chart = g->chart;
    const record *r = PART(g, record, 0);
    for (uint32_t region = 0; changed & chart->when_changes;) {
        const chart_state *leaf = &chart->states[r->leaves[region]];
        if (changed & leaf->when_changes)
            return true;
        if ((region = leaf->next_region) == 0)
            break;
    }
    if (changed & chart->facing_changes)
        for (const chart_facing *facing = chart->facings; facing < chart->facings_end; facing++)
            if (!facing->is_simple ||
                !is_well_within_sector(facing, *PART(g, uint32_t, facing->value->at),
                                       read_float(g, facing->x), read_float(g, facing->y)))
                return true;
    return r->held && changed & chart->held_changes;
}

// The `play` of the first layer, from `*layer` on, whose motion these changes concern; or NULL.
static ALWAYS_INLINE const chart_play *find_moved(const glance *g, const chart_layer **layer,
                                                  uint32_t changed)
{
    for (;; ++*layer) {
        const chart_play *play = &g->chart->plays[PART(g, layer_state, (*layer)->at)->play];
        if (changed & play->watch)
            return play;
        if (!(changed & (*layer)->later_watch))
            return NULL;
    }
}

static ALWAYS_INLINE void note_as_seen(const stance_group *group, size_t slot, uint32_t conditions)
{
    const columns *c = &group->columns;
    c->conditions[slot] = conditions & INPUT_CONDITION_BITS;
    c->seen[slot] = conditions & INPUT_CONDITION_BITS & c->watch[slot];
}

static ALWAYS_INLINE bool keep_simple_weights(const glance *g, uint32_t conditions, uint32_t changed)
{
    for (const chart_layer *layer = g->chart->layers; layer < g->chart->layers_end; layer++) {
        const chart_code *weight = layer->simple_weight;
        if (!(changed & layer->weight_changes))
            continue;
        if (!weight)
            return false;
        weight += weight->form != FORM_CHOICE ? 0 : conditions & weight->operand ? 1 : 2;
        PART(g, layer_state, layer->at)->weight = weight_within_limits(read_float(g, weight));
    }
    return true;
}

static ALWAYS_INLINE bool keep_simple_values(const stance_group *group, size_t slot)
{
    const stance_chart *chart = group->chart;
    const columns *c = &group->columns;
    const uint32_t conditions = c->conditions[slot], changed = (conditions & c->watch[slot]) ^ c->seen[slot];
    if (UNLIKELY(!changed || changed & group->unsteady_changes || c->inboxes[slot]))
        return false;
    const glance g = {group, chart, record_bytes(group, (uint32_t)slot), c->inputs + slot, slot};
    if (changed & chart->step_watch && may_take_a_step(&g, changed))
        return false;
    const chart_layer *layer = chart->layers;
    const chart_play *play = find_moved(&g, &layer, changed);
    if (play) {
        // With two layers to change, the second could fail after the first is stored.
        if (UNLIKELY(changed & layer->later_watch) &&
            find_moved(&g, &(const chart_layer *){layer + 1}, changed))
            return false;
        if (UNLIKELY(!keep_simple_motion(&g, layer, play, changed)))
            return false;
    }
    return !(changed & chart->weight_changes) || keep_simple_weights(&g, c->conditions[slot], changed);
}

INTERNAL NEVER_INLINE bool take_simple_inputs_alone(const stance_group *group)
{
    if (!keep_simple_values(group, 0))
        return false;
    note_as_seen(group, 0, *group->columns.conditions);
    return true;
}

INTERNAL NEVER_INLINE uint32_t take_simple_inputs(const stance_group *group, uint32_t *slots, uint32_t count,
                                                  uint32_t deadline)
{
    enum { LOOK_AHEAD = 8 };
    const uint32_t *last_to_fetch = slots + (count > LOOK_AHEAD && is_crowd(group) ? count - LOOK_AHEAD : 0);
    uint32_t *left = slots;
    // Another weight may set a travel going.
    deadline = group->chart->flows ? DEADLINE_FREE : deadline;
    for (const uint32_t *next = slots, *end = slots + count; next < end; next++) {
        if (next < last_to_fetch)
            prefetch_record(group, next[LOOK_AHEAD], 3);
        const bool is_kept = keep_simple_values(group, *next);
        // Read again, which leaves the compiler more registers for the work above.
        const uint32_t slot = *(const volatile uint32_t *)next;
        if (is_kept)
            note_as_seen(group, slot, group->columns.conditions[slot]);
        // No branch, since it would wait for all the divisions above.
        *left = slot;
        left += (uint32_t)!is_kept | (group->columns.deadlines[slot] <= deadline);
    }
    return (uint32_t)(left - slots);
}
