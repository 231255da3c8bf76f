// A program written against Stance 1.1 that calls each function of record.h and attach.h, and lists held
// events. It must keep compiling, and keep printing program_debug.txt. It runs in this folder.
#include <stance/attach.h>
#include <stance/compiler.h>
#include <stance/record.h>

#include <stdio.h>

static void count_lines(const char *text, size_t length, void *lines)
{
    while (length--)
        *(int *)lines += text[length] == '\n';
}

static void record(stance_instance hero)
{
    int kept = 0, streamed = 0;
    stance_recorder_options options;
    stance_recorder_options_init(&options, sizeof options);
    options.writer = count_lines;
    options.context = &streamed;
    stance_recorder *ring = stance_recorder_create(hero, NULL, NULL),
                    *stream =
                        stance_handle_recorder_create(hero.group, stance_handle_of(hero), &options, NULL);
    stance_tick(hero.group, STANCE_SECOND);
    stance_status status = stance_recorder_write(ring, count_lines, &kept);
    printf("recorded %d: %d lines kept, %d streamed\n", (int)status, kept, streamed);
    printf("held %d %d\n", (int)stance_held_events(hero, NULL, 0, sizeof(stance_held_event)),
           (int)stance_handle_held_events(hero.group, 0, NULL, 0, sizeof(stance_held_event)));
    stance_recorder_destroy(ring);
    stance_recorder_destroy(stream);
}

// It never updates a real debugger, which would look for a server.
static void attach(stance_group *group)
{
    stance_debugger_options options;
    stance_debugger_options_init(&options, sizeof options);
    options.url = "http://127.0.0.1:1/000000000000000000000000000000000000000000000000/";
    stance_debugger *debugger = stance_debugger_create(&options, NULL);
    printf("added %d\n", (int)stance_debugger_add_group(debugger, group, "heroes"));
    printf("removed %d\n", (int)stance_debugger_remove_group(debugger, group));
    printf("made %d, has a status %d, connected %d\n", debugger != NULL,
           *stance_debugger_status(debugger) != 0, stance_debugger_update(NULL));
    stance_debugger_destroy(debugger);
}

int main(void)
{
    stance_chart *chart = stance_compile_file("version1.chart", NULL, NULL);
    stance_group *group = stance_group_create(chart, NULL, NULL);
    if (!group)
        return 1;
    record(stance_spawn(group, NULL));
    attach(group);
    stance_group_destroy(group);
    stance_chart_destroy(chart);
    return 0;
}
