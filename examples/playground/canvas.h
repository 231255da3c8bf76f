// The picture of one frame, and the smooth shapes and the text that it is drawn with.
#ifndef PLAYGROUND_CANVAS_H
#define PLAYGROUND_CANVAS_H

#include "vector.h"

enum { CANVAS_WIDTH = 1280, CANVAS_HEIGHT = 720 };
enum { LETTER_WIDTH = 9, LINE_HEIGHT = 19 };

typedef uint32_t color; // 0xRRGGBB

enum {
    WHITE = 0xF2F5FA,
    GREY = 0x93A1BA,
    NIGHT = 0x0B1020,
    CYAN = 0x5CE1E6,
    AMBER = 0xFFB547,
    RED = 0xFF5470,
    GREEN = 0x7BE495
};

typedef struct canvas {
    color pixels[CANVAS_HEIGHT][CANVAS_WIDTH];
} canvas;

color mix_colors(color from, color to, float share);

void draw_gradient(canvas *picture, color top, color bottom);
void draw_box(canvas *picture, vector corner, vector size, color paint, float opacity);

// A line with round ends.
void draw_stroke(canvas *picture, vector from, vector to, float radius, color paint, float opacity);
void draw_disc(canvas *picture, vector center, float radius, color paint, float opacity);
void draw_ring(canvas *picture, vector center, float radius, color paint, float opacity);

// Draws UTF-8 up to its first line end, with a box for what is not ASCII. Returns where more text would go.
vector draw_text(canvas *picture, vector corner, const char *text, color paint);

#endif
