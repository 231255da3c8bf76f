// Renders a table's declarations, motions and state tree, in the words of a chart.
#include "cli/listing.h"

#include "base/number.h"

#include <inttypes.h>

enum { INDENT = 2 };

static void begin_line(const listing *l, size_t indent, const char *word)
{
    buffer_add_repeated(l->out, ' ', indent);
    buffer_add(l->out, word);
}

static void begin_declaration(const listing *l, size_t indent, const char *word, uint32_t name)
{
    begin_line(l, indent, word);
    buffer_add_char(l->out, ' ');
    list_name(l, name);
}

static void end_line(const listing *l)
{
    buffer_add_char(l->out, '\n');
}

static void end_line_at(const listing *l, table_section section, const table_place *places, uint32_t index)
{
    if (index < l->table->count[section]) {
        const char *file = table_name(l->table, l->table->files[places[index].file].name);
        buffer_format(l->out, "  // %s%sline %" PRIu32, file, *file ? ", " : "", places[index].line);
    }
    end_line(l);
}

static void list_float(const listing *l, const char *label, float value)
{
    if (value != 0)
        buffer_format(l->out, " %s %s", label, number_shortest(value).text);
}

static void list_enums(const listing *l)
{
    const table *t = l->table;
    for (uint32_t i = 0; i < t->count[TABLE_ENUMS]; i++) {
        begin_declaration(l, 0, "enum", t->enums[i].name);
        for (uint32_t member = 0; member < t->enums[i].members.count; member++) {
            buffer_add(l->out, member ? "," : " {");
            list_cell(l, STANCE_ENUM + i, member);
        }
        buffer_add(l->out, " }\n");
    }
}

static void list_values(const listing *l)
{
    static const char *const words[TABLE_VALUE_KINDS] = {[TABLE_INPUT] = "input",
                                                         [TABLE_PREDICATE] = "predicate",
                                                         [TABLE_VAR] = "var",
                                                         [TABLE_FACING] = "facing"};
    const table_facing *facing = l->table->facings;
    for (uint32_t i = 0; i < l->table->count[TABLE_VALUES]; i++) {
        const table_value *value = &l->table->values[i];
        begin_declaration(l, 0, words[value->kind], value->name);
        if (value->kind == TABLE_FACING) {
            list_code(l, "by", facing->x);
            list_code(l, "", facing->y);
            buffer_format(l->out, " sectors %" PRIu32, facing->sectors);
            list_float(l, "deadzone", facing->deadzone);
            list_float(l, "hysteresis", facing->hysteresis);
            facing++;
        } else if (value->kind != TABLE_PREDICATE) {
            buffer_add(l->out, ": ");
            list_type(l, value->type);
            buffer_add(l->out, " =");
            list_cell(l, value->type, value->initial);
        }
        end_line(l);
    }
}

static void list_messages(const listing *l, const char *word, const table_message *messages, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        table_range parameters = messages[i].parameters;
        begin_declaration(l, 0, word, messages[i].name);
        for (uint32_t n = 0; n < parameters.count; n++) {
            buffer_add(l->out, n ? ", " : "(");
            list_name(l, l->table->parameters[parameters.first + n].name);
            buffer_add(l->out, ": ");
            list_type(l, l->table->parameters[parameters.first + n].type);
        }
        buffer_add(l->out, parameters.count ? ")" : "");
        if (messages[i].buffer >= 0)
            buffer_format(l->out, " buffer %s", number_duration(messages[i].buffer).text);
        if (messages[i].group != TABLE_NONE) {
            buffer_add(l->out, " group of ");
            list_name(l, l->table->events[messages[i].group].name);
        }
        end_line(l);
    }
}

static void list_track(const listing *l, const table_track *track)
{
    const table *t = l->table;
    begin_declaration(l, INDENT, track->is_travel ? "travel" : "curve",
                      (track->is_travel ? t->travels : t->curves)[track->id].name);
    for (uint32_t i = 0; i < track->keys.count; i++) {
        const table_key *key = &t->keys[track->keys.first + i];
        buffer_format(l->out, "%s %s at %s", i ? "," : " =", number_shortest(key->value).text,
                      number_duration(key->time).text);
    }
    end_line(l);
}

