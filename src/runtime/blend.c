// Lets blends choose and weigh their clips.
#include "runtime/layers.h"

// A blend that is being gone through. Node numbers count from its first.
typedef struct {
    const table_blend *blend;
    const table_node *nodes;
    const keyed *order; // NULL on a plane
    blend_memory *memory;
    candidate way; // what the clips in it inherit
    double x, y;
    double along; // from `low` to `high`, 0 to 1
    double total; // of a smooth plane's weights
    uint32_t order_count;
    uint32_t low, high; // on a line, the nodes around the value; on a plane, the two nearest
    uint32_t next;      // the node to visit
} blend_frame;

static double squared_distance(const blend_frame *f, uint32_t node)
{
    double dx = f->x - f->nodes[node].x, dy = f->y - f->nodes[node].y;
    return dx * dx + dy * dy;
}

// How much nearer one node is than another. Beyond both on a line that no longer depends on the value, which
// could be so large that the two distances round to the same.
static double lead_of(const blend_frame *f, uint32_t nearer, uint32_t other)
{
    if (!f->order)
        return square_root(squared_distance(f, other)) - square_root(squared_distance(f, nearer));
    double to = f->nodes[nearer].x, from = f->nodes[other].x;
    return from < to ? 2 * (f->x < to ? f->x : to) - from - to : from + to - 2 * (f->x > to ? f->x : to);
}

// Each of these two returns the nearest node.
static uint32_t locate_on_line(blend_frame *f)
{
    uint32_t low = 0, count = f->order_count - 1;
    while (count > 1) {
        uint32_t half = count / 2;
        low += f->nodes[f->order[low + half].index].x <= f->x ? half : 0;
        count -= half;
    }
    f->low = f->order[low].index;
    f->high = f->order[low + count].index;
    double from = f->nodes[f->low].x, to = f->nodes[f->high].x;
    f->along = f->x <= from ? 0 : f->x >= to ? 1 : (f->x - from) / (to - from);
    return 2 * f->x >= from + to ? f->high : f->low;
}

static uint32_t locate_on_plane(blend_frame *f)
{
    double nearest = squared_distance(f, 0), second = DBL_MAX;
    f->low = f->high = 0;
    for (uint32_t i = 1; i < f->blend->nodes.count; i++) {
        double distance = squared_distance(f, i);
        if (distance < nearest) {
            second = nearest;
            f->high = f->low;
            nearest = distance;
            f->low = i;
        } else if (distance < second) {
            second = distance;
            f->high = i;
        }
    }
    f->along = 0;
    if (nearest > 0 && f->nodes[f->low].speed != TABLE_NONE)
        f->along = square_root(nearest) / (square_root(nearest) + square_root(second));
    return f->low;
}

// A node's weight by gradient band interpolation, before the weights are scaled to sum to 1.
static double band_weight(const blend_frame *f, uint32_t node)
{
    double x = f->nodes[node].x, y = f->nodes[node].y, weight = 1;
    for (uint32_t i = 0; i < f->blend->nodes.count && weight > 0; i++) {
        double dx = f->nodes[i].x - x, dy = f->nodes[i].y - y, span = dx * dx + dy * dy;
        // Of nodes at one place, the first written has all the weight.
        double own = span > 0 ? 1 - ((f->x - x) * dx + (f->y - y) * dy) / span : i >= node;
        weight = own < weight ? own : weight;
    }
    return weight > WEIGHT_TOLERANCE ? weight : 0;
}

// Returns the heaviest node.
static uint32_t weigh_plane(blend_frame *f)
{
    uint32_t heaviest = f->low;
    double most = 0;
    f->total = 0;
    for (uint32_t i = 0; i < f->blend->nodes.count; i++) {
        double weight = band_weight(f, i);
        f->total += weight;
        if (weight > most + WEIGHT_TOLERANCE) {
            most = weight;
            heaviest = i;
        }
    }
    return heaviest;
}

static double node_weight(const blend_frame *f, uint32_t node)
{
    if (f->order)
        return f->low == f->high ? node == f->low
               : node == f->low  ? 1 - f->along
               : node == f->high ? f->along
                                 : 0;
    // Rounding can leave no weight at all, far outside the nodes.
    return f->total > 0 ? band_weight(f, node) / f->total : node == f->low;
}

static double node_speed(step *s, const blend_frame *f, uint32_t chosen)
{
    uint32_t low = f->nodes[f->low].speed, high = f->nodes[f->high].speed, own = f->nodes[chosen].speed;
    if (low == TABLE_NONE || high == TABLE_NONE)
        return own == TABLE_NONE ? 1 : evaluate_float(s, own);
    double from = evaluate_float(s, low), to = evaluate_float(s, high);
    return from + (to - from) * f->along;
}

