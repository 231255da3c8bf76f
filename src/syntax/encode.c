// Saves formatted text the way in which its file was saved.
#include "base/utf8.h"
#include "syntax/format.h"

enum { BYTE_ORDER_MARK = 0xfeff, FIRST_PAIRED = 0x10000 };

typedef struct encoder {
    buffer *out;
    const source *text;
    const char *saved;
    size_t size;
    size_t saved_at, text_at; // the same character, in the bytes and in the text decoded from them
} encoder;

static void add_unit(const encoder *e, uint32_t unit)
{
    bool is_little = e->text->encoding == ENCODING_UTF16_LE;
    buffer_add_char(e->out, (char)(is_little ? unit : unit >> 8));
    buffer_add_char(e->out, (char)(is_little ? unit >> 8 : unit));
}

// A file that is not UTF-8 may be in any code page, so each such character gets the bytes that it had. They
// are found in order, since the formatter moves nothing and drops only spaces.
static void add_as_saved(encoder *e, uint32_t character)
{
    for (uint32_t found = 0; found != character;) {
        while (e->text_at < e->text->length && (unsigned char)e->text->text[e->text_at] < 0x80)
            e->text_at++;
        while (e->saved_at < e->size && (unsigned char)e->saved[e->saved_at] < 0x80)
            e->saved_at++;
        if (e->text_at == e->text->length || e->saved_at == e->size)
            return;
        size_t length = utf8_decode(e->saved + e->saved_at, e->size - e->saved_at, &found);
        length += length == 0;
        e->text_at += utf8_decode(e->text->text + e->text_at, e->text->length - e->text_at, &found);
        if (found == character)
            buffer_add_bytes(e->out, e->saved + e->saved_at, length);
        e->saved_at += length;
    }
}

static void add_character(encoder *e, uint32_t character)
{
    source_encoding encoding = e->text->encoding;
    bool is_utf16 = encoding == ENCODING_UTF16_LE || encoding == ENCODING_UTF16_BE;
    if (is_utf16 && character >= FIRST_PAIRED) {
        add_unit(e, 0xd800 | (character - FIRST_PAIRED) >> 10);
        add_unit(e, 0xdc00 | (character & 0x3ff));
    } else if (is_utf16) {
        add_unit(e, character);
    } else if (encoding == ENCODING_WINDOWS_1252 && character >= 0x80) {
        add_as_saved(e, character);
    } else {
        char bytes[UTF8_LONGEST];
        buffer_add_bytes(e->out, bytes, utf8_encode(character, bytes));
    }
}

void syntax_encode_like(buffer *out, const buffer *formatted, const source *text, const char *saved,
                        size_t size)
{
    encoder e = {.out = out, .text = text, .saved = saved, .size = size};
    uint32_t character = 0;
    if (text->encoding == ENCODING_WINDOWS_1252) {
        size_t length = utf8_decode(saved, size, &character);
        e.saved_at = length && character == BYTE_ORDER_MARK ? length : 0;
        buffer_add_bytes(out, saved, e.saved_at);
    } else if (text->encoding != ENCODING_UTF8) {
        add_character(&e, BYTE_ORDER_MARK);
    }
    for (size_t at = 0; at < formatted->length;) {
        at += utf8_decode(formatted->bytes + at, formatted->length - at, &character);
        if (character != '\n')
            add_character(&e, character);
        for (const char *end = text->line_end; character == '\n' && *end; end++)
            add_character(&e, (uint32_t)*end);
    }
}
