// Copies scripts, and writes them as scenarios that say exactly the same.
#include "analysis/player.h"

#include "table/spelling.h"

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

static void add_to_buffer(const char *text, size_t size, void *out)
{
    buffer_add_bytes(out, text, size);
}

void script_write_value(buffer *out, const table *t, table_type type, int64_t key)
{
    put_cell(&(text_sink){add_to_buffer, out, t->settings->fps}, t, type, cell_of_key(type, key));
}

void script_write(buffer *out, const table *t, const game_script *script)
{
    static const char *const commands[] = {"set ", "send ", "tick ", "seed "};
    FOR_EACH (game_act, act, script->acts) {
        table_range parameters = act->kind == ACT_SEND ? t->events[act->item].parameters : (table_range){0};
        buffer_add(out, commands[act->kind]);
        if (act->kind == ACT_SEND) {
            buffer_add_name(out, table_name(t, t->events[act->item].name));
        } else if (act->kind == ACT_SET) {
            buffer_add_name(out, table_name(t, t->values[act->item].name));
            buffer_add_char(out, ' ');
            script_write_value(out, t, t->values[act->item].type, act->key);
        } else {
            script_write_value(out, t, act->kind == ACT_TICK ? STANCE_DURATION : STANCE_INT, act->key);
        }
        for (uint32_t i = 0; i < parameters.count; i++) {
            buffer_add(out, i ? ", " : "(");
            script_write_value(out, t, t->parameters[parameters.first + i].type,
                               script->arguments.items[act->key + i]);
        }
        buffer_add(out, parameters.count ? ")\n" : "\n");
    }
}
