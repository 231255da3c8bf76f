// Proves that nothing loops: that no instant has more than 1,000 steps, and no millisecond more than 1,000
// instants.
//
// Each step and each instant is owed to one region or layer. Those parts are counted a few at a time, in an
// abstraction that tracks little else, and the counts are added up.
//
// Steps are counted along the paths on which no time passes. An event that an earlier part raises begins such
// a path anew, so a part that hears them has its count once for each that they can raise, and once more.
//
// Instants are counted where their deadlines are set, in a burst: a stretch of a run over which the runtime's
// count of them goes on. So the game sends no event and causes no step, and no wait of a millisecond ends
// that began in it.
#include "verify/inquiry.h"

enum { UNBOUNDED = 2 * LOOP_LIMIT };

// How often a wait can begin and end within a millisecond.
static uint64_t repeats_of(interval wait)
{
    return wait.high <= 0 ? 0 : (uint64_t)lesser((STANCE_MILLISECOND - 1) / greater(wait.low, 1), UNBOUNDED);
}

static uint64_t repeats_in_actions(const inquiry *q, table_range actions)
{
    uint64_t count = 0;
    for (const table_action *action = q->shape.table->actions + actions.first; actions.count--; action++) {
        if (action->kind == TABLE_START)
            count += repeats_of(term_of_code(&q->shape, action->code)->range);
        if (action->kind == TABLE_ASSIGN && q->survey.moved_waits[action->target])
            count += UNBOUNDED;
    }
    return count;
}

// What can be active at once.
typedef struct {
    uint64_t deadlines, idle_lines;
} state_load;

// Returns the load of the state itself.
static state_load bound_state(inquiry *q, uint32_t state)
{
    const table *t = q->shape.table;
    const index_list *lines = &q->shape.states[state].lines, *waits = &q->survey.waits[state];
    uint64_t *most = &q->loops.most_instants[region_of(&q->survey, state)];
    state_load load = {waits->count, 0};
    *most += repeats_in_actions(q, t->states[state].entry) + repeats_in_actions(q, t->states[state].exit);
    for (size_t i = 0; i < lines->count; i++) {
        const table_transition *line = &t->transitions[lines->items[i]];
        *most += repeats_in_actions(q, line->actions);
        *most += line->trigger == TABLE_AFTER ? repeats_of(term_of_code(&q->shape, line->delay)->range) : 0;
        load.deadlines += table_has_delay(line->trigger);
        load.idle_lines += q->survey.is_idle[lines->items[i]];
    }
    for (size_t i = 0; i < waits->count; i++) {
        const term *wait = term_at(&q->shape, waits->items[i]);
        *most += repeats_of(wait->arity ? term_at(&q->shape, wait->arguments[0])->range : wait->bounds);
    }
    return load;
}

static void bound_states(inquiry *q)
{
    const table *t = q->shape.table;
    state_load *inner = ARENA_ARRAY(q->memory, state_load, t->count[TABLE_STATES]);
    for (uint32_t i = t->count[TABLE_STATES]; inner && i-- > 0;) {
        state_load load = bound_state(q, i);
        load = (state_load){load.deadlines + inner[i].deadlines, load.idle_lines + inner[i].idle_lines};
        if (!i) {
            q->loops.running = load.deadlines + t->count[TABLE_TIMERS];
            q->loops.idle_lines = load.idle_lines;
            return;
        }
        state_load *outer = &inner[t->states[i].parent];
        bool adds = t->states[t->states[i].parent].kind == TABLE_PARALLEL;
        outer->deadlines = adds ? outer->deadlines + load.deadlines
                                : (uint64_t)greater((int64_t)outer->deadlines, (int64_t)load.deadlines);
        outer->idle_lines = adds ? outer->idle_lines + load.idle_lines
                                 : (uint64_t)greater((int64_t)outer->idle_lines, (int64_t)load.idle_lines);
    }
}

// A layer's clip may come to several edges before anything that a search counts.
static void bound_layer(inquiry *q, uint32_t index)
{
    const layer_facts *layer = &q->survey.layers[index];
    int64_t repeats = layer->has_jumps || (layer->tests.count && layer->plays.count) ? UNBOUNDED : 0,
            edges = 0;
    for (size_t i = 0; i < layer->plays.count; i++) {
        const play_facts *play = &q->survey.plays[layer->plays.items[i]];
        bool is_moved = play->can_reverse ||
                        q->shape.motions[q->shape.table->plays[layer->plays.items[i]].motion].can_change;
        repeats = greater(repeats,
                          is_moved ? UNBOUNDED : (int64_t)repeats_of((interval){play->least_wait, FOREVER}));
        edges = greater(edges, play->most_edges);
    }
    q->loops.counts_steps[item_of(&q->survey, ITEM_LAYER, index)] = q->shape.layer_writes[index].count;
    q->loops.most_instants[item_of(&q->survey, ITEM_LAYER, index)] = (uint64_t)repeats;
    q->loops.running += (uint64_t)edges + MOST_TEST_POSITIONS * layer->tests.count;
    q->loops.steps += (uint64_t)edges;
}

static bool has_lines(const inquiry *q, uint32_t state)
{
    const table_state *own = &q->shape.table->states[state];
    return q->shape.states[state].lines.count || own->entry.count || own->exit.count ||
           own->kind == TABLE_FINAL || q->survey.waits[state].count;
}

