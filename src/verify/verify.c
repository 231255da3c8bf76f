// Divides the budget: one slice after another, each at the precisions that may decide it, and trial runs for
// what is left undecided.
#include "verify/inquiry.h"

enum { WORK_A_MILLISECOND = 170000, FEW_EXACT_VALUES = 6, FIRST_EXACT_VALUES = 24, REFINEMENT = 64 };

// In thousandths of the budget that is left.
enum { EXPLORING_SHARE = 550, SEARCHING_SHARE = 100, BURST_SHARE = 3, WHOLE_SHARE = 1000 };

// Lets the next stage spend so many thousandths of what is left.
static void allow(inquiry *q, uint64_t thousandths)
{
    q->work.limit = q->work.spent +
                    (q->budget > q->work.spent ? q->budget - q->work.spent : 0) / WHOLE_SHARE * thousandths;
}

static bool is_proof(exploration outcome)
{
    return outcome.is_complete && !outcome.has_false_loop && !outcome.has_false_never;
}

static bool has_false_alarm(exploration outcome)
{
    return outcome.has_false_never || outcome.has_false_loop;
}

static exploration attempt(inquiry *q, const chart_slice *slice, precision fineness)
{
    allow(q, EXPLORING_SHARE);
    return inquiry_is_over(q) ? (exploration){0} : explore_slice(q, slice, fineness);
}

// Keeps more and more values exact, for as long as widening may be what gives false alarms.
static exploration refine(inquiry *q, const chart_slice *slice)
{
    precision fineness = {.exact_values = FIRST_EXACT_VALUES};
    exploration outcome = attempt(q, slice, fineness);
    while (has_false_alarm(outcome) && outcome.has_widened && fineness.exact_values < MOST_EXACT_VALUES) {
        fineness.exact_values *= REFINEMENT;
        outcome = attempt(q, slice, fineness);
    }
    return outcome;
}

static bool has_layers(const chart_slice *slice)
{
    bool has_any = false;
    for (uint32_t i = 0; i < slice->shape->table->count[TABLE_LAYERS]; i++)
        has_any |= slice->layers[i];
    return has_any;
}

// Keeps little but the active states from one move to the next. That is enough to show that most charts do
// not loop, and for a `never` line that follows from their transitions.
static exploration sketch(inquiry *q, const chart_slice *slice)
{
    precision coarse = {.forgets_time = true,
                        .has_steady_rates = true,
                        .is_loose = true,
                        .pools_vars = true,
                        .forgets_held = true,
                        .forgets_layers = has_layers(slice),
                        .is_a_gamble = true};
    exploration outcome = attempt(q, slice, coarse);
    if (!coarse.forgets_layers || (is_proof(outcome) && outcome.most_steps <= INSTANT_STEP_LIMIT))
        return outcome;
    coarse.forgets_layers = false;
    return attempt(q, slice, coarse);
}

// For a slice that is too large to explore exactly.
static exploration coarsen(inquiry *q, const chart_slice *slice)
{
    precision coarse = {FEW_EXACT_VALUES, .forgets_time = true, .has_steady_rates = true, .is_loose = true,
                        .is_a_gamble = true};
    exploration outcome = sketch(q, slice);
    if (is_proof(outcome))
        return outcome;
    outcome = attempt(q, slice, coarse);
    if (!has_false_alarm(outcome)) {
        coarse.exact_values = 0;
        return is_proof(outcome) ? outcome : attempt(q, slice, coarse);
    }
    outcome = attempt(q, slice, (precision){FIRST_EXACT_VALUES, .forgets_time = true, .is_a_gamble = true});
    return is_proof(outcome)
               ? outcome
               : attempt(q, slice, (precision){0, .has_steady_rates = true, .is_a_gamble = true});
}

static exploration decide_slice(inquiry *q, const chart_slice *slice)
{
    exploration first = refine(q, slice), second = first;
    if (is_proof(first))
        return first;
    allow(q, SEARCHING_SHARE);
    search_by_trials(q);
    if (!has_false_alarm(first))
        second = coarsen(q, slice);
    else if (first.has_changed_rate)
        second =
            attempt(q, slice, (precision){FIRST_EXACT_VALUES, .has_steady_rates = true, .is_a_gamble = true});
    if (is_proof(second))
        return second;
    q->has_run_out |= !first.is_complete;
    q->has_false_never |= first.has_false_never;
    q->has_false_loop |= first.has_false_loop;
    return first;
}

// Makes the slice of a state, or of the `never` lines that are flagged. False if it could not.
static bool make_slice(inquiry *q, arena *memory, chart_slice *slice, uint32_t state, const bool *nevers)
{
    allow(q, WHOLE_SHARE);
    if (!slice_start(slice, memory, &q->shape))
        return false;
    slice_add_state(slice, state);
    for (uint32_t i = 0; nevers && i < q->shape.table->count[TABLE_NEVERS]; i++)
        if (nevers[i])
            slice_add_never(slice, i);
    return slice_complete(slice, &q->work);
}

