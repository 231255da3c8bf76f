// Looks up the operands of the table's instructions, and marks the expressions that need no interpreter.
#include "runtime/load/derive.h"

static void resolve_value(chart_code *code, const chart_value *value)
{
    if (value->type == STANCE_DURATION)
        return;
    code->operand = value->at;
    uint32_t read = value->home == HOME_CONDITION ? READ_CONDITION
                    : value->home == HOME_COLUMN  ? READ_INPUT
                                                  : READ_OWN;
    code->opcode = (uint8_t)(read + (value->type == STANCE_INT));
}

static uint8_t form_of_one(const chart_code *code)
{
    return code->opcode == OP_CONSTANT  ? FORM_CONSTANT
           : code->opcode == READ_INPUT ? FORM_FLOAT_INPUT
                                        : FORM_CODE;
}

// Only an expression's first instruction and the two of a choice are asked for their form, so what the others
// get does not matter.
static uint8_t form_of(chart_code *code)
{
    if (code->opcode == OP_END || code[1].opcode == OP_END)
        return form_of_one(code);
    if (!BUILT_FOR_SIZE && code->opcode == READ_CONDITION && form_of_one(code + 1) && form_of_one(code + 2) &&
        code[3].opcode == OP_SELECT && code[4].opcode == OP_END) {
        code[1].form = form_of_one(code + 1);
        code[2].form = form_of_one(code + 2);
        return FORM_CHOICE;
    }
    const chart_code *next = code + 1 + (code[1].opcode == OP_NUMBER_OF);
    bool is_own = code->opcode == READ_OWN || code->opcode == READ_OWN_INT;
    return is_own && next->opcode == OP_INT_TO_FLOAT && next[1].opcode == OP_END ? FORM_OWN_INT_AS_FLOAT
                                                                                 : FORM_CODE;
}

INTERNAL bool derive_code(deriver *d)
{
    const table *t = d->table;
    for (uint32_t i = t->count[TABLE_CODE]; i-- > 0;) {
        table_instruction written = t->code[i];
        chart_code *code = &d->chart->code[i];
        *code = (chart_code){.operand = written.operand,
                             .opcode = (uint8_t)written.opcode,
                             .arity = (uint8_t)table_arity((table_opcode)written.opcode)};
        if (written.opcode == OP_CONSTANT)
            code->constant = t->constants[written.operand].cell;
        else if (written.opcode == OP_VALUE)
            resolve_value(code, &d->chart->values[written.operand]);
        code->form = form_of(code);
    }
    if (!BUILT_FOR_SIZE)
        find_simple_parts(d->chart);
    return true;
}
