// Copies scripts, and writes them as scenarios that say exactly the same.
#include "analysis/player.h"

#include "base/number.h"
#include "table/table.h"

#include <inttypes.h>
#include <math.h>

void script_copy(arena *memory, game_script *copy, const game_script *script)
{
    copy->acts.count = copy->arguments.count = 0;
    for (size_t i = 0; i < script->acts.count; i++)
        ARRAY_APPEND(memory, &copy->acts, script->acts.items[i]);
    for (size_t i = 0; i < script->arguments.count; i++)
        ARRAY_APPEND(memory, &copy->arguments, script->arguments.items[i]);
}

static int64_t plainest_positive(table_type type, interval range)
{
    if (type == STANCE_DURATION) {
        int64_t whole = (range.low + STANCE_MILLISECOND - 1) / STANCE_MILLISECOND * STANCE_MILLISECOND;
        return whole <= range.high ? whole : range.low;
    }
    // A float such as 0.7 is a little above or below the decimal, so the decimal on each side is tried.
    for (int decimals = -1; type == STANCE_FLOAT && decimals <= FLT_DIG + 2; decimals++) {
        double scale = decimals < 1 ? 2 + decimals : pow(10, decimals); // whole numbers, and then halves
        double below = floor(float_of_key(range.low) * scale);
        for (int up = 0; up <= 1; up++)
            if (interval_has(range, key_of_float((float)((below + up) / scale))))
                return key_of_float((float)((below + up) / scale));
    }
    return range.low;
}

int64_t plainest_key(table_type type, interval range)
{
    return range.low > 0    ? plainest_positive(type, range)
           : range.high < 0 ? -plainest_positive(type, (interval){-range.high, -range.low})
                            : 0;
}

// In milliseconds, with the fewest decimals that give the same flick, or else in frames.
static void write_duration(buffer *out, const table *t, int64_t time)
{
    int64_t size = time < 0 ? -time : time, rest = size % STANCE_MILLISECOND, fps = t->settings[0].fps;
    buffer_add(out, time < 0 ? "-" : "");
    if (rest && STANCE_SECOND % fps == 0 && size % (STANCE_SECOND / fps) == 0 && size < STANCE_SECOND * 60) {
        buffer_format(out, "%" PRId64 "f", size / (STANCE_SECOND / fps));
        return;
    }
    buffer_format(out, "%" PRId64, size / STANCE_MILLISECOND);
    int64_t scale = 10;
    for (int decimals = 1; rest; decimals++, scale *= 10) {
        int64_t digits = table_scale_time(rest, scale, STANCE_MILLISECOND);
        if (table_scale_time(digits, STANCE_MILLISECOND, scale) != rest)
            continue;
        buffer_format(out, ".%0*" PRId64, decimals, digits);
        break;
    }
    buffer_add(out, "ms");
}

void script_write_value(buffer *out, const table *t, table_type type, int64_t key)
{
    if (type == STANCE_BOOL) {
        buffer_add(out, key ? "true" : "false");
    } else if (type == STANCE_INT) {
        buffer_format(out, "%" PRId64 "%s", greater(key, -INT32_MAX), key == INT32_MIN ? " - 1" : "");
    } else if (type == STANCE_FLOAT) {
        number_text number = number_shortest(float_of_key(key));
        buffer_format(out, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    } else if (type == STANCE_DURATION) {
        write_duration(out, t, key);
    } else {
        const table_enum *kind = &t->enums[type - STANCE_ENUM];
        buffer_add_name(out, table_name(t, kind->name));
        buffer_add_char(out, '.');
        buffer_add_name(out, table_name(t, t->members[kind->members.first + key].name));
    }
}

static void write_act(buffer *out, const table *t, const game_script *script, game_act act)
{
    static const char *const commands[] = {"set ", "send ", "tick ", "seed "};
    buffer_add(out, commands[act.kind]);
    if (act.kind == ACT_SEED) {
        buffer_format(out, "%" PRId64, act.key);
    } else if (act.kind == ACT_TICK) {
        write_duration(out, t, act.key);
    } else if (act.kind == ACT_SET) {
        buffer_add_name(out, table_name(t, t->values[act.item].name));
        buffer_add_char(out, ' ');
        script_write_value(out, t, t->values[act.item].type, act.key);
    } else {
        table_range parameters = t->events[act.item].parameters;
        buffer_add_name(out, table_name(t, t->events[act.item].name));
        for (uint32_t i = 0; i < parameters.count; i++) {
            buffer_add(out, i ? ", " : "(");
            script_write_value(out, t, t->parameters[parameters.first + i].type,
                               script->arguments.items[act.key + i]);
        }
        buffer_add(out, parameters.count ? ")" : "");
    }
    buffer_add_char(out, '\n');
}

void script_write(buffer *out, const table *t, const game_script *script)
{
    for (size_t i = 0; i < script->acts.count; i++)
        write_act(out, t, script, script->acts.items[i]);
}
