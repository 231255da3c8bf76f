// Plays a whole game's hero or enemy for callgrind to count: setters for every input in every frame, events,
// callbacks and every pose. It uses only the calls of version 1.0, so it also links with that release.
#include "bench/counting.h"
#include "bench/measure.h"
#include "bench/players.h"
#include "bench/totals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_FRAMES = 600, POSES_AT_ONCE = 32, MOST_SAMPLES = 64 * POSES_AT_ONCE, MOST_CALLS = 32 };
enum { MOST_ARGUMENTS = 3, MOST_TABLE_BYTES = 1 << 20 };

// The calls for one instance in one frame. They are worked out ahead, and only making them is counted.
typedef struct {
    stance_id id;
    bool is_event;
    size_t count;
    stance_value values[MOST_ARGUMENTS];
} call;

typedef struct {
    stance_instance instance;
    uint64_t random;
    float dt;
    float distance, height; // from the player, for an enemy; up a ladder, for a hero
    size_t call_count;
    call calls[MOST_CALLS];
} puppet;

static void set(puppet *p, const char *name, stance_value value)
{
    p->calls[p->call_count++] = (call){.id = stance_id_of(name), .values = {value}};
}

// Returns where the arguments go.
static stance_value *send(puppet *p, const char *name, size_t count)
{
    p->calls[p->call_count] = (call){.id = stance_id_of(name), .is_event = true, .count = count};
    return p->calls[p->call_count++].values;
}

static bool once_in(puppet *p, float seconds)
{
    return random_unit(&p->random) < p->dt / seconds;
}

static void send_once_in(puppet *p, const char *name, float seconds)
{
    if (once_in(p, seconds))
        send(p, name, 0);
}

static stance_value int_up_to(puppet *p, int32_t most)
{
    return stance_int(1 + (int32_t)((float)most * random_unit(&p->random)));
}

static stance_value one_of_four(puppet *p, const char *const *members)
{
    return stance_enum(stance_id_of(members[(size_t)(4 * random_unit(&p->random))]));
}

static void set_hero_inputs(puppet *p, const player *who)
{
    const controls *in = &who->now;
    float stick = fminf(in->speed / 3, 1), climb = in->y < -0.5f ? in->y : stick;
    p->height = stance_in(p->instance, stance_id_of("body.alive.ladder")) ? p->height + climb * p->dt : 0.5f;
    set(p, "stick", stance_float(stick));
    set(p, "speed", stance_float(in->speed));
    set(p, "move_x", stance_float(in->x));
    set(p, "move_y", stance_float(in->y));
    set(p, "turn", stance_float(100 * who->turn * stick));
    set(p, "vy", stance_float(in->grounded ? 0 : 20 * (who->air_left - 0.3f)));
    set(p, "climb", stance_float(climb));
    set(p, "attack_speed", stance_float(1));
    set(p, "grounded", stance_bool(in->grounded));
    set(p, "locked_on", stance_bool(in->style == 0));
    set(p, "sprint_held", stance_bool(who->wanted_speed > 5));
    set(p, "heavy_held", stance_bool(in->style == 1));
    set(p, "block_held", stance_bool(in->aiming));
    set(p, "at_ladder_top", stance_bool(p->height > 2));
    set(p, "at_ladder_bottom", stance_bool(p->height < 0));
    set(p, "finisher_target", stance_bool(in->style == 2 && in->health < 50));
}

static void play_hero(puppet *p, const player *who)
{
    static const char *const sides[] = {"front", "back", "left", "right"};
    static const char *const weapons[] = {"sword", "greatsword", "dagger", "spear"};
    set_hero_inputs(p, who);
    if (who->now.jump)
        send(p, "jump", 0);
    if (who->now.attack)
        send(p, random_unit(&p->random) < 0.75f ? "light" : "heavy", 0);
    if (who->now.hit) {
        stance_value *arguments = send(p, "hit", 3);
        arguments[0] = int_up_to(p, 40);
        arguments[1] = int_up_to(p, 70);
        arguments[2] = one_of_four(p, sides);
    }
    if (once_in(p, 20))
        *send(p, "swap", 1) = one_of_four(p, weapons);
    send_once_in(p, "dodge", 6);
    send_once_in(p, "drink", 30);
    send_once_in(p, "grab_ladder", 60);
    send_once_in(p, "grabbed", 120);
    send_once_in(p, "released", 10);
    send_once_in(p, "respawn", 3);
}

