// Counts what scenarios reach, and renders that as a list or for lcov.
#include "scenario/coverage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { QUOTED_LIMIT = 60 };

static const char *const kind_names[COVERAGE_KIND_COUNT] = {"states", "transitions", "markers"};

static void add_item(coverage *all, coverage_kind kind, span place, buffer *label)
{
    const char *path = all->items.count ? all->items.items[all->items.count - 1].path : NULL;
    if (!path || strcmp(path, place.source->path) != 0)
        path = arena_string(all->memory, place.source->path);
    coverage_item item = {
        kind, path, span_position(place), arena_string(all->memory, buffer_text(label)), all->items.count, 0};
    if (item.path && item.label)
        ARRAY_APPEND(all->memory, &all->items, item);
    buffer_truncate(label, 0);
}

static void add_states(coverage *all, const model *chart, buffer *label)
{
    for (model_id id = MODEL_ROOT + 1; id < chart->states.count; id++) {
        if (model_is_history(&chart->states.items[id]))
            continue;
        buffer_add(label, "state ");
        model_add_path(label, chart, id);
        buffer_add(label, " is never entered");
        add_item(all, COVERS_STATE, chart->states.items[id].span, label);
    }
}

// A transition as it is written, up to its block or its first line end.
static void quote_transition(buffer *label, span place)
{
    const char *text = place.source->text + place.start;
    size_t length = 0;
    while (place.start + length < place.end && text[length] != '\n' && text[length] != '{' &&
           (length < QUOTED_LIMIT || text[length] != ' '))
        length++;
    while (length && text[length - 1] == ' ')
        length--;
    buffer_add_bytes(label, text, length);
}

static void add_transitions(coverage *all, const model *chart, buffer *label)
{
    for (size_t i = 0; i < chart->transitions.count; i++) {
        const model_transition *transition = &chart->transitions.items[i];
        buffer_add(label, "transition '");
        quote_transition(label, transition->span);
        buffer_add(label, "' of ");
        model_add_path(label, chart, transition->source);
        buffer_add(label, " is never taken");
        add_item(all, COVERS_TRANSITION, transition->span, label);
    }
}

static void add_markers(coverage_counter *counter, const model *chart, model_id clip, buffer *label)
{
    const model_motion *motion = &chart->motions.items[clip];
    const model_symbol *symbol = model_find(chart, SYMBOL_MOTION, motion->name);
    // An art file may hold many clips that this chart has no use for.
    if (motion->is_blend || (motion->is_imported && symbol && !symbol->is_used))
        return;
    for (size_t i = 0; i < motion->clip.markers.count; i++) {
        const model_mark *mark = &motion->clip.markers.items[i];
        const char *name = chart->markers.items[mark->id].name;
        if (name_map_find(&counter->markers, motion->number, name) != NAME_MISSING)
            continue;
        name_map_set(label->memory, &counter->markers, motion->number, name,
                     (uint32_t)counter->coverage->items.count);
        buffer_add(label, "marker ");
        buffer_add_name(label, name);
        buffer_add(label, " of clip ");
        buffer_add_name(label, motion->name);
        buffer_add(label, " never fires");
        add_item(counter->coverage, COVERS_MARKER, mark->span.source ? mark->span : motion->span, label);
    }
}

void coverage_begin(coverage_counter *counter, coverage *all, arena *memory, const scenario_chart *chart)
{
    const model *checked = chart->model;
    if (!checked->states.items[MODEL_ROOT].span.source)
        return;
    buffer label = {.memory = memory};
    *counter = (coverage_counter){.coverage = all, .first_state = all->items.count};
    add_states(all, checked, &label);
    counter->first_transition = all->items.count;
    add_transitions(all, checked, &label);
    for (model_id motion = 0; motion < checked->motions.count; motion++)
        add_markers(counter, checked, motion, &label);
    counter->layer_count = checked->layers.count;
    counter->clips = ARENA_ARRAY(memory, uint32_t, counter->layer_count);
    counter->saved_clips = ARENA_ARRAY(memory, uint32_t, counter->layer_count);
    memory->failed |= all->memory->failed;
}

