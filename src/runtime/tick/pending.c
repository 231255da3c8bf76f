// Delivers what a reload or a load has left for the next tick: reports for the game, and what the chart has
// missed.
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
    const chart_layer *layer = layer_if_used(chart, told->layer_index);
    const chart_clip *clip = layer ? next_edge(c, state_of(c, layer))->clip : NULL;
    if (clip && clip->id == told->id) {
        playhead head = layer_playhead(c, layer);
        told->rate = rate_of_clip(head, clip->length);
        told->start = time_in_span((spot){clip, time_in_clip(head, clip->length)}, &told->rate);
        told->loop = clip->loops;
        told->flags = clip->sample_flags;
    }
}

static void deliver_pending_reports(instance_context *c, inbox_reader *inbox)
{
    while (has_pending_report(inbox)) {
        table_cell head = inbox_read(inbox);
        stance_id id = (stance_id)inbox_read(inbox);
        uint32_t words = message_words(head) - 1;
        stance_report told = blank_report(c, pending_kind(message_tag(head)));
        told.item_kind = pending_item_kind(message_tag(head));
        // The two strings are put together in the queue's free room, past where their report will end.
        uint64_t room = 2 * (uint64_t)words * sizeof head + 2 * sizeof(stance_report);
        bool is_wanted = told.kind != PENDING_LATE && wants_report(c, told.kind);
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
        if (!text)
            continue;
        told.layer_name = text;
        told.name = text + text_length(text) + 1;
        describe_pending(c, &told, id);
        queue_spelled(c->group, &c->group->reports, &told, 0);
    }
}

// Selects the `when` lines as if the layer's playhead were in the window.
static uint32_t select_in_window(instance_context *c, const chart_layer *layer, uint32_t window)
{
    layer_state *state = state_of(c, layer);
    const uint32_t present = state->edge;
    const chart_clip *clip = next_edge(c, state)->clip;
    state->edge = clip->first_edge;
    while (state->edge < clip->end_edge && !has_window_at(c->chart, spot_before(next_edge(c, state)), window))
        state->edge++;
    const uint32_t count = state->edge < clip->end_edge ? select_whens(c, CHANGED_ALL) : 0;
    state->edge = present;
    return count;
}

// A layer that has been asked for another motion has no more edges.
static uint32_t select_late(instance_context *c, uint32_t kind, uint32_t item, uint32_t layer_index,
                            bool is_heard)
{
    if (kind == STANCE_ITEM_STATE)
        return c->record->flags & RECORD_DONE ? 0 : select_on_done(c, item);
    const chart_layer *layer = layer_if_used(c->chart, layer_index);
    if (!layer || !state_of(c, layer)->edge || has_request(c, layer))
        return 0;
    if (kind != STANCE_ITEM_MARKER)
        return kind == STANCE_ITEM_WINDOW ? select_in_window(c, layer, item) : 0;
    if (is_heard)
        report(c, STANCE_REPORT_MARKER, layer_index, item);
    *c->work.parameters = layer_index;
    c->parameters = c->work.parameters;
    return select_reactions(c, marker_cause(c->chart, item));
}

static bool is_in_audience(const instance_context *c, const chart_transition *line, stance_id audience)
{
    instance_context at_checkpoint = {.chart = c->chart, .bytes = c->work.record};
    return audience == LATE_FOR_NEW_STATES
               ? !is_active(&at_checkpoint, line->source)
               : audience == LATE_FOR_ALL || audience == late_audience(c->chart, line);
}

static bool take_late_message(instance_context *c, inbox_reader *inbox)
{
    table_cell head = 0;
    while (pending_kind(message_tag(head)) != PENDING_LATE) {
        for (uint32_t i = 0; i < message_words(head); i++)
            inbox_read(inbox);
        if (!has_pending_report(inbox) || c->halt)
            return false;
        head = inbox_read(inbox);
    }
    const stance_id audience = (stance_id)inbox_read(inbox);
    const uint32_t kind = pending_item_kind(message_tag(head)),
                   layer = stance_chart_find(c->chart, STANCE_ITEM_LAYER, (stance_id)inbox_read(inbox)),
                   item = stance_chart_find(c->chart, kind, (stance_id)inbox_read(inbox));
    const uint32_t selected =
        item == STANCE_NO_INDEX ? 0 : select_late(c, kind, item, layer, audience == LATE_FOR_ALL);
    const chart_transition **lines = c->work.selected;
    uint32_t count = 0;
    for (uint32_t i = 0; i < selected; i++)
        if (is_in_audience(c, lines[i], audience))
            lines[count++] = lines[i];
    if (count && count_step(c))
        take_transitions(c, count);
    return true;
}

INTERNAL void expect_pending(stance_group *group)
{
    static const pending_steps steps = {deliver_pending_reports, take_late_message};
    group->pending = &steps;
}
