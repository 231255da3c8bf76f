// Feeds the grammar one phrase at a time, and carries on after a phrase that does not parse.
#include "syntax/parse.h"

#include "syntax/braces.h"
#include "syntax/phrase.h"

#include <string.h>

// A chart's body and its states, a block and its `if`s, and the same again for what is lost among them.
enum { MOST_OPEN_BRACES = 2 * (SYNTAX_NESTING_LIMIT + 1) + 1 };

typedef struct open_brace {
    probe_context context;
    bool is_lost;
} open_brace;

typedef struct parser {
    builder tree;
    arena scratch;
    engine *engine;
    const token_list *list;
    size_t next;
    size_t phrase_end; // after `next` only if a phrase has been cut short
    ARRAY(token) copy; // of the phrase being mended

    size_t fitted; // how many tokens of the last phrase that was tried
    size_t open_count;
    size_t levels[CONTEXT_LIST + 1]; // how many of the open braces are of each kind

    bool follows_lost_braces; // so an `else` here is no new mistake
    bool has_stray_states;    // outside the chart; the first is reported
    bool doubts_all_states;

    // These are large, and need not start as zeros.
    open_brace open[MOST_OPEN_BRACES];
    probe state;
} parser;

static void build(parser *p, const token *tokens, size_t count)
{
    for (size_t i = 0; i < count && !p->tree.memory->failed; i++)
        engine_feed(p->engine, tokens[i]);
}

// Returns how many of the tokens fit. If all do, `after` is the state that follows.
static size_t fit(const parser *p, const token *tokens, size_t count, probe *after)
{
    probe_copy(after, &p->state);
    return probe_feed_all(after, tokens, count);
}

// Whether a phrase fits a place, or at least starts with a keyword that does.
static bool starts_statement(const probe *place, const token *tokens, size_t count)
{
    probe after;
    probe_copy(&after, place);
    return (token_is_keyword(tokens[0].kind) && probe_expects(place, tokens[0].kind)) ||
           probe_feed_all(&after, tokens, count) == count;
}

static size_t phrase_length(const parser *p, size_t first)
{
    const token *tokens = p->list->tokens;
    size_t last = first;
    for (size_t depth = 0; depth || !token_ends_phrase(tokens[last].kind); last++) {
        depth += tokens[last].is_matched;
        depth -= depth && tokens[last].kind == TOKEN_CLOSE_PAREN;
    }
    return last - first + 1;
}

// Losing statements

static void doubt_names(parser *p, const token *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (tokens[i].kind == TOKEN_NAME || tokens[i].kind == TOKEN_QUOTED ||
            token_is_keyword(tokens[i].kind))
            build_doubt(&p->tree, tokens[i]);
    }
}

// A lost body or `use` may have held any state that is written in the file.
static void doubt_all_states(parser *p)
{
    for (size_t i = 0; !p->doubts_all_states && i + 1 < p->list->count; i++) {
        if (token_declares_state(p->list->tokens[i].kind))
            doubt_names(p, &p->list->tokens[i + 1], 1);
    }
    p->doubts_all_states = true;
}

static bool declares_nothing(const parser *p, token_kind first)
{
    bool only_refers =
        first == TOKEN_WHEN || first == TOKEN_ON || first == TOKEN_AFTER || first == TOKEN_EVERY ||
        first == TOKEN_ENTRY || first == TOKEN_EXIT || first == TOKEN_INITIAL || first == TOKEN_NEVER ||
        first == TOKEN_PLAY || first == TOKEN_EMIT || first == TOKEN_RAISE || first == TOKEN_IF ||
        first == TOKEN_START || first == TOKEN_CLEAR || first == TOKEN_CHANCE || first == TOKEN_SCORE;
    return only_refers && probe_expects(&p->state, first);
}

static void doubt_phrase(parser *p, const token *tokens, size_t count)
{
    token_kind first = tokens[0].kind;
    if (!declares_nothing(p, first))
        doubt_names(p, tokens, count);
    for (size_t i = 0; i < count; i++) {
        if (tokens[i].kind == TOKEN_USE)
            doubt_all_states(p);
        if (tokens[i].kind == TOKEN_IMPORT || tokens[i].kind == TOKEN_CLIPS ||
            (i == 1 && tokens[i].kind == TOKEN_FROM))
            p->tree.file->lost_import = true;
    }
    if (p->open_count == 0)
        p->tree.file->lost_chart = true;
}

// Moves past the `}` of a `{` that has just been passed.
static void skip_braces(parser *p)
{
    size_t first = p->next;
    for (size_t depth = 1; depth; p->next++) {
        depth += p->list->tokens[p->next].kind == TOKEN_OPEN_BRACE;
        depth -= p->list->tokens[p->next].kind == TOKEN_CLOSE_BRACE;
    }
    doubt_names(p, p->list->tokens + first, p->next - first);
    p->follows_lost_braces = true;
}

static void feed_lost(parser *p, token end)
{
    token stand_in[] = {{.start = end.start, .end = end.start, .kind = TOKEN_LOST}, end};
    if (end.kind == TOKEN_OPEN_BRACE) {
        skip_braces(p);
        stand_in[1].kind = TOKEN_SEMICOLON;
    }
    probe_feed_all(&p->state, stand_in, COUNT_OF(stand_in));
    build(p, stand_in, COUNT_OF(stand_in));
}

