// Builds a tree from libyaml's events.
//
// libyaml's own loader would accept repeated keys, a second document and aliases that form a cycle, and takes
// quadratic time over deep nesting, many anchors and many %TAG lines.
#include "clips/yaml_tree.h"

#include "base/utf8.h"

#include <string.h>
#include <yaml.h>

enum { DIRECTIVE_LIMIT = 64, BYTES_PER_VALUE = 64, TEXT_LIMIT = 16 * 1024 * 1024 };

static const char NO_BREAK_SPACE[] = "\u00a0";

typedef struct open_node {
    yaml_tree *node, *last_child;
    yaml_tree *key; // that waits for its value
    const char *anchor;
    uint32_t number; // the scope of its keys
    size_t weight_before;
} open_node;

typedef struct builder {
    arena *memory;
    const source *file;
    diagnostic_code code;
    diagnostics *faults;
    uint32_t start, end; // of the part that is read
    uint32_t fed;        // how far in the file libyaml has been given bytes
    size_t character;    // libyaml counts characters; this one is at `offset`
    uint32_t offset;
    open_node open[YAML_TREE_NESTING_LIMIT];
    size_t depth, weight;
    uint32_t opened;
    name_map keys, anchor_names;
    ARRAY(yaml_tree *) anchors;
    yaml_tree *root;
    bool has_curly_quotes;
} builder;

static bool is_no_break_space(const char *text)
{
    return strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0;
}

// No-break spaces, which come with text that was copied from a web page, are read as spaces.
static int feed(void *context, unsigned char *bytes, size_t room, size_t *filled)
{
    builder *build = context;
    for (*filled = 0; *filled < room && build->fed < build->end;) {
        const char *next = build->file->text + build->fed;
        size_t left = build->end - build->fed, most = left < room - *filled ? left : room - *filled;
        const char *stop = memchr(next + 1, *NO_BREAK_SPACE, most - 1);
        bool space = is_no_break_space(next);
        size_t size = space ? 1 : stop ? (size_t)(stop - next) : most;
        memcpy(bytes + *filled, space ? " " : next, size);
        *filled += size;
        build->fed += (uint32_t)(space ? strlen(NO_BREAK_SPACE) : size);
    }
    return 1;
}

// Marks come nearly in order, so each is found from the one before.
static uint32_t offset_of(builder *build, yaml_mark_t mark)
{
    const char *text = build->file->text;
    for (; build->character < mark.index && build->offset < build->end; build->character++) {
        while (utf8_continues(text[++build->offset]))
            ;
    }
    for (; build->character > mark.index; build->character--) {
        while (utf8_continues(text[--build->offset]))
            ;
    }
    return build->offset;
}

static span place_of(builder *build, yaml_mark_t start, yaml_mark_t end)
{
    uint32_t first = offset_of(build, start);
    return (span){build->file, first, offset_of(build, end)};
}

static bool past_limit(builder *build, span place, const char *what, int limit)
{
    diagnostics_error(build->faults, CODE_LIMIT, place, "a YAML file is limited to %d %s", limit, what);
    return false;
}

static bool fault(builder *build, span place, const char *message, const char *name)
{
    diagnostics_error(build->faults, build->code, place, name ? "%s '%s'" : "%s%s", message,
                      name ? name : "");
    return false;
}

// libyaml reads all directives before it gives an event, so they are counted beforehand.
static bool check_directives(builder *build)
{
    const char *text = build->file->text;
    size_t count = 0;
    for (const char *found = text + build->start;
         (found = memchr(found, '%', (size_t)(text + build->end - found))); found++) {
        uint32_t at = (uint32_t)(found - text);
        if (strncmp(found, "%TAG", strlen("%TAG")) == 0 && ++count > DIRECTIVE_LIMIT)
            return past_limit(build, (span){build->file, at, at + 1}, "%TAG lines", DIRECTIVE_LIMIT);
    }
    return true;
}

// An error of libyaml's reader has no mark, only a count of the bytes that were fed before it.
static span place_of_error(builder *build, const yaml_parser_t *parser)
{
    if (parser->error != YAML_READER_ERROR)
        return place_of(build, parser->problem_mark, parser->problem_mark);
    uint32_t at = build->start;
    for (size_t fed = 0; fed < parser->problem_offset && at < build->end; fed++)
        at += is_no_break_space(build->file->text + at) ? (uint32_t)strlen(NO_BREAK_SPACE) : 1;
    return (span){build->file, at, at};
}

