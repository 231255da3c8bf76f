// Writes diagnostics as SARIF.
#include "lint/sarif.h"

#include "lint/lint.h"

// Gives a message as a JSON string. A brace would start a placeholder, so it is doubled
// (SARIF 2.1.0, 3.11.5). The characters in `escaped` get a backslash.
static const char *message_of(arena *memory, const char *text, const char *escaped)
{
    buffer plain = {.memory = memory}, json = {.memory = memory};
    for (; text && *text; text++) {
        buffer_add(&plain, strchr(escaped, *text) ? "\\" : "");
        buffer_add_repeated(&plain, *text, *text == '{' || *text == '}' ? 2 : 1);
    }
    buffer_add_json(&json, buffer_text(&plain));
    return buffer_text(&json);
}

// An error has no explanation, but the rule of each result must be described.
static void add_rule(buffer *out, diagnostic_code code)
{
    const lint_rule *rule = lint_rule_of(code);
    const char *name = diagnostic_code_text(code);
    const char *summary = rule ? rule->summary : arena_format(out->memory, "A file has the error %s.", name);
    buffer_format(out, "{\"id\": \"%s\", \"shortDescription\": {\"text\": %s}, ", name,
                  message_of(out->memory, summary, ""));
    if (rule) {
        buffer explained = {.memory = out->memory};
        lint_explain(&explained, code);
        const char *help = message_of(out->memory, buffer_text(&explained), "");
        buffer_format(out,
                      "\"fullDescription\": {\"text\": %s}, \"help\": {\"text\": %s, \"markdown\": %s}, ",
                      message_of(out->memory, rule->explanation, ""), help, help);
    }
    buffer_format(out, "\"defaultConfiguration\": {\"level\": \"%s\"}}", rule ? "warning" : "error");
}

void sarif_open(buffer *out)
{
    buffer_add(out,
               "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
               "\"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [");
}

void sarif_close(buffer *out, const char *tool_version, const bool *has_results)
{
    buffer_format(out,
                  "\n], \"tool\": {\"driver\": {\"name\": \"stance\", \"semanticVersion\": %s, \"rules\": [",
                  message_of(out->memory, tool_version, ""));
    for (diagnostic_code code = 0, count = 0; code < CODE_COUNT; code++) {
        if (lint_rule_of(code) || has_results[code]) {
            buffer_add(out, count++ ? ",\n  " : "\n  ");
            add_rule(out, code);
        }
    }
    buffer_add(out, "\n]}}}]}\n");
}

// Adds a file, and then after `joint` a region of it.
static void add_place(buffer *out, const char *path, const char *folder, const char *joint, position start,
                      span place)
{
    size_t length = folder ? strlen(folder) : 0;
    if (length && strncmp(path, folder, length) == 0 && path[length] == '/')
        path += length + 1;
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    buffer_add(out, "{\"artifactLocation\": {\"uri\": \"");
    buffer_add_path_as_uri(out, path);
    start = (position){start.line ? start.line : 1, start.column ? start.column : 1, 0};
    position end = place.source ? source_position(place.source, place.end) : start;
    buffer_format(
        out, "\"}, %s: {\"startLine\": %u, \"startColumn\": %u, \"endLine\": %u, \"endColumn\": %u}", joint,
        (unsigned)start.line, (unsigned)start.column, (unsigned)end.line, (unsigned)end.column);
}

// A bracket would start a link, so a name that holds one is escaped to stay text.
void sarif_add_result(buffer *out, const diagnostic *item, const char *folder)
{
    const char *message =
        item->help ? arena_format(out->memory, "%s; %s", item->message, item->help) : item->message;
    buffer_format(out,
                  "{\"ruleId\": \"%s\", \"level\": \"%s\", \"message\": {\"text\": %s}, "
                  "\"locations\": [{\"physicalLocation\": ",
                  diagnostic_code_text(item->code), severity_text(item->severity),
                  message_of(out->memory, message, "[]"));
    add_place(out, item->path, folder, "\"region\"", item->position, item->place);
    buffer_add(out, "}}]");
    for (size_t i = 0; i < item->related.count; i++) {
        span place = item->related.items[i].place;
        buffer_format(out, "%s{\"id\": %zu, \"physicalLocation\": ", i ? ", " : ", \"relatedLocations\": [",
                      i + 1);
        add_place(out, place.source->path, folder, "\"region\"", span_position(place), place);
        buffer_format(out, "}, \"message\": {\"text\": %s}}%s",
                      message_of(out->memory, item->related.items[i].message, "[]"),
                      i + 1 < item->related.count ? "" : "]");
    }
    if (item->fix) {
        buffer_add(out, ", \"fixes\": [{\"artifactChanges\": [");
        add_place(out, item->fix_place.source->path, folder, "\"replacements\": [{\"deletedRegion\"",
                  span_position(item->fix_place), item->fix_place);
        buffer_add(out, ", \"insertedContent\": {\"text\": ");
        buffer_add_json(out, item->fix);
        buffer_add(out, "}}]}]}]");
    }
    buffer_add_char(out, '}');
}
