// Layers that are not followed. Only what bounds the work of an instant is kept: a layer with a request has
// not finished, nor has one that has just started, and only so many markers can fire before the next commit.
//
// Any other query may answer anything each time it is asked. So an edge without a marker, or a blend's change
// of clip, needs no step of its own: the settling before it can go on as that after it would.
#include "verify/machine.h"

enum { STEPS_OF_A_CHOICE = 3 }; // a commit, a starting edge and an end

// The most that any clip of a motion has.
typedef struct {
    uint32_t marks;
    uint32_t markers, opening_markers; // that can change something; the second are at position 0
    bool has_no_length;
} mark_counts;

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool changes_something(const machine *m, uint32_t index)
{
    const table_transition *transition = &m->table->transitions[index];
    bool changes = m->shape->transitions[index].spans.count;
    spend(m, 1 + transition->actions.count);
    for (uint32_t i = 0; i < transition->actions.count; i++)
        changes |= m->slice->actions[transition->actions.first + i];
    return changes && slice_has_state(m->slice, transition->source);
}

// Adds to a list, without repeats, the markers on which a state can change something.
static void list_markers(machine *m, uint32_t state, uint32_t *count)
{
    const index_list *reactions = &m->shape->states[state].reactions;
    spend(m, 1 + reactions->count);
    for (size_t i = 0; i < reactions->count; i++) {
        const table_transition *transition = &m->table->transitions[reactions->items[i]];
        if (transition->trigger != TABLE_ON_MARKER || !changes_something(m, reactions->items[i]))
            continue;
        for (uint32_t k = 0; k < transition->causes.count; k++) {
            uint32_t marker = listed(m->table, transition->causes, k);
            if (m->shadows.listed_in[marker] != m->search)
                m->shadows.markers[(*count)++] = marker;
            m->shadows.listed_in[marker] = m->search;
        }
    }
}

// The markers that matter are those of the latest list.
static mark_counts count_marks(const machine *m, uint32_t motion)
{
    const index_list *clips = &m->shape->motions[motion].clips;
    mark_counts most = {0};
    for (size_t i = 0; i < clips->count && !is_spent(m->path.work); i++) {
        const table_clip *clip = &m->table->clips[clips->items[i]];
        uint32_t markers = 0, opening = 0;
        spend(m, 1 + clip->marks.count);
        for (uint32_t k = 0; k < clip->marks.count; k++) {
            const table_mark *mark = &m->table->marks[clip->marks.first + k];
            bool matters = !mark->is_window && m->shadows.listed_in[mark->id] == m->search;
            markers += matters;
            opening += matters && mark->start == 0;
        }
        most = (mark_counts){larger(most.marks, clip->marks.count), larger(most.markers, markers),
                             larger(most.opening_markers, opening), most.has_no_length || !clip->length};
    }
    return most;
}

static void survey_play(machine *m, uint32_t index)
{
    const table_play *play = &m->table->plays[index];
    shadow_layer *layer = &m->shadows.layers[play->layer];
    mark_counts counts = count_marks(m, play->motion);
    bool starts_anywhere = play->from != TABLE_NONE || counts.has_no_length;
    bool restarts = m->shape->motions[play->motion].has_restart;
    m->shadows.plays[index] =
        (shadow_layer){.markers = starts_anywhere ? counts.markers : counts.opening_markers,
                       .marks = counts.marks,
                       .may_finish = starts_anywhere};
    layer->markers = larger(layer->markers, counts.markers);
    layer->marks = larger(layer->marks, counts.marks);
    if (blend_of(m->table, play->motion))
        layer->choice_steps = larger(layer->choice_steps, STEPS_OF_A_CHOICE + (restarts ? counts.marks : 0));
    // A marker could make such a blend choose again, and so fire again.
    m->shadows.is_unbounded |= restarts && counts.opening_markers;
}

void shadows_start(machine *m)
{
    const uint32_t *count = m->table->count;
    uint32_t marker_count = 0;
    m->shadows = (shadow_set){.layers = ARENA_ARRAY(m->memory, shadow_layer, count[TABLE_LAYERS]),
                              .plays = ARENA_ARRAY(m->memory, shadow_layer, count[TABLE_PLAYS]),
                              .markers = ARENA_ARRAY(m->memory, uint32_t, count[TABLE_MARKERS]),
                              .listed_in = ARENA_ARRAY(m->memory, uint64_t, count[TABLE_MARKERS])};
    if (m->memory->failed)
        return;
    m->search++;
    for (uint32_t i = 0; i < count[TABLE_STATES]; i++)
        list_markers(m, i, &marker_count);
    for (uint32_t i = 0; i < count[TABLE_PLAYS]; i++)
        if (m->slice->layers[m->table->plays[i].layer])
            survey_play(m, i);
    m->blurred |= BLURRED_LAYERS | BLURRED_BURSTS;
}

void shadows_begin_step(machine *m)
{
    if (m->shadows.is_unbounded || is_spent(m->path.work))
        trail_end(&m->path, TRAIL_ABANDONED);
    for (size_t i = 0; i < m->layers.count; i++) {
        machine_layer *layer = &m->layers.items[i];
        layer->markers_left = m->is_started ? m->shadows.layers[layer->index].markers : 0;
        layer->may_finish = m->is_started;
    }
}

operand shadows_answer(machine *m, table_instruction query)
{
    if (query.opcode == OP_PROGRESS)
        return term_free(&m->terms, STANCE_FLOAT, (interval){0, key_of_float(1)});
    const machine_layer *layer =
        query.opcode == OP_FINISHED ? &m->layers.items[m->layer_numbers[query.operand]] : NULL;
    return term_free(&m->terms, STANCE_BOOL, (interval){0, !layer || (layer->may_finish && !layer->request)});
}

// A request does not stop it, since the markers at one position all fire.
bool shadows_take_marker(machine *m)
{
    uint32_t count = 0;
    m->search++;
    for (uint32_t i = 0; i < m->active_count && !m->is_done; i++)
        list_markers(m, m->active[i], &count);
    for (size_t i = 0; i < m->layers.count && count; i++) {
        uint32_t chosen = m->layers.items[i].markers_left ? trail_choose(&m->path, count + 1) : 0;
        if (!chosen)
            continue;
        m->layers.items[i].markers_left--;
        if (!machine_select_reactions(m, m->table->count[TABLE_EVENTS] + m->shadows.markers[chosen - 1], 0))
            trail_end(&m->path, TRAIL_IMPOSSIBLE);
        if (machine_count_step(m))
            machine_take_selected(m);
        machine_settle(m);
        return true;
    }
    return false;
}

// The motion may run on, so the markers that were left may still fire.
void shadows_commit(machine *m, machine_layer *layer)
{
    shadow_layer started = layer->request >= REQUESTS_PLAY ? m->shadows.plays[layer->request - REQUESTS_PLAY]
                                                           : (shadow_layer){0};
    layer->request = REQUESTS_NOTHING;
    layer->markers_left = larger(layer->markers_left, started.markers);
    layer->may_finish = started.may_finish;
    m->steps += 1 + started.marks;
    m->most_steps = larger(m->most_steps, m->steps);
}

uint32_t shadows_most_steps(const machine *m, uint32_t seen)
{
    int64_t after_each = 0, once = 0;
    for (size_t i = 0; i < m->layers.count; i++) {
        after_each += m->shadows.layers[m->layers.items[i].index].choice_steps;
        once += m->shadows.layers[m->layers.items[i].index].marks;
    }
    return (uint32_t)lesser(seen + (seen + 1) * after_each + once, INSTANT_STEP_LIMIT + 1);
}
