// What the table, the runtime and the rig need from the compiler to give the same results everywhere.
#ifndef TABLE_PORTABLE_H
#define TABLE_PORTABLE_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Games build with their own flags, so fused multiply-add is forbidden here.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
// Packing the fields of a sample into vectors takes more instructions than storing them.
#pragma GCC optimize("fp-contract=off", "no-tree-slp-vectorize")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// 16 means that only types narrower than float are widened.
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Stance needs floats evaluated at their own precision: on 32-bit x86, pass -msse2 -mfpmath=sse"
#endif
#if defined(__FAST_MATH__)
#error "Stance needs IEEE arithmetic: compile this file with -fno-fast-math"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Stance needs a little-endian machine"
#endif

#if __STDC_HOSTED__
#include <string.h>
#else
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define memmove __builtin_memmove
#define memcmp __builtin_memcmp
#endif

#if defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define HAS_SSE2 1
#include <emmintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define HAS_NEON 1
#include <arm_neon.h>
#elif !defined(__wasm__)
#include <math.h>
#endif

// A function shared between files. The one-file runtime makes it static.
#ifndef INTERNAL
#define INTERNAL
#endif

#if defined(__GNUC__)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#endif

// The address may lie past the end of an array.
#define PREFETCH_FROM(start, offset) \
    PREFETCH((const void *)((uintptr_t)(start) + (offset))) // NOLINT(performance-no-int-to-ptr)

// A build for size leaves these three to the compiler.
#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)
#define NEVER_INLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define NEVER_INLINE
#define ALWAYS_INLINE inline
#define UNROLLED
#endif

// Only in the one-file runtime can a function that files share be inlined.
#if defined(ONE_FILE)
#define INTERNAL_INLINE INTERNAL inline
#define INTERNAL_ALWAYS_INLINE INTERNAL ALWAYS_INLINE
#else
#define INTERNAL_INLINE
#define INTERNAL_ALWAYS_INLINE
#endif

#if defined(__OPTIMIZE_SIZE__)
#define BUILT_FOR_SIZE 1
#else
#define BUILT_FOR_SIZE 0
#endif

// Correctly rounded, and without a call into libm where the machine has the instruction.
static inline double square_root(double value)
{
#if defined(HAS_SSE2)
    return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(value)));
#elif defined(HAS_NEON)
    return vget_lane_f64(vsqrt_f64(vdup_n_f64(value)), 0);
#elif defined(__wasm__)
    return __builtin_sqrt(value);
#else
    return sqrt(value);
#endif
}

// The number of the lowest set bit. `bits` is not 0.
static inline uint32_t lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t number = 0;
    for (; !(bits & 1); bits >>= 1)
        number++;
    return number;
#endif
}

static inline size_t text_length(const char *text)
{
#if __STDC_HOSTED__
    return strlen(text);
#else
    size_t length = 0;
    while (text[length])
        length++;
    return length;
#endif
}

#endif
