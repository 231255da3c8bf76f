// Works backward from a condition to the line that a run should take next.
//
// For `in(casting) and meter == 0` that is the first line on a way into `casting`; or, if that line needs
// `meter >= 30`, the first on a way to some action that adds to `meter`; and so on. Where there is a choice
// the plan's seed decides, so a run keeps to one plan from move to move, and the next run tries another.
#include "analysis/trials.h"

enum { MOST_GOALS = 12, TRANSIENT = READS_VAR | READS_OTHER };

typedef struct {
    trial_runner *runner;
    const chart_shape *shape;
    uint64_t seed;
    uint32_t goals; // that have led to the present one
    planned_move move;
} planner;

// A line on a way, which enters `state`. The way goes on with the step numbered `next`.
typedef struct way_step {
    uint32_t line, state, next;
} way_step;

static uint64_t pick(const planner *p, uint64_t about, uint64_t count)
{
    return scramble(p->seed + scramble(about)) % count;
}

static bool plan_condition(planner *p, uint32_t index, bool truth, unsigned reads);

// The same for a line's guard, and for the `chance` or `score` of each state that it enters down to `state`.
static bool plan_guards(planner *p, uint32_t line, uint32_t state, unsigned reads)
{
    const table *t = p->shape->table;
    for (; state != TABLE_NONE && !p->runner->player->is_active[state]; state = t->states[state].parent)
        if (t->states[state].merit != TABLE_NONE &&
            plan_condition(p, p->shape->terms.signs[t->states[state].merit].positive, true, reads))
            return true;
    return t->transitions[line].guard != TABLE_NONE &&
           plan_condition(p, p->shape->terms.of_code[t->transitions[line].guard], true, reads);
}

// Wishes that no `when` leaves the states that are about to be entered, down to `state`.
static void wish_to_stay(planner *p, uint32_t state)
{
    const chart_shape *shape = p->shape;
    for (; state != TABLE_NONE && !p->runner->player->is_active[state]; state = parent_of(shape, state)) {
        p->runner->player->work->spent += shape->states[state].whens.count;
        FOR_EACH (chart_site, when, shape->states[state].whens)
            add_wish(p->runner, shape->terms.of_code[shape->table->transitions[when->line].guard], false);
    }
}

// Searches backward, breadth first, for a line of an active state. The vars that the way needs come first,
// since changing them leads elsewhere.
static void plan_way(planner *p, way_step goal)
{
    trial_runner *runner = p->runner;
    const table_transition *lines = p->shape->table->transitions;
    const uint64_t visit = ++runner->plan_count;
    runner->way.count = 0;
    ARRAY_APPEND(runner->memory, &runner->way, goal);
    for (uint32_t i = 0; i < runner->way.count && p->goals < MOST_GOALS; i++) {
        const way_step step = runner->way.items[i];
        const uint32_t state = step.line == TABLE_NONE ? step.state : lines[step.line].source;
        if (step.line != TABLE_NONE && runner->player->is_active[state]) {
            for (uint32_t k = i; k != TABLE_NONE; k = runner->way.items[k].next)
                if (runner->way.items[k].line != TABLE_NONE &&
                    plan_guards(p, runner->way.items[k].line, runner->way.items[k].state, READS_VAR))
                    return;
            if (plan_guards(p, step.line, step.state, TRANSIENT))
                return;
            wish_to_stay(p, step.state);
            p->move.line = step.line;
            return;
        }
        const entry_list *arrivals = &p->shape->states[state].arrivals;
        const size_t count = runner->planned_in[state] == visit ? 0 : arrivals->count;
        runner->planned_in[state] = visit;
        runner->player->work->spent += 2 + 3 * count;
        for (size_t k = 0; k < count; k++) {
            uint32_t line = arrivals->items[(k + p->seed % count) % count].line;
            if (line < p->shape->table->count[TABLE_TRANSITIONS] && (count == 1 || pick(p, line, 4)))
                ARRAY_APPEND(runner->memory, &runner->way, (way_step){line, state, i});
        }
    }
}

// Whether an action is of use for giving a leaf a value in a range.
static bool is_of_use(planner *p, chart_site site, const term *leaf, interval wanted)
{
    const table *t = p->shape->table;
    if (site.action == TABLE_NONE)
        return false;
    const table_action *action = &t->actions[site.action];
    if (action->kind == TABLE_ASSIGN) {
        const uint32_t source = p->shape->terms.of_code[action->code];
        const int64_t now = player_value(p->runner->player, leaf->operand);
        const interval next = term_at(p->shape, source)->reads & ~(unsigned)READS_VAR
                                  ? term_at(p->shape, source)->range
                                  : guess(p->runner, source);
        return now < wanted.low ? next.high > now : now > wanted.high ? next.low < now : true;
    }
    if (action->kind != TABLE_PLAY)
        return action->kind == TABLE_START && term_of_code(p->shape, action->code)->range.high > 0;
    const uint32_t motion = t->plays[action->target].motion;
    p->runner->player->work->spent += p->shape->motions[motion].search_cost;
    if (leaf->operation == OP_PLAYING)
        return motion == leaf->operand || list_has(&p->shape->clips[motion], leaf->operand);
    return shape_motion_has(p->shape, motion, window_asked(t, leaf).window, true);
}

