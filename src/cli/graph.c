// `stance graph`: draws a chart as dot, Mermaid or SVG.
#include "cli/cli.h"

#include "diagram/diagram.h"

#include <string.h>

enum { LAYOUT_SECONDS = 60 };

static const char *format_for(const char *output)
{
    if (path_has_extension(output, ".svg"))
        return "svg";
    return path_has_extension(output, ".mmd") || path_has_extension(output, ".mermaid") ? "mermaid" : "dot";
}

static bool names_a_picture(const char *output)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".gif", ".pdf"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_has_extension(output, extensions[i]))
            return true;
    return false;
}

static exit_status draw_chart(invocation *call)
{
    const char *output = cli_option(call, "--output"), *format = cli_option(call, "--format"),
               *failure = NULL;
    output = output ? output : "-";
    if (!format && names_a_picture(output))
        return cli_usage_error(
            call, "for '%s', pipe the diagram to Graphviz, as in '| dot -Tpng'; or write an .svg", output);
    compilation compiled;
    exit_status status = cli_compile_chart(call, call->operands.items[0], false, &compiled);
    if (status != STATUS_FINE)
        return status;

    format = format ? format : format_for(output);
    buffer text = {.memory = call->memory};
    if (strcmp(format, "svg") == 0)
        failure = diagram_svg(&text, compiled.model, LAYOUT_SECONDS);
    else if (strcmp(format, "mermaid") == 0)
        diagram_mermaid(&text, compiled.model);
    else
        diagram_dot(&text, compiled.model);
    if (failure)
        return cli_fail(call, "%s (the formats 'dot' and 'mermaid' need no other program)", failure);
    return cli_write_file(call, output, buffer_text(&text), text.length);
}

const command graph_command = {
    .name = "graph",
    .operands = "CHART",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "draw a chart as a diagram",
    .description = "Prints a diagram of a chart's states and transitions. The format is dot, unless\n"
                   "it is given or the output's name ends in .svg or .mmd. SVG needs Graphviz.",
    .options =
        (const option[]){
            {"--format", NULL, "dot|mermaid|svg", "the kind of diagram"},
            {"--output", "-o", "FILE", "write the diagram to a file"},
            {0},
        },
    .run = draw_chart,
};
