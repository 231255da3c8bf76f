// Tells plain names from those that need quotes.
#include "base/name.h"

#include "base/arena.h"
#include "base/utf8.h"

#include <string.h>

static bool is_letter(uint32_t character)
{
    if (character < 0x80)
        return character == '_' || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
    return character >= 0xc0 && character != 0xd7 && character != 0xf7 &&
           (character < 0x2000 || character > 0x2bff) && (character < 0x3000 || character > 0x3004) &&
           (character < 0x1f000 || character > 0x1ffff);
}

bool name_is_plain(const char *name)
{
    static const char *const reserved[] = {"", "true", "false", "and", "or", "not", "if", "else", "reenter"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (strcmp(name, reserved[i]) == 0)
            return false;
    }
    for (size_t at = 0, length = strlen(name); at < length;) {
        uint32_t character = 0;
        size_t size = utf8_decode(name + at, length - at, &character);
        if (!size || !(is_letter(character) || (at && character >= '0' && character <= '9')))
            return false;
        at += size;
    }
    return true;
}
