// Checks each `const` and `let` after those that it names, without recursing along a chain of them.
#include "model/checker.h"

typedef struct visit {
    model_id definition;
    bool is_ready; // what it names has been visited
} visit;

typedef ARRAY(visit) visit_stack;

static void push_named(checker *check, const syntax_expression *written, visit_stack *stack)
{
    const syntax_expression *inner = NULL;
    if (written->kind == EXPRESSION_PATH && !written->path->next) {
        const model_symbol *symbol = model_find(check->chart, SYMBOL_DEFINITION, written->path->text);
        if (symbol && symbol->kind == SYMBOL_DEFINITION)
            ARRAY_APPEND(check->memory, stack, (visit){symbol->id, false});
    } else if (written->kind == EXPRESSION_CALL) {
        inner = is_query_name(written->call.name->text) ? NULL : written->call.arguments;
    } else if (written->kind >= EXPRESSION_NEGATE) {
        inner = written->operands;
    }
    for (; inner; inner = inner->next)
        push_named(check, inner, stack);
}

static void check_definition(checker *check, model_id id)
{
    model_definition *definition = &check->building->definitions.items[id];
    const syntax_expression *written = check->written_definitions.items[id]->value;
    size_t reported = check->problems->count;
    // What a `let` may read depends on where it is used.
    definition->expression = definition->is_const ? check_expression(check, written, type_of(MODEL_BROKEN),
                                                                     ALLOWED_IN_CONSTANT, "a `const`")
                                                  : check_term(check, written, type_of(MODEL_BROKEN));
    diagnostic *last =
        check->problems->count > reported ? check->problems->items[check->problems->count - 1] : NULL;
    if (last && last->code == CODE_NOT_CONSTANT)
        diagnostic_help(check->problems, last, "use `let` to name an expression that changes");
}

void check_definitions(checker *check)
{
    size_t count = check->chart->definitions.count;
    bool *is_visited = ARENA_ARRAY(check->memory, bool, count);
    visit_stack stack = {0};
    for (size_t i = count; i > 0; i--)
        ARRAY_APPEND(check->memory, &stack, (visit){(model_id)i - 1, false});
    while (stack.count && !checker_stopped(check)) {
        visit next = stack.items[--stack.count];
        if (next.is_ready) {
            check_definition(check, next.definition);
        } else if (!is_visited[next.definition]) {
            is_visited[next.definition] = true;
            ARRAY_APPEND(check->memory, &stack, (visit){next.definition, true});
            push_named(check, check->written_definitions.items[next.definition]->value, &stack);
        }
    }
}
