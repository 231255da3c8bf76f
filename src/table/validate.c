// Checks the bounds of every field of a table, then its values and motions.
#include "table/validate.h"

#include "table/schema.h"

// Records may share a name, and loading hashes it for each of them.
enum { NAME_BYTES_LIMIT = 1 << 28 };

INTERNAL bool require(validator *v, bool holds, const char *fault)
{
    if (!holds && !v->error.status)
        v->error = (stance_error){STANCE_ERROR_DAMAGED, fault};
    return holds && !v->error.status;
}

INTERNAL bool claim_record(validator *v, uint32_t section, uint32_t index)
{
    if (!require(v, index < v->table->count[section] && !v->claimed[section][index],
                 "a record is missing, or has two owners"))
        return false;
    v->claimed[section][index] = true;
    return true;
}

INTERNAL bool table_cell_fits(const table *t, table_type type, table_cell cell)
{
    switch (type) {
    case STANCE_BOOL:
        return cell == 0 || cell == 1;
    case STANCE_INT:
        return cell >= INT32_MIN && cell <= INT32_MAX;
    case STANCE_FLOAT:
        return cell == table_float_cell(table_cell_float(cell));
    case STANCE_DURATION:
        return cell >= -TABLE_TIME_LIMIT && cell <= TABLE_TIME_LIMIT;
    default:
        return cell >= 0 && cell < t->enums[type - STANCE_ENUM].members.count;
    }
}

static bool field_is_in_bounds(validator *v, const schema_field *field, const uint8_t *record,
                               size_t *name_bytes)
{
    const table *t = v->table;
    uint32_t number;
    memcpy(&number, record + field->offset, sizeof number);
    if (t->version == 1 && field->v2_from > SCHEMA_ADDED && number >= field->v2_from)
        v->error = (stance_error){STANCE_ERROR_VERSION, "it holds more than its format version has"};
    switch (field->kind) {
    case FIELD_BELOW:
        return number < field->bound;
    case FIELD_TYPE:
        return number < STANCE_ENUM + t->count[TABLE_ENUMS];
    case FIELD_INDEX:
        return number < schema_bound(t, field->bound);
    case FIELD_OPTIONAL:
        return number == TABLE_NONE || number < schema_bound(t, field->bound);
    case FIELD_FLOAT:
        return table_is_finite(table_cell_float(number));
    case FIELD_NAME:
        if (number >= t->names_size)
            return false;
        *name_bytes += text_length(table_name(t, number));
        return require(v, *name_bytes <= NAME_BYTES_LIMIT,
                       "its names take more than 256 MiB when written out");
    case FIELD_RANGE: {
        table_range range;
        memcpy(&range, record + field->offset, sizeof range);
        for (uint32_t i = 0; i < range.count; i++)
            if (!claim_record(v, field->bound, range.first + i))
                return false;
        return true;
    }
    default:
        return true;
    }
}

static bool validate_bounds(validator *v)
{
    const table *t = v->table;
    size_t name_bytes = 0;
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++) {
        const uint8_t *record = schema_records(t, section);
        for (uint32_t i = 0; i < t->count[section]; i++, record += schema_of(section)->record_size)
            for (const schema_field *field = schema_fields(section); field->kind != FIELD_END; field++)
                if (!require(v, field_is_in_bounds(v, field, record, &name_bytes), "a field is out of range"))
                    return false;
    }
    return true;
}

static bool validate_counts(validator *v)
{
    const uint32_t *count = v->table->count;
    bool stripped =
        !count[TABLE_STATE_PLACES] && !count[TABLE_TRANSITION_PLACES] && !count[TABLE_NEVER_PLACES];
    bool placed = count[TABLE_STATE_PLACES] == count[TABLE_STATES] &&
                  count[TABLE_TRANSITION_PLACES] == count[TABLE_TRANSITIONS] &&
                  count[TABLE_NEVER_PLACES] == count[TABLE_NEVERS];
    return require(v, v->table->names && count[TABLE_SETTINGS] && count[TABLE_STATES] && count[TABLE_LAYERS],
                   "a required section is missing") &&
           require(v, v->table->settings->fps > 0, "its fps is 0") &&
           require(v, stripped || placed, "its source lines do not match its records");
}

