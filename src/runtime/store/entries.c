// Foresees what the entry actions of the active states play. A save keeps that, so that a load can tell
// whether an edit has changed it.
#include "runtime/store/save.h"

static void foresee_entry(instance_context *c, uint32_t state)
{
    const stance_chart *chart = c->chart;
    const table_range actions = chart->states[state].entry;
    for (const table_action *action = chart->table.actions + actions.first, *end = action + actions.count;
         action < end; action++) {
        if (action->kind == TABLE_PLAY || action->kind == TABLE_STOP) {
            const chart_play *play = &chart->plays[action->kind == TABLE_PLAY ? 1 + action->target : 0];
            layer_work *outcome = work_of(c, play->layer ? play->layer : layer_at(chart, action->target));
            outcome->play = play;
            outcome->entry_state = (uint16_t)state;
        } else if (action->kind == TABLE_SKIP ||
                   (action->kind == TABLE_UNLESS && !evaluate(c, code_at(chart, action->code)))) {
            action += action->target;
        }
    }
}

INTERNAL void foresee_entries(instance_context *c)
{
    const stance_chart *chart = c->chart;
    // A condition may draw random numbers, which must not show.
    uint64_t *generator = chart->random_at ? PART(c, uint64_t, chart->random_at) : &(uint64_t){0},
             drawn = *generator;
    for (uint32_t i = 0; i < chart->layer_count; i++) {
        c->work.layers[i].play = NULL;
        c->work.layers[i].has_state = false;
    }
    FOR_ACTIVE_STATES (c, state) {
        foresee_entry(c, state);
        if (chart->states[state].layer)
            work_of(c, chart->states[state].layer)->has_state = true;
    }
    *generator = drawn;
}

INTERNAL stance_id id_of_entry(const instance_context *c, const chart_layer *layer)
{
    const layer_work *outcome = work_of(c, layer);
    return !outcome->play ? 0
           : outcome->play->layer
               ? c->chart->names[STANCE_ITEM_MOTION][outcome->play->motion].id
               : table_id(c->chart->names[STANCE_ITEM_STATE][outcome->entry_state].name) + 1;
}
