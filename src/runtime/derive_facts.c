// Finds what each guard and live expression depends on, and turns the tests in them into facts while bits
// last.
#include "runtime/derive.h"

typedef enum {
    FORM_CONSTANT,
    FORM_VALUE, // one value that is not a bool
    FORM_PARAMETER,
    FORM_ARITHMETIC, // of constants, inputs, vars and facings
    FORM_OTHER
} operand_form;

// What is known of the code that leaves one cell on the stack.
typedef struct operand {
    change_set changes;
    uint32_t first; // instruction
    operand_form form;
    chart_guard test; // that it passes whenever it is true
    bool is_exact;    // and only then
} operand;

// A new fact's bit, or 0.
static uint32_t new_fact(deriver *d)
{
    return d->fact_count < FACT_LIMIT ? UINT32_C(1) << d->fact_count++ : 0;
}

// Makes an operand the test of one fact, if it got one.
static bool test_fact(operand *result, uint32_t bit, bool wanted)
{
    if (bit)
        *result =
            (operand){bit, result->first, result->form, {.mask = bit, .wanted = wanted ? bit : 0}, true};
    return bit != 0;
}

static operand negate(operand given)
{
    chart_guard *test = &given.test;
    if (!given.is_exact || test->parameter)
        return (operand){.is_exact = false};
    if (test->mask && !(test->mask & (test->mask - 1)))
        test->wanted ^= test->mask;
    else
        test->negated = !test->negated;
    return given;
}

static operand conjoin(operand a, operand b)
{
    const operand unknown = {.is_exact = false};
    a = a.test.negated ? unknown : a;
    b = b.test.negated || (a.test.parameter && b.test.parameter) ||
                (a.test.wanted ^ b.test.wanted) & a.test.mask & b.test.mask
            ? unknown
            : b;
    a.test.mask |= b.test.mask;
    a.test.wanted |= b.test.wanted;
    a.test.parameter |= b.test.parameter;
    a.test.argument |= b.test.argument;
    a.is_exact &= b.is_exact;
    return a;
}

static uint32_t state_fact(deriver *d, uint32_t index)
{
    chart_state *state = &d->chart->states[index];
    if (!state->fact && (state->fact = new_fact(d)) != 0) {
        state->entry_changes |= state->fact;
        d->chart->state_bits |= state->fact;
        d->chart->fact_items[lowest_bit(state->fact)] = index;
    }
    return state->fact;
}

static uint32_t comparison_fact(deriver *d, uint32_t value, int64_t low, int64_t high)
{
    stance_chart *chart = d->chart;
    chart_comparison wanted = {low, (uint64_t)high - (uint64_t)low, 0, value};
    for (uint32_t i = 0; i < chart->comparison_count; i++) {
        const chart_comparison *known = &chart->comparisons[i];
        if (known->value == value && known->low == low && known->span == wanted.span)
            return known->bit;
    }
    wanted.bit = new_fact(d);
    if (wanted.bit)
        chart->comparisons[chart->comparison_count++] = wanted;
    return wanted.bit;
}

// A bool that the game sets lives in its fact. A var has a fact beside it.
static uint32_t bool_fact(deriver *d, uint32_t index)
{
    chart_value *value = &d->chart->values[index];
    if (value->home == HOME_RECORD)
        return comparison_fact(d, index, 1, 1);
    if (value->home == HOME_PLANE && (value->at = new_fact(d)) != 0) {
        value->home = HOME_FACT;
        d->chart->value_bits |= value->at;
        d->chart->fact_items[lowest_bit(value->at)] = index;
    }
    return value->at;
}

