// What a guard reads of a playhead, at every position of some short clips.
#include "base/arena.h"
#include "support/suite.h"
#include "table/positions.h"

static void assert_finds_each_change(const table_playhead_test *test, const table_clip *clip,
                                     bool is_backward)
{
    const int64_t cycle = table_cycle(clip);
    int64_t next = cycle + 1;
    for (int64_t gone = cycle - 1; gone >= 0; gone--) {
        const table_playhead head = {clip, gone, is_backward}, ahead = {clip, gone + 1, is_backward};
        next = table_passes_test(test, head) != table_passes_test(test, ahead) ? ahead.gone : next;
        if (table_test_changes_at(test, head, cycle + 1) != next)
            ck_abort_msg("length %d, loop %u, backward %d, progress %u, bound %d, exceeds %u: wrong after %d",
                         (int)clip->length, clip->loop, is_backward, test->is_progress, (int)test->bound,
                         test->exceeds, (int)gone);
    }
}

START_TEST(the_next_change_of_a_test_is_never_missed)
{
    enum { PARTS = 10, VARIANTS = 8 };
    const int64_t lengths[] = {1, 2, 100, 256, 257, 258, 600, 1000};
    for (uint32_t i = 0; i < COUNT_OF(lengths) * TABLE_LOOP_KINDS; i++) {
        const table_clip clip = {.loop = i % TABLE_LOOP_KINDS, .length = lengths[i / TABLE_LOOP_KINDS]};
        for (uint32_t k = 0; k < (PARTS + 1) * VARIANTS; k++) {
            table_playhead_test test = {.is_progress = k & 1, .exceeds = k >> 1 & 1};
            test.bound = (test.is_progress ? TABLE_RATE_ONE : clip.length) * (k / VARIANTS) / PARTS;
            assert_finds_each_change(&test, &clip, k >> 2 & 1);
        }
    }
}
END_TEST

START_TEST(a_pingpong_counts_down_to_its_turn_and_then_to_its_end)
{
    const table_clip clip = {.loop = TABLE_PINGPONG, .length = 1000};
    ck_assert_int_eq(table_remaining((table_playhead){&clip, 300, false}), 700);
    ck_assert_int_eq(table_remaining((table_playhead){&clip, 1000, false}), 1000);
    ck_assert_int_eq(table_remaining((table_playhead){&clip, 1900, true}), 100);
    ck_assert_int_eq(table_remaining((table_playhead){0}), 0);
}
END_TEST

SUITE("positions", the_next_change_of_a_test_is_never_missed,
      a_pingpong_counts_down_to_its_turn_and_then_to_its_end)
