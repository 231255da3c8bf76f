// Runs the stages in order: open the text, check it, emit the table and encode it.
#include "compiler/compilation.h"

#include "base/text_file.h"
#include "emit/emit.h"
#include "table/table.h"

#include <errno.h>

static void report_too_large(diagnostics *problems, const char *path)
{
    diagnostics_file_error(problems, CODE_LIMIT, path, 0, 0, "the file is too large: the limit is %d MiB",
                           SOURCE_SIZE_LIMIT >> 20);
}

static void *allocate_in_arena(void *memory, size_t size)
{
    return arena_allocate(memory, size);
}

// Reading the bytes back means that nothing is ever written which the runtime would refuse.
static bool read_back(arena *memory, diagnostics *problems, compilation *result)
{
    table *decoded = ARENA_NEW(memory, table);
    if (!decoded)
        return false;
    stance_error error = table_decode(decoded, result->bytes, result->size, allocate_in_arena, memory, NULL);
    if (error.status)
        diagnostics_error(problems, CODE_LIMIT, result->model->states.items[MODEL_ROOT].span,
                          "the chart does not fit in a table: %s", error.message);
    result->table = error.status ? NULL : decoded;
    return !error.status;
}

static bool make_bytes(arena *memory, bool strip, diagnostics *problems, compilation *result)
{
    arena scratch = arena_like(memory);
    const table *emitted = emit_table(&scratch, result->model, strip, NULL, problems);
    size_t size = emitted ? table_encode(emitted, NULL) : 0;
    uint8_t *bytes = emitted ? arena_allocate(memory, size) : NULL;
    if (bytes)
        table_encode(emitted, bytes);
    arena_close(&scratch, memory);
    result->bytes = bytes;
    result->size = size;
    return bytes != NULL;
}

static bool check_and_emit(arena *memory, const compile_options *options, diagnostics *problems,
                           compilation *result)
{
    bool is_for_running = options->goal == COMPILE_TABLE || options->goal == COMPILE_BYTES;
    model_options checking = {options->reader, .needs_chart = is_for_running,
                              .skips_references = is_for_running};
    result->model = result->source ? model_check(memory, result->source, &checking, problems) : NULL;
    if (!result->model || result->model->has_errors)
        return false;
    if (options->goal == COMPILE_MODEL || !result->model->states.count)
        return true;
    if (make_bytes(memory, options->strip, problems, result) &&
        (options->goal == COMPILE_BYTES || read_back(memory, problems, result)))
        return true;
    *result = (compilation){result->source, result->model, .table = NULL};
    return false;
}

bool compile_bytes(arena *memory, const char *path, const void *bytes, size_t size,
                   const compile_options *options, diagnostics *problems, compilation *result)
{
    *result = (compilation){0};
    if (size > SOURCE_SIZE_LIMIT) {
        report_too_large(problems, path);
        return false;
    }
    if (table_has_magic(bytes, size)) {
        diagnostic *error = diagnostics_file_error(problems, CODE_SYNTAX, path, 0, 0,
                                                   "this is a compiled table, not a chart");
        diagnostic_help(problems, error, "name the `.chart` that it was built from");
        return false;
    }
    result->source = text_file_open(memory, path, bytes, size, problems);
    bool is_sound = check_and_emit(memory, options, problems, result);
    diagnostics_sort(problems);
    memory->failed |= problems->memory->failed;
    if (memory->failed)
        *result = (compilation){0};
    return is_sound && !memory->failed;
}

bool compile_path(arena *memory, const char *path, const compile_options *options, diagnostics *problems,
                  compilation *result)
{
    const file_reader *reader = &options->reader;
    file_contents contents = {0};
    int failure =
        reader->read ? reader->read(reader->context, memory, path, SOURCE_SIZE_LIMIT, &contents) : ENOENT;
    if (!failure)
        return compile_bytes(memory, path, contents.bytes, contents.size, options, problems, result);
    *result = (compilation){0};
    if (failure == EFBIG)
        report_too_large(problems, path);
    else
        diagnostics_file_error(problems, CODE_UNREADABLE_FILE, path, 0, 0, "cannot read the file: %s",
                               file_error_text(failure));
    return false;
}
