// What every command is given: its arguments, its input files, and safe ways to print and to write.
//
// A command is a file that defines `const command NAME_command`, and a line in command_list.h.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/array.h"
#include "base/diagnostics.h"
#include "base/file.h"

typedef enum exit_status {
    STATUS_FINE,
    STATUS_FAULT,     // the chart, scenario or check is at fault
    STATUS_USAGE,     // wrong usage, or a file that cannot be read or written
    STATUS_UNDECIDED, // `verify` could not decide
} exit_status;

typedef struct option {
    const char *name;  // "--output"
    const char *alias; // "-o", or NULL
    const char *value; // NULL for a flag; "FILE"; or the only words allowed, as "text|json"
    const char *help;
} option;

typedef struct invocation invocation;

#define ANY_NUMBER SIZE_MAX

typedef struct command {
    const char *name;
    const char *operands; // for the usage line: "CHART SCENARIO", "PATH..." or NULL
    size_t fewest_operands, most_operands;
    const char *summary;     // a phrase for the list of commands
    const char *description; // lines of at most 80 columns for `--help`
    const option *options;   // ended by `{0}`, or NULL
    exit_status (*run)(invocation *call);
} command;

#define COMMAND(name) extern const command name##_command;
#include "cli/command_list.h"
#undef COMMAND

// One run of a command. If `memory` has failed or standard output is broken when the command returns, that
// is reported for it, with STATUS_USAGE.
struct invocation {
    const command *command;
    arena *memory;
    ARRAY(const char *) operands;
    const char **option_values; // one for each of the command's options
    name_map inputs;            // the files read so far, by file_identity
    bool standard_input_taken;
    int print_error; // the errno of the first failure to print
};

static inline exit_status worse_status(exit_status a, exit_status b)
{
    return a > b ? a : b;
}

// Frees an arena that served one file of many, and passes a lack of memory on to the call.
static inline void cli_free_arena(invocation *call, arena *memory)
{
    call->memory->failed |= memory->failed;
    arena_free(memory);
}

// arguments.c

// Fills in the operands and options. Returns false if the command is not to run, with the status to end in.
bool cli_parse_arguments(invocation *call, char **words, exit_status *status);

// The value of the option with this long name, or NULL if it was not given.
const char *cli_option(const invocation *call, const char *name);
bool cli_flag(const invocation *call, const char *name);

// Reads an option as a whole number, leaving `number` alone if it was not given. Returns false after
// reporting a usage error.
bool cli_number_option(invocation *call, const char *name, int64_t least, int64_t most, int64_t *number);

// print.c

// Each prints to standard output, and returns false once that is broken, when there is no point in going on.
bool cli_print(invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool cli_print_bytes(invocation *call, const void *bytes, size_t size);

const char *cli_usage_line(invocation *call);

// Each prints "stance: MESSAGE" to standard error and returns STATUS_USAGE. The second adds the usage line.
exit_status cli_fail(invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);
exit_status cli_usage_error(invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);

// Sorts diagnostics and prints them to standard error. Returns STATUS_FAULT if any is an error.
exit_status cli_report(invocation *call, diagnostics *list);

// Whether the stream is a terminal on which colour is wanted.
bool cli_wants_colour(FILE *stream);

// input.c

bool path_is_standard_stream(const char *path);

// How messages name an input: `-` becomes "<stdin>".
const char *input_name(const char *path);

// A text that is equal for all paths to one file, or NULL if there is no such file.
const char *file_identity(arena *memory, const char *path);

// Each reads a file named on the command line, or standard input for `-`, into `memory`, and reports a
// failure: STATUS_USAGE if the file is unreadable, STATUS_FAULT if it is past the limit or, for a source, not
// UTF-8.
exit_status cli_read_file(invocation *call, arena *memory, const char *path, size_t limit,
                          file_contents *contents);
exit_status cli_read_source(invocation *call, arena *memory, const char *path, source **text);

// The reader for imports and art files. Like the two above, it protects what it reads from cli_write_files.
file_reader cli_file_reader(invocation *call);
bool cli_is_input(invocation *call, const char *path);

// compile.c

struct compilation;

// The same as cli_read_file, for a chart's text. A scenario is refused, rather than told off line by line.
exit_status cli_read_chart(invocation *call, arena *memory, const char *path, file_contents *contents);

// Reads and compiles a chart, and reports its faults. With STATUS_FINE there is a model and a table.
exit_status cli_compile_chart(invocation *call, const char *path, bool strip, struct compilation *compiled);

// search.c

// Lists the operands in order, each folder replaced by the files under it that have the extension, sorted.
// Hidden entries and node_modules are passed over, and no file is listed twice. What is unreadable is
// reported with STATUS_USAGE, and the rest is still listed. So is finding no file at all.
exit_status cli_find_files(invocation *call, const char *extension, path_list *found);

// sources.c

typedef enum source_kind { SOURCE_NONE, SOURCE_CHART, SOURCE_SCENARIO, SOURCE_ART } source_kind;

// What kind of source an existing file is, by either of its paths or else by its content.
source_kind cli_source_kind(invocation *call, const char *path, const char *real_path);

// view.c

// Written by src/web/bundle.mjs. They are empty in a build without the tools for that, which this reports.
extern const unsigned char viewer_page[], viewer_model_script[];
exit_status cli_check_viewer(invocation *call);

// output.c

typedef struct output_file {
    const char *path; // `-` is standard output; NULL skips this one
    const void *bytes;
    size_t size;
    bool replaces_input; // lifts the refusal to overwrite a source, or a file that the command has read
    bool is_scenario;    // lifts it for a scenario that the command has not read
} output_file;

// Reports now what cli_write_files would refuse, for a command that first has much else to do.
exit_status cli_check_output(invocation *call, const output_file *file);

// Writes every file whole, or reports why not and leaves them all as they were. A file that is replaced
// keeps its permissions, and links to it stay links. Writes nothing if the call's arena has failed.
exit_status cli_write_files(invocation *call, const output_file *files, size_t count);
exit_status cli_write_file(invocation *call, const char *path, const void *bytes, size_t size);

#endif
