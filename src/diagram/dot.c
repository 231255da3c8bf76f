// Writes a chart in Graphviz's dot language.
//
// A state with children is a cluster. An edge cannot end at a cluster, so it goes to a node inside and is
// clipped at the border; an arrow from a cluster into itself starts at an "any" node. A transition's label is
// a node too, because Graphviz lets the labels of edges cross borders and each other.
#include "diagram/diagram.h"
#include "diagram/label.h"

#include <string.h>

#define INK "\"#1f2937\""
#define QUIET_INK "\"#566072\""
#define LINE "\"#64748b\""
#define FONT "fontname=\"Arial,Helvetica,sans-serif\" fontsize=13 fontcolor=" INK
#define WORD_JOINER "&#8288;"

static const char preamble[] =
    "digraph chart {\n"
    "  graph [compound=true newrank=true nodesep=0.25 ranksep=0.24 pad=0.05 bgcolor=white labeljust=l\n"
    "         color=" LINE " " FONT "]\n"
    "  node [shape=box style=\"rounded,filled\" fillcolor=\"#e8effc\" height=0.4 margin=\"0.16,0.05\"\n"
    "        color=" LINE " " FONT "]\n"
    "  edge [color=" LINE " arrowsize=0.7]\n";

// What a cluster holds beside its states.
typedef struct contents {
    bool has_any;
    model_ids labels; // transitions
} contents;

typedef struct drawing {
    buffer *out;
    const model *chart;
    const char *const *labels; // by transition
    contents *contents;        // by state
    contents outside;          // of the chart's own box
} drawing;

// Graphviz reads `\N` and the like even in HTML labels, and copies what looks like an entity into its SVG.
static void add_html(buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n') {
            buffer_add(out, "<br/>");
        } else if (*text == '\\') {
            buffer_add(out, "\\\\");
        } else if (strchr("&<>\"[]", *text)) {
            buffer_format(out, "&#%d;%s", *text, *text == '&' ? WORD_JOINER : "");
        } else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            buffer_add(out, "&#65533;"); // XML has no U+FFFE or U+FFFF
            text += 2;
        } else {
            buffer_add_char(out, *text);
        }
    }
}

static bool is_cluster(const model *chart, model_id id)
{
    return chart->states.items[id].children.count > 0;
}

static bool is_region(const model *chart, const model_state *state)
{
    return state->parent != MODEL_NONE && chart->states.items[state->parent].kind == MODEL_PARALLEL;
}

// The innermost cluster that strictly holds a transition's source and targets, or the source itself if the
// transition stays inside it. MODEL_NONE is outside the chart.
static model_id home_of(const model *chart, const model_transition *transition)
{
    model_id home = transition->source;
    bool is_border = false;
    for (size_t i = 0; i < transition->targets.count; i++)
        home = model_common_ancestor(chart, home, transition->targets.items[i]);
    for (size_t i = 0; i < transition->targets.count; i++)
        is_border |= transition->targets.items[i] == home;
    return is_border ? chart->states.items[home].parent : home;
}

static void place_labels(drawing *d)
{
    for (model_id id = 0; id < d->chart->transitions.count; id++) {
        const model_transition *transition = &d->chart->transitions.items[id];
        if (!transition->targets.count)
            continue;
        model_id home = home_of(d->chart, transition);
        contents *place = home == MODEL_NONE ? &d->outside : &d->contents[home];
        place->has_any |= home == transition->source;
        ARRAY_APPEND(d->out->memory, &place->labels, id);
    }
}

// Nodes and clusters

static buffer *start_line(drawing *d, uint32_t depth)
{
    buffer_add_repeated(d->out, ' ', 2 * ((size_t)depth + 1));
    return d->out;
}

