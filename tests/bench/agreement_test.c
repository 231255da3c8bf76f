// The benchmark is fair only while Stance and each hand-written twin do the same work. Nothing here is timed.
#include "bench/race.h"
#include "support/suite.h"

enum { FEW_INSTANCES = 67, TICKS = 600, PLAYERS_WORK = 60000 };

static finish second_finish(const workload *whole, const contender *first, const contender *second)
{
    workload work = *whole;
    work.count = work.count < FEW_INSTANCES ? work.count : FEW_INSTANCES;
    finish finishes[2];
    effort how = {1, work.source == PLAYERS ? PLAYERS_WORK : TICKS * work.count};
    race(&work, (const contender *[]){first, second}, 2, how, finishes);
    return finishes[1];
}

START_TEST(stance_and_its_twin_agree_on_every_workload)
{
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        finish stance = second_finish(work, work->twin, work->stance);
        ck_assert_msg(stance.agrees, "%s: totals differ by %g", work->name, stance.difference);
        ck_assert_msg(stance.hash != 0 || stance.difference > 0, "%s did nothing", work->name);
    }
}
END_TEST

START_TEST(they_agree_in_slow_motion_too)
{
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        if (work->source != PLAYERS)
            continue;
        contender slowed = slowed_stance(work);
        finish stance = second_finish(work, work->twin, &slowed);
        ck_assert_msg(stance.agrees, "%s: totals differ by %g", work->name, stance.difference);
    }
}
END_TEST

START_TEST(the_skipping_switch_agrees_with_the_plain_one)
{
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        if (work->source == CHARACTER)
            ck_assert_msg(second_finish(work, work->twin, &character_skipping).agrees, "%s", work->name);
    }
}
END_TEST

START_TEST(a_contender_with_fewer_instances_is_checked_at_its_own_size)
{
    contender smaller = character_stance;
    smaller.most_instances = 5;
    smaller.most_work = 1000;
    finish result = second_finish(workload_named("columns"), &character_switch, &smaller);
    ck_assert_uint_eq(result.instances, 5);
    ck_assert(result.agrees);
}
END_TEST

static void tick_with_one_extra_signal(void *crowd, game *g)
{
    character_stance.tick(crowd, g);
    if (g->tick == TICKS)
        game_hear(g, g->actors, STANCE_REPORT_EMIT, 0, stance_id_of("attack_hit"));
}

START_TEST(one_report_too_many_is_a_disagreement)
{
    contender wrong = character_stance;
    wrong.tick = tick_with_one_extra_signal;
    ck_assert(!second_finish(workload_named("columns"), &character_switch, &wrong).agrees);
    wrong.most_instances = 5;
    ck_assert(!second_finish(workload_named("columns"), &character_switch, &wrong).agrees);
}
END_TEST

static const contender *hurried;

static void tick_a_little_too_far(void *crowd, game *g)
{
    g->dt *= 1 + 20 * (float)hurried->tolerance;
    hurried->tick(crowd, g);
}

START_TEST(a_twin_whose_clock_is_wrong_is_a_disagreement)
{
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        if (work->source != PLAYERS)
            continue;
        contender wrong = *work->twin;
        hurried = work->twin;
        wrong.tick = tick_a_little_too_far;
        ck_assert_msg(!second_finish(work, work->twin, &wrong).agrees, "%s", work->name);
    }
}
END_TEST

SUITE("bench", stance_and_its_twin_agree_on_every_workload, they_agree_in_slow_motion_too,
      the_skipping_switch_agrees_with_the_plain_one,
      a_contender_with_fewer_instances_is_checked_at_its_own_size, one_report_too_many_is_a_disagreement,
      a_twin_whose_clock_is_wrong_is_a_disagreement)
