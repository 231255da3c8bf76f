// Writes a random chart: its declarations, then its states with their lines.
#include "support/random_plan.h"

#include <stdlib.h>

enum {
    TEXT_KEY = 3,
    STATES_KEY = 1000,
    LINES_KEY = 10,
    TOGGLE_KEY = 5,
    PICK_KEY = 6,
    LINE_EDIT_PERCENT = 8,
    STATES_PER_CLAIM = 12
};

static void start_line(const chart_writer *writer, int state)
{
    for (; state != PLAN_NONE; state = writer->plan->states[state].parent)
        fputs("  ", writer->out);
}

// Writes a line of the current state.
static void write_line(chart_writer *writer, uint64_t place, const char *text)
{
    start_line(writer, writer->state);
    write_phrase_in(writer, place, text);
    fputc('\n', writer->out);
}

static void write_transition(chart_writer *writer, uint64_t parameters, const char *trigger)
{
    start_line(writer, writer->state);
    write_phrase_in(writer, IN_DELAY, trigger);
    write_phrase_in(writer, IN_GUARD | parameters, "$guard");
    bool has_target = random_chance(&writer->random, 80);
    write_phrase_in(writer, IN_ACTION | parameters,
                    has_target ? " -> $reenter$targets$block\n" : " { $actions }\n");
}

// Ends a `when` line that has its guard.
static void write_when_target(chart_writer *writer, int target)
{
    fputs(" -> ", writer->out);
    write_path(writer, target);
    write_phrase_in(writer, IN_ACTION, "$block\n");
}

static void write_priority_list(chart_writer *writer)
{
    for (int count = 1 + random_below(&writer->random, 3); count > 0; count--) {
        start_line(writer, writer->state);
        write_phrase(writer, "when $bool -> $reenter");
        if (random_chance(&writer->random, 25))
            write_targets_inside(writer, writer->state, true);
        else
            write_path(writer, plan_pick_child(writer->plan, &writer->random, writer->state));
        write_phrase_in(writer, IN_ACTION, "$block\n");
    }
}

// The first two children of a state swap on one condition.
static void write_toggle(chart_writer *writer, const chart_writer *parent)
{
    int first = plan_next_child(writer->plan, parent->state, PLAN_NONE);
    int second = plan_next_child(writer->plan, parent->state, first);
    if (second == PLAN_NONE || writer->state > second)
        return;
    chart_writer condition = writer_for(parent, TOGGLE_KEY);
    start_line(writer, writer->state);
    write_phrase(&condition, writer->state == first ? "when $bool" : "when not ($bool)");
    write_when_target(writer, writer->state == first ? second : first);
}

// Leads to a later sibling of the state or of an ancestor, so that no chain of such lines comes back.
static void write_forward_when(chart_writer *writer)
{
    const chart_plan *plan = writer->plan;
    int from = writer->state;
    if (plan->states[from].parent != PLAN_ROOT && random_chance(&writer->random, 25))
        from = plan->states[from].parent;
    const plan_state *parent = &plan->states[plan->states[from].parent];
    int target = plan_next_child(plan, plan->states[from].parent, from);
    if (target == PLAN_NONE || parent->kind == PLAN_PARALLEL || parent->when_style != WHEN_FORWARD)
        return;
    start_line(writer, writer->state);
    write_phrase_in(writer, IN_GUARD, "when $bool");
    write_when_target(writer, target);
}

static void write_steady_whens(chart_writer *writer, const chart_writer *parent)
{
    const plan_state *state = &writer->plan->states[writer->state];
    bool has_children = plan_next_child(writer->plan, writer->state, PLAN_NONE) != PLAN_NONE;
    if (has_children && state->when_style == WHEN_PRIORITY && random_chance(&writer->random, 70))
        write_priority_list(writer);
    if (!parent)
        return;
    const plan_state *outer = &writer->plan->states[parent->state];
    if (outer->kind != PLAN_PARALLEL && outer->when_style == WHEN_TOGGLE)
        write_toggle(writer, parent);
    if (random_chance(&writer->random, 60))
        write_forward_when(writer);
}

typedef enum { LINE_PLAIN, LINE_TRIGGER, LINE_TRIGGER_WITH_PARAMETERS } line_form;

