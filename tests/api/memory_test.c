// When the runtime allocates, and what it does when it cannot.
#include "support/embedding.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"

#include <string.h>

// A group with no room to spare, and what a call needs.
typedef struct trial {
    ledger books;
    stance_allocator allocator;
    stance_group *group;
    stance_instance instance;
    const stance_chart *other_chart;
    blob bytes;
} trial;

enum { FULL_GROUP = 2 };

static stance_group *tight_group(trial *t, const stance_chart *chart)
{
    t->allocator = ledger_allocator(&t->books);
    stance_group_options options = {
        .size = sizeof options, .report_room = 1, .event_room = 1, .allocator = &t->allocator};
    return stance_group_create(chart, &options, NULL);
}

// Fails each allocation of `call` in turn, each time in a new, full group whose instances have ticked by 0.
// The call must change nothing, and then succeed with the result that it has when nothing fails.
static void fail_each_allocation(const char *text, trial given, stance_status (*call)(trial *t))
{
    const stance_chart *chart = chart_of(text);
    blob expected = {0};
    const char *expected_reports = "";
    for (size_t failing = 0;; failing++) {
        trial t = given;
        t.group = tight_group(&t, chart);
        t.instance = stance_spawn(t.group, NULL);
        for (int i = 1; i < FULL_GROUP; i++)
            stance_spawn(t.group, NULL);
        assert_ok(stance_tick(t.group, 0));
        blob before = group_snapshot_of(t.group);
        t.books.failing = failing ? t.books.calls + failing : 0;
        stance_status status = call(&t);
        bool has_failed = failing && t.books.calls >= t.books.failing;
        if (has_failed) {
            assert_fails(status, MEMORY);
            ck_assert(same_bytes(group_snapshot_of(t.group), before) && stance_group_chart(t.group) == chart);
            status = call(&t);
        }
        assert_ok(status);
        if (!failing) {
            expected = group_snapshot_of(t.group);
            expected_reports = heard(t.group);
        } else {
            ck_assert(same_bytes(group_snapshot_of(t.group), expected) &&
                      strcmp(heard(t.group), expected_reports) == 0);
        }
        stance_group_destroy(t.group);
        ck_assert_uint_eq(t.books.bytes_held, 0);
        if (failing && !has_failed) {
            ck_assert_msg(failing > 1, "the call did not allocate");
            return;
        }
    }
}

START_TEST(loading_a_chart_survives_each_failure)
{
    blob table = table_of(busy_text());
    stance_chart *chart = NULL;
    ledger books = {0};
    stance_allocator allocator = ledger_allocator(&books);
    stance_chart_options options = {.size = sizeof options, .allocator = &allocator};
    for (size_t failing = 1; !chart; failing++) {
        stance_error error;
        books = (ledger){.failing = failing};
        chart = stance_chart_load(table.bytes, table.size, &options, &error);
        ck_assert(chart ? books.calls < failing : error.status == STANCE_ERROR_MEMORY && !books.bytes_held);
    }
    stance_chart_destroy(chart);
    ck_assert(books.failing > 1 && !books.bytes_held);
}
END_TEST

START_TEST(creating_a_group_survives_each_failure)
{
    const stance_chart *chart = chart_of(busy_text());
    trial t = {0};
    for (size_t failing = 1; !t.group; failing++) {
        t.books = (ledger){.failing = failing};
        t.group = tight_group(&t, chart);
        ck_assert(t.group ? t.books.calls < failing : !t.books.bytes_held);
    }
    stance_stats stats;
    ck_assert(!stance_group_stats(t.group, &stats, sizeof stats) && stats.bytes == t.books.bytes_held);
    stance_group_destroy(t.group);
    ck_assert(t.books.failing > 1 && !t.books.bytes_held);
}
END_TEST

static stance_status spawn(trial *t)
{
    return stance_spawn(t->group, NULL).group ? STANCE_OK : STANCE_ERROR_MEMORY;
}

