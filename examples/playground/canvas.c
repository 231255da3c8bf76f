// Draws shapes by their distance from each pixel, which smooths their edges.
#include "canvas.h"

typedef struct bounds {
    int left, top, right, bottom;
} bounds;

static bounds visible_part(vector a, vector b, float margin)
{
    return (bounds){(int)clamped(fminf(a.x, b.x) - margin, 0, CANVAS_WIDTH),
                    (int)clamped(fminf(a.y, b.y) - margin, 0, CANVAS_HEIGHT),
                    (int)clamped(fmaxf(a.x, b.x) + margin, 0, CANVAS_WIDTH),
                    (int)clamped(fmaxf(a.y, b.y) + margin, 0, CANVAS_HEIGHT)};
}

// Red and blue lie far enough apart to be mixed in one multiplication.
color mix_colors(color from, color to, float share)
{
    uint32_t part = (uint32_t)(256 * clamped(share, 0, 1)), rest = 256 - part;
    return (((from & 0xFF00FF) * rest + (to & 0xFF00FF) * part) >> 8 & 0xFF00FF) |
           (((from & 0x00FF00) * rest + (to & 0x00FF00) * part) >> 8 & 0x00FF00);
}

void draw_gradient(canvas *picture, color top, color bottom)
{
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        color paint = mix_colors(top, bottom, (float)y / CANVAS_HEIGHT);
        for (int x = 0; x < CANVAS_WIDTH; x++)
            picture->pixels[y][x] = paint;
    }
}

void draw_box(canvas *picture, vector corner, vector size, color paint, float opacity)
{
    bounds part = visible_part(corner, plus(corner, size), 0);
    for (int y = part.top; y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++)
            picture->pixels[y][x] = mix_colors(picture->pixels[y][x], paint, opacity);
}

// `depth` is how far the pixel's center lies inside the shape.
static void cover(color *pixel, float depth, color paint, float opacity)
{
    if (depth > -0.5F)
        *pixel = mix_colors(*pixel, paint, opacity * clamped(depth + 0.5F, 0, 1));
}

static vector center_of(int x, int y)
{
    return xy((float)x + 0.5F, (float)y + 0.5F);
}

void draw_stroke(canvas *picture, vector from, vector to, float radius, color paint, float opacity)
{
    bounds part = visible_part(from, to, radius + 1);
    vector span = minus(to, from), toward = times(span, 1 / fmaxf(dot(span, span), 1e-6F));
    for (int y = part.top; y < part.bottom; y++) {
        for (int x = part.left; x < part.right; x++) {
            vector offset = minus(center_of(x, y), from);
            float distance = length_of(minus(offset, times(span, clamped(dot(offset, toward), 0, 1))));
            cover(&picture->pixels[y][x], radius - distance, paint, opacity);
        }
    }
}

void draw_disc(canvas *picture, vector center, float radius, color paint, float opacity)
{
    draw_stroke(picture, center, center, radius, paint, opacity);
}

void draw_ring(canvas *picture, vector center, float radius, color paint, float opacity)
{
    bounds part = visible_part(center, center, radius + 2);
    for (int y = part.top; y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++)
            cover(&picture->pixels[y][x], 1 - fabsf(length_of(minus(center_of(x, y), center)) - radius),
                  paint, opacity);
}
