// Reads and compiles the chart that a command is given.
#include "cli/cli.h"

#include "analysis/findings.h"
#include "compiler/compilation.h"
#include "table/table.h"

exit_status cli_read_chart(invocation *call, arena *memory, const char *path, file_contents *contents)
{
    if (path_has_extension(path, ".scenario"))
        return cli_usage_error(call, "'%s' is a scenario, not a chart; 'stance test' checks those", path);
    return cli_read_file(call, memory, path, SOURCE_SIZE_LIMIT, contents);
}

exit_status cli_compile_chart(invocation *call, const char *path, bool strip, compilation *compiled)
{
    file_contents text = {0};
    exit_status status = cli_read_chart(call, call->memory, path, &text);
    if (status != STATUS_FINE)
        return status;
    if (table_has_magic(text.bytes, text.size))
        return cli_usage_error(call, "'%s' is a table already; name the chart that it was built from",
                               input_name(path));

    diagnostics problems = {.memory = call->memory};
    compile_options options = {COMPILE_TABLE, cli_file_reader(call), strip};
    compile_bytes(call->memory, input_name(path), text.bytes, text.size, &options, &problems, compiled);
    lint_settle_art_warnings(compiled->model, &(lint_settings){0}, &problems);
    status = cli_report(call, &problems);
    return call->memory->failed ? STATUS_USAGE : status;
}
