// Works out what each motion is made of, and bounds the rate at which a `play` moves it and where it starts.
#include "analysis/shape.h"

#include <math.h>

static const span_of_numbers one = {1, 1}, no_numbers = {INFINITY, -INFINITY};

static span_of_numbers join(span_of_numbers a, span_of_numbers b)
{
    return (span_of_numbers){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// Products stop at a size that is past every rate, so that none is infinite.
static span_of_numbers times(span_of_numbers a, span_of_numbers b)
{
    const double huge = 1e150;
    span_of_numbers result = no_numbers;
    for (int corner = 0; corner < 4; corner++) {
        double product =
            fmax(fmin((corner & 1 ? a.high : a.low) * (corner & 2 ? b.high : b.low), huge), -huge);
        result = join(result, (span_of_numbers){product, product});
    }
    return result;
}

static span_of_numbers over(double number, span_of_numbers divisor)
{
    return (span_of_numbers){number / divisor.high, number / divisor.low};
}

static span_of_numbers span_of_floats(interval keys)
{
    return (span_of_numbers){float_of_key(keys.low), float_of_key(keys.high)};
}

interval range_of_option(const chart_shape *shape, uint32_t code)
{
    return code == TABLE_NONE ? only(key_of_float(1)) : term_of_code(shape, code)->range;
}

void add_reads(live_reads *to, const chart_shape *shape, uint32_t code)
{
    if (code != TABLE_NONE)
        *to = join_reads(*to,
                         (live_reads){term_of_code(shape, code)->reads, term_of_code(shape, code)->values});
}

static void list_edges(const table *t, const table_clip *clip, arena *memory, key_list *edges)
{
    ARRAY_APPEND(memory, edges, 0);
    ARRAY_APPEND(memory, edges, table_cycle(clip));
    for (uint32_t i = 0; i < 2 * clip->marks.count; i++) {
        const table_mark *mark = &t->marks[clip->marks.first + i / 2];
        ARRAY_APPEND(memory, edges, i % 2 ? mark->end : mark->start);
        if (clip->loop == TABLE_PINGPONG)
            ARRAY_APPEND(memory, edges, table_cycle(clip) - (i % 2 ? mark->end : mark->start));
    }
    sort_distinct_keys(edges);
}

static motion_facts survey_clip(const table *t, const table_clip *clip)
{
    double cycle = (double)table_cycle(clip);
    return (motion_facts){
        1,
        .has_loop = clip->loop != TABLE_ONCE,
        .has_one_shot = clip->loop == TABLE_ONCE,
        .has_markers = clip->marks.count && !t->marks[clip->marks.first].is_window, // they come first
        .has_stride = clip->stride > 0,
        .lacks_stride = !(clip->stride > 0),
        .node_speeds = one,
        .cycles = {cycle, cycle},
        .strides = clip->stride > 0 ? (span_of_numbers){clip->stride, clip->stride} : no_numbers};
}

static motion_facts survey_blend(const chart_shape *shape, const table_blend *blend)
{
    motion_facts facts = {.flags = blend->flags,
                          .has_memory = blend->flags & TABLE_LOCK || blend->hysteresis > 0,
                          .node_speeds = no_numbers,
                          .cycles = no_numbers,
                          .strides = no_numbers};
    span_of_numbers own_speeds = no_numbers;
    if (!(blend->flags & TABLE_LOCK)) {
        add_reads(&facts.choice, shape, blend->x);
        add_reads(&facts.choice, shape, blend->y);
    }
    FOR_RANGE (table_node, node, shape->table->nodes, blend->nodes) {
        const motion_facts *inner = &shape->motions[node->motion];
        facts.leaf_count += inner->leaf_count;
        facts.flags |= inner->flags;
        facts.has_free |= inner->has_free || node->is_free;
        facts.has_memory |= inner->has_memory;
        facts.has_loop |= inner->has_loop;
        facts.has_markers |= inner->has_markers;
        facts.has_one_shot |= inner->has_one_shot;
        facts.has_stride |= inner->has_stride;
        facts.lacks_stride |= inner->lacks_stride;
        facts.node_speeds = join(facts.node_speeds, inner->node_speeds);
        facts.cycles = join(facts.cycles, inner->cycles);
        facts.strides = join(facts.strides, inner->strides);
        own_speeds = join(own_speeds, span_of_floats(range_of_option(shape, node->speed)));
        facts.choice = join_reads(facts.choice, inner->choice);
        facts.speeds = join_reads(facts.speeds, inner->speeds);
        add_reads(&facts.speeds, shape, node->speed);
    }
    // A free clip leaves out the speeds of the blends around its own.
    facts.node_speeds = times(facts.has_free ? join(own_speeds, one) : own_speeds, facts.node_speeds);
    facts.can_change = facts.choice.reads && facts.leaf_count > 1;
    return facts;
}

// `seen_in` has for each clip the last motion that listed it, plus 1.
static void list_clips(chart_shape *shape, arena *memory, uint32_t motion, uint32_t *seen_in)
{
    const table_blend *blend = blend_of(shape->table, motion);
    if (!blend)
        ARRAY_APPEND(memory, &shape->clips[motion], motion);
    for (uint32_t i = 0; blend && i < blend->nodes.count; i++) {
        FOR_INDEXES (clip, shape->clips[shape->table->nodes[blend->nodes.first + i].motion]) {
            if (seen_in[clip] != motion + 1)
                ARRAY_APPEND(memory, &shape->clips[motion], clip);
            seen_in[clip] = motion + 1;
        }
    }
}

// Markers at one position fire in the order written. Both ends of a loop can be one edge, in either order.
static void find_shared_edges(chart_shape *shape, const table_clip *clip, arena *memory)
{
    key_list *edges = &shape->edges[clip - shape->table->clips];
    list_edges(shape->table, clip, memory, edges);
    const table_mark *marks = shape->table->marks + clip->marks.first;
    uint32_t *counts = ARENA_ARRAY(memory, uint32_t, edges->count + 1);
    for (uint32_t i = 0; counts && i < clip->marks.count; i++)
        if (!marks[i].is_window && counts[keys_up_to(edges, marks[i].start)]++)
            shape->follows_another[marks[i].id] = true;
    for (uint32_t i = 0; counts && i < clip->marks.count && clip->loop != TABLE_ONCE; i++)
        if (!marks[i].is_window && marks[i].start % clip->length == 0 &&
            counts[keys_up_to(edges, clip->length - marks[i].start)])
            shape->follows_another[marks[i].id] = true;
}

void shape_motions(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    uint32_t *seen_in = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_CLIPS]);
    for (uint32_t i = 0; i < table_motion_count(t) && !memory->failed; i++) {
        list_clips(shape, memory, i, seen_in);
        shape->motions[i] =
            blend_of(t, i) ? survey_blend(shape, blend_of(t, i)) : survey_clip(t, &t->clips[i]);
        FOR_INDEXES (clip, shape->clips[i])
            shape->motions[i].search_cost += 1 + t->clips[clip].marks.count / 4;
        if (!blend_of(t, i))
            find_shared_edges(shape, &t->clips[i], memory);
    }
}

