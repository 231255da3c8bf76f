// The rules on regions that get in each other's way: `layer-conflict`, `buffer-shared` and
// `restarts-parallel`.
#include "lint/linter.h"

// So many candidates in the earlier regions of a parallel are looked at.
enum { MOST_CANDIDATES = 64 };

// Whether it is an entry `play` that can run, or a line that at worst loses to another.
static bool is_in_use(const linter *l, chart_site site)
{
    if (!l->is_reached[site.state])
        return false;
    if (site.action != TABLE_NONE || site.block != IN_LINE)
        return site.block == IN_ENTRY && play_of(l, site);
    return may_fire(l, site.line) || l->lines[site.line].verdict.code == CODE_SHADOWED_TRANSITION;
}

// For a site that is in use, another of its list in an earlier region of some parallel around it; or NULL.
static const chart_site *find_earlier(const linter *l, const site_list *list, chart_site site)
{
    for (uint32_t region = l->shape.states[site.state].region; region && is_in_use(l, site);
         region = l->shape.states[parent_of(&l->shape, region)].region) {
        site_list others = sites_within(list, parent_of(&l->shape, region) + 1, region);
        for (size_t i = 0; i < others.count && i < MOST_CANDIDATES; i++)
            if (is_in_use(l, others.items[i]))
                return &others.items[i];
    }
    return NULL;
}

static void check_play(linter *l, uint32_t layer, chart_site play)
{
    const chart_site *earlier = find_earlier(l, &l->shape.layer_writes[layer], play);
    if (!earlier)
        return;
    uint32_t parallel = table_common_ancestor(l->table, earlier->state, play.state);
    lint_report(l->out, CODE_LAYER_CONFLICT,
                (finding_place){l->action_spans[play.action], place_of_state(l->chart, play.state).use},
                "the regions '%s' and '%s' both play on the layer '%s', so each cuts the other off",
                lint_path(l->out, table_child_toward(l->table, parallel, earlier->state)),
                lint_path(l->out, table_child_toward(l->table, parallel, play.state)),
                lint_name(l->out, l->chart->layers.items[layer].name));
    LINT_HELP(l->out, "give each a layer of its own, by writing `layer` for `region`");
    LINT_RELATE(l->out, l->action_spans[earlier->action], "the other region plays here");
}

static void check_taking(linter *l, uint32_t index, chart_site taker)
{
    const model_message *event = &l->chart->events.items[index];
    const chart_site *earlier = find_earlier(l, &l->shape.event_listeners[index], taker);
    if (!earlier || !event->has_buffer)
        return;
    lint_report(l->out, CODE_BUFFER_SHARED, place_of_line(l->chart, taker.line),
                "two regions take the buffered event '%s', so either can use it up for the other",
                lint_name(l->out, event->name));
    LINT_HELP(l->out, "take it in one region and `raise` another event from there");
    LINT_RELATE(l->out, span_of_line(l, earlier->line), "the other region takes it here");
    LINT_RELATE(l->out, event->span, "it has a buffer");
}

static void check_restart(linter *l, uint32_t index)
{
    const table_transition *line = line_at(l, index);
    uint32_t common = line->source;
    FOR_TARGETS (l->table, index, target)
        common = table_common_ancestor(l->table, common, target);
    const uint32_t region = l->shape.states[common].region, parallel = parent_of(&l->shape, region);
    if (!region || written_state(l->chart, parallel)->children.count < 2 ||
        !shape_exits(&l->shape, index, parallel))
        return;
    lint_report(l->out, CODE_RESTARTS_PARALLEL, place_of_line(l->chart, index),
                "this leaves the region '%s', and so restarts the other regions of '%s' too",
                lint_path(l->out, region), lint_path(l->out, parallel));
    LINT_HELP(l->out, "%s",
              line->reenter && listed(l->table, line->targets, 0) != region
                  ? "remove `reenter`: a target inside the region is entered anew without it"
                  : "target a state inside the region");
}

void lint_regions(linter *l)
{
    for (uint32_t layer = 0; layer < l->table->count[TABLE_LAYERS]; layer++)
        FOR_EACH (chart_site, write, l->shape.layer_writes[layer])
            check_play(l, layer, *write);
    for (uint32_t event = 0; event < l->table->count[TABLE_EVENTS]; event++)
        FOR_EACH (chart_site, taker, l->shape.event_listeners[event])
            check_taking(l, event, *taker);
    for (uint32_t line = 0; line < l->shape.start; line++)
        if (may_fire(l, line))
            check_restart(l, line);
}
