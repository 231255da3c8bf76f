// The Stance side of the twins in this folder: what the game hands each chart, and how it reads the poses.
#include "bench/measure.h"
#include "bench/stance_crowd.h"

#include "combo_chart.h"
#include "guard_chart.h"
#include "hero_chart.h"
#include "platformer_chart.h"
#include "ranger_chart.h"
#include "strider_chart.h"

enum { POSES_AT_ONCE = 32, MOST_SAMPLES = 32 * POSES_AT_ONCE, TRAVELS_AT_ONCE = 256 };

// `clips` lists the chart's clips by the numbers that the game has for them, and ends with 0.
static stance_crowd *create(const void *table, size_t size, const stance_id *clips, const workload *work,
                            game *g)
{
    stance_crowd *crowd = stance_crowd_create(stance_chart_load(table, size, NULL, NULL), work, g);
    for (uint32_t i = 0; clips[i]; i++)
        crowd->game_clips[stance_chart_find(crowd->chart, STANCE_ITEM_MOTION, clips[i])] = i;
    return crowd;
}

static void advance(const stance_crowd *crowd, const game *g)
{
    if (stance_tick(crowd->group, (stance_time)(g->dt * (double)STANCE_SECOND)) != STANCE_OK)
        insist(false, "tick a group");
}

static void advance_and_draw(const stance_crowd *crowd, game *g)
{
    advance(crowd, g);
    stance_sample samples[MOST_SAMPLES];
    for (uint32_t first = 0; first < g->count; first += POSES_AT_ONCE) {
        size_t count =
            stance_group_pose(crowd->group, first, POSES_AT_ONCE, samples, MOST_SAMPLES, sizeof *samples);
        for (const stance_sample *it = samples; it < samples + count; it++)
            count_sample(&g->totals, crowd->game_clips[it->clip_index], (float)it->phase, (float)it->weight);
    }
}

static void draw_compact(const stance_crowd *crowd, game *g)
{
    stance_compact_sample samples[MOST_SAMPLES];
    for (uint32_t first = 0; first < g->count; first += POSES_AT_ONCE) {
        size_t count = stance_group_compact_pose(crowd->group, first, POSES_AT_ONCE, samples, MOST_SAMPLES);
        for (const stance_compact_sample *it = samples; it < samples + count; it++)
            count_sample(&g->totals, crowd->game_clips[it->clip_index], it->phase, it->weight);
    }
}

static void *create_hero(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {
        HERO_CLIP_IDLE,  HERO_CLIP_YAWN,     HERO_CLIP_STRETCH, HERO_CLIP_SCRATCH, HERO_CLIP_WALK,
        HERO_CLIP_JOG,   HERO_CLIP_RUN,      HERO_CLIP_RISE,    HERO_CLIP_FALL,    HERO_CLIP_COLLAPSE,
        HERO_CLIP_SLASH, HERO_CLIP_BACKHAND, HERO_CLIP_SMASH,   HERO_CLIP_FLINCH,  HERO_CLIP_AIM};
    return create(hero_table, hero_table_size, clips, work, g);
}

static inline void send_hero_events(const stance_instance *hero, const controls *in)
{
    if (in->attack)
        stance_send(*hero, HERO_EVENT_ATTACK, NULL, 0);
    if (in->hit)
        stance_send(*hero, HERO_EVENT_HIT, NULL, 0);
}

static void tick_hero_by_columns(const stance_crowd *crowd, game *g)
{
    const controls *in = g->controls;
    size_t count = g->count;
    stance_set_float_column(crowd->group, HERO_INPUT_SPEED, 0, &in->speed, count, sizeof *in);
    stance_set_float_column(crowd->group, HERO_INPUT_STEADINESS, 0, &in->steadiness, count, sizeof *in);
    stance_set_bool_column(crowd->group, HERO_INPUT_GROUNDED, 0, &in->grounded, count, sizeof *in);
    stance_set_bool_column(crowd->group, HERO_INPUT_AIMING, 0, &in->aiming, count, sizeof *in);
    stance_set_int_column(crowd->group, HERO_INPUT_HEALTH, 0, &in->health, count, sizeof *in);
    for (size_t i = 0; i < count; i++)
        send_hero_events(&crowd->instances[i], &in[i]);
    advance(crowd, g);
    draw_compact(crowd, g);
}

