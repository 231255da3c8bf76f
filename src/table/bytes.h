// The bytes that tables and saves are made of: a sealed header, variable-length numbers and strings.
#ifndef TABLE_BYTES_H
#define TABLE_BYTES_H

#include "table/portable.h"

#include <stance/stance.h>

// Four little-endian words: the magic, the version, the whole size, and the CRC-32 of what follows.
enum { SEAL_SIZE = 16 };

#define TABLE_MAGIC UINT32_C(0x42545389) // "\x89STB"

// Counts every byte, and stores those that fit.
typedef struct {
    uint8_t *bytes;
    size_t capacity, size;
} byte_writer;

// After a read has failed, `failed` stays set and every read gives 0.
typedef struct {
    const uint8_t *next;
    size_t left;
    bool failed;
} byte_reader;

INTERNAL void write_bytes(byte_writer *writer, const void *bytes, size_t size);
INTERNAL void write_number(byte_writer *writer, uint64_t number);
INTERNAL void write_signed(byte_writer *writer, int64_t number);
INTERNAL void write_text(byte_writer *writer, const char *text);

// NULL on failure.
INTERNAL const uint8_t *read_bytes(byte_reader *reader, uint64_t size);
// Fails for a number above `most`.
INTERNAL uint64_t read_number(byte_reader *reader, uint64_t most);
// Fails for a number outside -most..most.
INTERNAL int64_t read_signed(byte_reader *reader, int64_t most);
// Points into the bytes. "" on failure.
INTERNAL const char *read_text(byte_reader *reader);

// Fills in the header of `size` bytes that have room for it.
INTERNAL void seal_bytes(uint8_t *bytes, size_t size, uint32_t magic, uint32_t version);

// The version in a whole header.
static inline uint32_t sealed_version(const void *bytes)
{
    uint32_t version;
    memcpy(&version, (const uint8_t *)bytes + sizeof(uint32_t), sizeof version);
    return version;
}

// Checks the header, whose version may be from 1 to `version`, and points the reader at what follows it.
INTERNAL stance_error unseal_bytes(byte_reader *reader, const void *bytes, size_t size, uint32_t magic,
                                   uint32_t version);

#endif
