// Ranks candidates by edit distance, in which a swap of neighbours is one edit and case counts for little.
#include "base/suggest.h"

#include "base/utf8.h"

#include <string.h>

enum {
    LONGEST_WORD = 64,
    BUDGET = 40 * 1000 * 1000, // cells of the distance table
    CASE_COST = 1,
    EDIT_COST = 16,
    MOST_EDITS = 3,
};

typedef struct word {
    uint32_t letters[LONGEST_WORD];
    unsigned length;
} word;

static bool read_word(const char *text, word *read)
{
    for (read->length = 0; *text; read->length++) {
        if (read->length == LONGEST_WORD)
            return false;
        // The final NUL stops the decoder, as it continues no character.
        size_t size = utf8_decode(text, UTF8_LONGEST, &read->letters[read->length]);
        if (!size)
            return false;
        text += size;
    }
    return true;
}

static uint32_t lower_case(uint32_t letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned distance_between(const word *a, const word *b)
{
    unsigned rows[3][LONGEST_WORD + 1] = {{0}};
    for (unsigned j = 0; j <= b->length; j++)
        rows[0][j] = j * EDIT_COST;
    for (unsigned i = 1; i <= a->length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        row[0] = i * EDIT_COST;
        for (unsigned j = 1; j <= b->length; j++) {
            uint32_t x = a->letters[i - 1];
            uint32_t y = b->letters[j - 1];
            unsigned change = x == y ? 0 : lower_case(x) == lower_case(y) ? CASE_COST : EDIT_COST;
            row[j] = least(above[j - 1] + change, least(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && x == b->letters[j - 2] && y == a->letters[i - 2])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + EDIT_COST);
        }
    }
    return rows[a->length % 3][b->length];
}

// A Latin, Greek or Cyrillic accent, the tail of a Hangul syllable, or a kana's voicing mark.
static bool combines(uint32_t letter)
{
    return (letter >= 0x300 && letter <= 0x36f) || (letter >= 0x1160 && letter <= 0x11ff) ||
           letter == 0x3099 || letter == 0x309a;
}

// Whether `split` has a letter and its accents wherever it differs from `whole`, which has one letter there.
static bool is_decomposed(const word *split, const word *whole)
{
    unsigned at = 0;
    for (unsigned i = 0; i < whole->length; i++) {
        if (at == split->length)
            return false;
        if (split->letters[at++] == whole->letters[i])
            continue;
        if (whole->letters[i] < 0xc0 || at == split->length || !combines(split->letters[at]))
            return false;
        while (at < split->length && combines(split->letters[at]))
            at++;
    }
    return at == split->length && at > whole->length;
}

static bool spend(suggestion *search, size_t cost)
{
    return !search->spent || (*search->spent < BUDGET && (*search->spent += cost) < BUDGET);
}

bool suggestion_offer(suggestion *search, const char *candidate)
{
    word wrong;
    word right;
    if (!spend(search, LONGEST_WORD))
        return false;
    if (!read_word(search->wrong, &wrong) || !read_word(candidate, &right))
        return true;
    if (is_decomposed(&wrong, &right) || is_decomposed(&right, &wrong)) {
        *search = (suggestion){search->wrong, search->spent, candidate, 0, true};
        return true;
    }
    // About one edit in three letters, and none in a name of one.
    unsigned longer = wrong.length > right.length ? wrong.length : right.length;
    unsigned edits = longer == 2 ? 1 : least(longer / 3, MOST_EDITS);
    if (longer - least(wrong.length, right.length) > edits)
        return true;
    unsigned distance = distance_between(&wrong, &right);
    if (distance && distance / EDIT_COST <= edits && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
    return spend(search, (size_t)wrong.length * right.length);
}
