// Puts any chart through the random player, with snapshots, saves and a reload on the way.
#include "fuzz/game.h"

#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 16, LARGEST_STOCK_CHART = 14 };

static stance_status write_into(stance_instance instance, state_form form, void *bytes, size_t *size,
                                uint32_t flags)
{
    return form == OF_INSTANCE ? stance_snapshot(instance, bytes, *size, size, flags)
           : form == OF_GROUP  ? stance_group_snapshot(instance.group, bytes, *size, size, flags)
                               : stance_save(instance, bytes, *size, size, 0);
}

file_contents write_state(arena *memory, stance_instance instance, state_form form, uint32_t flags)
{
    size_t size = 0;
    REQUIRE(write_into(instance, form, NULL, &size, flags) == STANCE_ERROR_BUFFER);
    char *bytes = arena_allocate(memory, size);
    REQUIRE(write_into(instance, form, bytes, &size, flags) == STANCE_OK);
    return (file_contents){bytes, size};
}

stance_status read_state(stance_instance instance, state_form form, file_contents state, uint32_t flags)
{
    return form == OF_INSTANCE ? stance_restore(instance, state.bytes, state.size, flags)
           : form == OF_GROUP
               ? stance_group_restore(instance.group, state.bytes, state.size, flags)
               : stance_load_save(instance, state.bytes, state.size, flags ? STANCE_SAVE_ANY_CHART : 0);
}

bool are_equal(file_contents one, file_contents other)
{
    return one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
}

void require_state_accepted(stance_instance instance)
{
    arena memory = FUZZ_ARENA;
    file_contents of_group = write_state(&memory, instance, OF_GROUP, 0),
                  of_instance = write_state(&memory, instance, OF_INSTANCE, 0);
    REQUIRE(read_state(instance, OF_GROUP, of_group, 0) == STANCE_OK);
    REQUIRE(are_equal(of_group, write_state(&memory, instance, OF_GROUP, 0)));
    REQUIRE(read_state(instance, OF_INSTANCE, of_instance, 0) == STANCE_OK);
    REQUIRE(are_equal(of_instance, write_state(&memory, instance, OF_INSTANCE, 0)));

    stance_group *other = stance_group_create(stance_group_chart(instance.group), NULL, NULL);
    file_contents save = write_state(&memory, instance, AS_SAVE, 0);
    REQUIRE(read_state(stance_spawn(other, NULL), AS_SAVE, save, 0) == STANCE_OK);
    stance_group_destroy(other);
    arena_free(&memory);
}

void play_at_random(random_player *player, int ticks, random_source *random)
{
    random_script script =
        random_script_for(stance_group_chart(player->group), random_next(random), RANDOM_EXTREME);
    for (int i = 0; i < script.count && ticks > 0; i++) {
        player_play(player, &script, i, i + 1);
        ticks -= script.steps[i].kind == RANDOM_TICK;
        if (player->has_looped && !is_worth_going_on(random))
            break;
    }
}

bool is_worth_going_on(random_source *random)
{
    return random_chance(random, 30);
}

static void describe_chart(const stance_chart *chart)
{
    for (uint32_t kind = 0; kind <= STANCE_ITEM_NEVER; kind++) {
        for (uint32_t i = 0; i < stance_chart_count(chart, kind); i++) {
            stance_item item = chart_item_at(chart, kind, i);
            REQUIRE(item.index == i && strlen(item.name) + strlen(item.file) < SOURCE_SIZE_LIMIT);
            REQUIRE(kind > STANCE_ITEM_ENUM || stance_chart_find(chart, kind, item.id) == i);
            char path[PATH_SIZE];
            if (kind == STANCE_ITEM_STATE && stance_chart_path(chart, i, path, sizeof path) < sizeof path)
                REQUIRE(stance_id_of(path) == item.id);
        }
    }
}

const char *exercise_chart(arena *memory, const stance_chart *chart, uint32_t flags, int ticks, uint64_t seed)
{
    random_source random = random_stream(seed, fuzz_variation);
    random_player player;
    describe_chart(chart);
    flags |= seed % 2 ? STANCE_GROUP_CHECK_NEVER : 0;
    player_open(&player, chart, flags, random_report_kinds(&random));
    play_at_random(&player, ticks / 2, &random);
    require_state_accepted(player.instance);
    REQUIRE(stance_group_reload(player.group, chart) == STANCE_OK);
    play_at_random(&player, ticks / 2, &random);
    require_state_accepted(player.instance);
    player_despawn(&player);
    const char *text = arena_format(memory, "%s", transcript_text(&player.log));
    player_close(&player);
    return text;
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