static bool validate_declarations(validator *v)
{
    const table *t = v->table;
    for (uint32_t i = 0; i < t->count[TABLE_ENUMS]; i++)
        require(v, t->enums[i].members.count > 0, "an enum has no members");
    for (uint32_t i = 0; i < t->count[TABLE_CONSTANTS]; i++)
        require(v, table_cell_fits(t, t->constants[i].type, t->constants[i].cell), "a constant is malformed");
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++) {
        uint32_t group = t->events[i].group;
        require(v, t->events[i].buffer >= -1, "a buffer is negative");
        require(v, group == TABLE_NONE || (group <= i && t->events[group].group == group),
                "a group is malformed");
    }
    for (uint32_t i = 0; i < t->count[TABLE_PLAYHEAD_TESTS]; i++) {
        const table_playhead_test *test = &t->playhead_tests[i];
        require(v, test->bound >= 0 && test->bound <= (test->is_progress ? TABLE_RATE_ONE : TABLE_TIME_LIMIT),
                "a constant is malformed");
    }
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++)
        validate_expression(v, t->nevers[i].code, STANCE_BOOL, RULES_OF_GUARD, (table_range){0});
    return !v->error.status;
}

static bool validate_facing(validator *v, uint32_t index, uint32_t value, uint64_t *sectors)
{
    const table *t = v->table;
    if (!require(v, index < t->count[TABLE_FACINGS], "a facing is missing"))
        return false;
    const table_facing *facing = &t->facings[index];
    *sectors += facing->sectors;
    return require(v,
                   facing->value == value && t->values[value].type == STANCE_INT &&
                       !t->values[value].initial && facing->sectors > 0 && facing->deadzone >= 0 &&
                       facing->hysteresis >= 0,
                   "a facing is malformed") &&
           require(v, *sectors <= TABLE_SECTOR_LIMIT, "its facings have more than 65,535 sectors") &&
           validate_expression(v, facing->x, STANCE_FLOAT, 0, (table_range){0}) &&
           validate_expression(v, facing->y, STANCE_FLOAT, 0, (table_range){0});
}

static bool validate_values(validator *v)
{
    const table *t = v->table;
    uint32_t facings = 0;
    uint64_t sectors = 0;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++) {
        const table_value *value = &t->values[i];
        require(v, table_cell_fits(t, value->type, value->initial), "a default is malformed");
        require(v, value->kind != TABLE_PREDICATE || value->type == STANCE_BOOL, "a predicate is not a bool");
        if (value->kind == TABLE_FACING)
            validate_facing(v, facings++, i, &sectors);
    }
    return require(v, facings == t->count[TABLE_FACINGS], "a facing has no value");
}

static void validate_tracks(validator *v, const table_clip *clip)
{
    const table *t = v->table;
    uint32_t least_place = 0;
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const table_track *track = &t->tracks[clip->tracks.first + i];
        uint32_t place = track->id + (track->is_travel ? t->count[TABLE_CURVES] : 0);
        bool fine = track->id < t->count[track->is_travel ? TABLE_TRAVELS : TABLE_CURVES] &&
                    place >= least_place && track->keys.count > 0;
        least_place = place + 1;
        int64_t before = -1;
        for (uint32_t key = track->keys.first; key < track->keys.first + track->keys.count; key++) {
            fine &= t->keys[key].time > before;
            before = t->keys[key].time;
        }
        require(v, fine && before <= clip->length, "a curve or a travel is malformed");
    }
}

static void validate_clip(validator *v, const table_clip *clip)
{
    const table *t = v->table;
    require(v,
            clip->length > 0 && clip->length <= TABLE_TIME_LIMIT && clip->stride >= 0 &&
                !(clip->frame_count && clip->frames.count),
            "a clip is malformed");
    int64_t before = 0;
    for (uint32_t i = 0; i < clip->frames.count; i++) {
        int64_t start = t->frames[clip->frames.first + i].start;
        require(v, start >= before && start <= (i ? clip->length : 0), "a clip's frames are out of order");
        before = start;
    }
    for (uint32_t i = 0; i < clip->marks.count; i++) {
        const table_mark *mark = &t->marks[clip->marks.first + i];
        require(v,
                mark->id < t->count[mark->is_window ? TABLE_WINDOWS : TABLE_MARKERS] && mark->start >= 0 &&
                    mark->end <= clip->length &&
                    (mark->is_window ? mark->end > mark->start : mark->end == mark->start),
                "a marker or a window is malformed");
    }
    validate_tracks(v, clip);
}

