// Shrinks a script by trying one simplification after another, and keeping each that leaves the fault.
#include "analysis/player.h"

#include <math.h>

static bool is_tick(game_act act)
{
    return act.kind == ACT_TICK;
}

typedef struct {
    script_player *player;
    game_script *best, trial;
    run_fault *fault;
    bool has_changed;
} shrinker;

// Their time goes to the next tick.
static void remove_acts(game_script *script, size_t first, size_t count)
{
    game_act *acts = script->acts.items, *next = &acts[first + count];
    while (!is_tick(*next))
        next++;
    for (size_t i = first; i < first + count; i++)
        next->key = lesser(next->key + (is_tick(acts[i]) ? acts[i].key : 0), TABLE_TICK_LIMIT);
    memmove(acts + first, acts + first + count, (script->acts.count - first - count) * sizeof *acts);
    script->acts.count -= count;
}

// Ends a script at the instant of its fault, and joins ticks that follow each other.
static void tidy(game_script *script, size_t count, int64_t end)
{
    game_act *acts = script->acts.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        game_act act = acts[i];
        if (is_tick(act)) {
            act = (game_act){ACT_TICK, 0, lesser(act.key, end)};
            end -= act.key;
        }
        if (kept && is_tick(act) && is_tick(acts[kept - 1]) &&
            acts[kept - 1].key + act.key <= TABLE_TICK_LIMIT)
            acts[kept - 1].key += act.key;
        else
            acts[kept++] = act;
    }
    script->acts.count = kept;
}

// Returns the acts to change, or NULL if there is no more trying.
static game_act *begin_trial(shrinker *s)
{
    if (is_spent(s->player->work))
        return NULL;
    script_copy(s->player->memory, &s->trial, s->best);
    s->player->work->spent += s->best->acts.count;
    return s->player->memory->failed ? NULL : s->trial.acts.items;
}

static bool keep_if_faulty(shrinker *s)
{
    size_t count = player_reproduce(s->player, &s->trial, s->fault);
    if (!count)
        return false;
    game_script earlier = *s->best;
    tidy(&s->trial, count, s->fault->time);
    *s->best = s->trial;
    s->trial = earlier;
    return s->has_changed = true;
}

static void drop_runs(shrinker *s)
{
    for (size_t count = s->best->acts.count / 2; count; count /= 2)
        for (size_t first = 0; first + count < s->best->acts.count && begin_trial(s);) {
            remove_acts(&s->trial, first, count);
            first += keep_if_faulty(s) ? 0 : count;
        }
}

// Tries another value for an act's key or an argument. Returns false if the next is to be tried.
static bool try_key(shrinker *s, size_t index, bool is_argument, int64_t key)
{
    if (key == (is_argument ? s->best->arguments.items[index] : s->best->acts.items[index].key) ||
        !begin_trial(s))
        return true;
    *(is_argument ? &s->trial.arguments.items[index] : &s->trial.acts.items[index].key) = key;
    return keep_if_faulty(s);
}

// Tries 0, the powers of ten, the ints that guards name, and then the value's neighbours among the whole
// numbers, the halves, the tenths and so on. A duration goes by seconds, their tenths and milliseconds.
static void simplify(shrinker *s, const term *leaf, size_t index, bool is_argument)
{
    static const double scales[] = {0.001, 0.01, 1, 2, 10, 100, 1000};
    enum { WHOLE_SCALE = 2 };
    const table_type type = leaf->type;
    const int64_t key = is_argument ? s->best->arguments.items[index] : s->best->acts.items[index].key;
    const double unit = (type == STANCE_DURATION ? (double)STANCE_MILLISECOND : 1) * (key < 0 ? -1 : 1);
    const double size = number_of_key(type, key) / unit;
    bool is_done = type == STANCE_BOOL || type >= STANCE_ENUM || try_key(s, index, is_argument, 0);
    for (int power = 0; !is_done && pow(10, power) < size; power++)
        is_done = try_key(s, index, is_argument, key_of_number(type, pow(10, power) * unit));
    for (size_t i = 0; !is_done && type == STANCE_INT && i < leaf->borders.count; i++)
        is_done = try_key(s, index, is_argument, leaf->borders.items[i]);
    const size_t first = type == STANCE_DURATION ? 0 : WHOLE_SCALE,
                 end = type == STANCE_FLOAT ? COUNT_OF(scales) : WHOLE_SCALE + 1;
    for (size_t i = 2 * first; !is_done && i < 2 * end; i++) {
        const double scale = scales[i / 2], parts = i % 2 ? ceil(size * scale) : floor(size * scale);
        is_done = try_key(s, index, is_argument, key_of_number(type, parts / scale * unit));
    }
}

static void simplify_values(shrinker *s)
{
    const chart_shape *shape = s->player->shape;
    for (size_t i = 0; i < s->best->acts.count; i++) {
        game_act act = s->best->acts.items[i];
        table_range parameters =
            act.kind == ACT_SEND ? shape->table->events[act.item].parameters : (table_range){0};
        for (uint32_t k = 0; k < parameters.count; k++)
            simplify(s, term_at(shape, shape->terms.of_parameter[parameters.first + k]), (size_t)act.key + k,
                     true);
        if (act.kind == ACT_SET || (is_tick(act) && i + 1 < s->best->acts.count))
            simplify(s, is_tick(act) ? &(term){.type = STANCE_DURATION} : term_at(shape, act.item), i, false);
    }
}

void script_shrink(script_player *player, game_script *script, run_fault *fault)
{
    enum { ROUND_LIMIT = 6 };
    shrinker s = {.player = player, .best = script, .fault = fault, .has_changed = true};
    if (begin_trial(&s))
        keep_if_faulty(&s);
    for (int round = 0; round < ROUND_LIMIT && s.has_changed; round++) {
        s.has_changed = false;
        drop_runs(&s);
        simplify_values(&s);
    }
}
