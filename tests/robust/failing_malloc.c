// Passes each allocation that is not to fail on to AddressSanitizer, or else to the GNU C library.
#include "robust/failing_malloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// These run before a sanitizer has started, and shared libraries must find them.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define REPLACEMENT UNCHECKED __attribute__((visibility("default")))
#define KNOWN_AS(name) __asm__(name) __attribute__((weak, visibility("default")))

void *plain_realloc(void *block, size_t size) KNOWN_AS("__libc_realloc");
void *checked_realloc(void *block, size_t size) KNOWN_AS("__interceptor_realloc");
void *plain_calloc(size_t count, size_t size) KNOWN_AS("__libc_calloc");
void *checked_calloc(size_t count, size_t size) KNOWN_AS("__interceptor_calloc");
void plain_free(void *block) KNOWN_AS("__libc_free");
void checked_free(void *block) KNOWN_AS("__interceptor_free");

static struct {
    size_t calls, failing;
    bool lasts, is_counting;
    long live_blocks;
} books;

void malloc_plan(size_t failing, bool lasts)
{
    books.calls = 0;
    books.failing = failing;
    books.lasts = lasts;
}

void malloc_begin(void)
{
    books.is_counting = true;
}

void malloc_end(void)
{
    books.is_counting = false;
}

size_t malloc_calls(void)
{
    return books.calls;
}

long malloc_live_blocks(void)
{
    return books.live_blocks;
}

UNCHECKED static bool fails_now(void)
{
    books.calls += books.is_counting;
    bool fails = books.is_counting && books.failing &&
                 (books.lasts ? books.calls >= books.failing : books.calls == books.failing);
    if (fails)
        errno = ENOMEM;
    return fails;
}

UNCHECKED static void *resize(void *block, size_t size)
{
    if (fails_now())
        return NULL;
    books.live_blocks += !block;
    return (checked_realloc ? checked_realloc : plain_realloc)(block, size);
}

REPLACEMENT void *realloc(void *block, size_t size)
{
    return resize(block, size);
}

REPLACEMENT void *malloc(size_t size)
{
    return resize(NULL, size);
}

REPLACEMENT void *calloc(size_t count, size_t size)
{
    if (fails_now())
        return NULL;
    books.live_blocks++;
    return (checked_calloc ? checked_calloc : plain_calloc)(count, size);
}

// AddressSanitizer's own would not call malloc.
REPLACEMENT char *strdup(const char *text)
{
    char *copy = resize(NULL, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

REPLACEMENT void free(void *block)
{
    books.live_blocks -= block != NULL;
    (checked_free ? checked_free : plain_free)(block);
}
