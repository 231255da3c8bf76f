// Random bytes that are fit for a secret.
#ifndef SYSTEM_RANDOM_H
#define SYSTEM_RANDOM_H

#include <stdbool.h>
#include <stddef.h>

// Returns false if the system's generator cannot be used. There is no weaker source to fall back on.
bool system_random_bytes(void *bytes, size_t size);

#endif
