// Memory that is taken piece by piece and given back all at once.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__) && !defined(__MINGW32__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Where an arena gets its blocks. With `allocate` NULL, they come from malloc.
typedef struct allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block, size_t size);
    void *context;
} allocator;

// `arena memory = {0};` is ready for use. Once an allocation has failed, `failed` stays set and every later
// one returns NULL. So a stage needs only to avoid writing through NULL, and its caller checks `failed` once.
typedef struct arena {
    allocator allocator;
    bool failed;
    bool unpooled; // gives each allocation a block of its own, so that tests can fail each and see overruns
    struct arena_block *blocks;
    char *next;
    size_t room;
} arena;

// Gives everything back. The arena is then as new, with the same allocator.
void arena_free(arena *memory);

// An empty arena that gets its blocks as another does, for what is needed only for a while.
arena arena_like(const arena *other);

// Frees such an arena. If it has failed, so has `owner`.
void arena_close(arena *scratch, arena *owner);

// Each of these returns zeroed memory, aligned to 8 bytes, or NULL on failure. A size of 0 is allowed.
void *arena_allocate(arena *memory, size_t size);
void *arena_allocate_array(arena *memory, size_t count, size_t size);
#define ARENA_NEW(memory, type) ((type *)arena_allocate(memory, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_allocate_array(memory, count, sizeof(type)))

// Moves an allocation of `old_size` bytes to a larger one whose new part is not zeroed, after which the old
// one must not be used. On failure returns NULL and leaves the old one as it was.
void *arena_grow(arena *memory, void *old, size_t old_size, size_t new_size);

// Says that an allocation of `size` bytes is needed no more. A large one is given back at once.
void arena_discard(arena *memory, void *old, size_t size);

// Each of these returns a copy that ends in a NUL, or NULL on failure.
void *arena_copy(arena *memory, const void *bytes, size_t size);
char *arena_string(arena *memory, const char *text);
char *arena_format(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_format_list(arena *memory, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
