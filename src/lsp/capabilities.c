// Learns what the editor understands, and tells it what the server offers.
#include "lsp/server.h"

#include "clips/json_text.h"

#include <string.h>

static const json_t *feature_of(const json_t *capabilities, const char *name)
{
    return json_object_get(json_object_get(capabilities, "textDocument"), name);
}

// A client that says nothing of a feature, and asks for it all the same, gets the fullest answer.
static bool lacks(const json_t *capabilities, const char *feature, const char *option)
{
    const json_t *described = feature_of(capabilities, feature);
    const json_t *value = json_object_get(described, option);
    return json_is_object(described) && !json_is_true(value) && !json_is_object(value);
}

static bool lacks_markdown(const json_t *capabilities)
{
    const json_t *formats = json_object_get(feature_of(capabilities, "hover"), "contentFormat");
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *format = json_string_value(json_array_get(formats, i));
        if (format && strcmp(format, "markdown") == 0)
            return false;
    }
    return json_is_array(formats);
}

lsp_client lsp_read_capabilities(const json_t *capabilities)
{
    const json_t *watching =
        json_object_get(json_object_get(capabilities, "workspace"), "didChangeWatchedFiles");
    return (lsp_client){
        .lacks_markdown = lacks_markdown(capabilities),
        .lacks_nested_outline = lacks(capabilities, "documentSymbol", "hierarchicalDocumentSymbolSupport"),
        .lacks_later_icons = lacks(capabilities, "documentSymbol", "symbolKind"),
        .lacks_later_offers = lacks(capabilities, "completion", "completionItemKind"),
        .lacks_fixes = lacks(capabilities, "codeAction", "codeActionLiteralSupport"),
        .prepares_renaming =
            json_is_true(json_object_get(feature_of(capabilities, "rename"), "prepareSupport")),
        .waits_to_watch = json_is_true(json_object_get(watching, "dynamicRegistration")),
    };
}

static json_t *load(const char *text)
{
    return text ? json_text_load(text, strlen(text), false, &(json_text_fault){0}) : NULL;
}

json_t *lsp_server_capabilities(request *r)
{
    const lsp_client *client = &r->server->client;
    return load(arena_format(r->memory,
                             "{\"positionEncoding\": \"utf-16\","
                             "\"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true},"
                             "\"completionProvider\": {\"triggerCharacters\": [\".\", \">\", \"(\"]},"
                             "\"hoverProvider\": true,"
                             "\"definitionProvider\": true,"
                             "\"referencesProvider\": true,"
                             "\"documentHighlightProvider\": true,"
                             "\"documentSymbolProvider\": true,"
                             "\"documentFormattingProvider\": true,"
                             "\"renameProvider\": %s,"
                             "\"codeActionProvider\": %s}",
                             client->prepares_renaming ? "{\"prepareProvider\": true}" : "true",
                             client->lacks_fixes ? "false" : "{\"codeActionKinds\": [\"quickfix\"]}"));
}

// An editor tells of files that change on disk only if it is asked to.
json_t *lsp_watch_files(request *r)
{
    static const char registration[] =
        "{\"jsonrpc\": \"2.0\", \"id\": \"watch\", \"method\": \"client/registerCapability\","
        "\"params\": {\"registrations\": [{\"id\": \"files\","
        "\"method\": \"workspace/didChangeWatchedFiles\", \"registerOptions\": {\"watchers\": ["
        "{\"globPattern\": "
        "\"**/*.{chart,yaml,yml,json,gltf,glb,tres,tscn,godot,bin,anim,ase,aseprite}\"}]}}]}}";
    if (r->server->client.waits_to_watch)
        lsp_send(r->out, load(registration));
    r->server->client.waits_to_watch = false;
    return json_null();
}
