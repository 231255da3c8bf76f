// Writes a save.
#include "runtime/save.h"

static void write_id(byte_writer *w, const stance_chart *chart, uint32_t kind, uint32_t index)
{
    write_number(w, chart->names[kind][index].id);
}

static void write_typed(byte_writer *w, const stance_chart *chart, table_type type, table_cell cell)
{
    write_number(w, type < STANCE_ENUM ? type : STANCE_ENUM);
    if (type < STANCE_ENUM) {
        write_signed(w, cell);
        return;
    }
    write_id(w, chart, STANCE_ITEM_ENUM, type - STANCE_ENUM);
    write_number(w, chart_value_of_cell(chart, type, cell).as.member);
}

static void write_values(byte_writer *w, const step *s)
{
    const table *t = &s->chart->table;
    const table_facing *facing = t->facings;
    write_number(w, t->count[TABLE_VALUES]);
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++) {
        write_id(w, s->chart, STANCE_ITEM_VALUE, i);
        write_number(w, t->values[i].kind == TABLE_FACING ? facing++->sectors : 0);
        write_typed(w, s->chart, t->values[i].type, read_value(s, &s->chart->values[i]));
    }
}

static void write_timer(byte_writer *w, const step *s, const chart_transition *timer)
{
    stance_time due = *timer_due(s, timer),
                start = timer->started_at ? *PART(s, stance_time, timer->started_at) : due - timer->delay;
    write_number(w, timer->repeats);
    write_number(w, due != NEVER_DUE);
    if (due == NEVER_DUE)
        return;
    write_number(w, (uint64_t)(start < 0 ? 0 : start > s->now ? s->now : start));
    write_number(w, (uint64_t)due);
}

static void write_states(byte_writer *w, const step *s)
{
    uint32_t count = 0;
    for (uint32_t state = 0; count ? state : is_active(s, 0); state = next_active_state(s, state))
        count++;
    write_number(w, count);
    for (uint32_t index = 0; count--; index = next_active_state(s, index)) {
        const chart_state *state = &s->chart->states[index];
        write_id(w, s->chart, STANCE_ITEM_STATE, index);
        write_number(w, (uint64_t)entry_time(s, index));
        write_number(w, state->timers.count);
        for (uint32_t i = 0; i < state->timers.count; i++)
            write_timer(w, s, state_timer(s->chart, state, i));
    }
}

static void write_histories(byte_writer *w, const step *s)
{
    const table *t = &s->chart->table;
    write_number(w, t->count[TABLE_HISTORIES]);
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++) {
        const uint16_t *memory = PART(s, uint16_t, s->chart->histories[i].at);
        write_id(w, s->chart, STANCE_ITEM_STATE, t->histories[i].parent);
        write_number(w, table_id(table_name(t, t->histories[i].name)));
        for (uint32_t lane = 0; lane < s->chart->histories[i].lane_count; lane++)
            if (memory[lane])
                write_id(w, s->chart, STANCE_ITEM_STATE, memory[lane]);
        write_number(w, 0);
    }
}

static void write_playhead(byte_writer *w, const playhead *head, stance_time clip_length)
{
    write_number(w, (uint64_t)clip_length);
    write_number(w, (uint64_t)head->length);
    write_number(w, (uint64_t)head->position);
    write_number(w, head->fraction);
    write_number(w, (uint64_t)head->rate);
    write_number(w, head->cycles);
}

static void write_share(byte_writer *w, const stance_chart *chart, const share *part)
{
    write_id(w, chart, STANCE_ITEM_MOTION, part->clip);
    write_bytes(w, &part->weight, sizeof part->weight);
}

// How many plays before this one have the same state, layer and motion.
static uint32_t play_ordinal(const stance_chart *chart, uint32_t index)
{
    const table_play *play = &chart->table.plays[index];
    uint64_t key = play_key(play->state, play->layer, play->motion);
    uint32_t count = chart->table.count[TABLE_PLAYS];
    return place_among(chart->play_order, count, (keyed){key, index}) -
           place_among(chart->play_order, count, (keyed){key, 0});
}

// A live option's value is for a new version that evaluates it at the action.
static void write_play(byte_writer *w, step *s, const chart_layer *layer)
{
    const table *t = &s->chart->table;
    uint32_t index = core_of(s, layer)->play;
    const chart_play *play = &s->chart->plays[index];
    const layer_motor *motor = PART(s, layer_motor, layer->motor_at);
    bool is_written = index < t->count[TABLE_PLAYS];
    float options[] = {play->fixed_speed           ? motor->speed
                       : play->speed == TABLE_NONE ? 1
                                                   : evaluate_float(s, play->speed),
                       play->fixed_pace           ? motor->pace
                       : play->pace == TABLE_NONE ? 1
                                                  : evaluate_float(s, play->pace)};

    write_id(w, s->chart, STANCE_ITEM_MOTION, play->motion);
    write_number(w, is_written ? s->chart->names[STANCE_ITEM_STATE][t->plays[index].state].id : 0);
    write_number(w, is_written ? play_ordinal(s->chart, index) : 0);
    write_bytes(w, options, sizeof options);
    write_number(w, (play->fixed_speed ? SAVED_FIXED_SPEED : 0U) |
                        (play->fixed_pace && has_pace(play, motor) ? SAVED_FIXED_PACE : 0U));
}

