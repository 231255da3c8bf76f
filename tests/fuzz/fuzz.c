// The list of fuzz targets, and their common tools.
#include "fuzz/fuzz.h"

#include <errno.h>
#include <glob.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define LIST_TARGET(name) &name##_target,
const fuzz_target *const fuzz_targets[] = {FUZZ_TARGETS(LIST_TARGET) NULL};

uint64_t fuzz_variation;

file_contents take_part(file_contents *rest)
{
    const char *end = rest->size ? memchr(rest->bytes, PART_SEPARATOR, rest->size) : NULL;
    file_contents part = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
    *rest = end ? (file_contents){end + 1, rest->size - part.size - 1} : (file_contents){"", 0};
    return part;
}

static int read_part(void *context, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    (void)limit;
    const fuzz_files *files = context;
    const char *extension = strrchr(path, '.');
    bool is_chart = extension && strcmp(extension, ".chart") == 0;
    // An art file that names itself in a folder would otherwise be read thousands of times, each a folder
    // deeper.
    enum { LONGEST_ART_PATH = 64 };
    if (!is_chart && strlen(path) > LONGEST_ART_PATH)
        return ENOENT;
    file_contents part = is_chart ? files->chart : files->art;
    *contents = (file_contents){arena_copy(memory, part.bytes, part.size), part.size};
    return 0;
}

file_reader fuzz_reader(fuzz_files *files)
{
    return (file_reader){.read = read_part, .context = files};
}

void for_each_file(const char *pattern, void (*visit)(const char *path, file_contents file, void *context),
                   void *context)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        arena memory = {0};
        file_contents file;
        REQUIRE(file_read(&memory, found.gl_pathv[i], SOURCE_SIZE_LIMIT, &file) == 0);
        visit(found.gl_pathv[i], file, context);
        arena_free(&memory);
    }
    globfree(&found);
}

static void seed_file(const char *path, file_contents file, void *sink)
{
    (void)path;
    (*(seed_sink *)sink)(file.bytes, file.size);
}

void seed_files(seed_sink sink, const char *pattern)
{
    for_each_file(pattern, seed_file, (void *)&sink);
}

void require_json(const char *text, size_t length)
{
    json_t *value = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
    REQUIRE(value);
    json_decref(value);
}

static bool lies_in_its_file(span place)
{
    return !place.source || (place.start <= place.end && place.end <= place.source->length);
}

void require_sound_diagnostics(const diagnostics *problems)
{
    if (!problems->count)
        return;
    for (size_t i = 0; i < problems->count; i++) {
        const diagnostic *item = problems->items[i];
        REQUIRE(item->message[0] && lies_in_its_file(item->place) && lies_in_its_file(item->fix_place));
    }
    buffer text = {.memory = problems->memory}, json = text;
    diagnostics_render_text(&text, problems, false);
    REQUIRE(strlen(buffer_text(&text)) == text.length && !strpbrk(buffer_text(&text), "\033\r\b\a"));
    diagnostics_render_json(&json, problems);
    require_json(json.bytes, json.length);
}
