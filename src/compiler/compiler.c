// The public face of the compiler: checks options, compiles, and keeps only what the game can ask for.
#include <stance/compiler.h>

#include "compiler/compilation.h"

#include <errno.h>
#include <string.h>

enum { KNOWN_FLAGS = STANCE_COMPILE_STRIP | STANCE_COMPILE_COLOR };

struct stance_compilation {
    arena memory; // holds this struct too
    stance_status status;
    const char *text;
    ARRAY(stance_diagnostic) diagnostics;
    ARRAY(const char *) files;
    const void *table;
    size_t table_size;
};

// What is to be compiled: a file, or else text.
typedef struct request {
    const char *path;
    const void *text;
    size_t size;
    bool is_given;
} request;

// Copies options that may come from an older or a newer header. What this version does not know must be zero.
static bool read_options(const stance_compile_options *given, stance_compile_options *options)
{
    *options = (stance_compile_options){0};
    if (!given)
        return true;
    if (given->size < offsetof(stance_compile_options, allocator) || given->size % sizeof(void *))
        return false;
    for (size_t i = sizeof *options; i < given->size; i++) {
        if (((const char *)given)[i])
            return false;
    }
    memcpy(options, given, given->size < sizeof *options ? given->size : sizeof *options);
    if (options->allocator && !(options->allocator->allocate && options->allocator->release)) {
        options->allocator = NULL;
        return false;
    }
    return !(options->flags & ~(uint32_t)KNOWN_FLAGS);
}

static arena arena_for(const stance_allocator *given)
{
    return given ? (arena){.allocator = {given->allocate, given->release, given->context}} : (arena){0};
}

static int read_through_game(void *context, arena *memory, const char *path, size_t limit,
                             file_contents *contents)
{
    const stance_compile_options *options = context;
    const void *bytes = NULL;
    size_t size = 0;
    if (!options->read(path, &bytes, &size, options->context) || (!bytes && size))
        return ENOENT;
    if (size > limit)
        return EFBIG;
    *contents = (file_contents){arena_copy(memory, bytes, size), size};
    return contents->bytes ? 0 : ENOMEM;
}

static void keep_diagnostics(stance_compilation *kept, const diagnostics *problems, bool colour)
{
    arena *memory = &kept->memory;
    buffer text = {.memory = memory};
    diagnostics_render_text(&text, problems, colour);
    kept->text = buffer_text(&text);
    for (size_t i = 0; i < problems->count; i++) {
        const diagnostic *item = problems->items[i];
        position end =
            item->place.source ? source_position(item->place.source, item->place.end) : item->position;
        stance_diagnostic copy = {
            .file = arena_string(memory, item->path),
            .code = diagnostic_code_text(item->code),
            .message = arena_string(memory, item->message),
            .help = item->help ? arena_string(memory, item->help) : "",
            .severity = item->severity == SEVERITY_ERROR ? STANCE_SEVERITY_ERROR : STANCE_SEVERITY_WARNING,
            .line = item->position.line,
            .column = item->position.column,
            .end_line = end.line,
            .end_column = end.column,
        };
        ARRAY_APPEND(memory, &kept->diagnostics, copy);
    }
}

static void compile_into(stance_compilation *kept, request wanted, stance_compile_options *options)
{
    arena work = arena_for(options->allocator);
    diagnostics problems = {.memory = &work};
    compile_options how = {COMPILE_BYTES, .strip = options->flags & STANCE_COMPILE_STRIP};
    if (options->read)
        how.reader = (file_reader){.read = read_through_game, .context = options};
    else if (wanted.path)
        how.reader = file_system_reader();

    const char *path = wanted.path ? wanted.path : options->name ? options->name : "memory.chart";
    compilation made;
    bool is_sound = wanted.path
                        ? compile_path(&work, path, &how, &problems, &made)
                        : compile_bytes(&work, path, wanted.text, wanted.size, &how, &problems, &made);
    arena *memory = &kept->memory;
    kept->status = is_sound ? STANCE_OK : STANCE_ERROR_CHART;
    memory->failed |= work.failed;
    if (!memory->failed)
        keep_diagnostics(kept, &problems, options->flags & STANCE_COMPILE_COLOR);
    ARRAY_APPEND(memory, &kept->files, arena_string(memory, path));
    for (size_t i = 1; made.model && i < made.model->files.count; i++)
        ARRAY_APPEND(memory, &kept->files, arena_string(memory, made.model->files.items[i].path));
    kept->table = is_sound ? arena_copy(memory, made.bytes, made.size) : NULL;
    kept->table_size = made.size;
    arena_free(&work);
}

