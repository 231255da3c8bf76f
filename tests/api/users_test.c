// A rollback past a despawn must not hand the game a user pointer that it has freed.
#include "support/embedding.h"
#include "support/suite.h"

static const char text[] =
    "predicate p; signal beat\n"
    "chart c { every 10ms { emit beat }; state no { when p -> yes }; state yes { when not p -> no } }";

typedef struct {
    bool answer, is_freed;
    int times_asked;
} actor;

static bool ask(void *user, void *context)
{
    (void)context;
    actor *self = user;
    ck_assert(self && !self->is_freed);
    self->times_asked++;
    return self->answer;
}

static void free_on_despawn(const stance_report *report, void *context)
{
    (void)context;
    actor *self = report->user;
    ck_assert(!self || !self->is_freed);
    if (self && report->kind == STANCE_REPORT_DESPAWN)
        self->is_freed = true;
}

typedef struct {
    actor kept, gone;
    stance_instance survivor, victim;
    stance_group *group;
    blob snapshot;
} world;

// Both answer true, and the snapshot is from just before the second was despawned.
static void despawn_one_of_two(world *w, stance_group_options options)
{
    *w = (world){.kept.answer = true, .gone.answer = true, .group = group_with(text, options)};
    assert_ok(stance_bind_predicate(w->group, "p", ask, NULL));
    w->survivor = stance_spawn(w->group, &w->kept);
    w->victim = stance_spawn(w->group, &w->gone);
    assert_ok(stance_tick(w->group, MS(5)));
    w->snapshot = group_snapshot_of(w->group);
    assert_ok(stance_despawn(w->victim));
}

static const stance_group_options frees_actors = {.reports = EVERY_REPORT, .on_report = free_on_despawn};

static void roll_back(const world *w)
{
    assert_ok(stance_group_restore(w->group, w->snapshot.bytes, w->snapshot.size, 0));
}

START_TEST(an_instance_comes_back_without_its_freed_pointer_and_keeps_its_last_answers)
{
    world w;
    despawn_one_of_two(&w, frees_actors);
    ck_assert(w.gone.is_freed);
    roll_back(&w);
    ck_assert(stance_alive(w.victim) && !stance_user(w.victim) && stance_user(w.survivor) == &w.kept);
    w.kept.answer = false;
    assert_ok(stance_tick(w.group, MS(50)));
    assert_ok(stance_tick_instance(w.victim, MS(50)));
    ck_assert(stance_in(w.victim, ID("yes")) && stance_in(w.survivor, ID("no")));

    actor anew = {0};
    assert_ok(stance_set_user(w.victim, &anew));
    assert_ok(stance_tick(w.group, MS(5)));
    ck_assert(anew.times_asked == 1 && stance_in(w.victim, ID("no")));
}
END_TEST

START_TEST(such_instances_are_listed_until_they_get_a_pointer_or_are_despawned)
{
    world w;
    despawn_one_of_two(&w, frees_actors);
    uint32_t slots[2] = {9, 9};
    ck_assert_uint_eq(stance_slots_without_user(w.group, slots, 2), 0);
    assert_ok(stance_despawn(w.survivor));
    roll_back(&w);
    ck_assert(stance_slots_without_user(w.group, slots, 1) == 2 && slots[0] == 0 && slots[1] == 9);
    ck_assert(stance_slots_without_user(w.group, NULL, 0) == 2 &&
              stance_slots_without_user(NULL, slots, 2) == 0);
    assert_ok(stance_despawn(w.survivor));
    ck_assert(stance_slots_without_user(w.group, slots, 2) == 1 && slots[0] == 1);
    assert_ok(stance_set_user(w.victim, NULL));
    stance_spawn(w.group, NULL);
    ck_assert_uint_eq(stance_slots_without_user(w.group, slots, 2), 0);
}
END_TEST

START_TEST(the_pointer_stays_lost_through_growth_a_load_a_reload_and_another_restore)
{
    world w;
    despawn_one_of_two(&w, frees_actors);
    roll_back(&w);
    for (int i = 0; i < 100; i++)
        stance_spawn(w.group, &w.kept);
    roll_back(&w);
    blob save = save_of(w.victim);
    assert_ok(stance_load_save(w.victim, save.bytes, save.size, 0));
    assert_ok(stance_group_reload(w.group, chart_of(text)));
    assert_ok(stance_tick(w.group, MS(50)));
    ck_assert(!stance_user(w.victim) && stance_in(w.victim, ID("yes")));
    ck_assert_uint_eq(stance_slots_without_user(w.group, NULL, 0), 1);
}
END_TEST

START_TEST(a_despawn_that_waits_in_the_queue_counts_as_reported)
{
    world w;
    despawn_one_of_two(&w, (stance_group_options){.reports = EVERY_REPORT});
    roll_back(&w);
    for (int round = 0; round < 2; round++) {
        for (stance_report report; stance_read_reports(w.group, &report, 1, sizeof report);)
            free_on_despawn(&report, NULL);
        assert_ok(stance_tick(w.group, MS(50)));
    }
    ck_assert(w.gone.is_freed && !stance_user(w.victim));
}
END_TEST

START_TEST(a_game_that_hears_no_despawn_keeps_the_pointer_unless_the_slot_was_used_again)
{
    world w;
    despawn_one_of_two(&w, (stance_group_options){0});
    roll_back(&w);
    ck_assert_ptr_eq(stance_user(w.victim), &w.gone);
    assert_ok(stance_despawn(w.victim));
    stance_spawn(w.group, &w.kept);
    roll_back(&w);
    ck_assert(!stance_user(w.victim) && stance_slots_without_user(w.group, NULL, 0) == 1);
}
END_TEST

START_TEST(going_back_before_a_spawn_and_forward_again_brings_back_no_freed_pointer)
{
    stance_group *group = group_with(text, frees_actors);
    assert_ok(stance_bind_predicate(group, "p", ask, NULL));
    actor first = {0};
    blob before = group_snapshot_of(group);
    stance_instance it = stance_spawn(group, &first);
    blob after = group_snapshot_of(group);
    assert_ok(stance_group_restore(group, before.bytes, before.size, 0));
    first.is_freed = true;
    assert_ok(stance_group_restore(group, after.bytes, after.size, 0));
    assert_ok(stance_tick(group, MS(50)));
    ck_assert(stance_alive(it) && !stance_user(it));
}
END_TEST

SUITE("user pointers", an_instance_comes_back_without_its_freed_pointer_and_keeps_its_last_answers,
      such_instances_are_listed_until_they_get_a_pointer_or_are_despawned,
      the_pointer_stays_lost_through_growth_a_load_a_reload_and_another_restore,
      a_despawn_that_waits_in_the_queue_counts_as_reported,
      a_game_that_hears_no_despawn_keeps_the_pointer_unless_the_slot_was_used_again,
      going_back_before_a_spawn_and_forward_again_brings_back_no_freed_pointer)
