// Looks for inputs and arguments that make conditions true, by a random walk.
#include "analysis/trials.h"

#include <math.h>
#include <stdlib.h>

enum { PASSES = 10, TRIES = 12 };

// SplitMix64.
uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint64_t roll(trial_runner *runner, uint64_t sides)
{
    return scramble(runner->dice += UINT64_C(0x9E3779B97F4A7C15)) % sides;
}

static int64_t roll_within(trial_runner *runner, interval range)
{
    return range.low + (int64_t)roll(runner, (uint64_t)(range.high - range.low) + 1);
}

int64_t sample_number(trial_runner *runner, table_type type, int64_t like)
{
    const double unit = type == STANCE_DURATION ? (double)STANCE_SECOND : 1;
    const double number = (llabs(like) > 1 ? number_of_key(type, like) : unit) * (roll(runner, 4) ? 1 : -1);
    const double power =
        pow(10, roll(runner, 8) ? (double)roll(runner, 4) - 2 : (double)roll(runner, 48) - 8);
    const double multiple = roll(runner, 2) ? 1 : (double)(1 + roll(runner, 20));
    return key_of_number(type, number * multiple * (roll(runner, 2) ? 1 : power));
}

// Where the leaf cannot be in the allowed range, any of its values is.
static int64_t sample_within(trial_runner *runner, const term *leaf, interval allowed)
{
    const key_list *borders = &leaf->borders;
    allowed =
        is_empty(interval_meet(allowed, leaf->range)) ? leaf->range : interval_meet(allowed, leaf->range);
    runner->player->work->spent += 20;
    if (leaf->type == STANCE_BOOL || leaf->type >= STANCE_ENUM)
        return roll_within(runner, allowed);
    int64_t key =
        sample_number(runner, leaf->type, borders->count ? borders->items[roll(runner, borders->count)] : 0);
    if (interval_has(allowed, key) && (!borders->count || roll(runner, 2)))
        return key;
    size_t next = (size_t)roll_within(runner, (interval){(int64_t)keys_up_to(borders, allowed.low),
                                                         (int64_t)keys_up_to(borders, allowed.high)});
    interval part =
        interval_meet(allowed, (interval){next ? borders->items[next - 1] : -FOREVER,
                                          next < borders->count ? borders->items[next] - 1 : FOREVER});
    key = roll(runner, 2) ? part.low : part.high;
    return key != leaf->range.low && key != leaf->range.high && !roll(runner, 3)
               ? key
               : plainest_key(leaf->type, part);
}

void sample_inputs(trial_runner *runner, uint64_t odds)
{
    while (runner->inputs.count && !roll(runner, odds)) {
        uint32_t input = runner->inputs.items[roll(runner, runner->inputs.count)];
        runner->keys[input] = sample_within(runner, term_at(runner->shape, input), only(FOREVER));
    }
}

void sample_arguments(trial_runner *runner, uint32_t event)
{
    table_range parameters = runner->shape->table->events[event].parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        uint32_t leaf = runner->shape->terms.of_parameter[parameters.first + i];
        runner->keys[leaf] = sample_within(runner, term_at(runner->shape, leaf), only(FOREVER));
    }
}

interval guess(trial_runner *runner, uint32_t index)
{
    const term *node = term_at(runner->shape, index);
    interval arguments[3];
    runner->player->work->spent += node->arity ? (node->type != STANCE_BOOL ? 8 : 2)
                                   : node->reads & (READS_VAR | READS_REST | READS_DURING) ? 6
                                                                                           : 2;
    if (is_leaf_value(node))
        return only(node->reads & (READS_VAR | READS_FACING) ? player_value(runner->player, index)
                                                             : runner->keys[index]);
    for (uint32_t i = 0; i < node->arity; i++)
        arguments[i] = guess(runner, node->arguments[i]);
    return node->arity ? term_apply(node, arguments) : player_answer(runner->player, node);
}

static bool is_met(trial_runner *runner, uint32_t index, bool truth)
{
    return !interval_has(guess(runner, index), !truth);
}

static bool is_controlled(const trial_runner *runner, uint32_t index)
{
    return term_at(runner->shape, index)->reads & CONTROLLED;
}

static uint32_t controlled_argument(trial_runner *runner, const term *node)
{
    uint32_t number = (uint32_t)roll(runner, node->arity);
    while (!is_controlled(runner, node->arguments[number]))
        number = (number + 1) % node->arity;
    return node->arguments[number];
}

// Changes some leaf of a term. The term itself, if it is one, gets a value in the range.
static void shake(trial_runner *runner, uint32_t index, interval range)
{
    const term *node = term_at(runner->shape, index);
    runner->player->work->spent += 6;
    if (!is_leaf_value(node)) {
        uint32_t part = controlled_argument(runner, node),
                 other = node->arguments[node->arguments[0] == part];
        int64_t near = node->operation == TERM_ORDER && roll(runner, 2)
                           ? guess(runner, other).low + roll_within(runner, (interval){-1, 1})
                           : FOREVER;
        shake(runner, part, only(near));
    } else {
        runner->keys[index] = sample_within(runner, node, range);
    }
}

static void pursue(trial_runner *runner, uint32_t index, bool truth)
{
    const term *node = term_at(runner->shape, index);
    if (!is_controlled(runner, index) || is_spent(runner->player->work) || is_met(runner, index, truth))
        return;
    if (node->operation == OP_NOT) {
        pursue(runner, node->arguments[0], !truth);
    } else if (is_connective(node) && (node->operation == OP_AND) == truth) {
        pursue(runner, node->arguments[0], truth);
        pursue(runner, node->arguments[1], truth);
    } else if (is_connective(node)) {
        pursue(runner, controlled_argument(runner, node), truth);
    } else if (node->operation == OP_SELECT) {
        bool way = roll(runner, 2);
        pursue(runner, node->arguments[0], way);
        pursue(runner, node->arguments[way ? 1 : 2], truth);
    } else if (is_leaf_value(node)) {
        runner->keys[index] = truth;
    } else if (node->operation == TERM_WITHIN) {
        const interval outside[] = {{-FOREVER, node->bounds.low - 1}, {node->bounds.high + 1, FOREVER}};
        for (int i = 0; i < TRIES && !is_met(runner, index, truth); i++)
            shake(runner, node->arguments[0], truth ? node->bounds : outside[roll(runner, 2)]);
    } else {
        shake(runner, index, node->range);
    }
}

void add_wish(trial_runner *runner, uint32_t condition, bool truth)
{
    ARRAY_APPEND(runner->memory, &runner->wishes, (wish){condition, truth});
}

void grant_wishes(trial_runner *runner)
{
    bool is_done = false;
    for (int pass = 0; pass < PASSES && !is_done; pass++) {
        is_done = true;
        FOR_EACH (wish, own, runner->wishes) {
            // What also depends on the instance may be out of reach, and then must not spoil the rest.
            bool is_sure = !(term_at(runner->shape, own->term)->reads & ~(unsigned)CONTROLLED);
            if ((!is_sure && pass >= 2) || !is_controlled(runner, own->term) ||
                is_met(runner, own->term, own->truth))
                continue;
            pursue(runner, own->term, own->truth);
            is_done = false;
        }
    }
}
