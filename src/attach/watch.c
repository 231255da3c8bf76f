// Follows the instance that the user has picked, and sends its recording.
#include "attach/session.h"

// A stance_writer.
static void keep_text(const char *text, size_t length, void *context)
{
    stance_debugger *d = context;
    watched_instance *w = &d->watched;
    w->has_overflowed |= length > RECORD_ROOM - w->text_size;
    if (w->has_overflowed)
        return;
    memcpy(d->text + w->text_size, text, length);
    w->text_size += length;
}

INTERNAL void restart_recording(stance_debugger *d)
{
    watched_instance *w = &d->watched;
    stance_recorder_destroy(w->recorder);
    w->recorder = NULL;
    w->text_size = w->whole_size;
    w->has_overflowed = false;
}

INTERNAL void stop_watching(stance_debugger *d)
{
    watched_instance *w = &d->watched;
    restart_recording(d);
    heap_release(&d->heap, w->overrides, w->override_count * sizeof *w->overrides);
    d->owes_watching |= w->listed != NULL;
    d->owes_control |= w->listed != NULL;
    *w = (watched_instance){0};
}

INTERNAL stance_status start_watching(stance_debugger *d, listed_group *listed, stance_instance instance)
{
    watched_instance *w = &d->watched;
    stance_status status = check_instance(instance);
    if (status)
        return status;
    if (w->listed != listed || stance_handle_of(w->instance) != stance_handle_of(instance))
        stop_watching(d);
    w->whole_size = 0;
    restart_recording(d);
    w->listed = listed;
    w->instance = instance;
    d->owes_watching = d->owes_control = true;
    if (prepare_overrides(d))
        return STANCE_OK;
    stop_watching(d);
    return STANCE_ERROR_MEMORY;
}

// The recorder has seen it first.
INTERNAL void follow_watched(stance_debugger *d, const sighting *seen)
{
    watched_instance *w = &d->watched;
    if (seen->what == SEEN_DESTROY || (seen->what == SEEN_RELOAD && !prepare_overrides(d))) {
        stop_watching(d);
        return;
    }
    // After a reload the page must hear of the new chart before it gets more lines.
    if (w->has_overflowed || seen->what == SEEN_RELOAD)
        restart_recording(d);
    d->owes_watching |= seen->what == SEEN_RELOAD;
    d->owes_control |= seen->what == SEEN_RELOAD;
    if (seen->what != SEEN_TICK_START && seen->what != SEEN_EVENT)
        w->whole_size = w->text_size;
    if (!is_about(seen, w->instance) || !stance_alive(w->instance))
        return;
    if (seen->what == SEEN_TICK_START)
        apply_overrides(w);
    else if (seen->what == SEEN_TICK_END)
        lift_overrides(w);
    else if (seen->what == SEEN_REPLACED && !w->is_paused)
        note_inputs(w);
}

// Each of these three returns whether it has nothing left to send.

static bool send_text(stance_debugger *d)
{
    watched_instance *w = &d->watched;
    if (!w->whole_size)
        return true;
    size_t start = begin_message(&d->output, WIRE_RECORD);
    write_bytes(&d->output, d->text, w->whole_size);
    write_text(&d->output, "");
    if (end_message(&d->output, start))
        w->text_size = w->whole_size = 0;
    return !w->whole_size;
}

static bool send_watching(stance_debugger *d)
{
    const watched_instance *w = &d->watched;
    if (!d->owes_watching)
        return true;
    const stance_chart *chart = w->listed ? w->instance.group->chart : NULL;
    size_t start = begin_message(&d->output, WIRE_WATCHING);
    write_number(&d->output, chart ? w->listed->number : 0);
    write_number(&d->output, chart ? handle_of(w->instance.slot, w->instance.generation) : 0);
    write_label(&d->output, chart ? chart->names[STANCE_ITEM_STATE][0].name : "");
    write_number(&d->output, chart ? chart->checksum : 0);
    d->owes_watching = !end_message(&d->output, start);
    return !d->owes_watching;
}

static bool send_control(stance_debugger *d)
{
    const watched_instance *w = &d->watched;
    if (!d->owes_control)
        return true;
    size_t start = begin_message(&d->output, WIRE_CONTROL);
    write_number(&d->output, w->is_paused);
    write_number(&d->output, w->held_count);
    for (uint32_t i = 0; i < w->held_count; i++) {
        const stance_chart *chart = w->instance.group->chart;
        write_text(
            &d->output,
            chart->names[STANCE_ITEM_VALUE][stance_chart_find(chart, STANCE_ITEM_VALUE, w->held[i].id)].name);
    }
    d->owes_control = !end_message(&d->output, start);
    return !d->owes_control;
}

static void start_recording(stance_debugger *d)
{
    watched_instance *w = &d->watched;
    stance_recorder_options options = {.size = sizeof options, .writer = keep_text, .context = d};
    force_inputs(w, w->is_paused);
    w->recorder = stance_recorder_create(w->instance, &options, NULL);
    unforce_inputs(w);
    w->whole_size = w->text_size;
    if (w->recorder && !w->has_overflowed)
        return;
    send_refusal(d, NULL, w->recorder ? "the instance's state is too large to send" : "out of memory");
    stop_watching(d);
}

INTERNAL void send_news(stance_debugger *d)
{
    const watched_instance *w = &d->watched;
    // Called from a predicate, it would find the lines of half a tick.
    if (w->listed && w->instance.group->stepping)
        return;
    if (send_text(d) && send_watching(d) && send_control(d) && !w->recorder && stance_alive(w->instance)) {
        start_recording(d);
        send_text(d);
    }
}
