// Offers the names and keywords that fit at the cursor.
#include "lsp/cursor.h"
#include "lsp/symbols.h"

#include <string.h>

// The protocol's kinds, which choose the icons.
typedef enum {
    OFFER_FUNCTION = 3,
    OFFER_FIELD = 5,
    OFFER_VARIABLE = 6,
    OFFER_CLASS = 7,
    OFFER_MODULE = 9,
    OFFER_VALUE = 12,
    OFFER_ENUM = 13,
    OFFER_KEYWORD = 14,
    OFFER_LAST_OF_FIRST_VERSION = 18,
    OFFER_MEMBER = 20,
    OFFER_CONSTANT = 21,
    OFFER_EVENT = 23,
} offer_kind;

typedef struct offers {
    request *request;
    const model *chart;
    cursor at;
    json_t *list;
    name_map labels;
} offers;

static void offer(offers *o, const char *label, const char *spelling, offer_kind kind, const char *detail)
{
    request *r = o->request;
    if (name_map_find(&o->labels, 0, label) != NAME_MISSING)
        return;
    name_map_set(r->memory, &o->labels, 0, label, 0);
    if (r->server->client.lacks_later_offers && kind > OFFER_LAST_OF_FIRST_VERSION)
        kind = OFFER_VALUE;
    // The editor matches what has been typed, an opening quote included.
    bool is_quoted = o->at.word.end > o->at.word.start && o->at.word.source->text[o->at.word.start] == '"';
    const char *filter = is_quoted ? arena_format(r->memory, "\"%s\"", label) : label;
    const char *order = arena_format(r->memory, "%d%s", kind == OFFER_KEYWORD, label);
    lsp_append(r, o->list,
               json_pack("{so si so* so so so}", "label", lsp_string(r, label), "kind", kind, "detail",
                         lsp_string(r, detail), "filterText", lsp_string(r, filter), "sortText",
                         lsp_string(r, order), "textEdit", lsp_edit(o->at.word, lsp_string(r, spelling))));
}

// Whether a state's name alone could not lead to it from the cursor.
static bool needs_path(const offers *o, const model_symbol *state)
{
    bool is_unique =
        state->namesake == MODEL_NONE && model_find(o->chart, SYMBOL_STATE, state->name) == state;
    if (is_unique || o->at.qualifier)
        return false;
    span parent = o->chart->symbols.items[state->owner].whole_span;
    span word = o->at.word;
    return !parent.source || strcmp(parent.source->path, word.source->path) != 0 ||
           word.start < parent.start || word.start >= parent.end;
}

static void offer_symbol(offers *o, const model_symbol *symbol)
{
    static const offer_kind kinds[SYMBOL_KIND_COUNT] = {
        [SYMBOL_VALUE] = OFFER_VARIABLE,     [SYMBOL_DEFINITION] = OFFER_CONSTANT,
        [SYMBOL_ENUM] = OFFER_ENUM,          [SYMBOL_MEMBER] = OFFER_MEMBER,
        [SYMBOL_EVENT] = OFFER_EVENT,        [SYMBOL_SIGNAL] = OFFER_EVENT,
        [SYMBOL_PARAMETER] = OFFER_VARIABLE, [SYMBOL_MOTION] = OFFER_VALUE,
        [SYMBOL_MARKER] = OFFER_FIELD,       [SYMBOL_WINDOW] = OFFER_FIELD,
        [SYMBOL_LAYER] = OFFER_MODULE,       [SYMBOL_STATE] = OFFER_CLASS,
        [SYMBOL_CURVE] = OFFER_FIELD,        [SYMBOL_TRAVEL] = OFFER_FIELD,
        [SYMBOL_TIMER] = OFFER_VARIABLE,     [SYMBOL_GROUP] = OFFER_EVENT,
        [SYMBOL_TEMPLATE] = OFFER_FUNCTION,
    };
    buffer spelling = {.memory = o->request->memory};
    buffer detail = {.memory = o->request->memory};
    bool is_path = symbol->kind == SYMBOL_STATE && needs_path(o, symbol);
    if (is_path)
        model_add_path(&spelling, o->chart, symbol->id);
    else
        buffer_add_name(&spelling, symbol->name);
    lsp_describe(&detail, o->chart, symbol, true);
    offer(o, is_path ? buffer_text(&spelling) : symbol->name, buffer_text(&spelling), kinds[symbol->kind],
          buffer_text(&detail));
}

