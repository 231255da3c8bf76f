// Streams JSON text into Jansson, and traces its errors back to the file.
//
// Aseprite writes the line breaks of user data as they are, and old versions the backslashes of Windows
// paths. Both are escaped on the way.
#include "clips/json_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PIECE = sizeof "\\u0000", UNICODE_ESCAPE_DIGITS = 4 };

typedef struct feed {
    const source *file;
    uint32_t at;
    bool in_string;
} feed;

uint32_t art_json_string_end(const source *file, uint32_t start)
{
    for (uint32_t at = start + 1; at < file->length; at++) {
        at += (uint32_t)strcspn(file->text + at, "\"\\");
        if (file->text[at] == '"')
            return at + 1;
        at += file->text[at] == '\\';
    }
    return file->length;
}

static bool is_valid_escape(const char *after_backslash)
{
    if (*after_backslash != 'u')
        return *after_backslash && strchr("\"\\/bfnrt", *after_backslash);
    return strspn(after_backslash + 1, "0123456789abcdefABCDEF") >= UNICODE_ESCAPE_DIGITS;
}

static size_t next_piece_in_string(feed *from, char *piece)
{
    const char *text = from->file->text;
    char byte = piece[0] = text[from->at++];
    if ((unsigned char)byte < ' ')
        return (size_t)snprintf(piece, LONGEST_PIECE, "\\u%04x", (unsigned)(unsigned char)byte);
    if (byte == '\\') {
        piece[1] = (char)(is_valid_escape(text + from->at) ? text[from->at++] : '\\');
        return 2;
    }
    from->in_string = byte != '"';
    return 1;
}

// Moves on by a character or more, and writes what Jansson is to see of them.
static size_t next_piece(feed *from, char *piece)
{
    if (from->in_string)
        return next_piece_in_string(from, piece);
    const char *text = from->file->text;
    uint32_t start = from->at++;
    piece[0] = text[start];
    if (piece[0] == '"') {
        uint32_t end = art_json_string_end(from->file, start);
        from->in_string = true;
        if (end - start > ART_JSON_STRING_LIMIT)
            from->at = end - 1;
    } else if (piece[0] == ' ' || piece[0] == '\t' || piece[0] == '\n') {
        from->at += (uint32_t)strspn(text + from->at, " \t\n");
    }
    return 1;
}

// Stops after each string, so that loading one key does not read ahead through the values after it.
static size_t fill(void *bytes, size_t room, void *context)
{
    feed *from = context;
    // Jansson drops a character for which it found no room and goes on, so the input ends here instead.
    if (errno == ENOMEM)
        return 0;
    size_t filled = 0;
    for (bool closed = false; !closed && from->at < from->file->length && filled + LONGEST_PIECE <= room;) {
        bool was_in_string = from->in_string;
        filled += next_piece(from, (char *)bytes + filled);
        closed = was_in_string && !from->in_string;
    }
    return filled;
}

// The last character of the first `count` bytes that Jansson saw.
static span place_after(const source *file, uint32_t start, size_t count)
{
    feed from = {.file = file, .at = start};
    char piece[LONGEST_PIECE];
    for (size_t seen = 0; seen < count && from.at < file->length; seen += next_piece(&from, piece))
        start = from.at;
    while (start > 0 && (file->text[start] & 0xc0) == 0x80)
        start--;
    return (span){file, start, start};
}

static const char *help_for(span place, const json_error_t *error)
{
    const char *text = place.source->text + place.start;
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "the file seems to be cut short";
    if (*text == '/')
        return "JSON has no comments";
    if (strncmp(text, "\u00a0", strlen("\u00a0")) == 0)
        return "this is a no-break space; use a plain one";
    if (strncmp(text, "\u201c", strlen("\u201c")) == 0 || strncmp(text, "\u201d", strlen("\u201d")) == 0)
        return "this is a curly quote; use a straight one";
    return NULL;
}

json_t *art_json_load(art_reader *reader, uint32_t start, size_t flags)
{
    feed from = {.file = reader->file, .at = start};
    json_error_t error;
    errno = 0;
    json_t *value = json_load_callback(fill, &from, flags | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    // Jansson takes some failed allocations for bad tokens, and gives no message for others.
    if (!value && (errno == ENOMEM || !error.text[0])) {
        reader->scratch->failed = true;
    } else if (!value) {
        span place = place_after(reader->file, start, (size_t)error.position);
        art_fault_with_help(reader, place, help_for(place, &error), "invalid JSON: %s", error.text);
    }
    return value;
}
