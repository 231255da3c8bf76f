// Decides where lines break and how far they are indented.
#include "syntax/format.h"

#include "base/utf8.h"
#include "syntax/parse.h"
#include "syntax/pieces.h"

#include <string.h>

enum {
    INDENT = 2,
    CONTINUATION_INDENT = 4,
    MOST_PADDING = 32, // before a comment, to line it up with its neighbours
};

// A comment that follows code on its line.
typedef struct remark {
    size_t offset, line, column;
} remark;

typedef struct layout {
    const char *text;
    piece_list pieces;
    buffer out;
    size_t line, column, depth;
    bool line_has_code;
    bool follows_tall_braces;
    ARRAY(remark) remarks;
} layout;

static bool is_spaced(const piece *next)
{
    const piece *previous = next - 1;
    return !previous->hugs_right && !next->hugs_left &&
           !(previous->kind == PIECE_OPEN && next->kind == PIECE_CLOSE);
}

static size_t column_after(const layout *l, const piece *p, size_t column)
{
    for (uint32_t at = p->start; at < p->end; at++)
        column = l->text[at] == '\n' ? 0 : column + !utf8_continues(l->text[at]);
    return column;
}

static void put_char(layout *l, char character)
{
    buffer_add_char(&l->out, character);
    l->column++;
}

static void put(layout *l, const piece *p)
{
    buffer_add_bytes(&l->out, l->text + p->start, p->end - p->start);
    l->column = column_after(l, p, l->column);
    l->line_has_code |= !piece_is_comment(p);
}

// If the braces that open here are to stay on one line, gives the closer.
static const piece *find_short_end(const layout *l, const piece *opener)
{
    if (opener[1].kind == PIECE_CLOSE)
        return opener + 1;
    size_t column = l->column;
    size_t depth = 1;
    for (const piece *p = opener + 1;; p++) {
        column = column_after(l, p, column + is_spaced(p) + (p[-1].separator != 0));
        if (p->breaks || column > FORMAT_WIDTH || memchr(l->text + p->start, '\n', p->end - p->start))
            return NULL;
        depth += p->kind == PIECE_OPEN;
        depth -= p->kind == PIECE_CLOSE;
        if (depth == 0)
            return p;
    }
}

static void put_short_braces(layout *l, const piece *opener, const piece *closer)
{
    for (const piece *p = opener + 1; p <= closer; p++) {
        if (p[-1].separator)
            put_char(l, p[-1].separator);
        if (is_spaced(p))
            put_char(l, ' ');
        put(l, p);
    }
}

static bool starts_line(const layout *l, const piece *p)
{
    if (p->kind == PIECE_CLOSE || (p->breaks && piece_is_comment(p - 1)))
        return true;
    if (p->kind == PIECE_OPEN || (p->kind == PIECE_ELSE && l->follows_tall_braces))
        return false;
    if (p->kind == PIECE_WORD && !p->is_continuation)
        return l->line_has_code;
    return p->breaks > 0;
}

static void break_line(layout *l, const piece *p)
{
    bool may_follow_blank =
        !p->is_continuation && (p->kind == PIECE_WORD || piece_is_comment(p)) && p[-1].kind != PIECE_OPEN;
    size_t breaks = may_follow_blank && p->breaks > 1 ? 2 : 1;
    buffer_add_repeated(&l->out, '\n', breaks);
    l->line += breaks;
    l->column = l->depth * INDENT + (p->is_continuation ? CONTINUATION_INDENT : 0);
    buffer_add_repeated(&l->out, ' ', l->column);
    l->line_has_code = false;
}

static void move_to(layout *l, const piece *p)
{
    if (starts_line(l, p)) {
        break_line(l, p);
    } else if (p->kind == PIECE_LINE_COMMENT) {
        put_char(l, ' ');
        ARRAY_APPEND(l->out.memory, &l->remarks, (remark){l->out.length, l->line, l->column});
    } else if (is_spaced(p)) {
        put_char(l, ' ');
    }
}

static void lay_out(layout *l)
{
    for (size_t i = 0; i < l->pieces.count && l->out.length <= SOURCE_SIZE_LIMIT; i++) {
        const piece *p = &l->pieces.items[i];
        l->depth -= p->kind == PIECE_CLOSE;
        if (i > 0)
            move_to(l, p);
        put(l, p);
        l->follows_tall_braces = p->kind == PIECE_CLOSE;
        const piece *closer = p->kind == PIECE_OPEN ? find_short_end(l, p) : NULL;
        if (closer) {
            put_short_braces(l, p, closer);
            i += (size_t)(closer - p);
        }
        l->depth += p->kind == PIECE_OPEN && !closer;
    }
    if (l->pieces.count)
        put_char(l, '\n');
}

// Finds the end of the run of remarks on neighbouring lines that starts at `first`, and their common column.
static size_t find_run(const layout *l, size_t first, size_t *column)
{
    const remark *remarks = l->remarks.items;
    size_t least = *column = remarks[first].column;
    size_t end = first + 1;
    for (; end < l->remarks.count && remarks[end].line == remarks[end - 1].line + 1; end++) {
        size_t next = remarks[end].column;
        if (next > least + MOST_PADDING || next + MOST_PADDING < *column)
            break;
        least = next < least ? next : least;
        *column = next > *column ? next : *column;
    }
    return end;
}

static void copy_with_remarks_aligned(buffer *out, const layout *l)
{
    const char *text = buffer_text(&l->out);
    size_t copied = 0;
    for (size_t i = 0, run_end = 0, column = 0; i < l->remarks.count; i++) {
        if (i == run_end)
            run_end = find_run(l, i, &column);
        remark next = l->remarks.items[i];
        buffer_add_bytes(out, text + copied, next.offset - copied);
        buffer_add_repeated(out, ' ', column - next.column);
        copied = next.offset;
    }
    buffer_add_bytes(out, text + copied, l->out.length - copied);
}

static bool format_in(arena *scratch, buffer *out, const source *text, diagnostics *problems)
{
    const syntax_file *tree = syntax_parse_file(scratch, text, problems);
    if (!tree || tree->has_errors)
        return false;
    arena_free(scratch);
    const token_list *tokens = syntax_tokenize(scratch, text, problems);
    if (!tokens)
        return false;
    layout l = {.text = text->text, .pieces = pieces_of(scratch, tokens), .out = {.memory = scratch}};
    if (scratch->failed)
        return false;
    lay_out(&l);
    size_t earlier = out->length;
    copy_with_remarks_aligned(out, &l);
    if (out->length - earlier <= SOURCE_SIZE_LIMIT)
        return true;
    diagnostics_error(problems, CODE_LIMIT, (span){text, 0, 0},
                      "laid out, this file would be larger than the limit of %d MiB",
                      SOURCE_SIZE_LIMIT >> 20);
    return false;
}

bool syntax_format(buffer *out, const source *text, diagnostics *problems)
{
    arena scratch = arena_like(out->memory);
    bool is_formatted = format_in(&scratch, out, text, problems);
    arena_close(&scratch, out->memory);
    return is_formatted && !out->memory->failed;
}
