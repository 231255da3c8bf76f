// Reads and writes an instance's values and its clock.
#include "runtime/instance/group.h"

// Games ask in every frame, and to clear a whole context takes longer than any answer.
INTERNAL_INLINE void look_at(instance_context *c, stance_group *group, uint32_t slot)
{
    c->group = group;
    c->chart = group->chart;
    c->input_stride = group->columns.capacity;
    c->unasked = c->requests = 0;
    c->has_leftovers = false;
    c->waits_ahead = 0;
    c->next_wait = 0;
    c->work.layers = NULL;
    aim_at(c, group, slot);
}

INTERNAL void write_clock(record *r, const split_time *group_time, clock_reading clock)
{
    const uint64_t one = TABLE_RATE_ONE, part = group_time->part * clock.scale;
    r->scale = clock.scale;
    r->remainder = (uint32_t)((clock.fraction + one - part % one) % one);
    r->offset = (uint64_t)clock.time - group_time->whole * clock.scale - (part + r->remainder) / one;
}

INTERNAL table_cell read_value(const instance_context *c, const chart_value *value)
{
    return value->home == HOME_CONDITION ? (c->conditions & value->at) != 0
           : value->home == HOME_COLUMN
               ? read_words(c->inputs + value->at * c->input_stride, c->input_stride, value->type)
               : read_words(PART(c, uint32_t, value->at), 1, value->type);
}

INTERNAL void assign_value(instance_context *c, const chart_value *value, table_cell cell)
{
    uint32_t *words = PART(c, uint32_t, value->at);
    if (read_words(words, 1, value->type) == cell)
        return;
    write_words(words, 1, value->type, cell);
    c->changed |= value->change;
    for (uint32_t bits = value->compared; bits; bits &= bits - 1) {
        const chart_comparison *comparison = &c->chart->own_comparisons[lowest_bit(bits)];
        c->conditions = with_bit(c->conditions, comparison->bit, comparison_holds(comparison, *words));
    }
}

INTERNAL void store_input(stance_group *group, uint32_t slot, const chart_value *input, table_cell cell)
{
    uint32_t *conditions = &group->columns.conditions[slot];
    if (input->home == HOME_CONDITION) {
        *conditions = (uint32_t)with_bit(*conditions, input->at, cell != 0);
        return;
    }
    store_input_word(group, slot, input->at, (uint32_t)cell, (uint32_t)input->change, input->compared);
    if (input->type == STANCE_DURATION)
        store_input_word(group, slot, input->at + 1, (uint32_t)((uint64_t)cell >> 32),
                         (uint32_t)input->change, 0);
}

INTERNAL void ask_predicates(instance_context *c, uint32_t bits)
{
    void *user = c->group->columns.users[c->slot];
    c->unasked &= ~bits;
    for (; bits && user != c->group->lost_user; bits &= bits - 1) {
        const binding *predicate = &c->group->bindings[c->chart->bools[lowest_bit(bits)]];
        c->conditions = with_bit(c->conditions, bits & -bits, ask_binding(predicate, user));
    }
}
