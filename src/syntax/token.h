// The tokens of charts and scenarios.
#ifndef SYNTAX_TOKEN_H
#define SYNTAX_TOKEN_H

#include "syntax/tree.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each list gives a token's name, here and in the grammar, and what a message calls it.
#define OPEN_TOKENS(X)                    \
    X(END_OF_TEXT, "the end of the file") \
    X(LINE_END, "the end of the line")    \
    X(NAME, "a name")                     \
    X(QUOTED, "a name in quotes")         \
    X(INT, "a whole number")              \
    X(FLOAT, "a number")                  \
    X(DURATION, "a duration")

// clang-format off
#define PUNCTUATION_TOKENS(X) \
    X(SEMICOLON, ";") X(COMMA, ",") X(DOT, ".") X(DOTS, "..") X(COLON, ":") X(QUESTION, "?") \
    X(ARROW, "->") X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") \
    X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") \
    X(SLASH, "/") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") \
    X(GREATER_EQUAL, ">=")

#define RESERVED_TOKENS(X) \
    X(TRUE, "true") X(FALSE, "false") X(AND, "and") X(OR, "or") X(NOT, "not") X(IF, "if") X(ELSE, "else") \
    X(REENTER, "reenter")

// These are names wherever the grammar has no use for the keyword. They are in alphabetical order.
#define KEYWORD_TOKENS(X) \
    X(AFTER, "after") X(AT, "at") X(BLEND, "blend") X(BUFFER, "buffer") X(BY, "by") X(CHANCE, "chance") \
    X(CHART, "chart") X(CLEAR, "clear") X(CLIP, "clip") X(CLIPS, "clips") X(CONST, "const") \
    X(CURVE, "curve") X(DEADZONE, "deadzone") X(DEEP, "deep") X(DONE, "done") X(EASE, "ease") \
    X(EMIT, "emit") X(ENTRY, "entry") X(ENUM, "enum") X(EVENT, "event") X(EVERY, "every") X(EXIT, "exit") \
    X(FACING, "facing") X(FADE, "fade") X(FINAL, "final") X(FPS, "fps") X(FRAME, "frame") \
    X(FRAMES, "frames") X(FREE, "free") X(FROM, "from") X(GROUP, "group") X(HISTORY, "history") \
    X(HYSTERESIS, "hysteresis") X(IMPORT, "import") X(INITIAL, "initial") X(INPUT, "input") \
    X(LAYER, "layer") X(LET, "let") X(LOCK, "lock") X(LOOP, "loop") X(MARKER, "marker") X(NEVER, "never") \
    X(ON, "on") X(ONCE, "once") X(PACE, "pace") X(PARALLEL, "parallel") X(PINGPONG, "pingpong") \
    X(PLAY, "play") X(PREDICATE, "predicate") X(RAISE, "raise") X(REGION, "region") X(RESTART, "restart") \
    X(ROOT, "root") X(SCORE, "score") X(SECTORS, "sectors") X(SIGNAL, "signal") X(SMOOTH, "smooth") \
    X(SPEED, "speed") X(START, "start") X(STATE, "state") X(STOP, "stop") X(STRIDE, "stride") \
    X(SYNC, "sync") X(TEMPLATE, "template") X(TIMER, "timer") X(TRAVEL, "travel") X(USE, "use") \
    X(VAR, "var") X(WEIGHT, "weight") X(WHEN, "when") X(WINDOW, "window")
// clang-format on

// No text has these. They tell the grammar what is to be parsed, or stand in for a statement with an error.
#define STAND_IN_TOKENS(X) X(LONE_EXPRESSION, "") X(LOST, "") X(LOST_BEFORE_BODY, "") X(LOST_BEFORE_BLOCK, "")

#define ALL_TOKENS(X) \
    OPEN_TOKENS(X) PUNCTUATION_TOKENS(X) RESERVED_TOKENS(X) KEYWORD_TOKENS(X) STAND_IN_TOKENS(X)

#define TOKEN_ENUMERATOR(name, text) TOKEN_##name,
typedef enum { ALL_TOKENS(TOKEN_ENUMERATOR) TOKEN_KIND_COUNT } token_kind;
#undef TOKEN_ENUMERATOR

#define FIRST_WORD_TOKEN TOKEN_TRUE
#define FIRST_KEYWORD_TOKEN TOKEN_AFTER
#define LAST_KEYWORD_TOKEN TOKEN_WINDOW

typedef struct token {
    uint32_t start, end;
    uint8_t kind;   // a token_kind
    bool is_broken; // it is misspelt, and reported already; `kind` is what it seems to mean
    bool starts_line;
    bool is_matched; // it is a `(` that has its `)`
} token;

// The tokens of a text, without its spaces and comments. The last is the only TOKEN_END_OF_TEXT.
typedef struct token_list {
    const source *source;
    token *tokens;
    size_t count;
    syntax_comment *comments;
    struct yyParser *engine; // kept by syntax_parse_expression, which a scenario calls for most lines
} token_list;

// Whether a token can be a name: a plain one, a quoted one, or a keyword that is not reserved.
bool token_is_name(token_kind kind);

// Whether it is a keyword or a reserved word.
bool token_is_keyword(token_kind kind);

// Whether it stands between two operands, `?` and `:` aside.
bool token_is_binary_operator(token_kind kind);

// Whether it is a `;`, a brace, or the end of a line or of the text.
bool token_ends_phrase(token_kind kind);

// Whether it is a word that the name of a new state or history follows.
bool token_declares_state(token_kind kind);

// The text inside a quoted name, or the whole of any other token.
span token_content(const source *text, token whole);

// The keyword or reserved word that is spelt so, or TOKEN_NAME.
token_kind token_find_word(const char *word, size_t length);

// Whether a token is written exactly so. A quoted name matches only with its quotes.
bool token_is(const token_list *list, size_t index, const char *spelling);

span token_span(const token_list *list, size_t index);

// The name that a token stands for, without its quotes; for any other token, its text. NULL when memory has
// run out.
char *token_text(arena *memory, const token_list *list, size_t index);

// How a fixed token is spelt (`->`), or else what it is ("a duration").
const char *token_kind_text(token_kind kind);

#endif
