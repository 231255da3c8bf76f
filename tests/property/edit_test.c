// What a save, a load or a reload does to an instance: nothing without an edit, and no harm with a small one.
#include "support/embedding.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdlib.h>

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

// A routine is a ring of stages. Each does some chores on timers, all within 400 ms, and then goes on to the
// next after at least 500 ms. So whatever an edit does to it, the right course of events is known.
enum { STAGES = 4, MAX_CHORES = 4, CLIPS = 3, LONGEST_STAGE_MS = 3000, NEW_CHORE = 9 };

typedef enum { FOR_TIMER, FOR_FINISH, FOR_MARKER, WAIT_KINDS } wait_kind;

typedef struct {
    int number, delay;
} chore;

typedef struct {
    wait_kind waits;
    int delay, clip, parent;
    int wait_line; // how many chores are written above the wait
    bool is_layer, is_silent;
    int chore_count;
    chore chores[MAX_CHORES];
} stage;

typedef struct {
    stage stages[STAGES];
    char clip_names[CLIPS];
} routine;

static int chore_delay(random_source *random)
{
    return 100 * (1 + random_below(random, 4));
}

static stage random_stage(random_source *random)
{
    stage it = {0};
    it.waits = (wait_kind)random_below(random, WAIT_KINDS);
    it.delay = 400 + chore_delay(random);
    it.clip = random_below(random, CLIPS);
    it.parent = random_below(random, 3);
    it.wait_line = random_below(random, MAX_CHORES);
    it.is_layer = random_chance(random, 30);
    it.is_silent = random_chance(random, 50);
    for (int count = random_below(random, MAX_CHORES); it.chore_count < count; it.chore_count++)
        it.chores[it.chore_count] = (chore){it.chore_count, chore_delay(random)};
    return it;
}

static void edit_routine(routine *it, int stage_number, random_source *random)
{
    stage *edited = &it->stages[stage_number], other = random_stage(random);
    chore *chores = edited->chores;
    int place = random_below(random, edited->chore_count);
    size_t later_bytes = (size_t)(MAX_CHORES - 1 - place) * sizeof *chores;
    switch (random_below(random, 10)) {
    case 0:
        memmove(chores + place, chores + place + 1, later_bytes);
        edited->chore_count -= edited->chore_count > 0;
        break;
    case 1:
        memmove(chores + place + 1, chores + place, later_bytes);
        chores[place] = (chore){NEW_CHORE, chore_delay(random)};
        edited->chore_count++;
        break;
    case 2:
        chores[place].delay = chore_delay(random);
        break;
    case 3:
        edited->wait_line = other.wait_line;
        break;
    case 4:
        edited->delay = other.delay;
        break;
    case 5:
        edited->waits = other.waits;
        break;
    case 6:
        edited->clip = other.clip;
        break;
    case 7:
        it->clip_names[edited->clip] = 'z';
        break;
    case 8:
        edited->parent = other.parent;
        break;
    default:
        edited->is_layer = !edited->is_layer;
    }
}

static void write_stage(FILE *out, const routine *whole, int number)
{
    const stage *it = &whole->stages[number];
    fprintf(out, "    %s s%d {\n      entry emit began(%d)\n", it->is_layer ? "layer" : "state", number,
            number);
    if (it->waits != FOR_TIMER || !it->is_silent)
        fprintf(out, "      entry play %s_%c restart\n", it->waits == FOR_FINISH ? "once" : "loop",
                whole->clip_names[it->clip]);
    for (int i = 0; i < MAX_CHORES; i++) {
        if (i == it->wait_line)
            fprintf(out, "      %s -> s%d\n",
                    it->waits == FOR_TIMER    ? text_of("after %dms", it->delay)
                    : it->waits == FOR_FINISH ? "when finished"
                                              : "on marker cue if elapsed >= 500ms",
                    (number + 1) % STAGES);
        if (i < it->chore_count)
            fprintf(out, "      after %dms { emit did(%d) }\n", it->chores[i].delay, it->chores[i].number);
    }
    fputs("    }\n", out);
}

