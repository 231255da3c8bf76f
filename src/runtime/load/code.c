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

static bool is_always_active(const stance_chart *chart, uint32_t state)
{
    while (state && chart->states[chart->states[state].parent].kind == TABLE_PARALLEL)
        state = chart->states[state].parent;
    return !state;
}

// The blends in it come before it.
static void find_steady_nodes(chart_blend *blend)
{
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++) {
        const chart_blend *inner = node->blend;
        if (blend->has_speeds && !(node->speed && is_simple_code(node->speed)))
            blend->steady_nodes = 0;
        if (inner)
            blend->inner_watch |= inner->mixes || inner->has_speeds
                                      ? UINT32_MAX
                                      : (uint32_t)inner->changes | inner->inner_watch;
    }
    // Among blends, only which of two shares leads tells the side of its node on which they lie.
    for (uint32_t i = 1; blend->flags & TABLE_SMOOTH && blend->has_blends && i < blend->segment_count; i++)
        if (*blend->segments[i].share_at != *blend->segments->share_at)
            blend->steady_nodes = 0;
    if (!is_simple_code(blend->x))
        blend->steady_nodes = 0;
}

// Finds what tick/steady.c can work out without the interpreter.
static void find_simple_parts(stance_chart *chart)
{
    for (uint32_t i = 0; i < chart->table.count[TABLE_BLENDS]; i++)
        find_steady_nodes(&chart->blends[i]);
    for (chart_play *play = chart->plays; play < chart->plays + chart->play_count; play++)
        play->is_simple &= play->layer && is_simple_code(play->speed) && is_simple_code(play->pace);
    for (chart_facing *facing = chart->facings; facing < chart->facings_end; facing++)
        facing->is_simple = is_simple_code(facing->x) && is_simple_code(facing->y);
    for (chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const chart_weight *line = &chart->weights[layer->weights.first];
        if (layer->weights.count == 1 && !line->fade && line->value->form != FORM_CODE &&
            is_always_active(chart, line->state))
            layer->simple_weight = line->value;
    }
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
