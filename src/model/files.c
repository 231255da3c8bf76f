// Reads the main file, its imports and its art files, each once, into one list of statements.
#include "model/checker.h"

#include "base/pattern.h"
#include "base/text_file.h"
#include "syntax/parse.h"

#include <errno.h>
#include <string.h>

// A file could be named both ways by mistake, and each way has its own error.
enum { SEEN_AS_CHART, SEEN_AS_ART, SEEN_AS_DEPENDENCY };

typedef struct loader {
    checker *check;
    const file_reader *reader;
    name_map seen;             // to where `roots` has the file's entry, if it is art
    ARRAY(const char *) roots; // the `root` with which each art file was imported, or ""
} loader;

// Gives a file a number, unless an earlier path has led to it. Returns the number that it then has.
static uint32_t number_once(loader *files, uint32_t how, const char *path, uint32_t number)
{
    arena *memory = files->check->memory;
    uint32_t known = name_map_find(&files->seen, how, path);
    if (known != NAME_MISSING)
        return known;
    const file_reader *reader = files->reader;
    const char *identity = reader->identify ? reader->identify(reader->context, memory, path) : NULL;
    known = identity ? name_map_find(&files->seen, how, identity) : NAME_MISSING;
    number = known == NAME_MISSING ? number : known;
    if (identity)
        name_map_set(memory, &files->seen, how, identity, number);
    name_map_set(memory, &files->seen, how, path, number);
    return number;
}

// Says whether this is the first time that a path leads to its file.
static bool mark_seen(loader *files, uint32_t how, const char *path)
{
    uint32_t unused = (uint32_t)files->seen.count;
    return path && number_once(files, how, path, unused) == unused && !files->check->memory->failed;
}

// The contents live in `holder`. Returns 0 or an errno value, which it has reported unless it is `harmless`.
static int read_named(loader *files, const syntax_name *written, const char *path, size_t limit, int harmless,
                      arena *holder, file_contents *contents)
{
    checker *check = files->check;
    if (!checker_has_room(check, check->chart->files.count, "files", written->span))
        return EMFILE;
    if (!files->reader->read) {
        diagnostic *error =
            checker_error(check, CODE_UNREADABLE_FILE, written->span, "cannot read '%s'", written->text);
        diagnostic_help(check->problems, error,
                        "a chart that is compiled from memory reads files only through a reader");
        return ENOENT;
    }
    int failure = files->reader->read(files->reader->context, holder, path, limit, contents);
    check->memory->failed |= holder->failed;
    if (failure == EFBIG) {
        checker_error(check, CODE_LIMIT, written->span, "'%s' is too large: the limit is %zu MiB",
                      written->text, limit >> 20);
    } else if (failure && failure != harmless) {
        diagnostic *error = checker_error(check, CODE_UNREADABLE_FILE, written->span, "cannot read '%s': %s",
                                          written->text, file_error_text(failure));
        diagnostic_help(check->problems, error, "the path is relative to this file, so it means '%s'", path);
    }
    return failure;
}

// The file that a statement of `from` names.
static model_file locate(const loader *files, const model_file *from, const syntax_name *written)
{
    arena *memory = files->check->memory;
    const char *relative_path = path_resolve(memory, from->relative_path, written->text);
    return (model_file){file_locate(*files->reader, memory, from->path, written->text), relative_path, NULL,
                        written->span};
}

// Lists files and folders that only builds and watchers need to know of.
static void add_dependencies(loader *files, const path_list *paths, span place)
{
    checker *check = files->check;
    for (size_t i = 0; i < paths->count && !check->memory->failed; i++) {
        const char *path = paths->items[i];
        if (mark_seen(files, SEEN_AS_DEPENDENCY, path) &&
            checker_has_room(check, check->chart->files.count, "files", place))
            ARRAY_APPEND(check->memory, &check->building->files, (model_file){path, path, NULL, place});
    }
}

// One `clips from` statement, as its files are read.
typedef struct art_import {
    const model_file *from;
    const syntax_name *root; // or NULL
    bool is_pattern;
    art_clips *clips;
    size_t file_count;
    bool is_explained; // a lack of clips needs no error, since a file had one or gave its clips before
} art_import;

static bool is_new_art(loader *files, const art_import *import, const syntax_name *written, const char *path)
{
    checker *check = files->check;
    const char *root = import->root ? import->root->text : "";
    uint32_t number = path ? number_once(files, SEEN_AS_ART, path, (uint32_t)files->roots.count) : 0;
    if (check->memory->failed)
        return false;
    if (number >= files->roots.count)
        return ARRAY_APPEND(check->memory, &files->roots, root);
    if (*root && strcmp(root, files->roots.items[number]) != 0)
        checker_error(check, CODE_BAD_CLIP, import->root->span,
                      "'%s' is already imported without this `root`", written->text);
    return false;
}

static void import_art_file(loader *files, art_import *import, const syntax_name *written)
{
    checker *check = files->check;
    model_file file = locate(files, import->from, written);
    if (!is_new_art(files, import, written, file.path)) {
        import->is_explained = true;
        return;
    }
    file_contents contents;
    arena holder = arena_like(check->memory);
    int harmless = import->is_pattern ? EISDIR : 0;
    int failure = read_named(files, written, file.path, ART_SIZE_LIMIT, harmless, &holder, &contents);
    bool is_sound = failure == harmless;
    if (!failure) {
        import->file_count++;
        ARRAY_APPEND(check->memory, &check->building->files, file);
        path_list named = {0};
        art_request request = {file.path,
                               contents.bytes,
                               contents.size,
                               &holder,
                               *files->reader,
                               &named,
                               import->root ? import->root->text : NULL,
                               import->root ? import->root->span : (span){0}};
        art_clips clips;
        is_sound = art_read(check->memory, &request, check->problems, &clips);
        add_dependencies(files, &named, written->span);
        for (size_t i = 0; i < clips.count; i++)
            ARRAY_APPEND(check->memory, import->clips, clips.items[i]);
    }
    arena_free(&holder);
    import->is_explained |= !is_sound;
    check->lost_art |= !is_sound;
}

