// `stance debug`: serves the viewer, to which games attach.
#include "cli/cli.h"

#include "debugger/debugger.h"
#include "diagram/diagram.h"
#include "system/note.h"
#include "system/random.h"
#include "system/socket.h"
#include "table/table.h"

#include <errno.h>
#include <stdlib.h>

static volatile sig_atomic_t is_stopped;

static void stop(int signal_number)
{
    (void)signal_number;
    is_stopped = 1;
}

static void print_news(const char *line)
{
    fprintf(stderr, "%s\n", line);
}

static void print_problems(diagnostics *problems)
{
    buffer text = {.memory = problems->memory};
    diagnostics_render_text(&text, problems, cli_wants_colour(stderr));
    fputs(buffer_text(&text), stderr);
}

// A chart may have errors, which the user then mends. But a path that is wrong would never show anything.
static exit_status check_charts(invocation *call)
{
    exit_status status = STATUS_FINE;
    for (size_t i = 0; i < call->operands.count && status == STATUS_FINE; i++) {
        const char *path = call->operands.items[i];
        file_contents text;
        if (path_is_standard_stream(path))
            return cli_usage_error(call, "standard input cannot be watched; name the chart's file");
        status = cli_read_chart(call, call->memory, path, &text);
        if (status == STATUS_FINE && table_has_magic(text.bytes, text.size))
            return cli_usage_error(call, "'%s' is a table; name the chart that it was built from", path);
    }
    return status;
}

static exit_status choose_address(invocation *call, debugger_address *address)
{
    const char *url = getenv(URL_VARIABLE);
    uint8_t bytes[SECRET_LENGTH / 2];
    int64_t port = 0;
    if (!cli_number_option(call, "--port", 1, UINT16_MAX, &port))
        return STATUS_USAGE;
    if (url && *url && port)
        return cli_usage_error(call, URL_VARIABLE " has a port already; unset it, or leave out '--port'");
    if (url && *url)
        return read_address(url, address)
                   ? STATUS_FINE
                   : cli_fail(call, URL_VARIABLE " is not a URL that 'stance debug' prints");
    if (!system_random_bytes(bytes, sizeof bytes))
        return cli_fail(call, "the system gives no random bytes for the secret");
    address->port = (uint16_t)port;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(address->secret + 2 * i, 3, "%02x", bytes[i]);
    return STATUS_FINE;
}

static exit_status announce_and_serve(invocation *call, debugger *d, system_socket listener)
{
    char url[URL_SIZE], noted[URL_SIZE];
    snprintf(url, sizeof url, "http://127.0.0.1:%u/%s/\n", (unsigned)d->address.port, d->address.secret);
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    if (!system_write_note(URL_NOTE, url))
        print_news(
            "stance: the URL cannot be left in your home folder, so give it to a game in " URL_VARIABLE);
    cli_print(call, "%s", url);
    fflush(stdout);
    print_news("Open this in a browser. Games attach by themselves. Ctrl+C stops.");
    bool has_served = debugger_serve(d, listener, &is_stopped);
    if (system_read_note(URL_NOTE, noted, sizeof noted) && strcmp(noted, url) == 0)
        system_write_note(URL_NOTE, NULL);
    return has_served ? STATUS_FINE : cli_fail(call, "the HTTP server cannot start");
}

static exit_status run_debugger(invocation *call)
{
    if (debugger_lack())
        return cli_fail(call, "%s", debugger_lack());
    debugger *d = ARENA_NEW(call->memory, debugger);
    buffer html = {.memory = call->memory};
    exit_status status = d ? check_charts(call) : STATUS_USAGE;
    if (status != STATUS_FINE || (status = choose_address(call, &d->address)) != STATUS_FINE ||
        (status = cli_check_viewer(call)) != STATUS_FINE)
        return status;
    diagram_viewer(&html, (const char *)viewer_page, (const char *)viewer_model_script,
                   &(viewer_contents){.is_live = true});
    system_socket listener = system_listen(&d->address.port);
    if (listener == SYSTEM_NO_SOCKET)
        return cli_fail(call, "cannot listen on port %u: %s", (unsigned)d->address.port, strerror(errno));
    d->html = buffer_text(&html);
    d->tell = print_news;
    d->tell_problems = print_problems;
    call->memory->failed |= !debugger_start(d, call->operands.items, call->operands.count);
    status = call->memory->failed ? STATUS_USAGE : announce_and_serve(call, d, listener);
    debugger_end(d);
    return status;
}

const command debug_command = {
    .name = "debug",
    .operands = "CHART...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "serve the viewer, which follows edits and running games",
    .description = "Serves the viewer on 127.0.0.1 until it is interrupted, and prints its URL. The\n"
                   "page follows each saved edit, and shows the instances of any game that has the\n"
                   "attach library. The URL holds a secret that is new at each start, unless the\n"
                   "variable STANCE_DEBUG has an earlier URL to use again.",
    .options =
        (const option[]){
            {"--port", NULL, "NUMBER", "listen on this port, and not on any that is free"},
            {0},
        },
    .run = run_debugger,
};
