// The playground without its window: two scenes, hot reload and rewinding.
#ifndef PLAYGROUND_GAME_H
#define PLAYGROUND_GAME_H

#include "live_chart.h"
#include "past.h"
#include "scene.h"

#include <stance/attach.h>

enum { STATION, FIELD, SCENE_COUNT };

// The chart's files are looked at this often.
enum { STEPS_PER_WATCH = 6 };

typedef struct scene {
    const scene_kind *kind;
    void *world;
    live_chart live;
    past history;
} scene;

typedef struct game {
    scene scenes[SCENE_COUNT];
    unsigned current, steps;
    int notice_steps; // for how much longer a reload is announced
    bool hides_overlay, rewinds;
    stance_debugger *debugger; // or NULL, which its functions take too
    canvas picture;
} game;

// The charts are read from `folder`. NULL if memory ran out.
game *game_create(const char *folder);
void game_destroy(game *playground);

// Lets `stance debug` see both scenes. False after filling `error`.
bool game_attach(game *playground, stance_error *error);

// Moves the current scene one step on, or back.
void game_step(game *playground, const controls *input);

const canvas *game_draw(game *playground);

#endif
