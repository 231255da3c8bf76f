// The system's steady clock.
#include "system/clock.h"

enum { PER_SECOND = 1000, NANOSECONDS_EACH = 1000000 };

#ifdef _WIN32

#include <windows.h>

int64_t system_milliseconds(void)
{
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return count.QuadPart / per_second.QuadPart * PER_SECOND +
           count.QuadPart % per_second.QuadPart * PER_SECOND / per_second.QuadPart;
}

void system_sleep(int milliseconds)
{
    Sleep(milliseconds > 0 ? (DWORD)milliseconds : 0);
}

#else

#include <errno.h>
#include <time.h>

int64_t system_milliseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * PER_SECOND + now.tv_nsec / NANOSECONDS_EACH;
}

void system_sleep(int milliseconds)
{
    struct timespec rest = {milliseconds / PER_SECOND, milliseconds % PER_SECOND * NANOSECONDS_EACH};
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR)
        continue;
}

#endif
