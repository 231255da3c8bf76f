// Takes the names of frames apart, and gathers the frames into runs.
#include "clips/aseprite_names.h"

#include <stdlib.h>
#include <string.h>

// A longer name says nothing, since a search in it could be slow. Likewise, only so many pairs of a name and
// a layer are compared.
enum { LONGEST_NAME = 512, MOST_DIGITS = 5, LAYER_SEARCH_LIMIT = 1000000, NO_NUMBER = -1 };

typedef struct frame_name {
    const char *stem; // without its number and extension
    long number;
    bool is_own;     // it has Aseprite's own extension
    bool is_default; // and its number, if any, is where Aseprite puts it
} frame_name;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_in_word(char character)
{
    return is_digit(character) || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') ||
           (unsigned char)character >= 0x80;
}

const char *aseprite_find_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (!length || length > LONGEST_NAME || strlen(text) > LONGEST_NAME)
        return NULL;
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[length]))
            return at;
    }
    return NULL;
}

// The number is the last digits of the name. Before Aseprite's own extension, digits that touch a letter are
// part of the title, as in `tile2.aseprite`.
static frame_name take_apart(arena *memory, const char *name)
{
    bool is_own = path_has_extension(name, ".aseprite") || path_has_extension(name, ".ase");
    size_t length = is_own ? (size_t)(strrchr(name, '.') - name) : strlen(name), end = length;
    while (!is_own && end && !is_digit(name[end - 1]))
        end--;
    size_t start = end;
    while (start && is_digit(name[start - 1]))
        start--;
    if (start == end || end - start > MOST_DIGITS || (is_own && start && is_in_word(name[start - 1])))
        return (frame_name){arena_copy(memory, name, length), NO_NUMBER, is_own, is_own};
    size_t kept = start - (start && !is_in_word(name[start - 1]) && name[start - 1] != ')');
    const char *rest = name[end] == '.' ? "" : name + end;
    return (frame_name){arena_format(memory, "%.*s%s", (int)kept, name, rest), strtol(name + start, NULL, 10),
                        is_own, is_own && start && name[start - 1] == ' '};
}

// The stem without the name of a layer: one that the sheet lists, or else whatever is in brackets. A default
// name has it only in brackets; elsewhere it is the title, as in `bat.aseprite` with the layer `bat`.
static const char *without_layer(const aseprite_document *sheet, const frame_name *name, size_t *searches)
{
    const char *stem = name->stem;
    const char *start = NULL;
    size_t length = 0;
    bool searches_list = sheet->layers.count && (*searches += sheet->layers.count) <= LAYER_SEARCH_LIMIT;
    for (size_t i = 0; searches_list && i < sheet->layers.count; i++) {
        const char *layer = sheet->layers.items[i], *found = aseprite_find_word(stem, layer);
        // The title may have the same word, as in `torch (torch)`.
        for (const char *later = found; later; later = aseprite_find_word(later + strlen(layer), layer))
            found = later;
        bool is_in_brackets = found && found > stem && found[-1] == '(' && found[strlen(layer)] == ')';
        if (found && (is_in_brackets || (!name->is_default && strlen(layer) > length))) {
            start = found;
            length = strlen(layer);
        }
        if (is_in_brackets)
            break;
    }
    const char *open = strstr(stem, " ("), *close = strrchr(stem, ')');
    if (!searches_list && open && close && close > open) {
        start = open + strlen(" (");
        length = (size_t)(close - start);
    }
    if (!start)
        return stem;
    bool has_brackets = start - stem >= 2 && start[-2] == ' ' && start[-1] == '(' && start[length] == ')';
    return arena_format(sheet->reader->scratch, "%.*s%s", (int)(start - stem) - 2 * has_brackets, stem,
                        start + length + has_brackets);
}

// Where the frames that share the stem of number `first`, and count upward, end.
static size_t end_of_stem(const frame_name *names, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && strcmp(names[end].stem, names[first].stem) == 0 &&
           (names[first].number == NO_NUMBER ? names[end].number == NO_NUMBER
                                             : names[end].number > names[end - 1].number))
        end++;
    return end;
}

typedef struct gatherer {
    const aseprite_document *sheet;
    const frame_name *names;
    size_t places; // in all runs
} gatherer;

// Puts the sheet's frames from `first` up to `end` into a run, at `offset`. Only default names are trusted to
// show frames that were left out.
static bool add_frames(gatherer *gather, aseprite_run *run, size_t offset, size_t first, size_t end,
                       bool by_number)
{
    art_reader *reader = gather->sheet->reader;
    for (size_t i = first; i < end; i++) {
        size_t at = by_number ? (size_t)gather->names[i].number : offset + i - first;
        while (run->in_sheet.count <= at) {
            if (++gather->places > ART_FRAME_LIMIT)
                return art_past_limit(reader, gather->sheet->place, "frames in all its clips",
                                      ART_FRAME_LIMIT);
            if (!ARRAY_APPEND(reader->scratch, &run->in_sheet, ASEPRITE_LEFT_OUT))
                return false;
        }
        if (run->in_sheet.items[at] == ASEPRITE_LEFT_OUT)
            run->in_sheet.items[at] = (uint32_t)i;
    }
    return true;
}

