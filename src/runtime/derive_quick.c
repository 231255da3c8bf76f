// Finds the expressions that need no interpreter: a float constant, a float input, or a var or facing made a
// float.
#include "runtime/derive.h"

static chart_quick quick_form(const stance_chart *chart, const table_instruction *code)
{
    if (code[0].opcode == OP_CONSTANT && code[1].opcode == OP_END)
        return (chart_quick){QUICK_CONSTANT, (uint32_t)chart->table.constants[code->operand].cell};
    const chart_value *value = code[0].opcode == OP_VALUE ? &chart->values[code->operand] : NULL;
    if (value && value->home == HOME_PLANE && code[1].opcode == OP_END)
        return (chart_quick){QUICK_PLANE, value->at};
    if (!value || value->home != HOME_RECORD || value->type == STANCE_DURATION)
        return (chart_quick){QUICK_NONE, 0};
    code += code[1].opcode == OP_NUMBER_OF ? 2 : 1;
    return (chart_quick){
        code[0].opcode == OP_INT_TO_FLOAT && code[1].opcode == OP_END ? QUICK_INT : QUICK_NONE, value->at};
}

INTERNAL bool derive_quick_forms(deriver *d)
{
    const table *t = d->table;
    if (!DERIVE_ARRAY(d, quick, t->count[TABLE_CODE]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        d->chart->quick[i] = quick_form(d->chart, t->code + i);
    return true;
}
