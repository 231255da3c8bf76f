// Watches each chart's files, and keeps the versions that were built from them.
#include "debugger/debugger.h"

#include "diagram/diagram.h"
#include "system/files.h"

#include <stdlib.h>

// The stamp is taken before the file is read, so a save in between is seen. A file that is missing counts
// too.
static void note_file(watched_chart *chart, const char *path)
{
    path = *path ? path : ".";
    for (size_t i = 0; i < chart->files.count; i++)
        if (strcmp(chart->files.items[i].path, path) == 0)
            return;
    watched_file file = {arena_string(&chart->memory, path), system_stamp(path)};
    if (file.path)
        ARRAY_APPEND(&chart->memory, &chart->files, file);
}

static int read_and_watch(void *context, arena *memory, const char *path, size_t limit,
                          file_contents *contents)
{
    note_file(context, path);
    return file_system_reader().read(NULL, memory, path, limit, contents);
}

static int list_and_watch(void *context, arena *memory, const char *folder, path_list *names)
{
    note_file(context, folder);
    return file_system_reader().list(NULL, memory, folder, names);
}

static void free_version(built_version *version)
{
    arena_free(&version->memory);
    free(version);
}

static bool has_table(const built_version *version, uint32_t checksum)
{
    return version->checksums[0] == checksum || version->checksums[1] == checksum;
}

static bool is_run_by_a_game(const debugger *d, const built_version *version)
{
    for (const game_connection *each = d->games; each < d->games + GAME_LIMIT; each++)
        for (size_t i = 0; i < each->groups.count; i++)
            if (has_table(version, each->groups.items[i].checksum))
                return true;
    return false;
}

// Many versions may have one table, if only their art or their comments differ.
static void drop_old_versions(debugger *d, watched_chart *chart)
{
    built_version **link = &chart->latest;
    for (size_t kept = 0; *link; kept++) {
        built_version *version = *link;
        if (kept < KEPT_VERSIONS ||
            (is_run_by_a_game(d, version) &&
             chart_find(d, version->name, version->checksums[0]).version == version)) {
            link = &version->older;
        } else {
            *link = version->older;
            free_version(version);
        }
    }
}

static uint32_t checksum_of(const compilation *compiled)
{
    uint32_t checksum = 0;
    if (compiled->bytes)
        memcpy(&checksum, compiled->bytes + SEAL_SIZE - sizeof checksum, sizeof checksum);
    return checksum;
}

// NULL if memory has run out.
static built_version *make_version(debugger *d, arena *scratch, const char *path, const compilation *compiled,
                                   file_reader files)
{
    built_version *version = calloc(1, sizeof *version);
    if (!version)
        return NULL;
    compilation stripped;
    compile_path(scratch, path, &(compile_options){COMPILE_TABLE, files, true},
                 &(diagnostics){.memory = scratch}, &stripped);
    version->checksums[0] = checksum_of(compiled);
    version->checksums[1] = checksum_of(&stripped);
    version->name = arena_string(&version->memory, compiled->model->states.items[MODEL_ROOT].name);
    buffer description = {.memory = scratch};
    const char *trouble = diagram_describe(&description, &(chart_version){.compiled = *compiled}, files);
    if (trouble)
        debugger_tell(d, "%s: the page %s", path, trouble);
    version->table.memory = version->description.memory = &version->memory;
    buffer_add_bytes(&version->table, compiled->bytes, compiled->size);
    buffer_add_bytes(&version->description, description.bytes, description.length);
    if (!version->memory.failed && !scratch->failed)
        return version;
    free_version(version);
    return NULL;
}

// A save that changes nothing makes no new version.
static bool add_version(debugger *d, watched_chart *chart, built_version *version)
{
    if (chart->latest && strcmp(version->description.bytes, chart->latest->description.bytes) == 0) {
        free_version(version);
        return false;
    }
    version->number = ++d->last_version;
    version->older = chart->latest;
    chart->latest = version;
    drop_old_versions(d, chart);
    return true;
}

