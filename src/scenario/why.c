// Finds the reasons for each event's fate, and for the ways into a state.
#include "scenario/why.h"

#include "base/number.h"
#include "runtime/instance/group.h"

enum { WAY_LIMIT = 8 };

// In the text of a miss, the reason follows this.
#define WHEN ", when "

static uint32_t line_number(const model_transition *line)
{
    return span_position(line->span).line;
}

static void index_lines(explainer *why)
{
    arena *memory = why->hero->memory;
    const model *chart = why->hero->chart->model;
    why->chart = why->hero->chart;
    why->first_lines.count = why->event_lines.count = 0;
    while (why->first_lines.count < chart->events.count && ARRAY_PUSH(memory, &why->first_lines))
        continue;
    while (why->misses.count < chart->transitions.count &&
           ARRAY_APPEND(memory, &why->misses, (buffer){.memory = memory}))
        continue;
    for (model_id line = (model_id)chart->transitions.count; line-- && !memory->failed;) {
        const model_ids *events = &chart->transitions.items[line].events;
        buffer_truncate(&why->misses.items[line], 0);
        for (size_t i = 0; i < events->count; i++) {
            uint32_t *first = &why->first_lines.items[events->items[i]];
            if (ARRAY_APPEND(memory, &why->event_lines, (event_line){line, *first}))
                *first = (uint32_t)why->event_lines.count;
        }
    }
}

static bool is_selected(const moment *now, model_id line)
{
    for (uint32_t i = 0; i < now->seen->selected_count; i++)
        if (now->live->work.selected[i]->index == line)
            return true;
    return false;
}

// Of the lines that take the event, the one whose state is nearest to this line's.
static void add_winner(buffer *out, const moment *now, const model_transition *loser)
{
    const model *chart = now->hero->chart->model;
    const model_transition *winner = loser;
    model_id nearest = MODEL_ROOT;
    for (uint32_t i = now->seen->selected_count; i--;) {
        const model_transition *taken = &chart->transitions.items[now->live->work.selected[i]->index];
        model_id shared = model_common_ancestor(chart, taken->source, loser->source);
        winner = shared >= nearest ? taken : winner;
        nearest = shared >= nearest ? shared : nearest;
    }
    buffer_format(out, "%s won (line %u)",
                  model_holds(chart, loser->source, winner->source) ? "a line of a state inside it"
                                                                    : "an earlier line",
                  (unsigned)line_number(winner));
}

static void add_reason_for_miss(buffer *out, const moment *now, const model_transition *line)
{
    if (now->live->record->flags & RECORD_DONE)
        buffer_add(out, "the chart is done");
    else if (!state_is_active(now, line->source))
        add_inactivity(out, now, line->source);
    else if (add_false_terms(out, now, line))
        return;
    else if (now->seen->selected_count)
        add_winner(out, now, line);
    else
        buffer_add(out, "its guard turns true only after this moment");
}

static void keep_reason(explainer *why, model_id line, const char *text)
{
    if (why->is_traced && ARRAY_APPEND(why->hero->memory, &why->reasons,
                                       (waiting_reason){why->fates_seen, line, why->texts.length}))
        buffer_add_bytes(&why->texts, text, strlen(text) + 1);
}

// An event that is taken gets no reasons for the states that are not active, which are most.
static void explain_lines(explainer *why, const moment *now, bool are_active)
{
    const model *chart = why->chart->model;
    const sighting *seen = now->seen;
    for (uint32_t next = why->first_lines.items[seen->event]; next;) {
        event_line entry = why->event_lines.items[next - 1];
        const model_transition *line = &chart->transitions.items[entry.line];
        buffer *miss = &why->misses.items[entry.line];
        next = entry.next;
        if (state_is_active(now, line->source) != are_active)
            continue;
        buffer_truncate(miss, 0);
        if (is_selected(now, entry.line))
            continue;
        buffer_add_name(miss, chart->events.items[seen->event].name);
        buffer_format(miss, " %s at %s" WHEN,
                      seen->report_kind == STANCE_REPORT_EXPIRED ? "expired"
                      : seen->report_kind == STANCE_REPORT_HELD  ? "was held"
                      : seen->report_kind == STANCE_REPORT_TAKEN ? "was taken"
                                                                 : "was ignored",
                      number_duration(now->live->now).text);
        size_t start = miss->length;
        add_reason_for_miss(miss, now, line);
        if (are_active || seen->report_kind != STANCE_REPORT_TAKEN)
            keep_reason(why, entry.line, buffer_text(miss) + start);
    }
}

// A `clear` comes in the middle of a transition, where no guard means anything.
static void note_discard(explainer *why, const moment *now)
{
    for (uint32_t next = why->first_lines.items[now->seen->event]; next;) {
        event_line entry = why->event_lines.items[next - 1];
        buffer *miss = &why->misses.items[entry.line];
        buffer_truncate(miss, 0);
        buffer_add_name(miss, why->chart->model->events.items[now->seen->event].name);
        buffer_format(miss, " was discarded at %s", number_duration(now->live->now).text);
        next = entry.next;
    }
}

