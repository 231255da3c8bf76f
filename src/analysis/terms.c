// Turns the table's postfix code into terms.
#include "analysis/terms.h"

#include <math.h>

// Terms are walked by recursion.
enum { DEPTH_LIMIT = 400, SIZE_LIMIT = 4096, MOST_CASES = 8 };

// Looking into `abs`, `min` or `max` doubles the tests, so it is done only up to this depth.
enum { DEEPEST_SPLIT = 8 };

static size_t slot_of(const term_graph *terms, const term *wanted)
{
    const size_t size = offsetof(term, arity);
    for (size_t slot = hash_of(wanted, size, 0);; slot++) {
        uint32_t found = terms->slots[slot &= terms->slot_count - 1];
        if (!found || memcmp(&terms->all.items[found - 1], wanted, size) == 0)
            return slot;
    }
}

uint32_t terms_find_order(const term_graph *terms, uint32_t a, uint32_t b)
{
    return terms->slots[slot_of(terms, &(term){TERM_ORDER, STANCE_INT, .arguments = {a, b}})] - 1;
}

static bool make_room(term_graph *terms)
{
    if (!ARRAY_RESERVE(terms->memory, &terms->all, 1) || 2 * terms->all.count < terms->slot_count)
        return !terms->memory->failed;
    terms->slot_count = terms->slot_count ? 4 * terms->slot_count : 256;
    terms->slots = ARENA_ARRAY(terms->memory, uint32_t, terms->slot_count);
    for (uint32_t i = 0; terms->slots && i < terms->all.count; i++)
        terms->slots[slot_of(terms, &terms->all.items[i])] = i + 1;
    return !terms->memory->failed;
}

// Gives term 0 once memory has run out.
static uint32_t intern(term_graph *terms, term node)
{
    if (!make_room(terms))
        return 0;
    for (uint32_t i = 0; i < node.arity; i++) {
        const term *argument = &terms->all.items[node.arguments[i]];
        node.reads |= argument->reads;
        node.values |= argument->values;
        node.size = (uint32_t)lesser(node.size + argument->size + 1, SIZE_LIMIT);
        node.depth = (uint32_t)greater(node.depth, argument->depth + 1);
    }
    if (node.depth > DEPTH_LIMIT)
        node = (term){TERM_OPAQUE, node.type, (uint32_t)terms->all.count, .reads = READS_REST};
    uint32_t *slot = &terms->slots[slot_of(terms, &node)];
    if (!*slot) {
        terms->all.items[terms->all.count++] = node;
        *slot = (uint32_t)terms->all.count;
    }
    return *slot - 1;
}

static uint32_t add_constant(term_graph *terms, table_type type, int64_t key)
{
    return intern(terms, (term){OP_CONSTANT, type, .bounds = only(key)});
}

static uint32_t add_logic(term_graph *terms, table_opcode opcode, uint32_t first, uint32_t second)
{
    return intern(terms,
                  (term){opcode, STANCE_BOOL, .arity = table_arity(opcode), .arguments = {first, second}});
}

static uint32_t add_choice(term_graph *terms, uint32_t condition, uint32_t first, uint32_t second)
{
    return intern(terms, (term){OP_SELECT, STANCE_BOOL, .arity = 3, .arguments = {condition, first, second}});
}

// Whether the result only rises or only falls with one argument, while the other is a constant. A float that
// overflows becomes 0, which is out of order.
static bool is_monotonic(uint32_t operation, uint32_t varied, int64_t constant)
{
    static const uint32_t always[] = {
        OP_NUMBER_OF,  OP_INT_TO_FLOAT,  OP_FLOAT_TO_INT,   OP_INT_NEGATE,
        OP_INT_ADD,    OP_INT_SUBTRACT,  OP_INT_MULTIPLY,   OP_FLOAT_NEGATE,
        OP_TIME_ADD,   OP_TIME_SUBTRACT, OP_TIME_NEGATE,    OP_FLOAT_FLOOR,
        OP_FLOAT_SIGN, OP_FLOAT_SQRT,    OP_TIME_TIMES_INT, OP_TIME_TIMES_FLOAT};
    const int64_t size = greater(constant, -constant), one = key_of_float(1), harmless = key_of_float(1e30F);
    for (size_t i = 0; i < COUNT_OF(always); i++)
        if (always[i] == operation)
            return true;
    if (operation == OP_FLOAT_ADD || operation == OP_FLOAT_SUBTRACT || operation == OP_FLOAT_MULTIPLY)
        return size <= (operation == OP_FLOAT_MULTIPLY ? one : harmless);
    return !varied && (operation == OP_INT_DIVIDE || operation == OP_TIME_OVER_INT ||
                       operation == OP_TIME_OVER_FLOAT || (operation == OP_FLOAT_DIVIDE && size >= one));
}

