// A debugger's life, its connections, and the cutting of bytes into messages.
#include "attach/session.h"

static bool is_this_release(const char *version)
{
    return text_length(version) == sizeof STANCE_VERSION - 1 &&
           memcmp(version, STANCE_VERSION, sizeof STANCE_VERSION) == 0;
}

void stance_debugger_options_init(stance_debugger_options *options, size_t size)
{
    write_default_options(options, size);
}

static stance_error check_debugger_options(stance_debugger_options *ours,
                                           const stance_debugger_options *given, heap *memory)
{
    // This library knows the layout of the runtime's structs.
    if (!is_this_release(stance_version()))
        return (stance_error){STANCE_ERROR_VERSION,
                              "stance-attach and the runtime are of different releases"};
    if (!read_options(ours, sizeof *ours, given) || ours->flags)
        return (stance_error){
            STANCE_ERROR_ARGUMENT,
            "the options lack their `size`, or ask for something that this version does not have"};
    if (!heap_start(memory, ours->allocator))
        return (stance_error){STANCE_ERROR_ARGUMENT, "the allocator lacks a function"};
    return (stance_error){STANCE_OK, ""};
}

INTERNAL stance_debugger *session_create(const stance_debugger_options *options, size_t size,
                                         stance_error *error)
{
    stance_debugger_options ours;
    heap memory;
    stance_error fault = check_debugger_options(&ours, options, &memory);
    stance_debugger *d = fault.status ? NULL : heap_allocate(&memory, size);
    if (!d && !fault.status)
        fault = (stance_error){STANCE_ERROR_MEMORY, "out of memory"};
    tell_error(error, fault.status, fault.message);
    if (!d)
        return NULL;
    d->heap = memory;
    d->size = size;
    d->options = ours;
    d->status = "not connected yet";
    copy_label(d->game, sizeof d->game, ours.game ? ours.game : "game");
    return d;
}

INTERNAL void session_destroy(stance_debugger *d)
{
    session_end(d);
    while (d->groups)
        forget_group(d, d->groups);
    heap_release(&d->heap, d, d->size);
}

const char *stance_debugger_status(const stance_debugger *debugger)
{
    return debugger ? debugger->status : "there is no debugger";
}

// It keeps what has been written.
static bool resize_buffer(stance_debugger *d, byte_writer *resized, size_t capacity)
{
    uint8_t *bytes = capacity ? heap_allocate(&d->heap, capacity) : NULL;
    if (capacity && !bytes)
        return false;
    if (bytes && resized->size)
        memcpy(bytes, resized->bytes, resized->size);
    heap_release(&d->heap, resized->bytes, resized->capacity);
    *resized = (byte_writer){bytes, capacity, bytes ? resized->size : 0};
    return true;
}

INTERNAL bool session_begin(stance_debugger *d, const char *key)
{
    session_end(d);
    memcpy(d->key, key, KEY_LENGTH);
    if (!resize_buffer(d, &d->input, SIZE_BYTES + GREETING_LIMIT)) {
        d->status = "not connected: out of memory";
        return false;
    }
    d->state = SESSION_GREETING;
    return true;
}

INTERNAL void session_end(stance_debugger *d)
{
    stop_watching(d);
    resize_buffer(d, &d->input, 0);
    resize_buffer(d, &d->output, 0);
    heap_release(&d->heap, d->text, RECORD_ROOM);
    d->text = NULL;
    d->state = SESSION_CLOSED;
    d->owes_watching = d->owes_control = false;
}

static void send_sentence(stance_debugger *d, uint32_t kind, const char *name, const char *words)
{
    char label[LABEL_SIZE];
    size_t start = begin_message(&d->output, kind);
    if (name) {
        copy_label(label, sizeof label, name);
        write_bytes(&d->output, "'", 1);
        write_bytes(&d->output, label, text_length(label));
        write_bytes(&d->output, "' ", 2);
    }
    write_text(&d->output, words);
    end_message(&d->output, start);
}

INTERNAL void send_refusal(stance_debugger *d, const char *name, const char *words)
{
    send_sentence(d, WIRE_REFUSED, name, words);
}

// Before the welcome there is no room for output, so a stranger is told nothing.
static bool break_off(stance_debugger *d, const char *why)
{
    d->status = why;
    send_sentence(d, WIRE_ERROR, NULL, why);
    return false;
}

static bool take_welcome(stance_debugger *d, uint32_t kind, byte_reader *fields)
{
    const char *key = read_text(fields), *release = read_text(fields);
    if (kind != WIRE_WELCOME || fields->failed || fields->left ||
        !starts_with_secret(key, d->key, KEY_LENGTH))
        return break_off(d, "not connected: what answered does not know the debugger's secret");
    if (!resize_buffer(d, &d->output, FROM_GAME_LIMIT) || !(d->text = heap_allocate(&d->heap, RECORD_ROOM)))
        return break_off(d, "not connected: out of memory");
    if (!is_this_release(release))
        return break_off(d,
                         "not connected: the game has Stance " STANCE_VERSION ", and the debugger another");
    send_sentence(d, WIRE_HELLO, NULL, d->game);
    d->state = SESSION_OPEN;
    d->status = "connected";
    return true;
}

static bool take_message(stance_debugger *d)
{
    byte_reader fields = {d->input.bytes + SIZE_BYTES, d->input.size - SIZE_BYTES, false};
    uint32_t kind = (uint32_t)read_number(&fields, UINT8_MAX);
    d->input.size = 0;
    if (d->state == SESSION_GREETING)
        return take_welcome(d, kind, &fields);
    if (kind == WIRE_ERROR && !fields.failed) {
        d->status = "not connected: the debugger closed the connection, and has printed why";
        return false;
    }
    return carry_out_command(d, kind, &fields) || break_off(d, "not connected: a message was malformed");
}

INTERNAL bool session_receive(stance_debugger *d, const uint8_t *bytes, size_t size)
{
    byte_writer *input = &d->input;
    while (d->state != SESSION_CLOSED) {
        bool has_size = input->size >= SIZE_BYTES;
        uint32_t content = has_size ? size_of_message(input->bytes) : 0;
        if (content > (d->state == SESSION_OPEN ? TO_GAME_LIMIT : GREETING_LIMIT))
            return break_off(d, "not connected: a message was too large");
        size_t whole = SIZE_BYTES + (size_t)content,
               count = whole - input->size < size ? whole - input->size : size;
        if (whole > input->capacity && !resize_buffer(d, input, whole))
            return break_off(d, "not connected: out of memory");
        if (input->size == whole) {
            if (!take_message(d))
                return false;
        } else if (count) {
            write_bytes(input, bytes, count);
            bytes += count;
            size -= count;
        } else {
            return true;
        }
    }
    return false;
}

INTERNAL const uint8_t *session_output(stance_debugger *d, size_t *size)
{
    if (d->state == SESSION_OPEN)
        send_news(d);
    *size = d->output.size;
    return d->output.bytes;
}

INTERNAL void session_sent(stance_debugger *d, size_t size)
{
    d->output.size -= size;
    if (size && d->output.size)
        memmove(d->output.bytes, d->output.bytes + size, d->output.size);
}
