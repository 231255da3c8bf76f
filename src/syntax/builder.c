// Builds names, options and the declarations that the parser itself acts on.
#include "syntax/builder.h"

#include <string.h>

void *build_copy(builder *b, const void *node, void *spare, size_t size)
{
    void *copy = arena_allocate(b->memory, size);
    return memcpy(copy ? copy : spare, node, size);
}

span build_span(const builder *b, uint32_t start)
{
    return (span){b->file->source, start, b->last_end > start ? b->last_end : start};
}

static const char *name_text(builder *b, token word)
{
    span content = token_content(b->file->source, word);
    const char *text =
        arena_copy(b->memory, content.source->text + content.start, content.end - content.start);
    return text && *text ? text : "?";
}

void build_doubt(builder *b, token word)
{
    name_map_set(b->memory, &b->file->doubtful_names, 0, name_text(b, word), 0);
}

syntax_name *build_name(builder *b, token word)
{
    if (word.is_broken)
        build_doubt(b, word);
    return BUILD(b, name, .text = name_text(b, word), .span = {b->file->source, word.start, word.end});
}

void build_check_event_name(builder *b, const syntax_name *name)
{
    if (strcmp(name->text, "done") != 0 && strcmp(name->text, "marker") != 0)
        return;
    diagnostic *error = diagnostics_error(b->problems, CODE_RESERVED_NAME, name->span,
                                          "no event can be named '%s'", name->text);
    diagnostic_help(b->problems, error, "'on %s' is a trigger of its own", name->text);
    name_map_set(b->memory, &b->file->doubtful_names, 0, name->text, 0);
}

void build_check_members(builder *b, syntax_declaration *enumeration)
{
    if (enumeration->members || enumeration->is_partial)
        return;
    diagnostics_error(b->problems, CODE_SYNTAX, enumeration->names->span,
                      "the enum '%s' needs at least one member", enumeration->names->text);
    enumeration->is_partial = true;
}

void build_check_template(builder *b, syntax_state *body)
{
    const syntax_item *part = b->memory->failed ? NULL : body->items;
    while (part && (part->kind == ITEM_ACTION || part->kind == ITEM_USE))
        part = part->next;
    for (syntax_item **link = &body->items; part && *link;) {
        span place = (*link)->span;
        if ((*link)->kind != ITEM_ACTION) {
            link = &(*link)->next;
            continue;
        }
        diagnostic *error = diagnostics_error(b->problems, CODE_SYNTAX, place,
                                              "a template holds either actions or the parts of a state");
        diagnostic_help(b->problems, error,
                        "put 'entry' or 'exit' before this action, or give it a template of its own");
        diagnostic_fix(b->problems, error, (span){place.source, place.start, place.start}, "entry ");
        diagnostic_relate(b->problems, error, part->span, "this is a part of a state");
        *link = (*link)->next;
    }
}

static const char *option_text(syntax_option_kind kind)
{
    static const char *const texts[] = {
        [OPTION_ON] = "'on'",
        [OPTION_FROM] = "'from'",
        [OPTION_FADE] = "'fade'",
        [OPTION_SPEED] = "'speed'",
        [OPTION_PACE] = "'pace'",
        [OPTION_LENGTH] = "the length",
        [OPTION_FRAMES] = "'frames'",
        [OPTION_STRIDE] = "'stride'",
        [OPTION_SECTORS] = "'sectors'",
        [OPTION_DEADZONE] = "'deadzone'",
        [OPTION_HYSTERESIS] = "'hysteresis'",
        [OPTION_AT] = "'at'",
        [OPTION_RESTART] = "'restart'",
        [OPTION_LOOP] = "'loop'",
        [OPTION_ONCE] = "'once'",
        [OPTION_SMOOTH] = "'smooth'",
        [OPTION_LOCK] = "'lock'",
        [OPTION_GROUP] = "'group'",
        [OPTION_ELSE] = "'else'",
        [OPTION_BUFFER] = "'buffer'",
        [OPTION_PINGPONG] = "'pingpong'",
        [OPTION_EASE] = "'ease'",
        [OPTION_SYNC] = "'sync'",
        [OPTION_FREE] = "'free'",
    };
    return texts[kind];
}

// Options that decide the same thing give the same answer.
static syntax_option_kind decided_by(const syntax_option *option)
{
    if (option->kind == OPTION_ONCE || option->kind == OPTION_PINGPONG)
        return OPTION_LOOP;
    return option->kind == OPTION_SYNC ? OPTION_FROM : option->kind;
}

syntax_option *build_add_option(builder *b, syntax_option *list, syntax_option *option)
{
    if (b->memory->failed)
        return NULL;
    syntax_option **end = &list;
    while (*end && decided_by(*end) != decided_by(option))
        end = &(*end)->next;
    if (!*end) {
        *end = option;
        return list;
    }
    diagnostic *error = (*end)->kind == option->kind
                            ? diagnostics_error(b->problems, CODE_REPEATED_OPTION, option->span,
                                                "%s is given twice", option_text(option->kind))
                            : diagnostics_error(b->problems, CODE_REPEATED_OPTION, option->span,
                                                decided_by(option) == OPTION_LOOP
                                                    ? "a clip cannot be both %s and %s"
                                                    : "%s and %s both say where the motion starts",
                                                option_text((*end)->kind), option_text(option->kind));
    diagnostic_help(b->problems, error, "keep only one");
    return list;
}

syntax_declaration *build_import(builder *b, syntax_declaration_kind kind, token keyword, token path)
{
    if (path.is_broken) {
        b->file->lost_import = true;
        return NULL;
    }
    return BUILD(b, declaration, .kind = kind, .span = build_span(b, keyword.start),
                 .names = build_name(b, path));
}

syntax_declaration *build_fps(builder *b, token keyword, token count)
{
    span place = build_span(b, keyword.start);
    syntax_expression *value = build_literal(b, count).node;
    if (b->fps_place.source) {
        diagnostic *error =
            diagnostics_error(b->problems, CODE_REPEATED_OPTION, place, "a file has only one 'fps'");
        diagnostic_relate(b->problems, error, b->fps_place, "the first is here");
        return NULL;
    }
    b->fps_place = place;
    if (value->kind == EXPRESSION_INT && value->integer == 0)
        diagnostics_error(b->problems, CODE_OUT_OF_RANGE, value->span, "'fps' must be at least 1");
    if (value->kind != EXPRESSION_INT || value->integer <= 0)
        return NULL;
    b->file->fps = value->integer;
    return BUILD(b, declaration, .kind = DECLARATION_FPS, .span = place, .value = value);
}
