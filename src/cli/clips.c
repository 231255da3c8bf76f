// `stance clips`: lists the clips of an art file.
#include "clips/clips.h"
#include "base/number.h"
#include "cli/cli.h"

#include <string.h>

static exit_status list_clips(invocation *call)
{
    const char *path = call->operands.items[0];
    file_contents contents;
    arena holder = {0};
    exit_status status = cli_read_file(call, &holder, path, ART_SIZE_LIMIT, &contents);
    if (status != STATUS_FINE) {
        arena_free(&holder);
        return status;
    }
    diagnostics faults = {.memory = call->memory};
    art_clips clips;
    art_request request = {input_name(path), contents.bytes, contents.size, &holder,
                           .files = cli_file_reader(call)};
    art_read(call->memory, &request, &faults, &clips);
    status = cli_report(call, &faults);
    if (status != STATUS_FINE)
        return status;

    buffer out = {.memory = call->memory};
    for (size_t i = 0; i < clips.count; i++) {
        const art_clip *clip = &clips.items[i];
        // A tab or a line end in a name would break the columns.
        buffer_add_printable(&out, clip->name, strlen(clip->name));
        buffer_format(&out, "\t%s\t%s\n", number_milliseconds(clip->length).text,
                      clip->pingpong ? "pingpong"
                      : clip->loops  ? "loop"
                                     : "once");
    }
    if (!call->memory->failed)
        cli_print_bytes(call, buffer_text(&out), out.length);
    return STATUS_FINE;
}

const command clips_command = {
    .name = "clips",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "list the clips of an art file",
    .description = "Prints a line for each clip: its name, its length in milliseconds, and 'loop',\n"
                   "'pingpong' or 'once', separated by tabs. Reads a YAML manifest, Aseprite's files\n"
                   "and JSON, Spine JSON, glTF, GLB, Godot's .tres and .tscn, and Unity's .anim,\n"
                   "whatever the file is called.",
    .run = list_clips,
};