// The first key of a domain at which `sign` times the result is at least `least`, or one past its end.
static int64_t first_reaching(uint32_t opcode, int64_t *keys, uint32_t varied, interval domain, int64_t sign,
                              int64_t least)
{
    while (!is_empty(domain)) {
        keys[varied] = domain.low + (domain.high - domain.low) / 2;
        if (sign * apply_to_keys(opcode, keys) >= least)
            domain.high = keys[varied] - 1;
        else
            domain.low = keys[varied] + 1;
    }
    return domain.low;
}

static uint32_t add_within(term_graph *terms, uint32_t tested, interval bounds);

// Tests the argument of a monotonic term in place of the term.
static uint32_t add_within_argument(term_graph *terms, const term *node, uint32_t varied, interval bounds)
{
    const term *all = terms->all.items;
    interval domain = interval_of_type(terms->table, all[node->arguments[varied]].type);
    int64_t keys[3] = {all[node->arguments[0]].bounds.low, all[node->arguments[1]].bounds.low};
    keys[varied] = domain.low;
    int64_t first = apply_to_keys(node->operation, keys);
    keys[varied] = domain.high;
    int64_t sign = first <= apply_to_keys(node->operation, keys) ? 1 : -1;
    bounds = sign > 0 ? bounds : (interval){-bounds.high, -bounds.low};
    return add_within(
        terms, node->arguments[varied],
        (interval){first_reaching(node->operation, keys, varied, domain, sign, bounds.low),
                   first_reaching(node->operation, keys, varied, domain, sign, bounds.high + 1) - 1});
}

static uint32_t add_within_both(term_graph *terms, const term *node, table_opcode joint, interval bounds)
{
    uint32_t first = add_within(terms, node->arguments[0], bounds);
    return add_logic(terms, joint, first, add_within(terms, node->arguments[1], bounds));
}

static uint32_t add_within(term_graph *terms, uint32_t tested, interval bounds)
{
    if (terms->memory->failed)
        return 0;
    const term *all = terms->all.items, node = all[tested];
    interval whole =
        node.operation == TERM_ORDER ? (interval){-1, 1} : interval_of_type(terms->table, node.type);
    bounds = interval_meet(bounds, whole);
    if (is_empty(bounds) || interval_covers(bounds, whole))
        return add_constant(terms, STANCE_BOOL, !is_empty(bounds));
    if (node.type == STANCE_BOOL)
        return bounds.low ? tested : add_logic(terms, OP_NOT, tested, 0);
    if (node.operation == OP_CONSTANT)
        return add_constant(terms, STANCE_BOOL, interval_has(bounds, node.bounds.low));
    if (node.operation == OP_SELECT) {
        uint32_t first = add_within(terms, node.arguments[1], bounds);
        return add_choice(terms, node.arguments[0], first, add_within(terms, node.arguments[2], bounds));
    }
    uint32_t varied = node.arity == 2 && all[node.arguments[0]].operation == OP_CONSTANT;
    const term *other = &all[node.arguments[!varied]];
    if ((node.arity == 1 || other->operation == OP_CONSTANT) &&
        is_monotonic(node.operation, varied, other->bounds.low))
        return add_within_argument(terms, &node, varied, bounds);
    const int64_t least = bounds.low == whole.low ? -FOREVER : bounds.low,
                  most = bounds.high == whole.high ? FOREVER : bounds.high;
    const uint32_t op = node.operation;
    const bool is_abs = op == OP_INT_ABS || op == OP_FLOAT_ABS || op == OP_TIME_ABS;
    const bool is_min = op == OP_INT_MIN || op == OP_FLOAT_MIN || op == OP_TIME_MIN;
    const bool is_max = op == OP_INT_MAX || op == OP_FLOAT_MAX || op == OP_TIME_MAX;
    if (is_abs && node.depth <= DEEPEST_SPLIT) {
        uint32_t above = add_within(terms, node.arguments[0], (interval){least > 0 ? least : -most, most});
        return least > 0 ? add_logic(terms, OP_OR, above,
                                     add_within(terms, node.arguments[0], (interval){-most, -least}))
                         : above;
    }
    if ((is_min || is_max) && node.depth <= DEEPEST_SPLIT) {
        uint32_t low = add_within_both(terms, &node, is_min ? OP_AND : OP_OR, (interval){least, FOREVER});
        return add_logic(terms, OP_AND, low,
                         add_within_both(terms, &node, is_min ? OP_OR : OP_AND, (interval){-FOREVER, most}));
    }
    return intern(terms,
                  (term){TERM_WITHIN, STANCE_BOOL, .arity = 1, .arguments = {tested}, .bounds = bounds});
}

