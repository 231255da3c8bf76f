// The plain parts of the interface: statuses, time, ids, and what a chart tells of itself.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

static const char described[] = "fps 24\n"
                                "enum tool { axe, saw, awl }\n"
                                "input held: tool; predicate near; var count: int\n"
                                "input x: float; facing side by (x, 0) sectors 4\n"
                                "event use(with: tool, force: float) buffer 100ms; signal used\n"
                                "clip chop 500ms frames 5 { marker hit at 50%; window sharp 0ms..100ms }\n"
                                "clip rest 1s loop; blend any by near { rest, chop }\n"
                                "never count < 0\n"
                                "parallel chart worker {\n"
                                "  layer arms {\n"
                                "    state idle { on use -> \"v1.2\" }\n"
                                "    final \"v1.2\"\n"
                                "  }\n"
                                "}\n";

static stance_item item_named(const stance_chart *chart, uint32_t kind, const char *name)
{
    stance_item item;
    assert_ok(stance_chart_item(chart, kind, stance_chart_find(chart, kind, ID(name)), &item, sizeof item));
    ck_assert_uint_eq(item.id, ID(name));
    return item;
}

START_TEST(every_status_has_a_message_of_its_own)
{
    ck_assert_str_eq(stance_version(), STANCE_VERSION);
    ck_assert_str_eq(text_of("%d.%d.%d", STANCE_VERSION_MAJOR, STANCE_VERSION_MINOR, STANCE_VERSION_PATCH),
                     STANCE_VERSION);
    for (stance_status a = -1; a <= STANCE_ERROR_CHART; a++)
        for (stance_status b = -1; b < a; b++)
            ck_assert_str_ne(stance_status_message(a), stance_status_message(b));
    ck_assert_str_eq(stance_status_message(INT32_MAX), stance_status_message(-1));
}
END_TEST

START_TEST(frames_round_to_the_nearest_flick)
{
    ck_assert_int_eq(stance_frames(60, 60), STANCE_SECOND);
    ck_assert_int_eq(stance_frames(1, 144) * 144, STANCE_SECOND);
    ck_assert_int_eq(stance_frames(1, 11), 64145455);
    ck_assert_int_eq(stance_frames(INT32_MAX, 2), INT32_MAX * (STANCE_SECOND / 2));
    ck_assert_int_eq(stance_frames(0, 60), 0);
    ck_assert_int_eq(stance_frames(1, 0), -1);
    ck_assert_int_eq(stance_frames(-1, -60), -1);
}
END_TEST

START_TEST(seconds_snap_to_whole_frames_at_common_rates)
{
    const int32_t rates[] = {24, 25, 30, 48, 50, 60, 72, 90, 100, 120, 144, 240};
    for (size_t i = 0; i < LENGTH_OF(rates); i++)
        for (int32_t count = 1; count <= 3; count++)
            ck_assert_int_eq(stance_seconds((float)count / (float)rates[i]), stance_frames(count, rates[i]));
    ck_assert_int_eq(stance_seconds(0.016), MS(16));
    ck_assert_int_eq(stance_seconds(0.01667), 11762352);
    ck_assert_int_eq(stance_seconds(3600), HOUR);
    ck_assert(stance_to_seconds(MS(1500)) == 1.5);
}
END_TEST

START_TEST(seconds_that_are_no_length_of_time_are_refused_by_a_tick)
{
    stance_group *group = group_of("chart c {}");
    ck_assert_int_eq(stance_seconds(NAN), -1);
    ck_assert_int_eq(stance_seconds(-0.0), 0);
    assert_fails(stance_tick(group, stance_seconds(-1e-30)), ARGUMENT);
    assert_fails(stance_tick(group, stance_seconds(-INFINITY)), ARGUMENT);
    assert_fails(stance_tick(group, stance_seconds(INFINITY)), LIMIT);
}
END_TEST

START_TEST(an_id_is_never_zero_and_fits_a_double)
{
    const char *const names[] = {"", "a", "A", "legs.run", "\xC3\xA9"};
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        ck_assert(ID(names[i]) > 0 && ID(names[i]) < UINT64_C(1) << 53);
        ck_assert(i == 0 || ID(names[i]) != ID(names[i - 1]));
    }
    ck_assert_uint_eq(ID(NULL), 0);
}
END_TEST

