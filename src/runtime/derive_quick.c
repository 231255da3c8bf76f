// Finds the expressions that need no interpreter, and the rates that follow one of them.
#include "runtime/derive.h"

// The plane that an instruction reads, or TABLE_NONE.
static uint32_t plane_read_by(const stance_chart *chart, table_instruction instruction)
{
    const chart_value *value = instruction.opcode == OP_VALUE ? &chart->values[instruction.operand] : NULL;
    return value && value->home == HOME_PLANE ? value->at : TABLE_NONE;
}

static bool starts_with_length(const stance_chart *chart, const table_instruction *code)
{
    return plane_read_by(chart, code[0]) != TABLE_NONE && plane_read_by(chart, code[1]) != TABLE_NONE &&
           code[2].opcode == OP_FLOAT_LENGTH;
}

static chart_quick length_at(const stance_chart *chart, uint32_t at)
{
    const table_instruction *code = chart->table.code + at;
    return (chart_quick){QUICK_LENGTH, plane_read_by(chart, code[0]), plane_read_by(chart, code[1]), at};
}

static chart_quick quick_form(const stance_chart *chart, uint32_t at)
{
    const table_instruction *code = chart->table.code + at;
    uint32_t plane = plane_read_by(chart, code[0]);
    if (code[0].opcode == OP_CONSTANT && code[1].opcode == OP_END)
        return (chart_quick){QUICK_CONSTANT, (uint32_t)chart->table.constants[code->operand].cell, 0, at};
    if (plane != TABLE_NONE && code[1].opcode == OP_END)
        return (chart_quick){QUICK_PLANE, plane, 0, at};
    if (starts_with_length(chart, code) && code[3].opcode == OP_END)
        return length_at(chart, at);
    const chart_value *value = code[0].opcode == OP_VALUE ? &chart->values[code->operand] : NULL;
    if (!value || value->home != HOME_RECORD || value->type == STANCE_DURATION)
        return (chart_quick){QUICK_NONE, 0, 0, at};
    code += code[1].opcode == OP_NUMBER_OF ? 2 : 1;
    return (chart_quick){code[0].opcode == OP_INT_TO_FLOAT && code[1].opcode == OP_END ? QUICK_INT
                                                                                       : QUICK_NONE,
                         value->at, 0, at};
}

// For `length(x, y) > constant`, and the other three orders.
static void derive_quick_formula(const stance_chart *chart, chart_formula *formula)
{
    const table_instruction *code = chart->table.code + formula->code.first;
    if (formula->code.count != 5 || !starts_with_length(chart, code) || code[3].opcode != OP_CONSTANT ||
        code[4].opcode < OP_FLOAT_LESS)
        return;
    formula->length = length_at(chart, formula->code.first);
    formula->least = comparison_key(STANCE_FLOAT, chart->table.constants[code[3].operand].cell) +
                     (code[4].opcode == OP_FLOAT_GREATER || code[4].opcode == OP_FLOAT_LESS_EQUAL);
    formula->is_opposite = code[4].opcode < OP_FLOAT_GREATER;
}

static void derive_quick_rate(const stance_chart *chart, chart_play *play)
{
    const chart_quick *speed = play->speed == TABLE_NONE ? NULL : &chart->quick[play->speed];
    play->has_steady_rate = (play->fixed_speed || !speed) && (play->fixed_pace || play->pace == TABLE_NONE);
    if (play->has_steady_rate || play->fixed_speed || play->fixed_pace ||
        (play->pace != TABLE_NONE && speed && speed->form != QUICK_CONSTANT))
        return;
    play->is_paced = play->pace != TABLE_NONE;
    play->rate = play->is_paced ? chart->quick[play->pace] : *speed;
    play->rate_factor = play->is_paced && speed ? table_cell_float(speed->word) : 1;
}

// Within these a change of rate overflows nothing, caps nothing, and leaves the edge ahead.
static void derive_usual_sizes(const chart_clip *clip, chart_edge *edge)
{
    const stance_time most_rate = 1 << 23, longest = INT64_C(1) << 40;
    edge->own_clip = clip;
    edge->usual_rates = (double)(clip->loops && clip->length < most_rate ? clip->length : most_rate);
    edge->usual_positions = clip->length > longest
                                ? 0
                                : (uint64_t)(edge->position < clip->length ? edge->position : clip->length);
}

INTERNAL bool derive_quick_forms(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    if (!DERIVE_ARRAY(d, quick, t->count[TABLE_CODE]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        chart->quick[i] = quick_form(chart, i);
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++) {
        chart_blend *blend = &chart->blends[i];
        blend->value = chart->quick[t->blends[i].x];
        blend->unsettling = blend->is_simple ? blend->changes : CHANGED_ALL;
        blend->first_node = chart->nodes + blend->nodes.first;
        blend->simple_nodes = blend->is_simple ? blend->nodes.count : 0;
    }
    for (chart_edge *edge = chart->edges + 1; edge < chart->edges + chart->edge_count; edge++)
        derive_usual_sizes(&chart->clips[edge->clip], edge);
    for (uint32_t i = 0; i < chart->play_count; i++)
        derive_quick_rate(chart, &chart->plays[i]);
    for (uint32_t bits = chart->formula_bits; bits; bits &= bits - 1)
        derive_quick_formula(chart, &chart->formulas[lowest_bit(bits)]);
    chart->can_cruise = chart->has_live_layers || chart->facing_changes || chart->formula_bits;
    return true;
}
