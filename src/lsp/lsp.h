// The language server, as a function from the bytes that a client sends to the bytes that it gets back.
#ifndef LSP_LSP_H
#define LSP_LSP_H

#include "base/array.h"
#include "base/buffer.h"
#include "base/file.h"

// The server's only ways to the world. All zero gives one that sees nothing but the documents it is sent.
typedef struct lsp_options {
    file_reader reader;
    // Adds the charts under a folder, so that references and renaming reach those that are not open.
    void (*find_charts)(arena *memory, const char *folder, path_list *found);
    const char *version;
    bool unpooled; // for the server's arenas
} lsp_options;

typedef enum {
    LSP_RUNNING,
    LSP_EXITED,
    LSP_EXITED_WITHOUT_SHUTDOWN,
    LSP_OUT_OF_MEMORY, // a message was lost, so the server must be started again to be in step with the
                       // editor
} lsp_status;

typedef struct lsp_server lsp_server;

// Returns NULL when memory has run out.
lsp_server *lsp_create(const lsp_options *options);
void lsp_destroy(lsp_server *server);

// Takes the next bytes of the client's stream, cut anywhere, and adds the framed answers to `out`.
// A malformed message is answered with an error, and the next is read as usual.
lsp_status lsp_receive(lsp_server *server, const char *bytes, size_t size, buffer *out);

// Handles one message that has no header. A request for which memory runs out is answered with an error.
lsp_status lsp_handle(lsp_server *server, const char *json, size_t size, buffer *out);

#endif
