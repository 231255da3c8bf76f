// system/files.h for POSIX.
#ifdef __APPLE__
#define _DARWIN_C_SOURCE // macOS has the times' nanoseconds under other names
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#include "system/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(PATH_MAX <= SYSTEM_PATH_SIZE, "realpath writes up to PATH_MAX bytes");

static system_file describe(const struct stat *status)
{
    system_file file = {.identity = {(uint64_t)status->st_dev, (uint64_t)status->st_ino}};
    file.kind = S_ISREG(status->st_mode)   ? SYSTEM_FILE
                : S_ISDIR(status->st_mode) ? SYSTEM_FOLDER
                                           : SYSTEM_DEVICE;
    const int64_t parts[] = {(int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                             status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        file.stamp = system_mix_stamp(file.stamp, (uint64_t)parts[i]);
    return file;
}

int system_describe(const char *path, system_file *file)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    *file = describe(&status);
    return 0;
}

int system_describe_stream(FILE *stream, system_file *file)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return errno;
    *file = describe(&status);
    return 0;
}

bool system_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

int system_real_path(const char *path, char real[SYSTEM_PATH_SIZE])
{
    return realpath(path, real) ? 0 : errno;
}

int system_open_to_read(const char *path, FILE **stream)
{
    *stream = fopen(path, "rb");
    return *stream ? 0 : errno;
}

int system_list_folder(const char *path, void (*found)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(folder))) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            found(context, entry->d_name);
    }
    int error = errno;
    closedir(folder);
    return error;
}
