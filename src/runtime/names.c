// Finds a chart's items by id.
#include "runtime/derive.h"

static const char *item_name(const table *t, uint32_t kind, uint32_t index)
{
    switch (kind) {
    case STANCE_ITEM_STATE:
        return table_name(t, t->states[index].name);
    case STANCE_ITEM_VALUE:
        return table_name(t, t->values[index].name);
    case STANCE_ITEM_EVENT:
        return table_name(t, t->events[index].name);
    case STANCE_ITEM_SIGNAL:
        return table_name(t, t->signals[index].name);
    case STANCE_ITEM_LAYER:
        return table_name(t, t->layers[index].name);
    case STANCE_ITEM_MOTION:
        return table_motion_name(t, index);
    case STANCE_ITEM_MARKER:
        return table_name(t, t->markers[index].name);
    case STANCE_ITEM_WINDOW:
        return table_name(t, t->windows[index].name);
    case STANCE_ITEM_ENUM:
        return table_name(t, t->enums[index].name);
    default:
        return table_name(t, t->members[index].name);
    }
}

uint32_t stance_chart_count(const stance_chart *chart, uint32_t kind)
{
    static const uint8_t sections[] = {TABLE_STATES, TABLE_VALUES,  TABLE_EVENTS,     TABLE_SIGNALS,
                                       TABLE_LAYERS, TABLE_CLIPS,   TABLE_MARKERS,    TABLE_WINDOWS,
                                       TABLE_ENUMS,  TABLE_MEMBERS, TABLE_PARAMETERS, TABLE_TRANSITIONS,
                                       TABLE_NEVERS};
    if (!chart || kind >= sizeof sections)
        return 0;
    return kind == STANCE_ITEM_MOTION ? table_motion_count(&chart->table)
                                      : chart->table.count[sections[kind]];
}

static bool derive_names_of(deriver *d, uint32_t kind, const stance_id *state_ids)
{
    uint32_t count = stance_chart_count(d->chart, kind);
    chart_name *names = DERIVE_ARRAY(d, names[kind], count + 1);
    keyed *sorted = DERIVE_ARRAY(d, sorted_ids[kind], count);
    if (!names || !sorted)
        return false;
    *names++ = (chart_name){0, "", 0};
    d->chart->names[kind] = names;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = item_name(d->table, kind, i);
        names[i] = (chart_name){kind == STANCE_ITEM_STATE ? state_ids[i] : table_id(name), name,
                                kind == STANCE_ITEM_MOTION && i < d->table->count[TABLE_CLIPS] &&
                                    d->table->clips[i].loop};
        sorted[i] = (keyed){names[i].id, i};
    }
    sort_keyed(sorted, count);
    for (uint32_t i = 1; i < count && kind != STANCE_ITEM_MEMBER; i++)
        if (sorted[i].key == sorted[i - 1].key)
            return derive_fail(d, STANCE_ERROR_DAMAGED, "two names of one kind have the same id");
    return true;
}

static void derive_report_forms(stance_chart *chart)
{
    static const uint8_t item_kinds[STANCE_REPORT_RATE + 1] = {
        STANCE_ITEM_MOTION, STANCE_ITEM_MOTION,
        STANCE_ITEM_SIGNAL, STANCE_ITEM_MARKER,
        STANCE_ITEM_WINDOW, STANCE_ITEM_WINDOW,
        STANCE_ITEM_MOTION, [STANCE_REPORT_RATE] = STANCE_ITEM_MOTION};
    chart->previous_clips = chart->names[STANCE_ITEM_MOTION] - 1;
    for (uint32_t kind = 0; kind <= STANCE_REPORT_RATE; kind++) {
        bool has_rate = kind == STANCE_REPORT_PLAY || kind == STANCE_REPORT_RATE;
        chart->report_forms[kind] = (chart_report_form){
            chart->names[item_kinds[kind]], chart->names[STANCE_ITEM_LAYER] - (kind == STANCE_REPORT_EMIT),
            has_rate, has_rate};
    }
}

