// The rule `unused`.
#include "lint/linter.h"

#include "syntax/tree.h"

typedef struct wording {
    const char *kind, *use;
} wording;

// Both are NULL for the kinds that the rule leaves alone.
static wording wording_of(const model *chart, const model_symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_VALUE:
        return (wording){model_value_word(&chart->values.items[symbol->id]), "read it"};
    case SYMBOL_DEFINITION:
        return (wording){chart->definitions.items[symbol->id].is_const ? "const" : "let", "read it"};
    case SYMBOL_EVENT:
        return (wording){"event", "take it with `on`"};
    case SYMBOL_SIGNAL:
        return (wording){"signal", "`emit` it"};
    case SYMBOL_TIMER:
        return (wording){"timer", "`start` it"};
    case SYMBOL_TEMPLATE:
        return (wording){"template", "`use` it"};
    case SYMBOL_MOTION:
        return (wording){symbol->id != MODEL_NONE && chart->motions.items[symbol->id].is_blend ? "blend"
                                                                                               : "clip",
                         "`play` it"};
    default:
        return (wording){0};
    }
}

void lint_unused(lint_findings *out)
{
    const model *chart = out->chart;
    const source *main_file = chart->files.items[0].tree->source;
    FOR_EACH (const model_symbol, symbol, chart->symbols) {
        if (symbol->is_used || symbol->is_imported || symbol->span.source != main_file)
            continue;
        wording words = wording_of(chart, symbol);
        if (!words.kind)
            continue;
        lint_report(out, CODE_UNUSED, (finding_place){.text = symbol->span}, "nothing uses the %s '%s'",
                    words.kind, symbol->name);
        LINT_HELP(out, "%s, or remove it", words.use);
    }
}
