// system/files.h for Windows.
#include "system/files.h"

#include "system/windows/native.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

// ReFS, as on a Dev Drive, numbers its files with 128 bits. FAT has only the older 64.
static void identify(HANDLE handle, const BY_HANDLE_FILE_INFORMATION *facts, uint64_t identity[3])
{
    FILE_ID_INFO id;
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id)) {
        identity[0] = id.VolumeSerialNumber;
        memcpy(identity + 1, &id.FileId, 2 * sizeof *identity);
    } else {
        identity[0] = facts->dwVolumeSerialNumber;
        identity[1] = joined(facts->nFileIndexHigh, facts->nFileIndexLow);
    }
}

// Some network drives give every file the number 0. There, only its path tells a file from the others.
static uint64_t number_from_path(HANDLE handle)
{
    wchar_t path[SYSTEM_PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(handle, path, SYSTEM_PATH_SIZE, VOLUME_NAME_NT);
    uint64_t number = 0;
    for (DWORD i = 0; i < length && length < SYSTEM_PATH_SIZE; i++)
        number = system_mix_stamp(number, path[i]);
    return number;
}

static int describe(HANDLE handle, system_file *file)
{
    *file = (system_file){SYSTEM_DEVICE, .stamp = 1};
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return 0;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(handle, &facts))
        return windows_error();
    file->kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SYSTEM_FOLDER : SYSTEM_FILE;
    identify(handle, &facts, file->identity);
    if (!file->identity[1] && !file->identity[2])
        file->identity[1] = number_from_path(handle);
    FILETIME written = facts.ftLastWriteTime;
    file->stamp = system_mix_stamp(file->stamp, file->identity[1]);
    file->stamp = system_mix_stamp(file->stamp, joined(facts.nFileSizeHigh, facts.nFileSizeLow));
    file->stamp = system_mix_stamp(file->stamp, joined(written.dwHighDateTime, written.dwLowDateTime));
    return 0;
}

int system_describe(const char *path, system_file *file)
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    int error = windows_widen_path(path, wide);
    if (error)
        return error;
    // NUL, CON and pipes have such paths. Opening a pipe, even to ask about it, would use it up.
    if (wcsncmp(wide, L"\\\\.\\", 4) == 0) {
        *file = (system_file){SYSTEM_DEVICE, .stamp = 1};
        return 0;
    }
    HANDLE handle;
    error = windows_open(path, 0, &handle);
    if (error)
        return error;
    error = describe(handle, file);
    CloseHandle(handle);
    return error;
}

int system_describe_stream(FILE *stream, system_file *file)
{
    return describe(windows_handle_of(stream), file);
}

bool system_is_link(const char *path)
{
    wchar_t wide[SYSTEM_PATH_SIZE];
    DWORD attributes = windows_widen_path(path, wide) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

int system_real_path(const char *path, char real[SYSTEM_PATH_SIZE])
{
    HANDLE handle;
    int error = windows_open(path, 0, &handle);
    if (error)
        return error;
    wchar_t wide[SYSTEM_PATH_SIZE], *start = wide;
    DWORD length = GetFinalPathNameByHandleW(handle, wide, SYSTEM_PATH_SIZE, VOLUME_NAME_DOS);
    CloseHandle(handle);
    // RAM disks and virtual drives may not give a final path. The full one still leads to the file.
    error = !length ? windows_widen_path(path, wide) : length < SYSTEM_PATH_SIZE ? 0 : ENAMETOOLONG;
    if (error)
        return error;
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0)
        *(start = wide + 6) = L'\\';
    else if (wcsncmp(wide, L"\\\\?\\", 4) == 0)
        start = wide + 4;
    for (wchar_t *at = start; *at; at++)
        *at = *at == L'\\' ? L'/' : *at;
    return windows_narrow(start, real);
}

int system_open_to_read(const char *path, FILE **stream)
{
    system_file file;
    if (system_describe(path, &file) == 0 && file.kind == SYSTEM_FOLDER)
        return EISDIR;
    HANDLE handle;
    int error = windows_open(path, GENERIC_READ, &handle);
    if (error)
        return error;
    *stream = windows_stream_of(handle, false);
    return *stream ? 0 : errno;
}

int system_list_folder(const char *path, void (*found)(void *context, const char *name), void *context)
{
    char text[SYSTEM_PATH_SIZE];
    wchar_t pattern[SYSTEM_PATH_SIZE];
    if (snprintf(text, sizeof text, "%s/*", path) >= SYSTEM_PATH_SIZE)
        return ENAMETOOLONG;
    int error = windows_widen_path(text, pattern);
    if (error)
        return error;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    // An empty drive has not even `.` to find.
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : windows_error();
    do {
        if (windows_narrow(entry.cFileName, text) == 0 && strcmp(text, ".") != 0 && strcmp(text, "..") != 0)
            found(context, text);
    } while (FindNextFileW(search, &entry));
    error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : windows_error();
    FindClose(search);
    return error;
}
