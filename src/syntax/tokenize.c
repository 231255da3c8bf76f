// Turns a text into tokens, and leaves out the line ends that do not count.
#include "syntax/lexer.h"
#include "syntax/parse.h"

typedef struct tokenizer {
    arena *memory;
    const source *text;
    diagnostics *problems;
    ARRAY(token) tokens;
    syntax_comment **next_comment;
    bool line_is_garbled; // further mistakes on this line may come from the first
} tokenizer;

static bool is_at_line_start(const tokenizer *t)
{
    return !t->tokens.count || t->tokens.items[t->tokens.count - 1].kind == TOKEN_LINE_END;
}

static void add_comment(tokenizer *t, lexeme found)
{
    syntax_comment *comment = ARENA_NEW(t->memory, syntax_comment);
    if (!comment)
        return;
    *comment = (syntax_comment){NULL, {t->text, found.start, found.end}, !is_at_line_start(t)};
    *t->next_comment = comment;
    t->next_comment = &comment->next;
}

static void add_token(tokenizer *t, lexeme found)
{
    bool starts_line = is_at_line_start(t);
    if (found.kind == TOKEN_LINE_END) {
        t->line_is_garbled = false;
        if (starts_line)
            return;
    }
    bool is_broken = found.class != LEXEME_TOKEN;
    if (is_broken && (!t->line_is_garbled || found.class == LEXEME_UNCLOSED_COMMENT))
        lexer_report(t->text, found, t->problems);
    if (found.class == LEXEME_BAD_CHARACTER || found.class == LEXEME_UNCLOSED_QUOTE)
        t->line_is_garbled = true;
    if (found.kind == TOKEN_NAME)
        found.kind = token_find_word(t->text->text + found.start, found.end - found.start);
    ARRAY_APPEND(t->memory, &t->tokens,
                 (token){found.start, found.end, (uint8_t)found.kind, is_broken, starts_line, false});
}

static void read_tokens(tokenizer *t)
{
    lexeme found = {.kind = TOKEN_NAME};
    while (found.kind != TOKEN_END_OF_TEXT && !t->memory->failed) {
        found = lexer_read(t->text, found.end);
        if (found.class == LEXEME_COMMENT)
            add_comment(t, found);
        else if (found.class != LEXEME_SPACE)
            add_token(t, found);
    }
}

// Marks each `(` that has no `)` before the next brace, so that it does not swallow the lines after it.
static void find_unclosed_parentheses(tokenizer *t)
{
    size_t closers = 0;
    bool is_reported = t->tokens.items[t->tokens.count - 1].is_broken;
    for (size_t i = t->tokens.count; i-- > 0;) {
        token *current = &t->tokens.items[i];
        if (current->kind == TOKEN_OPEN_BRACE || current->kind == TOKEN_CLOSE_BRACE) {
            closers = 0;
        } else if (current->kind == TOKEN_LINE_END) {
            is_reported = false;
        } else if (current->kind == TOKEN_CLOSE_PAREN) {
            closers++;
        } else if (current->kind == TOKEN_OPEN_PAREN && closers) {
            closers--;
            current->is_matched = true;
        } else if (current->kind == TOKEN_OPEN_PAREN) {
            current->is_broken = true;
            if (!is_reported) {
                span place = {t->text, current->start, current->end};
                diagnostic *error =
                    diagnostics_error(t->problems, CODE_UNCLOSED, place, "this '(' is never closed");
                diagnostic_help(t->problems, error, "add its ')'");
            }
            is_reported = true;
        }
    }
}

static bool is_assignment(token_kind kind)
{
    return kind == TOKEN_ASSIGN || kind == TOKEN_PLUS_ASSIGN || kind == TOKEN_MINUS_ASSIGN;
}

static bool joins_previous_line(token_kind kind)
{
    return kind == TOKEN_OPEN_BRACE || kind == TOKEN_ELSE || kind == TOKEN_ARROW || kind == TOKEN_AND ||
           kind == TOKEN_OR || kind == TOKEN_QUESTION || kind == TOKEN_COLON;
}

static bool joins_next_line(token_kind kind)
{
    return kind == TOKEN_COMMA || kind == TOKEN_ARROW || kind == TOKEN_QUESTION || kind == TOKEN_COLON ||
           kind == TOKEN_DOTS || is_assignment(kind) || token_is_binary_operator(kind);
}

// The two places where only what follows tells a keyword from a name.
static bool is_name_before(const token *word)
{
    token_kind kind = word->kind, next = word[1].kind;
    if (kind == TOKEN_FRAME && next == TOKEN_MINUS) // `frame -1`, but not `frame - 1` or `frame-1`
        return word[2].kind != TOKEN_INT || word[1].end != word[2].start || word->end == word[1].start;
    if (kind == TOKEN_FRAME)
        return next != TOKEN_INT;
    return kind != TOKEN_QUOTED && token_is_name(kind) && is_assignment(next);
}

static void filter_tokens(tokenizer *t)
{
    token *tokens = t->tokens.items;
    size_t kept = 0;
    size_t depth = 0;
    for (size_t i = 0; i + 1 < t->tokens.count; i++) {
        token current = tokens[i];
        token_kind next = tokens[i + 1].kind;
        depth += current.is_matched;
        depth -= depth && current.kind == TOKEN_CLOSE_PAREN;
        if (current.kind == TOKEN_LINE_END &&
            (depth || joins_next_line(tokens[kept - 1].kind) || joins_previous_line(next)))
            continue;
        if (is_name_before(&tokens[i]))
            current.kind = TOKEN_NAME;
        tokens[kept++] = current;
    }
    tokens[kept] = tokens[t->tokens.count - 1];
    t->tokens.count = kept + 1;
}

token_list *syntax_tokenize(arena *memory, const source *text, diagnostics *problems)
{
    token_list *list = ARENA_NEW(memory, token_list);
    if (!list)
        return NULL;
    tokenizer t = {.memory = memory, .text = text, .problems = problems, .next_comment = &list->comments};
    read_tokens(&t);
    if (memory->failed || !t.tokens.items)
        return NULL;
    find_unclosed_parentheses(&t);
    filter_tokens(&t);
    list->source = text;
    list->tokens = t.tokens.items;
    list->count = t.tokens.count;
    return list;
}