// Taking statements

static bool enter_braces(parser *p, const token *tokens, const probe *inside, token brace)
{
    probe_context context = probe_find_context(inside);
    if (p->levels[context] > SYNTAX_NESTING_LIMIT) {
        span place = {p->list->source, brace.start, brace.end};
        diagnostics_error(p->tree.problems, CODE_LIMIT, place, "%s are nested deeper than the limit of %d",
                          context == CONTEXT_BODY ? "states" : "blocks", SYNTAX_NESTING_LIMIT);
        return false;
    }
    p->levels[context]++;
    p->open[p->open_count++] = (open_brace){context, tokens[0].kind > TOKEN_LOST};
    return true;
}

static void leave_braces(parser *p)
{
    open_brace closed = p->open[--p->open_count];
    p->levels[closed.context]--;
    p->follows_lost_braces = closed.is_lost;
}

// Takes a phrase if it fits.
static bool take(parser *p, const token *tokens, size_t count)
{
    probe after;
    p->fitted = fit(p, tokens, count, &after);
    if (p->fitted < count)
        return false;
    token end = tokens[count - 1];
    p->follows_lost_braces = false;
    if (end.kind == TOKEN_OPEN_BRACE && !enter_braces(p, tokens, &after, end)) {
        doubt_phrase(p, tokens, count);
        feed_lost(p, end);
        return true;
    }
    probe_copy(&p->state, &after);
    build(p, tokens, count);
    if (end.kind == TOKEN_CLOSE_BRACE)
        leave_braces(p);
    return true;
}

// Parses the braces of a lost statement as a body or a block, if what they start with fits there.
static bool take_lost_braces(parser *p, token_kind stand_in, token brace)
{
    token opening[] = {{.start = brace.start, .end = brace.start, .kind = (uint8_t)stand_in}, brace};
    size_t first = p->next + (p->list->tokens[p->next].kind == TOKEN_LINE_END);
    size_t count = phrase_length(p, first);
    probe inside;
    if (fit(p, opening, COUNT_OF(opening), &inside) < COUNT_OF(opening) ||
        !starts_statement(&inside, p->list->tokens + first, count))
        return false;
    if (stand_in == TOKEN_LOST_BEFORE_BODY)
        doubt_all_states(p);
    return take(p, opening, COUNT_OF(opening));
}

// A state whose name can be read keeps its body, so that the names in it are checked.
static bool take_state_alone(parser *p, const token *tokens, size_t count)
{
    if (count <= 3 || !(token_declares_state(tokens[0].kind) || tokens[0].kind == TOKEN_CHART))
        return false;
    token kept[] = {tokens[0], tokens[1], tokens[count - 1]};
    return take(p, kept, COUNT_OF(kept));
}

static void lose(parser *p, const token *tokens, size_t count)
{
    token end = tokens[count - 1];
    doubt_phrase(p, tokens, count);
    if (end.kind == TOKEN_OPEN_BRACE &&
        (take_state_alone(p, tokens, count) || take_lost_braces(p, TOKEN_LOST_BEFORE_BODY, end) ||
         take_lost_braces(p, TOKEN_LOST_BEFORE_BLOCK, end)))
        return;
    feed_lost(p, end);
    if (end.kind == TOKEN_CLOSE_BRACE)
        leave_braces(p);
}

// Recovering

// Copies tokens to where they can be mended, and adds the one that ends them.
static bool start_phrase(parser *p, const token *tokens, size_t count, token end, phrase *made)
{
    p->copy.count = 0;
    if (!ARRAY_RESERVE(&p->scratch, &p->copy, count + 1 + MOST_MENDS))
        return false;
    memcpy(p->copy.items, tokens, count * sizeof *tokens);
    p->copy.items[count] = end;
    probe after;
    *made = (phrase){&p->tree, &p->state, p->copy.items, count + 1,
                     p->fitted && p->fitted < count ? p->fitted : fit(p, p->copy.items, count + 1, &after)};
    return true;
}

// A line that stops short after an operator runs on into the next. If that is a statement by itself, this
// gives where it starts; otherwise, the phrase's last token.
static size_t find_swallowed_statement(const parser *p, const token *tokens, size_t count)
{
    size_t fault = p->fitted;
    size_t start = fault;
    while (start > 0 && !tokens[start].starts_line)
        start--;
    if (start == 0 || token_ends_phrase(tokens[start].kind) || fault > start + 1)
        return count - 1;
    return starts_statement(&p->state, tokens + start, count - start) ? start : count - 1;
}

static bool is_new_mistake(parser *p, const phrase *faulty)
{
    if (phrase_is_broken(faulty) || (faulty->tokens[0].kind == TOKEN_ELSE && p->follows_lost_braces))
        return false;
    if (p->open_count > 0 || phrase_home(faulty) != CONTEXT_BODY)
        return true;
    bool is_first = !p->has_stray_states;
    p->has_stray_states = true;
    return is_first;
}

