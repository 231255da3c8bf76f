// The messages between a game and `stance debug`. Both ends must be of one release.
//
// A message is its size as four little-endian bytes, then its kind and its fields as the numbers and strings
// of table/bytes.h. A value is its type and its 64 bits. Whoever reads a message that is malformed, too large
// or out of turn sends WIRE_ERROR and closes the connection.
//
// The secret in the debugger's URL has two halves. A game shows the first to be let in, and says nothing
// until the debugger has shown the second. So a stranger who takes the port of a debugger that has ended
// learns nothing of use, and cannot steer the game.
#ifndef ATTACH_WIRE_H
#define ATTACH_WIRE_H

#include "table/bytes.h"

enum {
    KEY_LENGTH = 24, // hexadecimal digits in each half of the secret
    SIZE_BYTES = 4,
    GREETING_LIMIT = 256,        // of the first message in each direction
    FROM_GAME_LIMIT = 512 << 10, // of any other from a game
    TO_GAME_LIMIT = 16 << 20,    // and to one
    LABEL_SIZE = 96,             // of a name that the page shows, with its zero
    GROUP_LIMIT = 256,
    LISTED_LIMIT = 50, // instances of one group
    HOLD_LIMIT = 64,
    ARGUMENT_LIMIT = 256
};

enum {
    WIRE_ERROR, // in either direction: a sentence

    // From the debugger.
    WIRE_WELCOME, // the second half of the secret; its release
    WIRE_LIST,    // asks for WIRE_GROUPS
    WIRE_SCROLL,  // group; the slot from which to list its instances
    WIRE_WATCH,   // group; handle
    WIRE_UNWATCH,
    WIRE_RESTATE, // asks for a `load` line; 1 if WIRE_WATCHING and WIRE_CONTROL are to be sent again too
    WIRE_PUSH,    // group; the rest is a table
    WIRE_HOLD,    // name; value
    WIRE_RELEASE, // name
    WIRE_SET,     // name; value
    WIRE_SEND,    // name; a count of values, and those
    WIRE_PAUSE,
    WIRE_RESUME,
    WIRE_STEP,

    // From the game.
    WIRE_HELLO,    // its name
    WIRE_GROUPS,   // a count, and for each: number, name, chart's name, table's checksum, instances alive;
                   // then handle, name and active states of some of those; then 0
    WIRE_WATCHING, // group; handle, or 0; chart's name; table's checksum
    WIRE_RECORD,   // whole lines of a scenario
    WIRE_CONTROL,  // 1 if paused; a count of held inputs, and their names
    WIRE_REFUSED   // a sentence on a command that could not be carried out
};

static inline uint32_t size_of_message(const void *start)
{
    uint32_t size;
    memcpy(&size, start, sizeof size);
    return size;
}

// Returns where the message starts, for end_message.
static inline size_t begin_message(byte_writer *out, uint32_t kind)
{
    size_t start = out->size;
    write_bytes(out, &(uint32_t){0}, SIZE_BYTES);
    write_number(out, kind);
    return start;
}

// Takes the message back, and returns false, if it does not fit.
static inline bool end_message(byte_writer *out, size_t start)
{
    bool fits = out->size <= out->capacity;
    if (fits)
        memcpy(out->bytes + start, &(uint32_t){(uint32_t)(out->size - start - SIZE_BYTES)}, SIZE_BYTES);
    else
        out->size = start;
    return fits;
}

// Whether a text starts with a secret. The time that it takes does not tell how much of a guess is right.
static inline bool starts_with_secret(const char *text, const char *secret, size_t length)
{
    uint32_t difference = text_length(text) < length;
    for (size_t i = 0, end = difference ? 0 : length; i < end; i++)
        difference |= (uint8_t)(text[i] ^ secret[i]);
    return !difference;
}

#endif
