// Paths as text. Nothing here looks at the disk.
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/array.h"
#include "base/buffer.h"

typedef ARRAY(const char *) path_list;

// The path that `written` means inside the file `from`. Backslashes in it count as slashes. Returns NULL when
// memory has run out.
char *path_join(arena *memory, const char *from, const char *written);

// The same, with `.` and `folder/..` taken out. That is wrong where the folder is a link, so a file that is
// to be read is found with file_locate.
char *path_resolve(arena *memory, const char *from, const char *written);

// The path of an entry of a folder. NULL when memory has run out.
char *path_in_folder(arena *memory, const char *folder, const char *name);

// The part after the last slash.
const char *path_file_name(const char *path);

// How much of a path is its root: `/`, `C:/`, or on Windows `//server/share/`. 0 for a relative path.
size_t path_root_length(const char *path);

// Whether the path ends in this extension (".chart"), in upper or lower case.
bool path_has_extension(const char *path, const char *extension);

// The path with the extension `to`, in place of `from` if it has that. NULL when memory has run out.
const char *path_with_extension(arena *memory, const char *path, const char *from, const char *to);

// Adds a path as a URI: `file://...` if it has a root, and otherwise a relative one.
void buffer_add_path_as_uri(buffer *out, const char *path);

// Sorts the paths from number `first` on, by their bytes.
void path_list_sort(path_list *paths, size_t first);

#endif
