// What a guard reads of a playhead, and where frames start.
#include "table/positions.h"

// A loop's end is passed within one instant, so a guard reads this many flicks before a wrap or a turn as
// that end.
enum { END_REACH = 256 };

INTERNAL int64_t table_clip_frame(const table *t, const table_clip *clip, uint32_t number)
{
    return clip->frame_count ? table_frame_start(clip->length, number, clip->frame_count)
                             : t->frames[clip->frames.first + number].start;
}

INTERNAL int64_t table_remaining(table_playhead head)
{
    return !head.clip
               ? 0
               : (head.gone < head.clip->length ? head.clip->length : table_cycle(head.clip)) - head.gone;
}

static int64_t bound_in(const table_playhead_test *test, const table_clip *clip)
{
    return test->is_progress ? table_scale_time(clip->length, test->bound, TABLE_RATE_ONE) : test->bound;
}

static bool passes_at(const table_playhead_test *test, table_playhead head, int64_t bound)
{
    const int64_t cycle = table_cycle(head.clip), remaining = table_remaining(head),
                  skipped = head.clip->loop != TABLE_ONCE && remaining <= END_REACH ? remaining : 0;
    const int64_t position = head.is_backward ? cycle - head.gone - skipped : head.gone + skipped,
                  time = position > head.clip->length ? cycle - position : position;
    return (test->is_progress ? time : remaining - skipped) >= bound + test->exceeds;
}

INTERNAL bool table_passes_test(const table_playhead_test *test, table_playhead head)
{
    return head.clip ? passes_at(test, head, bound_in(test, head.clip)) : test->bound + test->exceeds <= 0;
}

INTERNAL int64_t table_test_changes_at(const table_playhead_test *test, table_playhead head, int64_t until)
{
    const table_clip *clip = head.clip;
    const int64_t bound = bound_in(test, clip), ends[] = {0, clip->length, table_cycle(clip)};
    const int64_t offsets[] = {-bound, 1 - bound, bound, bound + 1, -END_REACH, 0, 1};
    const bool passes = passes_at(test, head, bound);
    for (size_t end = 0; end < 2U + (clip->loop == TABLE_PINGPONG); end++) {
        for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
            const table_playhead ahead = {clip, ends[end] + offsets[i], head.is_backward};
            if (ahead.gone > head.gone && ahead.gone < until && passes_at(test, ahead, bound) != passes)
                until = ahead.gone;
        }
    }
    return until;
}
