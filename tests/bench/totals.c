// Adds up reports and samples, and compares two sets of sums.
#include "bench/totals.h"

#include <math.h>

// Added to a total before dividing by it, so that a rare thing may differ by a few occurrences.
#define REPORT_ALLOWANCE 200
#define WEIGHT_ALLOWANCE_A_SAMPLE 0.02

void count_report(totals *t, unsigned kind)
{
    t->reports[kind]++;
}

void count_sample(totals *t, unsigned clip, float phase, float weight)
{
    t->weights[clip] += weight;
    t->phases += phase * weight;
    t->samples++;
}

void count_travel(totals *t, float distance)
{
    t->distance += distance;
}

static double difference(double a, double b, double allowance)
{
    double fraction = fabs(a - b) / (fmax(a, b) + allowance);
    return isnan(fraction) ? INFINITY : fraction;
}

double totals_difference(const totals *a, const totals *b, uint32_t random_clips)
{
    double allowance = WEIGHT_ALLOWANCE_A_SAMPLE * a->samples + 1, random_a = 0, random_b = 0;
    double worst = fmax(difference(a->phases, b->phases, 1), difference(a->samples, b->samples, 1));
    worst = fmax(worst, difference(a->distance, b->distance, 1));
    for (size_t kind = 0; kind < REPORT_KINDS; kind++)
        worst = fmax(worst, difference(a->reports[kind], b->reports[kind], REPORT_ALLOWANCE));
    for (size_t clip = 0; clip < MOST_CLIPS; clip++) {
        if (random_clips >> clip & 1) {
            random_a += a->weights[clip];
            random_b += b->weights[clip];
        } else {
            worst = fmax(worst, difference(a->weights[clip], b->weights[clip], allowance));
        }
    }
    return fmax(worst, difference(random_a, random_b, allowance));
}
