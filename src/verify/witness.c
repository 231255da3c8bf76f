// Runs a path again with a log of its bounds on times and values, and solves them: times first, as early as
// they can be, and then one value after another.
#include "verify/witness.h"

enum { SWEEP_LIMIT = 200, VALUE_TRIES = 12 };

// No scenario is worth running that is longer than this.
#define LONGEST_RUN (1000 * INT64_C(3600) * STANCE_SECOND)

typedef struct {
    game_move move;
    operand *slots;      // at the start, if the step starts a tick
    uint32_t start, end; // the variables of now
    bool ends_tick;
} witness_step;

typedef struct {
    machine m;
    time_log log;
    witness_step *steps;
    size_t step_count;
    int64_t *times;    // by variable
    bool *is_moved_at; // by variable: the game acts then
    interval *saved;   // by term
    dice *cup;
} witness;

static void run_step(witness *w, const explored_state *from, const uint16_t *choices, uint32_t count,
                     witness_step *step)
{
    machine *m = &w->m;
    if (count)
        memcpy(m->path.taken, choices, count * sizeof *choices);
    trail_rewind(&m->path, count);
    unpack_machine(m, from->key, from->box);
    if (m->is_started && !m->is_in_tick)
        zone_log_passage(&m->zone);
    step->slots = m->is_in_tick ? NULL : ARENA_ARRAY(m->memory, operand, m->slots.count);
    for (size_t i = 0; step->slots && i < m->slots.count; i++)
        step->slots[i] = m->slots.items[i].value;
    step->start = w->log.variables[MOMENT_NOW];
    machine_step(m);
    pin_small_values(m);
    step->end = w->log.variables[MOMENT_NOW];
    step->ends_tick = !m->is_in_tick;
    step->move = m->move;
    step->move.arguments =
        arena_copy(m->memory, m->move.arguments, m->shape->most_parameters * sizeof(operand));
}

static bool run_path(witness *w, const explored_state *last, const trail *ending)
{
    machine *m = &w->m;
    const explored_state **states = ARENA_ARRAY(m->memory, const explored_state *, last->depth + 1);
    w->step_count = last->depth + 1;
    w->steps = ARENA_ARRAY(m->memory, witness_step, w->step_count);
    w->log = (time_log){.memory = m->memory, .variable_count = 1};
    w->log.variables = ARENA_ARRAY(m->memory, uint32_t, entry_moment(m, m->table->count[TABLE_STATES]));
    if (m->memory->failed)
        return false;
    m->zone.log = &w->log;
    for (const explored_state *state = last; state; state = state->parent)
        states[state->depth] = state;
    for (uint32_t i = 0; i < last->depth && is_running(m); i++)
        run_step(w, states[i], states[i + 1]->choices, states[i + 1]->choice_count, &w->steps[i]);
    if (!is_running(m))
        return false;
    run_step(w, last, ending->taken, ending->at, &w->steps[last->depth]);
    w->steps[last->depth].ends_tick = true;
    if (m->path.at < ending->at)
        machine_broken_never(m);
    return !m->memory->failed && m->path.status != TRAIL_ABANDONED;
}

// Moves times later until every bound holds. The game acts only at multiples of `grid`.
static bool solve_times(witness *w, int64_t grid)
{
    size_t count = w->log.bounds.count;
    memset(w->times, 0, w->log.variable_count * sizeof *w->times);
    for (int sweep = 0; sweep < SWEEP_LIMIT && !w->times[0]; sweep++) {
        bool has_moved = false;
        spend(&w->m, count);
        for (size_t i = 0; i < count; i++) {
            time_bound bound = w->log.bounds.items[sweep % 2 ? count - 1 - i : i];
            int64_t least = w->times[bound.later] - bound.most;
            if (least > 2 * LONGEST_RUN + (INT64_C(1) << 56))
                return false;
            if (least <= w->times[bound.earlier])
                continue;
            w->times[bound.earlier] =
                w->is_moved_at[bound.earlier] ? (least + grid - 1) / grid * grid : least;
            has_moved = true;
        }
        if (!has_moved)
            return w->times[w->steps[w->step_count - 1].end] <= LONGEST_RUN;
    }
    return false;
}

// Fixes a value, or leaves all as it was if that contradicts something.
static bool try_value(witness *w, operand value, int64_t key)
{
    term_pool *terms = &w->m.terms;
    term *all = terms->all.items;
    if (!interval_has(range_of(terms, value), key))
        return false;
    if (!value.term)
        return true;
    if (!all[value.term].is_entangled && all[value.term].kind == TERM_FREE) {
        all[value.term].range = only(key);
        return true;
    }
    for (size_t i = 0; i < terms->all.count; i++)
        w->saved[i] = all[i].range;
    w->m.path.status = TRAIL_OPEN;
    term_assume(terms, value, only(key));
    for (size_t i = 0; !is_running(&w->m) && i < terms->all.count; i++)
        all[i].range = w->saved[i];
    return is_running(&w->m);
}

