// Expands phrases into random chart text, and names states from the place being written.
#include "support/random_plan.h"

#include <assert.h>
#include <string.h>

enum { MAX_PHRASE_DEPTH = 5, SYMBOL_SIZE = 32, PHRASE_EDIT_PERCENT = 8, RENAME_PERCENT = 30 };

chart_writer writer_for(const chart_writer *outer, uint64_t key)
{
    chart_writer writer = *outer;
    writer.random = random_stream(outer->random.state, key);
    return writer;
}

bool writer_has(const chart_writer *writer, uint64_t features)
{
    return (writer->allowed & features) == features;
}

bool writer_is_edited(const chart_writer *writer, int percent)
{
    random_source random = random_stream(writer->random.state, writer->options->edit);
    return writer->options->edit && random_chance(&random, percent);
}

// Draws among the phrases in one pass: each replaces the choice so far in proportion to its weight.
static const char *pick_phrase(chart_writer *writer, const char *symbol)
{
    static const phrase *const lists[] = {random_expression_phrases, random_statement_phrases,
                                          random_motion_phrases};
    uint64_t allowed = writer->allowed | (writer->depth < MAX_PHRASE_DEPTH ? MAY_NEST : 0);
    const char *chosen = NULL;
    int total = 0;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const phrase *it = lists[i]; it->symbol; it++) {
            if ((it->needs & ~allowed) || it->symbol[0] != symbol[0] || strcmp(it->symbol, symbol) != 0)
                continue;
            total += it->weight;
            if (random_below(&writer->random, total) < it->weight)
                chosen = it->text;
        }
    }
    assert(chosen);
    return chosen;
}

static void write_symbol(chart_writer *outer, const char *symbol)
{
    chart_writer writer = writer_for(outer, random_next(&outer->random));
    if (writer_is_edited(&writer, PHRASE_EDIT_PERCENT))
        writer = writer_for(&writer, writer.options->edit);
    writer.depth++;
    if (!write_tree_symbol(&writer, symbol))
        write_phrase(&writer, pick_phrase(&writer, symbol));
}

void write_phrase(chart_writer *writer, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "$");
        fwrite(text, 1, length, writer->out);
        text += length;
        if (!*text)
            return;
        char symbol[SYMBOL_SIZE];
        length = strspn(++text, "abcdefghijklmnopqrstuvwxyz_");
        snprintf(symbol, sizeof symbol, "%.*s", (int)length, text);
        text += length + (text[length] == '~');
        write_symbol(writer, symbol);
    }
}

void write_phrase_in(chart_writer *writer, uint64_t place, const char *text)
{
    uint64_t before = writer->allowed;
    writer->allowed |= place;
    write_phrase(writer, text);
    writer->allowed = before;
}

// The state that a path's first name means in `scope`, or PLAN_NONE.
static int look_up(const chart_plan *plan, int scope, const char *name)
{
    int last = PLAN_NONE, count = 0;
    for (; scope != PLAN_NONE; scope = plan->states[scope].parent) {
        count = 0;
        for (int i = 0; i < plan->count; i++) {
            if (plan->states[i].kind == PLAN_REMOVED || strcmp(plan->states[i].name, name) != 0)
                continue;
            if (plan->states[i].parent == scope)
                return i;
            last = i;
            count++;
        }
    }
    return count == 1 ? last : PLAN_NONE;
}

void write_path(chart_writer *writer, int index)
{
    const plan_state *state = &writer->plan->states[index];
    bool is_found = look_up(writer->plan, writer->state, state->name) == index;
    if (index != PLAN_ROOT && (!is_found || random_chance(&writer->random, 10))) {
        write_path(writer, state->parent);
        fputc('.', writer->out);
    }
    fputs(state->name, writer->out);
}