static stance_status send_until_full(trial *t)
{
    blob before = group_snapshot_of(t->group);
    assert_ok(stance_send(t->instance, ID("pause"), NULL, 0));
    blob between = group_snapshot_of(t->group);
    stance_status status =
        stance_send(t->instance, ID("hit"), (stance_value[]){stance_int(1), stance_enum(ID("bow"))}, 2);
    if (status)
        ck_assert(same_bytes(group_snapshot_of(t->group), between) &&
                  !stance_group_restore(t->group, before.bytes, before.size, 0));
    return status;
}

static stance_status despawn(trial *t)
{
    return stance_despawn(t->instance);
}

static void ignore_text(const char *text, size_t length, void *context)
{
    (void)text, (void)length, (void)context;
}

static stance_status record(trial *t)
{
    static uint8_t fresh[4096];
    size_t size;
    assert_ok(stance_group_snapshot(t->group, fresh, sizeof fresh, &size, 0));
    stance_despawn(t->instance);
    stance_status status = stance_record(stance_spawn(t->group, NULL), ignore_text, NULL);
    if (status)
        assert_ok(stance_group_restore(t->group, fresh, size, 0));
    return status;
}

START_TEST(spawn_send_despawn_and_record_survive_each_failure)
{
    fail_each_allocation(busy_text(), (trial){0}, spawn);
    fail_each_allocation(busy_text(), (trial){0}, send_until_full);
    fail_each_allocation(
        "signal bye; clip a 1s { window w 0ms..1s }\n"
        "chart c { entry play a; exit { emit bye; emit bye; emit bye; emit bye; emit bye; emit bye } }",
        (trial){0}, despawn);
    fail_each_allocation("input x: int; chart c {}", (trial){0}, record);
}
END_TEST

static stance_status restore(trial *t)
{
    return stance_restore(t->instance, t->bytes.bytes, t->bytes.size, 0);
}

static stance_status restore_group(trial *t)
{
    return stance_group_restore(t->group, t->bytes.bytes, t->bytes.size, 0);
}

static stance_status load_save(trial *t)
{
    return stance_load_save(t->instance, t->bytes.bytes, t->bytes.size, 0);
}

static stance_status reload(trial *t)
{
    return stance_group_reload(t->group, t->other_chart);
}

static stance_instance with_much_mail(stance_instance it)
{
    for (int i = 0; i < 20; i++)
        assert_ok(stance_send(it, ID("pause"), NULL, 0));
    return it;
}

START_TEST(restoring_and_loading_survive_each_failure)
{
    stance_instance source = with_much_mail(started(busy_text()));
    for (int i = 0; i < 20; i++)
        stance_spawn(source.group, NULL);
    fail_each_allocation(busy_text(), (trial){.bytes = snapshot_of(source)}, restore);
    fail_each_allocation(busy_text(), (trial){.bytes = group_snapshot_of(source.group)}, restore_group);
    fail_each_allocation(busy_text(), (trial){.bytes = save_of(source)}, load_save);
}
END_TEST

START_TEST(moving_between_versions_survives_each_failure)
{
    const char *bare =
        "event pause; clip walk0 1s; blend walk by 0 { walk0 }; parallel chart hero { layer legs }";
    fail_each_allocation(busy_text(), (trial){.other_chart = chart_of(busy_text())}, reload);
    fail_each_allocation(busy_text(), (trial){.other_chart = chart_of(bare)}, reload);

    stance_instance heir = started(bare);
    blob plain = snapshot_of(heir), save = save_of(with_much_mail(started(busy_text())));
    fail_each_allocation(bare, (trial){.bytes = save}, load_save);
    assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
    ck_assert_uint_gt(snapshot_of(heir).size, plain.size);
    fail_each_allocation(bare, (trial){.bytes = snapshot_of(heir)}, restore);
    fail_each_allocation(bare, (trial){.bytes = group_snapshot_of(heir.group)}, restore_group);
}
END_TEST

