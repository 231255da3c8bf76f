// Writes expressions, actions and transitions of the model as short text.
#include "diagram/label.h"

#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <string.h>

enum {
    LABEL_BYTE_LIMIT = 240,
    PIECE_BYTE_LIMIT = 2 * LABEL_BYTE_LIMIT, // no more is read of a name
    LINE_WIDTH = 34,                         // a line is broken at the last space within this many bytes
    DETAIL_LIMIT = 12,                       // entries inside one state
};

typedef struct writer {
    buffer text;
    const model *chart;
    model_id layer;               // the one that needs no `on`
    const model_message *message; // whose parameters are in scope
} writer;

static bool is_full(const writer *w)
{
    return w->text.length > LABEL_BYTE_LIMIT;
}

static void add_bytes(writer *w, const char *text, size_t length)
{
    if (!is_full(w))
        buffer_add_printable(&w->text, text, length < PIECE_BYTE_LIMIT ? length : PIECE_BYTE_LIMIT);
}

static void add(writer *w, const char *text)
{
    add_bytes(w, text, strnlen(text, PIECE_BYTE_LIMIT));
}

static void add_query(writer *w, const char *query, const char *name)
{
    add(w, query);
    if (!name)
        return;
    add(w, "(");
    add(w, name);
    add(w, ")");
}

// `layer` is MODEL_NONE for any.
static void add_mark(writer *w, model_id layer, const char *name)
{
    if (layer != MODEL_NONE) {
        add(w, w->chart->layers.items[layer].name);
        add(w, ".");
    }
    add(w, name);
}

static const char *other_layer(const writer *w, model_id layer)
{
    return layer == w->layer ? NULL : w->chart->layers.items[layer].name;
}

// Expressions

typedef enum binding { ANY, OR, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION, TIGHTEST } binding;

typedef struct operation_form {
    const char *text; // an operator, or the name of a function
    binding binding;
} operation_form;

static const operation_form forms[] = {
    [MODEL_NOT] = {"not ", NOT},
    [MODEL_NEGATE] = {"-", NEGATION},
    [MODEL_ABS] = {"abs", TIGHTEST},
    [MODEL_TO_INT] = {"int", TIGHTEST},
    [MODEL_TO_FLOAT] = {"float", TIGHTEST},
    [MODEL_SQRT] = {"sqrt", TIGHTEST},
    [MODEL_FLOOR] = {"floor", TIGHTEST},
    [MODEL_SIGN] = {"sign", TIGHTEST},
    [MODEL_LERP] = {"lerp", TIGHTEST},
    [MODEL_EQUAL] = {" == ", COMPARISON},
    [MODEL_NOT_EQUAL] = {" != ", COMPARISON},
    [MODEL_LESS] = {" < ", COMPARISON},
    [MODEL_LESS_EQUAL] = {" <= ", COMPARISON},
    [MODEL_GREATER] = {" > ", COMPARISON},
    [MODEL_GREATER_EQUAL] = {" >= ", COMPARISON},
    [MODEL_MIN] = {"min", TIGHTEST},
    [MODEL_MAX] = {"max", TIGHTEST},
    [MODEL_MOD] = {"mod", TIGHTEST},
    [MODEL_LENGTH] = {"length", TIGHTEST},
    [MODEL_RANDOM] = {"random", TIGHTEST},
    [MODEL_AND] = {" and ", AND},
    [MODEL_OR] = {" or ", OR},
    [MODEL_CHOICE] = {" ? ", ANY},
    [MODEL_ADD] = {" + ", SUM},
    [MODEL_SUBTRACT] = {" - ", SUM},
    [MODEL_MULTIPLY] = {" * ", PRODUCT},
    [MODEL_DIVIDE] = {" / ", PRODUCT},
};

static void add_constant(writer *w, const model_expression *constant)
{
    buffer text = {.memory = w->text.memory};
    bool is_duration = constant->type.kind == MODEL_DURATION;
    int64_t flicks = is_duration ? constant->constant.flicks : 0, fps = w->chart->fps;
    if (is_duration && flicks % FLICKS_PER_SECOND == 0)
        buffer_format(&text, "%" PRId64 "s", flicks / FLICKS_PER_SECOND);
    else if (flicks % FLICKS_PER_MILLISECOND && FLICKS_PER_SECOND % fps == 0 &&
             flicks % (FLICKS_PER_SECOND / fps) == 0)
        buffer_format(&text, "%" PRId64 "f", flicks / (FLICKS_PER_SECOND / fps));
    else
        model_add_scalar(&text, w->chart, constant->type, constant->constant);
    add(w, buffer_text(&text));
}

