// Moves one instance through a tick, or ends it. If memory runs out, the instance is put back as it was.
#include "runtime/advance.h"

#include "runtime/layers.h"
#include "runtime/recorder.h"
#include "runtime/sleep.h"

// Where the queue of reports ended when the instance was woken.
typedef struct {
    report_block *block;
    uint8_t *next;
} checkpoint;

static inline checkpoint wake(step *s, uint32_t slot, uint32_t unasked)
{
    stance_group *group = s->group;
    uint32_t watch = group->columns.watch[slot];
    aim_at(s, slot);
    s->changed = (s->facts & watch) ^ group->columns.seen[slot];
    s->stale = unasked | (s->chart->formula_bits & ~watch);
    s->untried = s->unread = s->broken = 0;
    s->steps = s->taken = 0;
    s->halt = STANCE_OK;
    s->edge_may_be_due = s->timer_may_be_due = false;
    if (UNLIKELY(s->changed & CHANGED_ANYTHING || group->flags & STANCE_GROUP_NO_SLEEP)) {
        s->changed = CHANGED_ALL;
        s->stale |= s->chart->formula_bits;
        s->edge_may_be_due = s->timer_may_be_due = true;
    }
    memcpy(group->work.backup, s->bytes, s->chart->record_size);
    return (checkpoint){group->reports.writing, group->reports.next};
}

static void put_back(step *s, checkpoint before)
{
    memcpy(s->bytes, s->group->work.backup, s->chart->record_size);
    queue_rewind(&s->group->reports, before.block, before.next);
    drop_requests(s);
    drop_raised_events(s);
}

// Computes the watched formulas whose inputs changed, so that guards run only if one flips.
static void update_formulas(step *s)
{
    uint32_t before = s->facts, outdated = 0;
    for (uint32_t bits = s->chart->formula_bits & ~s->stale; bits; bits &= bits - 1)
        outdated |= s->chart->formulas[lowest_bit(bits)].pulses & s->changed ? bits & -bits : 0;
    refresh_facts(s, outdated);
    s->changed |= s->facts ^ before;
}

static void deliver_notice(step *s, mail_reader *mail, table_cell head)
{
    uint32_t kind = letter_tag(head) - NOTICE_TAG, words = letter_words(head);
    stance_report blank = {.time = s->now,
                           .instance = stance_instance_at(s->group, s->slot),
                           .user = s->group->columns.users[s->slot],
                           .name = "",
                           .layer_name = "",
                           .file = "",
                           .kind = kind},
                  *notice = NULL;
    char *text = NULL;
    if (wants_report(s, kind) &&
        !(notice = queue_spelled(&s->group->reports, &s->group->heap, &blank, words * sizeof head, &text)))
        s->halt = STANCE_ERROR_MEMORY;
    for (uint32_t i = 0; i < words; i++) {
        table_cell word = mail_read(mail);
        if (notice)
            memcpy(text + i * sizeof word, &word, sizeof word);
    }
    if (!notice)
        return;
    notice->layer_name = text;
    notice->name = text + text_length(text) + 1;
    notice->layer = table_id(notice->layer_name);
    notice->id = table_id(notice->name);
    notice->layer_index = stance_chart_find(s->chart, STANCE_ITEM_LAYER, notice->layer);
    notice->index = stance_chart_find(
        s->chart, kind == STANCE_REPORT_STOP ? STANCE_ITEM_MOTION : STANCE_ITEM_WINDOW, notice->id);
}

// Notices come before every event.
static void deliver_notices(step *s, mail_reader *mail)
{
    for (mail_reader ahead = *mail; ahead.last; ahead = *mail) {
        table_cell head = mail_read(&ahead);
        if (letter_tag(head) < NOTICE_TAG)
            return;
        *mail = ahead;
        deliver_notice(s, mail, head);
    }
}

static void take_sent_event(step *s, mail_reader *mail)
{
    table_cell head = mail_read(mail);
    for (uint32_t i = 0; i < letter_words(head); i++)
        s->group->work.parameters[i] = mail_read(mail);
    s->steps = 0;
    receive_event(s, letter_tag(head));
}

static void run_first_instant(step *s, mail_reader *mail)
{
    if (s->chart->formula_bits)
        update_formulas(s);
    if (s->changed & (s->chart->facing_changes | CHANGED_ANYTHING))
        update_facings(s);
    if (UNLIKELY(s->record->flags & RECORD_INCOMPLETE)) {
        deliver_notices(s, mail);
        enter_missing_states(s);
    }
    settle(s);
    while (mail->last && !s->halt) {
        take_sent_event(s, mail);
        settle(s);
    }
    conclude(s);
    // A loop in a later instant is described without these, as it is after a reflex.
    s->taken = s->halt ? s->taken : 0;
}

