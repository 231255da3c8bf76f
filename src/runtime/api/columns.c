// Sets an input of many instances at once.
#include "runtime/api/inputs.h"
#include "runtime/instance/vectors.h"

// The game's values for one input.
typedef struct {
    const uint8_t *bytes;
    size_t size, stride, count;
    uint32_t type;
    uint32_t first_slot; // that of row 0
} game_column;

// Checks or writes the rows from `row` on, one at a time.
static stance_status set_rows(stance_group *group, const chart_value *input, const game_column *column,
                              size_t row, bool writes)
{
    stance_status status = STANCE_OK;
    table_cell cell = 0;
    for (; row < column->count && !status; row++) {
        uint32_t slot = column->first_slot + (uint32_t)row;
        const uint8_t *bytes = column->bytes + row * column->stride;
        stance_value value = {.type = column->type, .as.duration = *bytes != 0};
        if (column->size == sizeof(int32_t))
            memcpy(&value.as, bytes, sizeof(int32_t));
        else if (column->size == sizeof(int64_t))
            memcpy(&value.as, bytes, sizeof(int64_t));
        if (slot_is_alive(group, slot) &&
            (status = chart_cell_of_value(group->chart, input->type, &value, &cell)) == STANCE_OK && writes)
            store_input(group, slot, input, cell);
    }
    return status;
}

// Four rows of ints or floats.
static inline vector read_words_at(const uint8_t *bytes, size_t stride)
{
    uint32_t words[VECTOR_WORDS];
    if (stride == sizeof *words)
        return vector_load(bytes);
    UNROLLED
    for (size_t i = 0; i < VECTOR_WORDS; i++)
        memcpy(&words[i], bytes + i * stride, sizeof *words);
    return vector_of_words(words);
}

// Four rows of bools.
static ALWAYS_INLINE uint32_t read_bytes_at(const uint8_t *bytes, size_t stride)
{
    return bytes[0] | (uint32_t)bytes[stride] << 8 | (uint32_t)bytes[2 * stride] << 16 |
           (uint32_t)bytes[3 * stride] << 24;
}

// All ones for each of four slots that is alive.
static inline vector alive_at(const uint32_t *generations)
{
    return vector_equal(vector_and(vector_load(generations), vector_of(1)), vector_of(1));
}

// One more than the largest exponent carries into the sign.
static bool floats_are_finite(game_column column, size_t count)
{
    vector carried = vector_of(0);
    for (size_t row = 0; row < count; row += VECTOR_WORDS) {
        vector exponents = vector_and(read_words_at(column.bytes + row * column.stride, column.stride),
                                      vector_of(FLOAT_EXPONENT));
        carried = vector_or(carried, vector_add(exponents, vector_of(FLOAT_SIGN - FLOAT_EXPONENT)));
    }
    return !vector_signs(carried);
}

// The rows of free slots stay 0, and a float that is only its sign becomes 0.
static void set_words(stance_group *group, const chart_value *input, game_column column, size_t count)
{
    const columns *c = &group->columns;
    const vector minus_zero = vector_of(column.type == STANCE_FLOAT ? FLOAT_SIGN : 0),
                 dirty_bit = vector_of((uint32_t)input->change);
    const uint32_t *generations = c->generations + column.first_slot;
    uint32_t *stored = c->inputs + input->at * c->capacity + column.first_slot,
             *conditions = c->conditions + column.first_slot;
    const bool has_free_slots = group->alive < group->slots;
    for (size_t row = 0; row < count; row += VECTOR_WORDS) {
        vector words = read_words_at(column.bytes + row * column.stride, column.stride);
        words = vector_xor(words, vector_and(words, vector_equal(words, minus_zero)));
        if (has_free_slots)
            words = vector_and(words, alive_at(generations + row));
        vector dirty =
            vector_set_unless(vector_of(0), dirty_bit, vector_equal(words, vector_load(stored + row)));
        vector_store(conditions + row, vector_or(vector_load(conditions + row), dirty));
        vector_store(stored + row, words);
    }
    group->outdated |= input->compared;
}

static ALWAYS_INLINE void set_bools_apart(stance_group *group, const chart_value *input, game_column column,
                                          size_t count, size_t stride)
{
    uint32_t *conditions = group->columns.conditions + column.first_slot;
    const uint32_t *generations = group->columns.generations + column.first_slot, bit = input->at;
    const vector bits = vector_of(bit);
    UNROLLED
    for (size_t row = 0; row < count; row += VECTOR_WORDS)
        vector_store(
            conditions + row,
            vector_set_unless(vector_load(conditions + row), bits,
                              vector_of_false_bytes(read_bytes_at(column.bytes + row * stride, stride))));
    for (size_t row = 0; group->alive < group->slots && row < count; row += VECTOR_WORDS)
        vector_store(conditions + row, vector_and(vector_load(conditions + row),
                                                  vector_or(alive_at(generations + row), vector_of(~bit))));
}

static void set_bools(stance_group *group, const chart_value *input, game_column column, size_t count)
{
    if (column.stride == 1)
        set_bools_apart(group, input, column, count, 1);
    else
        set_bools_apart(group, input, column, count, column.stride);
}

static stance_status set_column(stance_group *group, stance_id id, game_column column)
{
    const chart_value *input = NULL;
    stance_status status = check_group(group);
    if (status || (status = find_input(group->chart, id, &input)) != STANCE_OK)
        return status;
    if (column.type != (input->type < STANCE_ENUM ? input->type : STANCE_ENUM))
        return STANCE_ERROR_TYPE;
    if (column.count > group->slots || column.first_slot > group->slots - column.count ||
        (column.count && !column.bytes))
        return STANCE_ERROR_ARGUMENT;
    column.stride = column.stride ? column.stride : column.size;
    // These rows go four at a time. A float that is not finite is an error only in the row of a live
    // instance, which set_rows finds out.
    size_t count = input->home == HOME_CONDITION || column.size == sizeof(uint32_t)
                       ? column.count / VECTOR_WORDS * VECTOR_WORDS
                       : 0;
    count = column.type != STANCE_FLOAT || floats_are_finite(column, count) ? count : 0;
    if (column.type > STANCE_INT && (status = set_rows(group, input, &column, count, false)) != STANCE_OK)
        return status;
    if (count)
        (input->home == HOME_CONDITION ? set_bools : set_words)(group, input, column, count);
    return set_rows(group, input, &column, count, true);
}

#define GAME_COLUMN(values, type) \
    ((game_column){(const uint8_t *)(values), sizeof *(values), stride, count, type, first_slot})

stance_status stance_set_bool_column(stance_group *group, stance_id input, uint32_t first_slot,
                                     const bool *values, size_t count, size_t stride)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_BOOL));
}

stance_status stance_set_int_column(stance_group *group, stance_id input, uint32_t first_slot,
                                    const int32_t *values, size_t count, size_t stride)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_INT));
}

stance_status stance_set_float_column(stance_group *group, stance_id input, uint32_t first_slot,
                                      const float *values, size_t count, size_t stride)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_FLOAT));
}

stance_status stance_set_duration_column(stance_group *group, stance_id input, uint32_t first_slot,
                                         const stance_time *values, size_t count, size_t stride)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_DURATION));
}

stance_status stance_set_enum_column(stance_group *group, stance_id input, uint32_t first_slot,
                                     const stance_id *members, size_t count, size_t stride)
{
    return set_column(group, input, GAME_COLUMN(members, STANCE_ENUM));
}
