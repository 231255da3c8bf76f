// Checks what the runtime promises of any instance, through its public interface.
#include "fuzz/game.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 32, MOST_TIMERS = 32 };

// Weights are sums of rounded numbers.
#define WEIGHT_SLACK 1.01

uint64_t mix(uint64_t digest, uint64_t number)
{
    digest = (digest ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    return digest ^ digest >> 32;
}

uint64_t mix_status(uint64_t digest, stance_status status)
{
    return mix(digest, status == STANCE_ERROR_NEVER ? STANCE_OK : (uint64_t)status);
}

static uint64_t mix_real(uint64_t digest, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return mix(digest, bits);
}

static uint64_t mix_value(uint64_t digest, stance_value value)
{
    REQUIRE(value.type <= STANCE_ENUM);
    return value.type == STANCE_FLOAT ? mix_real(digest, value.as.real)
                                      : mix(digest, value.type == STANCE_BOOL  ? value.as.boolean
                                                    : value.type == STANCE_INT ? (uint64_t)value.as.integer
                                                                               : value.as.member);
}

static void follow_window(listener *ear, const stance_report *report)
{
    open_window heard = {report->layer, report->id, report->instance.slot, report->instance.generation};
    size_t found = 0;
    while (found < ear->open_count && memcmp(&ear->open[found], &heard, sizeof heard) != 0)
        found++;
    REQUIRE((report->kind == STANCE_REPORT_OPEN) == (found == ear->open_count));
    if (report->kind == STANCE_REPORT_CLOSE)
        ear->open[found] = ear->open[--ear->open_count];
    else if (ear->open_count < MOST_OPEN_WINDOWS)
        ear->open[ear->open_count++] = heard;
    else
        ear->has_lost_track = true;
}

void hear_report(const stance_report *report, void *context)
{
    listener *ear = context;
    REQUIRE(report->kind <= STANCE_REPORT_DESPAWN && report->time >= 0 && report->fade >= 0 &&
            report->rate >= 0);
    REQUIRE(strlen(report->name) + strlen(report->layer_name) + strlen(report->file) < SOURCE_SIZE_LIMIT);
    if (report->status == STANCE_ERROR_NEVER && ear->has_heard_never)
        return;
    ear->has_heard_never |= report->status == STANCE_ERROR_NEVER;
    for (uint32_t i = 0; i < report->argument_count; i++)
        ear->digest = mix_value(ear->digest, report->arguments[i]);
    const uint64_t fields[] = {report->kind,           report->instance.slot,  report->id,
                               report->layer,          report->previous,       (uint64_t)report->time,
                               (uint64_t)report->fade, (uint64_t)report->start};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        ear->digest = mix(ear->digest, fields[i]);
    ear->digest = mix_real(ear->digest, report->rate);
    if (!ear->has_lost_track && (report->kind == STANCE_REPORT_OPEN || report->kind == STANCE_REPORT_CLOSE))
        follow_window(ear, report);
}

void require_windows_closed(const listener *ear)
{
    REQUIRE(ear->has_lost_track || ear->open_count == 0);
}

void require_legal_states(stance_instance instance, bool has_ticked)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    uint32_t count = stance_chart_count(chart, STANCE_ITEM_STATE);
    struct {
        uint32_t children, active_children;
    } *tallies = calloc(count, sizeof *tallies);
    REQUIRE(tallies);
    size_t active = 0;
    for (uint32_t i = count; i--;) {
        stance_item state;
        REQUIRE(stance_chart_item(chart, STANCE_ITEM_STATE, i, &state, sizeof state) == STANCE_OK);
        bool is_active = stance_in(instance, state.id), is_parallel = state.flags & STANCE_IS_PARALLEL;
        uint32_t needed = !is_active ? 0 : is_parallel ? tallies[i].children : tallies[i].children > 0;
        REQUIRE(has_ticked ? tallies[i].active_children == needed : tallies[i].active_children <= needed);
        active += is_active;
        if (i > 0) {
            tallies[state.parent].children++;
            tallies[state.parent].active_children += is_active;
        }
    }
    REQUIRE(stance_active_states(instance, NULL, 0, sizeof(stance_item)) == active &&
            (active || !has_ticked));
    free(tallies);
}

static uint64_t require_sound_pose(stance_instance instance)
{
    uint64_t digest = 0;
    stance_sample samples[MOST_SAMPLES], by_slot[MOST_SAMPLES];
    size_t count = stance_pose(instance, samples, MOST_SAMPLES, sizeof *samples);
    REQUIRE(stance_group_pose(instance.group, instance.slot, 1, by_slot, MOST_SAMPLES, sizeof *by_slot) ==
            count);
    for (size_t i = 0; i < count && i < MOST_SAMPLES; i++) {
        const stance_sample *sample = &samples[i];
        stance_item clip;
        REQUIRE(stance_chart_item(stance_group_chart(instance.group), STANCE_ITEM_MOTION, sample->clip_index,
                                  &clip, sizeof clip) == STANCE_OK);
        REQUIRE(by_slot[i].clip == sample->clip && by_slot[i].time == sample->time &&
                by_slot[i].slot == instance.slot);
        REQUIRE(sample->time >= 0 && sample->time <= clip.length);
        REQUIRE(sample->phase >= 0 && sample->phase <= 1 && sample->rate >= 0);
        REQUIRE(sample->weight > 0 && sample->weight <= WEIGHT_SLACK);
        digest = mix(mix(mix(digest, sample->clip), (uint64_t)sample->time), sample->cycles);
        digest = mix_real(mix_real(digest, sample->weight), sample->rate);
    }
    return digest;
}