static void explain_fate(group_observer *self, stance_group *group, const sighting *seen)
{
    explainer *why = (explainer *)self;
    arena *memory = why->hero->memory;
    if (seen->what == SEEN_REPLACED || seen->what == SEEN_RELOAD)
        why->chart = NULL;
    if (seen->what != SEEN_EVENT)
        return;
    if (why->fates_heard == why->fates_seen) {
        why->fates_seen = why->fates_heard = why->reasons_heard = why->reasons.count = 0;
        buffer_truncate(&why->texts, 0);
    }
    why->fates_seen++;
    if (!why->chart)
        index_lines(why);
    if (memory->failed)
        return;
    arena scratch = arena_like(memory);
    moment now = {why->hero, &scratch, seen, &group->context};
    if (seen->report_kind == STANCE_REPORT_DISCARDED) {
        note_discard(why, &now);
    } else {
        explain_lines(why, &now, true);
        explain_lines(why, &now, false);
    }
    memory->failed |= scratch.failed;
    arena_free(&scratch);
}

void why_follow(explainer *why, observer *hero, bool is_traced)
{
    stance_group *group = hero->instance.group;
    why->hero = hero;
    why->is_traced = is_traced;
    why->chart = NULL;
    why->texts.memory = hero->memory;
    why->fates_heard = why->fates_seen;
    why->observer = (group_observer){group->observers, explain_fate};
    group->observers = &why->observer;
}

static const char *cause_of_discard(explainer *why, tracer *trace, const stance_report *report)
{
    const scenario_chart *chart = why->hero->chart;
    if (!report->previous)
        return "a 'clear' dropped it, or the chart is done";
    if (report->previous == report->id)
        return "a newer one took its place";
    buffer *text = &trace->reason;
    buffer_truncate(text, 0);
    buffer_add_name(text, chart->model->events
                              .items[stance_chart_find(chart->loaded, STANCE_ITEM_EVENT, report->previous)]
                              .name);
    buffer_add(text, ", of the same group, took its place");
    return buffer_text(text);
}

void why_trace(explainer *why, tracer *trace, const stance_report *report)
{
    if (!why->hero || why->hero->memory->failed)
        return;
    const model *chart = why->hero->chart->model;
    bool has_source = chart->states.items[MODEL_ROOT].span.source != NULL;
    why->fates_heard++;
    if (why->is_traced && report->kind == STANCE_REPORT_DISCARDED)
        trace_reason(trace, report, NULL, cause_of_discard(why, trace, report));
    else if (why->is_traced && has_source && !why->first_lines.items[report->index])
        trace_reason(trace, report, NULL, "no line of the chart is for this event");
    for (; why->reasons_heard < why->reasons.count; why->reasons_heard++) {
        const waiting_reason *reason = &why->reasons.items[why->reasons_heard];
        if (reason->fate != why->fates_heard)
            return;
        trace_reason(trace, report, &chart->transitions.items[reason->line],
                     why->texts.bytes + reason->text_at);
    }
}

// ---- The ways into a state ----

static void add_wait_for_timer(buffer *out, const moment *now, model_id line)
{
    stance_instance hero = now->hero->instance;
    size_t count = stance_timers(hero, NULL, 0, sizeof(stance_timer));
    stance_timer *timers = ARENA_ARRAY(now->scratch, stance_timer, count + 1);
    stance_timers(hero, timers, timers ? count : 0, sizeof *timers);
    for (size_t i = 0; timers && i < count; i++) {
        if (timers[i].transition_index == line) {
            buffer_format(out, "it is due in %s", number_duration(timers[i].left).text);
            return;
        }
    }
    buffer_add(out, "its moment has passed");
}

// Whether a `when` does nothing even if it is true, since its targets are inside its state and active.
static bool has_arrived(const moment *now, const model_transition *line)
{
    const model *chart = now->hero->chart->model;
    for (size_t i = 0; i < line->targets.count; i++) {
        model_id id = line->targets.items[i];
        const model_state *target = &chart->states.items[id];
        if (!model_holds(chart, line->source, id) ||
            !state_is_active(now, model_is_history(target) ? target->parent : id))
            return false;
    }
    return true;
}

// For a `when` that is true.
static void add_wait_for_tick(buffer *out, const moment *now, model_id line)
{
    const model *chart = now->hero->chart->model;
    const model_ids *own = &chart->states.items[chart->transitions.items[line].source].transitions;
    for (size_t i = 0; own->items[i] != line; i++) {
        const model_transition *earlier = &chart->transitions.items[own->items[i]];
        if (earlier->trigger == MODEL_WHEN && observe_value(now->hero, earlier->guard).integer) {
            buffer_format(out, "an earlier line %s (line %u)",
                          has_arrived(now, earlier) ? "holds, and hides it" : "is true too, and goes first",
                          (unsigned)line_number(earlier));
            return;
        }
    }
    buffer_add(out, has_arrived(now, &chart->transitions.items[line])
                        ? "it holds: its target is active already, so it enters nothing"
                        : "it is true now, but no tick has seen that");
}

