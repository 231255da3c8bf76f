// The rules on regions that get in each other's way: `layer-conflict`, `buffer-shared` and
// `restarts-parallel`.
#include "lint/linter.h"

// So many candidates in the earlier regions of a parallel are looked at.
enum { MOST_CANDIDATES = 64 };

static bool is_entry_play(const linter *l, const lint_write *write)
{
    return write->time == WRITES_ON_ENTRY && lint_play_of(write) && l->states[write->owner].is_reached;
}

static bool is_in_use(const linter *l, model_id line)
{
    const lint_verdict *verdict = l->lines[line].verdict;
    return l->states[transition_at(l, line)->source].is_reached &&
           (!verdict || verdict->code == CODE_SHADOWED_TRANSITION);
}

static void report_conflict(linter *l, const lint_write *earlier, const lint_write *later, model_id region)
{
    model_id other = lint_child_toward(l, state_at(l, region)->parent, earlier->owner);
    diagnostic *item =
        lint_report(l->out, CODE_LAYER_CONFLICT, later->action->span, state_at(l, later->owner)->use_span,
                    "the regions '%s' and '%s' both play on the layer '%s', so each cuts the other off",
                    lint_path(l->out, other), lint_path(l->out, region),
                    lint_name(l->out, l->chart->layers.items[later->channel].name));
    diagnostic_help(l->out->problems, item, "give each a layer of its own, by writing `layer` for `region`");
    diagnostic_relate(l->out->problems, item, earlier->action->span, "the other region plays here");
}

static void check_play(linter *l, const lint_write *play)
{
    for (model_id region = lint_region_around(l, play->owner); region != MODEL_NONE;) {
        model_id parallel = state_at(l, region)->parent;
        index_range others = lint_writes(l, play->channel, parallel + 1, region);
        for (uint32_t i = others.first; i < others.end && i < others.first + MOST_CANDIDATES; i++) {
            if (is_entry_play(l, &l->writes.items[i])) {
                report_conflict(l, &l->writes.items[i], play, region);
                return;
            }
        }
        region = lint_region_around(l, parallel);
    }
}

static void report_sharing(linter *l, model_id earlier, const model_transition *later,
                           const model_message *event)
{
    diagnostic *item =
        lint_report(l->out, CODE_BUFFER_SHARED, later->span, later->use_span,
                    "two regions take the buffered event '%s', so either can use it up for the other",
                    lint_name(l->out, event->name));
    diagnostic_help(l->out->problems, item, "take it in one region and `raise` another event from there");
    diagnostic_relate(l->out->problems, item, transition_at(l, earlier)->span,
                      "the other region takes it here");
    diagnostic_relate(l->out->problems, item, event->span, "it has a buffer");
}

static void check_taking(linter *l, const model_transition *transition, size_t index)
{
    const model_message *event = &l->chart->events.items[transition->events.items[index]];
    for (model_id region = lint_region_around(l, transition->source);
         event->has_buffer && region != MODEL_NONE;) {
        model_id parallel = state_at(l, region)->parent;
        index_range others = lint_listeners(l, lint_cause(l, transition, index), parallel + 1, region);
        for (uint32_t i = others.first; i < others.end && i < others.first + MOST_CANDIDATES; i++) {
            if (is_in_use(l, l->listeners.items[i].line)) {
                report_sharing(l, l->listeners.items[i].line, transition, event);
                return;
            }
        }
        region = lint_region_around(l, parallel);
    }
}

static bool holds_targets(const linter *l, model_id region, const model_transition *transition)
{
    for (size_t i = 0; i < transition->targets.count; i++)
        if (!is_within(l, region, transition->targets.items[i]))
            return false;
    return true;
}

static void check_restart(linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    model_id region = lint_region_around(l, transition->source);
    while (region != MODEL_NONE && !holds_targets(l, region, transition))
        region = lint_region_around(l, state_at(l, region)->parent);
    model_id parallel = region == MODEL_NONE ? MODEL_NONE : state_at(l, region)->parent;
    if (parallel == MODEL_NONE || state_at(l, parallel)->children.count < 2 || !lint_exits(l, line, parallel))
        return;
    diagnostic *item =
        lint_report(l->out, CODE_RESTARTS_PARALLEL, transition->span, transition->use_span,
                    "this leaves the region '%s', and so restarts the other regions of '%s' too",
                    lint_path(l->out, region), lint_path(l->out, parallel));
    diagnostic_help(l->out->problems, item, "%s",
                    transition->reenters && transition->targets.items[0] != region
                        ? "remove `reenter`: a target inside the region is entered anew without it"
                        : "target a state inside the region");
}

void lint_regions(linter *l)
{
    for (size_t i = 0; i < l->writes.count; i++)
        if (is_entry_play(l, &l->writes.items[i]))
            check_play(l, &l->writes.items[i]);
    for (model_id line = 0; line < l->start; line++) {
        const model_transition *transition = transition_at(l, line);
        for (size_t i = 0; i < transition->events.count && is_in_use(l, line); i++)
            check_taking(l, transition, i);
        if (transition->targets.count && may_fire(l, line))
            check_restart(l, line);
    }
}