static uint32_t add_comparison(term_graph *terms, uint32_t opcode, uint32_t left, uint32_t right)
{
    // Where the left side may lie if the right is 0, in the order of the opcodes. The second is negated.
    static const interval outcomes[] = {{0, 0},        {0, 0},       {-FOREVER, -1},
                                        {-FOREVER, 0}, {1, FOREVER}, {0, FOREVER}};
    uint32_t kind = (opcode - OP_EQUAL) % COUNT_OF(outcomes);
    const term *all = terms->all.items;
    bool is_mirrored =
        all[right].operation != OP_CONSTANT && (all[left].operation == OP_CONSTANT || left > right);
    uint32_t first = is_mirrored ? right : left, second = is_mirrored ? left : right;
    interval bounds = is_mirrored ? (interval){-outcomes[kind].high, -outcomes[kind].low} : outcomes[kind];
    if (all[second].operation == OP_CONSTANT) {
        bounds = (interval){bounds.low + all[second].bounds.low, bounds.high + all[second].bounds.low};
    } else if (first == second) {
        first = add_constant(terms, STANCE_INT, 0);
    } else if (all[first].type == STANCE_BOOL && kind <= 1) { // they are equal if this is false
        first = add_choice(terms, first, add_logic(terms, OP_NOT, second, 0), second);
    } else {
        first = intern(terms, (term){TERM_ORDER, STANCE_INT, .arity = 2, .arguments = {first, second}});
    }
    uint32_t test = add_within(terms, first, bounds);
    return kind == 1 ? add_logic(terms, OP_NOT, test, 0) : test;
}

static uint32_t add_value(term_graph *terms, uint32_t value)
{
    const table_value *declared = &terms->table->values[value];
    uint32_t reads = declared->kind == TABLE_VAR      ? READS_VAR
                     : declared->kind == TABLE_FACING ? READS_FACING
                                                      : READS_INPUT;
    return intern(terms, (term){OP_VALUE, declared->type, value, .reads = reads, .values = value_bit(value)});
}

static uint32_t add_instruction(term_graph *terms, table_instruction at, const uint32_t *arguments)
{
    const table *t = terms->table;
    if (at.opcode == OP_CONSTANT) {
        const table_constant *constant = &t->constants[at.operand];
        return add_constant(terms, constant->type, key_of_cell(constant->type, constant->cell));
    }
    if (at.opcode == OP_VALUE)
        return at.operand;
    if (at.opcode == OP_PARAMETER)
        return terms->of_parameter[terms->first_parameter + at.operand];
    if (at.opcode == OP_REACHED)
        return intern(terms, (term){OP_REACHED, STANCE_BOOL, t->thresholds[at.operand].state,
                                    .bounds = only(t->thresholds[at.operand].time), .reads = READS_ELAPSED});
    if (at.opcode >= OP_EQUAL && at.opcode <= OP_FLOAT_GREATER_EQUAL)
        return add_comparison(terms, at.opcode, arguments[0], arguments[1]);
    term node = {at.opcode, result_type(at.opcode), at.operand, .arity = table_arity(at.opcode)};
    memcpy(node.arguments, arguments, node.arity * sizeof *arguments);
    if (at.opcode == OP_SELECT)
        node.type = terms->all.items[arguments[1]].type;
    if (at.opcode < OP_FIRST_PURE || at.opcode > OP_LAST_PURE)
        node.reads = at.opcode == OP_IN                                    ? READS_IN
                     : at.opcode == OP_FINISHED                            ? READS_FINISHED
                     : at.opcode == OP_DURING || at.opcode == OP_DURING_ON ? READS_DURING
                     : at.opcode == OP_WAITED                              ? READS_ELAPSED
                                                                           : READS_REST;
    // No two draws are the same term.
    if (at.opcode >= OP_RANDOM_INT && at.opcode <= OP_RANDOM_TIME)
        node.operand = (uint32_t)terms->all.count;
    return intern(terms, node);
}

