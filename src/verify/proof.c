// Decides a goal by refinement: it searches an abstraction, plays the path that this finds on the runtime,
// and if that does not get there, tracks the least that rules the path out.
#include "verify/inquiry.h"
#include "verify/witness.h"

enum { ATTEMPTS = 6, LAST_ATTEMPTS = 200, MOST_TRIED_ALONE = 24 };

// A guided search may take so much, and a few times the work of the search that found its guide.
enum { GUIDED_WORK = 8 * WORK_A_MILLISECOND, GUIDED_FACTOR = 2 };

// What tracking an item more closely may cost.
typedef enum { TIER_INPUTS, TIER_REGIONS, TIER_VARS, TIER_LAYERS, TIER_HISTORY, TIER_TIME, TIER_COUNT } tier;

enum { ALL_TIERS = (1 << TIER_COUNT) - 1 };

typedef struct {
    uint32_t item;
    uint8_t level;
    tier tier;
} upgrade;

typedef ARRAY(upgrade) upgrade_list;

typedef struct {
    const uint8_t *levels;
    search_result result;
} guided_result;

typedef struct {
    inquiry *q;
    proof *p;
    arena *memory;
    const path_guide *guide;
    uint64_t allowance;
    uint8_t *levels; // scratch
    ARRAY(guided_result) results;
    upgrade_list added; // to the proof's precision, for now
} refiner;

bool is_reached(const inquiry *q, const search_goal *goal)
{
    return goal->kind == GOAL_STATE   ? q->player.was_entered[goal->index]
           : goal->kind == GOAL_NEVER ? q->faults[goal->index].script.acts.count
                                      : loop_found(q)->script.acts.count;
}

bool follow_trail(inquiry *q, const search_goal *goal, const path_trail *trail, unsigned attempts)
{
    arena scratch = arena_like(q->memory);
    const int64_t *times = witness_times(&scratch, trail, &q->work);
    for (unsigned i = 0; times && i < attempts && !is_reached(q, goal) && !is_spent(&q->work); i++) {
        witness_play(&q->trials, &q->survey, trail, times, i);
        if (goal->kind == GOAL_LOOP)
            trial_tick(&q->trials, 2 * STANCE_MILLISECOND);
    }
    arena_close(&scratch, q->memory);
    return is_reached(q, goal);
}

static tier tier_of(const chart_survey *survey, uint32_t item, uint8_t level)
{
    item_kind kind = kind_of_item(survey, item);
    const term *node =
        kind == ITEM_TERM ? term_at(survey->shape, item - item_of(survey, ITEM_TERM, 0)) : NULL;
    bool is_value = node && is_cell(node);
    if (level >= TIMED)
        return is_value || kind == ITEM_EVENT ? TIER_HISTORY : TIER_TIME;
    if (is_value)
        return node->reads & READS_VAR ? TIER_VARS : TIER_INPUTS;
    return kind >= ITEM_STEADY_INPUTS ? TIER_HISTORY
           : kind == ITEM_EVENT       ? TIER_INPUTS
           : kind == ITEM_REGION      ? TIER_REGIONS
           : kind == ITEM_LAYER       ? TIER_LAYERS
                                      : TIER_VARS;
}

// The latest come first, as the nearest to the goal.
static upgrade_list list_upgrades(refiner *r, const path_trail *trail, size_t first)
{
    upgrade_list list = {0};
    memset(r->levels, 0, r->q->survey.first_item[ITEM_KINDS]);
    for (size_t i = trail->entries.count; i-- > first;) {
        const trail_entry *entry = &trail->entries.items[i];
        if (entry->kind != TRAIL_LOOSE || r->levels[entry->item] >> entry->range.low & 1)
            continue;
        r->levels[entry->item] |= (uint8_t)(1 << entry->range.low);
        ARRAY_APPEND(r->memory, &list,
                     (upgrade){entry->item, (uint8_t)entry->range.low,
                               tier_of(&r->q->survey, entry->item, (uint8_t)entry->range.low)});
    }
    return list;
}

