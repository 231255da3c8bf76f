// Works out the layers, what plays on them, and their weights.
#include "runtime/load/derive.h"

// A chart with `layer` states often never mentions `base`, and then its instances have no room for it.
static bool mentions_base(const table *t)
{
    bool mentions = t->count[TABLE_LAYERS] == 1;
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS]; i++)
        mentions |= t->plays[i].layer == 0;
    for (uint32_t i = 0; i < t->count[TABLE_ACTIONS]; i++)
        mentions |=
            (t->actions[i].kind == TABLE_STOP || t->actions[i].kind == TABLE_FADE) && !t->actions[i].target;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        mentions |= t->states[i].layer == 0;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++) {
        uint32_t opcode = t->code[i].opcode, item = t->code[i].operand;
        mentions |= opcode == OP_PLAYHEAD ? !t->playhead_tests[item].layer
                    : opcode == OP_DURING_ON
                        ? !t->layer_windows[item].layer
                        : (opcode == OP_FINISHED || opcode == OP_PROGRESS || opcode == OP_REMAINING) && !item;
    }
    return mentions;
}

static void set_motion(const stance_chart *chart, chart_play *play, uint32_t motion)
{
    uint32_t clips = chart->table.count[TABLE_CLIPS];
    play->index = (uint32_t)(play - chart->plays);
    play->motion = motion;
    if (motion < clips)
        play->clip = &chart->clips[motion];
    else
        play->blend = &chart->blends[motion - clips];
    play->travels = play->blend ? play->blend->has_travels : has_travels(play->clip);
    play->is_uneven = play->blend && play->blend->is_uneven;
}

static void derive_play(stance_chart *chart, uint32_t index)
{
    const table *t = &chart->table;
    const table_play *written = &t->plays[index];
    chart_play *play = &chart->plays[1 + index];
    chart_layer *layer = layer_at(chart, written->layer);
    play->layer = layer;
    play->fade = code_at(chart, written->fade);
    play->from = code_at(chart, written->from);
    play->speed = code_at(chart, written->speed);
    play->pace = code_at(chart, written->pace);
    play->from_kind = written->from_kind;
    play->eases = written->ease;
    play->syncs = written->sync;
    play->restarts = written->restart || written->from_kind;
    play->fixed_speed = table_is_fixed_at_action(t, written->speed);
    play->fixed_pace = table_is_fixed_at_action(t, written->pace);
    set_motion(chart, play, written->motion);
    const chart_clip *clip = play->clip;
    play->has_options = BUILT_FOR_SIZE || play->from || play->speed || play->pace;
    play->is_plain = clip && !play->has_options && !play->syncs && !clip->is_unusual &&
                     clip->length >= TABLE_RATE_ONE && chart->edges[clip->first_edge].position > 0;
    const table_instruction *fade = !BUILT_FOR_SIZE && play->fade ? &t->code[written->fade] : NULL;
    if (fade && fade->opcode == OP_CONSTANT && fade[1].opcode == OP_END)
        play->constant_fade = t->constants[fade->operand].cell;
    else
        play->has_options |= fade != NULL;
    chart->has_fades |= play->fade != NULL;
    chart->play_order[index] = (keyed){play_key(written->state, written->layer), index};
    if (play->blend || play->fixed_speed || play->fixed_pace)
        layer->motion_size = sizeof(layer_motion);
    if (play->blend)
        layer->memory_size = larger_of(layer->memory_size, play->blend->memory_size);
    if (play->blend && play->blend->mixes)
        layer->most_shares = larger_of(layer->most_shares, play->blend->most_shares);
    // Each of these offsets only tells that the part is needed, until layout.c places it.
    layer->free_at |= play->blend && play->blend->has_free;
    layer->fired_at |= (play->from || play->syncs) && t->count[TABLE_MARKERS];
    layer->glides |= play->blend && play->blend->glides;
}

// A clip's usual layer is that of a `play` which names it, or else the first.
static void name_usual_samples(stance_chart *chart)
{
    for (const chart_play *play = chart->plays + chart->play_count - 1; play > chart->plays; play--) {
        if (!play->clip || play->clip->has_frames)
            continue;
        chart_clip *clip = &chart->clips[play->clip->index];
        clip->usual_layer = play->layer ? play->layer : chart->layers;
        name_sample(&clip->usual_sample, clip->usual_layer, clip);
    }
}

static bool derive_plays(deriver *d)
{
    stance_chart *chart = d->chart;
    uint32_t written = d->table->count[TABLE_PLAYS];
    chart->play_count = 1 + written + table_motion_count(d->table);
    if (!DERIVE_ARRAY(d, plays, chart->play_count) || !DERIVE_ARRAY(d, play_order, written))
        return false;
    chart->plays[0].motion = TABLE_NONE;
    for (uint32_t i = 0; i < written; i++)
        derive_play(chart, i);
    sort_keyed(chart->play_order, written);
    for (uint32_t i = 1 + written; i < chart->play_count; i++) {
        chart_play *play = &chart->plays[i];
        set_motion(chart, play, i - 1 - written);
        play->fixed_speed = play->fixed_pace = play->blend != NULL;
    }
    if (!BUILT_FOR_SIZE)
        name_usual_samples(chart);
    return true;
}

static bool derive_weights(deriver *d)
{
    stance_chart *chart = d->chart;
    const table_state *states = d->table->states;
    uint32_t count = 0;
    for (uint32_t i = 0; i < d->table->count[TABLE_STATES]; i++)
        if (states[i].weight != TABLE_NONE)
            layer_at(chart, states[i].layer)->weights.count++;
    for (chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        open_range(&layer->weights, &count);
    if (!DERIVE_ARRAY(d, weights, count))
        return false;
    // The last that is written counts, so it is listed first.
    for (uint32_t i = d->table->count[TABLE_STATES]; i-- > 0;) {
        if (states[i].weight == TABLE_NONE)
            continue;
        chart_layer *layer = layer_at(chart, states[i].layer);
        chart->weights[layer->weights.first + layer->weights.count++] =
            (chart_weight){code_at(chart, states[i].weight), code_at(chart, states[i].weight_fade), i};
        layer->glide_at |= states[i].weight_fade != TABLE_NONE;
    }
    return true;
}

INTERNAL bool derive_layers(deriver *d)
{
    stance_chart *chart = d->chart;
    chart->first_layer = !mentions_base(d->table);
    chart->layer_count = d->table->count[TABLE_LAYERS] - chart->first_layer;
    if (!DERIVE_ARRAY(d, layers, chart->layer_count))
        return false;
    chart->layers_end = chart->layers + chart->layer_count;
    for (uint32_t i = 0; i < chart->layer_count; i++) {
        const chart_name *name = &chart->names[STANCE_ITEM_LAYER][chart->first_layer + i];
        chart->layers[i] =
            (chart_layer){.number = i, .index = chart->first_layer + i, .id = name->id, .name = name->name};
    }
    for (const table_action *action = d->table->actions;
         action < d->table->actions + d->table->count[TABLE_ACTIONS]; action++)
        chart->has_fades |=
            (action->kind == TABLE_STOP || action->kind == TABLE_FADE) && action->code != TABLE_NONE;
    for (uint32_t i = 0; i < d->table->count[TABLE_PLAYHEAD_TESTS]; i++)
        chart->tests_remaining |= !d->table->playhead_tests[i].is_progress;
    return derive_plays(d) && derive_weights(d);
}
