// Reads a page's commands, and writes them for the game.
#include "debugger/debugger.h"

#include <jansson.h>
#include <math.h>

#define WHOLE_LIMIT 9007199254740992.0 // of a double that is surely the whole number that was meant

static bool read_whole(const json_t *number, double least, double most, int64_t *whole)
{
    double value = json_number_value(number);
    bool fits = json_is_number(number) && value >= least && value <= most && value == floor(value);
    *whole = fits ? (int64_t)value : 0;
    return fits;
}

static bool pass_number(byte_writer *out, const json_t *command, const char *key, double most)
{
    int64_t number;
    bool fits = read_whole(json_object_get(command, key), 0, most, &number);
    write_number(out, (uint64_t)number);
    return fits;
}

// A whole number goes as an int, which may stand for a float.
static bool pass_value(byte_writer *out, const json_t *json)
{
    int64_t whole;
    stance_value value;
    if (json_is_boolean(json))
        value = stance_bool(json_is_true(json));
    else if (json_is_string(json))
        value = stance_enum(stance_id_of(json_string_value(json)));
    else if (read_whole(json, INT32_MIN, INT32_MAX, &whole))
        value = stance_int((int32_t)whole);
    else if (json_is_number(json) && fabs(json_number_value(json)) <= FLT_MAX)
        value = stance_float((float)json_number_value(json));
    else if (read_whole(json_object_get(json, "flicks"), -WHOLE_LIMIT, WHOLE_LIMIT, &whole))
        value = stance_duration(whole);
    else
        return false;
    write_number(out, value.type);
    write_number(out, value.type == STANCE_BOOL      ? value.as.boolean
                      : value.type < STANCE_DURATION ? (uint32_t)value.as.integer
                                                     : value.as.member);
    return true;
}

static bool pass_arguments(byte_writer *out, const json_t *arguments)
{
    size_t count = json_array_size(arguments);
    bool fit = count <= ARGUMENT_LIMIT && (!arguments || json_is_array(arguments));
    write_number(out, count);
    for (size_t i = 0; i < count && fit; i++)
        fit = pass_value(out, json_array_get(arguments, i));
    return fit;
}

static const char *pass_table(game_message *message, const game_connection *to, const json_t *command)
{
    for (size_t i = 0; i < to->groups.count; i++) {
        const game_group *group = &to->groups.items[i];
        if (group->number != json_number_value(json_object_get(command, "group")))
            continue;
        message->tail = group->chart ? &group->chart->latest->table : NULL;
        return group->chart ? NULL : "this group's chart was not given to 'stance debug'";
    }
    return "the game has no such group";
}

static const char *pass_fields(game_message *message, uint32_t kind, const game_connection *to,
                               const json_t *command)
{
    byte_writer *out = &message->fields;
    const char *name = json_string_value(json_object_get(command, "name"));
    if ((kind == WIRE_SCROLL || kind == WIRE_WATCH || kind == WIRE_PUSH) &&
        !pass_number(out, command, "group", UINT32_MAX))
        return "the command needs the number of a 'group'";
    if (kind == WIRE_SCROLL && !pass_number(out, command, "slot", UINT32_MAX))
        return "the command needs a 'slot'";
    if (kind == WIRE_WATCH && !pass_number(out, command, "handle", WHOLE_LIMIT))
        return "the command needs a 'handle'";
    if (kind == WIRE_PUSH)
        return pass_table(message, to, command);
    if (kind < WIRE_HOLD || kind > WIRE_SEND)
        return NULL;
    if (!name)
        return "the command needs a 'name'";
    write_text(out, name);
    bool fits = kind == WIRE_RELEASE ||
                (kind == WIRE_SEND ? pass_arguments(out, json_object_get(command, "arguments"))
                                   : pass_value(out, json_object_get(command, "value")));
    return fits ? NULL
                : "a value must be true, false, a number that a float holds, a name or {\"flicks\": N}";
}

// WIRE_ERROR for none.
static uint32_t kind_of_command(const json_t *command)
{
    static const char *const words[] = {
        [WIRE_SCROLL] = "list", [WIRE_WATCH] = "watch",     [WIRE_UNWATCH] = "unwatch", [WIRE_PUSH] = "push",
        [WIRE_HOLD] = "hold",   [WIRE_RELEASE] = "release", [WIRE_SET] = "set",         [WIRE_SEND] = "send",
        [WIRE_PAUSE] = "pause", [WIRE_RESUME] = "resume",   [WIRE_STEP] = "step"};
    const char *word = json_string_value(json_object_get(command, "do"));
    for (uint32_t kind = 0; word && kind < COUNT_OF(words); kind++)
        if (words[kind] && strcmp(words[kind], word) == 0)
            return kind;
    return WIRE_ERROR;
}

static const char *pass_object(debugger *d, const json_t *command)
{
    uint32_t kind = kind_of_command(command);
    if (kind == WIRE_ERROR)
        return "'do' does not name a command";
    game_connection *to = d->games;
    while (!to->has_greeted || to->is_closing ||
           to->number != json_number_value(json_object_get(command, "game")))
        if (++to == d->games + GAME_LIMIT)
            return "this game is not attached";
    game_message message;
    game_message_begin(&message, kind);
    const char *fault = pass_fields(&message, kind, to, command);
    if (!fault && !game_send(to, &message))
        return "the command is too large, or the game has stopped reading";
    if (!fault && (kind == WIRE_SCROLL || kind == WIRE_PUSH))
        game_ask(to, WIRE_LIST, false);
    return fault;
}

const char *pass_command(debugger *d, const char *json, size_t size)
{
    json_t *command = json_loadb(json, size, JSON_DECODE_INT_AS_REAL, NULL);
    const char *fault = json_is_object(command) ? pass_object(d, command) : "a command must be a JSON object";
    json_decref(command);
    return fault;
}
