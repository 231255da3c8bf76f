// Puts what an inquiry found into words: diagnostics, a scenario and a summary.
#include "verify/inquiry.h"

#include "base/number.h"
#include "verify/warnings.h"

#include <inttypes.h>

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void report_faults(const inquiry *q, const model *chart, diagnostics *problems)
{
    const run_fault *broken = &q->broken.fault, *loop = &q->loop.fault;
    if (broken->kind)
        diagnostics_error(problems, CODE_NEVER, chart->nevers.items[broken->item].span,
                          "a run makes this 'never' line true at %s", number_duration(broken->time).text);
    if (loop->kind)
        diagnostics_error(problems, CODE_LOOP,
                          loop->item == TABLE_NONE ? chart->states.items[MODEL_ROOT].span
                                                   : chart->transitions.items[loop->item].span,
                          "at %s, %s", number_duration(loop->time).text, q->loop.message);
}

static void describe_violation(inquiry *q, buffer *out)
{
    const finding *found = q->broken.fault.kind ? &q->broken : &q->loop;
    const table *t = q->shape.table;
    buffer scenario = {.memory = q->memory};
    if (found->fault.kind == FAULT_LOOP)
        buffer_add(&scenario, "// The chart loops");
    else if (t->count[TABLE_NEVER_PLACES])
        buffer_format(&scenario, "// The 'never' on line %" PRIu32 " turns true",
                      t->never_places[found->fault.item].line);
    else
        buffer_add(&scenario, "// A 'never' line turns true");
    buffer_format(&scenario, " at %s.\n", number_duration(found->fault.time).text);
    script_write(&scenario, t, &found->script);
    q->result->scenario = buffer_text(&scenario);
    buffer_add(out, "violated, by this scenario, which was replayed on the runtime:\n");
    buffer_add(out, q->result->scenario);
}

static void describe_abstractions(const inquiry *q, buffer *out)
{
    static const struct {
        uint32_t flag;
        const char *text;
    } notes[] = {
        {BLURRED_TIME, "time: timers, edges and buffers may come in any order"},
        {BLURRED_INPUTS, "inputs: may change between the events of a tick, and facings may turn freely"},
        {BLURRED_HELD, "buffers: any event that has one may be held at any time"},
        {BLURRED_LAYERS, "layers: may finish, fire markers and answer queries at any time"},
        {BLURRED_RANDOM, "random: any value in its range"},
        {BLURRED_RATES, "playheads whose rate or position varies: anywhere within their bounds"},
        {BLURRED_BLENDS, "2D and mixed blends: any clip that they might choose"},
        {BLURRED_FACINGS, "facings: may turn despite their hysteresis"}};
    const table *t = q->shape.table;
    buffer_add(out, "  abstracted, in ways that only add runs:\n"
                    "    inputs, arguments and times: as ranges, split where the chart compares them\n");
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (q->blurred & notes[i].flag)
            buffer_format(out, "    %s\n", notes[i].text);
    for (uint32_t i = 0; i <= t->count[TABLE_VALUES]; i++) {
        if (!q->is_widened[i])
            continue;
        const char *name =
            i < t->count[TABLE_VALUES] ? table_name(t, t->values[i].name) : "held arguments and options";
        buffer_add(out, "    ");
        buffer_add_printable(out, name, strlen(name));
        buffer_add(out, ": as ranges between the chart's constants\n");
    }
    if (q->blurred & BLURRED_BURSTS)
        buffer_add(out, "  a wait may be under a microsecond; a run counts only until it has 1,000 instants "
                        "in a millisecond\n");
}

static void describe_proof(const inquiry *q, buffer *out)
{
    uint32_t nevers = q->shape.table->count[TABLE_NEVERS];
    if (nevers)
        buffer_format(out, "holds: no run loops or breaks %s %" PRIu32 " 'never' line%s\n",
                      nevers == 1 ? "the" : "any of the", nevers, plural(nevers));
    else
        buffer_add(out, "holds: no run loops; the chart has no 'never' lines\n");
    buffer_format(out, "  explored %" PRIu64 " sets of states, which cover every run\n", q->result->states);
    describe_abstractions(q, out);
}

// This avoids the words of the other two verdicts, which scripts may look for.
static void describe_doubt(const inquiry *q, buffer *out)
{
    const verify_result *result = q->result;
    uint32_t nevers = q->shape.table->count[TABLE_NEVERS], proved = 0;
    for (uint32_t i = 0; i < nevers; i++)
        proved += result->is_proved[i];
    buffer_add(out, "unknown: found neither a proof nor a run that fails\n");
    if (q->has_false_never || q->has_false_loop)
        buffer_format(out, "  the abstraction has paths %s, but none of those tried replayed\n",
                      q->has_false_never ? "that break a 'never' line" : "that may loop");
    if (q->has_run_out)
        buffer_add(out, "  the budget ran out; a larger --budget may decide it\n");
    buffer_format(out,
                  "  explored %" PRIu64 " sets of states, up to %" PRIu32 " move%s deep, and played %" PRIu64
                  " trial run%s\n",
                  result->states, result->depth, plural(result->depth), result->trial_runs,
                  plural(result->trial_runs));
    if (proved)
        buffer_format(out,
                      "  proved %" PRIu32 " of the %" PRIu32 " 'never' line%s, for runs that do not loop\n",
                      proved, nevers, plural(nevers));
}

void report_inquiry(inquiry *q, const model *chart, diagnostics *problems)
{
    buffer summary = {.memory = q->memory};
    report_faults(q, chart, problems);
    // A run goes on after a loop, in ways that were not explored.
    if (q->loop.fault.kind)
        memset(q->is_unreached, 0, q->shape.table->count[TABLE_STATES] * sizeof *q->is_unreached);
    report_warnings(&(doubtful_lines){q->shape.table, q->undone_by, q->is_unreached}, chart,
                    &q->options->settings, problems);
    if (q->result->verdict == VERIFY_VIOLATED)
        describe_violation(q, &summary);
    else if (q->result->verdict == VERIFY_HOLDS)
        describe_proof(q, &summary);
    else
        describe_doubt(q, &summary);
    q->result->summary = buffer_text(&summary);
}
