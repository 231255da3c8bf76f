// The system's secure generator.
#ifdef _WIN32
#define _CRT_RAND_S // declares rand_s, which draws from that generator
#endif

#include "system/random.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32

bool system_random_bytes(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned number;
        if (rand_s(&number) != 0)
            return false;
        ((unsigned char *)bytes)[i] = (unsigned char)number;
    }
    return true;
}

#else

bool system_random_bytes(void *bytes, size_t size)
{
    FILE *generator = fopen("/dev/urandom", "rb");
    if (!generator)
        return false;
    bool is_filled = fread(bytes, 1, size, generator) == size;
    fclose(generator);
    return is_filled;
}

#endif
