// Snapshots, saves, reloads and recordings of random charts.
#include "support/command.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>

enum { STATE_CAPACITY = 1 << 16, ROLLBACKS = 4, EDITS = 3 };

typedef struct kept_state {
    size_t size;
    unsigned char bytes[STATE_CAPACITY];
} kept_state;

#define assert_ok(it, call)                                                                        \
    do {                                                                                           \
        stance_status status = (call);                                                             \
        ck_assert_msg(!status, "seed %" PRIu64 ": %s", (it)->seed, stance_status_message(status)); \
    } while (0)

static void take_snapshot(const random_case *it, stance_instance instance, kept_state *state)
{
    assert_ok(it, stance_snapshot(instance, state->bytes, sizeof state->bytes, &state->size, 0));
}

static void assert_same_bytes(const random_case *it, const kept_state *a, const kept_state *b)
{
    ck_assert_msg(a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0,
                  "seed %" PRIu64 ": equal states have different bytes", it->seed);
}

// Plays some steps, and returns just what they add to the log.
static const char *play_part(random_player *player, const random_case *it, int first, int end)
{
    size_t start = strlen(transcript_text(&player->log));
    player_play(player, &it->script, first, end);
    return text_of("%s", transcript_text(&player->log) + start);
}

static int pick_step(random_case *it, int first)
{
    return first + random_below(&it->random, it->script.count - first + 1);
}

static void check_rollback(random_case *it)
{
    random_player player;
    player_open(&player, it->chart, 0, it->seed % 2 ? PLAYER_EVERY_REPORT : STANCE_REPORTS_DEFAULT);
    player.log.ignores_windows = true;
    kept_state start, first_end, second_end;
    for (int i = 0, first = 0; i < ROLLBACKS; i++) {
        int end = pick_step(it, first);
        take_snapshot(it, player.instance, &start);
        const char *expected = play_part(&player, it, first, end);
        take_snapshot(it, player.instance, &first_end);
        player_play(&player, &it->script, end, pick_step(it, end));
        assert_ok(it, stance_restore(player.instance, start.bytes, start.size, 0));
        assert_same_log(it->seed, expected, play_part(&player, it, first, end));
        take_snapshot(it, player.instance, &second_end);
        assert_same_bytes(it, &first_end, &second_end);
        first = end;
    }
    player_close(&player);
}

START_TEST(rollback_at_any_step_replays_identically)
{
    for_random_cases(250, 0, check_rollback);
}
END_TEST

static void check_equal_bytes(random_case *it)
{
    random_player plain, other;
    player_open(&plain, it->chart, 0, STANCE_REPORTS_DEFAULT);
    player_open(&other, it->chart, STANCE_GROUP_NO_SLEEP, PLAYER_EVERY_REPORT);
    other.cuts = it->random;
    kept_state a, b;
    for (int i = 0; i < it->script.count && !plain.has_looped; i++) {
        take_snapshot(it, plain.instance, &a);
        take_snapshot(it, other.instance, &b);
        assert_same_bytes(it, &a, &b);
        player_play(&plain, &it->script, i, i + 1);
        player_play(&other, &it->script, i, i + 1);
        // The travels of the last tick are part of the state, so both end with the same tick.
        if (it->script.steps[i].kind == RANDOM_TICK && stance_chart_count(it->chart, STANCE_ITEM_TRAVEL)) {
            player_tick(&plain, 0);
            player_tick(&other, 0);
        }
    }
    player_close(&plain);
    player_close(&other);
}

START_TEST(equal_states_give_equal_bytes_whatever_the_ticks_and_options)
{
    for_random_cases(150, 0, check_equal_bytes);
}
END_TEST

static void check_save(random_case *it)
{
    random_player saved, loaded;
    player_open(&saved, it->chart, 0, PLAYER_EVERY_REPORT);
    player_open(&loaded, it->chart, 0, PLAYER_EVERY_REPORT);
    loaded.log.ignores_windows = true;
    player_play(&loaded, &it->script, pick_step(it, 0), it->script.count);
    int middle = pick_step(it, 0);
    player_play(&saved, &it->script, 0, middle);
    kept_state save;
    assert_ok(it, stance_save(saved.instance, save.bytes, sizeof save.bytes, &save.size, 0));
    assert_ok(it, stance_load_save(loaded.instance, save.bytes, save.size, 0));
    // A loop can leave requests and edges unhandled, which a save does not promise to keep.
    if (!saved.has_looped)
        assert_same_log(it->seed, play_part(&saved, it, middle, it->script.count),
                        play_part(&loaded, it, middle, it->script.count));
    player_close(&saved);
    player_close(&loaded);
}

