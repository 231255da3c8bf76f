// Decides a goal by refinement: it searches an abstraction, plays the path that this finds on the runtime,
// and if that does not get there, tracks the least that rules the path out.
#include "verify/inquiry.h"

enum { ATTEMPTS = 6, MOST_TRIED_ALONE = 24 };

// A path that nothing rules out is played so often, and a short one for so many entries more.
enum { LAST_ATTEMPTS = 200, LAST_ENTRIES = 100000 };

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
    const search_result *found;
    uint64_t allowance;
    uint8_t *levels; // scratch
    ARRAY(guided_result) results;
    upgrade_list added; // to the proof's precision, for now
    path_trail last;
} refiner;

// Whether some run has got to the goal.
static bool is_reached(const inquiry *q, const proof *p)
{
    return p->goal.kind == GOAL_STATE ? q->player.was_entered[p->goal.index] : p->status == PROOF_REFUTED;
}

// Plays so many runs along a trail, or fewer if one gets to the goal, and returns whether one did.
static bool follow_trail(inquiry *q, const proof *p, const path_trail *trail, unsigned attempts)
{
    arena scratch = arena_like(q->memory);
    const int64_t *times = witness_times(&scratch, trail, &q->work);
    for (unsigned i = 0; times && i < attempts && !is_reached(q, p) && !is_spent(&q->work); i++) {
        witness_play(q, trail, times, i);
        if (p->goal.kind == GOAL_LOOP)
            trial_tick(&q->trials, 2 * STANCE_MILLISECOND);
    }
    arena_close(&scratch, q->memory);
    return is_reached(q, p);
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
    search_result result =
        search_for_goal(r->memory, &q->survey, r->levels, &r->p->goal, &r->found->guide, &part);
    q->work.spent = part.spent;
    q->states += result.states;
    const uint8_t *levels = arena_copy(r->memory, r->levels, items);
    ARRAY_APPEND(r->memory, &r->results, (guided_result){levels, result});
    if (plays && result.outcome == SEARCH_FOUND)
        follow_trail(q, r->p, &result.trail, ATTEMPTS);
    return result;
}

// Drops, from the first to be added on, what is not needed to rule the path out.
static void minimize(refiner *r)
{
    upgrade_list *added = &r->added;
    for (size_t i = added->count; i-- > 0 && !is_spent(&r->q->work);) {
        uint8_t level = added->items[i].level;
        added->items[i].level = FREE;
        if (follow(r, false).outcome != SEARCH_COMPLETE)
            added->items[i].level = level;
    }
}

// Adds the cheapest of the allowed tiers that has any upgrades: to one item, or with TABLE_NONE to all.
static bool add_cheapest(refiner *r, upgrade_list upgrades, unsigned tiers, uint32_t item)
{
    size_t before = r->added.count;
    for (tier wanted = 0; wanted < TIER_COUNT && r->added.count == before; wanted++)
        for (size_t i = 0; i < upgrades.count && tiers >> wanted & 1; i++)
            if (upgrades.items[i].tier == wanted && (item == TABLE_NONE || item == upgrades.items[i].item))
                ARRAY_APPEND(r->memory, &r->added, upgrades.items[i]);
    return r->added.count > before;
}

// Tracks what the path leaves loose of these tiers, and again for the path that is left then, until there is
// none or nothing more can be tracked. `last` becomes that path.
static search_outcome track_more(refiner *r, unsigned tiers, uint32_t item)
{
    r->added.count = 0;
    r->last = r->found->trail;
    while (!is_reached(r->q, r->p) && add_cheapest(r, list_upgrades(r, &r->last, 0), tiers, item)) {
        search_result result = follow(r, item == TABLE_NONE);
        if (result.outcome == SEARCH_COMPLETE)
            minimize(r);
        if (result.outcome != SEARCH_FOUND)
            return result.outcome;
        r->last = result.trail;
    }
    return SEARCH_FOUND;
}

// Tries each item of a tier by itself.
static bool find_single_cause(refiner *r, tier wanted)
{
    upgrade_list upgrades = list_upgrades(r, &r->found->trail, 0);
    for (size_t i = 0, tried = 0; i < upgrades.count && tried < MOST_TRIED_ALONE && !is_spent(&r->q->work);
         i++) {
        if (upgrades.items[i].tier != wanted)
            continue;
        tried++;
        if (track_more(r, 1U << wanted, upgrades.items[i].item) == SEARCH_COMPLETE)
            return true;
    }
    return false;
}

