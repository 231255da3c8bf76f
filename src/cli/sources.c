// Tells the files that people make, which no output may replace, from those that can be made again.
#include "cli/cli.h"

#include "base/text_file.h"
#include "clips/clips.h"
#include "scenario/script.h"
#include "syntax/parse.h"

// Only to read `tick 3f`, whose length does not matter here.
enum { ANY_FPS = 60 };

// A name protects a file even while it has errors. No output of Stance is in any of these art formats.
static source_kind kind_by_name(const char *path)
{
    static const char *const art[] = {".json", ".yaml",  ".yml",  ".gltf",  ".glb",      ".tres", ".tscn",
                                      ".res",  ".spine", ".skel", ".atlas", ".aseprite", ".ase",  ".png",
                                      ".jpg",  ".jpeg",  ".webp", ".blend", ".fbx",      ".anim"};
    for (size_t i = 0; i < COUNT_OF(art); i++)
        if (path_has_extension(path, art[i]))
            return SOURCE_ART;
    if (path_has_extension(path, ".chart"))
        return SOURCE_CHART;
    return path_has_extension(path, ".scenario") ? SOURCE_SCENARIO : SOURCE_NONE;
}

static bool reads_as_chart(arena *memory, const source *text)
{
    const syntax_file *tree = syntax_parse_file(memory, text, &(diagnostics){.memory = memory});
    return tree && tree->declarations && !tree->has_errors;
}

static bool reads_as_scenario(arena *memory, const source *text)
{
    diagnostics problems = {.memory = memory};
    return script_read(memory, text, ANY_FPS, &problems).count && !problems.error_count;
}

// A chart's parts and its art may have any name.
static source_kind kind_by_content(arena *memory, const char *path)
{
    file_contents file;
    if (file_read(memory, path, ART_SIZE_LIMIT, &file) != 0)
        return SOURCE_NONE;
    diagnostics ignored = {.memory = memory};
    const source *text =
        file.size <= SOURCE_SIZE_LIMIT ? text_file_open(memory, path, file.bytes, file.size, &ignored) : NULL;
    if (text && reads_as_chart(memory, text))
        return SOURCE_CHART;
    if (text && reads_as_scenario(memory, text))
        return SOURCE_SCENARIO;
    art_clips clips;
    art_request request = {path, file.bytes, file.size, .files = file_system_reader()};
    bool is_art = art_read(memory, &request, &(diagnostics){.memory = memory}, &clips) && clips.count;
    return is_art ? SOURCE_ART : SOURCE_NONE;
}

source_kind cli_source_kind(invocation *call, const char *path, const char *real_path)
{
    source_kind kind = kind_by_name(real_path);
    kind = kind != SOURCE_NONE ? kind : kind_by_name(path);
    if (kind != SOURCE_NONE)
        return kind;
    arena memory = {0};
    kind = kind_by_content(&memory, real_path);
    cli_free_arena(call, &memory);
    return kind;
}
