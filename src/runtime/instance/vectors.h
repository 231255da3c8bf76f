// Four 32-bit words of a column at once, in a vector register where the machine has those. A comparison gives
// all ones in each word for which it holds.
#ifndef RUNTIME_INSTANCE_VECTORS_H
#define RUNTIME_INSTANCE_VECTORS_H

#include "table/portable.h"

enum { VECTOR_WORDS = 4 };

#if defined(HAS_SSE2)
typedef __m128i vector;
#define VECTOR_OPERATION(sse2, neon, plain) return sse2(a, b)
#elif defined(HAS_NEON)
typedef uint32x4_t vector;
#define VECTOR_OPERATION(sse2, neon, plain) return neon(a, b)
#define NEON_GREATER(a, b) vcgtq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b))
#else
typedef struct {
    uint32_t words[VECTOR_WORDS];
} vector;
#define VECTOR_OPERATION(sse2, neon, plain)            \
    for (size_t i = 0; i < VECTOR_WORDS; i++) {        \
        const uint32_t x = a.words[i], y = b.words[i]; \
        a.words[i] = (plain);                          \
    }                                                  \
    return a
#endif

#define DEFINE_VECTOR_OPERATION(name, sse2, neon, plain) \
    static inline vector name(vector a, vector b)        \
    {                                                    \
        VECTOR_OPERATION(sse2, neon, plain);             \
    }

DEFINE_VECTOR_OPERATION(vector_and, _mm_and_si128, vandq_u32, (x & y))
DEFINE_VECTOR_OPERATION(vector_or, _mm_or_si128, vorrq_u32, x | y)
DEFINE_VECTOR_OPERATION(vector_xor, _mm_xor_si128, veorq_u32, x ^ y)
DEFINE_VECTOR_OPERATION(vector_add, _mm_add_epi32, vaddq_u32, x + y)
DEFINE_VECTOR_OPERATION(vector_equal, _mm_cmpeq_epi32, vceqq_u32, -(uint32_t)(x == y))
DEFINE_VECTOR_OPERATION(vector_greater, _mm_cmpgt_epi32, NEON_GREATER, -(uint32_t)((int32_t)x > (int32_t)y))

static inline vector vector_load(const void *words)
{
    vector loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

static inline void vector_store(void *words, vector stored)
{
    memcpy(words, &stored, sizeof stored);
}

// Words that go through memory one at a time stall an x86 that loads them together.
static inline vector vector_of_words(const uint32_t words[VECTOR_WORDS])
{
#if defined(HAS_SSE2)
    return _mm_setr_epi32((int32_t)words[0], (int32_t)words[1], (int32_t)words[2], (int32_t)words[3]);
#else
    return vector_load(words);
#endif
}

static inline vector vector_of(uint32_t word)
{
    return vector_of_words((const uint32_t[]){word, word, word, word});
}

// `bits` with those of `mask` set, but cleared in the words in which `cleared` has them.
static inline vector vector_set_unless(vector bits, vector mask, vector cleared)
{
    return vector_xor(vector_or(bits, mask), vector_and(mask, cleared));
}

// The top bit of each word, the first word's lowest.
static inline uint32_t vector_signs(vector a)
{
#if defined(HAS_SSE2)
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(a));
#elif defined(HAS_NEON)
    return vaddvq_u32(vmulq_u32(vshrq_n_u32(a, 31), vector_load((const uint32_t[]){1, 2, 4, 8})));
#else
    return a.words[0] >> 31 | a.words[1] >> 31 << 1 | a.words[2] >> 31 << 2 | a.words[3] >> 31 << 3;
#endif
}

// Compares each of a word's four bytes with 0.
static inline vector vector_of_false_bytes(uint32_t word)
{
    return vector_equal(
        vector_and(vector_of(word), vector_load((const uint32_t[]){0xFF, 0xFF00, 0xFF0000, 0xFF000000})),
        vector_of(0));
}

// ---- Two doubles at once, which round as single ones do ----

#if defined(HAS_SSE2)
typedef __m128d pair;
#elif defined(HAS_NEON)
typedef float64x2_t pair;
#else
typedef struct {
    double halves[2];
} pair;
#endif

#if defined(HAS_SSE2) || defined(HAS_NEON)
#define PAIR_OPERATION VECTOR_OPERATION
#else
#define PAIR_OPERATION(sse2, neon, plain)              \
    for (size_t i = 0; i < 2; i++) {                   \
        const double x = a.halves[i], y = b.halves[i]; \
        a.halves[i] = (plain);                         \
    }                                                  \
    return a
#endif

#define DEFINE_PAIR_OPERATION(name, sse2, neon, plain) \
    static inline pair name(pair a, pair b)            \
    {                                                  \
        PAIR_OPERATION(sse2, neon, plain);             \
    }

DEFINE_PAIR_OPERATION(pair_add, _mm_add_pd, vaddq_f64, x + y)
DEFINE_PAIR_OPERATION(pair_subtract, _mm_sub_pd, vsubq_f64, x - y)
DEFINE_PAIR_OPERATION(pair_multiply, _mm_mul_pd, vmulq_f64, (x * y))
DEFINE_PAIR_OPERATION(pair_larger, _mm_max_pd, vmaxq_f64, x > y ? x : y)

static inline pair pair_load(const double halves[2])
{
    pair loaded;
    memcpy(&loaded, halves, sizeof loaded);
    return loaded;
}

static inline pair pair_of(double half)
{
#if defined(HAS_SSE2)
    return _mm_set1_pd(half);
#else
    return pair_load((const double[]){half, half});
#endif
}

#endif
