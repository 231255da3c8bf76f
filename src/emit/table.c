// Fills a table's sections from a model.
//
// Whatever adds to a section does so in a statement of its own: C leaves the order within an initializer
// open, and the bytes must not depend on the compiler.
#include "emit/emitter.h"

#include <string.h>

static uint32_t add_name(emitter *out, const char *name)
{
    uint32_t offset = name ? name_map_find(&out->known_names, 0, name) : 0;
    if (offset != NAME_MISSING)
        return offset;
    offset = (uint32_t)out->names.length;
    buffer_add_bytes(&out->names, name, strlen(name) + 1);
    name_map_set(out->memory, &out->known_names, 0, name, offset);
    return offset;
}

static void emit_names(emitter *out)
{
    const model *chart = out->chart;
    for (size_t i = 0; i < chart->layers.count; i++)
        EMIT(out, layers, (table_named){add_name(out, chart->layers.items[i].name)});
    for (size_t i = 0; i < chart->markers.count; i++)
        EMIT(out, markers, (table_named){add_name(out, chart->markers.items[i].name)});
    for (size_t i = 0; i < chart->windows.count; i++)
        EMIT(out, windows, (table_named){add_name(out, chart->windows.items[i].name)});
    for (size_t i = 0; i < chart->curves.count; i++)
        EMIT(out, curves, (table_named){add_name(out, chart->curves.items[i].name)});
    for (size_t i = 0; i < chart->travels.count; i++)
        EMIT(out, travels, (table_named){add_name(out, chart->travels.items[i].name)});
    for (size_t i = 0; i < chart->timers.count; i++)
        EMIT(out, timers, (table_named){add_name(out, chart->timers.items[i].name)});
    for (size_t i = 0; i < chart->enums.count; i++) {
        const model_enum *type = &chart->enums.items[i];
        uint32_t first = NEXT_OF(out, members);
        for (size_t j = 0; j < type->members.count; j++)
            EMIT(out, members, (table_named){add_name(out, type->members.items[j].name)});
        EMIT(out, enums, (table_enum){add_name(out, type->name), RANGE_FROM(out, members, first)});
    }
}

static void emit_values(emitter *out)
{
    static const uint32_t kinds[] = {[MODEL_INPUT] = TABLE_INPUT,
                                     [MODEL_PREDICATE] = TABLE_PREDICATE,
                                     [MODEL_VAR] = TABLE_VAR,
                                     [MODEL_FACING] = TABLE_FACING};
    for (uint32_t i = 0; i < out->chart->values.count; i++) {
        const model_value *value = &out->chart->values.items[i];
        EMIT(out, values,
             (table_value){add_name(out, value->name), kinds[value->kind], model_table_type(value->type),
                           model_cell_of(value->type, value->initial)});
        if (value->kind != MODEL_FACING)
            continue;
        const model_facing *facing = &value->facing;
        uint32_t x = emit_expression(out, facing->x);
        uint32_t y = emit_expression(out, facing->y);
        EMIT(out, facings,
             (table_facing){i, x, y, (uint32_t)facing->sectors, facing->deadzone, facing->hysteresis});
    }
}

static table_message message_record(emitter *out, const model_message *message)
{
    uint32_t first = NEXT_OF(out, parameters);
    for (size_t i = 0; i < message->parameters.count; i++) {
        const model_parameter *parameter = &message->parameters.items[i];
        EMIT(out, parameters,
             (table_parameter){add_name(out, parameter->name), model_table_type(parameter->type)});
    }
    return (table_message){add_name(out, message->name), RANGE_FROM(out, parameters, first),
                           message->has_buffer ? message->buffer : -1, TABLE_NONE};
}

static void emit_events(emitter *out)
{
    const model *chart = out->chart;
    // Groups are numbered in the order of their first events.
    model_ids first_events = {0};
    for (uint32_t i = 0; i < chart->events.count; i++) {
        model_id group = chart->events.items[i].group;
        table_message record = message_record(out, &chart->events.items[i]);
        if (group == first_events.count)
            ARRAY_APPEND(out->memory, &first_events, i);
        if (group < first_events.count)
            record.group = first_events.items[group];
        EMIT(out, events, record);
    }
}

static table_range emit_tracks(emitter *out, const model_clip *clip)
{
    uint32_t first = NEXT_OF(out, tracks);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const model_track *track = &clip->tracks.items[i];
        uint32_t first_key = NEXT_OF(out, keys);
        for (size_t j = 0; j < track->keys.count; j++)
            EMIT(out, keys, (table_key){track->keys.items[j].time, track->keys.items[j].value});
        EMIT(out, tracks, (table_track){track->is_travel, track->id, RANGE_FROM(out, keys, first_key)});
    }
    return RANGE_FROM(out, tracks, first);
}

