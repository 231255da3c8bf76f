// Without an edit, a save, a load or a reload does nothing to an instance.
#include "support/embedding.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>

enum { INTERRUPTION_PERCENT = 15 };

static void load_own_save(stance_instance instance)
{
    blob save = save_of(instance);
    assert_ok(stance_load_save(instance, save.bytes, save.size, 0));
}

static void check_no_edit(random_case *it)
{
    stance_chart *twin = compile_random_chart(&it->options);
    random_player left_alone, interrupted;
    uint32_t reports = random_report_kinds(&it->random);
    player_open(&left_alone, it->chart, STANCE_GROUP_CHECK_NEVER, reports);
    player_open(&interrupted, it->chart, STANCE_GROUP_CHECK_NEVER, reports);
    // A loop can leave requests and edges unhandled, which a save does not promise to keep.
    for (int i = 0; i < it->script.count && !left_alone.has_looped; i++) {
        if (random_chance(&it->random, INTERRUPTION_PERCENT)) {
            if (random_chance(&it->random, 50))
                load_own_save(interrupted.instance);
            else
                assert_ok(stance_group_reload(interrupted.group, i % 2 ? twin : it->chart));
            transcript_add_state(&left_alone.log, left_alone.instance);
            transcript_add_state(&interrupted.log, interrupted.instance);
            assert_same_log(it->seed, transcript_text(&left_alone.log), transcript_text(&interrupted.log));
            ck_assert_msg(same_bytes(save_of(left_alone.instance), save_of(interrupted.instance)),
                          "seed %" PRIu64 ", step %d: the saves differ", it->seed, i);
        }
        player_play(&left_alone, &it->script, i, i + 1);
        player_play(&interrupted, &it->script, i, i + 1);
    }
    assert_same_log(it->seed, transcript_text(&left_alone.log), transcript_text(&interrupted.log));
    player_close(&left_alone);
    player_close(&interrupted);
    stance_chart_destroy(twin);
}

START_TEST(save_load_or_reload_without_an_edit_changes_nothing_that_a_call_can_see)
{
    for_random_cases(100, 0, check_no_edit);
    for_random_cases(150, RANDOM_CLIPS | RANDOM_BLENDS | RANDOM_SMOOTH | RANDOM_FADES | RANDOM_NUMBERS,
                     check_no_edit);
}
END_TEST

SUITE("edits", save_load_or_reload_without_an_edit_changes_nothing_that_a_call_can_see)
