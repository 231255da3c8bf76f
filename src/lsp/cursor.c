// Follows only the braces around the cursor and its own statement, so that errors elsewhere do not matter.
#include "lsp/cursor.h"

#include "syntax/parse.h"

#include <string.h>

#define WANTS(kind) (1U << SYMBOL_##kind)

// How far back the cursor's surroundings are read, in tokens and in braces.
enum { LONGEST_STATEMENT = 500, MOST_BRACES = 2 * SYNTAX_NESTING_LIMIT + 2 };

typedef struct reading {
    arena *memory;
    const uint32_t *openers;
    const token_list *list;
    size_t first, end;  // the statement's tokens before the word
    token_kind owner;   // the first token of the statement whose braces these are
    token_kind keyword; // the statement's last keyword, `->` or `:`
} reading;

static token_kind kind_at(const reading *text, size_t index)
{
    return text->list->tokens[index].kind;
}

static bool is_in_comment(const token_list *list, uint32_t offset)
{
    const syntax_comment *comment = list->comments;
    while (comment && comment->span.end < offset)
        comment = comment->next;
    return comment && comment->span.start < offset;
}

static bool is_word(token_kind kind)
{
    return token_is_name(kind) || token_is_keyword(kind);
}

static void find_word(reading *text, uint32_t offset, cursor *at)
{
    const token *tokens = text->list->tokens;
    for (size_t last = text->list->count - 1; text->end < last;) {
        size_t middle = text->end + (last - text->end) / 2;
        if (tokens[middle].start < offset + is_word(kind_at(text, middle)))
            text->end = middle + 1;
        else
            last = middle;
    }
    at->word = (span){text->list->source, offset, offset};
    if (text->end > 0 && tokens[text->end - 1].end >= offset && is_word(kind_at(text, text->end - 1)))
        at->word = token_span(text->list, --text->end);
}

static size_t find_statement(const reading *text, size_t end)
{
    size_t first = end;
    while (first > 0 && end - first < LONGEST_STATEMENT && !token_ends_phrase(kind_at(text, first - 1)))
        first--;
    return first;
}

static void note_parameters(const reading *text, size_t first, size_t end, cursor *at)
{
    if (first + 1 >= end)
        return;
    for (size_t i = first + 1; kind_at(text, first) == TOKEN_ON && i < end; i += 2) {
        ARRAY_APPEND(text->memory, &at->events, token_text(text->memory, text->list, i));
        if (kind_at(text, i + 1) != TOKEN_COMMA)
            break;
    }
    if (kind_at(text, first) == TOKEN_TEMPLATE)
        at->template = token_text(text->memory, text->list, first + 1);
}

// After `event` or a comma the word `group` is an event's name, and after the keyword a group's.
static void note_groups(const reading *text, cursor *at)
{
    bool is_name = true;
    for (size_t i = text->first + 1;
         i < text->end + LONGEST_STATEMENT && !token_ends_phrase(kind_at(text, i)); i++) {
        bool is_keyword = kind_at(text, i) == TOKEN_GROUP && !is_name;
        const char *name = is_keyword && i + 1 != text->end && token_is_name(kind_at(text, i + 1))
                               ? token_text(text->memory, text->list, i + 1)
                               : NULL;
        if (name && *name)
            ARRAY_APPEND(text->memory, &at->groups, name);
        is_name = is_keyword || kind_at(text, i) == TOKEN_COMMA;
    }
}

static void read_braces(reading *text, cursor *at)
{
    size_t after = text->openers[text->first];
    for (int depth = 0; after && depth < MOST_BRACES; depth++, after = text->openers[after - 1]) {
        size_t owner = find_statement(text, after - 1);
        note_parameters(text, owner, after - 1, at);
        if (text->owner == TOKEN_END_OF_TEXT)
            text->owner = kind_at(text, owner);
    }
}

// Takes the grammar into braces like those around the cursor.
static void enter_braces(token_kind owner, probe *grammar)
{
    probe_start(grammar);
    if (owner == TOKEN_END_OF_TEXT)
        return;
    bool is_list = owner == TOKEN_CLIP || owner == TOKEN_ENUM || owner == TOKEN_BLEND;
    probe_feed(grammar, is_list || owner == TOKEN_TEMPLATE ? owner : TOKEN_CHART);
    probe_feed(grammar, TOKEN_NAME);
    if (owner == TOKEN_BLEND) {
        probe_feed(grammar, TOKEN_BY);
        probe_feed(grammar, TOKEN_NAME);
    }
    probe_feed(grammar, TOKEN_OPEN_BRACE);
    if (!is_list && !token_declares_state(owner) && owner != TOKEN_CHART && owner != TOKEN_TEMPLATE) {
        probe_feed(grammar, TOKEN_ENTRY);
        probe_feed(grammar, TOKEN_OPEN_BRACE);
    }
}