static void add_wait(buffer *out, const moment *now, model_id id)
{
    const model *chart = now->hero->chart->model;
    const model_transition *line = &chart->transitions.items[id];
    for (size_t i = 0; i < line->events.count; i++) {
        buffer_add(out, i ? " or " : "it waits for ");
        buffer_add_name(out, chart->events.items[line->events.items[i]].name);
    }
    if (line->trigger == MODEL_ON_MARKER) {
        buffer_add(out, "it waits for the marker ");
        buffer_add_name(out, chart->markers.items[line->marker].name);
    } else if (line->trigger == MODEL_ON_DONE) {
        buffer_add(out, "it waits for its state to complete");
    } else if (line->trigger == MODEL_WHEN) {
        add_wait_for_tick(out, now, id);
    }
}

static const char *describe_way(const explainer *why, const moment *now, model_id id)
{
    const model_transition *line = &now->hero->chart->model->transitions.items[id];
    buffer text = {.memory = now->scratch}, terms = {.memory = now->scratch};
    if (stance_done(now->hero->instance)) {
        buffer_add(&text, "the chart is done");
    } else if (!state_is_active(now, line->source)) {
        add_inactivity(&text, now, line->source);
    } else if (line->trigger == MODEL_AFTER || line->trigger == MODEL_EVERY) {
        add_wait_for_timer(&text, now, id);
        if (add_false_terms(&terms, now, line))
            buffer_format(&text, "; %s", buffer_text(&terms));
    } else if (!add_false_terms(&text, now, line)) {
        add_wait(&text, now, id);
    }
    const char *miss = why->chart ? buffer_text(&why->misses.items[id]) : "", *reason = strstr(miss, WHEN);
    if (reason && strcmp(reason + strlen(WHEN), buffer_text(&text)) == 0)
        buffer_format(&text, "; %.*s for that reason", (int)(reason - miss), miss);
    else if (*miss)
        buffer_format(&text, "; %s", miss);
    return buffer_text(&text);
}

// A state that has lost to a sibling's `chance` or `score` is kept back by no line.
static void relate_pick(const moment *now, diagnostics *problems, diagnostic *item, model_id state)
{
    const model_state *states = now->hero->chart->model->states.items;
    while (!state_is_active(now, states[state].parent))
        state = states[state].parent;
    const model_state *child = &states[state], *parent = &states[child->parent];
    const char *word = model_pick_word(now->hero->chart->model, state);
    if (*word)
        diagnostic_relate(problems, item, child->span,
                          "%s picks a child by %s only as it is entered, and is not in %s", parent->name,
                          word, child->name);
}

// The lines of active states come first.
static void relate_ways_into(const explainer *why, const moment *now, diagnostics *problems, diagnostic *item,
                             model_id state)
{
    const model *chart = now->hero->chart->model;
    const model_state *wanted = &chart->states.items[state];
    size_t count = 0;
    relate_pick(now, problems, item, state);
    for (int pass = 0; pass < 2; pass++) {
        for (model_id id = 0; id < chart->transitions.count; id++) {
            const model_transition *line = &chart->transitions.items[id];
            if (state_is_active(now, line->source) == !pass && line_leads_into(chart, line, state) &&
                count++ < WAY_LIMIT)
                diagnostic_relate(problems, item, line->span, "a way into %s: %s", wanted->name,
                                  describe_way(why, now, id));
        }
    }
    if (!count)
        diagnostic_relate(problems, item, wanted->span, "no line leads into %s", wanted->name);
    else if (count > WAY_LIMIT)
        diagnostic_relate(problems, item, wanted->span, "%zu more of the chart's lines lead here",
                          count - WAY_LIMIT);
}

void why_relate_ways_in(explainer *why, diagnostics *problems, diagnostic *item,
                        const model_expression *condition)
{
    enum { STATE_LIMIT = 4 };
    if (!item || !why->hero || why->hero->memory->failed)
        return;
    arena scratch = arena_like(why->hero->memory);
    moment now = {.hero = why->hero, .scratch = &scratch};
    model_ids states = {0};
    if (why->hero->chart->model->states.items[MODEL_ROOT].span.source && state_is_active(&now, MODEL_ROOT))
        find_missing_states(&states, &now, condition);
    for (size_t i = 0; i < states.count && i < STATE_LIMIT; i++)
        relate_ways_into(why, &now, problems, item, states.items[i]);
    why->hero->memory->failed |= scratch.failed;
    arena_free(&scratch);
}
