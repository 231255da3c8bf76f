// Reads a save's active states and histories into a chart that may have been edited since.
#include "runtime/store/load.h"
#include "table/exits.h"

// ---- Where a state is now ----

static bool try_parent(save_reader *r, saved_state *saved, saved_state *parent, const char *name)
{
    const uint64_t hash = table_path_hash(parent->path_hash, !parent->parent, name);
    r->tries_left--;
    if (table_id_of_hash(hash) != saved->name.id)
        return false;
    saved->name.name = name;
    saved->parent = parent;
    saved->path_hash = hash;
    return true;
}

INTERNAL bool try_name(save_reader *r, saved_state *saved, const char *name)
{
    for (saved_state *parent = saved->parent; parent && r->tries_left; parent = parent->parent)
        if (try_parent(r, saved, parent, name))
            return true;
    return false;
}

// A save of version 1 has only the id of a path. Its name and its parent are found by trying the chart's
// names below `deepest` and its ancestors.
static bool recover_name(save_reader *r, saved_state *saved, saved_state *deepest)
{
    const table *t = &r->draft.chart->table;
    saved->parent = deepest->path_hash ? deepest : deepest->parent;
    if (saved->place != TABLE_NONE)
        return try_name(r, saved, table_name(t, t->states[saved->place].name));
    for (const char *name = t->names; name < t->names + t->names_size && r->tries_left;
         name += text_length(name) + 1)
        if (try_name(r, saved, name))
            return true;
    return false;
}

// The same below a parent whose own name the chart no longer has: each hash that its id can stand for is
// tried. That may use up only half of the tries, so that some are left for the other states.
static void recover_with_parent(save_reader *r, saved_state *saved, saved_state *parent)
{
    const table *t = &r->draft.chart->table;
    const bool can_try = t->count[TABLE_STATES] * TABLE_HASHES_OF_AN_ID <= r->tries_left / 2;
    for (uint32_t number = 0; can_try && number < TABLE_HASHES_OF_AN_ID; number++) {
        parent->path_hash = table_hash_of_id(parent->name.id, number);
        for (uint32_t state = 1; state < t->count[TABLE_STATES]; state++)
            if (try_parent(r, saved, parent, table_name(t, t->states[state].name)))
                return;
    }
    parent->path_hash = 0;
}

// Where a state whose path is gone has moved to, or TABLE_NONE.
static uint32_t moved_state(const stance_chart *chart, const saved_state *saved)
{
    const table_range named = saved->path_hash ? states_named(chart, saved->name.name) : (table_range){0};
    const keyed *namesakes = chart->states_by_name + named.first;
    const uint32_t parent = saved->parent ? saved->parent->place : TABLE_NONE;
    // The children of a state that has moved go with it.
    if (parent != TABLE_NONE && named.count)
        for (uint32_t i = place_among(namesakes, named.count, (keyed){namesakes->key, parent});
             i < named.count && state_holds(chart, parent, namesakes[i].index); i++)
            if (chart->states[namesakes[i].index].parent == parent)
                return namesakes[i].index;
    return named.count == 1 ? namesakes->index : TABLE_NONE;
}

// `parent` is NULL for the chart's own state. For a save of version 1, it is the deepest that can be the
// parent.
static saved_state read_state(save_reader *r, saved_state *parent)
{
    const stance_chart *chart = r->draft.chart;
    saved_state saved = {.name.name = "", .parent = parent, .path_hash = parent ? 0 : TABLE_PATH_HASH_START};
    if (r->version > 1 && parent) {
        saved.name.name = read_text(&r->reader);
        saved.path_hash = table_path_hash(parent->path_hash, !parent->parent, saved.name.name);
    }
    saved.name.id = r->version > 1 ? table_id_of_hash(saved.path_hash) : read_id(r);
    saved.place = stance_chart_find(chart, STANCE_ITEM_STATE, saved.name.id);
    if (r->version == 1 && parent && saved.name.id && !recover_name(r, &saved, parent) && !parent->path_hash)
        recover_with_parent(r, &saved, parent);
    if (saved.place == TABLE_NONE)
        saved.place = moved_state(chart, &saved);
    // A state of its name that was always there is not this one.
    for (stance_id path; parent && (path = read_added(r, UINT64_MAX)) != 0;)
        if (saved.place == stance_chart_find(chart, STANCE_ITEM_STATE, path))
            saved.place = TABLE_NONE;
    return saved;
}

INTERNAL saved_state read_lineage(save_reader *r, saved_state *likely_parent)
{
    if (r->version == 1) {
        saved_state saved = read_state(r, likely_parent ? likely_parent : r->state_count ? r->states : NULL);
        for (uint32_t i = 1; i < r->state_count && saved.name.id && !saved.path_hash; i++)
            if (recover_name(r, &saved, &r->states[i]) && saved.place == TABLE_NONE)
                saved.place = moved_state(r->draft.chart, &saved);
        return saved;
    }
    // Only a state's parent is needed to place it.
    saved_state saved = {.place = TABLE_NONE}, parent;
    for (uint64_t level = 0, count = read_number(&r->reader, TABLE_DEPTH_LIMIT + 1); level < count; level++) {
        parent = saved;
        saved = read_state(r, level ? &parent : NULL);
    }
    saved.parent = NULL;
    return saved;
}

// ---- Active states ----

