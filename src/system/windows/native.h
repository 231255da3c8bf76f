// Converts between Stance's UTF-8, errno values and streams, and what Windows has in their place.
#ifndef SYSTEM_WINDOWS_NATIVE_H
#define SYSTEM_WINDOWS_NATIVE_H

#include "system/files.h"

#include <windows.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// The errno value for the latest failure of a Windows function. Never 0.
int windows_error(void);

int windows_widen(const char *text, wchar_t wide[SYSTEM_PATH_SIZE]);
int windows_narrow(const wchar_t *wide, char text[SYSTEM_PATH_SIZE]);

// Gives a full path, in a form that is not limited to 260 characters.
int windows_widen_path(const char *path, wchar_t wide[SYSTEM_PATH_SIZE]);

// Opens a file, folder or device that exists, and keeps nobody else from it.
int windows_open(const char *path, DWORD access, HANDLE *handle);

HANDLE windows_handle_of(FILE *stream);

// The stream takes the handle over. On failure it is closed, and errno is set.
FILE *windows_stream_of(HANDLE handle, bool is_writable);

#endif
