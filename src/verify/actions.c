// Runs actions, as far as they change what is tracked.
#include "verify/machine.h"

// A queue that overflows keeps only which entries it has: each comes at least once, and in any order.
void enqueue_event(machine *m, uint32_t entry)
{
    state_head *head = m->head;
    int64_t *queue = m->state + m->a->queue_at, *unordered = m->state + m->a->unordered_at;
    if (head->is_done)
        return;
    queue[head->queue_length++] = entry;
    if (!head->unordered_count && head->queue_length < m->a->queue_room)
        return;
    for (; head->queue_length; queue[--head->queue_length] = 0) {
        head->unordered_count += !has_bit(unordered, (uint32_t)queue[head->queue_length - 1]);
        set_bit(unordered, (uint32_t)queue[head->queue_length - 1], true);
    }
}

uint32_t dequeue_event(machine *m)
{
    int64_t *queue = m->state + m->a->queue_at, *unordered = m->state + m->a->unordered_at;
    uint32_t entry = (uint32_t)queue[0];
    if (m->head->queue_length) {
        memmove(queue, queue + 1, (size_t)m->head->queue_length-- * sizeof *queue);
        return entry;
    }
    if (!m->head->unordered_count)
        return TABLE_NONE;
    note_loose(m, ITEM_ROOM, 0, TRACKED);
    note_vague(m, VAGUE_EVENTS);
    for (uint32_t skipped = choose(m, (size_t)m->head->unordered_count);
         !has_bit(unordered, entry) || skipped--;)
        entry++;
    m->work->spent += entry / 4;
    set_bit(unordered, entry, choose(m, 2));
    m->head->unordered_count -= !has_bit(unordered, entry);
    return entry;
}

static void run_action(machine *m, uint32_t index)
{
    const table_action *action = &m->table->actions[index];
    uint32_t region = region_of(m->survey, m->survey->shape->sites[index].state), target = action->target;
    switch (action->kind) {
    case TABLE_ASSIGN:
        add_count(m, region, COUNT_INSTANTS,
                  m->survey->wait_values & value_bit(target) ? m->survey->varying_waits : 0);
        assign_var(m, target, m->shape->terms.of_code[action->code]);
        break;
    case TABLE_RAISE:
        add_count(m, region, COUNT_STEPS, 1);
        add_count(m, region, COUNT_RAISES, 1);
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
        start_clock_for(m, item_of(m->survey, ITEM_TERM, m->shape->terms.of_timer[target]),
                        m->shape->terms.of_code[action->code], 0, region);
        break;
    default:
        stop_clock(m, item_of(m->survey, ITEM_EVENT, target));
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
