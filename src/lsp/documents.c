// Keeps the text of each open file, and checks it again whenever it or something that it imports changes.
#include "lsp/server.h"

#include "base/text_file.h"
#include "base/utf8.h"
#include "compiler/compilation.h"
#include "lint/lint.h"
#include "syntax/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

document *lsp_find_document(const request *r, const char *uri)
{
    const char *path = lsp_path_of(r->memory, uri);
    document *open = path ? r->server->documents : NULL;
    while (open && strcmp(open->opened_as, path) != 0)
        open = open->next;
    return open;
}

document *lsp_document_at(const lsp_server *server, const char *path)
{
    document *open = server->documents;
    while (open && strcmp(open->text->path, path) != 0)
        open = open->next;
    return open;
}

void lsp_free_document(document *open)
{
    arena_free(&open->text_memory);
    arena_free(&open->model_memory);
    free(open);
}

static int read_from_disk(const file_reader *disk, arena *memory, const char *path, size_t limit,
                          file_contents *contents)
{
    int error = disk->read ? disk->read(disk->context, memory, path, limit, contents) : ENOENT;
    size_t skipped = error ? 0 : utf8_bom_length(contents->bytes, contents->size);
    if (skipped)
        *contents = (file_contents){contents->bytes + skipped, contents->size - skipped};
    return error;
}

static file_contents text_with_bom(arena *memory, const source *text)
{
    buffer whole = {.memory = memory};
    buffer_add(&whole, text->has_bom ? UTF8_BOM : "");
    buffer_add_bytes(&whole, text->text, text->length);
    return (file_contents){buffer_text(&whole), whole.length};
}

static int read_file(void *context, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    const lsp_server *server = context;
    const document *open = lsp_document_at(server, path);
    if (!open)
        return read_from_disk(&server->options.reader, memory, path, limit, contents);
    if (open->text->length > limit)
        return EFBIG;
    *contents = text_with_bom(memory, open->text);
    return memory->failed ? ENOMEM : 0;
}

static const char *identify_file(void *context, arena *memory, const char *path)
{
    const file_reader *disk = &((const lsp_server *)context)->options.reader;
    return disk->identify ? disk->identify(disk->context, memory, path) : NULL;
}

static int list_folder(void *context, arena *memory, const char *folder, path_list *names)
{
    const file_reader *disk = &((const lsp_server *)context)->options.reader;
    return disk->list ? disk->list(disk->context, memory, folder, names) : ENOENT;
}

file_reader lsp_reader(lsp_server *server)
{
    return (file_reader){read_file, server, identify_file, list_folder, .wants_real_paths = true};
}

bool lsp_model_reads(const model *chart, const char *path)
{
    for (size_t i = 0; i < chart->files.count; i++) {
        if (strcmp(chart->files.items[i].path, path) == 0)
            return true;
    }
    return false;
}

static void check(request *r, document *open)
{
    arena *memory = &open->model_memory;
    arena_free(memory);
    open->problems = (diagnostics){.memory = memory};
    compile_options options = {.goal = COMPILE_TABLE_IF_CHART, .reader = lsp_reader(r->server)};
    compilation result;
    file_contents text = text_with_bom(memory, open->text);
    compile_bytes(memory, open->text->path, text.bytes, text.size, &options, &open->problems, &result);
    open->model = result.model;
    lint_model(open->model, options.reader, &open->problems);
    if (memory->failed) {
        arena_free(memory);
        open->model = NULL;
        open->problems = (diagnostics){.memory = memory};
        diagnostics_file_error(&open->problems, CODE_LIMIT, open->text->path, 0, 0,
                               "there is not enough memory to check this file");
        r->memory->failed |= memory->failed;
    }
    lsp_publish(r, open);
}

static bool misses_file(const document *open)
{
    for (size_t i = 0; i < open->problems.count; i++) {
        if (open->problems.items[i]->code == CODE_UNREADABLE_FILE)
            return true;
    }
    return false;
}

static void check_importers(request *r, const char *path)
{
    for (document *open = r->server->documents; open; open = open->next) {
        if (open->model && strcmp(open->text->path, path) != 0 &&
            (lsp_model_reads(open->model, path) || misses_file(open)))
            check(r, open);
    }
}

