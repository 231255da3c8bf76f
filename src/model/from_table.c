// Recovers names, types and the state tree from a table, so that expressions can be checked against it.
#include "model/cells.h"
#include "model/checker.h"

static model_id declare(checker *check, model_symbol_kind kind, size_t id, model_id owner, const char *name)
{
    return checker_declare(check, (model_symbol){name, kind, (model_id)id, .owner = owner});
}

static model_names recover_names(checker *check, const table *t, model_symbol_kind kind, model_id owner,
                                 const table_named *records, uint32_t count)
{
    model_names names = {0};
    for (uint32_t i = 0; i < count; i++) {
        model_name name = {.name = table_name(t, records[i].name)};
        name.symbol = declare(check, kind, i, owner, name.name);
        ARRAY_APPEND(check->memory, &names, name);
    }
    return names;
}

static void recover_values(checker *check, const table *t)
{
    static const model_value_kind kinds[] = {[TABLE_INPUT] = MODEL_INPUT,
                                             [TABLE_PREDICATE] = MODEL_PREDICATE,
                                             [TABLE_VAR] = MODEL_VAR,
                                             [TABLE_FACING] = MODEL_FACING};
    model *chart = check->building;
    for (uint32_t i = 0; i < t->count[TABLE_ENUMS]; i++) {
        model_enum type = {.name = table_name(t, t->enums[i].name)};
        table_range members = t->enums[i].members;
        type.symbol = declare(check, SYMBOL_ENUM, i, MODEL_NONE, type.name);
        type.members =
            recover_names(check, t, SYMBOL_MEMBER, type.symbol, t->members + members.first, members.count);
        ARRAY_APPEND(check->memory, &chart->enums, type);
    }
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++) {
        const table_value *record = &t->values[i];
        model_value value = {table_name(t, record->name), .kind = kinds[record->kind],
                             .type = model_type_of(record->type)};
        value.initial = model_scalar_of(value.type, record->initial);
        declare(check, SYMBOL_VALUE, i, MODEL_NONE, value.name);
        ARRAY_APPEND(check->memory, &chart->values, value);
    }
}

static model_messages recover_messages(checker *check, const table *t, model_symbol_kind kind,
                                       const table_message *records, uint32_t count)
{
    model_messages messages = {0};
    for (uint32_t i = 0; i < count; i++) {
        model_message message = {table_name(t, records[i].name), .has_buffer = records[i].buffer >= 0,
                                 .group = MODEL_NONE};
        message.buffer = message.has_buffer ? records[i].buffer : 0;
        message.symbol = declare(check, kind, i, MODEL_NONE, message.name);
        for (uint32_t j = 0; j < records[i].parameters.count; j++) {
            const table_parameter *record = &t->parameters[records[i].parameters.first + j];
            model_parameter parameter = {table_name(t, record->name), .type = model_type_of(record->type)};
            parameter.symbol = declare(check, SYMBOL_PARAMETER, j, message.symbol, parameter.name);
            ARRAY_APPEND(check->memory, &message.parameters, parameter);
        }
        ARRAY_APPEND(check->memory, &messages, message);
    }
    return messages;
}

static void recover_motions(checker *check, const table *t)
{
    for (uint32_t i = 0; i < table_motion_count(t); i++) {
        model_motion motion = {table_motion_name(t, i), .number = i, .is_blend = i >= t->count[TABLE_CLIPS]};
        if (!motion.is_blend)
            motion.clip = (model_clip){t->clips[i].length, .loops = t->clips[i].loop != TABLE_ONCE,
                                       .pingpong = t->clips[i].loop == TABLE_PINGPONG};
        declare(check, SYMBOL_MOTION, i, MODEL_NONE, motion.name);
        ARRAY_APPEND(check->memory, &check->building->motions, motion);
        ARRAY_APPEND(check->memory, &check->building->numbered_motions, i);
    }
}

static model_state_kind kind_of_state(const table *t, uint32_t number)
{
    bool has_children = number + 1 < t->count[TABLE_STATES] && t->states[number + 1].parent == number;
    if (t->states[number].kind == TABLE_FINAL)
        return MODEL_FINAL;
    return !has_children                              ? MODEL_LEAF
           : t->states[number].kind == TABLE_PARALLEL ? MODEL_PARALLEL
                                                      : MODEL_COMPOUND;
}

// Each history goes straight after its parent.
static void recover_states(checker *check, const table *t)
{
    model *chart = check->building;
    model_ids *histories = ARENA_ARRAY(check->memory, model_ids, t->count[TABLE_STATES]);
    for (uint32_t i = 0; histories && i < t->count[TABLE_HISTORIES]; i++)
        ARRAY_APPEND(check->memory, &histories[t->histories[i].parent], i);
    for (uint32_t i = 0; histories && i < t->count[TABLE_STATES] && !check->memory->failed; i++) {
        const table_state *record = &t->states[i];
        bool is_layer = record->layer != TABLE_NONE;
        model_id id = add_state(
            check, (model_state){table_name(t, record->name), .kind = kind_of_state(t, i),
                                 .parent = i ? chart->numbered_states.items[record->parent] : MODEL_NONE,
                                 .is_layer = is_layer, .layer = is_layer ? record->layer : MODEL_BASE_LAYER});
        for (size_t j = 0; j < histories[i].count && !check->memory->failed; j++) {
            const table_history *history = &t->histories[histories[i].items[j]];
            model_id added =
                add_state(check, (model_state){table_name(t, history->name), .parent = id,
                                               .kind = history->deep ? MODEL_DEEP_HISTORY : MODEL_HISTORY});
            if (added != MODEL_NONE)
                chart->states.items[added].number = histories[i].items[j];
        }
    }
}

const model *model_from_table(arena *memory, const table *decoded)
{
    const table *t = decoded;
    model *chart = ARENA_NEW(memory, model);
    if (!chart)
        return NULL;
    // Starting halted keeps it silent: a table may give two things one name, and then the first is found.
    checker check = {memory, NULL, chart, chart, .is_halted = true};
    chart->fps = t->settings->fps > INT32_MAX ? INT32_MAX : (int32_t)t->settings->fps;
    recover_values(&check, t);
    chart->events = recover_messages(&check, t, SYMBOL_EVENT, t->events, t->count[TABLE_EVENTS]);
    chart->signals = recover_messages(&check, t, SYMBOL_SIGNAL, t->signals, t->count[TABLE_SIGNALS]);
    chart->layers = recover_names(&check, t, SYMBOL_LAYER, MODEL_NONE, t->layers, t->count[TABLE_LAYERS]);
    chart->markers = recover_names(&check, t, SYMBOL_MARKER, MODEL_NONE, t->markers, t->count[TABLE_MARKERS]);
    chart->windows = recover_names(&check, t, SYMBOL_WINDOW, MODEL_NONE, t->windows, t->count[TABLE_WINDOWS]);
    chart->curves = recover_names(&check, t, SYMBOL_CURVE, MODEL_NONE, t->curves, t->count[TABLE_CURVES]);
    chart->travels = recover_names(&check, t, SYMBOL_TRAVEL, MODEL_NONE, t->travels, t->count[TABLE_TRAVELS]);
    chart->timers = recover_names(&check, t, SYMBOL_TIMER, MODEL_NONE, t->timers, t->count[TABLE_TIMERS]);
    recover_motions(&check, t);
    recover_states(&check, t);
    return memory->failed ? NULL : chart;
}
