// Says what a name stands for.
#include "lsp/symbols.h"

#include "base/name.h"
#include "base/number.h"

#include <string.h>

enum { MOST_LISTED = 24, MOST_KEYS = 6, LONGEST_QUOTATION = 400 };

static void add_name(buffer *out, const char *before, const char *name)
{
    const char *quote = name_is_plain(name) ? "" : "\"";
    buffer_format(out, "%s%s", before, quote);
    buffer_add_printable(out, name, strlen(name));
    buffer_add(out, quote);
}

// Adds the start of a statement as it is written, up to its braces or the end of its line.
static void add_written(buffer *out, span statement)
{
    const char *text = statement.source->text + statement.start;
    size_t length = 0;
    for (bool is_quoted = false; length < statement.end - statement.start && length < LONGEST_QUOTATION;
         length++) {
        is_quoted ^= text[length] == '"';
        if (text[length] == '\n' || (text[length] == '{' && !is_quoted))
            break;
    }
    while (length && text[length - 1] == ' ')
        length--;
    buffer_add_printable(out, text, length);
}

// Of many keys, as an art file has, the first few and the last.
static void add_keys(buffer *out, const model_track *track)
{
    for (size_t i = 0; i < track->keys.count; i++) {
        if (i == MOST_KEYS - 1 && track->keys.count > MOST_KEYS) {
            buffer_add(out, ", /* and more */");
            i = track->keys.count - 1;
        } else {
            buffer_add(out, i ? "," : " =");
        }
        model_key key = track->keys.items[i];
        buffer_format(out, " %s at %s", number_shortest(key.value).text, number_duration(key.time).text);
    }
}

static void add_marks(buffer *out, const model *chart, const model_clip *clip)
{
    for (size_t i = 0; i < clip->markers.count && i < MOST_LISTED; i++) {
        model_mark mark = clip->markers.items[i];
        add_name(out, "\n  marker ", chart->markers.items[mark.id].name);
        buffer_format(out, " at %s", number_duration(mark.start).text);
    }
    for (size_t i = 0; i < clip->windows.count && i < MOST_LISTED; i++) {
        model_mark mark = clip->windows.items[i];
        add_name(out, "\n  window ", chart->windows.items[mark.id].name);
        buffer_format(out, " %s..%s", number_duration(mark.start).text, number_duration(mark.end).text);
    }
    for (size_t i = 0; i < clip->tracks.count && i < MOST_LISTED; i++) {
        const model_track *track = &clip->tracks.items[i];
        add_name(out, track->is_travel ? "\n  travel " : "\n  curve ",
                 (track->is_travel ? &chart->travels : &chart->curves)->items[track->id].name);
        add_keys(out, track);
    }
    if (clip->markers.count > MOST_LISTED || clip->windows.count > MOST_LISTED ||
        clip->tracks.count > MOST_LISTED)
        buffer_add(out, "\n  // and more");
}

static void describe_clip(buffer *out, const model *chart, const model_motion *motion, bool is_brief)
{
    const model_clip *clip = &motion->clip;
    add_name(out, "clip ", motion->name);
    buffer_format(out, " %s %s", number_duration(clip->length).text,
                  clip->pingpong ? "pingpong"
                  : clip->loops  ? "loop"
                                 : "once");
    if (clip->frame_count)
        buffer_format(out, " frames %u", clip->frame_count);
    if (clip->stride > 0)
        buffer_format(out, " stride %s", number_shortest(clip->stride).text);
    if (is_brief || !(clip->markers.count || clip->windows.count || clip->tracks.count))
        return;
    buffer_add(out, " {");
    add_marks(out, chart, clip);
    buffer_add(out, "\n}");
}

