// Takes a server through its life, and passes each message to its method.
#include "lsp/server.h"

#include "clips/json_text.h"

#include <stdlib.h>
#include <string.h>

lsp_server *lsp_create(const lsp_options *options)
{
    lsp_server *server = calloc(1, sizeof *server);
    if (server)
        *server = (lsp_server){.options = *options, .memory = {.unpooled = options->unpooled}};
    return server;
}

void lsp_destroy(lsp_server *server)
{
    if (!server)
        return;
    for (document *open = server->documents, *next; open; open = next) {
        next = open->next;
        lsp_free_document(open);
    }
    arena_free(&server->memory);
    free(server->body);
    free(server);
}

static void add_folder(lsp_server *server, const json_t *uri)
{
    const char *path = json_is_string(uri) ? lsp_path_of(&server->memory, json_string_value(uri)) : NULL;
    if (path && path_root_length(path))
        ARRAY_APPEND(&server->memory, &server->folders, path);
}

static json_t *initialize(request *r)
{
    if (r->server->phase != PHASE_NEW)
        return lsp_refuse(r, RPC_INVALID_REQUEST, "the server is initialized already");
    r->server->phase = PHASE_SERVING;
    const json_t *folders = json_object_get(r->params, "workspaceFolders");
    for (size_t i = 0; i < json_array_size(folders); i++)
        add_folder(r->server, json_object_get(json_array_get(folders, i), "uri"));
    if (!r->server->folders.count)
        add_folder(r->server, json_object_get(r->params, "rootUri"));

    r->server->client = lsp_read_capabilities(json_object_get(r->params, "capabilities"));
    return json_pack("{so s{ss so*}}", "capabilities", lsp_server_capabilities(r), "serverInfo", "name",
                     "stance", "version", lsp_string(r, r->server->options.version));
}

static json_t *shut_down(request *r)
{
    r->server->phase = PHASE_SHUT_DOWN;
    return json_null();
}

static json_t *leave(request *r)
{
    r->server->status = r->server->phase == PHASE_SHUT_DOWN ? LSP_EXITED : LSP_EXITED_WITHOUT_SHUTDOWN;
    return json_null();
}

typedef enum { NEEDS_NOTHING, NEEDS_INITIALIZING, NEEDS_DOCUMENT, NEEDS_MODEL, NEEDS_POSITION } method_need;

typedef struct method {
    const char *name;
    handler *handle;
    method_need needs; // this and all before it
} method;

static const method methods[] = {
    {"initialize", initialize, NEEDS_NOTHING},
    {"exit", leave, NEEDS_NOTHING},
    {"initialized", lsp_watch_files, NEEDS_INITIALIZING},
    {"shutdown", shut_down, NEEDS_INITIALIZING},
    {"workspace/didChangeWatchedFiles", lsp_recheck, NEEDS_INITIALIZING},
    {"textDocument/didOpen", lsp_open, NEEDS_INITIALIZING},
    {"textDocument/didChange", lsp_change, NEEDS_DOCUMENT},
    {"textDocument/didSave", lsp_recheck, NEEDS_DOCUMENT},
    {"textDocument/didClose", lsp_close, NEEDS_DOCUMENT},
    {"textDocument/codeAction", lsp_quick_fixes, NEEDS_MODEL},
    {"textDocument/documentSymbol", lsp_outline, NEEDS_MODEL},
    {"textDocument/formatting", lsp_format, NEEDS_MODEL},
    {"textDocument/completion", lsp_complete, NEEDS_POSITION},
    {"textDocument/hover", lsp_hover, NEEDS_POSITION},
    {"textDocument/definition", lsp_definition, NEEDS_POSITION},
    {"textDocument/references", lsp_references, NEEDS_POSITION},
    {"textDocument/documentHighlight", lsp_highlights, NEEDS_POSITION},
    {"textDocument/prepareRename", lsp_prepare_rename, NEEDS_POSITION},
    {"textDocument/rename", lsp_rename, NEEDS_POSITION},
};

static const method *find_method(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(methods[i].name, name) == 0)
            return &methods[i];
    }
    return NULL;
}

static json_t *call_on_document(request *r, const method *called)
{
    const char *uri = json_string_value(json_object_get(json_object_get(r->params, "textDocument"), "uri"));
    if (!uri)
        return lsp_refuse(r, RPC_INVALID_PARAMS, "'textDocument.uri' must be a string");
    r->document = lsp_find_document(r, uri);
    if (!r->document || (called->needs >= NEEDS_MODEL && !r->document->model))
        return json_null();
    if (called->needs >= NEEDS_POSITION &&
        !lsp_read_position(r->document->text, json_object_get(r->params, "position"), &r->offset))
        return lsp_refuse(r, RPC_INVALID_PARAMS, "'position' must have a line and a character");
    return called->handle(r);
}

static json_t *call(request *r, const char *name)
{
    const method *called = find_method(name);
    if (r->server->phase == PHASE_NEW && (!called || called->needs > NEEDS_NOTHING))
        return lsp_refuse(r, RPC_NOT_INITIALIZED, "'initialize' must come first");
    if (r->server->phase == PHASE_SHUT_DOWN && (!called || called->handle != leave))
        return lsp_refuse(r, RPC_INVALID_REQUEST, "only 'exit' may follow 'shutdown'");
    if (!called)
        return lsp_refuse(r, RPC_METHOD_NOT_FOUND, "there is no method '%s'", name);
    return called->needs >= NEEDS_DOCUMENT ? call_on_document(r, called) : called->handle(r);
}

static void answer(const request *r, json_t *id, json_t *result)
{
    if (r->memory->failed || (!result && !r->error_message))
        lsp_send_error(r->out, json_incref(id), RPC_INTERNAL_ERROR, "out of memory");
    else if (!result)
        lsp_send_error(r->out, json_incref(id), r->error, r->error_message);
    else
        lsp_send(r->out, json_pack("{ss sO sO}", "jsonrpc", "2.0", "id", id, "result", result));
}

static void dispatch(request *r, const json_t *message)
{
    json_t *id = json_object_get(message, "id");
    const char *name = json_string_value(json_object_get(message, "method"));
    bool has_valid_id = json_is_string(id) || json_is_number(id) || json_is_null(id);
    if (!name && (json_object_get(message, "result") || json_object_get(message, "error")))
        return;
    if (!name || (id && !has_valid_id)) {
        lsp_send_error(r->out, has_valid_id ? json_incref(id) : json_null(), RPC_INVALID_REQUEST,
                       "a message is an object with a 'method', and a number or a string as its 'id'");
        return;
    }
    r->params = json_object_get(message, "params");
    json_t *result = call(r, name);
    if (id)
        answer(r, id, result);
    // Nothing can tell the editor that a notification was lost.
    r->out->memory->failed |= r->server->memory.failed || (!id && r->memory->failed);
    json_decref(result);
}

lsp_status lsp_handle(lsp_server *server, const char *json, size_t size, buffer *out)
{
    arena memory = lsp_arena(server);
    request r = {.server = server, .memory = &memory, .out = out};
    const char *text = arena_copy(&memory, json, size);
    json_text_fault fault = {.ran_out = !text};
    json_t *message = text ? json_text_load(text, size, false, &fault) : NULL;
    if (message)
        dispatch(&r, message);
    else if (!fault.ran_out)
        lsp_send_error(out, json_null(), RPC_PARSE_ERROR, "the message is not JSON");
    json_decref(message);
    arena_free(&memory);
    if (fault.ran_out || out->memory->failed)
        server->status = LSP_OUT_OF_MEMORY;
    return server->status;
}
