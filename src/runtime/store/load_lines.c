// Matches a save's lines with those of a chart that may have been edited since, by what they are. So none has
// its turn twice, and one that the edit has made miss its turn gets it at the next tick.
#include "runtime/store/load.h"

static line_list lines_from(const byte_writer *lines, size_t start)
{
    return (line_list){(known_line *)(void *)(lines->bytes + start),
                       (known_line *)(void *)(lines->bytes + lines->size)};
}

static void add_new_line(void *reader, known_line line)
{
    append_bytes(reader, &((save_reader *)reader)->new_lines, &line, sizeof line);
}

// A save of version 1 has only timers, and knows them by their place among as many, and by their delay. In
// place of the actions it has 1, which matches any delay that is not constant.
static void set_old_traits(known_line *line, uint32_t place, uint32_t count, bool fits_any_delay)
{
    line->traits[TRAIT_TARGETS] = trait_of_delay((stance_time)((uint64_t)count << 24 | place));
    line->traits[TRAIT_ACTIONS] = fits_any_delay;
}

INTERNAL line_list read_saved_lines(save_reader *r, uint32_t state)
{
    const size_t first = r->old_lines.size;
    const uint32_t count = r->version == 1 ? read_count(r) : 0;
    for (uint32_t place = 0; (place < count || read_added(r, 1)) && !r->reader.failed; place++) {
        known_line line = {(uint32_t)read_number(&r->reader, count ? LINE_EVERY : LINE_KINDS - 1),
                           .state = state};
        const bool runs = read_number(&r->reader, 1);
        line.start = runs ? read_time(r, r->draft.now) : 0;
        line.due = runs ? read_time(r, 2 * TABLE_TIME_LIMIT) : NEVER_DUE;
        for (size_t i = 0; i < TRAITS; i++)
            line.traits[i] = (uint32_t)read_added(r, UINT32_MAX);
        if (count) {
            set_old_traits(&line, place, count, true);
            line.traits[TRAIT_CAUSE] = trait_of_delay(line.due - line.start);
        }
        append_bytes(r, &r->old_lines, &line, sizeof line);
    }
    return lines_from(&r->old_lines, first);
}

// ---- Matching ----

// A pass is a set of traits, with these flags.
enum {
    BY_TARGETS = 1 << TRAIT_TARGETS,
    BY_ACTIONS = 1 << TRAIT_ACTIONS,
    BY_CAUSE = 1 << TRAIT_CAUSE,
    ONLY_RUNNING = 1 << TRAITS, // of the old ones
    ONLY_FIRED = 2 << TRAITS,   // of the new ones, those that would have by now
    ONLY_TIMERS = 4 << TRAITS,
    ONLY_WAITS = 8 << TRAITS // in any state
};

// Sorts those that take part in a pass by their traits, and returns how many they are.
static uint32_t sort_for_pass(line_list list, uint32_t pass, keyed *order)
{
    uint32_t count = 0;
    for (const known_line *line = list.first; line < list.end; line++) {
        uint64_t key = (uint64_t)line->kind << 32 | (pass & ONLY_WAITS ? 0 : line->state);
        for (uint32_t trait = 0; trait < TRAITS; trait++)
            key = key * UINT64_C(0x9E3779B97F4A7C15) + (pass >> trait & 1 ? line->traits[trait] : 0);
        const uint32_t excluding = (has_had_turn(line) ? ONLY_RUNNING : ONLY_FIRED) |
                                   (line->kind > LINE_EVERY ? ONLY_TIMERS : 0) |
                                   (line->kind != LINE_WAIT ? ONLY_WAITS : 0);
        if (!line->match && !(pass & excluding))
            order[count++] = (keyed){key, (uint32_t)(line - list.first)};
    }
    sort_keyed(order, count);
    return count;
}

// In each pass, twins pair off in the order written. But while one side has more of them, it passes over one
// that differs from its partner in having had its turn. The passes end with 0.
static void match_lines(save_reader *r, line_list old, line_list fresh, const uint8_t *pass)
{
    keyed *a = scratch_array(r, (size_t)(old.end - old.first), sizeof *a),
          *b = scratch_array(r, (size_t)(fresh.end - fresh.first), sizeof *b);
    for (; *pass && !r->reader.failed; pass++) {
        const uint32_t olds = sort_for_pass(old, *pass, a),
                       freshes = sort_for_pass(fresh, *pass & ~(uint32_t)ONLY_RUNNING, b);
        for (uint32_t i = 0, k = 0; i < olds && k < freshes;) {
            known_line *before = old.first + a[i].index, *after = fresh.first + b[k].index;
            int64_t surplus = a[i].key == b[k].key ? 0 : a[i].key < b[k].key ? 1 : -1;
            if (!surplus && has_had_turn(before) != has_had_turn(after))
                surplus = (int64_t)(place_among(a, olds, (keyed){a[i].key, TABLE_NONE}) - i) -
                          (int64_t)(place_among(b, freshes, (keyed){b[k].key, TABLE_NONE}) - k);
            before->match = surplus ? NULL : after;
            after->match = surplus ? NULL : before;
            i += surplus >= 0;
            k += surplus <= 0;
        }
    }
}

