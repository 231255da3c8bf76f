// Ends an instance. If memory runs out, it is put back as it was.
#include "runtime/tick/steps.h"

stance_status stance_despawn(stance_instance instance)
{
    stance_status status = check_instance(instance);
    if (status)
        return status;
    stance_group *group = instance.group;
    instance_context *c = &group->context;
    const uint32_t slot = instance.slot;
    if (!group->calling_back)
        queue_recycle(&group->reports);
    wake(c, slot);
    need_checkpoint(c);
    c->unasked = group->bound_conditions;
    inbox_reader inbox = inbox_of(group, slot);
    if (group->pending)
        group->pending->deliver_reports(c, &inbox);
    set_stepping(group, true);
    exit_all_states(c);
    set_stepping(group, false);
    drop_requests(c);
    drop_raised_events(c);
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        stop_layer(c, layer, (fade_shape){0});
    report(c, STANCE_REPORT_DESPAWN, 0, 0);
    if (c->halt) {
        undo_wake(c);
        return STANCE_ERROR_MEMORY;
    }
    group->columns.conditions[slot] = (uint32_t)c->conditions; // with the answers that its exit actions got
    tell_observers(group, SEEN_DESPAWN, slot);
    // A game may free the user pointer when it hears DESPAWN, so no restore may bring that back.
    if (wants_report(c, STANCE_REPORT_DESPAWN))
        group->columns.users[slot] = group->lost_user;
    clear_slot(group, slot);
    group->columns.generations[slot]++;
    group->lowest_free = slot < group->lowest_free ? slot : group->lowest_free;
    group->alive--;
    call_back(group);
    return STANCE_OK;
}
