// Plays Aseprite's tags into clips, with their directions, their repeats, and the repeats of tags inside
// them.
#include "clips/aseprite.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

// A tag is a row of steps, each a frame or a whole inner tag.
typedef struct step {
    uint32_t frame;
    struct played_tag *inner; // or NULL
} step;

typedef struct played_tag {
    const aseprite_tag *tag;
    ARRAY(step) steps; // found when it is first played
} played_tag;

typedef struct player {
    const aseprite_document *document;
    ARRAY(played_tag) inner_tags; // those that repeat, by sprite and range
    const aseprite_tag *outermost;
    art_clip *clip; // NULL while frames are only counted
    uint32_t count;
    double milliseconds;
} player;

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

// Of two tags that start together, the longer comes first.
static int compare_ranges(const aseprite_tag *a, const aseprite_tag *b)
{
    return a->sprite != b->sprite ? compare(a->sprite, b->sprite)
           : a->from != b->from   ? compare(a->from, b->from)
                                  : compare(b->to, a->to);
}

static int by_range(const void *first, const void *second)
{
    const aseprite_tag *a = ((const played_tag *)first)->tag, *b = ((const played_tag *)second)->tag;
    return compare_ranges(a, b) ? compare_ranges(a, b) : (a > b) - (a < b);
}

static int compare_frames(const aseprite_cel *a, const aseprite_cel *b)
{
    return a->sprite != b->sprite ? compare(a->sprite, b->sprite) : compare(a->frame, b->frame);
}

static int by_frame(const void *first, const void *second)
{
    const aseprite_cel *a = first, *b = second;
    return compare_frames(a, b)   ? compare_frames(a, b)
           : a->layer != b->layer ? compare(a->layer, b->layer)
                                  : strcmp(a->data, b->data);
}

// The longest repeating tag inside `outer` that starts at this frame, or NULL. One with the same range is not
// inside it, but another way to play it, as `close` is for `open`.
static played_tag *inner_tag_at(const player *playing, const aseprite_tag *outer, uint32_t frame)
{
    if (outer->from == outer->to)
        return NULL;
    aseprite_tag longest = {.sprite = outer->sprite, .from = frame, .to = outer->to - (frame == outer->from)};
    size_t low = 0;
    for (size_t high = playing->inner_tags.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_ranges(playing->inner_tags.items[middle].tag, &longest) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    played_tag *found = low < playing->inner_tags.count ? &playing->inner_tags.items[low] : NULL;
    return found && found->tag->sprite == outer->sprite && found->tag->from == frame ? found : NULL;
}

static void add_markers(const player *playing, uint32_t frame)
{
    const aseprite_document *document = playing->document;
    aseprite_cel wanted = {.sprite = playing->outermost->sprite, .frame = frame};
    size_t at = 0;
    for (size_t high = document->cels.count; at < high;) {
        size_t middle = at + (high - at) / 2;
        if (compare_frames(&document->cels.items[middle], &wanted) < 0)
            at = middle + 1;
        else
            high = middle;
    }
    for (; at < document->cels.count && compare_frames(&document->cels.items[at], &wanted) == 0; at++) {
        const aseprite_cel *cel = &document->cels.items[at];
        art_add_marker(document->reader, playing->clip,
                       (art_marker){cel->data, playing->clip->length, cel->place});
    }
}

static void show(player *playing, uint32_t frame)
{
    const aseprite_tag *tag = playing->outermost;
    art_clip *clip = playing->clip;
    uint32_t index = playing->count++;
    if (!clip)
        return;
    uint32_t number = tag->in_sheet ? tag->in_sheet[frame - tag->from] : frame;
    clip->frames.items[index] = (art_frame){clip->length, number};
    add_markers(playing, frame);
    playing->milliseconds += playing->document->frames.items[number].milliseconds;
    art_round_time(playing->document->reader, clip->place, playing->milliseconds * FLICKS_PER_MILLISECOND,
                   &clip->length);
}

static bool goes_on(const player *playing)
{
    return playing->count <= ART_FRAME_LIMIT && !art_failed(playing->document->reader);
}

static bool find_steps(const player *playing, played_tag *played)
{
    for (uint32_t frame = played->tag->from; frame <= played->tag->to;) {
        step next = {frame, inner_tag_at(playing, played->tag, frame)};
        if (!ARRAY_APPEND(playing->document->reader->scratch, &played->steps, next))
            return false;
        frame = (next.inner ? next.inner->tag->to : frame) + 1;
    }
    return true;
}

// A tag inside one that is going backward has its direction turned round.
static void play(player *playing, played_tag *played, bool backward, int depth)
{
    const aseprite_tag *tag = played->tag;
    if (depth > ART_NESTING_LIMIT)
        art_past_limit(playing->document->reader, tag->place, "levels of nesting", ART_NESTING_LIMIT);
    if (!goes_on(playing) || (!played->steps.count && !find_steps(playing, played)))
        return;
    size_t count = played->steps.count;
    bool turns = tag->pingpong && count > 1;
    uint32_t passes = tag->passes ? tag->passes : turns ? 2 : 1;
    backward ^= tag->reverse;
    for (uint32_t pass = 0; pass < passes && goes_on(playing); pass++, backward ^= turns) {
        // A turn does not show its step again, and neither does the turn at which a loop starts over.
        bool turned = turns && pass > 0, wraps = turned && !tag->passes;
        for (size_t i = turned; i < count - wraps && goes_on(playing); i++) {
            const step *next = &played->steps.items[backward ? count - 1 - i : i];
            if (next->inner)
                play(playing, next->inner, backward, depth + 1);
            else
                show(playing, next->frame);
        }
    }
}

static void add_clip(player playing, const aseprite_tag *tag)
{
    art_reader *reader = playing.document->reader;
    art_clip *clip = art_add_clip(reader, tag->place, tag->name);
    if (!clip)
        return;
    clip->loops = tag->passes == 0;
    if (!playing.document->frames.count)
        return;
    played_tag played = {.tag = tag};
    playing.outermost = tag;
    play(&playing, &played, false, 0);
    if (!art_add_frames(reader, clip, playing.count))
        return;
    playing.clip = clip;
    playing.count = 0;
    play(&playing, &played, false, 0);
    arena_discard(reader->scratch, played.steps.items, played.steps.capacity * sizeof(step));
}

aseprite_tag *aseprite_tag_by_file_name(aseprite_document *document, size_t count)
{
    art_reader *reader = document->reader;
    const char *file_name = path_file_name(reader->request->path);
    aseprite_tag tag = {arena_copy(reader->scratch, file_name, strcspn(file_name, ".")), document->place,
                        document->place, .to = count ? (uint32_t)count - 1 : 0};
    return tag.name && ARRAY_APPEND(reader->scratch, &document->tags, tag) ? document->tags.items : NULL;
}

void aseprite_add_clips(aseprite_document *document)
{
    art_reader *reader = document->reader;
    player playing = {.document = document};
    for (size_t i = 0; i < document->tags.count; i++) {
        const aseprite_tag *tag = &document->tags.items[i];
        if (tag->passes > 1)
            ARRAY_APPEND(reader->scratch, &playing.inner_tags, (played_tag){.tag = tag});
    }
    if (art_failed(reader))
        return;
    if (playing.inner_tags.count)
        qsort(playing.inner_tags.items, playing.inner_tags.count, sizeof(played_tag), by_range);
    if (document->cels.count)
        qsort(document->cels.items, document->cels.count, sizeof(aseprite_cel), by_frame);
    for (size_t i = 0; i < document->tags.count && !art_failed(reader); i++)
        add_clip(playing, &document->tags.items[i]);
}
