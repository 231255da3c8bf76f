// Takes checkpoints, and changes timer slots in a way that those can undo.
#include "runtime/instance/checkpoint.h"

INTERNAL NEVER_INLINE void take_checkpoint(instance_context *c)
{
    workspace *work = &c->work;
    c->has_checkpoint = true;
    memcpy(work->record, c->bytes, c->chart->timers_at);
    work->reports_size = c->group->reports.size;
    work->outgoing_count = outgoing_copy(c->group, c->slot, work->outgoing);
    work->changed_timer_count = 0;
}

static ALWAYS_INLINE void write_timer(instance_context *c, uint32_t slot, timer_slot timer)
{
    timer_slot *written = &timers_of(c)[slot];
    written->due = timer.due;
    written->start = timer.start;
    written->owner = timer.owner;
}

INTERNAL_ALWAYS_INLINE void change_timer(instance_context *c, uint32_t slot, timer_slot timer)
{
    workspace *work = &c->work;
    const uint32_t place = work->timers[slot].winner;
    if (place >= work->changed_timer_count || work->changed_timers[place] != slot) {
        work->timers[slot] = timers_of(c)[slot];
        work->timers[slot].winner = work->changed_timer_count;
        work->changed_timers[work->changed_timer_count++] = slot;
    }
    write_timer(c, slot, timer);
}

INTERNAL NEVER_INLINE void set_timer(instance_context *c, uint32_t slot, stance_time due, stance_time start,
                                     uint32_t owner)
{
    change_timer(c, slot, (timer_slot){due, start, owner, 0});
    replay_tournament(timers_of(c), c->chart->timer_count, slot);
    c->timer_may_be_due |= due <= c->now;
}

INTERNAL void return_to_checkpoint(instance_context *c)
{
    const workspace *work = &c->work;
    memcpy(c->bytes, work->record, c->chart->timers_at);
    c->group->reports.size = work->reports_size;
    outgoing_replace(c->group, c->slot, work->outgoing, work->outgoing_count);
    for (uint32_t i = 0; i < work->changed_timer_count; i++)
        write_timer(c, work->changed_timers[i], work->timers[work->changed_timers[i]]);
    play_tournament(timers_of(c), c->chart->timer_count);
}
