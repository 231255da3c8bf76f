// Lays out the bytes of an .aseprite file, as its specification has them.
#include "support/aseprite_file.h"

#include <string.h>

static void add_number(buffer *out, size_t size, size_t number)
{
    for (size_t i = 0; i < size; i++, number >>= 8)
        buffer_add_char(out, (char)number);
}

static void add_text(buffer *out, const char *text)
{
    add_number(out, 2, strlen(text));
    buffer_add(out, text);
}

// The file, a frame and a chunk all start with their size and a word that says what they are.
static size_t open_part(buffer *out, size_t type)
{
    add_number(out, 4, 0);
    add_number(out, 2, type);
    return out->length - 6;
}

static void close_part(buffer *out, size_t start)
{
    for (size_t i = 0; i < 4; i++)
        out->bytes[start + i] = (char)((out->length - start) >> 8 * i);
}

static void add_layer(buffer *out, bool is_visible, bool is_group, size_t level)
{
    size_t start = open_part(out, 0x2004);
    add_number(out, 2, is_visible);
    add_number(out, 2, is_group);
    add_number(out, 12, level);
    add_text(out, "layer");
    close_part(out, start);
}

static void add_user_data(buffer *out, const char *text)
{
    size_t start = open_part(out, 0x2020);
    add_number(out, 4, 1);
    add_text(out, text);
    close_part(out, start);
}

// A cel of no pixels, or one that is linked to a frame above 0.
static void add_cel(buffer *out, size_t layer, size_t linked_frame)
{
    size_t start = open_part(out, 0x2005);
    add_number(out, 7, layer);
    add_number(out, 9, linked_frame > 0);
    add_number(out, linked_frame ? 2 : 4, linked_frame);
    close_part(out, start);
}

static void add_tag(buffer *out, const char *name, size_t from, size_t to, size_t direction, size_t repeat)
{
    add_number(out, 2, from);
    add_number(out, 2, to);
    add_number(out, 1, direction);
    add_number(out, 12, repeat);
    add_text(out, name);
}

static size_t open_frame(buffer *out, size_t chunks, size_t milliseconds)
{
    size_t start = open_part(out, 0xf1fa);
    add_number(out, 2, chunks);
    add_number(out, 4, milliseconds);
    add_number(out, 4, chunks);
    return start;
}

buffer sample_aseprite_file(arena *memory)
{
    buffer file = {.memory = memory}, *out = &file;
    open_part(out, 0xa5e0);
    add_number(out, 12, 4);
    add_number(out, 110, 1000);

    size_t frame = open_frame(out, 9, 1), tags = open_part(out, 0x2018);
    add_number(out, 10, 2);
    add_tag(out, "all", 0, 3, 0, 0);
    add_tag(out, "spin", 1, 2, 3, 2);
    close_part(out, tags);
    add_user_data(out, "of a tag");
    add_layer(out, false, true, 0);
    add_layer(out, true, false, 1);
    add_layer(out, true, false, 0);
    add_user_data(out, "of a layer");
    add_cel(out, 1, 0);
    add_user_data(out, "hidden");
    add_cel(out, 2, 0);
    close_part(out, frame);

    frame = open_frame(out, 3, 10);
    add_cel(out, 2, 0);
    close_part(out, open_part(out, 0x2006));
    add_user_data(out, "hit");
    close_part(out, frame);
    close_part(out, open_frame(out, 0, 100));
    frame = open_frame(out, 1, 0);
    add_cel(out, 2, 1);
    close_part(out, frame);
    close_part(out, 0);
    return file;
}
