// Grows a slice until nothing outside it can affect what is inside.
#include "verify/slice.h"

// Timers without effect are left out only in a chart with few of them, since each may count as a step.
enum { IDLE_TIMER_LIMIT = 100, PASS_COST = 3 };

bool slice_start(chart_slice *slice, arena *memory, const chart_shape *shape)
{
    const table *t = shape->table;
    const uint32_t *count = t->count, causes = count[TABLE_EVENTS] + count[TABLE_MARKERS];
    *slice = (chart_slice){.shape = shape};
    const struct {
        bool **flags;
        uint32_t count;
    } arrays[] = {{&slice->nevers, count[TABLE_NEVERS]},
                  {&slice->regions, count[TABLE_STATES]},
                  {&slice->values, count[TABLE_VALUES]},
                  {&slice->parameters, count[TABLE_PARAMETERS]},
                  {&slice->actions, count[TABLE_ACTIONS]},
                  {&slice->timers, count[TABLE_TRANSITIONS]},
                  {&slice->thresholds, count[TABLE_THRESHOLDS]},
                  {&slice->entries, count[TABLE_STATES]},
                  {&slice->causes, causes},
                  {&slice->contested, causes},
                  {&slice->layers, count[TABLE_LAYERS]},
                  {&slice->ends, count[TABLE_LAYERS]},
                  {&slice->phases, count[TABLE_LAYERS]},
                  {&slice->windows, count[TABLE_WINDOWS]},
                  {&slice->asked, table_motion_count(t)},
                  {&slice->noticed, table_motion_count(t)},
                  {&slice->marked, table_motion_count(t)},
                  {&slice->choosing, table_motion_count(t)}};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i].flags = ARENA_ARRAY(memory, bool, arrays[i].count);
    if (!memory->failed)
        slice_add_state(slice, 0);
    return !memory->failed;
}

static void add_if(chart_slice *slice, bool *flag, bool matters)
{
    slice->has_grown |= matters && !*flag;
    *flag |= matters;
}

static void add(chart_slice *slice, bool *flag)
{
    add_if(slice, flag, true);
}

void slice_add_state(chart_slice *slice, uint32_t state)
{
    for (; state != TABLE_NONE && !slice_has_state(slice, state); slice->region_count++) {
        uint32_t region = slice->shape->states[state].region;
        add(slice, &slice->regions[region]);
        state = slice->shape->table->states[region].parent;
    }
}

// `event` is the one whose parameters the code can read, if any.
static void add_reads(chart_slice *slice, uint32_t code, uint32_t event)
{
    const table *t = slice->shape->table;
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++) {
        uint32_t item = t->code[code].operand;
        switch (t->code[code].opcode) {
        case OP_VALUE:
            add(slice, &slice->values[item]);
            break;
        case OP_PARAMETER:
            add(slice, &slice->parameters[t->events[event].parameters.first + item]);
            break;
        case OP_IN:
            slice_add_state(slice, item);
            break;
        case OP_FINISHED:
        case OP_PROGRESS:
            add(slice, &slice->layers[item]);
            add(slice, t->code[code].opcode == OP_FINISHED ? &slice->ends[item] : &slice->phases[item]);
            break;
        case OP_PLAYING:
            add(slice, &slice->asked[item]);
            break;
        case OP_DURING:
            add(slice, &slice->windows[item]);
            break;
        case OP_REACHED:
            add(slice, &slice->thresholds[slice->shape->first_alike[item]]);
            add(slice, &slice->has_thresholds);
            break;
        case OP_ELAPSED:
            add(slice, &slice->entries[item]);
            break;
        default:
            break;
        }
    }
}

void slice_add_never(chart_slice *slice, uint32_t never)
{
    add(slice, &slice->nevers[never]);
    add_reads(slice, slice->shape->table->nevers[never].code, TABLE_NONE);
}

static bool visit_play(chart_slice *slice, const table_play *play, uint32_t event)
{
    const index_list *clips = &slice->shape->motions[play->motion].clips;
    add_if(slice, &slice->layers[play->layer], slice->noticed[play->motion]);
    if (!slice->layers[play->layer])
        return false;
    for (size_t i = 0; i < clips->count && !slice->choosing[play->motion]; i++)
        add_if(slice, &slice->choosing[play->motion], slice->asked[clips->items[i]]);
    if (slice_times(slice, play->layer, play->motion)) {
        add(slice, &slice->choosing[play->motion]);
        add_reads(slice, play->from, event);
        add_reads(slice, play->speed, event);
        add_reads(slice, play->pace, event);
    }
    return true;
}

