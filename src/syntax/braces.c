// Finds the brace that lacks its partner. Counting tells only that there is one; the indentation tells which.
#include "syntax/braces.h"

#include "base/utf8.h"

enum { TAB_WIDTH = 4 };

typedef struct opener {
    token brace;
    uint32_t indent; // of the line on which its statement starts
    uint32_t line;
    bool is_laid_out; // so the end of its body can be seen from the indentation
} opener;

typedef struct balancer {
    arena *memory;
    const token_list *list;
    diagnostics *problems;
    ARRAY(token) mended;
    ARRAY(opener) open;
    size_t unclosed, unopened; // how many are still to be found
    size_t settled;            // the mended tokens before this one stay as they are
    uint32_t line, indent;     // the line counts statements' lines only
    uint32_t next_indent;
    bool next_line_closes;
} balancer;

static void count_faults(balancer *b)
{
    for (size_t i = 0; i < b->list->count; i++) {
        token_kind kind = b->list->tokens[i].kind;
        if (kind == TOKEN_OPEN_BRACE)
            b->unclosed++;
        else if (kind == TOKEN_CLOSE_BRACE && b->unclosed)
            b->unclosed--;
        else if (kind == TOKEN_CLOSE_BRACE)
            b->unopened++;
    }
}

static uint32_t indent_of(const balancer *b, token first)
{
    const char *text = b->list->source->text;
    uint32_t width = 0;
    for (uint32_t at = first.start; first.kind != TOKEN_END_OF_TEXT && at > 0 && text[at - 1] != '\n'; at--)
        width += text[at - 1] == '\t' ? TAB_WIDTH : !utf8_continues(text[at - 1]);
    return width;
}

static opener *innermost(const balancer *b)
{
    return b->open.count ? &b->open.items[b->open.count - 1] : NULL;
}

static span place_of(const balancer *b, token t)
{
    return (span){b->list->source, t.start, t.end};
}

static void add(balancer *b, token next)
{
    ARRAY_APPEND(b->memory, &b->mended, next);
}

static void close_innermost(balancer *b, token next)
{
    // An unclosed comment may have swallowed the brace, and is reported already.
    if (!b->list->tokens[b->list->count - 1].is_broken) {
        diagnostic *error = diagnostics_error(b->problems, CODE_UNCLOSED, place_of(b, innermost(b)->brace),
                                              "this '{' is never closed");
        if (next.kind == TOKEN_END_OF_TEXT)
            diagnostic_help(b->problems, error, "add its '}' before the end of the file");
        else
            diagnostic_help(b->problems, error, "by the indentation, its '}' belongs before line %u",
                            span_position(place_of(b, next)).line);
    }
    uint32_t end = b->mended.items[b->mended.count - 1].start;
    add(b, (token){.start = end, .end = end, .kind = TOKEN_CLOSE_BRACE});
    b->open.count--;
    b->unclosed -= b->unclosed > 0;
    b->settled = b->mended.count;
}

static bool is_outside(const balancer *b, const opener *body, token first)
{
    if (b->indent != body->indent)
        return b->indent < body->indent;
    return body->is_laid_out && first.kind != TOKEN_CLOSE_BRACE;
}

static void start_line(balancer *b, size_t index)
{
    const token *tokens = b->list->tokens;
    b->line++;
    b->indent = indent_of(b, tokens[index]);
    while (b->unclosed && b->open.count && is_outside(b, innermost(b), tokens[index]))
        close_innermost(b, tokens[index]);
    if (b->open.count && b->indent > innermost(b)->indent)
        innermost(b)->is_laid_out = true;

    size_t end = index;
    while (end + 1 < b->list->count && tokens[end].kind != TOKEN_LINE_END)
        end++;
    token next = tokens[end + 1 < b->list->count ? end + 1 : end];
    b->next_indent = indent_of(b, next);
    b->next_line_closes = next.kind == TOKEN_CLOSE_BRACE;
}

