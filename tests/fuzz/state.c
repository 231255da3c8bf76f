// Fuzzes snapshots and saves behind their checksums. An input is two bytes that choose a stock chart and a
// variant, and then the snapshot or the save. What is refused changes nothing, and what is accepted is
// played.
#include "fuzz/game.h"
#include "table/bytes.h"

enum { CHOICE_SIZE = 2, TICKS_AFTER = 4, MOST_PLAYED_SLOTS = 3, SEED_ROUNDS = 2 };

// A snapshot's header has its size here, and then a hash that is not checked if it is 0.
enum { SNAPSHOT_SIZE_AT = 16, SNAPSHOT_HEADER_SIZE = 32 };

static void play_every_instance(random_player *player, random_source *random)
{
    for (uint32_t slot = 0; slot < MOST_PLAYED_SLOTS; slot++) {
        stance_instance instance = stance_instance_at(player->group, slot);
        if (!instance.group)
            continue;
        player->instance = instance;
        require_legal_states(instance, false);
        transcript_add_state(&player->log, instance);
        require_state_accepted(instance);
        play_at_random(player, TICKS_AFTER, random);
        require_state_accepted(instance);
        if (random_chance(random, 50))
            player_despawn(player);
    }
}

static void try_state(const stance_chart *chart, state_form form, file_contents state, uint64_t seed)
{
    arena memory = FUZZ_ARENA;
    random_source random = random_stream(seed, fuzz_variation);
    random_player player;
    player_open(&player, chart, 0, random_report_kinds(&random));
    player.log.ignores_windows = player.may_run_out_of_time = true;
    file_contents before = write_state(&memory, player.instance, OF_GROUP, 0);
    if (read_state(player.instance, form, state, 0) == STANCE_OK) {
        play_every_instance(&player, &random);
        REQUIRE(stance_alive(stance_spawn(player.group, NULL)));
        REQUIRE(stance_group_reload(player.group, chart) == STANCE_OK);
    } else {
        REQUIRE(are_equal(before, write_state(&memory, player.instance, OF_GROUP, 0)));
    }
    player_close(&player);
    arena_free(&memory);
}

static uint8_t *copy_after_choice(arena *memory, const uint8_t *bytes, size_t size)
{
    return memcpy(arena_allocate(memory, size - CHOICE_SIZE), bytes + CHOICE_SIZE, size - CHOICE_SIZE);
}

static void run_snapshot(const uint8_t *bytes, size_t size)
{
    if (size < CHOICE_SIZE)
        return;
    arena memory = FUZZ_ARENA;
    uint8_t *copy = copy_after_choice(&memory, bytes, size);
    file_contents state = {(const char *)copy, size - CHOICE_SIZE};
    const stance_chart *chart = stock_chart(bytes[0], 0);
    state_form form = bytes[1] % 2 ? OF_GROUP : OF_INSTANCE;
    if (state.size >= SNAPSHOT_HEADER_SIZE)
        memcpy(copy + SNAPSHOT_SIZE_AT, (uint64_t[]){state.size, 0}, SNAPSHOT_HEADER_SIZE - SNAPSHOT_SIZE_AT);
    try_state(chart, form, state, bytes[1]);
    arena_free(&memory);
}

static void run_save(const uint8_t *bytes, size_t size)
{
    if (size < CHOICE_SIZE)
        return;
    arena memory = FUZZ_ARENA;
    uint8_t *copy = copy_after_choice(&memory, bytes, size);
    file_contents state = {(const char *)copy, size - CHOICE_SIZE};
    if (state.size >= SEAL_SIZE) {
        uint32_t magic_and_version[2];
        memcpy(magic_and_version, copy, sizeof magic_and_version);
        seal_bytes(copy, state.size, magic_and_version[0], magic_and_version[1]);
    }
    try_state(stock_chart(bytes[0], bytes[1]), AS_SAVE, state, bytes[1]);
    arena_free(&memory);
}

