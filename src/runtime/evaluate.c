// Evaluates expressions, and keeps the facts that stand for parts of them.
#include "runtime/layers.h"

// PCG32, whose state is the seed until the first number is drawn.
static uint32_t random_word(step *s)
{
    uint64_t *state = PART(s, uint64_t, s->chart->random_at);
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint32_t mixed = (uint32_t)((*state >> 18 ^ *state) >> 27), turn = (uint32_t)(*state >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

static table_cell random_between(step *s, table_opcode opcode, table_cell a, table_cell b)
{
    uint32_t word = random_word(s);
    rule_out_reflex(s);
    if (opcode == OP_RANDOM_FLOAT) {
        double from = table_cell_float(a), to = table_cell_float(b), along = word / (double)UINT32_MAX;
        return table_float_cell((float)(from * (1 - along) + to * along));
    }
    table_cell least = a < b ? a : b, most = a < b ? b : a;
    uint64_t choices = (uint64_t)(most - least) + 1;
    return least + (table_cell)(((uint64_t)word << 32 | random_word(s)) % choices);
}

static void ask_predicate(step *s, uint32_t bit)
{
    s->stale &= ~bit;
    if (is_probe(s)) {
        s->probe->first_asked = s->halt ? s->probe->first_asked : bit;
        rule_out_reflex(s);
        return;
    }
    s->facts = with_bit(s->facts, bit, ask_bound(s->group, s->slot, bit));
}

static table_cell query(step *s, table_instruction instruction)
{
    uint32_t item = instruction.operand;
    if (is_probe(s)) {
        note_query(s, instruction);
        if (s->halt) // its times are too far apart to compute with
            return 0;
    }
    switch (instruction.opcode) {
    case OP_PARAMETER:
        return s->parameters[item];
    case OP_IN:
        return is_active(s, item);
    case OP_FINISHED:
        return layer_finished(s, item);
    case OP_PLAYING:
        return is_playing(s, item);
    case OP_DURING:
        return is_during(s, item);
    case OP_ELAPSED:
        return s->now - entry_time(s, item);
    case OP_PROGRESS:
        return table_float_cell(layer_progress(s, item));
    default: {
        const table_threshold *threshold = &s->chart->table.thresholds[item];
        return s->now - entry_time(s, threshold->state) >= threshold->time;
    }
    }
}

// Runs from `code` to OP_END or to before `end`, and leaves its results at the start of `stack`.
static void run_code(step *s, uint32_t code, uint32_t end, table_cell *stack)
{
    const table *t = &s->chart->table;
    for (table_cell *top = stack; code < end && t->code[code].opcode != OP_END; code++) {
        table_instruction instruction = t->code[code];
        table_opcode opcode = (table_opcode)instruction.opcode;
        if (opcode == OP_VALUE) {
            const chart_value *value = &s->chart->values[instruction.operand];
            note_value(s, value);
            if (UNLIKELY(value->home == HOME_FACT && value->at & s->stale))
                ask_predicate(s, value->at);
            *top++ = read_value(s, value);
        } else if (opcode == OP_CONSTANT) {
            *top++ = t->constants[instruction.operand].cell;
        } else if (opcode < OP_RANDOM_INT) {
            *top++ = query(s, instruction);
        } else if (opcode == OP_NOT) {
            // NOLINTBEGIN(clang-analyzer-core.*): loading has proved that the operands are on the stack
            top[-1] = !top[-1];
        } else if (opcode == OP_AND || opcode == OP_OR || opcode == OP_EQUAL) {
            top--;
            top[-1] = opcode == OP_AND ? top[-1] & *top : opcode == OP_OR ? top[-1] | *top : top[-1] == *top;
            // NOLINTEND(clang-analyzer-core.*)
        } else {
            top -= table_arity(opcode);
            *top = instruction.opcode >= OP_FIRST_PURE ? table_apply(opcode, top)
                                                       : random_between(s, opcode, top[0], top[1]);
            top++;
        }
    }
}

static table_cell evaluate_range(step *s, uint32_t code, uint32_t end)
{
    table_cell stack[TABLE_STACK_LIMIT];
    stack[0] = 0;
    run_code(s, code, end, stack);
    return stack[0];
}

INTERNAL table_cell evaluate(step *s, uint32_t code)
{
    return evaluate_range(s, code, TABLE_NONE);
}

INTERNAL float evaluate_quick(step *s, const chart_quick *quick)
{
    const uint32_t *planes = s->planes;
    switch (quick->form) {
    case QUICK_CONSTANT:
        return table_cell_float(quick->word);
    case QUICK_PLANE:
        return table_cell_float(planes[quick->word * s->plane_stride]);
    case QUICK_INT:
        return (float)*PART(s, int32_t, quick->word);
    case QUICK_LENGTH:
        return table_length(table_cell_float(planes[quick->word * s->plane_stride]),
                            table_cell_float(planes[quick->other * s->plane_stride]));
    default:
        return table_cell_float(evaluate(s, quick->code));
    }
}

INTERNAL void evaluate_all(step *s, uint32_t code, table_cell *cells)
{
    run_code(s, code, TABLE_NONE, cells);
}

INTERNAL void refresh_facts(step *s, uint32_t bits)
{
    for (; bits; bits &= bits - 1) {
        uint32_t bit = bits & -bits;
        if (!(bit & s->chart->formula_bits)) {
            ask_predicate(s, bit);
            continue;
        }
        table_range code = s->chart->formulas[lowest_bit(bit)].code;
        s->stale &= ~bit;
        s->facts = with_bit(s->facts, bit, evaluate_range(s, code.first, code.first + code.count) != 0);
    }
}

INTERNAL void assign_value(step *s, const chart_value *value, table_cell cell)
{
    uint32_t *words = PART(s, uint32_t, value->at), before = s->facts;
    note_value(s, value);
    if (read_words(words, 1, value->type) == cell)
        return;
    write_words(words, 1, value->type, cell);
    s->facts = compare_value(s->chart, value, cell, before);
    uint32_t known = value->formulas & ~s->stale;
    if (known)
        refresh_facts(s, known);
    s->changed |= value->pulse | (s->facts ^ before) | (value->formulas & s->stale);
}