// The player comes near in three of the four styles, and goes far away in the other.
static void play_enemy(puppet *p, const player *who)
{
    const controls *in = &who->now;
    p->distance += ((in->style ? 0.5f + who->wanted_speed : 30) - p->distance) * p->dt;
    set(p, "distance", stance_float(p->distance));
    set(p, "visibility", stance_float(fmaxf(1 - p->distance / 15, 0)));
    set(p, "speed", stance_float(in->speed));
    set(p, "aggression", stance_float(1));
    set(p, "player_blocking", stance_bool(in->aiming));
    set(p, "player_healing", stance_bool(!in->alive));
    set(p, "at_waypoint", stance_bool(once_in(p, 4)));
    set(p, "at_last_seen", stance_bool(once_in(p, 3)));
    set(p, "at_home", stance_bool(once_in(p, 5)));
    set(p, "has_token", stance_bool(in->style >= 2));
    if (in->hit) {
        stance_value *arguments = send(p, "hit", 2);
        arguments[0] = int_up_to(p, 20);
        arguments[1] = int_up_to(p, 40);
    }
    if (once_in(p, 8))
        *send(p, "noise", 1) = stance_float(0.5f * random_unit(&p->random));
    send_once_in(p, "ally_alert", 60);
    send_once_in(p, "ally_died", 60);
    send_once_in(p, "parried", 5);
    send_once_in(p, "finish_me", 10);
}

static stance_status make_call(stance_instance instance, const call *c)
{
    if (c->is_event)
        return stance_send(instance, c->id, c->values, c->count);
    if (c->values[0].type == STANCE_BOOL)
        return stance_set_bool(instance, c->id, c->values[0].as.boolean);
    return stance_set_float(instance, c->id, c->values[0].as.real);
}

static void run_frame(stance_group *group, const puppet *puppets, size_t count, float dt, totals *t)
{
    stance_status failures = STANCE_OK;
    for (const puppet *p = puppets; p < puppets + count; p++) {
        for (const call *c = p->calls, *end = c + p->call_count; c < end; c++)
            failures |= make_call(p->instance, c);
    }
    failures |= stance_tick(group, (stance_time)(dt * (double)STANCE_SECOND));
    insist(failures == STANCE_OK, "set, send and tick");
    static stance_sample samples[MOST_SAMPLES];
    for (uint32_t first = 0; first < count; first += POSES_AT_ONCE) {
        size_t drawn = stance_group_pose(group, first, POSES_AT_ONCE, samples, MOST_SAMPLES, sizeof *samples);
        for (const stance_sample *it = samples; it < samples + drawn; it++)
            count_sample(t, it->layer_index, (float)it->phase, (float)it->weight);
    }
}

static void hear(const stance_report *report, void *context)
{
    count_report(context, report->kind);
}

static stance_chart *load(const char *path)
{
    static char table[MOST_TABLE_BYTES];
    FILE *file = fopen(path, "rb");
    insist(file != NULL, "open the table");
    size_t size = fread(table, 1, sizeof table, file);
    fclose(file);
    return stance_chart_load(table, size, NULL, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: driver TABLE NAME-hero|NAME-enemy INSTANCES FRAMES\n", stderr);
        return EXIT_FAILURE;
    }
    void (*play)(puppet *, const player *) = strstr(argv[2], "hero") ? play_hero : play_enemy;
    size_t count = strtoul(argv[3], NULL, 10), frames = strtoul(argv[4], NULL, 10);
    totals t = {0};
    stance_chart *chart = load(argv[1]);
    stance_group_options options = {.size = sizeof options,
                                    .capacity = (uint32_t)count,
                                    .context = &t,
                                    .on_play = hear,
                                    .on_stop = hear,
                                    .on_emit = hear,
                                    .on_marker = hear,
                                    .on_window = hear};
    stance_group *group = stance_group_create(chart, &options, NULL);
    insist(group != NULL, "load the chart and create its group");
    players *all = players_create(count);
    puppet *puppets = must_allocate(count, sizeof *puppets);
    controls *frame = must_allocate(count, sizeof *frame);
    for (size_t i = 0; i < count; i++)
        puppets[i] =
            (puppet){.instance = stance_spawn(group, NULL), .random = i, .distance = (float)(i % 50)};
    for (size_t number = 0; number < WARM_FRAMES + frames; number++) {
        float dt = players_play_frame(all, frame);
        for (size_t i = 0; i < count; i++) {
            puppets[i].dt = dt;
            puppets[i].call_count = 0;
            play(&puppets[i], &all->each[i]);
        }
        if (number >= WARM_FRAMES)
            toggle_counting();
        run_frame(group, puppets, count, dt, &t);
        if (number >= WARM_FRAMES)
            toggle_counting();
    }
    printf("%s on Stance %s: %.0f plays, %.0f signals, %.0f markers, %.0f windows, %.0f samples\n", argv[2],
           stance_version(), t.reports[STANCE_REPORT_PLAY], t.reports[STANCE_REPORT_EMIT],
           t.reports[STANCE_REPORT_MARKER], t.reports[STANCE_REPORT_OPEN], t.samples);
    stance_group_destroy(group);
    stance_chart_destroy(chart);
    free(all);
    free(puppets);
    free(frame);
    return EXIT_SUCCESS;
}