static void write_blend_memory(byte_writer *w, const stance_chart *chart, uint32_t motion,
                               const blend_memory *memory)
{
    const table_blend *blend = &chart->table.blends[motion - chart->table.count[TABLE_CLIPS]];
    bool has_node = memory->node <= blend->nodes.count, locked = has_node && blend->flags & TABLE_LOCK;
    write_id(w, chart, STANCE_ITEM_MOTION, motion);
    write_number(w, has_node ? memory->node - 1 : 0);
    write_number(w, has_node ? chart
                                   ->names[STANCE_ITEM_MOTION]
                                          [chart->table.nodes[blend->nodes.first + memory->node - 1].motion]
                                   .id
                             : 0);
    write_number(w, locked);
    if (!locked)
        return;
    write_bytes(w, (float[]){memory->x, memory->y}, 2 * sizeof(float));
    write_bytes(w, &memory->speed, sizeof memory->speed);
}

// Each blend that has chosen, outermost first, after its depth counted from 1; then 0.
static void write_blend_memories(byte_writer *w, const stance_chart *chart, uint32_t motion,
                                 const blend_memory *memory)
{
    struct {
        const table_blend *blend;
        const blend_memory *memory;
        uint32_t next;
    } open[TABLE_DEPTH_LIMIT], *top = open;
    for (;;) {
        if (memory && is_blend(chart, motion) && memory->node) {
            top->blend = &chart->table.blends[motion - chart->table.count[TABLE_CLIPS]];
            top->memory = memory;
            top++->next = 0;
            write_number(w, (uint64_t)(top - open));
            write_blend_memory(w, chart, motion, memory);
        }
        while (top > open && top[-1].next == top[-1].blend->nodes.count)
            top--;
        if (top == open)
            break;
        uint32_t node = top[-1].blend->nodes.first + top[-1].next++;
        bool is_chosen = top[-1].blend->flags & TABLE_SMOOTH || top[-1].next == top[-1].memory->node;
        motion = chart->table.nodes[node].motion;
        memory = is_chosen && chart->nodes[node].memory ? top[-1].memory + chart->nodes[node].memory : NULL;
    }
    write_number(w, 0);
}

// The position up to which edges have been handled. It is the playhead's, unless rounding or a loop error has
// left that on the other side of one.
static stance_time handled_position(const chart_clip *clip, const chart_edge *edge, const playhead *head)
{
    stance_time position = head->position < head->length ? carry_phase(head, clip->length) : clip->length;
    if (edge->kind == EDGE_MARKED && position >= edge->position)
        return edge->position - 1;
    bool follows_mark = edge[-1].kind == EDGE_MARKED && edge[-1].clip == edge->clip;
    return follows_mark && position < edge[-1].position ? edge[-1].position : position;
}

static void write_motion(byte_writer *w, step *s, const chart_layer *layer)
{
    const stance_chart *chart = s->chart;
    const chart_edge *edge = next_edge(s, layer);
    const layer_mix *mix = PART(s, layer_mix, layer->mix_at);
    playhead head = layer_playhead(s, layer);
    write_text(w, chart->names[STANCE_ITEM_MOTION][edge->clip].name);
    write_play(w, s, layer);
    write_playhead(w, &head, chart->clips[edge->clip].length);
    write_signed(w, handled_position(&chart->clips[edge->clip], edge, &head));
    write_number(w, edge->kind == EDGE_FINISHED);
    table_range marks = chart->table.clips[edge->clip].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++) {
        if (!window_covers(mark, position_before(edge)))
            continue;
        write_number(w, 1);
        write_text(w, chart->names[STANCE_ITEM_WINDOW][mark->id].name);
    }
    write_number(w, 0);
    write_blend_memories(w, chart, chart->plays[core_of(s, layer)->play].motion,
                         PART(s, blend_memory, layer->memory_at));
    write_number(w, layer->mix_at ? mix->count : 0);
    for (uint32_t i = 0; layer->mix_at && i < mix->count; i++)
        write_share(w, chart, &mix->shares[i]);
}

static void write_fade(byte_writer *w, const step *s, const layer_fade *fade)
{
    write_number(w, (uint64_t)fade->start);
    write_number(w, (uint64_t)fade->length);
    write_number(w, fade->count);
    for (const outgoing_clip *outgoing = fade->clips; outgoing < fade->clips + fade->count; outgoing++) {
        const chart_clip *clip = &s->chart->clips[outgoing->share.clip];
        playhead head = advance_playhead(outgoing->head, s->now, clip->loops);
        write_share(w, s->chart, &outgoing->share);
        write_playhead(w, &head, clip->length);
    }
}

