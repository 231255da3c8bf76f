// Decides a goal by refinement: it searches an abstraction, plays the path that this finds on the runtime,
// and if that does not get there, tracks the least that rules the path out.
#include "verify/inquiry.h"

enum { ATTEMPTS = 6 };

// A path that nothing rules out is played so often, and a short one for so many entries more.
enum { LAST_ATTEMPTS = 200, LAST_ENTRIES = 100000 };

// A guided search may take so much, and a few times the work of the search that found its guide.
enum { GUIDED_WORK = 8 * WORK_A_MILLISECOND, GUIDED_FACTOR = 2 };

// What tracking an item more closely may cost. A far var is one that brings other regions, which assign it.
typedef enum {
    INPUTS = 1 << 0,
    REGIONS = 1 << 1,
    VARS = 1 << 2,
    FAR_VARS = 1 << 3,
    LAYERS = 1 << 4,
    HISTORY = 1 << 5,
    TIME = 1 << 6
} tier;

enum { LOGIC = REGIONS | VARS | FAR_VARS, PLAIN = LOGIC | LAYERS, ALL_TIERS = 2 * TIME - 1 };

typedef struct {
    uint32_t item;
    uint8_t level;
    tier tier;
} upgrade;

typedef ARRAY(upgrade) upgrade_list;

typedef struct {
    const uint8_t *levels;
    search_result result;
} past_search;

typedef struct {
    inquiry *q;
    proof *p;
    arena *memory;
    const search_result *found;
    uint64_t allowance;
    uint8_t *levels;    // scratch
    upgrade_list added; // to the proof's precision, for now
    path_trail last;
    ARRAY(past_search) past; // along the same guide
} refiner;

// Whether some run has got to the goal.
static bool is_reached(const inquiry *q, const proof *p)
{
    return p->goal.kind == GOAL_STATE ? q->player.was_entered[p->goal.index] : p->status == PROOF_REFUTED;
}

// Plays so many runs along a trail, or fewer if one gets to the goal, and returns whether one did.
static bool follow_trail(inquiry *q, const proof *p, const path_trail *trail, unsigned attempts)
{
    for (unsigned i = 0; i < attempts && !is_reached(q, p) && !is_spent(&q->work); i++)
        witness_play(&q->trials, trail, i);
    return is_reached(q, p);
}

static tier tier_of(const refiner *r, uint32_t item, uint8_t level)
{
    const chart_survey *survey = &r->q->survey;
    item_kind kind = kind_of_item(survey, item);
    const term *node =
        kind == ITEM_TERM ? term_at(survey->shape, item - item_of(survey, ITEM_TERM, 0)) : NULL;
    bool is_value = node && is_cell(node);
    if (level >= TIMED)
        return is_value || kind == ITEM_EVENT ? HISTORY : TIME;
    if (is_value)
        return !(node->reads & READS_VAR)                ? INPUTS
               : node->values & r->found->foreign_values ? FAR_VARS
                                                         : VARS;
    return kind >= ITEM_STEADY_INPUTS ? HISTORY
           : kind == ITEM_EVENT       ? INPUTS
           : kind == ITEM_REGION      ? REGIONS
           : kind == ITEM_LAYER       ? LAYERS
                                      : VARS;
}

// The latest come first, as the nearest to the goal.
static upgrade_list list_upgrades(refiner *r, const path_trail *trail, size_t first)
{
    upgrade_list list = {0};
    memset(r->levels, 0, r->q->survey.first_item[ITEM_KINDS]);
    for (size_t i = trail->entries.count; i-- > first;) {
        const trail_entry *entry = &trail->entries.items[i];
        if (entry->kind != TRAIL_LOOSE || r->levels[entry->item] >> entry->value & 1)
            continue;
        r->levels[entry->item] |= (uint8_t)(1 << entry->value);
        ARRAY_APPEND(r->memory, &list,
                     (upgrade){entry->item, entry->value, tier_of(r, entry->item, entry->value)});
    }
    return list;
}

static void apply(uint8_t *levels, const upgrade_list *upgrades)
{
    FOR_EACH (upgrade, added, *upgrades)
        levels[added->item] = (uint8_t)greater(levels[added->item], added->level);
}

// Searches along the guide with what has been added, unless an earlier pass has, and plays what it finds.
static search_result follow(refiner *r)
{
    inquiry *q = r->q;
    const uint32_t items = q->survey.first_item[ITEM_KINDS];
    memcpy(r->levels, r->p->precision, items);
    apply(r->levels, &r->added);
    q->work.spent += r->past.count * items / 16;
    FOR_EACH (past_search, past, r->past)
        if (past->levels && memcmp(past->levels, r->levels, items) == 0)
            return past->result;
    effort part = {q->work.spent,
                   (uint64_t)lesser((int64_t)(q->work.spent + r->allowance), (int64_t)q->work.limit)};
    search_result result =
        search_for_goal(r->memory, &q->survey, r->levels, &r->p->goal, &r->found->guide, &part);
    q->work.spent = part.spent;
    q->states += result.states;
    ARRAY_APPEND(r->memory, &r->past, (past_search){arena_copy(r->memory, r->levels, items), result});
    if (result.outcome == SEARCH_FOUND)
        follow_trail(q, r->p, &result.trail, ATTEMPTS);
    return result;
}

// Adds the cheapest of the allowed tiers that has any upgrades.
static bool add_cheapest(refiner *r, upgrade_list upgrades, unsigned tiers)
{
    size_t before = r->added.count;
    for (unsigned wanted = INPUTS; wanted <= TIME && r->added.count == before; wanted *= 2)
        FOR_EACH (upgrade, next, upgrades)
            if (next->tier & tiers & wanted)
                ARRAY_APPEND(r->memory, &r->added, *next);
    return r->added.count > before;
}

