// Where limbs go: a target from a gait or a wall, and the two bones that reach for it.
#include "rig/geometry.h"

// The cosine of the angle at the root, between the upper bone and the line to a tip that is `span` away.
static double rig_cosine_at_root(double upper, double lower, double span)
{
    if (span >= upper + lower || upper == 0)
        return 1;
    // Equal bones, folded flat: the limit of ever nearer targets is a right angle.
    if (span == 0)
        return 0;
    if (span <= rig_abs(upper - lower))
        return upper > lower ? 1 : -1;
    return rig_clamp(((upper - lower) * (upper + lower) + span * span) / (2 * upper * span), -1, 1);
}

// Turns `direction` by the angle whose cosine and sine are `turn`.
static rig_vector rig_rotate(rig_vector direction, rig_vector turn)
{
    return (rig_vector){direction.x * turn.x - direction.y * turn.y,
                        direction.x * turn.y + direction.y * turn.x};
}

bool stance_rig_reach(stance_rig_vector root, stance_rig_vector target, float upper_length,
                      float lower_length, int32_t bend, stance_rig_limb *limb)
{
    double upper = rig_clamp(rig_number_in(upper_length), 0, FLT_MAX);
    double lower = rig_clamp(rig_number_in(lower_length), 0, FLT_MAX);
    rig_vector origin = rig_vector_in(root);
    rig_vector wanted = rig_between(origin, rig_vector_in(target));
    double distance = rig_length(wanted);
    double span = rig_clamp(distance, rig_abs(upper - lower), upper + lower);

    // The bones in the limb's own space, where the target lies along +x.
    double cosine = rig_cosine_at_root(upper, lower, span);
    double sine = square_root(1 - cosine * cosine);
    rig_vector upper_bone = {cosine, bend < 0 ? sine : -sine};
    rig_vector lower_bone = rig_move((rig_vector){span, 0}, upper_bone, -upper);
    if (lower == 0 || span >= upper + lower)
        lower_bone = upper_bone;

    if (limb) {
        rig_vector aim = rig_normalize(wanted);
        limb->joint = rig_vector_out(rig_move(origin, rig_rotate(aim, upper_bone), upper));
        limb->tip = rig_vector_out(span == distance ? rig_vector_in(target) : rig_move(origin, aim, span));
        limb->upper_degrees = rig_angle_out(stance__rig_angle(rig_rotate(aim, upper_bone)));
        limb->lower_degrees = rig_angle_out(stance__rig_angle(rig_rotate(aim, lower_bone)));
    }
    return span == distance;
}

static rig_vector rig_along_wall(const stance_rig_wall *wall)
{
    return rig_between(rig_vector_in(wall->start), rig_vector_in(wall->end));
}

static rig_vector rig_nearest_on_wall(const stance_rig_wall *wall, rig_vector seeker)
{
    rig_vector start = rig_vector_in(wall->start);
    rig_vector along = rig_along_wall(wall);
    double projection = rig_dot(rig_between(start, seeker), along);
    if (projection <= 0)
        return start;
    if (projection >= rig_dot(along, along))
        return rig_vector_in(wall->end);
    return rig_move(start, along, projection / rig_dot(along, along));
}

static stance_rig_contact rig_contact_with(const stance_rig_wall *walls, uint32_t index, rig_vector seeker)
{
    rig_vector point = rig_nearest_on_wall(&walls[index], seeker);
    rig_vector away = rig_between(point, seeker);
    double distance = rig_length(away);
    // Nearer than floats can tell, the direction of `away` is rounding.
    if (distance <= rig_length(point) * FLT_EPSILON)
        away = rig_rotate(rig_along_wall(&walls[index]), (rig_vector){0, 1});
    return (stance_rig_contact){rig_vector_out(point), rig_vector_out(rig_normalize(away)),
                                rig_number_out(distance), index};
}

bool stance_rig_nearest_wall(stance_rig_vector seeker, float radius, const stance_rig_wall *walls,
                             size_t wall_count, stance_rig_contact *contact)
{
    if (!walls || radius < 0)
        return false;
    rig_vector from = rig_vector_in(seeker);
    double best_square = radius > FLT_MAX ? DBL_MAX : rig_number_in(radius) * rig_number_in(radius);
    size_t best = wall_count;
    for (size_t i = 0; i < wall_count; i++) {
        rig_vector away = rig_between(rig_nearest_on_wall(&walls[i], from), from);
        double square = rig_dot(away, away);
        if (square < best_square || (square == best_square && best == wall_count)) {
            best_square = square;
            best = i;
        }
    }
    if (contact && best < wall_count)
        *contact = rig_contact_with(walls, (uint32_t)best, from);
    return best < wall_count;
}

stance_rig_vector stance_rig_gait_target(const stance_rig_gait *gait, float phase, float speed)
{
    if (!gait)
        return (stance_rig_vector){0, 0};
    double velocity = rig_number_in(speed);
    double full_speed = rig_number_in(gait->full_speed);
    double size = full_speed > 0 ? rig_clamp(rig_abs(velocity) / full_speed, 0, 1) : 1;

    rig_vector radii = rig_vector_in(gait->radii);
    rig_vector around = stance__rig_direction(rig_number_in(phase) * RIG_FULL_TURN);
    rig_vector offset = {around.x * (velocity < 0 ? -radii.x : radii.x),
                         around.y * radii.y + rig_number_in(gait->lift)};
    return rig_vector_out(rig_move(rig_vector_in(gait->rest), offset, size));
}
