// Declares blends, and checks their values, their nodes and how they nest.
#include "model/checker.h"

#include "table/table.h"

static void declare_blend(checker *check, const syntax_declaration *written, const syntax_name *name)
{
    model *chart = check->building;
    checker_declare_written(check, SYMBOL_MOTION, chart->motions.count, MODEL_NONE, name, written->span);
    ARRAY_APPEND(check->memory, &chart->motions, (model_motion){name->text, name->span, .is_blend = true});
    ARRAY_APPEND(check->memory, &check->written_blends, written);
}

void declare_blends(checker *check)
{
    for (size_t i = 0; i < check->statements.count; i++) {
        const syntax_declaration *written = check->statements.items[i].written;
        if (written->kind != DECLARATION_BLEND)
            continue;
        for (const syntax_name *name = written->names; name; name = name->next) {
            if (!checker_has_room(check, check->written_blends.count, "blends", name->span))
                return;
            declare_blend(check, written, name);
        }
    }
}

// A bool or an enum lies at its number.
static const model_expression *as_coordinate(checker *check, const model_expression *value,
                                             const char *subject)
{
    if (value->type.kind == MODEL_BOOL || value->type.kind == MODEL_ENUM)
        value = make_unary(check, MODEL_TO_INT, type_of(MODEL_INT), value, value->span);
    return checker_convert(check, value, type_of(MODEL_FLOAT), subject);
}

static void check_place(checker *check, const syntax_option *at, const model_expression *const *axes,
                        uint32_t dimensions, model_node *node)
{
    if (count_expressions(at->value) != dimensions) {
        diagnostic *error = checker_error(check, CODE_BAD_BLEND, at->span, "this blend goes by %s",
                                          dimensions == 1 ? "one value, so a place is one number"
                                                          : "two values, so a place is two numbers");
        diagnostic_help(check->problems, error, "write it as in `at %s`", dimensions == 1 ? "1" : "(1, 0)");
        return;
    }
    const syntax_expression *written = at->value;
    for (uint32_t i = 0; i < dimensions && i < COUNT_OF(node->at); i++, written = written->next) {
        const model_expression *place =
            check_term(check, written, is_broken(axes[i]) ? any_enum() : axes[i]->type);
        place = checker_restrict(check, place, ALLOWED_IN_CONSTANT, "a node's place");
        if (is_broken(axes[i]))
            continue;
        if (model_same_type(place->type, axes[i]->type))
            place = as_coordinate(check, place, "a node's place");
        node->at[i] = checker_convert(check, place, type_of(MODEL_FLOAT), "a node's place")->constant.real;
    }
}

static void check_places_given(checker *check, const syntax_declaration *written,
                               const model_expression *const *axes, uint32_t dimensions)
{
    const syntax_node *placed = NULL;
    const syntax_node *unplaced = NULL;
    for (const syntax_node *node = written->nodes; node; node = node->next) {
        const syntax_node **first = syntax_find_option(node->options, OPTION_AT) ? &placed : &unplaced;
        *first = *first ? *first : node;
    }
    if (!unplaced || (!placed && dimensions == 1 && axes[0]->type.kind != MODEL_FLOAT))
        return;
    const char *reason = placed            ? "either all nodes have `at`, or none has"
                         : dimensions == 2 ? "in a blend by two values each node has one, as in `at (1, 0)`"
                                           : "in a blend by a float each node has one, as in `at 1.5`";
    diagnostic *error = checker_error(check, CODE_BAD_BLEND, unplaced->name->span,
                                      "the node '%s' has no place", unplaced->name->text);
    diagnostic_help(check->problems, error, "%s", reason);
}

static void check_free(checker *check, const syntax_option *option, const model_blend *blend,
                       model_node *node)
{
    if (!option || node->motion == MODEL_NONE)
        return;
    const model_motion *motion = &check->chart->motions.items[node->motion];
    node->is_free = blend->is_smooth && !motion->is_blend;
    if (node->is_free)
        return;
    diagnostic *error =
        checker_error(check, CODE_BAD_BLEND, option->span, "only a clip in a `smooth` blend can be `free`");
    if (motion->is_blend)
        diagnostic_help(check->problems, error, "'%s' is a blend", motion->name);
    else
        diagnostic_help(check->problems, error,
                        "this blend plays one clip at a time; `restart` starts each from 0");
}

