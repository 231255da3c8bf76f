// Finds a chart's items by id.
#include "runtime/load/derive.h"
#include "table/schema.h"

static const uint8_t item_sections[] = {
    TABLE_STATES,  TABLE_VALUES,  TABLE_EVENTS,  TABLE_SIGNALS, TABLE_LAYERS,     TABLE_CLIPS,
    TABLE_MARKERS, TABLE_WINDOWS, TABLE_ENUMS,   TABLE_MEMBERS, TABLE_PARAMETERS, TABLE_TRANSITIONS,
    TABLE_NEVERS,  TABLE_CURVES,  TABLE_TRAVELS, TABLE_TIMERS,  TABLE_HISTORIES};

// Every named record starts with its name.
static const char *item_name(const table *t, uint32_t kind, uint32_t index)
{
    if (kind == STANCE_ITEM_MOTION)
        return table_motion_name(t, index);
    uint32_t name;
    memcpy(&name,
           schema_records(t, item_sections[kind]) +
               (size_t)index * schema_of(item_sections[kind])->record_size,
           sizeof name);
    return table_name(t, name);
}

uint32_t stance_chart_count(const stance_chart *chart, uint32_t kind)
{
    if (!chart || kind >= sizeof item_sections)
        return 0;
    return kind == STANCE_ITEM_MOTION ? table_motion_count(&chart->table)
                                      : chart->table.count[item_sections[kind]];
}

static bool derive_names_of(deriver *d, uint32_t kind, const stance_id *state_ids)
{
    uint32_t count = stance_chart_count(d->chart, kind);
    chart_name *names = DERIVE_ARRAY(d, names[kind], count + 1);
    keyed *sorted = DERIVE_ARRAY(d, sorted_ids[kind], count);
    if (!names || !sorted)
        return false;
    *names++ = (chart_name){0, ""};
    d->chart->names[kind] = names;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = item_name(d->table, kind, i);
        names[i] = (chart_name){kind == STANCE_ITEM_STATE ? state_ids[i] : table_id(name), name};
        sorted[i] = (keyed){names[i].id, i};
    }
    sort_keyed(sorted, count);
    for (uint32_t i = 1; i < count && kind != STANCE_ITEM_MEMBER; i++)
        if (sorted[i].key == sorted[i - 1].key)
            return derive_fail(d, STANCE_ERROR_DAMAGED, "two names of one kind have the same id");
    return true;
}

INTERNAL bool derive_names(deriver *d)
{
    stance_id *state_ids = pool_allocate(&d->scratch, d->table->count[TABLE_STATES], sizeof *state_ids);
    if (!state_ids)
        return false;
    table_state_ids(d->table, state_ids);
    for (uint32_t kind = 0; kind < ITEM_KINDS; kind++)
        if (has_ids(kind) && !derive_names_of(d, kind, state_ids))
            return false;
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
    return chart && has_ids(kind) && kind != STANCE_ITEM_MEMBER ? find_from(chart, kind, id, 0)
                                                                : STANCE_NO_INDEX;
}

// The number of an enum type's member, or TABLE_NONE.
static uint32_t find_member(const stance_chart *chart, table_type type, stance_id id)
{
    table_range members = chart->table.enums[type - STANCE_ENUM].members;
    const id_entry *entry = id_entry_for(&chart->ids[IDS_OF_MEMBERS], id);
    if (entry->id == id && entry->index - members.first < members.count)
        return entry->index - members.first;
    uint32_t number = find_from(chart, STANCE_ITEM_MEMBER, id, members.first) - members.first;
    return number < members.count ? number : TABLE_NONE;
}

INTERNAL stance_value chart_value_of_cell(const stance_chart *chart, table_type type, table_cell cell)
{
    // A cell's low bytes are its bool, int or float, and equal values must have equal bytes.
    stance_value value = {.type = type, .as.duration = type == STANCE_DURATION ? cell : (uint32_t)cell};
    if (type >= STANCE_ENUM) {
        value.type = STANCE_ENUM;
        value.as.member =
            chart->names[STANCE_ITEM_MEMBER][chart->table.enums[type - STANCE_ENUM].members.first + cell].id;
    }
    return value;
}

