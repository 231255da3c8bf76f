// What the parts of the language server share.
#ifndef LSP_SERVER_H
#define LSP_SERVER_H

#include "lsp/lsp.h"
#include "model/model.h"

#include <jansson.h>

enum { LONGEST_HEADER = 1024, MESSAGE_SIZE_LIMIT = 4 * SOURCE_SIZE_LIMIT };

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALIZED = -32002,
    RPC_REQUEST_FAILED = -32803,
} rpc_error;

// A file that is open in the editor.
typedef struct document {
    struct document *next;
    arena text_memory;
    const char *uri;
    const char *opened_as; // the URI's path, which may lead through links
    const source *text;    // its path is the file's real one, or the URI if it has no file
    json_int_t version;

    arena model_memory;
    const model *model; // NULL if the text is past the size limit, or memory ran out
    diagnostics problems;
} document;

// What the editor has said that it can and cannot do.
typedef struct lsp_client {
    bool lacks_markdown, lacks_nested_outline, lacks_fixes;
    bool lacks_later_icons, lacks_later_offers; // than those of the protocol's first version
    bool prepares_renaming;
    bool waits_to_watch; // files, until it is told which
} lsp_client;

typedef enum { PHASE_NEW, PHASE_SERVING, PHASE_SHUT_DOWN } server_phase;

struct lsp_server {
    lsp_options options;
    lsp_client client;
    server_phase phase;
    lsp_status status;
    arena memory;
    path_list folders;
    document *documents;

    char header[LONGEST_HEADER + 1];
    size_t header_length;
    char *body; // NULL while a header is being read
    size_t body_length, body_size;
};

// One message while it is being handled.
typedef struct request {
    lsp_server *server;
    arena *memory;
    buffer *out;
    json_t *params;
    document *document; // for a method that is about one
    uint32_t offset;    // for a method that is about a position
    rpc_error error;
    const char *error_message;
} request;

// Each method's handler gives its result. NULL means that it has refused, or that memory has run out.
typedef json_t *handler(request *r);
handler lsp_open, lsp_change, lsp_close, lsp_recheck, lsp_watch_files;
handler lsp_complete, lsp_hover, lsp_outline, lsp_format, lsp_quick_fixes;
handler lsp_definition, lsp_references, lsp_highlights, lsp_prepare_rename, lsp_rename;

// An empty arena.
static inline arena lsp_arena(const lsp_server *server)
{
    return (arena){.unpooled = server->options.unpooled};
}

// capabilities.c

lsp_client lsp_read_capabilities(const json_t *capabilities);
json_t *lsp_server_capabilities(request *r);

// transport.c

// Each takes over the JSON that it is given. A message that is NULL or cannot be written fails `out`'s arena.
void lsp_send(buffer *out, json_t *message);
void lsp_send_error(buffer *out, json_t *id, rpc_error error, const char *message);

// protocol.c

json_t *lsp_refuse(request *r, rpc_error error, const char *format, ...) PRINTF_LIKE(3, 4);

// A JSON string, also of a text that is not UTF-8. NULL for NULL, and after failing the request.
json_t *lsp_string(request *r, const char *text);

json_t *lsp_range(span place);
json_t *lsp_location(request *r, span place);
json_t *lsp_edit(span place, json_t *text);
bool lsp_read_position(const source *text, const json_t *position, uint32_t *offset);
bool lsp_read_range(const source *text, const json_t *range, span *place);

// Each returns NULL when memory has run out.
const char *lsp_path_of(arena *memory, const char *uri);
const char *lsp_uri_of(request *r, const char *path);

// Whether the text at a place is this name, with or without quotes.
bool lsp_spells(span place, const char *name);

// Adds to an array, and takes over the item. A failure fails the request.
void lsp_append(request *r, json_t *array, json_t *item);

// documents.c

document *lsp_find_document(const request *r, const char *uri);
document *lsp_document_at(const lsp_server *server, const char *path);
void lsp_free_document(document *open);

// Reads the editor's text of a file if it is open, and otherwise the file as the editor would show it:
// without its BOM. So a source has a BOM only if the editor counts that as a character.
file_reader lsp_reader(lsp_server *server);

bool lsp_model_reads(const model *chart, const char *path);

// problems.c

void lsp_publish(request *r, const document *open);

#endif
