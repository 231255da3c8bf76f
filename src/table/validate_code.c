// Type-checks a table's expressions and actions.
#include "table/schema.h"
#include "table/validate.h"

typedef struct {
    char takes[4], gives;
    uint8_t operand;
} opcode_signature;

#define TABLE_NONE_BOUND SCHEMA_NONE
#define TABLE_MOTIONS_BOUND SCHEMA_MOTIONS
#define TABLE_CONSTANTS_BOUND TABLE_CONSTANTS
#define TABLE_VALUES_BOUND TABLE_VALUES
#define TABLE_STATES_BOUND TABLE_STATES
#define TABLE_LAYERS_BOUND TABLE_LAYERS
#define TABLE_WINDOWS_BOUND TABLE_WINDOWS
#define TABLE_THRESHOLDS_BOUND TABLE_THRESHOLDS
#define TABLE_PLAYHEAD_TESTS_BOUND TABLE_PLAYHEAD_TESTS
#define TABLE_LAYER_WINDOWS_BOUND TABLE_LAYER_WINDOWS
#define TABLE_TIMERS_BOUND TABLE_TIMERS
#define OPCODE_SIGNATURE(name, takes, gives, operand) {takes, gives, TABLE_##operand##_BOUND},
static const opcode_signature signatures[] = {TABLE_OPCODES(OPCODE_SIGNATURE)};
#undef OPCODE_SIGNATURE

typedef struct {
    uint32_t depth;
    table_type types[TABLE_STACK_LIMIT];
} type_stack;

static table_type type_of_letter(char letter, table_type any)
{
    return letter == 'b'   ? STANCE_BOOL
           : letter == 'i' ? STANCE_INT
           : letter == 'f' ? STANCE_FLOAT
           : letter == 'd' ? STANCE_DURATION
                           : any;
}

static uint32_t rules_needed(const table *t, table_instruction instruction)
{
    switch (instruction.opcode) {
    case OP_VALUE:
        return t->values[instruction.operand].kind <= TABLE_PREDICATE ? 0 : MAY_READ_STATE;
    case OP_IN:
    case OP_FINISHED:
    case OP_RUNNING:
        return MAY_READ_STATE;
    case OP_PLAYING:
    case OP_DURING:
    case OP_DURING_ON:
        return MAY_READ_LAYERS;
    case OP_REACHED:
    case OP_WAITED:
        return MAY_COMPARE_TIME;
    case OP_PLAYHEAD:
        return MAY_COMPARE_TIME | MAY_READ_LAYERS;
    case OP_REMAINING:
        return MAY_READ_MOMENT;
    default:
        return instruction.opcode >= OP_ELAPSED && instruction.opcode < OP_FIRST_PURE ? MAY_READ_MOMENT : 0;
    }
}

static table_type type_of_operand(const table *t, table_instruction instruction, table_range parameters)
{
    return instruction.opcode == OP_CONSTANT    ? t->constants[instruction.operand].type
           : instruction.opcode == OP_VALUE     ? t->values[instruction.operand].type
           : instruction.opcode == OP_PARAMETER ? t->parameters[parameters.first + instruction.operand].type
                                                : TABLE_NONE;
}

static bool validate_instruction(validator *v, type_stack *stack, table_instruction instruction,
                                 uint32_t rules, table_range parameters)
{
    const table *t = v->table;
    const opcode_signature *signature = &signatures[instruction.opcode];
    uint32_t arity = table_arity((table_opcode)instruction.opcode);
    uint32_t bound =
        instruction.opcode == OP_PARAMETER ? parameters.count : schema_bound(t, signature->operand);
    if (instruction.operand >= bound || arity > stack->depth)
        return require(v, false, "an instruction is malformed");
    if (!require(v, !(rules_needed(t, instruction) & ~rules),
                 "an instruction is not allowed where it stands") ||
        !require(v, stack->depth - arity < TABLE_STACK_LIMIT, "an expression needs more than 1,024 cells"))
        return false;
    table_type any = arity ? stack->types[stack->depth - 1] : type_of_operand(t, instruction, parameters);
    bool fits = any != STANCE_FLOAT || signature->takes[0] != 'x';
    stack->depth -= arity;
    for (uint32_t i = 0; i < arity; i++)
        fits &= stack->types[stack->depth + i] == type_of_letter(signature->takes[i], any);
    stack->types[stack->depth++] = type_of_letter(signature->gives, any);
    return require(v, fits, "an instruction has arguments of the wrong type");
}

