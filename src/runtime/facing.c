// Facings: which sector of the circle a vector lies in, told by the sides of the sectors' borders.
#include "runtime/facing.h"

#include "runtime/derive.h"

// By Taylor's series within an eighth of a turn, since libm's results differ between platforms. It is not of
// length 1 on a diagonal, where only (1, 1) is exact.
static direction direction_at(double degrees)
{
    enum { TERMS = 10 };
    uint32_t quarters = (uint32_t)((degrees + 405) / 90);
    double rest = degrees + 360 - 90.0 * quarters, angle = rest * (3.14159265358979323846 / 180);
    double cosine = 1, sine = 1;
    for (int n = 2 * TERMS; n > 0; n -= 2) {
        cosine = 1 - cosine * angle * angle / (n * (n - 1));
        sine = 1 - sine * angle * angle / (n * (n + 1));
    }
    direction result = rest == -45 ? (direction){1, -1} : (direction){cosine, sine * angle};
    for (quarters %= 4; quarters; quarters--)
        result = (direction){-result.y, result.x};
    return result;
}

INTERNAL bool derive_facings(deriver *d)
{
    const table *t = d->table;
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        count += t->facings[i].sectors;
    if (!DERIVE_ARRAY(d, facings, t->count[TABLE_FACINGS]) || !DERIVE_ARRAY(d, sectors, count))
        return false;
    count = 0;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++) {
        double sectors = t->facings[i].sectors, widening = t->facings[i].hysteresis,
               half = 180 / sectors + widening;
        d->chart->facings[i] = (chart_facing){count, half >= 180, half > 90};
        for (uint32_t k = 0; k < t->facings[i].sectors && half < 180; k++) {
            double first = (2.0 * k - 1) * 180 / sectors, last = (2.0 * k + 1) * 180 / sectors;
            d->chart->sectors[count + k] = (chart_sector){direction_at(first), direction_at(first - widening),
                                                          direction_at(last + widening)};
        }
        count += t->facings[i].sectors;
    }
    return true;
}

static uint32_t next_sector(const stance_chart *chart, uint32_t index, uint32_t sector, double x, double y)
{
    const chart_sector *sectors = chart->sectors + chart->facings[index].first_sector;
    if (stays_in_sector(chart, index, sector, x, y))
        return sector;
    // It goes round the way that the vector lies, so a small turn takes one try.
    uint32_t count = chart->table.facings[index].sectors,
             turn = side_of(sectors[sector].low, x, y) >= 0 ? 1 : count - 1;
    for (uint32_t tries = 1, k = sector; tries < count; tries++) {
        k = k + turn < count ? k + turn : k + turn - count;
        if (side_of(sectors[k].border, x, y) >= 0 &&
            side_of(sectors[k + 1 < count ? k + 1 : 0].border, x, y) < 0)
            return k;
    }
    return sector;
}

INTERNAL void update_facings(step *s)
{
    const table *t = &s->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++) {
        const chart_value *value = &s->chart->values[t->facings[i].value];
        uint32_t sector = *PART(s, uint32_t, value->at);
        uint32_t next = next_sector(s->chart, i, sector, evaluate_float(s, t->facings[i].x),
                                    evaluate_float(s, t->facings[i].y));
        if (next != sector)
            assign_value(s, value, next);
    }
}