static bool report_parser_error(builder *build, const yaml_parser_t *parser)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        build->memory->failed = true;
        return false;
    }
    span place = place_of_error(build, parser);
    diagnostic *error =
        diagnostics_error(build->faults, build->code, place, "invalid YAML: %s", parser->problem);
    if (build->file->text[place.start] == '\t')
        diagnostic_help(build->faults, error, "YAML is indented with spaces, not tabs");
    if (strstr(parser->problem, "Unicode character escape"))
        diagnostic_help(build->faults, error, "YAML has no surrogate pairs; write the character itself");
    span context = place_of(build, parser->context_mark, parser->context_mark);
    if (parser->context && context.start != place.start)
        diagnostic_relate(build->faults, error, context, "%s that starts here", parser->context);
    return false;
}

static bool expects_key(const builder *build)
{
    const open_node *parent = build->depth ? &build->open[build->depth - 1] : NULL;
    return parent && parent->node->kind == YAML_TREE_MAP && !parent->key;
}

static bool add_key(builder *build, open_node *map, yaml_tree *key)
{
    if (key->kind != YAML_TREE_TEXT)
        return fault(build, key->place, "a key must be text", NULL);
    if (name_map_find(&build->keys, map->number, key->text) != NAME_MISSING)
        return fault(build, key->place, "repeated key", key->text);
    map->key = key;
    return name_map_set(build->memory, &build->keys, map->number, key->text, 0);
}

// Hangs a node in the tree. A key counts toward the limit only if it is long.
static bool attach(builder *build, yaml_tree *node)
{
    bool is_key = expects_key(build);
    build->weight += node->weight - is_key;
    if (build->weight > YAML_TREE_VALUE_LIMIT)
        return past_limit(build, node->place, "values, with its aliases written out", YAML_TREE_VALUE_LIMIT);
    if (build->depth == 0) {
        build->root = node;
        return true;
    }
    open_node *parent = &build->open[build->depth - 1];
    if (is_key)
        return add_key(build, parent, node);
    node->key = parent->key;
    *(parent->last_child ? &parent->last_child->next : &parent->node->first) = node;
    parent->last_child = node;
    parent->key = NULL;
    return true;
}

// An anchor is known only once its node is whole, so no alias can lead back into itself.
static bool add_anchor(builder *build, const char *name, yaml_tree *node)
{
    return !name ||
           (name_map_set(build->memory, &build->anchor_names, 0, name, (uint32_t)build->anchors.count) &&
            ARRAY_APPEND(build->memory, &build->anchors, node));
}

static const char *copy_anchor(builder *build, const yaml_char_t *name)
{
    return name ? arena_string(build->memory, (const char *)name) : NULL;
}

static void doubt_curly_quotes(builder *build, span place)
{
    if (build->has_curly_quotes || strncmp(build->file->text + place.start, "\u201c", strlen("\u201c")) != 0)
        return;
    build->has_curly_quotes = true;
    diagnostic *warning = diagnostics_warning(build->faults, CODE_BAD_CHARACTER, place,
                                              "in YAML, curly quotes are part of the text");
    diagnostic_help(build->faults, warning, "use straight ones");
}