INTERNAL stance_status chart_cell_of_value(const stance_chart *chart, table_type type,
                                           const stance_value *value, table_cell *cell)
{
    if (type == STANCE_FLOAT && value->type == STANCE_INT) {
        *cell = table_float_cell((float)value->as.integer);
        return STANCE_OK;
    }
    if (value->type != (type < STANCE_ENUM ? type : STANCE_ENUM))
        return STANCE_ERROR_TYPE;
    switch (type) {
    case STANCE_BOOL:
        *cell = value->as.boolean;
        return STANCE_OK;
    case STANCE_INT:
        *cell = value->as.integer;
        return STANCE_OK;
    case STANCE_FLOAT:
        *cell = table_float_cell(value->as.real);
        return table_is_finite(value->as.real) ? STANCE_OK : STANCE_ERROR_ARGUMENT;
    case STANCE_DURATION:
        *cell = value->as.duration;
        return table_cell_fits(&chart->table, type, *cell) ? STANCE_OK : STANCE_ERROR_ARGUMENT;
    default:
        *cell = find_member(chart, type, value->as.member);
        return *cell == TABLE_NONE ? STANCE_ERROR_NAME : STANCE_OK;
    }
}

// Fills a table of this mask, and returns whether every item found its entry free.
static bool fill_id_table(const stance_chart *chart, uint32_t which, id_entry *entries, uint32_t mask)
{
    uint32_t kind = which == IDS_OF_EVENTS    ? STANCE_ITEM_EVENT
                    : which == IDS_OF_MEMBERS ? STANCE_ITEM_MEMBER
                                              : STANCE_ITEM_VALUE;
    bool all_placed = true;
    // No id that leads to an empty entry is equal to what it holds.
    for (uint32_t i = 0; i <= mask; i++)
        entries[i] = (id_entry){.id = ~(stance_id)(i * sizeof *entries), .index = TABLE_NONE};
    for (uint32_t i = 0; i < stance_chart_count(chart, kind); i++) {
        id_entry found = {.id = chart->names[kind][i].id, .index = i},
                 *entry = &entries[found.id / sizeof *entries & mask];
        if (which < IDS_OF_VALUES) {
            const chart_value *input = &chart->values[i];
            if ((which == IDS_OF_ENUMS ? input->type < STANCE_ENUM : input->type != which) ||
                input->home != (which == IDS_OF_BOOLS ? HOME_CONDITION : HOME_COLUMN))
                continue;
            found.at = input->at;
            found.bit = which == IDS_OF_BOOLS ? input->at : (uint32_t)input->change;
            found.compared = input->compared;
            if (which == IDS_OF_ENUMS)
                found.members = chart->table.enums[input->type - STANCE_ENUM].members;
        }
        if (entry->index == TABLE_NONE)
            *entry = found;
        all_placed &= entry->id == found.id; // enums may share a member's name
    }
    return all_placed;
}

_Static_assert(sizeof(id_entry) == 32, "a mask picks an entry");

INTERNAL bool derive_id_tables(deriver *d)
{
    enum { MOST_ENTRIES = 1024 };
    id_entry *trial = pool_allocate(&d->scratch, MOST_ENTRIES, sizeof *trial);
    for (uint32_t which = 0; trial && which < ID_TABLES; which++) {
        uint32_t size = 2;
        while (!fill_id_table(d->chart, which, trial, size - 1) && size < MOST_ENTRIES)
            size *= 2;
        id_entry *entries = pool_allocate(&d->chart->memory, size, sizeof *entries);
        if (!entries)
            return false;
        d->chart->ids[which] =
            (id_table){memcpy(entries, trial, size * sizeof *entries), (size - 1) * sizeof *entries};
    }
    return trial != NULL;
}

stance_id stance_id_of(const char *name)
{
    return name ? table_id(name) : 0;
}