static void list_clip(const listing *l, const table_clip *clip)
{
    static const char *const words[TABLE_LOOP_KINDS] = {
        [TABLE_ONCE] = "once", [TABLE_LOOP] = "loop", [TABLE_PINGPONG] = "pingpong"};
    const table *t = l->table;
    begin_declaration(l, 0, "clip", clip->name);
    buffer_format(l->out, " %s %s", number_duration(clip->length).text, words[clip->loop]);
    if (clip->frame_count)
        buffer_format(l->out, " frames %" PRIu32, clip->frame_count);
    list_float(l, "stride", clip->stride);
    end_line(l);
    for (uint32_t i = 0; i < clip->frames.count; i++) {
        const table_frame *frame = &t->frames[clip->frames.first + i];
        begin_line(l, INDENT, "frame");
        buffer_format(l->out, " %" PRIu32 " at %s\n", frame->number, number_duration(frame->start).text);
    }
    for (uint32_t i = 0; i < clip->marks.count; i++) {
        const table_mark *mark = &t->marks[clip->marks.first + i];
        if (mark->is_window) {
            begin_declaration(l, INDENT, "window", t->windows[mark->id].name);
            buffer_format(l->out, " %s .. %s\n", number_duration(mark->start).text,
                          number_duration(mark->end).text);
        } else {
            begin_declaration(l, INDENT, "marker", t->markers[mark->id].name);
            buffer_format(l->out, " at %s\n", number_duration(mark->start).text);
        }
    }
    for (uint32_t i = 0; i < clip->tracks.count; i++)
        list_track(l, &t->tracks[clip->tracks.first + i]);
}

static void list_blend(const listing *l, const table_blend *blend)
{
    begin_declaration(l, 0, "blend", blend->name);
    list_code(l, "by", blend->x);
    list_code(l, "", blend->y);
    buffer_add(l->out, blend->flags & TABLE_SMOOTH ? " smooth" : "");
    buffer_add(l->out, blend->flags & TABLE_LOCK ? " lock" : "");
    buffer_add(l->out, blend->flags & TABLE_RESTART ? " restart" : "");
    list_code(l, "fade", blend->fade);
    buffer_add(l->out, blend->flags & TABLE_EASE ? " ease" : "");
    buffer_add(l->out, blend->flags & TABLE_SYNC ? " sync" : "");
    list_float(l, "hysteresis", blend->hysteresis);
    end_line(l);
    for (uint32_t i = 0; i < blend->nodes.count; i++) {
        const table_node *node = &l->table->nodes[blend->nodes.first + i];
        begin_line(l, INDENT - 1, "");
        list_motion(l, node->motion);
        if (blend->y == TABLE_NONE)
            buffer_format(l->out, " at %s", number_shortest(node->x).text);
        else
            buffer_format(l->out, " at (%s, %s)", number_shortest(node->x).text,
                          number_shortest(node->y).text);
        list_code(l, "speed", node->speed);
        buffer_add(l->out, node->is_free ? " free" : "");
        end_line(l);
    }
}

static void list_targets(const listing *l, const char *lead, table_range targets)
{
    for (uint32_t i = 0; i < targets.count; i++) {
        buffer_add(l->out, i ? "," : lead);
        list_target(l, l->table->references[targets.first + i].index);
    }
}

static void list_transition(const listing *outer, uint32_t index, size_t indent)
{
    static const char *const words[TABLE_TRIGGERS] = {
        [TABLE_WHEN] = "when",       [TABLE_ON_EVENT] = "on", [TABLE_ON_MARKER] = "on marker",
        [TABLE_ON_DONE] = "on done", [TABLE_AFTER] = "after", [TABLE_EVERY] = "every",
        [TABLE_WHEN_TURNS] = "when"};
    listing l = *outer;
    const table *t = l.table;
    const table_transition *transition = &t->transitions[index];
    begin_line(&l, indent, words[transition->trigger]);
    for (uint32_t i = 0; i < transition->causes.count; i++) {
        uint32_t cause = t->references[transition->causes.first + i].index;
        l.event = transition->trigger == TABLE_ON_EVENT ? &t->events[cause] : NULL;
        buffer_add(l.out, i ? ", " : " ");
        if (transition->layer != TABLE_NONE) {
            list_name(&l, t->layers[transition->layer].name);
            buffer_add_char(l.out, '.');
        }
        list_name(&l, l.event ? l.event->name : t->markers[cause].name);
    }
    list_code(&l, "", transition->delay);
    list_code(&l, transition->trigger == TABLE_WHEN || transition->trigger == TABLE_WHEN_TURNS ? "" : "if",
              transition->guard);
    list_targets(&l, transition->reenter ? " -> reenter" : " ->", transition->targets);
    end_line_at(&l, TABLE_TRANSITION_PLACES, t->transition_places, index);
    list_actions(&l, transition->actions, indent + INDENT);
}

