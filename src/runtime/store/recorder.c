// Writes a scenario, without the C library and so whatever the game's locale is.
#include "runtime/tick/tick.h"

// The observer's state.
typedef struct {
    stance_writer write;
    void *context;
    uint64_t size;
    table_cell written[]; // for each value, what the scenario has set it to
} recorder;

static recorder *recorder_of(const stance_group *group)
{
    return group->observer.state;
}

static void put_text(const stance_group *group, const char *text)
{
    recorder_of(group)->write(text, text_length(text), recorder_of(group)->context);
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

static void record_inputs(const instance_context *c)
{
    const stance_group *group = c->group;
    for (uint32_t i = 0; i < c->chart->table.count[TABLE_VALUES]; i++) {
        const chart_value *value = &c->chart->values[i];
        table_cell cell = read_value(c, value);
        if (value->home == HOME_RECORD || cell == recorder_of(group)->written[i])
            continue;
        recorder_of(group)->written[i] = cell;
        put_text(group, "set ");
        put_name(group, c->chart->names[STANCE_ITEM_VALUE][i].name);
        put_text(group, " ");
        put_cell(group, value->type, cell);
        put_text(group, "\n");
    }
}

static void record_events(const instance_context *c)
{
    const table *t = &c->chart->table;
    for (inbox_reader inbox = inbox_of(c->group, c->slot); inbox.last;) {
        if (has_pending_report(&inbox)) {
            for (uint32_t words = message_words(inbox_read(&inbox)); words; words--)
                inbox_read(&inbox);
            continue;
        }
        const table_message *event = &t->events[message_tag(inbox_read(&inbox))];
        put_text(c->group, "send ");
        put_name(c->group, table_name(t, event->name));
        for (uint32_t i = 0; i < event->parameters.count; i++) {
            put_text(c->group, i ? ", " : "(");
            put_cell(c->group, t->parameters[event->parameters.first + i].type, inbox_read(&inbox));
        }
        put_text(c->group, event->parameters.count ? ")\n" : "\n");
    }
}

static void record_tick(const instance_context *c, stance_time dt)
{
    record_inputs(c);
    record_events(c);
    // A time scale can make one tick longer than a scenario's may be.
    do {
        put_text(c->group, "tick ");
        put_duration(c->group, dt < TABLE_TICK_LIMIT ? dt : TABLE_TICK_LIMIT);
        put_text(c->group, "\n");
    } while ((dt -= TABLE_TICK_LIMIT) > 0);
}

static void record_seed(stance_group *group, uint32_t slot)
{
    uint64_t seed;
    if (!group->chart->random_at)
        return;
    memcpy(&seed, record_bytes(group, slot) + group->chart->random_at, sizeof seed);
    put_text(group, "seed ");
    put_decimal(group, false, seed, 0);
    put_text(group, "\n");
}

// `reason`, if not NULL, is written as a comment.
static void stop_recording(stance_group *group, const char *reason)
{
    if (reason) {
        put_text(group, "// The recording ends here: ");
        put_text(group, reason);
        put_text(group, ".\n");
    }
    heap_release(&group->heap, recorder_of(group), recorder_of(group)->size);
    group->observer = (observer){0};
}

static void observe(stance_group *group, uint32_t what, stance_time dt)
{
    if (what == SEEN_TICK) {
        record_tick(&group->context, dt);
    } else if (what == SEEN_SEED) {
        record_seed(group, group->observer.slot);
    } else if (what == SEEN_DESPAWN) {
        record_inputs(&group->context);
        put_text(group, "despawn\n");
        stop_recording(group, NULL);
    } else {
        stop_recording(group, what == SEEN_REPLACING ? "the instance was restored or loaded"
                              : what == SEEN_RESTORE ? "the group was restored"
                              : what == SEEN_RELOAD  ? "the chart was reloaded"
                                                     : NULL);
    }
}

stance_status stance_record(stance_instance instance, stance_writer writer, void *context)
{
    stance_status status = check_instance(instance);
    stance_group *group = instance.group;
    if (status || !writer) {
        if (!status)
            tell_observer(group, instance.slot, SEEN_DESTROY, 0);
        return status;
    }
    if (group->observer.observe || record_of(group, instance.slot)->flags != RECORD_INCOMPLETE)
        return STANCE_ERROR_BUSY;
    const table *t = &group->chart->table;
    uint64_t size = sizeof(recorder) + (uint64_t)t->count[TABLE_VALUES] * sizeof(table_cell);
    recorder *state = heap_allocate(&group->heap, size);
    if (!state)
        return STANCE_ERROR_MEMORY;
    *state = (recorder){writer, context, size};
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        state->written[i] = t->values[i].initial;
    group->observer = (observer){observe, state, instance.slot};
    record_seed(group, instance.slot);
    return STANCE_OK;
}
