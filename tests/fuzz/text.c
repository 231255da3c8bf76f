// Changes a text by whole lines, words and numbers. A changed byte nearly always gives a syntax error, and so
// never reaches what comes after the parser.
#include "fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PIECE = 255, TRIES = 40 };

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    random_source *random;
} draft;

typedef struct {
    size_t start, end;
} piece;

static int is_in_line(int c)
{
    return c != '\n' && c != PART_SEPARATOR;
}

static int is_in_word(int c)
{
    return isalnum(c) || c == '_';
}

static int is_in_number(int c)
{
    return isdigit(c) || c == '.';
}

// Some run of bytes of one class. It is empty if none was found.
static piece pick_piece(const draft *d, int (*belongs)(int c))
{
    size_t at = 0;
    for (int tries = TRIES; tries--;)
        if (belongs(d->bytes[at = (size_t)random_below(d->random, (int)d->size)]))
            break;
    piece found = {at, at};
    while (found.start && belongs(d->bytes[found.start - 1]))
        found.start--;
    while (found.end < d->size && belongs(d->bytes[found.end]))
        found.end++;
    return found;
}

// Returns the new size, or 0 if it does not fit.
static size_t replace(const draft *d, piece old, const void *bytes, size_t size)
{
    uint8_t copy[LONGEST_PIECE];
    size_t result = d->size - (old.end - old.start) + size;
    if (size > sizeof copy || result > d->capacity)
        return 0;
    memcpy(copy, bytes, size);
    memmove(d->bytes + old.start + size, d->bytes + old.end, d->size - old.end);
    memcpy(d->bytes + old.start, copy, size);
    return result;
}

static size_t copy_line(const draft *d)
{
    piece line = pick_piece(d, is_in_line), place = pick_piece(d, is_in_line);
    if (random_chance(d->random, 60) && line.end < d->size && d->bytes[line.end] == '\n') {
        line.end++;
        place.end = place.start;
    }
    return replace(d, place, d->bytes + line.start, line.end - line.start);
}

static size_t drop_line(const draft *d)
{
    return replace(d, pick_piece(d, is_in_line), "", 0);
}

// Two words that follow the same two bytes, such as `> `, or that start alike, are often of one kind.
static bool are_alike(const draft *d, piece one, piece other)
{
    const uint8_t *a = d->bytes + one.start, *b = d->bytes + other.start;
    size_t length = one.end - one.start;
    if (!length || other.end == other.start ||
        (length == other.end - other.start && memcmp(a, b, length) == 0))
        return false;
    return *a == *b || (one.start >= 2 && other.start >= 2 && a[-1] == b[-1] && a[-2] == b[-2]);
}

static size_t copy_word(const draft *d)
{
    piece place = pick_piece(d, is_in_word), word = pick_piece(d, is_in_word);
    for (int tries = TRIES; tries-- && !are_alike(d, place, word);)
        word = pick_piece(d, is_in_word);
    return replace(d, place, d->bytes + word.start, word.end - word.start);
}

static size_t change_number(const draft *d)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "-1",
                                          "0.5",
                                          "0.000001",
                                          "100",
                                          "360",
                                          "1000",
                                          "3600",
                                          "65535",
                                          "65536",
                                          "86400",
                                          "16777217",
                                          "2147483647",
                                          "1e38",
                                          "1e-45",
                                          "99999999999999999999"};
    const char *number = RANDOM_ITEM(d->random, numbers);
    return replace(d, pick_piece(d, is_in_number), number, strlen(number));
}

size_t change_text(uint8_t *bytes, size_t size, size_t capacity, random_source *random)
{
    static size_t (*const ways[])(const draft *) = {copy_line, drop_line, copy_word, copy_word,
                                                    change_number};
    if (!size || random_chance(random, 25))
        return 0;
    return RANDOM_ITEM(random, ways)(&(draft){bytes, size, capacity, random});
}
