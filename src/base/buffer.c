// Appends to a buffer, which always ends in a NUL.
#include "base/buffer.h"

#include "base/name.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, SHORT_TEXT = 256 };

static const char replacement[] = "\xef\xbf\xbd";

// Lengthens the text by `size` bytes and returns where they go, or NULL.
static char *extend(buffer *out, size_t size)
{
    if (size >= out->capacity - out->length) {
        size_t needed = out->length + size + FIRST_CAPACITY;
        size_t capacity = needed > out->capacity * 2 ? needed : out->capacity * 2;
        char *grown = arena_grow(out->memory, out->bytes, out->capacity, capacity);
        if (!grown)
            return NULL;
        out->bytes = grown;
        out->capacity = capacity;
    }
    out->length += size;
    out->bytes[out->length] = '\0';
    return out->bytes + out->length - size;
}

const char *buffer_text(const buffer *out)
{
    return out->bytes ? out->bytes : "";
}

void buffer_truncate(buffer *out, size_t length)
{
    if (length < out->length) {
        out->length = length;
        out->bytes[length] = '\0';
    }
}

void buffer_add_bytes(buffer *out, const void *bytes, size_t size)
{
    char *room = extend(out, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void buffer_add(buffer *out, const char *text)
{
    buffer_add_bytes(out, text, strlen(text));
}

void buffer_add_char(buffer *out, char character)
{
    buffer_add_bytes(out, &character, 1);
}

void buffer_add_repeated(buffer *out, char character, size_t count)
{
    char *room = extend(out, count);
    if (room)
        memset(room, character, count);
}

void buffer_format(buffer *out, const char *format, ...)
{
    if (out->memory->failed)
        return;
    char short_text[SHORT_TEXT];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (length > 0 && length < SHORT_TEXT) {
        buffer_add_bytes(out, short_text, (size_t)length);
        return;
    }
    char *room = length > 0 ? extend(out, (size_t)length) : NULL;
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

// Unicode's own line ends, and the marks that turn the direction of writing.
static bool steers_text(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

void buffer_add_json(buffer *out, const char *text)
{
    buffer_add_char(out, '"');
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, (size_t)(end - text), &character);
        if (!size)
            buffer_add(out, replacement);
        else if (character == '"' || character == '\\')
            buffer_format(out, "\\%c", *text);
        else if (character == '\n')
            buffer_add(out, "\\n");
        else if (character < ' ' || steers_text(character))
            buffer_format(out, "\\u%04x", (unsigned)character);
        else
            buffer_add_bytes(out, text, size);
        text += size ? size : 1;
    }
    buffer_add_char(out, '"');
}

void buffer_add_name(buffer *out, const char *name)
{
    if (name_is_plain(name)) {
        buffer_add(out, name);
        return;
    }
    buffer_add_char(out, '"');
    for (; *name; name++) {
        if ((unsigned char)*name < ' ' && *name != '\t')
            buffer_add_printable(out, name, 1);
        else
            buffer_add_char(out, *name);
    }
    buffer_add_char(out, '"');
}

void buffer_add_printable(buffer *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        size_t plain = 0;
        while (text + plain < end && text[plain] >= ' ' && text[plain] <= '~')
            plain++;
        buffer_add_bytes(out, text, plain);
        if ((text += plain) == end)
            return;
        uint32_t character = 0;
        size_t size = utf8_decode(text, (size_t)(end - text), &character);
        if (character == '\t')
            buffer_add_char(out, ' ');
        else if (character < ' ' || (character >= 0x7f && character < 0xa0) || steers_text(character))
            buffer_add(out, replacement);
        else
            buffer_add_bytes(out, text, size);
        text += size ? size : 1;
    }
}

void buffer_add_base64(buffer *out, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t done = 0; done < size; done += 3) {
        size_t count = size - done < 3 ? size - done : 3;
        uint8_t three[3] = {0};
        memcpy(three, (const uint8_t *)bytes + done, count);
        uint32_t bits = (uint32_t)three[0] << 16 | (uint32_t)three[1] << 8 | three[2];
        char four[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++)
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        buffer_add_bytes(out, four, sizeof four);
    }
}

static int hex_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'f' ? (digit | 0x20) - 'a' + 10 : -1;
}

void buffer_add_unescaped(buffer *out, const char *uri)
{
    for (const char *at = uri; *at; at++) {
        bool is_escape = at[0] == '%' && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
        buffer_add_char(out, (char)(is_escape ? hex_value(at[1]) * 16 + hex_value(at[2]) : at[0]));
        at += is_escape ? 2 : 0;
    }
}
