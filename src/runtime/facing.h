// Whether a vector is still within a facing's sector.
#ifndef RUNTIME_FACING_H
#define RUNTIME_FACING_H

#include "runtime/step.h"

// Above 0 if the vector is less than half a turn past the border.
static inline double side_of(direction border, double x, double y)
{
    return border.x * y - border.y * x;
}

// Enough for a facing to stay, whatever its width.
static inline bool is_between_borders(const chart_sector *sector, double x, double y)
{
    return side_of(sector->low, x, y) >= 0 && side_of(sector->high, x, y) <= 0;
}

static inline bool stays_in_sector(const stance_chart *chart, uint32_t index, uint32_t number, double x,
                                   double y)
{
    const chart_facing *facing = &chart->facings[index];
    const chart_sector *sector = &chart->sectors[facing->first_sector + number];
    return is_between_borders(sector, x, y) || facing->always_keeps ||
           (facing->wider_than_half &&
            (side_of(sector->low, x, y) >= 0 || side_of(sector->high, x, y) <= 0)) ||
           (float)square_root(x * x + y * y) <= chart->table.facings[index].deadzone;
}

#endif
