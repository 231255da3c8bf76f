// Gives the tests in guards their condition bits, while those last, and finds what each guard and each live
// expression depends on.
#include "runtime/load/derive.h"

// What is known of the code that leaves one cell on the stack.
typedef struct {
    change_set changes;
    chart_guard test; // that it passes whenever it is true
    bool is_exact;    // and only then
    bool waits;       // it holds an OP_WAITED
} operand;

typedef struct {
    stance_chart *chart;
    const table *table;
    operand *stack;
    uint32_t input_conditions, own_conditions, dirty_bits; // given out so far
} analyser;

// A new condition's bit, or 0.
static uint64_t new_condition(analyser *a, bool of_input)
{
    if (of_input)
        return a->input_conditions < INPUT_CONDITIONS ? UINT64_C(1) << a->input_conditions++ : 0;
    return a->own_conditions < OWN_CONDITIONS ? UINT64_C(1) << (FIRST_OWN_CONDITION + a->own_conditions++)
                                              : 0;
}

// The test of one condition, or nothing known if it got no bit. An input's bit stands for its changes too.
static operand test_of(uint64_t bit, bool wanted, change_set changes)
{
    return (operand){
        (uint32_t)bit ? bit : changes, {.mask = bit, .wanted = wanted ? bit : 0}, .is_exact = bit != 0};
}

static void forget_test(operand *given)
{
    given->test = (chart_guard){0};
    given->is_exact = false;
}

static void negate(operand *given)
{
    chart_guard *test = &given->test;
    if (!given->is_exact || test->parameter)
        forget_test(given);
    else if (test->mask && !(test->mask & (test->mask - 1)))
        test->wanted ^= test->mask;
    else
        test->negated = !test->negated;
}

// Leaves the result in `a`.
static void conjoin(operand *a, const operand *b)
{
    if (a->test.negated)
        forget_test(a);
    if (b->test.negated || (a->test.parameter && b->test.parameter) ||
        (a->test.wanted ^ b->test.wanted) & a->test.mask & b->test.mask) {
        a->is_exact = false;
        return;
    }
    a->test.mask |= b->test.mask;
    a->test.wanted |= b->test.wanted;
    a->test.parameter |= b->test.parameter;
    a->test.argument |= b->test.argument;
    a->is_exact &= b->is_exact;
}

static uint64_t comparison_bit(analyser *a, uint32_t value, uint32_t mask, uint32_t low, uint32_t high)
{
    stance_chart *chart = a->chart;
    bool of_input = chart->values[value].home != HOME_RECORD;
    chart_comparison *list = of_input ? chart->input_comparisons : chart->own_comparisons;
    uint32_t *count = of_input ? &chart->input_comparison_count : &chart->own_comparison_count;
    for (uint32_t i = 0; i < *count; i++)
        if (list[i].value == value && list[i].mask == mask && list[i].low == low &&
            list[i].span == high - low)
            return list[i].bit;
    uint64_t bit = new_condition(a, of_input);
    if (bit) {
        chart->values[value].compared |= UINT32_C(1) << *count;
        list[(*count)++] = (chart_comparison){bit, mask, low, high - low, value, 0};
    }
    return bit;
}

// A bool that the game sets lives in its condition. A var has a condition beside it.
static uint64_t bool_bit(analyser *a, uint32_t index)
{
    chart_value *value = &a->chart->values[index];
    if (value->home == HOME_RECORD)
        return comparison_bit(a, index, UINT32_MAX, 1, 1);
    if (value->home == HOME_COLUMN && (value->at = (uint32_t)new_condition(a, true)) != 0) {
        value->home = HOME_CONDITION;
        a->chart->bool_bits |= value->at;
        a->chart->bools[lowest_bit(value->at)] = index;
    }
    return value->at;
}

// The condition of `value >= bound` or, if it `exceeds`, `value > bound`. As unsigned words that wrap, ints
// lie in order. So do the floats from 0 up, while those below 0 lie in reverse, after them.
static operand test_of_bound(analyser *a, uint32_t value, uint32_t mask, uint32_t bound, bool exceeds,
                             bool wanted)
{
    uint32_t low = bound + exceeds, high = INT32_MAX;
    if (a->chart->values[value].type == STANCE_FLOAT && bound > INT32_MAX) {
        low = 0;
        high = bound - exceeds;
    } else if (low > INT32_MAX && bound == INT32_MAX) {
        return (operand){.is_exact = false};
    }
    return test_of(comparison_bit(a, value, mask, low, high), wanted, a->chart->values[value].change);
}