static void add_leaf(writer *w, const model_expression *leaf)
{
    const model *chart = w->chart;
    if (leaf->operation == MODEL_CONSTANT) {
        add_constant(w, leaf);
    } else if (leaf->operation == MODEL_VALUE) {
        add(w, chart->values.items[leaf->id].name);
    } else if (leaf->operation == MODEL_PARAMETER && w->message) {
        add(w, w->message->parameters.items[leaf->id].name);
    } else if (leaf->operation == MODEL_IN) {
        add_query(w, "in", chart->states.items[leaf->id].name);
    } else if (leaf->operation == MODEL_PLAYING) {
        add_query(w, "playing", chart->motions.items[leaf->id].name);
    } else if (leaf->operation == MODEL_DURING) {
        add_query(w, "during", chart->windows.items[leaf->id].name);
    } else if (leaf->operation == MODEL_DURING_ON) {
        add(w, "during(");
        add_mark(w, leaf->layer, chart->windows.items[leaf->id].name);
        add(w, ")");
    } else if (leaf->operation == MODEL_RUNNING) {
        add_query(w, "running", chart->timers.items[leaf->id].name);
    } else if (leaf->operation == MODEL_REMAINING) {
        add_query(w, "remaining", other_layer(w, leaf->id));
    } else if (leaf->operation == MODEL_ELAPSED) {
        add(w, "elapsed");
    } else {
        add_query(w, leaf->operation == MODEL_FINISHED ? "finished" : "progress", other_layer(w, leaf->id));
    }
}

static bool is_implied_conversion(const model_expression *e)
{
    if (e->is_substituted || (e->operation != MODEL_TO_FLOAT && e->operation != MODEL_TO_INT))
        return false;
    span inner = model_operand_of(e, 0)->span;
    return inner.start == e->span.start && inner.end == e->span.end;
}

static operation_form form_at(const model_expression *e, size_t operand)
{
    if (e->operation == MODEL_CHOICE && operand == 2)
        return (operation_form){" : ", ANY};
    return forms[e->operation == MODEL_ARITHMETIC ? e->operands[operand].joined_by : e->operation];
}

static void add_expression(writer *w, const model_expression *e, binding least);

static void add_operation(writer *w, const model_expression *e, operation_form form)
{
    bool is_call = form.binding == TIGHTEST;
    if (is_call || e->operand_count == 1)
        add(w, form.text);
    add(w, is_call ? "(" : "");
    for (size_t i = 0; i < e->operand_count && !is_full(w); i++) {
        if (i)
            add(w, is_call ? ", " : form_at(e, i).text);
        add_expression(w, model_operand_of(e, i), is_call ? ANY : form.binding + 1);
    }
    add(w, is_call ? ")" : "");
}

// With parentheses if it binds less tightly than `least`.
static void add_expression(writer *w, const model_expression *e, binding least)
{
    while (is_implied_conversion(e))
        e = model_operand_of(e, 0);
    if (e->is_substituted) {
        add_bytes(w, e->span.source->text + e->span.start, e->span.end - e->span.start);
    } else if (!e->operand_count) {
        add_leaf(w, e);
    } else {
        operation_form form = form_at(e, e->operand_count - 1);
        add(w, form.binding < least ? "(" : "");
        add_operation(w, e, form);
        add(w, form.binding < least ? ")" : "");
    }
}

static void add_option(writer *w, const char *word, const model_expression *value)
{
    if (!value)
        return;
    add(w, word);
    add_expression(w, value, ANY);
}

// Actions

static void add_message(writer *w, const char *verb, const model_message *message,
                        const model_expression *const *arguments)
{
    add(w, verb);
    add(w, message->name);
    for (size_t i = 0; i < message->parameters.count && !is_full(w); i++)
        add_option(w, i ? ", " : "(", arguments[i]);
    add(w, message->parameters.count ? ")" : "");
}

// A request's options are left out: they tune a motion, and say little about behaviour.
static void add_request(writer *w, const model_action *action)
{
    if (action->kind == MODEL_FADE) {
        add_option(w, "fade ", action->fade);
    } else if (action->kind == MODEL_STOP) {
        add(w, "stop");
    } else {
        add(w, "play ");
        add(w, w->chart->motions.items[action->id].name);
    }
    const char *layer = other_layer(w, action->layer);
    add(w, layer ? " on " : "");
    add(w, layer ? layer : "");
}

