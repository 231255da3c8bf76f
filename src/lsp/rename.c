// Renames a symbol everywhere, after checking that each chart would still mean the same.
#include "lsp/symbols.h"

#include "syntax/tree.h"

#include <errno.h>
#include <string.h>

typedef struct renaming {
    request *request;
    occurrences found;
    const char *old_name;
    const char *spelling; // of the new name, in quotes if it needs them
} renaming;

// Reads the files as they would be afterwards.
static int read_renamed(void *context, arena *memory, const char *path, size_t limit, file_contents *contents)
{
    const renaming *plan = context;
    const source *text = NULL;
    buffer renamed = {.memory = memory};
    uint32_t copied = 0;
    for (size_t i = 0; i < plan->found.places.count; i++) {
        span place = plan->found.places.items[i].span;
        if (strcmp(place.source->path, path) != 0)
            continue;
        text = place.source;
        buffer_add_bytes(&renamed, text->text + copied, place.start - copied);
        buffer_add(&renamed, plan->spelling);
        copied = place.end;
    }
    file_reader reader = lsp_reader(plan->request->server);
    if (!text)
        return reader.read(reader.context, memory, path, limit, contents);
    buffer_add_bytes(&renamed, text->text + copied, text->length - copied);
    *contents = (file_contents){buffer_text(&renamed), renamed.length};
    return memory->failed ? ENOMEM : renamed.length > limit ? EFBIG : 0;
}

static const char *identify_renamed(void *context, arena *memory, const char *path)
{
    file_reader reader = lsp_reader(((const renaming *)context)->request->server);
    return reader.identify(reader.context, memory, path);
}

static int list_renamed(void *context, arena *memory, const char *folder, path_list *names)
{
    file_reader reader = lsp_reader(((const renaming *)context)->request->server);
    return reader.list(reader.context, memory, folder, names);
}

static bool names_the_same_things(const model *before, const model *after)
{
    if (before->references.count != after->references.count)
        return false;
    for (size_t i = 0; i < before->references.count; i++) {
        if (before->references.items[i].symbol != after->references.items[i].symbol)
            return false;
    }
    return true;
}

static const char *find_new_error(const diagnostics *before, const diagnostics *after)
{
    for (size_t i = 0; after->error_count > before->error_count && i < after->count; i++) {
        if (i >= before->count || strcmp(before->items[i]->message, after->items[i]->message) != 0)
            return after->items[i]->message;
    }
    return NULL;
}

// Says how the renaming would harm a chart, or gives NULL.
static const char *find_harm(renaming *plan, const char *path)
{
    arena *memory = plan->request->memory;
    diagnostics old_problems = {.memory = memory};
    diagnostics new_problems = {.memory = memory};
    const model *before = lsp_check_file(memory, lsp_reader(plan->request->server), path, &old_problems);
    file_reader renamed = {read_renamed, plan, identify_renamed, list_renamed, .wants_real_paths = true};
    const model *after = lsp_check_file(memory, renamed, path, &new_problems);
    if (!before || !after)
        return "it could not be checked";
    if (!before->has_errors && !after->has_errors && !names_the_same_things(before, after))
        return "a name would then mean something else";
    return find_new_error(&old_problems, &new_problems);
}

// Finds the places to change, or refuses.
static bool plan_renaming(request *r, const model_reference *name, renaming *plan)
{
    const model_symbol *symbol = &r->document->model->symbols.items[name->symbol];
    *plan = (renaming){r, lsp_find_occurrences(r, name, true), symbol->name, NULL};
    if (plan->found.is_from_art)
        return lsp_refuse(r, RPC_REQUEST_FAILED, "'%s' comes from an art file, and must be renamed there",
                          symbol->name);
    if (!symbol->span.source)
        return lsp_refuse(r, RPC_REQUEST_FAILED, "'%s' is built in", symbol->name);
    for (size_t i = 0; i < plan->found.places.count; i++) {
        span place = plan->found.places.items[i].span;
        if (!lsp_spells(place, symbol->name))
            return lsp_refuse(r, RPC_REQUEST_FAILED, "line %u of %s refers to '%s' without spelling it out",
                              span_position(place).line, path_file_name(place.source->path), symbol->name);
    }
    return true;
}

json_t *lsp_prepare_rename(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    renaming plan;
    if (!name)
        return json_null();
    if (!plan_renaming(r, name, &plan))
        return NULL;
    return json_pack("{so so}", "range", lsp_range(name->span), "placeholder", lsp_string(r, plan.old_name));
}

// Takes the new name with or without quotes. NULL if no chart can hold it.
static const char *read_new_name(request *r)
{
    const json_t *given = json_object_get(r->params, "newName");
    const char *name = json_string_value(given);
    size_t length = json_string_length(given);
    if (length > 2 && name[0] == '"' && name[length - 1] == '"')
        name = arena_copy(r->memory, name + 1, length -= 2);
    if (!name || !length)
        return NULL;
    for (size_t i = 0; i < length; i++) {
        if (name[i] == '"' || (unsigned char)name[i] < ' ')
            return NULL;
    }
    buffer spelling = {.memory = r->memory};
    buffer_add_name(&spelling, name);
    return buffer_text(&spelling);
}

static json_t *describe_edits(const renaming *plan)
{
    request *r = plan->request;
    json_t *changes = json_object();
    for (size_t i = 0; i < plan->found.places.count; i++) {
        span place = plan->found.places.items[i].span;
        const char *uri = lsp_uri_of(r, place.source->path);
        if (!json_object_get(changes, uri))
            json_object_set_new(changes, uri, json_array());
        lsp_append(r, json_object_get(changes, uri), lsp_edit(place, json_string(plan->spelling)));
    }
    return json_pack("{so}", "changes", changes);
}

json_t *lsp_rename(request *r)
{
    const model_reference *name = lsp_reference_at_cursor(r);
    renaming plan;
    if (!name)
        return json_null();
    if (!plan_renaming(r, name, &plan))
        return NULL;
    plan.spelling = read_new_name(r);
    if (!plan.spelling)
        return lsp_refuse(r, RPC_INVALID_PARAMS,
                          "a name cannot be empty, or hold a quote or a control character");
    for (size_t i = 0; i < plan.found.charts.count; i++) {
        const char *path = plan.found.charts.items[i]->files.items[0].path;
        const char *harm = find_harm(&plan, path);
        if (harm)
            return lsp_refuse(r, RPC_REQUEST_FAILED, "renaming would break %s: %s", path_file_name(path),
                              harm);
    }
    return describe_edits(&plan);
}