static bool validate_code(validator *v, type_stack *stack, uint32_t code, uint32_t rules,
                          table_range parameters)
{
    stack->depth = 0;
    for (; claim_record(v, TABLE_CODE, code); code++) {
        table_instruction instruction = v->table->code[code];
        if (instruction.opcode == OP_END)
            return true;
        if (instruction.opcode >= OP_COUNT)
            v->error =
                (stance_error){STANCE_ERROR_VERSION, "it has an instruction that this Stance does not know"};
        else
            validate_instruction(v, stack, instruction, rules, parameters);
    }
    return false;
}

INTERNAL bool validate_expression(validator *v, uint32_t code, table_type type, uint32_t rules,
                                  table_range parameters)
{
    type_stack stack;
    if (code == TABLE_NONE && rules & MAY_BE_ABSENT)
        return !v->error.status;
    return validate_code(v, &stack, code, rules, parameters) &&
           require(v, stack.depth == 1 && stack.types[0] == type, "an expression has the wrong type");
}

static bool validate_arguments(validator *v, uint32_t code, table_range wanted, table_range parameters)
{
    type_stack stack;
    if (wanted.count == 0)
        return code == TABLE_NONE;
    if (!validate_code(v, &stack, code, RULES_OF_ACTION, parameters) || stack.depth != wanted.count)
        return false;
    for (uint32_t i = 0; i < stack.depth; i++)
        if (stack.types[i] != v->table->parameters[wanted.first + i].type)
            return false;
    return true;
}

static bool validate_play(validator *v, const table_play *play, table_range parameters)
{
    static const table_type from_types[] = {TABLE_NONE, STANCE_DURATION, STANCE_FLOAT, STANCE_INT};
    uint32_t optional = RULES_OF_ACTION | MAY_BE_ABSENT, rate = optional & ~(uint32_t)MAY_COMPARE_TIME;
    return !(play->sync && play->from != TABLE_NONE) &&
           validate_expression(v, play->fade, STANCE_DURATION, optional, parameters) &&
           validate_expression(v, play->speed, STANCE_FLOAT, rate, parameters) &&
           validate_expression(v, play->pace, STANCE_FLOAT, rate, parameters) &&
           validate_expression(v, play->from, from_types[play->from_kind],
                               play->from_kind ? RULES_OF_ACTION : optional, parameters);
}

static bool validate_action(validator *v, const table_action *action, uint32_t following,
                            table_range parameters)
{
    const table *t = v->table;
    uint32_t target = action->target, code = action->code;
    switch (action->kind) {
    case TABLE_ASSIGN:
        return target < t->count[TABLE_VALUES] && t->values[target].kind == TABLE_VAR &&
               validate_expression(v, code, t->values[target].type, RULES_OF_ACTION, parameters);
    case TABLE_EMIT:
        return target < t->count[TABLE_SIGNALS] &&
               validate_arguments(v, code, t->signals[target].parameters, parameters);
    case TABLE_RAISE:
        return target < t->count[TABLE_EVENTS] &&
               validate_arguments(v, code, t->events[target].parameters, parameters);
    case TABLE_PLAY:
        return code == TABLE_NONE && claim_record(v, TABLE_PLAYS, target) &&
               validate_play(v, &t->plays[target], parameters);
    case TABLE_STOP:
    case TABLE_FADE:
        return target < t->count[TABLE_LAYERS] &&
               validate_expression(v, code, STANCE_DURATION,
                                   RULES_OF_ACTION | (action->kind == TABLE_STOP ? MAY_BE_ABSENT : 0),
                                   parameters);
    case TABLE_START:
        return target < t->count[TABLE_TIMERS] &&
               validate_expression(v, code, STANCE_DURATION, RULES_OF_ACTION, parameters);
    case TABLE_CLEAR:
        return target < t->count[TABLE_EVENTS] && code == TABLE_NONE;
    case TABLE_UNLESS:
        return target <= following && validate_expression(v, code, STANCE_BOOL, RULES_OF_ACTION, parameters);
    default:
        return target <= following && code == TABLE_NONE;
    }
}

INTERNAL bool validate_actions(validator *v, table_range actions, table_range parameters)
{
    for (uint32_t i = 0; i < actions.count; i++)
        if (!require(
                v,
                validate_action(v, &v->table->actions[actions.first + i], actions.count - i - 1, parameters),
                "an action is malformed"))
            return false;
    return !v->error.status;
}
