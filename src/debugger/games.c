// Reads what games send, and makes the pages' events of it.
#include "debugger/debugger.h"

#include <inttypes.h>

#define HANDLE_LIMIT ((UINT64_C(1) << 53) - 1)

void game_message_begin(game_message *message, uint32_t kind)
{
    message->fields = (byte_writer){message->room, sizeof message->room, 0};
    message->tail = NULL;
    begin_message(&message->fields, kind);
}

bool game_send(game_connection *to, game_message *message)
{
    size_t waiting, tail = message->tail ? message->tail->length : 0, size = message->fields.size + tail;
    outbox_waiting(&to->output, &waiting);
    if (!end_message(&message->fields, 0) || size > TO_GAME_LIMIT || size > OUTBOX_LIMIT - waiting)
        return false;
    memcpy(message->room, &(uint32_t){(uint32_t)(size - SIZE_BYTES)}, SIZE_BYTES);
    bool is_sent = outbox_add(&to->output, message->room, message->fields.size) &&
                   (!tail || outbox_add(&to->output, message->tail->bytes, tail));
    to->is_closing |= !is_sent;
    return is_sent;
}

void game_ask(game_connection *to, uint32_t kind, bool flag)
{
    if (!to->has_greeted || to->is_closing)
        return;
    game_message message;
    game_message_begin(&message, kind);
    if (kind == WIRE_RESTATE)
        write_number(&message.fields, flag);
    to->owes_list |= game_send(to, &message) && kind == WIRE_LIST;
}

game_connection *game_open(debugger *d)
{
    game_connection *opened = d->games;
    while (opened->number)
        if (++opened == d->games + GAME_LIMIT)
            return NULL;
    *opened = (game_connection){.number = ++d->last_game, .heard_at = d->now};
    opened->name.memory = opened->input.memory = opened->listing.memory = opened->output.bytes.memory =
        &opened->memory;
    game_message message;
    game_message_begin(&message, WIRE_WELCOME);
    write_text(&message.fields, d->address.secret + KEY_LENGTH);
    write_text(&message.fields, STANCE_VERSION);
    game_send(opened, &message);
    return opened;
}

void game_close(debugger *d, game_connection *closed)
{
    if (closed->has_greeted)
        debugger_tell(d, "'%s' has gone", buffer_text(&closed->name));
    arena_free(&closed->memory);
    *closed = (game_connection){0};
    d->has_news_of_games = true;
}

void add_games_event(buffer *out, const debugger *d)
{
    const char *comma = "";
    buffer_add(out, "{\"kind\":\"games\",\"games\":[");
    for (const game_connection *each = d->games; each < d->games + GAME_LIMIT; each++) {
        if (!each->has_greeted)
            continue;
        buffer_format(out, "%s{\"game\":%u,\"name\":", comma, (unsigned)each->number);
        buffer_add_json(out, buffer_text(&each->name));
        buffer_format(out, ",\"groups\":[%s]}", buffer_text(&each->listing));
        comma = ",";
    }
    buffer_add(out, "]}");
}

// One message of a game, and the JSON that it becomes.
typedef struct reading {
    debugger *d;
    game_connection *from;
    byte_reader fields;
    buffer json;
} reading;

static const char *read_label(reading *r)
{
    const char *label = read_text(&r->fields);
    r->fields.failed |= strlen(label) >= LABEL_SIZE;
    return label;
}

static uint64_t pass_number(reading *r, const char *before, uint64_t most)
{
    uint64_t number = read_number(&r->fields, most);
    buffer_format(&r->json, "%s%" PRIu64, before, number);
    return number;
}

static void pass_text(reading *r, const char *before, const char *text)
{
    buffer_add(&r->json, before);
    buffer_add_json(&r->json, text);
}

// Reads a chart's name and checksum.
static chart_match pass_chart(reading *r, uint32_t *checksum, bool is_watched)
{
    const char *name = read_label(r);
    *checksum = (uint32_t)read_number(&r->fields, UINT32_MAX);
    chart_match match = chart_find(r->d, name, *checksum);
    // A game that reloads by itself may have seen an edit first.
    if (is_watched && match.chart && !match.version) {
        chart_look(r->d, match.chart, true);
        match = chart_find(r->d, name, *checksum);
    }
    pass_text(r, ",\"chartName\":", name);
    if (match.chart)
        buffer_format(&r->json, ",\"chart\":%d", (int)(match.chart - r->d->charts));
    else
        buffer_add(&r->json, ",\"chart\":null");
    if (match.version)
        buffer_format(&r->json, ",\"version\":%u", (unsigned)match.version->number);
    else
        buffer_add(&r->json, ",\"version\":null");
    return match;
}

static void pass_instances(reading *r)
{
    buffer_add(&r->json, ",\"instances\":[");
    for (uint64_t count = 0, handle; (handle = read_number(&r->fields, HANDLE_LIMIT)) != 0; count++) {
        r->fields.failed |= count == LISTED_LIMIT;
        buffer_format(&r->json, "%s{\"handle\":%" PRIu64 ",\"slot\":%u", count ? "," : "", handle,
                      (unsigned)stance_handle_slot(handle));
        pass_text(r, ",\"name\":", read_label(r));
        pass_text(r, ",\"states\":", read_label(r));
        buffer_add(&r->json, "}");
    }
    buffer_add(&r->json, "]");
}