// Heads for one of the actions, and returns whether any is of use. What is playing only needs time.
static bool plan_action(planner *p, const site_list *sites, const term *leaf, interval wanted)
{
    const size_t first = sites->count ? (size_t)pick(p, leaf->operand, sites->count) : 0;
    const chart_site *found = NULL;
    for (size_t i = 0; i < sites->count; i++) {
        const chart_site *site = &sites->items[(first + i) % sites->count];
        bool is_playing = leaf->reads == READS_DURING && p->runner->player->is_active[site->state];
        if ((found && !is_playing) || !is_of_use(p, *site, leaf, wanted))
            continue;
        if (is_playing)
            return p->move.is_brief = true;
        found = site;
    }
    if (found && found->block == IN_EXIT && p->runner->player->is_active[found->state])
        p->move.line = any_line(p->runner);
    else if (found)
        plan_way(p, (way_step){found->line, found->state, TABLE_NONE});
    return found;
}

// A condition that is not made of others. Where nothing is to be done about it, time may do it.
static void plan_atom(planner *p, const term *node, bool truth)
{
    const chart_shape *shape = p->shape;
    const uint32_t layers = shape->table->count[TABLE_LAYERS];
    leaf_list vars = {0}, states = {0};
    terms_list_leaves(&shape->terms, node, READS_VAR, &vars);
    terms_list_leaves(&shape->terms, node, READS_IN, &states);
    p->goals++;
    if (vars.count) {
        const term *var = vars.items[pick(p, node->size, vars.count)];
        interval wanted = node == var                                           ? only(truth)
                          : term_at(shape, node->arguments[0]) != var || !truth ? var->range
                                                                                : node->bounds;
        plan_action(p, &shape->value_writes[var->operand], var, wanted);
    } else if (node->operation == OP_IN ? truth : states.count) {
        // One that is worked out from several states may need any of them that is not active yet.
        size_t next = (size_t)pick(p, node->size, states.count);
        for (size_t left = states.count; left && p->runner->player->is_active[states.items[next]->operand];
             left--)
            next = (next + 1) % states.count;
        plan_way(p, (way_step){TABLE_NONE, states.items[next]->operand, TABLE_NONE});
    } else if (node->operation == OP_RUNNING && truth) {
        plan_action(p, &shape->timer_starts[node->operand], node, only(truth));
    } else if (truth && (node->reads == READS_DURING || node->operation == OP_PLAYING)) {
        for (uint32_t i = 0; i < layers; i++)
            if (plan_action(p, &shape->layer_writes[(i + p->seed % layers) % layers], node, only(truth)))
                return;
    } else if (node->operation == OP_IN || node->operation == OP_PLAYING) {
        p->move.line = any_line(p->runner);
    }
}

// Returns false if a condition lacks nothing of what has these READS_ flags.
static bool plan_condition(planner *p, uint32_t index, bool truth, unsigned reads)
{
    const term *node = term_at(p->shape, index);
    const uint32_t *parts = node->arguments;
    if (!(node->reads & reads) || is_spent(p->runner->player->work) ||
        interval_has(guess(p->runner, index), truth))
        return false;
    const bool side = pick(p, index, 2);
    if (node->operation == OP_NOT)
        return plan_condition(p, parts[0], !truth, reads);
    if (node->operation == OP_SELECT)
        return plan_condition(p, parts[0], side, reads) || plan_condition(p, parts[2 - side], truth, reads);
    if (is_connective(node))
        return plan_condition(p, parts[side], truth, reads) ||
               ((node->operation == OP_AND) == truth && plan_condition(p, parts[!side], truth, reads));
    // The game may be able to see to it.
    if (node->reads & CONTROLLED && side)
        return false;
    plan_atom(p, node, truth);
    return true;
}

planned_move plan_move(trial_runner *runner, uint32_t condition, uint32_t line, uint64_t seed)
{
    planner p = {runner, runner->shape, seed, .move = {TABLE_NONE, .is_brief = seed & 1}};
    if (condition == TABLE_NONE)
        plan_way(&p, (way_step){line, TABLE_NONE, TABLE_NONE});
    else if (!plan_condition(&p, condition, true, READS_VAR) &&
             !plan_condition(&p, condition, true, TRANSIENT))
        add_wish(runner, condition, true);
    return p.move;
}
