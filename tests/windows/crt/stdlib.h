// See string.h.
#include <stddef.h>

void *malloc(size_t size);
void free(void *block);

// Code that uses floats refers to this, and Microsoft's start-up code would define it.
__declspec(selectany) int _fltused;