static void add_state_label(drawing *d, model_id id)
{
    buffer *out = d->out;
    const model_state *state = &d->chart->states.items[id];
    const char *kind = label_kind(state), *details = label_details(out->memory, d->chart, id);
    const char *align = state->children.count ? "left" : "center";
    buffer_add(out, "label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">");
    buffer_format(out, "<tr><td align=\"%s\"><b>", align);
    add_html(out, label_name(out->memory, state->name));
    buffer_add(out, "</b>");
    if (*kind)
        buffer_format(out, "<font color=" QUIET_INK ">&#160;&#160;%s</font>", kind);
    buffer_add(out, "</td></tr>");
    if (*details) {
        buffer_format(out, "<tr><td align=\"%s\" balign=\"%s\">", align, align);
        buffer_add(out, "<font point-size=\"11\" color=" QUIET_INK ">");
        add_html(out, details);
        buffer_add(out, "</font></td></tr>");
    }
    buffer_add(out, "</table>>]\n");
}

static void add_node(drawing *d, model_id id)
{
    const model_state *state = &d->chart->states.items[id];
    buffer_format(start_line(d, state->depth), "s%u [id=s%u ", id, id);
    if (model_is_history(state)) {
        buffer_format(d->out, "shape=circle style=filled width=0.36 fixedsize=true label=\"%s\"]\n",
                      label_history(state));
        return;
    }
    buffer_add(d->out, state->kind == MODEL_FINAL ? "peripheries=2 " : "");
    buffer_add(d->out, is_region(d->chart, state) ? "style=\"rounded,filled,dashed\" " : "");
    add_state_label(d, id);
}

static void add_labels(drawing *d, const contents *place, uint32_t depth)
{
    for (size_t i = 0; i < place->labels.count; i++) {
        model_id id = place->labels.items[i];
        buffer_format(start_line(d, depth),
                      "t%u [id=t%u class=label shape=plaintext style=solid fontsize=11 width=0 height=0 "
                      "margin=\"0.03,0.02\" label=<",
                      id, id);
        add_html(d->out, d->labels[id]);
        buffer_add(d->out, ">]\n");
    }
}

static void add_marks(drawing *d, model_id id)
{
    const model_state *state = &d->chart->states.items[id];
    if (state->initial.count)
        buffer_format(start_line(d, state->depth + 1),
                      "start%u [class=start shape=point width=0.13 fillcolor=" INK "]\n", id);
    if (d->contents[id].has_any)
        buffer_format(start_line(d, state->depth + 1),
                      "any%u [class=any label=any shape=ellipse style=dashed fontsize=11 width=0.5 "
                      "height=0.28 margin=0]\n",
                      id);
}

static void add_state(drawing *d, model_id id)
{
    const model_state *state = &d->chart->states.items[id];
    if (!is_cluster(d->chart, id)) {
        add_node(d, id);
        return;
    }
    buffer_format(start_line(d, state->depth), "subgraph cluster_s%u {\n", id);
    buffer_format(start_line(d, state->depth + 1),
                  "graph [id=s%u margin=12 style=\"rounded,filled%s\" fillcolor=\"%s\" ", id,
                  is_region(d->chart, state) ? ",dashed" : "", state->depth % 2 ? "#f6f8fb" : "#ffffff");
    add_state_label(d, id);
    add_marks(d, id);
    for (size_t i = 0; i < state->histories.count; i++)
        add_node(d, state->histories.items[i]);
    // Graphviz sets unconnected clusters from right to left.
    for (size_t i = 0, count = state->children.count; i < count; i++)
        add_state(d, state->children.items[state->kind == MODEL_PARALLEL ? count - 1 - i : i]);
    add_labels(d, &d->contents[id], state->depth + 1);
    buffer_add(start_line(d, state->depth), "}\n");
}

// Edges

// Where an edge ends: at the node with this prefix and number, clipped by a cluster or MODEL_NONE.
typedef struct edge_end {
    const char *prefix;
    model_id node, cluster;
} edge_end;

static edge_end top_of(const model *chart, model_id id)
{
    model_id node = id;
    while (is_cluster(chart, node) && !chart->states.items[node].initial.count)
        node = chart->states.items[node].children.items[0];
    return (edge_end){is_cluster(chart, node) ? "start" : "s", node, is_cluster(chart, id) ? id : MODEL_NONE};
}

static edge_end bottom_of(const model *chart, model_id id)
{
    model_id node = id;
    while (is_cluster(chart, node)) {
        const model_ids *children = &chart->states.items[node].children;
        node = children->items[children->count - 1];
    }
    return (edge_end){"s", node, node == id ? MODEL_NONE : id};
}

// Leaves the list of attributes open.
static void open_edge(buffer *out, edge_end upper, edge_end lower, const char *direction)
{
    buffer_format(out, "  %s%u -> %s%u [dir=%s", upper.prefix, upper.node, lower.prefix, lower.node,
                  direction);
    if (upper.cluster != MODEL_NONE)
        buffer_format(out, " ltail=cluster_s%u", upper.cluster);
    if (lower.cluster != MODEL_NONE)
        buffer_format(out, " lhead=cluster_s%u", lower.cluster);
    // The part inside a cluster is cut away, and what is left must still be seen.
    if (upper.cluster != MODEL_NONE || lower.cluster != MODEL_NONE)
        buffer_add(out, " minlen=2");
}

static void add_initial_arrows(drawing *d, model_id id)
{
    const model_state *state = &d->chart->states.items[id];
    bool is_history = model_is_history(state);
    model_ids entered = label_entered_first(d->out->memory, d->chart, id);
    for (size_t i = 0; i < entered.count && (!is_history || state->initial_is_written); i++) {
        edge_end mark = {is_history ? "s" : "start", id, MODEL_NONE};
        open_edge(d->out, mark, top_of(d->chart, entered.items[i]), "forward");
        buffer_add(d->out,
                   is_history || state->picks != MODEL_BY_INITIAL ? " style=dashed]\n" : " weight=3]\n");
    }
}

// What is written earlier goes above the label and what is written later below, so the picture reads like
// the file.
static void add_transition(drawing *d, model_id id)
{
    const model *chart = d->chart;
    const model_transition *transition = &chart->transitions.items[id];
    edge_end label = {"t", id, MODEL_NONE};
    bool is_inward = home_of(chart, transition) == transition->source;
    model_id first = transition->targets.items[0];
    if (is_inward)
        open_edge(d->out, (edge_end){"any", transition->source, MODEL_NONE}, label, "none");
    else if (transition->source <= first || model_holds(chart, first, transition->source))
        open_edge(d->out, bottom_of(chart, transition->source), label, "none");
    else
        open_edge(d->out, label, top_of(chart, transition->source), "none");
    buffer_format(d->out, " id=t%u_0]\n", id);

    for (size_t i = 0; i < transition->targets.count; i++) {
        model_id target = transition->targets.items[i];
        if (target > transition->source)
            open_edge(d->out, label, top_of(chart, target), "forward");
        else
            open_edge(d->out, bottom_of(chart, target), label, "back");
        buffer_format(d->out, " id=t%u_%zu]\n", id, i + 1);
    }
}

void diagram_dot(buffer *out, const model *chart)
{
    drawing d = {.out = out, .chart = chart, .labels = label_transitions(out->memory, chart)};
    d.contents = ARENA_ARRAY(out->memory, contents, chart->states.count);
    if (!d.labels || !d.contents)
        return;
    place_labels(&d);
    buffer_add(out, preamble);
    add_state(&d, MODEL_ROOT);
    add_labels(&d, &d.outside, 0);
    for (model_id id = 0; id < chart->states.count; id++)
        add_initial_arrows(&d, id);
    for (model_id id = 0; id < chart->transitions.count; id++)
        if (chart->transitions.items[id].targets.count)
            add_transition(&d, id);
    buffer_add(out, "}\n");
}
