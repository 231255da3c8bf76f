// The getters: values, the language's queries, and what a debug overlay shows.
#include "runtime/layers.h"

stance_status stance_get(stance_instance instance, stance_id id, stance_value *value)
{
    if (!value || !handle_is_alive(instance))
        return value ? STANCE_ERROR_STALE : STANCE_ERROR_ARGUMENT;
    const stance_chart *chart = instance.group->chart;
    uint32_t index = chart_find_quickly(chart, &chart->value_shortcuts, STANCE_ITEM_VALUE, id);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    step s = view_of(instance.group, instance.slot);
    *value = chart_value_of_cell(chart, chart->values[index].type, read_value(&s, &chart->values[index]));
    return STANCE_OK;
}

static stance_status get_typed(stance_instance instance, stance_id id, uint32_t type, void *result,
                               size_t size)
{
    stance_value value;
    stance_status status = result ? stance_get(instance, id, &value) : STANCE_ERROR_ARGUMENT;
    if (status || value.type != type)
        return status ? status : STANCE_ERROR_TYPE;
    memcpy(result, &value.as, size);
    return STANCE_OK;
}

stance_status stance_get_bool(stance_instance instance, stance_id id, bool *value)
{
    return get_typed(instance, id, STANCE_BOOL, value, sizeof *value);
}

stance_status stance_get_int(stance_instance instance, stance_id id, int32_t *value)
{
    return get_typed(instance, id, STANCE_INT, value, sizeof *value);
}

stance_status stance_get_float(stance_instance instance, stance_id id, float *value)
{
    return get_typed(instance, id, STANCE_FLOAT, value, sizeof *value);
}

stance_status stance_get_duration(stance_instance instance, stance_id id, stance_time *value)
{
    return get_typed(instance, id, STANCE_DURATION, value, sizeof *value);
}

stance_status stance_get_enum(stance_instance instance, stance_id id, stance_id *member)
{
    return get_typed(instance, id, STANCE_ENUM, member, sizeof *member);
}

// False for a stale handle or an unknown id.
static bool look_up(stance_instance instance, uint32_t kind, stance_id id, step *s, uint32_t *index)
{
    if (!handle_is_alive(instance))
        return false;
    *s = view_of(instance.group, instance.slot);
    *index = stance_chart_find(s->chart, kind, id);
    return *index != STANCE_NO_INDEX;
}

stance_status stance_get_blend_point(stance_instance instance, stance_id blend, float *x, float *y)
{
    if (!x || !y || !handle_is_alive(instance))
        return x && y ? STANCE_ERROR_STALE : STANCE_ERROR_ARGUMENT;
    step s;
    uint32_t motion;
    if (!look_up(instance, STANCE_ITEM_MOTION, blend, &s, &motion) || !is_blend(s.chart, motion))
        return STANCE_ERROR_NAME;
    const table_blend *found = &s.chart->table.blends[motion - s.chart->table.count[TABLE_CLIPS]];
    *x = evaluate_float(&s, found->x);
    *y = found->y == TABLE_NONE ? 0 : evaluate_float(&s, found->y);
    return STANCE_OK;
}

stance_time stance_clock(stance_instance instance)
{
    return handle_is_alive(instance)
               ? read_clock(record_of(instance.group, instance.slot), instance.group->now).time
               : 0;
}

bool stance_done(stance_instance instance)
{
    return handle_is_alive(instance) && record_of(instance.group, instance.slot)->flags & RECORD_DONE;
}

bool stance_in(stance_instance instance, stance_id state)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_STATE, state, &s, &index) && is_active(&s, index);
}

stance_time stance_elapsed(stance_instance instance, stance_id state)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_STATE, state, &s, &index) && is_active(&s, index)
               ? s.now - entry_time(&s, index)
               : 0;
}

bool stance_finished(stance_instance instance, stance_id layer)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_LAYER, layer, &s, &index) && layer_finished(&s, index);
}

float stance_progress(stance_instance instance, stance_id layer)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_LAYER, layer, &s, &index) ? layer_progress(&s, index) : 0;
}

bool stance_playing(stance_instance instance, stance_id motion)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_MOTION, motion, &s, &index) && is_playing(&s, index);
}

bool stance_during(stance_instance instance, stance_id window)
{
    step s;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_WINDOW, window, &s, &index) && is_during(&s, index);
}

size_t stance_active_states(stance_instance instance, stance_item *states, size_t capacity, size_t item_size)
{
    if (!handle_is_alive(instance))
        return 0;
    step s = view_of(instance.group, instance.slot);
    size_t count = 0;
    for (uint32_t state = 0; count ? state : is_active(&s, 0); state = next_active_state(&s, state), count++)
        if (states && count < capacity)
            stance_chart_item(s.chart, STANCE_ITEM_STATE, state,
                              (void *)((uint8_t *)states + count * item_size), item_size);
    return count;
}

static stance_timer describe_timer(const step *s, const chart_transition *timer)
{
    const stance_chart *chart = s->chart;
    uint32_t index = (uint32_t)(timer - chart->transitions);
    stance_time left = *timer_due(s, timer) - s->now;
    return (stance_timer){
        left > 0 ? left : 0,
        chart->names[STANCE_ITEM_STATE][timer->source].id,
        timer->source,
        index,
        chart->table.count[TABLE_TRANSITION_PLACES] ? chart->table.transition_places[index].line : 0,
        timer->repeats};
}

size_t stance_timers(stance_instance instance, stance_timer *timers, size_t capacity, size_t timer_size)
{
    if (!handle_is_alive(instance))
        return 0;
    step s = view_of(instance.group, instance.slot);
    size_t count = 0;
    uint32_t state = 0;
    do {
        for (uint32_t i = 0; i < s.chart->states[state].timers.count; i++) {
            const chart_transition *timer = state_timer(s.chart, &s.chart->states[state], i);
            if (*timer_due(&s, timer) == NEVER_DUE)
                continue;
            stance_timer described = describe_timer(&s, timer);
            if (timers && count < capacity)
                write_element(timers, count, timer_size, &described, sizeof described);
            count++;
        }
    } while ((state = next_active_state(&s, state)) != 0);
    return count;
}
