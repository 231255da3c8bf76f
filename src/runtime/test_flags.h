// Flags of a group by which the tests compare the fast paths with the plain ones. They are no part of
// the public interface.
#ifndef RUNTIME_TEST_FLAGS_H
#define RUNTIME_TEST_FLAGS_H

#define GROUP_NO_SHORTCUTS (1U << 27) // sleep, but wake by the plain path: no reflexes, and no cruising
#define GROUP_NO_SIMD (1U << 28)      // use the portable loops
#define GROUP_NO_AVX2 (1U << 29)      // use no more than SSE2

#endif
