// What holds for every chart however it is ticked.
#include "support/command.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdlib.h>

static void play_whole(random_player *player, const random_case *it)
{
    player_play(player, &it->script, 0, it->script.count);
}

static void check_cuts(random_case *it)
{
    random_player whole, cut;
    uint32_t reports = random_report_kinds(&it->random);
    player_open(&whole, it->chart, 0, reports);
    player_open(&cut, it->chart, 0, reports);
    cut.cuts = it->random;
    whole.log.ignores_travels = cut.log.ignores_travels = true;
    play_whole(&whole, it);
    play_whole(&cut, it);
    // A loop stops the clock for the rest of its tick, so from there on the cuts do matter.
    ck_assert_msg(whole.has_looped == cut.has_looped, "seed %" PRIu64 ": only one run loops", it->seed);
    if (!whole.has_looped)
        assert_same_log(it->seed, transcript_text(&whole.log), transcript_text(&cut.log));
    player_close(&whole);
    player_close(&cut);
}

START_TEST(cutting_time_into_other_ticks_changes_no_report_or_pose)
{
    for_random_cases(400, 0, check_cuts);
}
END_TEST

static void check_sleep(random_case *it)
{
    random_player awake, sleeping;
    uint32_t reports = random_report_kinds(&it->random);
    player_open(&awake, it->chart, STANCE_GROUP_NO_SLEEP, reports);
    player_open(&sleeping, it->chart, 0, reports);
    // The second pass meets whatever the first has cached.
    for (int pass = 0; pass < 2; pass++) {
        play_whole(&awake, it);
        play_whole(&sleeping, it);
    }
    assert_same_log(it->seed, transcript_text(&awake.log), transcript_text(&sleeping.log));
    player_close(&awake);
    player_close(&sleeping);
}

START_TEST(sleeping_changes_no_report_or_pose)
{
    for_random_cases(300, 0, check_sleep);
}
END_TEST

static void check_configuration(random_case *it)
{
    random_player player;
    player_open(&player, it->chart, 0, random_report_kinds(&it->random));
    play_whole(&player, it); // which requires it after each tick
    player_close(&player);
}

START_TEST(configuration_is_legal_after_every_tick_even_one_that_loops)
{
    for_random_cases(200, RANDOM_PARALLEL | RANDOM_HISTORY | RANDOM_RECKLESS, check_configuration);
}
END_TEST

static void check_windows(random_case *it)
{
    random_player player;
    player_open(&player, it->chart, 0, STANCE_REPORTS_DEFAULT);
    play_whole(&player, it);
    player_despawn(&player);
    player_close(&player);
}

START_TEST(each_window_that_opens_closes)
{
    for_random_cases(300, RANDOM_CLIPS, check_windows);
}
END_TEST

static void check_table(random_case *it)
{
    const char *chart = scratch_write("random.chart", keep_until_exit(random_chart(&it->options)));
    const char *scenario = scratch_write("random.scenario", keep_until_exit(random_scenario(&it->script)));
    const char *table = scratch_path("random.chartb");
    assert_status(it->seed % 2 ? STANCE("build", chart, "-o", table)
                               : STANCE("build", chart, "-o", table, "--strip"),
                  0);
    command_result from_source = STANCE("run", chart, scenario), from_table = STANCE("run", table, scenario);
    ck_assert_str_ne(from_source.out, "");
    ck_assert_int_eq(from_source.status, from_table.status);
    assert_same_log(it->seed, from_source.out, from_table.out);
}

START_TEST(table_gives_the_same_trace_as_its_source)
{
    for_random_cases(30, 0, check_table);
}
END_TEST

SUITE("ticks of random charts", cutting_time_into_other_ticks_changes_no_report_or_pose,
      sleeping_changes_no_report_or_pose, configuration_is_legal_after_every_tick_even_one_that_loops,
      each_window_that_opens_closes, table_gives_the_same_trace_as_its_source)