// ---- Markers, windows and `done` ----

INTERNAL spot pass_fired_markers(save_reader *r, const chart_layer *layer, spot start, line_list saved)
{
    const chart_edge *edge = &r->draft.chart->edges[edge_after(r->draft.chart, start)];
    const size_t first_new = r->new_lines.size;
    visit_markers(r->draft.chart, edge, add_new_line, r);
    const line_list markers = lines_from(&r->new_lines, first_new);
    match_lines(r, saved, markers, (const uint8_t[]){BY_CAUSE, 0});
    for (known_line *marker = markers.first; marker < markers.end; marker++) {
        marker->layer = layer;
        for (; marker->match && has_had_turn(marker->match) && !has_passed_cue(edge, marker->cue); edge++)
            start.position = edge->position;
    }
    return start;
}

static void post_late(save_reader *r, uint32_t item_kind, stance_id audience, stance_id layer, stance_id id)
{
    const table_cell words[] = {message_head(pending_tag(PENDING_LATE, item_kind), LATE_WORDS),
                                (table_cell)audience, (table_cell)layer, (table_cell)id};
    append_bytes(r, &r->reports, words, sizeof words);
}

// Posts, in a one-shot's order, what has come to lie behind its playhead: a marker that was ahead for all,
// and any other marker or window for the lines that have missed it. The states that are entered on the way
// get the others too: from the first of those on, or all if the edit `adds_states`.
static void post_late_cues(save_reader *r, const chart_layer *layer, line_list markers, line_list lines,
                           bool adds_states)
{
    const stance_chart *chart = r->draft.chart;
    const chart_edge *edge = next_edge(&r->draft, state_of(&r->draft, layer));
    const table_range cues = edge->clip && !edge->clip->loops ? edge->clip->cues : (table_range){0};
    const size_t start = r->reports.size;
    while (cues.count && markers.first < markers.end && markers.first->layer != layer)
        markers.first++;
    for (uint32_t cue = cues.first; cue < cues.first + cues.count; cue++) {
        const uint32_t kind = chart->cues[cue].kind == CUE_MARKER ? STANCE_ITEM_MARKER : STANCE_ITEM_WINDOW;
        const stance_id id = chart->names[kind][chart->cues[cue].id].id;
        const known_line *old = kind == STANCE_ITEM_MARKER ? markers.first++->match : NULL;
        const bool is_overdue = old && !has_had_turn(old) && has_passed_cue(edge, cue);
        if (is_overdue || ((adds_states || r->reports.size > start) && chart->cues[cue].kind != CUE_OPEN &&
                           has_passed_cue(edge, cue)))
            post_late(r, kind, is_overdue ? LATE_FOR_ALL : LATE_FOR_NEW_STATES, layer->id, id);
        for (known_line *line = lines.first; line < lines.end; line++) {
            if (line->layer != layer || has_had_turn(line))
                continue;
            if (is_overdue && line->traits[TRAIT_CAUSE] == old->traits[TRAIT_CAUSE])
                line->due = NEVER_DUE;
            else if (line->cue == cue)
                post_late(r, kind, late_audience(chart, &chart->transitions[line->index]), layer->id, id);
        }
    }
}

// A save of version 1 does not tell what a line has seen. But a leaf would have been left by now if the
// chart had always had this way out of it, with no guard, for a marker of the leaf's own `play` or for
// `done`.
static bool is_surely_missed(const save_reader *r, const known_line *line)
{
    const instance_context *c = &r->draft;
    const stance_chart *chart = c->chart;
    if (!line->traits[TRAIT_WAY_OUT] || chart->table.transitions[line->index].guard != TABLE_NONE)
        return false;
    if (line->kind != LINE_WAIT)
        return true;
    // An earlier line may have taken it.
    if (line > lines_from(&r->new_lines, 0).first && line[-1].state == line->state &&
        line[-1].kind == LINE_WAIT && line[-1].cue == line->cue)
        return false;
    if (!line->layer)
        return true;
    const layer_state *layer = state_of(c, line->layer);
    const chart_play *play = &chart->plays[layer->play];
    return chart->states[line->state].end == line->state + 1 &&
           has_passed_cue(next_edge(c, layer), line->cue) && play->layer && !play->from && !play->syncs &&
           chart->table.plays[layer->play - 1].state == line->state;
}

// ---- All lines ----

