// Declares names, finds them, and records where each is mentioned.
#include "model/checker.h"

// Names share one map. Each kind has a scope in it, and after those comes one for each symbol that owns
// names.
static uint32_t scope_of_kind(model_symbol_kind kind)
{
    return kind == SYMBOL_DEFINITION ? SYMBOL_VALUE : kind;
}

static uint32_t scope_of_owner(model_id owner)
{
    return SYMBOL_KIND_COUNT + owner;
}

static const model_symbol *find_in(const model *chart, uint32_t names, const char *name)
{
    uint32_t found = name_map_find(&chart->names, names, name);
    return found == NAME_MISSING ? NULL : &chart->symbols.items[found];
}

const model_symbol *model_find(const model *chart, model_symbol_kind kind, const char *name)
{
    return find_in(chart, scope_of_kind(kind), name);
}

const model_symbol *model_find_owned(const model *chart, model_id owner, const char *name)
{
    return find_in(chart, scope_of_owner(owner), name);
}

model_id model_find_child(const model *chart, model_id parent, const char *name)
{
    const model_symbol *child = model_find_owned(chart, chart->states.items[parent].symbol, name);
    return child ? child->id : MODEL_NONE;
}

const model_reference *model_reference_at(const model *chart, const source *file, uint32_t offset)
{
    const model_reference *best = NULL;
    for (size_t i = 0; i < chart->references.count; i++) {
        const model_reference *next = &chart->references.items[i];
        bool covers = next->span.source == file && next->span.start <= offset && offset <= next->span.end;
        if (covers && next->role != MODEL_IMPLIES && (!best || next->span.start > best->span.start))
            best = next;
    }
    return best;
}

void checker_refer(checker *check, const model_symbol *symbol, span place, model_role role)
{
    model *chart = check->building;
    if (!chart || !place.source)
        return;
    model_id id = checker_symbol_id(check, symbol);
    chart->symbols.items[id].is_used |= role != MODEL_DECLARES;
    if (check->keeps_references)
        ARRAY_APPEND(check->memory, &chart->references, (model_reference){place, id, role});
}

static void report_duplicate(checker *check, const model_symbol *symbol, const model_symbol *first)
{
    const expansion *use = check->scope.expansion;
    if (use && symbol->span.source == first->span.source && symbol->span.start == first->span.start) {
        diagnostic *error = checker_error(check, CODE_DUPLICATE_NAME, use->use_span,
                                          "this use declares the state '%s' a second time", symbol->name);
        diagnostic_help(check->problems, error, "put each use in a state of its own");
        return;
    }
    diagnostic *error = checker_error(check, CODE_DUPLICATE_NAME, symbol->span, "'%s' is already declared%s",
                                      symbol->name, symbol->kind == SYMBOL_STATE ? " in this state" : "");
    diagnostic_help(check->problems, error, "rename or remove one of the two");
    diagnostic_relate(check->problems, error, first->span, "the other '%s' is %s here", symbol->name,
                      first->is_imported ? "imported" : "declared");
}

static const model_symbol_kind clearable_kinds[] = {SYMBOL_EVENT, SYMBOL_GROUP, SYMBOL_TIMER};

const model_symbol *model_find_clearable(const model *chart, const char *name)
{
    const model_symbol *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(clearable_kinds); i++)
        found = model_find(chart, clearable_kinds[i], name);
    return found;
}

static void check_clearable(checker *check, const model_symbol *symbol)
{
    bool is_clearable =
        symbol->kind == SYMBOL_EVENT || symbol->kind == SYMBOL_GROUP || symbol->kind == SYMBOL_TIMER;
    const model_symbol *other = is_clearable ? model_find_clearable(check->chart, symbol->name) : NULL;
    if (!other)
        return;
    diagnostic *error =
        checker_error(check, CODE_DUPLICATE_NAME, symbol->span, "'%s' is already declared", symbol->name);
    diagnostic_help(check->problems, error,
                    "a timer, an event and a group cannot share a name, since `clear` takes all three");
    diagnostic_relate(check->problems, error, other->span, "the other '%s' is declared here", symbol->name);
}

