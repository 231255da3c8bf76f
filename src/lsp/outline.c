// Lists what a document declares, with its states nested.
#include "lsp/server.h"

#include "syntax/tree.h"

#include <string.h>

// The protocol's kinds, which choose the icons.
typedef enum {
    ICON_MODULE = 2,
    ICON_NAMESPACE = 3,
    ICON_CLASS = 5,
    ICON_PROPERTY = 7,
    ICON_FIELD = 8,
    ICON_ENUM = 10,
    ICON_FUNCTION = 12,
    ICON_VARIABLE = 13,
    ICON_CONSTANT = 14,
    ICON_LAST_OF_FIRST_VERSION = 18,
    ICON_OBJECT = 19,
    ICON_MEMBER = 22,
    ICON_EVENT = 24,
} icon;

typedef struct heading {
    const char *keyword;
    icon icon;
} heading;

// Returns the new entry's list of children.
static json_t *add_entry(request *r, json_t *list, const syntax_name *name, heading what, span whole)
{
    if (r->server->client.lacks_later_icons && what.icon > ICON_LAST_OF_FIRST_VERSION)
        what.icon = ICON_CONSTANT;
    // The protocol allows no blank name.
    bool is_blank = !name->text[strspn(name->text, " \t")];
    const char *shown = is_blank ? arena_format(r->memory, "\"%s\"", name->text) : name->text;
    json_t *children = json_array();
    lsp_append(r, list,
               json_pack("{ss ss si so so so}", "name", shown, "detail", what.keyword, "kind", what.icon,
                         "range", lsp_range(whole), "selectionRange", lsp_range(name->span), "children",
                         children));
    return r->memory->failed ? NULL : children;
}

static void add_states(request *r, json_t *list, const syntax_state *parent)
{
    static const heading headings[] = {
        [STATE_PLAIN] = {"state", ICON_CLASS},     [STATE_REGION] = {"region", ICON_NAMESPACE},
        [STATE_LAYER] = {"layer", ICON_NAMESPACE}, [STATE_PARALLEL] = {"parallel", ICON_CLASS},
        [STATE_FINAL] = {"final", ICON_CLASS},
    };
    for (const syntax_item *item = parent->items; item; item = item->next) {
        if (item->kind == ITEM_STATE)
            add_states(r, add_entry(r, list, item->state.name, headings[item->state.kind], item->span),
                       &item->state);
        else if (item->kind == ITEM_HISTORY)
            add_entry(r, list, item->history.name,
                      (heading){item->history.is_deep ? "deep history" : "history", ICON_FIELD}, item->span);
    }
}

static void add_parts(request *r, json_t *list, const syntax_declaration *whole)
{
    static const char *const marks[] = {
        [MARK_MARKER] = "marker", [MARK_WINDOW] = "window", [MARK_CURVE] = "curve", [MARK_TRAVEL] = "travel"};
    if (whole->state)
        add_states(r, list, whole->state);
    for (const syntax_name *member = whole->kind == DECLARATION_ENUM ? whole->members : NULL; member;
         member = member->next)
        add_entry(r, list, member, (heading){"", ICON_MEMBER}, member->span);
    for (const syntax_mark *mark = whole->kind == DECLARATION_CLIP ? whole->marks : NULL; mark;
         mark = mark->next)
        add_entry(r, list, mark->name, (heading){marks[mark->kind], ICON_FIELD}, mark->span);
}

static void add_declaration(request *r, json_t *list, const syntax_declaration *whole)
{
    static const heading headings[] = {
        [DECLARATION_CONST] = {"const", ICON_CONSTANT},
        [DECLARATION_LET] = {"let", ICON_CONSTANT},
        [DECLARATION_ENUM] = {"enum", ICON_ENUM},
        [DECLARATION_INPUT] = {"input", ICON_PROPERTY},
        [DECLARATION_VAR] = {"var", ICON_VARIABLE},
        [DECLARATION_PREDICATE] = {"predicate", ICON_PROPERTY},
        [DECLARATION_TIMER] = {"timer", ICON_VARIABLE},
        [DECLARATION_EVENT] = {"event", ICON_EVENT},
        [DECLARATION_SIGNAL] = {"signal", ICON_EVENT},
        [DECLARATION_FACING] = {"facing", ICON_PROPERTY},
        [DECLARATION_CLIP] = {"clip", ICON_OBJECT},
        [DECLARATION_BLEND] = {"blend", ICON_OBJECT},
        [DECLARATION_TEMPLATE] = {"template", ICON_FUNCTION},
        [DECLARATION_CHART] = {"chart", ICON_MODULE},
    };
    heading what = headings[whole->kind];
    if (whole->kind == DECLARATION_EVENT || whole->kind == DECLARATION_SIGNAL) {
        for (const syntax_message *message = whole->messages; message; message = message->next)
            add_entry(r, list, message->name, what, message->span);
    }
    for (const syntax_name *name = what.keyword ? whole->names : NULL; name; name = name->next) {
        // Where several names share a statement, the last stands for its parts.
        json_t *parts = add_entry(r, list, name, what, name->next ? name->span : whole->span);
        if (!name->next)
            add_parts(r, parts, whole);
    }
}

static void add_flattened(request *r, json_t *list, const json_t *entries, json_t *container)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        json_t *name = json_object_get(entry, "name");
        lsp_append(r, list,
                   json_pack("{sO sO s{ss sO} sO*}", "name", name, "kind", json_object_get(entry, "kind"),
                             "location", "uri", r->document->uri, "range", json_object_get(entry, "range"),
                             "containerName", container));
        add_flattened(r, list, json_object_get(entry, "children"), name);
    }
}

json_t *lsp_outline(request *r)
{
    json_t *list = json_array();
    const syntax_file *tree = r->document->model->files.items[0].tree;
    for (const syntax_declaration *whole = tree->declarations; whole; whole = whole->next)
        add_declaration(r, list, whole);
    if (!r->server->client.lacks_nested_outline)
        return list;
    json_t *flat = json_array();
    add_flattened(r, flat, list, NULL);
    json_decref(list);
    return flat;
}
