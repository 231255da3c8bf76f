// Fuzzes the language server. An input is a document, the file that it imports, and then messages. A message
// that starts with a brace is handed over whole; anything else goes through the framing as raw bytes.
#include "lsp/lsp.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#define DOCUMENT "\"textDocument\":{\"uri\":\"file:///a.chart\""

// An editor that understands little, and so gets other answers.
#define PLAIN_EDITOR                                                                          \
    "{\"id\":0,\"method\":\"initialize\",\"params\":{\"capabilities\":{\"textDocument\":{"    \
    "\"hover\":{\"contentFormat\":[\"plaintext\"]},\"documentSymbol\":{},\"completion\":{}}," \
    "\"workspace\":{\"didChangeWatchedFiles\":{\"dynamicRegistration\":true}}}}}"

enum { LARGEST_SEED_DOCUMENT = 900, MOST_NEW_REQUESTS = 3 };

static void require_framed_json(const buffer *out)
{
    static const char header[] = "Content-Length: ", gap[] = "\r\n\r\n";
    for (const char *next = buffer_text(out), *end = next + out->length; next < end;) {
        char *after;
        REQUIRE(strncmp(next, header, strlen(header)) == 0);
        size_t length = strtoul(next + strlen(header), &after, 10);
        REQUIRE(strncmp(after, gap, strlen(gap)) == 0);
        next = after + strlen(gap);
        REQUIRE(length <= (size_t)(end - next));
        require_json(next, length);
        next += length;
    }
}

static void open_document(lsp_server *server, file_contents text, buffer *out)
{
    const char *initialize =
        text.size % 2 ? PLAIN_EDITOR : "{\"id\":0,\"method\":\"initialize\",\"params\":{}}";
    lsp_handle(server, initialize, strlen(initialize), out);
    buffer message = {.memory = out->memory};
    buffer_add(&message,
               "{\"method\":\"textDocument/didOpen\",\"params\":{" DOCUMENT ",\"version\":1,\"text\":");
    buffer_add_json(&message, arena_copy(out->memory, text.bytes, text.size));
    buffer_add(&message, "}}}");
    lsp_handle(server, message.bytes, message.length, out);
}

static void run_lsp(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    buffer out = {.memory = &memory};
    file_contents rest = {(const char *)bytes, size}, document = take_part(&rest);
    fuzz_files files = {take_part(&rest), {"", 0}};
    lsp_server *server = lsp_create(&(lsp_options){.reader = fuzz_reader(&files), .version = "1"});
    if (document.size)
        open_document(server, document, &out);
    for (lsp_status status = LSP_RUNNING; rest.size && status == LSP_RUNNING;) {
        file_contents message = take_part(&rest);
        bool is_whole = message.size && message.bytes[0] == '{';
        status = (is_whole ? lsp_handle : lsp_receive)(server, message.bytes, message.size, &out);
    }
    require_framed_json(&out);
    lsp_destroy(server);
    arena_free(&memory);
}

// A request about some place in a document, after a separator.
static const char *any_request(arena *memory, file_contents document, random_source *random)
{
    static const char *const methods[] = {"completion",    "hover",         "definition", "references",
                                          "prepareRename", "rename",        "codeAction", "documentHighlight",
                                          "formatting",    "documentSymbol"};
    const source *text = source_create(memory, "a.chart", document.bytes, document.size);
    position at = source_position(text, (uint32_t)random_below(random, (int)text->length + 1));
    const char *place = arena_format(memory, "{\"line\":%u,\"character\":%u}", at.line - 1, at.column - 1);
    return arena_format(memory,
                        "\f{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{" DOCUMENT
                        "},\"position\":%s,"
                        "\"range\":{\"start\":{\"line\":0,\"character\":0},\"end\":%s},\"newName\":\"b\"}}",
                        RANDOM_ITEM(random, methods), place, place);
}

// Changes the text, or asks new things about the document.
static size_t change_session(uint8_t *bytes, size_t size, size_t capacity, random_source *random)
{
    file_contents rest = {(const char *)bytes, size}, document = take_part(&rest);
    take_part(&rest);
    if (!rest.size || random_chance(random, 50))
        return change_text(bytes, size, capacity, random);
    arena memory = {0};
    buffer requests = {.memory = &memory};
    for (int count = 1 + random_below(random, MOST_NEW_REQUESTS); count--;)
        buffer_add(&requests, any_request(&memory, document, random));
    size_t kept = size - rest.size - 1,
           result = kept + requests.length <= capacity ? kept + requests.length : 0;
    if (result)
        memcpy(bytes + kept, buffer_text(&requests), requests.length);
    arena_free(&memory);
    return result;
}

static void seed_requests(const char *path, file_contents chart, void *sink)
{
    (void)path;
    if (chart.size > LARGEST_SEED_DOCUMENT)
        return;
    arena memory = {0};
    random_source random = random_stream(chart.size, 0);
    for (int round = 0; round < 3; round++) {
        const char *seed =
            arena_format(&memory, "%s\finput far: bool%s", chart.bytes, any_request(&memory, chart, &random));
        (*(seed_sink *)sink)(seed, strlen(seed));
    }
    arena_free(&memory);
}

static void seed_lsp(seed_sink sink)
{
    static const char *const sessions[] = {
        "\f\f" PLAIN_EDITOR "\f{\"method\":\"initialized\"}\f{\"id\":\"watch\",\"result\":null}",
        "\f\fContent-Length: 30\r\n\r\n{\"id\":1,\"meth\fod\":\"initialize\"}Content-Length: 28\r\n"
        "Content-Type: x\r\n\r\n{\"id\":2,\"method\":\"shutdown\"}\f{\"method\":\"exit\"}",
        "\f\f{\"id\":1,\"method\":\"initialize\",\"params\":{\"rootUri\":\"file:///c%3A/a%20b\","
        "\"workspaceFolders\":[{\"uri\":\"file:///w\"}]}}",
        "import \"b.chart\"\nchart a { when far -> b }\finput far: "
        "bool\f{\"method\":\"textDocument/didChange\","
        "\"params\":{" DOCUMENT ",\"version\":2},\"contentChanges\":[{\"text\":\"chart \\ud83d {\"}]}}\f"
        "{\"method\":\"textDocument/didSave\",\"params\":{" DOCUMENT "}}}\f"
        "{\"method\":\"textDocument/didClose\",\"params\":{" DOCUMENT "}}}",
        "import \"b.chart\"\nchart a { when far -> a }\finput far: bool\f"
        "{\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":{\"uri\":\"file:///b.chart\","
        "\"version\":1,\"text\":\"input far: bool\"}}}\f"
        "{\"id\":1,\"method\":\"textDocument/rename\",\"params\":{" DOCUMENT "},"
        "\"position\":{\"line\":1,\"character\":16},\"newName\":\"near\"}}",
    };
    for (size_t i = 0; i < COUNT_OF(sessions); i++)
        sink(sessions[i], strlen(sessions[i]));
    for_each_file("tests/cases/*/*.chart", seed_requests, (void *)&sink);
}

const fuzz_target lsp_target = {"lsp", run_lsp, seed_lsp, .mutate = change_session};
