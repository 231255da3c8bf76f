// Surveys a chart's states, lines and actions.
#include "verify/survey.h"

// Lists are filled in an order that makes most repeats neighbours. The others do no harm.
static void note(chart_survey *survey, index_list *list, uint32_t item)
{
    if (!list->count || list->items[list->count - 1] != item)
        ARRAY_APPEND(survey->memory, list, item);
}

// How often such a line runs is bounded by the other steps. Several markers of one edge would escape that,
// since they are one step.
static void find_idle_lines(chart_survey *survey)
{
    const table *t = survey->table;
    bool has_shared_edge = false;
    for (uint32_t i = 0; i < t->count[TABLE_MARKERS]; i++)
        has_shared_edge |= survey->shape->follows_another[i] && survey->shape->marker_listeners[i].count;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS] && !has_shared_edge; i++) {
        survey->is_idle[i] = t->transitions[i].trigger == TABLE_WHEN_TURNS;
        FOR_RANGE (table_action, action, t->actions, t->transitions[i].actions)
            survey->is_idle[i] &=
                action->kind == TABLE_EMIT || action->kind == TABLE_UNLESS || action->kind == TABLE_SKIP;
    }
}

// How many values a term can have while the vars, the inputs and an event's arguments stay as they are.
static int64_t count_variants(const chart_shape *shape, const term *node)
{
    if (!(node->reads & READS_OTHER) || node->type == STANCE_BOOL)
        return node->reads & READS_OTHER ? 2 : 1;
    int64_t count = node->arity ? 1 : LOOP_LIMIT;
    for (uint32_t i = 0; i < node->arity && count < LOOP_LIMIT; i++)
        count *= count_variants(shape, term_at(shape, node->arguments[i]));
    return lesser(count, LOOP_LIMIT);
}

// How many waits an expression has on the `elapsed` of another state, if it reads any of these.
static uint32_t count_other_waits(const chart_shape *shape, uint32_t code, uint32_t state, unsigned reads)
{
    uint32_t count = 0;
    if (code != TABLE_NONE && term_of_code(shape, code)->reads & reads)
        for (const table_instruction *at = shape->table->code + code; at->opcode != OP_END; at++)
            count += at->opcode == OP_WAITED && at->operand != state;
    return count;
}

// The game can move a wait that no line reads just then, which starts no count again. So it may be ahead
// whenever such a line's state is entered, which is counted, or its event is raised and held, which is not.
static void find_outer_waits(chart_survey *survey)
{
    const unsigned movable = READS_INPUT | READS_FACING;
    const chart_shape *shape = survey->shape;
    const table *t = survey->table;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        survey->outer_waits[i] = count_other_waits(shape, t->states[i].weight, i, movable) +
                                 count_other_waits(shape, t->states[i].weight_fade, i, movable);
        FOR_INDEXES (line, shape->states[i].lines)
            survey->outer_waits[i] += count_other_waits(shape, t->transitions[line].guard, i, movable);
    }
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        if (t->events[i].buffer >= 0 && shape->raises[i].count)
            FOR_EACH (chart_site, site, shape->event_listeners[i])
                if (count_other_waits(shape, t->transitions[site->line].guard, TABLE_NONE,
                                      movable | READS_PARAMETER))
                    survey->has_wild_wait = true;
}

static void survey_terms(chart_survey *survey)
{
    const table *t = survey->table;
    for (uint32_t i = 0; i < survey->shape->terms.all.count; i++) {
        const term *node = term_at(survey->shape, i);
        if (is_wait(node))
            note(survey, &survey->waits[node->operand], i);
        // A wait that reads states, layers or timers counts once for each length that those can give it. That
        // fails if it is short, or if the game can move a length that does not apply.
        if (node->operation == OP_WAITED) {
            const term *length = term_at(survey->shape, node->arguments[0]);
            survey->varying_waits += count_variants(survey->shape, length);
            survey->wait_values |= node->values;
            survey->has_wild_wait |=
                length->reads & READS_OTHER &&
                (length->range.low < STANCE_MILLISECOND || length->reads & (READS_INPUT | READS_FACING));
        }
        if (node->operation == OP_PLAYHEAD)
            note(survey, &survey->layers[t->playhead_tests[node->operand].layer].tests, node->operand);
    }
}

static void survey_motion_on(chart_survey *survey, uint32_t layer, uint32_t motion, effort *work)
{
    const index_list *clips = &survey->shape->clips[motion];
    work->spent += 4 * survey->shape->motions[motion].search_cost;
    note(survey, &survey->motion_layers[motion], layer);
    for (size_t i = 0; i < clips->count && !is_spent(work); i++) {
        note(survey, &survey->motion_layers[clips->items[i]], layer);
        FOR_RANGE (table_mark, mark, survey->table->marks, survey->table->clips[clips->items[i]].marks)
            note(survey, &(mark->is_window ? survey->window_layers : survey->marker_layers)[mark->id], layer);
    }
}

static bool is_live(const table *t, uint32_t code)
{
    return code != TABLE_NONE && !table_is_fixed_at_action(t, code);
}

static play_facts survey_play(const chart_survey *survey, const table_play *play)
{
    const motion_facts *motion = &survey->shape->motions[play->motion];
    play_facts facts = {is_live(survey->table, play->speed), is_live(survey->table, play->pace),
                        .rate = join_reads(motion->speeds, motion->choice)};
    facts.can_reverse = range_of_option(survey->shape, play->speed).low < 0 || motion->node_speeds.low < 0 ||
                        (motion->has_stride && range_of_option(survey->shape, play->pace).low < 0);
    add_reads(&facts.rate, survey->shape, facts.is_speed_live ? play->speed : TABLE_NONE);
    add_reads(&facts.rate, survey->shape, facts.is_pace_live ? play->pace : TABLE_NONE);
    facts.can_turn = facts.can_reverse && facts.rate.reads;
    return facts;
}

