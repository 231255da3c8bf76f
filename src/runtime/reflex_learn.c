// Learns a reflex, by running an instant on a probe whose times are all far away. Each time then comes out as
// it was, as a constant, or relative to now.
#include "runtime/layers.h"
#include "runtime/reflex.h"
#include "runtime/sleep.h"

// A question with more answers than this is about something like a counter.
enum { MOST_ANSWERS = 128, MOST_REPORTS = 24, MOST_CHUNKS = 12 };

// In words.
enum {
    REFLEX_WORDS = sizeof(reflex) / sizeof(uint64_t),
    QUESTION_WORDS = sizeof(question) / sizeof(uint64_t),
    CHUNK_WORDS = sizeof(order_chunk) / sizeof(uint64_t),
    EXTRA_WORDS = (MOST_FADES * sizeof(fade_order) + MOST_REPORTS * sizeof(queued_report)) / sizeof(uint64_t),
    LARGEST_EFFECT = MOST_CHUNKS * CHUNK_WORDS + FEWEST_REPORTS + EXTRA_WORDS
};

// A probe, and the reflex that is being made from what it did.
typedef struct {
    step step;
    probe notes;
    bool is_time[MOST_RECORD_WORDS];
    uint32_t record_words;
    union {
        uint64_t effect[LARGEST_EFFECT];
        order_chunk chunks[MOST_CHUNKS];
    };
    uint32_t size; // of the effect
    reflex *head;
} lesson;

static void make_far(lesson *l, uint32_t at)
{
    l->is_time[at / sizeof(uint64_t)] = true;
    *PART(&l->step, stance_time, at) = PROBE_FAR;
}

static void set_up_probe(lesson *l, const plan *here)
{
    step *s = &l->step;
    const stance_chart *chart = s->chart;
    s->bytes = memcpy(s->group->work.backup, s->bytes, chart->record_size);
    for (uint32_t at = chart->dues_at; at < chart->times_end; at += sizeof(stance_time))
        make_far(l, at);
    for (uint32_t i = 0; i < chart->buffered_count; i++)
        make_far(l, chart->held_at[chart->buffered[i]] + (uint32_t)offsetof(held_event, end));
    s->probe = &l->notes;
    s->now = PROBE_NOW;
    s->changed = (s->facts & s->group->columns.watch[s->slot]) ^ s->group->columns.seen[s->slot];
    s->stale = stale_facts(here);
    s->edge_may_be_due = s->timer_may_be_due = true;
}

// As in a tick, an instant that is due starts with its edges, and the first with what has changed.
static void run_probe(step *s, uint64_t stimulus)
{
    if (stimulus & STIMULUS_DUE) {
        if (stimulus & STIMULUS_EXPIRY)
            expire_held_events(s, NEVER_DUE);
        for (uint32_t dues = (uint32_t)stimulus; dues; dues &= dues - 1)
            PART(s, stance_time, s->chart->dues_at)[lowest_bit(dues)] = PROBE_NOW;
        probe_lanes_with(s, LANE_DUES, stimulus & ((UINT64_C(1) << s->chart->timer_count) - 1));
        conclude(s);
        return;
    }
    uint32_t event = (uint32_t)(stimulus >> EVENT_SHIFT);
    settle(s);
    if (event-- && !s->halt) {
        for (uint32_t i = 0; i < s->chart->table.events[event].parameters.count; i++)
            s->group->work.parameters[i] = (uint8_t)(stimulus >> (ARGUMENT_SHIFT + i * ARGUMENT_BITS));
        s->steps = 0;
        receive_event(s, event);
        settle(s);
    }
    conclude(s);
}

enum { ADDS, RELATIVE, CONSTANT };

