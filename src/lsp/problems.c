// Shows diagnostics in the editor, and offers their fixes.
#include "lsp/server.h"

#include <string.h>

enum { LSP_ERROR = 1, LSP_WARNING = 2, TAG_UNNECESSARY = 1 };

// They are sent again at each keystroke, and nobody reads more.
enum { MOST_WARNINGS = 1000 };

static bool is_in(const document *open, span place)
{
    return place.source && strcmp(place.source->path, open->text->path) == 0;
}

// The path in the document through which it reads a file, directly or not.
static span find_import(const document *open, const char *path)
{
    // A file comes after the one that names it.
    for (size_t i = open->model ? open->model->files.count : 0; i-- > 1;) {
        const model_file *file = &open->model->files.items[i];
        if (strcmp(file->path, path) != 0 || !file->span.source)
            continue;
        if (is_in(open, file->span))
            return file->span;
        path = file->span.source->path;
    }
    return (span){0};
}

static json_t *locate_fault(request *r, const diagnostic *item)
{
    if (item->place.source)
        return lsp_location(r, item->place);
    json_int_t line = item->position.line ? item->position.line - 1 : 0;
    json_int_t column = item->position.column ? item->position.column - 1 : 0;
    return json_pack("{ss s{s{sI sI} s{sI sI}}}", "uri", lsp_uri_of(r, item->path), "range", "start", "line",
                     line, "character", column, "end", "line", line, "character", column);
}

static void relate(request *r, json_t *list, json_t *location, const char *message)
{
    lsp_append(r, list, json_pack("{so so}", "location", location, "message", lsp_string(r, message)));
}

// A fault in another file is shown at the line that imports it, or else at the top.
static json_t *describe(request *r, const document *open, const diagnostic *item)
{
    bool is_foreign = strcmp(item->path, open->text->path) != 0;
    buffer message = {.memory = r->memory};
    json_t *related = json_array();
    if (is_foreign) {
        buffer_format(&message, "in %s: ", path_file_name(item->path));
        relate(r, related, locate_fault(r, item), item->message);
    }
    buffer_add(&message, item->message);
    if (item->help)
        buffer_format(&message, "\n%s", item->help);
    for (size_t i = 0; i < item->related.count; i++)
        relate(r, related, lsp_location(r, item->related.items[i].place), item->related.items[i].message);
    bool is_idle = item->code == CODE_UNUSED && !is_foreign;
    json_t *tags = is_idle ? json_array() : NULL;
    if (is_idle)
        lsp_append(r, tags, json_integer(TAG_UNNECESSARY));
    return json_pack("{so si ss ss so so so*}", "range",
                     lsp_range(is_foreign ? find_import(open, item->path) : item->place), "severity",
                     item->severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING, "code",
                     diagnostic_code_text(item->code), "source", "stance", "message",
                     lsp_string(r, buffer_text(&message)), "relatedInformation", related, "tags", tags);
}

void lsp_publish(request *r, const document *open)
{
    json_t *list = json_array();
    for (size_t i = 0, warnings = 0; i < open->problems.count; i++) {
        const diagnostic *item = open->problems.items[i];
        if (item->severity == SEVERITY_ERROR || warnings++ < MOST_WARNINGS)
            lsp_append(r, list, describe(r, open, item));
    }
    if (r->memory->failed) {
        json_decref(list);
        return;
    }
    lsp_send(r->out,
             json_pack("{ss ss s{ss sI so}}", "jsonrpc", "2.0", "method", "textDocument/publishDiagnostics",
                       "params", "uri", open->uri, "version", open->version, "diagnostics", list));
}

static json_t *describe_fix(request *r, const diagnostic *item)
{
    bool inserts = item->fix_place.start == item->fix_place.end;
    const char *title = !*item->fix
                            ? "Delete it"
                            : arena_format(r->memory, inserts ? "Insert '%s'" : "Change to '%s'", item->fix);
    return json_pack("{so ss sb s[o] s{s{s[o]}}}", "title", lsp_string(r, title), "kind", "quickfix",
                     "isPreferred", true, "diagnostics", describe(r, r->document, item), "edit", "changes",
                     r->document->uri, lsp_edit(item->fix_place, lsp_string(r, item->fix)));
}

// An editor that asks only for other kinds of action, as on saving, must not be handed fixes.
static bool wants_fixes(const request *r)
{
    const json_t *only = json_object_get(json_object_get(r->params, "context"), "only");
    bool is_wanted = !json_array_size(only);
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *kind = json_string_value(json_array_get(only, i));
        is_wanted |= kind && (!*kind || strcmp(kind, "quickfix") == 0);
    }
    return is_wanted && !r->server->client.lacks_fixes;
}

json_t *lsp_quick_fixes(request *r)
{
    const document *open = r->document;
    span asked;
    if (!lsp_read_range(open->text, json_object_get(r->params, "range"), &asked))
        return lsp_refuse(r, RPC_INVALID_PARAMS, "'range' must have a start and an end");
    uint32_t first_line = source_position(open->text, asked.start).line;
    uint32_t last_line = source_position(open->text, asked.end).line;
    json_t *fixes = json_array();
    for (size_t i = 0, count = wants_fixes(r) ? open->problems.count : 0; i < count; i++) {
        const diagnostic *item = open->problems.items[i];
        if (item->fix && is_in(open, item->fix_place) && item->position.line >= first_line &&
            item->position.line <= last_line)
            lsp_append(r, fixes, describe_fix(r, item));
    }
    return fixes;
}
