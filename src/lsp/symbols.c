// Finds the symbol at the cursor, and its mentions in all the charts that share a file.
#include "lsp/symbols.h"

#include "compiler/compilation.h"
#include "lsp/cursor.h"

#include <stdlib.h>
#include <string.h>

// What `seen` says of a place.
enum { SEARCHED_FOR, LISTED };

// A word that the checker has not seen is guessed at only if few symbols have its name.
enum { MOST_NAMESAKES = 1000 };

const model_reference *lsp_reference_at_cursor(const request *r)
{
    const model *chart = r->document->model;
    const source *text = chart->files.items[0].tree->source;
    const model_reference *best = model_reference_at(chart, text, r->offset);
    cursor at;
    if (best || !lsp_read_cursor(r->memory, lsp_tokens_of(r->memory, text), r->offset, &at))
        return best;
    model_reference guess = {
        at.word, lsp_guess_symbol(&at, chart, lsp_symbols_spelt(r->memory, chart, at.word)), MODEL_MENTIONS};
    return guess.symbol == MODEL_NONE ? NULL : arena_copy(r->memory, &guess, sizeof guess);
}

const model *lsp_check_file(arena *memory, file_reader reader, const char *path, diagnostics *problems)
{
    compilation result = {0};
    compile_path(memory, path, &(compile_options){.goal = COMPILE_MODEL, .reader = reader}, problems,
                 &result);
    return result.model;
}

static bool has_imports(request *r, const char *path)
{
    arena memory = lsp_arena(r->server);
    file_reader reader = lsp_reader(r->server);
    file_contents contents;
    bool may_import = reader.read(reader.context, &memory, path, SOURCE_SIZE_LIMIT, &contents) == 0 &&
                      strstr(contents.bytes, "import");
    arena_close(&memory, r->memory);
    return may_import;
}

// Lists the charts of the workspace's folders, or else of the document's own.
static path_list find_charts(request *r)
{
    const lsp_options *options = &r->server->options;
    const char *own_path = r->document->text->path;
    const char *own_folder = arena_copy(r->memory, own_path, (size_t)(path_file_name(own_path) - own_path));
    path_list found = {0};
    for (size_t i = 0; options->find_charts && i < r->server->folders.count; i++)
        options->find_charts(r->memory, r->server->folders.items[i], &found);
    if (options->find_charts && !r->server->folders.count && own_folder && path_root_length(own_folder))
        options->find_charts(r->memory, own_folder, &found);
    return found;
}

static bool shares_file(const model *chart, const model *other)
{
    for (size_t i = 0; i < other->files.count; i++) {
        if (other->files.items[i].tree && lsp_model_reads(chart, other->files.items[i].path))
            return true;
    }
    return false;
}

static void add_workspace(request *r, occurrences *found)
{
    const model *own = r->document->model;
    for (const document *open = r->server->documents; open; open = open->next) {
        if (open->model && open->model != own && shares_file(open->model, own))
            ARRAY_APPEND(r->memory, &found->charts, open->model);
    }
    // Nothing can import a chart, so one that imports nothing stands alone.
    if (own->states.count && own->files.count == 1)
        return;
    path_list paths = find_charts(r);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = file_locate(lsp_reader(r->server), r->memory, "/", paths.items[i]);
        if (!path || lsp_document_at(r->server, path) || !has_imports(r, path))
            continue;
        const model *chart =
            lsp_check_file(r->memory, lsp_reader(r->server), path, &(diagnostics){.memory = r->memory});
        if (chart && shares_file(chart, own))
            ARRAY_APPEND(r->memory, &found->charts, chart);
    }
}

static bool was_seen(const occurrences *found, span place)
{
    return name_map_find(&found->seen, place.start, place.source->path) != NAME_MISSING;
}

static bool spells_name(const model_reference *reference)
{
    return reference->span.source && reference->role != MODEL_IMPLIES;
}

static void list_place(request *r, occurrences *found, model_reference place)
{
    if (name_map_find(&found->seen, place.span.start, place.span.source->path) == LISTED)
        return;
    name_map_set(r->memory, &found->seen, place.span.start, place.span.source->path, LISTED);
    ARRAY_APPEND(r->memory, &found->places, place);
}