static bool follow_statement(reading *text, probe *grammar)
{
    enter_braces(text->owner, grammar);
    text->keyword = TOKEN_END_OF_TEXT;
    for (size_t i = text->first; i < text->end; i++) {
        token_kind kind = kind_at(text, i);
        // An `else` can only come after a block, which is not fed.
        if (kind == TOKEN_ELSE && i == text->first && i + 1 < text->end)
            continue;
        probe_answer answer = probe_feed(grammar, kind);
        if (answer < PROBE_TOOK_AS_NAME)
            return false;
        if (answer == PROBE_TOOK && (token_is_keyword(kind) || kind == TOKEN_ARROW || kind == TOKEN_COLON))
            text->keyword = kind;
    }
    return true;
}

// The line before may have stopped short after an operator.
static bool follow_last_line(reading *text, probe *grammar)
{
    size_t first = text->end;
    while (first > text->first && !text->list->tokens[first].starts_line)
        first--;
    text->first = first;
    return follow_statement(text, grammar);
}

static unsigned wanted_in_expression(const reading *text)
{
    static const struct {
        const char *query;
        unsigned wants;
    } queries[] = {{"in", WANTS(STATE)},       {"during", WANTS(WINDOW) | WANTS(LAYER)},
                   {"running", WANTS(TIMER)},  {"remaining", WANTS(LAYER)},
                   {"playing", WANTS(MOTION)}, {"finished", WANTS(LAYER)},
                   {"progress", WANTS(LAYER)}};
    bool follows_opener = text->end >= text->first + 2 && kind_at(text, text->end - 1) == TOKEN_OPEN_PAREN;
    for (size_t i = 0; follows_opener && i < COUNT_OF(queries); i++) {
        if (token_is(text->list, text->end - 2, queries[i].query))
            return queries[i].wants;
    }
    unsigned values =
        WANTS(VALUE) | WANTS(DEFINITION) | WANTS(MEMBER) | WANTS(ENUM) | WANTS(PARAMETER) | WANTS_FUNCTIONS;
    unsigned names = WANTS(STATE) | WANTS(MOTION) | WANTS(EVENT) | WANTS(SIGNAL) | WANTS(TIMER);
    return text->keyword == TOKEN_USE ? values | names : values;
}

// The name before the `.` is a layer in `on marker arms.hit` and `during(arms.hitbox)`.
static unsigned wanted_after_dot(const reading *text)
{
    size_t before = text->end - text->first;
    if (before >= 3 && text->keyword == TOKEN_MARKER && kind_at(text, text->end - 3) == TOKEN_MARKER)
        return WANTS(MARKER);
    if (before >= 4 && token_is(text->list, text->end - 4, "during") &&
        kind_at(text, text->end - 3) == TOKEN_OPEN_PAREN)
        return WANTS(WINDOW);
    return WANTS(STATE) | WANTS(MEMBER);
}

static unsigned wanted_after_keyword(const reading *text, const probe *grammar)
{
    bool is_trigger = text->first < text->end && kind_at(text, text->first) == TOKEN_ON;
    switch (text->keyword) {
    case TOKEN_ARROW:
    case TOKEN_REENTER:
    case TOKEN_INITIAL:
        return WANTS(STATE);
    case TOKEN_PLAY:
    case TOKEN_CLIP:
    case TOKEN_ELSE:
        return WANTS(MOTION);
    case TOKEN_ON:
        return is_trigger ? WANTS(EVENT) : WANTS(LAYER);
    case TOKEN_RAISE:
        return WANTS(EVENT);
    case TOKEN_EMIT:
        return WANTS(SIGNAL);
    case TOKEN_MARKER:
        return is_trigger ? WANTS(MARKER) | WANTS(LAYER) : WANTS(MARKER);
    case TOKEN_WINDOW:
        return WANTS(WINDOW);
    case TOKEN_CURVE:
        return WANTS(CURVE);
    case TOKEN_TRAVEL:
        return WANTS(TRAVEL);
    case TOKEN_START:
        return WANTS(TIMER);
    case TOKEN_CLEAR:
        return WANTS(TIMER) | WANTS(EVENT) | WANTS(GROUP);
    case TOKEN_GROUP:
        return WANTS(GROUP);
    case TOKEN_USE:
        return WANTS(TEMPLATE);
    case TOKEN_COLON:
        return kind_at(text, text->end - 1) == TOKEN_COLON ? WANTS(ENUM) | WANTS_TYPES : 0;
    default:
        if (probe_expects(grammar, TOKEN_PLAY))
            return WANTS(VALUE) | WANTS_ONLY_VARS;
        return text->owner == TOKEN_BLEND ? WANTS(MOTION) : 0;
    }
}

