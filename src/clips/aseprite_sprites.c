// Gives each tag of a sheet to its sprite.
//
// A tag counts the frames of its own sprite, and the JSON does not say which that is. But sprites and tags
// are both listed sprite by sprite, a sprite's tags are sorted, and names often show more. The ways below are
// tried from the surest on, and what none of them decides is an error.
#include "clips/aseprite_order.h"

#include <string.h>

static const char ADVICE[] =
    "import the .aseprite files themselves, or export with --tagname-format '{title}_{tag}'";

typedef struct matcher {
    aseprite_document *sheet;
    aseprite_tag *tags;
    size_t tag_count;
    aseprite_names names;
    size_t sprite_count;
} matcher;

static const aseprite_run *sprite_at(const matcher *match, size_t sprite)
{
    return &match->names.sprites.items[sprite];
}

static bool fits(const matcher *match, const aseprite_tag *tag, size_t sprite)
{
    return tag->to < sprite_at(match, sprite)->in_sheet.count;
}

// With Split Tags, or {tag} in the frames' names, each tag has a run of frames that bears its name.
static bool match_named_parts(matcher *match)
{
    const aseprite_runs *parts = &match->names.parts;
    const aseprite_run *before = NULL;
    size_t next = 0;
    uint32_t sprite = 0;
    for (size_t i = 0; i < match->tag_count; i++, before = &parts->items[next++]) {
        aseprite_tag *tag = &match->tags[i];
        while (next < parts->count && (parts->items[next].in_sheet.count != tag->to - tag->from + 1 ||
                                       !aseprite_find_word(parts->items[next].title, tag->name)))
            next++;
        if (next == parts->count)
            return false;
        const aseprite_run *part = &parts->items[next];
        const char *split = strstr(part->title, " #");
        if (before && split)
            sprite += strncmp(before->title, part->title, (size_t)(split - part->title) + strlen(" #")) != 0;
        else if (before)
            sprite += tag->from == 0 || aseprite_breaks_order(tag - 1, tag);
        tag->sprite = sprite;
        tag->in_sheet = part->in_sheet.items;
    }
    match->sprite_count = sprite + 1;
    return true;
}

// How much the names say for giving a tag to a sprite: 0 for nothing.
static size_t link_between(const matcher *match, const aseprite_tag *tag, size_t sprite)
{
    if (sprite >= match->names.sprites.count || !fits(match, tag, sprite))
        return 0;
    const aseprite_run *run = sprite_at(match, sprite);
    uint32_t frame = run->in_sheet.items[tag->from];
    if (aseprite_find_word(tag->name, run->title) == tag->name)
        return 1 + strlen(run->title);
    return frame != ASEPRITE_LEFT_OUT &&
           aseprite_find_word(match->sheet->frames.items[frame].name, tag->name);
}

// Each tag's name starts with its sprite's title, or is in the name of its first frame.
static bool match_by_names(matcher *match)
{
    uint32_t sprite = 0;
    for (size_t i = 0; i < match->tag_count; i++) {
        aseprite_tag *tag = &match->tags[i];
        sprite += i && tag->from < tag[-1].from;
        size_t link = link_between(match, tag, sprite);
        if (link && link_between(match, tag, sprite + 1) + (i && aseprite_breaks_order(tag - 1, tag)) > link)
            sprite++;
        while (sprite < match->names.sprites.count && !link_between(match, tag, sprite))
            sprite++;
        if (sprite == match->names.sprites.count)
            return false;
        tag->sprite = sprite;
    }
    return true;
}

// Names in a format of the user's own may only seem to show several sprites, as when each tag's frames are
// numbered from 0. Then the tags are in one order, and count the frames of the whole sheet.
static bool match_whole_sheet(matcher *match)
{
    bool may_be_one = !match->names.are_default || match->names.sprites.count == match->sheet->frames.count ||
                      strcmp(sprite_at(match, 0)->title, sprite_at(match, 1)->title) == 0;
    for (size_t i = 0; i < match->tag_count; i++) {
        aseprite_tag *tag = &match->tags[i];
        if (tag->to >= match->sheet->frames.count || (i && tag->from < tag[-1].from))
            return false;
        may_be_one |= aseprite_find_word(match->sheet->frames.items[tag->from].name, tag->name) != NULL;
    }
    for (size_t i = 0; may_be_one && i < match->tag_count; i++) {
        match->tags[i].sprite = 0;
        match->tags[i].in_sheet = NULL;
    }
    match->sprite_count = may_be_one ? 1 : match->sprite_count;
    return may_be_one;
}

static void take_frames_from_sprites(matcher *match)
{
    for (size_t i = 0; i < match->tag_count; i++) {
        aseprite_tag *tag = &match->tags[i];
        tag->in_sheet = sprite_at(match, tag->sprite)->in_sheet.items + tag->from;
    }
}

