// Reads the main file, its imports and its art files, each once, into one list of statements.
#include "model/checker.h"

#include "base/text_file.h"
#include "syntax/parse.h"

#include <errno.h>

// A file could be named both ways by mistake, and each way has its own error.
enum { SEEN_AS_CHART, SEEN_AS_ART };

typedef struct loader {
    checker *check;
    const file_reader *reader;
    name_map seen;
} loader;

// Says whether this is the first time that a path leads to its file.
static bool mark_seen(loader *files, uint32_t how, const char *path)
{
    arena *memory = files->check->memory;
    if (!path || name_map_find(&files->seen, how, path) != NAME_MISSING)
        return false;
    const file_reader *reader = files->reader;
    const char *identity = reader->identify ? reader->identify(reader->context, memory, path) : NULL;
    bool is_new = !identity || name_map_find(&files->seen, how, identity) == NAME_MISSING;
    if (identity)
        name_map_set(memory, &files->seen, how, identity, 0);
    return name_map_set(memory, &files->seen, how, path, 0) && is_new;
}

// The contents live in `holder`.
static bool read_named(loader *files, const syntax_name *written, const char *path, size_t limit,
                       arena *holder, file_contents *contents)
{
    checker *check = files->check;
    if (!checker_has_room(check, check->chart->files.count, "files", written->span))
        return false;
    if (!files->reader->read) {
        diagnostic *error =
            checker_error(check, CODE_UNREADABLE_FILE, written->span, "cannot read '%s'", written->text);
        diagnostic_help(check->problems, error,
                        "a chart that is compiled from memory reads files only through a reader");
        return false;
    }
    int failure = files->reader->read(files->reader->context, holder, path, limit, contents);
    check->memory->failed |= holder->failed;
    if (failure == EFBIG) {
        checker_error(check, CODE_LIMIT, written->span, "'%s' is too large: the limit is %zu MiB",
                      written->text, limit >> 20);
    } else if (failure) {
        diagnostic *error = checker_error(check, CODE_UNREADABLE_FILE, written->span, "cannot read '%s': %s",
                                          written->text, file_error_text(failure));
        diagnostic_help(check->problems, error, "the path is relative to this file, so it means '%s'", path);
    }
    return !failure;
}

// The file that a statement of `from` names.
static model_file locate(const loader *files, const model_file *from, const syntax_name *written)
{
    arena *memory = files->check->memory;
    const char *relative_path = path_resolve(memory, from->relative_path, written->text);
    return (model_file){file_locate(*files->reader, memory, from->path, written->text), relative_path, NULL,
                        written->span};
}

static const art_clips *import_art(loader *files, const model_file *from, const syntax_name *written)
{
    checker *check = files->check;
    model_file file = locate(files, from, written);
    const char *path = file.path;
    if (!mark_seen(files, SEEN_AS_ART, path))
        return NULL;
    art_clips *clips = ARENA_NEW(check->memory, art_clips);
    file_contents contents;
    arena holder = arena_like(check->memory);
    if (clips && read_named(files, written, path, ART_SIZE_LIMIT, &holder, &contents)) {
        ARRAY_APPEND(check->memory, &check->building->files, file);
        art_request request = {path, contents.bytes, contents.size, .holder = &holder};
        bool is_read = art_read(check->memory, &request, check->problems, clips);
        if (is_read && clips->count)
            return clips;
        if (is_read)
            checker_error(check, CODE_BAD_CLIP, written->span, "'%s' has no clips", written->text);
    }
    arena_free(&holder);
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
    bool is_read = read_named(files, written, path, SOURCE_SIZE_LIMIT, check->memory, &contents);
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
            found.art = import_art(files, &file, next->names);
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
