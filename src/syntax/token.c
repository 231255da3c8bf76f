// Answers questions about single tokens.
#include "syntax/token.h"

#include "base/utf8.h"

#include <string.h>

#define AS_TEXT(name, text) text,
static const char *const kind_texts[] = {ALL_TOKENS(AS_TEXT)};

const char *token_kind_text(token_kind kind)
{
    return kind_texts[kind];
}

bool token_is_name(token_kind kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_QUOTED ||
           (kind >= FIRST_KEYWORD_TOKEN && kind <= LAST_KEYWORD_TOKEN);
}

bool token_is_keyword(token_kind kind)
{
    return kind >= FIRST_WORD_TOKEN && kind <= LAST_KEYWORD_TOKEN;
}

bool token_is_binary_operator(token_kind kind)
{
    return (kind >= TOKEN_PLUS && kind <= TOKEN_GREATER_EQUAL) || kind == TOKEN_AND || kind == TOKEN_OR;
}

bool token_ends_phrase(token_kind kind)
{
    return kind == TOKEN_END_OF_TEXT || kind == TOKEN_LINE_END || kind == TOKEN_SEMICOLON ||
           kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE;
}

bool token_declares_state(token_kind kind)
{
    return kind == TOKEN_STATE || kind == TOKEN_REGION || kind == TOKEN_LAYER || kind == TOKEN_PARALLEL ||
           kind == TOKEN_FINAL || kind == TOKEN_HISTORY;
}

static int compare_word(const char *word, size_t length, token_kind kind)
{
    const char *known = kind_texts[kind];
    int order = word[0] != known[0] ? (unsigned char)word[0] - known[0] : strncmp(word, known, length);
    return order ? order : -(known[length] != '\0');
}

token_kind token_find_word(const char *word, size_t length)
{
    if (length < strlen("on") || word[0] < 'a' || word[0] > 'z')
        return TOKEN_NAME;
    for (token_kind low = FIRST_KEYWORD_TOKEN, high = LAST_KEYWORD_TOKEN + 1; low < high;) {
        token_kind middle = (low + high) / 2;
        int order = compare_word(word, length, middle);
        if (order == 0)
            return middle;
        if (order > 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (token_kind kind = FIRST_WORD_TOKEN; kind < FIRST_KEYWORD_TOKEN; kind++) {
        if (compare_word(word, length, kind) == 0)
            return kind;
    }
    return TOKEN_NAME;
}

span token_content(const source *text, token whole)
{
    span content = {text, whole.start, whole.end};
    if (whole.kind != TOKEN_QUOTED)
        return content;
    // A broken name may have quotes of several bytes, or lack the second.
    uint32_t opener = 0;
    content.start += (uint32_t)utf8_decode(text->text + whole.start, whole.end - whole.start, &opener);
    uint32_t last = whole.end - 1;
    while (utf8_continues(text->text[last]))
        last--;
    bool is_closed = opener != '"' || text->text[last] == '"' || last + 1 < whole.end;
    if (is_closed && last >= content.start)
        content.end = last;
    return content;
}

bool token_is(const token_list *list, size_t index, const char *spelling)
{
    token candidate = list->tokens[index];
    size_t length = candidate.end - candidate.start;
    return strlen(spelling) == length && memcmp(list->source->text + candidate.start, spelling, length) == 0;
}

span token_span(const token_list *list, size_t index)
{
    return (span){list->source, list->tokens[index].start, list->tokens[index].end};
}

char *token_text(arena *memory, const token_list *list, size_t index)
{
    span content = token_content(list->source, list->tokens[index]);
    return arena_copy(memory, list->source->text + content.start, content.end - content.start);
}
