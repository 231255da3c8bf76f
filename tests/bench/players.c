// Decides what each player does in a frame. Times are in seconds.
#include "bench/players.h"

#include "bench/measure.h"

#include <math.h>

enum { SEED = 12345, FULL_HEALTH = 100, DAMAGE = 25, LATE_PRESS_FRAMES = 3 };

// True once in `seconds`, on average.
static bool once_in(uint64_t *random, float seconds, float dt)
{
    return random_unit(random) < dt / seconds;
}

static float between(uint64_t *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}

static float random_speed(uint64_t *random)
{
    return random_unit(random) < 0.35f ? 0 : between(random, 1, 6.5f);
}

static void move(player *p, uint64_t *random, float dt)
{
    controls *now = &p->now;
    if (once_in(random, 2.5f, dt)) {
        p->wanted_speed = random_speed(random);
        p->turn = between(random, -1.5f, 1.5f);
    }
    now->speed += (p->wanted_speed * between(random, 0.95f, 1.05f) - now->speed) * 6 * dt;
    if (p->wanted_speed == 0 && now->speed < 0.05f)
        now->speed = 0;
    p->angle += p->turn * dt;
    float tilt = now->speed < 3 ? now->speed / 3 : 1;
    now->x = cosf(p->angle) * tilt;
    now->y = sinf(p->angle) * tilt;
    now->moving = now->speed > 0.2f;
}

// In the first style a player walks off ledges, and in the second presses the button a little late.
static void jump(player *p, uint64_t *random, float dt)
{
    controls *now = &p->now;
    p->air_left = p->leaves_ground && p->air_left <= 0 ? between(random, 0.4f, 0.9f) : p->air_left - dt;
    now->grounded = p->air_left <= 0;
    p->frames_in_air = now->grounded ? 0 : p->frames_in_air + 1;
    p->leaves_ground = once_in(random, 7, dt);
    now->jump = now->style == 1 ? p->frames_in_air == LATE_PRESS_FRAMES : now->style && p->leaves_ground;
}

static void fight(player *p, uint64_t *random, float dt)
{
    controls *now = &p->now;
    now->aiming ^= once_in(random, now->aiming ? 2 : 8, dt);
    now->steadiness = now->aiming ? between(random, 0.7f, 1) : 1;
    p->fight_left = once_in(random, 6, dt) ? 1.2f : p->fight_left - dt;
    now->attack = p->fight_left > 0 && once_in(random, 0.25f, dt);
    now->hit = now->health > 0 && once_in(random, 10, dt);
    now->health -= now->hit ? DAMAGE : 0;
    p->death_left = now->health > 0 ? 2 : p->death_left - dt;
    if (p->death_left <= 0)
        now->health = FULL_HEALTH;
    now->alive = now->health > 0;
}

players *players_create(size_t count)
{
    players *all = must_allocate(1, sizeof *all + count * sizeof(player));
    all->random = SEED;
    all->count = count;
    for (size_t i = 0; i < count; i++) {
        all->each[i].now.health = DAMAGE * (1 + (int32_t)(i % (FULL_HEALTH / DAMAGE)));
        all->each[i].wanted_speed = random_speed(&all->random);
    }
    return all;
}

float players_play_frame(players *all, controls *frame)
{
    uint64_t *random = &all->random;
    bool is_dropped = random_unit(random) < 0.02f;
    float dt = (is_dropped ? 2.0f : 1.0f) / 60 + between(random, -0.003f, 0.003f);
    for (player *p = all->each; p < all->each + all->count; p++) {
        move(p, random, dt);
        jump(p, random, dt);
        fight(p, random, dt);
        if (once_in(random, 4, dt))
            p->now.style = (uint8_t)(STYLES * random_unit(random));
        *frame++ = p->now;
    }
    return dt;
}