static void write_layer(byte_writer *w, step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    bool plays = core_of(s, layer)->edge != 0,
         fades = layer->fade_at && fade_progress(PART(s, layer_fade, layer->fade_at), s->now) < 1;
    write_text(w, s->chart->names[STANCE_ITEM_LAYER][index].name);
    write_bytes(w, &(float){layer->weight_at && (plays || fades) ? *PART(s, float, layer->weight_at) : 1},
                sizeof(float));
    write_number(w, plays);
    if (plays)
        write_motion(w, s, layer);
    write_number(w, fades);
    if (fades)
        write_fade(w, s, PART(s, layer_fade, layer->fade_at));
}

// The arguments come from the mail, or else from `cells`.
static void write_event(byte_writer *w, const stance_chart *chart, uint32_t event, const table_cell *cells,
                        mail_reader *mail)
{
    const table *t = &chart->table;
    table_range parameters = t->events[event].parameters;
    write_id(w, chart, STANCE_ITEM_EVENT, event);
    write_number(w, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const table_parameter *parameter = &t->parameters[parameters.first + i];
        write_number(w, table_id(table_name(t, parameter->name)));
        write_typed(w, chart, parameter->type, mail ? mail_read(mail) : cells[i]);
    }
}

static void write_held_events(byte_writer *w, const step *s)
{
    uint32_t count = 0;
    for (uint32_t event = oldest_held(s); event != TABLE_NONE; event = next_held(s, event))
        count++;
    write_number(w, count);
    for (uint32_t event = oldest_held(s); event != TABLE_NONE; event = next_held(s, event)) {
        write_number(w, (uint64_t)held_of(s, event)->end);
        write_event(w, s->chart, event, held_of(s, event)->arguments, NULL);
    }
}

// Each after the kind of its report, then 0. The words of one are its two strings, and zeroes.
static void write_notices(byte_writer *w, mail_reader *mail)
{
    for (mail_reader ahead = *mail; ahead.last; ahead = *mail) {
        table_cell head = mail_read(&ahead);
        if (letter_tag(head) < NOTICE_TAG)
            break;
        *mail = ahead;
        write_number(w, letter_tag(head) - NOTICE_TAG);
        for (uint32_t word = 0, strings = 0; word < letter_words(head); word++) {
            table_cell letters = mail_read(mail);
            for (const char *c = (const char *)&letters; c < (const char *)(&letters + 1) && strings < 2;
                 strings += !*c++)
                write_bytes(w, c, 1);
        }
    }
    write_number(w, 0);
}

INTERNAL void write_saved_instance(byte_writer *w, stance_group *group, uint32_t slot)
{
    step s = view_of(group, slot);
    const stance_chart *chart = s.chart;
    clock_reading clock = read_clock(s.record, group->now);
    burst recent = chart->burst_at ? *PART(&s, burst, chart->burst_at) : (burst){0};
    write_number(w, (is_active(&s, 0) ? SAVED_STARTED : 0U) |
                        (s.record->flags & RECORD_DONE ? SAVED_DONE : 0U) |
                        (chart->random_at ? SAVED_RANDOM : 0U));
    write_number(w, (uint64_t)clock.time);
    write_number(w, clock.fraction);
    write_number(w, clock.scale);
    write_number(w, chart->random_at ? *PART(&s, uint64_t, chart->random_at) : 0);
    write_number(w, (uint64_t)recent.start);
    write_number(w, (uint64_t)recent.instants);
    write_values(w, &s);
    write_states(w, &s);
    write_histories(w, &s);
    write_held_events(w, &s);
    mail_reader mail = mail_of(group, slot);
    write_notices(w, &mail);
    write_number(w, chart->layer_count - chart->first_layer);
    for (uint32_t layer = chart->first_layer; layer < chart->layer_count; layer++)
        write_layer(w, &s, layer);
    while (mail.last)
        write_event(w, chart, letter_tag(mail_read(&mail)), NULL, &mail);
}

stance_status stance_save(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                          uint32_t flags)
{
    stance_status status =
        !size || flags || (capacity && !buffer) ? STANCE_ERROR_ARGUMENT : check_handle(instance);
    // The first pass only measures, so that a buffer that is too small stays as it was.
    for (size_t pass = 0; pass < 2 && !status; pass++) {
        byte_writer writer = {buffer, pass * capacity, SEAL_SIZE};
        write_text(&writer, instance.group->chart->names[STANCE_ITEM_STATE][0].name);
        write_saved_instance(&writer, instance.group, instance.slot);
        *size = writer.size;
        status = writer.size > UINT32_MAX ? STANCE_ERROR_LIMIT
                 : writer.size > capacity ? STANCE_ERROR_BUFFER
                                          : STANCE_OK;
    }
    if (!status)
        seal_bytes(buffer, *size, SAVE_MAGIC, SAVE_VERSION);
    return status;
}
