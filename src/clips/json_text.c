// Streams JSON text into Jansson, and traces its errors back to the text.
//
// Aseprite writes the line breaks of user data as they are, and old versions the backslashes of Windows
// paths. An editor's text may hold half a surrogate pair. All three are mended on the way.
//
// If Jansson fails to enlarge its buffer for tokens, it drops a character and goes on, and may then overrun
// the buffer or abort. So it is given `["   ",VALUE]`, whose string is longer than any token of the value:
// the buffer grows only there, where the input can be cut off in time.
#include "clips/json_text.h"

#include "base/utf8.h"

#include <errno.h>
#include <string.h>

enum { CODE_ESCAPE_SIZE = sizeof "\\u0000" - 1, PADDING_SLACK = 8 };

static const char BEFORE_PADDING[] = "[\"", AFTER_PADDING[] = "\",";

// What Jansson is to see of a character or more.
typedef struct piece {
    const char *bytes;
    size_t size;
} piece;

typedef struct cutter {
    const char *at, *end;
    size_t longest_string;
    size_t depth;
    bool in_string, has_value, has_closed;
} cutter;

typedef struct feed {
    cutter text;
    size_t padding; // that is still to come
    bool is_padded;
    piece rest;
} feed;

const char *json_text_string_end(const char *quote, const char *end)
{
    for (const char *at = quote + 1; at < end; at++) {
        at += strcspn(at, "\"\\");
        if (*at == '"')
            return at + 1;
        at += *at == '\\';
    }
    return end;
}

static piece take(cutter *from, size_t size)
{
    from->at += size;
    return (piece){from->at - size, size};
}

static piece replace(cutter *from, size_t size, const char *with)
{
    from->at += size;
    return (piece){with, strlen(with)};
}

static bool is_code_escape(const char *text)
{
    size_t size = text[0] == '\\' && text[1] == 'u' ? 2 : 0;
    while (size && size < CODE_ESCAPE_SIZE && text[size] && strchr("0123456789abcdefABCDEF", text[size]))
        size++;
    return size == CODE_ESCAPE_SIZE;
}

// Whether the text starts with the escape of a surrogate whose second digit is one of these.
static bool is_surrogate(const char *text, const char *digits)
{
    return is_code_escape(text) && (text[2] == 'd' || text[2] == 'D') && strchr(digits, text[3]);
}

static piece next_escape(cutter *from)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    const char *at = from->at;
    if (is_surrogate(at, high) && is_surrogate(at + CODE_ESCAPE_SIZE, low))
        return take(from, (size_t)2 * CODE_ESCAPE_SIZE);
    if (is_surrogate(at, high) || is_surrogate(at, low))
        return replace(from, CODE_ESCAPE_SIZE, "\\ufffd");
    if (is_code_escape(at) || (at[1] && strchr("\"\\/bfnrt", at[1])))
        return take(from, 2);
    return replace(from, 1, "\\\\");
}

static piece next_in_string(cutter *from)
{
    size_t size = 0;
    while ((unsigned char)from->at[size] >= ' ' && from->at[size] != '"' && from->at[size] != '\\')
        size++;
    if (size)
        return take(from, size);
    if (*from->at == '\\')
        return next_escape(from);
    if (*from->at == '\n' || *from->at == '\t')
        return replace(from, 1, *from->at == '\n' ? "\\n" : "\\t");
    if (*from->at != '"')
        return take(from, 1);
    from->in_string = false;
    from->has_value |= from->depth == 0;
    return take(from, 1);
}

static piece open_string(cutter *from)
{
    size_t size = (size_t)(json_text_string_end(from->at, from->end) - from->at);
    from->in_string = true;
    return replace(from, size > from->longest_string ? size - 1 : 1, "\"");
}

// At the end of the text, the piece is empty.
static piece next_piece(cutter *from)
{
    if (from->has_value && !from->has_closed) {
        from->has_closed = true;
        return replace(from, 0, "]");
    }
    if (from->at == from->end)
        return take(from, 0);
    if (from->in_string)
        return next_in_string(from);
    char first = *from->at;
    if (first == '"')
        return open_string(from);
    if (first == ' ' || first == '\t' || first == '\n' || first == '\r')
        return replace(from, strspn(from->at, " \t\n\r"), " ");
    size_t word = strcspn(from->at, "{}[],:\" \t\n\r");
    from->depth += first == '{' || first == '[';
    from->depth -= from->depth && (first == '}' || first == ']');
    from->has_value |= from->depth == 0;
    return take(from, word ? word : 1);
}

// The length of the padding. It is odd, since the buffer is full at a power of two, and the closing quote
// must not be what fills it.
static size_t measure_padding(cutter text, size_t flags)
{
    size_t longest = 0;
    for (size_t token = 0; text.at < text.end && !(text.has_value && flags & JSON_DISABLE_EOF_CHECK);) {
        token = text.in_string ? token : 0;
        token += next_piece(&text).size;
        longest = token > longest ? token : longest;
    }
    return (longest + PADDING_SLACK) | 1;
}

static size_t fill(void *bytes, size_t room, void *context)
{
    feed *from = context;
    if (!from->rest.size && from->padding) {
        size_t size = from->padding < room ? from->padding : room;
        from->padding -= size;
        memset(bytes, ' ', size);
        return size;
    }
    if (!from->rest.size && !from->is_padded) {
        if (errno == ENOMEM)
            return 0;
        from->rest = (piece){AFTER_PADDING, strlen(AFTER_PADDING)};
        from->is_padded = true;
    }
    size_t filled = 0;
    do {
        if (!from->rest.size)
            from->rest = next_piece(&from->text);
        size_t size = from->rest.size < room - filled ? from->rest.size : room - filled;
        memcpy((char *)bytes + filled, from->rest.bytes, size);
        from->rest = (piece){from->rest.bytes + size, from->rest.size - size};
        filled += size;
        // Stopping at the end of the value keeps the loading of one key from reading on.
    } while (filled < room && from->is_padded && !from->text.has_value && from->text.at < from->text.end);
    return filled;
}

// The offset of the last character of the first `count` bytes that Jansson saw of the text.
static size_t offset_after(cutter text, size_t count)
{
    const char *first = text.at, *last = first;
    while (count && text.at < text.end) {
        last = text.at;
        piece next = next_piece(&text);
        size_t size = next.size < count ? next.size : count;
        last += next.bytes == last ? size - 1 : 0;
        count -= size;
    }
    while (last > first && utf8_continues(*last))
        last--;
    return (size_t)(last - first);
}

json_t *json_text_load(const char *text, size_t length, size_t longest_string, size_t flags,
                       json_text_fault *fault)
{
    const cutter start = {.at = text, .end = text + length, .longest_string = longest_string};
    feed from = {start, measure_padding(start, flags), .rest = {BEFORE_PADDING, strlen(BEFORE_PADDING)}};
    size_t added = strlen(BEFORE_PADDING) + from.padding + strlen(AFTER_PADDING);
    errno = 0;
    json_t *wrapped = json_load_callback(fill, &from, flags | JSON_ALLOW_NUL, &fault->error);
    // Jansson takes some failed allocations for bad tokens, and gives no message for others.
    fault->ran_out = !wrapped && (errno == ENOMEM || !fault->error.text[0]);
    fault->offset =
        wrapped || fault->ran_out ? 0 : offset_after(start, (size_t)fault->error.position - added);
    json_t *value = json_incref(json_array_get(wrapped, 1));
    json_decref(wrapped);
    return value;
}
