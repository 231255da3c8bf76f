// A small edit does no harm to a running instance, by a reload or by a save.
//
// A routine is a ring of stages. Each does some chores on timers, all within 400 ms, and then waits for
// something to go on to the next. So whatever an edit does to it, the right course of events is known.
#include "support/embedding.h"
#include "support/files.h"
#include "support/random_checks.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STAGES = 4, MAX_CHORES = 4, CLIPS = 3, LAST_CHORE_MS = 400, LONGEST_STAGE_MS = 3000 };

// The first chores are on timers, and twins share a number. TAP is done at a marker of a one-shot.
enum { NEW_CHORE = MAX_CHORES, TAP, CHORE_NUMBERS };

typedef enum { FOR_TIMER, FOR_LOOP, FOR_FINISH, FOR_MARKER, FOR_WINDOW, WAIT_KINDS } wait_kind;

// What a stage that waits for a timer does to its layer.
typedef enum { PLAYS, IS_SILENT, STOPS, MANNERS } manner;

typedef struct {
    int number, delay;
} chore;

typedef struct {
    wait_kind waits;
    manner rests;
    int delay, clip, parent;
    int wait_line; // how many chores are written above the wait
    bool is_layer;
    int chore_count;
    chore chores[MAX_CHORES];
} stage;

// The markers and the window are at percentages.
typedef struct {
    char name;
    int length, tap, go, gap;
} one_shot;

typedef struct {
    stage stages[STAGES];
    one_shot clips[CLIPS];
    int zone;
    bool rest_loops;
} routine;

static int chore_delay(random_source *random)
{
    return 100 * (1 + random_below(random, 4));
}

static stage random_stage(random_source *random)
{
    stage it = {0};
    it.waits = (wait_kind)random_below(random, WAIT_KINDS);
    it.rests = (manner)random_below(random, MANNERS);
    it.delay = LAST_CHORE_MS + chore_delay(random);
    it.clip = random_below(random, CLIPS);
    it.parent = random_below(random, 3);
    it.wait_line = random_below(random, MAX_CHORES);
    it.is_layer = random_chance(random, 30);
    for (int count = random_below(random, MAX_CHORES); it.chore_count < count; it.chore_count++) {
        it.chores[it.chore_count].number = random_chance(random, 50) ? 0 : it.chore_count;
        it.chores[it.chore_count].delay = chore_delay(random);
    }
    return it;
}

static one_shot random_one_shot(random_source *random, char name)
{
    one_shot it = {.name = name};
    it.length = 800 + 100 * random_below(random, 9);
    it.tap = 5 * random_below(random, 11);
    it.go = 55 + 5 * random_below(random, 10);
    it.gap = 55 + 5 * random_below(random, 9);
    return it;
}

static void edit_chores(stage *edited, random_source *random)
{
    chore *chores = edited->chores;
    int place = random_below(random, edited->chore_count), kind = random_below(random, 4);
    size_t later_bytes = (size_t)(MAX_CHORES - 1 - place) * sizeof *chores;
    if (kind == 0) {
        memmove(chores + place + 1, chores + place, later_bytes);
        chores[place].number = NEW_CHORE;
        edited->chore_count++;
    } else if (kind >= 2) {
        memmove(chores + place, chores + place + 1, later_bytes);
        edited->chore_count -= edited->chore_count > 0;
    }
    if (kind != 2)
        chores[place].delay = chore_delay(random);
}

static void edit_routine(routine *it, int stage_number, random_source *random)
{
    stage *edited = &it->stages[stage_number], other = random_stage(random);
    one_shot *clip = &it->clips[edited->clip], moved = random_one_shot(random, clip->name);
    switch (random_below(random, 16)) {
    case 0:
        edited->wait_line = other.wait_line;
        edited->delay = other.delay;
        break;
    case 1:
    case 2:
        edited->waits = other.waits;
        break;
    case 3:
        edited->clip = other.clip;
        break;
    case 4:
        clip->name = 'z';
        break;
    case 5:
        clip->length = moved.length;
        break;
    case 6:
    case 7:
        moved.length = clip->length;
        *clip = moved;
        break;
    case 8:
        edited->parent = other.parent;
        break;
    case 9:
        it->zone = !it->zone;
        break;
    case 10:
        edited->is_layer = !edited->is_layer;
        break;
    case 11:
        edited->rests = other.rests;
        break;
    case 12:
        it->rest_loops = !it->rest_loops;
        break;
    default:
        edit_chores(edited, random);
    }
}