static void apply(uint8_t *levels, const upgrade_list *upgrades)
{
    for (size_t i = 0; i < upgrades->count; i++)
        levels[upgrades->items[i].item] =
            (uint8_t)greater(levels[upgrades->items[i].item], upgrades->items[i].level);
}

// Searches along the guide with what has been added, unless that has been done. A path that is found is
// played if `plays` is set.
static search_result follow(refiner *r, bool plays)
{
    inquiry *q = r->q;
    const size_t items = q->survey.first_item[ITEM_KINDS];
    memcpy(r->levels, r->p->precision, items);
    apply(r->levels, &r->added);
    q->work.spent += (1 + r->results.count) * items / 16;
    for (size_t i = 0; i < r->results.count && !r->memory->failed; i++)
        if (memcmp(r->results.items[i].levels, r->levels, items) == 0)
            return r->results.items[i].result;
    effort part = {q->work.spent,
                   (uint64_t)lesser((int64_t)(q->work.spent + r->allowance), (int64_t)q->work.limit)};
    search_result result = search_for_goal(r->memory, &q->survey, r->levels, &r->p->goal, r->guide, &part);
    q->work.spent = part.spent;
    q->states += result.states;
    const uint8_t *levels = arena_copy(r->memory, r->levels, items);
    ARRAY_APPEND(r->memory, &r->results, (guided_result){levels, result});
    if (plays && result.outcome == SEARCH_FOUND)
        follow_trail(q, &r->p->goal, &result.trail, ATTEMPTS);
    return result;
}

static bool rules_out(refiner *r)
{
    return follow(r, false).outcome == SEARCH_COMPLETE;
}

// Drops, from the first to be added on, what is not needed to rule the path out.
static void minimize(refiner *r)
{
    upgrade_list *added = &r->added;
    for (size_t i = added->count; i-- > 0 && !is_spent(&r->q->work);) {
        uint8_t level = added->items[i].level;
        added->items[i].level = FREE;
        if (!rules_out(r))
            added->items[i].level = level;
    }
}

static size_t add_tier(refiner *r, const upgrade_list *upgrades, tier wanted)
{
    size_t before = r->added.count;
    for (size_t i = 0; i < upgrades->count; i++)
        if (upgrades->items[i].tier == wanted)
            ARRAY_APPEND(r->memory, &r->added, upgrades->items[i]);
    return r->added.count - before;
}

// Tries each upgrade of a tier by itself. A path that is still possible is most often found at once. So an
// upgrade with which the search does not end is the next best to one that rules the path out.
static bool find_single_cause(refiner *r, const upgrade_list *upgrades, tier wanted)
{
    const upgrade *likeliest = NULL;
    for (size_t i = 0, tried = 0; i < upgrades->count && tried < MOST_TRIED_ALONE && !is_spent(&r->q->work);
         i++) {
        if (upgrades->items[i].tier != wanted)
            continue;
        tried++;
        r->added.count = 0;
        ARRAY_APPEND(r->memory, &r->added, upgrades->items[i]);
        search_outcome outcome = follow(r, false).outcome;
        if (outcome == SEARCH_COMPLETE)
            return true;
        if (!likeliest && outcome != SEARCH_FOUND && wanted <= TIER_LAYERS)
            likeliest = &upgrades->items[i];
    }
    r->added.count = 0;
    return likeliest && ARRAY_APPEND(r->memory, &r->added, *likeliest);
}

// Adds the cheapest of the allowed tiers that has any.
static bool add_cheapest(refiner *r, const upgrade_list *upgrades, unsigned tiers)
{
    for (tier wanted = 0; wanted < TIER_COUNT; wanted++)
        if (tiers >> wanted & 1 && add_tier(r, upgrades, wanted))
            return true;
    return false;
}

