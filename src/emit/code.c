// Turns expressions into postfix code, and blocks into flat lists of actions.
#include "emit/emitter.h"

#include <inttypes.h>
#include <stdio.h>

static void add_instruction(emitter *out, table_opcode opcode, uint32_t operand)
{
    EMIT(out, code, (table_instruction){opcode, operand});
}

// Equal constants share a record, and so do equal thresholds and the like. Returns that of this pair, which
// is `next` if it is new.
static uint32_t share(emitter *out, table_section section, uint32_t first, int64_t second, uint32_t next)
{
    char key[32];
    snprintf(key, sizeof key, "%" PRIx32 " %" PRIx64, first, (uint64_t)second);
    uint32_t known = name_map_find(&out->known_numbers, section, key);
    if (known != NAME_MISSING)
        return known;
    name_map_set(out->memory, &out->known_numbers, section, arena_string(out->memory, key), next);
    return next;
}

static void add_constant(emitter *out, table_type type, table_cell cell)
{
    table_constant constant = {type, cell};
    uint32_t index = share(out, TABLE_CONSTANTS, constant.type, constant.cell, NEXT_OF(out, constants));
    if (index == NEXT_OF(out, constants))
        EMIT(out, constants, constant);
    add_instruction(out, OP_CONSTANT, index);
}

static void add_node(emitter *out, const model_expression *node, bool is_guard);

static void add_wait(emitter *out, model_timed_test timed)
{
    const model_expression *bound = timed.bound;
    uint32_t state = out->chart->states.items[timed.query->id].number;
    if (bound->uses) {
        add_node(out, bound, true);
        if (timed.exceeds) {
            add_constant(out, STANCE_DURATION, 1);
            add_instruction(out, OP_TIME_ADD, 0);
        }
        add_instruction(out, OP_WAITED, state);
        return;
    }
    int64_t time = bound->constant.flicks + timed.exceeds;
    table_threshold threshold = {state, time < 0 ? 0 : time > TABLE_TIME_LIMIT ? TABLE_TIME_LIMIT : time};
    uint32_t index = share(out, TABLE_THRESHOLDS, threshold.state, threshold.time, NEXT_OF(out, thresholds));
    if (index == NEXT_OF(out, thresholds))
        EMIT(out, thresholds, threshold);
    add_instruction(out, OP_REACHED, index);
}

static void add_playhead_test(emitter *out, model_timed_test timed)
{
    table_playhead_test test = model_playhead_test_of(timed);
    if (test.bound < 0 || (test.is_progress && test.bound > TABLE_RATE_ONE)) {
        add_constant(out, STANCE_BOOL, test.bound < 0);
        return;
    }
    uint32_t index = share(out, TABLE_PLAYHEAD_TESTS, test.layer << 2 | test.is_progress << 1 | test.exceeds,
                           test.bound, NEXT_OF(out, playhead_tests));
    if (index == NEXT_OF(out, playhead_tests))
        EMIT(out, playhead_tests, test);
    add_instruction(out, OP_PLAYHEAD, index);
}

static void add_timed_comparison(emitter *out, const model_expression *comparison)
{
    model_timed_test timed = model_timed_test_of(comparison);
    (timed.query->operation == MODEL_ELAPSED ? add_wait : add_playhead_test)(out, timed);
    if (timed.is_negated)
        add_instruction(out, OP_NOT, 0);
}

static uint32_t layer_window_of(emitter *out, const model_expression *during)
{
    uint32_t index = share(out, TABLE_LAYER_WINDOWS, during->layer, during->id, NEXT_OF(out, layer_windows));
    if (index == NEXT_OF(out, layer_windows))
        EMIT(out, layer_windows, (table_layer_window){during->layer, during->id});
    return index;
}

static void add_leaf(emitter *out, const model_expression *leaf)
{
    if (leaf->operation == MODEL_ELAPSED && &out->chart->states.items[leaf->id] == out->unentered) {
        add_constant(out, STANCE_DURATION, 0);
        return;
    }
    table_instruction read = model_instruction_of_leaf(out->chart, leaf);
    add_instruction(out, (table_opcode)read.opcode,
                    leaf->operation == MODEL_DURING_ON ? layer_window_of(out, leaf) : read.operand);
}

static void add_node(emitter *out, const model_expression *node, bool is_guard)
{
    if (node->operation == MODEL_CONSTANT) {
        add_constant(out, model_table_type(node->type), model_cell_of(node->type, node->constant));
    } else if (!node->operand_count) {
        add_leaf(out, node);
    } else if (is_guard && model_timed_operand(node) >= 0) {
        add_timed_comparison(out, node);
    } else if (model_is_chain(node)) {
        bool is_reversed = model_starts_reversed(node);
        add_node(out, model_operand_of(node, is_reversed), is_guard);
        for (size_t i = 1; i < node->operand_count; i++) {
            add_node(out, model_operand_of(node, i == 1 && is_reversed ? 0 : i), is_guard);
            add_instruction(out, model_joining_opcode(node, i), 0);
        }
    } else {
        for (size_t i = 0; i < node->operand_count; i++)
            add_node(out, model_operand_of(node, i), is_guard);
        model_type_kind kind = model_operand_of(node, 0)->type.kind;
        add_instruction(out, model_opcode_of(node->operation, kind, kind), 0);
    }
}