START_TEST(save_loaded_into_the_same_chart_continues_identically)
{
    for_random_cases(300, 0, check_save);
}
END_TEST

static void check_reloads(random_case *it)
{
    random_player player;
    player_open(&player, it->chart, 0, STANCE_REPORTS_DEFAULT);
    stance_chart *edited = NULL;
    for (int i = 1; i <= EDITS; i++) {
        player_play(&player, &it->script, pick_step(it, 0), it->script.count);
        it->options.edit = (uint64_t)i;
        stance_chart *next = compile_random_chart(&it->options);
        assert_ok(it, stance_group_reload(player.group, next));
        stance_chart_destroy(edited);
        edited = next;
        // Sometimes the next reload, or the despawn, comes before any tick.
        if (random_chance(&it->random, 70))
            player_tick(&player, 0);
    }
    player_despawn(&player);
    player_close(&player);
    stance_chart_destroy(edited);
}

START_TEST(reloaded_edits_leave_a_legal_configuration_and_no_window_stuck)
{
    for_random_cases(200, RANDOM_CLIPS, check_reloads);
}
END_TEST

static void check_save_against_reload(random_case *it)
{
    it->options.edit = 1;
    stance_chart *edited = compile_random_chart(&it->options);
    random_player reloaded, loaded;
    player_open(&reloaded, it->chart, 0, PLAYER_EVERY_REPORT);
    player_open(&loaded, edited, STANCE_GROUP_NO_SLEEP, PLAYER_EVERY_REPORT);
    loaded.log.ignores_windows = true;
    player_play(&reloaded, &it->script, 0, pick_step(it, 0));
    kept_state state;
    assert_ok(it, stance_save(reloaded.instance, state.bytes, sizeof state.bytes, &state.size, 0));
    assert_ok(it, stance_load_save(loaded.instance, state.bytes, state.size, 0));
    assert_ok(it, stance_group_reload(reloaded.group, edited));
    // What a reload has yet to report is part of the state.
    take_snapshot(it, reloaded.instance, &state);
    assert_ok(it, stance_restore(reloaded.instance, state.bytes, state.size, 0));
    assert_same_log(it->seed, play_part(&loaded, it, 0, it->script.count),
                    play_part(&reloaded, it, 0, it->script.count));
    player_close(&reloaded);
    player_close(&loaded);
    stance_chart_destroy(edited);
}

START_TEST(save_loaded_into_an_edit_behaves_like_a_reload)
{
    for_random_cases(150, 0, check_save_against_reload);
}
END_TEST

static const char *trace_of(const char *chart, const char *scenario)
{
    return STANCE("run", chart, scratch_write("random.scenario", scenario)).out;
}

static void check_recording(random_case *it)
{
    random_player player;
    transcript recording;
    player_open(&player, it->chart, 0, STANCE_REPORTS_DEFAULT);
    transcript_open(&recording);
    assert_ok(it, stance_record(player.instance, transcript_write, &recording));
    assert_ok(it, stance_set_seed(player.instance, 0));
    player.cuts = it->random;
    player_play(&player, &it->script, 0, it->script.count);
    assert_ok(it, stance_record(player.instance, NULL, NULL));

    const char *chart = scratch_write("random.chart", keep_until_exit(random_chart(&it->options)));
    char *original = keep_until_exit(random_scenario(&it->script));
    for (char *show = original; (show = strstr(show, "show "));)
        *show = '#';
    if (!player.has_looped)
        assert_same_log(it->seed, trace_of(chart, original), trace_of(chart, transcript_text(&recording)));
    transcript_close(&recording);
    player_close(&player);
}

START_TEST(recorded_scenario_replays)
{
    for_random_cases(30, 0, check_recording);
}
END_TEST

SUITE("state of random charts", rollback_at_any_step_replays_identically,
      equal_states_give_equal_bytes_whatever_the_ticks_and_options,
      save_loaded_into_the_same_chart_continues_identically,
      reloaded_edits_leave_a_legal_configuration_and_no_window_stuck,
      save_loaded_into_an_edit_behaves_like_a_reload, recorded_scenario_replays)
