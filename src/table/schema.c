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
#define WIDENED(record, field, kind, bound, v2_from) {FIELD_##kind, offsetof(table_##record, field), bound, v2_from}
#define F(record, field, kind, bound) WIDENED(record, field, kind, bound, 0)
#define ADDED(record, field, kind, bound) WIDENED(record, field, kind, bound, SCHEMA_ADDED)
#define NAME_OF(record) F(record, name, NAME, 0)
#define CODE_OF(record, field) F(record, field, OPTIONAL, TABLE_CODE)
#define FIELDS(...) (const schema_field[]){__VA_ARGS__, {FIELD_END, 0, 0, 0}}
#define MESSAGE FIELDS(NAME_OF(message), F(message, parameters, RANGE, TABLE_PARAMETERS), F(message, buffer, SIGNED, 0), \
                       ADDED(message, group, OPTIONAL, TABLE_EVENTS))
#define PLACE FIELDS(F(place, file, INDEX, TABLE_FILES), F(place, line, NUMBER, 0), F(place, text, NAME, 0))

static const schema_field *const record_fields[TABLE_SECTION_COUNT] = {
    [TABLE_SETTINGS] = FIELDS(F(setting, fps, NUMBER, 0)),
    [TABLE_ENUMS] = FIELDS(NAME_OF(enum), F(enum, members, RANGE, TABLE_MEMBERS)),
    [TABLE_MEMBERS] = FIELDS(NAME_OF(named)),
    [TABLE_VALUES] = FIELDS(NAME_OF(value), F(value, kind, BELOW, TABLE_VALUE_KINDS), F(value, type, TYPE, 0),
                            F(value, initial, SIGNED, 0)),
    [TABLE_FACINGS] = FIELDS(F(facing, value, INDEX, TABLE_VALUES), CODE_OF(facing, x), CODE_OF(facing, y),
                             F(facing, sectors, NUMBER, 0), F(facing, deadzone, FLOAT, 0), F(facing, hysteresis, FLOAT, 0)),
    [TABLE_PARAMETERS] = FIELDS(NAME_OF(parameter), F(parameter, type, TYPE, 0)),
    [TABLE_EVENTS] = MESSAGE,
    [TABLE_SIGNALS] = MESSAGE,
    [TABLE_LAYERS] = FIELDS(NAME_OF(named)),
    [TABLE_MARKERS] = FIELDS(NAME_OF(named)),
    [TABLE_WINDOWS] = FIELDS(NAME_OF(named)),
    [TABLE_CLIPS] = FIELDS(NAME_OF(clip), WIDENED(clip, loop, BELOW, TABLE_LOOP_KINDS, TABLE_PINGPONG),
                           F(clip, length, SIGNED, 0), F(clip, stride, FLOAT, 0),
                           F(clip, frame_count, NUMBER, 0), F(clip, frames, RANGE, TABLE_FRAMES),
                           F(clip, marks, RANGE, TABLE_MARKS), ADDED(clip, tracks, RANGE, TABLE_TRACKS)),
    [TABLE_FRAMES] = FIELDS(F(frame, start, SIGNED, 0), F(frame, number, NUMBER, 0)),
    [TABLE_MARKS] = FIELDS(F(mark, is_window, BELOW, 2), F(mark, id, NUMBER, 0), F(mark, start, SIGNED, 0),
                           F(mark, end, SIGNED, 0)),
    [TABLE_BLENDS] = FIELDS(NAME_OF(blend), WIDENED(blend, flags, BELOW, 2 * TABLE_SYNC, TABLE_EASE),
                            CODE_OF(blend, x), CODE_OF(blend, y),
                            CODE_OF(blend, fade), F(blend, hysteresis, FLOAT, 0), F(blend, nodes, RANGE, TABLE_NODES)),
    [TABLE_NODES] = FIELDS(F(node, motion, INDEX, SCHEMA_MOTIONS), F(node, x, FLOAT, 0), F(node, y, FLOAT, 0),
                           CODE_OF(node, speed), ADDED(node, is_free, BELOW, 2)),
    [TABLE_STATES] = FIELDS(NAME_OF(state), F(state, parent, OPTIONAL, TABLE_STATES), F(state, kind, BELOW, TABLE_STATE_KINDS),
                            F(state, layer, OPTIONAL, TABLE_LAYERS), CODE_OF(state, weight),
                            F(state, initial, RANGE, TABLE_REFERENCES), F(state, entry, RANGE, TABLE_ACTIONS),
                            F(state, exit, RANGE, TABLE_ACTIONS), ADDED(state, weight_fade, OPTIONAL, TABLE_CODE),
                            ADDED(state, picks, BELOW, TABLE_PICK_KINDS), ADDED(state, merit, OPTIONAL, TABLE_CODE)),
    [TABLE_HISTORIES] = FIELDS(NAME_OF(history), F(history, parent, INDEX, TABLE_STATES), F(history, deep, BELOW, 2),
                               F(history, targets, RANGE, TABLE_REFERENCES)),
    [TABLE_TRANSITIONS] = FIELDS(F(transition, source, INDEX, TABLE_STATES),
                                 WIDENED(transition, trigger, BELOW, TABLE_TRIGGERS, TABLE_WHEN_TURNS),
                                 F(transition, reenter, BELOW, 2), F(transition, causes, RANGE, TABLE_REFERENCES),
                                 CODE_OF(transition, delay), CODE_OF(transition, guard),
                                 F(transition, targets, RANGE, TABLE_REFERENCES), F(transition, actions, RANGE, TABLE_ACTIONS),
                                 ADDED(transition, layer, OPTIONAL, TABLE_LAYERS)),
    [TABLE_REFERENCES] = FIELDS(F(reference, index, NUMBER, 0)),
    [TABLE_ACTIONS] = FIELDS(WIDENED(action, kind, BELOW, TABLE_ACTION_KINDS, TABLE_START), F(action, target, NUMBER, 0),
                             CODE_OF(action, code), ADDED(action, ease, BELOW, 2)),
    [TABLE_PLAYS] = FIELDS(F(play, state, INDEX, TABLE_STATES), F(play, layer, INDEX, TABLE_LAYERS),
                           F(play, motion, INDEX, SCHEMA_MOTIONS), F(play, restart, BELOW, 2), CODE_OF(play, fade),
                           CODE_OF(play, speed), CODE_OF(play, pace), F(play, from_kind, BELOW, TABLE_FROM_KINDS),
                           CODE_OF(play, from), ADDED(play, ease, BELOW, 2), ADDED(play, sync, BELOW, 2)),
    [TABLE_THRESHOLDS] = FIELDS(F(threshold, state, INDEX, TABLE_STATES), F(threshold, time, SIGNED, 0)),
    [TABLE_NEVERS] = FIELDS(CODE_OF(never, code)),
    [TABLE_CONSTANTS] = FIELDS(F(constant, type, TYPE, 0), F(constant, cell, SIGNED, 0)),
    [TABLE_CODE] = FIELDS(WIDENED(instruction, opcode, NUMBER, 0, OP_FIRST_V2), F(instruction, operand, NUMBER, 0)),
    [TABLE_FILES] = FIELDS(NAME_OF(named)),
    [TABLE_STATE_PLACES] = PLACE,
    [TABLE_TRANSITION_PLACES] = PLACE,
    [TABLE_NEVER_PLACES] = PLACE,
    [TABLE_CURVES] = FIELDS(NAME_OF(named)),
    [TABLE_TRAVELS] = FIELDS(NAME_OF(named)),
    [TABLE_TRACKS] = FIELDS(F(track, is_travel, BELOW, 2), F(track, id, NUMBER, 0), F(track, keys, RANGE, TABLE_KEYS)),
    [TABLE_KEYS] = FIELDS(F(key, time, SIGNED, 0), F(key, value, FLOAT, 0)),
    [TABLE_TIMERS] = FIELDS(NAME_OF(named)),
    [TABLE_PLAYHEAD_TESTS] = FIELDS(F(playhead_test, layer, INDEX, TABLE_LAYERS), F(playhead_test, is_progress, BELOW, 2),
                                    F(playhead_test, exceeds, BELOW, 2), F(playhead_test, bound, SIGNED, 0)),
    [TABLE_LAYER_WINDOWS] = FIELDS(F(layer_window, layer, INDEX, TABLE_LAYERS), F(layer_window, window, INDEX, TABLE_WINDOWS)),
};
// clang-format on

#undef WIDENED
#undef F
#undef ADDED
#undef NAME_OF
#undef CODE_OF
#undef FIELDS
#undef MESSAGE
#undef PLACE

INTERNAL const schema_field *schema_fields(uint32_t section)
{
    return record_fields[section];
}
