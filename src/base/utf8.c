// UTF-8 as in RFC 3629: no overlong forms, no surrogates.
#include "base/utf8.h"

#include <string.h>

size_t utf8_decode(const char *text, size_t length, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!length)
        return 0;
    uint32_t code = (unsigned char)text[0];
    if (code < 0x80) {
        *character = code;
        return 1;
    }
    size_t size = code >= 0xf0 ? 4 : code >= 0xe0 ? 3 : 2;
    if (code < 0xc0 || code > 0xf4 || size > length)
        return 0;
    code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if (!utf8_continues(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *character = code;
    return size;
}

size_t utf8_bom_length(const char *text, size_t length)
{
    size_t size = strlen(UTF8_BOM);
    return length >= size && memcmp(text, UTF8_BOM, size) == 0 ? size : 0;
}

size_t utf8_valid_length(const char *text, size_t length)
{
    size_t at = 0;
    for (size_t size = 1; size && at < length; at += size) {
        uint32_t character;
        size = (unsigned char)text[at] < 0x80 ? 1 : utf8_decode(text + at, length - at, &character);
    }
    return at;
}

size_t utf8_write(uint32_t character, char bytes[UTF8_LONGEST])
{
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(lead[size] | character);
    return size;
}

static int in_lower_case(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool ascii_starts_alike(const char *text, const char *start)
{
    for (; *start; text++, start++) {
        if (in_lower_case(*text) != in_lower_case(*start))
            return false;
    }
    return true;
}
