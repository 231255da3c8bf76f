// Cruising: the fast path beside advance.c for instances whose inputs have changed, but so little that no
// guard, facing or blend gives another answer, and only rates and weights need reading.
//
// It goes over a batch once for each facing and each layer, so that what is the chart's is looked up once. An
// instance that fails a check drops out before anything of it has changed.
#include "runtime/advance.h"
#include "runtime/facing.h"
#include "runtime/playhead.h"
#include "runtime/sleep.h"

typedef struct {
    uint8_t *bytes;
    uint32_t slot;
    uint32_t changed; // 0 once it has dropped out
} cruiser;

// Few enough for their records to stay in the nearest cache.
enum { CRUISERS = 64 };

static NEVER_INLINE step *step_of(step *s, const cruiser *c)
{
    aim_at(s, c->slot);
    s->unread = c->changed;
    s->stale = s->chart->formula_bits & ~s->group->columns.watch[c->slot];
    return s;
}

// The float inputs of all instances.
typedef struct {
    const uint32_t *planes;
    size_t stride;
    step *step;
} float_reader;

static inline float_reader reader_for(step *s)
{
    return (float_reader){s->group->columns.planes, s->plane_stride, s};
}

static ALWAYS_INLINE float read_float(float_reader from, const cruiser *c, const chart_quick *quick)
{
    const uint32_t *row = from.planes + c->slot;
    if (!UNLIKELY(quick->form != QUICK_PLANE))
        return table_cell_float(row[quick->word * from.stride]);
    return quick->form == QUICK_LENGTH ? table_length(table_cell_float(row[quick->word * from.stride]),
                                                      table_cell_float(row[quick->other * from.stride]))
                                       : evaluate_quick(step_of(from.step, c), quick);
}

static NEVER_INLINE void board(step *s, const uint32_t *slots, cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const columns own = s->group->columns;
    const uint32_t too_much = (uint32_t)chart->when_changes | CHANGED_ANYTHING;
    const uint64_t now = (uint64_t)s->group->now, last_start = TABLE_TIME_LIMIT - TABLE_TICK_LIMIT;
    const size_t size = chart->record_size, last_line = chart->cruising_size - 1;
    for (; c < end; c++, slots++) {
        const uint8_t *ahead = own.records + slots[CRUISE_LOOK_AHEAD] * size;
        PREFETCH(ahead);
        PREFETCH(ahead + last_line / 2);
        PREFETCH(ahead + last_line);
        uint32_t slot = *slots, changed = (own.facts[slot] & own.watch[slot]) ^ own.seen[slot];
        *c = (cruiser){own.records + slot * size, slot, changed};
        const record *header = PART(c, const record, 0);
        if (UNLIKELY(changed & too_much || own.mail[slot] || header->held ||
                     header->scale != TABLE_RATE_ONE || header->offset + now >= last_start))
            c->changed = 0;
    }
}

// The plain path must see a formula flip for itself.
static void check_formula(step *s, uint32_t bit, cruiser *c, const cruiser *end)
{
    const chart_formula formula = s->chart->formulas[lowest_bit(bit)];
    const uint32_t *watch = s->group->columns.watch, *facts = s->group->columns.facts;
    const float_reader from = reader_for(s);
    for (; c < end; c++) {
        if (!(c->changed & formula.pulses) || !(watch[c->slot] & bit))
            continue;
        bool holds;
        if (formula.length.form == QUICK_LENGTH) {
            holds = (table_float_cell(read_float(from, c, &formula.length)) >= formula.least) !=
                    formula.is_opposite;
        } else {
            refresh_facts(step_of(s, c), bit);
            holds = s->facts & bit;
        }
        if (UNLIKELY(holds != ((facts[c->slot] & bit) != 0)))
            c->changed = 0;
    }
}

