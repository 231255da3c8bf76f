// Finds the least odd of all the ways to hand out the tags in turn, as a shortest path.
//
// Order alone leaves much open: after a coin's `spin 0..7`, the tag `idle 0..3` may lie inside it, or be the
// hero's first. But artists tag a sprite from its first frame to its last, so a way counts as odd for each of
// those that it leaves out. Two ways that are equally odd are a doubt.
#include "clips/aseprite_order.h"

enum { IMPOSSIBLE = INT32_MAX, CHOICE_LIMIT = 4000000 };

// How odd it is to have no tag. A still picture has little use for one.
enum {
    ODD_STILL = 1,
    ODD_FIRST_FRAME = 2,
    ODD_LAST_FRAME = 2,
    ODD_SPRITE = ODD_FIRST_FRAME + ODD_LAST_FRAME
};

// How odd the best way is that gives a tag to a sprite, by whether that sprite's last frame has a tag yet.
typedef struct choice {
    int32_t oddness[2];
} choice;

// The breaks in the order leave each tag a row of `width` sprites, from its `earliest` on.
typedef struct search {
    aseprite_tag *tags;
    size_t tag_count;
    const aseprite_runs *sprites;
    size_t width, *earliest;
    choice *choices;
    int32_t *untagged; // how odd it is if the sprites before this one have no tags
} search;

bool aseprite_breaks_order(const aseprite_tag *before, const aseprite_tag *tag)
{
    return tag->from < before->from || (tag->from == before->from && tag->to >= before->to);
}

static size_t length_of(const search *s, size_t sprite)
{
    return sprite < s->sprites->count ? s->sprites->items[sprite].in_sheet.count : 0;
}

