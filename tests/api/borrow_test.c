// The queue of reports, lent as one array.
#include "support/embedding.h"
#include "support/ledger.h"
#include "support/suite.h"

#include <string.h>

enum { CROWD = 5 };

static const char greeter[] = "signal hello(n: int); var count: int\n"
                              "chart c { every 10ms { count += 1; emit hello(count) } }";

static stance_group *crowd_of(const stance_chart *chart)
{
    stance_group *group = group_with("chart c {}", (stance_group_options){.reports = EVERY_REPORT});
    assert_ok(stance_group_reload(group, chart));
    for (int i = 0; i < CROWD; i++)
        ck_assert(stance_alive(stance_spawn(group, NULL)));
    return group;
}

static void stir_and_tick(stance_group *group, uint32_t frame)
{
    for (uint32_t slot = 0; slot < CROWD; slot++)
        stir(stance_instance_at(group, slot), frame + 1000 * slot);
    assert_ok(stance_tick(group, MS(33)));
}

// `lent` is of another group, and has `size` bytes.
static void assert_same_report(const uint8_t *lent, size_t size, const stance_report *read)
{
    stance_report seen = *read;
    memcpy(&seen, lent, size < sizeof seen ? size : sizeof seen);
    for (uint32_t i = 0; i < read->argument_count; i++)
        ck_assert_mem_eq(&seen.arguments[i], &read->arguments[i], sizeof *seen.arguments);
    seen.instance.group = read->instance.group;
    seen.arguments = read->arguments;
    ck_assert_mem_eq(&seen, read, sizeof seen);
    for (size_t i = sizeof seen; i < size; i++)
        ck_assert_uint_eq(lent[i], 0);
}

START_TEST(borrowed_reports_of_any_size_are_those_that_reading_gives)
{
    const size_t sizes[] = {sizeof(stance_report), offsetof(stance_report, handle),
                            sizeof(stance_report) + 40};
    const stance_chart *chart = chart_of(busy_text());
    stance_group *lender = crowd_of(chart), *reader = crowd_of(chart);
    size_t total = 0;
    for (uint32_t frame = 0; frame < 90; frame++) {
        stir_and_tick(lender, frame);
        stir_and_tick(reader, frame);
        const stance_report *lent;
        size_t count, size = sizes[frame % LENGTH_OF(sizes)], i = 0;
        assert_ok(stance_borrow_reports(lender, &lent, &count, size));
        for (stance_report read; stance_read_reports(reader, &read, 1, sizeof read); i++) {
            ck_assert_uint_lt(i, count);
            assert_same_report((const uint8_t *)lent + i * size, size, &read);
        }
        ck_assert(i == count && !*heard(lender));
        total += count;
    }
    ck_assert_uint_gt(total, 1000);
}
END_TEST

START_TEST(a_report_that_is_read_at_the_size_of_version_1_0_writes_no_later_field)
{
    stance_instance it = instance_of(greeter);
    assert_ok(stance_tick(it.group, MS(20)));
    const size_t size = offsetof(stance_report, handle);
    stance_report reports[2], second;
    memset(reports, 0xAB, sizeof reports);
    ck_assert_uint_eq(stance_read_reports(it.group, reports, 2, size), 2);
    memcpy(&second, (uint8_t *)reports + size, size);
    ck_assert(second.time == MS(20) && second.arguments->as.integer == 2);
    ck_assert_uint_eq(((uint8_t *)reports)[2 * size], 0xAB);
}
END_TEST

START_TEST(borrowing_takes_what_is_unread_of_all_earlier_ticks)
{
    stance_instance it = instance_of(greeter);
    assert_ok(stance_tick(it.group, MS(20)));
    ck_assert_uint_eq(stance_read_reports(it.group, &(stance_report){0}, 1, sizeof(stance_report)), 1);
    assert_ok(stance_tick(it.group, MS(5000)));
    const stance_report *lent;
    size_t count;
    assert_ok(stance_borrow_reports(it.group, &lent, &count, sizeof *lent));
    ck_assert_uint_eq(count, 501);
    for (size_t i = 0; i < count; i++)
        ck_assert_uint_eq((size_t)lent[i].arguments->as.integer, i + 2);
    assert_ok(stance_borrow_reports(it.group, &lent, &count, sizeof *lent));
    ck_assert_uint_eq(count, 0);
}
END_TEST