static void import_matching_art(loader *files, art_import *import, const syntax_name *written)
{
    checker *check = files->check;
    pattern_paths found = {0};
    int failure = files->reader->list ? pattern_find_paths(*files->reader, check->memory, import->from->path,
                                                           written->text, &found)
                                      : ENOSYS;
    add_dependencies(files, &found.folders, written->span);
    if (failure == E2BIG) {
        checker_error(check, CODE_LIMIT, written->span, "'%s' matches too much: the limit is %d paths",
                      written->text, PATTERN_PATH_LIMIT);
    } else if (failure) {
        checker_error(check, CODE_UNREADABLE_FILE, written->span, "cannot look for '%s': %s", written->text,
                      failure == ENOSYS   ? "a reader of files cannot list a folder, so name each file"
                      : failure == ENOENT ? "there is no such folder"
                                          : file_error_text(failure));
    }
    import->is_explained = failure != 0;
    check->lost_art |= failure != 0;
    for (size_t i = 0; !failure && i < found.matches.count && !checker_stopped(check); i++) {
        syntax_name match = *written;
        match.text = found.matches.items[i];
        import_art_file(files, import, &match);
    }
}

static const art_clips *import_art(loader *files, const model_file *from, const syntax_declaration *written)
{
    checker *check = files->check;
    const syntax_name *path = written->names;
    art_import import = {from, written->root, strchr(path->text, '*') != NULL,
                         .clips = ARENA_NEW(check->memory, art_clips)};
    if (!import.clips)
        return NULL;
    if (import.is_pattern)
        import_matching_art(files, &import, path);
    else
        import_art_file(files, &import, path);
    if (import.clips->count || import.is_explained)
        return import.clips;
    if (import.file_count) {
        checker_error(check, CODE_BAD_CLIP, path->span, "'%s' has no clips", path->text);
    } else {
        diagnostic *error =
            checker_error(check, CODE_UNREADABLE_FILE, path->span, "no file matches '%s'", path->text);
        diagnostic_help(check->problems, error, "`*` stands for any text within one name, and case matters");
    }
    check->lost_art = true;
    return NULL;
}

static void add_file(loader *files, model_file file, const source *text, size_t depth);

static void import_chart(loader *files, const model_file *from, const syntax_name *written, size_t depth)
{
    checker *check = files->check;
    model_file file = locate(files, from, written);
    const char *path = file.path;
    if (!mark_seen(files, SEEN_AS_CHART, path) ||
        !checker_within_depth(check, depth, "imports", written->span))
        return;
    file_contents contents;
    bool is_read = read_named(files, written, path, SOURCE_SIZE_LIMIT, 0, check->memory, &contents) == 0;
    const source *text =
        is_read ? text_file_open(check->memory, path, contents.bytes, contents.size, check->problems) : NULL;
    if (text)
        add_file(files, file, text, depth);
    else if (is_read)
        ARRAY_APPEND(check->memory, &check->building->files, file); // so that it is watched for a new save
    check->lost_import |= !text;
}

static void accept_chart(checker *check, const syntax_declaration *chart, span imported_at)
{
    if (imported_at.source) {
        diagnostic *error =
            checker_error(check, CODE_EXTRA_CHART, imported_at, "an imported file cannot have a `chart`");
        diagnostic_help(check->problems, error,
                        "move what the two share to a file of its own, and import that");
        diagnostic_relate(check->problems, error, chart->names->span, "it has one here");
    } else if (check->written_chart) {
        diagnostic *error =
            checker_error(check, CODE_EXTRA_CHART, chart->names->span, "a file has only one `chart`");
        diagnostic_help(check->problems, error, "move '%s' to a file of its own", chart->names->text);
        diagnostic_relate(check->problems, error, check->written_chart->names->span, "the first is here");
    } else {
        check->written_chart = chart;
    }
}

static void add_file(loader *files, model_file file, const source *text, size_t depth)
{
    checker *check = files->check;
    const syntax_file *tree = syntax_parse_file(check->memory, text, check->problems);
    file.tree = tree;
    if (!tree || !ARRAY_APPEND(check->memory, &check->building->files, file))
        return;
    if (tree->has_errors)
        ARRAY_APPEND(check->memory, &check->broken_files, tree);
    for (const syntax_declaration *next = tree->declarations; next && !checker_stopped(check);
         next = next->next) {
        statement found = {.written = next};
        if (next->kind == DECLARATION_IMPORT)
            import_chart(files, &file, next->names, depth + 1);
        else if (next->kind == DECLARATION_CLIPS_FROM)
            found.art = import_art(files, &file, next);
        else if (next->kind == DECLARATION_CHART)
            accept_chart(check, next, file.span);
        ARRAY_APPEND(check->memory, &check->statements, found);
    }
}

void read_files(checker *check, const source *main_file, const file_reader *reader)
{
    loader files = {.check = check, .reader = reader};
    mark_seen(&files, SEEN_AS_CHART, file_locate(*reader, check->memory, "", main_file->path));
    add_file(&files, (model_file){.path = main_file->path, .relative_path = ""}, main_file, 0);
}
