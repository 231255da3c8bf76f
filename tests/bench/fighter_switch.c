// `fighter.chart`, written by hand as a fighting game would: switches over frame data, counting whole frames.
#include "bench/fighter_moves.h"
#include "bench/measure.h"
#include "bench/workload.h"

#include <stdlib.h>

enum { BUFFER_FRAMES = 8, STRIKE_CHARGE = 10, FULL_CHARGE = 100, BURNOUT_FRAMES = 180 };
enum { POISON_PERIOD = 32, POISON_FRAMES = 200, IMMUNE_FRAMES = 120, AURA_LOOP = 30 };

typedef enum { NO_FACE, WATCHING, BLINKING, SMIRKING, FIERCE, PAINED } face_state;
typedef enum { BUILDING, FULL, BURNOUT } meter_state;
typedef enum { HEALTHY, MILD, SEVERE, IMMUNE } aura_state;

// How long a face lasts, or loops.
static const uint8_t face_frames[] = {
    [WATCHING] = 50, [BLINKING] = 8, [SMIRKING] = 45, [FIERCE] = 60, [PAINED] = 60};

typedef struct {
    uint8_t body, body_frame, open_windows;
    uint8_t face, face_frame;
    uint8_t meter, charge, burnout_left;
    uint8_t aura, aura_frame, aura_age;
    uint8_t command, buffered, buffer_left;
    bool body_changed, face_changed; // and not yet played
} fighter;

// One fighter's turn.
typedef struct {
    game *game;
    actor *actor;
    bool forward, back, down;
} turn;

static void emit(const turn *t, stance_id signal)
{
    game_hear(t->game, t->actor, STANCE_REPORT_EMIT, 0, signal);
}

static void set_body(fighter *f, body_state state)
{
    f->body = (uint8_t)state;
    f->body_frame = 0;
    f->body_changed = true;
}

static void set_face(fighter *f, face_state state)
{
    f->face = (uint8_t)state;
    f->face_frame = 0;
    f->face_changed = true;
}

static void set_windows(fighter *f, const turn *t, unsigned open)
{
    static const stance_id ids[] = {FIGHTER_WINDOW_HITBOX, FIGHTER_WINDOW_CANCEL,
                                    FIGHTER_WINDOW_INVULNERABLE};
    for (unsigned i = 0, changed = open ^ f->open_windows; changed >> i; i++) {
        if (changed >> i & 1)
            game_hear(t->game, t->actor, open >> i & 1 ? STANCE_REPORT_OPEN : STANCE_REPORT_CLOSE,
                      FIGHTER_LAYER_BODY, ids[i]);
    }
    f->open_windows = (uint8_t)open;
}

static bool during(const fighter *f, unsigned window)
{
    return f->open_windows >> window & 1;
}

static body_state neutral_state(const turn *t)
{
    static const uint8_t by_stick[] = {IDLE,   WALK_FORWARD, WALK_BACK,    WALK_FORWARD,
                                       CROUCH, CROUCH,       CROUCH_GUARD, CROUCH_GUARD};
    return by_stick[t->forward | t->back << 1 | t->down << 2];
}

static body_state start_special(fighter *f, const turn *t)
{
    if (f->meter != FULL)
        return t->down ? DRAGON_PUNCH : t->back ? SPIN_KICK : FIREBALL;
    f->meter = BURNOUT;
    f->charge = 0;
    f->burnout_left = BURNOUT_FRAMES;
    return SUPER;
}

// The attack that a button starts now, or IDLE if it starts none.
static body_state attack_for(fighter *f, const turn *t, unsigned button)
{
    if (button == SPECIAL)
        return f->body <= LAST_NEUTRAL || during(f, CANCEL) ? start_special(f, t) : IDLE;
    switch (f->body) {
    case IDLE:
    case WALK_FORWARD:
    case WALK_BACK:
        return button == LIGHT ? JAB : button == HEAVY ? STRAIGHT : FRONT_KICK;
    case CROUCH:
    case CROUCH_GUARD:
        return button == LIGHT ? LOW_JAB : button == HEAVY ? UPPERCUT : SWEEP;
    case DASH_FORWARD:
        return button == HEAVY ? DASH_PUNCH : IDLE;
    case RISE:
    case FALL:
        return button == LIGHT ? AIR_LIGHT : button == HEAVY ? AIR_HEAVY : AIR_KICK;
    case JAB:
        return button == LIGHT && during(f, CANCEL) ? CROSS : IDLE;
    case CROSS:
        return button == LIGHT && during(f, CANCEL) ? HOOK : IDLE;
    case HOOK:
    case STRAIGHT:
        return button == HEAVY && during(f, CANCEL) ? SMASH : IDLE;
    case FRONT_KICK:
        return button == KICK && during(f, CANCEL) ? ROUNDHOUSE : IDLE;
    case LOW_JAB:
        return button == KICK && during(f, CANCEL) ? SWEEP : IDLE;
    default:
        return IDLE;
    }
}

