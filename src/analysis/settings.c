// Finds and reads `.stance.yaml`.
#include "analysis/settings.h"

#include "base/text_file.h"
#include "clips/yaml_tree.h"

#include <errno.h>
#include <string.h>

static const struct {
    const char *word;
    lint_level level;
} level_words[] = {{"off", LINT_OFF},
                   {"warning", LINT_WARNING},
                   {"error", LINT_ERROR},
                   {"warn", LINT_WARNING},
                   {"false", LINT_OFF}}; // what a YAML 1.1 tool turns `off` into

static void read_rule(const yaml_tree *entry, lint_settings *settings, diagnostics *problems)
{
    diagnostic_code code;
    if (!lint_resolve_rule(entry->key->text, entry->key->place, SEVERITY_ERROR, &code, problems))
        return;
    for (size_t i = 0; i < COUNT_OF(level_words); i++) {
        if (strcmp(entry->text, level_words[i].word) == 0) {
            settings->levels[lint_setting_of(code)] = level_words[i].level;
            return;
        }
    }
    span place = entry->kind == YAML_TREE_NOTHING ? entry->key->place : entry->place;
    diagnostics_error(problems, CODE_SETTINGS, place, "the rule '%s' must be `off`, `warning` or `error`",
                      entry->key->text);
}

static bool is_map(const yaml_tree *node, const char *what, diagnostics *problems)
{
    if (node && node->kind != YAML_TREE_MAP && node->kind != YAML_TREE_NOTHING) {
        diagnostic *error = diagnostics_error(problems, CODE_SETTINGS, node->place, "%s must be a map", what);
        diagnostic_help(problems, error, "write it as in `rules: {unused: off}`");
    }
    return node && node->kind == YAML_TREE_MAP;
}

lint_settings lint_read_settings(const source *file, diagnostics *problems)
{
    static const char *const keys[] = {"rules", NULL};
    lint_settings settings = {0};
    const yaml_tree *root = yaml_tree_read(problems->memory, file, CODE_SETTINGS, problems);
    if (!is_map(root, "the settings", problems))
        return settings;
    yaml_tree_check_keys(root, keys, CODE_SETTINGS, problems);
    const yaml_tree *rules = yaml_tree_find(root, "rules");
    if (is_map(rules, "`rules`", problems))
        for (const yaml_tree *entry = rules->first; entry; entry = entry->next)
            read_rule(entry, &settings, problems);
    return settings;
}

// The file's folder with a slash at its end: from the root, if the reader can tell.
static const char *folder_of(arena *memory, const char *path, file_reader reader)
{
    const char *written = arena_format(memory, "%.*s", (int)(path_file_name(path) - path), path);
    const char *whole =
        written && reader.identify ? reader.identify(reader.context, memory, *written ? written : ".") : NULL;
    return whole && path_root_length(whole) ? path_in_folder(memory, whole, "") : written;
}

// Returns false if there is no such file.
static bool load(const char *path, file_reader reader, lint_settings *settings, diagnostics *problems)
{
    file_contents contents;
    int error = reader.read(reader.context, problems->memory, path, SOURCE_SIZE_LIMIT, &contents);
    if (error == ENOENT || error == ENOTDIR)
        return false;
    if (error) {
        diagnostics_file_error(problems, CODE_UNREADABLE_FILE, path, 0, 0, "cannot read the settings: %s",
                               file_error_text(error));
        return true;
    }
    const source *text = text_file_open(problems->memory, path, contents.bytes, contents.size, problems);
    if (text)
        *settings = lint_read_settings(text, problems);
    return true;
}

lint_settings lint_find_settings(const model *chart, file_reader reader, diagnostics *problems)
{
    lint_settings settings = {0};
    const char *folder = chart && chart->files.count && reader.read
                             ? folder_of(problems->memory, chart->files.items[0].path, reader)
                             : NULL;
    for (size_t length = folder ? strlen(folder) + 1 : 0; length-- > 0;) {
        if (length < path_root_length(folder) || (length && folder[length - 1] != '/'))
            continue;
        const char *path = arena_format(problems->memory, "%.*s" LINT_SETTINGS_NAME, (int)length, folder);
        if (!path || load(path, reader, &settings, problems))
            break;
    }
    return settings;
}
