// Checks the layers of a draft: their playheads, blends and fades.
#include "runtime/playback/playhead.h"
#include "runtime/store/draft.h"

// A playhead can be past its end by what it gains in one flick.
static bool playhead_is_sound(playhead head)
{
    return is_within(head.length, 1, TABLE_CYCLE_LIMIT) &&
           is_within(head.rate, -TABLE_TIME_LIMIT, TABLE_TIME_LIMIT) &&
           is_within(head.position, 0, units_of_cycle(head.length) + TABLE_TIME_LIMIT);
}

// False for a NaN.
static bool is_between(double value, double least, double most)
{
    return value >= least && value <= most;
}

static bool glide_is_sound(const instance_context *c, const glide *moving, double least, double most)
{
    bool sound = is_within(moving->length, 0, TABLE_TIME_LIMIT) &&
                 is_within(moving->end, moving->length, c->now + moving->length);
    for (size_t axis = 0; axis < 2; axis++)
        sound &= is_between(moving->from[axis], least, most) && is_between(moving->to[axis], least, most);
    return sound;
}

INTERNAL bool free_clock_is_sound(const instance_context *c, const free_clock *clock)
{
    return is_between(clock->time, -FLT_MAX, FLT_MAX) && is_within(clock->since, 0, c->now) &&
           table_is_finite(clock->speed) && clock->parked_clip <= c->chart->table.count[TABLE_CLIPS] &&
           is_between(clock->parked_position, 0,
                      clock->parked_clip ? c->chart->clips[clock->parked_clip - 1].flicks : 0);
}

// NOLINTNEXTLINE(misc-no-recursion): blends nest TABLE_DEPTH_LIMIT deep at most
static bool memory_is_sound(const instance_context *c, const chart_blend *blend, blend_memory *memory)
{
    bool sound = (!(blend->flags & TABLE_LOCK) || (table_is_finite(memory->x) && table_is_finite(memory->y) &&
                                                   is_between(memory->speed, -DBL_MAX, DBL_MAX))) &&
                 (!blend->glide_at || glide_is_sound(c, glide_of(blend, memory), -FLT_MAX, FLT_MAX));
    for (const chart_node *node = blend->nodes; blend->has_blends && node < blend->nodes + blend->node_count;
         node++)
        if (node->blend && has_memory(blend, memory, node))
            sound &= memory_is_sound(c, node->blend, nested_memory(memory, node));
    return sound;
}

static bool mix_is_sound(const instance_context *c, const chart_layer *layer, const chart_play *play)
{
    const layer_state *state = state_of(c, layer);
    bool sound = state->share_count <= (play->blend ? layer->most_shares : 0) &&
                 (!(state->flags & LAYER_GLIDES) || (play->blend && play->blend->glides));
    for (uint32_t i = 0; sound && i < state->share_count; i++) {
        const share *part = &PART(c, share, layer->shares_at)[i];
        sound = part->clip < c->chart->table.count[TABLE_CLIPS] &&
                is_between(part->weight, 0, WEIGHT_LIMIT) && part->is_free <= (layer->free_at != 0) &&
                table_is_finite(part->free_speed);
    }
    return sound &&
           (!layer->motion_size || (table_is_finite(motion_of(c, layer)->fixed.speed) &&
                                    table_is_finite(motion_of(c, layer)->fixed.pace))) &&
           (!play->blend || memory_is_sound(c, play->blend, memory_of(c, layer)));
}

static bool motion_is_sound(instance_context *c, const chart_layer *layer)
{
    const stance_chart *chart = c->chart;
    layer_state *state = state_of(c, layer);
    if (!state->edge || state->edge >= chart->edge_count || state->play - 1 >= chart->play_count - 1)
        return !(state->edge | state->play | state->share_count |
                 (state->flags & (LAYER_FINISHED | LAYER_GLIDES))) &&
               state->due == NEVER_DUE;
    const chart_play *play = &chart->plays[state->play];
    const chart_edge *edge = next_edge(c, state);
    bool fits_layer = play->layer ? play->layer == layer : !play->blend || layer_can_hold(layer, play->blend);
    if (!fits_layer || edge->kind == EDGE_START || (play->clip && play->clip->index != edge->clip->index) ||
        (state->flags & LAYER_FINISHED && (edge->kind != EDGE_END || edge->clip->loops)) ||
        !mix_is_sound(c, layer, play) || state->rate < 0 || !playhead_is_sound(layer_playhead(c, layer)))
        return false;
    set_playhead(c, state, layer_playhead(c, layer));
    return true;
}

INTERNAL bool layers_are_sound(instance_context *c)
{
    const outgoing_clip *clips = c->work.outgoing;
    for (uint32_t i = 0; i < c->work.outgoing_count; i++)
        if (clips[i].layer >= c->chart->layer_count || (i && clips[i].layer < clips[i - 1].layer) ||
            (i >= OUTGOING_LIMIT && clips[i].layer == clips[i - OUTGOING_LIMIT].layer) ||
            clips[i].clip >= c->chart->table.count[TABLE_CLIPS] ||
            !is_between(clips[i].weight, 0, WEIGHT_LIMIT) || clips[i].follows > 1 ||
            !playhead_is_sound(clips[i].head))
            return false;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        const layer_state *state = state_of(c, layer);
        if (state->flags & ~(uint32_t)LAYER_FLAGS || !is_between(state->weight, 0, 1) ||
            !is_within(state->fade_length, 0, TABLE_TIME_LIMIT) ||
            !is_within(state->fade_end, state->fade_length, c->now + state->fade_length) ||
            !motion_is_sound(c, layer) ||
            (layer->glide_at && !glide_is_sound(c, PART(c, glide, layer->glide_at), 0, 1)) ||
            (layer->free_at && (!free_clock_is_sound(c, PART(c, free_clock, layer->free_at)) ||
                                (!state->edge && parked_cycle(c, layer)))) ||
            (layer->test_at && *PART(c, stance_time, layer->test_at) < 0))
            return false;
    }
    for (uint32_t i = 0; i < c->chart->table.count[TABLE_TRAVELS]; i++)
        if (!is_between(PART(c, double, c->chart->travels_at)[i], -DBL_MAX, DBL_MAX))
            return false;
    return true;
}
