// Snapshots and saves, taken and put back on one version of a chart.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

static stance_group *busy_crowd(uint32_t count, uint32_t frames)
{
    stance_group *group = group_of(busy_text());
    while (count--)
        stance_spawn(group, NULL);
    play_frames(group, 0, frames);
    return group;
}

START_TEST(a_group_rolled_back_plays_the_same_again)
{
    stance_group *group = busy_crowd(5, 0);
    for (uint32_t frame = 0; frame < 100; frame += 20) {
        stir(stance_instance_at(group, 1), frame);
        stance_set_time_scale(stance_instance_at(group, 2), (float)frame / 70);
        blob before = group_snapshot_of(group);
        uint64_t first = play_frames(group, frame, frame + 20);
        blob after = group_snapshot_of(group);
        assert_ok(stance_group_restore(group, before.bytes, before.size, 0));
        ck_assert(!*heard(group) && same_bytes(group_snapshot_of(group), before));
        ck_assert_uint_eq(play_frames(group, frame, frame + 20), first);
        ck_assert(same_bytes(group_snapshot_of(group), after));
    }
}
END_TEST

// Whatever a group has learned to make its ticks quick must not show in its bytes.
START_TEST(a_peer_that_joins_late_reaches_the_same_bytes)
{
    for (const char *const *path = files_matching("charts/*.chart"); *path; path++) {
        stance_group *host = stance_group_create(chart_in_file(*path), NULL, NULL),
                     *peer = stance_group_create(chart_in_file(*path), NULL, NULL);
        for (int i = 0; i < 20; i++)
            stance_spawn(host, NULL);
        play_frames(host, 0, 60);
        blob joined = group_snapshot_of(host);
        assert_ok(stance_group_restore(peer, joined.bytes, joined.size, 0));
        for (uint32_t frame = 60; frame < 90; frame++) {
            ck_assert_uint_eq(play_frames(peer, frame, frame + 1), play_frames(host, frame, frame + 1));
            ck_assert_msg(same_bytes(group_snapshot_of(peer), group_snapshot_of(host)), "%s, frame %u", *path,
                          frame);
        }
        ck_assert(!stance_group_destroy(host) && !stance_group_destroy(peer));
    }
}
END_TEST

START_TEST(a_snapshot_or_a_save_carries_an_instance_into_another_group)
{
    stance_group *source = busy_crowd(1, 0), *restored = busy_crowd(1, 7), *loaded = busy_crowd(1, 3);
    stance_instance original = stance_instance_at(source, 0), copy = stance_instance_at(restored, 0),
                    heir = stance_instance_at(loaded, 0);
    stance_set_user(copy, &copy);
    for (uint32_t frame = 0; frame < 300; frame += 5) {
        stir(original, 7 * frame);
        blob snapshot = snapshot_of(original), save = save_of(original);
        assert_ok(stance_restore(copy, snapshot.bytes, snapshot.size, 0));
        assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
        ck_assert(same_bytes(snapshot_of(copy), snapshot) && same_bytes(save_of(heir), save));
        ck_assert_str_eq(pose_of(heir), pose_of(original));
        uint64_t expected = play_frames(source, frame, frame + 5);
        ck_assert(play_frames(restored, frame, frame + 5) == expected &&
                  play_frames(loaded, frame, frame + 5) == expected);
    }
    ck_assert_ptr_eq(stance_user(copy), &copy);
}
END_TEST

START_TEST(a_group_snapshot_brings_back_handles_and_forgets_later_ones)
{
    int users[3];
    stance_group *group = group_of(busy_text());
    stance_instance kept = stance_spawn(group, &users[0]), killed = stance_spawn(group, &users[1]),
                    replaced = stance_spawn(group, &users[2]);
    blob before = group_snapshot_of(group);
    stance_despawn(replaced);
    stance_instance usurper = stance_spawn(group, group), added = stance_spawn(group, group);
    stance_despawn(killed);
    assert_ok(stance_group_restore(group, before.bytes, before.size, 0));
    ck_assert(stance_user(kept) == &users[0] && stance_user(killed) == &users[1]);
    ck_assert(stance_alive(replaced) && !stance_user(replaced) && !stance_alive(usurper) &&
              !stance_alive(added));
    stance_instance again = stance_spawn(group, NULL);
    ck_assert(again.slot == added.slot && again.generation == added.generation);
}
END_TEST

