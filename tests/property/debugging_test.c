// Recorders, the life of events and the reasons of `--why`, on random charts.
#include "support/command.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <stance/record.h>

#include <inttypes.h>

static size_t reasons_given;

static const char *part_of(const random_case *it, int first, int end)
{
    char *text = keep_until_exit(random_scenario_part(&it->script, first, end));
    for (char *show = text; (show = strstr(show, "show "));)
        *show = '#';
    return text;
}

static const char *trace_of(const random_case *it, const char *scenario)
{
    return STANCE("run", "--why", scratch_write("random.chart", keep_until_exit(random_chart(&it->options))),
                  scratch_write("random.scenario", scenario))
        .out;
}

static void check_recording(random_case *it)
{
    static uint8_t snapshot[1 << 16];
    const int count = it->script.count, first = random_below(&it->random, count / 2 + 1),
              saved = first + random_below(&it->random, count / 4 + 1), undone = saved + count / 4;
    random_player player;
    transcript recording;
    size_t size;
    player_open(&player, it->chart, 0, STANCE_REPORTS_NONE);
    transcript_open(&recording);
    stance_set_seed(player.instance, 0);
    player_play(&player, &it->script, 0, first);
    stance_recorder *recorder =
        stance_recorder_create(player.instance,
                               &(stance_recorder_options){sizeof(stance_recorder_options),
                                                          .writer = transcript_write, .context = &recording},
                               NULL);
    player_play(&player, &it->script, first, saved);
    ck_assert_int_eq(stance_snapshot(player.instance, snapshot, sizeof snapshot, &size, 0), STANCE_OK);
    player_play(&player, &it->script, saved, undone);
    ck_assert_int_eq(stance_restore(player.instance, snapshot, size, 0), STANCE_OK);
    player_play(&player, &it->script, saved, count);
    stance_recorder_destroy(recorder);

    const char *before = text_of("seed 0\n%s", part_of(it, 0, first));
    const char *whole = text_of("%s%ssave\n%srestore\n%s", before, part_of(it, first, saved),
                                part_of(it, saved, undone), part_of(it, saved, count));
    if (!player.has_looped)
        assert_same_log(it->seed, trace_of(it, whole) + strlen(trace_of(it, before)),
                        strchr(trace_of(it, transcript_text(&recording)), '\n') + 1);
    transcript_close(&recording);
    player_close(&player);
}

START_TEST(a_recording_from_any_step_through_a_rollback_has_the_rest_of_the_trace)
{
    for_random_cases(60, RANDOM_GROUPS | RANDOM_COOLDOWNS | RANDOM_PLAYHEADS, check_recording);
}
END_TEST

// The reasons come from the model's guards, and the fates from the table's.
static void check_reasons(random_case *it)
{
    int held = 0;
    const char *fate = "";
    for (char *line = strtok(keep_until_exit(strdup(trace_of(it, part_of(it, 0, it->script.count)))), "\n");
         line; line = strtok(NULL, "\n")) {
        const char *words = strchr(line, ' ') + 1;
        bool is_reason = strncmp(words, "why ", 4) == 0;
        fate = is_reason ? fate : words;
        reasons_given += is_reason;
        held += (strncmp(words, "held ", 5) == 0) - (strncmp(words, "expired ", 8) == 0);
        ck_assert_msg(held >= 0 &&
                          (!strstr(words, "only after this moment") || strncmp(fate, "expired", 7) == 0),
                      "seed %" PRIu64 ": %s", it->seed, line);
    }
}

START_TEST(a_line_that_misses_an_event_as_it_comes_has_a_false_guard_or_an_inactive_state)
{
    for_random_cases(160, RANDOM_GROUPS | RANDOM_COOLDOWNS | RANDOM_PLAYHEADS, check_reasons);
    ck_assert_uint_gt(reasons_given, 500);
}
END_TEST

SUITE("debugging of random charts", a_recording_from_any_step_through_a_rollback_has_the_rest_of_the_trace,
      a_line_that_misses_an_event_as_it_comes_has_a_false_guard_or_an_inactive_state)
