// system/console.h for POSIX.
#include "system/console.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char **system_start(int count, char **words)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return words + (count > 0);
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool system_shows_colour(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return system_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

int system_read_input(void *bytes, size_t capacity, size_t *size)
{
    ssize_t count;
    do
        count = read(STDIN_FILENO, bytes, capacity);
    while (count < 0 && errno == EINTR);
    *size = count > 0 ? (size_t)count : 0;
    return count < 0 ? errno : 0;
}
