// Plays any chart at random.
#include "fuzz/game.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, PATH_SIZE = 16, LARGEST_STOCK_CHART = 14 };

uint32_t pick_reports(random_source *random)
{
    static const uint32_t sets[] = {EVERY_REPORT, STANCE_REPORTS_DEFAULT, STANCE_REPORTS_DEFAULT,
                                    STANCE_REPORTS_NONE};
    return RANDOM_ITEM(random, sets);
}

stance_group *create_heard_group(const stance_chart *chart, uint32_t flags, listener *ear,
                                 random_source *random)
{
    stance_group_options options = {.size = sizeof options,
                                    .flags = flags,
                                    .reports = pick_reports(random),
                                    .on_report = hear_report,
                                    .context = ear};
    stance_group *group = stance_group_create(chart, &options, NULL);
    REQUIRE(group);
    return group;
}

static stance_item item_at(const stance_chart *chart, uint32_t kind, uint32_t index)
{
    stance_item item;
    REQUIRE(stance_chart_item(chart, kind, index, &item, sizeof item) == STANCE_OK);
    return item;
}

stance_item pick_item(const stance_chart *chart, uint32_t kind, random_source *random)
{
    uint32_t count = stance_chart_count(chart, kind);
    return count ? item_at(chart, kind, (uint32_t)random_below(random, (int)count)) : (stance_item){0};
}

stance_value pick_value(const stance_chart *chart, const stance_item *item, random_source *random)
{
    static const int32_t ints[] = {0, 1, 2, 3, 5, -1, INT32_MAX, INT32_MIN};
    static const float floats[] = {0,  0.25F, 1,    2.5F,    4,        -1,
                                   -3, 1e-6F, 1e6F, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN};
    static const stance_time times[] = {
        0, 1, STANCE_SECOND / 10, STANCE_SECOND, -STANCE_SECOND, INT64_C(1) << 60};
    switch (item->type) {
    case STANCE_BOOL:
        return stance_bool(random_chance(random, 50));
    case STANCE_INT:
        return stance_int(RANDOM_ITEM(random, ints));
    case STANCE_FLOAT:
        return stance_float(RANDOM_ITEM(random, floats));
    case STANCE_DURATION:
        return stance_duration(RANDOM_ITEM(random, times));
    default:
        return stance_enum(
            item_at(chart, STANCE_ITEM_MEMBER, item->first + (uint32_t)random_below(random, (int)item->count))
                .id);
    }
}

stance_time pick_tick(random_source *random)
{
    static const stance_time ticks[] = {0,
                                        1,
                                        STANCE_MILLISECOND,
                                        STANCE_SECOND / 60,
                                        STANCE_SECOND / 20,
                                        STANCE_SECOND / 10,
                                        STANCE_SECOND / 4};
    return RANDOM_ITEM(random, ticks);
}

static stance_status set_by_type(stance_instance instance, stance_id input, stance_value value)
{
    switch (value.type) {
    case STANCE_BOOL:
        return stance_set_bool(instance, input, value.as.boolean);
    case STANCE_INT:
        return stance_set_int(instance, input, value.as.integer);
    case STANCE_FLOAT:
        return stance_set_float(instance, input, value.as.real);
    case STANCE_DURATION:
        return stance_set_duration(instance, input, value.as.duration);
    default:
        return stance_set_enum(instance, input, value.as.member);
    }
}

stance_status set_any_input(stance_instance instance, random_source *random)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item input = pick_item(chart, STANCE_ITEM_VALUE, random);
    if (!(input.flags & (STANCE_IS_INPUT | STANCE_IS_PREDICATE)))
        return STANCE_OK;
    stance_value value = pick_value(chart, &input, random);
    return random_chance(random, 50) ? stance_set(instance, input.id, &value)
                                     : set_by_type(instance, input.id, value);
}

stance_status send_any_event(stance_instance instance, random_source *random)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item event = pick_item(chart, STANCE_ITEM_EVENT, random);
    if (!event.id || event.count > MOST_ARGUMENTS)
        return STANCE_OK;
    stance_value arguments[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < event.count; i++) {
        stance_item parameter = item_at(chart, STANCE_ITEM_PARAMETER, event.first + i);
        arguments[i] = pick_value(chart, &parameter, random);
    }
    return stance_send(instance, event.id, arguments, event.count);
}

bool is_worth_going_on(stance_status status, random_source *random)
{
    return status != STANCE_ERROR_LOOP || random_chance(random, 30);
}

