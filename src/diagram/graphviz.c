// Runs Graphviz's `dot`, without a shell, to turn a chart into SVG.
#include "diagram/diagram.h"

#include "system/process.h"

#include <errno.h>
#include <string.h>

enum {
    LAYOUT_LIMIT = 3000, // states and transitions together; Graphviz's time grows much faster than they do
    PICTURE_SIZE_LIMIT = 256 * 1024 * 1024,
    LONGEST_COMPLAINT = 4096,
};

// The program's streams are files, so that neither side can block on a full pipe.
enum { GRAPH, PICTURE, COMPLAINTS, STREAM_COUNT };

static const char missing[] = "Graphviz's 'dot' is not on the PATH. Get it with 'apt install graphviz' or "
                              "'brew install graphviz', or from https://graphviz.org/download";

static const char *describe_failure(buffer *reason, FILE *complaints)
{
    char line[LONGEST_COMPLAINT];
    buffer_add(reason, "Graphviz could not lay this chart out");
    if (fseek(complaints, 0, SEEK_SET) == 0 && fgets(line, sizeof line, complaints)) {
        buffer_add(reason, ": ");
        buffer_add_printable(reason, line, strcspn(line, "\r\n"));
    }
    return buffer_text(reason);
}

static const char *describe_errno(buffer *reason, int error)
{
    buffer_format(reason, "cannot run Graphviz's 'dot': %s", strerror(error));
    return buffer_text(reason);
}

static const char *run_dot(buffer *out, FILE *const *streams, int seconds)
{
    buffer reason = {.memory = out->memory};
    int status = 0,
        error = system_run((const char *const[]){"dot", "-Tsvg", NULL}, streams, seconds, &status);
    if (error == ETIMEDOUT) {
        buffer_format(&reason, "Graphviz did not lay this chart out within %d seconds", seconds);
        return buffer_text(&reason);
    }
    if (error)
        return error == ENOENT ? missing : describe_errno(&reason, error);
    file_contents picture;
    if (status != 0 || fseek(streams[PICTURE], 0, SEEK_SET) != 0 ||
        file_read_stream(out->memory, streams[PICTURE], PICTURE_SIZE_LIMIT, &picture) != 0 ||
        !strstr(picture.bytes, "</svg>"))
        return describe_failure(&reason, streams[COMPLAINTS]);
    buffer_add_bytes(out, picture.bytes, picture.size);
    return NULL;
}

const char *diagram_svg(buffer *out, const model *chart, int seconds)
{
    buffer dot = {.memory = out->memory}, reason = {.memory = out->memory};
    if (chart->states.count + chart->transitions.count > LAYOUT_LIMIT) {
        buffer_format(&reason, "the chart is past the limit of %d states and transitions for a layout",
                      LAYOUT_LIMIT);
        return buffer_text(&reason);
    }
    diagram_dot(&dot, chart);
    FILE *streams[STREAM_COUNT];
    size_t opened = 0;
    while (opened < STREAM_COUNT && (streams[opened] = system_temporary_file()))
        opened++;
    bool is_ready = opened == STREAM_COUNT && fputs(buffer_text(&dot), streams[GRAPH]) != EOF &&
                    fseek(streams[GRAPH], 0, SEEK_SET) == 0;
    const char *failure = is_ready ? run_dot(out, streams, seconds) : describe_errno(&reason, errno);
    while (opened)
        (void)fclose(streams[--opened]);
    return failure;
}
