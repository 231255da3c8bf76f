// Checks every index, time and count in an instance's record.
#include "runtime/audit.h"

#include "runtime/layers.h"

static bool is_within(int64_t value, int64_t least, int64_t most)
{
    return value >= least && value <= most;
}

// Whether `lanes`, which start at the first of `root`, hold states inside it that can be active together.
static bool lanes_are_legal(const stance_chart *chart, uint32_t root, const uint16_t *lanes)
{
    const chart_state *states = chart->states;
    uint32_t first = states[root].lane;
    for (uint32_t lane = 0; lane < states[root].lane_count; lane++) {
        uint32_t state = lanes[lane];
        if (state && (state <= root || state >= states[root].end || states[state].lane != first + lane))
            return false;
        for (; state && state != root; state = states[state].parent)
            if (!state_holds(chart, state, lanes[states[state].lane - first]))
                return false;
    }
    return true;
}

static bool states_are_sound(const step *s)
{
    const stance_chart *chart = s->chart;
    uint32_t flags = s->record->flags;
    if (flags & ~(uint32_t)RECORD_FLAGS || !lanes_are_legal(chart, 0, s->record->lanes))
        return false;
    if (!(flags & RECORD_STARTED))
        return flags == RECORD_INCOMPLETE && are_zero(s->record->lanes, chart->lane_count * sizeof(uint16_t));
    for (uint32_t region = 0; !(flags & RECORD_INCOMPLETE);) {
        uint32_t leaf = s->record->lanes[chart->states[region].lane];
        if (!state_holds(chart, region, leaf) || chart->states[leaf].end != leaf + 1)
            return false;
        if ((region = chart->states[leaf].next_region) == 0)
            break;
    }
    return !(flags & RECORD_DONE) || is_complete(s, 0);
}

static bool histories_are_sound(const step *s)
{
    const stance_chart *chart = s->chart;
    for (uint32_t i = 0; i < chart->table.count[TABLE_HISTORIES]; i++) {
        const table_history *history = &chart->table.histories[i];
        const uint16_t *memory = PART(s, uint16_t, chart->histories[i].at);
        if (history->deep ? !lanes_are_legal(chart, history->parent, memory)
                          : *memory && (*memory >= chart->table.count[TABLE_STATES] ||
                                        chart->states[*memory].parent != history->parent))
            return false;
    }
    return true;
}

// A timer that no active state owns would be due for ever.
static bool times_are_sound(const step *s)
{
    const stance_chart *chart = s->chart;
    uint32_t running = 0, state = 0;
    for (uint32_t i = 0; i < chart->time_count; i++)
        if (!is_within(PART(s, stance_time, chart->times_at)[i], 0, s->now))
            return false;
    for (uint32_t i = 0; i < chart->timer_count; i++) {
        stance_time due = PART(s, stance_time, chart->dues_at)[i];
        if (due != NEVER_DUE && (!is_within(due, 0, 2 * TABLE_TIME_LIMIT) || s->record->flags & RECORD_DONE))
            return false;
        running += due != NEVER_DUE;
    }
    do
        for (uint32_t i = 0; is_active(s, state) && i < chart->states[state].timers.count; i++)
            running -= *timer_due(s, state_timer(chart, &chart->states[state], i)) != NEVER_DUE;
    while ((state = next_active_state(s, state)) != 0);
    const burst *recent = chart->burst_at ? PART(s, burst, chart->burst_at) : &(burst){0};
    return running == 0 && is_within(recent->start, 0, s->now) && is_within(recent->instants, 0, STEP_LIMIT);
}

static bool values_are_sound(const step *s)
{
    const table *t = &s->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (!table_cell_fits(t, t->values[i].type, read_value(s, &s->chart->values[i])))
            return false;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        if (!is_within(read_value(s, &s->chart->values[t->facings[i].value]), 0, t->facings[i].sectors - 1))
            return false;
    return true;
}

// Whether this is an event that can be held, plus 1.
static bool is_held_link(const stance_chart *chart, uint32_t link)
{
    return link - 1 < chart->table.count[TABLE_EVENTS] && chart->held_at[link - 1];
}