START_TEST(a_chart_counts_each_kind_of_item)
{
    const stance_chart *chart = chart_of(described);
    const uint32_t counts[] = {4, 5, 1, 1, 2, 3, 1, 1, 1, 3, 2, 1, 1, 0};
    stance_item item;
    for (uint32_t kind = 0; kind < LENGTH_OF(counts); kind++) {
        ck_assert_uint_eq(stance_chart_count(chart, kind), counts[kind]);
        for (uint32_t i = 0; i < counts[kind]; i++) {
            assert_ok(stance_chart_item(chart, kind, i, &item, sizeof item));
            ck_assert(item.index == i && item.name && item.file);
            ck_assert(kind > STANCE_ITEM_ENUM || stance_chart_find(chart, kind, item.id) == i);
        }
        assert_fails(stance_chart_item(chart, kind, counts[kind], &item, sizeof item), NAME);
        ck_assert_uint_eq(stance_chart_find(chart, kind, ID("nothing")), STANCE_NO_INDEX);
        ck_assert_uint_eq(stance_chart_find(chart, kind, 0), STANCE_NO_INDEX);
    }
    ck_assert_uint_eq(stance_chart_fps(chart), 24);
}
END_TEST

START_TEST(items_describe_values_events_and_motions)
{
    const stance_chart *chart = chart_of(described);
    stance_item held = item_named(chart, STANCE_ITEM_VALUE, "held"), part;
    ck_assert(held.flags == STANCE_IS_INPUT && held.type == STANCE_ENUM && held.count == 3);
    assert_ok(stance_chart_item(chart, STANCE_ITEM_MEMBER, held.first + 1, &part, sizeof part));
    ck_assert(part.id == ID("saw") && item_named(chart, STANCE_ITEM_ENUM, "tool").first == held.first);
    ck_assert_uint_eq(item_named(chart, STANCE_ITEM_VALUE, "near").flags, STANCE_IS_PREDICATE);
    ck_assert_uint_eq(item_named(chart, STANCE_ITEM_VALUE, "count").flags, STANCE_IS_VAR);
    stance_item side = item_named(chart, STANCE_ITEM_VALUE, "side");
    ck_assert(side.flags == STANCE_IS_FACING && side.type == STANCE_INT && side.count == 4);

    stance_item use = item_named(chart, STANCE_ITEM_EVENT, "use");
    ck_assert(use.flags == STANCE_IS_BUFFERED && use.length == MS(100) && use.count == 2);
    assert_ok(stance_chart_item(chart, STANCE_ITEM_PARAMETER, use.first + 1, &part, sizeof part));
    ck_assert(strcmp(part.name, "force") == 0 && part.type == STANCE_FLOAT);

    stance_item chop = item_named(chart, STANCE_ITEM_MOTION, "chop");
    ck_assert(chop.flags == 0 && chop.length == MS(500) && chop.count == 5 && chop.parent == STANCE_NO_INDEX);
    ck_assert_uint_eq(item_named(chart, STANCE_ITEM_MOTION, "rest").flags, STANCE_IS_LOOP);
    ck_assert_uint_eq(item_named(chart, STANCE_ITEM_MOTION, "any").flags, STANCE_IS_BLEND);
    ck_assert_uint_eq(item_named(chart, STANCE_ITEM_LAYER, "base").index, 0);
}
END_TEST

START_TEST(items_describe_states_transitions_and_claims)
{
    const stance_chart *chart = chart_of(described);
    stance_item root = item_named(chart, STANCE_ITEM_STATE, ""), item;
    ck_assert(root.flags == STANCE_IS_PARALLEL && root.parent == STANCE_NO_INDEX && root.line == 9);
    ck_assert_str_eq(root.name, "worker");
    item = item_named(chart, STANCE_ITEM_STATE, "arms.\"v1.2\"");
    ck_assert(item.flags == (STANCE_IS_LEAF | STANCE_IS_FINAL) && item.parent == 1 && item.line == 12);
    assert_ok(stance_chart_item(chart, STANCE_ITEM_TRANSITION, 0, &item, sizeof item));
    ck_assert(item.id == 0 && item.parent == 2 && item.line == 11);
    assert_ok(stance_chart_item(chart, STANCE_ITEM_NEVER, 0, &item, sizeof item));
    ck_assert(item.line == 8 && strstr(item.name, "count < 0"));
}
END_TEST

START_TEST(a_path_is_written_like_snprintf)
{
    const stance_chart *chart = chart_of(described);
    const char whole[] = "arms.\"v1.2\"";
    for (size_t size = 1; size <= sizeof whole; size++) {
        char text[sizeof whole + 1];
        memset(text, '#', sizeof text);
        ck_assert_uint_eq(stance_chart_path(chart, 3, text, size), strlen(whole));
        ck_assert(strncmp(text, whole, size - 1) == 0 && text[size - 1] == '\0' && text[size] == '#');
    }
    char text[4] = "###";
    ck_assert_uint_eq(stance_chart_path(chart, 3, NULL, 0), strlen(whole));
    ck_assert(stance_chart_path(chart, 4, text, sizeof text) == 0 && !*text);
    ck_assert_uint_eq(stance_chart_path(chart, 0, text, sizeof text), 0);
}
END_TEST

