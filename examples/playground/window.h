// All that needs SDL: a window that shows a canvas, and its keyboard and mouse.
#ifndef PLAYGROUND_WINDOW_H
#define PLAYGROUND_WINDOW_H

#include "scene.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    bool held[SDL_NUM_SCANCODES];
    controls input;
    bool is_closed;
} window;

// On failure SDL_GetError says why. Close it either way.
bool window_open(window *screen);
void window_close(window *screen);

// What the player does now, and has pressed since the last call.
controls window_read(window *screen);

// Puts a canvas in the renderer's back buffer, scaled to fit the window.
void window_paint(window *screen, const canvas *picture);

#endif