static void tick_hero_by_setters(const stance_crowd *crowd, game *g)
{
    const controls *in = g->controls;
    for (size_t i = 0, count = g->count; i < count; i++, in++) {
        stance_instance hero = crowd->instances[i];
        stance_set_float(hero, HERO_INPUT_SPEED, in->speed);
        stance_set_float(hero, HERO_INPUT_STEADINESS, in->steadiness);
        stance_set_bool(hero, HERO_INPUT_GROUNDED, in->grounded);
        stance_set_bool(hero, HERO_INPUT_AIMING, in->aiming);
        stance_set_int(hero, HERO_INPUT_HEALTH, in->health);
        send_hero_events(&hero, in);
    }
    advance_and_draw(crowd, g);
}

static void tick_hero(void *context, game *g)
{
    const stance_crowd *crowd = context;
    if (crowd->style == BY_COLUMNS)
        tick_hero_by_columns(crowd, g);
    else
        tick_hero_by_setters(crowd, g);
}

static void *create_strider(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {STRIDER_CLIP_IDLE, STRIDER_CLIP_FALL, STRIDER_CLIP_WALK,
                                                STRIDER_CLIP_JOG,  STRIDER_CLIP_RUN,  STRIDER_CLIP_LUNGE};
    return create(strider_table, strider_table_size, clips, work, g);
}

// A strider dashes when a hero attacks.
static void tick_strider(void *context, game *g)
{
    const stance_crowd *crowd = context;
    const controls *in = g->controls;
    size_t count = g->count;
    stance_set_float_column(crowd->group, STRIDER_INPUT_SPEED, 0, &in->speed, count, sizeof *in);
    stance_set_bool_column(crowd->group, STRIDER_INPUT_GROUNDED, 0, &in->grounded, count, sizeof *in);
    for (size_t i = 0; i < count; i++) {
        if (in[i].attack)
            stance_send(crowd->instances[i], STRIDER_EVENT_DASH, NULL, 0);
    }
    advance(crowd, g);
    float distances[TRAVELS_AT_ONCE];
    for (uint32_t first = 0; first < count; first += TRAVELS_AT_ONCE) {
        size_t rows = count - first < TRAVELS_AT_ONCE ? count - first : TRAVELS_AT_ONCE;
        stance_group_travel(crowd->group, STRIDER_TRAVEL_FORWARD, first, distances, rows, 0);
        for (size_t i = 0; i < rows; i++)
            count_travel(&g->totals, distances[i]);
    }
    draw_compact(crowd, g);
}

static void *create_ranger(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {
        RANGER_CLIP_IDLE,          RANGER_CLIP_WALK,  RANGER_CLIP_RUN,          RANGER_CLIP_FORWARD,
        RANGER_CLIP_FORWARD_RIGHT, RANGER_CLIP_RIGHT, RANGER_CLIP_BACK_RIGHT,   RANGER_CLIP_BACK,
        RANGER_CLIP_BACK_LEFT,     RANGER_CLIP_LEFT,  RANGER_CLIP_FORWARD_LEFT, RANGER_CLIP_ATTACK,
        RANGER_CLIP_RAISE_BOW};
    return create(ranger_table, ranger_table_size, clips, work, g);
}