static void add_nodes(buffer *out, const model *chart, const model_blend *blend)
{
    buffer_add(out, " {");
    for (size_t i = 0; i < blend->nodes.count && i < MOST_LISTED; i++) {
        const model_node *node = &blend->nodes.items[i];
        if (node->motion >= chart->motions.count)
            continue;
        add_name(out, "\n  ", chart->motions.items[node->motion].name);
        if (blend->dimensions == 2)
            buffer_format(out, " at (%s, %s)", number_shortest(node->at[0]).text,
                          number_shortest(node->at[1]).text);
        else
            buffer_format(out, " at %s", number_shortest(node->at[0]).text);
        buffer_add(out, node->is_free ? " free" : "");
    }
    buffer_add(out, blend->nodes.count > MOST_LISTED ? "\n  // and more\n}" : "\n}");
}

static void describe_motion(buffer *out, const model *chart, const model_symbol *symbol, bool is_brief)
{
    const model_motion *motion = symbol->id < chart->motions.count ? &chart->motions.items[symbol->id] : NULL;
    if (!motion) {
        add_name(out, "clip ", symbol->name);
        buffer_add(out, " // needs a length");
    } else if (!motion->is_blend) {
        describe_clip(out, chart, motion, is_brief);
    } else {
        add_written(out, symbol->whole_span);
        if (!is_brief)
            add_nodes(out, chart, &motion->blend);
    }
}

// Lists the clips that have a marker or a window.
static void add_bearers(buffer *out, const model *chart, const model_symbol *symbol)
{
    bool is_window = symbol->kind == SYMBOL_WINDOW;
    size_t listed = 0;
    for (size_t i = 0; i < chart->motions.count; i++) {
        const model_clip *clip = &chart->motions.items[i].clip;
        const model_mark *marks = is_window ? clip->windows.items : clip->markers.items;
        for (size_t j = 0; j < (is_window ? clip->windows.count : clip->markers.count); j++) {
            if (marks[j].id != symbol->id || listed++ >= MOST_LISTED)
                continue;
            add_name(out, "\n// in ", chart->motions.items[i].name);
            buffer_format(out, " at %s", number_duration(marks[j].start).text);
            if (is_window)
                buffer_format(out, "..%s", number_duration(marks[j].end).text);
        }
    }
}

// Lists the clips that have a curve or a travel.
static void add_tracks(buffer *out, const model *chart, const model_symbol *symbol)
{
    size_t listed = 0;
    for (size_t i = 0; i < chart->motions.count; i++) {
        const model_clip *clip = &chart->motions.items[i].clip;
        for (size_t j = 0; j < clip->tracks.count; j++) {
            const model_track *track = &clip->tracks.items[j];
            if (track->is_travel != (symbol->kind == SYMBOL_TRAVEL) || track->id != symbol->id ||
                listed++ >= MOST_LISTED)
                continue;
            add_name(out, "\n// in ", chart->motions.items[i].name);
            add_keys(out, track);
        }
    }
}

static void describe_group(buffer *out, const model *chart, const model_symbol *symbol, bool is_brief)
{
    add_name(out, "group ", symbol->name);
    for (size_t i = 0, listed = 0; !is_brief && i < chart->events.count && listed < MOST_LISTED; i++) {
        if (chart->events.items[i].group == symbol->id)
            add_name(out, listed++ ? ", " : " // of ", chart->events.items[i].name);
    }
}

static void describe_value(buffer *out, const model *chart, const model_symbol *symbol)
{
    const model_value *value = &chart->values.items[symbol->id];
    if (value->kind == MODEL_FACING) {
        add_written(out, symbol->whole_span);
    } else if (value->kind == MODEL_PREDICATE) {
        add_name(out, "predicate ", value->name);
    } else {
        add_name(out, value->kind == MODEL_VAR ? "var " : "input ", value->name);
        add_name(out, ": ", model_type_name(chart, value->type));
        if (!chart->has_errors) {
            buffer_add(out, " = ");
            model_add_scalar(out, chart, value->type, value->initial);
        }
    }
}

