// Works out the borders of each facing's sectors.
#include "runtime/load/derive.h"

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
    stance_chart *chart = d->chart;
    if (!DERIVE_ARRAY(d, facings, d->table->count[TABLE_FACINGS]))
        return false;
    chart->facings_end = chart->facings + d->table->count[TABLE_FACINGS];
    for (uint32_t i = 0; i < d->table->count[TABLE_FACINGS]; i++) {
        const table_facing *written = &d->table->facings[i];
        chart_sector *sectors = pool_allocate(&chart->memory, written->sectors, sizeof *sectors);
        if (!sectors)
            return false;
        double count = written->sectors, widening = written->hysteresis, half = 180 / count + widening;
        chart->facings[i] = (chart_facing){.sectors = sectors,
                                           .x = code_at(chart, written->x),
                                           .y = code_at(chart, written->y),
                                           .value = &chart->values[written->value],
                                           .sector_count = written->sectors,
                                           .deadzone = written->deadzone,
                                           .always_keeps = half >= 180,
                                           .wider_than_half = half > 90};
        for (uint32_t k = 0; k < written->sectors && half < 180; k++) {
            double first = (2.0 * k - 1) * 180 / count, last = (2.0 * k + 1) * 180 / count;
            sectors[k] = (chart_sector){direction_at(first), direction_at(first - widening),
                                        direction_at(last + widening)};
        }
    }
    return true;
}
