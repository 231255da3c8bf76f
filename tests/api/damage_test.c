// Tables, snapshots and saves that are damaged, or come from a later version.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"
#include "table/opcodes.h"
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

// Offsets in the headers, as docs/formats.md gives them.
enum { VERSION_AT = 4, HEADER_SIZE = 16 };

typedef stance_status (*opener)(stance_instance instance, blob bytes);

static stance_status open_table(stance_instance instance, blob stored)
{
    (void)instance;
    stance_error error;
    stance_chart *chart = stance_chart_load(stored.bytes, stored.size, NULL, &error);
    if (chart) {
        stance_group *group = stance_group_create(chart, NULL, NULL);
        stance_spawn(group, NULL);
        play_frames(group, 0, 8);
        stance_group_destroy(group);
        stance_chart_destroy(chart);
    } else if (!error.status || !*error.message) {
        ck_abort_msg("a table was refused without a cause");
    }
    return error.status;
}

static stance_status open_snapshot(stance_instance instance, blob bytes)
{
    return stance_restore(instance, bytes.bytes, bytes.size, 0);
}

static stance_status open_group_snapshot(stance_instance instance, blob bytes)
{
    return stance_group_restore(instance.group, bytes.bytes, bytes.size, 0);
}

static stance_status open_save(stance_instance instance, blob bytes)
{
    return stance_load_save(instance, bytes.bytes, bytes.size, 0);
}

// It is in mid-fade, with events sent, beside a free slot.
static stance_instance busy_instance(void)
{
    stance_instance it = instance_of(busy_text());
    play_frames(it.group, 0, 40);
    stance_despawn(stance_spawn(it.group, NULL));
    stance_send(it, ID("jump"), &(stance_value){.type = STANCE_FLOAT}, 1);
    stance_send(it, ID("hit"), (stance_value[]){stance_int(1), stance_enum(ID("bow"))}, 2);
    stance_set_bool(it, ID("moving"), number_of(it, "moving") == 0);
    after_ms(it, 20);
    stance_send(it, ID("hit"), (stance_value[]){stance_int(2), stance_enum(ID("sword"))}, 2);
    return it;
}

static bool is_refusal(stance_status status)
{
    return status == STANCE_ERROR_DAMAGED || status == STANCE_ERROR_VERSION || status == STANCE_ERROR_FOREIGN;
}

static void assert_all_damage_refused(stance_instance it, blob whole, opener open)
{
    blob before = group_snapshot_of(it.group);
    uint8_t *bytes = keep_until_exit(calloc(whole.size + 1, 1));
    // A cut copy ends where its block does, so that a read past it shows.
    for (size_t size = 0; size < whole.size; size++)
        if (open(it, (blob){memcpy(bytes + whole.size + 1 - size, whole.bytes, size), size}) !=
            STANCE_ERROR_DAMAGED)
            ck_abort_msg("the first %zu bytes were not refused as damaged", size);
    memcpy(bytes, whole.bytes, whole.size);
    assert_fails(open(it, (blob){bytes, whole.size + 1}), DAMAGED);
    for (size_t bit = 0; bit < 8 * whole.size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (!is_refusal(open(it, (blob){bytes, whole.size})))
            ck_abort_msg("a flip of bit %zu was not refused", bit);
        bytes[bit / 8] = whole.bytes[bit / 8];
    }
    bytes[VERSION_AT] += 100;
    assert_fails(open(it, (blob){bytes, whole.size}), VERSION);
    ck_assert(same_bytes(group_snapshot_of(it.group), before) && !*heard(it.group));
    assert_ok(open(it, whole));
}

START_TEST(every_truncation_and_bit_flip_is_refused_and_changes_nothing)
{
    stance_instance it = busy_instance();
    assert_all_damage_refused(it, table_of(busy_text()), open_table);
    assert_all_damage_refused(it, snapshot_of(it), open_snapshot);
    assert_all_damage_refused(it, group_snapshot_of(it.group), open_group_snapshot);
    assert_all_damage_refused(it, save_of(it), open_save);
}
END_TEST

// Tables and saves share a header, except for its first word.
static blob resealed(uint8_t *bytes, size_t size)
{
    uint8_t magic[VERSION_AT];
    memcpy(magic, bytes, sizeof magic);
    table_seal(bytes, size);
    memcpy(bytes, magic, sizeof magic);
    return (blob){bytes, size};
}

// What is accepted must run, and then be fit to snapshot and save again.
static void assert_runs(stance_instance it, size_t place)
{
    static uint8_t buffer[8192];
    size_t size;
    stance_pose(it, NULL, 0, 0);
    play_frames(it.group, 0, 4);
    if (stance_alive(it) &&
        (stance_snapshot(it, buffer, sizeof buffer, &size, 0) || stance_restore(it, buffer, size, 0) ||
         stance_save(it, buffer, sizeof buffer, &size, 0) || stance_load_save(it, buffer, size, 0)))
        ck_abort_msg("after damage at byte %zu the instance cannot be stored", place);
}

