// The loops over whole columns, each in portable C and with the machine's vector instructions.
#ifndef RUNTIME_SCAN_H
#define RUNTIME_SCAN_H

#include "runtime/group.h"
#include "runtime/test_flags.h"

#if defined(HAS_SSE2) && defined(__GNUC__)
#define HAS_AVX2 1
#define FOR_AVX2 __attribute__((target("avx2")))
#endif

enum { VECTOR_NONE, VECTOR_BASIC, VECTOR_AVX2 }; // BASIC is SSE2 or NEON

// The best that this machine has and the group's flags allow.
INTERNAL uint8_t best_vector_level(uint32_t flags);

static inline bool slot_is_awake(const columns *c, uint32_t slot, uint32_t deadline)
{
    return ((c->facts[slot] & c->watch[slot]) != c->seen[slot]) | (c->deadlines[slot] <= deadline);
}

// Lists the slots from `first`, a multiple of 64, to before `end` that must wake by `deadline`. Returns how
// many.
INTERNAL uint32_t find_awake(const stance_group *group, uint32_t first, uint32_t end, uint32_t deadline,
                             uint32_t *slots);

enum { SCAN_WIDTH = 64 };

// A bit for each of `count` slots from `first`, at most SCAN_WIDTH, that watches `bit`.
INTERNAL uint64_t find_watchers(const stance_group *group, uint32_t first, uint32_t count, uint32_t bit);

// Sets or clears `bit` in `count` rows of `facts`, by bytes that are true unless 0.
INTERNAL void merge_bools(uint8_t vector_level, uint32_t *facts, uint32_t bit, const uint8_t *values,
                          size_t count);

#endif
