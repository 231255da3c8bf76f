// Sorts the words of a record into those that a reflex's key holds and the times that it rewrites.
#include "runtime/derive.h"
#include "runtime/reflex.h"

// False if the list is full, or a rewrite could not name one of the words.
static bool list_words(uint8_t *words, uint32_t *count, uint32_t most, uint32_t offset, uint32_t added)
{
    uint32_t first = offset / sizeof(uint64_t);
    if (added > most - *count || first + added > 1U << REWRITE_PLACE_BITS)
        return false;
    for (uint32_t i = 0; i < added; i++)
        words[(*count)++] = (uint8_t)(first + i);
    return true;
}

static bool add_key_words(stance_chart *chart, uint32_t offset, uint32_t count)
{
    return list_words(chart->key_words, &chart->key_word_count, MOST_KEY_WORDS, offset, count);
}

static bool add_time_words(stance_chart *chart, uint32_t offset, uint32_t count)
{
    return list_words(chart->time_words, &chart->time_word_count, MOST_TIME_WORDS, offset, count);
}

INTERNAL bool derive_reflexes(deriver *d)
{
    stance_chart *chart = d->chart;
    const uint32_t flags_at = offsetof(record, flags);
    bool fits = !chart->has_thresholds &&
                add_key_words(chart, flags_at, (chart->values_at - flags_at) / sizeof(uint64_t)) &&
                add_time_words(chart, chart->timers_at, chart->timer_count) &&
                add_time_words(chart, chart->times_at, chart->time_count);
    bool has_plain_layer = false;
    for (const chart_layer *layer = chart->layers + chart->first_layer;
         fits && layer < chart->layers + chart->layer_count; layer++) {
        fits = add_key_words(chart, layer->core_at + offsetof(layer_core, edge), 1) &&
               add_time_words(chart, layer->core_at, 1) &&
               add_time_words(chart, layer->cycles_at, layer->cycles_at != 0);
        has_plain_layer |= layer->is_plain;
    }
    chart->has_reflexes = fits && has_plain_layer;
    chart->beyond_reflexes = ~FACT_BITS | (uint32_t)(chart->live_changes | chart->facing_changes);
    return true;
}
