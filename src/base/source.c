// Decodes source text, and converts between offsets and lines and columns.
#include "base/source.h"

#include "base/utf8.h"

#include <string.h>

enum { MILESTONE_SPACING = 128 };

// Where decoded text goes. Without `text` it is only measured.
typedef struct decoded {
    char *text;
    size_t length;
} decoded;

static void add_bytes(decoded *out, const char *bytes, size_t size)
{
    if (out->text && size)
        memcpy(out->text + out->length, bytes, size);
    out->length += size;
}

static void add_character(decoded *out, uint32_t character)
{
    char ignored[UTF8_LONGEST];
    out->length += utf8_encode(character, out->text ? out->text + out->length : ignored);
}

static uint32_t utf16_unit(const unsigned char *bytes, source_encoding encoding)
{
    return (uint32_t)(encoding == ENCODING_UTF16_LE ? bytes[0] | bytes[1] << 8 : bytes[1] | bytes[0] << 8);
}

static void decode_utf16(decoded *out, const unsigned char *bytes, size_t size, source_encoding encoding)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t character = utf16_unit(bytes + at, encoding);
        uint32_t next = at + 3 < size ? utf16_unit(bytes + at + 2, encoding) : 0;
        if ((character & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        } else if ((character & 0xf800) == 0xd800) {
            character = REPLACEMENT_CHARACTER;
        }
        if (at || character != 0xfeff)
            add_character(out, character);
    }
    if (size % 2)
        add_character(out, REPLACEMENT_CHARACTER);
}

static uint32_t from_windows_1252(unsigned char byte)
{
    static const uint16_t unlike_latin_1[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    return byte < 0xa0 ? unlike_latin_1[byte & 0x1f] : byte;
}

// How many bytes of one character, or of a run of ASCII, come next. 0 if they are not UTF-8.
static size_t valid_length(const char *bytes, size_t size)
{
    uint64_t word;
    uint32_t character;
    if (size >= sizeof word && !(*(uint64_t *)memcpy(&word, bytes, sizeof word) & 0x8080808080808080U))
        return sizeof word;
    return (unsigned char)*bytes < 0x80 ? 1 : utf8_decode(bytes, size, &character);
}

static void decode_utf8(decoded *out, const char *bytes, size_t size, source_encoding *encoding)
{
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        size_t length = valid_length(bytes + at, size - at);
        at += length;
        if (length)
            continue;
        add_bytes(out, bytes + copied, at - copied);
        add_character(out, from_windows_1252((unsigned char)bytes[at]));
        copied = ++at;
        *encoding = ENCODING_WINDOWS_1252;
    }
    add_bytes(out, bytes + copied, size - copied);
}

// Without a BOM, UTF-16 shows in the zero halves of its first two characters.
static source_encoding guess_encoding(const unsigned char *bytes, size_t size)
{
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        return ENCODING_UTF8_BOM;
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        return ENCODING_UTF16_LE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        return ENCODING_UTF16_BE;
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
        return ENCODING_UTF16_LE;
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
        return ENCODING_UTF16_BE;
    return ENCODING_UTF8;
}

static source_encoding decode(decoded *out, const void *bytes, size_t size)
{
    source_encoding encoding = guess_encoding(bytes, size);
    size_t skipped = encoding == ENCODING_UTF8_BOM ? 3 : 0;
    if (encoding == ENCODING_UTF16_LE || encoding == ENCODING_UTF16_BE)
        decode_utf16(out, bytes, size, encoding);
    else if (size)
        decode_utf8(out, (const char *)bytes + skipped, size - skipped, &encoding);
    return encoding;
}

// Turns each line end into a LF, and returns what the first one was.
static const char *unify_line_ends(decoded *out)
{
    char *text = out->text;
    const char *first_return = memchr(text, '\r', out->length);
    if (!first_return)
        return "\n";
    size_t kept = (size_t)(first_return - text);
    const char *first = memchr(text, '\n', kept) ? "\n" : first_return[1] == '\n' ? "\r\n" : "\r";
    for (size_t at = kept; at < out->length; at++) {
        char byte = text[at];
        at += byte == '\r' && text[at + 1] == '\n';
        text[kept++] = (char)(byte == '\r' ? '\n' : byte);
    }
    text[out->length = kept] = '\0';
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

source *source_create_within(arena *memory, const char *path, const void *bytes, size_t size, size_t limit)
{
    decoded out = {0};
    decode(&out, bytes, size);
    source *file = out.length <= limit ? ARENA_NEW(memory, source) : NULL;
    out = (decoded){.text = file ? arena_allocate(memory, out.length + 1) : NULL};
    if (!out.text)
        return NULL;
    file->encoding = decode(&out, bytes, size);
    file->line_end = unify_line_ends(&out);
    file->path = arena_string(memory, path);
    file->text = out.text;
    file->length = (uint32_t)out.length;
    file->milestones = find_milestones(memory, file);
    return memory->failed ? NULL : file;
}

source *source_create(arena *memory, const char *path, const void *bytes, size_t size)
{
    return source_create_within(memory, path, bytes, size, SIZE_MAX);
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