static void list_history(const listing *l, uint32_t index, size_t indent)
{
    const table_history *history = &l->table->histories[index];
    begin_line(l, indent, history->deep ? "deep history" : "history");
    list_target(l, l->table->count[TABLE_STATES] + index);
    list_targets(l, " ->", history->targets);
    end_line(l);
}

static void list_block(const listing *l, const char *word, table_range actions, size_t indent)
{
    if (!actions.count)
        return;
    begin_line(l, indent, word);
    end_line(l);
    list_actions(l, actions, indent + INDENT);
}

static void list_state(const listing *l, uint32_t index, size_t indent)
{
    static const char *const words[TABLE_STATE_KINDS] = {
        [TABLE_PLAIN] = "state", [TABLE_PARALLEL] = "parallel", [TABLE_FINAL] = "final"};
    const table_state *state = &l->table->states[index];
    const char *chart_word = state->kind == TABLE_PARALLEL ? "parallel chart" : "chart";
    begin_line(l, indent, !index ? chart_word : state->layer != TABLE_NONE ? "layer" : words[state->kind]);
    list_target(l, index);
    list_code(l, "weight", state->weight);
    list_code(l, "fade", state->weight_fade);
    list_code(l, index && l->table->states[state->parent].picks == TABLE_BY_CHANCE ? "chance" : "score",
              state->merit);
    list_targets(l, " initial", state->initial);
    end_line_at(l, TABLE_STATE_PLACES, l->table->state_places, index);
    list_block(l, "entry", state->entry, indent + INDENT);
    list_block(l, "exit", state->exit, indent + INDENT);
}

// Histories, then transitions, are numbered together from 1, and linked to their state; 0 ends a list.
typedef struct state_lines {
    size_t indent;
    uint32_t first;
} state_lines;

static void list_states(const listing *l)
{
    const table *t = l->table;
    uint32_t histories = t->count[TABLE_HISTORIES], total = histories + t->count[TABLE_TRANSITIONS];
    state_lines *lines = ARENA_ARRAY(l->out->memory, state_lines, t->count[TABLE_STATES]);
    uint32_t *next = ARENA_ARRAY(l->out->memory, uint32_t, total);
    if (!lines || !next)
        return;
    for (uint32_t i = total; i-- > 0;) {
        uint32_t owner = i < histories ? t->histories[i].parent : t->transitions[i - histories].source;
        next[i] = lines[owner].first;
        lines[owner].first = i + 1;
    }
    for (uint32_t state = 0; state < t->count[TABLE_STATES]; state++) {
        size_t indent = lines[state].indent = state ? lines[t->states[state].parent].indent + INDENT : 0;
        list_state(l, state, indent);
        for (uint32_t link = lines[state].first; link; link = next[link - 1]) {
            if (link <= histories)
                list_history(l, link - 1, indent + INDENT);
            else
                list_transition(l, link - 1 - histories, indent + INDENT);
        }
    }
}

void list_table(buffer *out, const table *decoded)
{
    const listing l = {.out = out, .table = decoded};
    buffer_format(out, "fps %" PRIu32 "\n", decoded->settings->fps);
    list_enums(&l);
    list_values(&l);
    for (uint32_t i = 0; i < decoded->count[TABLE_TIMERS]; i++) {
        begin_declaration(&l, 0, "timer", decoded->timers[i].name);
        end_line(&l);
    }
    list_messages(&l, "event", decoded->events, decoded->count[TABLE_EVENTS]);
    list_messages(&l, "signal", decoded->signals, decoded->count[TABLE_SIGNALS]);
    for (uint32_t i = 0; i < decoded->count[TABLE_CLIPS]; i++)
        list_clip(&l, &decoded->clips[i]);
    for (uint32_t i = 0; i < decoded->count[TABLE_BLENDS]; i++)
        list_blend(&l, &decoded->blends[i]);
    for (uint32_t i = 0; i < decoded->count[TABLE_NEVERS]; i++) {
        begin_line(&l, 0, "never");
        list_code(&l, "", decoded->nevers[i].code);
        end_line_at(&l, TABLE_NEVER_PLACES, decoded->never_places, i);
    }
    end_line(&l);
    list_states(&l);
}
