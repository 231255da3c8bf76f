// Writes a chart as a Mermaid state diagram.
//
// Mermaid puts a state into the last block that mentions it. So a block names its initial states before it
// declares them, and transitions and classes stand outside all blocks. Regions are dashed blocks side by
// side: with `--` between them, Mermaid 11 fails to lay out an arrow that ends at a block inside one.
#include "base/utf8.h"
#include "diagram/diagram.h"
#include "diagram/label.h"

#include <string.h>

static bool is_word_byte(char c)
{
    return (unsigned char)c >= 0x80 || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

// Labels are Markdown and HTML too, so only what is known to be harmless stays as it is.
static bool is_harmless(const char *text, size_t at)
{
    // Mermaid takes any line that holds `direction LR` for that statement.
    const size_t length = strlen("direction");
    if (at + 1 >= length && ascii_starts_alike(text + at + 1 - length, "direction"))
        return false;
    bool is_first = at == 0 || text[at - 1] == '\n';
    if (text[at] == '_')
        return !is_first && is_word_byte(text[at - 1]) && is_word_byte(text[at + 1]);
    return is_word_byte(text[at]) || strchr(is_first ? "/" : " ,/()=?", text[at]);
}

static void add_text(buffer *out, const char *text)
{
    for (size_t i = 0; text[i]; i++) {
        if (text[i] == '\n')
            buffer_add(out, "<br>");
        else if (is_harmless(text, i))
            buffer_add_char(out, text[i]);
        else
            buffer_format(out, "#%d;", text[i]);
    }
}

static void start_line(buffer *out, uint32_t depth)
{
    buffer_add_repeated(out, ' ', 2 * ((size_t)depth + 1));
}

static bool lies_inside(const model *chart, model_id id, const model_ids *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        if (!model_holds(chart, id, targets->items[i]))
            return false;
    return targets->count > 0;
}

static bool leads_inside(const model *chart, model_id id)
{
    const model_ids *transitions = &chart->states.items[id].transitions;
    for (size_t i = 0; i < transitions->count; i++) {
        const model_ids *targets = &chart->transitions.items[transitions->items[i]].targets;
        if (lies_inside(chart, id, targets))
            return true;
    }
    return false;
}

static void add_declaration(buffer *out, const model *chart, model_id id)
{
    const model_state *state = &chart->states.items[id];
    start_line(out, state->depth);
    buffer_add(out, "state \"");
    add_text(out, model_is_history(state) ? label_history(state) : label_name(out->memory, state->name));
    if (*label_kind(state))
        buffer_format(out, " (%s)", label_kind(state));
    buffer_format(out, "\" as s%u%s\n", id, state->children.count ? " {" : "");
}

static void add_details(buffer *out, buffer *classes, const model *chart, model_id id)
{
    const model_state *state = &chart->states.items[id];
    const char *details = label_details(out->memory, chart, id);
    if (!*details)
        return;
    // A block cannot have a description, so a box inside it holds the text.
    bool is_block = state->children.count > 0;
    start_line(out, state->depth + is_block);
    buffer_format(out, is_block ? "details%u : " : "s%u : ", id);
    add_text(out, details);
    buffer_add_char(out, '\n');
    if (is_block)
        buffer_format(classes, "  class details%u plain\n", id);
}

static void add_marks(buffer *out, buffer *classes, const model *chart, model_id id)
{
    const model_state *state = &chart->states.items[id];
    model_ids entered = label_entered_first(out->memory, chart, id);
    for (size_t i = 0; i < entered.count; i++) {
        start_line(out, state->depth + 1);
        buffer_format(out, "[*] --> s%u\n", entered.items[i]);
    }
    for (size_t i = 0; state->kind == MODEL_PARALLEL && i < state->children.count; i++)
        buffer_format(classes, "  class s%u dashed\n", state->children.items[i]);
    if (!leads_inside(chart, id))
        return;
    buffer_format(classes, "  class any%u dashed\n", id);
    start_line(out, state->depth + 1);
    buffer_format(out, "state \"any\" as any%u\n", id);
}

static void add_state(buffer *out, buffer *classes, const model *chart, model_id id)
{
    const model_state *state = &chart->states.items[id];
    add_declaration(out, chart, id);
    add_details(out, classes, chart, id);
    if (state->kind == MODEL_FINAL) {
        start_line(out, state->depth);
        buffer_format(out, "s%u --> [*]\n", id);
    }
    if (!state->children.count)
        return;
    add_marks(out, classes, chart, id);
    for (size_t i = 0; i < state->histories.count; i++)
        add_declaration(out, chart, state->histories.items[i]);
    for (size_t i = 0; i < state->children.count; i++)
        add_state(out, classes, chart, state->children.items[i]);
    start_line(out, state->depth);
    buffer_add(out, "}\n");
}

static void add_arrows(buffer *out, const model *chart, model_id from, const model_ids *targets,
                       const char *label)
{
    bool is_inward = lies_inside(chart, from, targets);
    for (size_t i = 0; i < targets->count; i++) {
        buffer_format(out, "  %s%u --> s%u : ", is_inward ? "any" : "s", from, targets->items[i]);
        add_text(out, label);
        buffer_add_char(out, '\n');
    }
}

void diagram_mermaid(buffer *out, const model *chart)
{
    buffer_add(out, "stateDiagram-v2\n  classDef dashed stroke-dasharray:5 4\n");
    buffer_add(out, "  classDef plain fill:none,stroke:none\n");
    buffer classes = {.memory = out->memory};
    add_state(out, &classes, chart, MODEL_ROOT);
    buffer_add(out, buffer_text(&classes));
    for (model_id id = 0; id < chart->states.count; id++) {
        const model_state *state = &chart->states.items[id];
        if (model_is_history(state) && state->initial_is_written)
            add_arrows(out, chart, id, &state->initial, "default");
    }
    const char *const *labels = label_transitions(out->memory, chart);
    for (model_id id = 0; labels && id < chart->transitions.count; id++)
        add_arrows(out, chart, chart->transitions.items[id].source, &chart->transitions.items[id].targets,
                   labels[id]);
}
