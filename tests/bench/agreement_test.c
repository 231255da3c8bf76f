// The benchmark is fair only while Stance and each hand-written twin do the same work. Nothing here is timed.
#include "bench/race.h"
#include "support/suite.h"

enum { FEW_INSTANCES = 67, TICKS = 600 };

static const contender *const pairs[][2] = {[CHARACTER] = {&character_switch, &character_stance},
                                            [FIGHTER] = {&fighter_switch, &fighter_stance},
                                            [LOCOMOTION] = {&locomotion_switch, &locomotion_stance}};

static finish second_finish(const workload *whole, const contender *first, const contender *second)
{
    workload work = *whole;
    work.count = work.count < FEW_INSTANCES ? work.count : FEW_INSTANCES;
    finish finishes[2];
    race(&work, (const contender *[]){first, second}, 2, (effort){1, TICKS * work.count}, finishes);
    return finishes[1];
}

START_TEST(stance_and_the_switch_have_one_hash_on_every_workload)
{
    for (const workload *work = workloads; work < workloads + workload_count; work++) {
        finish stance = second_finish(work, pairs[work->chart][0], pairs[work->chart][1]);
        ck_assert_msg(stance.agrees && stance.hash != 0, "%s", work->name);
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

SUITE("bench", stance_and_the_switch_have_one_hash_on_every_workload,
      a_contender_with_fewer_instances_is_checked_at_its_own_size, one_report_too_many_is_a_disagreement)
