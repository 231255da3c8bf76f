// Reading a group writes nothing to it, which is why many threads may read at once.
#include "support/embedding.h"
#include "support/suite.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LARGEST_PAGE = 1 << 16, ROOM = 16 * LARGEST_PAGE, MOST_LISTED = 32, FRAMES = 200 };

typedef struct pages {
    unsigned char *bytes;
    size_t used;
} pages;

static void *allocate(void *context, size_t size)
{
    pages *room = context;
    void *block = room->bytes + room->used;
    room->used += (size + 7) / 8 * 8;
    return room->used <= ROOM ? block : NULL;
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)block, (void)size;
}

// Returns how many answers were not empty.
static size_t read_everything(stance_instance it)
{
    stance_item items[MOST_LISTED];
    stance_sample samples[MOST_LISTED];
    stance_timer timers[MOST_LISTED];
    size_t answers = stance_pose(it, samples, MOST_LISTED, sizeof *samples) +
                     stance_group_pose(it.group, 0, SIZE_MAX, samples, MOST_LISTED, sizeof *samples) +
                     stance_active_states(it, items, MOST_LISTED, sizeof *items) +
                     stance_timers(it, timers, MOST_LISTED, sizeof *timers) + stance_done(it) +
                     (stance_clock(it) > 0) + (stance_time_scale(it) > 0);
    const stance_chart *chart = stance_group_chart(it.group);
    for (uint32_t kind = STANCE_ITEM_STATE; kind <= STANCE_ITEM_WINDOW; kind++) {
        for (uint32_t i = 0; !stance_chart_item(chart, kind, i, items, sizeof *items); i++) {
            stance_id id = items->id;
            const bool each[] = {stance_in(it, id),
                                 stance_elapsed(it, id) > 0,
                                 stance_finished(it, id),
                                 stance_progress(it, id) > 0,
                                 stance_playing(it, id),
                                 stance_during(it, id),
                                 !stance_get(it, id, &(stance_value){0}),
                                 !stance_get_blend_point(it, id, &(float){0}, &(float){0})};
            for (size_t j = 0; j < LENGTH_OF(each); j++)
                answers += each[j];
        }
    }
    return answers;
}

START_TEST(getters_and_queries_work_on_a_group_in_read_only_memory)
{
    pages room = {aligned_alloc(LARGEST_PAGE, ROOM), 0};
    stance_allocator allocator = {allocate, release, &room};
    stance_group_options options = {.size = sizeof options, .allocator = &allocator};
    stance_group *group = stance_group_create(chart_of(busy_text()), &options, NULL);
    stance_instance it = stance_spawn(group, NULL);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        play_frames(group, frame, frame + 1);
        ck_assert_int_eq(mprotect(room.bytes, ROOM, PROT_READ), 0);
        ck_assert_uint_gt(read_everything(it), 0);
        ck_assert_int_eq(mprotect(room.bytes, ROOM, PROT_READ | PROT_WRITE), 0);
    }
    assert_ok(stance_group_destroy(group));
    free(room.bytes);
}
END_TEST

SUITE("reading", getters_and_queries_work_on_a_group_in_read_only_memory)