static void read_groups(reading *r)
{
    game_connection *from = r->from;
    uint64_t count = read_number(&r->fields, GROUP_LIMIT);
    from->groups.count = 0;
    for (uint64_t i = 0; i < count && !r->fields.failed; i++) {
        game_group group = {.number =
                                (uint32_t)pass_number(r, i ? ",{\"group\":" : "{\"group\":", UINT32_MAX)};
        pass_text(r, ",\"name\":", read_label(r));
        group.chart = pass_chart(r, &group.checksum, false).chart;
        pass_number(r, ",\"count\":", UINT32_MAX);
        pass_instances(r);
        buffer_add(&r->json, "}");
        ARRAY_APPEND(&from->memory, &from->groups, group);
    }
    from->owes_list = false;
    buffer_truncate(&from->listing, 0);
    if (!r->fields.failed && !r->json.memory->failed)
        buffer_add(&from->listing, buffer_text(&r->json));
    buffer_truncate(&r->json, 0);
    r->d->has_news_of_games = true;
}

static void begin_event(reading *r, const char *kind)
{
    buffer_format(&r->json, "{\"kind\":\"%s\",\"game\":%u", kind, (unsigned)r->from->number);
}

static void read_watching(reading *r)
{
    uint32_t checksum;
    begin_event(r, "watching");
    pass_number(r, ",\"group\":", UINT32_MAX);
    uint64_t handle = pass_number(r, ",\"handle\":", HANDLE_LIMIT);
    chart_match match = pass_chart(r, &checksum, true);
    r->from->needs_states = handle && match.chart && !match.version;
}

static void read_record(reading *r)
{
    const char *text = read_text(&r->fields);
    r->fields.failed |= !*text || text[strlen(text) - 1] != '\n';
    begin_event(r, "record");
    pass_text(r, ",\"text\":", text);
}

static void read_control(reading *r)
{
    begin_event(r, "control");
    buffer_format(&r->json, ",\"paused\":%s,\"held\":[", read_number(&r->fields, 1) ? "true" : "false");
    for (uint64_t i = 0, count = read_number(&r->fields, HOLD_LIMIT); i < count; i++)
        pass_text(r, i ? "," : "", read_text(&r->fields));
    buffer_add(&r->json, "]");
}

static void read_hello(reading *r)
{
    buffer_add(&r->from->name, read_label(r));
    if (r->fields.failed || r->fields.left)
        return;
    r->from->has_greeted = r->d->has_news_of_games = true;
    debugger_tell(r->d, "'%s' has attached", buffer_text(&r->from->name));
    game_ask(r->from, WIRE_LIST, false);
}

static void tell_of_refusal(debugger *d, const game_connection *from, const char *why)
{
    arena memory = {0};
    buffer event = {.memory = &memory};
    buffer_format(&event, "{\"kind\":\"refused\",\"game\":%u,\"message\":", (unsigned)from->number);
    buffer_add_json(&event, why);
    buffer_add(&event, "}");
    tell_pages(d, &event);
    arena_free(&memory);
}

static void close_for(debugger *d, game_connection *from, const char *why)
{
    debugger_tell(d, "a game's connection is closed: %.200s", why);
    tell_of_refusal(d, from, why);
    game_message message;
    game_message_begin(&message, WIRE_ERROR);
    write_text(&message.fields, why);
    game_send(from, &message);
    from->is_closing = true;
}

// The sentence of a refusal or an error is left in `*sentence`.
static void read_message(reading *r, uint64_t kind, const char **sentence)
{
    if (kind == WIRE_ERROR || (kind == WIRE_REFUSED && r->from->has_greeted))
        *sentence = read_text(&r->fields);
    else if ((kind == WIRE_HELLO) == r->from->has_greeted || kind < WIRE_HELLO)
        r->fields.failed = true;
    else if (kind == WIRE_HELLO)
        read_hello(r);
    else if (kind == WIRE_GROUPS)
        read_groups(r);
    else if (kind == WIRE_WATCHING)
        read_watching(r);
    else if (kind == WIRE_RECORD)
        read_record(r);
    else
        read_control(r);
}

static void take_message(debugger *d, game_connection *from, byte_reader fields)
{
    arena memory = {0};
    reading r = {d, from, fields, {.memory = &memory}};
    uint64_t kind = read_number(&r.fields, WIRE_REFUSED);
    const char *sentence = NULL;
    read_message(&r, kind, &sentence);
    if (r.fields.failed || r.fields.left) {
        close_for(d, from, "the game sent a malformed message");
    } else if (memory.failed || from->memory.failed) {
        close_for(d, from, "out of memory");
    } else if (kind == WIRE_ERROR) {
        close_for(d, from, sentence);
    } else if (kind == WIRE_REFUSED) {
        tell_of_refusal(d, from, sentence);
    } else if (r.json.length) {
        buffer_add(&r.json, "}");
        tell_pages(d, &r.json);
    }
    arena_free(&memory);
}

void game_receive(debugger *d, game_connection *from, const void *bytes, size_t size)
{
    buffer *input = &from->input;
    const char *next = bytes;
    from->heard_at = from->has_greeted ? d->now : from->heard_at;
    while (!from->is_closing) {
        uint32_t content = input->length >= SIZE_BYTES ? size_of_message(input->bytes) : 0;
        size_t missing = SIZE_BYTES + (size_t)content - input->length,
               count = missing < size ? missing : size;
        if (content > (from->has_greeted ? FROM_GAME_LIMIT : GREETING_LIMIT) || from->memory.failed) {
            close_for(d, from,
                      from->memory.failed ? "out of memory" : "the game sent a message that is too large");
        } else if (!missing) {
            take_message(d, from, (byte_reader){(const uint8_t *)input->bytes + SIZE_BYTES, content, false});
            buffer_truncate(input, 0);
        } else if (count) {
            buffer_add_bytes(input, next, count);
            next += count;
            size -= count;
        } else {
            return;
        }
    }
}