START_TEST(null_in_place_of_a_chart_or_a_group_is_harmless)
{
    stance_item item;
    stance_stats stats;
    stance_report report;
    size_t size;
    stance_chart_destroy(NULL);
    assert_ok(stance_group_destroy(NULL));
    ck_assert(!stance_chart_fps(NULL) && !stance_chart_count(NULL, 0) &&
              !stance_chart_path(NULL, 0, NULL, 0));
    ck_assert_uint_eq(stance_chart_find(NULL, STANCE_ITEM_STATE, ID("")), STANCE_NO_INDEX);
    ck_assert_int_ne(stance_chart_item(NULL, 0, 0, &item, sizeof item), STANCE_OK);
    assert_fails(stance_chart_item(chart_of(described), 0, 0, NULL, sizeof item), ARGUMENT);
    ck_assert(!stance_group_create(NULL, NULL, NULL) && !stance_group_chart(NULL));
    ck_assert(!stance_spawn(NULL, NULL).group && !stance_instance_at(NULL, 0).group);
    ck_assert_uint_eq(stance_read_reports(NULL, &report, 1, sizeof report), 0);
    assert_fails(stance_tick(NULL, 0), ARGUMENT);
    assert_fails(stance_bind_predicate(NULL, "near", NULL, NULL), ARGUMENT);
    assert_fails(stance_group_stats(NULL, &stats, sizeof stats), ARGUMENT);
    assert_fails(stance_set_bool_column(NULL, ID("near"), 0, NULL, 0, 0), ARGUMENT);
    assert_fails(stance_group_snapshot(NULL, NULL, 0, &size, 0), ARGUMENT);
    assert_fails(stance_group_restore(NULL, "", 0, 0), ARGUMENT);
    assert_fails(stance_group_reload(NULL, chart_of(described)), ARGUMENT);
    assert_fails(stance_group_reload(group_of(described), NULL), ARGUMENT);
}
END_TEST

START_TEST(options_of_an_older_size_take_defaults_for_the_rest)
{
    stance_group_options options;
    memset(&options, 0xff, sizeof options);
    options.size = offsetof(stance_group_options, reports);
    options.flags = 0;
    options.capacity = 100;
    stance_group *group =
        stance_group_create(chart_of("clip a 1s; chart c { entry play a }"), &options, NULL);
    ck_assert_str_eq(after_ms(stance_spawn(group, NULL), 0), "play base a");
    stance_group_destroy(group);
}
END_TEST

START_TEST(options_of_a_newer_size_are_refused_only_if_they_ask_for_something)
{
    struct {
        stance_group_options known;
        uint64_t newer;
    } options = {{.size = sizeof options}, 0};
    const stance_chart *chart = chart_of(described);
    stance_group *group = stance_group_create(chart, &options.known, NULL);
    ck_assert_ptr_eq(stance_group_chart(group), chart);
    stance_group_destroy(group);
    options.newer = 1;
    ck_assert_ptr_null(stance_group_create(chart, &options.known, NULL));
}
END_TEST

START_TEST(malformed_options_are_refused)
{
    const stance_allocator hollow = {0};
    const uint32_t size = sizeof(stance_group_options);
    const stance_group_options for_groups[] = {{.capacity = 1},
                                               {.size = size, .flags = 1 << 30},
                                               {.size = size, .capacity = UINT32_MAX},
                                               {.size = size, .allocator = &hollow}};
    const char *const causes[] = {"`size`", "flag", "capacity", "allocator"};
    stance_error error;
    for (size_t i = 0; i < LENGTH_OF(for_groups); i++) {
        ck_assert_ptr_null(stance_group_create(chart_of(described), &for_groups[i], &error));
        assert_fails(error.status, ARGUMENT);
        ck_assert_ptr_nonnull(strstr(error.message, causes[i]));
    }

    const stance_chart_options for_charts[] = {
        {0}, {sizeof *for_charts, 1, NULL}, {sizeof *for_charts, 0, &hollow}};
    blob table = table_of(described);
    for (size_t i = 0; i < LENGTH_OF(for_charts); i++) {
        ck_assert_ptr_null(stance_chart_load(table.bytes, table.size, &for_charts[i], &error));
        assert_fails(error.status, ARGUMENT);
    }
    ck_assert_ptr_null(stance_chart_load(NULL, table.size, NULL, &error));
    assert_fails(error.status, ARGUMENT);
}
END_TEST