// It fills the queue of reports, and that of raised events.
static const char *noisy_text(void)
{
    const char *raises = "";
    for (int i = 0; i < 40; i++)
        raises = text_of("%s raise echo(%d);", raises, i);
    return text_of(
        "event pause, echo(n: int); signal beat(n: int); var sum: int; clip a 10ms loop { marker m at 5ms }\n"
        "chart c { entry play a; on pause { %s }; on echo { sum += n; emit beat(n) } }",
        raises);
}

START_TEST(a_tick_that_runs_out_leaves_each_instance_whole_and_loses_no_report)
{
    enum { COUNT = 3, REPORTS_EACH = 51 };
    const stance_chart *chart = chart_of(noisy_text());
    stance_status status = STANCE_ERROR_MEMORY;
    size_t failing = 0;
    while (status) {
        trial t = {0};
        stance_group *group = tight_group(&t, chart);
        blob before[COUNT];
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            stance_send(stance_spawn(group, NULL), ID("pause"), NULL, 0);
            before[slot] = snapshot_of(stance_instance_at(group, slot));
        }
        t.books.failing = t.books.calls + ++failing;
        status = stance_tick(group, MS(100));
        ck_assert_int_eq(status, t.books.calls >= t.books.failing ? STANCE_ERROR_MEMORY : STANCE_OK);
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            stance_instance it = stance_instance_at(group, slot);
            if (stance_clock(it) == 0)
                ck_assert(same_bytes(snapshot_of(it), before[slot]) && !stance_tick_instance(it, MS(100)));
            ck_assert(stance_clock(it) == MS(100) && number_of(it, "sum") == 780);
        }
        static stance_report reports[COUNT * REPORTS_EACH + 1];
        ck_assert_uint_eq(stance_read_reports(group, reports, LENGTH_OF(reports), sizeof *reports),
                          COUNT * REPORTS_EACH);
        stance_group_destroy(group);
        ck_assert_uint_eq(t.books.bytes_held, 0);
    }
    ck_assert_uint_gt(failing, 3);
}
END_TEST

// Lets the next allocation fail, and ticks again whoever that left behind.
static void tick_despite_a_failure(trial *t, stance_time dt)
{
    stance_time start = stance_clock(stance_instance_at(t->group, 0));
    t->books.failing = t->books.calls + 1;
    stance_status status = stance_tick(t->group, dt);
    ck_assert(status == STANCE_OK || status == STANCE_ERROR_MEMORY);
    t->books.failing = 0;
    stance_instance it;
    for (uint32_t slot = 0; stance_alive(it = stance_instance_at(t->group, slot)); slot++)
        if (stance_clock(it) == start)
            assert_ok(stance_tick_instance(it, dt));
}

// The order of instances may differ, so the reports are added up.
static uint64_t sum_of_reports(stance_group *group)
{
    uint64_t sum = 0;
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
        sum += (report.id + report.kind + (uint64_t)report.time) * (report.instance.slot + 1);
    return sum;
}

