// system/process.h for POSIX.
#include "system/process.h"

#include "system/clock.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

enum { STREAM_COUNT = 3, NOT_FOUND_STATUS = 127, POLL_MILLISECONDS = 2 };

FILE *system_temporary_file(void)
{
    return tmpfile();
}

static int start(const char *const *words, FILE *const *streams, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    if (!error)
        error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int system_run(const char *const *words, FILE *const streams[3], int seconds, int *status)
{
    pid_t child = 0;
    int error = start(words, streams, &child);
    if (error)
        return error;
    int64_t deadline = system_milliseconds() + (int64_t)seconds * 1000;
    for (pid_t ended; (ended = waitpid(child, status, WNOHANG)) != child;) {
        if (ended < 0)
            return errno;
        if (!error && system_milliseconds() > deadline) {
            kill(child, SIGKILL);
            error = ETIMEDOUT;
        }
        system_sleep(POLL_MILLISECONDS);
    }
    // Some systems learn only in the child that the program is missing.
    return WIFEXITED(*status) && WEXITSTATUS(*status) == NOT_FOUND_STATUS ? ENOENT : error;
}
