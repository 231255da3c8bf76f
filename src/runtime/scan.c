// Scans the columns for instances to wake, and merges columns of bools into them.
#include "runtime/scan.h"

#if defined(HAS_AVX2)
#include <cpuid.h>
#include <immintrin.h>

static bool machine_has_avx2(void)
{
    enum { SSE_AND_AVX_STATE = 6 };
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           b & bit_AVX2;
}
#endif

INTERNAL uint8_t best_vector_level(uint32_t flags)
{
    if (flags & GROUP_NO_SIMD)
        return VECTOR_NONE;
#if defined(HAS_AVX2)
    if (!(flags & GROUP_NO_AVX2) && machine_has_avx2())
        return VECTOR_AVX2;
#endif
    return VECTOR_BASIC;
}

// Each `awake_` function gives a bit for each of the SCAN_WIDTH slots from `first` that must wake, and each
// `watching_` function one for each that watches a bit.

#if defined(HAS_AVX2)
static FOR_AVX2 __m256i load_eight(const void *address)
{
    return _mm256_loadu_si256(address);
}

static FOR_AVX2 uint64_t awake_by_avx2(const columns *c, uint32_t first, uint32_t deadline)
{
    __m256i now = _mm256_set1_epi32((int)deadline);
    uint64_t asleep = 0;
    UNROLLED
    for (size_t i = 0; i < SCAN_WIDTH; i += 8) {
        size_t at = first + i;
        __m256i same = _mm256_cmpeq_epi32(
            _mm256_and_si256(load_eight(c->facts + at), load_eight(c->watch + at)), load_eight(c->seen + at));
        __m256i later = _mm256_cmpgt_epi32(load_eight(c->deadlines + at), now);
        asleep |= (uint64_t)(uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(same, later)))
                  << i;
    }
    return ~asleep;
}

static FOR_AVX2 uint64_t watching_by_avx2(const uint32_t *watch, uint32_t bit)
{
    __m128i to_sign = _mm_cvtsi32_si128((int)(31 - lowest_bit(bit)));
    uint64_t watching = 0;
    UNROLLED
    for (size_t i = 0; i < SCAN_WIDTH; i += 8)
        watching |= (uint64_t)(uint32_t)_mm256_movemask_ps(
                        _mm256_castsi256_ps(_mm256_sll_epi32(load_eight(watch + i), to_sign)))
                    << i;
    return watching;
}

static FOR_AVX2 size_t merge_by_avx2(uint32_t *facts, uint32_t bit, const uint8_t *values, size_t count)
{
    __m256i bits = _mm256_set1_epi32((int)bit);
    size_t i = 0;
    UNROLLED
    for (; i < count / 8 * 8; i += 8) {
        __m256i is_false = _mm256_cmpeq_epi32(
            _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(values + i))), _mm256_setzero_si256());
        _mm256_storeu_si256(
            (void *)(facts + i),
            _mm256_xor_si256(_mm256_or_si256(load_eight(facts + i), bits), _mm256_and_si256(is_false, bits)));
    }
    return i;
}
#endif

#if defined(HAS_SSE2)
static __m128i load_four(const void *address)
{
    return _mm_loadu_si128(address);
}

static uint64_t awake_by_vectors(const columns *c, uint32_t first, uint32_t deadline)
{
    __m128i now = _mm_set1_epi32((int)deadline);
    uint64_t asleep = 0;
    for (size_t i = 0; i < SCAN_WIDTH; i += 4) {
        size_t at = first + i;
        __m128i same = _mm_cmpeq_epi32(_mm_and_si128(load_four(c->facts + at), load_four(c->watch + at)),
                                       load_four(c->seen + at));
        __m128i later = _mm_cmpgt_epi32(load_four(c->deadlines + at), now);
        asleep |= (uint64_t)(uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_and_si128(same, later))) << i;
    }
    return ~asleep;
}