// Where the branches end that an `if` chooses between.
static uint32_t branches_end(const table *t, uint32_t index)
{
    uint32_t last = index + t->actions[index].target;
    return last + 1 + (last > index && t->actions[last].kind == TABLE_SKIP ? t->actions[last].target : 0);
}

// Returns whether any of the actions matters. They are read backward, so an `if` comes after its branches.
static bool visit_actions(chart_slice *slice, table_range actions, uint32_t state, uint32_t event)
{
    const table *t = slice->shape->table;
    uint32_t next_that_matters = TABLE_NONE;
    for (uint32_t i = actions.first + actions.count; i-- > actions.first;) {
        const table_action *action = &t->actions[i];
        uint32_t kind = action->kind, target = action->target;
        bool matters = kind == TABLE_ASSIGN   ? slice->values[target]
                       : kind == TABLE_RAISE  ? slice->causes[target] || slice_has_state(slice, state)
                       : kind == TABLE_PLAY   ? visit_play(slice, &t->plays[target], event)
                       : kind == TABLE_STOP   ? slice->layers[target]
                       : kind == TABLE_UNLESS ? next_that_matters < branches_end(t, i)
                                              : false;
        if (!matters)
            continue;
        next_that_matters = i;
        add(slice, &slice->actions[i]);
        slice_add_state(slice, state);
        if (kind != TABLE_STOP)
            add_reads(slice, action->code, event);
    }
    return next_that_matters != TABLE_NONE;
}

// A transition that leaves its region can lose to one in any region beside it, so all of those matter.
static void visit_escape(chart_slice *slice, uint32_t source, const exit_span *span)
{
    const chart_shape *shape = slice->shape;
    uint32_t outer = span->domain == TABLE_NONE ? span->first : span->domain;
    if (!shape_holds(shape, outer, source) || !slice_has_state(slice, outer))
        return;
    for (uint32_t region = shape->states[source].region; region > outer;) {
        uint32_t parallel = shape->table->states[region].parent;
        for (uint32_t other = parallel + 1; other < shape->states[parallel].end;
             other = shape->states[other].end)
            slice_add_state(slice, other);
        region = shape->states[parallel].region;
    }
}

static void visit_causes(chart_slice *slice, const table_transition *transition)
{
    const table *t = slice->shape->table;
    bool is_event = transition->trigger == TABLE_ON_EVENT;
    for (uint32_t i = 0; i < transition->causes.count; i++) {
        uint32_t cause = listed(t, transition->causes, i) + (is_event ? 0 : t->count[TABLE_EVENTS]);
        if (slice->contested[cause])
            slice_add_state(slice, transition->source);
        if (!slice_has_state(slice, transition->source))
            continue;
        add(slice, &slice->causes[cause]);
        add_if(slice, &slice->contested[cause],
               slice->shape->states[transition->source].holds_parallel ||
                   (is_event && t->events[cause].buffer >= 0));
    }
}

static bool has_fixed_wait(const table *t, const table_transition *timer)
{
    const table_instruction *code = &t->code[timer->delay];
    return code[0].opcode == OP_CONSTANT && code[1].opcode == OP_END && t->constants[code->operand].cell > 0;
}

// Returns whether it is a timer in the slice that is left out.
static bool visit_transition(chart_slice *slice, uint32_t index, bool may_leave_out)
{
    const table *t = slice->shape->table;
    const table_transition *transition = &t->transitions[index];
    const shaped_transition *shaped = &slice->shape->transitions[index];
    uint32_t event = transition->trigger == TABLE_ON_EVENT ? listed(t, transition->causes, 0) : TABLE_NONE;
    bool has_effect =
        visit_actions(slice, transition->actions, transition->source, event) || shaped->spans.count;
    for (size_t i = 0; i < shaped->spans.count; i++)
        visit_escape(slice, transition->source, &shaped->spans.items[i]);
    visit_causes(slice, transition);
    if (!slice_has_state(slice, transition->source))
        return false;
    if (transition->trigger >= TABLE_AFTER) {
        if (!has_effect && may_leave_out && has_fixed_wait(t, transition))
            return true;
        add(slice, &slice->timers[index]);
        add_reads(slice, transition->delay, event);
    }
    add_reads(slice, transition->guard, event);
    for (uint32_t i = 0; shaped->can_hold && i < transition->targets.count; i++)
        slice_add_state(slice, target_state(t, listed(t, transition->targets, i)));
    return false;
}

