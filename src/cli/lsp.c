// `stance lsp`: connects the language server to standard input and output.
#include "lsp/lsp.h"
#include "cli/cli.h"
#include "system/console.h"

#include <stance/stance.h>

#include <string.h>

enum { CHUNK_SIZE = 16 * 1024 };

static void find_charts(arena *memory, const char *folder, path_list *found)
{
    invocation search = {.command = &lsp_command, .memory = memory};
    if (ARRAY_APPEND(memory, &search.operands, folder))
        cli_find_files(&search, ".chart", found);
}

// Returns false once the answers cannot be delivered.
static bool pass_on(invocation *call, lsp_server *server, const char *bytes, size_t size, lsp_status *status)
{
    arena memory = {0};
    buffer out = {.memory = &memory};
    *status = lsp_receive(server, bytes, size, &out);
    call->memory->failed |= *status == LSP_OUT_OF_MEMORY;
    bool is_delivered =
        !call->memory->failed && cli_print_bytes(call, buffer_text(&out), out.length) && fflush(stdout) == 0;
    arena_free(&memory);
    return is_delivered;
}

static exit_status converse(invocation *call, lsp_server *server)
{
    lsp_status status = LSP_RUNNING;
    while (status == LSP_RUNNING) {
        char chunk[CHUNK_SIZE];
        size_t size;
        int error = system_read_input(chunk, sizeof chunk, &size);
        if (error)
            return cli_fail(call, "cannot read standard input: %s", file_error_text(error));
        if (size == 0)
            return STATUS_FINE;
        if (!pass_on(call, server, chunk, size, &status))
            return STATUS_USAGE;
    }
    return status == LSP_EXITED ? STATUS_FINE : STATUS_FAULT;
}

static exit_status serve(invocation *call)
{
    lsp_server *server = lsp_create(&(lsp_options){
        .reader = file_system_reader(), .find_charts = find_charts, .version = STANCE_VERSION});
    if (!server)
        return cli_fail(call, "out of memory");
    exit_status status = converse(call, server);
    lsp_destroy(server);
    return status;
}

const command lsp_command = {
    .name = "lsp",
    .summary = "serve an editor through the Language Server Protocol",
    .description = "An editor starts this, and talks to it on standard input and output.",
    .options = (const option[]){{"--stdio", NULL, NULL, "has no effect; some editors always pass it"}, {0}},
    .run = serve,
};
