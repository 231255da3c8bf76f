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
    run_fault fault;
    bool has_changed;
} shrinker;

static void remove_acts(game_script *script, size_t first, size_t count)
{
    game_act *acts = script->acts.items;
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
    size_t count = player_reproduce(s->player, &s->trial, &s->fault);
    if (!count)
        return false;
    game_script earlier = *s->best;
    tidy(&s->trial, count, s->fault.time);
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

// Drops a tick or a `set`, and gives its time or its value to the nearest of its kind on one side.
static bool merge(shrinker *s, size_t index, size_t direction)
{
    game_act *acts = index + 1 < s->best->acts.count ? begin_trial(s) : NULL;
    for (size_t other = index + direction;
         acts && (is_tick(acts[index]) || acts[index].kind == ACT_SET) && other < s->trial.acts.count;
         other += direction) {
        if (acts[other].kind != acts[index].kind || acts[other].item != acts[index].item)
            continue;
        acts[other].key = acts[index].key + (is_tick(acts[index]) ? acts[other].key : 0);
        if (is_tick(acts[other]) && acts[other].key > TABLE_TICK_LIMIT)
            return false;
        remove_acts(&s->trial, index, 1);
        return keep_if_faulty(s);
    }
    return false;
}

// Tries plainer values for an act's key or an argument: 0, the powers of ten, and then its neighbours among
// the whole numbers, the halves, the tenths and so on. A duration goes by whole milliseconds.
static void simplify(shrinker *s, table_type type, size_t index, bool is_argument)
{
    enum { POWERS = 10 };
    static const double scales[] = {1, 2, 10, 100, 1000};
    const int64_t key = is_argument ? s->best->arguments.items[index] : s->best->acts.items[index].key;
    const int64_t sign = key < 0 ? -1 : 1, size = sign * key;
    const double unit = type == STANCE_DURATION ? (double)STANCE_MILLISECOND : 1;
    int64_t sizes[1 + POWERS + 2 * COUNT_OF(scales)] = {0};
    size_t count = 1;
    if (type == STANCE_BOOL || type >= STANCE_ENUM)
        return;
    for (double power = unit; count <= POWERS && (count == 1 || key_of_number(type, power) < size);
         power *= 10)
        sizes[count++] = key_of_number(type, power);
    for (size_t i = 0; i < 2 * (type == STANCE_FLOAT ? COUNT_OF(scales) : 1); i++) {
        const double parts = round(number_of_key(type, size) / unit * scales[i / 2]);
        const int64_t nearest = key_of_number(type, parts / scales[i / 2] * unit);
        sizes[count++] =
            i % 2 ? key_of_number(type, (parts + (nearest < size ? 1 : -1)) / scales[i / 2] * unit) : nearest;
    }
    for (size_t i = 0; i < count && sizes[i] != size && begin_trial(s); i++) {
        *(is_argument ? &s->trial.arguments.items[index] : &s->trial.acts.items[index].key) = sign * sizes[i];
        if (keep_if_faulty(s))
            return;
    }
}

static void simplify_values(shrinker *s)
{
    const table *t = s->player->shape->table;
    for (size_t i = 0; i < s->best->acts.count; i++) {
        game_act act = s->best->acts.items[i];
        table_range parameters = act.kind == ACT_SEND ? t->events[act.item].parameters : (table_range){0};
        for (uint32_t k = 0; k < parameters.count; k++)
            simplify(s, t->parameters[parameters.first + k].type, (size_t)act.key + k, true);
        if (act.kind == ACT_SET || (is_tick(act) && i + 1 < s->best->acts.count))
            simplify(s, is_tick(act) ? STANCE_DURATION : t->values[act.item].type, i, false);
    }
}

void script_shrink(script_player *player, game_script *script, run_fault *fault)
{
    enum { ROUND_LIMIT = 6 };
    shrinker s = {.player = player, .best = script, .fault = *fault, .has_changed = true};
    if (begin_trial(&s))
        keep_if_faulty(&s);
    for (int round = 0; round < ROUND_LIMIT && s.has_changed; round++) {
        s.has_changed = false;
        drop_runs(&s);
        for (size_t i = 0; i < script->acts.count;)
            i += !merge(&s, i, 1) && !merge(&s, i, SIZE_MAX);
        simplify_values(&s);
    }
    *fault = s.fault;
}