static const char *layer_of(const routine *whole, int number)
{
    return whole->stages[number].is_layer ? text_of("s%d", number) : "base";
}

static void write_stage(transcript *out, const routine *whole, int number)
{
    const stage *it = &whole->stages[number];
    const char *layer = layer_of(whole, number);
    const char *const waits[] = {text_of("after %dms", it->delay), "on marker cue if elapsed >= 500ms",
                                 "when finished", text_of("on marker %s.go", layer),
                                 text_of("when during(%s.gap)", layer)};
    transcript_add(out, "    %s s%d {\n      entry emit began(%d)\n", it->is_layer ? "layer" : "state",
                   number, number);
    if (it->waits != FOR_TIMER)
        transcript_add(out, "      entry play %s_%c restart\n", it->waits == FOR_LOOP ? "loop" : "once",
                       whole->clips[it->clip].name);
    else if (it->rests != IS_SILENT)
        transcript_add(out, it->rests == STOPS ? "      entry stop\n" : "      entry play rest restart\n");
    if (it->waits >= FOR_FINISH)
        transcript_add(out, "      on marker %s.tap { emit did(%d) }\n", layer, TAP);
    for (int i = 0; i < MAX_CHORES; i++) {
        if (i == it->wait_line)
            transcript_add(out, "      %s -> s%d\n", waits[it->waits], (number + 1) % STAGES);
        if (i < it->chore_count)
            transcript_add(out, "      after %dms { emit did(%d) }\n", it->chores[i].delay,
                           it->chores[i].number);
    }
    transcript_add(out, "    }\n");
}

static const char *routine_text(const routine *it)
{
    transcript text;
    transcript_open(&text);
    transcript_add(&text, "event pause, resume\nsignal began(stage: int), did(chore: int)\nclip rest 1s %s\n",
                   it->rest_loops ? "loop" : "once");
    for (const one_shot *clip = it->clips; clip < it->clips + CLIPS; clip++)
        transcript_add(&text,
                       "clip once_%c %dms { marker tap at %d%%; marker go at %d%%; window gap %d%%..%d%% }\n"
                       "clip loop_%c %dms loop { marker cue at 60%% }\n",
                       clip->name, clip->length, clip->tap, clip->go, clip->gap, clip->gap + 3, clip->name,
                       clip->length);
    transcript_add(
        &text,
        "chart worker { initial s0; on resume -> work.last; state paused; state zone%d { state work {\n"
        "  deep history last; on pause -> paused\n",
        it->zone);
    for (int parent = 0; parent < 3; parent++) {
        transcript_add(&text, "  state p%d {\n", parent);
        for (int i = 0; i < STAGES; i++) {
            if (it->stages[i].parent == parent)
                write_stage(&text, it, i);
        }
        transcript_add(&text, "  }\n");
    }
    transcript_add(&text, "} } }\n");
    const char *kept = text_of("%s", transcript_text(&text));
    transcript_close(&text);
    return kept;
}

typedef struct {
    routine chart;
    const char *story; // for the message of a failure
    int stage, next_stage;
    stance_time began;
    int done[CHORE_NUMBERS], least[CHORE_NUMBERS], most[CHORE_NUMBERS]; // in this stage
    bool told_loop;                                                     // by the last report on `rest`
} observer;

// How many of a stage's chores have a number, and are due later than some time after its start.
static int count_chores(const stage *it, int number, stance_time after)
{
    int count = number == TAP && it->waits >= FOR_FINISH;
    for (int i = 0; i < it->chore_count; i++)
        count += it->chores[i].number == number && MS(it->chores[i].delay) > after;
    return count;
}

static void observe(const stance_report *report, void *context)
{
    observer *it = context;
    if ((report->kind == STANCE_REPORT_PLAY || report->kind == STANCE_REPORT_RATE) &&
        report->id == ID("rest"))
        it->told_loop = report->loop;
    if (report->kind != STANCE_REPORT_EMIT)
        return;
    int number = report->arguments[0].as.integer;
    if (report->id == ID("did")) {
        ck_assert_msg(++it->done[number] <= it->most[number], "chore %d runs twice: %s", number, it->story);
        return;
    }
    ck_assert_msg(number == it->next_stage, "stage %d follows %d: %s", number, it->stage, it->story);
    // An edit can move a playhead on, so that the stage ends before its timers.
    for (int i = report->time - it->began > MS(LAST_CHORE_MS) ? 0 : TAP; i < CHORE_NUMBERS; i++)
        ck_assert_msg(it->done[i] >= it->least[i], "chore %d never runs: %s", i, it->story);
    for (int i = 0; i < CHORE_NUMBERS; i++) {
        it->done[i] = 0;
        it->least[i] = it->most[i] = count_chores(&it->chart.stages[number], i, 0);
    }
    it->stage = number;
    it->next_stage = (number + 1) % STAGES;
    it->began = report->time;
}