// Flags the first `never` line that is not yet done, and a few later ones that need no other regions.
static void gather_nevers(inquiry *q, arena *memory, uint32_t first, bool *gathered, const bool *is_done)
{
    enum { COMPANION_LIMIT = 32 };
    chart_slice alone, together;
    gathered[first] = true;
    if (!make_slice(q, memory, &alone, 0, gathered))
        return;
    for (uint32_t i = first + 1; i < q->shape.table->count[TABLE_NEVERS] && i - first < COMPANION_LIMIT;
         i++) {
        gathered[i] = !is_done[i];
        if (gathered[i])
            gathered[i] =
                make_slice(q, memory, &together, 0, gathered) && together.region_count == alone.region_count;
    }
}

typedef struct {
    bool *has_never, *has_state; // in a slice that was tried
    uint64_t steps;              // the most that an instant can take, in all slices together
    bool is_proved;
} progress_so_far;

static void verify_part(inquiry *q, progress_so_far *done, uint32_t state, uint32_t never)
{
    const table *t = q->shape.table;
    arena memory = arena_like(q->memory);
    bool *nevers = ARENA_ARRAY(&memory, bool, t->count[TABLE_NEVERS]);
    chart_slice slice;
    exploration outcome = {0};
    if (nevers && never != TABLE_NONE)
        gather_nevers(q, &memory, never, nevers, done->has_never);
    if (nevers && make_slice(q, &memory, &slice, state, nevers)) {
        outcome = q->options->only_sketches ? sketch(q, &slice) : decide_slice(q, &slice);
        done->steps += outcome.most_steps + slice_unseen_steps(&slice);
        for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
            done->has_state[i] |= slice_has_state(&slice, i);
        for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++) {
            done->has_never[i] |= nevers[i];
            q->result->is_proved[i] |= nevers[i] && is_proof(outcome);
        }
    } else {
        q->has_run_out = true;
    }
    done->is_proved &= is_proof(outcome);
    arena_close(&memory, q->memory);
}

// Returns whether every `never` line is proved, and that nothing loops.
static bool verify_parts(inquiry *q)
{
    const table *t = q->shape.table;
    uint32_t nevers = t->count[TABLE_NEVERS], states = t->count[TABLE_STATES];
    progress_so_far done = {ARENA_ARRAY(q->memory, bool, nevers), ARENA_ARRAY(q->memory, bool, states), 0,
                            true};
    for (uint32_t i = 0; i < nevers + states; i++) {
        if (inquiry_is_over(q) || (q->work.spent >= q->budget && !done.is_proved))
            return false;
        if (i < nevers && !done.has_never[i])
            verify_part(q, &done, 0, i);
        // The last state first, since a region's slice has all the states around it.
        if (i >= nevers && !done.has_state[states - 1 - (i - nevers)])
            verify_part(q, &done, states - 1 - (i - nevers), TABLE_NONE);
    }
    done.steps += slice_steps_of_layers(t);
    q->has_false_loop |= done.steps > INSTANT_STEP_LIMIT;
    return done.is_proved && done.steps <= INSTANT_STEP_LIMIT;
}

static void inquire(inquiry *q)
{
    bool is_proved = verify_parts(q) && !q->loop.fault.kind;
    // The proof does not count the instants within a millisecond, so trial runs look for too many.
    allow(q, !is_proved ? WHOLE_SHARE : q->blurred & BLURRED_BURSTS ? BURST_SHARE : 0);
    search_by_trials(q);
    bool is_violated = q->broken.fault.kind || q->loop.fault.kind;
    q->result->verdict = is_violated ? VERIFY_VIOLATED : is_proved ? VERIFY_HOLDS : VERIFY_UNKNOWN;
}

static bool prepare(inquiry *q, const table *t)
{
    q->result->is_proved = ARENA_ARRAY(q->memory, bool, t->count[TABLE_NEVERS]);
    q->result->is_unreached = q->is_unreached = ARENA_ARRAY(q->memory, bool, t->count[TABLE_STATES]);
    q->is_widened = ARENA_ARRAY(q->memory, bool, t->count[TABLE_VALUES] + 1);
    q->undone_by = ARENA_ARRAY(q->memory, uint32_t, t->count[TABLE_TRANSITIONS]);
    q->undoing_tries = ARENA_ARRAY(q->memory, uint8_t, t->count[TABLE_TRANSITIONS]);
    return shape_chart(&q->shape, q->memory, t);
}

verify_result verify_chart(arena *memory, const compilation *compiled, const verify_options *options,
                           diagnostics *problems)
{
    verify_result result = {0};
    inquiry q = {.memory = memory,
                 .options = options,
                 .result = &result,
                 .budget = (options->budget ? options->budget : VERIFY_DEFAULT_BUDGET) * WORK_A_MILLISECOND};
    stance_allocator own = player_allocator(memory);
    stance_chart_options loading = {.size = sizeof loading, .allocator = own.allocate ? &own : NULL};
    stance_error error = {0};
    stance_chart *chart = stance_chart_load(compiled->bytes, compiled->size, &loading, &error);
    if (chart && prepare(&q, compiled->table) && player_start(&q.player, memory, &q.shape, chart, &q.work))
        inquire(&q);
    memory->failed |= error.status == STANCE_ERROR_MEMORY;
    if (!chart)
        diagnostics_error(problems, CODE_LIMIT, compiled->model->states.items[0].span,
                          "the runtime refuses this chart: %s", error.message);
    else if (!memory->failed)
        report_inquiry(&q, compiled->model, problems);
    player_stop(&q.player);
    stance_chart_destroy(chart);
    if (memory->failed || !chart)
        result = (verify_result){.summary = ""};
    return result;
}