static void add_assignment(writer *w, const model_action *action)
{
    const model_expression *value = action->value;
    bool is_pair =
        value->operation == MODEL_ARITHMETIC && value->operand_count == 2 && !value->is_substituted;
    const model_expression *first = is_pair ? model_operand_of(value, 0) : NULL;
    add(w, w->chart->values.items[action->id].name);
    if (first && first->operation == MODEL_VALUE && first->id == action->id &&
        form_at(value, 1).binding == SUM)
        add_option(w,
                   value->operands[1].joined_by == MODEL_ADD ? " += " : " -= ", model_operand_of(value, 1));
    else
        add_option(w, " = ", value);
}

static void add_timer_action(writer *w, const model_action *action)
{
    bool clears = !action->value->uses && action->value->constant.flicks <= 0;
    add(w, clears ? "clear " : "start ");
    add(w, w->chart->timers.items[action->id].name);
    add_option(w, " ", clears ? NULL : action->value);
}

static void add_block(writer *w, const model_block *block);

static void add_action(writer *w, const model_action *action)
{
    if (action->kind == MODEL_EMIT) {
        add_message(w, "emit ", &w->chart->signals.items[action->id], action->arguments);
    } else if (action->kind == MODEL_RAISE) {
        add_message(w, "raise ", &w->chart->events.items[action->id], action->arguments);
    } else if (action->kind == MODEL_ASSIGN) {
        add_assignment(w, action);
    } else if (action->kind == MODEL_START) {
        add_timer_action(w, action);
    } else if (action->kind == MODEL_CLEAR) {
        add(w, "clear ");
        add(w, w->chart->events.items[action->id].name);
    } else if (action->kind != MODEL_IF) {
        add_request(w, action);
    }
    for (size_t i = 0; i < action->branches.count && !is_full(w); i++) {
        add(w, i ? " else" : "");
        add_option(w, i ? " if " : "if ", action->branches.items[i].condition);
        add(w, " { ");
        add_block(w, &action->branches.items[i].actions);
        add(w, " }");
    }
}

static void add_block(writer *w, const model_block *block)
{
    for (size_t i = 0; i < block->count && !is_full(w); i++) {
        add(w, i ? "; " : "");
        add_action(w, &block->items[i]);
    }
}

static void add_trigger(writer *w, const model_transition *transition)
{
    for (size_t i = 0; i < transition->events.count && !is_full(w); i++) {
        w->message = &w->chart->events.items[transition->events.items[i]];
        add(w, i ? ", " : "on ");
        add(w, w->message->name);
    }
    if (transition->trigger == MODEL_ON_MARKER) {
        add(w, "on marker ");
        add_mark(w, transition->marker_layer, w->chart->markers.items[transition->marker].name);
    }
    add(w, transition->trigger == MODEL_ON_DONE ? "on done" : "");
    add_option(w, transition->trigger == MODEL_AFTER ? "after " : "every ", transition->delay);
    bool is_when = transition->trigger == MODEL_WHEN || transition->trigger == MODEL_WHEN_TURNS;
    add_option(w, is_when ? "when " : " if ", transition->guard);
    add(w, transition->reenters ? " (reenter)" : "");
}

// Labels

static const char *cut_to_limit(writer *w)
{
    if (is_full(w)) {
        size_t length = LABEL_BYTE_LIMIT;
        while (utf8_continues(w->text.bytes[length]))
            length--;
        buffer_truncate(&w->text, length);
        buffer_add(&w->text, "\xE2\x80\xA6");
    }
    return buffer_text(&w->text);
}

// Prefers to break between two actions.
static const char *wrap(writer *w)
{
    cut_to_limit(w);
    char *text = w->text.bytes;
    size_t line = 0, space = 0;
    for (size_t i = 1; i < w->text.length; i++) {
        if (text[i] == '\n')
            line = space = i;
        if (text[i] == ' ' && (space == line || text[space - 1] != ';' || text[i - 1] == ';'))
            space = i;
        if (i - line > LINE_WIDTH && space > line) {
            text[space] = '\n';
            i = line = space;
        }
    }
    return buffer_text(&w->text);
}

static writer writer_in(arena *memory, const model *chart, model_id state)
{
    return (writer){.text = {.memory = memory}, .chart = chart, .layer = chart->states.items[state].layer};
}

