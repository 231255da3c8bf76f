// Renders a table's names, values, instructions and actions.
#include "cli/listing.h"

#include "base/number.h"
#include "table/opcodes.h"

#include <inttypes.h>

void list_name(const listing *l, uint32_t name)
{
    buffer_add_name(l->out, table_name(l->table, name));
}

static void list_word(const listing *l, uint32_t name)
{
    buffer_add_char(l->out, ' ');
    list_name(l, name);
}

void list_type(const listing *l, table_type type)
{
    static const char *const names[] = {[STANCE_BOOL] = "bool",
                                        [STANCE_INT] = "int",
                                        [STANCE_FLOAT] = "float",
                                        [STANCE_DURATION] = "duration"};
    if (type < STANCE_ENUM)
        buffer_add(l->out, names[type]);
    else
        list_name(l, l->table->enums[type - STANCE_ENUM].name);
}

void list_cell(const listing *l, table_type type, table_cell cell)
{
    const table *t = l->table;
    if (type == STANCE_BOOL)
        buffer_add(l->out, cell ? " true" : " false");
    else if (type == STANCE_INT)
        buffer_format(l->out, " %" PRId64, cell);
    else if (type == STANCE_FLOAT)
        buffer_format(l->out, " %s", number_shortest(table_cell_float(cell)).text);
    else if (type == STANCE_DURATION)
        buffer_format(l->out, " %s", number_duration(cell).text);
    else
        list_word(l, t->members[t->enums[type - STANCE_ENUM].members.first + cell].name);
}

void list_motion(const listing *l, uint32_t motion)
{
    buffer_add_char(l->out, ' ');
    buffer_add_name(l->out, table_motion_name(l->table, motion));
}

void list_target(const listing *l, uint32_t target)
{
    const table *t = l->table;
    uint32_t states = t->count[TABLE_STATES];
    list_word(l, target < states ? t->states[target].name : t->histories[target - states].name);
    buffer_format(l->out, "#%" PRIu32, target);
}

static void list_opcode(const listing *l, uint32_t opcode)
{
#define OPCODE_NAME(name, takes, gives, operand) #name,
    static const char *const names[] = {TABLE_OPCODES(OPCODE_NAME)};
#undef OPCODE_NAME
    buffer_format(l->out, " %s", names[opcode]);
}

static void list_playhead_test(const listing *l, const table_playhead_test *test)
{
    list_word(l, l->table->layers[test->layer].name);
    buffer_format(l->out, " %s %s", test->is_progress ? "progress" : "remaining", test->exceeds ? ">" : ">=");
    if (test->is_progress)
        list_cell(l, STANCE_FLOAT, table_float_cell(table_quotient(test->bound, TABLE_RATE_ONE)));
    else
        list_cell(l, STANCE_DURATION, test->bound);
}

static void list_operand(const listing *l, table_instruction instruction)
{
    const table *t = l->table;
    uint32_t operand = instruction.operand;
    switch (instruction.opcode) {
    case OP_IN:
    case OP_ELAPSED:
    case OP_WAITED:
        list_target(l, operand);
        break;
    case OP_FINISHED:
    case OP_PROGRESS:
    case OP_REMAINING:
        list_word(l, t->layers[operand].name);
        break;
    case OP_PLAYING:
        list_motion(l, operand);
        break;
    case OP_DURING:
        list_word(l, t->windows[operand].name);
        break;
    case OP_DURING_ON:
        list_word(l, t->layers[t->layer_windows[operand].layer].name);
        list_word(l, t->windows[t->layer_windows[operand].window].name);
        break;
    case OP_PLAYHEAD:
        list_playhead_test(l, &t->playhead_tests[operand]);
        break;
    case OP_RUNNING:
        list_word(l, t->timers[operand].name);
        break;
    case OP_REACHED:
        list_target(l, t->thresholds[operand].state);
        list_cell(l, STANCE_DURATION, t->thresholds[operand].time);
        break;
    default:
        break;
    }
}

static void list_instruction(const listing *l, table_instruction instruction)
{
    const table *t = l->table;
    uint32_t operand = instruction.operand;
    if (instruction.opcode == OP_CONSTANT) {
        list_cell(l, t->constants[operand].type, t->constants[operand].cell);
    } else if (instruction.opcode == OP_VALUE) {
        list_word(l, t->values[operand].name);
    } else if (instruction.opcode == OP_PARAMETER && l->event) {
        list_word(l, t->parameters[l->event->parameters.first + operand].name);
    } else {
        list_opcode(l, instruction.opcode);
        list_operand(l, instruction);
    }
}

void list_code(const listing *l, const char *label, uint32_t code)
{
    if (code == TABLE_NONE)
        return;
    buffer_format(l->out, "%s%s [", *label ? " " : "", label);
    for (uint32_t at = code; l->table->code[at].opcode != OP_END; at++) {
        buffer_add(l->out, at == code ? "" : ",");
        list_instruction(l, l->table->code[at]);
    }
    buffer_add(l->out, " ]");
}

static void list_layer(const listing *l, uint32_t layer)
{
    buffer_add(l->out, " on");
    list_word(l, l->table->layers[layer].name);
}

static void list_play(const listing *l, const table_play *play)
{
    list_motion(l, play->motion);
    list_layer(l, play->layer);
    list_code(l, "fade", play->fade);
    list_code(l, "speed", play->speed);
    list_code(l, "pace", play->pace);
    list_code(l, play->from_kind == TABLE_FROM_FRAME ? "from frame" : "from", play->from);
    buffer_add(l->out, play->restart ? " restart" : "");
    buffer_add(l->out, play->ease ? " ease" : "");
    buffer_add(l->out, play->sync ? " sync" : "");
}

static void list_action(const listing *l, const table_action *action)
{
    static const char *const words[TABLE_ACTION_KINDS] = {
        [TABLE_ASSIGN] = "assign", [TABLE_EMIT] = "emit",  [TABLE_RAISE] = "raise", [TABLE_PLAY] = "play",
        [TABLE_STOP] = "stop",     [TABLE_FADE] = "fade",  [TABLE_UNLESS] = "skip", [TABLE_SKIP] = "skip",
        [TABLE_START] = "start",   [TABLE_CLEAR] = "clear"};
    const table *t = l->table;
    buffer_add(l->out, words[action->kind]);
    if (action->kind == TABLE_ASSIGN)
        list_word(l, t->values[action->target].name);
    else if (action->kind == TABLE_START)
        list_word(l, t->timers[action->target].name);
    else if (action->kind == TABLE_EMIT || action->kind == TABLE_RAISE || action->kind == TABLE_CLEAR)
        list_word(l, (action->kind == TABLE_EMIT ? t->signals : t->events)[action->target].name);
    else if (action->kind == TABLE_PLAY)
        list_play(l, &t->plays[action->target]);
    else if (action->kind == TABLE_STOP || action->kind == TABLE_FADE)
        list_layer(l, action->target);
    else
        buffer_format(l->out, " %" PRIu32, action->target);
    list_code(l,
              action->kind == TABLE_UNLESS ? "unless"
              : action->kind == TABLE_STOP ? "fade"
                                           : "",
              action->code);
    buffer_add(l->out, action->ease ? " ease" : "");
}

void list_actions(const listing *l, table_range actions, size_t indent)
{
    for (uint32_t i = 0; i < actions.count; i++) {
        buffer_add_repeated(l->out, ' ', indent);
        list_action(l, &l->table->actions[actions.first + i]);
        buffer_add_char(l->out, '\n');
    }
}