// Writes targets in several regions of `parallel`.
static void write_region_targets(chart_writer *writer, int parallel)
{
    const chart_plan *plan = writer->plan;
    int first = plan_pick_child(plan, &writer->random, parallel);
    int inner = plan_pick_inside(plan, &writer->random, first);
    write_path(writer, inner == PLAN_NONE ? first : inner);
    for (int region = PLAN_NONE; (region = plan_next_child(plan, parallel, region)) != PLAN_NONE;) {
        if (region == first || random_chance(&writer->random, 25))
            continue;
        inner = plan_pick_inside(plan, &writer->random, region);
        fputs(", ", writer->out);
        write_path(writer, inner == PLAN_NONE ? region : inner);
    }
}

void write_targets_inside(chart_writer *writer, int ancestor, bool allow_own_history)
{
    const chart_plan *plan = writer->plan;
    int target = plan_pick_inside(plan, &writer->random, ancestor);
    if (!allow_own_history && plan->states[target].kind == PLAN_HISTORY &&
        plan->states[target].parent == ancestor)
        target = plan_pick_child(plan, &writer->random, ancestor);
    if (plan->states[ancestor].kind == PLAN_PARALLEL && random_chance(&writer->random, 40))
        write_region_targets(writer, ancestor);
    else if (plan->states[target].kind == PLAN_PARALLEL && random_chance(&writer->random, 60))
        write_region_targets(writer, target);
    else
        write_path(writer, target);
}

// Mostly near the source, as in real charts.
static void write_any_targets(chart_writer *writer)
{
    const chart_plan *plan = writer->plan;
    int scope = writer->state;
    if (random_chance(&writer->random, 8)) {
        while (scope != PLAN_ROOT && random_chance(&writer->random, 30))
            scope = plan->states[scope].parent;
        write_path(writer, scope);
        return;
    }
    while (scope != PLAN_ROOT &&
           (plan_next_child(plan, scope, PLAN_NONE) == PLAN_NONE || random_chance(&writer->random, 35)))
        scope = plan->states[scope].parent;
    write_targets_inside(writer, scope, true);
}

// A target that makes the source exit.
static void write_outer_target(chart_writer *writer)
{
    const chart_plan *plan = writer->plan;
    int scope = writer->state == PLAN_ROOT ? PLAN_ROOT : plan->states[writer->state].parent;
    while (scope != PLAN_ROOT && random_chance(&writer->random, 25))
        scope = plan->states[scope].parent;
    int target = plan_pick_inside(plan, &writer->random, scope);
    write_path(writer, plan_is_inside(plan, target, writer->state) ? writer->state : target);
}

static void write_real_state(chart_writer *writer)
{
    int state = plan_pick_inside(writer->plan, &writer->random, PLAN_ROOT);
    const plan_state *picked = &writer->plan->states[state];
    write_path(writer, picked->kind == PLAN_HISTORY ? picked->parent : state);
}

static void write_layer(chart_writer *writer)
{
    const char *name = "base";
    for (int i = 0, seen = 1; i < writer->plan->count; i++) {
        if (writer->plan->states[i].kind == PLAN_LAYER && random_below(&writer->random, ++seen) == 0)
            name = writer->plan->states[i].name;
    }
    fputs(name, writer->out);
}

void write_clip_name(chart_writer *writer, int clip)
{
    chart_writer whole_chart = {.options = writer->options, .random = {writer->options->seed}};
    bool is_renamed = clip == CLIP_COUNT - 1 && writer_is_edited(&whole_chart, RENAME_PERCENT);
    fprintf(writer->out, "c%d%s", clip, is_renamed ? "_new" : "");
}

static void write_any_clip(chart_writer *writer)
{
    write_clip_name(writer, random_below(&writer->random, CLIP_COUNT));
}

bool write_tree_symbol(chart_writer *writer, const char *symbol)
{
    static const struct {
        const char *symbol;
        void (*write)(chart_writer *);
    } symbols[] = {{"targets", write_any_targets},
                   {"outer_target", write_outer_target},
                   {"state", write_real_state},
                   {"layer", write_layer},
                   {"clip", write_any_clip}};
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        if (strcmp(symbols[i].symbol, symbol) == 0) {
            symbols[i].write(writer);
            return true;
        }
    }
    return false;
}
