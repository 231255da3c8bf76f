// Keeps the text of a file, and converts between offsets and lines and columns.
#include "base/source.h"

#include "base/utf8.h"

#include <string.h>

enum { MILESTONE_SPACING = 128 };

// Turns each line end into a LF, and returns what the first one was.
static const char *unify_line_ends(char *text, size_t *length)
{
    const char *first_return = memchr(text, '\r', *length);
    if (!first_return)
        return "\n";
    size_t kept = (size_t)(first_return - text);
    const char *first = memchr(text, '\n', kept) ? "\n" : first_return[1] == '\n' ? "\r\n" : "\r";
    for (size_t at = kept; at < *length; at++) {
        char byte = text[at];
        at += byte == '\r' && text[at + 1] == '\n';
        text[kept++] = (char)(byte == '\r' ? '\n' : byte);
    }
    text[ *length = kept] = '\0';
    return first;
}

static void advance(position *place, char byte)
{
    if (byte == '\n') {
        *place = (position){place->line + 1, 1, 1};
    } else if (!utf8_continues(byte)) {
        place->column++;
        place->utf16_column += (unsigned char)byte >= 0xf0 ? 2 : 1;
    }
}

// The same as advancing over each byte up to the next milestone, in a loop that compilers vectorise.
static position next_milestone(position place, const char *text)
{
    uint8_t line_ends = 0, all_bits = 0;
    for (size_t at = 0; at < MILESTONE_SPACING; at++) {
        line_ends = (uint8_t)(line_ends + (text[at] == '\n'));
        all_bits |= (uint8_t)text[at];
    }
    uint32_t rest = line_ends ? 0 : MILESTONE_SPACING;
    while (line_ends && text[MILESTONE_SPACING - 1 - rest] != '\n')
        rest++;
    if (line_ends)
        place = (position){place.line + line_ends, 1, 1};
    if (all_bits < 0x80)
        return (position){place.line, place.column + rest, place.utf16_column + rest};
    for (; rest; rest--)
        advance(&place, text[MILESTONE_SPACING - rest]);
    return place;
}

static const position *find_milestones(arena *memory, const source *file)
{
    size_t count = file->length / MILESTONE_SPACING + 1;
    position *milestones = ARENA_ARRAY(memory, position, count);
    for (size_t i = 0; milestones && i < count; i++)
        milestones[i] = i ? next_milestone(milestones[i - 1], file->text + (i - 1) * MILESTONE_SPACING)
                          : (position){1, 1, 1};
    return milestones;
}

source *source_create(arena *memory, const char *path, const void *bytes, size_t size)
{
    size_t skipped = utf8_bom_length(bytes, size), length = size - skipped;
    source *file = ARENA_NEW(memory, source);
    char *text = arena_copy(memory, length ? (const char *)bytes + skipped : "", length);
    if (!file || !text)
        return NULL;
    file->has_bom = skipped > 0;
    file->line_end = unify_line_ends(text, &length);
    file->path = arena_string(memory, path);
    file->text = text;
    file->length = (uint32_t)length;
    file->milestones = find_milestones(memory, file);
    return memory->failed ? NULL : file;
}

position source_position(const source *file, uint32_t offset)
{
    offset = offset < file->length ? offset : file->length;
    position place = file->milestones[offset / MILESTONE_SPACING];
    for (uint32_t at = offset - offset % MILESTONE_SPACING; at < offset; at++)
        advance(&place, file->text[at]);
    return place;
}

position span_position(span place)
{
    return place.source ? source_position(place.source, place.start) : (position){0};
}

static bool is_before(position place, uint32_t line, uint32_t column, bool utf16)
{
    return place.line != line ? place.line < line : (utf16 ? place.utf16_column : place.column) < column;
}

static uint32_t find_offset(const source *file, uint32_t line, uint32_t column, bool utf16)
{
    uint32_t low = 0;
    for (uint32_t high = file->length / MILESTONE_SPACING; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (is_before(file->milestones[middle], line, column, utf16))
            low = middle;
        else
            high = middle - 1;
    }
    position place = file->milestones[low];
    uint32_t at = low * MILESTONE_SPACING;
    for (; at < file->length; at++) {
        char byte = file->text[at];
        bool reached = !is_before(place, line, column, utf16) || (place.line == line && byte == '\n');
        if (reached && !utf8_continues(byte))
            break;
        advance(&place, byte);
    }
    return at;
}

uint32_t source_offset(const source *file, uint32_t line, uint32_t column)
{
    return find_offset(file, line, column, false);
}

uint32_t source_offset_utf16(const source *file, uint32_t line, uint32_t utf16_column)
{
    return find_offset(file, line, utf16_column, true);
}