static size_t merge_by_vectors(uint32_t *facts, uint32_t bit, const uint8_t *values, size_t count)
{
    __m128i bits = _mm_set1_epi32((int)bit);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m128i is_false = _mm_cmpeq_epi8(_mm_loadl_epi64((const void *)(values + i)), _mm_setzero_si128());
        is_false = _mm_unpacklo_epi8(is_false, is_false);
        __m128i halves[] = {_mm_unpacklo_epi16(is_false, is_false), _mm_unpackhi_epi16(is_false, is_false)};
        for (size_t half = 0; half < 2; half++) {
            uint32_t *row = facts + i + 4 * half;
            _mm_storeu_si128((void *)row, _mm_xor_si128(_mm_or_si128(load_four(row), bits),
                                                        _mm_and_si128(halves[half], bits)));
        }
    }
    return i;
}
#elif defined(HAS_NEON)
static uint64_t awake_by_vectors(const columns *c, uint32_t first, uint32_t deadline)
{
    static const uint32_t lane_bits[] = {1, 2, 4, 8};
    uint32x4_t now = vdupq_n_u32(deadline), bits = vld1q_u32(lane_bits);
    uint64_t asleep = 0;
    for (size_t i = 0; i < SCAN_WIDTH; i += 4) {
        size_t at = first + i;
        uint32x4_t same =
            vceqq_u32(vandq_u32(vld1q_u32(c->facts + at), vld1q_u32(c->watch + at)), vld1q_u32(c->seen + at));
        uint32x4_t later = vcgtq_u32(vld1q_u32(c->deadlines + at), now);
        asleep |= (uint64_t)vaddvq_u32(vandq_u32(vandq_u32(same, later), bits)) << i;
    }
    return ~asleep;
}

static size_t merge_by_vectors(uint32_t *facts, uint32_t bit, const uint8_t *values, size_t count)
{
    uint32x4_t bits = vdupq_n_u32(bit);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint16x8_t wide = vmovl_u8(vld1_u8(values + i));
        uint32x4_t halves[] = {vmovl_u16(vget_low_u16(wide)), vmovl_u16(vget_high_u16(wide))};
        for (size_t half = 0; half < 2; half++) {
            uint32_t *row = facts + i + 4 * half;
            vst1q_u32(row, vbslq_u32(bits, vtstq_u32(halves[half], halves[half]), vld1q_u32(row)));
        }
    }
    return i;
}
#endif

INTERNAL uint32_t find_awake(const stance_group *group, uint32_t first, uint32_t end, uint32_t deadline,
                             uint32_t *slots)
{
    const columns *c = &group->columns;
    uint32_t count = 0;
#if defined(HAS_SSE2) || defined(HAS_NEON)
    for (; group->vector_level != VECTOR_NONE && end - first >= SCAN_WIDTH; first += SCAN_WIDTH) {
        uint64_t awake;
#if defined(HAS_AVX2)
        if (group->vector_level == VECTOR_AVX2)
            awake = awake_by_avx2(c, first, deadline);
        else
#endif
            awake = awake_by_vectors(c, first, deadline);
        for (; awake; awake &= awake - 1)
            slots[count++] = first + lowest_bit(awake);
    }
#endif
    for (; first < end; first++) {
        slots[count] = first;
        count += slot_is_awake(c, first, deadline);
    }
    return count;
}

INTERNAL uint64_t find_watchers(const stance_group *group, uint32_t first, uint32_t count, uint32_t bit)
{
    const uint32_t *watch = group->columns.watch + first;
    uint64_t watching = 0;
#if defined(HAS_AVX2)
    if (group->vector_level == VECTOR_AVX2 && count == SCAN_WIDTH)
        return watching_by_avx2(watch, bit);
#endif
    while (count-- > 0)
        watching = watching * 2 + ((watch[count] & bit) != 0);
    return watching;
}

INTERNAL void merge_bools(uint8_t vector_level, uint32_t *facts, uint32_t bit, const uint8_t *values,
                          size_t count)
{
    size_t done = 0;
#if defined(HAS_AVX2)
    if (vector_level == VECTOR_AVX2)
        done = merge_by_avx2(facts, bit, values, count);
#endif
#if defined(HAS_SSE2) || defined(HAS_NEON)
    if (vector_level != VECTOR_NONE && !done)
        done = merge_by_vectors(facts, bit, values, count);
#else
    (void)vector_level;
#endif
    for (; done < count; done++)
        facts[done] = with_bit(facts[done], bit, values[done] != 0);
}