typedef struct line_kind {
    int weight;
    unsigned needs;
    line_form form;
    const char *text;
    const char *ending; // written as actions
} line_kind;

static const line_kind line_kinds[] = {
    {40, 0, LINE_TRIGGER, "on $events", ""},
    {8, RANDOM_NUMBERS | RANDOM_VARS, LINE_TRIGGER_WITH_PARAMETERS, "on hit", ""},
    {4, RANDOM_NUMBERS | RANDOM_VARS | RANDOM_SHORTHAND, LINE_TRIGGER_WITH_PARAMETERS, "on graze, hit", ""},
    {14, RANDOM_TIMERS, LINE_TRIGGER, "after $delay", ""},
    {5, RANDOM_TIMERS, LINE_TRIGGER, "every $period", ""},
    {5, RANDOM_CLIPS, LINE_PLAIN, "on marker $heard_marker$guard", " { emit pong }"},
    {5, RANDOM_CLIPS | RANDOM_VARS, LINE_PLAIN, "on marker $heard_marker if fuel > 0 -> $targets",
     " { fuel -= 1 }"},
    {6, RANDOM_CLIPS | RANDOM_RECKLESS, LINE_TRIGGER, "on marker $heard_marker", ""},
    {3, RANDOM_CLIPS | RANDOM_ELAPSED, LINE_PLAIN,
     "on marker $heard_marker if elapsed > 0ms -> $outer_target", "$block"},
    {6, 0, LINE_PLAIN, "entry ", "{ $actions }"},
    {3, 0, LINE_PLAIN, "entry ", "$action"},
    {7, 0, LINE_PLAIN, "exit ", "{ $actions }"},
    {6, RANDOM_WHEN | RANDOM_ELAPSED, LINE_PLAIN, "when $timeout$also -> $outer_target", "$block"},
    {8, RANDOM_WHEN | RANDOM_CLIPS, LINE_PLAIN, "when $ended$also -> $outer_target", "; entry $play_here"},
    {8, RANDOM_WHEN | RANDOM_VARS, LINE_PLAIN, "when ($bool) and fuel > 0 -> $reenter$targets",
     " { fuel -= 1; $action }"},
    {3, RANDOM_WHEN | RANDOM_RECKLESS, LINE_PLAIN, "when $bool -> $targets", "$block"},
    {8, RANDOM_WATCHERS, LINE_PLAIN, "when $bool", " { $actions }"},
    {4, RANDOM_WHEN | RANDOM_COOLDOWNS, LINE_PLAIN, "when not running(t1)$also -> $outer_target",
     "; entry start t1 $duration_constant"},
    {3, RANDOM_TEMPLATES, LINE_PLAIN, "use react($event, $bool, $outer_target)", ""},
    {3, RANDOM_TEMPLATES | RANDOM_TIMERS, LINE_PLAIN, "use wait($duration_constant + 50ms, $outer_target)",
     ""},
    {3, RANDOM_TEMPLATES | RANDOM_CLIPS, LINE_PLAIN, "use strike($motion, $outer_target)", ""},
};

static void write_any_line(chart_writer *writer)
{
    const line_kind *kind = line_kinds;
    int total = 0;
    for (const line_kind *it = line_kinds; it < line_kinds + sizeof line_kinds / sizeof *line_kinds; it++) {
        if (writer_has(writer, it->needs) && random_below(&writer->random, total += it->weight) < it->weight)
            kind = it;
    }
    if (kind->form != LINE_PLAIN) {
        write_transition(writer, kind->form == LINE_TRIGGER ? 0 : MAY_READ_PARAMETERS, kind->text);
        return;
    }
    start_line(writer, writer->state);
    write_phrase_in(writer, IN_GUARD, kind->text);
    write_phrase_in(writer, IN_ACTION, kind->ending);
    fputc('\n', writer->out);
}

