// Writes a random script as a scenario.
#include "support/random_script.h"
#include "support/require.h"

#include <inttypes.h>
#include <stdio.h>

static const char *member_name(const stance_chart *chart, stance_id id)
{
    uint32_t index = 0;
    while (chart_item_at(chart, STANCE_ITEM_MEMBER, index).id != id)
        index++;
    return chart_item_at(chart, STANCE_ITEM_MEMBER, index).name;
}

static void write_value(FILE *out, const stance_chart *chart, const stance_value *value)
{
    switch (value->type) {
    case STANCE_BOOL:
        fputs(value->as.boolean ? "true" : "false", out);
        break;
    case STANCE_INT:
        fprintf(out, "%" PRId32, value->as.integer);
        break;
    case STANCE_FLOAT:
        fprintf(out, "%.9g", (double)value->as.real);
        break;
    case STANCE_DURATION:
        // Twelve digits tell one flick from the next.
        fprintf(out, "%.12gms", (double)value->as.duration / (double)STANCE_MILLISECOND);
        break;
    default:
        fputs(member_name(chart, value->as.member), out);
    }
}

static void write_shows(FILE *out, const stance_chart *chart)
{
    fputs("show states\n", out);
    if (stance_chart_count(chart, STANCE_ITEM_MOTION))
        fputs("show pose\n", out);
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_VALUE); i++) {
        stance_item value = chart_item_at(chart, STANCE_ITEM_VALUE, i);
        if (value.flags & (STANCE_IS_VAR | STANCE_IS_FACING))
            fprintf(out, "show %s\n", value.name);
    }
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_CURVE); i++)
        fprintf(out, "show curve(%s)\n", chart_item_at(chart, STANCE_ITEM_CURVE, i).name);
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_TRAVEL); i++)
        fprintf(out, "show travel(%s)\n", chart_item_at(chart, STANCE_ITEM_TRAVEL, i).name);
}

static void write_step(FILE *out, const stance_chart *chart, const random_step *step)
{
    bool sends = step->kind == RANDOM_SEND, has_arguments = sends && step->value_count > 0;
    uint32_t kind = sends ? STANCE_ITEM_EVENT : STANCE_ITEM_VALUE;
    if (step->kind == RANDOM_TICK)
        fputs("tick", out);
    else
        fprintf(out, "%s %s", sends ? "send" : "set",
                chart_item_at(chart, kind, stance_chart_find(chart, kind, step->id)).name);
    for (uint32_t i = 0; i < step->value_count; i++) {
        fputs(i > 0 ? ", " : has_arguments ? "(" : " ", out);
        write_value(out, chart, &step->values[i]);
    }
    fputs(has_arguments ? ")\n" : "\n", out);
    if (step->kind == RANDOM_TICK)
        write_shows(out, chart);
}

char *random_scenario_part(const random_script *script, int first, int end)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out);
    for (const random_step *step = script->steps + first; step < script->steps + end; step++) {
        if (step->id || step->kind == RANDOM_TICK)
            write_step(out, script->chart, step);
    }
    REQUIRE(fclose(out) == 0);
    return text;
}

char *random_scenario(const random_script *script)
{
    return random_scenario_part(script, 0, script->count);
}
