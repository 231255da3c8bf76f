// Follows the recipe of docs/animation.md for two characters in one move.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

static const char *wrestler_text(void)
{
    const char *start = strstr(contents_of("docs/animation.md", NULL), "event grab, grabbed");
    ck_assert_ptr_nonnull(start);
    return text_of("%.*s", (int)strcspn(start, "`"), start);
}

START_TEST(the_victim_is_in_step_with_the_attacker_at_any_frame_rate)
{
    static const int rates[] = {7, 30, 59, 143};
    for (size_t i = 0; i < LENGTH_OF(rates); i++) {
        stance_group *group = group_of(wrestler_text());
        stance_instance attacker = stance_spawn(group, NULL), victim = stance_spawn(group, NULL);
        assert_ok(stance_send(attacker, ID("grab"), NULL, 0));
        for (int frame = 0; frame < rates[i]; frame++) {
            assert_ok(stance_tick(group, STANCE_SECOND / rates[i]));
            for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);) {
                if (report.kind != STANCE_REPORT_EMIT)
                    continue;
                stance_value lag = stance_duration(stance_clock(report.instance) - report.time);
                ck_assert_int_gt(lag.as.duration, 0);
                assert_ok(stance_send(victim, ID("grabbed"), &lag, 1));
            }
        }
        stance_sample throwing, thrown;
        ck_assert_uint_eq(stance_pose(attacker, &throwing, 1, sizeof throwing), 1);
        ck_assert_uint_eq(stance_pose(victim, &thrown, 1, sizeof thrown), 1);
        ck_assert_str_eq(thrown.clip_name, "thrown");
        ck_assert_int_eq(thrown.time, throwing.time);
    }
}
END_TEST

SUITE("paired_move", the_victim_is_in_step_with_the_attacker_at_any_frame_rate)
