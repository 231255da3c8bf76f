// Reads files in chunks, so that pipes work too.
#include "base/file.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "system/files.h"

#include <errno.h>
#include <string.h>

enum { CHUNK_SIZE = 16 * 1024 };

int file_read_stream(arena *memory, FILE *stream, size_t limit, file_contents *contents)
{
    buffer out = {.memory = memory};
    char chunk[CHUNK_SIZE];
    size_t size;
    do {
        errno = 0;
        size = fread(chunk, 1, sizeof chunk, stream);
        if (ferror(stream))
            return errno ? errno : EIO;
        if (size > limit - out.length)
            return EFBIG;
        buffer_add_bytes(&out, chunk, size);
        if (memory->failed)
            return ENOMEM;
    } while (size == sizeof chunk);
    *contents = (file_contents){buffer_text(&out), out.length};
    return 0;
}

int file_read(arena *memory, const char *path, size_t limit, file_contents *contents)
{
    FILE *stream = NULL;
    int error = system_open_to_read(path, &stream);
    memory->failed |= error == ENOMEM;
    if (error)
        return error;
    error = file_read_stream(memory, stream, limit, contents);
    fclose(stream);
    return error;
}

const char *file_error_text(int error)
{
    switch (error) {
    case ENOENT:
    case ENOTDIR:
        return "there is no such file";
    case EISDIR:
        return "it is a folder";
    case ESPIPE:
        return "it is a pipe or a device, not an ordinary file";
    case EACCES:
        return "permission is denied";
    case EBUSY:
        return "another program has it open";
    case EFBIG:
        return "it is too large";
    case ENOMEM:
        return "there is not enough memory";
    default:
        return strerror(error);
    }
}

static int read_from_file_system(void *context, arena *memory, const char *path, size_t limit,
                                 file_contents *contents)
{
    (void)context;
    // A pipe or a terminal would keep the compiler waiting, or give it input that is meant for something
    // else.
    system_file file;
    if (system_describe(path, &file) == 0 && file.kind != SYSTEM_FILE)
        return file.kind == SYSTEM_FOLDER ? EISDIR : ESPIPE;
    return file_read(memory, path, limit, contents);
}

static const char *identify_in_file_system(void *context, arena *memory, const char *path)
{
    (void)context;
    char real[SYSTEM_PATH_SIZE];
    int error = system_real_path(path, real);
    memory->failed |= error == ENOMEM;
    return error ? NULL : arena_string(memory, real);
}

typedef struct folder_listing {
    arena *memory;
    path_list *names;
} folder_listing;

static void add_name(void *context, const char *name)
{
    const folder_listing *listing = context;
    const char *kept = arena_string(listing->memory, name);
    if (kept)
        ARRAY_APPEND(listing->memory, listing->names, kept);
}

static int list_in_file_system(void *context, arena *memory, const char *folder, path_list *names)
{
    (void)context;
    size_t first = names->count;
    int error = system_list_folder(*folder ? folder : ".", add_name, &(folder_listing){memory, names});
    memory->failed |= error == ENOMEM;
    path_list_sort(names, first);
    return memory->failed ? ENOMEM : error;
}

file_reader file_system_reader(void)
{
    return (file_reader){
        .read = read_from_file_system, .identify = identify_in_file_system, .list = list_in_file_system};
}

// The length of the path up to the end of its last `/../`, or 0.
static size_t length_to_last_climb(const char *path)
{
    size_t length = 0;
    for (const char *at = path; (at = strstr(at, "/../")); at++)
        length = (size_t)(at - path) + strlen("/../");
    return length;
}

static const char *follow_climbs(file_reader reader, arena *memory, const char *from, const char *written)
{
    const char *joined = path_join(memory, from, written);
    size_t length = joined && reader.identify ? length_to_last_climb(joined) : 0;
    if (!length)
        return path_resolve(memory, from, written);
    const char *climbed = arena_copy(memory, joined, length);
    const char *shortened = climbed ? path_resolve(memory, climbed, "") : NULL;
    const char *real = shortened ? reader.identify(reader.context, memory, climbed) : NULL;
    const char *presumed = real ? reader.identify(reader.context, memory, shortened) : NULL;
    // The path stays as the user knows it, unless a link makes that another folder.
    if (!real || (presumed && strcmp(real, presumed) == 0))
        return path_resolve(memory, from, written);
    const char *path = path_in_folder(memory, real, joined + length);
    return path ? path_resolve(memory, "", path) : NULL;
}

const char *file_real_path(file_reader reader, arena *memory, const char *path)
{
    const char *name = path_file_name(path);
    const char *folder =
        reader.identify && path_root_length(path) ? arena_copy(memory, path, (size_t)(name - path)) : NULL;
    const char *real_folder = folder ? reader.identify(reader.context, memory, folder) : NULL;
    const char *in_real_folder = real_folder ? path_in_folder(memory, real_folder, name) : NULL;
    if (!in_real_folder)
        return memory->failed ? NULL : path;
    // Where the disk ignores case, this has the name as it is stored.
    const char *real = reader.identify(reader.context, memory, in_real_folder);
    return real && strlen(real) == strlen(in_real_folder) && ascii_starts_alike(real, in_real_folder)
               ? real
               : in_real_folder;
}

const char *file_locate(file_reader reader, arena *memory, const char *from, const char *written)
{
    const char *path = follow_climbs(reader, memory, from, written);
    return path && reader.wants_real_paths ? file_real_path(reader, memory, path) : path;
}
