// Playheads, as the deadline of the next edge. Distances along a clip are fine: in 1/TABLE_RATE_ONE of a
// flick.
#include "verify/machine.h"

// Fine distances are exact in clips up to this long, about 38 minutes.
#define LONGEST_CLIP (TABLE_TIME_LIMIT / TABLE_RATE_ONE)

enum {
    // A position that comes from an inexact one is rounded outward to so many parts of its clip. Otherwise
    // each
    // change of clip or rate could blur it by one more flick, and give a new zone.
    COARSE_PARTS = 16,
    // A loop whose wraps fall between flicks in more ways than this is followed only to within a flick.
    PHASE_LIMIT = 64,
    PLAYHEAD_COST = 12
};

static int64_t product(int64_t a, int64_t b)
{
    return a && b > FOREVER / a ? FOREVER : a * b;
}

static interval fine(interval flicks)
{
    return (interval){lesser(flicks.low, LONGEST_CLIP) * TABLE_RATE_ONE,
                      product(flicks.high, TABLE_RATE_ONE)};
}

static interval less_by(interval distance, interval taken)
{
    return (interval){distance.low - taken.high,
                      distance.high >= FOREVER ? FOREVER : distance.high - taken.low};
}

static interval coarsened(interval range, int64_t whole)
{
    int64_t part = whole / COARSE_PARTS + 1;
    if (is_single(range))
        return range;
    return (interval){range.low > 0 ? range.low / part * part : range.low,
                      range.high > 0 && range.high < FOREVER ? (range.high + part - 1) / part * part
                                                             : range.high};
}

static const key_list *edges_of(const machine *m, const machine_layer *layer)
{
    return &m->edges[layer->chosen.clip];
}

static int64_t length_of(const machine *m, const machine_layer *layer)
{
    return m->table->clips[layer->chosen.clip].length;
}

static bool has_finished(const machine *m, const machine_layer *layer)
{
    return layer->edge == edges_of(m, layer)->count;
}

// The positions from the edge before to the next.
static interval stretch_of(const machine *m, const machine_layer *layer)
{
    const int64_t *edges = edges_of(m, layer)->items;
    return (interval){layer->edge ? edges[layer->edge - 1] : 0, edges[layer->edge]};
}

// Sets the deadline of an edge that is `left` ahead. With `is_whole`, that is a whole number of flicks.
static void schedule(machine *m, machine_layer *layer, interval left, bool is_whole)
{
    uint32_t moment = edge_moment(m, layer->index);
    interval rate = layer->rate;
    spend(m, PLAYHEAD_COST);
    if (left.high <= 0 || (left.low <= 0 && trail_choose(&m->path, 2))) {
        layer->rest = (interval){-lesser(left.high, 0), -left.low};
        zone_set(&m->zone, moment, only(0));
        return;
    }
    left.low = greater(left.low, 1);
    if (rate.high == 0) {
        layer->rest = left;
        zone_remove(&m->zone, moment);
        return;
    }
    interval wait = {(left.low - 1) / rate.high + 1,
                     rate.low && left.high < FOREVER ? (left.high - 1) / rate.low + 1 : FOREVER};
    if (is_single(rate) && is_single(left))
        layer->rest = only(wait.low * rate.low - left.low);
    else
        layer->rest =
            (interval){0, is_whole && is_single(rate) && TABLE_RATE_ONE % rate.low == 0 ? 0 : rate.high - 1};
    m->blurred |= is_single(rate) && is_single(left) ? 0 : BLURRED_RATES;
    m->blurred |= is_single(left) && wait.low < STANCE_MILLISECOND / INSTANT_STEP_LIMIT ? BLURRED_BURSTS : 0;
    zone_set(&m->zone, moment, wait);
}

// How far ahead the next edge is now.
static interval distance_left(const machine *m, const machine_layer *layer)
{
    uint32_t moment = edge_moment(m, layer->index);
    if (!zone_find(&m->zone, moment))
        return layer->rest;
    interval wait = zone_wait(&m->zone, moment), stretch = stretch_of(m, layer);
    interval left = less_by(
        (interval){product(wait.low, layer->rate.low), product(wait.high, layer->rate.high)}, layer->rest);
    return interval_meet(
        left, (interval){wait.low ? 1 : -FOREVER, product(stretch.high - stretch.low, TABLE_RATE_ONE)});
}

// The fine position, in a clip no longer than LONGEST_CLIP.
static interval position_of(const machine *m, const machine_layer *layer)
{
    int64_t length = length_of(m, layer) * TABLE_RATE_ONE;
    if (has_finished(m, layer))
        return only(length);
    interval position = less_by(fine(only(stretch_of(m, layer).high)), distance_left(m, layer));
    return (interval){greater(lesser(position.low, length), 0), greater(lesser(position.high, length), 0)};
}

// Finds the first edge after a position.
static void find_edge(machine *m, machine_layer *layer, operand position)
{
    const key_list *edges = edges_of(m, layer);
    layer->edge = 0;
    while (layer->edge + 1 < edges->count &&
           !term_at_most(&m->terms, position, edges->items[layer->edge] - 1))
        layer->edge++;
    spend(m, layer->edge);
}

