// Lists an instance's lines, with what they are known by in another version of their chart. The hashes go
// into saves, so how they are made is part of that format.
#include "runtime/store/save.h"

static uint32_t mix_in(uint32_t hash, uint64_t word)
{
    const uint64_t spread = (hash + UINT64_C(1)) * UINT64_C(0xC2B2AE3D27D4EB4F);
    return (uint32_t)((spread + word) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

// A value may change between int and float and leave its lines the same, so the two are hashed alike.
static uint32_t opcode_for_ints(uint32_t opcode)
{
    if (is_within(opcode, OP_FLOAT_EQUAL, OP_FLOAT_GREATER_EQUAL))
        return opcode - OP_FLOAT_EQUAL + OP_EQUAL;
    if (is_within(opcode, OP_FLOAT_NEGATE, OP_FLOAT_MAX))
        return opcode - OP_FLOAT_NEGATE + OP_INT_NEGATE;
    return opcode -
           (opcode == OP_RANDOM_FLOAT || opcode == OP_TIME_TIMES_FLOAT || opcode == OP_TIME_OVER_FLOAT);
}

static uint64_t operand_identity(const stance_chart *chart, table_instruction instruction)
{
    static const uint8_t kinds[OP_COUNT] = {
        [OP_VALUE] = STANCE_ITEM_VALUE,    [OP_FINISHED] = STANCE_ITEM_LAYER,
        [OP_PROGRESS] = STANCE_ITEM_LAYER, [OP_REMAINING] = STANCE_ITEM_LAYER,
        [OP_PLAYING] = STANCE_ITEM_MOTION, [OP_RUNNING] = STANCE_ITEM_TIMER,
        [OP_DURING] = STANCE_ITEM_WINDOW};
    const table *t = &chart->table;
    const uint32_t item = instruction.operand, kind = kinds[instruction.opcode];
    switch (instruction.opcode) {
    case OP_CONSTANT:
        if (t->constants[item].type == STANCE_INT)
            return (uint32_t)table_float_cell((float)t->constants[item].cell);
        return chart_value_of_cell(chart, t->constants[item].type, t->constants[item].cell).as.member;
    case OP_IN: // by its name alone, which stays when it moves
        return table_id(chart->names[STANCE_ITEM_STATE][item].name);
    case OP_DURING_ON:
        return mix_in(mix_in(0, chart->names[STANCE_ITEM_LAYER][t->layer_windows[item].layer].id),
                      chart->names[STANCE_ITEM_WINDOW][t->layer_windows[item].window].id);
    case OP_REACHED:
        return (uint64_t)t->thresholds[item].time;
    case OP_PLAYHEAD: {
        const table_playhead_test *test = &t->playhead_tests[item];
        return mix_in(mix_in(0, chart->names[STANCE_ITEM_LAYER][test->layer].id),
                      4 * (uint64_t)test->bound + 2 * (uint64_t)test->is_progress + test->exceeds);
    }
    default:
        return kind ? chart->names[kind][item].id : 0;
    }
}

static uint32_t trait_of_code(const stance_chart *chart, uint32_t code)
{
    const table_instruction *all = chart->table.code;
    uint32_t hash = 0;
    for (; code != TABLE_NONE && all[code].opcode != OP_END; code++)
        if (all[code].opcode != OP_INT_TO_FLOAT && all[code].opcode != OP_FLOAT_TO_INT)
            hash =
                mix_in(mix_in(hash, opcode_for_ints(all[code].opcode)), operand_identity(chart, all[code]));
    return hash;
}

static uint32_t trait_of_actions(const stance_chart *chart, table_range actions)
{
    static const uint8_t kinds[TABLE_ACTION_KINDS] = {
        [TABLE_ASSIGN] = STANCE_ITEM_VALUE, [TABLE_EMIT] = STANCE_ITEM_SIGNAL,
        [TABLE_RAISE] = STANCE_ITEM_EVENT,  [TABLE_CLEAR] = STANCE_ITEM_EVENT,
        [TABLE_PLAY] = STANCE_ITEM_MOTION,  [TABLE_STOP] = STANCE_ITEM_LAYER,
        [TABLE_FADE] = STANCE_ITEM_LAYER,   [TABLE_START] = STANCE_ITEM_TIMER};
    uint32_t hash = 0;
    for (const table_action *action = chart->table.actions + actions.first; actions.count--; action++) {
        uint32_t item =
            action->kind == TABLE_PLAY ? chart->table.plays[action->target].motion : action->target;
        uint64_t subject = kinds[action->kind] ? chart->names[kinds[action->kind]][item].id : item;
        hash = mix_in(mix_in(mix_in(hash, action->kind), subject), trait_of_code(chart, action->code));
    }
    return hash;
}

INTERNAL uint32_t trait_of_delay(stance_time delay)
{
    return mix_in(0, (uint64_t)delay);
}

static bool leaves_its_state(const chart_transition *transition)
{
    return transition->scope_count && transition->scopes->first <= transition->source;
}

static known_line describe_line(const stance_chart *chart, const chart_transition *transition, uint32_t kind,
                                uint32_t cause)
{
    const table *t = &chart->table;
    const table_transition *written = &t->transitions[transition->index];
    known_line line = {kind, .state = transition->source, .index = transition->index, .cue = TABLE_NONE};
    for (uint32_t i = 0; i < written->targets.count; i++) {
        uint32_t target = t->references[written->targets.first + i].index, states = t->count[TABLE_STATES];
        uint32_t name = target < states ? t->states[target].name : t->histories[target - states].name;
        line.traits[TRAIT_TARGETS] += mix_in(0, table_id(table_name(t, name)));
    }
    line.traits[TRAIT_ACTIONS] = trait_of_actions(chart, written->actions);
    line.traits[TRAIT_CAUSE] = cause;
    if (leaves_its_state(transition))
        line.traits[TRAIT_WAY_OUT] =
            mix_in(trait_of_code(chart, written->guard), kind == LINE_WAIT ? cause : 0);
    return line;
}

static uint32_t trait_of_cue(const stance_chart *chart, bool is_window, uint32_t id)
{
    return mix_in(is_window, chart->names[is_window ? STANCE_ITEM_WINDOW : STANCE_ITEM_MARKER][id].id);
}

// Whether a layer's next tick starts with a change of direction.
static bool is_about_to_turn(instance_context *c, const chart_layer *layer)
{
    const choice *chosen = &work_of(c, layer)->chosen;
    if (!c->chart->plays[state_of(c, layer)->play].changes)
        return false;
    choose_for_layer(c, layer, ONLY_LOOK);
    return is_against(next_edge(c, state_of(c, layer))->clip, chosen);
}

// Visits a line if a playhead has passed its marker or window. One that leaves its state was not taken then,
// so it is still waiting if another is to come. For one with a target, a turn that is due puts what was ahead
// behind. A line that stays in its state has had its turn at what was behind, whatever comes next.
static void visit_wait(instance_context *c, const chart_transition *transition, bool is_window,
                       table_layer_window awaited, line_visitor *visit, void *context)
{
    const stance_chart *chart = c->chart;
    const chart_layer *passed_on = NULL;
    uint32_t passed = 0;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const chart_edge *edge = next_edge(c, state_of(c, layer));
        if (!edge->clip || (awaited.layer != TABLE_NONE && awaited.layer != layer->index))
            continue;
        for (uint32_t cue = edge->clip->cues.first, left = edge->clip->cues.count; left--; cue++) {
            if (chart->cues[cue].id != awaited.window || (chart->cues[cue].kind != CUE_MARKER) != is_window)
                continue;
            const bool is_passed = has_passed_cue(edge, cue),
                       turns = transition->scope_count && is_about_to_turn(c, layer),
                       is_behind = is_passed || turns;
            if ((is_passed == turns || edge->clip->loops) && leaves_its_state(transition))
                return;
            passed_on = is_behind ? layer : passed_on;
            passed = is_behind ? cue : passed;
        }
    }
    if (!passed_on)
        return;
    known_line line =
        describe_line(chart, transition, LINE_WAIT, trait_of_cue(chart, is_window, awaited.window));
    line.due = NEVER_DUE;
    line.layer = passed_on;
    line.cue = passed;
    visit(context, line);
}

static void visit_waits(instance_context *c, const chart_state *state, line_visitor *visit, void *context)
{
    const stance_chart *chart = c->chart;
    const table *t = &chart->table;
    for (uint32_t i = 0; i < state->reactions.count; i++) {
        const chart_line *line = &chart->lines[state->reactions.first + i];
        const table_transition *written = &t->transitions[line->transition->index];
        if (written->trigger == TABLE_ON_MARKER) {
            table_layer_window marker = {written->layer, line->cause - marker_cause(chart, 0)};
            visit_wait(c, line->transition, false, marker, visit, context);
        } else if (written->trigger == TABLE_ON_DONE && is_complete(c, written->source)) {
            known_line done = describe_line(chart, line->transition, LINE_WAIT, 0);
            done.due = NEVER_DUE;
            visit(context, done);
        }
    }
    for (uint32_t i = 0; i < state->whens.count; i++) {
        const chart_transition *when = chart->lines[state->whens.first + i].transition;
        for (const table_instruction *code = t->code + t->transitions[when->index].guard;
             code->opcode != OP_END; code++)
            if (code->opcode == OP_DURING)
                visit_wait(c, when, true, (table_layer_window){TABLE_NONE, code->operand}, visit, context);
            else if (code->opcode == OP_DURING_ON)
                visit_wait(c, when, true, t->layer_windows[code->operand], visit, context);
    }
}

INTERNAL void visit_lines(instance_context *c, uint32_t index, line_visitor *visit, void *context)
{
    const stance_chart *chart = c->chart;
    const table *t = &chart->table;
    const chart_state *state = &chart->states[index];
    for (uint32_t i = 0; i < state->timers.count; i++) {
        const chart_transition *timer = state_timer(chart, state, i);
        known_line line = describe_line(chart, timer, timer->repeats ? LINE_EVERY : LINE_AFTER,
                                        timer->delay->form == FORM_CONSTANT
                                            ? trait_of_delay(timer_delay(c, timer))
                                            : trait_of_code(chart, t->transitions[timer->index].delay));
        line.start = timers_of(c)[timer->timer].start;
        line.due = timers_of(c)[timer->timer].due;
        visit(context, line);
    }
    for (uint32_t i = state->latches.first; i < state->latches.first + state->latches.count; i++) {
        const chart_transition *when = chart->latches[i];
        known_line line =
            describe_line(chart, when, LINE_LATCH, trait_of_code(chart, t->transitions[when->index].guard));
        line.due = is_latched(c, i) ? NEVER_DUE : 0;
        visit(context, line);
    }
    for (uint32_t i = 0; index == 0 && i < t->count[TABLE_NEVERS]; i++) {
        const uint32_t claim = trait_of_code(chart, t->nevers[i].code);
        const bool is_true = *PART(c, uint8_t, chart->nevers_at + i / 8) >> i % 8 & 1;
        visit(context,
              (known_line){LINE_NEVER, {0, claim, claim}, .index = i, .due = is_true ? NEVER_DUE : 0});
    }
    visit_waits(c, state, visit, context);
}

INTERNAL void visit_markers(const stance_chart *chart, const chart_edge *edge, line_visitor *visit,
                            void *context)
{
    const table_range cues = edge->clip->loops ? (table_range){0} : edge->clip->cues;
    for (uint32_t cue = cues.first; cue < cues.first + cues.count; cue++)
        if (chart->cues[cue].kind == CUE_MARKER)
            visit(context, (known_line){LINE_MARKER,
                                        {0, 0, trait_of_cue(chart, false, chart->cues[cue].id)},
                                        .state = TABLE_NONE,
                                        .cue = cue,
                                        .due = has_passed_cue(edge, cue) ? NEVER_DUE : 0});
}
