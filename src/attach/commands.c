// Reads the debugger's commands, and carries them out.
#include "attach/session.h"

typedef struct {
    uint32_t group, count;
    uint64_t number; // a slot, a handle or a flag
    const char *name;
    const uint8_t *table;
    size_t table_size;
    stance_value values[ARGUMENT_LIMIT];
} user_command;

// The runtime checks the value against what it is for.
static stance_value read_wire_value(byte_reader *fields)
{
    stance_value value = {.type = (uint32_t)read_number(fields, STANCE_ENUM)};
    value.as.member = read_number(fields, value.type == STANCE_BOOL      ? 1
                                          : value.type < STANCE_DURATION ? UINT32_MAX
                                                                         : UINT64_MAX);
    return value;
}

static bool read_command(user_command *command, uint32_t kind, byte_reader *fields)
{
    if (kind == WIRE_SCROLL || kind == WIRE_WATCH || kind == WIRE_PUSH)
        command->group = (uint32_t)read_number(fields, UINT32_MAX);
    if (kind == WIRE_SCROLL || kind == WIRE_WATCH || kind == WIRE_RESTATE)
        command->number = read_number(fields, kind == WIRE_WATCH ? UINT64_MAX : UINT32_MAX);
    if (kind == WIRE_PUSH)
        command->table = read_bytes(fields, command->table_size = fields->left);
    command->name = kind >= WIRE_HOLD && kind <= WIRE_SEND ? read_text(fields) : NULL;
    command->count = kind == WIRE_SEND ? (uint32_t)read_number(fields, ARGUMENT_LIMIT)
                                       : kind == WIRE_HOLD || kind == WIRE_SET;
    for (uint32_t i = 0; i < command->count; i++)
        command->values[i] = read_wire_value(fields);
    return kind >= WIRE_LIST && kind <= WIRE_STEP && !fields->failed && !fields->left;
}

static void command_group(stance_debugger *d, uint32_t kind, const user_command *command)
{
    listed_group *listed = find_group(d, command->group);
    stance_status status = STANCE_OK;
    if (!listed)
        send_refusal(d, NULL, "the game no longer has this group");
    else if (kind == WIRE_SCROLL)
        listed->first_listed_slot = (uint32_t)command->number;
    else if (kind == WIRE_WATCH)
        status = start_watching(d, listed, stance_instance_of(listed->group, command->number));
    else
        status = push_table(d, listed->group, command->table, command->table_size);
    if (status)
        send_refusal(d, NULL, stance_status_message(status));
}

static const char *send_event(stance_instance instance, const user_command *command)
{
    stance_status status =
        stance_send(instance, stance_id_of(command->name), command->values, command->count);
    return !status                         ? NULL
           : status == STANCE_ERROR_MEMORY ? "cannot be sent: out of memory"
                                           : "is no event with such arguments in the game's chart";
}

static void command_instance(stance_debugger *d, uint32_t kind, const user_command *command)
{
    watched_instance *w = &d->watched;
    const char *trouble = NULL;
    if (kind == WIRE_RELEASE) {
        release_input(w, stance_id_of(command->name));
    } else if (kind == WIRE_RESUME) {
        w->is_paused = false;
    } else if (check_instance(w->instance) != STANCE_OK) {
        send_refusal(d, NULL, "no instance that is alive is being watched");
    } else if (kind == WIRE_HOLD) {
        trouble = hold_input(w, stance_id_of(command->name), command->values);
    } else if (kind == WIRE_SET) {
        trouble = set_var(d, stance_id_of(command->name), command->values);
    } else if (kind == WIRE_SEND) {
        trouble = send_event(w->instance, command);
    } else {
        pause_instance(w);
        w->steps += kind == WIRE_STEP;
    }
    if (trouble)
        send_refusal(d, command->name, trouble);
    d->owes_control |= kind != WIRE_SET && kind != WIRE_SEND;
}

INTERNAL bool carry_out_command(stance_debugger *d, uint32_t kind, byte_reader *fields)
{
    user_command command;
    if (!read_command(&command, kind, fields))
        return false;
    if (kind == WIRE_LIST) {
        send_groups(d);
    } else if (kind == WIRE_UNWATCH) {
        stop_watching(d);
    } else if (kind == WIRE_RESTATE) {
        restart_recording(d);
        d->owes_watching |= command.number && d->watched.listed;
        d->owes_control |= command.number && d->watched.listed;
    } else if (kind < WIRE_HOLD) {
        command_group(d, kind, &command);
    } else {
        command_instance(d, kind, &command);
    }
    return true;
}
