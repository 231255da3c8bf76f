// Takes guards apart, and follows targets.
#include "scenario/obstacles.h"

#include "diagram/label.h"
#include "model/cells.h"

enum { TERM_LIMIT = 8, VALUE_LIMIT = 8 };

bool state_is_active(const moment *now, model_id state)
{
    return stance_in(now->hero->instance, now->hero->chart->state_ids[state]);
}

void add_inactivity(buffer *out, const moment *now, model_id state)
{
    const model *chart = now->hero->chart->model;
    buffer_add_name(out, chart->states.items[state].name);
    buffer_add(out, " is not active");
    while (state != MODEL_ROOT && !state_is_active(now, state))
        state = chart->states.items[state].parent;
    const model_ids *children = &chart->states.items[state].children;
    for (size_t i = 0; i < children->count; i++) {
        if (!state_is_active(now, children->items[i]))
            continue;
        buffer_add(out, " (");
        model_add_path(out, chart, children->items[i]);
        buffer_add(out, " is)");
        return;
    }
}

// In the middle of a step the getters are behind, so this asks the runtime's own interpreter.
static table_cell run_instruction(const moment *now, table_instruction read)
{
    const chart_code code[] = {{.opcode = (uint8_t)read.opcode, .operand = read.operand}, {.opcode = OP_END}};
    return now->seen->evaluate(now->live, code);
}

static model_scalar read_live_leaf(void *context, const model_expression *leaf)
{
    const moment *now = context;
    const table *t = &now->live->chart->table;
    table_instruction read = model_instruction_of_leaf(now->hero->chart->model, leaf);
    for (uint32_t i = 0; leaf->operation == MODEL_DURING_ON && i < t->count[TABLE_LAYER_WINDOWS]; i++)
        if (t->layer_windows[i].layer == leaf->layer && t->layer_windows[i].window == leaf->id)
            read.operand = i;
    return model_scalar_of(leaf->type, run_instruction(now, read));
}

static model_scalar value_at(const moment *now, const model_expression *term)
{
    moment copy = *now;
    return now->seen ? model_evaluate(term, read_live_leaf, &copy) : observe_value(now->hero, term);
}

static bool is_logic(const model_expression *term)
{
    return term->operation == MODEL_AND || term->operation == MODEL_OR || term->operation == MODEL_NOT;
}

// Between a request and its commit, a guard's test of a playhead reads the new clip, and its query the old.
static bool is_true_at(const moment *now, const model_expression *term)
{
    if (is_logic(term)) {
        bool any = false, all = true;
        for (size_t i = 0; i < term->operand_count; i++) {
            bool is_true = is_true_at(now, model_operand_of(term, i));
            any |= is_true;
            all &= is_true;
        }
        return term->operation == MODEL_AND ? all : any == (term->operation == MODEL_OR);
    }
    if (now->seen && term->uses == USES_PROGRESS && model_timed_operand(term) >= 0) {
        const table *t = &now->live->chart->table;
        model_timed_test timed = model_timed_test_of(term);
        table_playhead_test wanted = model_playhead_test_of(timed);
        for (uint32_t i = 0; i < t->count[TABLE_PLAYHEAD_TESTS]; i++) {
            const table_playhead_test *test = &t->playhead_tests[i];
            if (test->layer == wanted.layer && test->is_progress == wanted.is_progress &&
                test->exceeds == wanted.exceeds && test->bound == wanted.bound)
                return run_instruction(now, (table_instruction){.opcode = OP_PLAYHEAD, .operand = i}) !=
                       timed.is_negated;
        }
    }
    return value_at(now, term).integer != 0;
}

typedef struct term_list {
    buffer *out;
    const moment *now;
    const model_transition *line;
    size_t terms, values;
    const char *told[VALUE_LIMIT]; // the values of the term that is being written
} term_list;

// A `let` is spelt out, since its name does not say which part is false.
static const char *words_of(const term_list *list, const model_expression *term, bool is_spelt_out)
{
    model_expression shown = *term;
    shown.is_substituted &= !is_spelt_out;
    return label_term(list->now->scratch, list->now->hero->chart->model, list->line, &shown);
}

