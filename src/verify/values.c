// Evaluates terms over ranges, and decides conditions.
#include "verify/machine.h"

enum { FEW_MEMBERS = 16 };

static const interval unknown = {0, 1};

static uint32_t term_slot(const machine *m, uint32_t index)
{
    return slot_of(m->a, ITEM_TERM, index);
}

interval range_of_in(const machine *m, uint32_t state)
{
    if (is_state_tracked(m, state))
        return only(is_active(m, state));
    uint32_t outermost = region_of(m->survey, state);
    while (!is_state_tracked(m, m->table->states[outermost].parent))
        outermost = region_of(m->survey, m->table->states[outermost].parent);
    return !is_active(m, outermost) ? only(false) : outermost == state ? only(true) : unknown;
}

// The clock of a wait whose length varies runs for the least that this can be.
static interval range_of_clock(machine *m, uint32_t index, const term *node)
{
    int64_t clock = term_slot(m, index) ? m->state[term_slot(m, index)] : CLOCK_MAYBE;
    bool has_come = clock == CLOCK_OFF || clock == CLOCK_DUE;
    if (node->operation != OP_WAITED)
        return clock == CLOCK_MAYBE ? unknown : only(has_come == (node->operation == OP_REACHED));
    interval length = term_range(m, node->arguments[0]);
    return (interval){length.high <= 0, has_come || clock == CLOCK_MAYBE || length.low <= 0};
}

// The order of two terms gives the sign of their difference.
static interval sign_of_difference(machine *m, const term *node)
{
    uint32_t a = node->arguments[0], b = node->arguments[1];
    uint32_t order =
        m->a->compounds.count ? terms_find_order(&m->shape->terms, a < b ? a : b, a < b ? b : a) : TABLE_NONE;
    interval sign = order != TABLE_NONE && term_slot(m, order) ? cell_of(m, order) : (interval){-1, 1};
    sign = a < b ? sign : (interval){-sign.high, -sign.low};
    const bool is_whole = node->type != STANCE_FLOAT; // a float that overflows is 0
    return (interval){sign.low < 0 ? -FOREVER : sign.low * is_whole,
                      sign.high > 0 ? FOREVER : sign.high * is_whole};
}

static interval apply(machine *m, uint32_t index, const interval *arguments)
{
    enum { ARITHMETIC_COST = 12 };
    const term *node = term_at(m->shape, index);
    interval range = term_apply(node, arguments), whole = range;
    if (node->type == STANCE_BOOL)
        return range;
    m->work->spent += ARITHMETIC_COST;
    if (node->operation == OP_INT_SUBTRACT || node->operation == OP_FLOAT_SUBTRACT ||
        node->operation == OP_TIME_SUBTRACT)
        range = interval_meet(range, sign_of_difference(m, node));
    if (term_slot(m, index))
        range = interval_meet(range, cell_of(m, index));
    m->is_dead |= is_empty(range);
    return is_empty(range) ? whole : range;
}

interval term_range(machine *m, uint32_t index)
{
    const term *node = term_at(m->shape, index);
    interval arguments[3];
    m->work->spent++;
    if (is_single(node->range))
        return node->range;
    switch (node->operation) {
    case OP_VALUE:
    case OP_PARAMETER:
        return term_slot(m, index) ? cell_of(m, index) : node->range;
    case OP_IN:
        return range_of_in(m, node->operand);
    case OP_REACHED:
    case OP_WAITED:
    case OP_RUNNING:
        return range_of_clock(m, index, node);
    case OP_ELAPSED:
        return elapsed_of(m, node->operand);
    default:
        for (uint32_t i = 0; i < node->arity; i++)
            arguments[i] = term_range(m, node->arguments[i]);
        return node->arity ? apply(m, index, arguments) : query_layers(m, node);
    }
}

