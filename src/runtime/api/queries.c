// The getters: values, the language's queries, and what a debug overlay shows.
#include "runtime/tick/tick.h"

stance_status stance_get(stance_instance instance, stance_id id, stance_value *value)
{
    if (!value || !instance_is_alive(instance))
        return value ? STANCE_ERROR_STALE : STANCE_ERROR_ARGUMENT;
    const stance_chart *chart = instance.group->chart;
    uint32_t index = chart_find_quickly(chart, STANCE_ITEM_VALUE, id);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    instance_context c;
    look_at(&c, instance.group, instance.slot);
    *value = chart_value_of_cell(chart, chart->values[index].type, read_value(&c, &chart->values[index]));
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
static bool look_up(stance_instance instance, uint32_t kind, stance_id id, instance_context *c,
                    uint32_t *index)
{
    if (!instance_is_alive(instance))
        return false;
    look_at(c, instance.group, instance.slot);
    *index = stance_chart_find(c->chart, kind, id);
    return *index != STANCE_NO_INDEX;
}

stance_status stance_get_blend_point(stance_instance instance, stance_id blend, float *x, float *y)
{
    if (!x || !y || !instance_is_alive(instance))
        return x && y ? STANCE_ERROR_STALE : STANCE_ERROR_ARGUMENT;
    instance_context c;
    uint32_t motion;
    if (!look_up(instance, STANCE_ITEM_MOTION, blend, &c, &motion) ||
        motion < c.chart->table.count[TABLE_CLIPS])
        return STANCE_ERROR_NAME;
    const chart_blend *found = &c.chart->blends[motion - c.chart->table.count[TABLE_CLIPS]];
    *x = evaluate_float(&c, found->x);
    *y = found->y ? evaluate_float(&c, found->y) : 0;
    return STANCE_OK;
}

stance_time stance_clock(stance_instance instance)
{
    return instance_is_alive(instance)
               ? clock_time(record_of(instance.group, instance.slot), &instance.group->now)
               : 0;
}

bool stance_done(stance_instance instance)
{
    return instance_is_alive(instance) && record_of(instance.group, instance.slot)->flags & RECORD_DONE;
}

bool stance_in(stance_instance instance, stance_id state)
{
    instance_context c;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_STATE, state, &c, &index) && is_active(&c, index);
}

stance_time stance_elapsed(stance_instance instance, stance_id state)
{
    instance_context c;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_STATE, state, &c, &index) && is_active(&c, index)
               ? c.now - entry_time(&c, &c.chart->states[index])
               : 0;
}

stance_time stance_timer_left(stance_instance instance, stance_id timer)
{
    instance_context c;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_TIMER, timer, &c, &index) && timers_of(&c)[index].due != NEVER_DUE
               ? timers_of(&c)[index].due - c.now
               : 0;
}

static const chart_layer *look_up_layer(stance_instance instance, stance_id id, instance_context *c)
{
    uint32_t index;
    return look_up(instance, STANCE_ITEM_LAYER, id, c, &index) ? layer_if_used(c->chart, index) : NULL;
}

bool stance_finished(stance_instance instance, stance_id layer)
{
    instance_context c;
    const chart_layer *found = look_up_layer(instance, layer, &c);
    return found && layer_finished(&c, found);
}

float stance_progress(stance_instance instance, stance_id layer)
{
    instance_context c;
    const chart_layer *found = look_up_layer(instance, layer, &c);
    return found ? layer_progress(&c, found) : 0;
}

stance_time stance_remaining(stance_instance instance, stance_id layer)
{
    instance_context c;
    const chart_layer *found = look_up_layer(instance, layer, &c);
    return found ? layer_remaining(&c, found) : 0;
}

bool stance_layer_during(stance_instance instance, stance_id layer, stance_id window)
{
    instance_context c;
    const chart_layer *found = look_up_layer(instance, layer, &c);
    uint32_t index = found ? stance_chart_find(c.chart, STANCE_ITEM_WINDOW, window) : TABLE_NONE;
    return index != TABLE_NONE && is_during_on(&c, found, index);
}

bool stance_playing(stance_instance instance, stance_id motion)
{
    instance_context c;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_MOTION, motion, &c, &index) && is_playing(&c, index);
}

bool stance_during(stance_instance instance, stance_id window)
{
    instance_context c;
    uint32_t index;
    return look_up(instance, STANCE_ITEM_WINDOW, window, &c, &index) && is_during(&c, index);
}

size_t stance_active_states(stance_instance instance, stance_item *states, size_t capacity, size_t item_size)
{
    if (!instance_is_alive(instance))
        return 0;
    instance_context c;
    look_at(&c, instance.group, instance.slot);
    size_t count = 0;
    for (uint32_t state = 0; count ? state : is_active(&c, 0); state = next_active_state(&c, state), count++)
        if (states && count < capacity)
            stance_chart_item(c.chart, STANCE_ITEM_STATE, state,
                              (void *)((uint8_t *)states + count * item_size), item_size);
    return count;
}

static stance_timer describe_timer(const instance_context *c, const chart_transition *timer)
{
    const stance_chart *chart = c->chart;
    uint32_t index = timer->index;
    stance_time left = timers_of(c)[timer->timer].due - c->now;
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
    if (!instance_is_alive(instance))
        return 0;
    instance_context c;
    look_at(&c, instance.group, instance.slot);
    size_t count = 0;
    uint32_t state = 0;
    do {
        for (uint32_t i = 0; i < c.chart->states[state].timers.count; i++) {
            const chart_transition *timer = state_timer(c.chart, &c.chart->states[state], i);
            if (!is_active(&c, state) || timers_of(&c)[timer->timer].due == NEVER_DUE)
                continue;
            stance_timer described = describe_timer(&c, timer);
            if (timers && count < capacity)
                write_element(timers, count, timer_size, &described, sizeof described);
            count++;
        }
    } while ((state = next_active_state(&c, state)) != 0);
    return count;
}

size_t stance_held_events(stance_instance instance, stance_held_event *events, size_t capacity,
                          size_t event_size)
{
    if (!instance_is_alive(instance))
        return 0;
    instance_context c;
    look_at(&c, instance.group, instance.slot);
    size_t count = 0;
    for (uint32_t event = oldest_held(&c); event != TABLE_NONE; event = next_held(&c, event), count++) {
        const chart_name *name = &c.chart->names[STANCE_ITEM_EVENT][event];
        stance_held_event ours = {held_of(&c, event)->end - c.now, name->id, name->name, event, 0};
        if (events && count < capacity)
            write_element(events, count, event_size, &ours, sizeof ours);
    }
    return count;
}