static void emit_clip(emitter *out, const char *name, const model_clip *clip)
{
    uint32_t first_frame = NEXT_OF(out, frames);
    for (size_t i = 0; clip->frames && i < clip->frame_count; i++)
        EMIT(out, frames, (table_frame){clip->frames[i].start, clip->frames[i].number});
    uint32_t first_mark = NEXT_OF(out, marks);
    for (size_t i = 0; i < clip->markers.count + clip->windows.count; i++) {
        bool is_window = i >= clip->markers.count;
        const model_mark *mark =
            is_window ? &clip->windows.items[i - clip->markers.count] : &clip->markers.items[i];
        EMIT(out, marks, (table_mark){is_window, mark->id, mark->start, mark->end});
    }
    table_range tracks = emit_tracks(out, clip);
    EMIT(out, clips,
         (table_clip){add_name(out, name), clip->pingpong ? TABLE_PINGPONG : clip->loops, clip->length,
                      clip->stride, clip->frames ? 0 : clip->frame_count,
                      RANGE_FROM(out, frames, first_frame), RANGE_FROM(out, marks, first_mark), tracks});
}

static void emit_blend(emitter *out, const char *name, const model_blend *blend)
{
    table_blend record = {add_name(out, name), .hysteresis = blend->hysteresis};
    record.flags = (blend->is_smooth ? TABLE_SMOOTH : 0U) | (blend->locks ? TABLE_LOCK : 0U) |
                   (blend->restarts ? TABLE_RESTART : 0U) | (blend->eases ? TABLE_EASE : 0U) |
                   (blend->syncs ? TABLE_SYNC : 0U);
    record.x = emit_guard(out, blend->by[0]);
    record.y = emit_guard(out, blend->by[1]);
    record.fade = emit_guard(out, blend->fade);
    uint32_t first = NEXT_OF(out, nodes);
    for (size_t i = 0; i < blend->nodes.count; i++) {
        const model_node *node = &blend->nodes.items[i];
        EMIT(out, nodes,
             (table_node){out->chart->motions.items[node->motion].number, node->at[0], node->at[1],
                          emit_guard(out, node->speed), node->is_free});
    }
    record.nodes = RANGE_FROM(out, nodes, first);
    EMIT(out, blends, record);
}

static void emit_declarations(emitter *out)
{
    const model *chart = out->chart;
    EMIT(out, settings, (table_setting){(uint32_t)chart->fps});
    emit_names(out);
    emit_values(out);
    emit_events(out);
    for (size_t i = 0; i < chart->signals.count; i++)
        EMIT(out, signals, message_record(out, &chart->signals.items[i]));
    for (size_t i = 0; i < chart->numbered_motions.count; i++) {
        const model_motion *motion = &chart->motions.items[chart->numbered_motions.items[i]];
        if (motion->is_blend)
            emit_blend(out, motion->name, &motion->blend);
        else
            emit_clip(out, motion->name, &motion->clip);
    }
    for (size_t i = 0; i < chart->nevers.count; i++)
        EMIT(out, nevers, (table_never){emit_guard(out, chart->nevers.items[i].condition)});
}

static table_range emit_targets(emitter *out, model_ids targets)
{
    uint32_t first = NEXT_OF(out, references);
    for (size_t i = 0; i < targets.count; i++) {
        const model_state *target = &out->chart->states.items[targets.items[i]];
        uint32_t offset = model_is_history(target) ? (uint32_t)out->chart->numbered_states.count : 0;
        EMIT(out, references, (table_reference){offset + target->number});
    }
    return RANGE_FROM(out, references, first);
}

static void emit_state(emitter *out, const model_state *state)
{
    static const uint32_t picks[] = {[MODEL_BY_INITIAL] = TABLE_BY_INITIAL,
                                     [MODEL_BY_CHANCE] = TABLE_BY_CHANCE,
                                     [MODEL_BY_SCORE] = TABLE_BY_SCORE};
    uint32_t name = add_name(out, state->name);
    uint32_t parent =
        state->parent == MODEL_NONE ? TABLE_NONE : out->chart->states.items[state->parent].number;
    if (model_is_history(state)) {
        // A default that is filled in would go before the parent's pick.
        bool has_targets =
            state->initial_is_written || out->chart->states.items[state->parent].picks == MODEL_BY_INITIAL;
        EMIT(out, histories,
             (table_history){name, parent, state->kind == MODEL_DEEP_HISTORY,
                             emit_targets(out, has_targets ? state->initial : (model_ids){0})});
        return;
    }
    uint32_t kind = state->kind == MODEL_PARALLEL ? TABLE_PARALLEL
                    : state->kind == MODEL_FINAL  ? TABLE_FINAL
                                                  : TABLE_PLAIN;
    table_state record = {name, parent, kind, .layer = state->is_layer ? state->layer : TABLE_NONE};
    record.weight = emit_guard(out, state->weight);
    record.weight_fade = emit_guard(out, state->weight_fade);
    record.picks = picks[state->picks];
    out->unentered = state;
    record.merit = emit_expression(out, state->merit);
    out->unentered = NULL;
    record.initial = emit_targets(out, state->initial_is_written ? state->initial : (model_ids){0});
    record.entry = emit_block(out, &state->entry, state->number);
    record.exit = emit_block(out, &state->exit, state->number);
    EMIT(out, states, record);
}