static bool add_text(builder *build, yaml_tree *node, const yaml_event_t *event)
{
    size_t length = event->data.scalar.length;
    if (length > TEXT_LIMIT)
        return past_limit(build, node->place, "bytes in one value", TEXT_LIMIT);
    if (memchr(event->data.scalar.value, '\0', length))
        return fault(build, node->place, "text cannot hold a NUL character", NULL);
    doubt_curly_quotes(build, node->place);
    if (length > 0 || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        node->kind = YAML_TREE_TEXT;
    node->weight += (uint32_t)(length / BYTES_PER_VALUE);
    node->text = arena_copy(build->memory, event->data.scalar.value, length);
    return node->text && attach(build, node) &&
           add_anchor(build, copy_anchor(build, event->data.scalar.anchor), node);
}

static bool add_alias(builder *build, yaml_tree *node, const char *name)
{
    uint32_t index = name_map_find(&build->anchor_names, 0, name);
    if (index >= build->anchors.count)
        return fault(build, node->place, "nothing that ends before this alias has the anchor", name);
    const yaml_tree *original = build->anchors.items[index];
    *node =
        (yaml_tree){original->kind, original->weight, node->place, original->text, .first = original->first};
    return attach(build, node);
}

static bool open_container(builder *build, yaml_tree *node, yaml_tree_kind kind, const yaml_char_t *anchor)
{
    if (build->depth == YAML_TREE_NESTING_LIMIT)
        return past_limit(build, node->place, "levels of nesting", YAML_TREE_NESTING_LIMIT);
    node->kind = kind;
    open_node opened = {node, .anchor = copy_anchor(build, anchor), build->opened++, build->weight};
    if (!attach(build, node))
        return false;
    build->open[build->depth++] = opened;
    return true;
}

static bool close_container(builder *build)
{
    if (build->depth == 0)
        return true;
    const open_node *closed = &build->open[--build->depth];
    closed->node->weight = (uint32_t)(build->weight - closed->weight_before);
    return add_anchor(build, closed->anchor, closed->node);
}

static yaml_tree *new_node(builder *build, span place)
{
    yaml_tree *node = ARENA_NEW(build->memory, yaml_tree);
    if (node)
        *node = (yaml_tree){.kind = YAML_TREE_NOTHING, .weight = 1, .place = place, .text = ""};
    return node;
}

static bool take_event(builder *build, const yaml_event_t *event)
{
    if (event->type == YAML_STREAM_END_EVENT || event->type == YAML_DOCUMENT_END_EVENT)
        return true;
    if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT)
        return close_container(build);
    span place = place_of(build, event->start_mark, event->end_mark);
    if (event->type == YAML_DOCUMENT_START_EVENT && build->root)
        return fault(build, place, "a second YAML document starts here, and only one is allowed", NULL);
    yaml_tree *node = new_node(build, place);
    if (!node)
        return false;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_text(build, node, event);
    case YAML_ALIAS_EVENT:
        return add_alias(build, node, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return open_container(build, node, YAML_TREE_LIST, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return open_container(build, node, YAML_TREE_MAP, event->data.mapping_start.anchor);
    default:
        return true;
    }
}

static bool take_events(builder *build, yaml_parser_t *parser)
{
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return report_parser_error(build, parser);
        bool last = event.type == YAML_STREAM_END_EVENT || event.type == YAML_NO_EVENT;
        bool taken = take_event(build, &event);
        yaml_event_delete(&event);
        if (last || !taken)
            return taken;
    }
}

const yaml_tree *yaml_tree_read(arena *memory, const source *file, diagnostic_code code, diagnostics *faults)
{
    return yaml_tree_read_part(memory, (span){file, 0, file->length}, code, faults);
}

const yaml_tree *yaml_tree_read_part(arena *memory, span part, diagnostic_code code, diagnostics *faults)
{
    builder build = {memory,     part.source, code,       faults,
                     part.start, part.end,    part.start, .offset = part.start};
    if (!check_directives(&build))
        return NULL;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        memory->failed = true;
        return NULL;
    }
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING); // a source has no BOM
    yaml_parser_set_input(&parser, feed, &build);
    bool read = take_events(&build, &parser);
    yaml_parser_delete(&parser);
    if (!read || memory->failed)
        return NULL;
    return build.root ? build.root : new_node(&build, (span){part.source, part.start, part.start});
}

const yaml_tree *yaml_tree_find(const yaml_tree *map, const char *key)
{
    const yaml_tree *child = map->kind == YAML_TREE_MAP ? map->first : NULL;
    while (child && strcmp(child->key->text, key) != 0)
        child = child->next;
    return child;
}

static void report_unknown_key(const yaml_tree *key, const char *const *known, diagnostic_code code,
                               diagnostics *faults)
{
    diagnostic *error = diagnostics_error(faults, code, key->place, "unknown key '%s'", key->text);
    if (!error)
        return;
    suggestion search = {.wrong = key->text, .spent = &faults->suggestion_cost};
    buffer all = {.memory = faults->memory};
    for (size_t i = 0; known[i]; i++) {
        suggestion_offer(&search, known[i]);
        buffer_format(&all, "%s'%s'", i == 0 ? "" : known[i + 1] ? ", " : " or ", known[i]);
    }
    if (search.best)
        diagnostic_suggest(faults, error, search.best);
    else
        diagnostic_help(faults, error, "expected %s", buffer_text(&all));
}

bool yaml_tree_check_keys(const yaml_tree *map, const char *const *known, diagnostic_code code,
                          diagnostics *faults)
{
    bool all_known = true;
    for (const yaml_tree *child = map->kind == YAML_TREE_MAP ? map->first : NULL; child;
         child = child->next) {
        size_t i = 0;
        while (known[i] && strcmp(known[i], child->key->text) != 0)
            i++;
        if (!known[i]) {
            report_unknown_key(child->key, known, code, faults);
            all_known = false;
        }
    }
    return all_known;
}
