// The tokens of charts and scenarios, and the ways in which people misspell them.
#include "syntax/lexer.h"

/*!include:re2c "words.re" */

#define FOUND(class, kind) (lexeme){LEXEME_##class, TOKEN_##kind, offset, (uint32_t)(cursor - first)}
#define TOKEN(kind) FOUND(TOKEN, kind)

lexeme lexer_read(const source *text, uint32_t offset)
{
    const unsigned char *first = (const unsigned char *)text->text;
    const unsigned char *limit = first + text->length;
    const unsigned char *cursor = first + offset;
    const unsigned char *marker = cursor;
    const unsigned char *context = cursor;

    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYLIMIT = limit;
    re2c:define:YYMARKER = marker;
    re2c:define:YYCTXMARKER = context;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    space     = Zs | [\t\v\f\ufeff];
    digits    = [0-9]+;
    fraction  = digits ("." digits)? ([eE] [+-]? digits)?;
    printable = [^\x00-\x08\n-\x1f\x7f];
    curly     = [“”„‟«»];
    single    = ['‘’`];
    inside    = ([^*] | "*"+ [^*/])*;

    $                               { return TOKEN(END_OF_TEXT); }
    "\n"                            { return TOKEN(LINE_END); }
    space+                          { return FOUND(SPACE, NAME); }
    ("//" | "#") [^\n]*             { return FOUND(COMMENT, NAME); }
    "/*" inside "*"+ "/"            { return FOUND(COMMENT, NAME); }

    letter word_part*               { return TOKEN(NAME); }
    ["] (printable \ ["])+ ["]      { return TOKEN(QUOTED); }
    digits                          { return TOKEN(INT); }
    digits / ".."                   { return TOKEN(INT); }
    fraction "%"?                   { return TOKEN(FLOAT); }
    fraction ("ms" | "s")           { return TOKEN(DURATION); }
    digits "f"                      { return TOKEN(DURATION); }

    ";"                             { return TOKEN(SEMICOLON); }
    ","                             { return TOKEN(COMMA); }
    "."                             { return TOKEN(DOT); }
    ".."                            { return TOKEN(DOTS); }
    ":"                             { return TOKEN(COLON); }
    "?"                             { return TOKEN(QUESTION); }
    "->"                            { return TOKEN(ARROW); }
    "{"                             { return TOKEN(OPEN_BRACE); }
    "}"                             { return TOKEN(CLOSE_BRACE); }
    "("                             { return TOKEN(OPEN_PAREN); }
    ")"                             { return TOKEN(CLOSE_PAREN); }
    "="                             { return TOKEN(ASSIGN); }
    "+="                            { return TOKEN(PLUS_ASSIGN); }
    "-="                            { return TOKEN(MINUS_ASSIGN); }
    "+"                             { return TOKEN(PLUS); }
    "-"                             { return TOKEN(MINUS); }
    "*"                             { return TOKEN(STAR); }
    "/"                             { return TOKEN(SLASH); }
    "=="                            { return TOKEN(EQUAL); }
    "!="                            { return TOKEN(NOT_EQUAL); }
    "<"                             { return TOKEN(LESS); }
    "<="                            { return TOKEN(LESS_EQUAL); }
    ">"                             { return TOKEN(GREATER); }
    ">="                            { return TOKEN(GREATER_EQUAL); }
    "&&"                            { return TOKEN(AND); }
    "||"                            { return TOKEN(OR); }
    "!"                             { return TOKEN(NOT); }

    // Mistakes. Each goes on as the token that it seems to mean, so that it causes no second error.

    "/*" inside "*"*                { return FOUND(UNCLOSED_COMMENT, END_OF_TEXT); }
    ["] [^"\n]* ["]                 { return FOUND(BAD_QUOTED_TEXT, QUOTED); }
    (curly | ["]) ([^"\n] \ curly)+ (curly | ["]) | single ([^\n] \ single)+ single
                                    { return FOUND(FOREIGN_QUOTES, QUOTED); }
    ["] ([^"\n{}();,] \ space)*     { return FOUND(UNCLOSED_QUOTE, QUOTED); }

    fraction [fF]                   { return FOUND(FRACTION_OF_FRAME, FLOAT); }
    fraction letter word_part*      { return FOUND(UNKNOWN_UNIT, NAME); }
    "." digits word_part*           { return FOUND(BARE_POINT, FLOAT); }
    digits "." ("ms" | "s" | "f")?  { return FOUND(BARE_POINT, FLOAT); }

    "=>" / " "* [0-9]               { return FOUND(FOREIGN_SIGN, GREATER_EQUAL); }
    "=>" | "==>" | "-->" | "->>" | [–—−] ">" | [→⇒⟶➔]
                                    { return FOUND(FOREIGN_SIGN, ARROW); }
    "==="                           { return FOUND(FOREIGN_SIGN, EQUAL); }
    "!==" | "<>" | "~=" | "≠"       { return FOUND(FOREIGN_SIGN, NOT_EQUAL); }
    "=<" | "≤"                      { return FOUND(FOREIGN_SIGN, LESS_EQUAL); }
    "≥"                             { return FOUND(FOREIGN_SIGN, GREATER_EQUAL); }
    ":=" | "＝"                     { return FOUND(FOREIGN_SIGN, ASSIGN); }
    "&"                             { return FOUND(FOREIGN_SIGN, AND); }
    "|"                             { return FOUND(FOREIGN_SIGN, OR); }
    [‐‑–—−]                         { return FOUND(FOREIGN_SIGN, MINUS); }
    "×"                             { return FOUND(FOREIGN_SIGN, STAR); }
    "÷"                             { return FOUND(FOREIGN_SIGN, SLASH); }
    "..." | "…"                     { return FOUND(FOREIGN_SIGN, DOTS); }
    "::"                            { return FOUND(FOREIGN_SIGN, DOT); }
    [，、]                          { return FOUND(FOREIGN_SIGN, COMMA); }
    [；\u037e]                      { return FOUND(FOREIGN_SIGN, SEMICOLON); }
    "："                            { return FOUND(FOREIGN_SIGN, COLON); }
    "（"                            { return FOUND(FOREIGN_SIGN, OPEN_PAREN); }
    "）"                            { return FOUND(FOREIGN_SIGN, CLOSE_PAREN); }
    "｛"                            { return FOUND(FOREIGN_SIGN, OPEN_BRACE); }
    "｝"                            { return FOUND(FOREIGN_SIGN, CLOSE_BRACE); }

    ("<"{7} | "="{7} | ">"{7}) [^\n]*
                                    { return FOUND(MERGE_CONFLICT, LOST); }
    [^]                             { return FOUND(BAD_CHARACTER, LOST); }
    *                               { return FOUND(BAD_CHARACTER, LOST); }
    */
}
