// What the runtime needs in WebAssembly, which has no C library, and the calls that JavaScript cannot
// make through stance.h. It is compiled in one piece with the runtime.
#include "web/binding.h"

#include "table/arithmetic.h"

#include <stance/record.h>

void *EXPORT(web_allocate)(void *context, size_t size);
void EXPORT(web_release)(void *context, void *block, size_t size);

// Binds a predicate to the host's `ask`, which is given `number`. Number 0 unbinds it.
stance_status EXPORT(web_bind)(stance_group *group, stance_id predicate, void *number);

// Applies one of the table's instructions of arithmetic, for the viewer's answers about guards.
table_cell EXPORT(web_apply)(table_opcode opcode, table_cell a, table_cell b, table_cell c);

// Gives a recorder's text to the host's `write`.
stance_status EXPORT(web_recorder_write)(const stance_recorder *recorder);

IMPORT(ask) bool host_ask(void *user, void *number);
IMPORT(write) void host_write(const char *text, size_t length, void *context);

// Blocks have powers of two as their sizes. One that is released waits on the list for its size.
enum { PAGE_SIZE = 65536, SMALLEST_BITS = 4, LARGEST_BITS = 30 };

typedef struct free_block {
    struct free_block *next;
} free_block;

// Each WebAssembly instance has its own, and one thread.
static free_block *free_lists[LARGEST_BITS + 1];

static uint32_t size_bits(size_t size)
{
    uint32_t bits = SMALLEST_BITS;
    while ((size_t)1 << bits < size)
        bits++;
    return bits;
}

void web_release(void *context, void *block, size_t size)
{
    (void)context;
    free_block **list = &free_lists[size_bits(size)];
    *(free_block *)block = (free_block){*list};
    *list = block;
}

static void add_blocks(size_t block_size)
{
    size_t size = block_size < PAGE_SIZE ? PAGE_SIZE : block_size;
    size_t page = __builtin_wasm_memory_grow(0, size / PAGE_SIZE);
    if (page == SIZE_MAX)
        return;
    uint8_t *start = (uint8_t *)(page * PAGE_SIZE); // NOLINT(performance-no-int-to-ptr)
    for (size_t offset = 0; offset < size; offset += block_size)
        web_release(NULL, start + offset, block_size);
}

void *web_allocate(void *context, size_t size)
{
    (void)context;
    if (size > (size_t)1 << LARGEST_BITS)
        return NULL;
    uint32_t bits = size_bits(size);
    if (!free_lists[bits])
        add_blocks((size_t)1 << bits);
    free_block *block = free_lists[bits];
    if (block)
        free_lists[bits] = block->next;
    return block;
}

const stance_allocator *web_allocator(void)
{
    static const stance_allocator allocator = {web_allocate, web_release, NULL};
    return &allocator;
}

stance_status web_bind(stance_group *group, stance_id predicate, void *number)
{
    return stance_bind_predicate_id(group, predicate, number ? host_ask : NULL, number);
}

stance_status web_recorder_write(const stance_recorder *recorder)
{
    return stance_recorder_write(recorder, host_write, NULL);
}

table_cell web_apply(table_opcode opcode, table_cell a, table_cell b, table_cell c)
{
    return table_apply(opcode, (const table_cell[]){a, b, c});
}

// WebAssembly has instructions for memcpy and memset, but none for this.
#undef memcmp
int memcmp(const void *a, const void *b, size_t size);

int memcmp(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a, *right = b;
    for (size_t i = 0; i < size; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}
