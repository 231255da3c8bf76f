// Each clip is a function from its phase to targets for the hands and feet. The rig bends the limbs toward
// them, and mixes the angles by the weights that the chart gives.
#include "figure.h"

#include <string.h>

#define ANKLE_DEPTH (HIP_HEIGHT - 8)

enum { MOST_SAMPLES = 32 };
enum { LEG_BONE = 34, ARM_BONE = 28, SPINE = 46, NECK = 22, BLADE = 62 };

enum {
    LEGS = 1 << FAR_LEG | 1 << NEAR_LEG,
    ARMS = 1 << FAR_ARM | 1 << NEAR_ARM,
    BACK = 1 << LIMB_COUNT,
    WHOLE_BODY = LEGS | ARMS | BACK
};

// Feet are measured from the hips, and hands from the shoulders.
typedef struct targets {
    vector tips[LIMB_COUNT];
    float lean;
} targets;

vector figure_point(const figure *body, vector own)
{
    return plus(body->hips, turned(xy(own.x * body->facing, own.y), body->tilt));
}

static vector own_point(const figure *body, vector point)
{
    vector upright = turned(minus(point, body->hips), -body->tilt);
    return xy(upright.x * body->facing, upright.y);
}

static targets stand(const figure *body, float phase)
{
    (void)body;
    float breath = polar(360 * phase, 2).y;
    return (targets){{{-12, ANKLE_DEPTH}, {13, ANKLE_DEPTH}, {-6, 52 + breath}, {10, 51 + breath}},
                     2 + breath};
}

static targets run(const figure *body, float phase)
{
    static const stance_rig_gait foot = {{-4, ANKLE_DEPTH}, {WHEEL_RADIUS, 15}, -15, RUN_SPEED};
    static const stance_rig_gait hand = {{6, 50}, {26, 5}, -20, RUN_SPEED};
    float speed = fabsf(body->velocity.x);
    return (targets){
        {stance_rig_gait_target(&foot, phase + 0.5F, speed), stance_rig_gait_target(&foot, phase, speed),
         stance_rig_gait_target(&hand, phase, speed), stance_rig_gait_target(&hand, phase + 0.5F, speed)},
        14 * speed / RUN_SPEED};
}

static targets rise(const figure *body, float phase)
{
    (void)body;
    return (targets){{{-20, 62 - 16 * phase}, {18, 36}, {34, -14}, {-28, 34}}, 8};
}

static targets fall(const figure *body, float phase)
{
    (void)body;
    vector flail = polar(360 * phase, 5);
    return (targets){{{-14, 52}, {16, 60}, plus(xy(40, -22), flail), minus(xy(-42, 6), flail)}, -3};
}

static targets drift(const figure *body, float phase)
{
    (void)body;
    vector sway = polar(360 * phase, 7);
    return (targets){
        {plus(xy(-14, 52), sway), minus(xy(8, 50), sway), minus(xy(40, 10), sway), plus(xy(30, 30), sway)},
        6};
}

// The point of the nearest wall that lies beside `height` on the figure's back.
static vector hold_at(const figure *body, float height)
{
    stance_rig_contact hold = body->contact;
    stance_rig_nearest_wall(figure_point(body, xy(0, height)), INFINITY, &body->wall, 1, &hold);
    return own_point(body, plus(hold.point, times(hold.normal, 6)));
}

static targets hold_wall(const figure *body, float phase)
{
    (void)phase;
    const vector shoulders = {0, -SPINE};
    return (targets){{hold_at(body, 46), hold_at(body, 14), minus(hold_at(body, -SPINE - 28), shoulders),
                      minus(hold_at(body, -SPINE + 10), shoulders)},
                     0};
}

static targets slash(const figure *body, float phase)
{
    (void)body;
    float swing = clamped((phase - 0.15F) / 0.45F, 0, 1), eased = swing * swing * (3 - 2 * swing);
    return (targets){.tips[NEAR_ARM] = polar(-80 + 135 * eased, 44 + 10 * eased), .lean = -6 + 30 * eased};
}

// A clip of a higher rank takes its weight from the lower ones, in the parts that it moves.
typedef struct clip_pose {
    const char *name;
    targets (*pose)(const figure *body, float phase);
    unsigned parts, rank;
} clip_pose;

enum { ATTACK_RANK = 2 };

static const clip_pose clip_poses[] = {
    {"stand", stand, WHOLE_BODY, 0}, {"run", run, WHOLE_BODY, 0},
    {"rise", rise, WHOLE_BODY, 0},   {"fall", fall, WHOLE_BODY, 0},
    {"drift", drift, WHOLE_BODY, 0}, {"grab", hold_wall, ARMS | BACK, 1},
    {"brace", hold_wall, LEGS, 1},   {"slash", slash, 1 << NEAR_ARM | BACK, ATTACK_RANK}};

// NULL for a clip that an edit of the chart has added.
static const clip_pose *pose_named(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(clip_poses); i++)
        if (strcmp(clip_poses[i].name, name) == 0)
            return &clip_poses[i];
    return NULL;
}

// The limbs, then the back.
typedef struct mixers {
    stance_rig_mixer upper[LIMB_COUNT + 1], lower[LIMB_COUNT];
    float taken[LIMB_COUNT + 1]; // the weight mixed in so far
} mixers;