model_id checker_declare(checker *check, model_symbol symbol)
{
    model *chart = check->building;
    model_id id = (model_id)chart->symbols.count;
    bool is_owned = symbol.kind == SYMBOL_MEMBER || symbol.kind == SYMBOL_PARAMETER ||
                    (symbol.kind == SYMBOL_STATE && symbol.id != MODEL_ROOT);
    const model_symbol *namesake = model_find(chart, symbol.kind, symbol.name);
    const model_symbol *taken = is_owned ? model_find_owned(chart, symbol.owner, symbol.name) : namesake;
    symbol.owner = is_owned ? symbol.owner : MODEL_NONE;
    symbol.namesake = namesake && !taken ? checker_symbol_id(check, namesake) : MODEL_NONE;
    bool is_duplicate = taken != NULL;
    if (is_duplicate)
        report_duplicate(check, &symbol, taken);
    else
        check_clearable(check, &symbol);
    if (!ARRAY_APPEND(check->memory, &chart->symbols, symbol))
        return MODEL_NONE;

    if (!is_duplicate && is_owned)
        name_map_set(check->memory, &chart->names, scope_of_owner(symbol.owner), symbol.name, id);
    if (!is_duplicate && symbol.kind != SYMBOL_PARAMETER)
        name_map_set(check->memory, &chart->names, scope_of_kind(symbol.kind), symbol.name, id);
    if (!symbol.is_imported)
        checker_refer(check, &chart->symbols.items[id], symbol.span, MODEL_DECLARES);
    return id;
}

model_id checker_declare_written(checker *check, model_symbol_kind kind, size_t id, model_id owner,
                                 const syntax_name *name, span whole)
{
    return checker_declare(check, (model_symbol){name->text, kind, (model_id)id, owner, .span = name->span,
                                                 .whole_span = whole});
}

model_id checker_declare_name(checker *check, model_symbol_kind kind, const char *name, span place,
                              bool is_imported)
{
    model *chart = check->building;
    const model_symbol *known = model_find(chart, kind, name);
    if (known) {
        if (!is_imported)
            checker_refer(check, known, place, MODEL_DECLARES);
        return known->id;
    }
    const struct {
        model_names *list;
        const char *things;
    } kinds[] = {
        [SYMBOL_LAYER] = {&chart->layers, "layers"},    [SYMBOL_MARKER] = {&chart->markers, "markers"},
        [SYMBOL_WINDOW] = {&chart->windows, "windows"}, [SYMBOL_CURVE] = {&chart->curves, "curves"},
        [SYMBOL_TRAVEL] = {&chart->travels, "travels"}, [SYMBOL_GROUP] = {&chart->groups, "groups"}};
    model_names *list = kinds[kind].list;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the callers pass only these kinds.
    model_id id = (model_id)list->count;
    if (!checker_has_room(check, id - (kind == SYMBOL_LAYER && id), kinds[kind].things, place))
        return MODEL_NONE;
    model_id symbol = checker_declare(check, (model_symbol){name, kind, id, .span = place,
                                                            .whole_span = place, .is_imported = is_imported});
    return ARRAY_APPEND(check->memory, list, (model_name){name, place, symbol}) ? id : MODEL_NONE;
}

model_id checker_resolve(checker *check, model_symbol_kind kind, const syntax_name *name)
{
    name = checker_expand_name(check, name);
    return name ? checker_resolve_expanded(check, kind, name) : MODEL_NONE;
}

model_id checker_resolve_expanded(checker *check, model_symbol_kind kind, const syntax_name *name)
{
    const model_symbol *symbol = model_find(check->chart, kind, name->text);
    if (!symbol) {
        checker_report_unknown(check, kind, name, (suggestion){0});
        return MODEL_NONE;
    }
    checker_refer(check, symbol, name->span, MODEL_MENTIONS);
    if (symbol->id == MODEL_NONE)
        report_unplayable(check, name->text, name->span);
    return symbol->id;
}