static void describe_message(buffer *out, const model *chart, const char *keyword,
                             const model_message *message)
{
    add_name(out, keyword, message->name);
    for (size_t i = 0; i < message->parameters.count; i++) {
        add_name(out, i ? ", " : "(", message->parameters.items[i].name);
        add_name(out, ": ", model_type_name(chart, message->parameters.items[i].type));
    }
    buffer_add(out, message->parameters.count ? ")" : "");
    if (message->has_buffer)
        buffer_format(out, " buffer %s", number_duration(message->buffer).text);
    if (message->group != MODEL_NONE)
        add_name(out, " group ", chart->groups.items[message->group].name);
}

static void describe_enum(buffer *out, const model_enum *type)
{
    add_name(out, "enum ", type->name);
    for (size_t i = 0; i < type->members.count && i < MOST_LISTED; i++)
        add_name(out, i ? ", " : " { ", type->members.items[i].name);
    if (type->members.count)
        buffer_add(out, type->members.count > MOST_LISTED ? ", ... }" : " }");
}

static void describe_state(buffer *out, const model *chart, model_id id)
{
    static const char *const keywords[] = {
        [MODEL_LEAF] = "state ",  [MODEL_COMPOUND] = "state ",  [MODEL_PARALLEL] = "parallel ",
        [MODEL_FINAL] = "final ", [MODEL_HISTORY] = "history ", [MODEL_DEEP_HISTORY] = "deep history ",
    };
    const model_state *state = &chart->states.items[id];
    buffer_add(out, id == MODEL_ROOT ? "chart " : state->is_layer ? "layer " : keywords[state->kind]);
    model_add_path(out, chart, id);
}

void lsp_describe(buffer *out, const model *chart, const model_symbol *symbol, bool is_brief)
{
    switch (symbol->kind) {
    case SYMBOL_VALUE:
        describe_value(out, chart, symbol);
        break;
    case SYMBOL_ENUM:
        describe_enum(out, &chart->enums.items[symbol->id]);
        break;
    case SYMBOL_MEMBER:
    case SYMBOL_PARAMETER:
        // Every member of a large enum is offered at once, so the brief form does not list them all.
        if (is_brief)
            add_name(out, "of ", chart->symbols.items[symbol->owner].name);
        else
            lsp_describe(out, chart, &chart->symbols.items[symbol->owner], true);
        break;
    case SYMBOL_EVENT:
        describe_message(out, chart, "event ", &chart->events.items[symbol->id]);
        break;
    case SYMBOL_SIGNAL:
        describe_message(out, chart, "signal ", &chart->signals.items[symbol->id]);
        break;
    case SYMBOL_MOTION:
        describe_motion(out, chart, symbol, is_brief);
        break;
    case SYMBOL_MARKER:
    case SYMBOL_WINDOW:
        add_name(out, symbol->kind == SYMBOL_MARKER ? "marker " : "window ", symbol->name);
        if (!is_brief)
            add_bearers(out, chart, symbol);
        break;
    case SYMBOL_CURVE:
    case SYMBOL_TRAVEL:
        add_name(out, symbol->kind == SYMBOL_CURVE ? "curve " : "travel ", symbol->name);
        if (!is_brief)
            add_tracks(out, chart, symbol);
        break;
    case SYMBOL_GROUP:
        describe_group(out, chart, symbol, is_brief);
        break;
    case SYMBOL_LAYER:
    case SYMBOL_TIMER:
        add_name(out, symbol->kind == SYMBOL_LAYER ? "layer " : "timer ", symbol->name);
        break;
    case SYMBOL_STATE:
        describe_state(out, chart, symbol->id);
        break;
    default:
        add_written(out, symbol->whole_span);
    }
}

json_t *lsp_hover(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    if (!name)
        return json_null();
    const model *chart = r->document->model;
    buffer text = {.memory = r->memory};
    bool is_plain = r->server->client.lacks_markdown;
    buffer_add(&text, is_plain ? "" : "```chart\n");
    lsp_describe(&text, chart, &chart->symbols.items[name->symbol], false);
    buffer_add(&text, is_plain ? "" : "\n```");
    return json_pack("{s{ss so} so}", "contents", "kind", is_plain ? "plaintext" : "markdown", "value",
                     lsp_string(r, buffer_text(&text)), "range", lsp_range(name->span));
}
