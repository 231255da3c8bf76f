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
static int64_t repeats_of(interval wait)
{
    return wait.high <= 0 ? 0 : lesser((STANCE_MILLISECOND - 1) / greater(wait.low, 1), UNBOUNDED);
}

static int64_t repeats_in_actions(const inquiry *q, table_range actions)
{
    int64_t count = 0;
    FOR_RANGE (table_action, action, q->shape.table->actions, actions) {
        if (action->kind == TABLE_START)
            count += repeats_of(term_of_code(&q->shape, action->code)->range);
        if (action->kind == TABLE_ASSIGN && q->survey.wait_values & value_bit(action->target))
            count += UNBOUNDED;
    }
    return count;
}

// Returns how many of its deadlines can be ahead.
static int64_t bound_state(inquiry *q, uint32_t state)
{
    const table *t = q->shape.table;
    const index_list *lines = &q->shape.states[state].lines, *waits = &q->survey.waits[state];
    const uint32_t region = region_of(&q->survey, state);
    int64_t *most = &q->loops.most_instants[region];
    int64_t deadlines = (int64_t)waits->count;
    q->loops.is_uncounted[region] |= lines->count || waits->count || q->survey.outer_waits[state] ||
                                     t->states[state].entry.count || t->states[state].exit.count ||
                                     t->states[state].kind == TABLE_FINAL;
    *most += repeats_in_actions(q, t->states[state].entry) + repeats_in_actions(q, t->states[state].exit);
    *most += q->survey.outer_waits[state] ? UNBOUNDED : 0;
    FOR_INDEXES (index, *lines) {
        const table_transition *line = &t->transitions[index];
        *most += repeats_in_actions(q, line->actions);
        *most += line->trigger == TABLE_AFTER ? repeats_of(term_of_code(&q->shape, line->delay)->range) : 0;
        deadlines += table_has_delay(line->trigger);
    }
    FOR_INDEXES (index, *waits) {
        const term *wait = term_at(&q->shape, index);
        *most += repeats_of(wait->arity ? term_at(&q->shape, wait->arguments[0])->range : wait->bounds);
    }
    return deadlines;
}

// A layer's clip may come to several edges before anything that a search counts.
static void bound_layer(inquiry *q, uint32_t index)
{
    int64_t repeats = 0, edges = 0;
    FOR_INDEXES (number, q->survey.layers[index].plays) {
        const play_facts *play = &q->survey.plays[number];
        const table_play *options = &q->shape.table->plays[number];
        bool is_moved = play->can_reverse || options->from_kind || options->sync ||
                        q->shape.motions[options->motion].can_change;
        repeats = greater(repeats, is_moved ? UNBOUNDED : repeats_of((interval){play->least_wait, FOREVER}));
        edges = greater(edges, play->most_edges);
    }
    q->loops.is_uncounted[item_of(&q->survey, ITEM_LAYER, index)] = q->shape.layer_writes[index].count;
    q->loops.most_instants[item_of(&q->survey, ITEM_LAYER, index)] = repeats;
    q->loops.instants += edges;
    q->loops.steps += edges;
}

void loops_start(inquiry *q)
{
    const table *t = q->shape.table;
    const uint32_t items = q->survey.first_item[ITEM_KINDS];
    loop_proof *loops = &q->loops;
    *loops = (loop_proof){.is_uncounted = ARENA_ARRAY(q->memory, bool, items),
                          .counts = ARENA_ARRAY(q->memory, bool, items),
                          .most_instants = ARENA_ARRAY(q->memory, int64_t, items)};
    int64_t *deadlines = ARENA_ARRAY(q->memory, int64_t, t->count[TABLE_STATES]);
    int64_t *idle_lines = ARENA_ARRAY(q->memory, int64_t, t->count[TABLE_STATES]);
    if (q->memory->failed || !proof_start(q, loop_claim(q), q->memory,
                                          (search_goal){GOAL_LOOP, TABLE_NONE, loops->counts,
                                                        loops->is_uncounted, loops->most_instants, false}))
        return;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        deadlines[i] = bound_state(q, i);
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        idle_lines[t->transitions[i].source] += q->survey.is_idle[i];
    loops->idle_lines = shape_most_at_once(&q->shape, idle_lines, 0);
    loops->instants =
        shape_most_at_once(&q->shape, deadlines, 0) + t->count[TABLE_TIMERS] + q->survey.varying_waits;
    for (uint32_t i = 0; i < t->count[TABLE_LAYERS]; i++)
        bound_layer(q, i);
    int64_t sum = loops->instants;
    for (uint32_t i = 0; i < items; i++)
        sum += loops->most_instants[i];
    if (sum > LOOP_LIMIT)
        return;
    // The bounds are low enough as they are, so no burst needs a search.
    loops->instants = sum;
    memset(loops->most_instants, 0, items * sizeof *loops->most_instants);
}

