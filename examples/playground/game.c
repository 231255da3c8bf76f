// Steps and draws the current scene.
#include "game.h"

#include "field.h"
#include "overlay.h"
#include "station.h"

#include <stdio.h>
#include <stdlib.h>

enum { NOTICE_STEPS = 90 };

static bool open_scene(scene *opened, const scene_kind *kind, const char *folder)
{
    opened->kind = kind;
    opened->world = calloc(1, kind->world_size);
    if (!opened->world || !past_open(&opened->history, kind->moments, kind->world_size))
        return false;
    kind->start(opened->world);
    snprintf(opened->live.path, sizeof opened->live.path, "%s/%s", folder, kind->chart_file);
    live_chart_refresh(&opened->live, kind->instance_count);
    return true;
}

game *game_create(const char *folder)
{
    game *playground = calloc(1, sizeof *playground);
    if (playground && open_scene(&playground->scenes[STATION], &station_scene, folder) &&
        open_scene(&playground->scenes[FIELD], &field_scene, folder))
        return playground;
    game_destroy(playground);
    return NULL;
}

void game_destroy(game *playground)
{
    for (size_t i = 0; playground && i < SCENE_COUNT; i++) {
        live_chart_close(&playground->scenes[i].live);
        past_close(&playground->scenes[i].history);
        free(playground->scenes[i].world);
    }
    stance_debugger_destroy(playground ? playground->debugger : NULL);
    free(playground);
}

static void note_new_chart(game *playground, scene *changed)
{
    changed->history.count = 0; // a snapshot restores only onto the table that it was taken from
    playground->notice_steps = NOTICE_STEPS;
    stance_debugger_add_group(playground->debugger, changed->live.group, changed->kind->chart_file);
}

static stance_status take_pushed_edit(stance_group *group, const void *table, size_t size, void *context)
{
    game *playground = context;
    scene *edited = &playground->scenes[group == playground->scenes[FIELD].live.group ? FIELD : STATION];
    stance_error error;
    stance_chart *chart = stance_chart_load(table, size, NULL, &error);
    stance_status status = chart ? live_chart_adopt(&edited->live, chart, 0) : error.status;
    if (status == STANCE_OK)
        note_new_chart(playground, edited);
    return status;
}

bool game_attach(game *playground, stance_error *error)
{
    stance_debugger_options options = {
        .size = sizeof options, .game = "playground", .context = playground, .on_edit = take_pushed_edit};
    playground->debugger = stance_debugger_create(&options, error);
    for (scene *each = playground->scenes; each < playground->scenes + SCENE_COUNT; each++)
        if (each->live.group)
            stance_debugger_add_group(playground->debugger, each->live.group, each->kind->chart_file);
    return playground->debugger != NULL;
}

static void watch_chart(game *playground, scene *current)
{
    playground->notice_steps -= playground->notice_steps > 0;
    if (playground->steps % STEPS_PER_WATCH == 0 &&
        live_chart_refresh(&current->live, current->kind->instance_count))
        note_new_chart(playground, current);
}

void game_step(game *playground, const controls *input)
{
    playground->steps++;
    playground->current = (playground->current + input->pressed.next_scene) % SCENE_COUNT;
    playground->hides_overlay ^= input->pressed.overlay;
    playground->rewinds = input->rewinds;

    scene *current = &playground->scenes[playground->current];
    watch_chart(playground, current);
    stance_debugger_update(playground->debugger);
    stance_group *group = current->live.group;
    if (!group)
        return;
    if (playground->steps % current->kind->steps_per_moment == 0) {
        if (input->rewinds)
            past_return(&current->history, current->world, group);
        else
            past_keep(&current->history, current->world, group);
    }
    if (!input->rewinds)
        current->kind->step(current->world, group, input);
}

static void draw_notices(game *playground, const scene *current)
{
    canvas *picture = &playground->picture;
    if (current->live.errors)
        draw_errors(picture, current->live.errors);
    else if (!playground->hides_overlay)
        draw_overlay(picture, current->kind->chart_file, stance_instance_at(current->live.group, 0));
    if (playground->rewinds)
        draw_banner(picture, "<< rewinding", AMBER,
                    (float)current->history.count / (float)current->history.capacity);
    else if (playground->notice_steps && !current->live.errors)
        draw_banner(picture, "chart reloaded", GREEN, (float)playground->notice_steps / NOTICE_STEPS);
}

const canvas *game_draw(game *playground)
{
    const scene *current = &playground->scenes[playground->current];
    current->kind->draw(&playground->picture, current->world, current->live.group);
    char help[160];
    snprintf(help, sizeof help, "%s  [R] hold to rewind  [Tab] scene  [O] overlay  [Esc] quit",
             current->kind->help);
    draw_help(&playground->picture, help);
    draw_notices(playground, current);
    return &playground->picture;
}