START_TEST(a_group_snapshot_fills_a_group_that_has_no_room_yet)
{
    stance_group *source = busy_crowd(70, 5), *empty = group_of(busy_text());
    for (uint32_t slot = 0; slot < 70; slot++)
        stir(stance_instance_at(source, slot), slot);
    blob all = group_snapshot_of(source);
    assert_ok(stance_group_restore(empty, all.bytes, all.size, 0));
    ck_assert_uint_eq(play_frames(empty, 5, 10), play_frames(source, 5, 10));
}
END_TEST

START_TEST(equal_states_give_equal_bytes_however_they_were_reached)
{
    stance_instance coarse = instance_of(busy_text()),
                    fine = stance_spawn(group_with(busy_text(), (stance_group_options){.capacity = 100}),
                                        &coarse);
    stance_set_float(fine, ID("x"), 3);
    stance_set_float(fine, ID("x"), 0);
    after_ms(coarse, 1000);
    for (int i = 0; i < 100; i++)
        after_ms(fine, 10);
    ck_assert(same_bytes(snapshot_of(coarse), snapshot_of(fine)) &&
              same_bytes(save_of(coarse), save_of(fine)));
    stance_set_int(fine, ID("level"), 1);
    ck_assert(!same_bytes(snapshot_of(coarse), snapshot_of(fine)));
}
END_TEST

START_TEST(a_buffer_that_is_too_small_is_left_alone_and_the_size_is_given)
{
    stance_group *group = busy_crowd(1, 10);
    stance_instance it = stance_instance_at(group, 0);
    const size_t needed[] = {snapshot_of(it).size, group_snapshot_of(group).size, save_of(it).size};
    static uint8_t buffer[4096], zeroes[sizeof buffer];
    size_t sizes[3];
    assert_fails(stance_snapshot(it, buffer, needed[0] - 1, &sizes[0], 0), BUFFER);
    assert_fails(stance_group_snapshot(group, buffer, needed[1] - 1, &sizes[1], 0), BUFFER);
    assert_fails(stance_save(it, buffer, needed[2] - 1, &sizes[2], 0), BUFFER);
    ck_assert_mem_eq(sizes, needed, sizeof sizes);

    assert_fails(stance_snapshot(it, buffer, sizeof buffer, NULL, 0), ARGUMENT);
    assert_fails(stance_snapshot(it, NULL, sizeof buffer, sizes, 0), ARGUMENT);
    assert_fails(stance_group_snapshot(group, buffer, sizeof buffer, sizes, 1 << 9), ARGUMENT);
    assert_fails(stance_save(it, buffer, sizeof buffer, NULL, 0), ARGUMENT);
    assert_fails(stance_save(it, NULL, sizeof buffer, sizes, 0), ARGUMENT);
    assert_fails(stance_restore(it, NULL, 100, 0), ARGUMENT);
    assert_fails(stance_restore(it, buffer, 100, 1 << 9), ARGUMENT);
    assert_fails(stance_load_save(it, NULL, 100, 0), ARGUMENT);
    assert_fails(stance_restore(it, buffer, 100, STANCE_SAVE_ANY_CHART), ARGUMENT);
    assert_fails(stance_load_save(it, buffer, 100, STANCE_SNAPSHOT_TRUSTED), ARGUMENT);
    assert_fails(stance_save(it, buffer, sizeof buffer, sizes, 1 << 9), ARGUMENT);
    ck_assert(memcmp(buffer, zeroes, sizeof buffer) == 0);
}
END_TEST

START_TEST(bytes_need_no_alignment_and_trusted_ones_restore_alike)
{
    stance_group *group = busy_crowd(2, 10);
    stance_instance it = stance_instance_at(group, 1);
    blob before = group_snapshot_of(group), own = snapshot_of(it);
    static uint8_t buffer[8192];
    size_t size;
    for (uint32_t flags = 0; flags <= STANCE_SNAPSHOT_TRUSTED; flags++) {
        assert_ok(
            stance_group_snapshot(group, buffer + 1, sizeof buffer - 1, &size, STANCE_SNAPSHOT_TRUSTED));
        play_frames(group, 10, 20);
        assert_ok(stance_group_restore(group, buffer + 1, size, flags));
        ck_assert(same_bytes(group_snapshot_of(group), before));
    }
    assert_ok(stance_snapshot(it, buffer + 3, sizeof buffer - 3, &size, STANCE_SNAPSHOT_TRUSTED));
    play_frames(group, 10, 20);
    assert_ok(stance_restore(it, buffer + 3, size, STANCE_SNAPSHOT_TRUSTED));
    ck_assert(same_bytes(snapshot_of(it), own));
}
END_TEST

