// Writes a scenario, without the C library and so whatever the game's locale is.
#include "runtime/recorder.h"

static void put_text(const stance_group *group, const char *text)
{
    group->recorder.write(text, text_length(text), group->recorder.context);
}

// Writes `number / 10^decimals` without trailing zeros.
static void put_decimal(const stance_group *group, bool negative, uint64_t number, uint32_t decimals)
{
    char text[32], *first = text + sizeof text - 1;
    *first = '\0';
    for (; decimals && number % 10 == 0; decimals--)
        number /= 10;
    for (uint32_t digits = 0; number || digits <= decimals; digits++, number /= 10) {
        if (digits && digits == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    if (negative)
        *--first = '-';
    put_text(group, first);
}

static void put_int(const stance_group *group, int64_t number)
{
    put_decimal(group, number < 0, (uint64_t)(number < 0 ? -number : number), 0);
}

// With the fewest digits, up to the nine that any float needs, that give it back.
static void put_float(const stance_group *group, float value)
{
    double size = value < 0 ? -value : value, power = 1;
    int32_t exponent = 0;
    for (; size >= 10 * power; exponent++)
        power *= 10;
    for (; size > 0 && size < power; exponent--)
        power /= 10;
    uint32_t decimals = 0;
    for (; decimals < 8 && (float)((double)(uint64_t)(size / power + 0.5) * power) != (float)size; decimals++)
        power /= 10;
    uint64_t digits = (uint64_t)(size / power + 0.5);
    if (exponent < -5 || exponent > 8) {
        put_decimal(group, value < 0, digits, decimals);
        put_text(group, "e");
        put_int(group, exponent);
        return;
    }
    for (; exponent > (int32_t)decimals; exponent--)
        digits *= 10;
    put_decimal(group, value < 0, digits, (uint32_t)((int32_t)decimals - exponent));
}

// In frames if it is a whole number of them but not of milliseconds. Six decimals tell any two flicks apart.
static void put_duration(const stance_group *group, stance_time time)
{
    uint32_t fps = stance_chart_fps(group->chart);
    uint64_t size = (uint64_t)(time < 0 ? -time : time), whole = size / STANCE_MILLISECOND,
             rest = size % STANCE_MILLISECOND;
    if (rest && STANCE_SECOND % fps == 0 && time % (STANCE_SECOND / fps) == 0 &&
        time / (STANCE_SECOND / fps) < INT32_MAX && time > 0) {
        put_int(group, time / (STANCE_SECOND / fps));
        put_text(group, "f");
        return;
    }
    put_decimal(group, time < 0,
                whole * 1000000 + (rest * 1000000 + STANCE_MILLISECOND / 2) / STANCE_MILLISECOND, 6);
    put_text(group, "ms");
}

static bool is_same_text(const char *a, const char *b)
{
    return text_length(a) == text_length(b) && memcmp(a, b, text_length(a)) == 0;
}

// Quotes are always allowed, so any name beyond plain ASCII gets them.
static void put_name(const stance_group *group, const char *name)
{
    static const char reserved[][8] = {"true", "false", "and", "or", "not", "if", "else", "reenter"};
    bool plain = *name > '9';
    for (const char *c = name; *c; c++)
        plain &= *c == '_' || (*c >= '0' && *c <= '9') || ((*c | ' ') >= 'a' && (*c | ' ') <= 'z');
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        plain &= !is_same_text(name, reserved[i]);
    if (!plain)
        put_text(group, "\"");
    put_text(group, name);
    if (!plain)
        put_text(group, "\"");
}

static void put_cell(const stance_group *group, table_type type, table_cell cell)
{
    const table *t = &group->chart->table;
    switch (type) {
    case STANCE_BOOL:
        put_text(group, cell ? "true" : "false");
        break;
    case STANCE_INT:
        put_int(group, cell);
        break;
    case STANCE_FLOAT:
        put_float(group, table_cell_float(cell));
        break;
    case STANCE_DURATION:
        put_duration(group, cell);
        break;
    default:
        // With its enum's name, since a value may hide a member.
        put_name(group, table_name(t, t->enums[type - STANCE_ENUM].name));
        put_text(group, ".");
        put_name(group, table_name(t, t->members[t->enums[type - STANCE_ENUM].members.first + cell].name));
    }
}

static void record_inputs(const step *s)
{
    const stance_group *group = s->group;
    for (uint32_t i = 0; i < s->chart->table.count[TABLE_VALUES]; i++) {
        const chart_value *value = &s->chart->values[i];
        table_cell cell = read_value(s, value);
        if (value->home == HOME_RECORD || cell == group->recorder.written[i])
            continue;
        group->recorder.written[i] = cell;
        put_text(group, "set ");
        put_name(group, s->chart->names[STANCE_ITEM_VALUE][i].name);
        put_text(group, " ");
        put_cell(group, value->type, cell);
        put_text(group, "\n");
    }
}

static void record_events(const step *s)
{
    const table *t = &s->chart->table;
    for (mail_reader mail = mail_of(s->group, s->slot); mail.last;) {
        const table_message *event = &t->events[letter_tag(mail_read(&mail))];
        put_text(s->group, "send ");
        put_name(s->group, table_name(t, event->name));
        for (uint32_t i = 0; i < event->parameters.count; i++) {
            put_text(s->group, i ? ", " : "(");
            put_cell(s->group, t->parameters[event->parameters.first + i].type, mail_read(&mail));
        }
        put_text(s->group, event->parameters.count ? ")\n" : "\n");
    }
}

INTERNAL void record_tick(const step *s, stance_time dt)
{
    if (!is_recorded(s->group, s->slot))
        return;
    record_inputs(s);
    record_events(s);
    // A time scale can make one tick longer than a scenario's may be.
    do {
        put_text(s->group, "tick ");
        put_duration(s->group, dt < TABLE_TICK_LIMIT ? dt : TABLE_TICK_LIMIT);
        put_text(s->group, "\n");
    } while ((dt -= TABLE_TICK_LIMIT) > 0);
}

INTERNAL void record_seed(stance_group *group, uint32_t slot)
{
    uint64_t seed;
    if (!is_recorded(group, slot) || !group->chart->random_at)
        return;
    memcpy(&seed, record_bytes(group, slot) + group->chart->random_at, sizeof seed);
    put_text(group, "seed ");
    put_decimal(group, false, seed, 0);
    put_text(group, "\n");
}

INTERNAL void record_despawn(const step *s)
{
    if (!is_recorded(s->group, s->slot))
        return;
    record_inputs(s);
    put_text(s->group, "despawn\n");
    stop_recording(s->group, NULL);
}

static uint64_t written_size(const stance_group *group)
{
    return (group->chart->table.count[TABLE_VALUES] + UINT64_C(1)) * sizeof(table_cell);
}

INTERNAL void stop_recording(stance_group *group, const char *reason)
{
    if (!group->recorder.write)
        return;
    if (reason) {
        put_text(group, "// The recording ends here: ");
        put_text(group, reason);
        put_text(group, ".\n");
    }
    heap_release(&group->heap, group->recorder.written, written_size(group));
    group->recorder = (recorder){0};
}

stance_status stance_record(stance_instance instance, stance_writer writer, void *context)
{
    stance_status status = check_handle(instance);
    stance_group *group = instance.group;
    if (status || !writer) {
        if (!status && is_recorded(group, instance.slot))
            stop_recording(group, NULL);
        return status;
    }
    if (group->recorder.write || record_of(group, instance.slot)->flags != RECORD_INCOMPLETE)
        return STANCE_ERROR_BUSY;
    table_cell *written = heap_allocate(&group->heap, written_size(group));
    if (!written)
        return STANCE_ERROR_MEMORY;
    for (uint32_t i = 0; i < group->chart->table.count[TABLE_VALUES]; i++)
        written[i] = group->chart->table.values[i].initial;
    group->recorder = (recorder){writer, context, written, instance.slot};
    record_seed(group, instance.slot);
    return STANCE_OK;
}
