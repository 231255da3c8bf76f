// Delivers the reports that a reload or a load has left for the next tick.
#include "runtime/playback/playhead.h"
#include "runtime/tick/steps.h"

// Fills in what the chart knows of the names that a report has.
static void describe_pending(const instance_context *c, stance_report *told, stance_id id)
{
    const stance_chart *chart = c->chart;
    bool is_of_window = told->kind == STANCE_REPORT_OPEN || told->kind == STANCE_REPORT_CLOSE;
    told->id = told->kind == STANCE_REPORT_LOST ? id : table_id(told->name);
    told->layer = *told->layer_name || told->kind != STANCE_REPORT_LOST ? table_id(told->layer_name) : 0;
    told->layer_index = stance_chart_find(chart, STANCE_ITEM_LAYER, told->layer);
    told->index =
        told->kind == STANCE_REPORT_LOST
            ? STANCE_NO_INDEX
            : stance_chart_find(chart, is_of_window ? STANCE_ITEM_WINDOW : STANCE_ITEM_MOTION, told->id);
    if (told->kind != STANCE_REPORT_PLAY && told->kind != STANCE_REPORT_RATE)
        return;
    told->previous = id;
    const chart_layer *layer = told->layer_index - chart->first_layer < chart->layer_count
                                   ? layer_at(chart, told->layer_index)
                                   : NULL;
    const chart_clip *clip = layer ? next_edge(c, state_of(c, layer))->clip : NULL;
    if (clip && clip->id == told->id) {
        playhead head = layer_playhead(c, layer);
        told->rate = rate_of_clip(head, clip->length);
        told->start = time_in_span((spot){clip, time_in_clip(head, clip->length)}, &told->rate);
        told->loop = clip->loops;
        told->flags = clip->sample_flags;
    }
}

// A pending DONE is not for the game. It is the `done` event of a state that an edit has made complete.
static void raise_pending_done(instance_context *c, stance_id path)
{
    uint32_t state = stance_chart_find(c->chart, STANCE_ITEM_STATE, path);
    if (state != STANCE_NO_INDEX)
        raise_event(c, done_cause(c->chart), &(table_cell){state}, 1);
}

INTERNAL void deliver_pending_reports(instance_context *c, inbox_reader *inbox)
{
    while (has_pending_report(inbox)) {
        table_cell head = inbox_read(inbox);
        stance_id id = (stance_id)inbox_read(inbox);
        uint32_t words = message_words(head) - 1;
        stance_report told = blank_report(c, pending_kind(message_tag(head)));
        told.item_kind = pending_item_kind(message_tag(head));
        // The two strings are put together in the queue's free room, past where their report will end.
        uint64_t room = 2 * (uint64_t)words * sizeof head + 2 * sizeof(stance_report);
        bool is_wanted = told.kind != STANCE_REPORT_DONE && wants_report(c, told.kind);
        if (is_wanted && !queue_reserve(c->group, &c->group->reports, room)) {
            c->halt = STANCE_ERROR_MEMORY;
            return;
        }
        char *text = is_wanted ? (char *)c->group->reports.block.bytes + c->group->reports.size + room -
                                     words * sizeof head
                               : NULL;
        for (uint32_t i = 0; i < words; i++) {
            table_cell word = inbox_read(inbox);
            if (text)
                memcpy(text + i * sizeof word, &word, sizeof word);
        }
        if (told.kind == STANCE_REPORT_DONE)
            raise_pending_done(c, id);
        if (!text)
            continue;
        told.layer_name = text;
        told.name = text + text_length(text) + 1;
        describe_pending(c, &told, id);
        queue_spelled(c->group, &c->group->reports, &told, 0);
    }
}
