// Surveys motions and `play` actions, and bounds their rates.
#include "verify/survey.h"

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

static interval range_of_option(const chart_survey *survey, uint32_t code)
{
    return code == TABLE_NONE ? only(key_of_float(1)) : term_of_code(survey->shape, code)->range;
}

static void add_reads(live_reads *to, live_reads more)
{
    *to = (live_reads){to->reads | more.reads, to->values | more.values};
}

static live_reads reads_of(const chart_survey *survey, uint32_t code)
{
    const term *node = code == TABLE_NONE ? &(term){0} : term_of_code(survey->shape, code);
    return (live_reads){node->reads, node->values};
}

void list_edges(const table *t, const table_clip *clip, arena *memory, key_list *edges)
{
    ARRAY_APPEND(memory, edges, 0);
    ARRAY_APPEND(memory, edges, cycle_of(clip));
    for (uint32_t i = 0; i < 2 * clip->marks.count; i++) {
        const table_mark *mark = &t->marks[clip->marks.first + i / 2];
        ARRAY_APPEND(memory, edges, i % 2 ? mark->end : mark->start);
        if (clip->loop == TABLE_PINGPONG)
            ARRAY_APPEND(memory, edges, cycle_of(clip) - (i % 2 ? mark->end : mark->start));
    }
    sort_distinct_keys(edges);
}

static motion_facts survey_clip(const table *t, const table_clip *clip, arena *memory, key_list *edges)
{
    double cycle = (double)cycle_of(clip);
    motion_facts facts = {1,
                          .has_loop = clip->loop != TABLE_ONCE,
                          .has_one_shot = clip->loop == TABLE_ONCE,
                          .has_stride = clip->stride > 0,
                          .lacks_stride = !(clip->stride > 0),
                          .least_gap = FOREVER,
                          .node_speeds = one,
                          .cycles = {cycle, cycle},
                          .strides =
                              clip->stride > 0 ? (span_of_numbers){clip->stride, clip->stride} : no_numbers};
    edges->count = 0;
    list_edges(t, clip, memory, edges);
    for (size_t i = 1; i < edges->count; i++)
        facts.least_gap = lesser(facts.least_gap, edges->items[i] - edges->items[i - 1]);
    facts.most_edges = (uint32_t)edges->count + 1;
    return facts;
}

static motion_facts survey_blend(const chart_survey *survey, const table_blend *blend)
{
    motion_facts facts = {.flags = blend->flags,
                          .has_memory = blend->flags & TABLE_LOCK || blend->hysteresis > 0,
                          .least_gap = FOREVER,
                          .node_speeds = no_numbers,
                          .cycles = no_numbers,
                          .strides = no_numbers};
    span_of_numbers own_speeds = no_numbers;
    if (!(blend->flags & TABLE_LOCK)) {
        add_reads(&facts.choice, reads_of(survey, blend->x));
        add_reads(&facts.choice, reads_of(survey, blend->y));
    }
    for (uint32_t i = 0; i < blend->nodes.count; i++) {
        const table_node *node = &survey->table->nodes[blend->nodes.first + i];
        const motion_facts *inner = &survey->motions[node->motion];
        facts.leaf_count += inner->leaf_count;
        facts.flags |= inner->flags;
        facts.has_free |= inner->has_free || node->is_free;
        facts.has_memory |= inner->has_memory;
        facts.has_loop |= inner->has_loop;
        facts.has_one_shot |= inner->has_one_shot;
        facts.least_gap = lesser(facts.least_gap, inner->least_gap);
        facts.most_edges = (uint32_t)greater(facts.most_edges, inner->most_edges);
        facts.has_stride |= inner->has_stride;
        facts.lacks_stride |= inner->lacks_stride;
        facts.node_speeds = join(facts.node_speeds, inner->node_speeds);
        facts.cycles = join(facts.cycles, inner->cycles);
        facts.strides = join(facts.strides, inner->strides);
        own_speeds = join(own_speeds, span_of_floats(range_of_option(survey, node->speed)));
        add_reads(&facts.choice, inner->choice);
        add_reads(&facts.speeds, inner->speeds);
        add_reads(&facts.speeds, reads_of(survey, node->speed));
    }
    // A free clip leaves out the speeds of the blends around its own.
    facts.node_speeds = times(facts.has_free ? join(own_speeds, one) : own_speeds, facts.node_speeds);
    facts.can_change = facts.choice.reads && facts.leaf_count > 1;
    return facts;
}

static bool is_live(const table *t, uint32_t code)
{
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++) {
        uint32_t opcode = t->code[code].opcode;
        if (opcode == OP_PARAMETER || opcode == OP_REMAINING ||
            (opcode >= OP_ELAPSED && opcode <= OP_RANDOM_TIME))
            return false;
    }
    return code != TABLE_NONE;
}

