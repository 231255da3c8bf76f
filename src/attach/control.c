// What the user can do to the watched instance: hold inputs, pause it, and set its vars.
#include "attach/session.h"

static const stance_chart *watched_chart(const watched_instance *w)
{
    return w->instance.group->chart;
}

static stance_id id_of_value(const watched_instance *w, uint32_t value)
{
    return watched_chart(w)->names[STANCE_ITEM_VALUE][value].id;
}

static bool is_settable(const watched_instance *w, uint32_t value)
{
    return value != STANCE_NO_INDEX && watched_chart(w)->values[value].home != HOME_RECORD;
}

static held_input *find_held(watched_instance *w, stance_id id)
{
    for (uint32_t i = 0; i < w->held_count; i++)
        if (w->held[i].id == id)
            return &w->held[i];
    return NULL;
}

INTERNAL void release_input(watched_instance *w, stance_id id)
{
    held_input *held = find_held(w, id);
    if (held)
        *held = w->held[--w->held_count];
}

INTERNAL void note_inputs(watched_instance *w)
{
    for (uint32_t i = 0; i < watched_chart(w)->table.count[TABLE_VALUES]; i++)
        stance_get(w->instance, id_of_value(w, i), &w->overrides[i].last_seen);
}

INTERNAL bool prepare_overrides(stance_debugger *d)
{
    watched_instance *w = &d->watched;
    heap_release(&d->heap, w->overrides, w->override_count * sizeof *w->overrides);
    w->override_count = watched_chart(w)->table.count[TABLE_VALUES] + 1;
    w->overrides = heap_allocate(&d->heap, w->override_count * sizeof *w->overrides);
    if (!w->overrides)
        return false;
    // An edit may have removed an input, or changed its type.
    for (uint32_t i = w->held_count; i--;)
        if (hold_input(w, w->held[i].id, &w->held[i].value))
            release_input(w, w->held[i].id);
    note_inputs(w);
    return true;
}

// A bound predicate is told only the user pointer, so it cannot be answered for one of several that share it.
static void look_for_shared_user(watched_instance *w)
{
    const stance_group *group = w->instance.group;
    void *const *users = group->columns.users;
    w->shares_user = false;
    for (uint32_t slot = 0; slot < group->slots; slot++)
        w->shares_user |=
            slot != w->instance.slot && slot_is_alive(group, slot) && users[slot] == users[w->instance.slot];
}

INTERNAL const char *hold_input(watched_instance *w, stance_id id, const stance_value *value)
{
    uint32_t index = stance_chart_find(watched_chart(w), STANCE_ITEM_VALUE, id);
    held_input *held = find_held(w, id);
    stance_value games;
    if (!is_settable(w, index) || stance_get(w->instance, id, &games) != STANCE_OK)
        return "is no input or predicate in the game's chart";
    if (!held && w->held_count == HOLD_LIMIT)
        return "cannot be held: 64 are already";
    if (is_bound(&w->instance.group->bindings[index])) {
        look_for_shared_user(w);
        if (w->shares_user)
            return "cannot be held: it is bound, and another instance has the same user pointer";
    }
    if (stance_set(w->instance, id, value) != STANCE_OK)
        return "cannot have this value";
    stance_set(w->instance, id, &games);
    *(held ? held : &w->held[w->held_count++]) = (held_input){id, *value};
    return NULL;
}

INTERNAL void pause_instance(watched_instance *w)
{
    if (w->is_paused)
        return;
    look_for_shared_user(w);
    w->is_paused = true;
    w->steps = 0;
}

static bool answer_for_user(void *user, void *context)
{
    const input_override *override = context;
    return user == override->user ? override->forced.as.boolean
                                  : ask_binding(&override->games_predicate, user);
}

static void force_input(watched_instance *w, uint32_t value, stance_value forced)
{
    input_override *override = &w->overrides[value];
    binding *predicate = &w->instance.group->bindings[value];
    if (is_bound(predicate) && w->shares_user)
        return;
    override->is_forced = true;
    override->forced = forced;
    override->games_predicate = *predicate;
    override->user = stance_user(w->instance);
    if (is_bound(predicate))
        *predicate = (binding){.ask = answer_for_user, .context = override};
    stance_get(w->instance, id_of_value(w, value), &override->games);
    stance_set(w->instance, id_of_value(w, value), &forced);
}

