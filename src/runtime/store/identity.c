// What timers, `play` actions and states are known by in another version of their chart. The hashes go into
// saves, so how they are made is part of that format.
#include "runtime/store/save.h"

static uint32_t mix_in(uint32_t hash, uint64_t word)
{
    return (uint32_t)(((hash + UINT64_C(1)) * UINT64_C(0xC2B2AE3D27D4EB4F) + word) *
                          UINT64_C(0x9E3779B97F4A7C15) >>
                      32);
}

static uint64_t named(const table *t, uint32_t name)
{
    return table_id(table_name(t, name));
}

// A state goes by its name alone, which stays when it moves.
static uint64_t operand_identity(const table *t, table_instruction instruction)
{
    uint32_t item = instruction.operand;
    switch (instruction.opcode) {
    case OP_CONSTANT: {
        const table_constant *constant = &t->constants[item];
        return constant->type < STANCE_ENUM
                   ? (uint64_t)constant->cell
                   : named(t,
                           t->members[t->enums[constant->type - STANCE_ENUM].members.first + constant->cell]
                               .name);
    }
    case OP_VALUE:
        return named(t, t->values[item].name);
    case OP_IN:
        return named(t, t->states[item].name);
    case OP_FINISHED:
    case OP_PROGRESS:
    case OP_REMAINING:
        return named(t, t->layers[item].name);
    case OP_PLAYING:
        return table_id(table_motion_name(t, item));
    case OP_DURING:
        return named(t, t->windows[item].name);
    case OP_DURING_ON:
        return named(t, t->windows[t->layer_windows[item].window].name);
    case OP_REACHED:
        return (uint64_t)t->thresholds[item].time;
    case OP_PLAYHEAD:
        return (uint64_t)t->playhead_tests[item].bound;
    case OP_RUNNING:
        return named(t, t->timers[item].name);
    default:
        return 0;
    }
}

INTERNAL uint32_t trait_of_code(const table *t, uint32_t code)
{
    uint32_t hash = 0;
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++)
        hash = mix_in(mix_in(hash, t->code[code].opcode), operand_identity(t, t->code[code]));
    return hash;
}

static uint64_t subject_identity(const table *t, const table_action *action)
{
    uint32_t item = action->target;
    switch (action->kind) {
    case TABLE_ASSIGN:
        return named(t, t->values[item].name);
    case TABLE_EMIT:
        return named(t, t->signals[item].name);
    case TABLE_RAISE:
    case TABLE_CLEAR:
        return named(t, t->events[item].name);
    case TABLE_PLAY:
        return table_id(table_motion_name(t, t->plays[item].motion));
    case TABLE_STOP:
    case TABLE_FADE:
        return named(t, t->layers[item].name);
    case TABLE_START:
        return named(t, t->timers[item].name);
    default:
        return item;
    }
}

INTERNAL uint32_t trait_of_delay(stance_time delay)
{
    return mix_in(0, (uint64_t)delay);
}

INTERNAL void trace_traits(instance_context *c, const chart_transition *line, uint32_t *traits)
{
    const table *t = &c->chart->table;
    const table_transition *written = &t->transitions[line->index];
    traits[TRAIT_TARGETS] = traits[TRAIT_ACTIONS] = 0;
    for (uint32_t i = 0; i < written->targets.count; i++) {
        uint32_t target = t->references[written->targets.first + i].index, states = t->count[TABLE_STATES];
        traits[TRAIT_TARGETS] += mix_in(
            0, named(t, target < states ? t->states[target].name : t->histories[target - states].name));
    }
    for (uint32_t i = 0; i < written->actions.count; i++) {
        const table_action *action = &t->actions[written->actions.first + i];
        traits[TRAIT_ACTIONS] =
            mix_in(mix_in(mix_in(traits[TRAIT_ACTIONS], action->kind), subject_identity(t, action)),
                   trait_of_code(t, action->code));
    }
    traits[TRAIT_DELAY] = line->delay && line->delay->form == FORM_CONSTANT
                              ? trait_of_delay(timer_delay(c, line))
                              : trait_of_code(t, line->delay ? written->delay : written->guard);
}

static void foresee_actions(instance_context *c, table_range actions)
{
    const stance_chart *chart = c->chart;
    for (const table_action *action = chart->table.actions + actions.first, *end = action + actions.count;
         action < end; action++) {
        if (action->kind == TABLE_PLAY)
            work_of(c, chart->plays[1 + action->target].layer)->play = &chart->plays[1 + action->target];
        else if (action->kind == TABLE_STOP)
            work_of(c, layer_at(chart, action->target))->play = NULL;
        else if (action->kind == TABLE_SKIP ||
                 (action->kind == TABLE_UNLESS && !evaluate(c, code_at(chart, action->code))))
            action += action->target;
    }
}

INTERNAL void foresee_entries(instance_context *c)
{
    const stance_chart *chart = c->chart;
    // A condition may draw random numbers, which must not show.
    uint64_t *generator = chart->random_at ? PART(c, uint64_t, chart->random_at) : &(uint64_t){0},
             drawn = *generator;
    for (uint32_t i = 0; i < chart->layer_count; i++) {
        c->work.layers[i].play = NULL;
        c->work.layers[i].has_state = false;
    }
    for (uint32_t index = 0; is_active(c, 0);) {
        foresee_actions(c, chart->states[index].entry);
        if (chart->states[index].layer)
            work_of(c, chart->states[index].layer)->has_state = true;
        if ((index = next_active_state(c, index)) == 0)
            break;
    }
    *generator = drawn;
}

static table_range range_of_keys(const keyed *items, uint32_t count, uint64_t first, uint64_t end)
{
    uint32_t start = place_among(items, count, (keyed){first, 0});
    return (table_range){start, place_among(items, count, (keyed){end, 0}) - start};
}

INTERNAL table_range plays_in_state(const stance_chart *chart, uint32_t state, uint32_t layer,
                                    uint32_t motion)
{
    uint64_t key = play_key(state, layer, motion == TABLE_NONE ? 0 : motion);
    return range_of_keys(chart->play_order, chart->table.count[TABLE_PLAYS], key,
                         motion == TABLE_NONE ? play_key(state, layer + 1, 0) : key + 1);
}

INTERNAL uint32_t place_of_play(const stance_chart *chart, table_range plays, uint32_t play)
{
    uint32_t place = 0;
    for (uint32_t i = plays.first; i < plays.first + plays.count; i++)
        place += chart->play_order[i].index < play;
    return place;
}

INTERNAL table_range states_named(const stance_chart *chart, stance_id name)
{
    return range_of_keys(chart->states_by_name, chart->table.count[TABLE_STATES] - 1, name, name + 1);
}
