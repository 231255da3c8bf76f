// Plans a random chart's tree of states, and edits it.
#include "support/random_plan.h"

#include <string.h>

enum { MAX_DEPTH = 4, TREE_KEY = 1, EDIT_PERCENT = 12 };

bool plan_is_inside(const chart_plan *plan, int state, int ancestor)
{
    while (state != PLAN_ROOT) {
        state = plan->states[state].parent;
        if (state == ancestor)
            return true;
    }
    return false;
}

int plan_next_child(const chart_plan *plan, int parent, int previous)
{
    for (int i = previous + 1; i < plan->count; i++) {
        if (plan->states[i].parent == parent && plan->states[i].kind < PLAN_HISTORY)
            return i;
    }
    return PLAN_NONE;
}

int plan_pick_child(const chart_plan *plan, random_source *random, int parent)
{
    int found[PLAN_CAPACITY], count = 0;
    for (int i = PLAN_NONE; (i = plan_next_child(plan, parent, i)) != PLAN_NONE;)
        found[count++] = i;
    return count ? found[random_below(random, count)] : PLAN_NONE;
}

int plan_pick_inside(const chart_plan *plan, random_source *random, int ancestor)
{
    int found[PLAN_CAPACITY], count = 0;
    for (int i = 0; i < plan->count; i++) {
        if (plan->states[i].kind != PLAN_REMOVED && plan_is_inside(plan, i, ancestor))
            found[count++] = i;
    }
    return count ? found[random_below(random, count)] : PLAN_NONE;
}

static int depth_of(const chart_plan *plan, int state)
{
    int depth = 0;
    for (; state != PLAN_ROOT; state = plan->states[state].parent)
        depth++;
    return depth;
}

static bool has_child_named(const chart_plan *plan, int parent, const char *name)
{
    for (int i = 0; i < plan->count; i++) {
        if (plan->states[i].parent == parent && strcmp(plan->states[i].name, name) == 0)
            return true;
    }
    return false;
}

// Gives a state a name that others share, unless a sibling has it.
static bool take_shared_name(chart_plan *plan, int state, const char *name)
{
    if (has_child_named(plan, plan->states[state].parent, name))
        return false;
    snprintf(plan->states[state].name, PLAN_NAME_SIZE, "%s", name);
    return true;
}

static int add_state(chart_plan *plan, random_source *random, int parent, plan_kind kind)
{
    int index = plan->count++;
    plan_state *state = &plan->states[index];
    *state = (plan_state){.kind = kind, .parent = parent};
    state->when_style = (plan_when_style)random_below(random, WHEN_TOGGLE + 1);
    snprintf(state->name, PLAN_NAME_SIZE, "%c%d", kind == PLAN_HISTORY ? 'h' : 's', index);
    return index;
}

static void add_child(chart_plan *plan, random_source *random, unsigned features, int parent)
{
    static const char *const layers[] = {"arms", "legs", "face"};
    bool is_region = plan->states[parent].kind == PLAN_PARALLEL;
    int child = add_state(plan, random, parent, PLAN_STATE);
    if ((features & RANDOM_CLIPS) && random_chance(random, is_region ? 60 : 8)) {
        if (take_shared_name(plan, child, RANDOM_ITEM(random, layers)))
            plan->states[child].kind = PLAN_LAYER;
    } else if (random_chance(random, 10)) {
        take_shared_name(plan, child, "rest");
    }
}

// Gives a leaf its children.
static void split(chart_plan *plan, random_source *random, unsigned features, int parent)
{
    plan_state *state = &plan->states[parent];
    if ((features & RANDOM_PARALLEL) && state->kind == PLAN_STATE &&
        random_chance(random, parent == PLAN_ROOT ? 45 : 30))
        state->kind = PLAN_PARALLEL;
    if ((features & RANDOM_HISTORY) && random_chance(random, 20))
        add_state(plan, random, parent, PLAN_HISTORY);
    for (int count = random_chance(random, 8) ? 1 : 2 + random_below(random, 2); count > 0; count--)
        add_child(plan, random, features, parent);
    if ((features & RANDOM_FINAL) && state->kind != PLAN_PARALLEL &&
        random_chance(random, parent == PLAN_ROOT ? 15 : 60))
        add_state(plan, random, parent, PLAN_FINAL);
    if ((features & RANDOM_HISTORY) && random_chance(random, 35))
        add_state(plan, random, parent, PLAN_HISTORY);
}