// A chore is still owed as often as both versions of the stage have it to come. A new one starts at the
// edit, so its stage may end first.
static void expect_after_edit(observer *it, const stage *old, stance_time elapsed)
{
    const stage *edited = &it->chart.stages[it->stage];
    for (int i = 0; i < CHORE_NUMBERS; i++) {
        const int before = count_chores(old, i, elapsed), after = count_chores(edited, i, elapsed),
                  all = count_chores(edited, i, 0);
        it->least[i] = i == TAP ? all : it->done[i] + (before < after ? before : after);
        it->least[i] = all == it->most[i] ? all : it->least[i];
        it->most[i] = all > it->most[i] ? all : it->most[i];
    }
}

// The pose must be what the stage asks for, and what an engine with its own playheads has been told.
static void check_pose(const observer *it, stance_instance worker, bool has_heard_all)
{
    const stage *own = &it->chart.stages[it->stage];
    stance_sample samples[STAGES + 1];
    size_t count = stance_pose(worker, samples, LENGTH_OF(samples), sizeof *samples);
    for (const stance_sample *sample = samples; sample < samples + count; sample++) {
        ck_assert_msg(sample->layer != ID(layer_of(&it->chart, it->stage)) || own->waits != FOR_TIMER ||
                          own->rests != STOPS,
                      "%s plays on: %s", sample->clip_name, it->story);
        ck_assert_msg(!has_heard_all || sample->clip != ID("rest") ||
                          it->told_loop == ((sample->flags & STANCE_IS_LOOP) != 0),
                      "the game is not told whether the clip loops: %s", it->story);
    }
}

static void check_small_edit(uint64_t seed)
{
    random_source random = random_stream(seed, 0);
    observer watch = {.chart.rest_loops = random_chance(&random, 50)};
    for (int i = 0; i < CLIPS; i++)
        watch.chart.clips[i] = random_one_shot(&random, (char)('a' + i));
    for (int i = 0; i < STAGES; i++)
        watch.chart.stages[i] = random_stage(&random);
    const char *before = watch.story = routine_text(&watch.chart);
    stance_group_options options = {.size = sizeof options,
                                    .reports = STANCE_REPORTS_DEFAULT | STANCE_REPORTS(STANCE_REPORT_RATE),
                                    .on_report = observe,
                                    .context = &watch};
    stance_chart *old_chart = compile_valid_chart(before);
    stance_group *group = stance_group_create(old_chart, &options, NULL);
    stance_instance worker = stance_spawn(group, NULL);
    const int edit_time = 50 * random_below(&random, 80);
    const bool is_paused = random_chance(&random, 15), is_reload = seed % 2;
    assert_ok(stance_tick(group, MS(edit_time)));
    if (is_paused)
        assert_ok(stance_send(worker, ID("pause"), NULL, 0) | stance_tick(group, 0));

    const stage old = watch.chart.stages[watch.stage];
    edit_routine(&watch.chart, watch.stage, &random);
    expect_after_edit(&watch, &old, MS(edit_time) - watch.began);
    const char *after = routine_text(&watch.chart);
    watch.story = text_of("seed %" PRIu64 ", in stage %d at %d ms%s, from\n%sto\n%s", seed, watch.stage,
                          edit_time, is_paused ? ", paused" : "", before, after);
    stance_chart *new_chart = compile_valid_chart(after);
    if (is_reload) {
        assert_ok(stance_group_reload(group, new_chart));
    } else {
        blob save = save_of(worker);
        stance_group_destroy(group);
        group = stance_group_create(new_chart, &options, NULL);
        worker = stance_spawn(group, NULL);
        assert_ok(stance_load_save(worker, save.bytes, save.size, 0));
    }
    if (is_paused) {
        watch.next_stage = watch.stage;
        memset(watch.least, 0, sizeof watch.least);
        assert_ok(stance_send(worker, ID("resume"), NULL, 0));
    }
    assert_ok(stance_tick(group, 0));
    check_pose(&watch, worker, is_reload);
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
    for (int seed = 1; seed <= random_seed_count(3000); seed++)
        check_small_edit((uint64_t)seed);
}
END_TEST

SUITE("routines", after_a_small_edit_nothing_waits_for_ever_and_no_action_runs_twice)
