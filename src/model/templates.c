// Declares templates, and binds the arguments of each use.
#include "model/checker.h"

static void declare_template(checker *check, const syntax_declaration *written)
{
    size_t id = check->templates.count;
    if (!checker_has_room(check, id, "templates", written->names->span))
        return;
    template_entry entry = {.written = written};
    entry.symbol =
        checker_declare_written(check, SYMBOL_TEMPLATE, id, MODEL_NONE, written->names, written->span);
    for (const syntax_name *name = written->parameters; name; name = name->next) {
        if (!checker_has_room(check, entry.parameter_count, "parameters", name->span))
            return;
        checker_declare_written(check, SYMBOL_PARAMETER, entry.parameter_count++, entry.symbol, name,
                                name->span);
    }
    ARRAY_APPEND(check->memory, &check->templates, entry);
}

void declare_templates(checker *check)
{
    for (size_t i = 0; i < check->statements.count; i++) {
        if (check->statements.items[i].written->kind == DECLARATION_TEMPLATE)
            declare_template(check, check->statements.items[i].written);
    }
}

static argument *bind(checker *check, const syntax_expression *written)
{
    bool is_path = written && written->kind == EXPRESSION_PATH;
    argument *passed_on =
        is_path && !written->path->next ? checker_find_argument(check, written->path) : NULL;
    argument *given = passed_on ? NULL : ARENA_NEW(check->memory, argument);
    if (!given)
        return passed_on;
    *given = (argument){.written = written, .where = check->scope};
    if (is_path)
        given->path = checker_expand_path(check, written->path);
    else
        ARRAY_APPEND(check->memory, &check->arguments, given);
    return given;
}

static void report_argument_count(checker *check, const syntax_action *use, const template_entry *entry,
                                  size_t count)
{
    const syntax_name *name = entry->written->names;
    diagnostic *error = checker_error(check, CODE_WRONG_ARGUMENTS, use->span,
                                      "the template '%s' takes %zu argument%s, not %zu", name->text,
                                      entry->parameter_count, entry->parameter_count == 1 ? "" : "s", count);
    buffer usage = {.memory = check->memory};
    for (const syntax_name *next = error ? entry->written->parameters : NULL; next; next = next->next)
        buffer_format(&usage, "%s%s%s", usage.length ? "" : "(", next->text, next->next ? ", " : ")");
    diagnostic_help(check->problems, error, "write `use %s%s`", name->text, buffer_text(&usage));
    diagnostic_relate(check->problems, error, name->span, "it is declared here");
}

// If their number is wrong, none is trusted to be in its place.
static argument **bind_all(checker *check, const syntax_action *use, const template_entry *entry)
{
    const syntax_expression *written = use->value;
    size_t count = count_expressions(written);
    if (!checker_spend(check, count + 2 * entry->parameter_count, use->span))
        return NULL;
    if (count != entry->parameter_count) {
        report_argument_count(check, use, entry, count);
        written = NULL;
    }
    argument **arguments = ARENA_ARRAY(check->memory, argument *, entry->parameter_count);
    for (size_t i = 0; arguments && i < entry->parameter_count; i++, written = written ? written->next : NULL)
        arguments[i] = bind(check, written);
    return arguments;
}

// A body that holds nothing but `use` lines fits both places, as long as those do.
static bool fits_place(checker *check, const syntax_action *use, const syntax_state *body, bool is_in_block)
{
    const syntax_item *item = body->items;
    while (item && item->kind == ITEM_USE)
        item = item->next;
    if (!item || (item->kind == ITEM_ACTION) == is_in_block)
        return true;
    diagnostic *error =
        checker_error(check, CODE_NOT_ALLOWED_HERE, use->span, "the template '%s' holds %s", body->name->text,
                      is_in_block ? "parts of a state, so it cannot be used as an action"
                                  : "actions, which cannot stand in a state by themselves");
    diagnostic_help(check->problems, error,
                    is_in_block ? "move the `use` to the state's body"
                                : "put `entry` or `exit` before the `use`, or move it to a block");
    diagnostic_relate(check->problems, error, item->span, "the first is here");
    return false;
}

const syntax_state *begin_use(checker *check, const syntax_action *use, bool is_in_block)
{
    model_id id = checker_resolve(check, SYMBOL_TEMPLATE, use->name);
    if (id == MODEL_NONE) {
        check->lost_states |= !is_in_block;
        return NULL;
    }
    template_entry *entry = &check->templates.items[id];
    if (entry->is_expanding) {
        diagnostic *error = checker_error(check, CODE_CYCLE, use->name->span, "the template '%s' uses itself",
                                          entry->written->names->text);
        diagnostic_help(check->problems, error, "`use` copies the body in place, so this would never end");
        return NULL;
    }
    const expansion *outer = check->scope.expansion;
    expansion *begun = ARENA_NEW(check->memory, expansion);
    if (!begun || !fits_place(check, use, entry->written->state, is_in_block))
        return NULL;
    *begun = (expansion){entry->symbol,
                         outer,
                         bind_all(check, use, entry),
                         use->span,
                         outer ? outer->outermost_span : use->span,
                         outer ? outer->depth + 1 : 1};
    if (!checker_within_depth(check, begun->depth, "templates", use->span))
        return NULL;
    entry->is_expanding = true;
    check->scope.expansion = begun;
    return entry->written->state;
}

void end_use(checker *check)
{
    const expansion *ended = check->scope.expansion;
    check->templates.items[check->chart->symbols.items[ended->symbol].id].is_expanding = false;
    check->scope.expansion = ended->outer;
}
