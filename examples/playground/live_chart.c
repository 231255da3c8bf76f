// Watches a chart's files, and reloads its group when they change.
#include "live_chart.h"

#include <dirent.h>
#include <stdio.h>

static uint64_t hash_byte(uint64_t hash, int byte)
{
    return (hash ^ (uint64_t)byte) * UINT64_C(0x100000001B3);
}

// A folder is watched for the `*` of a `clips from`, so only its names matter.
static uint64_t hash_folder(uint64_t hash, DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));) {
        for (const char *name = entry->d_name; *name; name++)
            hash = hash_byte(hash, *name);
    }
    closedir(folder);
    return hash;
}

// The bytes are read because a time stamp can miss two saves in quick succession.
static uint64_t hash_file(uint64_t hash, const char *path)
{
    DIR *folder = opendir(path);
    if (folder)
        return hash_folder(hash, folder);
    FILE *file = fopen(path, "rb");
    if (!file)
        return hash;
    hash++;
    for (int byte; (byte = getc(file)) != EOF;)
        hash = hash_byte(hash, byte);
    fclose(file);
    return hash;
}

static uint64_t fingerprint_of(const live_chart *live)
{
    uint64_t hash = hash_file(1, live->path);
    for (size_t i = 1; stance_compilation_file(live->compilation, i); i++)
        hash = hash_file(hash, stance_compilation_file(live->compilation, i));
    return hash;
}

static stance_status populate(live_chart *live, const stance_chart *chart, uint32_t instance_count)
{
    stance_group_options options = {.size = sizeof options,
                                    .capacity = instance_count,
                                    .reports = STANCE_REPORTS(STANCE_REPORT_EMIT) |
                                               STANCE_REPORTS(STANCE_REPORT_OPEN)};
    live->group = stance_group_create(chart, &options, NULL);
    for (uint32_t i = 0; i < instance_count; i++)
        stance_spawn(live->group, NULL);
    return live->group ? STANCE_OK : STANCE_ERROR_MEMORY;
}

stance_status live_chart_adopt(live_chart *live, stance_chart *chart, uint32_t instance_count)
{
    stance_status status =
        live->group ? stance_group_reload(live->group, chart) : populate(live, chart, instance_count);
    stance_chart_destroy(status ? chart : live->chart);
    live->chart = status ? live->chart : chart;
    live->errors = status ? stance_status_message(status) : NULL;
    return status;
}

bool live_chart_refresh(live_chart *live, uint32_t instance_count)
{
    uint64_t fingerprint = fingerprint_of(live);
    if (fingerprint == live->fingerprint)
        return false;
    live->fingerprint = fingerprint;
    stance_compilation_destroy(live->compilation);
    stance_chart *chart = stance_compile_file(live->path, NULL, &live->compilation);
    if (!chart) {
        live->errors = stance_compilation_text(live->compilation);
        return false;
    }
    return live_chart_adopt(live, chart, instance_count) == STANCE_OK;
}

void live_chart_close(live_chart *live)
{
    stance_group_destroy(live->group);
    stance_chart_destroy(live->chart);
    stance_compilation_destroy(live->compilation);
}
