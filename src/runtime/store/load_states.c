// Reads a save's active states and histories into a chart that may have been edited since.
#include "runtime/store/load.h"
#include "table/exits.h"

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
static void keep_state(save_reader *r, saved_state *saved, uint32_t index)
{
    instance_context *c = &r->draft;
    if (index == TABLE_NONE || (index ? is_active(c, index) : saved != r->states))
        return;
    uint32_t kept = index;
    while (!is_active(c, kept))
        kept = c->chart->states[kept].parent;
    if (!add_to_leaves(c->chart, 0, c->record->leaves, index))
        return;
    saved->match = index;
    do
        *PART(c, stance_time, c->chart->states[index].entered_at) = saved->entered;
    while (index && (index = c->chart->states[index].parent) != kept);
}

// A save of version 1 has only the id of a path. Its name and its parent are found by trying the chart's
// names below each state that can be the parent. `*tries` limits that.
static void recover_name(save_reader *r, saved_state *saved, uint32_t *tries)
{
    const stance_chart *chart = r->draft.chart;
    uint32_t known = stance_chart_find(chart, STANCE_ITEM_STATE, saved->name.id);
    uint32_t first = known == TABLE_NONE ? 1 : known,
             end = known == TABLE_NONE ? chart->table.count[TABLE_STATES] : known + 1;
    // An unknown state keeps the chain of possible parents going, but not beyond the deepest that a chart
    // has.
    saved->parent = saved[-1].path_hash ? saved - 1 : saved[-1].parent;
    for (const saved_state *parent = saved - 1; parent && *tries;
         parent = parent->parent, *tries -= *tries > 0) {
        for (uint32_t i = first; parent->path_hash && i < end && *tries; i++, --*tries) {
            const char *name = chart->names[STANCE_ITEM_STATE][i].name;
            uint64_t hash = table_path_hash(parent->path_hash, parent == r->states, name);
            if (table_id_of_hash(hash) == saved->name.id) {
                *saved = (saved_state){{saved->name.id, name}, parent, hash, .match = TABLE_NONE};
                return;
            }
        }
    }
}

static void read_states(save_reader *r)
{
    const saved_state *open[TABLE_DEPTH_LIMIT + 1] = {0};
    uint32_t count = read_count(r), tries = 1 << 22;
    r->reader.failed |= (count > 0) != is_active(&r->draft, 0) || count > TABLE_ITEM_LIMIT + 1;
    r->states = scratch_array(r, count, sizeof *r->states);
    for (; r->state_count < count && !r->reader.failed; r->state_count++) {
        saved_state *saved = &r->states[r->state_count];
        *saved = (saved_state){
            {read_id(r), ""}, .path_hash = r->state_count ? 0 : TABLE_PATH_HASH_START, .match = TABLE_NONE};
        if (r->version > 1) {
            saved->name.text = read_text(&r->reader);
            uint32_t depth = (uint32_t)read_number(&r->reader, TABLE_DEPTH_LIMIT);
            saved->parent = depth ? open[depth - 1] : NULL;
            open[depth] = saved;
            saved->was_incomplete = !read_number(&r->reader, 1);
            saved->namesakes = r->reader;
            while (read_id(r))
                continue;
        } else if (r->state_count) {
            recover_name(r, saved, &tries);
        }
        saved->entered = read_time(r, r->draft.now);
        read_saved_timers(r, saved);
    }
}

// Where a state whose path is gone has moved to, or TABLE_NONE.
static uint32_t moved_state(const stance_chart *chart, const saved_state *saved)
{
    table_range named = states_named(chart, *saved->name.text ? table_id(saved->name.text) : 0);
    const keyed *namesakes = chart->states_by_name + named.first;
    uint32_t parent = saved->parent ? saved->parent->match : TABLE_NONE;
    // The children of a state that has moved go with it.
    if (parent != TABLE_NONE && chart->names[STANCE_ITEM_STATE][parent].id != saved->parent->name.id)
        for (uint32_t i = place_among(namesakes, named.count, (keyed){namesakes->key, parent});
             i < named.count && state_holds(chart, parent, namesakes[i].index); i++)
            if (chart->states[namesakes[i].index].parent == parent)
                return namesakes[i].index;
    if (named.count != 1)
        return TABLE_NONE;
    byte_reader old_paths = saved->namesakes;
    for (stance_id path; old_paths.left && (path = read_number(&old_paths, UINT64_MAX)) != 0;)
        if (path == chart->names[STANCE_ITEM_STATE][namesakes->index].id)
            return TABLE_NONE;
    return namesakes->index;
}