START_TEST(bytes_of_another_chart_or_kind_are_refused)
{
    stance_instance it = started("input x: int; chart hero {}"),
                    edited = started("input x: int = 1; chart hero {}"),
                    renamed = started("input x: int = 2; chart villain {}");
    blob before = group_snapshot_of(it.group), snapshot = snapshot_of(edited),
         all = group_snapshot_of(edited.group), own = snapshot_of(it), save = save_of(renamed);
    for (uint32_t flags = 0; flags <= STANCE_SNAPSHOT_TRUSTED; flags++) {
        assert_fails(stance_restore(it, snapshot.bytes, snapshot.size, flags), FOREIGN);
        assert_fails(stance_group_restore(it.group, all.bytes, all.size, flags), FOREIGN);
        assert_fails(stance_restore(it, before.bytes, before.size, flags), FOREIGN);
        assert_fails(stance_group_restore(it.group, own.bytes, own.size, flags), FOREIGN);
        assert_fails(stance_restore(it, save.bytes, save.size, flags), DAMAGED);
    }
    assert_fails(stance_load_save(it, own.bytes, own.size, 0), DAMAGED);
    assert_fails(stance_load_save(it, save.bytes, save.size, 0), FOREIGN);
    ck_assert(same_bytes(group_snapshot_of(it.group), before));
    assert_ok(stance_load_save(it, save.bytes, save.size, STANCE_SAVE_ANY_CHART));
    ck_assert(number_of(it, "x") == 2);
}
END_TEST

// The old version plays `a`, which the new one only declares, so an instance that comes over has no `play`.
static const char
    old_version[] = "clip a, b 1s loop; event go; chart c { state s { entry play a } }",
    new_version[] =
        "clip a, b 1s loop; event go; chart c { entry play b; on go { play b restart }; state t }";

START_TEST(snapshots_from_before_and_after_a_save_of_an_older_chart_both_restore)
{
    stance_instance it = started(new_version), peer = started(new_version), elder = started(old_version);
    after_ms(it, 100);
    after_ms(elder, 300);
    stance_send(it, ID("go"), NULL, 0);
    blob save = save_of(elder), own_before = snapshot_of(it), all_before = group_snapshot_of(it.group);
    assert_ok(stance_load_save(it, save.bytes, save.size, 0));
    blob own_after = snapshot_of(it), all_after = group_snapshot_of(it.group);

    stance_set_user(it, &it);
    assert_ok(stance_restore(it, own_before.bytes, own_before.size, 0));
    ck_assert_str_eq(pose_of(it), "b 100 1");
    ck_assert_str_eq(after_ms(it, 0), "play base b");
    assert_ok(stance_group_restore(it.group, all_before.bytes, all_before.size, 0));
    ck_assert(same_bytes(group_snapshot_of(it.group), all_before));
    assert_ok(stance_group_restore(it.group, all_after.bytes, all_after.size, 0));
    ck_assert(same_bytes(group_snapshot_of(it.group), all_after) && stance_user(it) == &it);
    assert_ok(stance_restore(peer, own_after.bytes, own_after.size, 0));
    ck_assert_str_eq(pose_of(peer), "a 300 1");
}
END_TEST

static void assert_own_snapshot_restores(stance_group *group)
{
    blob own = group_snapshot_of(group);
    assert_ok(stance_group_restore(group, own.bytes, own.size, 0));
    ck_assert(same_bytes(group_snapshot_of(group), own));
}

// Where a snapshot's header has its hash. One that is zero is not checked.
enum { HASH_AT = 24, HEADER_SIZE = 32 };

// Puts each word of `donor` in turn into `snapshot`. If that is accepted, the instance must go on soundly.
static void assert_forgeries_are_harmless(stance_instance it, blob snapshot, const uint8_t *donor,
                                          size_t width)
{
    for (size_t at = HEADER_SIZE; at + width <= snapshot.size; at += sizeof(uint32_t)) {
        uint8_t *forged = copy_of(snapshot);
        memset(forged + HASH_AT, 0, HEADER_SIZE - HASH_AT);
        memcpy(forged + at, donor + at, width);
        if (stance_group_restore(it.group, forged, snapshot.size, 0) != STANCE_OK)
            continue;
        it = stance_instance_at(it.group, 0);
        stance_sample samples[2] = {{0}};
        stance_pose(it, samples, LENGTH_OF(samples), sizeof *samples);
        ck_assert(samples[1].phase >= 0 && samples[1].phase <= 1);
        blob save = save_of(it);
        stance_group *other = stance_group_create(stance_group_chart(it.group), NULL, NULL);
        assert_ok(stance_load_save(stance_spawn(other, NULL), save.bytes, save.size, 0));
        stance_group_destroy(other);
        stance_time before = stance_clock(it);
        assert_ok(stance_tick(it.group, MS(100)));
        ck_assert_int_ge(stance_clock(it), before);
        assert_own_snapshot_restores(it.group);
    }
}

