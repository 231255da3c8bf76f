// Explores a slice breadth first, so the first path to a fault has the fewest moves.
#include "verify/inquiry.h"

enum {
    MEMORY_LIMIT = 600 * 1024 * 1024,
    EAGER_ALARMS = 24, // each of so many is followed up, and then ever fewer
    VARIATIONS = 48,
    UNDOING_TRIES = 3,
    STEP_LIMIT_AFTER_LOOP = 64,
    LOOKUP_COST = 40
};

typedef struct {
    inquiry *q;
    machine m;
    packer packed;
    store keys;
    explored_state *last_waiting;
    size_t bytes;
    uint64_t alarms[2]; // of `never` lines, and of loops
    exploration outcome;
} explorer;

static bool includes(const explorer *e, const int64_t *outer, const int64_t *inner)
{
    size_t i = 0;
    while (i < e->packed.box.count && inner[i] <= outer[i])
        i++;
    spend(&e->m, 3 + i / 4);
    return i == e->packed.box.count;
}

// Returns false if a stored state includes the packed one, and else unlists those that it includes.
static bool make_room(explorer *e, store_entry *entry, uint32_t depth)
{
    const int64_t *box = e->packed.box.items;
    explored_state *first = entry->data;
    for (const explored_state *alike = first; alike; alike = alike->next_alike)
        if (includes(e, alike->box, box))
            return false;
    for (explored_state **link = &first; *link;) {
        if (includes(e, box, (*link)->box)) {
            (*link)->is_covered = (*link)->depth >= depth;
            *link = (*link)->next_alike;
        } else {
            link = &(*link)->next_alike;
        }
    }
    entry->data = first;
    return true;
}

static void store_state(explorer *e, const explored_state *parent)
{
    machine *m = &e->m;
    uint32_t depth = parent ? parent->depth + 1 : 0;
    pack_machine(&e->packed, m);
    spend(m, LOOKUP_COST);
    store_entry *entry =
        m->memory->failed ? NULL : store_find(&e->keys, e->packed.key.items, e->packed.key.count, true);
    if (!entry || !make_room(e, entry, depth))
        return;
    size_t box_size = e->packed.box.count * sizeof(int64_t),
           choices_size = m->path.at * sizeof *m->path.taken;
    explored_state *state = arena_allocate(m->memory, sizeof *state + box_size + choices_size);
    if (!state)
        return;
    *state = (explored_state){.parent = parent,
                              .next_alike = entry->data,
                              .key = entry->bytes,
                              .depth = depth,
                              .choice_count = (uint16_t)m->path.at};
    memcpy(state->box, e->packed.box.items, box_size);
    state->choices = memcpy(state->box + e->packed.box.count, m->path.taken, choices_size);
    entry->data = state;
    if (e->last_waiting)
        e->last_waiting->next_waiting = state;
    e->last_waiting = state;
    e->bytes += sizeof *state + box_size + choices_size;
    spend(m, 2 * LOOKUP_COST + box_size / 8);
    e->q->result->states++;
}

static void follow_alarm(explorer *e, const explored_state *from, bool is_loop)
{
    inquiry *q = e->q;
    uint64_t number = ++e->alarms[is_loop], spacing = 1;
    while (spacing * EAGER_ALARMS < number)
        spacing *= 2;
    if (number % spacing == 0 && !(is_loop && q->loop.fault.kind) &&
        find_witness(&e->m, from, &e->m.path, &q->cup, q->memory, &q->trial))
        confirm_trial(q, VARIATIONS);
    *(is_loop ? &e->outcome.has_false_loop : &e->outcome.has_false_never) = true;
    // There can be no proof now, so other loops need not be run to their end.
    if (is_loop && (q->loop.fault.kind || number > EAGER_ALARMS))
        e->m.step_limit = (uint32_t)greater(e->outcome.most_steps + 1, STEP_LIMIT_AFTER_LOOP);
}