// Whether a region's lines hear an event that another region raises, which is still to be counted.
static bool waits_for_raiser(inquiry *q, uint32_t region)
{
    for (uint32_t event = 0; event < q->shape.table->count[TABLE_EVENTS]; event++) {
        const site_list *raises = &q->shape.raises[event];
        q->work.spent += 1 + 4 * raises->count;
        FOR_EACH (chart_site, raise, *raises)
            if (q->loops.is_uncounted[region_of(&q->survey, raise->state)] &&
                !shape_holds(&q->shape, region, raise->state) &&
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
        if (!q->loops.is_uncounted[item])
            continue;
        if (!waits_for_raiser(q, i < layers ? region_of(&q->survey, q->shape.layer_writes[i].items->state)
                                            : item))
            return item;
        first = first == TABLE_NONE ? item : first;
    }
    return first;
}

// Each idle line can run before the first of the other steps, and after each.
int64_t loops_most_steps(const loop_proof *loops)
{
    return loops->steps + loops->idle_lines * (loops->steps + 1);
}

// A proof counts only what must be tracked with its part. Whatever else it comes to track is left for later,
// and so needs far less detail now.
static void choose_counted(inquiry *q, proof *current)
{
    loop_proof *loops = &q->loops;
    effort closing = {q->work.spent, UINT64_MAX};
    current->precision[current->goal.index] = TRACKED;
    current->goal.has_bursts = false;
    precision_close(&q->survey, &(search_goal){GOAL_LOOP, .counts = loops->is_uncounted}, current->precision,
                    &closing);
    q->work.spent = closing.spent + 4 * (uint64_t)q->survey.first_item[ITEM_KINDS];
    for (uint32_t i = 0; i < q->survey.first_item[ITEM_KINDS]; i++) {
        loops->counts[i] = current->precision[i] && loops->is_uncounted[i];
        current->goal.has_bursts |= loops->is_uncounted[i] && loops->most_instants[i];
    }
}

static void begin_count(inquiry *q)
{
    loop_proof *loops = &q->loops;
    proof *current = loop_claim(q);
    current->goal.index = next_part(q);
    current->doublings = 0;
    if (loops_most_steps(loops) > LOOP_LIMIT || loops->instants > LOOP_LIMIT || q->survey.has_wild_wait)
        current->status = PROOF_STUCK;
    else if (current->goal.index == TABLE_NONE)
        current->status = PROOF_HOLDS;
    else
        choose_counted(q, current);
}

// The proof's events stay tracked, which costs a later part nothing unless that needs the same regions, and
// then saves finding each again.
static void end_count(inquiry *q)
{
    loop_proof *loops = &q->loops;
    proof *done = loop_claim(q);
    int64_t bound = 0;
    for (uint32_t i = 0; i < q->survey.first_item[ITEM_KINDS]; i++) {
        bound += loops->counts[i] ? loops->most_instants[i] : 0;
        loops->is_uncounted[i] &= !loops->counts[i];
        done->precision[i] = done->precision[i] && kind_of_item(&q->survey, i) == ITEM_EVENT ? TRACKED : FREE;
    }
    const int64_t paths = 1 + (done->hears_raises ? loops->raises : 0);
    loops->steps += paths * done->most.of[COUNT_STEPS];
    loops->raises += paths * done->most.of[COUNT_RAISES];
    loops->instants += lesser(bound, done->most.of[COUNT_INSTANTS]);
    done->goal.index = TABLE_NONE;
    done->status = PROOF_OPEN;
}

void loops_continue(inquiry *q)
{
    proof *current = loop_claim(q);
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
