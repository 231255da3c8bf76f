// Joins, simplifies and takes apart paths.
#include "base/path.h"

#include "base/utf8.h"
#include "system/files.h"

#include <stdlib.h>

static bool is_separator(char character)
{
    return character == '/' || (SYSTEM_HAS_DRIVES && character == '\\');
}

static bool starts_with_drive(const char *path)
{
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

size_t path_root_length(const char *path)
{
    if (starts_with_drive(path) && is_separator(path[2]))
        return strlen("C:/");
    if (!SYSTEM_HAS_DRIVES || !is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(path[0]);
    size_t length = strlen("//");
    for (int parts = 0; path[length] && parts < 2; length++)
        parts += is_separator(path[length]);
    return length;
}

const char *path_file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++) {
        if (is_separator(*path))
            name = path + 1;
    }
    return name;
}

// Takes out empty parts, `.` and `folder/..`, in place.
static void simplify(char *path)
{
    char *root = path + path_root_length(path);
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

char *path_join(arena *memory, const char *from, const char *written)
{
    bool is_absolute = written[0] == '/' || written[0] == '\\' || starts_with_drive(written);
    int folder_length = is_absolute ? 0 : (int)(path_file_name(from) - from);
    char *path = arena_format(memory, "%.*s%s", folder_length, from, written);
    for (int i = 0; path && path[i]; i++) {
        if (is_separator(path[i]) || (i >= folder_length && path[i] == '\\'))
            path[i] = '/';
    }
    return path;
}

char *path_resolve(arena *memory, const char *from, const char *written)
{
    char *path = path_join(memory, from, written);
    if (!path)
        return NULL;
    simplify(path);
    return *path ? path : arena_string(memory, ".");
}

char *path_in_folder(arena *memory, const char *folder, const char *name)
{
    return arena_format(memory, "%s%s%s", folder, *path_file_name(folder) ? "/" : "", name);
}

bool path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length && ascii_starts_alike(path + length - extension_length, extension);
}

const char *path_with_extension(arena *memory, const char *path, const char *from, const char *to)
{
    size_t kept = strlen(path) - (path_has_extension(path, from) ? strlen(from) : 0);
    return arena_format(memory, "%.*s%s", (int)kept, path, to);
}

void buffer_add_path_as_uri(buffer *out, const char *path)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    size_t root_length = path_root_length(path);
    if (root_length && starts_with_drive(path)) {
        buffer_format(out, "file:///%.2s", path);
        path += strlen("C:");
    } else if (root_length) {
        buffer_add(out, root_length > 1 ? "file:" : "file://");
    }
    for (; *path; path++) {
        unsigned char byte = is_separator(*path) ? '/' : (unsigned char)*path;
        buffer_format(out, strchr(plain, byte) ? "%c" : "%%%02X", byte);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void path_list_sort(path_list *paths, size_t first)
{
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
}