static const char *routine_text(const routine *it)
{
    transcript text;
    transcript_open(&text);
    fputs("signal began(stage: int), did(chore: int)\n", text.out);
    for (int i = 0; i < CLIPS; i++)
        fprintf(text.out, "clip once_%c, loop_%c %dms\nclip loop_%c loop { marker cue at 60%% }\n",
                it->clip_names[i], it->clip_names[i], 1000 + 150 * i, it->clip_names[i]);
    fputs("chart worker {\n  initial s0\n", text.out);
    for (int parent = 0; parent < 3; parent++) {
        fprintf(text.out, "  state p%d {\n", parent);
        for (int i = 0; i < STAGES; i++) {
            if (it->stages[i].parent == parent)
                write_stage(text.out, it, i);
        }
        fputs("  }\n", text.out);
    }
    fputs("}\n", text.out);
    const char *kept = text_of("%s", transcript_text(&text));
    transcript_close(&text);
    return kept;
}

typedef struct {
    routine chart;
    const char *story; // for the message of a failure
    int stage;
    stance_time began;
    unsigned chores_done;
} observer;

static void observe_signal(const stance_report *report, void *context)
{
    observer *it = context;
    int number = report->arguments[0].as.integer;
    if (report->id == ID("did")) {
        ck_assert_msg(!(it->chores_done >> number & 1), "chore %d runs twice: %s", number, it->story);
        it->chores_done |= 1U << number;
        return;
    }
    ck_assert_msg(number == (it->stage + 1) % STAGES, "stage %d follows %d: %s", number, it->stage,
                  it->story);
    // A new chore starts at the edit, so its stage may end first.
    for (int i = 0; it->stage >= 0 && i < it->chart.stages[it->stage].chore_count; i++) {
        int due = it->chart.stages[it->stage].chores[i].number;
        ck_assert_msg(due == NEW_CHORE || it->chores_done >> due & 1, "chore %d never runs: %s", due,
                      it->story);
    }
    it->stage = number;
    it->began = report->time;
    it->chores_done = 0;
}

static void check_small_edit(uint64_t seed)
{
    random_source random = random_stream(seed, 0);
    observer watch = {.chart.clip_names = {'a', 'b', 'c'}, .stage = -1};
    for (int i = 0; i < STAGES; i++)
        watch.chart.stages[i] = random_stage(&random);
    const char *before = watch.story = routine_text(&watch.chart);
    stance_group_options options = {.size = sizeof options, .on_emit = observe_signal, .context = &watch};
    stance_chart *old_chart = compile_valid_chart(before);
    stance_group *group = stance_group_create(old_chart, &options, NULL);
    stance_instance worker = stance_spawn(group, NULL);
    int edit_time = 50 * random_below(&random, 80);
    assert_ok(stance_tick(group, MS(edit_time)));

    edit_routine(&watch.chart, watch.stage, &random);
    const char *after = routine_text(&watch.chart);
    watch.story = text_of("seed %" PRIu64 ", at %d ms from\n%sto\n%s", seed, edit_time, before, after);
    stance_chart *new_chart = compile_valid_chart(after);
    if (seed % 2) {
        assert_ok(stance_group_reload(group, new_chart));
    } else {
        blob save = save_of(worker);
        stance_group_destroy(group);
        group = stance_group_create(new_chart, &options, NULL);
        worker = stance_spawn(group, NULL);
        assert_ok(stance_load_save(worker, save.bytes, save.size, 0));
    }
    for (int i = 0; i < STAGES; i++) {
        assert_ok(stance_tick(group, MS(LONGEST_STAGE_MS)));
        ck_assert_msg(stance_clock(worker) - watch.began < MS(LONGEST_STAGE_MS), "stage %d never ends: %s",
                      watch.stage, watch.story);
    }
    stance_group_destroy(group);
    stance_chart_destroy(old_chart);
    stance_chart_destroy(new_chart);
}

START_TEST(after_a_small_edit_nothing_waits_for_ever_and_no_action_runs_twice)
{
    for (int seed = 1; seed <= random_seed_count(600); seed++)
        check_small_edit((uint64_t)seed);
}
END_TEST

SUITE("edits", save_load_or_reload_without_an_edit_changes_nothing_that_a_call_can_see,
      after_a_small_edit_nothing_waits_for_ever_and_no_action_runs_twice)