// Tracks all of these tiers that the path leaves loose, and again for the path that is left then, until there
// is none or nothing more can be tracked. `trail` becomes the last.
static search_outcome find_joint_cause(refiner *r, path_trail *trail, unsigned tiers)
{
    r->added.count = 0;
    for (;;) {
        upgrade_list upgrades = list_upgrades(r, trail, 0);
        if (!add_cheapest(r, &upgrades, tiers))
            return SEARCH_FOUND;
        search_result result = follow(r, true);
        if (result.outcome == SEARCH_COMPLETE)
            minimize(r);
        if (result.outcome != SEARCH_FOUND)
            return result.outcome;
        *trail = result.trail;
        if (is_reached(r->q, &r->p->goal))
            return SEARCH_FOUND;
    }
}

// Nothing rules the path out.
static void give_up(refiner *r, const search_result *found, const path_trail *last)
{
    inquiry *q = r->q;
    upgrade_list in_loop = list_upgrades(r, &found->trail, found->trail.goal_entry);
    r->added.count = 0;
    // A cycle may be possible for as many rounds as the guide has, and still end.
    if (r->p->goal.kind == GOAL_LOOP && add_cheapest(r, &in_loop, ALL_TIERS))
        return;
    if (follow_trail(q, &r->p->goal, last, LAST_ATTEMPTS) || is_spent(&q->work))
        return;
    r->p->lead = *last;
    r->p->lead.entries.items =
        arena_copy(q->memory, last->entries.items, last->entries.count * sizeof *last->entries.items);
    r->p->status = PROOF_STUCK;
    trial_keep_lead(&q->trials);
}

// A search for loops forgets the inputs on its way to one, and a guided search does not.
static bool needs_steady_inputs(refiner *r)
{
    uint32_t item = item_of(&r->q->survey, ITEM_STEADY_INPUTS, 0);
    return !r->p->precision[item] && follow(r, true).outcome == SEARCH_COMPLETE &&
           ARRAY_APPEND(r->memory, &r->added, (upgrade){item, TRACKED, TIER_HISTORY});
}

// A cycle that other regions drive can be judged only with their lines in its guide.
static bool add_drivers(refiner *r, const path_trail *trail)
{
    upgrade_list in_loop = list_upgrades(r, trail, trail->goal_entry);
    for (size_t i = 0; i < in_loop.count; i++)
        if (kind_of_item(&r->q->survey, in_loop.items[i].item) == ITEM_REGION)
            return ARRAY_APPEND(r->memory, &r->added, in_loop.items[i]);
    return false;
}

// Inputs cost so little that several of them are better than one of anything else.
static bool find_simple_cause(refiner *r, const path_trail *trail)
{
    upgrade_list upgrades = list_upgrades(r, trail, 0);
    path_trail left = *trail;
    bool is_loop = r->p->goal.kind == GOAL_LOOP;
    if ((is_loop && needs_steady_inputs(r)) || find_single_cause(r, &upgrades, TIER_INPUTS) ||
        find_joint_cause(r, &left, 1 << TIER_INPUTS) == SEARCH_COMPLETE)
        return true;
    for (tier wanted = TIER_INPUTS + 1; wanted < TIER_COUNT; wanted++)
        if (is_reached(r->q, &r->p->goal) || find_single_cause(r, &upgrades, wanted))
            return true;
    return is_loop && add_drivers(r, trail);
}