static NEVER_INLINE void check_facing(step *s, uint32_t index, cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const table_facing *facing = &chart->table.facings[index];
    const chart_quick by_x = chart->quick[facing->x], by_y = chart->quick[facing->y];
    const uint32_t *xs = s->group->columns.planes +
                         (by_x.form == QUICK_PLANE ? by_x.word * s->plane_stride : 0),
                   *ys = s->group->columns.planes +
                         (by_y.form == QUICK_PLANE ? by_y.word * s->plane_stride : 0);
    const uint32_t changes = (uint32_t)chart->facing_changes;
    const bool is_of_planes = by_x.form == QUICK_PLANE && by_y.form == QUICK_PLANE;
    const size_t at = chart->values[facing->value].at;
    const chart_sector *sectors = chart->sectors + chart->facings[index].first_sector;
    for (; c < end; c++) {
        uint32_t number = *PART(c, uint32_t, at);
        if (!(c->changed & changes) ||
            !UNLIKELY(!is_of_planes || !is_between_borders(&sectors[number], table_cell_float(xs[c->slot]),
                                                           table_cell_float(ys[c->slot]))))
            continue;
        float x = read_float(reader_for(s), c, &by_x);
        if (!stays_in_sector(chart, index, number, x, read_float(reader_for(s), c, &by_y)))
            c->changed = 0;
    }
}

// Whether each blend on the way to the clip is simple, and stays with its node.
static ALWAYS_INLINE bool blends_stay(float_reader from, const cruiser *c, const chart_blend *blend,
                                      const blend_memory *memory)
{
    for (; blend && c->changed & blend->unsettling; memory++) {
        const chart_node *node = remembered_node(blend, memory);
        if (UNLIKELY(!node || !is_well_within(node, read_float(from, c, &blend->value))))
            return false;
        blend = node->blend;
    }
    return true;
}

static void check_blends(step *s, const chart_layer *layer, cruiser *c, const cruiser *end)
{
    for (; c < end; c++) {
        const layer_core *core = PART(c, layer_core, layer->core_at);
        const chart_play *play = &s->chart->plays[core->play];
        if (core->edge && c->changed & play->changes &&
            !blends_stay(reader_for(s), c, play->blend, PART(c, blend_memory, layer->memory_at)))
            c->changed = 0;
    }
}

// As read_rate, for one clip and a rate of a quick form. False, with nothing changed, if a number is of an
// unusual size or the playhead has passed the clip's end.
static ALWAYS_INLINE bool change_rate(playhead *head, stance_time *due, const chart_edge *edge, double rate,
                                      uint64_t now)
{
    double scaled = rate * (double)TABLE_RATE_ONE + 0.5;
    uint64_t passed = now - (uint64_t)head->since, old = (uint64_t)head->rate;
    if (UNLIKELY(!(scaled >= 0 && scaled < edge->usual_rates) || !table_product_fits(passed, old) ||
                 head->length != edge->own_clip->length))
        return false;
    uint64_t whole = (uint64_t)(int64_t)scaled, moved = passed * old + head->fraction,
             position = (uint64_t)head->position + moved / TABLE_RATE_ONE;
    if (UNLIKELY(whole == old || position >= edge->usual_positions))
        return whole == old;
    uint64_t left = (uint64_t)(edge->position - head->position) * TABLE_RATE_ONE - moved;
    *due = whole && edge->position != NEVER_DUE ? (stance_time)(now + (left - 1) / whole + 1) : NEVER_DUE;
    head->since = (stance_time)now;
    head->position = (stance_time)position;
    head->rate = (int64_t)whole;
    head->fraction = (uint32_t)(moved % TABLE_RATE_ONE);
    return true;
}