// Emits code that leaves a cell for each expression.
static uint32_t emit_code(emitter *out, const model_expression *const *expressions, size_t count,
                          bool is_guard)
{
    if (!count)
        return TABLE_NONE;
    uint32_t first = NEXT_OF(out, code);
    for (size_t i = 0; i < count; i++)
        add_node(out, expressions[i], is_guard);
    add_instruction(out, OP_END, 0);
    return first;
}

uint32_t emit_guard(emitter *out, const model_expression *expression)
{
    return emit_code(out, &expression, expression != NULL, true);
}

uint32_t emit_expression(emitter *out, const model_expression *expression)
{
    return emit_code(out, &expression, expression != NULL, false);
}

static void add_play(emitter *out, const model_action *action, uint32_t state)
{
    static const uint32_t from_kinds[] = {[MODEL_BROKEN] = TABLE_FROM_NOWHERE,
                                          [MODEL_DURATION] = TABLE_FROM_TIME,
                                          [MODEL_FLOAT] = TABLE_FROM_FRACTION,
                                          [MODEL_INT] = TABLE_FROM_FRAME};
    table_play play = {state,
                       action->layer,
                       out->chart->motions.items[action->id].number,
                       .restart = action->restarts,
                       .ease = action->eases,
                       .sync = action->syncs};
    play.fade = emit_expression(out, action->fade);
    play.speed = emit_expression(out, action->speed);
    play.pace = emit_expression(out, action->pace);
    play.from_kind = from_kinds[action->from ? action->from->type.kind : MODEL_BROKEN];
    play.from = emit_expression(out, action->from);
    if (action->number < out->plays.count)
        out->plays.items[action->number] = play;
    EMIT(out, actions, (table_action){TABLE_PLAY, action->number, TABLE_NONE, false});
}

// Makes the action at `index` skip all that have been added since.
static void skip_to_here(emitter *out, uint32_t index)
{
    if (index < out->actions.count)
        out->actions.items[index].target = NEXT_OF(out, actions) - index - 1;
}

static void add_branches(emitter *out, const model_action *action, uint32_t state)
{
    model_ids exits = {0};
    for (size_t i = 0; i < action->branches.count; i++) {
        const model_branch *branch = &action->branches.items[i];
        uint32_t test = branch->condition ? NEXT_OF(out, actions) : TABLE_NONE;
        if (branch->condition)
            EMIT(out, actions,
                 (table_action){TABLE_UNLESS, 0, emit_expression(out, branch->condition), false});
        emit_block(out, &branch->actions, state);
        if (i + 1 < action->branches.count) {
            ARRAY_APPEND(out->memory, &exits, NEXT_OF(out, actions));
            EMIT(out, actions, (table_action){TABLE_SKIP, 0, TABLE_NONE, false});
        }
        skip_to_here(out, test);
    }
    for (size_t i = 0; i < exits.count; i++)
        skip_to_here(out, exits.items[i]);
}

static void add_message(emitter *out, const model_action *action, uint32_t kind,
                        const model_messages *messages)
{
    uint32_t code = emit_code(out, action->arguments, messages->items[action->id].parameters.count, false);
    EMIT(out, actions, (table_action){kind, action->id, code, false});
}

table_range emit_block(emitter *out, const model_block *block, uint32_t state)
{
    uint32_t first = NEXT_OF(out, actions);
    for (size_t i = 0; i < block->count; i++) {
        const model_action *action = &block->items[i];
        switch (action->kind) {
        case MODEL_PLAY:
            add_play(out, action, state);
            break;
        case MODEL_STOP:
        case MODEL_FADE:
            EMIT(out, actions,
                 (table_action){action->kind == MODEL_STOP ? TABLE_STOP : TABLE_FADE, action->layer,
                                emit_expression(out, action->fade), action->eases});
            break;
        case MODEL_EMIT:
            add_message(out, action, TABLE_EMIT, &out->chart->signals);
            break;
        case MODEL_RAISE:
            add_message(out, action, TABLE_RAISE, &out->chart->events);
            break;
        case MODEL_ASSIGN:
            EMIT(out, actions,
                 (table_action){TABLE_ASSIGN, action->id, emit_expression(out, action->value), false});
            break;
        case MODEL_START:
            EMIT(out, actions,
                 (table_action){TABLE_START, action->id, emit_expression(out, action->value), false});
            break;
        case MODEL_CLEAR:
            EMIT(out, actions, (table_action){TABLE_CLEAR, action->id, TABLE_NONE, false});
            break;
        case MODEL_IF:
            add_branches(out, action, state);
            break;
        }
        while (out->action_spans.count < out->actions.count && !out->memory->failed)
            ARRAY_APPEND(out->memory, &out->action_spans, action->span);
    }
    return RANGE_FROM(out, actions, first);
}