// Of a list of arguments, it keeps the first.
static void add_code(term_graph *terms, uint32_t code)
{
    uint32_t stack[TABLE_STACK_LIMIT], height = 0;
    if (code == TABLE_NONE)
        return;
    stack[0] = 0;
    for (const table_instruction *at = terms->table->code + code;
         at->opcode != OP_END && !terms->memory->failed; at++) {
        height -= table_arity(at->opcode);
        stack[height] = add_instruction(terms, *at, stack + height);
        height++;
    }
    terms->of_code[code] = stack[0];
}

static void add_signed_code(term_graph *terms, uint32_t code)
{
    add_code(terms, code);
    if (code == TABLE_NONE)
        return;
    terms->signs[code].negative = add_within(terms, terms->of_code[code], (interval){-FOREVER, -1});
    terms->signs[code].positive = add_within(terms, terms->of_code[code], (interval){1, FOREVER});
}

static void add_actions(term_graph *terms, table_range actions)
{
    FOR_RANGE (table_action, action, terms->table->actions, actions) {
        add_code(terms, action->code);
        if (action->kind != TABLE_PLAY)
            continue;
        const table_play *play = &terms->table->plays[action->target];
        add_signed_code(terms, play->speed);
        add_signed_code(terms, play->pace);
        add_code(terms, play->from);
        add_code(terms, play->fade);
    }
}

static void add_behaviour(term_graph *terms)
{
    const table *t = terms->table;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        add_actions(terms, t->states[i].entry);
        add_actions(terms, t->states[i].exit);
        add_signed_code(terms, t->states[i].merit);
        add_code(terms, t->states[i].weight);
        add_code(terms, t->states[i].weight_fade);
    }
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *line = &t->transitions[i];
        if (line->trigger == TABLE_ON_EVENT)
            terms->first_parameter = t->events[t->references[line->causes.first].index].parameters.first;
        add_code(terms, line->guard);
        add_code(terms, table_has_delay(line->trigger) ? line->delay : TABLE_NONE);
        add_actions(terms, line->actions);
    }
}

// The key of the first float that is at least a number.
static int64_t key_from(double number)
{
    if (fabs(number) > FLT_MAX)
        return number > 0 ? FOREVER : -FOREVER;
    int64_t key = key_of_number(STANCE_FLOAT, number);
    return key + (float_of_key(key) < number);
}

// Halfway between two nodes belongs to the higher. The weights of a smooth blend are rounded, which blurs
// that border a little.
static node_terms add_node(term_graph *terms, const table_blend *blend, double below, double at, double above)
{
    const bool is_smooth = blend->flags & TABLE_SMOOTH;
    const double margin = is_smooth ? 0 : blend->hysteresis / 2, blur = is_smooth ? 1e-4 : 0;
    const double low = (below + at) / 2, low_blur = isfinite(low) ? (at - below) * blur : 0;
    const double high = (at + above) / 2, high_blur = isfinite(high) ? (above - at) * blur : 0;
    interval near = {key_from(low - low_blur), key_from(high + high_blur) - 1};
    interval sure = {key_from(low + low_blur), key_from(high - high_blur) - 1}, kept = near;
    if (margin > 0) {
        sure = (interval){key_from(low - margin) + 1, key_from(high + margin) - 1};
        kept = (interval){2 * margin < at - below ? sure.low - 2 : -FOREVER,
                          2 * margin < above - at ? sure.high + 2 : FOREVER};
    }
    uint32_t value = terms->of_code[blend->x], may_choose = add_within(terms, value, near);
    uint32_t may_play =
        add_within(terms, value, is_smooth ? (interval){key_from(below) + 1, key_from(above) - 1} : near);
    uint32_t may_keep = add_within(terms, value, kept);
    return (node_terms){may_choose, may_play, may_keep, add_within(terms, value, sure)};
}

static void add_blend(term_graph *terms, const table_blend *blend)
{
    const table_node *nodes = terms->table->nodes + blend->nodes.first;
    key_list places = {0};
    add_code(terms, blend->x);
    add_code(terms, blend->y);
    add_code(terms, blend->fade);
    for (uint32_t i = 0; blend->y == TABLE_NONE && i < blend->nodes.count; i++)
        ARRAY_APPEND(terms->memory, &places, key_of_float(nodes[i].x));
    sort_distinct_keys(&places);
    for (uint32_t i = 0; places.count && i < blend->nodes.count && !terms->memory->failed; i++) {
        size_t next = keys_up_to(&places, key_of_float(nodes[i].x));
        terms->of_node[blend->nodes.first + i] =
            add_node(terms, blend, next > 1 ? float_of_key(places.items[next - 2]) : -INFINITY, nodes[i].x,
                     next < places.count ? float_of_key(places.items[next]) : INFINITY);
    }
}