static bool compare_with_constant(deriver *d, operand *result, const operand *pair, uint32_t opcode)
{
    const table *t = d->table;
    bool swapped = pair[0].form == FORM_CONSTANT;
    if (pair[swapped].form != FORM_VALUE || pair[!swapped].form != FORM_CONSTANT)
        return false;
    uint32_t value = t->code[pair[swapped].first].operand;
    int64_t key =
        comparison_key(t->values[value].type, t->constants[t->code[pair[!swapped].first].operand].cell);
    opcode -= opcode >= OP_FLOAT_EQUAL ? OP_FLOAT_EQUAL - OP_EQUAL : 0;
    if (opcode <= OP_NOT_EQUAL)
        return test_fact(result, comparison_fact(d, value, key, key), opcode == OP_EQUAL);
    // Each of the others is `value >= k` or its opposite.
    bool above = (opcode >= OP_GREATER) != swapped, strict = opcode == OP_LESS || opcode == OP_GREATER;
    return test_fact(result, comparison_fact(d, value, key + (above == strict), INT64_MAX), above);
}

static bool same_code(const table *t, table_range a, table_range b)
{
    for (uint32_t i = 0; a.count == b.count && i < a.count; i++) {
        table_instruction x = t->code[a.first + i], y = t->code[b.first + i];
        bool constants = x.opcode == OP_CONSTANT && y.opcode == OP_CONSTANT;
        if (constants ? t->constants[x.operand].cell != t->constants[y.operand].cell
                      : x.opcode != y.opcode || x.operand != y.operand)
            return false;
    }
    return a.count == b.count;
}

static uint32_t formula_fact(deriver *d, table_range code)
{
    stance_chart *chart = d->chart;
    for (uint32_t bits = chart->formula_bits; bits; bits &= bits - 1)
        if (same_code(d->table, chart->formulas[lowest_bit(bits)].code, code))
            return UINT32_C(1) << lowest_bit(bits);
    uint32_t bit = new_fact(d);
    if (!bit)
        return 0;
    chart_formula *formula = &chart->formulas[lowest_bit(bit)];
    chart->formula_bits |= bit;
    formula->code = code;
    for (uint32_t i = code.first; i < code.first + code.count; i++) {
        if (d->table->code[i].opcode != OP_VALUE)
            continue;
        chart_value *value = &chart->values[d->table->code[i].operand];
        value->formulas |= bit;
        formula->pulses |= (uint32_t)value->pulse;
    }
    return bit;
}

static operand analyse_read(deriver *d, uint32_t at)
{
    table_instruction instruction = d->table->code[at];
    operand result = {.first = at, .form = FORM_OTHER};
    switch (instruction.opcode) {
    case OP_CONSTANT:
        result.form = FORM_CONSTANT;
        result.is_exact = d->table->constants[instruction.operand].cell == 1;
        break;
    case OP_VALUE:
        result.changes = d->chart->values[instruction.operand].pulse;
        if (d->table->values[instruction.operand].type == STANCE_BOOL)
            test_fact(&result, bool_fact(d, instruction.operand), true);
        else
            result.form = FORM_VALUE;
        break;
    case OP_FINISHED: {
        uint32_t *bit = &d->chart->layers[instruction.operand].finished_bit;
        *bit = *bit ? *bit : new_fact(d);
        result.changes = CHANGED_LAYERS;
        test_fact(&result, *bit, true);
        break;
    }
    case OP_PARAMETER:
        result.form = FORM_PARAMETER;
        break;
    case OP_IN:
        result.changes = CHANGED_STATES;
        test_fact(&result, state_fact(d, instruction.operand), true);
        break;
    case OP_REACHED:
        result.changes = CHANGED_ELAPSED | CHANGED_STATES;
        break;
    case OP_PLAYING:
    case OP_DURING:
        result.changes = CHANGED_LAYERS;
        break;
    default:
        break;
    }
    return result;
}

