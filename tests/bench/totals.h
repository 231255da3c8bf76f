// What the game heard and drew, added up. Code that keeps time in floats cannot match Stance to the flick, so
// it is compared by these.
#ifndef TESTS_BENCH_TOTALS_H
#define TESTS_BENCH_TOTALS_H

#include <stance/stance.h>

enum { REPORT_KINDS = STANCE_REPORT_CLOSE + 1, MOST_CLIPS = 32 };

typedef struct totals {
    double reports[REPORT_KINDS];
    double weights[MOST_CLIPS];
    double phases; // each times its weight
    double samples;
    double distance; // of root motion
} totals;

// The callbacks. They have a file of their own, so that no contender gets them inlined.
void count_report(totals *t, unsigned kind);
void count_sample(totals *t, unsigned clip, float phase, float weight);
void count_travel(totals *t, float distance);

// The largest difference in any total, as a fraction of it. The clips in the bit set `random_clips` count as
// one.
double totals_difference(const totals *a, const totals *b, uint32_t random_clips);

#endif
