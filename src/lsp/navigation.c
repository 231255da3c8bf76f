// Leads from a name to its declaration, and to its other mentions.
#include "lsp/symbols.h"

#include "syntax/tree.h"

enum { HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3 };

static json_t *locate_imported_file(request *r)
{
    const model *chart = r->document->model;
    const syntax_file *tree = chart->files.items[0].tree;
    for (const syntax_declaration *line = tree->declarations; line; line = line->next) {
        bool names_file = line->kind == DECLARATION_IMPORT || line->kind == DECLARATION_CLIPS_FROM;
        if (!names_file || r->offset < line->names->span.start || r->offset > line->names->span.end)
            continue;
        const char *path =
            file_locate(lsp_reader(r->server), r->memory, tree->source->path, line->names->text);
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

json_t *lsp_references(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    if (!name)
        return json_null();
    bool skips_declarations =
        json_is_false(json_object_get(json_object_get(r->params, "context"), "includeDeclaration"));
    occurrences found = lsp_find_occurrences(r, name, true);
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
    occurrences found = lsp_find_occurrences(r, name, false);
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
