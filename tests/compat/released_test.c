// Ids are as released, and the stored tables use the whole of their formats.
#include <stance/stance.h>

#include "support/files.h"
#include "support/suite.h"
#include "table/opcodes.h"
#include "table/table.h"

#include <stdlib.h>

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

// What a version of the table added: the first of each kind, and one past the last.
typedef struct {
    int first, end;
} additions;

// Otherwise its trace would not show that they are all still read alike.
static void assert_table_has(const char *path, additions sections, additions opcodes, additions actions)
{
    size_t size;
    const char *bytes = contents_of(path, &size);
    table t;
    ck_assert_int_eq(table_decode(&t, bytes, size, allocate_zeroed, NULL, NULL).status, STANCE_OK);
    for (int section = sections.first; section < sections.end; section++)
        ck_assert_msg(t.count[section], "section %d is missing", section + 1);
    bool has_opcode[OP_COUNT] = {0}, has_action[TABLE_ACTION_KINDS] = {0};
    for (uint32_t i = 0; i < t.count[TABLE_CODE]; i++)
        has_opcode[t.code[i].opcode] = true;
    for (uint32_t i = 0; i < t.count[TABLE_ACTIONS]; i++)
        has_action[t.actions[i].kind] = true;
    for (int opcode = opcodes.first; opcode < opcodes.end; opcode++)
        ck_assert_msg(has_opcode[opcode], "opcode %d is missing", opcode);
    for (int kind = actions.first; kind < actions.end; kind++)
        ck_assert_msg(has_action[kind], "action %d is missing", kind);
}

START_TEST(the_stored_table_has_every_section_opcode_and_action_of_version_1)
{
    assert_table_has("tests/compat/version1.chartb", (additions){0, TABLE_CURVES},
                     (additions){0, OP_FIRST_V2}, (additions){0, TABLE_START});
}
END_TEST

START_TEST(the_newest_stored_table_has_all_that_were_added_since)
{
    assert_table_has("tests/compat/version2.chartb", (additions){TABLE_CURVES, TABLE_SECTION_COUNT},
                     (additions){OP_FIRST_V2, OP_COUNT}, (additions){TABLE_START, TABLE_ACTION_KINDS});
}
END_TEST

SUITE("released", ids_are_as_released, the_stored_table_has_every_section_opcode_and_action_of_version_1,
      the_newest_stored_table_has_all_that_were_added_since)