// Drops, from the last to be added on, what is not needed to rule the path out.
static void minimize(refiner *r)
{
    size_t needed = r->added.count;
    for (size_t i = r->added.count; i-- > 0 && !is_spent(&r->q->work);) {
        const uint8_t level = r->added.items[i].level;
        r->added.items[i].level = FREE;
        r->added.items[i].level = follow(r).outcome == SEARCH_COMPLETE ? FREE : level;
        needed -= !r->added.items[i].level;
    }
    // The guide alone has kept a var within its exact values, which the whole search had used up.
    if (!needed)
        add_cheapest(r, list_upgrades(r, &r->found->trail, 0), HISTORY);
}

// Tracks what the path leaves loose of these tiers, and again for the path that is left then, until there is
// none or nothing more can be tracked. `last` becomes that path.
static search_outcome track_more(refiner *r, unsigned tiers)
{
    r->last = r->found->trail;
    while (!is_reached(r->q, r->p) && add_cheapest(r, list_upgrades(r, &r->last, 0), tiers)) {
        search_result result = follow(r);
        if (result.outcome == SEARCH_COMPLETE)
            minimize(r);
        if (result.outcome != SEARCH_FOUND)
            return result.outcome;
        r->last = result.trail;
    }
    return SEARCH_FOUND;
}

// Nothing rules the path out.
static void give_up(refiner *r)
{
    inquiry *q = r->q;
    // What goes on inside a state can matter in ways that leave no note, such as by winning a conflict.
    memcpy(r->levels, r->p->precision, q->survey.first_item[ITEM_KINDS]);
    precision_close(&q->survey, &r->p->goal, r->levels, &q->work);
    for (uint32_t i = 1; i < q->shape.table->count[TABLE_STATES]; i++)
        if (!r->levels[region_of(&q->survey, i)] && r->levels[q->shape.states[i].region])
            ARRAY_APPEND(r->memory, &r->added, (upgrade){region_of(&q->survey, i), TRACKED, REGIONS});
    // A cycle may be possible for as many rounds as the guide has, and still end.
    if (r->added.count ||
        (r->p->goal.kind == GOAL_LOOP &&
         add_cheapest(r, list_upgrades(r, &r->found->trail, r->found->trail.goal_entry), ALL_TIERS)) ||
        follow_trail(q, r->p, &r->last,
                     LAST_ATTEMPTS + (unsigned)(LAST_ENTRIES / (1 + r->last.entries.count))) ||
        is_spent(&q->work))
        return;
    r->p->vague = r->last.vague;
    r->p->status = PROOF_STUCK;
}

// Inputs cost so little that several of them are better than one of anything else. Regions, inputs and times
// each multiply the states, so the passes first leave some of them out.
static void find_cause(refiner *r)
{
    static const unsigned passes[] = {INPUTS,
                                      REGIONS,
                                      VARS | FAR_VARS,
                                      LOGIC | INPUTS,
                                      VARS | LAYERS,
                                      INPUTS | VARS | LAYERS,
                                      PLAIN,
                                      VARS | LAYERS | HISTORY,
                                      LAYERS | TIME,
                                      PLAIN | INPUTS,
                                      LOGIC | INPUTS | HISTORY,
                                      PLAIN | TIME,
                                      ALL_TIERS & ~TIME,
                                      ALL_TIERS & ~INPUTS,
                                      ALL_TIERS};
    // A cycle that another region drives can be judged only with that region's lines in its guide.
    const upgrade_list in_loop = list_upgrades(r, &r->found->trail, r->found->trail.goal_entry);
    search_outcome outcome = SEARCH_FOUND;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        r->added.count = 0;
        if (passes[i] == PLAIN && r->p->goal.kind == GOAL_LOOP && add_cheapest(r, in_loop, REGIONS)) {
            r->added.count = 1;
            return;
        }
        outcome = track_more(r, passes[i]);
        if (outcome == SEARCH_COMPLETE || is_reached(r->q, r->p) || is_spent(&r->q->work))
            return;
    }
    r->added.count = 0;
    if (outcome == SEARCH_FOUND) {
        give_up(r);
    } else {
        // If the tests keep running out of work, what the cycle leaves loose is tracked untested.
        if (r->p->goal.kind == GOAL_LOOP && r->p->doublings)
            add_cheapest(r, in_loop, ALL_TIERS);
        r->p->doublings += 2;
        r->p->status = outcome == SEARCH_OUT_OF_ROOM ? PROOF_TOO_LARGE : PROOF_OPEN;
    }
}

static void refine(inquiry *q, proof *p, arena *memory, const search_result *found, uint64_t cost)
{
    const uint64_t allowance = ((uint64_t)GUIDED_WORK << p->doublings) + GUIDED_FACTOR * cost;
    refiner r = {q, p, memory, found, .allowance = allowance};
    r.levels = ARENA_ARRAY(memory, uint8_t, q->survey.first_item[ITEM_KINDS]);
    if (!r.levels)
        return;
    // What a `never` line itself names is tracked without a test, and so is a region whose timer a path
    // needs.
    const upgrade_list named = list_upgrades(&r, &found->trail, found->trail.goal_entry),
                       loose = list_upgrades(&r, &found->trail, 0);
    if (p->goal.kind == GOAL_NEVER)
        FOR_EACH (upgrade, next, named)
            if (!p->precision[next->item] && next->tier <= LAYERS)
                ARRAY_APPEND(memory, &r.added, *next);
    FOR_EACH (upgrade, next, loose)
        if (next->tier == REGIONS && next->level == DETAILED)
            ARRAY_APPEND(memory, &r.added, *next);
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
        p->has_path = result.outcome == SEARCH_FOUND;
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
