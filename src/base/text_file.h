// Turns the bytes of a text file into a source, and back. Every text that Stance reads comes in here.
#ifndef BASE_TEXT_FILE_H
#define BASE_TEXT_FILE_H

#include "base/diagnostics.h"

// Takes at most 1 GiB of UTF-8, with or without a BOM. Returns NULL after adding one `not-utf8` error at the
// first byte that is not text, and when memory has run out.
source *text_file_open(arena *memory, const char *path, const void *bytes, size_t size,
                       diagnostics *problems);

// Adds a text whose lines end in LF, with the BOM and the line ends that `original` was saved with.
void text_file_add_like(buffer *out, const buffer *text, const source *original);

#endif
