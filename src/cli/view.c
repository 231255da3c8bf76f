// `stance view`: writes a page in which a chart runs.
#include "cli/cli.h"

#include "diagram/diagram.h"

enum { LAYOUT_SECONDS = 10 };

// Made by src/web/web.mk. It is empty in a build without WebAssembly.
extern const unsigned char viewer_page[];

static exit_status write_viewer(invocation *call)
{
    const char *path = call->operands.items[0], *output = cli_option(call, "--output");
    if (!viewer_page[0])
        return cli_fail(call, "this build has no viewer, which needs clang and lld to make WebAssembly; "
                              "install them ('make setup' does) and build Stance again");
    if (!output && path_is_standard_stream(path))
        return cli_usage_error(call, "name an output, as in '-o hero.html'");
    output = output ? output : path_with_extension(call->memory, path, ".chart", ".html");
    compilation compiled;
    exit_status status = cli_compile_chart(call, path, false, &compiled);
    if (status != STATUS_FINE)
        return status;

    buffer page = {.memory = call->memory};
    const char *failure = diagram_viewer(&page, (const char *)viewer_page, &compiled, LAYOUT_SECONDS);
    status = cli_write_file(call, output, buffer_text(&page), page.length);
    if (failure && status == STATUS_FINE)
        cli_fail(call, "the page shows an outline in place of the diagram: %s", failure);
    return status;
}

const command view_command = {
    .name = "view",
    .operands = "CHART",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "write a web page in which a chart runs",
    .description = "Writes one HTML file that works offline: a live diagram, a control for each\n"
                   "input and event, and a timeline. If no output is named, X.chart gives X.html.\n"
                   "Without Graphviz, the page shows an outline in place of the diagram.",
    .options =
        (const option[]){
            {"--output", "-o", "FILE", "write the page"},
            {0},
        },
    .run = write_viewer,
};
