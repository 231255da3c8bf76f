// The conversions that the files of this folder share.
#include "system/windows/native.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>

// Windows leaves room in MAX_PATH for a name of twelve characters inside a folder.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, PREFIX_ROOM = 8 };

int windows_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    default:
        return EIO;
    }
}

int windows_widen(const char *text, wchar_t wide[SYSTEM_PATH_SIZE])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, SYSTEM_PATH_SIZE)
               ? 0
               : windows_error();
}

int windows_narrow(const wchar_t *wide, char text[SYSTEM_PATH_SIZE])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, SYSTEM_PATH_SIZE, NULL, NULL) ? 0
                                                                                         : windows_error();
}

int windows_widen_path(const char *path, wchar_t wide[SYSTEM_PATH_SIZE])
{
    wchar_t written[SYSTEM_PATH_SIZE];
    int error = windows_widen(path, written);
    if (error)
        return error;
    DWORD length = GetFullPathNameW(written, SYSTEM_PATH_SIZE - PREFIX_ROOM, wide, NULL);
    if (!length)
        return windows_error();
    if (length >= SYSTEM_PATH_SIZE - PREFIX_ROOM)
        return ENAMETOOLONG;
    if (length <= LONGEST_PLAIN_PATH || wide[2] == L'?')
        return 0;
    // C:\a becomes \\?\C:\a, and \\server\a becomes \\?\UNC\server\a.
    size_t dropped = wide[0] == L'\\';
    const wchar_t *prefix = dropped ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(wide + wcslen(prefix), wide + dropped, length + 1 - dropped);
    wmemcpy(wide, prefix, wcslen(prefix));
    return 0;
}

int windows_open(const char *path, DWORD access, HANDLE *handle)
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    int error = windows_widen_path(path, wide);
    if (error)
        return error;
    // Without this flag a folder cannot be opened.
    *handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return *handle == INVALID_HANDLE_VALUE ? windows_error() : 0;
}

HANDLE windows_handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

FILE *windows_stream_of(HANDLE handle, bool is_writable)
{
    int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | (is_writable ? _O_RDWR : _O_RDONLY));
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, is_writable ? "r+b" : "rb");
    if (stream)
        return stream;
    if (descriptor < 0)
        CloseHandle(handle);
    else
        _close(descriptor);
    errno = EMFILE;
    return NULL;
}
