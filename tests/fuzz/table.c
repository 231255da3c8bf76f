// Fuzzes tables behind their checksum: what loads is listed as `stance dump` does, and played.
#include "cli/listing.h"
#include "fuzz/game.h"
#include "scenario/scenario.h"
#include "table/schema.h"

enum { TICKS = 10 };

static uint8_t *sealed_copy(arena *memory, const uint8_t *bytes, size_t size)
{
    uint8_t *copy = arena_allocate(memory, size);
    if (size)
        memcpy(copy, bytes, size);
    table_seal(copy, size);
    return copy;
}

static void *allocate_in_arena(void *memory, size_t size)
{
    return arena_allocate(memory, size);
}

static void run_table(const uint8_t *bytes, size_t size)
{
    arena memory = FUZZ_ARENA;
    const uint8_t *sealed = sealed_copy(&memory, bytes, size);
    stance_error error;
    stance_chart *chart = stance_chart_load(sealed, size, NULL, &error);
    REQUIRE(chart || (error.status != STANCE_OK && error.message[0]));
    if (chart) {
        // A forged table must be safe, but may ask what no chart can, so its paths need not agree.
        exercise_chart(&memory, chart, size % 5 ? 0 : STANCE_GROUP_NO_SLEEP, TICKS, size);
        table decoded;
        REQUIRE(table_decode(&decoded, sealed, size, allocate_in_arena, &memory, NULL).status == STANCE_OK);
        list_table(&(buffer){.memory = &memory}, &decoded);
        scenario_chart for_scenarios;
        REQUIRE(scenario_chart_open(&for_scenarios, &memory, "a.chartb", sealed, size, (file_reader){0},
                                    &(diagnostics){.memory = &memory}));
        scenario_chart_close(&for_scenarios);
    }
    stance_chart_destroy(chart);
    arena_free(&memory);
}

static uint32_t pick_word(const table *t, const schema_field *field, uint32_t old, random_source *random)
{
    static const float floats[] = {0, 1, -1, 0.5F, 1e-38F, 3e38F, -3e38F, 360};
    static const uint32_t numbers[] = {0, 1, 2, UINT16_MAX, INT32_MAX, TABLE_NONE};
    bool is_index = field->kind == FIELD_INDEX || field->kind == FIELD_OPTIONAL || field->kind == FIELD_RANGE;
    if (field->kind == FIELD_FLOAT) {
        memcpy(&old, &RANDOM_ITEM(random, floats), sizeof old);
        return old;
    }
    if (random_chance(random, 25))
        return RANDOM_ITEM(random, numbers);
    if (random_chance(random, 40))
        return random_chance(random, 50) ? old + 1 : old - 1;
    uint32_t bound = is_index                     ? schema_bound(t, field->bound)
                     : field->kind == FIELD_BELOW ? field->bound
                                                  : 2 * old + 4;
    return (uint32_t)(random_next(random) % ((uint64_t)bound + 1));
}

static void change_field(table *t, random_source *random)
{
    static const int64_t times[] = {
        0, 1, -1, 2, STANCE_MILLISECOND, STANCE_SECOND, INT32_MAX, TABLE_TIME_LIMIT, -TABLE_TIME_LIMIT};
    uint32_t section;
    do
        section = (uint32_t)random_below(random, TABLE_SECTION_COUNT);
    while (!t->count[section]);
    const schema_field *field = schema_fields(section);
    int fields = 0;
    while (field[fields].kind != FIELD_END)
        fields++;
    field += random_below(random, fields);
    uint8_t *column = (uint8_t *)schema_records(t, section) + field->offset;
    size_t stride = schema_of(section)->record_size;
    uint8_t *place = column + stride * (size_t)random_below(random, (int)t->count[section]);
    size_t width =
        field->kind == FIELD_SIGNED || field->kind == FIELD_RANGE ? sizeof(int64_t) : sizeof(uint32_t);
    if (random_chance(random, 30)) {
        // No two fields may share code or a range, so a swap gets further than a copy.
        uint8_t *other = column + stride * (size_t)random_below(random, (int)t->count[section]),
                held[sizeof(int64_t)];
        memcpy(held, other, width);
        memmove(other, place, width);
        memcpy(place, held, width);
    } else if (field->kind == FIELD_SIGNED) {
        memcpy(place, &RANDOM_ITEM(random, times), width);
    } else {
        uint32_t word;
        place += field->kind == FIELD_RANGE && random_chance(random, 50) ? sizeof word : 0;
        memcpy(&word, place, sizeof word);
        word = pick_word(t, field, word, random);
        memcpy(place, &word, sizeof word);
    }
}

static size_t change_records(uint8_t *bytes, size_t size, size_t capacity, random_source *random)
{
    arena memory = {0};
    table decoded;
    size_t result = 0;
    if (!table_decode(&decoded, sealed_copy(&memory, bytes, size), size, allocate_in_arena, &memory, NULL)
             .status) {
        do
            change_field(&decoded, random);
        while (random_chance(random, 20));
        if (table_encode(&decoded, NULL) <= capacity)
            result = table_encode(&decoded, bytes);
    }
    arena_free(&memory);
    return result;
}

static void seed_case(const char *path, file_contents text, void *sink)
{
    arena memory = {0};
    compilation result;
    if (compile_bytes(&memory, path, text.bytes, text.size,
                      &(compile_options){COMPILE_TABLE, file_system_reader(), false},
                      &(diagnostics){.memory = &memory}, &result))
        (*(seed_sink *)sink)(result.bytes, result.size);
    arena_free(&memory);
}

static void seed_tables(seed_sink sink)
{
    for_each_file("tests/cases/*/*.chart", seed_case, (void *)&sink);
    for (unsigned i = 0; i < STOCK_CHARTS; i++)
        sink(stock_table(i, 0).bytes, stock_table(i, 0).size);
}

const fuzz_target table_target = {"table", run_table, seed_tables, .mutate = change_records};