void coverage_count(coverage_counter *counter, const stance_report *report)
{
    coverage_item *items = counter->coverage->items.items;
    if (report->kind == STANCE_REPORT_ENTER) {
        items[counter->first_state + report->index - 1].hits++;
    } else if (report->kind == STANCE_REPORT_TRANSITION) {
        items[counter->first_transition + report->index].hits++;
    } else if (report->kind == STANCE_REPORT_PLAY) {
        counter->clips[report->layer_index] = report->index;
    } else if (report->kind == STANCE_REPORT_MARKER) {
        uint32_t index = name_map_find(&counter->markers, counter->clips[report->layer_index], report->name);
        if (index != NAME_MISSING)
            items[index].hits++;
    }
}

void coverage_save(coverage_counter *counter)
{
    if (counter->coverage)
        memcpy(counter->saved_clips, counter->clips, counter->layer_count * sizeof *counter->clips);
}

void coverage_restore(coverage_counter *counter)
{
    if (counter->coverage)
        memcpy(counter->clips, counter->saved_clips, counter->layer_count * sizeof *counter->clips);
}

static int compare_items(const void *left, const void *right)
{
    const coverage_item *a = left, *b = right;
    int by_path = a->path == b->path ? 0 : strcmp(a->path, b->path);
    if (by_path)
        return by_path;
    if (a->position.line != b->position.line)
        return a->position.line < b->position.line ? -1 : 1;
    if (a->position.column != b->position.column)
        return a->position.column < b->position.column ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void sort_items(coverage *all)
{
    if (all->items.count)
        qsort(all->items.items, all->items.count, sizeof *all->items.items, compare_items);
}

void coverage_render_text(buffer *out, coverage *all)
{
    size_t reached[COVERAGE_KIND_COUNT] = {0}, total[COVERAGE_KIND_COUNT] = {0};
    sort_items(all);
    for (size_t i = 0; i < all->items.count; i++) {
        const coverage_item *item = &all->items.items[i];
        total[item->kind]++;
        reached[item->kind] += item->hits > 0;
        if (item->hits)
            continue;
        buffer_add_printable(out, item->path, strlen(item->path));
        buffer_format(out, ":%" PRIu32 ":%" PRIu32 ": ", item->position.line, item->position.column);
        buffer_add_printable(out, item->label, strlen(item->label));
        buffer_add_char(out, '\n');
    }
    for (size_t kind = 0; kind < COVERAGE_KIND_COUNT; kind++)
        buffer_format(out, "%s%zu of %zu %s", kind ? ", " : "coverage: ", reached[kind], total[kind],
                      kind_names[kind]);
    buffer_add_char(out, '\n');
}

static void add_lcov_branches(buffer *out, const coverage_item *items, size_t count)
{
    size_t reached = 0;
    for (size_t i = 0, branch = 0; i < count; i++) {
        branch = i && items[i].position.line == items[i - 1].position.line ? branch + 1 : 0;
        reached += items[i].hits > 0;
        buffer_format(out, "BRDA:%" PRIu32 ",0,%zu,%" PRIu64 "\n", items[i].position.line, branch,
                      items[i].hits);
    }
    buffer_format(out, "BRF:%zu\nBRH:%zu\n", count, reached);
}

static void add_lcov_lines(buffer *out, const coverage_item *items, size_t count)
{
    size_t lines = 0, reached = 0;
    for (size_t i = 0; i < count; lines++) {
        uint32_t line = items[i].position.line;
        uint64_t least = UINT64_MAX;
        for (; i < count && items[i].position.line == line; i++)
            least = items[i].hits < least ? items[i].hits : least;
        reached += least > 0;
        buffer_format(out, "DA:%" PRIu32 ",%" PRIu64 "\n", line, least);
    }
    buffer_format(out, "LF:%zu\nLH:%zu\n", lines, reached);
}

void coverage_render_lcov(buffer *out, coverage *all)
{
    sort_items(all);
    const coverage_item *items = all->items.items;
    for (size_t first = 0, end = 0; first < all->items.count; first = end) {
        while (end < all->items.count && strcmp(items[end].path, items[first].path) == 0)
            end++;
        buffer_add(out, "TN:\nSF:");
        buffer_add_printable(out, items[first].path, strlen(items[first].path));
        buffer_add_char(out, '\n');
        add_lcov_branches(out, items + first, end - first);
        add_lcov_lines(out, items + first, end - first);
        buffer_add(out, "end_of_record\n");
    }
}
