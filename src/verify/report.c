// Puts what an inquiry has found into words.
#include "verify/inquiry.h"

#include "base/number.h"

#include <inttypes.h>

static const char *const answer_words[] = {
    [VERIFY_HOLDS] = "holds", [VERIFY_UNKNOWN] = "unknown", [VERIFY_VIOLATED] = "violated"};

// Says what kind of thing an item is, and gives its name; or NULL if it has none worth showing.
static const char *name_of_item(const inquiry *q, uint32_t item, const char **what)
{
    const table *t = q->shape.table;
    item_kind kind = kind_of_item(&q->survey, item);
    uint32_t index = item - item_of(&q->survey, kind, 0);
    const term *node = kind == ITEM_TERM ? term_at(&q->shape, index) : &(term){0};
    *what = kind == ITEM_REGION  ? "region "
            : kind == ITEM_LAYER ? "layer "
            : kind == ITEM_EVENT ? "event "
                                 : "";
    return kind == ITEM_REGION && index && q->shape.states[index].region == index
               ? table_name(t, t->states[index].name)
           : kind == ITEM_LAYER            ? table_name(t, t->layers[index].name)
           : kind == ITEM_EVENT            ? table_name(t, t->events[index].name)
           : node->operation == OP_VALUE   ? table_name(t, t->values[index].name)
           : node->operation == OP_RUNNING ? table_name(t, t->timers[node->operand].name)
                                           : NULL;
}

static void add_tracked(buffer *out, inquiry *q, proof *p)
{
    enum { MOST_NAMED = 12 };
    uint8_t *levels = p->precision;
    size_t count = 0, states = p->states;
    buffer_format(out, "%zu abstract state%s", states, states == 1 ? "" : "s");
    if (!levels)
        return;
    precision_close(&q->survey, &p->goal, levels, &q->work);
    for (uint32_t i = 0; i < q->survey.first_item[ITEM_KINDS]; i++) {
        const char *what, *name = name_of_item(q, i, &what);
        if (!levels[i] || !name || ++count > MOST_NAMED)
            continue;
        buffer_format(out, "%s%s", count == 1 ? ", tracking " : ", ", what);
        buffer_add_name(out, name);
    }
    if (count > MOST_NAMED)
        buffer_format(out, " and %zu more", count - MOST_NAMED);
}

static void add_vagueness(buffer *out, unsigned vague)
{
    static const char *const causes[] = {
        [VAGUE_COUNT] = "a var that takes too many values",
        [VAGUE_RANDOM] = "a random outcome",
        [VAGUE_ARITHMETIC] = "arithmetic on values that are known only as ranges",
        [VAGUE_WAIT] = "a wait whose length varies",
        [VAGUE_RATE] = "a rate that varies",
        [VAGUE_POSITION] = "where a playhead is between two edges",
        [VAGUE_BLEND] = "the choice of a 2D or mixed blend",
        [VAGUE_FACING] = "what a facing remembers",
        [VAGUE_EVENTS] = "the order or the arguments of held or raised events"};
    for (unsigned i = VAGUE_COUNT, count = 0; i < COUNT_OF(causes); i++)
        if (vague >> i & 1)
            buffer_format(out, "%s%s", count++ ? ", or " : "; it relies on ", causes[i]);
}

// This avoids the words of the other two answers, which scripts may look for.
static void explain_doubt(buffer *out, inquiry *q, proof *p)
{
    const loop_proof *loops = &q->loops;
    const bool is_loop = p == loop_claim(q), is_open = p->status == PROOF_OPEN;
    const int64_t steps = loops_most_steps(loops);
    if (is_open || p->status == PROOF_TOO_LARGE) {
        buffer_add(out, is_open ? "the budget ran out at " : "the search is too large for memory at ");
        add_tracked(out, q, p);
        buffer_add(out, p->has_path ? ", with a path that was neither played nor ruled out yet" : "");
        buffer_add(out, is_open ? "; a larger --budget may decide it" : "");
    } else if (is_loop && q->survey.has_wild_wait) {
        buffer_add(out, "the ends of a wait on 'elapsed' cannot be counted: a raised event waits for it, or "
                        "its length reads states, layers or timers and has an input or can be under 1ms");
    } else if (is_loop && (steps > LOOP_LIMIT || loops->instants > LOOP_LIMIT)) {
        buffer_format(out, "no cycle of steps goes on for ever, but there may be %" PRId64 " %s",
                      steps > LOOP_LIMIT ? steps : loops->instants,
                      steps > LOOP_LIMIT ? "steps in an instant" : "instants in a millisecond");
    } else {
        buffer_format(out, "an abstract path %s, but no run has followed it",
                      is_loop ? "loops" : "makes it true");
        add_vagueness(out, p->vague);
    }
}

static void explain_fault(buffer *out, inquiry *q, verify_claim *claim, const proof *found)
{
    number_text time = number_duration(found->fault.time);
    buffer scenario = {.memory = q->memory};
    if (claim->line)
        buffer_format(&scenario, "// The 'never' on line %" PRIu32 " turns true at %s.\n", claim->line,
                      time.text);
    else
        buffer_format(&scenario, "// The chart loops at %s.\n", time.text);
    script_write(&scenario, q->shape.table, &found->script);
    claim->scenario = buffer_text(&scenario);
    buffer_format(out, "at %s of this scenario, which was played on the runtime", time.text);
}

