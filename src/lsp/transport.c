// Cuts the client's stream into messages, and frames the server's.
#include "lsp/server.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

static int add_dumped(const char *bytes, size_t size, void *text)
{
    buffer_add_bytes(text, bytes, size);
    return 0;
}

void lsp_send(buffer *out, json_t *message)
{
    arena memory = arena_like(out->memory);
    buffer text = {.memory = &memory};
    memory.failed |= json_dump_callback(message, add_dumped, &text, JSON_COMPACT) != 0;
    if (!memory.failed) {
        buffer_format(out, "Content-Length: %zu\r\n\r\n", text.length);
        buffer_add_bytes(out, text.bytes, text.length);
    }
    arena_close(&memory, out->memory);
    json_decref(message);
}

void lsp_send_error(buffer *out, json_t *id, rpc_error error, const char *message)
{
    lsp_send(out, json_pack("{ss so s{si ss}}", "jsonrpc", "2.0", "id", id, "error", "code", error, "message",
                            message));
}

// Takes the last such field, since what comes before it may be the rest of a message with a wrong length.
static bool read_content_length(const char *header, int64_t *length)
{
    static const char field[] = "content-length:";
    const char *value = NULL;
    for (const char *found = header; (found = strstr(found, field));)
        value = found += strlen(field);
    if (!value)
        return false;
    value += strspn(value, " \t");
    return number_parse_integer(value, strcspn(value, " \t\n"), length) && *length > 0;
}

static void start_body(lsp_server *server, buffer *out)
{
    int64_t length = 0;
    if (!read_content_length(server->header, &length)) {
        lsp_send_error(out, json_null(), RPC_PARSE_ERROR, "a message needs a Content-Length above 0");
    } else if (length > MESSAGE_SIZE_LIMIT) {
        lsp_send_error(out, json_null(), RPC_PARSE_ERROR, "the message is larger than the limit of 64 MiB");
    } else {
        server->body = malloc((size_t)length);
        server->body_size = (size_t)length;
        server->body_length = 0;
        out->memory->failed |= !server->body;
    }
    if (out->memory->failed)
        server->status = LSP_OUT_OF_MEMORY;
}

// Keeps the header in lower case and with LF alone.
static void take_header_byte(lsp_server *server, char byte, buffer *out)
{
    if (byte == '\r' || byte == '\0' || (byte == '\n' && server->header_length == 0))
        return;
    if (byte == '\n' && server->header[server->header_length - 1] == '\n') {
        start_body(server, out);
        server->header_length = 0;
        return;
    }
    if (server->header_length == LONGEST_HEADER) {
        server->header_length /= 2;
        memmove(server->header, server->header + server->header_length, server->header_length);
    }
    server->header[server->header_length++] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    server->header[server->header_length] = '\0';
}

static size_t take_body_bytes(lsp_server *server, const char *bytes, size_t size, buffer *out)
{
    size_t missing = server->body_size - server->body_length;
    size_t taken = size < missing ? size : missing;
    memcpy(server->body + server->body_length, bytes, taken);
    server->body_length += taken;
    if (taken == missing) {
        lsp_handle(server, server->body, server->body_size, out);
        free(server->body);
        server->body = NULL;
    }
    return taken;
}

lsp_status lsp_receive(lsp_server *server, const char *bytes, size_t size, buffer *out)
{
    for (size_t at = 0; at < size && server->status == LSP_RUNNING;) {
        if (server->body)
            at += take_body_bytes(server, bytes + at, size - at, out);
        else
            take_header_byte(server, bytes[at++], out);
    }
    return server->status;
}
