// Writes the C files that go with a table: a header of ids, and the table as an array.
#include "emit/emit.h"

#include "base/utf8.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_IDENTIFIER = 200, BYTES_PER_LINE = 16 };

typedef struct constant {
    const char *heading;
    const char *identifier;
    const char *name;
    stance_id id;
} constant;

typedef struct header {
    arena *memory;
    const char *prefix;
    ARRAY(constant) constants;
    name_map uses; // how many constants want each identifier
} header;

static bool is_alphanumeric(uint32_t character)
{
    return (character >= '0' && character <= '9') || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

// Joins a name to an identifier, in capitals. A character outside ASCII is spelt by its number, and a run of
// others becomes one `_`, since C++ reserves identifiers with two.
static const char *extended(arena *memory, const char *start, const char *name)
{
    buffer out = {.memory = memory};
    buffer_add(&out, start);
    bool needs_gap = true;
    while (*name && out.length < LONGEST_IDENTIFIER && !memory->failed) {
        uint32_t character = 0;
        size_t size = utf8_decode(name, UTF8_LONGEST, &character);
        name += size ? size : 1;
        bool is_ascii = character < 0x80;
        if (is_ascii && !is_alphanumeric(character)) {
            needs_gap = true;
            continue;
        }
        if (needs_gap && out.length)
            buffer_add_char(&out, '_');
        needs_gap = false;
        if (is_ascii)
            buffer_add_char(&out, (char)(character >= 'a' ? character - 'a' + 'A' : character));
        else
            buffer_format(&out, "U%04" PRIX32, character);
    }
    return buffer_text(&out);
}

static const char *prefix_of(arena *memory, const model *chart)
{
    const char *name = chart->states.items[MODEL_ROOT].name;
    const char *prefix = extended(memory, "", name);
    // It must start with a letter, and stay clear of the library's own names.
    bool is_usable = *prefix >= 'A' && strcmp(prefix, "STANCE") != 0 && strncmp(prefix, "STANCE_", 7) != 0;
    return is_usable ? prefix : extended(memory, "CHART", name);
}

static void count_use(header *ids, const char *identifier)
{
    uint32_t uses = name_map_find(&ids->uses, 0, identifier);
    name_map_set(ids->memory, &ids->uses, 0, identifier, uses == NAME_MISSING ? 1 : uses + 1);
}

static void add_constant(header *ids, constant made)
{
    count_use(ids, made.identifier);
    ARRAY_APPEND(ids->memory, &ids->constants, made);
}

static void add_named(header *ids, const char *heading, const char *kind, const char *name)
{
    const char *identifier = extended(ids->memory, extended(ids->memory, ids->prefix, kind), name);
    add_constant(ids, (constant){heading, identifier, name, table_id(name)});
}

static void add_values(header *ids, const model *chart)
{
    static const char *const kinds[][2] = {[MODEL_INPUT] = {"Inputs", "input"},
                                           [MODEL_PREDICATE] = {"Predicates", "predicate"},
                                           [MODEL_VAR] = {"Vars", "var"},
                                           [MODEL_FACING] = {"Facings", "facing"}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t i = 0; i < chart->values.count; i++) {
            if (chart->values.items[i].kind == kind)
                add_named(ids, kinds[kind][0], kinds[kind][1], chart->values.items[i].name);
        }
    }
    for (size_t i = 0; i < chart->enums.count; i++) {
        const model_enum *type = &chart->enums.items[i];
        const char *kind = extended(ids->memory, "ENUM", type->name);
        for (size_t j = 0; j < type->members.count; j++)
            add_named(ids, "Members of enums", kind, type->members.items[j].name);
    }
}

static void add_names(header *ids, const char *heading, const char *kind, const model_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        add_named(ids, heading, kind, names->items[i].name);
}

// The runtime derives a state's id from a table's names and parents, so this lends it just those.
stance_id *emit_state_ids(arena *memory, const model *chart)
{
    uint32_t count = (uint32_t)chart->numbered_states.count;
    table_state *states = ARENA_ARRAY(memory, table_state, count);
    stance_id *ids = ARENA_ARRAY(memory, stance_id, count);
    buffer names = {.memory = memory};
    for (uint32_t i = 1; states && i < count; i++) {
        const model_state *state = &chart->states.items[chart->numbered_states.items[i]];
        states[i] =
            (table_state){(uint32_t)names.length, .parent = chart->states.items[state->parent].number};
        buffer_add_bytes(&names, state->name, strlen(state->name) + 1);
    }
    if (memory->failed)
        return NULL;
    table_state_ids(
        &(table){.names = buffer_text(&names), .count = {[TABLE_STATES] = count}, .states = states}, ids);
    return ids;
}

