// system/process.h for Windows.
#include "system/process.h"

#include "system/windows/native.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_COUNT = 3 };

// The C library's tmpfile may try the root of the drive, where users cannot write.
FILE *system_temporary_file(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"stn", 0, path))
        handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return windows_stream_of(handle, true);
    errno = windows_error();
    return NULL;
}

// Left to itself, CreateProcess would look in the current folder first, which may be anybody's project.
static int find_program(const char *name, wchar_t program[SYSTEM_PATH_SIZE])
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    int error = windows_widen(name, wide);
    if (error)
        return error;
    const wchar_t *folders = _wgetenv(L"PATH");
    DWORD length = folders ? SearchPathW(folders, wide, L".exe", SYSTEM_PATH_SIZE, program, NULL) : 0;
    return !length ? ENOENT : length < SYSTEM_PATH_SIZE ? 0 : ENAMETOOLONG;
}

// Quotes each word. Backslashes are themselves, except before a quote, where they are doubled.
static int join_words(const char *const *words, wchar_t line[SYSTEM_PATH_SIZE])
{
    char text[SYSTEM_PATH_SIZE];
    size_t length = 0;
    for (; *words; words++) {
        if (length + 2 * strlen(*words) + sizeof "\"\" " > sizeof text)
            return E2BIG;
        text[length++] = '"';
        for (const char *at = *words; *at; at++) {
            char next = at[strspn(at, "\\")];
            if (next == '"' || !next)
                text[length++] = '\\';
            text[length++] = *at;
        }
        text[length++] = '"';
        text[length++] = ' ';
    }
    text[length] = '\0';
    return windows_widen(text, line);
}

static int start(const char *const *words, FILE *const *streams, PROCESS_INFORMATION *child)
{
    wchar_t program[SYSTEM_PATH_SIZE], line[SYSTEM_PATH_SIZE];
    int error = find_program(words[0], program);
    error = error ? error : join_words(words, line);
    if (error)
        return error;
    STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE *const slots[STREAM_COUNT] = {&startup.hStdInput, &startup.hStdOutput, &startup.hStdError};
    for (int i = 0; i < STREAM_COUNT; i++) {
        *slots[i] = windows_handle_of(streams[i]);
        SetHandleInformation(*slots[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    return CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, child) ? 0
                                                                                           : windows_error();
}

int system_run(const char *const *words, FILE *const streams[3], int seconds, int *status)
{
    PROCESS_INFORMATION child = {0};
    int error = start(words, streams, &child);
    if (error)
        return error;
    if (WaitForSingleObject(child.hProcess, (DWORD)seconds * 1000) != WAIT_OBJECT_0) {
        TerminateProcess(child.hProcess, EXIT_FAILURE);
        WaitForSingleObject(child.hProcess, INFINITE);
        error = ETIMEDOUT;
    }
    DWORD code = EXIT_FAILURE;
    GetExitCodeProcess(child.hProcess, &code);
    *status = (int)code;
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return error;
}