static void recover(parser *p, const token *tokens, size_t count)
{
    if (p->tree.problems->error_count > ERROR_LIMIT) {
        lose(p, tokens, count);
        return;
    }
    size_t kept = find_swallowed_statement(p, tokens, count);
    token end = tokens[kept];
    if (kept < count - 1) {
        end = (token){.start = tokens[kept - 1].end, .end = tokens[kept - 1].end, .kind = TOKEN_LINE_END};
        p->next -= count - kept;
    }
    phrase faulty;
    if (!start_phrase(p, tokens, kept, end, &faulty))
        return;
    phrase_mend(&faulty);
    if (faulty.fault == faulty.count && take(p, faulty.tokens, faulty.count))
        return;
    if (is_new_mistake(p, &faulty))
        phrase_explain(&faulty);
    lose(p, faulty.tokens, faulty.count);
}

// Entry points

static bool has_failed(const parser *p)
{
    return p->scratch.failed || p->tree.memory->failed;
}

// `spare` is an engine to use again, or NULL.
static void start_parser(parser *p, arena *memory, syntax_file *file, engine *spare, diagnostics *problems)
{
    memset(p, 0, offsetof(parser, open));
    p->tree = (builder){.memory = memory, .problems = problems, .file = file};
    p->scratch = arena_like(memory);
    p->engine = spare ? spare : engine_create(&p->scratch);
    if (p->engine)
        engine_start(p->engine, &p->tree);
    probe_start(&p->state);
}

static bool finish_parser(parser *p)
{
    p->tree.memory->failed = has_failed(p) || p->tree.problems->memory->failed;
    build_finish(&p->tree);
    arena_free(&p->scratch);
    return !p->tree.memory->failed;
}

static void keep_comments(parser *p)
{
    syntax_comment **end = &p->tree.file->comments;
    for (const syntax_comment *comment = p->list->comments; comment; comment = comment->next) {
        *end = ARENA_NEW(p->tree.memory, syntax_comment);
        if (!*end)
            return;
        **end = (syntax_comment){NULL, comment->span, comment->follows_code};
        end = &(*end)->next;
    }
}

static void parse_tokens(parser *p, token_list *list)
{
    balance_braces(&p->scratch, list, p->tree.problems);
    p->list = list;
    keep_comments(p);
    // What an unclosed comment has swallowed may declare anything.
    if (list->tokens[list->count - 1].is_broken)
        p->tree.file->lost_import = p->tree.file->lost_chart = true;
    while (p->next < list->count && !has_failed(p)) {
        const token *tokens = list->tokens + p->next;
        size_t count = p->phrase_end > p->next ? p->phrase_end - p->next : phrase_length(p, p->next);
        p->next = p->phrase_end = p->next + count;
        if (!take(p, tokens, count))
            recover(p, tokens, count);
    }
}

syntax_file *syntax_parse_file(arena *memory, const source *text, diagnostics *problems)
{
    syntax_file *file = ARENA_NEW(memory, syntax_file);
    if (!file)
        return NULL;
    *file = (syntax_file){.source = text, .fps = SYNTAX_DEFAULT_FPS};
    size_t earlier_errors = problems->error_count;
    parser p;
    start_parser(&p, memory, file, NULL, problems);
    token_list *list = syntax_tokenize(&p.scratch, text, problems);
    if (list)
        parse_tokens(&p, list);
    if (!finish_parser(&p))
        return NULL;
    file->has_errors = problems->error_count > earlier_errors || earlier_errors > ERROR_LIMIT;
    return file;
}

static void parse_lone_expression(parser *p, const token *tokens, size_t count, token end)
{
    token opening = {.kind = TOKEN_LONE_EXPRESSION};
    probe_feed(&p->state, TOKEN_LONE_EXPRESSION);
    phrase whole;
    if (!start_phrase(p, tokens, count, end, &whole))
        return;
    phrase_mend(&whole);
    if (whole.fault < whole.count && !phrase_is_broken(&whole))
        phrase_explain(&whole);
    if (phrase_is_broken(&whole) || whole.fault < whole.count)
        return;
    build(p, &opening, 1);
    build(p, whole.tokens, whole.count);
    build(p, &(token){.kind = TOKEN_END_OF_TEXT}, 1);
}

syntax_expression *syntax_parse_expression(arena *memory, token_list *tokens, size_t first, size_t end,
                                           int32_t fps, diagnostics *problems)
{
    span place = token_span(tokens, first);
    place.end = end > first ? tokens->tokens[end - 1].end : place.start;
    syntax_file file = {.source = tokens->source, .fps = fps};
    parser p;
    if (!tokens->engine)
        tokens->engine = engine_create(memory);
    start_parser(&p, memory, &file, tokens->engine, problems);
    parse_lone_expression(&p, tokens->tokens + first, end - first,
                          (token){.start = place.end, .end = place.end, .kind = TOKEN_LINE_END});
    syntax_expression *result = p.tree.lone_expression;
    if (!result)
        result = BUILD(&p.tree, expression, .kind = EXPRESSION_BROKEN, .span = place);
    return finish_parser(&p) ? result : NULL;
}
