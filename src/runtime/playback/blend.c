// Lets blends choose and weigh their clips.
#include "runtime/playback/blend.h"

#include "runtime/instance/vectors.h"

static double squared_distance(const blend_point *point, const chart_node *node)
{
    double dx = point->x - node->x, dy = point->y - node->y;
    return dx * dx + dy * dy;
}

// How much nearer one node is than another. Beyond both on a line that no longer depends on the value, which
// could be so large that the two distances round to the same.
static double lead_of(const chart_blend *blend, const blend_point *point, const chart_node *nearer,
                      const chart_node *other)
{
    if (!blend->segments)
        return square_root(squared_distance(point, other)) - square_root(squared_distance(point, nearer));
    double x = point->x, to = nearer->x, from = other->x;
    return from < to ? 2 * (x < to ? x : to) - from - to : from + to - 2 * (x > to ? x : to);
}

// Returns the nearest node.
static NEVER_INLINE const chart_node *locate_on_plane(const chart_blend *blend, blend_point *point)
{
    double nearest = squared_distance(point, blend->nodes), second = DBL_MAX;
    point->low = point->high = blend->nodes;
    for (const chart_node *node = blend->nodes + 1; node < blend->nodes + blend->node_count; node++) {
        double distance = squared_distance(point, node);
        if (distance < nearest) {
            second = nearest;
            point->high = point->low;
            nearest = distance;
            point->low = node;
        } else if (distance < second) {
            second = distance;
            point->high = node;
        }
    }
    point->along = nearest > 0 && point->low->speed
                       ? square_root(nearest) / (square_root(nearest) + square_root(second))
                       : 0;
    return point->low;
}

// Gradient band interpolation gives a node 1 less the greatest part of the way that the point has gone toward
// any other node. These two find that part for each node, or any number from 1 up if it is that much.
static inline void find_ways_gone(const chart_blend *blend, const blend_point *point, double *gone)
{
    const band_pair *band = blend->bands;
    for (uint32_t i = 0; i < blend->node_count; i += 2) {
        const pair x = pair_subtract(pair_of(point->x), pair_load(band->x)),
                   y = pair_subtract(pair_of(point->y), pair_load(band->y));
        pair most = pair_of(0);
        for (const band_pair *end = ++band + blend->node_count; band < end; band++)
            most = pair_larger(
                most, pair_add(pair_multiply(pair_load(band->x), x), pair_multiply(pair_load(band->y), y)));
        memcpy(gone + i, &most, sizeof most);
    }
}

// The nearest node leaves most of the others nothing, so it is tried first.
static NEVER_INLINE void find_ways_gone_among_many(const chart_blend *blend, const blend_point *point,
                                                   double *gone)
{
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++, gone++) {
        *gone = 0;
        for (uint32_t i = 0; *gone < 1 && i <= blend->node_count; i++) {
            const direction band = band_toward(node, i ? &blend->nodes[i - 1] : point->low);
            const double part = (point->x - node->x) * band.x + (point->y - node->y) * band.y;
            *gone = part > *gone ? part : *gone;
        }
    }
}

// Gives each node a weight, and returns the heaviest. The weights add up to the point's `total`.
static NEVER_INLINE const chart_node *weigh_plane(const chart_blend *blend, blend_point *point,
                                                  double *weights)
{
    const chart_node *heaviest = NULL;
    double most = 0, total = 0;
    if (UNLIKELY(!blend->bands || blend->has_speeds))
        locate_on_plane(blend, point);
    (!BUILT_FOR_SIZE && blend->bands ? find_ways_gone : find_ways_gone_among_many)(blend, point, weights);
    for (uint32_t i = 0; i < blend->node_count; i++) {
        const double weight = 1 - weights[i];
        weights[i] = 0;
        if (!(weight > WEIGHT_TOLERANCE) || !blend->nodes[i].is_first_at_place)
            continue;
        total += weights[i] = weight;
        // Any weight at all beats that of a free node.
        const double claim = blend->nodes[i].is_free ? weight : weight + 1;
        if (claim > most + WEIGHT_TOLERANCE) {
            most = claim;
            heaviest = &blend->nodes[i];
        }
    }
    // Rounding can leave no weight at all, far outside the nodes.
    if (UNLIKELY(!heaviest)) {
        heaviest = locate_on_plane(blend, point);
        weights[heaviest->number] = total = 1;
    }
    point->total = total;
    return heaviest;
}

static NEVER_INLINE double node_speed(instance_context *c, const blend_point *point, const chart_node *chosen)
{
    if (!point->low->speed || !point->high->speed || point->low->is_free || point->high->is_free)
        return chosen->speed && !chosen->is_free ? evaluate_float(c, chosen->speed) : 1;
    const double low = evaluate_float(c, point->low->speed);
    return speed_between(low, evaluate_float(c, point->high->speed), point->along);
}

static inline double *weights_of(const instance_context *c, const chart_blend *blend)
{
    return c->work.node_weights + blend->first_node + blend->index;
}

