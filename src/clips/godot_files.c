// Turns `res://` paths into files, and warns of those that cannot be followed.
#include "clips/godot_files.h"

#include "base/text_file.h"
#include "base/utf8.h"
#include "clips/godot_text.h"

#include <errno.h>
#include <string.h>

enum { MOST_FOLDERS_UP = 32 };

static const char SCHEME[] = "res://";

bool godot_is_text_resource(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == ';')
        text += strcspn(text, "\r\n");
    return strncmp(text, "[gd_scene", strlen("[gd_scene")) == 0 ||
           strncmp(text, "[gd_resource", strlen("[gd_resource")) == 0;
}

static const char *find_project(art_reader *reader)
{
    const char *written = "project.godot";
    for (int up = 0; written && up <= MOST_FOLDERS_UP; up++) {
        const char *path =
            file_locate(reader->request->files, reader->scratch, reader->request->path, written);
        arena holder = arena_like(reader->scratch);
        int error = art_read_named(reader, (span){0}, path, &holder, &(file_contents){0});
        arena_close(&holder, reader->scratch);
        if (!error)
            return path;
        written = art_failed(reader) ? NULL : arena_format(reader->scratch, "../%s", written);
    }
    return "";
}

static const source *open_text(art_reader *reader, span place, const char *written, const char *path)
{
    arena holder = arena_like(reader->scratch);
    file_contents contents;
    const source *text = NULL;
    int error = art_read_named(reader, place, path, &holder, &contents);
    if (error)
        art_warn(reader, place, arena_format(reader->scratch, "it would be '%s'", path),
                 "the clips of '%s' are left out: %s", written, file_error_text(error));
    else if (!godot_is_text_resource(contents.bytes + utf8_bom_length(contents.bytes, contents.size)))
        art_warn(reader, place,
                 path_has_extension(path, ".glb") || path_has_extension(path, ".gltf")
                     ? "import the model itself with `clips from`"
                     : "save it from Godot as .tres",
                 "the clips of '%s' are left out: it is binary, or not a Godot text resource", written);
    else if (!(text = text_file_open(reader->memory, path, contents.bytes, contents.size, reader->faults)))
        reader->faulty = true;
    arena_close(&holder, reader->scratch);
    return text;
}

uint32_t godot_open(godot_files *files, span written)
{
    art_reader *reader = files->reader;
    const char *name = godot_text(reader, reader->scratch, written);
    if (!name)
        return NAME_MISSING;
    bool is_in_project = strncmp(name, SCHEME, strlen(SCHEME)) == 0;
    if (is_in_project && !files->project)
        files->project = find_project(reader);
    if (is_in_project && !*files->project) {
        art_warn(reader, written, "`res://` is the nearest folder around the scene that has one",
                 "the clips of '%s' are left out: there is no project.godot", name);
        return NAME_MISSING;
    }
    const char *path = file_locate(reader->request->files, reader->scratch,
                                   is_in_project ? files->project : written.source->path,
                                   name + (is_in_project ? strlen(SCHEME) : 0));
    if (!path)
        return NAME_MISSING;
    // The numbers are kept one too high, so that 0 can stand for a file that failed.
    uint32_t number = name_map_find(&files->numbers, 0, path);
    if (number == NAME_MISSING) {
        const source *text = open_text(reader, written, name, path);
        number =
            text && ARRAY_APPEND(reader->scratch, &files->opened, text) ? (uint32_t)files->opened.count : 0;
        name_map_set(reader->scratch, &files->numbers, 0, path, number);
    }
    return number ? number - 1 : NAME_MISSING;
}