static void grow(chart_plan *plan, random_source *random, unsigned features)
{
    int state = random_below(random, plan->count);
    if (plan->states[state].kind > PLAN_PARALLEL || depth_of(plan, state) >= MAX_DEPTH)
        return;
    bool is_region = state != PLAN_ROOT && plan->states[plan->states[state].parent].kind == PLAN_PARALLEL;
    if (plan_next_child(plan, state, PLAN_NONE) != PLAN_NONE) {
        if (random_chance(random, 15))
            add_child(plan, random, features, state);
    } else if (is_region || random_chance(random, 30)) {
        split(plan, random, features, state);
    }
}

static bool has_final_child(const chart_plan *plan, int parent)
{
    for (int i = 0; i < plan->count; i++) {
        if (plan->states[i].parent == parent && plan->states[i].kind == PLAN_FINAL)
            return true;
    }
    return false;
}

static bool is_only_child(const chart_plan *plan, int state)
{
    int parent = plan->states[state].parent;
    return plan_next_child(plan, parent, PLAN_NONE) == state &&
           plan_next_child(plan, parent, state) == PLAN_NONE;
}

static void remove_unless_only_child(chart_plan *plan, int state)
{
    if (is_only_child(plan, state))
        return;
    for (int i = state; i < plan->count; i++) {
        if (i == state || plan_is_inside(plan, i, state))
            plan->states[i].kind = PLAN_REMOVED;
    }
}

static void move_state(chart_plan *plan, int state, int parent)
{
    if (plan->states[state].kind <= PLAN_PARALLEL && plan->states[parent].kind <= PLAN_PARALLEL &&
        !is_only_child(plan, state) && !has_child_named(plan, parent, plan->states[state].name))
        plan->states[state].parent = parent;
}

static void edit_state(chart_plan *plan, random_source *random, unsigned features, int index)
{
    plan_state *state = &plan->states[index];
    bool has_children = plan_next_child(plan, index, PLAN_NONE) != PLAN_NONE;
    int choice = random_below(random, 5);
    if (choice == 0 && index != PLAN_ROOT)
        remove_unless_only_child(plan, index);
    else if (choice == 1 && index != PLAN_ROOT)
        snprintf(state->name, PLAN_NAME_SIZE, "new%d", index);
    else if (choice == 2 && state->kind == PLAN_PARALLEL)
        state->kind = PLAN_STATE;
    else if (choice == 2 && state->kind == PLAN_STATE && has_children && !has_final_child(plan, index))
        state->kind = features & RANDOM_PARALLEL ? PLAN_PARALLEL : PLAN_STATE;
    else if (choice == 3 && index != PLAN_ROOT)
        move_state(plan, index, random_below(random, index));
    else if (state->kind <= PLAN_PARALLEL)
        add_child(plan, random, features, index);
}

void plan_states(chart_plan *plan, const random_options *options)
{
    random_source random = random_stream(options->seed, TREE_KEY);
    int size = options->size < RANDOM_MAX_STATES ? options->size : RANDOM_MAX_STATES;
    plan->count = 0;
    add_state(plan, &random, PLAN_NONE, PLAN_STATE);
    take_shared_name(plan, PLAN_ROOT, "hero");
    split(plan, &random, options->features, PLAN_ROOT);
    while (plan->count < size)
        grow(plan, &random, options->features);

    random = random_stream(options->seed, options->edit);
    for (int i = plan->count - 1; options->edit && i >= 0; i--) {
        if (random_chance(&random, EDIT_PERCENT) && plan->count < PLAN_CAPACITY)
            edit_state(plan, &random, options->features, i);
    }
}