START_TEST(the_array_holds_while_the_game_spawns_sends_saves_and_restores)
{
    stance_instance it = instance_of("event e; signal hello(n: int); chart c { entry emit hello(5) }");
    assert_ok(stance_tick(it.group, 0));
    const stance_report *lent;
    size_t count;
    assert_ok(stance_borrow_reports(it.group, &lent, &count, sizeof *lent));
    blob snapshot = group_snapshot_of(it.group), save = save_of(it);
    for (int i = 0; i < 300; i++)
        assert_ok(stance_send(stance_spawn(it.group, NULL), ID("e"), NULL, 0));
    assert_ok(stance_load_save(it, save.bytes, save.size, 0));
    assert_ok(stance_group_restore(it.group, snapshot.bytes, snapshot.size, 0));
    ck_assert(count == 1 && strcmp(lent->name, "hello") == 0 && lent->arguments->as.integer == 5);
}
END_TEST

START_TEST(reports_stay_in_the_queue_if_there_is_no_memory_to_lend_them)
{
    ledger books = {0};
    stance_allocator allocator = ledger_allocator(&books);
    stance_group_options options = {.size = sizeof options, .allocator = &allocator};
    stance_group *group = stance_group_create(chart_of(greeter), &options, NULL);
    stance_spawn(group, NULL);
    assert_ok(stance_tick(group, MS(30)));
    const stance_report *lent;
    size_t count;
    books.failing = books.calls + 1;
    assert_fails(stance_borrow_reports(group, &lent, &count, sizeof *lent), MEMORY);
    assert_ok(stance_borrow_reports(group, &lent, &count, sizeof *lent));
    ck_assert_uint_eq(count, 3);

    // From then on it allocates only if the queue does.
    size_t calls = books.calls;
    for (int milliseconds = 0; milliseconds <= 30; milliseconds++) {
        assert_ok(stance_tick(group, MS(milliseconds)));
        assert_ok(stance_borrow_reports(group, &lent, &count, sizeof *lent));
    }
    ck_assert_uint_eq(books.calls, calls);
    assert_ok(stance_group_destroy(group));
    ck_assert_uint_eq(books.bytes_held, 0);
}
END_TEST

START_TEST(wrong_arguments_take_no_report)
{
    stance_instance it = instance_of(greeter);
    assert_ok(stance_tick(it.group, MS(10)));
    const stance_report *lent;
    size_t count;
    assert_fails(stance_borrow_reports(NULL, &lent, &count, sizeof *lent), ARGUMENT);
    assert_fails(stance_borrow_reports(it.group, NULL, &count, sizeof *lent), ARGUMENT);
    assert_fails(stance_borrow_reports(it.group, &lent, NULL, sizeof *lent), ARGUMENT);
    assert_fails(stance_borrow_reports(it.group, &lent, &count, 0), ARGUMENT);
    assert_fails(stance_borrow_reports(it.group, &lent, &count, SIZE_MAX), ARGUMENT);
    ck_assert_str_eq(heard(it.group), "emit hello");
}
END_TEST

SUITE("borrowed reports", borrowed_reports_of_any_size_are_those_that_reading_gives,
      a_report_that_is_read_at_the_size_of_version_1_0_writes_no_later_field,
      borrowing_takes_what_is_unread_of_all_earlier_ticks,
      the_array_holds_while_the_game_spawns_sends_saves_and_restores,
      reports_stay_in_the_queue_if_there_is_no_memory_to_lend_them, wrong_arguments_take_no_report)
