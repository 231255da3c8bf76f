// Looks for faults on the real runtime. Nothing is called a fault until it has been seen here.
#include "verify/inquiry.h"

// Parts of the budget.
enum { SHRINKING_SHARE = 10, AFTER_LOOP_SHARE = 20, PROGRESS_SHARE = 100 };

bool inquiry_is_over(const inquiry *q)
{
    return q->memory->failed || q->broken.fault.kind ||
           (q->loop.fault.kind && !q->shape.table->count[TABLE_NEVERS]);
}

void inquiry_show_progress(inquiry *q)
{
    if (!q->options->on_progress || q->work.spent < q->next_progress)
        return;
    q->next_progress = q->work.spent + q->budget / PROGRESS_SHARE;
    if (q->work.spent >= q->budget / PROGRESS_SHARE)
        q->options->on_progress(q->options->context, q->result,
                                (unsigned)lesser((int64_t)(100 * q->work.spent / q->budget), 100));
}

// After a loop, a little more is spent on the `never` lines, whose scenario says more.
static bool keep_fault(inquiry *q, const game_script *script)
{
    finding *found = q->player.fault.kind == FAULT_NEVER ? &q->broken : &q->loop;
    if (!q->player.fault.kind || found->fault.kind)
        return q->player.fault.kind;
    uint64_t limit = q->work.limit;
    q->work.limit = q->work.spent + q->budget / SHRINKING_SHARE;
    script_copy(q->memory, &found->script, script);
    fault_kind kind = q->player.fault.kind;
    if (!q->memory->failed)
        script_shrink(&q->player, &found->script);
    // What is reported is what the final script does, played whole.
    q->work.limit = UINT64_MAX;
    player_play(&q->player, &found->script);
    if (q->player.fault.kind == kind)
        found->fault = q->player.fault;
    found->message = arena_string(q->memory, buffer_text(&q->player.loop_message));
    q->budget = (uint64_t)lesser((int64_t)q->budget, (int64_t)(q->work.spent + q->budget / AFTER_LOOP_SHARE));
    q->work.limit = limit < q->budget ? limit : q->budget;
    return true;
}

bool confirm_trial(inquiry *q, uint32_t variations)
{
    player_play(&q->player, &q->trial);
    if (keep_fault(q, &q->trial))
        return true;
    // The first leads are kept, since their paths are the shortest; the last place is for the latest.
    q->lead_count += q->lead_count < LEAD_LIMIT;
    game_script *lead = &q->leads[q->lead_count - 1];
    script_copy(q->memory, lead, &q->trial);
    while (variations-- && !is_spent(&q->work) && !q->memory->failed) {
        q->result->trial_runs++;
        play_trial(&q->player, &q->cup, lead, &q->trial);
        if (keep_fault(q, &q->trial))
            return true;
    }
    return false;
}

void search_by_trials(inquiry *q)
{
    while (!is_spent(&q->work) && !inquiry_is_over(q)) {
        bool follows_lead = q->lead_count && roll(&q->cup, 4) != 0;
        q->result->trial_runs++;
        play_trial(&q->player, &q->cup, follows_lead ? &q->leads[roll(&q->cup, q->lead_count)] : NULL,
                   &q->trial);
        keep_fault(q, &q->trial);
        inquiry_show_progress(q);
    }
}
