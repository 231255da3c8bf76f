// The ranges that a state holds for values and terms.
//
// A cell is two slots: how far its ends lie within those of the term's own range. So zero is "anything".
#include "verify/machine.h"

#include <math.h>

// How many borders a var may add to those of the chart, by its level.
static const size_t extra_borders[] = {[TIMED] = 48, [EXACT] = 8192};

static void store(machine *m, uint32_t index, interval range)
{
    int64_t *cell = m->state + slot_of(m->a, ITEM_TERM, index);
    interval whole = term_at(m->shape, index)->range;
    range = interval_meet(range, whole);
    m->is_dead |= is_empty(range);
    if (m->is_dead)
        return;
    cell[0] = range.low - whole.low;
    cell[1] = whole.high - range.high;
}

interval cell_of(const machine *m, uint32_t index)
{
    const int64_t *cell = m->state + slot_of(m->a, ITEM_TERM, index);
    interval whole = term_at(m->shape, index)->range;
    return (interval){whole.low + cell[0], whole.high - cell[1]};
}

// Returns the nearest border at or below a key, after making the key one if the var may still do that.
static int64_t border_below(machine *m, uint32_t var, int64_t key, size_t *count_below)
{
    key_list *borders = &m->a->borders[var];
    const term *node = term_at(m->shape, var);
    size_t count = *count_below = keys_up_to(borders, key);
    int64_t found = count ? borders->items[count - 1] : -FOREVER;
    if (found == key ||
        borders->count >= node->borders.count + extra_borders[level_of(m->a, ITEM_TERM, var)] ||
        !ARRAY_APPEND(m->a->memory, borders, key))
        return found;
    m->work->spent += (borders->count - count) / 16;
    memmove(borders->items + count + 1, borders->items + count, (borders->count - 1 - count) * sizeof key);
    return borders->items[count] = key;
}

// A var's range is widened to its borders, so that it has only so many.
static interval widened(machine *m, uint32_t var, interval range)
{
    enum { FEW_VALUES = 16, MOST_SPLIT = 128 };
    const term *node = term_at(m->shape, var);
    const key_list *borders = &m->a->borders[var];
    uint8_t level = level_of(m->a, ITEM_TERM, var);
    size_t count;
    range = interval_meet(range, node->range);
    // Ranges would lose that `ammo + min(spare, 30 - ammo)` is at most 30.
    if (node->type == STANCE_INT && range.low < range.high && range.high - range.low < MOST_SPLIT) {
        note_loose(m, ITEM_TERM, var, TIMED);
        if (level >= TIMED)
            range = only(range.low + choose(m, (size_t)(range.high - range.low + 1)));
    }
    if (node->type >= STANCE_ENUM || node->range.high - node->range.low < FEW_VALUES)
        return range;
    interval wider = {border_below(m, var, range.low, &count), range.high};
    if (border_below(m, var, range.high + 1, &count) != range.high + 1)
        wider.high = count < borders->count ? borders->items[count] - 1 : FOREVER;
    if (!interval_covers(range, interval_meet(wider, node->range))) {
        note_loose(m, ITEM_TERM, var, level < EXACT ? level + 1 : level);
        note_vague(m, VAGUE_COUNT);
    }
    return wider;
}

void narrow_cell(machine *m, uint32_t index, interval range)
{
    if (slot_of(m->a, ITEM_TERM, index))
        store(m, index, interval_meet(cell_of(m, index), range));
}

void set_initial_values(machine *m)
{
    for (uint32_t i = 0; i < m->table->count[TABLE_VALUES]; i++)
        if (m->table->values[i].kind == TABLE_VAR && is_followed(m->a, i))
            narrow_cell(m, i, only(initial_key(m->table, i)));
}

void assign_var(machine *m, uint32_t var, uint32_t source)
{
    uint64_t bit = value_bit(var);
    if (slot_of(m->a, ITEM_TERM, var))
        store(m, var,
              is_followed(m->a, var) ? widened(m, var, value_of(m, source)) : term_at(m->shape, var)->range);
    FOR_INDEXES (index, m->a->compounds) {
        const term *node = term_at(m->shape, index);
        if (!(node->values & bit))
            continue;
        // After `a = b` the two are equal.
        bool is_equal = node->operation == TERM_ORDER && !(term_at(m->shape, source)->values & bit) &&
                        node->arguments[var > source] == var && node->arguments[var < source] == source;
        store(m, index, is_equal ? only(0) : node->range);
    }
    disturb_layers(m, 0, bit);
}

void forget_inputs(machine *m)
{
    FOR_INDEXES (index, m->a->input_cells)
        memset(m->state + slot_of(m->a, ITEM_TERM, index), 0, 2 * sizeof *m->state);
}

static double nearest_to_zero(interval range)
{
    return float_of_key(range.low > 0 ? range.low : range.high < 0 ? range.high : 0);
}

// A vector that is surely longer than the deadzone has turned the facing to a sector that is near it.
static bool facing_fits(machine *m, const table_facing *facing)
{
    enum { FACING_COST = 100 };
    const double turn = 360, degrees = turn / (2 * acos(-1)), slack = 1e-3;
    interval x = term_range(m, m->shape->terms.of_code[facing->x]),
             y = term_range(m, m->shape->terms.of_code[facing->y]);
    interval sectors = cell_of(m, facing->value);
    double near_x = nearest_to_zero(x), near_y = nearest_to_zero(y), low = 0, high = 0;
    if (!(table_length((float)near_x, (float)near_y) > facing->deadzone))
        return true;
    m->work->spent += FACING_COST;
    double middle = atan2(near_y, near_x) * degrees, width = turn / facing->sectors;
    for (int corner = 0; corner < 4; corner++) {
        double angle = atan2(number_of_key(STANCE_FLOAT, corner & 1 ? y.high : y.low),
                             number_of_key(STANCE_FLOAT, corner & 2 ? x.high : x.low));
        double off = remainder(angle * degrees - middle, turn);
        low = fmin(low, off);
        high = fmax(high, off);
    }
    double apart =
        remainder(middle + (low + high) / 2 - (double)(sectors.low + sectors.high) / 2 * width, turn);
    return fabs(apart) <= (high - low) / 2 + (double)(sectors.high - sectors.low + 1) / 2 * width +
                              facing->hysteresis + slack;
}

void check_cells(machine *m)
{
    FOR_INDEXES (index, m->a->compounds)
        term_range(m, index);
    for (const table_facing *facing = m->table->facings;
         facing < m->table->facings + m->table->count[TABLE_FACINGS]; facing++)
        m->is_dead |= slot_of(m->a, ITEM_TERM, facing->value) && !facing_fits(m, facing);
}