static void offer_group(offers *o, const char *name)
{
    buffer spelling = {.memory = o->request->memory};
    buffer_add_name(&spelling, name);
    offer(o, name, buffer_text(&spelling), OFFER_EVENT, NULL);
}

static void offer_built_ins(offers *o)
{
    static const struct {
        unsigned when;
        const char *name, *detail;
    } built_ins[] = {
        {WANTS_FUNCTIONS, "in", "in(state): it is active"},
        {WANTS_FUNCTIONS, "finished", "the layer's one-shot clip has ended"},
        {WANTS_FUNCTIONS, "playing", "playing(motion): some layer has it"},
        {WANTS_FUNCTIONS, "during", "during(window): it is open"},
        {WANTS_FUNCTIONS, "elapsed", "the time since this state was entered"},
        {WANTS_FUNCTIONS, "progress", "the layer's playhead, from 0 to 1"},
        {WANTS_FUNCTIONS, "remaining", "the time until the layer's clip ends or wraps"},
        {WANTS_FUNCTIONS, "running", "running(timer): it is not due yet"},
        {WANTS_FUNCTIONS, "random", "random(low, high)"},
        {WANTS_FUNCTIONS, "abs", "abs(x)"},
        {WANTS_FUNCTIONS, "min", "min(a, b)"},
        {WANTS_FUNCTIONS, "max", "max(a, b)"},
        {WANTS_FUNCTIONS, "clamp", "clamp(x, low, high)"},
        {WANTS_FUNCTIONS, "mod", "mod(x, divisor)"},
        {WANTS_FUNCTIONS, "length", "length(x, y)"},
        {WANTS_FUNCTIONS, "sqrt", "sqrt(x)"},
        {WANTS_FUNCTIONS, "floor", "floor(x)"},
        {WANTS_FUNCTIONS, "sign", "sign(x)"},
        {WANTS_FUNCTIONS, "lerp", "lerp(a, b, t)"},
        {WANTS_FUNCTIONS, "int", "int(x)"},
        {WANTS_FUNCTIONS, "float", "float(x)"},
        {WANTS_TYPES, "bool", NULL},
        {WANTS_TYPES, "int", NULL},
        {WANTS_TYPES, "float", NULL},
        {WANTS_TYPES, "duration", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        if (o->at.wants & built_ins[i].when)
            offer(o, built_ins[i].name, built_ins[i].name,
                  built_ins[i].detail ? OFFER_FUNCTION : OFFER_KEYWORD, built_ins[i].detail);
    }
}

static void offer_keywords(offers *o)
{
    bool is_in_query = probe_expects(&o->at.grammar, TOKEN_NOT) && !(o->at.wants & WANTS_FUNCTIONS);
    for (token_kind kind = FIRST_WORD_TOKEN; kind <= LAST_KEYWORD_TOKEN && !is_in_query; kind++) {
        if (probe_expects(&o->at.grammar, kind))
            offer(o, token_kind_text(kind), token_kind_text(kind), OFFER_KEYWORD, NULL);
    }
}

// Whether the editor asks only because of a `>` that is a comparison.
static bool follows_comparison(const request *r)
{
    const char *trigger =
        json_string_value(json_object_get(json_object_get(r->params, "context"), "triggerCharacter"));
    return trigger && trigger[0] == '>' && (r->offset < 2 || r->document->text->text[r->offset - 2] != '-');
}

json_t *lsp_complete(request *r)
{
    offers o = {.request = r, .chart = r->document->model, .list = json_array()};
    if (follows_comparison(r) ||
        !lsp_read_cursor(r->memory, lsp_tokens_of(r->memory, r->document->text), r->offset, &o.at))
        return o.list;
    for (size_t i = 0; i < o.chart->symbols.count && !r->memory->failed; i++) {
        if (lsp_fits_cursor(&o.at, o.chart, &o.chart->symbols.items[i]))
            offer_symbol(&o, &o.chart->symbols.items[i]);
    }
    for (size_t i = 0; i < o.at.groups.count && !r->memory->failed; i++)
        offer_group(&o, o.at.groups.items[i]);
    offer_built_ins(&o);
    offer_keywords(&o);
    return o.list;
}