static uint32_t at_same_path(const save_reader *r, const saved_state *saved)
{
    return stance_chart_find(r->draft.chart, STANCE_ITEM_STATE, saved->name.id);
}

static void find_left_behind(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    for (const saved_state *saved = r->states; saved < r->states + r->state_count; saved++)
        if (saved->parent)
            r->states[saved->parent - r->states].child_count++;
    for (const saved_state *saved = r->states; saved < r->states + r->state_count; saved++) {
        uint32_t moved = at_same_path(r, saved) == TABLE_NONE ? moved_state(chart, saved) : TABLE_NONE;
        for (const saved_state *outer = saved->parent;
             moved != TABLE_NONE && outer && outer->child_count == 1; outer = outer->parent) {
            uint32_t state = at_same_path(r, outer);
            if (state != TABLE_NONE && state_holds(chart, state, moved))
                break;
            r->states[outer - r->states].is_left_behind = true;
        }
    }
}

// A state that the edit has made complete gets its `done` at the next tick, the innermost first.
static void post_completions(save_reader *r)
{
    for (uint32_t i = r->state_count; i-- > 1;) {
        uint32_t state = r->states[i].match;
        if (state != TABLE_NONE && r->states[i].was_incomplete &&
            r->draft.chart->states[state].kind != TABLE_FINAL && is_complete(&r->draft, state))
            post_report(r, pending_tag(STANCE_REPORT_DONE, 0),
                        r->draft.chart->names[STANCE_ITEM_STATE][state].id, "", "");
    }
}

INTERNAL void read_saved_states(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    read_states(r);
    r->state_count = r->reader.failed ? 0 : r->state_count;
    saved_state *const end = r->states + r->state_count;
    // A state that has moved goes before the ancestors that it has left, and after all others.
    find_left_behind(r);
    for (saved_state *saved = r->states; saved < end; saved++)
        if (!saved->is_left_behind)
            keep_state(r, saved, at_same_path(r, saved));
    for (saved_state *saved = r->states; saved < end; saved++)
        if (at_same_path(r, saved) == TABLE_NONE)
            keep_state(r, saved, moved_state(chart, saved));
    for (saved_state *saved = r->states; saved < end; saved++) {
        if (saved->is_left_behind)
            keep_state(r, saved, at_same_path(r, saved));
        if (saved->match == TABLE_NONE)
            post_loss(r, STANCE_ITEM_STATE, saved->name);
    }
    post_completions(r);
}

INTERNAL uint32_t match_state(const save_reader *r, stance_id path)
{
    uint32_t state = stance_chart_find(r->draft.chart, STANCE_ITEM_STATE, path);
    for (uint32_t i = 0; state == TABLE_NONE && i < r->state_count; i++)
        state = r->states[i].name.id == path ? r->states[i].match : TABLE_NONE;
    return state;
}

static uint32_t find_history(const stance_chart *chart, uint32_t parent, stance_id id)
{
    table_range histories = parent == TABLE_NONE ? (table_range){0} : chart->states[parent].histories;
    for (const uint32_t *index = chart->state_histories + histories.first; histories.count--; index++)
        if (table_id(table_name(&chart->table, chart->table.histories[*index].name)) == id)
            return *index;
    return TABLE_NONE;
}

INTERNAL void read_saved_history(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    uint32_t parent = read_item(r, STANCE_ITEM_STATE);
    saved_name name = read_name(r);
    uint32_t index = find_history(chart, parent, name.id);
    uint16_t *memory = index == TABLE_NONE ? NULL : PART(&r->draft, uint16_t, chart->histories[index].at);
    bool remembers = false;
    for (stance_id id; (id = read_id(r)) != 0; remembers = true) {
        uint32_t state = stance_chart_find(chart, STANCE_ITEM_STATE, id);
        if (!memory)
            continue;
        if (state == parent || !state_holds(chart, parent, state)) {
            memset(memory, 0, chart->histories[index].region_count * sizeof *memory);
            memory = NULL;
        } else if (chart->table.histories[index].deep) {
            add_to_leaves(chart, parent, memory, state);
        } else if (!*memory) {
            *memory = (uint16_t)table_child_toward(&chart->table, parent, state);
        }
    }
    if (remembers && !memory)
        post_loss(r, STANCE_ITEM_HISTORY, name);
}