// Adds the positions at which a test of the playhead changes its answer.
static void list_test_edges(const table_playhead_test *test, const table_clip *clip, bool is_backward,
                            arena *memory, key_list *edges)
{
    const int64_t cycle = table_cycle(clip);
    for (table_playhead head = {clip, 0, is_backward};
         (head.gone = table_test_changes_at(test, head, cycle)) < cycle;)
        ARRAY_APPEND(memory, edges, is_backward ? cycle - head.gone : head.gone);
}

static void list_edges(chart_survey *survey, uint32_t clip, effort *work)
{
    key_list *edges = &survey->edges[clip];
    for (size_t i = 0; i < survey->shape->edges[clip].count; i++)
        ARRAY_APPEND(survey->memory, edges, survey->shape->edges[clip].items[i]);
    FOR_INDEXES (index, survey->motion_layers[clip]) {
        const layer_facts *layer = &survey->layers[index];
        for (size_t k = 0; k < layer->tests.count * (1 + layer->can_reverse); k++)
            list_test_edges(&survey->table->playhead_tests[layer->tests.items[k % layer->tests.count]],
                            &survey->table->clips[clip], k >= layer->tests.count, survey->memory, edges);
        work->spent += 40 * layer->tests.count;
    }
    sort_distinct_keys(edges);
}

static void time_play(chart_survey *survey, uint32_t play, effort *work)
{
    play_facts *facts = &survey->plays[play];
    int64_t most_edges = 0;
    facts->least_wait = facts->least_start = facts->least_length = FOREVER;
    FOR_INDEXES (clip, survey->shape->clips[survey->table->plays[play].motion]) {
        const key_list *edges = &survey->edges[clip];
        const interval rate = rate_of(survey->shape, play, clip);
        for (size_t k = 1; k < edges->count; k++) {
            int64_t wait = time_to_cover(only(edges->items[k] - edges->items[k - 1]), rate).low;
            facts->least_wait = lesser(facts->least_wait, wait);
            if (k == 1 || (k + 1 == edges->count && facts->can_reverse))
                facts->least_start = lesser(facts->least_start, wait);
        }
        facts->least_length =
            lesser(facts->least_length, time_to_cover(only(survey->table->clips[clip].length), rate).low);
        // A playhead may stand on its end and on the start of its next cycle at once.
        most_edges = greater(most_edges, (int64_t)edges->count + 2);
        work->spent += 40 + 10 * edges->count;
    }
    facts->most_edges = (uint32_t)lesser(
        most_edges, facts->least_wait ? 3 * (STANCE_MILLISECOND / facts->least_wait + 1) : FOREVER);
}

static void survey_layers(chart_survey *survey, effort *work)
{
    const table *t = survey->table;
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS]; i++) {
        layer_facts *layer = &survey->layers[t->plays[i].layer];
        survey->plays[i] = survey_play(survey, &t->plays[i]);
        note(survey, &layer->plays, i);
        layer->has_markers |= survey->shape->motions[t->plays[i].motion].has_markers;
        layer->can_reverse |= survey->plays[i].can_reverse;
    }
    for (uint32_t layer = 0; layer < t->count[TABLE_LAYERS]; layer++)
        FOR_INDEXES (play, survey->layers[layer].plays)
            survey_motion_on(survey, layer, t->plays[play].motion, work);
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS] && !is_spent(work); i++)
        list_edges(survey, i, work);
    for (uint32_t i = 0; i < t->count[TABLE_PLAYS] && !is_spent(work); i++)
        time_play(survey, i, work);
}

bool survey_chart(chart_survey *survey, arena *memory, const chart_shape *shape, effort *work)
{
    const table *t = shape->table;
    const uint32_t *count = t->count;
    const uint32_t items[ITEM_KINDS] = {[ITEM_REGION] = count[TABLE_STATES],
                                        [ITEM_TERM] = (uint32_t)shape->terms.all.count,
                                        [ITEM_LINE] = count[TABLE_TRANSITIONS],
                                        [ITEM_LAYER] = count[TABLE_LAYERS],
                                        [ITEM_EVENT] = count[TABLE_EVENTS],
                                        [ITEM_HISTORY] = count[TABLE_HISTORIES],
                                        [ITEM_STEADY_INPUTS] = 1,
                                        [ITEM_ROOM] = 1};
    *survey = (chart_survey){shape,
                             t,
                             memory,
                             .waits = ARENA_ARRAY(memory, index_list, count[TABLE_STATES]),
                             .outer_waits = ARENA_ARRAY(memory, uint32_t, count[TABLE_STATES]),
                             .edges = ARENA_ARRAY(memory, key_list, count[TABLE_CLIPS]),
                             .is_idle = ARENA_ARRAY(memory, bool, count[TABLE_TRANSITIONS]),
                             .marker_layers = ARENA_ARRAY(memory, index_list, count[TABLE_MARKERS]),
                             .window_layers = ARENA_ARRAY(memory, index_list, count[TABLE_WINDOWS]),
                             .motion_layers = ARENA_ARRAY(memory, index_list, table_motion_count(t)),
                             .layers = ARENA_ARRAY(memory, layer_facts, count[TABLE_LAYERS]),
                             .plays = ARENA_ARRAY(memory, play_facts, count[TABLE_PLAYS])};
    if (memory->failed)
        return false;
    for (int kind = 0; kind < ITEM_KINDS; kind++)
        survey->first_item[kind + 1] = survey->first_item[kind] + items[kind];
    survey_terms(survey);
    find_outer_waits(survey);
    survey_layers(survey, work);
    find_idle_lines(survey);
    return !memory->failed && !is_spent(work);
}
