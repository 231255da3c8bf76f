// Packs and unpacks states. The key is whole numbers of seven bits a byte.
#include "verify/packing.h"

enum { FEW_VALUES = 16, POOL_GROWTHS = 4, IS_STARTED = 1, IS_DONE = 2, IS_IN_TICK = 4, PACKING_COST = 30 };

// Writes to a packer, or without one reads.
typedef struct {
    machine *m;
    packer *out;
    const uint8_t *key;
    const int64_t *box;
} codec;

static int64_t pass_any(codec *c, int64_t number)
{
    uint64_t bits = 0;
    if (!c->out) {
        for (unsigned shift = 0, more = 1; more; shift += 7) {
            bits |= (uint64_t)(*c->key & 0x7F) << shift;
            more = *c->key++ & 0x80;
        }
        return (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
    }
    bits = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    do {
        uint8_t byte = (uint8_t)((bits & 0x7F) | (bits > 0x7F ? 0x80 : 0));
        if (ARRAY_RESERVE(c->m->memory, &c->out->key, 1))
            c->out->key.items[c->out->key.count++] = byte;
    } while (bits >>= 7);
    return number;
}

// Returns the number written or read, so one function describes a part for both directions.
static inline int64_t pass(codec *c, int64_t number)
{
    // Most numbers take one byte.
    if (!c->out && !(*c->key & 0x81))
        return *c->key++ >> 1;
    if (!c->out || number < 0 || number >= 0x40 || c->out->key.count == c->out->key.capacity)
        return pass_any(c, number);
    c->out->key.items[c->out->key.count++] = (uint8_t)(number << 1);
    return number;
}

// TABLE_NONE takes one byte.
static inline void pass_index(codec *c, uint32_t *index)
{
    *index = (uint32_t)pass(c, (uint32_t)(*index + 1)) - 1;
}

static void pass_indexes(codec *c, uint32_t *indexes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        pass_index(c, &indexes[i]);
}

static int64_t pass_bound(codec *c, int64_t bound)
{
    if (!c->out)
        return *c->box++;
    if (ARRAY_RESERVE(c->m->memory, &c->out->box, 1))
        c->out->box.items[c->out->box.count++] = bound;
    return bound;
}

static interval pass_range(codec *c, interval range, bool may_be_exact)
{
    if (may_be_exact && pass(c, is_single(range)))
        return only(pass(c, range.low));
    range.low = -pass_bound(c, -range.low);
    range.high = pass_bound(c, range.high);
    return range;
}

static void pass_states(codec *c)
{
    machine *m = c->m;
    for (uint32_t i = 0; !c->out && i < m->active_count; i++)
        m->is_active[m->active[i]] = false;
    pass_index(c, &m->active_count);
    pass_indexes(c, m->active, m->active_count);
    for (uint32_t i = 0; !c->out && i < m->active_count; i++)
        m->is_active[m->active[i]] = true;
    for (uint32_t i = 0; i < m->table->count[TABLE_HISTORIES]; i++) {
        const shaped_history *history = &m->shape->histories[i];
        if (m->is_active[m->table->histories[i].parent] && !history->is_used_inside)
            memset(m->remembered + history->first, 0, history->count * sizeof *m->remembered);
        else
            pass_indexes(c, m->remembered + history->first, history->count);
    }
}

static void pass_layer(codec *c, machine_layer *layer)
{
    if (!c->out)
        *layer =
            (machine_layer){.index = layer->index, .first_slot = layer->first_slot, .options = TABLE_NONE};
    pass_index(c, &layer->request);
    pass_index(c, &layer->motion);
    if (layer->motion == TABLE_NONE)
        return;
    pass_index(c, &layer->options);
    pass_index(c, &layer->edge);
    pass_index(c, &layer->chosen.clip);
    pass_indexes(c, layer->chosen.nodes, blend_of(c->m->table, layer->motion) ? BLEND_PATH_LIMIT : 0);
    layer->rate.low = pass(c, layer->rate.low - TABLE_RATE_ONE) + TABLE_RATE_ONE;
    layer->rate.high = pass(c, layer->rate.high - layer->rate.low) + layer->rate.low;
    layer->rest = pass_range(c, layer->rest, true);
}

static void pass_zone(codec *c, zone *z)
{
    pass_index(c, &z->count);
    pass_indexes(c, z->moments + 1, z->count - 1);
    for (uint32_t i = 0; i < z->count; i++)
        for (uint32_t j = 0; j < z->count; j++)
            z->most[i][j] = i == j ? 0 : pass_bound(c, z->most[i][j]);
}

// Each landmark is a cell, and so is each gap between two. Returns the cells that the range touches.
static interval widen(const machine *m, table_type type, interval range)
{
    const key_list *landmarks = &m->shape->landmarks[type];
    interval whole = interval_of_type(m->table, type);
    size_t up_to_low = keys_below(landmarks, range.low + 1), below_high = keys_below(landmarks, range.high);
    return (interval){up_to_low ? lesser(landmarks->items[up_to_low - 1] + 1, range.low) : whole.low,
                      below_high < landmarks->count ? greater(landmarks->items[below_high] - 1, range.high)
                                                    : whole.high};
}

static bool is_number(const machine *m, const machine_slot *slot)
{
    return slot->type != STANCE_BOOL && slot->type < STANCE_ENUM &&
           (slot->declared == TABLE_NONE || m->table->values[slot->declared].kind == TABLE_VAR);
}

static bool is_pooled(const machine *m, const machine_slot *slot)
{
    return m->fineness.pools_vars && slot->declared != TABLE_NONE && !slot->is_input;
}

// Grows a slot's pool to cover the range. Each growth makes states new again, so a falling value goes
// straight to 0, and after a few growths an end that moves goes to that of the type.
static interval pool_range(packer *out, const machine *m, size_t index, interval range)
{
    interval *pool = &out->pools[index], whole = interval_of_value(m->table, m->slots.items[index].declared);
    if (!out->seen_counts[index]) {
        out->seen_counts[index]++;
        *pool = range;
    }
    if (interval_covers(*pool, range))
        return *pool;
    bool is_patient = out->seen_counts[index]++ <= POOL_GROWTHS;
    if (range.low < pool->low)
        pool->low = range.low >= 0 ? 0 : is_patient ? range.low : lesser(whole.low, range.low);
    if (range.high > pool->high)
        pool->high = is_patient ? range.high : greater(whole.high, range.high);
    out->has_widened = out->widened[index] = true;
    return *pool;
}

static interval range_to_keep(packer *out, const machine *m, size_t index)
{
    const machine_slot *slot = &m->slots.items[index];
    interval range = range_of(&m->terms, slot->value);
    if (is_pooled(m, slot))
        return pool_range(out, m, index, range);
    if (!is_number(m, slot) || (range.low == 0 && range.high == 0))
        return range;
    int64_t words[] = {(int64_t)index, range.low, range.high};
    size_t before = out->seen.count;
    spend(m, PACKING_COST / 3);
    if (store_find(&out->seen, words, sizeof words, out->seen_counts[index] < m->fineness.exact_values)) {
        out->seen_counts[index] += out->seen.count > before;
        return range;
    }
    interval wide = widen(m, slot->type, range);
    out->widened[index] |= !interval_covers(range, wide);
    out->has_widened |= out->widened[index];
    return wide;
}

static void pass_slot(codec *c, size_t index)
{
    machine *m = c->m;
    machine_slot *slot = &m->slots.items[index];
    if (slot->is_input && (!m->is_in_tick || m->fineness.is_loose)) {
        if (!c->out)
            slot->value = term_free(&m->terms, slot->type, interval_of_value(m->table, slot->declared));
        return;
    }
    interval range = pass_range(c, c->out ? range_to_keep(c->out, m, index) : only(0),
                                !slot->is_input && !is_pooled(m, slot));
    if (!c->out)
        slot->value = is_single(range)
                          ? known(range.low)
                          : term_copy(&m->terms, slot->type, range, m->zone.log ? slot->value : known(0));
}

static void pass_machine(codec *c)
{
    machine *m = c->m;
    int64_t flags = pass(c, m->is_started * IS_STARTED + m->is_done * IS_DONE + m->is_in_tick * IS_IN_TICK);
    m->is_started = flags & IS_STARTED;
    m->is_done = flags & IS_DONE;
    m->is_in_tick = flags & IS_IN_TICK;
    pass_states(c);
    pass_index(c, &m->held_count);
    pass_indexes(c, m->held, m->held_count);
    for (size_t i = 0; i < m->layers.count; i++)
        pass_layer(c, &m->layers.items[i]);
    pass_zone(c, &m->zone);
    for (size_t i = 0; i < m->slots.count; i++)
        pass_slot(c, i);
    spend(m, PACKING_COST + 2 * (m->active_count + m->shape->remembered_count + m->slots.count) +
                 8 * m->layers.count + m->zone.count * m->zone.count / 2);
}

bool packer_start(packer *out, const machine *m)
{
    *out = (packer){.seen = {.memory = m->memory},
                    .seen_counts = ARENA_ARRAY(m->memory, uint32_t, m->slots.count),
                    .pools = ARENA_ARRAY(m->memory, interval, m->slots.count),
                    .widened = ARENA_ARRAY(m->memory, bool, m->slots.count)};
    return ARRAY_RESERVE(m->memory, &out->box, 1);
}

void pin_small_values(machine *m)
{
    for (size_t i = 0; i < m->slots.count; i++) {
        const machine_slot *slot = &m->slots.items[i];
        const term *it = &m->terms.all.items[slot->value.term];
        bool is_small = slot->type != STANCE_FLOAT && slot->type != STANCE_DURATION &&
                        it->range.high - it->range.low < FEW_VALUES;
        bool is_var = slot->declared != TABLE_NONE && !slot->is_input && !is_pooled(m, slot);
        if (slot->value.term && is_var && is_small && (it->kind != TERM_COPY || !is_number(m, slot)))
            term_pin(&m->terms, slot->value);
    }
}

void pack_machine(packer *out, machine *m)
{
    const key_list *times = &m->shape->landmarks[STANCE_DURATION];
    if (m->fineness.forgets_held)
        machine_forget_held(m);
    if (!m->is_in_tick)
        zone_let_time_pass(&m->zone);
    if (m->fineness.forgets_time) {
        m->blurred |= m->zone.count > 1 ? BLURRED_TIME : 0;
        zone_forget_all(&m->zone);
    }
    zone_forget_past(&m->zone, 2 * lesser(times->items[times->count - 1], TABLE_TIME_LIMIT / 2) + 1);
    out->key.count = out->box.count = 0;
    pass_machine(&(codec){.m = m, .out = out});
}

void unpack_machine(machine *m, const uint8_t *key, const int64_t *box)
{
    terms_begin(&m->terms, m->zone.log != NULL);
    pass_machine(&(codec){.m = m, .key = key, .box = box});
}