static stance_chart *load(stance_compilation *kept, const stance_allocator *from)
{
    stance_chart_options options = {.size = sizeof options, .allocator = from};
    stance_error error = {0};
    stance_chart *chart = stance_chart_load(kept->table, kept->table_size, &options, &error);
    if (chart)
        return chart;
    kept->memory.failed = error.status == STANCE_ERROR_MEMORY;
    kept->status = STANCE_ERROR_CHART;
    kept->text = arena_format(&kept->memory, "%s%s: error: the table cannot be loaded: %s\n", kept->text,
                              kept->files.items[0], error.message);
    kept->table = NULL;
    kept->table_size = 0;
    return NULL;
}

static stance_chart *compile(request wanted, const stance_compile_options *given, stance_compilation **result)
{
    stance_compile_options options;
    bool is_valid = read_options(given, &options) && wanted.is_given;
    arena memory = arena_for(options.allocator);
    stance_compilation *kept = ARENA_NEW(&memory, stance_compilation);
    if (kept) {
        *kept = (stance_compilation){memory, STANCE_ERROR_ARGUMENT,
                                     .text = "error: the compiler was given a wrong argument\n"};
        if (is_valid)
            compile_into(kept, wanted, &options);
    }
    stance_chart *chart =
        kept && !kept->memory.failed && kept->status == STANCE_OK ? load(kept, options.allocator) : NULL;
    if (kept && (kept->memory.failed || !result)) {
        stance_compilation_destroy(kept);
        kept = NULL;
    }
    if (result)
        *result = kept;
    return chart;
}

stance_chart *stance_compile_file(const char *path, const stance_compile_options *options,
                                  stance_compilation **result)
{
    return compile((request){.path = path, .is_given = path != NULL}, options, result);
}

stance_chart *stance_compile_memory(const void *text, size_t size, const stance_compile_options *options,
                                    stance_compilation **result)
{
    return compile((request){.text = text ? text : "", .size = size, .is_given = text || !size}, options,
                   result);
}

void stance_compilation_destroy(stance_compilation *result)
{
    if (!result)
        return;
    arena memory = result->memory;
    arena_free(&memory);
}

stance_status stance_compilation_status(const stance_compilation *result)
{
    return result ? result->status : STANCE_ERROR_MEMORY;
}

const char *stance_compilation_text(const stance_compilation *result)
{
    return result ? result->text : "error: there is not enough memory to compile\n";
}

size_t stance_compilation_diagnostics(const stance_compilation *result, stance_diagnostic *items,
                                      size_t capacity, size_t diagnostic_size)
{
    size_t count = result ? result->diagnostics.count : 0;
    for (size_t i = 0; items && i < count && i < capacity; i++) {
        char *slot = (char *)items + i * diagnostic_size;
        memset(slot, 0, diagnostic_size);
        memcpy(slot, &result->diagnostics.items[i],
               diagnostic_size < sizeof *items ? diagnostic_size : sizeof *items);
    }
    return count;
}

const void *stance_compilation_table(const stance_compilation *result, size_t *size)
{
    if (size)
        *size = result ? result->table_size : 0;
    return result ? result->table : NULL;
}

const char *stance_compilation_file(const stance_compilation *result, size_t index)
{
    return result && index < result->files.count ? result->files.items[index] : NULL;
}
