// The interpreter of expressions.
#include "runtime/playback/playback.h"

// PCG32, whose state is the seed until the first number is drawn.
INTERNAL uint32_t random_word(instance_context *c)
{
    uint64_t *state = PART(c, uint64_t, c->chart->random_at);
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint32_t mixed = (uint32_t)((*state >> 18 ^ *state) >> 27), turn = (uint32_t)(*state >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

static table_cell random_between(instance_context *c, uint32_t opcode, table_cell a, table_cell b)
{
    uint32_t word = random_word(c);
    if (opcode == OP_RANDOM_FLOAT) {
        double from = table_cell_float(a), to = table_cell_float(b), along = word / (double)UINT32_MAX;
        return table_float_cell((float)(from * (1 - along) + to * along));
    }
    table_cell least = a < b ? a : b, most = a < b ? b : a;
    uint64_t choices = (uint64_t)(most - least) + 1;
    return least + (table_cell)(((uint64_t)word << 32 | random_word(c)) % choices);
}

// The instructions that read more of the instance than a word, or change it.
static NEVER_INLINE table_cell query(instance_context *c, const chart_code *code, const table_cell *arguments)
{
    const stance_chart *chart = c->chart;
    uint32_t item = code->operand;
    switch (code->opcode) {
    case OP_VALUE:
        return read_value(c, &chart->values[item]);
    case OP_PARAMETER:
        return c->parameters[item];
    case OP_IN:
        return is_active(c, item);
    case OP_FINISHED:
        return layer_finished(c, layer_at(chart, item));
    case OP_PLAYING:
        return is_playing(c, item);
    case OP_DURING:
        return is_during(c, item);
    case OP_DURING_ON:
        return is_during_on(c, layer_at(chart, chart->table.layer_windows[item].layer),
                            chart->table.layer_windows[item].window);
    case OP_PLAYHEAD:
        return passes_playhead_test(c, &chart->table.playhead_tests[item]);
    case OP_REMAINING:
        return layer_remaining(c, layer_at(chart, item));
    case OP_REACHED: {
        const table_threshold *threshold = &chart->table.thresholds[item];
        return c->now - entry_time(c, &chart->states[threshold->state]) >= threshold->time;
    }
    case OP_WAITED: {
        stance_time end = entry_time(c, &chart->states[item]) + arguments[0];
        c->next_wait = end > c->now && end < c->next_wait ? end : c->next_wait;
        const uint64_t spread = (uint64_t)end * UINT64_C(0x9E3779B97F4A7C15);
        c->waits_ahead += end > c->now ? (spread ^ spread >> 32) * spread : 0;
        return end <= c->now;
    }
    case OP_RUNNING:
        return timers_of(c)[item].due != NEVER_DUE;
    case OP_ELAPSED:
        return c->now - entry_time(c, &chart->states[item]);
    case OP_PROGRESS:
        return table_float_cell(layer_progress(c, layer_at(chart, item)));
    default:
        return random_between(c, code->opcode, arguments[0], arguments[1]);
    }
}

// NOLINTBEGIN(clang-analyzer-core.*): loading has proved that the operands are on the stack
static ALWAYS_INLINE void run_code(instance_context *c, const chart_code *code, table_cell *top)
{
    for (;; code++, top++) {
        top -= code->arity;
        switch (code->opcode) {
        case OP_END:
            return;
        case OP_CONSTANT:
            *top = code->constant;
            break;
        case READ_CONDITION:
            if (UNLIKELY(code->operand & c->unasked))
                ask_predicates(c, code->operand);
            *top = (c->conditions & code->operand) != 0;
            break;
        case READ_INPUT:
            *top = c->inputs[code->operand * c->input_stride];
            break;
        case READ_INPUT_INT:
            *top = (int32_t)c->inputs[code->operand * c->input_stride];
            break;
        case READ_OWN:
            *top = *PART(c, uint32_t, code->operand);
            break;
        case READ_OWN_INT:
            *top = *PART(c, int32_t, code->operand);
            break;
        case OP_SELECT:
            *top = top[0] ? top[1] : top[2];
            break;
        case OP_NOT:
            *top = !*top;
            break;
        case OP_AND:
            *top &= top[1];
            break;
        case OP_OR:
            *top |= top[1];
            break;
        default:
            *top = code->opcode >= OP_FIRST_PURE && code->opcode <= OP_LAST_PURE
                       ? table_apply((table_opcode)code->opcode, top)
                       : query(c, code, top);
        }
    }
}

INTERNAL NEVER_INLINE table_cell evaluate_code(instance_context *c, const chart_code *code)
{
    table_cell stack[TABLE_STACK_LIMIT];
    run_code(c, code, stack);
    return stack[0];
}
// NOLINTEND(clang-analyzer-core.*)

INTERNAL void evaluate_all(instance_context *c, const chart_code *code, table_cell *cells)
{
    run_code(c, code, cells);
}

INTERNAL bool rest_of_guard_holds(instance_context *c, const chart_guard *guard)
{
    return (!guard->parameter || c->parameters[guard->parameter - 1] == guard->argument) &&
           (!guard->code || evaluate_code(c, guard->code));
}