// `a and (b or c)` has the cases `a and b` and `a and c`. Two tests of the same values stay together.
static index_list cases_of(term_graph *terms, uint32_t index)
{
    const term *all = terms->all.items, node = all[index];
    const uint64_t values = all[node.arguments[0]].values;
    const bool is_or = node.operation == OP_OR && (!values || values != all[node.arguments[1]].values);
    index_list cases = {0};
    if ((is_or || node.operation == OP_AND) && node.size < SIZE_LIMIT) {
        const index_list a = cases_of(terms, node.arguments[0]), b = cases_of(terms, node.arguments[1]);
        const size_t count = is_or ? a.count + b.count : a.count * b.count;
        for (size_t i = 0; i < count && count <= MOST_CASES; i++) {
            const uint32_t next = !is_or
                                      ? add_logic(terms, OP_AND, a.items[i / b.count], b.items[i % b.count])
                                  : i < a.count ? a.items[i]
                                                : b.items[i - a.count];
            ARRAY_APPEND(terms->memory, &cases, next);
        }
    }
    if (!cases.count)
        ARRAY_APPEND(terms->memory, &cases, index);
    return cases;
}

bool terms_build(term_graph *terms, arena *memory, const table *t)
{
    *terms = (term_graph){t,
                          memory,
                          .of_code = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_CODE]),
                          .of_parameter = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_PARAMETERS]),
                          .of_timer = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_TIMERS]),
                          .cases = ARENA_ARRAY(memory, index_list, t->count[TABLE_NEVERS]),
                          .of_node = ARENA_ARRAY(memory, node_terms, t->count[TABLE_NODES]),
                          .signs = ARENA_ARRAY(memory, sign_terms, t->count[TABLE_CODE])};
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        add_value(terms, i);
    add_constant(terms, STANCE_BOOL, true);
    if (memory->failed)
        return false;
    for (const table_message *event = t->events; event < t->events + t->count[TABLE_EVENTS]; event++)
        for (uint32_t i = event->parameters.first; i < event->parameters.first + event->parameters.count; i++)
            terms->of_parameter[i] =
                intern(terms, (term){OP_PARAMETER, t->parameters[i].type, i, .reads = READS_PARAMETER});
    add_behaviour(terms);
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++) {
        add_code(terms, t->nevers[i].code);
        terms->cases[i] = cases_of(terms, terms->of_code[t->nevers[i].code]);
    }
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++) {
        add_code(terms, t->facings[i].x);
        add_code(terms, t->facings[i].y);
    }
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++)
        add_blend(terms, &t->blends[i]);
    for (uint32_t i = 0; i < t->count[TABLE_NODES]; i++)
        add_code(terms, t->nodes[i].speed);
    for (uint32_t i = 0; i < t->count[TABLE_TIMERS]; i++)
        terms->of_timer[i] = intern(terms, (term){OP_RUNNING, STANCE_BOOL, i, .reads = READS_REST});
    if (!memory->failed)
        terms_measure(terms);
    return !memory->failed;
}

interval term_apply(const term *node, const interval *arguments)
{
    interval a = arguments[0], b = arguments[node->arity - 1];
    switch (node->operation) {
    case TERM_WITHIN:
        return (interval){interval_covers(node->bounds, a), !is_empty(interval_meet(node->bounds, a))};
    case TERM_ORDER:
        return (interval){(a.low > b.high) - (a.low < b.high), (a.high > b.low) - (a.high < b.low)};
    case OP_WAITED:
        return (interval){a.high <= 0, 1};
    default:
        return interval_apply(node->operation, arguments);
    }
}

void terms_list_leaves(const term_graph *terms, const term *node, unsigned reads, leaf_list *leaves)
{
    if (!(node->reads & reads) || node->size == SIZE_LIMIT)
        return;
    for (uint32_t i = 0; i < node->arity; i++)
        terms_list_leaves(terms, &terms->all.items[node->arguments[i]], reads, leaves);
    size_t place = 0;
    while (!node->arity && place < leaves->count && leaves->items[place] != node)
        place++;
    if (!node->arity && place == leaves->count && place < MOST_LEAVES)
        leaves->items[leaves->count++] = node;
}
