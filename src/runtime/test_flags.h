// Flags of a group by which the tests compare the vector loops with the portable ones. They are no part of
// the public interface.
#ifndef RUNTIME_TEST_FLAGS_H
#define RUNTIME_TEST_FLAGS_H

#define GROUP_NO_SIMD (1U << 28) // use the portable loops
#define GROUP_NO_AVX2 (1U << 29) // use no more than SSE2

#endif
