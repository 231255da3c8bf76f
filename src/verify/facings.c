// Facings. The trail chooses the sector, and the vector is taken to lie in it. A facing may turn even where
// its hysteresis would have kept it.
#include "verify/machine.h"

#include <math.h>

// The length of a vector, which does not overflow to 0 as `length` does.
static operand length_of_vector(term_pool *terms, const operand *vector)
{
    const operand largest = known(key_of_float(FLT_MAX / 2));
    operand sizes[2];
    for (size_t i = 0; i < 2; i++)
        sizes[i] = term_of(terms, OP_FLOAT_MIN, term_of(terms, OP_FLOAT_ABS, vector[i], known(0)), largest);
    return term_of(terms, OP_FLOAT_LENGTH, sizes[0], sizes[1]);
}

// A coordinate has the sign that it has on both borders of a narrow sector.
static void assume_sign(term_pool *terms, operand coordinate, double on_first, double on_last)
{
    const double margin = 1e-9;
    if (on_first > margin && on_last > margin)
        term_assume(terms, coordinate, (interval){1, FOREVER});
    if (on_first < -margin && on_last < -margin)
        term_assume(terms, coordinate, (interval){-FOREVER, -1});
}

// Angles are in turns.
static void assume_direction(term_pool *terms, const operand *vector, double centre, double half_width)
{
    const double turn = 2 * M_PI, first = (centre - half_width) * turn, last = (centre + half_width) * turn;
    if (half_width > 0.25)
        return;
    if (half_width < 0.25) {
        assume_sign(terms, vector[0], cos(first), cos(last));
        assume_sign(terms, vector[1], sin(first), sin(last));
    }
    // The runtime's borders are exact on the axes, where these are off by a rounding.
    const double margin = 1e-9, before = first - margin, after = last + margin;
    if (half_width + margin < 0.25) {
        term_assume(terms,
                    term_side(terms, vector[0], vector[1], (half_plane){-sin(before), cos(before), 0, 0}),
                    only(true));
        term_assume(terms,
                    term_side(terms, vector[0], vector[1], (half_plane){sin(after), -cos(after), 0, 0}),
                    only(true));
    } else {
        half_plane ahead = {cos(centre * turn), sin(centre * turn), 0, 0};
        ahead.across = fabs(ahead.across) < margin ? 0 : ahead.across;
        ahead.up = fabs(ahead.up) < margin ? 0 : ahead.up;
        term_assume(terms, term_side(terms, vector[0], vector[1], ahead), only(true));
    }
}

static bool update_facing(machine *m, const table_facing *facing)
{
    operand *sector = slot_value(m, m->value_slots[facing->value]);
    double half_width = 0.5 / facing->sectors, widened = half_width + facing->hysteresis / 360.0;
    if (widened >= 0.5)
        return false;
    m->blurred |= BLURRED_FACINGS;
    operand vector[] = {machine_evaluate(m, facing->x), machine_evaluate(m, facing->y)};
    if (term_at_most(&m->terms, length_of_vector(&m->terms, vector), key_of_float(facing->deadzone)))
        return false;
    uint32_t turned = trail_choose(&m->path, facing->sectors);
    sector->key = (sector->key + turned) % facing->sectors;
    assume_direction(&m->terms, vector, (double)sector->key / facing->sectors, turned ? half_width : widened);
    return turned != 0;
}

bool machine_update_facings(machine *m)
{
    bool any = false;
    for (uint32_t i = 0; i < m->table->count[TABLE_FACINGS]; i++)
        if (m->slice->values[m->table->facings[i].value] && !m->fineness.is_loose)
            any |= update_facing(m, &m->table->facings[i]);
    return any;
}