static void add_problems(buffer *out, const diagnostics *problems)
{
    enum { SHOWN_LIMIT = 200 };
    size_t count = problems->count < SHOWN_LIMIT ? problems->count : SHOWN_LIMIT;
    buffer_add(out, ",\"problems\":[");
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, i ? "," : "");
        diagnostic_render_json(out, problems->items[i]);
    }
    buffer_add(out, "],\"files\":{");
    const source *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const source *text = problems->items[i]->place.source;
        if (!text || text == last)
            continue;
        buffer_add(out, last ? "," : "");
        buffer_add_json(out, text->path);
        buffer_add(out, ":");
        buffer_add_json(out, text->text);
        last = text;
    }
    buffer_add(out, "}");
}

static void make_event(const debugger *d, watched_chart *chart, const diagnostics *problems)
{
    buffer *out = &chart->event;
    *out = (buffer){.memory = &chart->memory};
    buffer_format(out, "{\"kind\":\"chart\",\"chart\":%d,\"path\":", (int)(chart - d->charts));
    buffer_add_json(out, chart->path);
    if (chart->latest)
        buffer_format(out, ",\"version\":%u", (unsigned)chart->latest->number);
    else
        buffer_add(out, ",\"version\":null");
    add_problems(out, problems);
    buffer_add(out, "}");
}

void chart_build(debugger *d, watched_chart *chart)
{
    arena_free(&chart->memory);
    *chart = (watched_chart){.path = chart->path, .latest = chart->latest};
    arena scratch = {0};
    diagnostics problems = {.memory = &scratch};
    file_reader files = {read_and_watch, chart, file_system_reader().identify, list_and_watch, false};
    compilation compiled;
    bool is_sound = compile_path(&scratch, chart->path, &(compile_options){COMPILE_TABLE, files, false},
                                 &problems, &compiled);
    built_version *version = is_sound ? make_version(d, &scratch, chart->path, &compiled, files) : NULL;
    if (d->tell_problems)
        d->tell_problems(&problems);
    if (scratch.failed || (is_sound && !version))
        debugger_tell(d, "%s: out of memory", chart->path);
    else if (chart->latest)
        debugger_tell(d, is_sound ? "%s: built again" : "%s has errors; its last good version runs on",
                      chart->path);
    bool is_new = version && add_version(d, chart, version);
    make_event(d, chart, &problems);
    tell_pages(d, &chart->event);
    // This may be the version that a game runs.
    for (size_t i = 0; i < GAME_LIMIT && is_new; i++)
        if (d->games[i].needs_states)
            game_ask(&d->games[i], WIRE_RESTATE, true);
    arena_free(&scratch);
}

// An editor may save in several steps, between which the file is empty or gone.
void chart_look(debugger *d, watched_chart *chart, bool at_once)
{
    uint64_t all = 0;
    bool differs = false;
    for (size_t i = 0; i < chart->files.count; i++) {
        uint64_t stamp = system_stamp(chart->files.items[i].path);
        differs |= stamp != chart->files.items[i].stamp;
        all = system_mix_stamp(all, stamp);
    }
    if (differs && (at_once || all == chart->unsettled))
        chart_build(d, chart);
    else
        chart->unsettled = all;
}

void chart_free(watched_chart *chart)
{
    for (built_version *version = chart->latest, *older; version; version = older) {
        older = version->older;
        free_version(version);
    }
    arena_free(&chart->memory);
}

chart_match chart_find(debugger *d, const char *name, uint32_t checksum)
{
    chart_match by_name = {0};
    for (watched_chart *chart = d->charts; chart < d->charts + d->chart_count; chart++) {
        for (built_version *version = chart->latest; version; version = version->older) {
            if (has_table(version, checksum))
                return (chart_match){chart, version};
            if (!by_name.chart && strcmp(version->name, name) == 0)
                by_name.chart = chart;
        }
    }
    return by_name;
}

const built_version *chart_find_version(const debugger *d, uint64_t number)
{
    for (size_t i = 0; i < d->chart_count; i++)
        for (const built_version *version = d->charts[i].latest; version; version = version->older)
            if (version->number == number)
                return version;
    return NULL;
}
