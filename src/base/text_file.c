// Checks that a file is UTF-8, and writes text the way in which a file was saved.
#include "base/text_file.h"

#include "base/utf8.h"

#include <string.h>

// How many bytes of the line an error shows, from the first that is not text.
enum { LONGEST_EXCERPT = 40 };

// Text has no zero byte. Refusing one also catches UTF-16 without a BOM, whose bytes may all be ASCII.
static size_t text_length(const char *bytes, size_t size)
{
    const char *zero = size ? memchr(bytes, '\0', size) : NULL;
    return utf8_valid_length(bytes, zero ? (size_t)(zero - bytes) : size);
}

static void report_not_utf8(const char *path, const char *bytes, size_t size, size_t valid,
                            diagnostics *problems)
{
    size_t end = valid;
    while (end < size && end - valid < LONGEST_EXCERPT && bytes[end] != '\n' && bytes[end] != '\r')
        end++;
    const source *shown = source_create(problems->memory, path, bytes, end);
    if (!shown)
        return;
    uint32_t at = shown->length - (uint32_t)(end - valid);
    diagnostics_error(problems, CODE_NOT_UTF8, (span){shown, at, at},
                      "the byte 0x%02X is not UTF-8 text; save the file as UTF-8",
                      (unsigned char)bytes[valid]);
}

source *text_file_open(arena *memory, const char *path, const void *bytes, size_t size, diagnostics *problems)
{
    size_t valid = text_length(bytes, size);
    if (valid == size)
        return source_create(memory, path, bytes, size);
    report_not_utf8(path, bytes, size, valid, problems);
    memory->failed |= problems->memory->failed;
    return NULL;
}

void text_file_add_like(buffer *out, const buffer *text, const source *original)
{
    buffer_add(out, original->has_bom ? UTF8_BOM : "");
    for (const char *line = buffer_text(text); *line;) {
        size_t length = strcspn(line, "\n");
        buffer_add_bytes(out, line, length);
        buffer_add(out, line[length] ? original->line_end : "");
        line += length + (line[length] != '\0');
    }
}
