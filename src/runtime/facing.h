// Whether a vector is still within a facing's sector.
#ifndef RUNTIME_FACING_H
#define RUNTIME_FACING_H

#include "runtime/step.h"

// Above 0 if the vector is less than half a turn past the border.
static inline double side_of(direction border, double x, double y)
{
    return border.x * y - border.y * x;
}

static inline bool stays_in_sector(const stance_chart *chart, uint32_t index, uint32_t number, double x,
                                   double y)
{
    const chart_facing *facing = &chart->facings[index];
    const chart_sector *sector = &chart->sectors[facing->first_sector + number];
    bool past_low = side_of(sector->low, x, y) >= 0, before_high = side_of(sector->high, x, y) <= 0;
    return (past_low && before_high) || facing->always_keeps ||
           (facing->wider_than_half && (past_low || before_high)) ||
           (float)square_root(x * x + y * y) <= chart->table.facings[index].deadzone;
}

static inline bool facings_stay(step *s)
{
    const stance_chart *chart = s->chart;
    for (uint32_t i = 0; i < chart->table.count[TABLE_FACINGS]; i++) {
        const table_facing *facing = &chart->table.facings[i];
        if (!stays_in_sector(chart, i, *PART(s, uint32_t, chart->values[facing->value].at),
                             evaluate_float(s, facing->x), evaluate_float(s, facing->y)))
            return false;
    }
    return true;
}

#endif
