// One step in the field: hands every walker's way to the chart as two columns, and moves those that it says
// run.
#include "field.h"

enum { PLAYER_SPEED = 240, STROLL_SPEED = 55, FLIGHT_SPEED = 270, WANDER_DISTANCE = 150, SHY_DISTANCE = 110 };

static vector within_field(vector point)
{
    return xy(clamped(point.x, 0, FIELD_WIDTH), clamped(point.y, 0, FIELD_HEIGHT));
}

static void set_goal(walker *each, vector offset)
{
    each->way = minus(within_field(plus(each->at, offset)), each->at);
}

static void wander(field *meadow, walker *each)
{
    float degrees = 360 * next_random(&meadow->generator);
    set_goal(each, polar(degrees, WANDER_DISTANCE * next_random(&meadow->generator)));
}

static void start(void *world)
{
    field *meadow = world;
    meadow->walkers[0].at = xy(FIELD_WIDTH / 2.0F, FIELD_HEIGHT / 2.0F);
    for (walker *each = meadow->walkers + 1; each < meadow->walkers + WALKER_COUNT; each++) {
        each->at.x = FIELD_WIDTH * next_random(&meadow->generator);
        each->at.y = FIELD_HEIGHT * next_random(&meadow->generator);
        wander(meadow, each);
    }
}

vector camera_corner(const field *meadow)
{
    vector player = meadow->walkers[0].at;
    return xy(clamped(player.x - CANVAS_WIDTH / 2.0F, 0, FIELD_WIDTH - CANVAS_WIDTH),
              clamped(player.y - CANVAS_HEIGHT / 2.0F, 0, FIELD_HEIGHT - CANVAS_HEIGHT));
}

static void steer_player(field *meadow, stance_instance player, const controls *input)
{
    walker *own = &meadow->walkers[0];
    own->way =
        input->prefers_keys ? input->move : minus(plus(camera_corner(meadow), input->pointer), own->at);
    stance_set_enum(player, stance_id_of("steering"), stance_id_of(input->prefers_keys ? "keys" : "pointer"));
    stance_set_bool(player, stance_id_of("pressed"), input->pointer_is_down);
}

static void move_walkers(field *meadow, stance_group *group)
{
    const stance_id running = stance_id_of("running");
    for (uint32_t slot = 0; slot < WALKER_COUNT; slot++) {
        walker *each = &meadow->walkers[slot];
        vector from_player = minus(each->at, meadow->walkers[0].at);
        bool is_shy = slot && length_of(from_player) < SHY_DISTANCE;
        if (stance_in(stance_instance_at(group, slot), running)) {
            int speed = !slot ? PLAYER_SPEED : is_shy ? FLIGHT_SPEED : STROLL_SPEED;
            vector stride = with_length(each->way, (float)speed * STEP_SECONDS);
            each->at = within_field(plus(each->at, stride));
            each->way = minus(each->way, stride);
        }
        if (is_shy)
            set_goal(each, with_length(from_player, SHY_DISTANCE * next_random(&meadow->generator)));
    }
}

static void step(void *world, stance_group *group, const controls *input)
{
    field *meadow = world;
    const walker *first = meadow->walkers;
    steer_player(meadow, stance_instance_at(group, 0), input);
    stance_set_float_column(group, stance_id_of("x"), 0, &first->way.x, WALKER_COUNT, sizeof *first);
    stance_set_float_column(group, stance_id_of("y"), 0, &first->way.y, WALKER_COUNT, sizeof *first);
    stance_tick(group, stance_frames(1, STEPS_PER_SECOND));

    const stance_id restless = stance_id_of("restless");
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
        if (report.id == restless && report.instance.slot)
            wander(meadow, &meadow->walkers[report.instance.slot]);
    move_walkers(meadow, group);
}

// A moment of the crowd takes more than a megabyte, so fewer are kept.
const scene_kind field_scene = {.chart_file = "walker.chart",
                                .help = "[Mouse] face, and hold to run  [Arrows] run",
                                .world_size = sizeof(field),
                                .instance_count = WALKER_COUNT,
                                .steps_per_moment = 3,
                                .moments = STEPS_PER_SECOND,
                                .start = start,
                                .step = step,
                                .draw = draw_field};
