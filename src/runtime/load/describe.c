// Tells a game or a tool what a chart holds.
#include "runtime/load/chart.h"
#include "table/schema.h"

uint32_t stance_chart_fps(const stance_chart *chart)
{
    return chart ? chart->table.settings->fps : 0;
}

INTERNAL chart_place chart_place_of(const stance_chart *chart, uint32_t kind, uint32_t index)
{
    const table *t = &chart->table;
    const table_section section = kind == STANCE_ITEM_STATE   ? TABLE_STATE_PLACES
                                  : kind == STANCE_ITEM_NEVER ? TABLE_NEVER_PLACES
                                                              : TABLE_TRANSITION_PLACES;
    if (index >= t->count[section])
        return (chart_place){"", "", 0};
    const table_place *place = (const table_place *)(const void *)schema_records(t, section) + index;
    return (chart_place){table_name(t, t->files[place->file].name), table_name(t, place->text), place->line};
}

static void describe_place(const stance_chart *chart, stance_item *item, uint32_t kind)
{
    const chart_place place = chart_place_of(chart, kind, item->index);
    item->file = place.file;
    item->line = place.line;
    item->name = kind == STANCE_ITEM_NEVER ? place.text : item->name;
}

static void describe_range(stance_item *item, table_range range)
{
    item->first = range.first;
    item->count = range.count;
}

static void describe_type(const table *t, stance_item *item, table_type type)
{
    item->type = type < STANCE_ENUM ? type : STANCE_ENUM;
    if (type >= STANCE_ENUM)
        describe_range(item, t->enums[type - STANCE_ENUM].members);
}

static void describe_state(const stance_chart *chart, stance_item *item)
{
    const chart_state *state = &chart->states[item->index];
    item->parent = state->parent;
    item->flags = (state->end == item->index + 1 ? STANCE_IS_LEAF : 0U) |
                  (state->kind == TABLE_PARALLEL ? STANCE_IS_PARALLEL : 0U) |
                  (state->kind == TABLE_FINAL ? STANCE_IS_FINAL : 0U);
    describe_place(chart, item, STANCE_ITEM_STATE);
}

static void describe_value(const table *t, stance_item *item)
{
    const table_value *value = &t->values[item->index];
    item->flags = STANCE_IS_INPUT << value->kind;
    describe_type(t, item, value->type);
    if (value->kind != TABLE_FACING)
        return;
    // Facings are in the order of their values.
    const table_facing *facing = t->facings;
    for (uint32_t count = t->count[TABLE_FACINGS]; count > 1; count -= count / 2)
        facing += facing[count / 2].value <= item->index ? count / 2 : 0;
    item->count = facing->sectors;
}

static void describe_message(stance_item *item, const table_message *message)
{
    describe_range(item, message->parameters);
    if (message->buffer >= 0) {
        item->flags = STANCE_IS_BUFFERED;
        item->length = message->buffer;
    }
}

static void describe_motion(const stance_chart *chart, stance_item *item)
{
    const table *t = &chart->table;
    if (item->index >= t->count[TABLE_CLIPS]) {
        item->flags = STANCE_IS_BLEND;
        return;
    }
    const table_clip *clip = &t->clips[item->index];
    item->flags = chart->clips[item->index].sample_flags;
    item->length = clip->length;
    item->count = clip->frame_count + clip->frames.count;
}

stance_status stance_chart_item(const stance_chart *chart, uint32_t kind, uint32_t index, stance_item *item,
                                size_t item_size)
{
    if (!chart || !item)
        return STANCE_ERROR_ARGUMENT;
    if (index >= stance_chart_count(chart, kind))
        return STANCE_ERROR_NAME;
    const table *t = &chart->table;
    stance_item ours = {.name = "", .file = "", .index = index, .parent = STANCE_NO_INDEX};
    if (has_ids(kind)) {
        ours.id = chart->names[kind][index].id;
        ours.name = chart->names[kind][index].name;
    }
    switch (kind) {
    case STANCE_ITEM_STATE:
        describe_state(chart, &ours);
        break;
    case STANCE_ITEM_VALUE:
        describe_value(t, &ours);
        break;
    case STANCE_ITEM_EVENT:
        describe_message(&ours, &t->events[index]);
        break;
    case STANCE_ITEM_SIGNAL:
        describe_message(&ours, &t->signals[index]);
        break;
    case STANCE_ITEM_MOTION:
        describe_motion(chart, &ours);
        break;
    case STANCE_ITEM_ENUM:
        describe_type(t, &ours, STANCE_ENUM + index);
        break;
    case STANCE_ITEM_NEVER:
        describe_place(chart, &ours, kind);
        break;
    case STANCE_ITEM_PARAMETER:
        ours.name = table_name(t, t->parameters[index].name);
        ours.id = table_id(ours.name);
        describe_type(t, &ours, t->parameters[index].type);
        break;
    case STANCE_ITEM_HISTORY:
        ours.name = table_name(t, t->histories[index].name);
        ours.id = table_id(ours.name);
        ours.parent = t->histories[index].parent;
        break;
    case STANCE_ITEM_TRANSITION:
        ours.parent = t->transitions[index].source;
        describe_place(chart, &ours, kind);
        break;
    default:
        break;
    }
    write_element(item, 0, item_size, &ours, sizeof ours);
    return STANCE_OK;
}

static size_t append_to_path(char *text, size_t size, size_t length, const char *piece)
{
    for (; *piece; piece++, length++)
        if (length + 1 < size)
            text[length] = *piece;
    return length;
}

size_t stance_chart_path(const stance_chart *chart, uint32_t state_index, char *text, size_t size)
{
    uint32_t path[TABLE_DEPTH_LIMIT], depth = 0;
    size_t length = 0;
    size = text ? size : 0;
    if (state_index < stance_chart_count(chart, STANCE_ITEM_STATE))
        for (uint32_t state = state_index; state; state = chart->states[state].parent)
            path[depth++] = state;
    while (depth-- > 0) {
        const char *name = chart->names[STANCE_ITEM_STATE][path[depth]].name;
        const char *quote = table_path_quotes(name) ? "\"" : "";
        length = append_to_path(text, size, length, quote);
        length = append_to_path(text, size, length, name);
        length = append_to_path(text, size, length, quote);
        length = append_to_path(text, size, length, depth ? "." : "");
    }
    if (size)
        text[length < size ? length : size - 1] = '\0';
    return length;
}