// The kind of order that gives a word what the probe has there.
static uint32_t order_for(const lesson *l, uint32_t place, uint64_t before, uint64_t *number)
{
    uint64_t after = word_of_record(PART(&l->step, uint64_t, 0), place);
    *number = after;
    if (!l->is_time[place] && l->notes.is_overwritten[place])
        return CONSTANT;
    // A count of cycles lies among the times, and goes up by 1.
    if (!l->is_time[place] || after - PROBE_FAR <= 1) {
        *number -= l->is_time[place] ? PROBE_FAR : before;
        return ADDS;
    }
    if (after == 0 || after == NEVER_DUE)
        return CONSTANT;
    *number -= PROBE_NOW;
    return RELATIVE;
}

// These two append to the effect. False if the instant does not fit one.

static bool describe_orders(lesson *l, const uint64_t *before)
{
    static const uint8_t firsts[] = {0, FIRST_RELATIVE, FIRST_CONSTANT, ORDERS};
    uint32_t counts[] = {0, 0, 0}, chunks = 1;
    for (uint32_t i = HEADER_WORD; i < l->record_words; i++) {
        uint64_t number;
        uint32_t kind = order_for(l, i, word_of_record(before, i), &number);
        if (kind == ADDS && !number)
            continue;
        uint32_t room = (uint32_t)firsts[kind + 1] - firsts[kind], chunk = counts[kind] / room,
                 order = firsts[kind] + counts[kind]++ % room;
        if (chunk == MOST_CHUNKS)
            return false;
        l->chunks[chunk].places[order] = (uint8_t)i;
        l->chunks[chunk].numbers[order] = number;
        chunks = chunk < chunks ? chunks : chunk + 1;
    }
    l->size = l->head->order_words = (uint16_t)(chunks * CHUNK_WORDS);
    return true;
}

static bool describe_reports(lesson *l, uint8_t *first, const uint8_t *end)
{
    reflex *learnt = l->head;
    uint64_t *words = l->effect + l->size;
    size_t size = (size_t)(end - first), fades_size = l->notes.fade_count * sizeof(fade_order);
    if (size > MOST_REPORTS * sizeof(queued_report))
        return false;
    learnt->fades = (uint8_t)l->notes.fade_count;
    learnt->has_extras = learnt->fades > 0;
    learnt->report_bytes = (uint16_t)(size + FEWEST_REPORTS * sizeof(queued_report));
    for (uint8_t *next = first; next < end;) {
        queued_report *queued = (queued_report *)(void *)next;
        queued->slot = (uint32_t)queued_size(l->step.chart, queued);
        learnt->has_extras |= queued->details != DETAILS_NONE;
        memcpy(&words[learnt->reports++], &queued->index, sizeof *words);
        next += queued->slot;
    }
    learnt->reports = learnt->has_extras ? 0 : learnt->reports;
    l->size += learnt->reports ? (learnt->reports + FEWEST_REPORTS - 1U) / FEWEST_REPORTS * FEWEST_REPORTS
                               : FEWEST_REPORTS;
    if (learnt->has_extras) {
        memcpy(l->effect + l->size, l->notes.fades, fades_size);
        memcpy((uint8_t *)(l->effect + l->size) + fades_size, first, size);
        l->size += (uint32_t)((fades_size + size) / sizeof(uint64_t));
    }
    return true;
}

// Leaves in the lesson what the last key is to lead to. False if that cannot be told now.
static bool take_lesson(lesson *l, const plan *here)
{
    step *s = &l->step;
    stance_group *group = s->group;
    report_queue reports = group->reports;
    uint64_t searches = group->guard_searches;
    uint32_t wanted_reports = group->wanted_reports;
    reflex *learnt = l->head;
    set_up_probe(l, here);
    run_probe(s, here->stimulus);
    bool had_room = s->halt != STANCE_ERROR_MEMORY && group->reports.writing == reports.writing;
    if (had_room && !s->halt && describe_orders(l, here->words) &&
        describe_reports(l, reports.next, group->reports.next)) {
        learnt->quiet_for = next_due(s) - PROBE_NOW; // above 0, or the instant would not have ended
        learnt->facts = s->facts ^ group->columns.facts[here->slot];
        learnt->watch = watch_of(s);
    } else {
        learnt->quiet_for = l->notes.first_asked ? REFLEX_NEEDS_PREDICATE : REFLEX_REFUSED;
        learnt->facts = l->notes.first_asked;
        l->size = 0;
    }
    queue_rewind(&group->reports, reports.writing, reports.next);
    drop_requests(s);
    group->guard_searches = searches;
    group->wanted_reports = wanted_reports;
    return had_room;
}