static void follow_undoing(explorer *e, const explored_state *from)
{
    inquiry *q = e->q;
    undoing undone = e->m.undone;
    if (q->undone_by[undone.transition] || q->undoing_tries[undone.transition] == UNDOING_TRIES)
        return;
    q->undoing_tries[undone.transition]++;
    if (!find_witness(&e->m, from, &e->m.path, &q->cup, q->memory, &q->trial))
        return;
    q->player.watched[0] = undone.transition;
    q->player.watched[1] = undone.when;
    player_play(&q->player, &q->trial);
    q->undone_by[undone.transition] = q->player.saw_both ? undone.when + 1 : 0;
}

static void run_once(explorer *e, const explored_state *from)
{
    machine *m = &e->m;
    unpack_machine(m, from->key, from->box);
    m->most_steps = 0;
    machine_step(m);
    pin_small_values(m);
    if (m->path.status == TRAIL_ENDLESS)
        follow_alarm(e, from, true);
    if (!is_running(m))
        return;
    e->outcome.most_steps = (uint32_t)greater(e->outcome.most_steps, m->most_steps);
    if (trail_is_new(&m->path)) {
        store_state(e, from);
        if (m->undone.when != TABLE_NONE)
            follow_undoing(e, from);
    }
    if (!m->is_in_tick && machine_broken_never(m) != TABLE_NONE)
        follow_alarm(e, from, false);
    else if (m->path.status == TRAIL_ENDLESS)
        m->path.status = TRAIL_ABANDONED;
}

static bool must_stop(const explorer *e)
{
    const machine *m = &e->m;
    uint64_t alarms = e->alarms[0] + e->alarms[1];
    bool can_refine = e->packed.has_widened && m->fineness.exact_values < MOST_EXACT_VALUES;
    return m->path.status == TRAIL_ABANDONED || is_spent(m->path.work) || m->memory->failed ||
           inquiry_is_over(e->q) || e->bytes + e->keys.bytes + e->packed.seen.bytes > MEMORY_LIMIT ||
           (m->fineness.is_a_gamble && alarms) || (can_refine && alarms > EAGER_ALARMS / 4);
}

// Returns false if it had to stop first.
static bool expand(explorer *e, const explored_state *state)
{
    machine *m = &e->m;
    trail_rewind(&m->path, 0);
    do {
        run_once(e, state);
        if (must_stop(e))
            return false;
        inquiry_show_progress(e->q);
    } while (trail_advance(&m->path));
    return true;
}

static void search(explorer *e)
{
    store_state(e, NULL);
    for (const explored_state *state = e->last_waiting; state; state = state->next_waiting) {
        if (!state->is_covered && !expand(e, state))
            return;
        e->q->result->depth = (uint32_t)greater(e->q->result->depth, state->depth);
    }
    e->outcome.is_complete = !e->m.memory->failed;
}

// What a complete exploration shows about the states and the values.
static void note_completion(const explorer *e)
{
    inquiry *q = e->q;
    for (uint32_t i = 0; i < e->m.table->count[TABLE_STATES]; i++)
        q->is_unreached[i] |= slice_has_state(e->m.slice, i) && !e->m.was_entered[i];
    if (e->outcome.has_false_never)
        return;
    q->blurred |= e->m.blurred;
    for (size_t i = 0; i < e->m.slots.count; i++) {
        uint32_t declared = e->m.slots.items[i].declared;
        if (e->packed.widened[i])
            q->is_widened[declared == TABLE_NONE ? e->m.table->count[TABLE_VALUES] : declared] = true;
    }
}

exploration explore_slice(inquiry *q, const chart_slice *slice, precision fineness)
{
    arena memory = arena_like(q->memory);
    explorer *e = ARENA_NEW(&memory, explorer);
    exploration outcome = {0};
    if (e && machine_start(&e->m, &memory, slice, fineness, &q->work) && packer_start(&e->packed, &e->m)) {
        e->q = q;
        e->keys.memory = &memory;

        search(e);
        if (e->outcome.is_complete && !e->outcome.has_false_loop)
            note_completion(e);
        outcome = e->outcome;
        if (fineness.forgets_layers)
            outcome.most_steps = shadows_most_steps(&e->m, outcome.most_steps);
        outcome.has_widened = e->packed.has_widened;
        outcome.has_changed_rate = e->m.has_changed_rate;
    }
    arena_close(&memory, q->memory);
    return outcome;
}
