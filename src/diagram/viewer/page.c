// Puts the descriptions of charts into the viewer's page.
#include "diagram/viewer/describer.h"

#include <string.h>

static const char data_mark[] = "/* DATA */";

void diagram_describe(buffer *out, const chart_version *version)
{
    describer d = {.json = *out, .memory = out->memory, .chart = version->compiled.model};
    buffer_add(&d.json, "{");
    describe_chart(&d);
    describe_ranges(&d);
    buffer_add(&d.json, ",\"table\":\"");
    buffer_add_base64(&d.json, version->compiled.bytes, version->compiled.size);
    buffer_add(&d.json, "\"");
    if (version->reloaded_as)
        add_string(&d, ",\"reloadedAs\":", version->reloaded_as);
    buffer_add(&d.json, "}");
    *out = d.json;
}

// Without a `<`, nothing in the JSON can end its script element.
static void add_script_text(buffer *out, const char *json)
{
    for (const char *end; (end = strchr(json, '<')); json = end + 1) {
        buffer_add_bytes(out, json, (size_t)(end - json));
        buffer_add(out, "\\u003c");
    }
    buffer_add(out, json);
}

void diagram_viewer(buffer *out, const char *page, const viewer_contents *contents)
{
    describer d = {.json = {.memory = out->memory}, .memory = out->memory};
    const char *mark = strstr(page, data_mark);
    buffer_add(&d.json, "{\"versions\":[");
    for (size_t i = 0; i < contents->versions.count; i++) {
        start_element(&d, i, "");
        diagram_describe(&d.json, &contents->versions.items[i]);
    }
    buffer_add(&d.json, "]");
    if (contents->scenario) {
        add_string(&d, ",\"scenario\":{\"name\":", path_file_name(contents->scenario->path));
        add_string(&d, ",\"text\":", contents->scenario->text);
        buffer_add(&d.json, "}");
    }
    buffer_add(&d.json, "}");

    buffer_add_bytes(out, page, (size_t)(mark - page));
    add_script_text(out, buffer_text(&d.json));
    buffer_add(out, mark + strlen(data_mark));
}