// Lists the new lines. An `after` counts as having had its turn if it would have by now.
static line_list list_new_lines(save_reader *r)
{
    instance_context *c = &r->draft;
    const size_t first = r->new_lines.size;
    FOR_ACTIVE_STATES (c, state)
        visit_lines(c, state, add_new_line, r);
    const line_list lines = lines_from(&r->new_lines, first);
    for (known_line *line = lines.first, *first_timer = line; line < lines.end; line++) {
        first_timer = line->state == first_timer->state ? first_timer : line;
        if (line->kind > LINE_EVERY)
            continue;
        const chart_transition *timer = &c->chart->transitions[line->index];
        const chart_state *state = &c->chart->states[line->state];
        const bool is_constant = timer->delay->form == FORM_CONSTANT;
        const bool is_over =
            is_constant ? timer_delay(c, timer) <= c->now - entry_time(c, state) : r->version == 1;
        line->due = is_over && !timer->repeats ? NEVER_DUE : 0;
        if (r->version == 1)
            set_old_traits(line, (uint32_t)(line - first_timer), state->timers.count, !is_constant);
    }
    return lines;
}

static void resume_timer(instance_context *c, const chart_transition *timer, const known_line *old)
{
    if (!old || has_had_turn(old)) {
        start_timer(c, timer);
        return;
    }
    stance_time due = timer->delay->form == FORM_CONSTANT ? old->start + timer_delay(c, timer) : old->due;
    set_timer(c, timer->timer, due > c->now ? due : c->now, old->start, FIRST_TIMER_OWNER + timer->index);
}

static void resume_line(save_reader *r, known_line *line)
{
    instance_context *c = &r->draft;
    const known_line *old = line->match;
    // A line that leaves its state has not done so, and gets another turn if it now waits for something else.
    const bool has_had =
        r->version > 1 ? old && has_had_turn(old) && old->traits[TRAIT_WAY_OUT] == line->traits[TRAIT_WAY_OUT]
                       : (old ? has_had_turn(old) : line->kind == LINE_WAIT) && !is_surely_missed(r, line);
    if (line->kind == LINE_WAIT)
        line->due = has_had ? NEVER_DUE : 0;
    else if (line->kind == LINE_LATCH)
        set_latch(c, c->chart->transitions[line->index].latch, has_had);
    else if (line->kind == LINE_NEVER)
        *PART(c, uint8_t, c->chart->nevers_at + line->index / 8) |= (uint8_t)(has_had << line->index % 8);
    else if (!(c->record->flags & RECORD_DONE) && (line->kind == LINE_EVERY || !has_had))
        resume_timer(c, &c->chart->transitions[line->index], old);
}

INTERNAL void resume_lines(save_reader *r, uint32_t flags)
{
    static const uint8_t passes[][8] = {
        {BY_TARGETS | BY_CAUSE | ONLY_RUNNING | ONLY_TIMERS,
         BY_TARGETS | BY_ACTIONS | ONLY_RUNNING | ONLY_TIMERS, BY_TARGETS | ONLY_FIRED | ONLY_TIMERS,
         BY_CAUSE | ONLY_RUNNING | ONLY_TIMERS, ONLY_FIRED | ONLY_TIMERS, ONLY_RUNNING | ONLY_TIMERS},
        {BY_TARGETS | BY_ACTIONS | BY_CAUSE, BY_TARGETS | BY_ACTIONS, BY_TARGETS | BY_CAUSE,
         BY_TARGETS | BY_ACTIONS | ONLY_WAITS, BY_TARGETS | ONLY_TIMERS,
         BY_CAUSE | ONLY_RUNNING | ONLY_TIMERS, ONLY_RUNNING | ONLY_TIMERS}};
    instance_context *c = &r->draft;
    const line_list old = lines_from(&r->old_lines, 0), markers = lines_from(&r->new_lines, 0),
                    lines = list_new_lines(r);
    for (known_line *line = old.first; line < old.end; line++) {
        const saved_state *saved = line->state < r->state_count ? &r->states[line->state] : NULL;
        const bool is_kept = saved && saved->is_kept && !(flags & SAVED_DONE && line->kind <= LINE_EVERY);
        line->index = line->state;
        line->state = is_kept ? saved->place : TABLE_NONE;
    }
    match_lines(r, old, lines, passes[r->version > 1]);
    if (r->reader.failed)
        return;
    for (known_line *line = lines.first; line < lines.end; line++)
        resume_line(r, line);
    for (const known_line *line = old.first; line < old.end; line++)
        if (line->kind <= LINE_EVERY && line->state != TABLE_NONE && !line->match && !has_had_turn(line))
            post_loss(r, STANCE_ITEM_TIMER, r->states[line->index].name);
    FOR_ACTIVE_STATES (c, state)
        if (c->chart->states[state].thresholds.count)
            await_threshold(c, state);
    if (c->chart->has_waits && is_active(c, 0) && !lacks_states(c))
        await_waits(c);
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        post_late_cues(r, layer, markers, lines, lacks_states(c) && !(flags & SAVED_LACKS_STATES));
    // The innermost state gets its `done` first.
    for (const known_line *line = lines.end; line-- > lines.first;)
        if (line->kind == LINE_WAIT && !line->layer && !has_had_turn(line))
            post_late(r, STANCE_ITEM_STATE, late_audience(c->chart, &c->chart->transitions[line->index]), 0,
                      c->chart->names[STANCE_ITEM_STATE][line->state].id);
}