// Each writes two elements of `size` bytes, or one if it has no array.
static void write_outputs(int which, void *elements, size_t size)
{
    stance_instance instance = instance_of(busy_text());
    stance_set_int(instance, ID("level"), 9);
    stance_send(instance, ID("hit"), (stance_value[]){stance_int(1), stance_enum(ID("bow"))}, 2);
    assert_ok(stance_tick(instance.group, MS(10)));
    stance_send(instance, ID("pause"), NULL, 0);
    assert_ok(stance_tick(instance.group, MS(10)));
    if (which == 0)
        ck_assert_uint_eq(stance_read_reports(instance.group, elements, 2, size), 2);
    else if (which == 1)
        ck_assert_uint_ge(stance_pose(instance, elements, 2, size), 2);
    else if (which == 2)
        ck_assert_uint_ge(stance_active_states(instance, elements, 2, size), 2);
    else if (which == 3)
        ck_assert_uint_ge(stance_timers(instance, elements, 2, size), 2);
    else
        assert_ok(stance_group_stats(instance.group, elements, size));
}

START_TEST(outputs_are_cut_to_an_older_size_and_padded_with_zeroes_to_a_newer_one)
{
    enum { OLDER = 2, NEWER = 40, STATS = 4 }; // in words
    for (int which = 0; which <= STATS; which++) {
        uint64_t older[2 * OLDER + 1], newer[2 * NEWER + 1];
        memset(older, 0xff, sizeof older);
        memset(newer, 0xff, sizeof newer);
        write_outputs(which, older, OLDER * sizeof *older);
        write_outputs(which, newer, NEWER * sizeof *newer);
        size_t count = which == STATS ? 1 : 2;
        for (size_t i = 0; i < count; i++) {
            ck_assert_mem_eq(&older[i * OLDER], &newer[i * NEWER], OLDER * sizeof *older);
            ck_assert_uint_eq(newer[(i + 1) * NEWER - 1], 0);
        }
        ck_assert(older[count * OLDER] == UINT64_MAX && newer[count * NEWER] == UINT64_MAX);
    }
}
END_TEST

START_TEST(default_options_are_set_at_any_size_and_act_like_none)
{
    blob table = table_of("clip a 1s; chart c { entry play a }");
    struct {
        stance_group_options known;
        uint64_t later[2];
    } of_group;
    const size_t sizes[] = {offsetof(stance_group_options, allocator), sizeof of_group.known,
                            sizeof of_group - sizeof *of_group.later};
    stance_chart_options of_chart;
    memset(&of_chart, 0xAB, sizeof of_chart);
    stance_chart_options_init(&of_chart, sizeof of_chart);
    ck_assert(of_chart.size == sizeof of_chart && !of_chart.flags && !of_chart.allocator);
    stance_chart *chart = stance_chart_load(table.bytes, table.size, &of_chart, NULL);
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        memset(&of_group, 0xAB, sizeof of_group);
        stance_group_options_init(&of_group.known, sizes[i]);
        ck_assert(of_group.known.size == sizes[i] && ((uint8_t *)&of_group)[sizes[i]] == 0xAB);
        stance_group *group = stance_group_create(chart, &of_group.known, NULL);
        ck_assert_str_eq(after_ms(stance_spawn(group, NULL), 1000), "play base a, finish base a");
        stance_group_destroy(group);
    }
    stance_chart_destroy(chart);
    stance_chart_options_init(NULL, sizeof of_chart);
    stance_group_options_init(NULL, sizeof of_group.known);
}
END_TEST

SUITE("chart", every_status_has_a_message_of_its_own, frames_round_to_the_nearest_flick,
      seconds_snap_to_whole_frames_at_common_rates, seconds_that_are_no_length_of_time_are_refused_by_a_tick,
      an_id_is_never_zero_and_fits_a_double, a_chart_counts_each_kind_of_item,
      items_describe_values_events_and_motions, items_describe_states_transitions_and_claims,
      a_path_is_written_like_snprintf, null_in_place_of_a_chart_or_a_group_is_harmless,
      options_of_an_older_size_take_defaults_for_the_rest,
      options_of_a_newer_size_are_refused_only_if_they_ask_for_something, malformed_options_are_refused,
      outputs_are_cut_to_an_older_size_and_padded_with_zeroes_to_a_newer_one,
      default_options_are_set_at_any_size_and_act_like_none)
