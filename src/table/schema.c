// The fields of each kind of record. Their order is the format's.
#include "table/schema.h"

INTERNAL const schema_section *schema_of(uint32_t section)
{
#define SCHEMA_SECTION(NAME, field, type, limit) {limit, offsetof(table, field), sizeof(type)},
    static const schema_section sections[] = {TABLE_SECTIONS(SCHEMA_SECTION)};
#undef SCHEMA_SECTION
    return &sections[section];
}

// clang-format off
#define F(record, field, kind, bound) {FIELD_##kind, offsetof(table_##record, field), bound}
#define NAME_OF(record) F(record, name, NAME, 0)
#define CODE_OF(record, field) F(record, field, OPTIONAL, TABLE_CODE)
#define MESSAGE {NAME_OF(message), F(message, parameters, RANGE, TABLE_PARAMETERS), F(message, buffer, SIGNED, 0)}
#define PLACE {F(place, file, INDEX, TABLE_FILES), F(place, line, NUMBER, 0), F(place, text, NAME, 0)}

static const schema_field record_fields[TABLE_SECTION_COUNT][SCHEMA_MOST_FIELDS] = {
    [TABLE_SETTINGS] = {F(setting, fps, NUMBER, 0)},
    [TABLE_ENUMS] = {NAME_OF(enum), F(enum, members, RANGE, TABLE_MEMBERS)},
    [TABLE_MEMBERS] = {NAME_OF(named)},
    [TABLE_VALUES] = {NAME_OF(value), F(value, kind, BELOW, TABLE_VALUE_KINDS), F(value, type, TYPE, 0),
                      F(value, initial, SIGNED, 0)},
    [TABLE_FACINGS] = {F(facing, value, INDEX, TABLE_VALUES), CODE_OF(facing, x), CODE_OF(facing, y),
                       F(facing, sectors, NUMBER, 0), F(facing, deadzone, FLOAT, 0), F(facing, hysteresis, FLOAT, 0)},
    [TABLE_PARAMETERS] = {NAME_OF(parameter), F(parameter, type, TYPE, 0)},
    [TABLE_EVENTS] = MESSAGE,
    [TABLE_SIGNALS] = MESSAGE,
    [TABLE_LAYERS] = {NAME_OF(named)},
    [TABLE_MARKERS] = {NAME_OF(named)},
    [TABLE_WINDOWS] = {NAME_OF(named)},
    [TABLE_CLIPS] = {NAME_OF(clip), F(clip, loop, BELOW, 2), F(clip, length, SIGNED, 0), F(clip, stride, FLOAT, 0),
                     F(clip, frame_count, NUMBER, 0), F(clip, frames, RANGE, TABLE_FRAMES),
                     F(clip, marks, RANGE, TABLE_MARKS)},
    [TABLE_FRAMES] = {F(frame, start, SIGNED, 0), F(frame, number, NUMBER, 0)},
    [TABLE_MARKS] = {F(mark, is_window, BELOW, 2), F(mark, id, NUMBER, 0), F(mark, start, SIGNED, 0),
                     F(mark, end, SIGNED, 0)},
    [TABLE_BLENDS] = {NAME_OF(blend), F(blend, flags, BELOW, 2 * TABLE_RESTART), CODE_OF(blend, x), CODE_OF(blend, y),
                      CODE_OF(blend, fade), F(blend, hysteresis, FLOAT, 0), F(blend, nodes, RANGE, TABLE_NODES)},
    [TABLE_NODES] = {F(node, motion, INDEX, SCHEMA_MOTIONS), F(node, x, FLOAT, 0), F(node, y, FLOAT, 0),
                     CODE_OF(node, speed)},
    [TABLE_STATES] = {NAME_OF(state), F(state, parent, OPTIONAL, TABLE_STATES), F(state, kind, BELOW, TABLE_STATE_KINDS),
                      F(state, layer, OPTIONAL, TABLE_LAYERS), CODE_OF(state, weight),
                      F(state, initial, RANGE, TABLE_REFERENCES), F(state, entry, RANGE, TABLE_ACTIONS),
                      F(state, exit, RANGE, TABLE_ACTIONS)},
    [TABLE_HISTORIES] = {NAME_OF(history), F(history, parent, INDEX, TABLE_STATES), F(history, deep, BELOW, 2),
                         F(history, targets, RANGE, TABLE_REFERENCES)},
    [TABLE_TRANSITIONS] = {F(transition, source, INDEX, TABLE_STATES), F(transition, trigger, BELOW, TABLE_TRIGGERS),
                           F(transition, reenter, BELOW, 2), F(transition, causes, RANGE, TABLE_REFERENCES),
                           CODE_OF(transition, delay), CODE_OF(transition, guard),
                           F(transition, targets, RANGE, TABLE_REFERENCES), F(transition, actions, RANGE, TABLE_ACTIONS)},
    [TABLE_REFERENCES] = {F(reference, index, NUMBER, 0)},
    [TABLE_ACTIONS] = {F(action, kind, BELOW, TABLE_ACTION_KINDS), F(action, target, NUMBER, 0), CODE_OF(action, code)},
    [TABLE_PLAYS] = {F(play, state, INDEX, TABLE_STATES), F(play, layer, INDEX, TABLE_LAYERS),
                     F(play, motion, INDEX, SCHEMA_MOTIONS), F(play, restart, BELOW, 2), CODE_OF(play, fade),
                     CODE_OF(play, speed), CODE_OF(play, pace), F(play, from_kind, BELOW, TABLE_FROM_KINDS),
                     CODE_OF(play, from)},
    [TABLE_THRESHOLDS] = {F(threshold, state, INDEX, TABLE_STATES), F(threshold, time, SIGNED, 0)},
    [TABLE_NEVERS] = {CODE_OF(never, code)},
    [TABLE_CONSTANTS] = {F(constant, type, TYPE, 0), F(constant, cell, SIGNED, 0)},
    [TABLE_CODE] = {F(instruction, opcode, NUMBER, 0), F(instruction, operand, NUMBER, 0)},
    [TABLE_FILES] = {NAME_OF(named)},
    [TABLE_STATE_PLACES] = PLACE,
    [TABLE_TRANSITION_PLACES] = PLACE,
    [TABLE_NEVER_PLACES] = PLACE,
};
// clang-format on

#undef F
#undef NAME_OF
#undef CODE_OF
#undef MESSAGE
#undef PLACE

INTERNAL const schema_field *schema_fields(uint32_t section)
{
    return record_fields[section];
}
