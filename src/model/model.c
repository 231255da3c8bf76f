// Answers questions about a model's state tree, and writes its paths and values as text.
#include "model/model.h"

#include "base/number.h"

model_id model_common_ancestor(const model *chart, model_id a, model_id b)
{
    while (a != b && !model_holds(chart, a, b))
        a = chart->states.items[a].parent;
    return a;
}

const char *model_pick_word(const model *chart, model_id state)
{
    const model_state *states = chart->states.items;
    if (state == MODEL_ROOT || !states[states[state].parent].picks)
        return "";
    const model_state *parent = &states[states[state].parent];
    const model_id first = parent->initial.items[0];
    const bool is_default =
        first == state || model_holds(chart, state, first) ||
        (model_is_history(&states[first]) && states[first].parent == states[state].parent);
    return !states[state].merit && !is_default ? "" : parent->picks == MODEL_BY_SCORE ? "score" : "chance";
}

void model_add_path(buffer *out, const model *chart, model_id state)
{
    model_id parent = chart->states.items[state].parent;
    if (parent != MODEL_NONE && parent != MODEL_ROOT) {
        model_add_path(out, chart, parent);
        buffer_add_char(out, '.');
    }
    buffer_add_name(out, chart->states.items[state].name);
}

const char *model_type_name(const model *chart, model_type type)
{
    static const char *const names[] = {[MODEL_BROKEN] = "?",
                                        [MODEL_BOOL] = "bool",
                                        [MODEL_INT] = "int",
                                        [MODEL_FLOAT] = "float",
                                        [MODEL_DURATION] = "duration"};
    return type.kind == MODEL_ENUM ? chart->enums.items[type.enumeration].name : names[type.kind];
}

const char *model_value_word(const model_value *value)
{
    static const char *const words[] = {[MODEL_INPUT] = "input",
                                        [MODEL_PREDICATE] = "predicate",
                                        [MODEL_VAR] = "var",
                                        [MODEL_FACING] = "facing"};
    return words[value->kind];
}

void model_add_scalar(buffer *out, const model *chart, model_type type, model_scalar value)
{
    const model_names *members =
        type.kind == MODEL_ENUM ? &chart->enums.items[type.enumeration].members : NULL;
    if (members && (size_t)value.integer < members->count)
        buffer_add_name(out, members->items[value.integer].name);
    else if (type.kind == MODEL_BOOL)
        buffer_add(out, value.integer ? "true" : "false");
    else if (type.kind == MODEL_FLOAT)
        buffer_add(out, number_general(value.real).text);
    else if (type.kind == MODEL_DURATION)
        buffer_add(out, number_duration(value.flicks).text);
    else
        buffer_format(out, "%ld", (long)value.integer);
}
