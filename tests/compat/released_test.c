// The numbers that Stance 1.0 released: struct layouts, constants and ids. Lines are added here, never
// changed.
#include <stance/compiler.h>
#include <stance/rig.h>

#include "support/files.h"
#include "support/suite.h"
#include "table/opcodes.h"
#include "table/table.h"

#include <stdlib.h>

typedef struct promise {
    const char *what;
    bool is_kept;
} promise;

// clang-format off
#define IS(constant, number) {#constant, (constant) == (number)}
#define FIXED(type, size) {#type, sizeof(type) == (size)}
#define GROWS(type, size) {#type, sizeof(type) >= (size)}
#define FIELD(type, field, offset, size) \
    {#type "." #field, offsetof(type, field) == (offset) && sizeof(((type *)0)->field) == (size)}

// With 64-bit pointers.
static const promise layouts[] = {
    FIXED(stance_value, 16), FIELD(stance_value, type, 0, 4), FIELD(stance_value, as, 8, 8),
    FIXED(stance_allocator, 24), FIELD(stance_allocator, allocate, 0, 8),
    FIELD(stance_allocator, release, 8, 8), FIELD(stance_allocator, context, 16, 8),
    GROWS(stance_chart_options, 16), FIELD(stance_chart_options, size, 0, 4),
    FIELD(stance_chart_options, flags, 4, 4), FIELD(stance_chart_options, allocator, 8, 8),
    FIXED(stance_error, 16), FIELD(stance_error, status, 0, 4), FIELD(stance_error, message, 8, 8),
    GROWS(stance_item, 64), FIELD(stance_item, id, 0, 8), FIELD(stance_item, length, 8, 8),
    FIELD(stance_item, name, 16, 8), FIELD(stance_item, file, 24, 8), FIELD(stance_item, line, 32, 4),
    FIELD(stance_item, index, 36, 4), FIELD(stance_item, flags, 40, 4), FIELD(stance_item, parent, 44, 4),
    FIELD(stance_item, type, 48, 4), FIELD(stance_item, first, 52, 4), FIELD(stance_item, count, 56, 4),
    FIXED(stance_instance, 16), FIELD(stance_instance, group, 0, 8), FIELD(stance_instance, slot, 8, 4),
    FIELD(stance_instance, generation, 12, 4),
    GROWS(stance_report, 144), FIELD(stance_report, time, 0, 8), FIELD(stance_report, id, 8, 8),
    FIELD(stance_report, layer, 16, 8), FIELD(stance_report, previous, 24, 8),
    FIELD(stance_report, fade, 32, 8), FIELD(stance_report, start, 40, 8), FIELD(stance_report, rate, 48, 8),
    FIELD(stance_report, instance, 56, 16), FIELD(stance_report, user, 72, 8),
    FIELD(stance_report, name, 80, 8), FIELD(stance_report, layer_name, 88, 8),
    FIELD(stance_report, file, 96, 8), FIELD(stance_report, arguments, 104, 8),
    FIELD(stance_report, argument_count, 112, 4), FIELD(stance_report, kind, 116, 4),
    FIELD(stance_report, index, 120, 4), FIELD(stance_report, layer_index, 124, 4),
    FIELD(stance_report, line, 128, 4), FIELD(stance_report, status, 132, 4),
    FIELD(stance_report, loop, 136, 4),
    GROWS(stance_group_options, 120), FIELD(stance_group_options, size, 0, 4),
    FIELD(stance_group_options, flags, 4, 4), FIELD(stance_group_options, capacity, 8, 4),
    FIELD(stance_group_options, reports, 12, 4), FIELD(stance_group_options, report_room, 16, 4),
    FIELD(stance_group_options, event_room, 20, 4), FIELD(stance_group_options, allocator, 24, 8),
    FIELD(stance_group_options, context, 32, 8), FIELD(stance_group_options, on_report, 40, 8),
    FIELD(stance_group_options, on_play, 48, 8), FIELD(stance_group_options, on_stop, 56, 8),
    FIELD(stance_group_options, on_emit, 64, 8), FIELD(stance_group_options, on_marker, 72, 8),
    FIELD(stance_group_options, on_window, 80, 8), FIELD(stance_group_options, on_finish, 88, 8),
    FIELD(stance_group_options, on_done, 96, 8), FIELD(stance_group_options, on_error, 104, 8),
    FIELD(stance_group_options, on_trace, 112, 8),
    GROWS(stance_stats, 40), FIELD(stance_stats, wakes, 0, 8), FIELD(stance_stats, guard_searches, 8, 8),
    FIELD(stance_stats, bytes, 16, 8), FIELD(stance_stats, instance_bytes, 24, 4),
    FIELD(stance_stats, instances, 28, 4), FIELD(stance_stats, slots, 32, 4),
    FIELD(stance_stats, capacity, 36, 4),
    GROWS(stance_sample, 80), FIELD(stance_sample, layer, 0, 8), FIELD(stance_sample, clip, 8, 8),
    FIELD(stance_sample, time, 16, 8), FIELD(stance_sample, phase, 24, 8), FIELD(stance_sample, rate, 32, 8),
    FIELD(stance_sample, weight, 40, 8), FIELD(stance_sample, layer_name, 48, 8),
    FIELD(stance_sample, clip_name, 56, 8), FIELD(stance_sample, layer_index, 64, 4),
    FIELD(stance_sample, clip_index, 68, 4), FIELD(stance_sample, frame, 72, 4),
    FIELD(stance_sample, cycles, 76, 4),
    GROWS(stance_timer, 32), FIELD(stance_timer, left, 0, 8), FIELD(stance_timer, state, 8, 8),
    FIELD(stance_timer, state_index, 16, 4), FIELD(stance_timer, transition_index, 20, 4),
    FIELD(stance_timer, line, 24, 4), FIELD(stance_timer, repeats, 28, 4),
    GROWS(stance_compile_options, 40), FIELD(stance_compile_options, size, 0, 4),
    FIELD(stance_compile_options, flags, 4, 4), FIELD(stance_compile_options, allocator, 8, 8),
    FIELD(stance_compile_options, name, 16, 8), FIELD(stance_compile_options, read, 24, 8),
    FIELD(stance_compile_options, context, 32, 8),
    GROWS(stance_diagnostic, 56), FIELD(stance_diagnostic, file, 0, 8), FIELD(stance_diagnostic, code, 8, 8),
    FIELD(stance_diagnostic, message, 16, 8), FIELD(stance_diagnostic, help, 24, 8),
    FIELD(stance_diagnostic, severity, 32, 4), FIELD(stance_diagnostic, line, 36, 4),
    FIELD(stance_diagnostic, column, 40, 4), FIELD(stance_diagnostic, end_line, 44, 4),
    FIELD(stance_diagnostic, end_column, 48, 4),
    FIXED(stance_rig_vector, 8), FIELD(stance_rig_vector, x, 0, 4), FIELD(stance_rig_vector, y, 4, 4),
    FIXED(stance_rig_mixer, 24), FIELD(stance_rig_mixer, sums, 0, 24),
    FIXED(stance_rig_limb, 24), FIELD(stance_rig_limb, joint, 0, 8), FIELD(stance_rig_limb, tip, 8, 8),
    FIELD(stance_rig_limb, upper_degrees, 16, 4), FIELD(stance_rig_limb, lower_degrees, 20, 4),
    FIXED(stance_rig_wall, 16), FIELD(stance_rig_wall, start, 0, 8), FIELD(stance_rig_wall, end, 8, 8),
    FIXED(stance_rig_contact, 24), FIELD(stance_rig_contact, point, 0, 8),
    FIELD(stance_rig_contact, normal, 8, 8), FIELD(stance_rig_contact, distance, 16, 4),
    FIELD(stance_rig_contact, wall, 20, 4),
    FIXED(stance_rig_gait, 24), FIELD(stance_rig_gait, rest, 0, 8), FIELD(stance_rig_gait, radii, 8, 8),
    FIELD(stance_rig_gait, lift, 16, 4), FIELD(stance_rig_gait, full_speed, 20, 4),
};

static const promise constants[] = {
    IS(STANCE_OK, 0), IS(STANCE_ERROR_MEMORY, 1), IS(STANCE_ERROR_ARGUMENT, 2), IS(STANCE_ERROR_STALE, 3),
    IS(STANCE_ERROR_NAME, 4), IS(STANCE_ERROR_TYPE, 5), IS(STANCE_ERROR_BUSY, 6), IS(STANCE_ERROR_LIMIT, 7),
    IS(STANCE_ERROR_BUFFER, 8), IS(STANCE_ERROR_DAMAGED, 9), IS(STANCE_ERROR_VERSION, 10),
    IS(STANCE_ERROR_FOREIGN, 11), IS(STANCE_ERROR_LOOP, 12), IS(STANCE_ERROR_NEVER, 13),
    IS(STANCE_ERROR_CHART, 14), IS(STANCE_BOOL, 0), IS(STANCE_INT, 1), IS(STANCE_FLOAT, 2),
    IS(STANCE_DURATION, 3), IS(STANCE_ENUM, 4), IS(STANCE_ITEM_STATE, 0), IS(STANCE_ITEM_VALUE, 1),
    IS(STANCE_ITEM_EVENT, 2), IS(STANCE_ITEM_SIGNAL, 3), IS(STANCE_ITEM_LAYER, 4), IS(STANCE_ITEM_MOTION, 5),
    IS(STANCE_ITEM_MARKER, 6), IS(STANCE_ITEM_WINDOW, 7), IS(STANCE_ITEM_ENUM, 8), IS(STANCE_ITEM_MEMBER, 9),
    IS(STANCE_ITEM_PARAMETER, 10), IS(STANCE_ITEM_TRANSITION, 11), IS(STANCE_ITEM_NEVER, 12),
    IS(STANCE_IS_LEAF, 1), IS(STANCE_IS_PARALLEL, 2), IS(STANCE_IS_FINAL, 4), IS(STANCE_IS_INPUT, 8),
    IS(STANCE_IS_PREDICATE, 16), IS(STANCE_IS_VAR, 32), IS(STANCE_IS_FACING, 64), IS(STANCE_IS_LOOP, 128),
    IS(STANCE_IS_BLEND, 0x100), IS(STANCE_IS_BUFFERED, 0x200), IS(STANCE_REPORT_PLAY, 0),
    IS(STANCE_REPORT_STOP, 1), IS(STANCE_REPORT_EMIT, 2), IS(STANCE_REPORT_MARKER, 3),
    IS(STANCE_REPORT_OPEN, 4), IS(STANCE_REPORT_CLOSE, 5), IS(STANCE_REPORT_FINISH, 6),
    IS(STANCE_REPORT_DONE, 7), IS(STANCE_REPORT_ERROR, 8), IS(STANCE_REPORT_ENTER, 9),
    IS(STANCE_REPORT_EXIT, 10), IS(STANCE_REPORT_TRANSITION, 11), IS(STANCE_REPORT_RATE, 12),
    IS(STANCE_REPORT_DESPAWN, 13), IS(STANCE_GROUP_CHECK_NEVER, 1), IS(STANCE_GROUP_NO_SLEEP, 2),
    IS(STANCE_GROUP_NO_SIMD, 4), IS(STANCE_GROUP_NO_AVX2, 8), IS(STANCE_SNAPSHOT_TRUSTED, 1),
    IS(STANCE_SAVE_ANY_CHART, 1), IS(STANCE_COMPILE_STRIP, 1), IS(STANCE_COMPILE_COLOR, 2),
    IS(STANCE_SEVERITY_ERROR, 0), IS(STANCE_SEVERITY_WARNING, 1), IS(STANCE_RIG_BEND_NEGATIVE, -1),
    IS(STANCE_RIG_BEND_POSITIVE, 1), IS(STANCE_SECOND, 705600000), IS(STANCE_MILLISECOND, 705600),
    IS(STANCE_NO_INDEX, 0xFFFFFFFF), IS(STANCE_REPORTS_DEFAULT, 0x1FF), IS(STANCE_REPORTS_TRACE, 0xE00),
    IS(STANCE_REPORTS_NONE, 0x80000000),
};
// clang-format on

static void assert_kept(const promise *promises, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(promises[i].is_kept, "%s has changed", promises[i].what);
}

START_TEST(structs_and_constants_are_as_released)
{
    assert_kept(constants, sizeof constants / sizeof *constants);
    if (sizeof(void *) == sizeof(uint64_t))
        assert_kept(layouts, sizeof layouts / sizeof *layouts);
}
END_TEST

START_TEST(ids_are_as_released)
{
    ck_assert_uint_eq(stance_id_of(""), UINT64_C(0x10AE1C4A9AB966));
    ck_assert_uint_eq(stance_id_of("idle"), UINT64_C(0x12AD196FF61835));
    ck_assert_uint_eq(stance_id_of("legs.run"), UINT64_C(0x07C9C94D408FA5));
    ck_assert_uint_eq(stance_id_of("\xC3\xA9"), UINT64_C(0x0933C14DD89FB4));
}
END_TEST

static void *allocate_zeroed(void *context, size_t size)
{
    (void)context;
    return keep_until_exit(calloc(size, 1));
}

// Otherwise its trace would not show that they are all still read alike.
START_TEST(the_stored_table_has_every_section_opcode_and_action_of_version_1)
{
    size_t size;
    const char *bytes = contents_of("tests/compat/version1.chartb", &size);
    table t;
    ck_assert_int_eq(table_decode(&t, bytes, size, allocate_zeroed, NULL, NULL).status, STANCE_OK);
    for (int section = 0; section <= TABLE_NEVER_PLACES; section++)
        ck_assert_msg(t.count[section], "section %d is missing", section + 1);
    bool has_opcode[OP_COUNT] = {0}, has_action[TABLE_ACTION_KINDS] = {0};
    for (uint32_t i = 0; i < t.count[TABLE_CODE]; i++)
        has_opcode[t.code[i].opcode] = true;
    for (uint32_t i = 0; i < t.count[TABLE_ACTIONS]; i++)
        has_action[t.actions[i].kind] = true;
    for (int opcode = 0; opcode <= OP_TIME_OVER_TIME; opcode++)
        ck_assert_msg(has_opcode[opcode], "opcode %d is missing", opcode);
    for (int kind = 0; kind <= TABLE_SKIP; kind++)
        ck_assert_msg(has_action[kind], "action %d is missing", kind);
}
END_TEST

SUITE("released", structs_and_constants_are_as_released, ids_are_as_released,
      the_stored_table_has_every_section_opcode_and_action_of_version_1)