// One of the words of a time when nothing is due any more is the deadline.
START_TEST(no_forged_snapshot_lets_an_instance_sleep_past_what_is_due)
{
    stance_instance it = started("event e buffer 50ms\nchart c { state a { on e if false -> a } }");
    stance_send(it, ID("e"), NULL, 0);
    after_ms(it, 10);
    blob holding = group_snapshot_of(it.group);
    after_ms(it, 100);
    blob idle = group_snapshot_of(it.group);
    ck_assert_uint_eq(holding.size, idle.size);
    assert_forgeries_are_harmless(it, holding, idle.bytes, sizeof(uint32_t));
}
END_TEST

START_TEST(no_forged_snapshot_makes_a_clock_run_backward)
{
    stance_instance it = started("chart c {}");
    blob snapshot = group_snapshot_of(it.group);
    assert_forgeries_are_harmless(it, snapshot, memset(copy_of(snapshot), UINT8_MAX, snapshot.size),
                                  sizeof(stance_time));
}
END_TEST

START_TEST(events_that_a_loop_left_unread_are_restored_to_the_byte)
{
    stance_instance it = started("input go: bool; event e\n"
                                 "chart c { state a { when go -> b }; state b { when go -> a } }");
    stance_set_bool(it, ID("go"), true);
    stance_send(it, ID("e"), NULL, 0);
    assert_fails(stance_tick(it.group, MS(10)), LOOP);
    assert_own_snapshot_restores(it.group);
}
END_TEST

START_TEST(no_forged_fade_breaks_the_pose_or_a_later_save)
{
    stance_instance it =
        instance_of("clip a, b 1s loop; chart c { entry play a; after 10ms { play b fade 1s } }");
    after_ms(it, 20);
    blob snapshot = group_snapshot_of(it.group);
    const uint8_t *ones = memset(copy_of(snapshot), 1, snapshot.size);
    assert_forgeries_are_harmless(it, snapshot, ones, sizeof(uint32_t));
    assert_forgeries_are_harmless(it, snapshot, ones, sizeof(stance_time));
    assert_forgeries_are_harmless(it, snapshot, memset(copy_of(snapshot), UINT8_MAX, snapshot.size),
                                  sizeof(uint32_t));
}
END_TEST

// A timer's slot has its start after its due time.
START_TEST(a_named_timer_that_starts_in_the_future_is_refused)
{
    stance_instance it =
        started("input wait: duration; timer t\n"
                "chart c { entry start t 777ms; state a { when elapsed > wait -> b }; state b }");
    blob snapshot = group_snapshot_of(it.group);
    uint8_t *forged = copy_of(snapshot);
    const stance_time due = MS(777);
    size_t at = HEADER_SIZE;
    while (at + 2 * sizeof due < snapshot.size && memcmp(forged + at, &due, sizeof due) != 0)
        at++;
    memset(forged + HASH_AT, 0, HEADER_SIZE - HASH_AT);
    assert_ok(stance_group_restore(it.group, forged, snapshot.size, 0));
    ck_assert_mem_eq(forged + at, &due, sizeof due);
    memcpy(forged + at + sizeof due, &due, sizeof due);
    assert_fails(stance_group_restore(it.group, forged, snapshot.size, 0), DAMAGED);
}
END_TEST

SUITE("snapshot", a_group_rolled_back_plays_the_same_again, a_peer_that_joins_late_reaches_the_same_bytes,
      a_snapshot_or_a_save_carries_an_instance_into_another_group,
      a_group_snapshot_brings_back_handles_and_forgets_later_ones,
      a_group_snapshot_fills_a_group_that_has_no_room_yet,
      equal_states_give_equal_bytes_however_they_were_reached,
      a_buffer_that_is_too_small_is_left_alone_and_the_size_is_given,
      bytes_need_no_alignment_and_trusted_ones_restore_alike, bytes_of_another_chart_or_kind_are_refused,
      snapshots_from_before_and_after_a_save_of_an_older_chart_both_restore,
      no_forged_snapshot_lets_an_instance_sleep_past_what_is_due,
      no_forged_snapshot_makes_a_clock_run_backward, events_that_a_loop_left_unread_are_restored_to_the_byte,
      no_forged_fade_breaks_the_pose_or_a_later_save, a_named_timer_that_starts_in_the_future_is_refused)