static void add_states(header *ids, const model *chart)
{
    const stance_id *numbers = emit_state_ids(ids->memory, chart);
    const char **identifiers = ARENA_ARRAY(ids->memory, const char *, chart->states.count);
    if (!numbers || !identifiers)
        return;
    identifiers[MODEL_ROOT] = extended(ids->memory, ids->prefix, "state");
    for (size_t i = 1; i < chart->numbered_states.count; i++) {
        model_id id = chart->numbered_states.items[i];
        const model_state *state = &chart->states.items[id];
        identifiers[id] = extended(ids->memory, identifiers[state->parent], state->name);
        add_constant(ids, (constant){"States", identifiers[id], state->name, numbers[i]});
    }
}

// Names that collide all take their id as a suffix. If one of them kept the plain identifier, adding a name
// to the chart could silently change what the game's code means.
static const char *unique_identifier(header *ids, const constant *made)
{
    const char *identifier = made->identifier;
    if (name_map_find(&ids->uses, 0, identifier) == 1)
        return identifier;
    do
        identifier = arena_format(ids->memory, "%s_%06" PRIX64, identifier, made->id & 0xffffff);
    while (identifier && name_map_find(&ids->uses, 0, identifier) != NAME_MISSING);
    if (identifier)
        count_use(ids, identifier);
    return identifier;
}

static void write_constants(buffer *out, header *ids)
{
    for (size_t i = 0; i < ids->constants.count; i++) {
        const constant *made = &ids->constants.items[i];
        if (!i || strcmp(made->heading, made[-1].heading) != 0)
            buffer_format(out, "\n// %s\n", made->heading);
        const char *identifier = unique_identifier(ids, made);
        buffer_format(out, "#define %s UINT64_C(0x%014" PRIX64 ")", identifier, made->id);
        if (identifier != made->identifier ||
            made->name[strspn(made->name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
            buffer_add(out, " // ");
            buffer_add_json(out, made->name);
        }
        buffer_add_char(out, '\n');
    }
}

static const char *array_name(arena *memory, const model *chart)
{
    char *name = arena_format(memory, "%s_table", prefix_of(memory, chart));
    for (char *letter = name; letter && *letter; letter++) {
        if (*letter >= 'A' && *letter <= 'Z')
            *letter = (char)(*letter - 'A' + 'a');
    }
    return name;
}

static void write_opening(buffer *out, const char *content, const model *chart)
{
    buffer_format(out, "// %s of the chart ", content);
    buffer_add_json(out, chart->states.items[MODEL_ROOT].name);
    buffer_add(out, ". Written by `stance build`; do not edit.\n");
}

static void declare_array(buffer *out, const char *name)
{
    buffer_format(out,
                  "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                  "extern const unsigned char %s[];\nextern const size_t %s_size;\n"
                  "#ifdef __cplusplus\n}\n#endif\n",
                  name, name);
}

void emit_header(buffer *out, const model *chart)
{
    header ids = {out->memory, .prefix = prefix_of(out->memory, chart)};
    add_values(&ids, chart);
    for (size_t i = 0; i < chart->events.count; i++)
        add_named(&ids, "Events", "event", chart->events.items[i].name);
    for (size_t i = 0; i < chart->signals.count; i++)
        add_named(&ids, "Signals", "signal", chart->signals.items[i].name);
    add_names(&ids, "Timers", "timer", &chart->timers);
    add_names(&ids, "Layers", "layer", &chart->layers);
    for (size_t i = 0; i < chart->motions.count; i++) {
        const model_motion *motion = &chart->motions.items[i];
        add_named(&ids, motion->is_blend ? "Blends" : "Clips", motion->is_blend ? "blend" : "clip",
                  motion->name);
    }
    add_names(&ids, "Markers", "marker", &chart->markers);
    add_names(&ids, "Windows", "window", &chart->windows);
    add_names(&ids, "Curves", "curve", &chart->curves);
    add_names(&ids, "Travels", "travel", &chart->travels);
    add_states(&ids, chart);

    write_opening(out, "The ids", chart);
    buffer_format(
        out, "#ifndef %s_IDS_INCLUDED\n#define %s_IDS_INCLUDED\n\n#include <stddef.h>\n#include <stdint.h>\n",
        ids.prefix, ids.prefix);
    write_constants(out, &ids);
    buffer_add(out,
               "\n// The table, for stance_chart_load, if the file from `stance build --c` is linked.\n");
    declare_array(out, array_name(out->memory, chart));
    buffer_add(out, "\n#endif\n");
}

void emit_c_array(buffer *out, const model *chart, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    const char *name = array_name(out->memory, chart);
    write_opening(out, "The table", chart);
    buffer_add(out, "#include <stddef.h>\n\n");
    declare_array(out, name);
    buffer_format(out, "\nconst unsigned char %s[] = {", name);
    for (size_t i = 0; i < size; i++) {
        const char text[] = {'0', 'x', digits[bytes[i] >> 4], digits[bytes[i] & 15], ','};
        buffer_add(out, i % BYTES_PER_LINE ? " " : "\n    ");
        buffer_add_bytes(out, text, sizeof text);
    }
    buffer_format(out, "\n};\n\nconst size_t %s_size = sizeof %s;\n", name, name);
}