// Inputs and times each multiply the states, so first one is left out, and then the other.
static void find_cause(refiner *r, const search_result *found)
{
    enum { PLAIN = 1 << TIER_REGIONS | 1 << TIER_VARS | 1 << TIER_LAYERS };
    static const unsigned passes[] = {PLAIN,
                                      1 << TIER_TIME,
                                      PLAIN | 1 << TIER_INPUTS,
                                      PLAIN | 1 << TIER_TIME,
                                      ALL_TIERS & ~(1U << TIER_TIME),
                                      ALL_TIERS & ~(1U << TIER_INPUTS),
                                      ALL_TIERS};
    search_outcome outcome = find_simple_cause(r, &found->trail) ? SEARCH_COMPLETE : SEARCH_FOUND;
    path_trail trail;
    for (size_t i = 0; i < COUNT_OF(passes) && outcome != SEARCH_COMPLETE; i++) {
        trail = found->trail;
        outcome = find_joint_cause(r, &trail, passes[i]);
        if (is_reached(r->q, &r->p->goal) || is_spent(&r->q->work))
            return;
    }
    if (outcome == SEARCH_FOUND) {
        give_up(r, found, &trail);
    } else if (outcome != SEARCH_COMPLETE) {
        r->added.count = 0;
        r->p->doublings += 2;
        r->p->status = outcome == SEARCH_OUT_OF_ROOM ? PROOF_TOO_LARGE : PROOF_OPEN;
    }
}

static void refine(inquiry *q, proof *p, arena *memory, const search_result *found, uint64_t cost)
{
    refiner r = {q,
                 p,
                 memory,
                 &found->guide,
                 ((uint64_t)GUIDED_WORK << p->doublings) + GUIDED_FACTOR * cost,
                 .levels = ARENA_ARRAY(memory, uint8_t, q->survey.first_item[ITEM_KINDS])};
    if (!r.levels)
        return;
    // What a `never` line itself names is tracked without a test.
    upgrade_list named = list_upgrades(&r, &found->trail, found->trail.goal_entry);
    for (size_t i = 0; i < named.count && p->goal.kind == GOAL_NEVER; i++)
        if (!p->precision[named.items[i].item] && named.items[i].tier <= TIER_LAYERS)
            ARRAY_APPEND(memory, &r.added, named.items[i]);
    if (!r.added.count)
        find_cause(&r, found);
    if (!is_spent(&q->work) && p->status == PROOF_OPEN)
        apply(p->precision, &r.added);
}

bool proof_start(inquiry *q, proof *p, arena *memory, search_goal goal)
{
    *p = (proof){goal, .precision = ARENA_ARRAY(memory, uint8_t, q->survey.first_item[ITEM_KINDS])};
    q->work.spent += q->survey.first_item[ITEM_KINDS] / 4;
    if (p->precision && goal.kind == GOAL_STATE)
        p->precision[region_of(&q->survey, goal.index)] = TRACKED;
    // A line such as one about two siblings needs no search.
    if (goal.kind == GOAL_NEVER &&
        solver_refutes(&q->formulas.solver,
                       formula_of_code(&q->formulas, q->shape.table->nevers[goal.index].code), FORMULA_TRUE))
        p->status = PROOF_HOLDS;
    return p->precision;
}

void proof_continue(inquiry *q, proof *p)
{
    while (p->status == PROOF_OPEN && !is_reached(q, &p->goal) && !is_spent(&q->work) && !q->memory->failed) {
        arena scratch = arena_like(q->memory);
        uint64_t before = q->work.spent;
        search_result result = search_for_goal(&scratch, &q->survey, p->precision, &p->goal, NULL, &q->work);
        uint64_t cost = q->work.spent - before;
        q->states += p->states = result.states;
        p->most = result.most;
        p->status = result.outcome == SEARCH_COMPLETE      ? PROOF_HOLDS
                    : result.outcome == SEARCH_OUT_OF_ROOM ? PROOF_TOO_LARGE
                                                           : PROOF_OPEN;
        if (result.outcome == SEARCH_FOUND && !follow_trail(q, &p->goal, &result.trail, ATTEMPTS))
            refine(q, p, &scratch, &result, cost);
        arena_close(&scratch, q->memory);
        inquiry_show_progress(q);
    }
    if (p->status != PROOF_HOLDS && is_reached(q, &p->goal))
        p->status = PROOF_REFUTED;
}