static void check_nodes(checker *check, const syntax_declaration *written,
                        const model_expression *const *axes, model_blend *blend)
{
    if (!written->nodes && !written->is_partial && !syntax_find_option(written->options, OPTION_ELSE))
        checker_error(check, CODE_BAD_BLEND, written->names->span, "the blend '%s' has no nodes",
                      written->names->text);
    check_places_given(check, written, axes, blend->dimensions);
    for (const syntax_node *next = written->nodes;
         next && checker_has_room(check, blend->nodes.count, "nodes", next->span); next = next->next) {
        model_node node = {checker_resolve(check, SYMBOL_MOTION, next->name),
                           {(float)blend->nodes.count, 0},
                           .span = next->span};
        const syntax_option *at = syntax_find_option(next->options, OPTION_AT);
        if (at)
            check_place(check, at, axes, blend->dimensions, &node);
        check_free(check, syntax_find_option(next->options, OPTION_FREE), blend, &node);
        // A free clip's position is the layer's free clock times this speed.
        node.speed = check_expression(check, option_value(next->options, OPTION_SPEED), type_of(MODEL_FLOAT),
                                      node.is_free ? ALLOWED_IN_CONSTANT : ALLOWED_IN_BLEND,
                                      node.is_free ? "a `free` node's `speed`" : "a node's `speed`");
        ARRAY_APPEND(check->memory, &blend->nodes, node);
    }
}

static void report_missing_node(checker *check, const syntax_name *blend, const char *name)
{
    if (checker_may_have_lost(check, SYMBOL_MOTION, name))
        return;
    diagnostic *error = checker_error(check, CODE_UNKNOWN_MOTION, blend->span,
                                      "the blend '%s' needs a clip or blend named '%s'", blend->text, name);
    diagnostic_help(check->problems, error, "declare it, list the nodes in a body, or add an `else`");
}

// Whether a blend goes by one enum or facing. If so, `count` is how many members or sectors that has.
static bool count_cases(const model *chart, const model_blend *blend, const model_expression *axis,
                        size_t *count)
{
    bool is_facing = axis->operation == MODEL_VALUE && chart->values.items[axis->id].kind == MODEL_FACING;
    if (blend->dimensions != 1 || (axis->type.kind != MODEL_ENUM && !is_facing))
        return false;
    *count = is_facing ? (size_t)chart->values.items[axis->id].facing.sectors
                       : chart->enums.items[axis->type.enumeration].members.count;
    return true;
}

// A blend without a body has a node for each sector of a facing, or each member of an enum.
static void imply_nodes(checker *check, const syntax_name *name, const model_expression *axis, bool has_else,
                        model_blend *blend)
{
    const model *chart = check->chart;
    const model_names *members =
        axis->type.kind == MODEL_ENUM ? &chart->enums.items[axis->type.enumeration].members : NULL;
    size_t count;
    if (!count_cases(chart, blend, axis, &count)) {
        if (has_else)
            return;
        diagnostic *error =
            checker_error(check, CODE_BAD_BLEND, name->span, "the blend '%s' has no nodes", name->text);
        diagnostic_help(check->problems, error,
                        "list them in `{ }`; only a blend by a facing or an enum can leave them out");
        return;
    }
    buffer implied = {.memory = check->memory};
    for (size_t i = 0; i < count && checker_spend_on_name(check, name); i++) {
        buffer_truncate(&implied, 0);
        if (members)
            buffer_format(&implied, "%s_%s", name->text, members->items[i].name);
        else
            buffer_format(&implied, "%s%zu", name->text, i);
        const model_symbol *symbol = model_find(chart, SYMBOL_MOTION, buffer_text(&implied));
        if (!symbol && has_else)
            continue;
        if (!symbol) {
            report_missing_node(check, name, buffer_text(&implied));
            return;
        }
        if (symbol->id == MODEL_NONE)
            report_unplayable(check, symbol->name, name->span);
        checker_refer(check, symbol, name->span, MODEL_IMPLIES);
        ARRAY_APPEND(check->memory, &blend->nodes,
                     (model_node){symbol->id, {(float)i, 0}, .span = name->span});
    }
}

// An `else` is a node at each member or sector that has none.
static void fill_gaps(checker *check, const syntax_option *fallback, const model_expression *axis,
                      model_blend *blend)
{
    model_id motion = checker_resolve(check, SYMBOL_MOTION, fallback->name);
    size_t count;
    if (is_broken(axis))
        return;
    if (!count_cases(check->chart, blend, axis, &count)) {
        diagnostic *error = checker_error(check, CODE_BAD_BLEND, fallback->span,
                                          "only a blend by one enum or facing can have an `else`");
        diagnostic_help(check->problems, error, "in any other, the nearest node plays");
        return;
    }
    bool *has_node =
        checker_spend(check, count, fallback->span) ? ARENA_ARRAY(check->memory, bool, count) : NULL;
    for (size_t i = 0; has_node && i < blend->nodes.count; i++) {
        float at = blend->nodes.items[i].at[0];
        if (at >= 0 && at < (float)count && at == (float)(size_t)at)
            has_node[(size_t)at] = true;
    }
    for (size_t i = 0; has_node && i < count; i++) {
        if (!has_node[i] && checker_has_room(check, blend->nodes.count, "nodes", fallback->span))
            ARRAY_APPEND(check->memory, &blend->nodes,
                         (model_node){motion, {(float)i, 0}, .span = fallback->span});
    }
}

