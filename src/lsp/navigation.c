// Leads from a name to its declaration, and to its other mentions.
#include "lsp/symbols.h"

#include "compiler/compilation.h"
#include "syntax/tree.h"

#include <stdlib.h>
#include <string.h>

enum { HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3 };

// What `seen` says of a place.
enum { SEARCHED_FOR, LISTED };

const model_reference *lsp_reference_at_cursor(const request *r)
{
    const model *chart = r->document->model;
    const source *text = chart->files.items[0].tree->source;
    const model_reference *best = NULL;
    for (size_t i = 0; i < chart->references.count; i++) {
        const model_reference *next = &chart->references.items[i];
        bool covers =
            next->span.source == text && next->span.start <= r->offset && r->offset <= next->span.end;
        if (covers && next->role != MODEL_IMPLIES && (!best || next->span.start > best->span.start))
            best = next;
    }
    return best;
}

static json_t *locate_imported_file(request *r)
{
    const model *chart = r->document->model;
    const syntax_file *tree = chart->files.items[0].tree;
    for (const syntax_declaration *line = tree->declarations; line; line = line->next) {
        bool names_file = line->kind == DECLARATION_IMPORT || line->kind == DECLARATION_CLIPS_FROM;
        if (!names_file || r->offset < line->names->span.start || r->offset > line->names->span.end)
            continue;
        const char *path = path_resolve(r->memory, tree->source->path, line->names->text);
        if (path && lsp_model_reads(chart, path))
            return json_pack("{ss so}", "uri", lsp_uri_of(r, path), "range", lsp_range((span){0}));
    }
    return json_null();
}

json_t *lsp_definition(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    span place = name ? r->document->model->symbols.items[name->symbol].span : (span){0};
    return place.source ? lsp_location(r, place) : locate_imported_file(r);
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
    arena memory = {0};
    file_reader reader = lsp_reader(r->server);
    file_contents contents;
    const source *text = reader.read(reader.context, &memory, path, SOURCE_SIZE_LIMIT, &contents) == 0
                             ? source_create(&memory, path, contents.bytes, contents.size)
                             : NULL;
    bool may_import = text && strstr(text->text, "import");
    arena_free(&memory);
    return may_import;
}

// Lists the charts of the workspace's folders, or else of the document's own.
static lsp_paths find_charts(request *r)
{
    const lsp_options *options = &r->server->options;
    const char *own_path = r->document->text->path;
    const char *own_folder = arena_copy(r->memory, own_path, (size_t)(path_file_name(own_path) - own_path));
    lsp_paths found = {0};
    for (size_t i = 0; options->find_charts && i < r->server->folders.count; i++)
        options->find_charts(r->memory, r->server->folders.items[i], &found);
    if (options->find_charts && !r->server->folders.count && own_folder && own_folder[0] == '/')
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
    lsp_paths paths = find_charts(r);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = path_resolve(r->memory, "/", paths.items[i]);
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
        if (name_map_find(&found->seen, next->span.start, next->span.source->path) != LISTED) {
            name_map_set(r->memory, &found->seen, next->span.start, next->span.source->path, LISTED);
            ARRAY_APPEND(r->memory, &found->places, *next);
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
occurrences lsp_find_occurrences(request *r, span start, bool searches_workspace)
{
    occurrences found = {0};
    ARRAY_APPEND(r->memory, &found.charts, r->document->model);
    if (searches_workspace)
        add_workspace(r, &found);
    name_map_set(r->memory, &found.seen, start.start, start.source->path, SEARCHED_FOR);
    for (size_t known = SIZE_MAX; known != found.places.count;) {
        known = found.places.count;
        for (size_t i = 0; i < found.charts.count; i++)
            spread(r, found.charts.items[i], &found);
    }
    if (found.places.count)
        qsort(found.places.items, found.places.count, sizeof *found.places.items, compare_places);
    return found;
}

json_t *lsp_references(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    if (!name)
        return json_null();
    bool skips_declarations =
        json_is_false(json_object_get(json_object_get(r->params, "context"), "includeDeclaration"));
    occurrences found = lsp_find_occurrences(r, name->span, true);
    json_t *list = json_array();
    for (size_t i = 0; i < found.places.count; i++) {
        if (!skips_declarations || found.places.items[i].role != MODEL_DECLARES)
            lsp_append(r, list, lsp_location(r, found.places.items[i].span));
    }
    return list;
}

json_t *lsp_highlights(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    if (!name)
        return json_null();
    occurrences found = lsp_find_occurrences(r, name->span, false);
    json_t *list = json_array();
    for (size_t i = 0; i < found.places.count; i++) {
        model_reference next = found.places.items[i];
        if (next.span.source == name->span.source)
            lsp_append(r, list,
                       json_pack("{so si}", "range", lsp_range(next.span), "kind",
                                 next.role == MODEL_DECLARES ? HIGHLIGHT_WRITE : HIGHLIGHT_READ));
    }
    return list;
}