static void answer_claim(inquiry *q, verify_claim *claim, proof *p)
{
    buffer reason = {.memory = q->memory};
    claim->answer = p->status == PROOF_REFUTED ? VERIFY_VIOLATED
                    : p->status == PROOF_HOLDS ? VERIFY_HOLDS
                                               : VERIFY_UNKNOWN;
    if (claim->answer == VERIFY_VIOLATED)
        explain_fault(&reason, q, claim, p);
    else if (claim->answer == VERIFY_UNKNOWN)
        explain_doubt(&reason, q, p);
    else if (claim->line && !p->states)
        buffer_add(
            &reason,
            "no set of active states and no possible values make it true and leave every 'when' at rest");
    else if (claim->line)
        add_tracked(&reason, q, p);
    else
        buffer_format(&reason,
                      "at most %" PRId64 " steps in an instant, and %" PRId64 " instants in a millisecond",
                      loops_most_steps(&q->loops), q->loops.instants);
    claim->reason = buffer_text(&reason);
}

verify_result report_inquiry(inquiry *q, const model *chart, diagnostics *problems)
{
    const table *t = q->shape.table;
    const uint32_t nevers = t->count[TABLE_NEVERS];
    script_player *player = &q->player;
    verify_result result = {VERIFY_HOLDS, ARENA_ARRAY(q->memory, verify_claim, nevers + 1), nevers + 1,
                            q->is_unreached};
    q->work.limit = q->work.spent + q->budget / 20; // for naming what was tracked
    for (uint32_t i = 0; result.claims && i <= nevers; i++) {
        verify_claim *claim = &result.claims[i];
        span place = i < nevers ? chart->nevers.items[i].span : chart->states.items[MODEL_ROOT].span;
        *claim = (verify_claim){.path = place.source->path, .text = "no run loops"};
        if (i < nevers) {
            claim->line = t->never_places[i].line;
            claim->text = table_name(t, t->never_places[i].text);
        }
        answer_claim(q, claim, &q->claims[i]);
        result.answer = claim->answer > result.answer ? claim->answer : result.answer;
        if (i < nevers && claim->answer == VERIFY_VIOLATED)
            diagnostics_error(problems, CODE_NEVER, place, "a run makes this 'never' line true at %s",
                              number_duration(q->claims[i].fault.time).text);
    }
    q->work.limit = UINT64_MAX;
    if (player_reproduce(player, &loop_claim(q)->script, &loop_claim(q)->fault))
        diagnostics_error(
            problems, CODE_LOOP,
            player->line_count
                ? chart->transitions.items[player->lines[(player->line_count - 1) % PLAYER_LINES]].span
                : chart->states.items[MODEL_ROOT].span,
            "at %s, %s", number_duration(loop_claim(q)->fault.time).text, buffer_text(&player->loop_message));
    report_warnings(q, chart, problems);
    return result;
}

static void add_indented(buffer *out, const char *lines)
{
    for (size_t length; *lines; lines += length + (lines[length] != '\0')) {
        length = strcspn(lines, "\n");
        buffer_add(out, "            ");
        buffer_add_printable(out, lines, length);
        buffer_add_char(out, '\n');
    }
}

// The first word is the worst answer.
static void add_summary(buffer *out, const verify_result *result)
{
    size_t nevers = result->claim_count - 1, count = 0;
    for (size_t i = 0; i < result->claim_count; i++)
        count += result->claims[i].answer == result->answer;
    if (result->answer != VERIFY_HOLDS)
        buffer_format(out, "%s: %zu of %zu claim%s\n", answer_words[result->answer], count, nevers + 1,
                      nevers ? "s" : "");
    else if (nevers)
        buffer_format(out, "holds: no run loops or breaks %s %zu 'never' line%s\n",
                      nevers == 1 ? "the" : "any of the", nevers, nevers == 1 ? "" : "s");
    else
        buffer_add(out, "holds: no run loops; the chart has no 'never' lines\n");
}

void verify_add_text(buffer *out, const verify_result *result)
{
    add_summary(out, result);
    for (const verify_claim *claim = result->claims; claim < result->claims + result->claim_count; claim++) {
        buffer_format(out, "  %-10s", answer_words[claim->answer]);
        buffer_add_printable(out, claim->path, strlen(claim->path));
        buffer_format(out, claim->line ? ":%" PRIu32 ": " : ": ", claim->line);
        buffer_add_printable(out, claim->text, strlen(claim->text));
        buffer_add_char(out, '\n');
        add_indented(out, claim->reason);
        add_indented(out, claim->scenario ? claim->scenario : "");
    }
}

static void add_member(buffer *out, const char *name, const char *text)
{
    buffer_format(out, ", \"%s\": ", name);
    buffer_add_json(out, text);
}

void verify_add_json(buffer *out, const verify_result *result)
{
    for (const verify_claim *claim = result->claims; claim < result->claims + result->claim_count; claim++) {
        buffer_format(out, "%s\n  {\"line\": %" PRIu32, claim == result->claims ? "[" : ",", claim->line);
        add_member(out, "answer", answer_words[claim->answer]);
        add_member(out, "file", claim->path);
        add_member(out, "claim", claim->text);
        add_member(out, "reason", claim->reason);
        if (claim->scenario)
            add_member(out, "scenario", claim->scenario);
        buffer_add_char(out, '}');
    }
    buffer_add(out, "\n]\n");
}