const char *label_name(arena *memory, const char *name)
{
    writer w = {.text = {.memory = memory}};
    add(&w, name);
    return cut_to_limit(&w);
}

const char *label_expression(arena *memory, const model *chart, const model_expression *expression)
{
    writer w = writer_in(memory, chart, MODEL_ROOT);
    add_expression(&w, expression, ANY);
    return cut_to_limit(&w);
}

const char *label_term(arena *memory, const model *chart, const model_transition *transition,
                       const model_expression *term)
{
    writer w = writer_in(memory, chart, transition->source);
    w.message = transition->events.count ? &chart->events.items[transition->events.items[0]] : NULL;
    add_expression(&w, term, ANY);
    return cut_to_limit(&w);
}

// `priority` is 0 for none.
static const char *label_transition(arena *memory, const model *chart, model_id transition, size_t priority)
{
    const model_transition *written = &chart->transitions.items[transition];
    writer w = writer_in(memory, chart, written->source);
    if (priority)
        buffer_format(&w.text, "%zu. ", priority);
    add_trigger(&w, written);
    if (written->actions.count) {
        add(&w, written->targets.count ? "" : " ");
        if (written->targets.count && !is_full(&w))
            buffer_add_char(&w.text, '\n');
        add(&w, "/ ");
        add_block(&w, &written->actions);
    }
    return wrap(&w);
}

const char *const *label_transitions(arena *memory, const model *chart)
{
    const char **labels = ARENA_ARRAY(memory, const char *, chart->transitions.count);
    for (size_t state = 0; labels && state < chart->states.count; state++) {
        const model_ids *own = &chart->states.items[state].transitions;
        size_t whens = 0, priority = 0;
        for (size_t i = 0; i < own->count; i++)
            whens += chart->transitions.items[own->items[i]].trigger == MODEL_WHEN;
        for (size_t i = 0; i < own->count; i++) {
            bool is_ranked = whens > 1 && chart->transitions.items[own->items[i]].trigger == MODEL_WHEN;
            labels[own->items[i]] =
                label_transition(memory, chart, own->items[i], is_ranked ? ++priority : 0);
        }
    }
    return labels;
}

static void add_detail(buffer *details, const char *text)
{
    buffer_add(details, details->length && *text ? "\n" : "");
    buffer_add(details, text);
}

static void add_block_detail(buffer *details, writer w, const char *word, const model_block *block)
{
    if (!block->count)
        return;
    add(&w, word);
    add_block(&w, block);
    add_detail(details, wrap(&w));
}

const char *label_details(arena *memory, const model *chart, model_id state)
{
    const model_state *written = &chart->states.items[state];
    buffer details = {.memory = memory};
    writer merit = writer_in(memory, chart, state);
    if (written->merit)
        add_option(&merit,
                   chart->states.items[written->parent].picks == MODEL_BY_CHANCE ? "chance " : "score ",
                   written->merit);
    add_detail(&details, wrap(&merit));
    writer weight = writer_in(memory, chart, state);
    add_option(&weight, "weight ", written->weight);
    add_option(&weight, " fade ", written->weight_fade);
    add_detail(&details, wrap(&weight));
    add_block_detail(&details, writer_in(memory, chart, state), "entry / ", &written->entry);
    add_block_detail(&details, writer_in(memory, chart, state), "exit / ", &written->exit);

    size_t count = 0;
    for (size_t i = 0; i < written->transitions.count; i++) {
        model_id transition = written->transitions.items[i];
        if (!chart->transitions.items[transition].targets.count && count++ < DETAIL_LIMIT)
            add_detail(&details, label_transition(memory, chart, transition, 0));
    }
    if (count > DETAIL_LIMIT)
        buffer_format(&details, "\nand %zu more", count - DETAIL_LIMIT);
    return buffer_text(&details);
}

model_ids label_entered_first(arena *memory, const model *chart, model_id state)
{
    const model_state *parent = &chart->states.items[state];
    model_ids entered = {0};
    for (size_t i = 0; i < parent->initial.count; i++)
        ARRAY_APPEND(memory, &entered, parent->initial.items[i]);
    for (size_t i = 0; i < parent->children.count && entered.count; i++) {
        model_id child = parent->children.items[i];
        if (chart->states.items[child].merit && child != entered.items[0])
            ARRAY_APPEND(memory, &entered, child);
    }
    return entered;
}
