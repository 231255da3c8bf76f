// Writes diagnostics as SARIF.
#include "lint/sarif.h"

#include "lint/lint.h"

#include <string.h>

static void add_text(buffer *out, const char *key, const char *text)
{
    buffer_format(out, "\"%s\": {\"text\": ", key);
    buffer_add_json(out, text);
    buffer_add_char(out, '}');
}

// In a message string a brace would start a placeholder, so it is doubled (SARIF 2.1.0, 3.11.5).
static const char *with_braces_doubled(arena *memory, const char *text)
{
    buffer doubled = {.memory = memory};
    for (; *text; text++)
        buffer_add_repeated(&doubled, *text, *text == '{' || *text == '}' ? 2 : 1);
    return buffer_text(&doubled);
}

static void add_rule(buffer *out, diagnostic_code code)
{
    const lint_rule *rule = lint_rule_of(code);
    buffer help = {.memory = out->memory};
    lint_explain(&help, code);
    const char *help_text = with_braces_doubled(out->memory, buffer_text(&help));
    buffer_format(out, "{\"id\": \"%s\", ", diagnostic_code_text(code));
    add_text(out, "shortDescription", with_braces_doubled(out->memory, rule->summary));
    buffer_add(out, ", ");
    add_text(out, "fullDescription", with_braces_doubled(out->memory, rule->explanation));
    buffer_add(out, ", \"help\": {\"text\": ");
    buffer_add_json(out, help_text);
    buffer_add(out, ", \"markdown\": ");
    buffer_add_json(out, help_text);
    buffer_add(out, "}, \"defaultConfiguration\": {\"level\": \"warning\"}}");
}

// An error has no explanation, but the rule of each result must be described.
static void add_error_rule(buffer *out, diagnostic_code code)
{
    const char *name = diagnostic_code_text(code);
    buffer_format(out, "{\"id\": \"%s\", \"shortDescription\": {\"text\": \"A file has the error %s.\"}, ",
                  name, name);
    buffer_add(out, "\"defaultConfiguration\": {\"level\": \"error\"}}");
}

void sarif_open(buffer *out)
{
    buffer_add(out,
               "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
               "\"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [");
}

void sarif_close(buffer *out, const char *tool_version, const bool *has_results)
{
    buffer_add(out, "\n], \"tool\": {\"driver\": {\"name\": \"stance\", \"semanticVersion\": ");
    buffer_add_json(out, tool_version);
    buffer_add(out, ", \"rules\": [");
    const char *separator = "\n  ";
    for (diagnostic_code code = 0; code < CODE_COUNT; code++) {
        if (!lint_rule_of(code) && !has_results[code])
            continue;
        buffer_add(out, separator);
        (lint_rule_of(code) ? add_rule : add_error_rule)(out, code);
        separator = ",\n  ";
    }
    buffer_add(out, "\n]}}}]}\n");
}

static void add_artifact(buffer *out, const char *path, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    if (length && strncmp(path, folder, length) == 0 && path[length] == '/')
        path += length + 1;
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    buffer_add(out, "\"artifactLocation\": {\"uri\": \"");
    buffer_add_path_as_uri(out, path);
    buffer_add(out, "\"}");
}

static void add_region(buffer *out, const char *key, position start, span place)
{
    start = (position){start.line ? start.line : 1, start.column ? start.column : 1, 0};
    position end = place.source ? source_position(place.source, place.end) : start;
    buffer_format(out, "\"%s\": {\"startLine\": %u, \"startColumn\": %u, \"endLine\": %u, \"endColumn\": %u}",
                  key, (unsigned)start.line, (unsigned)start.column, (unsigned)end.line,
                  (unsigned)end.column);
}

static void add_location(buffer *out, const char *path, position start, span place, const char *folder)
{
    buffer_add(out, "\"physicalLocation\": {");
    add_artifact(out, path, folder);
    buffer_add(out, ", ");
    add_region(out, "region", start, place);
    buffer_add_char(out, '}');
}

// A bracket would start a link, so a name that holds one is escaped to stay text.
static void add_message(buffer *out, const char *message, const char *help)
{
    buffer whole = {.memory = out->memory}, escaped = {.memory = out->memory};
    buffer_format(&whole, "%s%s%s", message, help ? "; " : "", help ? help : "");
    for (const char *next = buffer_text(&whole); *next; next++) {
        if (*next == '[' || *next == ']')
            buffer_add_char(&escaped, '\\');
        buffer_add_char(&escaped, *next);
    }
    add_text(out, "message", with_braces_doubled(out->memory, buffer_text(&escaped)));
}

static void add_fix(buffer *out, const diagnostic *item, const char *folder)
{
    buffer_add(out, ", \"fixes\": [{\"artifactChanges\": [{");
    add_artifact(out, item->fix_place.source->path, folder);
    buffer_add(out, ", \"replacements\": [{");
    add_region(out, "deletedRegion", span_position(item->fix_place), item->fix_place);
    buffer_add(out, ", ");
    add_text(out, "insertedContent", item->fix);
    buffer_add(out, "}]}]}]");
}

void sarif_add_result(buffer *out, const diagnostic *item, const char *folder)
{
    buffer_format(out, "{\"ruleId\": \"%s\", \"level\": \"%s\", ", diagnostic_code_text(item->code),
                  severity_text(item->severity));
    add_message(out, item->message, item->help);
    buffer_add(out, ", \"locations\": [{");
    add_location(out, item->path, item->position, item->place, folder);
    buffer_add(out, "}]");
    for (size_t i = 0; i < item->related.count; i++) {
        span place = item->related.items[i].place;
        buffer_format(out, "%s{\"id\": %zu, ", i ? ", " : ", \"relatedLocations\": [", i + 1);
        add_location(out, place.source->path, span_position(place), place, folder);
        buffer_add(out, ", ");
        add_message(out, item->related.items[i].message, NULL);
        buffer_add(out, i + 1 < item->related.count ? "}" : "}]");
    }
    if (item->fix)
        add_fix(out, item, folder);
    buffer_add_char(out, '}');
}
