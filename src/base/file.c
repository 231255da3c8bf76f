// Reads files in chunks, so that pipes work too.
#include "base/file.h"

#include "base/buffer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    errno = 0;
    FILE *stream = fopen(path, "rb");
    memory->failed |= !stream && errno == ENOMEM;
    if (!stream)
        return errno ? errno : EIO;
    int error = file_read_stream(memory, stream, limit, contents);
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
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    return file_read(memory, path, limit, contents);
}

static const char *identify_in_file_system(void *context, arena *memory, const char *path)
{
    (void)context;
#ifdef PATH_MAX
    char real[PATH_MAX];
    errno = 0;
#ifdef _WIN32
    bool found = _fullpath(real, path, sizeof real);
#else
    bool found = realpath(path, real);
#endif
    memory->failed |= !found && errno == ENOMEM;
    return found ? arena_string(memory, real) : NULL;
#else
    return arena_string(memory, path);
#endif
}

file_reader file_system_reader(void)
{
    return (file_reader){.read = read_from_file_system, .identify = identify_in_file_system};
}

const char *path_file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++) {
#ifdef _WIN32
        if (*path == '\\')
            name = path + 1;
#endif
        if (*path == '/')
            name = path + 1;
    }
    return name;
}

// Takes out empty parts, `.` and `folder/..`, in place.
static void simplify(char *path)
{
    char *root = path + (*path == '/');
    char *fixed = root; // leading `..` parts end here
    char *end = root;
    for (const char *part = root; *part;) {
        size_t length = strcspn(part, "/");
        bool up = length == 2 && part[0] == '.' && part[1] == '.';
        if (up && end > fixed) {
            do
                end--;
            while (end > fixed && *end != '/');
        } else if (length > 1 || (length == 1 && *part != '.')) {
            if (end > root)
                *end++ = '/';
            memmove(end, part, length);
            end += length;
            fixed = up ? end : fixed;
        }
        part += length + (part[length] == '/');
    }
    *end = '\0';
}

char *path_resolve(arena *memory, const char *from, const char *written)
{
    bool absolute = written[0] == '/' || written[0] == '\\' || (written[0] && written[1] == ':');
    int folder_length = absolute ? 0 : (int)(path_file_name(from) - from);
    char *path = arena_format(memory, "%.*s%s", folder_length, from, written);
    if (!path)
        return NULL;
    for (char *at = path + folder_length; *at; at++) {
        if (*at == '\\')
            *at = '/';
    }
    simplify(path);
    return *path ? path : arena_string(memory, ".");
}