static void visit_states(chart_slice *slice)
{
    const table *t = slice->shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        const table_state *state = &t->states[i];
        visit_actions(slice, state->entry, i, TABLE_NONE);
        visit_actions(slice, state->exit, i, TABLE_NONE);
        bool ends_region = state->kind == TABLE_FINAL && slice->shape->states[i].region == state->parent;
        if (ends_region || (state->layer != TABLE_NONE && slice->layers[state->layer]))
            slice_add_state(slice, i);
    }
}

static void visit_motions(chart_slice *slice)
{
    const table *t = slice->shape->table;
    for (uint32_t i = 0; i < table_motion_count(t); i++) {
        const table_blend *blend = blend_of(t, i);
        add_if(slice, &slice->noticed[i], slice->asked[i]);
        for (uint32_t k = 0; !blend && k < t->clips[i].marks.count; k++) {
            const table_mark *mark = &t->marks[t->clips[i].marks.first + k];
            bool is_heard =
                mark->is_window ? slice->windows[mark->id] : slice->causes[t->count[TABLE_EVENTS] + mark->id];
            add_if(slice, &slice->noticed[i], is_heard);
            add_if(slice, &slice->marked[i], is_heard || !mark->is_window);
        }
        for (uint32_t k = 0; blend && k < blend->nodes.count; k++) {
            uint32_t inner = t->nodes[blend->nodes.first + k].motion;
            add_if(slice, &slice->noticed[i], slice->noticed[inner]);
            add_if(slice, &slice->marked[i], slice->marked[inner]);
            add_if(slice, &slice->choosing[inner], slice->choosing[i]);
        }
        if (blend && slice->choosing[i]) {
            add_reads(slice, blend->x, TABLE_NONE);
            add_reads(slice, blend->y, TABLE_NONE);
        }
    }
}

// Even a marker that nothing takes makes the chart settle before the edges of later layers. That shows if
// something has happened at the instant already: a comparison of `elapsed`, or an earlier layer's edge.
static void visit_marker_order(chart_slice *slice)
{
    const table *t = slice->shape->table;
    uint32_t first = TABLE_NONE, last = 0;
    for (uint32_t layer = 0; layer < t->count[TABLE_LAYERS]; layer++) {
        first = slice->layers[layer] && first == TABLE_NONE ? layer : first;
        last = slice->layers[layer] ? layer : last;
    }
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS]; i++) {
        const table_play *play = &t->plays[i];
        add_if(slice, &slice->layers[play->layer],
               slice->shape->motions[play->motion].has_markers && play->layer < last &&
                   (slice->has_thresholds || play->layer > first));
    }
}

bool slice_complete(chart_slice *slice, effort *work)
{
    const table *t = slice->shape->table;
    do {
        uint32_t left_out = 0;
        slice->has_grown = false;
        visit_states(slice);
        for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
            left_out += visit_transition(slice, i, left_out < IDLE_TIMER_LIMIT);
        visit_motions(slice);
        visit_marker_order(slice);
        for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++) {
            if (!slice->values[t->facings[i].value])
                continue;
            add_reads(slice, t->facings[i].x, TABLE_NONE);
            add_reads(slice, t->facings[i].y, TABLE_NONE);
        }
        for (size_t section = 0; section < TABLE_FILES; section++)
            work->spent += (uint64_t)PASS_COST * t->count[section];
    } while (slice->has_grown && !is_spent(work));
    return !slice->has_grown;
}

uint32_t slice_unseen_steps(const chart_slice *slice)
{
    const table *t = slice->shape->table;
    uint32_t steps = 0;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        steps += t->transitions[i].trigger >= TABLE_AFTER && !slice->timers[i] &&
                 slice_has_state(slice, t->transitions[i].source);
    return steps;
}

uint64_t slice_steps_of_layers(const table *t)
{
    enum { STEPS_OF_A_LAYER = 5 }; // its last edge, its end, its first edge, a commit and a starting edge
    int64_t most_marks = 0;
    bool has_rates = t->count[TABLE_BLENDS] > 0;
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS]; i++)
        has_rates |= t->plays[i].speed != TABLE_NONE || t->plays[i].pace != TABLE_NONE;
    for (uint32_t i = 0; has_rates && i < t->count[TABLE_CLIPS]; i++)
        most_marks = greater(most_marks, t->clips[i].marks.count);
    return t->count[TABLE_PLAYS] ? t->count[TABLE_LAYERS] * (uint64_t)(STEPS_OF_A_LAYER + 2 * most_marks) : 0;
}