static void forget_memories(const stance_chart *chart, blend_memory *memories, uint32_t motion)
{
    if (is_blend(chart, motion))
        memset(memories, 0,
               chart->blends[motion - chart->table.count[TABLE_CLIPS]].memories * sizeof *memories);
}

static uint32_t choose_node(blend_frame *f, uint32_t before, bool locked)
{
    uint32_t nearest = f->order ? locate_on_line(f) : locate_on_plane(f);
    if (f->blend->flags & TABLE_SMOOTH)
        return f->order ? nearest : weigh_plane(f);
    bool may_stay =
        before < f->blend->nodes.count && before != nearest && (locked || f->blend->hysteresis > 0);
    return may_stay && (locked || lead_of(f, nearest, before) <= f->blend->hysteresis) ? before : nearest;
}

static void open_blend(step *s, blend_frame *f, uint32_t index, blend_memory *memory, candidate way)
{
    const stance_chart *chart = s->chart;
    const table_blend *blend = &chart->table.blends[index];
    table_range order = chart->blends[index].order;
    // After a reload, the node that it remembers may be gone.
    uint32_t before = memory->node - 1;
    before =
        before < blend->nodes.count && chart->nodes[blend->nodes.first + before].memory ? before : TABLE_NONE;
    bool locks = blend->flags & TABLE_LOCK, locked = locks && before != TABLE_NONE,
         smooth = blend->flags & TABLE_SMOOTH;
    f->blend = blend;
    f->nodes = chart->table.nodes + blend->nodes.first;
    f->order = order.count ? chart->node_order + order.first : NULL;
    f->order_count = order.count;
    f->memory = memory;
    f->x = locked ? memory->x : evaluate_float(s, blend->x);
    f->y = locked ? memory->y : f->order ? 0 : evaluate_float(s, blend->y);

    uint32_t node = choose_node(f, before, locked);
    double speed = locked ? memory->speed : node_speed(s, f, node);
    if (node != before && memory->node) {
        way.pivot = way.pivot == TABLE_NONE ? index : way.pivot;
        if (!smooth)
            forget_memories(chart, memory, chart->table.count[TABLE_CLIPS] + index);
    }
    *memory = locks ? (blend_memory){node + 1, (float)f->x, (float)f->y, 0, speed}
                    : (blend_memory){.node = node + 1};
    way.speed *= speed;
    f->way = way;
    f->next = smooth ? 0 : node;
}

static bool outweighs(const candidate *a, const candidate *b)
{
    return a->weight > b->weight + WEIGHT_TOLERANCE ||
           (a->weight >= b->weight - WEIGHT_TOLERANCE && a->rank < b->rank);
}

// A clip that is reached by several ways has their weights, and the heaviest one's speed.
static uint32_t add_candidate(candidate *candidates, uint32_t count, candidate found)
{
    uint32_t i = 0;
    while (i < count && candidates[i].clip != found.clip)
        i++;
    double earlier = i < count ? candidates[i].weight : 0, sum = earlier + found.weight;
    if (i == count || outweighs(&found, &candidates[i]))
        candidates[i] = found;
    candidates[i].weight = sum;
    return count + (i == count);
}

// Goes through a blend and the blends in it, and returns how many clips have weight.
static uint32_t gather_candidates(step *s, uint32_t root)
{
    const stance_chart *chart = s->chart;
    const workspace *work = &s->group->work;
    blend_frame frames[TABLE_DEPTH_LIMIT];
    uint32_t depth = 1, count = 0, clips = chart->table.count[TABLE_CLIPS];
    open_blend(s, frames, root, work->memories, (candidate){1, 1, 0, 0, TABLE_NONE});
    while (depth) {
        blend_frame *f = &frames[depth - 1];
        if (f->next >= f->blend->nodes.count) {
            depth--;
            continue;
        }
        bool smooth = f->blend->flags & TABLE_SMOOTH;
        uint32_t node = f->next, motion = f->nodes[node].motion;
        const chart_node *place = &chart->nodes[f->blend->nodes.first + node];
        candidate way = f->way;
        f->next = smooth ? node + 1 : TABLE_NONE;
        way.weight *= smooth ? node_weight(f, node) : 1;
        way.rank += place->rank;
        way.clip = motion;
        // A node that shares its place on a line with an earlier one has no memory.
        if (!place->memory)
            continue;
        if (!(way.weight > 0))
            forget_memories(chart, f->memory + place->memory, motion);
        else if (motion < clips)
            count = add_candidate(work->candidates, count, way);
        else
            open_blend(s, &frames[depth++], motion - clips, f->memory + place->memory, way);
    }
    return count;
}

