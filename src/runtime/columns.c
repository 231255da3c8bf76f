// Sets an input of many instances at once.
#include "runtime/scan.h"

// The game's values for one input.
typedef struct {
    const uint8_t *bytes;
    size_t size, stride, count;
    uint32_t type;
    uint32_t first_slot; // that of row 0
} game_column;

static stance_status read_row(const stance_chart *chart, const chart_value *input, const game_column *column,
                              size_t row, table_cell *cell)
{
    stance_value value = {.type = column->type, .as.duration = 0};
    const uint8_t *bytes = column->bytes + row * column->stride;
    if (column->type == STANCE_BOOL)
        value.as.boolean = *bytes != 0;
    else if (column->size == sizeof(int32_t))
        memcpy(&value.as, bytes, sizeof(int32_t));
    else
        memcpy(&value.as, bytes, sizeof(int64_t));
    return chart_cell_of_value(chart, input->type, &value, cell);
}

// Rows are copied together this many at a time, so that the loops over them can use vector instructions.
enum { BLOCK = 64 };

static void set_fact_column(stance_group *group, uint32_t bit, const game_column *column)
{
    uint8_t packed[BLOCK];
    uint32_t *facts = group->columns.facts + column->first_slot;
    if (column->stride == 1)
        merge_bools(group->vector_level, facts, bit, column->bytes, column->count);
    for (size_t first = 0; column->stride != 1 && first < column->count; first += BLOCK) {
        size_t count = column->count - first < BLOCK ? column->count - first : BLOCK;
        for (size_t i = 0; i < count; i++)
            packed[i] = column->bytes[(first + i) * column->stride];
        merge_bools(group->vector_level, facts + first, bit, packed, count);
    }
}

// The rows of a block of ints or floats, as the game has them.
static ALWAYS_INLINE void read_block(const game_column *column, size_t first, uint32_t *restrict words)
{
    if (column->stride == sizeof *words)
        memcpy(words, column->bytes + first * sizeof *words, BLOCK * sizeof *words);
    for (size_t i = 0; column->stride != sizeof *words && i < BLOCK; i++)
        memcpy(&words[i], column->bytes + (first + i) * column->stride, sizeof *words);
}

static ALWAYS_INLINE bool block_is_finite(const uint32_t *words)
{
    const uint32_t exponent = 0x7F800000, lowest_of_it = 0x00800000;
    uint32_t carried = 0;
    UNROLLED
    for (size_t i = 0; i < BLOCK; i++)
        carried |= (words[i] & exponent) + lowest_of_it;
    return carried >> 31 == 0;
}

// As compare_value does it, with keys of 32 bits.
static ALWAYS_INLINE void compare_block(const chart_comparison *comparison, uint32_t sign,
                                        const uint32_t *restrict words, uint32_t *restrict facts)
{
    bool can_hold = comparison->low <= INT32_MAX;
    uint32_t bit = comparison->bit, holds = can_hold ? bit : 0;
    int32_t low = can_hold ? (int32_t)comparison->low : 0, high = comparison->span ? INT32_MAX : low;
    for (size_t i = 0; i < BLOCK; i++) {
        int32_t key = (int32_t)(words[i] & sign ? sign - words[i] : words[i]);
        facts[i] = (facts[i] & ~bit) | (holds & -(uint32_t)((key >= low) & (key <= high)));
    }
}

// The rows of free slots become 0, and so does a float that is only its `sign`.
static ALWAYS_INLINE void store_block(uint32_t pulse, uint32_t sign, const uint32_t *restrict words,
                                      const uint32_t *restrict generations, const uint32_t *restrict watch,
                                      uint32_t *restrict plane, uint32_t *restrict facts)
{
    for (size_t i = 0; i < BLOCK; i++) {
        uint32_t word = words[i] & -(generations[i] & 1) & -(uint32_t)(words[i] != sign);
        facts[i] |= watch[i] & pulse & -(uint32_t)(plane[i] != word);
        plane[i] = word;
    }
}

// The fast path beside set_rows, for at least a block of ints or floats. The last block may overlap the one
// before it. False, with nothing written, if a float is not finite, even in the row of a free slot.
static ALWAYS_INLINE bool set_blocks(const stance_group *group, const chart_value *input,
                                     const game_column *column)
{
    const columns *c = &group->columns;
    const size_t last = column->count - BLOCK;
    uint32_t words[BLOCK], sign = column->type == STANCE_FLOAT ? UINT32_C(1) << 31 : 0;
    for (size_t first = 0; sign && first < column->count; first += BLOCK) {
        read_block(column, first < last ? first : last, words);
        if (!block_is_finite(words))
            return false;
    }
    for (size_t first = 0; first < column->count; first += BLOCK) {
        size_t row = first < last ? first : last, slot = column->first_slot + row;
        uint32_t *plane = c->planes + (size_t)input->at * c->capacity + slot;
        read_block(column, row, words);
        store_block((uint32_t)input->pulse, sign, words, c->generations + slot, c->watch + slot, plane,
                    c->facts + slot);
        for (uint32_t i = 0; i < input->comparisons.count; i++)
            compare_block(&group->chart->comparisons[input->comparisons.first + i], sign, plane,
                          c->facts + slot);
    }
    return true;
}

#if defined(HAS_AVX2)
static FOR_AVX2 bool set_blocks_by_avx2(const stance_group *group, const chart_value *input,
                                        const game_column *column)
{
    return set_blocks(group, input, column);
}
#endif

static bool set_by_vectors(const stance_group *group, const chart_value *input, const game_column *column)
{
    if (!HAS_FAST_PATHS || column->size != sizeof(uint32_t) || column->count < BLOCK ||
        group->vector_level == VECTOR_NONE)
        return false;
#if defined(HAS_AVX2)
    if (group->vector_level == VECTOR_AVX2)
        return set_blocks_by_avx2(group, input, column);
#endif
    return set_blocks(group, input, column);
}

// Checks or writes every row.
static stance_status set_rows(stance_group *group, const chart_value *input, const game_column *column,
                              bool writes)
{
    stance_status status = STANCE_OK;
    table_cell cell = 0;
    for (uint32_t row = 0; row < column->count && !status; row++) {
        uint32_t slot = column->first_slot + row;
        if (slot_is_alive(group, slot) &&
            (status = read_row(group->chart, input, column, row, &cell)) == STANCE_OK && writes)
            write_input(group, slot, input, cell);
    }
    return status;
}

static stance_status set_column(stance_group *group, stance_id id, game_column column)
{
    stance_status status = check_group(group);
    const chart_value *input = status ? NULL : find_input(group->chart, id, &status);
    if (!input)
        return status;
    if (column.type != (input->type < STANCE_ENUM ? input->type : STANCE_ENUM))
        return STANCE_ERROR_TYPE;
    if (column.count > group->slots || column.first_slot > group->slots - column.count ||
        (column.count && !column.bytes))
        return STANCE_ERROR_ARGUMENT;
    column.stride = column.stride ? column.stride : column.size;
    if (input->home == HOME_FACT)
        set_fact_column(group, input->at, &column);
    else if (!set_by_vectors(group, input, &column) &&
             (status = set_rows(group, input, &column, false)) == STANCE_OK)
        set_rows(group, input, &column, true);
    for (size_t slot = column.first_slot;
         group->alive < group->slots && slot < column.first_slot + column.count; slot++)
        group->columns.facts[slot] &= -(group->columns.generations[slot] & 1);
    return status;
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