INTERNAL void force_inputs(watched_instance *w, bool is_stopped)
{
    for (uint32_t i = 0; i < watched_chart(w)->table.count[TABLE_VALUES]; i++) {
        const held_input *held = find_held(w, id_of_value(w, i));
        if (held || (is_stopped && is_settable(w, i)))
            force_input(w, i, held ? held->value : w->overrides[i].last_seen);
    }
}

INTERNAL void unforce_inputs(watched_instance *w)
{
    for (uint32_t i = 0; i < watched_chart(w)->table.count[TABLE_VALUES]; i++) {
        input_override *override = &w->overrides[i];
        if (!override->is_forced)
            continue;
        override->is_forced = false;
        w->instance.group->bindings[i] = override->games_predicate;
        stance_set(w->instance, id_of_value(w, i), &override->games);
    }
}

INTERNAL void apply_overrides(watched_instance *w)
{
    w->is_stopped = w->is_paused && !w->steps;
    w->steps -= w->is_paused && w->steps;
    if (w->is_stopped) {
        w->games_scale = stance_time_scale(w->instance);
        stance_set_time_scale(w->instance, 0);
    }
    force_inputs(w, w->is_stopped);
}

INTERNAL void lift_overrides(watched_instance *w)
{
    if (w->is_stopped)
        stance_set_time_scale(w->instance, w->games_scale);
    else
        note_inputs(w);
    unforce_inputs(w);
}

// False if the value is of another type. Its range is left to the restore.
static bool cell_for_var(const stance_chart *chart, table_type type, stance_value value, table_cell *cell)
{
    if (type == STANCE_FLOAT && value.type == STANCE_INT)
        value = stance_float((float)value.as.integer);
    *cell = value.type == STANCE_FLOAT && value.as.real == 0 ? 0 : value.as.duration;
    if (type < STANCE_ENUM || value.type != STANCE_ENUM)
        return value.type == type;
    table_range members = chart->table.enums[type - STANCE_ENUM].members;
    for (*cell = 0; *cell < members.count; ++*cell)
        if (chart->names[STANCE_ITEM_MEMBER][members.first + *cell].id == value.as.member)
            return true;
    return false;
}

// The instance is restored from a snapshot that has the new value. That checks it, wakes what depends on it,
// and tells every recorder.
INTERNAL const char *set_var(stance_debugger *d, stance_id id, const stance_value *value)
{
    stance_instance instance = d->watched.instance;
    const stance_chart *chart = instance.group->chart;
    uint32_t index = stance_chart_find(chart, STANCE_ITEM_VALUE, id);
    if (index == STANCE_NO_INDEX || chart->table.values[index].kind != TABLE_VAR)
        return "is no var in the game's chart";
    const chart_value *var = &chart->values[index];
    table_cell cell, old = cell_of(instance, index);
    if (!cell_for_var(chart, var->type, *value, &cell))
        return "cannot have this value";
    size_t size = 0;
    stance_snapshot(instance, NULL, 0, &size, STANCE_SNAPSHOT_TRUSTED);
    void *snapshot = heap_allocate(&d->heap, size);
    if (!snapshot)
        return "cannot be set: out of memory";
    uint32_t *words = (uint32_t *)(void *)(record_bytes(instance.group, instance.slot) + var->at);
    force_inputs(&d->watched, d->watched.is_paused);
    write_words(words, 1, var->type, cell);
    stance_snapshot(instance, snapshot, size, &size, STANCE_SNAPSHOT_TRUSTED);
    write_words(words, 1, var->type, old);
    stance_status status = stance_restore(instance, snapshot, size, 0);
    unforce_inputs(&d->watched);
    heap_release(&d->heap, snapshot, size);
    return status ? "cannot have this value" : NULL;
}