// For instructions that may compare a value, its `abs` or a parameter with a constant. Not exact if they do
// not. Otherwise `*last` is the last of them.
static operand analyse_comparison(analyser *a, const table_instruction *code, const table_instruction **last)
{
    const operand unknown = {.is_exact = false};
    const bool swapped = code->opcode == OP_CONSTANT;
    const table_instruction *read = code + swapped;
    if (read->opcode != OP_VALUE && read->opcode != OP_PARAMETER)
        return unknown;
    const bool is_abs = read->opcode == OP_VALUE && read[1].opcode == OP_FLOAT_ABS;
    const table_instruction *bound = swapped ? code : code + 1 + is_abs;
    if (bound->opcode != OP_CONSTANT)
        return unknown;
    *last = code + 2 + is_abs;
    const uint32_t item = read->operand, written = (*last)->opcode,
                   opcode = written - (written >= OP_FLOAT_EQUAL ? OP_FLOAT_EQUAL - OP_EQUAL : 0);
    if (written < OP_EQUAL || written > OP_FLOAT_GREATER_EQUAL)
        return unknown;
    const table_cell constant = a->table->constants[bound->operand].cell;
    if (read->opcode == OP_PARAMETER)
        return opcode == OP_EQUAL
                   ? (operand){0, {.parameter = item + 1, .argument = constant}, .is_exact = true}
                   : unknown;
    const chart_value *value = &a->chart->values[item];
    if (value->type == STANCE_DURATION || value->type == STANCE_BOOL)
        return unknown;
    const uint32_t word = (uint32_t)constant, mask = is_abs ? INT32_MAX : UINT32_MAX;
    if (opcode <= OP_NOT_EQUAL)
        return test_of(comparison_bit(a, item, mask, word, word), opcode == OP_EQUAL, value->change);
    bool above = (opcode >= OP_GREATER) != swapped, strict = opcode == OP_LESS || opcode == OP_GREATER;
    return test_of_bound(a, item, mask, word, above == strict, above);
}

static change_set changes_of_value(analyser *a, chart_value *value)
{
    if (!value->change)
        value->change = UINT64_C(1) << (INPUT_CONDITIONS + a->dirty_bits++ % INPUT_DIRTY_BITS);
    return value->change;
}

static change_set changes_of_state(chart_state *state)
{
    state->entry_changes |= CHANGED_STATES;
    state->has_exit_work = true;
    return state->exit_changes = CHANGED_STATES;
}

static operand analyse_read(analyser *a, table_instruction instruction)
{
    stance_chart *chart = a->chart;
    uint32_t item = instruction.operand;
    uint64_t *bit;
    switch (instruction.opcode) {
    case OP_CONSTANT:
        return (operand){.is_exact = a->table->constants[item].cell == 1};
    case OP_VALUE: {
        uint64_t own = chart->values[item].type == STANCE_BOOL ? bool_bit(a, item) : 0;
        return test_of(own, true, (uint32_t)own ? 0 : changes_of_value(a, &chart->values[item]));
    }
    case OP_FINISHED:
        bit = &layer_at(chart, item)->finished_bit;
        *bit = *bit ? *bit : new_condition(a, false);
        return test_of(*bit, true, CHANGED_FINISHED);
    case OP_IN:
        bit = &chart->states[item].condition;
        *bit = *bit ? *bit : new_condition(a, false);
        return test_of(*bit, true, changes_of_state(&chart->states[item]));
    case OP_REACHED:
        return test_of(0, true,
                       CHANGED_ELAPSED | changes_of_state(&chart->states[a->table->thresholds[item].state]));
    case OP_RUNNING:
        return test_of(0, true, CHANGED_ELAPSED);
    case OP_PLAYING:
    case OP_DURING:
    case OP_DURING_ON:
    case OP_PLAYHEAD:
        // What a layer is about to play depends on all that a blend or a rate can read.
        return test_of(0, true, ~(change_set)UINT32_MAX);
    default:
        return (operand){.is_exact = false};
    }
}

// Leaves the result in place of the first argument.
static void analyse_operator(stance_chart *chart, table_instruction instruction, operand *arguments,
                             uint32_t arity)
{
    const uint32_t opcode = instruction.opcode;
    operand *result = arguments;
    for (uint32_t i = 1; i < arity; i++) {
        result->changes |= arguments[i].changes;
        result->waits |= arguments[i].waits;
    }
    if (opcode == OP_WAITED) {
        result->waits = true;
        result->changes |= CHANGED_ELAPSED | changes_of_state(&chart->states[instruction.operand]);
    }
    if (opcode == OP_OR) {
        negate(result);
        negate(arguments + 1);
    }
    if (opcode == OP_AND || opcode == OP_OR)
        conjoin(result, arguments + 1);
    if (opcode == OP_NOT || opcode == OP_OR)
        negate(result);
    else if (opcode != OP_AND)
        forget_test(result);
}