static inline const chart_node *choose_node(instance_context *c, const chart_blend *blend, blend_point *point,
                                            const chart_node *before)
{
    bool smooth = blend->flags & TABLE_SMOOTH;
    if (!smooth && before && blend->flags & TABLE_LOCK)
        return before;
    if (smooth && !blend->segments)
        return weigh_plane(blend, point, weights_of(c, blend));
    const chart_node *nearest =
        blend->segments ? locate_on_line(blend, point) : locate_on_plane(blend, point);
    if (smooth && UNLIKELY(nearest->is_free) && point->along > 0 && point->along < 1) {
        const chart_node *other = nearest == point->low ? point->high : point->low;
        return other->is_free ? nearest : other;
    }
    if (smooth)
        return nearest;
    return before && before != nearest && blend->hysteresis > 0 &&
                   lead_of(blend, point, nearest, before) <= blend->hysteresis
               ? before
               : nearest;
}

static inline bool outweighs(const candidate *a, const candidate *b)
{
    if (UNLIKELY(a->is_free != b->is_free))
        return b->is_free;
    return a->weight > b->weight + WEIGHT_TOLERANCE ||
           (a->weight >= b->weight - WEIGHT_TOLERANCE && a->rank < b->rank);
}

// A clip that is reached by several ways has their weights, and the heaviest one's speed. Its free nodes
// make another for each speed, since they are at other times.
static NEVER_INLINE bool merge_candidate(choice *chosen, const candidate *found)
{
    for (candidate *known = chosen->candidates; known < found; known++) {
        if (known->clip != found->clip || known->is_free != found->is_free ||
            (found->is_free && known->speed != found->speed))
            continue;
        const double sum = known->weight + found->weight;
        known->weight -= known->lesser_ways;
        if (outweighs(found, known))
            *known = *found;
        known->lesser_ways = sum - known->weight;
        known->weight = sum;
        return true;
    }
    return false;
}

static ALWAYS_INLINE void add_candidate(instance_context *c, choice *chosen, const chart_node *node,
                                        candidate way)
{
    const uint64_t bit = UINT64_C(1) << node->clip->index % 64;
    if (UNLIKELY(node->is_free))
        way.speed = own_speed(c, node);
    candidate *found = &chosen->candidates[chosen->count];
    *found =
        (candidate){way.weight, way.speed, node->clip, way.pivot, way.rank + node->rank, node->is_free, 0};
    chosen->count += !(UNLIKELY(chosen->clip_bits & bit) && merge_candidate(chosen, found));
    chosen->clip_bits |= bit;
}

static void walk_blend(instance_context *c, const chart_blend *blend, blend_memory *memory, bool keeps,
                       choice *chosen, const candidate *way);

// A node that `is_chosen` keeps its memory, even if it has no weight.
// NOLINTNEXTLINE(misc-no-recursion): blends nest TABLE_DEPTH_LIMIT deep at most
static ALWAYS_INLINE void visit_node(instance_context *c, const chart_node *node, blend_memory *memory,
                                     bool keeps, choice *chosen, candidate way, bool is_chosen)
{
    // A node that shares its place on a line with an earlier one has neither weight nor memory.
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): choose_node always gives a node
    blend_memory *nested = node->blend && memory && node->memory ? nested_memory(memory, node) : NULL;
    if (way.weight > 0 && node->clip) {
        add_candidate(c, chosen, node, way);
    } else if (is_chosen && node->blend && node->memory) {
        candidate inherited = way;
        inherited.rank += node->rank;
        walk_blend(c, node->blend, nested, keeps, chosen, &inherited);
    } else if (nested && nested->node) {
        chosen->changes_memory = true;
        if (keeps)
            memset(nested, 0, node->blend->memory_size);
    }
}

// Until when the weights of a point that glides can be taken to change evenly; or `until` if that is earlier.
// They bend where it passes a node. Between nodes they are straight on a line, and nearly so on a plane, if
// the way is short beside the distances to the nodes and between them.
static stance_time end_of_even_weights(const chart_blend *blend, const glide *moving,
                                       const blend_point *point, stance_time time, stance_time until)
{
    const double x = moving->to[0] - moving->from[0], y = moving->to[1] - moving->from[1],
                 square = x * x + y * y;
    const bool is_measured = blend->node_count <= MOST_MEASURED_NODES;
    double room = blend->least_square / 16, part = 1;
    for (const chart_node *node = blend->nodes; is_measured && node < blend->nodes + blend->node_count;
         node++) {
        const double ahead = (node->x - point->x) * x + (node->y - point->y) * y,
                     distance = squared_distance(point, node) / 4;
        part = ahead > 0 && ahead < part * square ? ahead / square : part;
        room = distance < room ? distance : room;
    }
    const stance_time bend = time + 1 + (stance_time)(part * (double)moving->length);
    const int coarseness =
        is_measured && blend->segments && !blend->has_blends ? 3 : 2 * (square < room) + (16 * square < room);
    return end_of_piece(moving->end, moving->length / 2 << coarseness, time, bend < until ? bend : until);
}

