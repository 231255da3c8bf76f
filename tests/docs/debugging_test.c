// Runs the C of docs/debugging.md, and finds its planted bug as the page does.
#include "support/command.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdlib.h>

#include "debugging_guide.h"

#define SOUND_LINE "on jump -> take_off"

static const char *guide(void)
{
    return contents_of("docs/debugging.md", NULL);
}

// The text of the fenced block in which a part is, without the lines that the page adds around an output.
static const char *block_with(const char *part)
{
    const char *start = strstr(guide(), part);
    ck_assert_msg(start != NULL, "the page lacks '%s'", part);
    return text_of("%.*s", (int)strcspn(start, "`\xE2"), start);
}

static const stance_chart *plant_the_bug(void)
{
    const char *text = contents_of("examples/playground/astronaut.chart", NULL),
               *line = strstr(text, SOUND_LINE);
    ck_assert_ptr_nonnull(line);
    text = text_of("%.*s%s%s", (int)(line - text), text, block_with("on jump if"), line + sizeof SOUND_LINE);
    scratch_write("astronaut.chart", text);
    return chart_of(text);
}

static void jump_while_running_left(stance_instance hero)
{
    stance_set_float(hero, ID("velocity"), -380);
    for (int frame = 0; frame < 1200; frame++) {
        if (frame == 1092)
            stance_send(hero, ID("jump"), NULL, 0);
        run_frame(NULL, hero.group);
    }
}

START_TEST(the_recording_shows_the_bug_and_then_the_mended_jump)
{
    stance_instance hero = stance_spawn(stance_group_create(plant_the_bug(), NULL, NULL), NULL);
    stance_recorder *recorders[] = {start_recording(hero, "hero"),
                                    start_recording(stance_spawn(hero.group, NULL), "idle")};
    jump_while_running_left(hero);
    FILE *file = fopen(scratch_path("bug.scenario"), "w");
    report_bug(recorders, 2, file);
    fclose(file);
    const char *trace = run_shell("$STANCE run --why astronaut.chart bug.scenario").out;
    assert_contains(trace, "scenario \"idle\"");
    for (char *line = strtok(keep_until_exit(strdup(block_with("18200.000 held"))), "\n"); line;
         line = strtok(NULL, "\n"))
        assert_contains(trace, line);
    assert_contains(
        STANCE("run", "--why", "examples/playground/astronaut.chart", scratch_path("bug.scenario")).out,
        "18200.000 taken jump");
    stance_recorder_destroy(recorders[0]);
    stance_recorder_destroy(recorders[1]);
    stance_group_destroy(hero.group);
}
END_TEST

START_TEST(the_test_fails_as_shown)
{
    plant_the_bug();
    scratch_write("astronaut.scenario", block_with("set velocity -380"));
    ck_assert_str_eq(run_shell("$STANCE test astronaut.scenario").err, block_with("astronaut.scenario:5:1"));
}
END_TEST

START_TEST(the_game_hears_of_the_lost_event_and_runs_on_without_a_debugger)
{
    FILE *log = fopen(scratch_path("log"), "w");
    stance_instance hero = stance_spawn(create_logged(plant_the_bug(), log), NULL);
    setenv("HOME", scratch_folder(), 1);
    unsetenv("STANCE_DEBUG");
    stance_debugger *debugger = attach(hero.group);
    jump_while_running_left(hero);
    stance_send(hero, ID("jump"), NULL, 0);
    run_frame(debugger, hero.group);
    print_held_events(log, hero);
    fclose(log);
    ck_assert_str_eq(contents_of(scratch_path("log"), NULL),
                     "jump was lost at 18.32 s\njump waits for 0.10 s more\n");
    assert_contains(stance_debugger_status(debugger), "'stance debug' is not running");
    stance_debugger_destroy(debugger);
    stance_group_destroy(hero.group);
}
END_TEST

SUITE("debugging", the_recording_shows_the_bug_and_then_the_mended_jump, the_test_fails_as_shown,
      the_game_hears_of_the_lost_event_and_runs_on_without_a_debugger)