uint64_t play_at_random(stance_instance instance, int ticks, random_source *random)
{
    uint64_t digest = 0;
    for (stance_status status = STANCE_OK; ticks-- && is_worth_going_on(status, random);) {
        for (int inputs = random_below(random, 4); inputs--;)
            REQUIRE(set_any_input(instance, random) == STANCE_OK);
        for (int events = random_below(random, 3); events--;)
            REQUIRE(send_any_event(instance, random) == STANCE_OK);
        status = stance_tick(instance.group, pick_tick(random));
        if (status == STANCE_ERROR_LIMIT) // a forged clock is at the end of time
            break;
        REQUIRE(status == STANCE_OK || status == STANCE_ERROR_LOOP || status == STANCE_ERROR_NEVER);
        require_legal_states(instance, true);
        digest = mix(mix_status(digest, status), require_sound_queries(instance, random));
    }
    return digest;
}

static void describe_chart(const stance_chart *chart)
{
    for (uint32_t kind = 0; kind <= STANCE_ITEM_NEVER; kind++) {
        for (uint32_t i = 0; i < stance_chart_count(chart, kind); i++) {
            stance_item item = item_at(chart, kind, i);
            REQUIRE(item.index == i && strlen(item.name) + strlen(item.file) < SOURCE_SIZE_LIMIT);
            REQUIRE(kind > STANCE_ITEM_ENUM || stance_chart_find(chart, kind, item.id) == i);
            char path[PATH_SIZE];
            if (kind == STANCE_ITEM_STATE && stance_chart_path(chart, i, path, sizeof path) < sizeof path)
                REQUIRE(stance_id_of(path) == item.id);
        }
    }
}

uint64_t exercise_chart(const stance_chart *chart, uint32_t flags, int ticks, uint64_t seed)
{
    random_source random = random_stream(seed, fuzz_variation);
    listener ear = {0};
    describe_chart(chart);
    flags |= seed % 2 ? STANCE_GROUP_CHECK_NEVER : 0;
    stance_group *group = create_heard_group(chart, flags, &ear, &random);
    stance_instance instance = stance_spawn(group, NULL);
    uint64_t digest = play_at_random(instance, ticks / 2, &random);
    require_state_accepted(instance);
    REQUIRE(stance_group_reload(group, chart) == STANCE_OK);
    digest = mix(digest, play_at_random(instance, ticks / 2, &random));
    require_state_accepted(instance);
    REQUIRE(stance_despawn(instance) == STANCE_OK);
    require_windows_closed(&ear);
    stance_group_destroy(group);
    return mix(digest, ear.digest);
}

random_options stock_options(unsigned number, unsigned edit)
{
    random_options options = random_options_for(number % STOCK_CHARTS);
    options.edit = edit % STOCK_EDITS;
    options.size = options.size < LARGEST_STOCK_CHART ? options.size : LARGEST_STOCK_CHART;
    if (number % 2)
        options.features = RANDOM_EVERYTHING & ~RANDOM_RECKLESS;
    return options;
}

file_contents stock_table(unsigned number, unsigned edit)
{
    static arena kept;
    static file_contents tables[STOCK_CHARTS][STOCK_EDITS];
    file_contents *table = &tables[number % STOCK_CHARTS][edit % STOCK_EDITS];
    if (table->bytes)
        return *table;
    random_options options = stock_options(number, edit);
    char *text = random_chart(&options);
    arena memory = {0};
    compilation result;
    REQUIRE(compile_bytes(&memory, "stock.chart", text, strlen(text),
                          &(compile_options){.goal = COMPILE_TABLE, .strip = number % 4 != 0},
                          &(diagnostics){.memory = &memory}, &result));
    *table = (file_contents){arena_copy(&kept, result.bytes, result.size), result.size};
    arena_free(&memory);
    free(text);
    return *table;
}

const stance_chart *stock_chart(unsigned number, unsigned edit)
{
    static stance_chart *charts[STOCK_CHARTS][STOCK_EDITS];
    stance_chart **chart = &charts[number % STOCK_CHARTS][edit % STOCK_EDITS];
    if (!*chart) {
        file_contents table = stock_table(number, edit);
        *chart = stance_chart_load(table.bytes, table.size, NULL, NULL);
    }
    return *chart;
}

void load_stock_charts(void)
{
    for (unsigned number = 0; number < STOCK_CHARTS; number++)
        for (unsigned edit = 0; edit < STOCK_EDITS; edit++)
            REQUIRE(stock_chart(number, edit));
}
