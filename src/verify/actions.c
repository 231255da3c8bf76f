// Runs actions, as far as they change what is tracked.
#include "verify/machine.h"

// A queue that overflows is lost: from then on any event may come next, until the instance has settled.
void enqueue_event(machine *m, uint32_t entry)
{
    state_head *head = m->head;
    int64_t *queue = m->state + m->a->queue_at;
    if (head->has_lost_queue || head->is_done)
        return;
    if (head->queue_length < m->a->queue_room) {
        queue[head->queue_length++] = entry;
        return;
    }
    memset(queue, 0, m->a->queue_room * sizeof *queue);
    head->queue_length = 0;
    head->has_lost_queue = true;
}

void discard_held(machine *m, uint32_t event)
{
    if (is_timed(m->a, ITEM_EVENT, event))
        stop_clock(m, item_of(m->survey, ITEM_EVENT, event));
    else if (slot_of(m->a, ITEM_EVENT, event))
        m->state[slot_of(m->a, ITEM_EVENT, event)] = true;
}

static void run_action(machine *m, uint32_t index)
{
    const table_action *action = &m->table->actions[index];
    uint32_t region = region_of(m->survey, m->survey->shape->sites[index].state), target = action->target;
    switch (action->kind) {
    case TABLE_ASSIGN:
        count_instants(m, region, m->survey->wait_values & value_bit(target) ? m->survey->varying_waits : 0);
        assign_var(m, target, m->shape->terms.of_code[action->code]);
        break;
    case TABLE_RAISE:
        count_steps(m, region, 1, STEP_RAISE);
        if (is_queued(m->a, target))
            enqueue_event(m, target);
        break;
    case TABLE_PLAY:
        request_play(m, target);
        break;
    case TABLE_STOP:
        request_stop(m, target);
        break;
    case TABLE_START:
        target = m->survey->timer_terms[target];
        start_clock_for(m, target == TABLE_NONE ? target : item_of(m->survey, ITEM_TERM, target),
                        m->shape->terms.of_code[action->code], 0, region);
        break;
    default:
        discard_held(m, target);
    }
}

// An `if` is decided only if one of its branches has an effect.
static uint32_t actions_skipped_by(machine *m, uint32_t index)
{
    const table_action *test = &m->table->actions[index], *last = test + test->target;
    uint32_t whole = test->target + (test->target && last->kind == TABLE_SKIP ? last->target : 0);
    return !has_effects(m->a, index + 1, whole) ? whole : guard_holds(m, test->code) ? 0 : test->target;
}

void run_actions(machine *m, table_range actions)
{
    if (!has_effects(m->a, actions.first, actions.count))
        return;
    for (uint32_t i = actions.first; i < actions.first + actions.count && !m->is_dead; i++) {
        const table_action *action = &m->table->actions[i];
        m->work->spent += 2;
        if (action->kind == TABLE_SKIP)
            i += action->target;
        else if (action->kind == TABLE_UNLESS)
            i += actions_skipped_by(m, i);
        else if (has_effects(m->a, i, 1))
            run_action(m, i);
    }
}
