// Converts between the compiler's places and paths and the protocol's ranges and URIs.
#include "lsp/server.h"

#include "base/utf8.h"

#include <string.h>

static const char file_scheme[] = "file://";

static const char *as_utf8(arena *memory, const char *text)
{
    buffer printable = {.memory = memory};
    buffer_add_printable(&printable, text, strlen(text));
    return buffer_text(&printable);
}

json_t *lsp_refuse(request *r, rpc_error error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(r->memory, format, arguments);
    va_end(arguments);
    r->error = error;
    r->error_message = message ? as_utf8(r->memory, message) : NULL;
    return NULL;
}

json_t *lsp_string(request *r, const char *text)
{
    bool is_utf8 = text && !text[utf8_valid_length(text, strlen(text))];
    json_t *string = text ? json_string_nocheck(is_utf8 ? text : as_utf8(r->memory, text)) : NULL;
    r->memory->failed |= text && !string;
    return string;
}

void lsp_append(request *r, json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0)
        r->memory->failed = true;
}

// The editor counts a U+FEFF at the start of its text as a character. A source leaves it out.
static uint32_t bom_columns(const source *text, uint32_t line)
{
    return text && text->has_bom && line == 1;
}

static json_t *write_position(const source *text, uint32_t offset)
{
    position place = text ? source_position(text, offset) : (position){1, 1, 1};
    return json_pack("{sI sI}", "line", (json_int_t)place.line - 1, "character",
                     (json_int_t)place.utf16_column - 1 + bom_columns(text, place.line));
}

json_t *lsp_range(span place)
{
    return json_pack("{so so}", "start", write_position(place.source, place.start), "end",
                     write_position(place.source, place.end));
}

json_t *lsp_location(request *r, span place)
{
    return json_pack("{ss so}", "uri", lsp_uri_of(r, place.source->path), "range", lsp_range(place));
}

json_t *lsp_edit(span place, json_t *text)
{
    return json_pack("{so so}", "range", lsp_range(place), "newText", text);
}

// Reads a count from 0 as one from 1.
static bool read_count(const json_t *number, uint32_t *count)
{
    json_int_t value = json_integer_value(number);
    *count = value < INT32_MAX ? (uint32_t)value + 1 : INT32_MAX;
    return json_is_integer(number) && value >= 0;
}

bool lsp_read_position(const source *text, const json_t *place, uint32_t *offset)
{
    uint32_t line = 0;
    uint32_t column = 0;
    if (!read_count(json_object_get(place, "line"), &line) ||
        !read_count(json_object_get(place, "character"), &column))
        return false;
    *offset = source_offset_utf16(text, line, column - (column > 1 ? bom_columns(text, line) : 0));
    return true;
}

bool lsp_read_range(const source *text, const json_t *range, span *place)
{
    place->source = text;
    return lsp_read_position(text, json_object_get(range, "start"), &place->start) &&
           lsp_read_position(text, json_object_get(range, "end"), &place->end) && place->start <= place->end;
}

const char *lsp_path_of(arena *memory, const char *uri)
{
    static const char local_host[] = "//localhost/";
    if (strncmp(uri, file_scheme, strlen("file:/")) != 0)
        return arena_string(memory, uri);
    const char *at = uri + strlen("file:");
    if (strncmp(at, local_host, strlen(local_host)) == 0)
        at += strlen(local_host) - 1;
    else if (strncmp(at, "///", 3) == 0)
        at += 2;
    buffer path = {.memory = memory};
    buffer_add_unescaped(&path, at);
    // Editors write a drive as `/C:/` or as `/c%3A/`.
    if (!memory->failed && path.length && path.bytes[0] == '/' && path.bytes[1] != '/' &&
        path_root_length(path.bytes + 1) > 1) {
        path.bytes[1] = (char)(path.bytes[1] & ~0x20);
        return path_resolve(memory, "", path.bytes + 1);
    }
    return path_resolve(memory, "/", buffer_text(&path));
}

// The path by which the editor knows a closed file: through the link by which it reached the request's own.
static const char *as_editor_reaches(request *r, const char *path)
{
    const char *real = r->document->text->path, *opened = r->document->opened_as;
    size_t real_length = strlen(real), opened_length = strlen(opened);
    const char *reached = path;
    // Tries each pair of folders below which the two paths agree, from the inside out.
    while (real_length && opened_length && real[real_length - 1] == opened[opened_length - 1]) {
        if (real[real_length - 1] == '/' && strncmp(path, real, real_length) == 0) {
            reached = arena_format(r->memory, "%.*s%s", (int)opened_length, opened, path + real_length);
            break;
        }
        real_length--;
        opened_length--;
    }
    const char *leads_to = reached ? file_real_path(lsp_reader(r->server), r->memory, reached) : NULL;
    return leads_to && strcmp(leads_to, path) == 0 ? reached : path;
}

const char *lsp_uri_of(request *r, const char *path)
{
    const document *own = r->document;
    const document *open = own && strcmp(own->text->path, path) == 0 ? own : lsp_document_at(r->server, path);
    if (open)
        return open->uri;
    bool is_linked = own && strcmp(own->text->path, own->opened_as) != 0;
    buffer uri = {.memory = r->memory};
    buffer_add_path_as_uri(&uri, is_linked ? as_editor_reaches(r, path) : path);
    return r->memory->failed ? NULL : buffer_text(&uri);
}

bool lsp_spells(span place, const char *name)
{
    const char *text = place.source->text + place.start;
    size_t quotes = text[0] == '"';
    return place.end - place.start == strlen(name) + 2 * quotes &&
           memcmp(text + quotes, name, strlen(name)) == 0;
}
