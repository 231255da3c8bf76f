// See string.h. Clang's headers for SSE need these.
#include <stddef.h>

void *_aligned_malloc(size_t size, size_t alignment);
void _aligned_free(void *block);