static void add_values(term_list *list, const model_expression *term)
{
    for (size_t i = 0; i < term->operand_count && list->values < VALUE_LIMIT; i++)
        add_values(list, model_operand_of(term, i));
    if (term->operand_count || term->operation == MODEL_CONSTANT || list->values == VALUE_LIMIT)
        return;
    const char *words = words_of(list, term, true);
    for (size_t i = 0; i < list->values; i++)
        if (strcmp(list->told[i], words) == 0)
            return;
    buffer_format(list->out, "%s%s is ", list->values ? ", " : " (", words);
    model_add_scalar(list->out, list->now->hero->chart->model, term->type, value_at(list->now, term));
    list->told[list->values++] = words;
}

// `alias` is the outermost `let` around the term, or NULL.
static void add_terms(term_list *list, const model_expression *term, bool wanted,
                      const model_expression *alias)
{
    bool is_known = list->now->seen || !(term->uses & USES_PARAMETER);
    if (list->terms > TERM_LIMIT || (is_known && is_true_at(list->now, term) == wanted))
        return;
    alias = !alias && term->is_substituted ? term : alias;
    if (is_logic(term)) {
        // Where one of several will do, an unknown one may.
        bool needs_all = term->operation == MODEL_NOT || (term->operation == MODEL_AND) == wanted;
        for (size_t i = 0; i < term->operand_count && (is_known || needs_all); i++)
            add_terms(list, model_operand_of(term, i), wanted == (term->operation != MODEL_NOT), alias);
        return;
    }
    if (!is_known)
        return;
    buffer_add(list->out, list->terms ? "; " : "");
    if (list->terms++ == TERM_LIMIT) {
        buffer_add(list->out, "and more");
        return;
    }
    if (alias)
        buffer_format(list->out, "%s: ", words_of(list, alias, false));
    buffer_format(list->out, "%s is %s", words_of(list, term, true), wanted ? "false" : "true");
    list->values = 0;
    if ((value_at(list->now, term).integer != 0) == wanted)
        buffer_add(list->out, " as its clip starts, wraps or turns");
    else if (term->operand_count)
        add_values(list, term);
    buffer_add(list->out, list->values ? ")" : "");
}

bool add_false_terms(buffer *out, const moment *now, const model_transition *line)
{
    term_list list = {.out = out, .now = now, .line = line};
    if (line->guard)
        add_terms(&list, line->guard, true, NULL);
    return list.terms != 0;
}

static void find_states(model_ids *states, const moment *now, const model_expression *term, bool wanted)
{
    if (!(term->uses & USES_IN) || (value_at(now, term).integer != 0) == wanted)
        return;
    for (size_t i = 0; is_logic(term) && i < term->operand_count; i++)
        find_states(states, now, model_operand_of(term, i), wanted == (term->operation != MODEL_NOT));
    if (term->operation == MODEL_IN && wanted)
        ARRAY_APPEND(now->scratch, states, term->id);
}

void find_missing_states(model_ids *states, const moment *now, const model_expression *condition)
{
    find_states(states, now, condition, true);
}

static bool is_or_holds(const model *chart, model_id outer, model_id inner)
{
    return outer == inner || model_holds(chart, outer, inner);
}

static bool is_entered_with_parent(const model *chart, model_id state)
{
    const model_state *child = &chart->states.items[state], *parent = &chart->states.items[child->parent];
    bool is_entered = parent->kind == MODEL_PARALLEL || child->merit;
    for (size_t i = 0; i < parent->initial.count; i++)
        is_entered |= is_or_holds(chart, state, parent->initial.items[i]);
    return is_entered;
}

static bool target_leads_into(const model *chart, model_id from, model_id target, model_id state)
{
    const model_state *aim = &chart->states.items[target];
    if (is_or_holds(chart, state, target) ||
        (model_is_history(aim) && model_holds(chart, aim->parent, state)))
        return true;
    // A target in one region of a parallel, from outside it, enters the other regions too.
    model_id entered = model_common_ancestor(chart, target, state);
    if (entered != target &&
        (chart->states.items[entered].kind != MODEL_PARALLEL || is_or_holds(chart, entered, from)))
        return false;
    while (state != entered && is_entered_with_parent(chart, state))
        state = chart->states.items[state].parent;
    return state == entered;
}

bool line_leads_into(const model *chart, const model_transition *line, model_id state)
{
    for (size_t i = 0; i < line->targets.count && !is_or_holds(chart, state, line->source); i++)
        if (target_leads_into(chart, line->source, line->targets.items[i], state))
            return true;
    return false;
}
