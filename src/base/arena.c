// Cuts small allocations from shared blocks, and gives each large one a block of its own.
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_SIZE = 32 * 1024, LARGEST_POOLED = POOL_SIZE / 8, ALIGNMENT = 8 };

typedef struct arena_block {
    alignas(ALIGNMENT) struct arena_block *next;
    struct arena_block *previous;
    size_t size;
} arena_block;

static void *fail(arena *memory)
{
    memory->failed = true;
    return NULL;
}

static void *link_block(arena *memory, arena_block *block, size_t size)
{
    *block = (arena_block){.next = memory->blocks, .size = size};
    if (block->next)
        block->next->previous = block;
    memory->blocks = block;
    return block + 1;
}

// Memory that is never written costs the system nothing, so a block is zeroed only if it must be.
static void *add_block(arena *memory, size_t size, bool is_zeroed)
{
    if (memory->failed || size > SIZE_MAX / 2)
        return fail(memory);
    const allocator *from = &memory->allocator;
    size += sizeof(arena_block);
    arena_block *block = from->allocate ? from->allocate(from->context, size)
                         : is_zeroed    ? calloc(1, size)
                                        : malloc(size);
    if (!block)
        return fail(memory);
    if (from->allocate && is_zeroed)
        memset(block, 0, size);
    return link_block(memory, block, size);
}

static void release(const allocator *from, arena_block *block)
{
    if (!from->allocate)
        free(block);
    else if (from->release)
        from->release(from->context, block, block->size);
}

static void unlink_block(arena *memory, arena_block *block)
{
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        memory->blocks = block->next;
}

// realloc can move a large block's pages without copying them, and leaves the new ones untouched.
static void *reallocate_block(arena *memory, arena_block *block, size_t size)
{
    if (memory->failed || size > SIZE_MAX / 2)
        return fail(memory);
    size += sizeof(arena_block);
    unlink_block(memory, block);
    arena_block *moved = realloc(block, size);
    if (moved)
        return link_block(memory, moved, size);
    link_block(memory, block, block->size);
    return fail(memory);
}

static bool has_own_block(const arena *memory, size_t size)
{
    return memory->unpooled || size > LARGEST_POOLED;
}

void arena_free(arena *memory)
{
    for (arena_block *block = memory->blocks, *next; block; block = next) {
        next = block->next;
        release(&memory->allocator, block);
    }
    *memory = arena_like(memory);
}

arena arena_like(const arena *other)
{
    return (arena){.allocator = other->allocator, .unpooled = other->unpooled};
}

void arena_close(arena *scratch, arena *owner)
{
    owner->failed |= scratch->failed;
    arena_free(scratch);
}

void *arena_allocate(arena *memory, size_t size)
{
    if (memory->failed)
        return NULL;
    if (has_own_block(memory, size))
        return add_block(memory, size, true);
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size > memory->room) {
        memory->next = add_block(memory, POOL_SIZE, true);
        if (!memory->next)
            return NULL;
        memory->room = POOL_SIZE;
    }
    void *piece = memory->next;
    memory->next += size;
    memory->room -= size;
    return piece;
}

void *arena_allocate_array(arena *memory, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        return fail(memory);
    return arena_allocate(memory, count * size);
}

void arena_discard(arena *memory, void *old, size_t size)
{
    if (!old || !has_own_block(memory, size))
        return;
    arena_block *block = (arena_block *)old - 1;
    unlink_block(memory, block);
    release(&memory->allocator, block);
}

void *arena_grow(arena *memory, void *old, size_t old_size, size_t new_size)
{
    if (old && has_own_block(memory, old_size) && !memory->allocator.allocate)
        return reallocate_block(memory, (arena_block *)old - 1, new_size);
    void *grown = has_own_block(memory, new_size) ? add_block(memory, new_size, false)
                                                  : arena_allocate(memory, new_size);
    if (!grown || !old)
        return grown;
    memcpy(grown, old, old_size);
    arena_discard(memory, old, old_size);
    return grown;
}

void *arena_copy(arena *memory, const void *bytes, size_t size)
{
    char *copy = size < SIZE_MAX ? arena_allocate(memory, size + 1) : fail(memory);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}

char *arena_string(arena *memory, const char *text)
{
    return arena_copy(memory, text, strlen(text));
}

char *arena_format_list(arena *memory, const char *format, va_list arguments)
{
    // After a failure an argument may be a string that was never made.
    if (memory->failed)
        return NULL;
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? fail(memory) : arena_allocate(memory, (size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(memory, format, arguments);
    va_end(arguments);
    return text;
}
