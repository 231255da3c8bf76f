// Makes up what a game does to an instance of a random chart, and writes it as a scenario.
#include "support/random_chart.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MILLISECOND = 705600, FRAME = 11760000, SCRIPT_KEY = 4, MIN_STEPS = 30, MAX_PIECES = 6 };

static bool has(unsigned features, unsigned wanted)
{
    return (features & wanted) == wanted;
}

static random_value make_value(random_source *random, random_type type)
{
    static const int hundredths[] = {0, 0, 25, 50, 50, 70, 75, 100, 100, 150, 200, 300, -50, -100, 133};
    static const int milliseconds[] = {0, 50, 100, 100, 200, 330, -50};
    switch (type) {
    case RANDOM_INT:
        return (random_value){type, random_below(random, 5) - 1};
    case RANDOM_FLOAT:
        return (random_value){type, RANDOM_ITEM(random, hundredths)};
    case RANDOM_DURATION:
        return (random_value){type, (int64_t)RANDOM_ITEM(random, milliseconds) * MILLISECOND};
    default:
        return (random_value){type, random_below(random, type == RANDOM_ENUM ? 3 : 2)};
    }
}

static random_step make_set(random_source *random, unsigned features)
{
    static const struct {
        const char *name;
        random_type type;
    } inputs[] = {{"a", RANDOM_BOOL},  {"b", RANDOM_BOOL},    {"p", RANDOM_BOOL},
                  {"x", RANDOM_FLOAT}, {"x", RANDOM_FLOAT},   {"y", RANDOM_FLOAT},
                  {"n", RANDOM_INT},   {"held", RANDOM_ENUM}, {"span", RANDOM_DURATION}};
    const int bool_count = 3, count = sizeof inputs / sizeof *inputs;
    int index = random_below(random, has(features, RANDOM_NUMBERS) ? count : bool_count);
    return (random_step){RANDOM_SET, inputs[index].name, 1, {make_value(random, inputs[index].type)}};
}

static random_step make_send(random_source *random, unsigned features)
{
    static const char *const events[] = {"e0", "e1", "e2"};
    random_step step = {.kind = RANDOM_SEND, .name = RANDOM_ITEM(random, events)};
    if ((features & (RANDOM_VARS | RANDOM_RAISE)) && random_chance(random, 20)) {
        step.name = "refuel";
    } else if (has(features, RANDOM_NUMBERS | RANDOM_VARS) && random_chance(random, 20)) {
        step.name = "hit";
        step.values[step.value_count++] = make_value(random, RANDOM_INT);
        step.values[step.value_count++] = make_value(random, RANDOM_FLOAT);
    }
    return step;
}

static random_step make_tick(random_source *random)
{
    static const int milliseconds[] = {0, 0, 25, 50, 50, 50, 100, 100, 100, 200, 37, 450};
    int64_t length = (int64_t)RANDOM_ITEM(random, milliseconds) * MILLISECOND;
    if (random_chance(random, 4))
        length = FRAME;
    return (random_step){RANDOM_TICK, NULL, 1, {{RANDOM_DURATION, length}}};
}

random_script random_script_for(const random_options *options, uint64_t variation)
{
    random_source random = random_stream(options->seed, SCRIPT_KEY);
    random = random_stream(random.state, variation);
    random_script script = {.features = options->features};
    int count = MIN_STEPS + random_below(&random, RANDOM_MAX_STEPS - MIN_STEPS);
    int send_percent = 10 + random_below(&random, 45);
    while (script.count < count) {
        random_step *step = &script.steps[script.count++];
        if (script.count == count || random_chance(&random, 40))
            *step = make_tick(&random);
        else if (random_chance(&random, send_percent + 15))
            *step = make_send(&random, options->features);
        else
            *step = make_set(&random, options->features);
    }
    return script;
}

static void write_value(FILE *out, random_value value)
{
    static const char *const members[] = {"sword", "bow", "staff"};
    int64_t size = value.number < 0 ? -value.number : value.number;
    switch (value.type) {
    case RANDOM_BOOL:
        fputs(value.number ? "true" : "false", out);
        break;
    case RANDOM_INT:
        fprintf(out, "%" PRId64, value.number);
        break;
    case RANDOM_FLOAT:
        fprintf(out, "%s%" PRId64 ".%02" PRId64, value.number < 0 ? "-" : "", size / 100, size % 100);
        break;
    case RANDOM_DURATION:
        if (value.number % MILLISECOND == 0)
            fprintf(out, "%" PRId64 "ms", value.number / MILLISECOND);
        else
            fprintf(out, "%" PRId64 "f", value.number / FRAME);
        break;
    case RANDOM_ENUM:
        fputs(members[value.number], out);
        break;
    }
}

static void write_tick(FILE *out, int64_t length)
{
    fputs("tick ", out);
    write_value(out, (random_value){RANDOM_DURATION, length});
    fputc('\n', out);
}

// Cuts pieces off a tick, often at the round times at which things are due, and returns what is left.
static int64_t write_pieces(FILE *out, int64_t length, random_source *random)
{
    static const int milliseconds[] = {0, 1, 7, 25, 49, 50, 50, 100};
    for (int count = random_below(random, MAX_PIECES); count > 0; count--) {
        int64_t piece = length % MILLISECOND ? 0 : (int64_t)RANDOM_ITEM(random, milliseconds) * MILLISECOND;
        if (piece <= length) {
            write_tick(out, piece);
            length -= piece;
        }
    }
    return length;
}

static void write_shows(FILE *out, unsigned features)
{
    fputs("show states\n", out);
    if (has(features, RANDOM_CLIPS))
        fputs("show pose\n", out);
    if (has(features, RANDOM_NUMBERS | RANDOM_VARS))
        fputs("show count\nshow amount\nshow charge\nshow last\nshow spare\n", out);
    if (has(features, RANDOM_NUMBERS | RANDOM_CLIPS | RANDOM_BLENDS))
        fputs("show heading\n", out);
}

static void write_command(FILE *out, const random_step *step)
{
    bool has_arguments = step->kind == RANDOM_SEND && step->value_count > 0;
    fprintf(out, "%s %s", step->kind == RANDOM_SET ? "set" : "send", step->name);
    for (int i = 0; i < step->value_count; i++) {
        fputs(i > 0 ? ", " : has_arguments ? "(" : " ", out);
        write_value(out, step->values[i]);
    }
    fputs(has_arguments ? ")\n" : "\n", out);
}

char *random_scenario_part(const random_script *script, int first, int end, uint64_t cut)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        abort();
    random_source random = random_stream(cut, (uint64_t)first);
    for (const random_step *step = script->steps + first; step < script->steps + end; step++) {
        if (step->kind == RANDOM_TICK) {
            int64_t length = step->values[0].number;
            write_tick(out, cut ? write_pieces(out, length, &random) : length);
            write_shows(out, script->features);
        } else {
            write_command(out, step);
        }
    }
    if (fclose(out) != 0)
        abort();
    return text;
}

char *random_scenario(const random_script *script, uint64_t cut)
{
    return random_scenario_part(script, 0, script->count, cut);
}
