// Cruising: the fast path beside advance.c for instances whose inputs have changed, but so little that no
// guard, facing or blend gives another answer, and only rates and weights need reading.
//
// It goes over a batch once for each facing and each layer, so that what is the chart's is looked up once. An
// instance that fails a check drops out before anything of it has changed, and takes the plain path.
#include "runtime/advance.h"
#include "runtime/facing.h"
#include "runtime/playhead.h"
#include "runtime/sleep.h"

typedef struct {
    uint8_t *bytes;
    uint32_t slot;
    uint32_t changed; // 0 once it has dropped out
} cruiser;

static NEVER_INLINE step *step_of(step *s, const cruiser *c)
{
    aim_at(s, c->slot);
    s->changed = c->changed;
    s->stale = s->chart->formula_bits & ~s->group->columns.watch[c->slot];
    return s;
}

static ALWAYS_INLINE float read_float(step *s, const cruiser *c, uint32_t code)
{
    const chart_quick *quick = &s->chart->quick[code];
    if (!UNLIKELY(quick->form != QUICK_PLANE))
        return table_cell_float(s->group->columns.planes[quick->word * s->plane_stride + c->slot]);
    return quick->form == QUICK_CONSTANT ? table_cell_float(quick->word)
                                         : evaluate_float(step_of(s, c), code);
}

static void board(step *s, const uint32_t *slots, cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const columns own = s->group->columns;
    const uint32_t too_much = (uint32_t)chart->when_changes | CHANGED_ANYTHING,
                   formulas = chart->formula_bits;
    const size_t size = chart->record_size;
    for (; c < end; c++, slots++) {
        uint32_t slot = *slots, watch = own.watch[slot], changed = (own.facts[slot] & watch) ^ own.seen[slot];
        *c = (cruiser){own.records + slot * size, slot, changed};
        if (UNLIKELY(watch & formulas)) {
            update_formulas(step_of(s, c));
            // The plain path must see a formula flip for itself.
            changed |= s->changed != changed ? CHANGED_ANYTHING : 0;
        }
        const record *header = PART(c, const record, 0);
        if (UNLIKELY((changed & too_much) | own.mail[slot] | header->held | (header->scale ^ TABLE_RATE_ONE)))
            c->changed = 0;
    }
}

static void check_facing(step *s, uint32_t index, cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const table_facing facing = chart->table.facings[index];
    const uint32_t changes = (uint32_t)chart->facing_changes, at = chart->values[facing.value].at;
    const chart_sector *sectors = chart->sectors + chart->facings[index].first_sector;
    for (; c < end; c++) {
        if (!(c->changed & changes))
            continue;
        double x = read_float(s, c, facing.x), y = read_float(s, c, facing.y);
        uint32_t number = *PART(c, uint32_t, at);
        if (UNLIKELY(!is_between_borders(&sectors[number], x, y)) &&
            !stays_in_sector(chart, index, number, x, y))
            c->changed = 0;
    }
}

static void check_blends(step *s, const chart_layer *layer, cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const size_t core_at = layer->core_at, memory_at = layer->memory_at;
    for (; c < end; c++) {
        const layer_core core = *PART(c, layer_core, core_at);
        const blend_memory *memory = PART(c, blend_memory, memory_at);
        const chart_blend *blend = core.edge ? chart->plays[core.play].blend : NULL;
        // A blend that is not simple has a say in the rate, even if its own values are as they were.
        for (; blend && (c->changed & blend->changes || !blend->is_simple); memory++) {
            const chart_node *node = remembered_node(chart, blend, memory);
            if (UNLIKELY(!node) || !is_well_within(node, read_float(s, c, blend->value))) {
                c->changed = c->changed & chart->plays[core.play].changes ? 0 : c->changed;
                break;
            }
            blend = node->blend;
        }
    }
}