static void emit_transition(emitter *out, const model_transition *transition)
{
    static const uint32_t triggers[] = {[MODEL_WHEN] = TABLE_WHEN,
                                        [MODEL_ON_EVENT] = TABLE_ON_EVENT,
                                        [MODEL_ON_MARKER] = TABLE_ON_MARKER,
                                        [MODEL_ON_DONE] = TABLE_ON_DONE,
                                        [MODEL_AFTER] = TABLE_AFTER,
                                        [MODEL_EVERY] = TABLE_EVERY,
                                        [MODEL_WHEN_TURNS] = TABLE_WHEN_TURNS};
    table_transition record = {out->chart->states.items[transition->source].number,
                               triggers[transition->trigger], .reenter = transition->reenters,
                               .layer = transition->marker_layer};
    uint32_t first = NEXT_OF(out, references);
    for (size_t i = 0; i < transition->events.count; i++)
        EMIT(out, references, (table_reference){transition->events.items[i]});
    if (transition->trigger == MODEL_ON_MARKER)
        EMIT(out, references, (table_reference){transition->marker});
    record.causes = RANGE_FROM(out, references, first);
    record.delay = emit_expression(out, transition->delay);
    record.guard = emit_guard(out, transition->guard);
    record.targets = emit_targets(out, transition->targets);
    record.actions = emit_block(out, &transition->actions, record.source);
    EMIT(out, transitions, record);
}

static table_place place_of(const name_map *files, span place, uint32_t text)
{
    return (table_place){name_map_find(files, 0, place.source->path), span_position(place).line, text};
}

static void emit_places(emitter *out)
{
    const model *chart = out->chart;
    name_map files = {0};
    for (size_t i = 0; i < chart->files.count; i++) {
        const model_file *file = &chart->files.items[i];
        if (file->tree && name_map_set(out->memory, &files, 0, file->path, NEXT_OF(out, files)))
            EMIT(out, files, (table_named){add_name(out, file->relative_path)});
    }
    for (size_t i = 0; i < chart->numbered_states.count; i++)
        EMIT(out, state_places,
             place_of(&files, chart->states.items[chart->numbered_states.items[i]].whole_span, 0));
    for (size_t i = 0; i < chart->transitions.count; i++)
        EMIT(out, transition_places, place_of(&files, chart->transitions.items[i].span, 0));
    for (size_t i = 0; i < chart->nevers.count; i++) {
        span line = chart->nevers.items[i].span;
        uint32_t text =
            add_name(out, arena_copy(out->memory, line.source->text + line.start, line.end - line.start));
        EMIT(out, never_places, place_of(&files, line, text));
    }
}

static const table *finish(const emitter *out, diagnostics *problems)
{
    table *t = ARENA_NEW(out->memory, table);
    if (!t)
        return NULL;
    t->names = out->names.bytes;
    t->names_size = (uint32_t)out->names.length;
    // An empty section is not NULL, so that a loop can work out its end.
#define MOVE_SECTION(NAME, field, type, limit)                        \
    t->field = out->field.items ? out->field.items : (const void *)t; \
    t->count[TABLE_##NAME] = NEXT_OF(out, field);
    TABLE_SECTIONS(MOVE_SECTION)

#define AS_SECTION_LIMIT(NAME, field, type, limit) {#field, limit},
    static const struct {
        const char *name;
        uint32_t limit;
    } sections[] = {TABLE_SECTIONS(AS_SECTION_LIMIT)};
    for (size_t i = 0; i < TABLE_SECTION_COUNT; i++) {
        if (t->count[i] > sections[i].limit) {
            diagnostics_error(problems, CODE_LIMIT, out->chart->states.items[MODEL_ROOT].span,
                              "the chart is too large for a table: the limit for its %s is %u",
                              sections[i].name, (unsigned)sections[i].limit);
            return NULL;
        }
    }
    return t;
}

const table *emit_table(arena *memory, const model *chart, bool strip, const span **action_spans,
                        diagnostics *problems)
{
    emitter out = {memory, chart, .names = {.memory = memory}};
    add_name(&out, "");
    // Plays are numbered by their lines, which is not the order in which they are reached here.
    out.plays.items = ARENA_ARRAY(memory, table_play, chart->play_count);
    out.plays.count = out.plays.items ? chart->play_count : 0;
    emit_declarations(&out);
    for (size_t i = 0; i < chart->states.count; i++)
        emit_state(&out, &chart->states.items[i]);
    for (size_t i = 0; i < chart->transitions.count; i++)
        emit_transition(&out, &chart->transitions.items[i]);
    if (!strip)
        emit_places(&out);
    if (action_spans)
        *action_spans = out.action_spans.items;
    return finish(&out, problems);
}
