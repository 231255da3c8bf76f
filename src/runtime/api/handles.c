// The calls that take an instance as one integer. Each finds the instance and passes it on.
#include "runtime/instance/group.h"

stance_handle stance_handle_of(stance_instance instance)
{
    return instance.group ? handle_of(instance.slot, instance.generation) : 0;
}

uint32_t stance_handle_slot(stance_handle handle)
{
    return handle % SLOT_LIMIT;
}

stance_instance stance_instance_of(stance_group *group, stance_handle handle)
{
    uint32_t slot = stance_handle_slot(handle);
    uint32_t generation = group && slot < group->slots ? group->columns.generations[slot] : 0;
    return (stance_instance){group, slot, handle_of(slot, generation) == handle ? generation : 0};
}

stance_handle stance_handle_at(stance_group *group, uint32_t slot)
{
    return stance_handle_of(stance_instance_at(group, slot));
}

stance_handle stance_handle_spawn(stance_group *group, void *user)
{
    return stance_handle_of(stance_spawn(group, user));
}

stance_status stance_handle_despawn(stance_group *group, stance_handle handle)
{
    return stance_despawn(stance_instance_of(group, handle));
}

bool stance_handle_alive(stance_group *group, stance_handle handle)
{
    return stance_alive(stance_instance_of(group, handle));
}

void *stance_handle_user(stance_group *group, stance_handle handle)
{
    return stance_user(stance_instance_of(group, handle));
}

stance_status stance_handle_set_user(stance_group *group, stance_handle handle, void *user)
{
    return stance_set_user(stance_instance_of(group, handle), user);
}

stance_status stance_handle_set_seed(stance_group *group, stance_handle handle, uint64_t seed)
{
    return stance_set_seed(stance_instance_of(group, handle), seed);
}

stance_status stance_handle_set_time_scale(stance_group *group, stance_handle handle, float scale)
{
    return stance_set_time_scale(stance_instance_of(group, handle), scale);
}

float stance_handle_time_scale(stance_group *group, stance_handle handle)
{
    return stance_time_scale(stance_instance_of(group, handle));
}

stance_status stance_handle_tick_instance(stance_group *group, stance_handle handle, stance_time dt)
{
    return stance_tick_instance(stance_instance_of(group, handle), dt);
}

stance_status stance_handle_set_bool(stance_group *group, stance_handle handle, stance_id input, bool value)
{
    return stance_set_bool(stance_instance_of(group, handle), input, value);
}

stance_status stance_handle_set_int(stance_group *group, stance_handle handle, stance_id input, int32_t value)
{
    return stance_set_int(stance_instance_of(group, handle), input, value);
}

stance_status stance_handle_set_float(stance_group *group, stance_handle handle, stance_id input, float value)
{
    return stance_set_float(stance_instance_of(group, handle), input, value);
}

stance_status stance_handle_set_duration(stance_group *group, stance_handle handle, stance_id input,
                                         stance_time value)
{
    return stance_set_duration(stance_instance_of(group, handle), input, value);
}

stance_status stance_handle_set_enum(stance_group *group, stance_handle handle, stance_id input,
                                     stance_id member)
{
    return stance_set_enum(stance_instance_of(group, handle), input, member);
}

stance_status stance_handle_set(stance_group *group, stance_handle handle, stance_id input,
                                const stance_value *value)
{
    return stance_set(stance_instance_of(group, handle), input, value);
}

stance_status stance_handle_send(stance_group *group, stance_handle handle, stance_id event,
                                 const stance_value *arguments, size_t count)
{
    return stance_send(stance_instance_of(group, handle), event, arguments, count);
}

stance_status stance_handle_get(stance_group *group, stance_handle handle, stance_id id, stance_value *value)
{
    return stance_get(stance_instance_of(group, handle), id, value);
}

stance_status stance_handle_get_blend_point(stance_group *group, stance_handle handle, stance_id blend,
                                            float *x, float *y)
{
    return stance_get_blend_point(stance_instance_of(group, handle), blend, x, y);
}