// Adds all the places of each symbol that is named at one of the places so far.
static void spread(request *r, const model *chart, occurrences *found)
{
    bool *is_meant = ARENA_ARRAY(r->memory, bool, chart->symbols.count);
    for (size_t i = 0; is_meant && i < chart->references.count; i++) {
        const model_reference *next = &chart->references.items[i];
        is_meant[next->symbol] |= spells_name(next) && was_seen(found, next->span);
    }
    for (size_t i = 0; is_meant && i < chart->references.count; i++) {
        const model_reference *next = &chart->references.items[i];
        if (!is_meant[next->symbol] || !spells_name(next))
            continue;
        found->is_from_art |= chart->symbols.items[next->symbol].is_imported;
        list_place(r, found, *next);
    }
}

static void add_unchecked_in_file(request *r, occurrences *found, const model *chart, const source *text,
                                  const name_map *checked)
{
    const lsp_tokens *tokens = lsp_tokens_of(r->memory, text);
    model_ids namesakes = {0};
    for (size_t i = 0; tokens && i < tokens->list->count && namesakes.count <= MOST_NAMESAKES; i++) {
        span word = token_span(tokens->list, i);
        cursor at;
        if (!lsp_spells(word, found->name) ||
            name_map_find(checked, word.start, text->path) != NAME_MISSING ||
            !lsp_read_cursor(r->memory, tokens, word.end, &at) || at.word.start != word.start)
            continue;
        if (!namesakes.count)
            namesakes = lsp_symbols_spelt(r->memory, chart, word);
        if (!namesakes.count)
            return;
        model_reference guess = {word, lsp_guess_symbol(&at, chart, namesakes), MODEL_MENTIONS};
        if (guess.symbol == MODEL_NONE)
            continue;
        span declared = chart->symbols.items[guess.symbol].span;
        if (declared.source && was_seen(found, declared) && !chart->symbols.items[guess.symbol].is_imported)
            list_place(r, found, guess);
    }
}

// Adds the mentions that none of the charts has checked.
static void add_unchecked(request *r, occurrences *found)
{
    name_map checked = {0};
    for (size_t i = 0; i < found->charts.count; i++) {
        const model *chart = found->charts.items[i];
        for (size_t j = 0; j < chart->references.count; j++) {
            span place = chart->references.items[j].span;
            if (place.source && lsp_spells(place, found->name))
                name_map_set(r->memory, &checked, place.start, place.source->path, 0);
        }
    }
    for (size_t i = 0; i < found->charts.count; i++) {
        const model *chart = found->charts.items[i];
        for (size_t j = 0; j < chart->files.count; j++) {
            if (chart->files.items[j].tree)
                add_unchecked_in_file(r, found, chart, chart->files.items[j].tree->source, &checked);
        }
    }
}

static int compare_places(const void *first, const void *second)
{
    span a = ((const model_reference *)first)->span;
    span b = ((const model_reference *)second)->span;
    int order = strcmp(a.source->path, b.source->path);
    return order ? order : (a.start > b.start) - (a.start < b.start);
}

// One place may name several symbols: a `layer` is a state too, and a name in a template or an imported file
// is looked up anew for each use. So the search goes on until it finds nothing new.
occurrences lsp_find_occurrences(request *r, const model_reference *name, bool searches_workspace)
{
    const model_symbol *symbol = &r->document->model->symbols.items[name->symbol];
    span start = symbol->span.source && !symbol->is_imported ? symbol->span : name->span;
    occurrences found = {.name = symbol->name};
    ARRAY_APPEND(r->memory, &found.charts, r->document->model);
    if (searches_workspace)
        add_workspace(r, &found);
    name_map_set(r->memory, &found.seen, start.start, start.source->path, SEARCHED_FOR);
    for (size_t known = SIZE_MAX; known != found.places.count;) {
        known = found.places.count;
        for (size_t i = 0; i < found.charts.count; i++)
            spread(r, found.charts.items[i], &found);
    }
    add_unchecked(r, &found);
    if (found.places.count)
        qsort(found.places.items, found.places.count, sizeof *found.places.items, compare_places);
    return found;
}