static bool held_events_are_sound(const step *s)
{
    const table *t = &s->chart->table;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->chart->buffered_count; i++) {
        uint32_t event = s->chart->buffered[i];
        const held_event *held = held_of(s, event);
        if (!held->newer)
            continue;
        count++;
        if (!is_held_link(s->chart, held->newer) || !is_held_link(s->chart, held->older) ||
            held_of(s, held->newer - 1U)->older != event + 1 ||
            !is_within(held->end, s->now, 2 * TABLE_TIME_LIMIT) ||
            !arguments_are_valid(t, t->events[event].parameters, (const uint8_t *)held->arguments))
            return false;
    }
    // They must all lie in the one ring.
    for (uint32_t event = oldest_held(s); event != TABLE_NONE; event = next_held(s, event))
        if (!count-- || !is_held_link(s->chart, event + 1) || !held_of(s, event)->newer)
            return false;
    return count == 0;
}

static bool playhead_is_sound(const step *s, const playhead *head)
{
    return is_within(head->since, 0, s->now) && is_within(head->length, 1, TABLE_TIME_LIMIT) &&
           is_within(head->position, 0, head->length + OVERSHOOT_LIMIT) &&
           is_within(head->rate, 0, TABLE_TIME_LIMIT) && head->fraction < TABLE_RATE_ONE;
}

static bool share_is_sound(const step *s, const share *part)
{
    return part->clip < s->chart->table.count[TABLE_CLIPS] && part->weight >= 0 &&
           part->weight <= WEIGHT_LIMIT;
}

static bool motion_is_sound(const step *s, uint32_t index)
{
    const stance_chart *chart = s->chart;
    const chart_layer *layer = &chart->layers[index];
    const layer_core *core = core_of(s, layer);
    if (core->edge == 0 || core->edge >= chart->edge_count || core->play >= chart->play_count)
        return core->edge == 0 && core->play == 0 && *layer_due(s, layer) == NEVER_DUE;
    const chart_play *play = &chart->plays[core->play];
    const chart_edge *edge = &chart->edges[core->edge];
    if ((play->layer != index && play->layer != TABLE_NONE) ||
        core->edge < chart->clips[edge->clip].start_edge ||
        (!is_blend(chart, play->motion) && play->motion != edge->clip))
        return false;
    stance_time due = *layer_due(s, layer);
    if (layer->motor_at) {
        const layer_motor *motor = PART(s, layer_motor, layer->motor_at);
        if (!playhead_is_sound(s, &motor->head) || !table_is_finite(motor->speed) ||
            !table_is_finite(motor->pace))
            return false;
        schedule_edge(s, layer);
    } else if (!is_within(due, edge->position - TABLE_TIME_LIMIT, edge->position + s->now)) {
        return false;
    }
    return due == *layer_due(s, layer) && due >= s->now;
}

static bool blends_are_sound(const step *s, const chart_layer *layer)
{
    const blend_memory *memories = PART(s, blend_memory, layer->memory_at);
    const layer_mix *mix = PART(s, layer_mix, layer->mix_at);
    for (uint32_t i = 0; i < layer->memories; i++)
        if (!table_is_finite(memories[i].x) || !table_is_finite(memories[i].y))
            return false;
    for (uint32_t i = 0; layer->mix_at && i < mix->count; i++)
        if (i >= layer->most_shares || !share_is_sound(s, &mix->shares[i]))
            return false;
    return true;
}

static bool fade_is_sound(const step *s, const layer_fade *fade)
{
    for (uint32_t i = 0; i < fade->count; i++)
        if (i >= OUTGOING_LIMIT || !playhead_is_sound(s, &fade->clips[i].head) ||
            !share_is_sound(s, &fade->clips[i].share))
            return false;
    return is_within(fade->start, 0, s->now) && is_within(fade->length, 0, TABLE_TIME_LIMIT);
}

static bool layers_are_sound(const step *s)
{
    for (uint32_t i = s->chart->first_layer; i < s->chart->layer_count; i++) {
        const chart_layer *layer = &s->chart->layers[i];
        float weight = layer->weight_at ? *PART(s, float, layer->weight_at) : 0;
        if (!(weight >= 0 && weight <= 1) || !motion_is_sound(s, i) || !blends_are_sound(s, layer) ||
            (layer->fade_at && !fade_is_sound(s, PART(s, layer_fade, layer->fade_at))))
            return false;
    }
    return true;
}

INTERNAL bool instance_is_sound(step *s)
{
    return s->record->scale <= TIME_SCALE_LIMIT * TABLE_RATE_ONE && s->record->remainder < TABLE_RATE_ONE &&
           states_are_sound(s) && histories_are_sound(s) && times_are_sound(s) && values_are_sound(s) &&
           held_events_are_sound(s) && layers_are_sound(s);
}
