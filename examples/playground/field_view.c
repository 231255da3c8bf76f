// Draws the field. A walker is drawn from its clip and frame alone, as a sprite sheet would be.
#include "field.h"

#include <stdlib.h>
#include <string.h>

enum { TILE = 140, MARGIN = 40, MAP_SHRINK = 20, DIRECTIONS = 8, FRAMES = 8 };

typedef struct sighting {
    vector at; // on the canvas
    uint32_t slot;
} sighting;

static color tunic_of(uint32_t slot)
{
    static const color tunics[] = {0x4E8FD9, 0x3FB5A8, 0x7D76DB, 0x5FAE6B, 0xC2689A};
    return slot ? tunics[slot % LENGTH_OF(tunics)] : AMBER;
}

static void draw_ground(canvas *picture, vector camera)
{
    draw_gradient(picture, 0x16282E, 0x16282E);
    for (int row = 0; row < FIELD_HEIGHT / TILE; row++)
        for (int column = row % 2; column < FIELD_WIDTH / TILE; column += 2)
            draw_box(picture, minus(times(xy((float)column, (float)row), TILE), camera), xy(TILE, TILE),
                     0x1A2F35, 1);
}

// A clip's name is what the walker does, then its direction: `run3`.
static void draw_walker(canvas *picture, sighting seen, const stance_sample *sample)
{
    const char *name = sample->clip_name;
    bool runs = strncmp(name, "run", 3) == 0;
    float size = seen.slot ? 1 : 2.6F, direction = (float)strtol(name + strcspn(name, "01234567"), NULL, 10);
    vector ahead = polar(360 * direction / DIRECTIONS, size),
           cycle = polar(360 * (float)sample->frame / FRAMES, 1);
    vector forward = xy(ahead.x, 0.6F * ahead.y), side = xy(-ahead.y, 0.6F * ahead.x), up = xy(0, -size);
    vector hips = plus(seen.at, times(up, runs ? 6 + fabsf(cycle.y) : 6 + 0.4F * cycle.y)),
           chest = plus(plus(hips, times(up, 3.5F)), times(forward, runs ? 1.2F : 0)),
           head = plus(chest, times(up, 5.5F));

    draw_stroke(picture, minus(seen.at, xy(3 * size, 0)), plus(seen.at, xy(3 * size, 0)), 2.2F * size, NIGHT,
                0.45F);
    for (int leg = -1; leg <= 1; leg += 2) {
        vector apart = times(side, 1.6F * (float)leg),
               swing = times(forward, runs ? 4 * cycle.x * (float)leg : 0);
        draw_stroke(picture, plus(hips, apart), plus(plus(seen.at, apart), swing), 1.1F * size, GREY, 1);
    }
    draw_stroke(picture, hips, chest, 3.3F * size, tunic_of(seen.slot), 1);
    draw_disc(picture, head, 3.4F * size, seen.slot ? mix_colors(tunic_of(seen.slot), WHITE, 0.55F) : WHITE,
              1);
    // The visor is hidden from behind.
    vector visor = plus(head, times(forward, 2));
    if (ahead.y > -0.9F * size)
        draw_stroke(picture, minus(visor, side), plus(visor, side), (ahead.y < -0.1F ? 0.8F : 1.3F) * size,
                    NIGHT, 1);
}

static int farther_first(const void *a, const void *b)
{
    float first = ((const sighting *)a)->at.y, second = ((const sighting *)b)->at.y;
    return (first > second) - (first < second);
}

static void draw_walkers(canvas *picture, const field *meadow, stance_group *group, vector camera)
{
    sighting seen[WALKER_COUNT];
    size_t count = 0;
    for (uint32_t slot = 0; slot < WALKER_COUNT; slot++) {
        vector at = minus(meadow->walkers[slot].at, camera);
        if (at.x > -MARGIN && at.x < CANVAS_WIDTH + MARGIN && at.y > -MARGIN && at.y < CANVAS_HEIGHT + MARGIN)
            seen[count++] = (sighting){at, slot};
    }
    qsort(seen, count, sizeof *seen, farther_first);
    for (size_t i = 0; i < count; i++) {
        stance_sample sample = {.clip_name = ""};
        stance_pose(stance_instance_at(group, seen[i].slot), &sample, 1, sizeof sample);
        draw_walker(picture, seen[i], &sample);
    }
}

static void draw_map(canvas *picture, const field *meadow, vector camera)
{
    const float scale = 1.0F / MAP_SHRINK;
    vector size = times(xy(FIELD_WIDTH, FIELD_HEIGHT), scale), corner = xy(CANVAS_WIDTH - 48 - size.x, 48);
    draw_box(picture, minus(corner, xy(10, 10)), plus(size, xy(20, 44)), NIGHT, 0.94F);
    for (uint32_t slot = 1; slot < WALKER_COUNT; slot++)
        draw_box(picture, plus(corner, times(meadow->walkers[slot].at, scale)), xy(1, 1), tunic_of(slot),
                 0.7F);
    draw_box(picture, plus(corner, times(camera, scale)), times(xy(CANVAS_WIDTH, CANVAS_HEIGHT), scale),
             WHITE, 0.2F);
    draw_disc(picture, plus(corner, times(meadow->walkers[0].at, scale)), 3, AMBER, 1);
    draw_text(picture, plus(corner, xy(0, size.y + 8)), "a crowd of 10,000", GREY);
}

void draw_field(canvas *picture, const void *world, stance_group *group)
{
    vector camera = camera_corner(world);
    draw_ground(picture, camera);
    draw_walkers(picture, world, group, camera);
    draw_map(picture, world, camera);
}