// Returns the pair of words at which it lies, or 0 if the store is full.
static size_t add_reflex(reflex_store *store, size_t place, reflex_key key, const reflex *head,
                         const void *words, uint32_t size)
{
    uint32_t pair = store->used ? store->used / 2 + 1 : REFLEX_WORDS / 2,
             used = 2 * pair + REFLEX_WORDS + size - 1;
    store->is_full = used >= store->capacity || store->count + 1 >= reflex_places(store) / 2;
    if (store->is_full)
        return 0;
    reflex *added = reflex_at(store, pair);
    *added = *head;
    added->key = key;
    memcpy(added->words, words, size * sizeof(uint64_t));
    store->used = used;
    store->count++;
    return store->index[place] = (uint16_t)pair;
}

INTERNAL bool learn_reflex(stance_group *group, const plan *here)
{
    reflex_store *store = &group->reflexes;
    uint32_t recent[RECENT_TRANSITIONS];
    reflex head = {.fades = 0};
    lesson l = {.step = view_of(group, here->slot),
                .record_words = group->chart->record_size / sizeof(uint64_t),
                .head = &head};
    l.step.recent = recent;
    store->failures++;
    if (!take_lesson(&l, here))
        return false;
    // Each question takes what it asks for off what the probe has read, until nothing is left.
    uint64_t facts_left = (uint64_t)l.step.facts_read << 32 | l.step.facts_read;
    for (size_t parent = 0, pair, place;; parent = pair) {
        question *further = (question *)(void *)reflex_at(store, parent)->words;
        const question *asked = parent ? further : here->asked;
        reflex_key key = answer(asked, parent ? parent : here->stimulus, here->facts, here->words);
        for (size_t i = 0; i < ASKED_WORDS; i++)
            l.notes.read[asked->places[i]] &= ~asked->masks[i];
        facts_left &= ~asked->facts;
        place = home_of(store, key);
        if ((pair = find_reflex(store, &key, &place)) != 0)
            continue;
        if (parent && ++further->answers > MOST_ANSWERS) {
            reflex_at(store, parent)->quiet_for = REFLEX_REFUSED;
            return true;
        }
        question next = {.facts = facts_left};
        if (!ask_for_words(&next, l.notes.read, l.record_words) && !facts_left)
            return add_reflex(store, place, key, &head, l.effect, l.size) != 0;
        pair =
            add_reflex(store, place, key, &(reflex){.quiet_for = REFLEX_ASKS_FURTHER}, &next, QUESTION_WORDS);
        if (!pair)
            return false;
    }
}

// What is learnt first is mostly what happens most, so a full store is kept until it misses often. Reflexes
// that fail more often than not are not worth trying: they rest, and twice as long each time in a row.
INTERNAL void review_reflexes(reflex_store *store)
{
    enum { LONGEST_REST = 128, TRIES_FOR_A_MISS = 8 };
    if (store->is_full && store->failures > store->tries / TRIES_FOR_A_MISS) {
        memset(store->index, 0, reflex_index_length(store) * sizeof *store->index);
        store->count = store->used = 0;
        store->is_full = false;
    }
    store->rest = store->failures <= store->tries / 2 ? 0
                  : store->rest == 0                  ? 1
                  : store->rest < LONGEST_REST        ? 2 * store->rest
                                                      : store->rest;
    store->resting = (uint64_t)store->tries * (store->rest / 2);
    store->tries = store->failures = 0;
}