// Nothing rules the path out.
static void give_up(refiner *r)
{
    inquiry *q = r->q;
    r->added.count = 0;
    // A cycle may be possible for as many rounds as the guide has, and still end.
    if ((r->p->goal.kind == GOAL_LOOP &&
         add_cheapest(r, list_upgrades(r, &r->found->trail, r->found->trail.goal_entry), ALL_TIERS,
                      TABLE_NONE)) ||
        follow_trail(q, r->p, &r->last,
                     LAST_ATTEMPTS + (unsigned)(LAST_ENTRIES / (1 + r->last.entries.count))) ||
        is_spent(&q->work))
        return;
    r->p->vague = r->last.vague;
    r->p->status = PROOF_STUCK;
    trial_keep_lead(&q->trials);
}

// Inputs cost so little that several of them are better than one of anything else. Regions, inputs and times
// each multiply the states, so the passes first leave some of them out.
static void find_cause(refiner *r)
{
    enum {
        INPUTS = 1 << TIER_INPUTS,
        TIME = 1 << TIER_TIME,
        OWN = 1 << TIER_VARS | 1 << TIER_LAYERS,
        PLAIN = OWN | 1 << TIER_REGIONS
    };
    static const unsigned passes[] = {OWN,
                                      1 << TIER_LAYERS | TIME,
                                      PLAIN,
                                      PLAIN | INPUTS,
                                      PLAIN | TIME,
                                      ALL_TIERS & ~TIME,
                                      ALL_TIERS & ~INPUTS,
                                      ALL_TIERS};
    for (tier wanted = 0; wanted < TIER_COUNT; wanted++)
        if (find_single_cause(r, wanted) ||
            (wanted == TIER_INPUTS && track_more(r, INPUTS, TABLE_NONE) == SEARCH_COMPLETE))
            return;
    // A cycle that another region drives can be judged only with that region's lines in its guide.
    upgrade likeliest = {0};
    upgrade_list in_loop = list_upgrades(r, &r->found->trail, r->found->trail.goal_entry);
    for (size_t i = 0; i < in_loop.count && r->p->goal.kind == GOAL_LOOP && !likeliest.level; i++)
        if (in_loop.items[i].tier == TIER_REGIONS)
            likeliest = in_loop.items[i];
    search_outcome outcome = SEARCH_FOUND;
    for (size_t i = 0; i < COUNT_OF(passes) && !(likeliest.level && passes[i] == PLAIN); i++) {
        outcome = track_more(r, passes[i], TABLE_NONE);
        if (outcome == SEARCH_COMPLETE || is_reached(r->q, r->p) || is_spent(&r->q->work))
            return;
    }
    r->added.count = 0;
    if (likeliest.level) {
        ARRAY_APPEND(r->memory, &r->added, likeliest);
    } else if (outcome == SEARCH_FOUND) {
        give_up(r);
    } else {
        r->p->doublings += 2;
        r->p->status = outcome == SEARCH_OUT_OF_ROOM ? PROOF_TOO_LARGE : PROOF_OPEN;
    }
}

static void refine(inquiry *q, proof *p, arena *memory, const search_result *found, uint64_t cost)
{
    refiner r = {q,
                 p,
                 memory,
                 found,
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
        find_cause(&r);
    if (!is_spent(&q->work) && p->status == PROOF_OPEN)
        apply(p->precision, &r.added);
}

bool proof_start(inquiry *q, proof *p, arena *memory, search_goal goal)
{
    p->goal = goal;
    p->precision = ARENA_ARRAY(memory, uint8_t, q->survey.first_item[ITEM_KINDS]);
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
    while (p->status == PROOF_OPEN && !is_reached(q, p) && !is_spent(&q->work) && !q->memory->failed) {
        arena scratch = arena_like(q->memory);
        uint64_t before = q->work.spent;
        search_result result = search_for_goal(&scratch, &q->survey, p->precision, &p->goal, NULL, &q->work);
        uint64_t cost = q->work.spent - before;
        q->states += p->states = result.states;
        p->most = result.most;
        p->hears_raises = result.hears_raises;
        p->status = result.outcome == SEARCH_COMPLETE      ? PROOF_HOLDS
                    : result.outcome == SEARCH_OUT_OF_ROOM ? PROOF_TOO_LARGE
                                                           : PROOF_OPEN;
        if (result.outcome == SEARCH_FOUND && !follow_trail(q, p, &result.trail, ATTEMPTS))
            refine(q, p, &scratch, &result, cost);
        arena_close(&scratch, q->memory);
        inquiry_show_progress(q);
    }
}