static bool set_text(request *r, document *open, const char *uri, const char *text, size_t length)
{
    arena memory = lsp_arena(r->server);
    const char *kept_uri = arena_string(&memory, uri);
    const char *opened_as = lsp_path_of(&memory, uri);
    const char *path = opened_as ? file_real_path(lsp_reader(r->server), &memory, opened_as) : NULL;
    const source *decoded = path ? source_create(&memory, path, text, length) : NULL;
    if (!decoded) {
        arena_close(&memory, r->memory);
        return false;
    }
    arena_free(&open->text_memory);
    open->text_memory = memory;
    open->uri = kept_uri;
    open->opened_as = opened_as;
    open->text = decoded;
    return true;
}

static json_t *finish_change(request *r, document *open)
{
    open->version =
        json_integer_value(json_object_get(json_object_get(r->params, "textDocument"), "version"));
    check(r, open);
    check_importers(r, open->text->path);
    return json_null();
}

json_t *lsp_open(request *r)
{
    const json_t *item = json_object_get(r->params, "textDocument");
    const char *uri = json_string_value(json_object_get(item, "uri"));
    const char *text = json_string_value(json_object_get(item, "text"));
    size_t length = json_string_length(json_object_get(item, "text"));
    if (!uri || !text)
        return lsp_refuse(r, RPC_INVALID_PARAMS, "'textDocument' must have a 'uri' and a 'text'");
    document *open = lsp_find_document(r, uri);
    if (open)
        return set_text(r, open, uri, text, length) ? finish_change(r, open) : NULL;
    open = calloc(1, sizeof *open);
    if (!open || !set_text(r, open, uri, text, length)) {
        r->memory->failed = true;
        free(open);
        return NULL;
    }
    open->model_memory = lsp_arena(r->server);
    open->next = r->server->documents;
    r->server->documents = open;
    return finish_change(r, open);
}

static bool is_origin(const json_t *place)
{
    return !json_integer_value(json_object_get(place, "line")) &&
           !json_integer_value(json_object_get(place, "character"));
}

static void apply_change(request *r, const json_t *change)
{
    document *open = r->document;
    const json_t *text = json_object_get(change, "text");
    const json_t *range = json_object_get(change, "range");
    span replaced = {open->text, 0, open->text->length};
    if (!json_is_string(text) || (json_is_object(range) && !lsp_read_range(open->text, range, &replaced)))
        return;
    arena memory = lsp_arena(r->server);
    buffer changed = {.memory = &memory};
    // A BOM lies outside the text, so the range alone says whether it is before, in or after the change.
    bool has_bom = open->text->has_bom && json_is_object(range);
    buffer_add(&changed, has_bom && !is_origin(json_object_get(range, "start")) ? UTF8_BOM : "");
    buffer_add_bytes(&changed, open->text->text, replaced.start);
    buffer_add_bytes(&changed, json_string_value(text), json_string_length(text));
    buffer_add(&changed, has_bom && is_origin(json_object_get(range, "end")) ? UTF8_BOM : "");
    buffer_add_bytes(&changed, open->text->text + replaced.end, open->text->length - replaced.end);
    if (!memory.failed && changed.length <= MESSAGE_SIZE_LIMIT)
        set_text(r, open, open->uri, buffer_text(&changed), changed.length);
    arena_close(&memory, r->memory);
}

json_t *lsp_change(request *r)
{
    const json_t *changes = json_object_get(r->params, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++)
        apply_change(r, json_array_get(changes, i));
    return r->memory->failed ? NULL : finish_change(r, r->document);
}

json_t *lsp_close(request *r)
{
    document *closed = r->document;
    document **link = &r->server->documents;
    while (*link != closed)
        link = &(*link)->next;
    *link = closed->next;
    closed->problems.count = 0;
    lsp_publish(r, closed);
    check_importers(r, closed->text->path);
    lsp_free_document(closed);
    return json_null();
}

json_t *lsp_recheck(request *r)
{
    for (document *open = r->server->documents; open; open = open->next)
        check(r, open);
    return json_null();
}

json_t *lsp_format(request *r)
{
    const source *text = r->document->text;
    diagnostics problems = {.memory = r->memory};
    buffer formatted = {.memory = r->memory};
    if (!syntax_format(&formatted, text, &problems))
        return json_null();
    if (formatted.length == text->length && memcmp(buffer_text(&formatted), text->text, text->length) == 0)
        return json_array();
    buffer encoded = {.memory = r->memory};
    text_file_add_like(&encoded, &formatted, &(source){.line_end = text->line_end});
    return json_pack(
        "[o]", lsp_edit((span){text, 0, text->length}, json_stringn(buffer_text(&encoded), encoded.length)));
}
