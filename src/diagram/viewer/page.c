// Puts the descriptions of charts into the viewer's page.
#include "diagram/viewer/describer.h"

#include <string.h>

static const char data_mark[] = "/* DATA */", script_mark[] = "<!-- MODEL -->";

const char *diagram_describe(buffer *out, const chart_version *version, file_reader files)
{
    describer d = {.json = *out, .memory = out->memory, .chart = version->compiled.model};
    buffer_add(&d.json, "{");
    const char *trouble = describe_art(&d, files);
    describe_chart(&d);
    describe_ranges(&d);
    buffer_add(&d.json, ",\"table\":\"");
    buffer_add_base64(&d.json, version->compiled.bytes, version->compiled.size);
    buffer_add(&d.json, "\"");
    if (version->reloaded_as)
        add_string(&d, ",\"reloadedAs\":", version->reloaded_as);
    buffer_add(&d.json, "}");
    *out = d.json;
    return trouble;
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

static bool has_model(const model *chart)
{
    for (size_t i = 0; i < chart->motions.count; i++) {
        const art_origin *origin = drawable_origin(&chart->motions.items[i]);
        if (origin && origin->format == ART_GLTF)
            return true;
    }
    return false;
}

// Adds the page up to a mark, and returns what follows that.
static const char *add_up_to(buffer *out, const char *page, const char *mark)
{
    const char *found = strstr(page, mark);
    buffer_add_bytes(out, page, (size_t)(found - page));
    return found + strlen(mark);
}

const char *diagram_viewer(buffer *out, const char *page, const char *model_script,
                           const viewer_contents *contents)
{
    describer d = {.json = {.memory = out->memory}, .memory = out->memory};
    const char *trouble = NULL;
    bool needs_model_script = contents->is_live;
    buffer_add(&d.json, "{\"versions\":[");
    for (size_t i = 0; i < contents->versions.count; i++) {
        start_element(&d, i, "");
        const char *own = diagram_describe(&d.json, &contents->versions.items[i], contents->files);
        trouble = trouble ? trouble : own;
        needs_model_script |= has_model(contents->versions.items[i].compiled.model);
    }
    buffer_add(&d.json, contents->is_live ? "],\"live\":true" : "]");
    if (contents->scenario) {
        add_string(&d, ",\"scenario\":{\"name\":", path_file_name(contents->scenario->path));
        add_string(&d, ",\"text\":", contents->scenario->text);
        buffer_add(&d.json, "}");
    }
    buffer_add(&d.json, "}");

    page = add_up_to(out, page, script_mark);
    if (needs_model_script)
        buffer_format(out, "<script>%s</script>", model_script);
    page = add_up_to(out, page, data_mark);
    add_script_text(out, buffer_text(&d.json));
    buffer_add(out, page);
    return trouble;
}