bool shape_motion_has(const chart_shape *shape, uint32_t motion, uint32_t mark, bool is_window)
{
    FOR_INDEXES (clip, shape->clips[motion])
        FOR_RANGE (table_mark, own, shape->table->marks, shape->table->clips[clip].marks)
            if (own->id == mark && own->is_window == is_window)
                return true;
    return false;
}

// How a clip's rate compares with the speeds. In a smooth blend it goes by the mean of the cycles or strides.
static span_of_numbers clip_factor(const motion_facts *mixed, double cycle, bool has_pace, interval pace)
{
    span_of_numbers factor = !has_pace || mixed->lacks_stride ? over(cycle, mixed->cycles) : no_numbers;
    if (has_pace && mixed->has_stride)
        factor = join(factor, times(span_of_floats(pace), over(cycle / STANCE_SECOND, mixed->strides)));
    return mixed->has_free ? join(factor, one) : factor;
}

// Rounding never changes the sign, so an end stops at 0.
static int64_t rounded_rate(double rate, double error, const table_clip *clip)
{
    double size = fmax(fabs(rate) + (rate < 0 ? -error : error), 0);
    int64_t limit = clip->loop == TABLE_ONCE ? TABLE_TIME_LIMIT : table_cycle(clip);
    return rate == 0 ? 0 : (rate < 0 ? -1 : 1) * lesser(table_rate(size), limit);
}

