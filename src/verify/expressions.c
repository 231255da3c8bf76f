// Evaluates expressions to terms, and runs actions.
#include "verify/machine.h"

enum { INSTRUCTION_COST = 3 };

static bool asks_layers(table_opcode opcode)
{
    return opcode == OP_FINISHED || opcode == OP_PLAYING || opcode == OP_DURING || opcode == OP_PROGRESS;
}

static operand query(machine *m, table_instruction instruction)
{
    uint32_t item = instruction.operand;
    if (m->fineness.forgets_layers && asks_layers((table_opcode)instruction.opcode))
        return shadows_answer(m, instruction);
    switch (instruction.opcode) {
    case OP_CONSTANT:
        return known(key_of_cell(m->table->constants[item].type, m->table->constants[item].cell));
    case OP_VALUE:
        return *slot_value(m, m->value_slots[item]);
    case OP_PARAMETER:
        return m->parameters[item];
    case OP_IN:
        return known(m->is_active[item]);
    case OP_FINISHED:
        return known(machine_finished(m, item));
    case OP_PLAYING:
        return known(machine_playing(m, item));
    case OP_DURING:
        return known(machine_during(m, item));
    case OP_REACHED:
        return known(!zone_find(&m->zone, threshold_moment(m, m->shape->first_alike[item])));
    case OP_ELAPSED:
        return machine_read_elapsed(m, item);
    default:
        return playhead_progress(m, item);
    }
}

static operand apply(machine *m, table_opcode opcode, const operand *arguments)
{
    term_pool *terms = &m->terms;
    if (opcode == OP_SELECT)
        return arguments[term_decide(terms, arguments[0]) ? 1 : 2];
    if (opcode > OP_RANDOM_TIME)
        return term_apply(terms, opcode, arguments);
    m->blurred |= BLURRED_RANDOM;
    return term_free(terms, result_type(opcode),
                     interval_hull(range_of(terms, arguments[0]), range_of(terms, arguments[1])));
}

// Leaves the results at the start of `stack`.
static void run_code(machine *m, uint32_t code, operand *stack)
{
    operand *top = stack;
    *top = known(0);
    for (const table_instruction *at = &m->table->code[code]; at->opcode != OP_END; at++, top++) {
        spend(m, INSTRUCTION_COST);
        if (at->opcode < OP_RANDOM_INT) {
            *top = query(m, *at);
            continue;
        }
        top -= table_arity((table_opcode)at->opcode);
        *top = apply(m, (table_opcode)at->opcode, top);
    }
}

operand machine_evaluate(machine *m, uint32_t code)
{
    operand stack[TABLE_STACK_LIMIT];
    run_code(m, code, stack);
    return stack[0];
}

bool machine_guard_holds(machine *m, uint32_t code)
{
    return code == TABLE_NONE || term_decide(&m->terms, machine_evaluate(m, code));
}

static interval bound_query(machine *m, table_instruction instruction, bool at_any_time)
{
    if (instruction.opcode == OP_VALUE &&
        (at_any_time || m->slots.items[m->value_slots[instruction.operand]].is_input))
        return interval_of_value(m->table, instruction.operand);
    if (at_any_time && instruction.opcode != OP_CONSTANT)
        return interval_of_type(m->table, result_type((table_opcode)instruction.opcode));
    return range_of(&m->terms, query(m, instruction));
}

interval machine_bound(machine *m, uint32_t code, bool at_any_time)
{
    interval stack[TABLE_STACK_LIMIT], *top = stack;
    *top = only(0);
    for (const table_instruction *at = &m->table->code[code]; at->opcode != OP_END; at++, top++) {
        spend(m, 2 * INSTRUCTION_COST);
        top -= table_arity((table_opcode)at->opcode);
        *top = at->opcode < OP_RANDOM_INT ? bound_query(m, *at, at_any_time)
                                          : interval_apply((table_opcode)at->opcode, top);
    }
    return stack[0];
}

static void raise_with_arguments(machine *m, const table_action *action)
{
    operand arguments[TABLE_STACK_LIMIT];
    if (action->code != TABLE_NONE)
        run_code(m, action->code, arguments);
    machine_raise(m, action->target, arguments, m->table->events[action->target].parameters.count);
}

void machine_run_actions(machine *m, table_range actions)
{
    spend(m, actions.count);
    for (uint32_t i = actions.first; i < actions.first + actions.count; i++) {
        const table_action *action = &m->table->actions[i];
        if (!m->slice->actions[i] && action->kind != TABLE_SKIP)
            continue;
        switch (action->kind) {
        case TABLE_ASSIGN:
            *slot_value(m, m->value_slots[action->target]) = machine_evaluate(m, action->code);
            break;
        case TABLE_RAISE:
            raise_with_arguments(m, action);
            break;
        case TABLE_PLAY:
            machine_request_play(m, action->target);
            break;
        case TABLE_STOP:
            machine_request_stop(m, action->target);
            break;
        default:
            i += action->kind == TABLE_UNLESS && machine_guard_holds(m, action->code) ? 0 : action->target;
        }
    }
}