static operand analyse(analyser *a, const chart_code *start)
{
    operand *top = a->stack;
    *top = (operand){.is_exact = true};
    for (const table_instruction *code = start ? a->table->code + (start - a->chart->code) : NULL;
         code && code->opcode != OP_END; code++, top++) {
        uint32_t arity = table_arity((table_opcode)code->opcode);
        const table_instruction *last = code;
        top -= arity;
        if (arity)
            analyse_operator(a->chart, *code, top, arity);
        else if ((*top = analyse_comparison(a, code, &last)).is_exact)
            code = last;
        else
            *top = analyse_read(a, *code);
    }
    return *a->stack;
}

// The moment for which an expression waits moves with its inputs, so its state watches those.
static void note_wait(analyser *a, operand found, const chart_code *code, uint32_t state, uint32_t event)
{
    if (!found.waits)
        return;
    chart_watcher *watcher = add_watcher(a->chart, state);
    watcher->wait = code;
    watcher->event = event;
    a->chart->has_waits = true;
    a->chart->afterwork_watch |= (uint32_t)found.changes;
    a->chart->states[state].watch |= event == TABLE_NONE ? (uint32_t)found.changes : 0;
}

static change_set changes_in_state(analyser *a, const chart_code *code, uint32_t state)
{
    operand found = analyse(a, code);
    note_wait(a, found, code, state, TABLE_NONE);
    return found.changes;
}

static change_set changes_of(analyser *a, const chart_code *code)
{
    return changes_in_state(a, code, 0);
}

INTERNAL bool reacts_to_buffered_event(const table *t, const table_transition *transition)
{
    for (uint32_t i = 0; transition->trigger == TABLE_ON_EVENT && i < transition->causes.count; i++)
        if (t->events[t->references[transition->causes.first + i].index].buffer >= 0)
            return true;
    return false;
}

static void watch_latch(stance_chart *chart, const chart_transition *transition, change_set changes)
{
    chart_state *state = &chart->states[transition->source];
    state->watch |= (uint32_t)changes;
    changes |= state->entry_changes & ~CHANGED_STATES;
    chart_watcher *watcher = add_watcher(chart, transition->source);
    watcher->latch = transition;
    watcher->changes = changes;
    chart->early_changes |= changes;
    chart->afterwork_watch |= (uint32_t)changes;
    chart->when_changes |= changes;
}

static void derive_guards(analyser *a, bool of_whens)
{
    const table *t = a->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *written = &t->transitions[i];
        if ((written->trigger == TABLE_WHEN || written->trigger == TABLE_WHEN_TURNS) != of_whens)
            continue;
        chart_transition *transition = &a->chart->transitions[i];
        chart_state *state = &a->chart->states[transition->source];
        const chart_code *code = code_at(a->chart, written->guard);
        operand guard = analyse(a, code);
        transition->guard = guard.test;
        transition->guard.code = guard.is_exact ? NULL : code;
        // A marker is taken as an event whose one parameter is its layer.
        if (written->layer != TABLE_NONE) {
            transition->guard.parameter = 1;
            transition->guard.argument = written->layer;
        }
        transition->guard.has_more = !guard.is_exact || transition->guard.parameter;
        if (written->trigger == TABLE_WHEN)
            state->when_changes |= guard.changes;
        else if (of_whens)
            watch_latch(a->chart, transition, guard.changes);
        else if (reacts_to_buffered_event(t, written))
            state->held_changes |= guard.changes | CHANGED_ANYTHING;
        else
            continue;
        uint32_t event = written->causes.count == 1 ? t->references[written->causes.first].index : TABLE_NONE;
        note_wait(a, guard, code, transition->source, event);
    }
}

// Whether a guard could read `finished` or `remaining` for the wrong direction: see foresee_turns.
static bool may_turn_unseen(const stance_chart *chart, const chart_play *play)
{
    const chart_blend *blend = play->blend;
    return (play->speed || play->pace || (blend && blend->has_any_speeds)) &&
           (chart->tests_remaining || (blend ? blend->has_one_shots : !play->clip->loops));
}

