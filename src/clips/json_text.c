// Copies JSON text for Jansson, which does all the parsing, and traces Jansson's errors back to the text.
//
// Aseprite writes the line breaks of user data as they are, and old versions the backslashes of Windows
// paths. An editor's text may hold half a surrogate pair. The copy mends all three.
//
// If Jansson fails to enlarge its buffer for tokens, it drops a character and goes on, and may then overrun
// the buffer or abort. So it is given `["   ",VALUE]`, whose string is longer than any token of the value:
// the buffer grows only there, where the input can be cut off in time.
#include "clips/json_text.h"

#include "base/utf8.h"
#include "clips/clips.h"

#include <errno.h>
#include <string.h>

enum { CODE_ESCAPE_SIZE = sizeof "\\u0000" - 1, PADDING_SLACK = 8 };

static const char SPACE[] = " \t\n\r";

typedef struct copier {
    const char *at, *end;
    bool is_art;
    buffer out;
    size_t wanted;    // the copy stops once it is this long
    const char *last; // where the last character of the copy came from
    size_t depth, values, longest_token;
} copier;

const char *json_text_string_end(const char *quote)
{
    const char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\")) == '\\')
        at += at[1] ? 2 : 1;
    return at + (*at == '"');
}

// Copies `size` bytes, or puts `instead` in their place.
static void pass(copier *copy, size_t size, const char *instead)
{
    size_t room = copy->wanted > copy->out.length ? copy->wanted - copy->out.length : 0;
    if (room && size)
        copy->last = instead ? copy->at : copy->at + (size < room ? size : room) - 1;
    buffer_add_bytes(&copy->out, instead ? instead : copy->at, instead ? strlen(instead) : size);
    copy->at += size;
}

static bool is_code_escape(const char *text)
{
    return text[0] == '\\' && text[1] == 'u' &&
           strspn(text + 2, "0123456789abcdefABCDEF") >= CODE_ESCAPE_SIZE - 2;
}

// Whether the text starts with the escape of a surrogate whose second digit is one of these.
static bool is_surrogate(const char *text, const char *digits)
{
    return is_code_escape(text) && (text[2] == 'd' || text[2] == 'D') && strchr(digits, text[3]);
}

static void pass_escape(copier *copy)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    const char *at = copy->at;
    if (is_surrogate(at, high) && is_surrogate(at + CODE_ESCAPE_SIZE, low))
        pass(copy, (size_t)2 * CODE_ESCAPE_SIZE, NULL);
    else if (is_surrogate(at, high) || is_surrogate(at, low))
        pass(copy, CODE_ESCAPE_SIZE, "\\ufffd");
    else if (is_code_escape(at) || (at[1] && strchr("\"\\/bfnrt", at[1])))
        pass(copy, 2, NULL);
    else
        pass(copy, 1, "\\\\");
}

static void add_prefix(buffer *out, size_t offset)
{
    for (int digit = JSON_TEXT_PREFIX_SIZE; digit-- > 0;)
        buffer_add_char(out, "0123456789abcdef"[offset >> digit * 4 & 15]);
}

// Returns false for a key that is too long.
static bool pass_string(copier *copy, const char *text)
{
    const char *end = json_text_string_end(copy->at), *next = end + strspn(end, SPACE);
    bool is_bulk = copy->is_art && end - copy->at > ART_STRING_LIMIT;
    if (is_bulk && *next == ':')
        return false;
    pass(copy, is_bulk ? (size_t)(end - copy->at) - 1 : 1, "\"");
    if (copy->is_art && *next == ':')
        add_prefix(&copy->out, (size_t)(next + 1 + strspn(next + 1, SPACE) - text));
    while (copy->at < end) {
        size_t plain = strcspn(copy->at, "\"\\\n\t");
        if (*copy->at == '\\')
            pass_escape(copy);
        else if (*copy->at == '\n' || *copy->at == '\t')
            pass(copy, 1, *copy->at == '\n' ? "\\n" : "\\t");
        else
            pass(copy, plain ? plain : 1, NULL);
    }
    return true;
}