interval rate_for(const chart_shape *shape, uint32_t play, uint32_t clip, interval speed, interval pace)
{
    const double relative_error = 1e-5;
    const table_play *options = &shape->table->plays[play];
    const table_clip *played = &shape->table->clips[clip];
    const motion_facts *motion = &shape->motions[options->motion];
    const motion_facts *mixed = motion->flags & TABLE_SMOOTH ? motion : &shape->motions[clip];
    double cycle = (double)table_cycle(played);
    span_of_numbers factor =
        times(motion->node_speeds, clip_factor(mixed, cycle, options->pace != TABLE_NONE, pace));
    span_of_numbers rate = times(span_of_floats(speed), factor);
    bool is_exact = factor.low == 1 && factor.high == 1;
    double error = is_exact ? 0 : (1 + cycle / mixed->cycles.low) / TABLE_RATE_ONE,
           share = is_exact ? 0 : relative_error;
    return (interval){rounded_rate(rate.low, -error - fabs(rate.low) * share, played),
                      rounded_rate(rate.high, error + fabs(rate.high) * share, played)};
}

interval rate_of(const chart_shape *shape, uint32_t play, uint32_t clip)
{
    const table_play *options = &shape->table->plays[play];
    return rate_for(shape, play, clip, range_of_option(shape, options->speed),
                    range_of_option(shape, options->pace));
}

interval time_to_cover(interval distance, interval rate)
{
    int64_t fastest = greater(-rate.low, rate.high), slowest = greater(greater(rate.low, -rate.high), 0);
    return (interval){
        fastest ? lesser(table_multiply_divide(distance.low, TABLE_RATE_ONE, 0, fastest).quotient,
                         TABLE_TIME_LIMIT)
                : TABLE_TIME_LIMIT,
        slowest ? table_multiply_divide(distance.high, TABLE_RATE_ONE, slowest - 1, slowest).quotient
                : FOREVER};
}

static interval position_asked(const table *t, const table_clip *clip, uint32_t kind, interval from)
{
    if (kind == TABLE_FROM_TIME)
        return from;
    if (kind == TABLE_FROM_FRACTION)
        return (interval){
            table_scale_time(clip->length, table_rate(float_of_key(from.low)), TABLE_RATE_ONE),
            table_scale_time(clip->length, table_rate(float_of_key(from.high)), TABLE_RATE_ONE)};
    if (from.low < 0 || from.high >= (clip->frames.count ? clip->frames.count : clip->frame_count))
        return (interval){-FOREVER, FOREVER};
    return (interval){table_clip_frame(t, clip, (uint32_t)from.low),
                      table_clip_frame(t, clip, (uint32_t)from.high)};
}

// A start can move onto a marker that is near and has just fired.
static interval with_near_markers(const table *t, const table_clip *clip, interval where)
{
    int64_t cycle = table_cycle(clip), near = table_rounding(cycle);
    interval reach = {where.low - near, where.high + near};
    FOR_RANGE (table_mark, mark, t->marks, clip->marks) {
        const int64_t places[] = {mark->start,
                                  clip->loop == TABLE_PINGPONG ? cycle - mark->start : mark->start};
        for (size_t i = 0; i < COUNT_OF(places) && !mark->is_window; i++) {
            if (interval_has(reach, places[i]))
                where = interval_hull(where, only(places[i]));
            if (clip->loop != TABLE_ONCE && places[i] % cycle &&
                (interval_has(reach, places[i] - cycle) || interval_has(reach, places[i] + cycle)))
                return (interval){0, cycle};
        }
    }
    return where;
}

interval start_of(const chart_shape *shape, uint32_t play, interval from, uint32_t clip, bool is_backward)
{
    const table_play *asked = &shape->table->plays[play];
    const table_clip *started = &shape->table->clips[clip];
    const motion_facts *motion = &shape->motions[asked->motion];
    int64_t cycle = table_cycle(started);
    if (asked->sync || (asked->from_kind && motion->has_free))
        return (interval){0, cycle};
    if (!asked->from_kind)
        return motion->has_free && is_backward ? (interval){0, cycle} : only(is_backward ? cycle : 0);
    interval where = position_asked(shape->table, started, asked->from_kind, from);
    if (started->loop == TABLE_ONCE)
        where = (interval){greater(lesser(where.low, cycle), 0), greater(lesser(where.high, cycle), 0)};
    else if (is_single(where))
        where = only((where.low % cycle + cycle) % cycle);
    else if (where.low < 0 || where.high >= cycle)
        where = (interval){0, cycle};
    return with_near_markers(shape->table, started, where);
}
