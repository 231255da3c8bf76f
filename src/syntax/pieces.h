// A file as the formatter sees it: its tokens and comments in one list, without separators.
#ifndef SYNTAX_PIECES_H
#define SYNTAX_PIECES_H

#include "base/array.h"
#include "syntax/token.h"

typedef enum {
    PIECE_WORD,
    PIECE_ELSE,
    PIECE_OPEN,
    PIECE_CLOSE,
    PIECE_LINE_COMMENT,
    PIECE_BLOCK_COMMENT
} piece_kind;

typedef struct piece {
    uint32_t start, end;
    uint8_t kind;         // a piece_kind
    uint8_t breaks;       // line ends before it, up to two
    char separator;       // `;` or `,` if it ends a statement that is not the last in its braces
    bool is_continuation; // it lies within a statement
    bool hugs_left, hugs_right;
} piece;

typedef ARRAY(piece) piece_list;

// The tokens must parse.
piece_list pieces_of(arena *memory, const token_list *list);

static inline bool piece_is_comment(const piece *p)
{
    return p->kind == PIECE_LINE_COMMENT || p->kind == PIECE_BLOCK_COMMENT;
}

#endif