// Flips two bits of each byte, one at a time, with no checksum in the way.
static void assert_damage_is_harmless(stance_instance it, blob whole, opener open, bool is_sealed)
{
    blob before = group_snapshot_of(it.group);
    uint8_t *bytes = copy_of(whole);
    size_t refused = 0;
    for (size_t flip = 2 * HEADER_SIZE; flip < 2 * whole.size; flip++) {
        size_t place = flip / 2;
        bytes[place] ^= (uint8_t)(1 << (flip % 2 ? 1 + place % 7 : 0));
        stance_status status = open(it, is_sealed ? resealed(bytes, whole.size) : (blob){bytes, whole.size});
        refused += is_refusal(status);
        if (!status && open != open_table)
            assert_runs(it, place);
        stance_group_restore(it.group, before.bytes, before.size, 0);
        bytes[place] = whole.bytes[place];
    }
    ck_assert_uint_gt(refused, whole.size / 10);
}

START_TEST(damage_behind_a_right_checksum_is_refused_or_runs_safely)
{
    stance_instance it = busy_instance();
    static uint8_t buffer[8192];
    blob unchecked = {buffer, 0};
    assert_damage_is_harmless(it, table_of(busy_text()), open_table, true);
    assert_damage_is_harmless(it, save_of(it), open_save, true);
    assert_ok(stance_snapshot(it, buffer, sizeof buffer, &unchecked.size, STANCE_SNAPSHOT_TRUSTED));
    assert_damage_is_harmless(it, unchecked, open_snapshot, false);
    assert_ok(
        stance_group_snapshot(it.group, buffer, sizeof buffer, &unchecked.size, STANCE_SNAPSHOT_TRUSTED));
    assert_damage_is_harmless(it, unchecked, open_group_snapshot, false);
}
END_TEST

static blob unchecked_snapshot_after(stance_instance it, const char *event)
{
    enum { ROOM = 1024 };
    uint8_t *bytes = keep_until_exit(malloc(ROOM));
    blob unchecked = {bytes, 0};
    stance_send(it, ID(event), NULL, 0);
    after_ms(it, 0);
    assert_ok(stance_snapshot(it, bytes, ROOM, &unchecked.size, STANCE_SNAPSHOT_TRUSTED));
    return unchecked;
}

// A layer that never mixes has no room for the weights of a point that glides.
START_TEST(a_flag_that_does_not_fit_a_layers_motion_is_refused)
{
    const char *text = "input x: float; event eased, linear; clip a, b 1s loop\n"
                       "blend m by x { a at 0, b at 1 }\n"
                       "chart c { layer l { weight x fade 1s\n"
                       "  on eased -> s { fade 1s ease }; on linear -> s { fade 1s }\n"
                       "  state s { entry play m restart } } }";
    stance_instance it = started(text);
    blob eased = unchecked_snapshot_after(started(text), "eased"),
         linear = unchecked_snapshot_after(it, "linear");
    size_t flags_at = 0;
    while (eased.bytes[flags_at] == linear.bytes[flags_at])
        ck_assert_uint_lt(++flags_at, linear.size);
    uint8_t *bytes = copy_of(linear);
    for (int bit = 0; bit < 8; bit++) {
        bytes[flags_at] = (uint8_t)(linear.bytes[flags_at] ^ 1 << bit);
        ck_assert_int_eq(open_snapshot(it, (blob){bytes, linear.size}),
                         bytes[flags_at] == eased.bytes[flags_at] ? STANCE_OK : STANCE_ERROR_DAMAGED);
    }
}
END_TEST

static stance_status open_with_section(blob stored, uint8_t head)
{
    const uint8_t section[] = {head, 2, 0, 0};
    uint8_t *bytes = keep_until_exit(malloc(stored.size + sizeof section));
    memcpy(bytes, stored.bytes, stored.size);
    memcpy(bytes + stored.size, section, sizeof section);
    return open_table((stance_instance){0}, resealed(bytes, stored.size + sizeof section));
}

START_TEST(an_unknown_section_is_skipped_unless_it_is_required)
{
    enum { UNKNOWN = 60, REQUIRED = 1 };
    blob stored = table_of(busy_text());
    assert_ok(open_with_section(stored, 2 * UNKNOWN));
    assert_fails(open_with_section(stored, 2 * UNKNOWN + REQUIRED), VERSION);
    assert_fails(open_with_section(stored, 2 * (TABLE_STATES + 1) + REQUIRED), DAMAGED);
    assert_fails(open_with_section(stored, REQUIRED), DAMAGED);
}
END_TEST

START_TEST(an_unknown_opcode_is_refused_as_a_later_version)
{
    blob stored = table_of("input p: bool; never not p; chart c {}");
    const uint8_t code[] = {OP_VALUE, 0, OP_NOT, 0, OP_END, 0};
    uint8_t *bytes = copy_of(stored);
    size_t at = 0;
    while (memcmp(bytes + at, code, sizeof code) != 0)
        ck_assert_uint_le(++at + sizeof code, stored.size);
    bytes[at + 2] = OP_COUNT;
    assert_fails(open_table((stance_instance){0}, resealed(bytes, stored.size)), VERSION);
}
END_TEST

SUITE("damage", every_truncation_and_bit_flip_is_refused_and_changes_nothing,
      damage_behind_a_right_checksum_is_refused_or_runs_safely,
      a_flag_that_does_not_fit_a_layers_motion_is_refused,
      an_unknown_section_is_skipped_unless_it_is_required, an_unknown_opcode_is_refused_as_a_later_version)