// Leaves in `marks` the blend's depth, and above it the size of its tree.
static bool validate_blend(validator *v, uint32_t index, uint32_t *tree_nodes)
{
    enum { DEPTH_BITS = 8 };
    const table *t = v->table;
    const table_blend *blend = &t->blends[index];
    const table_range none = {0};
    uint32_t depth = 0, size = 0;
    for (uint32_t i = 0; i < blend->nodes.count; i++) {
        const table_node *node = &t->nodes[blend->nodes.first + i];
        uint32_t inner = node->motion - t->count[TABLE_CLIPS], mark = 0;
        if (node->motion >= t->count[TABLE_CLIPS] && require(v, inner < index, "a blend holds itself"))
            mark = v->marks[inner];
        require(v, !node->is_free || (blend->flags & TABLE_SMOOTH && !mark), "a blend is malformed");
        depth = (uint8_t)mark > depth ? (uint8_t)mark : depth;
        size += 1 + (mark >> DEPTH_BITS);
        if (!require(v, *tree_nodes + size <= TABLE_BLEND_TREE_LIMIT,
                     "its blends have more than 1,048,576 nodes") ||
            !validate_expression(v, node->speed, STANCE_FLOAT, RULES_OF_BLEND | MAY_BE_ABSENT, none))
            return false;
        if (node->is_free && node->speed != TABLE_NONE)
            require(v,
                    t->code[node->speed].opcode == OP_CONSTANT && t->code[node->speed + 1].opcode == OP_END,
                    "a blend is malformed");
    }
    v->marks[index] = size << DEPTH_BITS | (depth + 1);
    *tree_nodes += size;
    return require(v, depth < TABLE_DEPTH_LIMIT, "its blends are nested more than 64 deep") &&
           require(v, size > 0 && blend->hysteresis >= 0, "a blend is malformed") &&
           validate_expression(v, blend->x, STANCE_FLOAT, RULES_OF_BLEND, none) &&
           validate_expression(v, blend->y, STANCE_FLOAT, RULES_OF_BLEND | MAY_BE_ABSENT, none) &&
           validate_expression(v, blend->fade, STANCE_DURATION, RULES_OF_BLEND | MAY_BE_ABSENT, none);
}

static bool validate_motions(validator *v)
{
    const table *t = v->table;
    uint32_t tree_nodes = 0;
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS]; i++)
        validate_clip(v, &t->clips[i]);
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS] && validate_blend(v, i, &tree_nodes);)
        i++;
    return !v->error.status;
}

// Later stages walk these sections whole, so a record that nothing owns would go unchecked.
static bool validate_all_claimed(validator *v)
{
    static const uint8_t owned[] = {TABLE_MEMBERS, TABLE_MARKS, TABLE_NODES, TABLE_ACTIONS,
                                    TABLE_PLAYS,   TABLE_CODE,  TABLE_TRACKS};
    for (size_t i = 0; i < sizeof owned; i++)
        for (uint32_t record = 0; record < v->table->count[owned[i]]; record++)
            if (!require(v, v->claimed[owned[i]][record], "a record has no owner"))
                return false;
    return true;
}

INTERNAL stance_error table_validate(const table *t, table_allocate allocate, void *context)
{
    validator v = {.table = t, .error = TABLE_FINE};
    size_t marks = (size_t)t->count[TABLE_STATES] + t->count[TABLE_BLENDS] + 1, records = 0;
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++)
        records += t->count[section];
    v.marks = allocate(context, marks * sizeof *v.marks + records);
    if (!v.marks)
        return TABLE_OUT_OF_MEMORY;
    v.claimed[0] = (uint8_t *)(v.marks + marks);
    for (uint32_t section = 1; section < TABLE_SECTION_COUNT; section++)
        v.claimed[section] = v.claimed[section - 1] + t->count[section - 1];

    if (validate_counts(&v) && validate_bounds(&v) && validate_declarations(&v) && validate_values(&v) &&
        validate_motions(&v) && validate_states(&v) && validate_transitions(&v))
        validate_all_claimed(&v);
    return v.error;
}