// Sends a smooth blend's point toward its values or, when the pose is weighed, gives where it has got to.
static NEVER_INLINE void glide_point(instance_context *c, const chart_blend *blend, blend_memory *memory,
                                     bool keeps, choice *chosen, blend_point *point)
{
    glide *moving = glide_of(blend, memory);
    if (chosen->pose_time >= 0 && memory->node) {
        point->x = glide_at(moving, 0, chosen->pose_time);
        point->y = glide_at(moving, 1, chosen->pose_time);
        chosen->glides |= chosen->pose_time < moving->end;
        if (chosen->pose_time < moving->end && chosen->pose_time < chosen->steady_until)
            chosen->steady_until =
                end_of_even_weights(blend, moving, point, chosen->pose_time, chosen->steady_until);
    } else if (!memory->node || moving->to[0] != point->x || moving->to[1] != point->y) {
        chosen->changes_memory |= !memory->node || chosen->aim.moving;
        if (keeps)
            glide_to(moving, (float)point->x, (float)point->y, c->now,
                     memory->node ? evaluate(c, blend->fade) : 0);
        else
            chosen->aim = (glide_aim){moving, blend->fade, (float)point->x, (float)point->y};
    }
}

// Adds a blend's clips to the choice. `way` is what they inherit.
// NOLINTNEXTLINE(misc-no-recursion)
static void walk_blend(instance_context *c, const chart_blend *blend, blend_memory *memory, bool keeps,
                       choice *chosen, const candidate *way)
{
    // After a reload, the node that it remembers may be gone.
    uint32_t remembered = memory ? memory->node : 0;
    const chart_node *before = remembered - 1 < blend->node_count && blend->nodes[remembered - 1].memory
                                   ? &blend->nodes[remembered - 1]
                                   : NULL;
    bool locked = blend->flags & TABLE_LOCK && before, smooth = blend->flags & TABLE_SMOOTH;
    blend_point point;
    point.x = locked ? memory->x : evaluate_float(c, blend->x);
    point.y = locked ? memory->y : blend->y ? evaluate_float(c, blend->y) : 0;
    if (UNLIKELY(blend->glide_at) && memory)
        glide_point(c, blend, memory, keeps, chosen, &point);
    chosen->mixer = chosen->mixer || !smooth ? chosen->mixer : blend;
    const chart_node *node = choose_node(c, blend, &point, before);
    double speed = locked ? memory->speed : blend->has_speeds ? node_speed(c, &point, node) : 1;
    candidate own = *way;
    own.speed *= speed;
    if (node != before) {
        chosen->changes_memory = true;
        own.pivot = own.pivot || !remembered ? own.pivot : blend;
        if (remembered && !smooth && blend->fade && own.weight > chosen->fader_weight) {
            chosen->fader = blend;
            chosen->fader_weight = own.weight;
        }
        if (!smooth)
            memory = keeps ? memset(memory, 0, blend->memory_size) : NULL;
        if (keeps && blend->flags & TABLE_LOCK)
            *memory = (blend_memory){0, 0, (float)point.x, (float)point.y, speed};
        if (keeps)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a walk that keeps has a memory
            memory->node = node->number + 1;
    }

    // The nodes go in the order written. Those without weight matter only if they have something to forget.
    if (!smooth) {
        visit_node(c, node, memory, keeps, chosen, own, true);
        return;
    }
    const bool is_pair = blend->segments && !blend->has_blends;
    const chart_node *last = !is_pair                 ? blend->nodes + blend->node_count - 1
                             : point.low < point.high ? point.high
                                                      : point.low;
    const double *weights = blend->segments ? NULL : weights_of(c, blend);
    for (node = !is_pair                 ? blend->nodes
                : point.low < point.high ? point.low
                                         : point.high;
         node <= last; node++) {
        if (weights && !(weights[node->number] > 0) && !node->blend)
            continue;
        const double weight =
            weights ? weights[node->number] / point.total
                    : (node == point.low ? 1 - point.along : 0) + (node == point.high ? point.along : 0);
        own.weight = way->weight * weight;
        if (node->blend)
            visit_node(c, node, memory, keeps, chosen, own, weight > 0 || blend->glide_at);
        else if (own.weight > 0)
            add_candidate(c, chosen, node, own);
    }
}

static const candidate whole_way = {.weight = 1, .speed = 1};

INTERNAL void weigh_clips_at(instance_context *c, const chart_blend *blend, blend_memory *memory,
                             stance_time time, stance_time until, choice *chosen)
{
    clear_choice(chosen);
    chosen->pose_time = time;
    chosen->steady_until = until;
    chosen->glides = false;
    walk_blend(c, blend, memory, ONLY_LOOK, chosen, &whole_way);
}

INTERNAL_INLINE void choose_clips(instance_context *c, const chart_blend *blend, blend_memory *memory,
                                  bool keeps, choice *chosen)
{
    walk_blend(c, blend, memory, keeps, chosen, &whole_way);
    const candidate *lead = chosen->candidates;
    for (const candidate *other = lead + 1; other < chosen->candidates + chosen->count; other++)
        lead = outweighs(other, lead) ? other : lead;
    chosen->lead = lead;
}