static choice *choice_at(const search *s, size_t tag, size_t sprite)
{
    return &s->choices[tag * s->width + sprite - s->earliest[tag]];
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t sum(int32_t oddness, int32_t more)
{
    return oddness == IMPOSSIBLE ? oddness : oddness + more;
}

// How odd it is to end a sprite with this tag. Adding `starting` of a later one passes over those between.
static int32_t ending(const search *s, size_t tag, size_t sprite, bool has_last)
{
    int32_t oddness = choice_at(s, tag, sprite)->oddness[has_last];
    return oddness == IMPOSSIBLE ? oddness
                                 : oddness + (has_last ? 0 : ODD_LAST_FRAME) - s->untagged[sprite + 1];
}

// After the last tag, the sprite is one past the last.
static int32_t starting(const search *s, size_t tag, size_t sprite)
{
    return s->untagged[sprite] + (tag < s->tag_count && s->tags[tag].from ? ODD_FIRST_FRAME : 0);
}

static bool may_stay(const search *s, size_t tag)
{
    return tag && tag < s->tag_count && s->earliest[tag] == s->earliest[tag - 1];
}

static bool reaches_end(const search *s, size_t tag, size_t sprite)
{
    return s->tags[tag].to + 1 == length_of(s, sprite);
}

// Returns false if no sprite is left that the tag fits.
static bool fill_row(const search *s, size_t tag)
{
    bool fits = false;
    int32_t ended = tag ? IMPOSSIBLE : 0;
    size_t before = tag ? s->earliest[tag - 1] : 0;
    for (size_t sprite = s->earliest[tag]; sprite < s->earliest[tag] + s->width; sprite++) {
        choice *now = choice_at(s, tag, sprite);
        *now = (choice){{IMPOSSIBLE, IMPOSSIBLE}};
        if (s->tags[tag].to >= length_of(s, sprite))
            continue;
        for (; tag && before < sprite; before++)
            ended = least(ended, least(ending(s, tag - 1, before, false), ending(s, tag - 1, before, true)));
        bool reaches = reaches_end(s, tag, sprite);
        now->oddness[reaches] = sum(ended, starting(s, tag, sprite));
        for (int had = 0; had < 2 && may_stay(s, tag); had++)
            now->oddness[had | reaches] =
                least(now->oddness[had | reaches], choice_at(s, tag - 1, sprite)->oddness[had]);
        fits |= least(now->oddness[false], now->oddness[true]) != IMPOSSIBLE;
    }
    return fits;
}

// Follows the best ways back from the last tag, for as long as they agree.
static aseprite_doubt trace_back(const search *s)
{
    size_t next = s->sprites->count, last = s->tag_count - 1;
    int32_t best = IMPOSSIBLE;
    for (size_t sprite = s->earliest[last]; sprite < s->earliest[last] + s->width; sprite++)
        best = least(best, least(ending(s, last, sprite, false), ending(s, last, sprite, true)));
    choice wanted = {{IMPOSSIBLE, best + s->untagged[next]}}; // the best ways, at the tag after this one
    for (size_t tag = s->tag_count; tag-- > 0;) {
        bool reaches = tag == last || reaches_end(s, tag + 1, next);
        choice found = {{IMPOSSIBLE, IMPOSSIBLE}};
        size_t chosen = SIZE_MAX;
        for (size_t sprite = s->earliest[tag]; sprite < next + may_stay(s, tag + 1); sprite++) {
            for (int had = 0; had < 2; had++) {
                int32_t oddness = choice_at(s, tag, sprite)->oddness[had];
                int32_t after =
                    sprite == next ? oddness : sum(ending(s, tag, sprite, had), starting(s, tag + 1, next));
                if (after == IMPOSSIBLE || after != wanted.oddness[reaches || (had && sprite == next)])
                    continue;
                if (chosen != SIZE_MAX && chosen != sprite)
                    return (aseprite_doubt){&s->tags[tag], true, chosen, sprite};
                chosen = sprite;
                found.oddness[had] = oddness;
            }
        }
        s->tags[tag].sprite = (uint32_t)(next = chosen);
        wanted = found;
    }
    return (aseprite_doubt){0};
}

// Ranges say too little to choose between a sprite and one beside it that is left without any tags.
static aseprite_doubt find_movable(const search *s)
{
    for (size_t first = 0, end; first < s->tag_count; first = end) {
        const aseprite_tag *longest = &s->tags[first];
        for (end = first + 1; end < s->tag_count && s->tags[end].sprite == longest->sprite; end++)
            longest = s->tags[end].to > longest->to ? &s->tags[end] : longest;
        size_t taken = end < s->tag_count ? s->tags[end].sprite : s->sprites->count;
        for (size_t other = first ? s->tags[first - 1].sprite + 1 : 0; other < taken; other++) {
            if (other != longest->sprite && longest->to < length_of(s, other))
                return (aseprite_doubt){longest, true, longest->sprite, other};
        }
    }
    return (aseprite_doubt){0};
}

aseprite_doubt aseprite_match_by_order(aseprite_document *sheet, const aseprite_runs *sprites)
{
    arena *memory = sheet->reader->scratch;
    search s = {sheet->tags.items, sheet->tags.count, sprites,
                .earliest = ARENA_ARRAY(memory, size_t, sheet->tags.count),
                .untagged = ARENA_ARRAY(memory, int32_t, sprites->count + 1)};
    if (!s.earliest || !s.untagged)
        return (aseprite_doubt){0};
    size_t longest = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        s.untagged[i + 1] = s.untagged[i] + (length_of(&s, i) > 1 ? ODD_SPRITE : ODD_STILL);
        longest = length_of(&s, i) > longest ? length_of(&s, i) : longest;
    }
    for (size_t i = 0; i < s.tag_count; i++) {
        s.earliest[i] = i ? s.earliest[i - 1] + aseprite_breaks_order(&s.tags[i - 1], &s.tags[i]) : 0;
        if (s.earliest[i] == sprites->count || s.tags[i].to >= longest)
            return (aseprite_doubt){.tag = &s.tags[i]};
    }
    s.width = sprites->count - s.earliest[s.tag_count - 1];
    if ((uint64_t)s.width * s.tag_count > CHOICE_LIMIT)
        art_past_limit(sheet->reader, sheet->place, "pairs of a tag and a sprite that it may belong to",
                       CHOICE_LIMIT);
    else
        s.choices = ARENA_ARRAY(memory, choice, s.width * s.tag_count);
    if (!s.choices)
        return (aseprite_doubt){0};
    for (size_t i = 0; i < s.tag_count; i++) {
        if (!fill_row(&s, i))
            return (aseprite_doubt){.tag = &s.tags[i]};
    }
    aseprite_doubt doubt = trace_back(&s);
    return doubt.tag ? doubt : find_movable(&s);
}