// The lines that depend on what kind of state this is.
static void write_fitting_lines(chart_writer *writer)
{
    bool is_leaf = plan_next_child(writer->plan, writer->state, PLAN_NONE) == PLAN_NONE;
    bool is_layer = writer->plan->states[writer->state].kind == PLAN_LAYER;
    if (!is_leaf && random_chance(&writer->random, 25)) {
        start_line(writer, writer->state);
        fputs("initial ", writer->out);
        write_targets_inside(writer, writer->state, true);
        fputc('\n', writer->out);
    }
    if (is_layer && writer_has(writer, RANDOM_FADES) && random_chance(&writer->random, 50))
        write_line(writer, IN_GUARD, "weight $axis$weight_fade");
    if (writer_has(writer, RANDOM_CLIPS) && random_chance(&writer->random, is_leaf ? 65 : 15))
        write_line(writer, IN_ACTION, "entry $play_here");
    if (!is_leaf && writer_has(writer, RANDOM_FINAL))
        write_line(writer, IN_GUARD, "$on_done");
    if (writer->state == PLAN_ROOT && (writer->allowed & (RANDOM_VARS | RANDOM_RAISE)))
        write_line(writer, 0, "on refuel { fuel = 3 }");
}

// Siblings agree on whether they are picked, and how.
static void write_merit(chart_writer *writer, const chart_writer *parent)
{
    chart_writer siblings = writer_for(parent, PICK_KEY);
    bool is_region = writer->plan->states[parent->state].kind == PLAN_PARALLEL;
    if (!is_region && random_chance(&siblings.random, 35) && random_chance(&writer->random, 80))
        write_line(writer, IN_ACTION, random_chance(&siblings.random, 50) ? "chance $merit" : "score $merit");
}

static void write_lines(const chart_writer *state, const chart_writer *parent)
{
    chart_writer writer = writer_for(state, 0);
    write_fitting_lines(&writer);
    if (parent && writer_has(state, RANDOM_PICKS))
        write_merit(&writer, parent);
    writer = writer_for(state, 1);
    if (writer_has(state, RANDOM_WHEN))
        write_steady_whens(&writer, parent);
    writer = writer_for(state, 2);
    int count = random_below(&writer.random, 3) + (state->state != PLAN_ROOT);
    for (int i = 0; i <= count; i++) {
        // An edit drops some lines, and sometimes adds the last.
        chart_writer line = writer_for(state, LINES_KEY + (uint64_t)i);
        if (writer_is_edited(&line, LINE_EDIT_PERCENT) == (i == count))
            write_any_line(&line);
    }
}

static void write_history(const chart_writer *history, const chart_writer *parent)
{
    chart_writer writer = writer_for(history, 0);
    writer.state = parent->state;
    start_line(&writer, writer.state);
    fprintf(writer.out, "%shistory %s", random_chance(&writer.random, 50) ? "deep " : "",
            writer.plan->states[history->state].name);
    if (random_chance(&writer.random, 40)) {
        fputs(" -> ", writer.out);
        write_targets_inside(&writer, writer.state, false);
    }
    fputc('\n', writer.out);
}

static const char *keyword_of(const chart_plan *plan, int index)
{
    static const char *const keywords[] = {"state", "layer", "parallel", "final"};
    const plan_state *state = &plan->states[index];
    if (index == PLAN_ROOT)
        return state->kind == PLAN_PARALLEL ? "parallel chart" : "chart";
    bool is_region = state->kind == PLAN_STATE && plan->states[state->parent].kind == PLAN_PARALLEL;
    return is_region ? "region" : keywords[state->kind];
}

static void write_state(const chart_writer *chart, const chart_writer *parent, int index)
{
    const chart_plan *plan = chart->plan;
    chart_writer writer = writer_for(chart, STATES_KEY + (uint64_t)index);
    writer.state = index;
    if (parent && plan->states[index].kind == PLAN_HISTORY) {
        write_history(&writer, parent);
        return;
    }
    start_line(&writer, plan->states[index].parent);
    fprintf(writer.out, "%s %s {\n", keyword_of(plan, index), plan->states[index].name);
    // A state's lines may follow its children, which matters for the order of timers.
    bool lines_first = random_chance(&writer.random, 80);
    if (lines_first)
        write_lines(&writer, parent);
    for (int child = index + 1; child < plan->count; child++) {
        if (plan->states[child].parent == index && plan->states[child].kind != PLAN_REMOVED)
            write_state(chart, &writer, child);
    }
    if (!lines_first)
        write_lines(&writer, parent);
    start_line(&writer, plan->states[index].parent);
    fputs("}\n", writer.out);
}

