// The user's notes.
#include "system/note.h"

#include <stdio.h>
#include <stdlib.h>

enum { NOTE_PATH_SIZE = 4096 };

#ifdef _WIN32

#include <wchar.h>

typedef wchar_t path_letter;

static bool find_note(const char *name, path_letter *path)
{
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    return folder && *folder && swprintf(path, NOTE_PATH_SIZE, L"%ls\\%hs", folder, name) > 0;
}

// A new file is as private as its folder, which is the user's own.
#define open_note(path) _wfopen(path, L"rb")
#define create_note(path) _wfopen(path, L"wb")
#define remove_note _wremove

#else

#include <fcntl.h>
#include <unistd.h>

typedef char path_letter;

static bool find_note(const char *name, path_letter *path)
{
    const char *folder = getenv("HOME");
    return folder && *folder && snprintf(path, NOTE_PATH_SIZE, "%s/.%s", folder, name) < NOTE_PATH_SIZE;
}

static FILE *create_note(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (descriptor >= 0 && !stream)
        close(descriptor);
    return stream;
}

#define open_note(path) fopen(path, "rb")
#define remove_note remove

#endif

bool system_read_note(const char *name, char *text, size_t size)
{
    path_letter path[NOTE_PATH_SIZE];
    FILE *stream = find_note(name, path) ? open_note(path) : NULL;
    if (!stream)
        return false;
    text[fread(text, 1, size - 1, stream)] = '\0';
    fclose(stream);
    return true;
}

bool system_write_note(const char *name, const char *text)
{
    path_letter path[NOTE_PATH_SIZE];
    if (!find_note(name, path))
        return false;
    bool is_removed = remove_note(path) == 0;
    FILE *stream = text ? create_note(path) : NULL;
    if (!stream)
        return !text && is_removed;
    bool is_written = fputs(text, stream) >= 0;
    return fclose(stream) == 0 && is_written;
}
