// Reads and writes sealed headers, LEB128 numbers and NUL-terminated strings.
#include "table/bytes.h"

INTERNAL void write_bytes(byte_writer *writer, const void *bytes, size_t size)
{
    if (size && writer->size <= writer->capacity && size <= writer->capacity - writer->size)
        memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

INTERNAL void write_number(byte_writer *writer, uint64_t number)
{
    do {
        if (writer->size < writer->capacity)
            writer->bytes[writer->size] = (uint8_t)((number & 0x7F) | (number > 0x7F ? 0x80 : 0));
        writer->size++;
        number >>= 7;
    } while (number);
}

INTERNAL void write_signed(byte_writer *writer, int64_t number)
{
    write_number(writer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

INTERNAL void write_text(byte_writer *writer, const char *text)
{
    write_bytes(writer, text, text_length(text) + 1);
}

INTERNAL const uint8_t *read_bytes(byte_reader *reader, uint64_t size)
{
    reader->failed |= size > reader->left;
    if (reader->failed)
        return NULL;
    reader->next += size;
    reader->left -= (size_t)size;
    return reader->next - size;
}

INTERNAL uint64_t read_number(byte_reader *reader, uint64_t most)
{
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = read_bytes(reader, 1);
        if (!byte || (shift == 63 && *byte > 1))
            break;
        number |= (uint64_t)(*byte & 0x7F) << shift;
        if (number > most)
            break;
        if (*byte < 0x80)
            return number;
    }
    reader->failed = true;
    return 0;
}

INTERNAL int64_t read_signed(byte_reader *reader, int64_t most)
{
    uint64_t number = read_number(reader, (uint64_t)most << 1);
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

INTERNAL const char *read_text(byte_reader *reader)
{
    size_t length = 0;
    while (length < reader->left && reader->next[length])
        length++;
    const char *text = (const char *)read_bytes(reader, length + 1);
    return text ? text : "";
}

// The CRC-32 of zip and PNG, four bits at a time.
static uint32_t crc32_of(const uint8_t *bytes, size_t size)
{
    static const uint32_t steps[16] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
                                       0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                       0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ steps[crc & 15];
        crc = crc >> 4 ^ steps[crc & 15];
    }
    return ~crc;
}

INTERNAL void seal_bytes(uint8_t *bytes, size_t size, uint32_t magic, uint32_t version)
{
    uint32_t header[] = {magic, version, (uint32_t)size, crc32_of(bytes + SEAL_SIZE, size - SEAL_SIZE)};
    memcpy(bytes, header, sizeof header);
}

INTERNAL stance_error unseal_bytes(byte_reader *reader, const void *bytes, size_t size, uint32_t magic,
                                   uint32_t version)
{
    uint32_t header[4] = {0};
    if (size)
        memcpy(header, bytes, size < sizeof header ? size : sizeof header);
    if (header[0] != magic)
        return (stance_error){STANCE_ERROR_DAMAGED, "it does not start with the format's signature"};
    if (size >= SEAL_SIZE && (header[1] == 0 || header[1] > version))
        return (stance_error){STANCE_ERROR_VERSION, "its format version is not one that this Stance reads"};
    if (size < SEAL_SIZE || header[2] != size)
        return (stance_error){STANCE_ERROR_DAMAGED, "it is cut short, or has bytes added"};
    *reader = (byte_reader){(const uint8_t *)bytes + SEAL_SIZE, size - SEAL_SIZE, false};
    if (header[3] != crc32_of(reader->next, reader->left))
        return (stance_error){STANCE_ERROR_DAMAGED, "its checksum does not match"};
    return (stance_error){STANCE_OK, ""};
}
