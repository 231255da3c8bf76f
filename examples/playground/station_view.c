// Draws the station.
#include "station.h"

enum { HULL = 0x2A3654, STAR_COUNT = 140 };

static void draw_space(canvas *picture)
{
    draw_gradient(picture, NIGHT, 0x1B2547);
    uint32_t generator = 7;
    for (int i = 0; i < STAR_COUNT; i++) {
        float x = CANVAS_WIDTH * next_random(&generator), y = ROOM_FLOOR * next_random(&generator),
              size = next_random(&generator);
        draw_disc(picture, xy(x, y), 0.5F + size * size, WHITE, 0.25F + 0.5F * size);
    }
    draw_disc(picture, xy(1050, 190), 84, 0x3F6FB5, 0.15F);
    draw_disc(picture, xy(1050, 190), 76, 0x2F5590, 1);
    draw_disc(picture, xy(1041, 181), 62, 0x3F6FB5, 1);
    draw_stroke(picture, xy(1004, 166), xy(1052, 166), 6, 0x6C9BD8, 1);
    draw_stroke(picture, xy(1030, 200), xy(1084, 200), 5, 0x6C9BD8, 1);
}

// The marks on the floor show that a planted foot stays where it is.
static void draw_room(canvas *picture, color light)
{
    draw_box(picture, xy(0, 0), xy(CANVAS_WIDTH, ROOM_TOP), HULL, 1);
    draw_box(picture, xy(0, 0), xy(ROOM_LEFT, CANVAS_HEIGHT), HULL, 1);
    draw_box(picture, xy(ROOM_RIGHT, 0), xy(CANVAS_WIDTH, CANVAS_HEIGHT), HULL, 1);
    for (size_t i = 0; i < FOOTING_COUNT; i++) {
        const stance_rig_wall *footing = &station_walls[i];
        draw_box(picture, footing->start, xy(footing->end.x - footing->start.x, i ? 12 : CANVAS_HEIGHT), HULL,
                 1);
    }
    for (int x = ROOM_LEFT + 16; x < ROOM_RIGHT; x += 40)
        draw_box(picture, xy((float)x, ROOM_FLOOR + 8), xy(2, 10), GREY, 0.5F);
    for (size_t i = 0; i < WALL_COUNT; i++)
        draw_stroke(picture, station_walls[i].start, station_walls[i].end, 1, light, 1);
}

static void draw_dummy(canvas *picture, const station *room)
{
    float flash = (float)room->hit_stop / HIT_STOP_STEPS;
    color straw = mix_colors(0xC98A4B, WHITE, flash), wood = 0x7A5233;
    vector chest = dummy_point(room, 88), arm = polar(room->dummy_lean, 36);
    draw_stroke(picture, dummy_point(room, 6), chest, 5, wood, 1);
    draw_stroke(picture, xy(DUMMY_X - 22, ROOM_FLOOR - 5), xy(DUMMY_X + 22, ROOM_FLOOR - 5), 4, GREY, 1);
    draw_stroke(picture, minus(dummy_point(room, 100), arm), plus(dummy_point(room, 100), arm), 5, wood, 1);
    draw_stroke(picture, dummy_point(room, 66), dummy_point(room, 94), DUMMY_RADIUS - 3, straw, 1);
    draw_disc(picture, dummy_point(room, 131), 15, straw, 1);
    draw_disc(picture, chest, 13, WHITE, 1);
    draw_disc(picture, chest, 9, 0xC2384F, 1);
    draw_disc(picture, chest, 4, WHITE, 1);
}

// The distance wheel, which `pace` turns: its angle is the run's phase.
static void draw_wheel(canvas *picture, const figure *body, stance_instance player)
{
    enum { SPOKES = 6 };
    stance_sample current;
    if (!stance_pose(player, &current, 1, sizeof current) || current.clip != stance_id_of("run"))
        return;
    vector hub = plus(body->hips, xy(0, HIP_HEIGHT - WHEEL_RADIUS));
    float opacity = 0.45F * (float)current.weight, degrees = 360 * (float)current.phase * body->facing;
    draw_ring(picture, hub, WHEEL_RADIUS, CYAN, opacity);
    for (int i = 0; i < SPOKES; i++)
        draw_stroke(picture, hub, plus(hub, polar(degrees + 360.0F * (float)i / SPOKES, WHEEL_RADIUS)), 0.6F,
                    CYAN, opacity);
}

void draw_station(canvas *picture, const void *world, stance_group *group)
{
    const station *room = world;
    stance_instance player = stance_instance_at(group, 0);
    draw_space(picture);
    draw_room(picture, room->zero_g ? 0xB58CFF : CYAN);
    draw_dummy(picture, room);
    draw_wheel(picture, &room->body, player);
    if (stance_during(player, stance_id_of("hitbox"))) {
        draw_disc(picture, hitbox_center(room), HITBOX_RADIUS, RED, 0.2F);
        draw_ring(picture, hitbox_center(room), HITBOX_RADIUS, RED, 1);
    }
    skeleton bones = pose_figure(&room->body, player);
    draw_skeleton(picture, &bones);
    for (const spark *each = room->sparks; each < room->sparks + SPARK_COUNT; each++)
        if (each->life > 0)
            draw_stroke(picture, each->at, plus(each->at, times(each->velocity, 0.03F)), 1.6F, each->paint,
                        each->life);
    if (room->zero_g)
        draw_text(picture, xy(ROOM_RIGHT - 80, ROOM_TOP + 14), "ZERO-G", 0xB58CFF);
}