static void start_at(machine *m, machine_layer *layer, operand position, bool is_coarse)
{
    find_edge(m, layer, position);
    interval stretch = stretch_of(m, layer);
    // Only an end can be due at once.
    bool is_before_edge = term_at_most(&m->terms, position, stretch.high - 1);
    interval range = range_of(&m->terms, position);
    if (!is_running(m))
        return;
    if (is_coarse && is_before_edge)
        range =
            interval_meet(coarsened(range, length_of(m, layer)), (interval){stretch.low, stretch.high - 1});
    layer->rate = machine_rate(m, layer);
    schedule(m, layer, fine((interval){stretch.high - range.high, stretch.high - range.low}), true);
}

void playhead_start(machine *m, machine_layer *layer, operand position)
{
    start_at(m, layer, position, m->slice->phases[layer->index]);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

void playhead_pass_edge(machine *m, machine_layer *layer)
{
    int64_t rate = layer->rate.high;
    layer->edge++;
    if (has_finished(m, layer) && !m->table->clips[layer->chosen.clip].loop) {
        layer->rate = layer->rest = only(0);
        zone_remove(&m->zone, edge_moment(m, layer->index));
        return;
    }
    if (has_finished(m, layer)) {
        layer->edge = 0;
        if (rate && rate / common_divisor(rate, product(length_of(m, layer), TABLE_RATE_ONE)) > PHASE_LIMIT)
            layer->rest = interval_hull(layer->rest, (interval){0, rate - 1});
    }
    interval stretch = stretch_of(m, layer);
    schedule(m, layer, less_by(fine(only(stretch.high - stretch.low)), layer->rest), false);
}

void playhead_read_rate(machine *m, machine_layer *layer)
{
    interval rate = has_finished(m, layer) ? layer->rate : machine_rate(m, layer);
    if (rate.low == layer->rate.low && rate.high == layer->rate.high)
        return;
    interval left = distance_left(m, layer), stretch = stretch_of(m, layer);
    if (!is_single(layer->rest) && left.low > 0)
        left = interval_meet(coarsened(left, product(length_of(m, layer), TABLE_RATE_ONE)),
                             (interval){1, product(stretch.high - stretch.low, TABLE_RATE_ONE)});
    if (is_empty(left))
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
    m->has_changed_rate |= !is_single(left);
    layer->rate = rate;
    if (is_running(m))
        schedule(m, layer, left, false);
}

static bool is_in_step_with_time(const machine *m, const machine_layer *layer)
{
    return is_single(layer->rate) && layer->rate.low == TABLE_RATE_ONE && layer->rest.high == 0 &&
           !has_finished(m, layer);
}

// Between clips of one length at a rate of 1, the playhead keeps its exact relation to every other moment.
static void carry_exactly(machine *m, machine_layer *layer, int64_t old_edge)
{
    uint32_t moment = edge_moment(m, layer->index);
    interval wait = zone_wait(&m->zone, moment);
    operand position =
        term_free(&m->terms, STANCE_DURATION,
                  (interval){greater(old_edge - wait.high, 0), greater(old_edge - wait.low, 0)});
    find_edge(m, layer, position);
    interval range = range_of(&m->terms, position);
    zone_assume(&m->zone, moment, MOMENT_NOW, (interval){old_edge - range.high, old_edge - range.low});
    zone_shift(&m->zone, moment, stretch_of(m, layer).high - old_edge);
}

void playhead_carry(machine *m, machine_layer *layer, const blend_choice *chosen)
{
    machine_layer old = *layer;
    layer->chosen = *chosen;
    int64_t from = length_of(m, &old), to = length_of(m, layer);
    if (from == to && is_in_step_with_time(m, &old) && interval_covers(old.rate, machine_rate(m, layer))) {
        carry_exactly(m, layer, stretch_of(m, &old).high);
        return;
    }
    interval range = {has_finished(m, &old) ? to : 0, has_finished(m, &old) ? to : to - 1};
    if (from <= LONGEST_CLIP && !has_finished(m, &old)) {
        interval position = position_of(m, &old);
        range.low =
            lesser(table_multiply_divide(position.low, to, 0, from * TABLE_RATE_ONE).quotient, to - 1);
        range.high =
            lesser(table_multiply_divide(position.high, to, 0, from * TABLE_RATE_ONE).quotient, to - 1);
    }
    if (is_empty(range))
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
    else
        start_at(m, layer, term_free(&m->terms, STANCE_DURATION, range), true);
}

operand playhead_progress(machine *m, uint32_t index)
{
    const machine_layer *layer = &m->layers.items[m->layer_numbers[index]];
    if (layer->motion == TABLE_NONE)
        return known(0);
    interval range = {0, key_of_float(1)};
    if (length_of(m, layer) <= LONGEST_CLIP) {
        interval position = position_of(m, layer);
        int64_t length = length_of(m, layer) * TABLE_RATE_ONE;
        range = interval_hull(only(key_of_float(table_quotient(position.low, length))),
                              only(key_of_float(table_quotient(position.high, length))));
    }
    spend(m, 4 * PLAYHEAD_COST);
    m->blurred |= is_single(range) ? 0 : BLURRED_RATES;
    return term_free(&m->terms, STANCE_FLOAT, range);
}
