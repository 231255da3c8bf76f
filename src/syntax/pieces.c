// Asks the grammar what part each token plays, since `speed -1` and `speed - 1` differ in nothing else.
#include "syntax/pieces.h"

#include "base/number.h"
#include "syntax/automaton.h"

enum { MOST_BREAKS = 2 };

typedef struct cutter {
    arena *memory;
    const token_list *list;
    piece_list pieces;
    probe state;
    const syntax_comment *comment;
    uint32_t offset; // the text before it is cut
    uint8_t breaks;
    size_t first_comment; // of those since the last token; the count if there are none
    size_t parentheses;
    bool in_list; // of members or nodes, which commas separate
    bool in_statement, follows_statement, follows_name;
} cutter;

static void pass(cutter *c, uint32_t start, uint32_t end)
{
    for (; c->offset < start; c->offset++) {
        if (c->list->source->text[c->offset] == '\n' && c->breaks < MOST_BREAKS)
            c->breaks++;
    }
    c->offset = end;
}

static void add(cutter *c, piece next)
{
    pass(c, next.start, next.end);
    next.breaks = c->breaks;
    c->breaks = 0;
    ARRAY_APPEND(c->memory, &c->pieces, next);
}

static void add_comments_before(cutter *c, uint32_t offset)
{
    const char *text = c->list->source->text;
    for (; c->comment && c->comment->span.start < offset; c->comment = c->comment->next) {
        span place = c->comment->span;
        bool is_block = text[place.start] == '/' && text[place.start + 1] == '*';
        while (text[place.end - 1] == ' ' || text[place.end - 1] == '\t')
            place.end--;
        add(c, (piece){.start = place.start,
                       .end = place.end,
                       .kind = is_block ? PIECE_BLOCK_COMMENT : PIECE_LINE_COMMENT});
    }
}

static bool is_separator(const cutter *c, token_kind kind)
{
    return kind == TOKEN_LINE_END || kind == TOKEN_SEMICOLON ||
           (kind == TOKEN_COMMA && c->in_list && !c->parentheses);
}

static bool hugs_left(const cutter *c, token_kind kind)
{
    if (kind == TOKEN_COLON)
        return !probe_expects(&c->state, TOKEN_OR);
    if (kind == TOKEN_OPEN_PAREN)
        return c->follows_name && !probe_expects(&c->state, TOKEN_INT);
    return kind == TOKEN_COMMA || kind == TOKEN_CLOSE_PAREN || kind == TOKEN_DOT || kind == TOKEN_DOTS;
}

static bool hugs_right(const cutter *c, token current)
{
    // A space would hide what may be a mistake, and silence the warning about it.
    if (current.kind == TOKEN_COMMA)
        return !c->parentheses && number_has_decimal_comma(c->list->source->text, current.start);
    if (current.kind == TOKEN_MINUS)
        return probe_expects(&c->state, TOKEN_INT);
    return current.kind == TOKEN_OPEN_PAREN || current.kind == TOKEN_DOT || current.kind == TOKEN_DOTS ||
           (current.kind == TOKEN_NOT && c->list->source->text[current.start] == '!');
}

static piece_kind kind_of(const cutter *c, token_kind kind)
{
    if (kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE)
        return kind == TOKEN_OPEN_BRACE ? PIECE_OPEN : PIECE_CLOSE;
    // A blend's `else` is an option like any other.
    return kind == TOKEN_ELSE && !c->in_statement ? PIECE_ELSE : PIECE_WORD;
}

static void add_token(cutter *c, token current)
{
    piece next = {current.start, current.end, (uint8_t)kind_of(c, current.kind),
                  .hugs_left = hugs_left(c, current.kind), .hugs_right = hugs_right(c, current)};
    next.is_continuation = c->in_statement && next.kind == PIECE_WORD;
    if (next.kind == PIECE_WORD && !c->in_statement && c->follows_statement)
        c->pieces.items[c->first_comment - 1].separator = c->in_list ? ',' : ';';
    for (size_t i = c->first_comment; i < c->pieces.count; i++)
        c->pieces.items[i].is_continuation = next.is_continuation;
    add(c, next);
    c->first_comment = c->pieces.count;
    c->in_statement = next.kind == PIECE_WORD || next.kind == PIECE_ELSE;
    c->follows_statement = next.kind != PIECE_OPEN;
}

static void follow_grammar(cutter *c, token_kind kind)
{
    probe_answer answer = probe_feed(&c->state, kind);
    c->follows_name = kind == TOKEN_NAME || kind == TOKEN_QUOTED || answer == PROBE_TOOK_AS_NAME;
    c->parentheses += kind == TOKEN_OPEN_PAREN;
    c->parentheses -= kind == TOKEN_CLOSE_PAREN;
    if (kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE)
        c->in_list = kind == TOKEN_OPEN_BRACE && probe_find_context(&c->state) == CONTEXT_LIST;
}

piece_list pieces_of(arena *memory, const token_list *list)
{
    cutter c = {.memory = memory, .list = list, .comment = list->comments};
    probe_start(&c.state);
    for (size_t i = 0; i + 1 < list->count && !memory->failed; i++) {
        token current = list->tokens[i];
        add_comments_before(&c, current.start);
        if (is_separator(&c, current.kind))
            c.in_statement = false;
        else
            add_token(&c, current);
        follow_grammar(&c, current.kind);
    }
    add_comments_before(&c, list->source->length);
    return c.pieces;
}