static void tick_ranger(void *context, game *g)
{
    static const stance_id styles[STYLES] = {RANGER_ENUM_STYLE_TRAVEL, RANGER_ENUM_STYLE_HURRY,
                                             RANGER_ENUM_STYLE_AIM, RANGER_ENUM_STYLE_RIDE};
    stance_crowd *crowd = context;
    const controls *in = g->controls;
    for (size_t i = 0, count = g->count; i < count; i++, in++) {
        stance_instance ranger = crowd->instances[i];
        stance_set_enum(ranger, RANGER_INPUT_MOVES, styles[in->style]);
        stance_set_float(ranger, RANGER_INPUT_VELOCITY, in->speed);
        stance_set_float(ranger, RANGER_INPUT_X, in->x);
        stance_set_float(ranger, RANGER_INPUT_Y, in->y);
        if (in->attack)
            stance_send(ranger, RANGER_EVENT_ATTACK, NULL, 0);
    }
    advance_and_draw(crowd, g);
}

static void *create_guard(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {GUARD_CLIP_WALK, GUARD_CLIP_RUN,     GUARD_CLIP_SEARCH,
                                                GUARD_CLIP_YAWN, GUARD_CLIP_STRETCH, GUARD_CLIP_SCRATCH};
    stance_crowd *crowd = create(guard_table, guard_table_size, clips, work, g);
    for (size_t i = 0; i < g->count; i++)
        stance_set_seed(crowd->instances[i], seed_of(i));
    return crowd;
}

// A guard sees the player for as long as a hero aims, and hears a noise as often as a hero is hit.
static void tick_guard(void *context, game *g)
{
    stance_crowd *crowd = context;
    const controls *in = g->controls;
    for (size_t i = 0, count = g->count; i < count; i++, in++) {
        stance_set_bool(crowd->instances[i], GUARD_PREDICATE_SEES_PLAYER, in->aiming);
        if (in->hit)
            stance_send(crowd->instances[i], GUARD_EVENT_NOISE, NULL, 0);
    }
    advance_and_draw(crowd, g);
}

static void *create_combo(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {COMBO_CLIP_IDLE,  COMBO_CLIP_SLASH,  COMBO_CLIP_BACKHAND,
                                                COMBO_CLIP_SMASH, COMBO_CLIP_FLINCH, COMBO_CLIP_COLLAPSE};
    return create(combo_table, combo_table_size, clips, work, g);
}

static void tick_combo(void *context, game *g)
{
    stance_crowd *crowd = context;
    const controls *in = g->controls;
    for (size_t i = 0, count = g->count; i < count; i++, in++) {
        stance_set_bool(crowd->instances[i], COMBO_INPUT_ALIVE, in->alive);
        if (in->attack)
            stance_send(crowd->instances[i], COMBO_EVENT_ATTACK, NULL, 0);
        if (in->hit)
            stance_send(crowd->instances[i], COMBO_EVENT_HIT, NULL, 0);
    }
    advance_and_draw(crowd, g);
}

static void *create_platformer(const workload *work, game *g)
{
    static const stance_id clips[MOST_CLIPS] = {PLATFORMER_CLIP_IDLE, PLATFORMER_CLIP_RUN,
                                                PLATFORMER_CLIP_RISE, PLATFORMER_CLIP_FALL};
    return create(platformer_table, platformer_table_size, clips, work, g);
}

static void tick_platformer(void *context, game *g)
{
    stance_crowd *crowd = context;
    const controls *in = g->controls;
    for (size_t i = 0, count = g->count; i < count; i++, in++) {
        stance_set_bool(crowd->instances[i], PLATFORMER_INPUT_GROUNDED, in->grounded);
        stance_set_bool(crowd->instances[i], PLATFORMER_INPUT_MOVING, in->moving);
        if (in->jump)
            stance_send(crowd->instances[i], PLATFORMER_EVENT_JUMP, NULL, 0);
    }
    advance_and_draw(crowd, g);
}

const contender hero_stance = STANCE_CONTENDER(create_hero, tick_hero);
const contender strider_stance = STANCE_CONTENDER(create_strider, tick_strider);
const contender ranger_stance = STANCE_CONTENDER(create_ranger, tick_ranger);
const contender guard_stance = STANCE_CONTENDER(create_guard, tick_guard);
const contender combo_stance = STANCE_CONTENDER(create_combo, tick_combo);
const contender platformer_stance = STANCE_CONTENDER(create_platformer, tick_platformer);