static void note_unknown_value(machine *m, uint32_t index, const term *node)
{
    // Only a loop is likely to be ruled out by a var that is not followed through its assignments.
    const uint8_t next = level_of(m->a, ITEM_TERM, index) + 1;
    note_loose(m, ITEM_TERM, index,
               node->reads != READS_VAR       ? TRACKED
               : m->a->goal.kind == GOAL_LOOP ? (uint8_t)lesser(next, TIMED)
                                              : DETAILED);
    if (!(node->reads & READS_FACING))
        return;
    note_vague(m, VAGUE_FACING);
    for (const table_facing *facing = m->table->facings;
         facing < m->table->facings + m->table->count[TABLE_FACINGS]; facing++) {
        if (facing->value == index && term_slot(m, index)) {
            note_unknown(m, m->shape->terms.of_code[facing->x]);
            note_unknown(m, m->shape->terms.of_code[facing->y]);
        }
    }
}

void note_unknown(machine *m, uint32_t index)
{
    const term *node = term_at(m->shape, index);
    if (!m->trail || is_spent(m->work) || is_single(term_range(m, index)))
        return;
    if (node->operation == OP_VALUE)
        note_unknown_value(m, index, node);
    else if (node->operation == OP_IN)
        note_loose(m, ITEM_REGION, region_of(m->survey, node->operand), TRACKED);
    else if (is_wait(node) || node->operation == OP_RUNNING)
        note_loose(m, ITEM_TERM, index, TRACKED);
    else if (!node->arity && node->operation != OP_PARAMETER)
        note_unknown_layers(m, index);
    if (node->operation == OP_WAITED || node->operation == OP_ELAPSED)
        note_vague(m, VAGUE_WAIT);
    else if (node->operation >= OP_RANDOM_INT && node->operation <= OP_RANDOM_TIME)
        note_vague(m, VAGUE_RANDOM);
    else if (node->arity && node->type != STANCE_BOOL)
        note_vague(m, VAGUE_ARITHMETIC);
    if (node->operation == TERM_WITHIN && term_at(m->shape, node->arguments[0])->arity &&
        is_cell(term_at(m->shape, node->arguments[0])))
        note_loose(m, ITEM_TERM, node->arguments[0], TRACKED);
    for (uint32_t i = 0; i < node->arity; i++)
        note_unknown(m, node->arguments[i]);
}

// Whether assuming a condition that is not made of others would change what the state knows.
static bool is_remembered(const machine *m, uint32_t index)
{
    const term *node = term_at(m->shape, index);
    if (node->operation == OP_WAITED)
        return term_slot(m, index) && m->state[term_slot(m, index)] == CLOCK_MAYBE;
    if (node->operation != TERM_WITHIN)
        return term_slot(m, index);
    const term *tested = term_at(m->shape, node->arguments[0]);
    return term_slot(m, node->arguments[0]) ||
           (tested->operation == TERM_ORDER &&
            (term_slot(m, tested->arguments[0]) || term_slot(m, tested->arguments[1])));
}

// Whether a condition can have a truth by what is not tracked alone.
static bool is_free(machine *m, uint32_t index, bool truth)
{
    const term *node = term_at(m->shape, index);
    const uint32_t *parts = node->arguments;
    if (node->operation == OP_NOT)
        return is_free(m, parts[0], !truth);
    if (is_connective(node))
        return (node->operation == OP_AND) == truth
                   ? is_free(m, parts[0], truth) && is_free(m, parts[1], truth)
                   : is_free(m, parts[0], truth) || is_free(m, parts[1], truth);
    if (node->operation == OP_SELECT)
        return (is_free(m, parts[1], truth) && is_free(m, parts[0], true)) ||
               (is_free(m, parts[2], truth) && is_free(m, parts[0], false));
    interval range = term_range(m, index);
    return is_single(range) ? range.low == truth : !is_remembered(m, index);
}

