// Finds the next piece of a text. The rules are in grammar/lexer.re.
#ifndef SYNTAX_LEXER_H
#define SYNTAX_LEXER_H

#include "base/diagnostics.h"
#include "syntax/token.h"

typedef enum {
    LEXEME_TOKEN,
    LEXEME_SPACE,
    LEXEME_COMMENT,
    // The rest are mistakes.
    LEXEME_UNCLOSED_COMMENT,
    LEXEME_UNCLOSED_QUOTE,
    LEXEME_FOREIGN_QUOTES,
    LEXEME_BAD_QUOTED_TEXT,
    LEXEME_FOREIGN_SIGN,
    LEXEME_FRACTION_OF_FRAME,
    LEXEME_BARE_POINT,
    LEXEME_UNKNOWN_UNIT,
    LEXEME_MERGE_CONFLICT,
    LEXEME_BAD_CHARACTER,
} lexeme_class;

typedef struct lexeme {
    lexeme_class class;
    token_kind kind; // for a mistake, the token that seems to be meant
    uint32_t start, end;
} lexeme;

// Reads what starts at `offset`. Every word is a TOKEN_NAME here.
lexeme lexer_read(const source *text, uint32_t offset);

// Says what is wrong with a lexeme that is a mistake.
void lexer_report(const source *text, lexeme mistake, diagnostics *problems);

// The unit, "ms", "s" or "f", that a word such as `seconds` stands for, or NULL.
const char *lexer_unit_meant(const char *word, size_t length);

#endif
