// Prints results to standard output, and errors and diagnostics to standard error.
#include "cli/cli.h"

#include "system/console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool note_printed(invocation *call, bool printed)
{
    if (!printed && !call->print_error)
        call->print_error = errno ? errno : EIO;
    return !call->print_error;
}

bool cli_print(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool printed = vprintf(format, arguments) >= 0;
    va_end(arguments);
    return note_printed(call, printed);
}

bool cli_print_bytes(invocation *call, const void *bytes, size_t size)
{
    return note_printed(call, size == 0 || fwrite(bytes, 1, size, stdout) == size);
}

// Results go out first, so that both streams keep their order when they share a file.
static void print_to_standard_error(invocation *call, const buffer *text)
{
    note_printed(call, fflush(stdout) == 0);
    fwrite(buffer_text(text), 1, text->length, stderr);
}

PRINTF_LIKE(2, 0) static void print_failure(invocation *call, const char *format, va_list arguments)
{
    const char *message = arena_format_list(call->memory, format, arguments);
    if (!message)
        return;
    buffer line = {.memory = call->memory};
    buffer_add(&line, "stance: ");
    buffer_add_printable(&line, message, strlen(message));
    buffer_add_char(&line, '\n');
    print_to_standard_error(call, &line);
}

exit_status cli_fail(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_failure(call, format, arguments);
    va_end(arguments);
    return STATUS_USAGE;
}

const char *cli_usage_line(invocation *call)
{
    const command *chosen = call->command;
    buffer line = {.memory = call->memory};
    buffer_format(&line, "Usage: stance %s [OPTION...]", chosen->name);
    if (chosen->operands)
        buffer_format(&line, " %s", chosen->operands);
    return buffer_text(&line);
}

exit_status cli_usage_error(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_failure(call, format, arguments);
    va_end(arguments);
    if (call->command)
        fprintf(stderr, "%s\n'stance %s --help' tells more.\n", cli_usage_line(call), call->command->name);
    else
        fputs("'stance --help' lists the commands.\n", stderr);
    return STATUS_USAGE;
}

exit_status cli_report(invocation *call, diagnostics *list)
{
    diagnostics_sort(list);
    arena memory = {0};
    buffer text = {.memory = &memory};
    const char *format = cli_option(call, "--format");
    if (format && strcmp(format, "msbuild") == 0)
        diagnostics_render_msbuild(&text, list);
    else
        diagnostics_render_text(&text, list, cli_wants_colour(stderr));
    if (text.length)
        print_to_standard_error(call, &text);
    call->memory->failed |= list->memory->failed;
    cli_free_arena(call, &memory);
    if (call->memory->failed)
        return STATUS_USAGE;
    return list->error_count ? STATUS_FAULT : STATUS_FINE;
}

bool cli_wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && system_shows_colour(stream);
}