// Nothing is read until the end, so the queue fills again and again, on the fast paths and after a reload.
START_TEST(a_crowd_whose_queue_keeps_running_out_hears_the_same)
{
    enum { COUNT = 30, FRAMES = 60 };
    const stance_chart *empty = chart_of("chart c {}");
    for (const char *const *path = files_matching("charts/*.chart"); *path; path++) {
        const stance_chart *chart = chart_in_file(*path);
        trial failing = {0}, steady = {0};
        failing.group = tight_group(&failing, chart);
        steady.group = tight_group(&steady, chart);
        for (uint32_t frame = 0; frame <= FRAMES; frame++) {
            for (uint32_t slot = 0; slot < COUNT; slot++) {
                stir(frame ? stance_instance_at(failing.group, slot) : stance_spawn(failing.group, NULL),
                     frame + slot);
                stir(frame ? stance_instance_at(steady.group, slot) : stance_spawn(steady.group, NULL),
                     frame + slot);
            }
            if (frame == FRAMES) {
                ck_assert_msg(sum_of_reports(failing.group) == sum_of_reports(steady.group), "%s", *path);
                ck_assert(!stance_group_reload(failing.group, empty) &&
                          !stance_group_reload(steady.group, empty));
            }
            tick_despite_a_failure(&failing, MS(30));
            assert_ok(stance_tick(steady.group, MS(30)));
        }
        ck_assert_msg(sum_of_reports(failing.group) == sum_of_reports(steady.group), "%s", *path);
        stance_group_destroy(failing.group);
        stance_group_destroy(steady.group);
        ck_assert_uint_eq(failing.books.bytes_held, 0);
    }
}
END_TEST

START_TEST(a_group_with_room_never_allocates_to_spawn_tick_snapshot_or_restore)
{
    enum { COUNT = 20 };
    static ledger books; // the group lasts until the process ends
    stance_allocator allocator = ledger_allocator(&books);
    stance_group *group = group_with(busy_text(), (stance_group_options){.capacity = COUNT,
                                                                         .report_room = 10 * COUNT,
                                                                         .event_room = 3 * COUNT,
                                                                         .allocator = &allocator});
    size_t calls = books.calls;
    for (int i = 0; i < COUNT; i++)
        stance_spawn(group, NULL);
    stance_instance it = stance_instance_at(group, 3);
    for (uint32_t frame = 0; frame < 200; frame += 10) {
        blob all = group_snapshot_of(group), own = snapshot_of(it), save = save_of(it);
        play_frames(group, frame, frame + 10);
        assert_ok(stance_despawn(stance_instance_at(group, 5)));
        assert_ok(stance_restore(it, own.bytes, own.size, 0));
        assert_ok(stance_load_save(it, save.bytes, save.size, 0));
        assert_ok(stance_group_restore(group, all.bytes, all.size, 0));
        play_frames(group, frame + 1, frame + 11);
    }
    ck_assert_uint_eq(books.calls, calls);
}
END_TEST

START_TEST(a_group_of_a_given_capacity_has_room_for_all_that_its_layers_start)
{
    enum { COUNT = 100, LAYERS = 3 };
    static ledger books; // the group lasts until the process ends
    stance_allocator allocator = ledger_allocator(&books);
    stance_group *group = group_with("clip idle 1s loop\n"
                                     "parallel chart c {\n"
                                     "  layer legs { state a { entry play idle } }\n"
                                     "  layer arms { state b { entry play idle } }\n"
                                     "  layer face { state d { entry play idle } }\n"
                                     "}\n",
                                     (stance_group_options){.capacity = COUNT, .allocator = &allocator});
    size_t calls = books.calls;
    for (int i = 0; i < COUNT; i++)
        stance_spawn(group, NULL);
    assert_ok(stance_tick(group, 0));
    ck_assert_uint_eq(books.calls, calls);
    const stance_report *reports;
    size_t count;
    assert_ok(stance_borrow_reports(group, &reports, &count, sizeof *reports));
    ck_assert_uint_eq(count, (size_t)LAYERS * COUNT);
}
END_TEST

SUITE("memory", loading_a_chart_survives_each_failure, creating_a_group_survives_each_failure,
      spawn_send_despawn_and_record_survive_each_failure, restoring_and_loading_survive_each_failure,
      moving_between_versions_survives_each_failure,
      a_tick_that_runs_out_leaves_each_instance_whole_and_loses_no_report,
      a_crowd_whose_queue_keeps_running_out_hears_the_same,
      a_group_with_room_never_allocates_to_spawn_tick_snapshot_or_restore,
      a_group_of_a_given_capacity_has_room_for_all_that_its_layers_start)