static operand analyse_operator(deriver *d, uint32_t at, const operand *arguments, bool makes_formulas)
{
    uint32_t opcode = d->table->code[at].opcode;
    operand result = {.first = arguments[0].first,
                      .form = opcode < OP_FIRST_PURE ? FORM_OTHER : FORM_ARITHMETIC};
    for (uint32_t i = 0; i < table_arity((table_opcode)opcode); i++) {
        result.changes |= arguments[i].changes;
        result.form =
            arguments[i].form == FORM_OTHER || arguments[i].form == FORM_PARAMETER ? FORM_OTHER : result.form;
    }
    const operand *a = arguments, *b = arguments + 1;
    if (opcode >= OP_NOT && opcode <= OP_OR) {
        operand logic = opcode == OP_NOT   ? negate(*a)
                        : opcode == OP_AND ? conjoin(*a, *b)
                                           : negate(conjoin(negate(*a), negate(*b)));
        result.test = logic.test;
        result.is_exact = logic.is_exact;
    } else if (opcode == OP_EQUAL && a->form == FORM_PARAMETER && b->form == FORM_CONSTANT) {
        result.test.parameter = d->table->code[a->first].operand + 1;
        result.test.argument = d->table->constants[d->table->code[b->first].operand].cell;
        result.is_exact = true;
    } else if (opcode >= OP_EQUAL && opcode <= OP_FLOAT_GREATER_EQUAL && result.form == FORM_ARITHMETIC) {
        if (!compare_with_constant(d, &result, arguments, opcode) && makes_formulas)
            test_fact(&result, formula_fact(d, (table_range){result.first, at + 1 - result.first}), true);
        result.form = FORM_OTHER;
    }
    return result;
}

static operand analyse(deriver *d, uint32_t code, bool makes_formulas)
{
    operand *stack = d->operands;
    uint32_t depth = 0;
    *stack = (operand){.is_exact = true};
    for (; code != TABLE_NONE && d->table->code[code].opcode != OP_END; code++) {
        uint32_t arity = table_arity((table_opcode)d->table->code[code].opcode);
        depth -= arity;
        stack[depth] =
            arity ? analyse_operator(d, code, stack + depth, makes_formulas) : analyse_read(d, code);
        depth++;
    }
    return *stack;
}

static change_set changes_of(deriver *d, uint32_t code)
{
    return analyse(d, code, true).changes;
}

// The column bits that can lead to one of these changes.
static uint32_t watch_for(const stance_chart *chart, change_set changes)
{
    uint32_t watch = (uint32_t)changes;
    for (uint32_t bits = watch & chart->formula_bits; bits; bits &= bits - 1)
        watch |= chart->formulas[lowest_bit(bits)].pulses;
    return watch;
}

static bool reacts_to_buffered_event(const table *t, const table_transition *transition)
{
    for (uint32_t i = 0; transition->trigger == TABLE_ON_EVENT && i < transition->causes.count; i++)
        if (t->events[t->references[transition->causes.first + i].index].buffer >= 0)
            return true;
    return false;
}

static void derive_guards(deriver *d, bool of_whens)
{
    const table *t = d->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        if ((t->transitions[i].trigger == TABLE_WHEN) != of_whens)
            continue;
        chart_transition *transition = &d->chart->transitions[i];
        chart_state *state = &d->chart->states[transition->source];
        operand guard = analyse(d, transition->guard.code, of_whens);
        guard.test.code = guard.is_exact ? TABLE_NONE : transition->guard.code;
        transition->guard = guard.test;
        if (of_whens)
            state->when_changes |= guard.changes;
        else if (d->chart->roomy || reacts_to_buffered_event(t, &t->transitions[i]))
            state->held_changes |= guard.changes | CHANGED_ANYTHING;
    }
}

static void derive_live_changes(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t clips = t->count[TABLE_CLIPS];
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++) {
        const table_blend *blend = &t->blends[i];
        change_set changes = changes_of(d, blend->x) | changes_of(d, blend->y);
        for (const table_node *node = t->nodes + blend->nodes.first;
             node < t->nodes + blend->nodes.first + blend->nodes.count; node++)
            changes |= changes_of(d, node->speed) |
                       (node->motion < clips ? 0 : chart->blends[node->motion - clips].changes);
        chart->blends[i].changes = changes;
    }
    for (chart_play *play = chart->plays; play < chart->plays + chart->play_count; play++) {
        play->changes = (play->fixed_speed ? 0 : changes_of(d, play->speed)) |
                        (play->fixed_pace ? 0 : changes_of(d, play->pace)) |
                        (play->blend ? play->blend->changes : 0);
        play->watch = watch_for(chart, play->changes);
        chart->live_changes |= play->changes;
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        if (t->states[i].weight == TABLE_NONE)
            continue;
        change_set changes = changes_of(d, t->states[i].weight) | CHANGED_STATES;
        chart->layers[t->states[i].layer].weight_changes |= changes;
        chart->states[i].watch |= watch_for(chart, changes);
        chart->live_changes |= changes;
    }
}