const lsp_tokens *lsp_tokens_of(arena *memory, const source *text)
{
    const token_list *list = syntax_tokenize(memory, text, &(diagnostics){.memory = memory});
    uint32_t *openers = list ? ARENA_ARRAY(memory, uint32_t, list->count) : NULL;
    lsp_tokens *tokens = openers ? ARENA_NEW(memory, lsp_tokens) : NULL;
    if (!tokens)
        return NULL;
    for (uint32_t i = 1; i < list->count; i++) {
        token_kind before = list->tokens[i - 1].kind;
        uint32_t open = openers[i - 1];
        openers[i] = before == TOKEN_OPEN_BRACE            ? i
                     : before == TOKEN_CLOSE_BRACE && open ? openers[open - 1]
                                                           : open;
    }
    *tokens = (lsp_tokens){list, openers};
    return tokens;
}

bool lsp_read_cursor(arena *memory, const lsp_tokens *tokens, uint32_t offset, cursor *at)
{
    if (!tokens)
        return false;
    const token_list *list = tokens->list;
    reading text = {.memory = memory, .openers = tokens->openers, .list = list};
    memset(at, 0, sizeof *at);
    find_word(&text, offset, at);
    if (at->word.start == at->word.end && is_in_comment(list, offset))
        return false;
    text.first = find_statement(&text, text.end);
    read_braces(&text, at);
    if (!follow_statement(&text, &at->grammar) && !follow_last_line(&text, &at->grammar))
        return false;
    note_parameters(&text, text.first, text.end, at);
    if (text.end > text.first && kind_at(&text, text.end - 1) == TOKEN_DOT) {
        at->qualifier = token_text(memory, list, text.end - 2);
        at->wants = wanted_after_dot(&text);
    } else if (probe_expects(&at->grammar, TOKEN_NOT)) {
        at->wants = wanted_in_expression(&text);
    } else if (probe_expects(&at->grammar, TOKEN_NAME)) {
        at->wants = wanted_after_keyword(&text, &at->grammar);
    }
    if (at->wants == WANTS(GROUP))
        note_groups(&text, at);
    return true;
}

static bool is_named(const char *name, const char *other)
{
    return other && strcmp(name, other) == 0;
}

static bool is_in_scope(const cursor *at, const model *chart, const model_symbol *parameter)
{
    const model_symbol *owner = &chart->symbols.items[parameter->owner];
    if (owner->kind == SYMBOL_TEMPLATE)
        return at->wants && is_named(owner->name, at->template);
    bool is_shared = owner->kind == SYMBOL_EVENT && at->wants & WANTS(PARAMETER) && at->events.count &&
                     is_named(owner->name, at->events.items[0]);
    for (size_t i = 1; is_shared && i < at->events.count; i++) {
        const model_symbol *other =
            at->events.items[i] ? model_find(chart, SYMBOL_EVENT, at->events.items[i]) : NULL;
        is_shared =
            other && model_find_owned(chart, (model_id)(other - chart->symbols.items), parameter->name);
    }
    return is_shared;
}

bool lsp_fits_cursor(const cursor *at, const model *chart, const model_symbol *symbol)
{
    bool is_wanted = at->wants & 1U << symbol->kind;
    if (at->qualifier && (symbol->kind == SYMBOL_MARKER || symbol->kind == SYMBOL_WINDOW))
        return is_wanted;
    if (at->qualifier)
        return is_wanted && symbol->owner != MODEL_NONE &&
               is_named(chart->symbols.items[symbol->owner].name, at->qualifier);
    if (symbol->kind == SYMBOL_PARAMETER)
        return is_in_scope(at, chart, symbol);
    if (symbol->kind == SYMBOL_VALUE && at->wants & WANTS_ONLY_VARS)
        return chart->values.items[symbol->id].kind == MODEL_VAR;
    return is_wanted && !(symbol->kind == SYMBOL_STATE && symbol->id == MODEL_ROOT);
}

model_ids lsp_symbols_spelt(arena *memory, const model *chart, span word)
{
    model_ids found = {0};
    for (model_id i = 0; word.start < word.end && i < chart->symbols.count; i++) {
        if (lsp_spells(word, chart->symbols.items[i].name))
            ARRAY_APPEND(memory, &found, i);
    }
    return found;
}

model_id lsp_guess_symbol(const cursor *at, const model *chart, model_ids namesakes)
{
    model_id found = MODEL_NONE;
    size_t count = 0;
    for (size_t i = 0; i < namesakes.count; i++) {
        const model_symbol *symbol = &chart->symbols.items[namesakes.items[i]];
        if (!lsp_fits_cursor(at, chart, symbol))
            continue;
        if (symbol->kind == SYMBOL_PARAMETER)
            return namesakes.items[i];
        found = namesakes.items[i];
        count++;
    }
    // What a state's name means in a template depends on where that is used.
    return count == 1 && !(chart->symbols.items[found].kind == SYMBOL_STATE && at->template) ? found
                                                                                             : MODEL_NONE;
}