// Keeps the part of a term's range that is within some bounds, or one of the parts outside them.
static void assume_within(machine *m, uint32_t index, interval bounds, bool truth)
{
    const term *node = term_at(m->shape, index);
    interval range = term_range(m, index);
    if (!truth) {
        bool has_below = range.low<bounds.low, has_above = range.high> bounds.high;
        bounds = has_below && (!has_above || !choose(m, 2)) ? (interval){range.low, bounds.low - 1}
                                                            : (interval){bounds.high + 1, range.high};
    }
    narrow_cell(m, index, bounds);
    if (node->operation != TERM_ORDER)
        return;
    interval a = term_range(m, node->arguments[0]), b = term_range(m, node->arguments[1]);
    int64_t least = greater(bounds.low, -1), most = lesser(bounds.high, 1);
    narrow_cell(m, node->arguments[0],
                (interval){least < 0 ? a.low : b.low + least, most > 0 ? a.high : b.high + most});
    narrow_cell(m, node->arguments[1],
                (interval){most > 0 ? b.low : a.low - most, least < 0 ? b.high : a.high - least});
}

static void assume_atom(machine *m, uint32_t index, bool truth)
{
    const term *node = term_at(m->shape, index);
    uint32_t item = item_of(m->survey, ITEM_TERM, index);
    if (node->operation == TERM_WITHIN)
        assume_within(m, node->arguments[0], node->bounds, truth);
    else if (is_leaf_value(node))
        narrow_cell(m, index, only(truth));
    else if (node->operation != OP_WAITED)
        assume_due(m, item, truth == (node->operation == OP_REACHED));
    else if (decide_due(m, item), !interval_has(term_range(m, index), truth))
        m->is_dead = true;
}

void assume(machine *m, uint32_t index, bool truth)
{
    const term *node = term_at(m->shape, index);
    const uint32_t *parts = node->arguments;
    interval range = term_range(m, index);
    m->is_dead |= !interval_has(range, truth) || is_spent(m->work);
    if (is_single(range) || m->is_dead)
        return;
    bool has_parts = is_connective(node) || node->operation == OP_SELECT,
         needs_nothing = is_free(m, index, truth);
    if (node->operation == OP_NOT) {
        assume(m, parts[0], !truth);
    } else if (is_connective(node) && (node->operation == OP_AND) == truth) {
        assume(m, parts[0], truth);
        assume(m, parts[1], truth);
    } else if (needs_nothing || !has_parts) {
        note(m, TRAIL_WISH, index, truth);
        note_unknown(m, index);
        if (!needs_nothing)
            assume_atom(m, index, truth);
    } else if (node->operation == OP_SELECT) {
        assume(m, parts[decide(m, parts[0]) ? 1 : 2], truth);
    } else if (decide(m, parts[0]) != truth) {
        assume(m, parts[1], truth);
    }
}

bool decide(machine *m, uint32_t index)
{
    interval range = term_range(m, index);
    if (is_single(range))
        return range.low;
    bool truth = choose(m, 2);
    assume(m, index, truth);
    return truth;
}

bool guard_holds(machine *m, uint32_t code)
{
    return code == TABLE_NONE || decide(m, m->shape->terms.of_code[code]);
}

interval value_of(machine *m, uint32_t index)
{
    const term *node = term_at(m->shape, index);
    interval arguments[3];
    if (node->type == STANCE_BOOL)
        return only(decide(m, index));
    if (node->operation == OP_SELECT)
        return value_of(m, node->arguments[decide(m, node->arguments[0]) ? 1 : 2]);
    if (!node->arity) {
        const interval range = term_range(m, index);
        note_unknown(m, index);
        // A copy of an enum must agree with what is asked of the original later.
        if (node->type >= STANCE_ENUM && range.high - range.low < FEW_MEMBERS && term_slot(m, index))
            narrow_cell(m, index, only(range.low + choose(m, (size_t)(range.high - range.low + 1))));
        return term_range(m, index);
    }
    for (uint32_t i = 0; i < node->arity; i++)
        arguments[i] = value_of(m, node->arguments[i]);
    interval range = apply(m, index, arguments);
    if (!is_single(range))
        note_vague(m, node->operation <= OP_RANDOM_TIME ? VAGUE_RANDOM : VAGUE_ARITHMETIC);
    return range;
}