static bool choose_times(witness *w)
{
    machine *m = &w->m;
    for (size_t i = 0; i < m->links.count; i++) {
        time_link link = m->links.items[i];
        interval range = range_of(&m->terms, link.value);
        ARRAY_APPEND(m->memory, &w->log.bounds, (time_bound){link.later, link.earlier, range.high});
        ARRAY_APPEND(m->memory, &w->log.bounds, (time_bound){link.earlier, link.later, -range.low});
    }
    for (size_t i = 0; i < w->step_count; i++)
        w->is_moved_at[w->steps[i].start] |= w->steps[i].move.kind != MOVE_WAIT;
    if (!solve_times(w, STANCE_MILLISECOND) && !solve_times(w, 1))
        return false;
    for (size_t i = 0; i < m->links.count && !is_spent(m->path.work); i++)
        try_value(w, m->links.items[i].value,
                  w->times[m->links.items[i].later] - w->times[m->links.items[i].earlier]);
    return true;
}

static int64_t choose_value(witness *w, table_type type, operand value, int64_t preferred)
{
    interval range = range_of(&w->m.terms, value);
    int64_t plain[] = {preferred, plainest_key(type, range), plainest_key(type, (interval){1, FOREVER}),
                       plainest_key(type, (interval){-FOREVER, -1})};
    for (size_t i = 0; i < VALUE_TRIES && !is_spent(w->m.path.work); i++) {
        int64_t key = i < COUNT_OF(plain) ? plain[i] : sample_key(w->cup, w->m.shape, type, range);
        if (try_value(w, value, key))
            return key;
    }
    return plain[1];
}

static void add_inputs(witness *w, const witness_step *step, int64_t *current, arena *kept,
                       game_script *script)
{
    for (size_t i = 0; step->slots && i < w->m.slots.count; i++) {
        const machine_slot *slot = &w->m.slots.items[i];
        bool is_set = slot->is_input && is_set_by_game(&w->m.table->values[slot->declared]);
        int64_t key = is_set ? choose_value(w, slot->type, step->slots[i], current[i]) : current[i];
        if (key != current[i])
            ARRAY_APPEND(kept, &script->acts, (game_act){ACT_SET, slot->declared, key});
        current[i] = key;
    }
}

static void add_event(witness *w, const game_move *move, arena *kept, game_script *script)
{
    const table *t = w->m.table;
    table_range parameters = t->events[move->event].parameters;
    ARRAY_APPEND(kept, &script->acts, (game_act){ACT_SEND, move->event, (int64_t)script->arguments.count});
    for (uint32_t i = 0; i < parameters.count; i++) {
        int64_t key = choose_value(w, t->parameters[parameters.first + i].type, move->arguments[i], 0);
        ARRAY_APPEND(kept, &script->arguments, key);
    }
}

// The inputs for a wait are set as soon as the step before it is over: the chart rests under them until then.
static void write_script(witness *w, int64_t *current, arena *kept, game_script *script)
{
    int64_t now = 0;
    script->acts.count = script->arguments.count = script->seed = 0;
    for (size_t i = 0; i < w->step_count; i++) {
        const witness_step *step = &w->steps[i];
        int64_t time = w->times[step->end];
        if (step->move.kind != MOVE_WAIT && time > now)
            script_add_time(kept, script, ACT_TICK, time - now);
        add_inputs(w, step, current, kept, script);
        if (step->move.kind == MOVE_SEND)
            add_event(w, &step->move, kept, script);
        if (step->move.kind == MOVE_WAIT)
            script_add_time(kept, script, ACT_WAIT, time - now);
        else if (step->ends_tick)
            script_add_time(kept, script, ACT_TICK, 0);
        now = time;
    }
}

static bool solve(witness *w, arena *kept, game_script *script)
{
    machine *m = &w->m;
    int64_t *current = ARENA_ARRAY(m->memory, int64_t, m->slots.count);
    w->times = ARENA_ARRAY(m->memory, int64_t, w->log.variable_count);
    w->is_moved_at = ARENA_ARRAY(m->memory, bool, w->log.variable_count);
    w->saved = ARENA_ARRAY(m->memory, interval, m->terms.all.count);
    if (m->memory->failed)
        return false;
    for (size_t i = 0; i < m->slots.count; i++) {
        const machine_slot *slot = &m->slots.items[i];
        current[i] = slot->is_input ? key_of_cell(slot->type, m->table->values[slot->declared].initial) : 0;
    }
    m->path.status = TRAIL_OPEN;
    terms_join_steps(&m->terms);
    if (!choose_times(w))
        return false;
    write_script(w, current, kept, script);
    return true;
}

bool find_witness(const machine *explorer, const explored_state *last, const trail *ending, dice *cup,
                  arena *kept, game_script *script)
{
    arena memory = arena_like(kept);
    witness *w = ARENA_NEW(&memory, witness);
    bool is_found = false;
    if (w && machine_start(&w->m, &memory, explorer->slice, explorer->fineness, explorer->path.work)) {
        w->cup = cup;
        w->m.step_limit = explorer->step_limit;

        is_found = run_path(w, last, ending) && solve(w, kept, script);
    }
    arena_close(&memory, kept);
    return is_found && !kept->failed;
}