// What a layer is about to play depends on all that a blend can read.
static change_set with_blend_changes(const table *t, change_set changes)
{
    return changes & CHANGED_LAYERS && t->count[TABLE_BLENDS] ? changes | ~(change_set)UINT32_MAX : changes;
}

static void derive_state_watches(deriver *d, uint32_t index)
{
    stance_chart *chart = d->chart;
    chart_state *state = &chart->states[index];
    const chart_state *parent = &chart->states[index ? state->parent : 0];
    state->when_changes = with_blend_changes(d->table, state->when_changes) | parent->when_changes;
    state->held_changes = with_blend_changes(d->table, state->held_changes) | parent->held_changes;
    state->watch |= parent->watch | watch_for(chart, state->when_changes);
    state->held_watch = watch_for(chart, state->held_changes) & ~CHANGED_ANYTHING;
    change_set on_entry =
        state->end == index + 1 ? state->entry_changes & ~(CHANGED_STATES | state->fact) : 0;
    state->when_changes |= state->when_holder ? on_entry : 0;
    state->held_changes |= state->held_changes ? on_entry : 0;
    chart->when_changes |= state->when_changes;
    chart->held_changes |= state->held_changes;
    for (uint32_t i = state->whens.first; i < state->reactions.first + state->reactions.count; i++)
        chart->lines[i].guard = chart->transitions[chart->lines[i].transition].guard;
}

static void derive_watches(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        derive_state_watches(d, i);
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        chart->facing_changes |=
            analyse(d, t->facings[i].x, false).changes | analyse(d, t->facings[i].y, false).changes;
    chart->facing_watch = watch_for(chart, chart->facing_changes);
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++)
        chart->never_watch |= watch_for(chart, analyse(d, t->nevers[i].code, false).changes);
}

// Puts each value's comparisons together.
static void group_comparisons(stance_chart *chart)
{
    chart_comparison found[FACT_LIMIT];
    keyed order[FACT_LIMIT];
    memcpy(found, chart->comparisons, sizeof found);
    for (uint32_t i = 0; i < chart->comparison_count; i++)
        order[i] = (keyed){found[i].value, i};
    sort_keyed(order, chart->comparison_count);
    for (uint32_t i = 0; i < chart->comparison_count; i++) {
        chart->comparisons[i] = found[order[i].index];
        table_range *range = &chart->values[order[i].key].comparisons;
        range->first = i - range->count++;
    }
}

INTERNAL bool derive_facts(deriver *d)
{
    const table *t = d->table;
    uint32_t inputs = 0, vars = 0;
    d->operands = pool_allocate(&d->scratch, TABLE_STACK_LIMIT + 1, sizeof *d->operands);
    if (!d->operands || !DERIVE_ARRAY(d, values, t->count[TABLE_VALUES]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++) {
        bool from_game = t->values[i].kind <= TABLE_PREDICATE;
        uint32_t pulse =
            from_game ? FIRST_INPUT_PULSE + inputs % INPUT_PULSES : FIRST_VAR_PULSE + vars++ % VAR_PULSES;
        inputs += from_game && t->values[i].type != STANCE_BOOL;
        d->chart->values[i] = (chart_value){UINT64_C(1) << pulse, from_game ? HOME_PLANE : HOME_RECORD,
                                            .type = t->values[i].type};
    }
    // The order is that of need: `when` lines are what keeps an instance from sleeping.
    derive_guards(d, true);
    derive_live_changes(d);
    derive_guards(d, false);
    derive_watches(d);
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (t->values[i].type == STANCE_BOOL && d->chart->values[i].home == HOME_PLANE)
            bool_fact(d, i);
    group_comparisons(d->chart);
    return true;
}