static void write_values(chart_writer *writer)
{
    write_phrase(writer, "input a: bool\ninput b: bool = true\npredicate p\n"
                         "signal ping, pong, tell(truth: bool)\nevent e0$buffer, e1$buffer, e2");
    write_phrase(writer, writer_has(writer, RANDOM_GROUPS) ? " buffer 200ms group presses\n" : "$buffer\n");
    if (writer_has(writer, RANDOM_COOLDOWNS))
        fputs(writer_is_edited(writer, 30) ? "timer t1, t0\n" : "timer t0, t1\n", writer->out);
    if (writer_has(writer, RANDOM_ARITHMETIC))
        write_phrase(writer, "const LIMIT = 7 / 2 + 1\n");
    if (writer->allowed & (RANDOM_VARS | RANDOM_RAISE))
        write_phrase(writer, "event refuel\nvar fuel: int = 3\n");
    if (writer_has(writer, RANDOM_VARS)) {
        write_phrase(writer, "var flag: bool\n");
        write_phrase_in(writer, MAY_QUERY | MAY_ASK_LAYERS, "let ready = $bool\n");
    }
    if (!writer_has(writer, RANDOM_NUMBERS))
        return;
    fputs(writer_is_edited(writer, 30) ? "enum tool { staff, sword, bow }\n"
                                       : "enum tool { sword, bow, staff }\n",
          writer->out);
    write_phrase(writer, "input x: float = $float_constant\ninput y: float\ninput n: int\n"
                         "input span: duration = 100ms\ninput held: tool\n"
                         "signal report(whole: int, part: float, time: duration, what: tool)\n");
    if (!writer_has(writer, RANDOM_VARS))
        return;
    write_phrase_in(
        writer, MAY_QUERY,
        "var count: int = $int_constant\nvar amount: float = $float_constant\nvar charge: duration\n"
        "var last: tool = $member\nlet effort = $float\nevent hit(power: int, force: float)$buffer\n");
    if (writer_has(writer, RANDOM_SHORTHAND))
        write_phrase(writer, "event graze(force: float, deep: bool, power: int)$buffer\n");
    bool is_float = random_chance(&writer->random, 50) != writer_is_edited(writer, 40);
    fprintf(writer->out, "var spare: %s\n", is_float ? "float" : "int");
}

static void write_templates(chart_writer *writer)
{
    write_phrase(writer,
                 "template react(cause, condition, next) { on cause if condition -> next { emit ping } }\n"
                 "template wait(time, next) { after time -> next; use react(e2, a or b, next) }\n");
    if (writer_has(writer, RANDOM_SHORTHAND))
        write_phrase(writer, "template announce(truth) { emit tell(truth); if truth { emit ping } }\n");
    if (writer_has(writer, RANDOM_CLIPS))
        write_phrase(writer, "template strike(motion, next) {\n  entry play motion\n"
                             "  on $event if during($window) -> next\n  when $ended -> next\n}\n");
}

static void write_chart(const chart_writer *chart)
{
    chart_writer writer = writer_for(chart, 0);
    write_values(&writer);
    if (writer_has(chart, RANDOM_CLIPS))
        write_motions(chart);
    writer = writer_for(chart, 1);
    if (writer_has(chart, RANDOM_TEMPLATES))
        write_templates(&writer);
    int claims = 1 + random_below(&writer.random, 2) + chart->options->size / STATES_PER_CLAIM;
    for (; writer_has(chart, RANDOM_NEVER) && claims > 0; claims--)
        write_phrase_in(&writer, IN_GUARD, "never $claim\n");
    fputc('\n', chart->out);
    write_state(chart, NULL, PLAN_ROOT);
}

char *random_chart(const random_options *options)
{
    chart_plan plan;
    plan_states(&plan, options);
    char *text = NULL;
    size_t size = 0;
    chart_writer chart = {.out = open_memstream(&text, &size),
                          .plan = &plan,
                          .options = options,
                          .random = random_stream(options->seed, TEXT_KEY),
                          .allowed = options->features,
                          .state = PLAN_ROOT};
    if (!chart.out)
        abort();
    write_chart(&chart);
    if (fclose(chart.out) != 0)
        abort();
    return text;
}
