// Holds each line of a tick against the `expect saw` and `expect no` lines that follow it.
#include "scenario/watch.h"

enum { DESCRIBED_LINE_LIMIT = 8 };

static bool starts_round(line_kind kind)
{
    return kind == LINE_TICK || kind == LINE_DESPAWN || kind == LINE_SCENARIO;
}

void watch_begin(watch *w, const plan *checked, size_t index)
{
    w->round++;
    w->answers.count = w->line_count = 0;
    w->line.memory = w->first_lines.memory = w->memory;
    buffer_truncate(&w->first_lines, 0);
    for (size_t i = index + 1; i < checked->step_count && !starts_round(checked->steps[i].line->kind); i++) {
        const script_line *line = checked->steps[i].line;
        if ((line->kind == LINE_EXPECT_SAW || line->kind == LINE_EXPECT_NO) &&
            ARRAY_APPEND(w->memory, &w->answers, NULL))
            name_map_set(w->memory, &w->questions, w->round, line->name, (uint32_t)w->answers.count - 1);
    }
}

void watch_line(watch *w, const tracer *trace)
{
    if (!w->answers.count || w->memory->failed)
        return;
    size_t length = trace->text.length - 1;
    const char *words = trace->text.bytes + trace->words_start;
    if (w->line_count++ < DESCRIBED_LINE_LIMIT) {
        buffer_add(&w->first_lines, w->first_lines.length ? "; " : "");
        buffer_add_bytes(&w->first_lines, words, length - trace->words_start);
    }
    buffer_truncate(&w->line, 0);
    bool in_quotes = false;
    for (const char *at = words; at <= trace->text.bytes + length; at++) {
        in_quotes ^= *at == '"';
        if ((*at == ' ' && !in_quotes) || *at == '\n') {
            uint32_t index = name_map_find(&w->questions, w->round, buffer_text(&w->line));
            if (index != NAME_MISSING && !w->answers.items[index])
                w->answers.items[index] = arena_copy(w->memory, trace->text.bytes, length);
        }
        buffer_add_char(&w->line, *at);
    }
}

const char *watch_answer(const watch *w, const char *words)
{
    uint32_t index = name_map_find(&w->questions, w->round, words);
    return index == NAME_MISSING ? NULL : w->answers.items[index];
}

void watch_describe(const watch *w, buffer *out)
{
    if (!w->line_count) {
        buffer_add(out, "it has no lines");
        return;
    }
    buffer_format(out, "it has: %s", buffer_text(&w->first_lines));
    if (w->line_count > DESCRIBED_LINE_LIMIT)
        buffer_format(out, "; and %zu more", w->line_count - DESCRIBED_LINE_LIMIT);
}
