// The playground: a small game that embeds Stance. Usage: playground [FOLDER OF THE CHARTS]
#include "game.h"
#include "window.h"

#include <stdio.h>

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
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        fputs("usage: playground [FOLDER]\nFOLDER holds astronaut.chart and walker.chart; the default is "
              "examples/playground\n",
              stderr);
        return 2;
    }
    window screen;
    bool is_open = window_open(&screen);
    game *playground = is_open ? game_create(count == 2 ? arguments[1] : "examples/playground") : NULL;
    int status = playground ? 0 : 1;
    if (playground)
        play(playground, &screen);
    else
        fprintf(stderr, "playground: %s\n", is_open ? "out of memory" : SDL_GetError());
    game_destroy(playground);
    window_close(&screen);
    return status;
}