// On the first layer with a motor an instance can still drop out. The blends of the others have been checked.
static NEVER_INLINE void read_rates(step *s, uint32_t index, cruiser *c, const cruiser *end)
{
    const chart_layer layer = s->chart->layers[index];
    const chart_play *plays = s->chart->plays;
    const chart_edge *edges = s->chart->edges;
    const float_reader from = reader_for(s);
    const uint64_t group_time = (uint64_t)s->group->now;
    for (; c < end; c++) {
        const layer_core core = *PART(c, layer_core, layer.core_at);
        const chart_play *play = &plays[core.play];
        const chart_edge *edge = &edges[core.edge];
        if (!(c->changed & play->changes) || !core.edge)
            continue;
        if (!UNLIKELY(!blends_stay(from, c, play->blend, PART(c, blend_memory, layer.memory_at)))) {
            double factor = play->is_paced ? edge->own_clip->pace_factor : 1;
            // Without an expression that counts, the rate is as it was.
            if (play->has_steady_rate || !(factor > 0))
                continue;
            if (!UNLIKELY(!play->rate.form ||
                          !change_rate(PART(c, playhead, layer.motor_at), PART(c, stance_time, layer.due_at),
                                       edge, play->rate_factor * (read_float(from, c, &play->rate) * factor),
                                       PART(c, record, 0)->offset + group_time)))
                continue;
        }
        if (!read_layer_rate(step_of(s, c), index))
            c->changed = 0;
    }
}

static void read_weights(step *s, const chart_layer *layer, const cruiser *c, const cruiser *end)
{
    for (; c < end; c++)
        if (c->changed & layer->weight_changes)
            read_layer_weight(step_of(s, c), layer);
}

// For those still cruising the first instant is over. Lists those that have more to do, and returns the
// list's end.
static NEVER_INLINE uint32_t *disembark(tick *t, const cruiser *c, const cruiser *end, uint32_t *awake)
{
    const stance_chart *chart = t->step.chart;
    const columns own = t->step.group->columns;
    const size_t dues_at = chart->dues_at, due_count = chart->due_count;
    const uint64_t group_time = (uint64_t)t->group_time;
    const bool has_thresholds = chart->has_thresholds;
    for (; c < end; c++) {
        uint32_t slot = *awake = c->slot;
        if (UNLIKELY(!c->changed)) {
            awake++;
            continue;
        }
        uint64_t clock = PART(c, record, 0)->offset + group_time;
        uint64_t due =
            (uint64_t)(UNLIKELY(has_thresholds) ? next_due(step_of(&t->step, c))
                                                : earliest(PART(c, stance_time, dues_at), due_count));
        own.seen[slot] = (own.facts[slot] &= FACT_BITS) & own.watch[slot];
        // One that is still awake gets another deadline from whoever goes on with it.
        own.deadlines[slot] = deadline_after((stance_time)(due - clock), (stance_time)group_time);
        awake += due <= clock;
    }
    return awake;
}

static void read_layers(step *s, cruiser *first, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    bool follows_a_motor = false;
    for (const chart_layer *layer = chart->layers; layer < chart->layers + chart->layer_count; layer++) {
        if (layer->memory_at && follows_a_motor)
            check_blends(s, layer, first, end);
        follows_a_motor |= layer->motor_at != 0;
    }
    for (uint32_t i = chart->first_layer; i < chart->layer_count; i++)
        if (chart->layers[i].motor_at)
            read_rates(s, i, first, end);
    for (const chart_layer *layer = chart->layers; layer < chart->layers + chart->layer_count; layer++)
        if (layer->weight_at)
            read_weights(s, layer, first, end);
}

INTERNAL uint32_t cruise(tick *t, uint32_t *slots, uint32_t count)
{
    cruiser first[CRUISERS] = {{0}};
    step *s = &t->step;
    uint32_t *awake = slots;
    memset(slots + count, 0, CRUISE_LOOK_AHEAD * sizeof *slots);
    for (uint32_t done = 0; done < count; done += CRUISERS) {
        const cruiser *end = first + (count - done < CRUISERS ? count - done : CRUISERS);
        board(s, slots + done, first, end);
        for (uint32_t bits = s->chart->formula_bits; bits; bits &= bits - 1)
            check_formula(s, bits & -bits, first, end);
        for (uint32_t i = 0; i < s->chart->table.count[TABLE_FACINGS]; i++)
            check_facing(s, i, first, end);
        read_layers(s, first, end);
        awake = disembark(t, first, end, awake);
    }
    return (uint32_t)(awake - slots);
}
