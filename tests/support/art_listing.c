// Describes what an art file was read as.
#include "support/art_listing.h"

#include "base/number.h"
#include "clips/clips.h"
#include "support/files.h"

static void describe_curves(buffer *out, const char *kind, const art_curves *curves)
{
    for (size_t i = 0; i < curves->count; i++) {
        const art_curve *curve = &curves->items[i];
        buffer_format(out, " | %s %s", kind, curve->name);
        for (size_t j = 0; j < curve->keys.count; j++)
            buffer_format(out, " %s@%s", number_general(curve->keys.items[j].value).text,
                          number_duration(curve->keys.items[j].position).text);
    }
}

static void describe_clip(buffer *out, const art_clip *clip)
{
    buffer_format(out, "%s %s %s", clip->name, number_duration(clip->length).text,
                  clip->pingpong ? "pingpong"
                  : clip->loops  ? "loop"
                                 : "once");
    if (clip->stride != 0)
        buffer_format(out, " stride %s", number_general(clip->stride).text);
    for (size_t i = 0; i < clip->frames.count; i++) {
        const art_frame *frame = &clip->frames.items[i];
        buffer_format(out, "%s %u@%s", i ? "" : " |", (unsigned)frame->number,
                      number_duration(frame->start).text);
    }
    for (size_t i = 0; i < clip->markers.count; i++) {
        const art_marker *marker = &clip->markers.items[i];
        buffer_format(out, "%s %s@%s", i ? "" : " |", marker->name, number_duration(marker->position).text);
    }
    for (size_t i = 0; i < clip->windows.count; i++) {
        const art_window *window = &clip->windows.items[i];
        buffer_format(out, "%s %s@%s..%s", i ? "" : " |", window->name, number_duration(window->start).text,
                      number_duration(window->end).text);
    }
    describe_curves(out, "curve", &clip->curves);
    describe_curves(out, "travel", &clip->travels);
    buffer_add_char(out, '\n');
}

const char *art_listing(const char *path, const void *bytes, size_t size)
{
    arena memory = {.unpooled = true};
    diagnostics faults = {.memory = &memory};
    buffer out = {.memory = &memory};
    art_clips clips;
    bool read = art_read(&memory, &(art_request){path, bytes, .size = size}, &faults, &clips);
    ck_assert(read == (faults.error_count == 0));
    for (size_t i = 0; i < clips.count; i++)
        describe_clip(&out, &clips.items[i]);
    for (size_t i = 0; i < faults.count; i++) {
        const diagnostic *fault = faults.items[i];
        ck_assert_str_eq(fault->path, path);
        buffer_format(&out, "%u:%u: %s%s%s\n", (unsigned)fault->position.line,
                      (unsigned)fault->position.column, fault->message, fault->help ? "; " : "",
                      fault->help ? fault->help : "");
    }
    const char *listing = text_of("%s", buffer_text(&out));
    arena_free(&memory);
    return listing;
}

const char *art_listing_of(const char *text)
{
    char *copy = keep_until_exit(strdup(text));
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return art_listing("art/hero.v2.txt", copy, strlen(copy));
}