static void open_brace(balancer *b, size_t index)
{
    if (b->unclosed && index > 0 && b->list->tokens[index - 1].kind == TOKEN_OPEN_BRACE) {
        span place = place_of(b, b->list->tokens[index]);
        diagnostic *error =
            diagnostics_error(b->problems, CODE_UNCLOSED, place, "this second '{' is never closed");
        diagnostic_help(b->problems, error, "delete it");
        diagnostic_fix(b->problems, error, place, "");
        b->unclosed--;
        return;
    }
    bool is_laid_out = b->list->tokens[index + 1].kind != TOKEN_LINE_END ||
                       (b->open.count && b->indent > innermost(b)->indent);
    ARRAY_APPEND(b->memory, &b->open, (opener){b->list->tokens[index], b->indent, b->line, is_laid_out});
    add(b, b->list->tokens[index]);
}

static bool is_stray(const balancer *b, token brace)
{
    const opener *body = innermost(b);
    if (!body)
        return true;
    if (!b->unopened || body->line == b->line)
        return false;
    bool is_closed_next = b->next_line_closes && b->next_indent == body->indent;
    return ((brace.starts_line || is_closed_next) && b->indent > body->indent) ||
           b->next_indent > body->indent;
}

// Finds the end of the line that heads the indented lines before a `}`, if it has no brace.
static token *find_missing_opener(const balancer *b)
{
    token *line_end = NULL;
    bool has_indented_lines = false;
    for (size_t i = b->mended.count; i-- > b->settled;) {
        token *current = &b->mended.items[i];
        if (current->kind == TOKEN_LINE_END)
            line_end = current;
        if (!line_end || !current->starts_line || (i && current[-1].kind != TOKEN_LINE_END))
            continue;
        uint32_t indent = indent_of(b, *current);
        if (indent <= b->indent)
            return has_indented_lines && indent == b->indent && !token_ends_phrase(line_end[-1].kind)
                       ? line_end
                       : NULL;
        has_indented_lines = true;
    }
    return NULL;
}

// The missing `{` may belong anywhere in the line so far, so its other faults are not news.
static void doubt_line(balancer *b)
{
    size_t first = b->mended.count;
    while (first > b->settled && b->mended.items[first - 1].kind != TOKEN_LINE_END)
        first--;
    for (size_t i = first; i < b->mended.count; i++)
        b->mended.items[i].is_broken |= b->mended.items[i].kind != TOKEN_QUOTED;
}

static void mend_stray(balancer *b, token brace)
{
    diagnostic *error =
        diagnostics_error(b->problems, CODE_SYNTAX, place_of(b, brace), "this '}' has no '{'");
    token *missing = brace.starts_line ? find_missing_opener(b) : NULL;
    if (missing) {
        span place = {b->list->source, missing[-1].end, missing[-1].end};
        diagnostic_help(b->problems, error, "by the indentation, one belongs at the end of line %u",
                        span_position(place).line);
        diagnostic_fix(b->problems, error, place, " {");
        missing->kind = TOKEN_OPEN_BRACE;
    } else {
        diagnostic_help(b->problems, error, "delete it, or add the '{'");
        brace.kind = TOKEN_SEMICOLON;
        doubt_line(b);
    }
    add(b, brace);
    b->unopened -= b->unopened > 0;
    b->settled = b->mended.count;
}

static void take_token(balancer *b, size_t index)
{
    token current = b->list->tokens[index];
    if (current.kind == TOKEN_END_OF_TEXT) {
        while (b->open.count)
            close_innermost(b, current);
    } else if (index == 0 || b->list->tokens[index - 1].kind == TOKEN_LINE_END) {
        start_line(b, index);
    }
    if (current.kind == TOKEN_OPEN_BRACE) {
        open_brace(b, index);
    } else if (current.kind == TOKEN_CLOSE_BRACE && is_stray(b, current)) {
        mend_stray(b, current);
    } else {
        b->open.count -= current.kind == TOKEN_CLOSE_BRACE;
        add(b, current);
    }
}

void balance_braces(arena *memory, token_list *list, diagnostics *problems)
{
    balancer b = {.memory = memory, .list = list, .problems = problems};
    count_faults(&b);
    if (!b.unclosed && !b.unopened)
        return;
    for (size_t i = 0; i < list->count && !memory->failed; i++)
        take_token(&b, i);
    if (memory->failed)
        return;
    list->tokens = b.mended.items;
    list->count = b.mended.count;
}