static void try_buffered_button(fighter *f, const turn *t)
{
    body_state attack = attack_for(f, t, f->buffered);
    if (attack != IDLE) {
        set_body(f, attack);
        f->buffer_left = 0;
    }
}

static void take_hit(fighter *f, const turn *t)
{
    if (f->body == WALK_BACK || f->body == CROUCH_GUARD) {
        set_body(f, f->body == WALK_BACK ? BLOCK_HIGH : BLOCK_LOW);
        emit(t, FIGHTER_SIGNAL_BLOCKED);
    } else if (f->body >= RISE && f->body <= AIR_KICK) {
        set_body(f, LAUNCHED);
    } else if (f->body < FIRST_KNOCKDOWN && !during(f, INVULNERABLE)) {
        set_body(f, t->down ? FLINCH_LOW : FLINCH_HIGH);
    }
}

static void take_poison(fighter *f, const turn *t)
{
    if (f->aura != HEALTHY && f->aura != MILD)
        return;
    if (f->aura == HEALTHY)
        f->aura_age = 0;
    f->aura = f->aura == HEALTHY ? MILD : SEVERE;
    f->aura_frame = 0;
    game_hear(t->game, t->actor, STANCE_REPORT_PLAY, FIGHTER_LAYER_AURA,
              f->aura == MILD ? FIGHTER_CLIP_FUMES : FIGHTER_CLIP_BOILS);
}

static void take_command(fighter *f, const turn *t)
{
    switch (f->command) {
    case JUMP:
        if (f->body <= LAST_NEUTRAL)
            set_body(f, TAKEOFF);
        break;
    case DASH:
        if (f->body <= LAST_NEUTRAL)
            set_body(f, t->back ? DASH_BACK : DASH_FORWARD);
        break;
    case HIT:
        take_hit(f, t);
        break;
    case LAUNCH:
        if (f->body < FIRST_KNOCKDOWN && !during(f, INVULNERABLE))
            set_body(f, LAUNCHED);
        break;
    case POISON:
        take_poison(f, t);
        break;
    case TAUNT:
        if (f->face < FIERCE)
            set_face(f, SMIRKING);
        break;
    default:
        f->buffered = f->command;
        f->buffer_left = BUFFER_FRAMES;
        try_buffered_button(f, t);
        break;
    }
    f->command = NO_COMMAND;
}

static void play_body(fighter *f, const turn *t)
{
    f->body_changed = false;
    set_windows(f, t, 0);
    game_hear(t->game, t->actor, STANCE_REPORT_PLAY, FIGHTER_LAYER_BODY, moves[f->body].clip);
    face_state mood = f->body >= FIRST_HURT ? PAINED : f->body >= FIRST_ATTACK ? FIERCE : WATCHING;
    if (mood == WATCHING ? f->face == NO_FACE || f->face >= FIERCE : f->face != mood)
        set_face(f, mood);
}

static inline void play_changes(fighter *f, const turn *t)
{
    static const stance_id face_clips[] = {[WATCHING] = FIGHTER_CLIP_STARE,
                                           [BLINKING] = FIGHTER_CLIP_BLINK,
                                           [SMIRKING] = FIGHTER_CLIP_SMIRK,
                                           [FIERCE] = FIGHTER_CLIP_SCOWL,
                                           [PAINED] = FIGHTER_CLIP_WINCE};
    if (f->body_changed)
        play_body(f, t);
    if (f->face_changed) {
        f->face_changed = false;
        game_hear(t->game, t->actor, STANCE_REPORT_PLAY, FIGHTER_LAYER_FACE, face_clips[f->face]);
    }
}

static void pass_marker(fighter *f, const turn *t, stance_id marker)
{
    game_hear(t->game, t->actor, STANCE_REPORT_MARKER, FIGHTER_LAYER_BODY, marker);
    if (marker == FIGHTER_MARKER_RELEASE) {
        emit(t, FIGHTER_SIGNAL_PROJECTILE);
    } else if (marker == FIGHTER_MARKER_STRIKE && f->meter == BUILDING) {
        f->charge += STRIKE_CHARGE;
        if (f->charge >= FULL_CHARGE) {
            f->meter = FULL;
            emit(t, FIGHTER_SIGNAL_SUPER_READY);
        }
    }
}