INTERNAL bool derive_names(deriver *d)
{
    stance_id *state_ids = pool_allocate(&d->scratch, d->table->count[TABLE_STATES], sizeof *state_ids);
    if (!state_ids)
        return false;
    table_state_ids(d->table, state_ids);
    for (uint32_t kind = 0; kind < NAMED_KINDS; kind++)
        if (!derive_names_of(d, kind, state_ids))
            return false;
    derive_report_forms(d->chart);
    return true;
}

// The first item of this id whose number is at least `least`.
static uint32_t find_from(const stance_chart *chart, uint32_t kind, stance_id id, uint32_t least)
{
    const keyed *sorted = chart->sorted_ids[kind];
    uint32_t count = stance_chart_count(chart, kind), low = place_among(sorted, count, (keyed){id, least});
    return low < count && sorted[low].key == id ? sorted[low].index : TABLE_NONE;
}

uint32_t stance_chart_find(const stance_chart *chart, uint32_t kind, stance_id id)
{
    return chart && kind <= STANCE_ITEM_ENUM ? find_from(chart, kind, id, 0) : STANCE_NO_INDEX;
}

INTERNAL uint32_t chart_find_member(const stance_chart *chart, table_type type, stance_id id)
{
    table_range members = chart->table.enums[type - STANCE_ENUM].members;
    const chart_shortcut *entry = &chart->member_shortcuts.entries[id & chart->member_shortcuts.mask];
    if (entry->id == id && entry->index - members.first < members.count)
        return entry->index - members.first;
    uint32_t number = find_from(chart, STANCE_ITEM_MEMBER, id, members.first) - members.first;
    return number < members.count ? number : TABLE_NONE;
}

// Fills the entries, and returns whether every item found its place free.
static bool fill_shortcuts(const stance_chart *chart, chart_shortcuts *shortcuts, uint32_t kind)
{
    bool all_placed = true;
    // No id that leads to an empty entry is equal to what it holds.
    for (uint32_t i = 0; i <= shortcuts->mask; i++)
        shortcuts->entries[i] = (chart_shortcut){~(stance_id)i, TABLE_NONE};
    for (uint32_t i = 0; i < stance_chart_count(chart, kind); i++) {

        stance_id id = chart->names[kind][i].id;
        chart_shortcut *entry = &shortcuts->entries[id & shortcuts->mask];
        if (entry->index == TABLE_NONE)
            *entry = (chart_shortcut){id, i};
        else
            all_placed &= entry->id == id; // enums may share a member's name
    }
    return all_placed;
}

static bool derive_shortcuts_of(deriver *d, chart_shortcuts *shortcuts, uint32_t kind)
{
    enum { MOST_ENTRIES = 4096 };
    chart_shortcuts trial = {pool_allocate(&d->scratch, MOST_ENTRIES, sizeof *trial.entries), 1};
    if (!trial.entries)
        return false;
    while (!fill_shortcuts(d->chart, &trial, kind) && trial.mask < MOST_ENTRIES - 1)
        trial.mask = trial.mask * 2 + 1;
    *shortcuts = (chart_shortcuts){pool_allocate(&d->chart->memory, trial.mask + 1, sizeof *trial.entries),
                                   trial.mask};
    return shortcuts->entries &&
           memcpy(shortcuts->entries, trial.entries, (trial.mask + 1) * sizeof *trial.entries);
}

INTERNAL bool derive_shortcuts(deriver *d)
{
    return derive_shortcuts_of(d, &d->chart->value_shortcuts, STANCE_ITEM_VALUE) &&
           derive_shortcuts_of(d, &d->chart->event_shortcuts, STANCE_ITEM_EVENT) &&
           derive_shortcuts_of(d, &d->chart->member_shortcuts, STANCE_ITEM_MEMBER);
}

stance_id stance_id_of(const char *name)
{
    return name ? table_id(name) : 0;
}
