// Chooses the C# identifiers for a chart's names.
#include "emit/csharp_names.h"

#include "base/name.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_IDENTIFIER = 200, LAST_CHARACTER_OF_CSHARP = 0xFFFF };
enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };

typedef struct letter {
    uint32_t code;
    size_t size;
    bool can_start, can_follow; // an identifier
} letter;

// C# takes what a chart's plain names have, except that it ignores joiners and knows only 16 bits.
static letter letter_at(const char *text)
{
    letter found = {0};
    found.size = utf8_decode(text, UTF8_LONGEST, &found.code);
    found.size += !found.size;
    char word[UTF8_LONGEST + 2] = "_";
    memcpy(word + 1, text, found.size);
    bool is_usable = found.code <= LAST_CHARACTER_OF_CSHARP && found.code != ZERO_WIDTH_JOINER &&
                     found.code != ZERO_WIDTH_NON_JOINER;
    found.can_start = is_usable && name_is_plain(word + 1);
    found.can_follow = is_usable && name_is_plain(word);
    return found;
}

const char *csharp_pascal_case(arena *memory, const char *start, const char *name)
{
    buffer out = {.memory = memory};
    buffer_add(&out, start);
    bool starts_word = true;
    for (letter next; *name && out.length < LONGEST_IDENTIFIER && !memory->failed; name += next.size) {
        next = letter_at(name);
        bool is_gap = next.code == '_' || (next.code < 0x80 && !next.can_follow);
        if (!is_gap && !next.can_follow) {
            buffer_format(&out, "U%04" PRIX32, next.code);
        } else if (starts_word && next.code >= 'a' && next.code <= 'z') {
            buffer_add_char(&out, (char)(next.code - 'a' + 'A'));
        } else if (!is_gap) {
            buffer_add(&out, out.length || next.can_start ? "" : "_");
            buffer_add_bytes(&out, name, next.size);
        }
        starts_word = is_gap;
    }
    return out.length ? buffer_text(&out) : "Unnamed";
}

static uint32_t uses_of(const name_map *uses, uint32_t scope, const char *identifier)
{
    uint32_t count = name_map_find(uses, scope, identifier);
    return count == NAME_MISSING ? 0 : count;
}

static void count_use(arena *memory, name_map *uses, uint32_t scope, const char *identifier)
{
    name_map_set(memory, uses, scope, identifier, uses_of(uses, scope, identifier) + 1);
}

void csharp_reserve(csharp_names *names, uint32_t scope, const char *identifier)
{
    count_use(names->memory, &names->plain_uses, scope, identifier);
}

bool csharp_is_taken(const csharp_names *names, uint32_t scope, const char *identifier)
{
    return uses_of(&names->plain_uses, scope, identifier) > 0;
}

const char *csharp_identifier(csharp_names *names, csharp_claim claim)
{
    arena *memory = names->memory;
    if (!names->is_counting && uses_of(&names->plain_uses, claim.scope, claim.wanted) == 1)
        return claim.wanted;
    const char *suffixed = arena_format(memory, "%s%s", claim.wanted, claim.kind);
    const char *unique =
        arena_format(memory, "%s%s_%06" PRIX64, claim.wanted, claim.kind, claim.id & 0xffffff);
    if (!suffixed || !unique)
        return "";
    if (names->is_counting && !uses_of(&names->counted, claim.scope, unique)) {
        count_use(memory, &names->counted, claim.scope, unique);
        count_use(memory, &names->plain_uses, claim.scope, claim.wanted);
        count_use(memory, &names->suffixed_uses, claim.scope, suffixed);
    }
    bool suffix_is_enough = uses_of(&names->suffixed_uses, claim.scope, suffixed) == 1 &&
                            !csharp_is_taken(names, claim.scope, suffixed);
    return suffix_is_enough ? suffixed : unique;
}

bool csharp_is_type_name(const char *text)
{
    bool starts_part = true;
    for (letter next; *text; text += next.size) {
        next = letter_at(text);
        if (starts_part ? !next.can_start : !next.can_follow && *text != '.')
            return false;
        starts_part = *text == '.';
    }
    return !starts_part;
}

void csharp_add_comment_text(buffer *out, const char *name)
{
    for (letter next; *name; name += next.size) {
        next = letter_at(name);
        if (next.can_follow || (*name >= ' ' && *name <= '~' && !strchr("<>&", *name)))
            buffer_add_bytes(out, name, next.size);
        else if (next.code >= ' ' && (next.code | 1) != LAST_CHARACTER_OF_CSHARP)
            buffer_format(out, "&#x%" PRIX32 ";", next.code);
        else
            buffer_add_char(out, ' '); // XML has no way to write it
    }
}
