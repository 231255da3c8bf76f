// An allocator for tests. It keeps count, can fail, and hands out memory that is dirty and only 8-aligned.
#ifndef TESTS_SUPPORT_LEDGER_H
#define TESTS_SUPPORT_LEDGER_H

#include <stance/stance.h>

typedef struct ledger {
    size_t calls;
    size_t failing; // the number of the call that fails, counted from 1; 0 for none
    size_t bytes_held;
} ledger;

// Releasing a block with another size than it was asked for fails the test.
stance_allocator ledger_allocator(ledger *books);

#endif
