// Seeded players, who run, stop, jump, aim, fight, die and come back, at an uneven frame rate.
#ifndef TESTS_BENCH_PLAYERS_H
#define TESTS_BENCH_PLAYERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STYLES = 4 };

// What the game knows of one character in one frame. Each chart takes the fields that it has a use for.
typedef struct controls {
    float speed;      // metres a second; it changes in every frame unless it is 0
    float steadiness; // of the aim; it changes in every frame while aiming
    float x, y;       // the direction of travel, no longer than 1
    int32_t health;
    bool grounded, aiming;
    bool attack, hit, jump; // true for one frame
    bool moving, alive;
    uint8_t style; // below STYLES
} controls;

typedef struct {
    controls now;
    float wanted_speed, angle, turn;
    float air_left, death_left, fight_left; // seconds
    bool leaves_ground;                     // in the next frame
    uint32_t frames_in_air;
} player;

typedef struct {
    uint64_t random;
    size_t count;
    player each[];
} players;

// From 0 up to 1.
static inline float random_unit(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float)(*state >> 40) * 0x1p-24f;
}

// Players of one count always do the same. Release them with `free`.
players *players_create(size_t count);

// Writes each player's controls for the next frame, and returns its length in seconds.
float players_play_frame(players *all, controls *frame);

#endif
