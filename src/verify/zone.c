// Zones, as matrices of difference bounds.
#include "verify/zone.h"

static int64_t *bound_at(zone z, uint32_t a, uint32_t b)
{
    return &z.bounds[a * z.order + b];
}

// A sum that is out of range becomes a weaker bound.
static int64_t sum(int64_t a, int64_t b)
{
    return a >= FOREVER || b >= FOREVER ? FOREVER : greater(lesser(a + b, FOREVER), -FOREVER);
}

void zone_free(zone z, uint32_t deadline)
{
    for (uint32_t i = 0; i < z.order; i++)
        *bound_at(z, deadline, i) = *bound_at(z, i, deadline) = i == deadline ? 0 : FOREVER;
}

bool zone_limit(zone z, uint32_t a, uint32_t b, int64_t bound)
{
    if (bound >= *bound_at(z, a, b))
        return true;
    if (sum(*bound_at(z, b, a), bound) < 0)
        return false;
    for (uint32_t i = 0; i < z.order; i++) {
        int64_t through = sum(*bound_at(z, i, a), bound);
        for (uint32_t k = 0; k < z.order && through < FOREVER; k++)
            *bound_at(z, i, k) = lesser(*bound_at(z, i, k), sum(through, *bound_at(z, b, k)));
    }
    return true;
}

bool zone_confine(zone z, uint32_t a, uint32_t b, interval difference)
{
    return zone_limit(z, a, b, difference.high) && zone_limit(z, b, a, -difference.low);
}

void zone_move(zone z, uint32_t deadline, interval amount)
{
    for (uint32_t i = 0; i < z.order; i++) {
        if (i == deadline)
            continue;
        *bound_at(z, deadline, i) = sum(*bound_at(z, deadline, i), amount.high);
        *bound_at(z, i, deadline) = sum(*bound_at(z, i, deadline), -amount.low);
    }
}