static stance_status get_by_type(stance_instance instance, stance_id id, stance_value *value)
{
    switch (value->type) {
    case STANCE_BOOL:
        return stance_get_bool(instance, id, &value->as.boolean);
    case STANCE_INT:
        return stance_get_int(instance, id, &value->as.integer);
    case STANCE_FLOAT:
        return stance_get_float(instance, id, &value->as.real);
    case STANCE_DURATION:
        return stance_get_duration(instance, id, &value->as.duration);
    default:
        return stance_get_enum(instance, id, &value->as.member);
    }
}

static uint64_t require_sound_value(stance_instance instance, stance_item item)
{
    stance_value value, typed = {.type = item.type};
    if (!item.id)
        return 0;
    REQUIRE(stance_get(instance, item.id, &value) == STANCE_OK && value.type == item.type);
    REQUIRE(get_by_type(instance, item.id, &typed) == STANCE_OK &&
            mix_value(0, typed) == mix_value(0, value));
    // A predicate is asked only while it can matter, so its last answer depends on the path.
    return item.flags & STANCE_IS_PREDICATE ? 0 : mix_value(0, value);
}

uint64_t require_sound_queries(stance_instance instance, random_source *random)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    uint64_t digest = require_sound_pose(instance);
    stance_timer timers[MOST_TIMERS];
    size_t count = stance_timers(instance, timers, MOST_TIMERS, sizeof *timers);
    for (size_t i = 0; i < count && i < MOST_TIMERS; i++) {
        REQUIRE(timers[i].left >= 0 && stance_in(instance, timers[i].state));
        digest = mix(digest, (uint64_t)timers[i].left);
    }

    stance_id layer = pick_item(chart, STANCE_ITEM_LAYER, random).id;
    float progress = stance_progress(instance, layer), x = 0, y = 0;
    REQUIRE(progress >= 0 && progress <= 1 && stance_time_scale(instance) >= 0);
    stance_id state = pick_item(chart, STANCE_ITEM_STATE, random).id;
    stance_time elapsed = stance_elapsed(instance, state);
    REQUIRE(elapsed >= 0 && elapsed <= stance_clock(instance));
    stance_item motion = pick_item(chart, STANCE_ITEM_MOTION, random);
    REQUIRE(!stance_get_blend_point(instance, motion.id, &x, &y) == !!(motion.flags & STANCE_IS_BLEND));
    digest = mix(digest, require_sound_value(instance, pick_item(chart, STANCE_ITEM_VALUE, random)));
    const uint64_t answers[] = {(uint64_t)elapsed,
                                stance_in(instance, state),
                                stance_done(instance),
                                stance_finished(instance, layer),
                                stance_playing(instance, motion.id),
                                stance_during(instance, pick_item(chart, STANCE_ITEM_WINDOW, random).id)};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        digest = mix(digest, answers[i]);
    return mix_real(digest, progress);
}

static stance_status write_into(stance_instance instance, state_form form, void *bytes, size_t *size,
                                uint32_t flags)
{
    return form == OF_INSTANCE ? stance_snapshot(instance, bytes, *size, size, flags)
           : form == OF_GROUP  ? stance_group_snapshot(instance.group, bytes, *size, size, flags)
                               : stance_save(instance, bytes, *size, size, 0);
}

file_contents write_state(arena *memory, stance_instance instance, state_form form, uint32_t flags)
{
    size_t size = 0;
    REQUIRE(write_into(instance, form, NULL, &size, flags) == STANCE_ERROR_BUFFER);
    char *bytes = arena_allocate(memory, size);
    REQUIRE(write_into(instance, form, bytes, &size, flags) == STANCE_OK);
    return (file_contents){bytes, size};
}

stance_status read_state(stance_instance instance, state_form form, file_contents state, uint32_t flags)
{
    return form == OF_INSTANCE ? stance_restore(instance, state.bytes, state.size, flags)
           : form == OF_GROUP
               ? stance_group_restore(instance.group, state.bytes, state.size, flags)
               : stance_load_save(instance, state.bytes, state.size, flags ? STANCE_SAVE_ANY_CHART : 0);
}

bool are_equal(file_contents one, file_contents other)
{
    return one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
}

void require_state_accepted(stance_instance instance)
{
    arena memory = FUZZ_ARENA;
    file_contents of_group = write_state(&memory, instance, OF_GROUP, 0),
                  of_instance = write_state(&memory, instance, OF_INSTANCE, 0);
    REQUIRE(read_state(instance, OF_GROUP, of_group, 0) == STANCE_OK);
    REQUIRE(are_equal(of_group, write_state(&memory, instance, OF_GROUP, 0)));
    REQUIRE(read_state(instance, OF_INSTANCE, of_instance, 0) == STANCE_OK);
    REQUIRE(are_equal(of_instance, write_state(&memory, instance, OF_INSTANCE, 0)));

    stance_group *other = stance_group_create(stance_group_chart(instance.group), NULL, NULL);
    file_contents save = write_state(&memory, instance, AS_SAVE, 0);
    REQUIRE(read_state(stance_spawn(other, NULL), AS_SAVE, save, 0) == STANCE_OK);
    stance_group_destroy(other);
    arena_free(&memory);
}
