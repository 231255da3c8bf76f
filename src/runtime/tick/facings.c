// Facings: which sector of the circle a vector lies in, told by the sides of the sectors' borders.
#include "runtime/tick/steps.h"

static inline uint32_t next_sector(const chart_facing *facing, uint32_t sector, double x, double y)
{
    const chart_sector *sectors = facing->sectors;
    bool is_past_low = side_of(sectors[sector].low, x, y) >= 0,
         is_before_high = side_of(sectors[sector].high, x, y) <= 0;
    if ((facing->wider_than_half ? is_past_low || is_before_high : is_past_low && is_before_high) ||
        facing->always_keeps || (float)square_root(x * x + y * y) <= facing->deadzone)
        return sector;
    // It goes round the way that the vector lies, so a small turn takes one try.
    uint32_t count = facing->sector_count, turn = is_past_low ? 1 : count - 1;
    for (uint32_t tries = 1, k = sector; tries < count; tries++) {
        k = k + turn < count ? k + turn : k + turn - count;
        if (side_of(sectors[k].border, x, y) >= 0 &&
            side_of(sectors[k + 1 < count ? k + 1 : 0].border, x, y) < 0)
            return k;
    }
    return sector;
}

INTERNAL void update_facings(instance_context *c)
{
    for (const chart_facing *facing = c->chart->facings; facing < c->chart->facings_end; facing++) {
        uint32_t sector = *PART(c, uint32_t, facing->value->at);
        uint32_t next =
            next_sector(facing, sector, evaluate_float(c, facing->x), evaluate_float(c, facing->y));
        if (next != sector)
            assign_value(c, facing->value, next);
    }
}
