// The rule `unused`.
#include "lint/linter.h"

#include "syntax/tree.h"

// What using a symbol is, and the word for its kind. Both are NULL for the kinds that the rule leaves alone.
static const struct {
    const char *use, *kind;
} wordings[SYMBOL_KIND_COUNT] = {
    [SYMBOL_VALUE] = {"read it", "value"},           [SYMBOL_DEFINITION] = {"read it", "let"},
    [SYMBOL_EVENT] = {"take it with `on`", "event"}, [SYMBOL_SIGNAL] = {"`emit` it", "signal"},
    [SYMBOL_TIMER] = {"`start` it", "timer"},        [SYMBOL_TEMPLATE] = {"`use` it", "template"},
    [SYMBOL_MOTION] = {"`play` it", "clip"}};

static const char *kind_of(const model *chart, const model_symbol *symbol)
{
    static const char *const values[] = {[MODEL_INPUT] = "input",
                                         [MODEL_PREDICATE] = "predicate",
                                         [MODEL_VAR] = "var",
                                         [MODEL_FACING] = "facing"};
    const model_id id = symbol->id;
    return symbol->kind == SYMBOL_VALUE ? values[chart->values.items[id].kind]
           : symbol->kind == SYMBOL_DEFINITION && chart->definitions.items[id].is_const ? "const"
           : symbol->kind == SYMBOL_MOTION && id != MODEL_NONE && chart->motions.items[id].is_blend
               ? "blend"
               : wordings[symbol->kind].kind;
}

void lint_unused(lint_findings *out)
{
    const model *chart = out->chart;
    const source *main_file = chart->files.items[0].tree->source;
    FOR_EACH (const model_symbol, symbol, chart->symbols) {
        const char *use = wordings[symbol->kind].use;
        if (!use || symbol->is_used || symbol->is_imported || symbol->span.source != main_file)
            continue;
        lint_report(out, CODE_UNUSED, (finding_place){.text = symbol->span}, "nothing uses the %s '%s'",
                    kind_of(chart, symbol), symbol->name);
        LINT_HELP(out, "%s, or remove it", use);
    }
}
