// Opens the window, and turns SDL's events into controls.
#include "window.h"

bool window_open(window *screen)
{
    *screen = (window){.input.prefers_keys = true};
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    // Without a display SDL falls back to a window that nobody can see.
    if (!SDL_getenv("SDL_VIDEODRIVER") && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        SDL_SetError("there is no display to open a window on");
        return false;
    }
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_CreateWindowAndRenderer(CANVAS_WIDTH, CANVAS_HEIGHT, SDL_WINDOW_RESIZABLE, &screen->frame,
                                    &screen->renderer) != 0)
        return false;
    SDL_SetWindowTitle(screen->frame, "Stance playground");
    screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                        CANVAS_WIDTH, CANVAS_HEIGHT);
    // With a logical size, mouse events arrive in the canvas's coordinates too.
    return screen->texture && SDL_RenderSetLogicalSize(screen->renderer, CANVAS_WIDTH, CANVAS_HEIGHT) == 0;
}

// A renderer frees its textures.
void window_close(window *screen)
{
    if (screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    if (screen->frame)
        SDL_DestroyWindow(screen->frame);
    SDL_Quit();
}

// Letters go by what is printed on the key, whatever the keyboard's layout.
static void press(window *screen, SDL_Keysym key)
{
    controls *input = &screen->input;
    input->pressed.jump |= key.sym == SDLK_SPACE;
    input->pressed.attack |= key.sym == SDLK_x;
    input->pressed.gravity |= key.sym == SDLK_g;
    input->pressed.overlay |= key.sym == SDLK_o;
    input->pressed.next_scene |= key.sym == SDLK_TAB && !(key.mod & KMOD_ALT);
    screen->is_closed |= key.sym == SDLK_ESCAPE;
}

static void take_key(window *screen, const SDL_KeyboardEvent *event)
{
    bool is_down = event->type == SDL_KEYDOWN;
    screen->held[event->keysym.scancode] = is_down;
    if (event->keysym.sym == SDLK_r)
        screen->input.rewinds = is_down;
    if (is_down && !event->repeat)
        press(screen, event->keysym);
}

static void take_event(window *screen, const SDL_Event *event)
{
    controls *input = &screen->input;
    if (event->type == SDL_QUIT) {
        screen->is_closed = true;
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        take_key(screen, &event->key);
    } else if (event->type == SDL_MOUSEMOTION) {
        input->pointer = xy((float)event->motion.x, (float)event->motion.y);
        input->prefers_keys = false;
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        input->pointer = xy((float)event->button.x, (float)event->button.y);
        input->pointer_is_down = event->type == SDL_MOUSEBUTTONDOWN;
        input->prefers_keys = false;
    }
}

// Directions go by the key's place, so W, A, S and D form a cross on any layout.
static float held_either(const window *screen, SDL_Scancode arrow, SDL_Scancode letter)
{
    return screen->held[arrow] || screen->held[letter] ? 1 : 0;
}

controls window_read(window *screen)
{
    controls *input = &screen->input;
    SDL_zero(input->pressed);
    for (SDL_Event event; SDL_PollEvent(&event);)
        take_event(screen, &event);
    input->move = xy(held_either(screen, SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) -
                         held_either(screen, SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
                     held_either(screen, SDL_SCANCODE_DOWN, SDL_SCANCODE_S) -
                         held_either(screen, SDL_SCANCODE_UP, SDL_SCANCODE_W));
    input->prefers_keys |= length_of(input->move) > 0;
    return *input;
}

void window_paint(window *screen, const canvas *picture)
{
    SDL_UpdateTexture(screen->texture, NULL, picture->pixels, sizeof *picture->pixels);
    SDL_RenderClear(screen->renderer);
    SDL_RenderCopy(screen->renderer, screen->texture, NULL, NULL);
}