// The first tag with a frame that the sheet lacks, or NULL. Past the limit on frames, it need not look on.
static const aseprite_tag *find_incomplete(const matcher *match, uint32_t *frame)
{
    size_t seen = 0;
    for (size_t i = 0; i < match->tag_count && seen <= ART_FRAME_LIMIT; i++) {
        const aseprite_tag *tag = &match->tags[i];
        for (*frame = tag->from; tag->in_sheet && *frame <= tag->to; ++*frame, seen++) {
            if (tag->in_sheet[*frame - tag->from] == ASEPRITE_LEFT_OUT)
                return tag;
        }
    }
    if (seen > ART_FRAME_LIMIT)
        art_past_limit(match->sheet->reader, match->sheet->place, "frames in all its clips", ART_FRAME_LIMIT);
    return NULL;
}

static bool match_one_sprite(matcher *match)
{
    size_t count = match->names.sprites.count ? sprite_at(match, 0)->in_sheet.count : 0;
    for (size_t i = 0; i < match->tag_count; i++) {
        aseprite_tag *tag = &match->tags[i];
        tag->sprite = 0;
        if (tag->to >= count)
            return art_fault_with_help(
                match->sheet->reader, tag->range_place,
                "tags count the sprite's frames, so export all of them, without Ignore Empty",
                "'to' is %u, which is outside the file's %zu frames, counted from 0", (unsigned)tag->to,
                count);
    }
    take_frames_from_sprites(match);
    return true;
}

static bool match_tags(matcher *match)
{
    if (match_named_parts(match))
        return true;
    if (match->names.sprites.count < 2)
        return match_one_sprite(match);
    aseprite_doubt doubt = match_by_names(match)
                               ? (aseprite_doubt){0}
                               : aseprite_match_by_order(match->sheet, &match->names.sprites);
    if (art_failed(match->sheet->reader))
        return false;
    if (doubt.fits)
        return art_fault_with_help(
            match->sheet->reader, doubt.tag->place, ADVICE,
            "this sheet has several sprites, and the tag '%s' could belong to '%s' or to '%s'",
            doubt.tag->name, sprite_at(match, doubt.one)->title, sprite_at(match, doubt.other)->title);
    if (doubt.tag)
        return match_whole_sheet(match) ||
               art_fault_with_help(
                   match->sheet->reader, doubt.tag->place, ADVICE,
                   "the frames' names show %zu sprites, and none is left that the tag '%s' fits",
                   match->names.sprites.count, doubt.tag->name);
    take_frames_from_sprites(match);
    if (find_incomplete(match, &(uint32_t){0}))
        match_whole_sheet(match);
    return true;
}

// Several files of one frame each are the frames of one animation. A frame that was left out is passed over.
static void tag_each_sprite(matcher *match)
{
    aseprite_document *sheet = match->sheet;
    aseprite_runs *sprites = &match->names.sprites;
    bool is_one_animation = !match->names.are_default || sprites->count == sheet->frames.count;
    if (sprites->count != 1 && is_one_animation) {
        match->sprite_count = 1;
        aseprite_tag_by_file_name(sheet, sheet->frames.count);
        return;
    }
    for (uint32_t i = 0; i < sprites->count; i++) {
        aseprite_run *run = &sprites->items[i];
        uint32_t count = 0;
        for (size_t j = 0; j < run->in_sheet.count; j++) {
            if (run->in_sheet.items[j] != ASEPRITE_LEFT_OUT)
                run->in_sheet.items[count++] = run->in_sheet.items[j];
        }
        aseprite_tag *tag = sprites->count == 1 ? aseprite_tag_by_file_name(sheet, count)
                                                : ARRAY_PUSH(sheet->reader->scratch, &sheet->tags);
        if (!tag)
            return;
        *tag = (aseprite_tag){sprites->count == 1 ? tag->name : run->title, sheet->place, .to = count - 1,
                              .sprite = i, .in_sheet = run->in_sheet.items};
    }
}

// The layers of all sprites are in one list, which shows whose they are only if each sprite has one.
static void match_cels(const matcher *match)
{
    aseprite_document *sheet = match->sheet;
    if (match->sprite_count < 2 || !sheet->cels.count)
        return;
    for (size_t i = 0; i < sheet->cels.count; i++)
        sheet->cels.items[i].sprite = sheet->cels.items[i].layer;
    if (sheet->layers.count == match->sprite_count)
        return;
    art_warn(sheet->reader, sheet->cels.items[0].place, "import the .aseprite files themselves",
             "this sheet does not say which of its sprites a cel is in, so its user data gives no markers");
    sheet->cels.count = 0;
}

bool aseprite_find_sprites(aseprite_document *sheet)
{
    matcher match = {sheet, sheet->tags.items, .tag_count = sheet->tags.count};
    if (!aseprite_read_names(sheet, &match.names))
        return false;
    match.sprite_count = match.names.sprites.count;
    if (!match.tag_count)
        tag_each_sprite(&match);
    else if (!match_tags(&match))
        return false;
    uint32_t frame;
    const aseprite_tag *incomplete = find_incomplete(&match, &frame);
    if (incomplete)
        return art_fault_with_help(sheet->reader, incomplete->place, "export it without Ignore Empty",
                                   "the sheet lacks frame %u of the tag '%s'", (unsigned)frame,
                                   incomplete->name);
    match_cels(&match);
    return !art_failed(sheet->reader);
}