static void derive_live_changes(analyser *a)
{
    stance_chart *chart = a->chart;
    for (chart_blend *blend = chart->blends; blend < chart->blends + a->table->count[TABLE_BLENDS]; blend++) {
        // One that is locked reads its values only when something else makes it choose.
        blend->changes = blend->flags & TABLE_LOCK ? 0 : changes_of(a, blend->x) | changes_of(a, blend->y);
        for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++)
            blend->changes |= changes_of(a, node->speed) | (node->blend ? node->blend->changes : 0);
    }
    for (chart_play *play = chart->plays; play < chart->plays + chart->play_count; play++) {
        play->changes = (play->fixed_speed ? 0 : changes_of(a, play->speed)) |
                        (play->fixed_pace ? 0 : changes_of(a, play->pace)) |
                        (play->blend ? play->blend->changes : 0);
        play->watch = (uint32_t)play->changes;
        // A clip that has lost its `play` keeps the rate that the reload gave it.
        play->changes |= play->layer || play->blend ? CHANGED_ANYTHING : 0;
        chart->live_changes |= play->changes;
        chart->play_watch |= play->watch;
        if (!BUILT_FOR_SIZE && may_turn_unseen(chart, play))
            chart->early_changes |= play->changes | CHANGED_LAYERS | CHANGED_FINISHED;
    }
    for (chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        layer->weight_changes = CHANGED_ANYTHING;
        for (uint32_t i = 0; i < layer->weights.count; i++) {
            const chart_weight *weight = &chart->weights[layer->weights.first + i];
            change_set changes = changes_in_state(a, weight->value, weight->state) |
                                 changes_of_state(&chart->states[weight->state]);
            layer->weight_changes |= changes;
            chart->states[weight->state].watch |= (uint32_t)changes;
        }
        chart->weight_changes |= layer->weight_changes;
        chart->live_changes |= layer->weight_changes;
    }
}

// Adds what a state inherits. Entering a leaf is a reason to try its lines.
static void derive_watch(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    const chart_state *parent = &chart->states[index ? state->parent : 0];
    state->when_changes |= parent->when_changes;
    state->held_changes |= parent->held_changes;
    state->watch |= parent->watch | (uint32_t)state->when_changes;
    state->held_watch = (uint32_t)state->held_changes & ~CHANGED_ANYTHING;
    change_set on_entry = state->end == index + 1 ? state->entry_changes & ~CHANGED_STATES : 0;
    state->when_changes |= state->first_when ? on_entry : 0;
    state->held_changes |= state->held_changes ? on_entry : 0;
    chart->when_changes |= state->when_changes;
    chart->held_changes |= state->held_changes;
    for (uint32_t i = state->whens.first; i < state->reactions.first + state->reactions.count; i++) {
        chart_line *line = &chart->lines[i];
        const chart_guard *guard = &line->transition->guard;
        line->mask = guard->negated ? 0 : guard->mask;
        line->wanted = guard->negated ? 0 : guard->wanted;
        line->is_sure = !guard->negated && !guard->has_more &&
                        (i >= state->reactions.first || !line->transition->can_hold);
    }
}

static void derive_watches(analyser *a)
{
    stance_chart *chart = a->chart;
    const table *t = a->table;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        chart->facing_changes |= changes_of(a, code_at(chart, t->facings[i].x)) |
                                 changes_of(a, code_at(chart, t->facings[i].y)) | CHANGED_ANYTHING;
    chart->facing_watch = (uint32_t)chart->facing_changes & ~CHANGED_ANYTHING;
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++)
        chart->never_watch |= (uint32_t)changes_of(a, code_at(chart, t->nevers[i].code));
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        derive_watch(chart, i);
    // After a reload, even a plain `play` may turn round the loop that it asks for.
    chart->early_changes |=
        BUILT_FOR_SIZE ? CHANGED_ALL : CHANGED_ANYTHING | (chart->tests_remaining ? CHANGED_LAYERS : 0);
    chart->when_changes |= chart->early_changes;
}

INTERNAL bool derive_conditions(deriver *d)
{
    const table *t = d->table;
    analyser a = {d->chart, t, pool_allocate(&d->scratch, TABLE_STACK_LIMIT + 1, sizeof *a.stack), 0, 0, 0};
    uint32_t most_watchers = d->chart->latch_count;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        most_watchers += t->code[i].opcode == OP_WAITED || t->code[i].opcode == OP_PLAYHEAD;
    if (!a.stack || !DERIVE_ARRAY(d, watchers, most_watchers) ||
        !DERIVE_ARRAY(d, values, t->count[TABLE_VALUES]) ||
        !DERIVE_ARRAY(d, input_comparisons, INPUT_CONDITIONS) ||
        !DERIVE_ARRAY(d, own_comparisons, OWN_CONDITIONS))
        return false;
    for (uint32_t i = 0, vars = 0; i < t->count[TABLE_VALUES]; i++) {
        chart_value *value = &d->chart->values[i];
        value->type = t->values[i].type;
        value->home = t->values[i].kind <= TABLE_PREDICATE ? HOME_COLUMN : HOME_RECORD;
        if (value->home == HOME_RECORD)
            value->change = UINT64_C(1) << (FIRST_VAR_CHANGE + vars++ % VAR_CHANGES);
    }
    // The order is that of need: `when` lines are what keeps an instance from sleeping.
    derive_guards(&a, true);
    derive_live_changes(&a);
    derive_guards(&a, false);
    derive_watches(&a);
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (t->values[i].type == STANCE_BOOL && d->chart->values[i].home == HOME_COLUMN)
            bool_bit(&a, i);
    return true;
}