static play_facts survey_play(const chart_survey *survey, const table_play *play)
{
    const motion_facts *motion = &survey->motions[play->motion];
    play_facts facts = {is_live(survey->table, play->speed), is_live(survey->table, play->pace),
                        .rate = motion->speeds};
    facts.can_reverse = range_of_option(survey, play->speed).low < 0 || motion->node_speeds.low < 0 ||
                        (motion->has_stride && range_of_option(survey, play->pace).low < 0);
    add_reads(&facts.rate, motion->choice);
    add_reads(&facts.rate, reads_of(survey, facts.is_speed_live ? play->speed : TABLE_NONE));
    add_reads(&facts.rate, reads_of(survey, facts.is_pace_live ? play->pace : TABLE_NONE));
    facts.can_turn = facts.can_reverse && facts.rate.reads;
    return facts;
}

// Both ends of a loop can be one edge.
static void find_shared_edges(chart_survey *survey, const table_clip *clip, arena *memory, key_list *places)
{
    const table_mark *marks = survey->table->marks + clip->marks.first;
    places->count = 0;
    for (uint32_t i = 0; i < clip->marks.count; i++)
        if (!marks[i].is_window)
            ARRAY_APPEND(memory, places, marks[i].start % clip->length);
    size_t count = places->count;
    sort_distinct_keys(places);
    for (uint32_t i = 0; i < clip->marks.count && places->count < count; i++)
        if (!marks[i].is_window)
            survey->follows_another[marks[i].id] = true;
}

static void time_play(chart_survey *survey, uint32_t play)
{
    const index_list *clips = &survey->shape->clips[survey->table->plays[play].motion];
    play_facts *facts = &survey->plays[play];
    facts->least_wait = facts->least_length = FOREVER;
    for (size_t i = 0; i < clips->count; i++) {
        const motion_facts *clip = &survey->motions[clips->items[i]];
        interval rate = rate_of(survey, play, clips->items[i]);
        facts->least_wait = lesser(facts->least_wait, time_to_cover(only(clip->least_gap), rate).low);
        facts->least_length = lesser(
            facts->least_length, time_to_cover(only(survey->table->clips[clips->items[i]].length), rate).low);
    }
    // A playhead may stand on its end and on the start of its next cycle at once.
    facts->most_edges =
        (uint32_t)lesser(survey->motions[survey->table->plays[play].motion].most_edges + 1,
                         facts->least_wait ? 3 * (STANCE_MILLISECOND / facts->least_wait + 1) : FOREVER);
}

void survey_motions(chart_survey *survey, arena *memory, effort *work)
{
    enum { CLIP_COST = 40 };
    const table *t = survey->table;
    key_list edges = {0};
    for (uint32_t i = 0; i < table_motion_count(t); i++)
        survey->motions[i] = blend_of(t, i) ? survey_blend(survey, blend_of(t, i))
                                            : survey_clip(t, &t->clips[i], memory, &edges);
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS]; i++)
        find_shared_edges(survey, &t->clips[i], memory, &edges);
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS] && !is_spent(work); i++) {
        survey->plays[i] = survey_play(survey, &t->plays[i]);
        work->spent += CLIP_COST * survey->shape->clips[t->plays[i].motion].count;
        time_play(survey, i);
    }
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
    int64_t limit = clip->loop == TABLE_ONCE ? TABLE_TIME_LIMIT : cycle_of(clip);
    return rate == 0 ? 0 : (rate < 0 ? -1 : 1) * lesser(table_rate(size), limit);
}

interval rate_for(const chart_survey *survey, uint32_t play, uint32_t clip, interval speed, interval pace)
{
    const double relative_error = 1e-5;
    const table_play *options = &survey->table->plays[play];
    const table_clip *played = &survey->table->clips[clip];
    const motion_facts *motion = &survey->motions[options->motion];
    const motion_facts *mixed = motion->flags & TABLE_SMOOTH ? motion : &survey->motions[clip];
    double cycle = (double)cycle_of(played);
    span_of_numbers factor =
        times(motion->node_speeds, clip_factor(mixed, cycle, options->pace != TABLE_NONE, pace));
    span_of_numbers rate = times(span_of_floats(speed), factor);
    bool is_exact = factor.low == 1 && factor.high == 1;
    double error = is_exact ? 0 : (1 + cycle / mixed->cycles.low) / TABLE_RATE_ONE,
           share = is_exact ? 0 : relative_error;
    return (interval){rounded_rate(rate.low, -error - fabs(rate.low) * share, played),
                      rounded_rate(rate.high, error + fabs(rate.high) * share, played)};
}

interval rate_of(const chart_survey *survey, uint32_t play, uint32_t clip)
{
    const table_play *options = &survey->table->plays[play];
    return rate_for(survey, play, clip, range_of_option(survey, options->speed),
                    range_of_option(survey, options->pace));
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
