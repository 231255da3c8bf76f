// One step in the station: moves the figure, tells its chart, and acts on what the chart reports.
#include "station.h"

enum { GRAVITY = 2000, GROUND_ACCELERATION = 2200, AIR_ACCELERATION = 1300, THRUST = 520, GRIP = 160 };
enum { BRACE_DISTANCE = 48, TURNING_DISTANCE = 130, HEAD_ROOM = 86, DUMMY_HEIGHT = 120 };

const stance_rig_wall station_walls[WALL_COUNT] = {{{ROOM_LEFT, ROOM_FLOOR}, {ROOM_RIGHT, ROOM_FLOOR}},
                                                   {{1010, 480}, {ROOM_RIGHT, 480}},
                                                   {{620, 330}, {880, 330}},
                                                   {{ROOM_LEFT, ROOM_TOP}, {ROOM_RIGHT, ROOM_TOP}},
                                                   {{ROOM_LEFT, ROOM_TOP}, {ROOM_LEFT, ROOM_FLOOR}},
                                                   {{ROOM_RIGHT, ROOM_TOP}, {ROOM_RIGHT, ROOM_FLOOR}}};

static void start(void *world)
{
    *(station *)world =
        (station){.body = {.hips = {420, ROOM_FLOOR - HIP_HEIGHT}, .facing = 1}, .grounded = true};
}

vector hitbox_center(const station *room)
{
    return figure_point(&room->body, xy(72, -42));
}

vector dummy_point(const station *room, float height)
{
    return plus(xy(DUMMY_X, ROOM_FLOOR), polar(room->dummy_lean - 90, height));
}

static void scatter(station *room, vector at, int count, float speed, color paint)
{
    while (count--) {
        float degrees = 360 * next_random(&room->generator), share = 0.4F + next_random(&room->generator);
        room->sparks[room->next_spark++ % SPARK_COUNT] = (spark){at, polar(degrees, speed * share), 1, paint};
    }
}

static void turn_toward(figure *body, float degrees)
{
    body->tilt += 0.14F * remainderf(degrees - body->tilt, 360);
}

static void land(station *room, float feet_before)
{
    figure *body = &room->body;
    room->grounded = false;
    for (size_t i = 0; i < FOOTING_COUNT; i++) {
        const stance_rig_wall *footing = &station_walls[i];
        bool is_over = body->hips.x >= footing->start.x && body->hips.x <= footing->end.x;
        // A ledge can be jumped through from below.
        if (is_over && (i == 0 || feet_before <= footing->start.y) &&
            body->hips.y + HIP_HEIGHT >= footing->start.y) {
            body->hips.y = footing->start.y - HIP_HEIGHT;
            body->velocity.y = 0;
            room->grounded = true;
        }
    }
}

static void walk(station *room, vector move)
{
    figure *body = &room->body;
    float most = (room->grounded ? GROUND_ACCELERATION : AIR_ACCELERATION) * STEP_SECONDS,
          feet_before = body->hips.y + HIP_HEIGHT;
    body->velocity.x += clamped(move.x * RUN_SPEED - body->velocity.x, -most, most);
    body->velocity.y += GRAVITY * STEP_SECONDS;
    vector wanted = plus(body->hips, times(body->velocity, STEP_SECONDS));
    body->hips = xy(clamped(wanted.x, ROOM_LEFT + BRACE_DISTANCE, ROOM_RIGHT - BRACE_DISTANCE), wanted.y);
    if (body->hips.x != wanted.x)
        body->velocity.x = 0;
    if (body->velocity.y < 0 && body->hips.y < ROOM_TOP + HEAD_ROOM)
        body->velocity.y = 0;
    if (body->velocity.x * move.x > 0)
        body->facing = move.x;
    land(room, feet_before);
    turn_toward(body, 0);
}

// The limbs take up the speed, and push the body back to arm's length.
static void cushion(figure *body, const stance_rig_wall *wall)
{
    stance_rig_contact touch;
    if (!stance_rig_nearest_wall(body->hips, BRACE_DISTANCE, wall, 1, &touch))
        return;
    body->hips = plus(body->hips, times(touch.normal, 0.5F * (BRACE_DISTANCE - touch.distance)));
    body->velocity = minus(body->velocity, times(touch.normal, fminf(dot(body->velocity, touch.normal), 0)));
}