stance_time stance_handle_clock(stance_group *group, stance_handle handle)
{
    return stance_clock(stance_instance_of(group, handle));
}

bool stance_handle_done(stance_group *group, stance_handle handle)
{
    return stance_done(stance_instance_of(group, handle));
}

bool stance_handle_in(stance_group *group, stance_handle handle, stance_id state)
{
    return stance_in(stance_instance_of(group, handle), state);
}

stance_time stance_handle_elapsed(stance_group *group, stance_handle handle, stance_id state)
{
    return stance_elapsed(stance_instance_of(group, handle), state);
}

stance_time stance_handle_timer_left(stance_group *group, stance_handle handle, stance_id timer)
{
    return stance_timer_left(stance_instance_of(group, handle), timer);
}

bool stance_handle_finished(stance_group *group, stance_handle handle, stance_id layer)
{
    return stance_finished(stance_instance_of(group, handle), layer);
}

float stance_handle_progress(stance_group *group, stance_handle handle, stance_id layer)
{
    return stance_progress(stance_instance_of(group, handle), layer);
}

bool stance_handle_playing(stance_group *group, stance_handle handle, stance_id motion)
{
    return stance_playing(stance_instance_of(group, handle), motion);
}

bool stance_handle_during(stance_group *group, stance_handle handle, stance_id window)
{
    return stance_during(stance_instance_of(group, handle), window);
}

size_t stance_handle_pose(stance_group *group, stance_handle handle, stance_sample *samples, size_t capacity,
                          size_t sample_size)
{
    return stance_pose(stance_instance_of(group, handle), samples, capacity, sample_size);
}

size_t stance_handle_active_states(stance_group *group, stance_handle handle, stance_item *states,
                                   size_t capacity, size_t item_size)
{
    return stance_active_states(stance_instance_of(group, handle), states, capacity, item_size);
}

size_t stance_handle_timers(stance_group *group, stance_handle handle, stance_timer *timers, size_t capacity,
                            size_t timer_size)
{
    return stance_timers(stance_instance_of(group, handle), timers, capacity, timer_size);
}

size_t stance_handle_held_events(stance_group *group, stance_handle handle, stance_held_event *events,
                                 size_t capacity, size_t event_size)
{
    return stance_held_events(stance_instance_of(group, handle), events, capacity, event_size);
}

stance_status stance_handle_snapshot(stance_group *group, stance_handle handle, void *buffer, size_t capacity,
                                     size_t *size, uint32_t flags)
{
    return stance_snapshot(stance_instance_of(group, handle), buffer, capacity, size, flags);
}

stance_status stance_handle_restore(stance_group *group, stance_handle handle, const void *bytes, size_t size,
                                    uint32_t flags)
{
    return stance_restore(stance_instance_of(group, handle), bytes, size, flags);
}

stance_status stance_handle_save(stance_group *group, stance_handle handle, void *buffer, size_t capacity,
                                 size_t *size, uint32_t flags)
{
    return stance_save(stance_instance_of(group, handle), buffer, capacity, size, flags);
}

stance_status stance_handle_load_save(stance_group *group, stance_handle handle, const void *bytes,
                                      size_t size, uint32_t flags)
{
    return stance_load_save(stance_instance_of(group, handle), bytes, size, flags);
}

stance_time stance_handle_remaining(stance_group *group, stance_handle handle, stance_id layer)
{
    return stance_remaining(stance_instance_of(group, handle), layer);
}

bool stance_handle_layer_during(stance_group *group, stance_handle handle, stance_id layer, stance_id window)
{
    return stance_layer_during(stance_instance_of(group, handle), layer, window);
}

double stance_handle_curve(stance_group *group, stance_handle handle, stance_id curve)
{
    return stance_curve(stance_instance_of(group, handle), curve);
}

double stance_handle_travel(stance_group *group, stance_handle handle, stance_id travel)
{
    return stance_travel(stance_instance_of(group, handle), travel);
}