static aseprite_run *last_or_new(arena *memory, aseprite_runs *runs, bool is_new, const char *title,
                                 size_t first)
{
    if (is_new && !ARRAY_APPEND(memory, runs, (aseprite_run){title, .first = (uint32_t)first}))
        return NULL;
    return &runs->items[runs->count - 1];
}

static bool lacks(const aseprite_run *run, size_t frame)
{
    return frame < run->in_sheet.count && run->in_sheet.items[frame] == ASEPRITE_LEFT_OUT;
}

static bool gather_runs(gatherer *gather, aseprite_names *into, bool counts_from_zero)
{
    const aseprite_document *sheet = gather->sheet;
    arena *memory = sheet->reader->scratch;
    const frame_name *names = gather->names;
    size_t searches = 0, offset = 0;
    // Split Layers puts brackets into every default name. If one lacks them, they belong to the titles.
    bool may_have_layers = true;
    for (size_t i = 0; i < sheet->frames.count; i++)
        may_have_layers &= !names[i].is_default || strstr(names[i].stem, " (");
    for (size_t first = 0, end; first < sheet->frames.count; first = end) {
        end = end_of_stem(names, sheet->frames.count, first);
        const frame_name *name = &names[first], *before = first ? name - 1 : NULL;
        const char *title = may_have_layers ? without_layer(sheet, name, &searches) : name->stem;
        if (!title)
            return false;
        bool by_number = name->is_default && name->number != NO_NUMBER && counts_from_zero;
        // Another layer has the same frames again. A tool that sorts keys puts frame 10 before frame 2.
        const aseprite_run *last = before ? &into->parts.items[into->parts.count - 1] : NULL;
        bool is_more =
            last && strcmp(last->title, title) == 0 &&
            (strcmp(before->stem, name->stem) != 0 || (by_number && lacks(last, (size_t)name->number)));
        bool goes_on =
            before && !is_more && before->number != NO_NUMBER && name->number == before->number + 1;
        aseprite_run *part = last_or_new(memory, &into->parts, !is_more, title, first);
        aseprite_run *sprite = last_or_new(memory, &into->sprites, !is_more && !goes_on, title, first);
        if (!part || !sprite)
            return false;
        offset = is_more ? offset : sprite->in_sheet.count;
        if (!add_frames(gather, part, 0, first, end, by_number && !goes_on) ||
            !add_frames(gather, sprite, offset, first, end, by_number))
            return false;
    }
    return true;
}

// The frame of a still picture has no number, so among default names `tile_02.aseprite` and a lone
// `boss 2.aseprite` are whole titles.
static void keep_digits_of_titles(const aseprite_document *sheet, frame_name *names)
{
    size_t count = sheet->frames.count;
    bool has_default_numbers = false;
    for (size_t i = 0; i < count; i++)
        has_default_numbers |= names[i].is_default && names[i].number == 0;
    for (size_t i = 0; has_default_numbers && i < count; i++) {
        frame_name *name = &names[i];
        // A name may go on with a tag after the title's first word.
        bool follows = i && strncmp(name[-1].stem, name->stem, strcspn(name->stem, " ") + 1) == 0 &&
                       name[-1].number != NO_NUMBER;
        bool is_lone = name->number > 0 && !follows && !strchr(name->stem, ')') &&
                       (i + 1 == count || strcmp(name[1].stem, name->stem) != 0);
        if (name->is_own && (!name->is_default || is_lone))
            *name = (frame_name){art_file_stem(sheet->reader, sheet->frames.items[i].name), NO_NUMBER, true,
                                 true};
        if (!name->stem)
            return;
    }
}

bool aseprite_read_names(const aseprite_document *sheet, aseprite_names *into)
{
    arena *memory = sheet->reader->scratch;
    frame_name *names = ARENA_ARRAY(memory, frame_name, sheet->frames.count);
    *into = (aseprite_names){.are_default = true};
    bool counts_from_zero = false;
    for (size_t i = 0; names && i < sheet->frames.count; i++)
        names[i] = take_apart(memory, sheet->frames.items[i].name);
    if (memory->failed)
        return false;
    keep_digits_of_titles(sheet, names);
    for (size_t i = 0; i < sheet->frames.count; i++) {
        into->are_default &= names[i].is_default;
        counts_from_zero |= names[i].number == 0;
    }
    return !memory->failed && gather_runs(&(gatherer){sheet, .names = names}, into, counts_from_zero);
}