// Adds a state and its ancestors below `root` to region slots that start at the first of `root`, unless a
// sibling of one of them is there already. Then nothing changes.
static bool add_to_leaves(const stance_chart *chart, uint32_t root, uint16_t *leaves, uint32_t state)
{
    const uint32_t first = chart->states[root].region;
    for (uint32_t added = state; added != root; added = chart->states[added].parent) {
        uint32_t deepest = leaves[chart->states[added].region - first];
        if (deepest && !state_holds(chart, deepest, added) && !state_holds(chart, added, deepest))
            return false;
    }
    for (; state != root; state = chart->states[state].parent) {
        uint16_t *deepest = &leaves[chart->states[state].region - first];
        *deepest = state > *deepest ? (uint16_t)state : *deepest;
    }
    return true;
}

// Makes a state active, with the ancestors that are missing, if it can be beside the others.
static void keep_state(save_reader *r, saved_state *saved)
{
    instance_context *c = &r->draft;
    uint32_t index = saved->place, kept = index;
    if (index == TABLE_NONE || (index ? is_active(c, index) : saved != r->states))
        return;
    while (!is_active(c, kept))
        kept = c->chart->states[kept].parent;
    if (!add_to_leaves(c->chart, 0, c->record->leaves, index))
        return;
    saved->is_kept = true;
    do
        *PART(c, stance_time, c->chart->states[index].entered_at) = saved->entered;
    while (index && (index = c->chart->states[index].parent) != kept);
}

static void read_states(save_reader *r)
{
    saved_state *open[TABLE_DEPTH_LIMIT + 2] = {0};
    const uint32_t count = read_count(r);
    r->reader.failed |= (count > 0) != is_active(&r->draft, 0) || count > TABLE_ITEM_LIMIT + 1;
    r->states = scratch_array(r, count, sizeof *r->states);
    for (uint32_t i = 0; i < count && !r->reader.failed; i++) {
        saved_state *saved = &r->states[i];
        const uint64_t depth = read_added(r, TABLE_DEPTH_LIMIT);
        *saved = read_state(r, r->version == 1 && i ? saved - 1 : open[depth]);
        open[depth + 1] = saved;
        if (saved->parent)
            saved->parent->child_count++;
        saved->entered = read_time(r, r->draft.now);
        read_saved_lines(r, i);
    }
    r->state_count = r->reader.failed ? 0 : count;
}

static bool has_moved(const stance_chart *chart, const saved_state *saved)
{
    return saved->place != TABLE_NONE && chart->names[STANCE_ITEM_STATE][saved->place].id != saved->name.id;
}

INTERNAL void read_saved_states(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    read_states(r);
    saved_state *const end = r->states + r->state_count;
    for (const saved_state *saved = r->states; saved < end; saved++)
        for (saved_state *outer = saved->parent;
             has_moved(chart, saved) && outer && outer->child_count == 1 &&
             (outer->place == TABLE_NONE || !state_holds(chart, outer->place, saved->place));
             outer = outer->parent)
            outer->is_left_behind = true;
    // A state that has moved goes before the ancestors that it has left, and after all others.
    for (uint32_t turn = 0; turn < 3; turn++)
        for (saved_state *saved = r->states; saved < end; saved++)
            if (turn == (has_moved(chart, saved) ? 1 : saved->is_left_behind ? 2 : 0))
                keep_state(r, saved);
}

// ---- Histories ----

static uint32_t find_history(const stance_chart *chart, uint32_t parent, stance_id id)
{
    table_range histories = parent == TABLE_NONE ? (table_range){0} : chart->states[parent].histories;
    for (const uint32_t *index = chart->state_histories + histories.first; histories.count--; index++)
        if (table_id(table_name(&chart->table, chart->table.histories[*index].name)) == id)
            return *index;
    return TABLE_NONE;
}

// `is_own` tells the histories that the save has had under their present parent.
static void read_saved_history(save_reader *r, bool *is_own)
{
    const stance_chart *chart = r->draft.chart;
    saved_state old_parent = read_lineage(r, NULL);
    const saved_name name = read_name(r);
    saved_state state = read_lineage(r, &old_parent);
    uint32_t index = find_history(chart, old_parent.place, name.id);
    if (index != TABLE_NONE)
        is_own[index] = true;
    // One that its parent no longer has may have gone with the states that it remembers.
    for (uint32_t outer = state.place; index == TABLE_NONE && outer != TABLE_NONE;) {
        index = find_history(chart, outer = chart->states[outer].parent, name.id);
        index = index != TABLE_NONE && is_own[index] ? TABLE_NONE : index;
    }
    const uint32_t parent = index == TABLE_NONE ? 0 : chart->table.histories[index].parent;
    const size_t size = index == TABLE_NONE ? 0 : chart->histories[index].region_count * sizeof(uint16_t);
    uint16_t *memory = memset(r->draft.bytes + (size ? chart->histories[index].at : 0), 0, size);
    bool is_lost = false;
    for (; state.name.id && !r->reader.failed; state = read_lineage(r, &old_parent)) {
        is_lost |= !size || state.place == parent || !state_holds(chart, parent, state.place);
        if (is_lost)
            memset(memory, 0, size);
        else if (chart->table.histories[index].deep)
            add_to_leaves(chart, parent, memory, state.place);
        else if (!*memory)
            *memory = (uint16_t)table_child_toward(&chart->table, parent, state.place);
    }
    if (is_lost)
        post_loss(r, STANCE_ITEM_HISTORY, name);
}

INTERNAL void read_saved_histories(save_reader *r)
{
    bool *is_own = scratch_array(r, r->draft.chart->table.count[TABLE_HISTORIES], sizeof *is_own);
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_saved_history(r, is_own);
}