// `name` is one of those that the statement declares.
static void check_blend(checker *check, const syntax_declaration *written, const syntax_name *name,
                        model_blend *blend)
{
    const model_expression *axes[2] = {broken_expression(), broken_expression()};
    for (const syntax_expression *next = written->value; next && blend->dimensions < 2; next = next->next) {
        const model_expression *axis =
            check_expression(check, next, type_of(MODEL_BROKEN), ALLOWED_IN_BLEND, "a blend");
        blend->by[blend->dimensions] = as_coordinate(check, axis, "a blend's value");
        axes[blend->dimensions] = is_broken(blend->by[blend->dimensions]) ? broken_expression() : axis;
        blend->dimensions++;
    }
    const syntax_option *options = written->options;
    blend->is_smooth = syntax_find_option(options, OPTION_SMOOTH) != NULL;
    blend->locks = syntax_find_option(options, OPTION_LOCK) != NULL;
    blend->restarts = syntax_find_option(options, OPTION_RESTART) != NULL;
    blend->syncs = syntax_find_option(options, OPTION_SYNC) != NULL;
    const syntax_option *ease = syntax_find_option(options, OPTION_EASE);
    if (ease && blend->is_smooth) {
        diagnostic *error =
            checker_error(check, CODE_BAD_BLEND, ease->span, "a `smooth` blend cannot `ease`");
        diagnostic_help(check->problems, error,
                        "its `fade` follows the values in a straight line; `ease` is for a change of clip");
    } else {
        blend->eases = check_ease(check, options);
    }
    blend->fade = check_expression(check, option_value(options, OPTION_FADE), type_of(MODEL_DURATION),
                                   ALLOWED_IN_BLEND, "a blend's `fade`");
    model_scalar amount;
    if (check_amount(check, option_value(options, OPTION_HYSTERESIS), MODEL_FLOAT, "`hysteresis`", &amount))
        blend->hysteresis = amount.real;
    const syntax_option *fallback = syntax_find_option(options, OPTION_ELSE);
    if (written->has_body && name != written->names) {
        diagnostic *error =
            checker_error(check, CODE_BAD_BLEND, name->span, "several blends cannot share a body");
        diagnostic_help(check->problems, error, "declare '%s' by itself, or leave out the `{ }`", name->text);
        return;
    }
    if (written->has_body)
        check_nodes(check, written, axes, blend);
    else if (!is_broken(axes[0]) && !written->is_partial)
        imply_nodes(check, name, axes[0], fallback != NULL, blend);
    if (fallback)
        fill_gaps(check, fallback, axes[0], blend);
}

// How a blend nests. All zero for a clip, and for a blend that has not been reached yet.
typedef struct extent {
    bool is_being_measured;
    size_t height; // how many blends deep it goes
    size_t size;   // its nodes, with those of the blends in it written out
} extent;

// Measures a blend after those in it, which is also the order in which the table numbers them.
static void measure(checker *check, model_id id, extent *extents, size_t depth)
{
    model *chart = check->building;
    model_motion *motion = &chart->motions.items[id];
    if (!motion->is_blend || extents[id].height ||
        !checker_within_depth(check, depth, "blends", motion->span))
        return;
    extents[id].is_being_measured = true;
    extent whole = {.height = 1};
    for (size_t i = 0; i < motion->blend.nodes.count && !checker_stopped(check); i++) {
        const model_node *node = &motion->blend.nodes.items[i];
        if (node->motion == MODEL_NONE)
            continue;
        const extent *inner = &extents[node->motion];
        if (inner->is_being_measured) {
            checker_error(check, CODE_CYCLE, node->span, "the blend '%s' holds itself",
                          chart->motions.items[node->motion].name);
            continue;
        }
        measure(check, node->motion, extents, depth + 1);
        whole.height = inner->height < whole.height ? whole.height : inner->height + 1;
        whole.size += 1 + inner->size;
        check->lacks_frames[id] |= check->lacks_frames[node->motion];
        checker_within(check, check->blend_tree_size + whole.size, TABLE_BLEND_TREE_LIMIT,
                       "nodes once nested blends are written out", motion->span);
    }
    extents[id] = whole;
    check->blend_tree_size += whole.size;
    checker_within_depth(check, whole.height, "blends", motion->span);
    motion->number = (uint32_t)chart->numbered_motions.count;
    ARRAY_APPEND(check->memory, &chart->numbered_motions, id);
}

void check_blends(checker *check)
{
    model *chart = check->building;
    size_t first = chart->motions.count - check->written_blends.count;
    const syntax_name *name = NULL;
    for (size_t i = 0; i < check->written_blends.count && !checker_stopped(check); i++) {
        const syntax_declaration *written = check->written_blends.items[i];
        name = name && name->next ? name->next : written->names;
        check_blend(check, written, name, &chart->motions.items[first + i].blend);
    }
    extent *extents = ARENA_ARRAY(check->memory, extent, chart->motions.count);
    for (size_t id = first; id < chart->motions.count && !checker_stopped(check); id++)
        measure(check, (model_id)id, extents, 1);
}
