// The playground: a small game that embeds Stance. Usage: playground [--debug] [FOLDER OF THE CHARTS]
#include "game.h"
#include "window.h"

#include <stdio.h>
#include <string.h>

// After a stall the game slows down, rather than racing to catch up.
enum { MOST_STEPS_A_FRAME = 5 };

static void play(game *playground, window *screen)
{
    const Uint64 step = SDL_GetPerformanceFrequency() / STEPS_PER_SECOND;
    Uint64 due = SDL_GetPerformanceCounter();
    while (!screen->is_closed) {
        Uint64 now = SDL_GetPerformanceCounter();
        if (now < due) {
            SDL_Delay(1);
            continue;
        }
        if (now - due > MOST_STEPS_A_FRAME * step)
            due = now - MOST_STEPS_A_FRAME * step;
        for (; due <= now; due += step) {
            controls input = window_read(screen);
            game_step(playground, &input);
        }
        window_paint(screen, game_draw(playground));
        SDL_RenderPresent(screen->renderer);
    }
}

int main(int count, char **arguments)
{
    const char *folder = NULL;
    bool attaches = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--debug") == 0) {
            attaches = true;
        } else if (arguments[i][0] != '-' && !folder) {
            folder = arguments[i];
        } else {
            fputs("usage: playground [--debug] [FOLDER]\nFOLDER holds astronaut.chart and walker.chart; the "
                  "default is examples/playground\n--debug attaches to 'stance debug'\n",
                  stderr);
            return 2;
        }
    }
    window screen;
    stance_error error = {STANCE_ERROR_MEMORY, "out of memory"};
    bool is_open = window_open(&screen);
    game *playground = is_open ? game_create(folder ? folder : "examples/playground") : NULL;
    bool is_ready = playground && (!attaches || game_attach(playground, &error));
    if (is_ready)
        play(playground, &screen);
    else
        fprintf(stderr, "playground: %s\n", is_open ? error.message : SDL_GetError());
    game_destroy(playground);
    window_close(&screen);
    return is_ready ? 0 : 1;
}