static void end_move(fighter *f, const turn *t)
{
    switch (f->body) {
    case IDLE:
    case WALK_FORWARD:
    case WALK_BACK:
    case CROUCH:
    case CROUCH_GUARD:
        f->body_frame = 0;
        break;
    case TAKEOFF:
        set_body(f, RISE);
        break;
    case RISE:
        set_body(f, FALL);
        break;
    case FALL:
    case AIR_LIGHT:
    case AIR_HEAVY:
    case AIR_KICK:
        set_body(f, LANDING);
        break;
    case LAUNCHED:
        set_body(f, FLOORED);
        emit(t, FIGHTER_SIGNAL_THUD);
        break;
    case FLOORED:
        set_body(f, GETTING_UP);
        break;
    default:
        set_body(f, neutral_state(t));
        break;
    }
}

static void advance_body(fighter *f, const turn *t)
{
    const move *m = &moves[f->body];
    unsigned frame = ++f->body_frame, open = 0;
    for (unsigned i = 0; i < WINDOWS; i++)
        open |= (unsigned)((frame >= m->windows[i].from) & (frame < m->windows[i].to)) << i;
    if (open != f->open_windows)
        set_windows(f, t, open);
    if (frame == m->marker_frame)
        pass_marker(f, t, m->marker);
    if (frame == m->length)
        end_move(f, t);
    if (f->buffer_left) {
        f->buffer_left--;
        try_buffered_button(f, t);
    }
}

static void advance_face(fighter *f)
{
    if (++f->face_frame < face_frames[f->face])
        return;
    if (f->face >= FIERCE)
        f->face_frame = 0;
    else
        set_face(f, f->face == WATCHING ? BLINKING : WATCHING);
}

static void advance_aura(fighter *f, const turn *t)
{
    switch ((aura_state)f->aura) {
    case HEALTHY:
        break;
    case MILD:
    case SEVERE:
        f->aura_frame = f->aura_frame + 1 < AURA_LOOP ? (uint8_t)(f->aura_frame + 1) : 0;
        if (++f->aura_age % POISON_PERIOD == 0)
            emit(t, FIGHTER_SIGNAL_POISON_DAMAGE);
        if (f->aura_age == POISON_FRAMES) {
            game_hear(t->game, t->actor, STANCE_REPORT_STOP, FIGHTER_LAYER_AURA,
                      f->aura == MILD ? FIGHTER_CLIP_FUMES : FIGHTER_CLIP_BOILS);
            f->aura = IMMUNE;
            f->aura_age = 0;
        }
        break;
    case IMMUNE:
        if (++f->aura_age == IMMUNE_FRAMES)
            f->aura = HEALTHY;
        break;
    }
}

static void update(fighter *f, const turn *t)
{
    body_state neutral = neutral_state(t);
    if ((f->body <= LAST_NEUTRAL) & (f->body != neutral))
        set_body(f, neutral);
    if (f->command != NO_COMMAND)
        take_command(f, t);
    play_changes(f, t);

    bool burnout_ends = f->burnout_left == 1;
    f->burnout_left = (uint8_t)(f->burnout_left - (f->burnout_left != 0));
    advance_body(f, t);
    advance_face(f);
    advance_aura(f, t);
    if (burnout_ends)
        f->meter = BUILDING;
    play_changes(f, t);
}

static void tick(void *context, game *g)
{
    fighter *fighters = context;
    const bool *forward = game_flags(g, HOLD_FORWARD), *back = game_flags(g, HOLD_BACK),
               *down = game_flags(g, HOLD_DOWN);
    for (size_t i = 0; i < g->command_count; i++)
        fighters[g->commands[i].actor].command = (uint8_t)g->commands[i].kind;
    for (size_t i = 0, count = g->count; i < count; i++)
        update(&fighters[i], &(turn){g, &g->actors[i], forward[i], back[i], down[i]});
}

static void *create(const workload *work, game *g)
{
    (void)work;
    fighter *fighters = must_allocate(g->count, sizeof *fighters);
    for (size_t i = 0; i < g->count; i++)
        set_body(&fighters[i], IDLE);
    return fighters;
}

const contender fighter_switch = {.name = "switch", .create = create, .tick = tick, .destroy = free};