// Returns when the next thing after them is due.
static stance_time run_later_instants(step *s, stance_time end)
{
    stance_time due = 0;
    while (!s->halt && (due = next_due(s)) <= end) {
        s->now = due > s->now ? due : s->now;
        s->steps = 0;
        s->changed |= CHANGED_ELAPSED;
        s->timer_may_be_due =
            earliest(PART(s, stance_time, s->chart->dues_at), s->chart->timer_count) <= s->now;
        s->edge_may_be_due = true;
        if (s->chart->burst_at && !count_instant(PART(s, burst, s->chart->burst_at), s->now))
            s->halt = STANCE_ERROR_LOOP;
        if (s->record->held)
            expire_held_events(s, s->now);
        conclude(s);
    }
    return due;
}

// Ends the tick of an instance whose clock does not keep step with the group's, or that something must be
// told of. Returns whether it has ticked.
static NEVER_INLINE bool end_unusual_tick(tick *t, checkpoint before, clock_reading *end)
{
    step *s = &t->step;
    clock_reading start = read_clock(s->record, s->group->now);
    stance_time length = end->time - start.time;
    if (s->halt == STANCE_ERROR_LOOP) {
        end_loop(s);
        end->time = s->now;
    }
    if (s->halt == STANCE_ERROR_MEMORY) {
        put_back(s, before);
        write_clock(s->record, t->group_time, start);
        s->group->columns.deadlines[s->slot] = DEADLINE_NOW;
        t->status = STANCE_ERROR_MEMORY;
        return false;
    }
    write_clock(s->record, t->group_time, *end);
    if (s->group->recorder.write) {
        refresh_facts(s, watch_of(s) & s->stale);
        record_tick(s, length);
    }
    if (t->status != STANCE_ERROR_MEMORY && t->status != STANCE_ERROR_LOOP && (s->halt || s->broken))
        t->status = s->halt ? s->halt : STANCE_ERROR_NEVER;
    return true;
}

INTERNAL NEVER_INLINE void advance_in_full(tick *t, uint32_t slot, uint32_t unasked)
{
    step *s = &t->step;
    stance_group *group = s->group;
    checkpoint before = wake(s, slot, unasked);
    clock_reading end = read_clock(s->record, group->now + t->dt);
    mail_reader mail = mail_of(group, slot);
    if (s->changed || mail.last)
        run_first_instant(s, &mail);
    stance_time due = run_later_instants(s, end.time);
    if (UNLIKELY(s->halt || !t->is_plain || end.time == TABLE_TIME_LIMIT) &&
        !end_unusual_tick(t, before, &end))
        return;
    if (s->record->held) {
        stance_time expiry = expire_held_events(s, end.time);
        due = expiry < due ? expiry : due;
    }
    if (mail.words_read)
        mail_discard(group, slot, mail.words_read);
    fall_asleep(s, watch_of(s), deadline_after(wait_until(due, end), t->group_time));
    if (UNLIKELY(s->halt)) {
        group->columns.seen[slot] |= CHANGED_ANYTHING;
        group->columns.deadlines[slot] = DEADLINE_NOW;
    }
}

stance_status stance_despawn(stance_instance instance)
{
    stance_status status = check_handle(instance);
    if (status)
        return status;
    stance_group *group = instance.group;
    if (!group->calling_back)
        queue_recycle(&group->reports);
    step s = step_for(group);
    checkpoint before = wake(&s, instance.slot, group->bound_facts);
    mail_reader mail = mail_of(group, instance.slot);
    s.stale |= group->chart->formula_bits;
    deliver_notices(&s, &mail);
    set_stepping(group, true);
    exit_all_states(&s);
    set_stepping(group, false);
    drop_requests(&s);
    for (uint32_t layer = group->chart->first_layer; layer < group->chart->layer_count; layer++)
        stop_layer(&s, layer, 0);
    report(&s, STANCE_REPORT_DESPAWN, 0, 0);
    if (s.halt) {
        put_back(&s, before);
        return STANCE_ERROR_MEMORY;
    }
    record_despawn(&s);
    clear_slot(group, instance.slot);
    group->columns.generations[instance.slot]++;
    group->lowest_free = instance.slot < group->lowest_free ? instance.slot : group->lowest_free;
    group->alive--;
    call_back(group);
    return STANCE_OK;
}