static ALWAYS_INLINE int64_t rate_now(step *s, const cruiser *c, const chart_play *play,
                                      const layer_motor *motor, const chart_clip *clip)
{
    double rate = play->fixed_speed           ? motor->speed
                  : play->speed == TABLE_NONE ? 1
                                              : read_float(s, c, play->speed);
    if (clip->pace_factor > 0 && has_pace(play, motor))
        rate *= (play->fixed_pace ? motor->pace : read_float(s, c, play->pace)) * clip->pace_factor;
    return whole_rate(rate, clip->length, clip->loops);
}

static void read_rates(step *s, const chart_layer *layer, const cruiser *c, const cruiser *end)
{
    const stance_chart *chart = s->chart;
    const size_t core_at = layer->core_at, due_at = layer->due_at, motor_at = layer->motor_at;
    const uint64_t group_time = (uint64_t)s->group->now;
    for (; c < end; c++) {
        const layer_core core = *PART(c, layer_core, core_at);
        const chart_play *play = &chart->plays[core.play];
        if (!(c->changed & play->changes) || !core.edge)
            continue;

        const chart_edge *edge = &chart->edges[core.edge];
        layer_motor *motor = PART(c, layer_motor, motor_at);
        int64_t rate = rate_now(s, c, play, motor, &chart->clips[edge->clip]);
        uint64_t now = PART(c, record, 0)->offset + group_time;
        if (rate == motor->head.rate)
            continue;
        update_playhead(chart, &motor->head, edge,
                        now < TABLE_TIME_LIMIT ? (stance_time)now : TABLE_TIME_LIMIT);
        motor->head.rate = rate;
        *PART(c, stance_time, due_at) =
            edge->position == NEVER_DUE ? NEVER_DUE : time_of_reaching(&motor->head, edge->position, 0);
    }
}

static void read_weights(step *s, const chart_layer *layer, const cruiser *c, const cruiser *end)
{
    for (; c < end; c++)
        if (c->changed & layer->weight_changes)
            read_layer_weight(step_of(s, c), layer);
}

// For those still cruising the first instant is over. If another is due, the plain path starts with that.
static void disembark(tick *t, const cruiser *c, const cruiser *end)
{
    const stance_group *group = t->step.group;
    const stance_chart *chart = group->chart;
    const columns own = group->columns;
    const size_t dues_at = chart->dues_at, due_count = chart->due_count;
    const stance_time group_time = t->group_time;
    for (; c < end; c++) {
        uint32_t slot = c->slot;
        if (c->changed) {
            uint64_t clock = PART(c, record, 0)->offset + (uint64_t)group_time;
            uint64_t due = (uint64_t)(UNLIKELY(chart->has_thresholds)
                                          ? next_due(step_of(&t->step, c))
                                          : earliest(PART(c, stance_time, dues_at), due_count));
            uint32_t facts = own.facts[slot] & FACT_BITS;
            own.facts[slot] = facts;
            own.seen[slot] = facts & own.watch[slot];
            if (due > clock && clock < TABLE_TIME_LIMIT) {
                own.deadlines[slot] = deadline_after((stance_time)(due - clock), group_time);
                continue;
            }
        }
        advance_instance(t, slot, unasked_predicates(group, slot));
    }
}

INTERNAL void advance_by_cruising(tick *t, const uint32_t *slots, uint32_t count)
{
    // Few enough for their records to stay in the nearest cache.
    enum { AT_ONCE = 64 };
    cruiser first[AT_ONCE];
    step *s = &t->step;
    const stance_chart *chart = s->chart;
    for (uint32_t done = 0; done < count; done += AT_ONCE) {
        const cruiser *end = first + (count - done < AT_ONCE ? count - done : AT_ONCE);
        board(s, slots + done, first, end);
        for (uint32_t i = 0; i < chart->table.count[TABLE_FACINGS]; i++)
            check_facing(s, i, first, end);
        for (const chart_layer *layer = chart->layers; layer < chart->layers + chart->layer_count; layer++)
            if (layer->memory_at)
                check_blends(s, layer, first, end);
        for (const chart_layer *layer = chart->layers; layer < chart->layers + chart->layer_count; layer++) {
            if (layer->motor_at)
                read_rates(s, layer, first, end);
            if (layer->weight_at)
                read_weights(s, layer, first, end);
        }
        disembark(t, first, end);
    }
}
