// Closes a precision, so that a region which is not tracked can do little to what is: it can raise events,
// win over other lines, take a line that leaves it, and assign vars when a timer is due.
#include "verify/abstraction.h"

typedef struct {
    const chart_survey *survey;
    const search_goal *goal;
    uint8_t *levels;
    effort *work;
    bool has_grown;
} closure;

static void track_state(closure *c, uint32_t state)
{
    for (; state != TABLE_NONE && !c->levels[state = region_of(c->survey, state)];
         state = c->survey->table->states[state].parent) {
        c->levels[state] = TRACKED;
        c->has_grown = true;
    }
}

static void track_sites(closure *c, const site_list *sites)
{
    const table *t = c->survey->table;
    c->work->spent += sites->count;
    FOR_EACH (chart_site, site, *sites)
        if (site->block != IN_LINE || site->action == TABLE_NONE ||
            t->actions[site->action].kind != TABLE_ASSIGN ||
            !may_run_untracked(c->goal, &t->transitions[site->line]))
            track_state(c, site->state);
}

static void track_writers(closure *c, uint32_t index)
{
    const term *node = term_at(c->survey->shape, index);
    c->work->spent++;
    if (node->operation == OP_VALUE)
        track_sites(c, &c->survey->shape->value_writes[node->operand]);
    for (uint32_t i = 0; i < node->arity && node->reads & READS_VAR; i++)
        track_writers(c, node->arguments[i]);
}

static void close_terms(closure *c)
{
    const chart_survey *survey = c->survey;
    for (uint32_t i = 0; i < survey->shape->terms.all.count && !is_spent(c->work); i++) {
        const term *node = term_at(survey->shape, i);
        if (!c->levels[item_of(survey, ITEM_TERM, i)])
            continue;
        if (is_wait(node))
            track_state(c, node->operand);
        else if (node->operation == OP_RUNNING)
            track_sites(c, &survey->shape->timer_starts[node->operand]);
        else
            track_writers(c, i);
    }
}

static void close_layers_and_events(closure *c)
{
    const chart_survey *survey = c->survey;
    for (uint32_t i = 0; i < survey->table->count[TABLE_LAYERS]; i++)
        if (c->levels[item_of(survey, ITEM_LAYER, i)])
            track_sites(c, &survey->shape->layer_writes[i]);
    for (uint32_t i = 0; i < survey->table->count[TABLE_EVENTS]; i++) {
        if (c->levels[item_of(survey, ITEM_EVENT, i)] < TIMED)
            continue;
        track_sites(c, &survey->shape->clears[i]);
        track_sites(c, &survey->shape->event_listeners[i]);
    }
}

// The machine lets a region that is not tracked take a line that leaves it, but only one at a time. A `when`
// needs its targets, to know whether it holds.
static void close_line(closure *c, uint32_t index)
{
    const chart_survey *survey = c->survey;
    const table *t = survey->table;
    uint32_t region = region_of_line(survey, index), outer = region_left_for(survey, index);
    if (outer != region && c->levels[outer])
        track_state(c, survey->shape->states[region].has_parallel ? region : t->states[region].parent);
    if (t->transitions[index].trigger == TABLE_WHEN && c->levels[region] &&
        survey->shape->exits[index].can_hold)
        FOR_TARGETS (t, index, target)
            track_state(c, target);
}

void precision_close(const chart_survey *survey, const search_goal *goal, uint8_t *levels, effort *work)
{
    const table *t = survey->table;
    closure c = {survey, goal, levels, work, true};
    levels[0] = TRACKED;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++)
        if (levels[i])
            track_state(&c, t->states[i].parent);
    close_terms(&c);
    close_layers_and_events(&c);
    while (c.has_grown && !is_spent(work)) {
        c.has_grown = false;
        work->spent += 2 * (t->count[TABLE_TRANSITIONS] + t->count[TABLE_STATES]);
        for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS] && !is_spent(work); i++)
            close_line(&c, i);
        for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
            uint32_t parent = t->states[i].parent;
            // The steps of all the states in one branch of a parallel are counted together.
            if ((is_counted(goal, region_of(survey, i)) && levels[survey->shape->states[i].region]) ||
                (survey->shape->states[parent].can_complete && levels[region_of(survey, parent)]))
                track_state(&c, i);
        }
    }
}
