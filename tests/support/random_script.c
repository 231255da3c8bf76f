// Draws inputs, events and ticks that fit a chart.
#include "support/random_script.h"
#include "support/require.h"

#include <float.h>

enum { SCRIPT_KEY = 4, MIN_STEPS = 30, TICK_PERCENT = 40, DRIFT_PERCENT = 70 };

stance_item chart_item_at(const stance_chart *chart, uint32_t kind, uint32_t index)
{
    stance_item item;
    REQUIRE(stance_chart_item(chart, kind, index, &item, sizeof item) == STANCE_OK);
    return item;
}

stance_item random_item(const stance_chart *chart, uint32_t kind, random_source *random)
{
    uint32_t count = stance_chart_count(chart, kind);
    return count ? chart_item_at(chart, kind, (uint32_t)random_below(random, (int)count)) : (stance_item){0};
}

static stance_value round_number(uint32_t type, random_source *random)
{
    static const float floats[] = {0, 0, 0.25F, 0.5F, 0.5F, 0.7F, 0.75F, 1, 1, 1.5F, 2, 3, -0.5F, -1, 1.33F};
    static const int milliseconds[] = {0, 50, 100, 100, 200, 330, -50};
    return type == STANCE_INT     ? stance_int(random_below(random, 5) - 1)
           : type == STANCE_FLOAT ? stance_float(RANDOM_ITEM(random, floats))
                                  : stance_duration(RANDOM_ITEM(random, milliseconds) * STANCE_MILLISECOND);
}

static stance_value extreme_number(uint32_t type, random_source *random)
{
    static const int32_t ints[] = {5, INT32_MAX, INT32_MIN};
    static const float floats[] = {4, -3, 1e-6F, 1e6F, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN};
    static const stance_time times[] = {1, STANCE_SECOND, -STANCE_SECOND, INT64_C(1) << 60};
    return type == STANCE_INT     ? stance_int(RANDOM_ITEM(random, ints))
           : type == STANCE_FLOAT ? stance_float(RANDOM_ITEM(random, floats))
                                  : stance_duration(RANDOM_ITEM(random, times));
}

stance_value random_value(const stance_chart *chart, const stance_item *item, random_source *random,
                          random_manner manner)
{
    if (item->type == STANCE_BOOL)
        return stance_bool(random_chance(random, 50));
    if (item->type == STANCE_ENUM) {
        uint32_t member = item->first + (uint32_t)random_below(random, (int)item->count);
        return stance_enum(chart_item_at(chart, STANCE_ITEM_MEMBER, member).id);
    }
    bool is_extreme = manner == RANDOM_EXTREME && random_chance(random, 50);
    return is_extreme ? extreme_number(item->type, random) : round_number(item->type, random);
}

stance_time random_tick_length(random_source *random, random_manner manner)
{
    static const int milliseconds[] = {0, 0, 25, 50, 50, 50, 100, 100, 100, 200, 37, 450};
    static const stance_time tiny[] = {1, STANCE_MILLISECOND};
    if (random_chance(random, manner == RANDOM_DRIFTING ? 80 : 4))
        return stance_frames(1, 60);
    if (manner == RANDOM_EXTREME && random_chance(random, 30))
        return RANDOM_ITEM(random, tiny);
    return RANDOM_ITEM(random, milliseconds) * STANCE_MILLISECOND;
}

random_step random_set(const stance_chart *chart, random_source *random, random_manner manner)
{
    // Each input replaces the choice so far, in proportion. Floats count double, since blends go by them.
    stance_item chosen = {0};
    int total = 0;
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_VALUE); i++) {
        stance_item item = chart_item_at(chart, STANCE_ITEM_VALUE, i);
        int weight = item.type == STANCE_FLOAT ? 2 : 1;
        if (item.flags & (STANCE_IS_INPUT | STANCE_IS_PREDICATE) &&
            random_below(random, total += weight) < weight)
            chosen = item;
    }
    random_step step = {RANDOM_SET, chosen.id, 1, {random_value(chart, &chosen, random, manner)}, false};
    step.uses_typed_setter = random_chance(random, 50);
    return step;
}

random_step random_send(const stance_chart *chart, random_source *random, random_manner manner)
{
    stance_item event = random_item(chart, STANCE_ITEM_EVENT, random);
    random_step step = {.kind = RANDOM_SEND};
    if (event.count > RANDOM_MAX_ARGUMENTS)
        return step;
    step.id = event.id;
    for (; step.value_count < event.count; step.value_count++) {
        stance_item parameter = chart_item_at(chart, STANCE_ITEM_PARAMETER, event.first + step.value_count);
        step.values[step.value_count] = random_value(chart, &parameter, random, manner);
    }
    return step;
}

// Makes the script's last step set its float to a little more or less than it was.
static void drift(random_script *script, random_source *random)
{
    random_step *last = &script->steps[script->count - 1];
    for (const random_step *step = last; step-- > script->steps;) {
        if (step->kind == RANDOM_SET && step->id == last->id) {
            last->values[0].as.real = step->values[0].as.real + (float)(random_below(random, 21) - 10) / 128;
            return;
        }
    }
}

random_script random_script_for(const stance_chart *chart, uint64_t seed, random_manner manner)
{
    random_source random = random_stream(seed, SCRIPT_KEY);
    random_script script = {.chart = chart};
    int count = MIN_STEPS + random_below(&random, RANDOM_MAX_STEPS - MIN_STEPS);
    int send_percent = manner == RANDOM_DRIFTING ? 15 : 25 + random_below(&random, 45);
    while (script.count < count) {
        random_step *step = &script.steps[script.count++];
        if (script.count == count || random_chance(&random, TICK_PERCENT)) {
            *step = (random_step){
                RANDOM_TICK, 0, 1, {stance_duration(random_tick_length(&random, manner))}, false};
        } else if (random_chance(&random, send_percent)) {
            *step = random_send(chart, &random, manner);
        } else {
            *step = random_set(chart, &random, manner);
            if (manner == RANDOM_DRIFTING && step->values[0].type == STANCE_FLOAT &&
                random_chance(&random, DRIFT_PERCENT))
                drift(&script, &random);
        }
    }
    return script;
}