void loops_start(inquiry *q)
{
    const table *t = q->shape.table;
    const uint32_t items = q->survey.first_item[ITEM_KINDS];
    loop_proof *loops = &q->loops;
    *loops = (loop_proof){.counts_steps = ARENA_ARRAY(q->memory, bool, items),
                          .counts_instants = ARENA_ARRAY(q->memory, bool, items),
                          .most_instants = ARENA_ARRAY(q->memory, uint64_t, items)};
    if (!proof_start(q, &loops->current, q->memory,
                     (search_goal){GOAL_LOOP, TABLE_NONE, loops->counts_steps,
                                   .counts_instants = loops->counts_instants}))
        return;
    bound_states(q);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        loops->counts_steps[region_of(&q->survey, i)] |= has_lines(q, i);
    for (uint32_t i = 0; i < t->count[TABLE_LAYERS]; i++)
        bound_layer(q, i);
    uint64_t sum = loops->running;
    for (uint32_t i = 0; i < items; i++)
        sum += loops->most_instants[i];
    for (uint32_t i = 0; i < items && sum > LOOP_LIMIT; i++)
        loops->counts_instants[i] = loops->most_instants[i];
    loops->instants = sum > LOOP_LIMIT ? loops->running : sum;
}

// Whether a region's lines hear an event that another region raises, which is still to be counted.
static bool waits_for_raiser(inquiry *q, uint32_t region)
{
    for (uint32_t event = 0; event < q->shape.table->count[TABLE_EVENTS]; event++) {
        const site_list *raises = &q->shape.raises[event];
        q->work.spent += 1 + 4 * raises->count;
        for (size_t i = 0; i < raises->count; i++)
            if (q->loops.counts_steps[region_of(&q->survey, raises->items[i].state)] &&
                !shape_holds(&q->shape, region, raises->items[i].state) &&
                sites_within(&q->shape.event_listeners[event], region, q->shape.states[region].end).count)
                return true;
    }
    return false;
}

// Layers go first, since each brings the regions that play on it, and then the inner regions. But a part
// waits for its raisers if it can.
static uint32_t next_part(inquiry *q)
{
    const uint32_t layers = q->shape.table->count[TABLE_LAYERS],
                   parts = layers + q->shape.table->count[TABLE_STATES];
    uint32_t first = TABLE_NONE;
    for (uint32_t i = 0; i < parts && (first == TABLE_NONE || !is_spent(&q->work)); i++) {
        uint32_t item = i < layers ? item_of(&q->survey, ITEM_LAYER, i) : parts - 1 - i;
        if (!q->loops.counts_steps[item])
            continue;
        if (!waits_for_raiser(q, i < layers ? region_of(&q->survey, q->shape.layer_writes[i].items->state)
                                            : item))
            return item;
        first = first == TABLE_NONE ? item : first;
    }
    return first;
}

// Each idle line can run before the first of the other steps, and after each.
uint64_t loops_most_steps(const loop_proof *loops)
{
    return loops->steps + loops->idle_lines * (loops->steps + 1);
}

static void begin_count(inquiry *q)
{
    loop_proof *loops = &q->loops;
    proof *current = &loops->current;
    current->goal.index = next_part(q);
    current->doublings = 0;
    if (loops_most_steps(loops) > LOOP_LIMIT || loops->instants > LOOP_LIMIT || q->survey.has_wild_wait)
        current->status = PROOF_STUCK;
    else if (current->goal.index == TABLE_NONE)
        current->status = PROOF_HOLDS;
    else
        current->precision[current->goal.index] = TRACKED;
}

// Every part that the proof has tracked has been counted.
static void end_count(inquiry *q)
{
    loop_proof *loops = &q->loops;
    uint8_t *levels = loops->current.precision;
    effort closing = {q->work.spent, UINT64_MAX};
    uint64_t bound = 0;
    precision_close(&q->survey, &loops->current.goal, levels, &closing);
    q->work.spent = closing.spent + 4 * (uint64_t)q->survey.first_item[ITEM_KINDS];
    for (uint32_t i = 0; i < q->survey.first_item[ITEM_KINDS]; i++) {
        bound += levels[i] && loops->counts_instants[i] ? loops->most_instants[i] : 0;
        loops->counts_steps[i] &= !levels[i];
        loops->counts_instants[i] &= !levels[i];
        levels[i] = FREE;
    }
    uint64_t paths = 1 + (loops->current.hears_raises ? loops->raises : 0);
    loops->steps += paths * loops->current.most.steps;
    loops->raises += paths * loops->current.most.raises;
    loops->instants += (uint64_t)lesser((int64_t)bound, loops->current.most.instants);
    loops->current.goal.index = TABLE_NONE;
    loops->current.status = PROOF_OPEN;
}

void loops_continue(inquiry *q)
{
    proof *current = &q->loops.current;
    while (current->status == PROOF_OPEN && !is_spent(&q->work) && !q->memory->failed) {
        if (current->goal.index == TABLE_NONE) {
            begin_count(q);
            continue;
        }
        proof_continue(q, current);
        if (current->status == PROOF_HOLDS)
            end_count(q);
    }
}
