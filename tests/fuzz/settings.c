// Fuzzes the reader of `.stance.yaml`.
#include "base/text_file.h"
#include "fuzz/fuzz.h"
#include "lint/lint.h"

#include <string.h>

static void run_settings(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    diagnostics problems = {.memory = &memory};
    const source *text = text_file_open(&memory, LINT_SETTINGS_NAME, bytes, size, &problems);
    lint_settings settings = text ? lint_read_settings(text, &problems) : (lint_settings){0};
    for (size_t i = 0; i < LINT_RULE_COUNT; i++)
        REQUIRE(settings.levels[i] <= LINT_ERROR);
    require_sound_diagnostics(&problems);
    arena_free(&memory);
}

static void seed_settings(seed_sink sink)
{
    static const char *const seeds[] = {
        "rules:\n  unused: off # quiet\n  dead-transition: error\n  blend-nodes: warning\n",
        "%YAML 1.1\n---\n{rules: {\"unused\": &level 'off', stale-history: *level}}\n...\n",
        "rules:\n  ? unused\n  : !!str >-\n    error\n  layer-conflict: [off]\nrule: ~\n",
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        sink(seeds[i], strlen(seeds[i]));
}

const fuzz_target settings_target = {"settings", run_settings, seed_settings, .mutate = change_text};
