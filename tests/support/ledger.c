// Counts a test's allocations, and fails one of them.
#include "support/ledger.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

// Each block follows its size.
enum { HEAD = sizeof(uint64_t) };

static void *allocate(void *context, size_t size)
{
    ledger *books = context;
    char *block = ++books->calls == books->failing ? NULL : malloc(HEAD + size);
    if (!block)
        return NULL;
    books->bytes_held += size;
    memcpy(block, &(uint64_t){size}, HEAD);
    return memset(block + HEAD, 0xa5, size);
}

static void release(void *context, void *block, size_t size)
{
    char *head = (char *)block - HEAD;
    if (memcmp(head, &(uint64_t){size}, HEAD) != 0)
        ck_abort_msg("a block was released with the wrong size, %zu", size);
    ((ledger *)context)->bytes_held -= size;
    free(head);
}

stance_allocator ledger_allocator(ledger *books)
{
    return (stance_allocator){allocate, release, books};
}