static bool refuse(json_text_fault *fault, size_t offset, const char *excess, int limit)
{
    *fault = (json_text_fault){.offset = offset, .excess = excess, .limit = limit};
    return false;
}

// Brackets and commas are counted on the way, since Jansson would take any amount of memory.
static bool copy_text(copier *copy, json_text_fault *fault)
{
    const char *text = copy->at;
    bool is_closed = false;
    while (copy->at < copy->end && copy->out.length < copy->wanted && !copy->out.memory->failed) {
        size_t offset = (size_t)(copy->at - text), before = copy->out.length;
        size_t word = strcspn(copy->at, "{}[],:\" \t\n\r"), space = strspn(copy->at, SPACE);
        char first = *copy->at;
        bool opens = first == '{' || first == '[', closes = copy->depth && (first == '}' || first == ']');
        if (first != '"')
            pass(copy, space ? space : word ? word : 1, space ? " " : NULL);
        else if (!pass_string(copy, text))
            return refuse(fault, offset, "bytes in one name", ART_STRING_LIMIT);
        if (copy->out.length - before > copy->longest_token)
            copy->longest_token = copy->out.length - before;
        copy->depth = copy->depth + opens - closes;
        copy->values += first == ',' || (opens && !strchr("]}", copy->at[strspn(copy->at, SPACE)]));
        if (!copy->depth && !space && !is_closed) {
            pass(copy, 0, "]");
            is_closed = true;
        }
        if (copy->is_art && word > ART_STRING_LIMIT)
            return refuse(fault, offset, "bytes in one number or word", ART_STRING_LIMIT);
        if (copy->is_art && copy->depth > ART_NESTING_LIMIT)
            return refuse(fault, offset, "levels of nesting", ART_NESTING_LIMIT);
        if (copy->is_art && copy->values >= ART_VALUE_LIMIT)
            return refuse(fault, offset, "values", ART_VALUE_LIMIT);
    }
    return !copy->out.memory->failed;
}

typedef struct feed {
    const buffer *bytes;
    size_t at;
    const buffer *then; // unless memory has run out by then
} feed;

static size_t fill(void *bytes, size_t room, void *context)
{
    feed *from = context;
    if (from->at == from->bytes->length && from->then && errno != ENOMEM)
        *from = (feed){.bytes = from->then};
    size_t left = from->bytes->length - from->at, size = left < room ? left : room;
    memcpy(bytes, buffer_text(from->bytes) + from->at, size);
    from->at += size;
    return size;
}

json_t *json_text_load(const char *text, size_t length, bool is_art, json_text_fault *fault)
{
    arena memory = {0};
    copier copy = {text, text + length, is_art, {.memory = &memory}, SIZE_MAX, .last = text};
    buffer_add(&copy.out, "\",");
    copier again = copy;
    json_t *wrapped = NULL;
    *fault = (json_text_fault){0};
    if (copy_text(&copy, fault)) {
        // Its length is odd, since the buffer is full at a power of two, and the closing quote must not be
        // what fills it.
        buffer padding = {.memory = &memory};
        buffer_add(&padding, "[\"");
        buffer_add_repeated(&padding, ' ', (copy.longest_token + PADDING_SLACK) | 1);
        errno = 0;
        if (!memory.failed)
            wrapped =
                json_load_callback(fill, &(feed){&padding, .then = &copy.out},
                                   JSON_ALLOW_NUL | (is_art ? JSON_DECODE_INT_AS_REAL : 0), &fault->error);
        // Jansson takes some failed allocations for bad tokens, and gives no message for others.
        memory.failed |= !wrapped && (errno == ENOMEM || !fault->error.text[0]);
        if (!wrapped && !memory.failed) {
            again.out = copy.out;
            buffer_truncate(&again.out, strlen("\","));
            again.wanted = (size_t)fault->error.position - padding.length;
            copy_text(&again, fault);
            while (again.last > text && utf8_continues(*again.last))
                again.last--;
            fault->offset = (size_t)(again.last - text);
        }
    }
    fault->ran_out = memory.failed;
    arena_free(&memory);
    json_t *value = json_incref(json_array_get(wrapped, 1));
    json_decref(wrapped);
    return value;
}
