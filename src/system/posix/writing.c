// system/writing.h for POSIX.
#include "system/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, PERMISSION_BITS = 0777, NEW_FILE_MODE = 0666 };

static sigset_t blocked_before;

// The length of the path up to its file's name.
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// Puts the first `length` bytes of one text and all of another together, and says whether they fit.
static bool join(char out[SYSTEM_PATH_SIZE], const char *start, int length, const char *rest)
{
    return snprintf(out, SYSTEM_PATH_SIZE, "%.*s%s", length, start, rest) < SYSTEM_PATH_SIZE;
}

static int resolve_folder(char path[SYSTEM_PATH_SIZE])
{
    char name[SYSTEM_PATH_SIZE], folder[SYSTEM_PATH_SIZE];
    int length = folder_length(path);
    if (!join(name, "/", 1, path + length) || !join(folder, path, length, "."))
        return ENAMETOOLONG;
    int error = system_real_path(folder, path);
    if (error)
        return error;
    memcpy(folder, path, strlen(path) + 1);
    return join(path, folder, folder[1] ? SYSTEM_PATH_SIZE : 0, name) ? 0 : ENAMETOOLONG;
}

// Not realpath alone, since the file at the end of the links need not exist yet.
int system_find_target(const char *path, char target[SYSTEM_PATH_SIZE])
{
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return errno;
    if (!join(target, "", 0, path))
        return ENAMETOOLONG;
    for (int links = 0; links < LINK_LIMIT; links++) {
        char text[SYSTEM_PATH_SIZE], next[SYSTEM_PATH_SIZE];
        ssize_t length = readlink(target, text, sizeof text - 1);
        if (length <= 0)
            return resolve_folder(target);
        text[length] = '\0';
        if (!join(next, target, text[0] == '/' ? 0 : folder_length(target), text))
            return ENAMETOOLONG;
        memcpy(target, next, strlen(next) + 1);
    }
    return ELOOP;
}

static int write_and_close(int descriptor, const char *bytes, size_t size, bool to_disk)
{
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    // Some file systems tell of a full disk only here.
    if (!error && to_disk && fsync(descriptor) != 0 && errno != EINVAL)
        error = errno;
    return close(descriptor) != 0 && !error ? errno : error;
}

// As far as the file system and the user's rights allow.
static void copy_permissions(int descriptor, const char *target)
{
    struct stat old;
    bool exists = stat(target, &old) == 0;
    mode_t mask = umask(0);
    umask(mask);
    if (exists && fchown(descriptor, old.st_uid, old.st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
    fchmod(descriptor, exists ? old.st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask);
}

int system_write_temporary(const char *target, const void *bytes, size_t size,
                           char temporary[SYSTEM_PATH_SIZE])
{
    if (!join(temporary, target, folder_length(target), ".stance-XXXXXX"))
        return ENAMETOOLONG;
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    copy_permissions(descriptor, target);
    int error = write_and_close(descriptor, bytes, size, true);
    if (error)
        unlink(temporary);
    return error;
}

int system_replace(const char *temporary, const char *target)
{
    return rename(temporary, target) == 0 ? 0 : errno;
}

int system_remove(const char *path)
{
    return unlink(path) == 0 ? 0 : errno;
}

int system_write_device(const char *path, const void *bytes, size_t size)
{
    int descriptor = open(path, O_WRONLY);
    return descriptor < 0 ? errno : write_and_close(descriptor, bytes, size, false);
}

void system_hold_interruptions(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked_before);
}

void system_release_interruptions(void)
{
    sigprocmask(SIG_SETMASK, &blocked_before, NULL);
}