static void seed_states(seed_sink sink, bool are_saves)
{
    for (unsigned number = 0; number < STOCK_CHARTS; number++) {
        arena memory = {0};
        random_source random = random_stream(number, 1);
        random_player player;
        player_open(&player, stock_chart(number, 0), 0, STANCE_REPORTS_NONE);
        for (unsigned round = 0; round < SEED_ROUNDS; round++) {
            play_at_random(&player, 1 + random_below(&random, 2 * TICKS_AFTER), &random);
            random_step send = random_send(stock_chart(number, 0), &random, RANDOM_EXTREME);
            REQUIRE(random_apply(player.instance, &send) == STANCE_OK);
            file_contents state = write_state(&memory, player.instance,
                                              are_saves   ? AS_SAVE
                                              : round % 2 ? OF_GROUP
                                                          : OF_INSTANCE,
                                              0);
            buffer seed = {.memory = &memory};
            buffer_add_bytes(&seed, (uint8_t[]){(uint8_t)number, (uint8_t)round}, CHOICE_SIZE);
            buffer_add_bytes(&seed, state.bytes, state.size);
            sink(seed.bytes, seed.length);
            if (number % 3 == 0)
                stance_spawn(player.group, NULL);
        }
        player_close(&player);
        arena_free(&memory);
    }
}

static void seed_snapshots(seed_sink sink)
{
    seed_states(sink, false);
}

static void seed_saves(seed_sink sink)
{
    seed_states(sink, true);
}

static uint64_t pick_number(uint64_t old, random_source *random)
{
    uint64_t power = UINT64_C(1) << (random_chance(random, 50) ? 60 : random_below(random, 64));
    const uint64_t choices[] = {
        0, 1, old + 1, old - 1, old * 2, power, power - 1, 0 - power, (uint64_t)random_below(random, 32)};
    return RANDOM_ITEM(random, choices);
}

// A snapshot's fields have fixed places, so one of them changes and nothing moves.
static size_t change_word(uint8_t *bytes, size_t size, size_t capacity, random_source *random)
{
    (void)capacity;
    size_t first = CHOICE_SIZE + SNAPSHOT_HEADER_SIZE, width = (size_t)2 << random_below(random, 3);
    if (size < first + sizeof(uint64_t))
        return 0;
    size_t step = width < sizeof(uint32_t) ? width : sizeof(uint32_t);
    uint8_t *place =
        bytes + first + step * (size_t)random_below(random, (int)((size - first - width) / step + 1));
    uint64_t word = 0;
    memcpy(&word, place, width);
    word = pick_number(word, random);
    memcpy(place, &word, width);
    return size;
}

// A save is a row of numbers of any length, so one is replaced whole.
static size_t change_number(uint8_t *bytes, size_t size, size_t capacity, random_source *random)
{
    enum { CONTINUES = 0x80, LONGEST_NUMBER = 10 };
    size_t first = CHOICE_SIZE + SEAL_SIZE;
    if (size <= first || size + LONGEST_NUMBER > capacity)
        return 0;
    size_t start = first + (size_t)random_below(random, (int)(size - first));
    while (start > first && bytes[start - 1] & CONTINUES)
        start--;
    byte_reader rest = {bytes + start, size - start, false};
    uint8_t number[LONGEST_NUMBER];
    byte_writer writer = {number, sizeof number, 0};
    write_number(&writer, pick_number(read_number(&rest, UINT64_MAX), random));
    if (rest.failed)
        return 0;
    memmove(bytes + start + writer.size, rest.next, rest.left);
    memcpy(bytes + start, number, writer.size);
    return start + writer.size + rest.left;
}

const fuzz_target snapshot_target = {"snapshot", run_snapshot, seed_snapshots, change_word,
                                     .prepare = load_stock_charts};
const fuzz_target save_target = {"save", run_save, seed_saves, change_number, .prepare = load_stock_charts};
