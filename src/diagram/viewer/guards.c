// Describes each guard as a tree of terms, which the page evaluates one by one to say why it is false.
//
// A term names the runtime's own instructions, so the page has no arithmetic of its own. Terms come after
// their operands, and one that a `let` shares is written once.
#include "diagram/viewer/describer.h"

#include "diagram/label.h"
#include "model/cells.h"

#include <inttypes.h>

typedef struct term_writer {
    describer *d;
    const model_transition *transition;
    name_map numbers; // by the term's address
    uint32_t count;
} term_writer;

static void add_query(describer *d, const char *query, const char *name)
{
    add_string(d, ",\"query\":", query);
    add_string(d, ",\"name\":", name);
}

static void add_leaf(describer *d, const model_expression *leaf)
{
    const model *chart = d->chart;
    switch (leaf->operation) {
    case MODEL_CONSTANT:
        buffer_format(&d->json, ",\"cell\":\"%" PRId64 "\"", model_cell_of(leaf->type, leaf->constant));
        break;
    case MODEL_VALUE:
        add_query(d, "get", chart->values.items[leaf->id].name);
        break;
    case MODEL_PARAMETER:
        buffer_format(&d->json, ",\"parameter\":%u", leaf->id);
        break;
    case MODEL_IN:
    case MODEL_ELAPSED:
        add_string(d, ",\"query\":", leaf->operation == MODEL_IN ? "in" : "elapsed");
        buffer_format(&d->json, ",\"state\":%u", chart->states.items[leaf->id].number);
        break;
    case MODEL_PLAYING:
        add_query(d, "playing", chart->motions.items[leaf->id].name);
        break;
    case MODEL_DURING:
    case MODEL_DURING_ON:
        add_query(d, "during", chart->windows.items[leaf->id].name);
        if (leaf->operation == MODEL_DURING_ON)
            add_string(d, ",\"layer\":", chart->layers.items[leaf->layer].name);
        break;
    case MODEL_RUNNING:
        add_query(d, "running", chart->timers.items[leaf->id].name);
        break;
    default:
        add_query(d,
                  leaf->operation == MODEL_FINISHED   ? "finished"
                  : leaf->operation == MODEL_PROGRESS ? "progress"
                                                      : "remaining",
                  chart->layers.items[leaf->id].name);
    }
}

static void add_operation(describer *d, const model_expression *term, const uint32_t *operands)
{
    model_operation operation = term->operation;
    if (operation == MODEL_AND || operation == MODEL_OR || operation == MODEL_NOT)
        add_string(d, ",\"logic\":", operation == MODEL_AND ? "and" : operation == MODEL_OR ? "or" : "not");
    buffer_add(&d->json, ",\"operands\":[");
    // The instruction for `2 * 1s` takes the duration first.
    bool swaps = model_is_chain(term) && model_starts_reversed(term);
    for (size_t i = 0; i < term->operand_count; i++)
        buffer_format(&d->json, i ? ",%u" : "%u", operands[swaps && i < 2 ? 1 - i : i]);
    buffer_add(&d->json, "],\"opcodes\":[");
    model_type_kind kind = model_operand_of(term, 0)->type.kind;
    if (!model_is_chain(term))
        buffer_format(&d->json, "%d", (int)model_opcode_of(operation, kind, kind));
    for (size_t i = 1; model_is_chain(term) && i < term->operand_count; i++)
        buffer_format(&d->json, i > 1 ? ",%d" : "%d", (int)model_joining_opcode(term, i));
    buffer_add(&d->json, "]");
}

static void add_words(term_writer *w, const model_expression *term)
{
    describer *d = w->d;
    model_expression spelt_out = *term;
    spelt_out.is_substituted = false;
    add_string(d, "\"text\":", label_term(d->memory, d->chart, w->transition, &spelt_out));
    if (term->is_substituted)
        add_string(d, ",\"alias\":", label_term(d->memory, d->chart, w->transition, term));
    bool is_enum = term->type.kind == MODEL_ENUM;
    add_string(d, ",\"type\":", is_enum ? "enum" : model_type_name(d->chart, term->type));
    if (is_enum)
        buffer_format(&d->json, ",\"enumeration\":%u", term->type.enumeration);
}

static uint32_t add_term(term_writer *w, const model_expression *term)
{
    describer *d = w->d;
    buffer address = {.memory = d->memory};
    buffer_format(&address, "%p", (const void *)term);
    uint32_t number = name_map_find(&w->numbers, 0, buffer_text(&address));
    uint32_t *operands = ARENA_ARRAY(d->memory, uint32_t, term->operand_count + 1);
    if (number != NAME_MISSING || !operands)
        return number;
    for (size_t i = 0; i < term->operand_count; i++)
        operands[i] = add_term(w, model_operand_of(term, i));
    start_element(d, w->count, "{");
    add_words(w, term);
    if (term->operand_count)
        add_operation(d, term, operands);
    else
        add_leaf(d, term);
    buffer_add(&d->json, "}");
    name_map_set(d->memory, &w->numbers, 0, buffer_text(&address), w->count);
    return w->count++;
}

static void add_enums(describer *d)
{
    buffer_add(&d->json, ",\"enums\":[");
    for (size_t i = 0; i < d->chart->enums.count; i++) {
        const model_names *members = &d->chart->enums.items[i].members;
        start_element(d, i, "[");
        for (size_t member = 0; member < members->count; member++)
            add_string(d, member ? "," : "", members->items[member].name);
        buffer_add(&d->json, "]");
    }
    buffer_add(&d->json, "]");
}

const uint32_t *describe_guards(describer *d)
{
    uint32_t *guards = ARENA_ARRAY(d->memory, uint32_t, d->chart->transitions.count);
    term_writer w = {.d = d};
    add_enums(d);
    buffer_add(&d->json, ",\"terms\":[");
    for (size_t i = 0; guards && i < d->chart->transitions.count; i++) {
        w.transition = &d->chart->transitions.items[i];
        if (w.transition->guard)
            guards[i] = add_term(&w, w.transition->guard);
    }
    buffer_add(&d->json, "]");
    return guards;
}
