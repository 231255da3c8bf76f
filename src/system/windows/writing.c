// system/writing.h for Windows.
#include "system/writing.h"

#include "system/windows/native.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum {
    NAME_TRIES = 100,
    LARGEST_WRITE = 1 << 20,
    PERMISSIONS_SIZE = 16 * 1024,
    // A virus scanner or an indexer holds a new file for a moment.
    RENAME_TRIES = 20,
    RENAME_PAUSE_MILLISECONDS = 25,
};

static volatile sig_atomic_t was_interrupted;

// The length of the path up to its file's name.
static int folder_length(const char *path)
{
    int length = (int)strlen(path);
    while (length && !strchr("/\\:", path[length - 1]))
        length--;
    return length;
}

// Fails for a read-only file, and for one that another program keeps from being replaced.
static int check_replaceable(const char *path)
{
    HANDLE handle;
    int error = windows_open(path, FILE_WRITE_DATA | DELETE, &handle);
    if (!error)
        CloseHandle(handle);
    return error;
}

int system_find_target(const char *path, char target[SYSTEM_PATH_SIZE])
{
    int error = system_real_path(path, target);
    if (error != ENOENT)
        return error ? error : check_replaceable(target);
    char written[SYSTEM_PATH_SIZE], folder[SYSTEM_PATH_SIZE];
    int length = folder_length(path);
    if (snprintf(written, sizeof written, "%.*s.", length, path) >= SYSTEM_PATH_SIZE)
        return ENAMETOOLONG;
    error = system_real_path(written, folder);
    if (error)
        return error;
    if (strpbrk(path + length, "*?\"<>|"))
        return EINVAL;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return snprintf(target, SYSTEM_PATH_SIZE, "%s%s%s", folder, slash, path + length) < SYSTEM_PATH_SIZE
               ? 0
               : ENAMETOOLONG;
}

static int write_and_close(HANDLE handle, const char *bytes, size_t size, bool to_disk)
{
    int error = 0;
    for (DWORD count = 0; size && !error; bytes += count, size -= count) {
        if (!WriteFile(handle, bytes, size < LARGEST_WRITE ? (DWORD)size : LARGEST_WRITE, &count, NULL))
            error = windows_error();
    }
    if (!error && to_disk && !FlushFileBuffers(handle))
        error = windows_error();
    return !CloseHandle(handle) && !error ? windows_error() : error;
}

// Makes a new file with the permissions of the target, if that has any that can be read.
static int create_like(const char *target, const char *path, HANDLE *handle)
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    uint64_t permissions[PERMISSIONS_SIZE / sizeof(uint64_t)];
    SECURITY_ATTRIBUTES security = {sizeof security, NULL, FALSE};
    DWORD needed;
    if (windows_widen_path(target, wide) == 0 &&
        GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions, sizeof permissions, &needed))
        security.lpSecurityDescriptor = permissions;
    int error = windows_widen_path(path, wide);
    if (error)
        return error;
    *handle = CreateFileW(wide, GENERIC_WRITE, 0, &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    return *handle == INVALID_HANDLE_VALUE ? windows_error() : 0;
}

int system_write_temporary(const char *target, const void *bytes, size_t size,
                           char temporary[SYSTEM_PATH_SIZE])
{
    HANDLE handle = NULL;
    int error = EEXIST;
    for (int i = 0; i < NAME_TRIES && error == EEXIST; i++) {
        int length = snprintf(temporary, SYSTEM_PATH_SIZE, "%.*s.stance-%lu-%d", folder_length(target),
                              target, GetCurrentProcessId(), i);
        error = length < SYSTEM_PATH_SIZE ? create_like(target, temporary, &handle) : ENAMETOOLONG;
    }
    if (error)
        return error;
    error = write_and_close(handle, bytes, size, true);
    if (error)
        system_remove(temporary);
    return error;
}

int system_replace(const char *temporary, const char *target)
{
    wchar_t from[SYSTEM_PATH_SIZE], to[SYSTEM_PATH_SIZE];
    int error = windows_widen_path(temporary, from);
    error = error ? error : windows_widen_path(target, to);
    if (error)
        return error;
    for (int tries = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); tries++) {
        error = windows_error();
        if (tries == RENAME_TRIES || (error != EBUSY && error != EACCES))
            return error;
        Sleep(RENAME_PAUSE_MILLISECONDS);
    }
    return 0;
}

int system_remove(const char *path)
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    int error = windows_widen_path(path, wide);
    return error || DeleteFileW(wide) ? error : windows_error();
}

int system_write_device(const char *path, const void *bytes, size_t size)
{
    HANDLE handle;
    int error = windows_open(path, GENERIC_WRITE, &handle);
    return error ? error : write_and_close(handle, bytes, size, false);
}

static BOOL WINAPI note_interruption(DWORD kind)
{
    (void)kind;
    was_interrupted = true;
    return TRUE;
}

void system_hold_interruptions(void)
{
    SetConsoleCtrlHandler(note_interruption, TRUE);
}

void system_release_interruptions(void)
{
    SetConsoleCtrlHandler(note_interruption, FALSE);
    if (was_interrupted)
        ExitProcess(CONTROL_C_EXIT);
}
