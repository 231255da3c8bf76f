// The rule `unused`.
#include "lint/linter.h"

#include "syntax/tree.h"

// NULL for the kinds that the rule leaves alone.
static const char *const uses[SYMBOL_KIND_COUNT] = {
    [SYMBOL_VALUE] = "read it",    [SYMBOL_DEFINITION] = "read it", [SYMBOL_EVENT] = "take it with `on`",
    [SYMBOL_SIGNAL] = "`emit` it", [SYMBOL_TIMER] = "`start` it",   [SYMBOL_TEMPLATE] = "`use` it",
    [SYMBOL_MOTION] = "`play` it"};

void lint_unused(lint_findings *out)
{
    const model *chart = out->chart;
    const source *main_file = chart->files.items[0].tree->source;
    FOR_EACH (const model_symbol, symbol, chart->symbols) {
        if (symbol->is_used || symbol->is_imported || symbol->span.source != main_file || !uses[symbol->kind])
            continue;
        // Only the span of an event or a signal does not start with its statement's keyword.
        const char *keyword = symbol->kind == SYMBOL_EVENT    ? "event"
                              : symbol->kind == SYMBOL_SIGNAL ? "signal"
                                                              : main_file->text + symbol->whole_span.start;
        lint_report(out, CODE_UNUSED, (finding_place){.text = symbol->span}, "nothing uses the %.*s '%s'",
                    (int)strspn(keyword, "abcdefghijklmnopqrstuvwxyz"), keyword, symbol->name);
        LINT_HELP(out, "%s, or remove it", uses[symbol->kind]);
    }
}