static float bone_length(int limb)
{
    return 1 << limb & LEGS ? LEG_BONE : ARM_BONE;
}

static void mix_part(mixers *bones, int part, const targets *wanted, float weight)
{
    bones->taken[part] += weight;
    if (part == LIMB_COUNT) {
        stance_rig_mix(&bones->upper[part], wanted->lean, weight);
        return;
    }
    stance_rig_limb limb;
    stance_rig_reach(xy(0, 0), wanted->tips[part], bone_length(part), bone_length(part),
                     1 << part & LEGS ? STANCE_RIG_BEND_POSITIVE : STANCE_RIG_BEND_NEGATIVE, &limb);
    stance_rig_mix(&bones->upper[part], limb.upper_degrees, weight);
    stance_rig_mix(&bones->lower[part], limb.lower_degrees, weight);
}

static void mix_rank(mixers *bones, const figure *body, stance_instance instance, unsigned rank)
{
    const mixers above = *bones;
    stance_sample samples[MOST_SAMPLES];
    size_t count = stance_pose(instance, samples, MOST_SAMPLES, sizeof *samples);
    for (size_t i = 0; i < count && i < MOST_SAMPLES; i++) {
        const clip_pose *clip = pose_named(samples[i].clip_name);
        if (!clip || clip->rank != rank)
            continue;
        targets wanted = clip->pose(body, (float)samples[i].phase);
        for (int part = 0; part <= LIMB_COUNT; part++)
            if (clip->parts & 1U << part)
                mix_part(bones, part, &wanted, (float)samples[i].weight * (1 - above.taken[part]));
    }
}

skeleton pose_figure(const figure *body, stance_instance instance)
{
    mixers bones = {0};
    mix_rank(&bones, body, instance, ATTACK_RANK);
    float blade = BLADE * bones.taken[NEAR_ARM];
    for (unsigned rank = ATTACK_RANK; rank--;)
        mix_rank(&bones, body, instance, rank);

    float lean = stance_rig_flush(&bones.upper[LIMB_COUNT], 0);
    vector shoulders = polar(lean - 90, SPINE), head = plus(shoulders, polar(lean - 85, NECK));
    skeleton posed = {.hips = body->hips,
                      .shoulders = figure_point(body, shoulders),
                      .head = figure_point(body, head),
                      .gaze = figure_point(body, plus(head, polar(lean / 2, 8)))};
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        float upper = stance_rig_flush(&bones.upper[limb], 90),
              lower = stance_rig_flush(&bones.lower[limb], 90);
        vector joint = plus(1 << limb & LEGS ? xy(0, 0) : shoulders, polar(upper, bone_length(limb))),
               tip = plus(joint, polar(lower, bone_length(limb)));
        posed.joints[limb] = figure_point(body, joint);
        posed.tips[limb] = figure_point(body, tip);
        if (limb == NEAR_ARM)
            posed.blade_tip = figure_point(body, plus(tip, polar(lower, blade)));
    }
    return posed;
}

static void draw_limb(canvas *picture, const skeleton *bones, int limb, float shade)
{
    vector root = 1 << limb & LEGS ? bones->hips : bones->shoulders;
    float radius = 1 << limb & LEGS ? 7.5F : 6;
    color suit = mix_colors(WHITE, NIGHT, shade);
    draw_stroke(picture, root, bones->joints[limb], radius + 1, NIGHT, 0.3F);
    draw_stroke(picture, root, bones->joints[limb], radius, suit, 1);
    draw_stroke(picture, bones->joints[limb], bones->tips[limb], radius - 1, suit, 1);
    draw_disc(picture, bones->joints[limb], 2.5F, mix_colors(GREY, NIGHT, shade), 1);
    draw_disc(picture, bones->tips[limb], radius, mix_colors(AMBER, NIGHT, shade), 1);
}

void draw_skeleton(canvas *picture, const skeleton *bones)
{
    vector forward = minus(bones->gaze, bones->head),
           chest = times(minus(bones->shoulders, bones->hips), 0.2F), pack = times(forward, -2);
    draw_limb(picture, bones, FAR_ARM, 0.4F);
    draw_limb(picture, bones, FAR_LEG, 0.4F);
    draw_stroke(picture, plus(plus(bones->hips, times(chest, 2)), pack),
                plus(minus(bones->shoulders, chest), pack), 10, GREY, 1);
    draw_stroke(picture, plus(bones->hips, chest), minus(bones->shoulders, times(chest, 0.5F)), 13, 0xDDE3EE,
                1);
    draw_disc(picture, bones->head, 17, WHITE, 1);
    draw_stroke(picture, plus(bones->head, times(forward, 0.3F)), bones->gaze, 9.5F, 0x1B3A5C, 1);
    draw_disc(picture, plus(bones->gaze, times(chest, 0.35F)), 2.5F, CYAN, 1);
    draw_limb(picture, bones, NEAR_LEG, 0);
    draw_stroke(picture, bones->tips[NEAR_ARM], bones->blade_tip, 6, CYAN, 0.4F);
    draw_stroke(picture, bones->tips[NEAR_ARM], bones->blade_tip, 2.5F, WHITE, 1);
    draw_limb(picture, bones, NEAR_ARM, 0);
}