static void float_about(station *room, vector move)
{
    figure *body = &room->body;
    body->velocity = times(plus(body->velocity, with_length(move, THRUST * STEP_SECONDS)), 0.985F);
    body->hips = plus(body->hips, times(body->velocity, STEP_SECONDS));
    room->grounded = false;
    for (size_t i = 0; i < WALL_COUNT; i++)
        cushion(body, &station_walls[i]);
    if (length_of(move) > 0)
        scatter(room, figure_point(body, xy(-18, -8)), 1, 50, CYAN);

    // Near a wall the figure turns its front to it, and draws itself in.
    bool is_near = body->contact.distance < TURNING_DISTANCE;
    if (is_near)
        body->velocity = minus(body->velocity, times(body->contact.normal, GRIP * STEP_SECONDS));
    float side = is_near && fabsf(body->contact.normal.x) > 0.9F ? -body->contact.normal.x
                 : is_near                                       ? 0
                                                                 : move.x;
    if (side != 0)
        body->facing = copysignf(1, side);
    vector front = times(body->contact.normal, -body->facing);
    turn_toward(body, is_near ? atan2f(front.y, front.x) / RADIANS_PER_DEGREE : body->velocity.x / 12);
}

// An edit of the chart may drop any of these names. The call is then refused, and the game goes on without
// it.
static void tell_chart(const station *room, stance_instance player, const controls *input)
{
    stance_set_float(player, stance_id_of("velocity"), room->body.velocity.x);
    stance_set_bool(player, stance_id_of("grounded"), room->grounded);
    stance_set_bool(player, stance_id_of("zero_g"), room->zero_g);
    stance_set_float(player, stance_id_of("wall_distance"), room->body.contact.distance);
    if (input->pressed.jump)
        stance_send(player, stance_id_of("jump"), NULL, 0);
    if (input->pressed.attack)
        stance_send(player, stance_id_of("attack"), NULL, 0);
}

static void hear(station *room, const stance_report *report)
{
    enum { TOP_SPEED = 1500 };
    figure *body = &room->body;
    bool has_speed = report->argument_count && report->arguments->type == STANCE_FLOAT;
    float speed = has_speed ? clamped(report->arguments->as.real, 0, TOP_SPEED) : 0;
    if (report->kind == STANCE_REPORT_OPEN)
        room->has_hit = false;
    else if (report->id == stance_id_of("leap"))
        body->velocity.y = -speed;
    else if (report->id == stance_id_of("push_off"))
        body->velocity = times(body->contact.normal, speed);
    else if (report->id == stance_id_of("footstep"))
        scatter(room, plus(body->hips, xy(0, HIP_HEIGHT)), 3, 45, GREY);
}

static void strike(station *room, stance_instance player)
{
    const stance_rig_wall dummy = {dummy_point(room, 0), dummy_point(room, DUMMY_HEIGHT)};
    stance_rig_contact touch;
    if (room->has_hit || !stance_during(player, stance_id_of("hitbox")) ||
        !stance_rig_nearest_wall(hitbox_center(room), HITBOX_RADIUS + DUMMY_RADIUS, &dummy, 1, &touch))
        return;
    room->has_hit = true;
    room->hit_stop = HIT_STOP_STEPS;
    room->dummy_spin = 420 * room->body.facing;
    scatter(room, plus(touch.point, times(touch.normal, DUMMY_RADIUS)), 22, 420, AMBER);
    stance_send(player, stance_id_of("connect"), NULL, 0);
}

static void move_sparks(station *room)
{
    for (spark *each = room->sparks; each < room->sparks + SPARK_COUNT; each++) {
        each->at = plus(each->at, times(each->velocity, STEP_SECONDS));
        each->life = fmaxf(each->life - 3 * STEP_SECONDS, 0);
    }
}

static void swing_dummy(station *room)
{
    enum { STIFFNESS = 130, DAMPING = 5 };
    room->dummy_spin -= (STIFFNESS * room->dummy_lean + DAMPING * room->dummy_spin) * STEP_SECONDS;
    room->dummy_lean += room->dummy_spin * STEP_SECONDS;
}

static void step(void *world, stance_group *group, const controls *input)
{
    station *room = world;
    stance_instance player = stance_instance_at(group, 0);
    room->zero_g ^= input->pressed.gravity;
    move_sparks(room);

    // Hit-stop. A frozen instance still takes events, so a press during it is not lost.
    stance_set_time_scale(player, room->hit_stop ? 0 : 1);
    if (room->hit_stop) {
        room->hit_stop--;
    } else {
        (room->zero_g ? float_about : walk)(room, input->move);
        swing_dummy(room);
    }
    stance_rig_nearest_wall(room->body.hips, INFINITY, station_walls, WALL_COUNT, &room->body.contact);
    room->body.wall = station_walls[room->body.contact.wall];

    tell_chart(room, player, input);
    stance_tick(group, stance_frames(1, STEPS_PER_SECOND));
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
        hear(room, &report);
    strike(room, player);
}

const scene_kind station_scene = {.chart_file = "astronaut.chart",
                                  .help = "[Arrows] move  [Space] jump  [X] attack  [G] gravity",
                                  .world_size = sizeof(station),
                                  .instance_count = 1,
                                  .steps_per_moment = 1,
                                  .moments = 20 * STEPS_PER_SECOND,
                                  .start = start,
                                  .step = step,
                                  .draw = draw_station};