static void mix_cycles(const stance_chart *chart, const candidate *candidates, choice *chosen)
{
    double length = 0, stride = 0;
    bool all_have_strides = true;
    for (uint32_t i = 0; i < chosen->shares; i++) {
        const table_clip *clip = &chart->table.clips[candidates[i].clip];
        double weight = candidates[i].weight;
        length += weight * (double)clip->length;
        stride += weight * clip->stride;
        all_have_strides &= clip->stride > 0;
        if (clip->stride > 0)
            chosen->turned += weight / clip->stride;
        else
            chosen->unturned += weight * (double)STANCE_SECOND / (double)clip->length;
    }
    chosen->length = length < 1                          ? 1
                     : length < (double)TABLE_TIME_LIMIT ? (stance_time)(length + 0.5)
                                                         : TABLE_TIME_LIMIT;
    chosen->stride = all_have_strides ? stride : 0;
}

static void start_from(step *s, uint32_t index, const blend_memory *memories)
{
    size_t size = s->chart->blends[index].memories * sizeof *memories;
    if (memories)
        memcpy(s->group->work.memories, memories, size);
    else
        memset(s->group->work.memories, 0, size);
}

// The node well within which a value lies, or TABLE_NONE. The nodes of a facing or an enum lie at their
// numbers.
static uint32_t node_around(const chart_blend *blend, float value)
{
    enum { FEW = 4 };
    uint32_t number = value >= 0 && value < (float)blend->simple_nodes ? (uint32_t)value : 0;
    if (is_well_within(&blend->first_node[number], value))
        return number;
    for (number = 0; number < blend->simple_nodes && number < FEW; number++)
        if (is_well_within(&blend->first_node[number], value))
            return number;
    return TABLE_NONE;
}

// The fast path beside gather_candidates, for a simple blend. False unless each blend on the way surely
// stays, or has no hysteresis and a value far from any border.
static bool choose_simply(step *s, uint32_t index, choice *chosen)
{
    const stance_chart *chart = s->chart;
    uint32_t clips = chart->table.count[TABLE_CLIPS], motion = clips + index, pivot = TABLE_NONE;
    for (blend_memory *memory = s->group->work.memories; motion >= clips; memory++) {
        const chart_blend *blend = &chart->blends[motion - clips];
        float value = evaluate_quick(s, &blend->value);
        uint32_t node = memory->node - 1;
        if (node >= blend->simple_nodes || !is_well_within(&blend->first_node[node], value))
            node =
                chart->table.blends[motion - clips].hysteresis == 0 ? node_around(blend, value) : TABLE_NONE;
        if (node == TABLE_NONE)
            return false;
        if (memory->node && memory->node != node + 1) {
            pivot = pivot == TABLE_NONE ? motion - clips : pivot;
            forget_memories(chart, memory, motion);
        }
        *memory = (blend_memory){.node = node + 1};
        motion = chart->table.nodes[blend->nodes.first + node].motion;
    }
    *chosen = choice_of_clip(chart, motion);
    chosen->pivot = pivot;
    return true;
}

static NEVER_INLINE choice choose_from_blend(step *s, uint32_t index, const blend_memory *memories)
{
    const stance_chart *chart = s->chart;
    const workspace *work = &s->group->work;
    choice chosen;
    start_from(s, index, memories);
    if (HAS_FAST_PATHS && chart->blends[index].is_simple && s->group->takes_short_ways) {
        if (choose_simply(s, index, &chosen))
            return chosen;
        start_from(s, index, memories);
    }
    uint32_t count = gather_candidates(s, index);
    const candidate *heaviest = work->candidates;
    for (uint32_t i = 1; i < count; i++)
        heaviest = outweighs(&work->candidates[i], heaviest) ? &work->candidates[i] : heaviest;
    chosen = choice_of_clip(chart, heaviest->clip);
    chosen.pivot = heaviest->pivot;
    chosen.speed = heaviest->speed;
    if (count > 1) {
        chosen.shares = count;
        mix_cycles(chart, work->candidates, &chosen);
    }
    return chosen;
}

INTERNAL choice choose_clip(step *s, uint32_t motion, const blend_memory *memories)
{
    return is_blend(s->chart, motion)
               ? choose_from_blend(s, motion - s->chart->table.count[TABLE_CLIPS], memories)
               : choice_of_clip(s->chart, motion);
}
