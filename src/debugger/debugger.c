// The debugger's life, its pages, and what it does as time passes.
#include "debugger/debugger.h"

enum {
    LOOK_MILLISECONDS = 100,
    LIST_MILLISECONDS = 500,
    RESTATE_MILLISECONDS = 250,
    BEAT_MILLISECONDS = 500, // only a write shows that a page has closed
    SILENCE_MILLISECONDS = 5000
};

bool outbox_add(outbox *box, const void *bytes, size_t size)
{
    buffer *kept = &box->bytes;
    size_t waiting = kept->length - box->sent;
    if (size > OUTBOX_LIMIT - waiting)
        return false;
    if (box->sent > waiting) {
        memcpy(kept->bytes, kept->bytes + box->sent, waiting);
        buffer_truncate(kept, waiting);
        box->sent = 0;
    }
    buffer_add_bytes(kept, bytes, size);
    return !kept->memory->failed;
}

const char *outbox_waiting(const outbox *box, size_t *size)
{
    *size = box->bytes.length - box->sent;
    return buffer_text(&box->bytes) + box->sent;
}

void debugger_tell(debugger *d, const char *format, ...)
{
    arena memory = {0};
    buffer line = {.memory = &memory};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(&memory, format, arguments);
    va_end(arguments);
    buffer_add_printable(&line, text, text ? strlen(text) : 0);
    if (d->tell && !memory.failed)
        d->tell(buffer_text(&line));
    arena_free(&memory);
}

static void send_to_page(page *to, const char *text, size_t size)
{
    if (to->is_open && !to->has_fallen_behind)
        to->has_fallen_behind = !outbox_add(&to->output, text, size);
}

static void tell_page(page *to, const buffer *event)
{
    if (event->memory->failed)
        return;
    send_to_page(to, "data: ", strlen("data: "));
    send_to_page(to, event->bytes, event->length);
    send_to_page(to, "\n\n", 2);
}

void tell_pages(debugger *d, const buffer *event)
{
    for (size_t i = 0; i < PAGE_LIMIT; i++)
        tell_page(&d->pages[i], event);
}

static bool has_page(const debugger *d)
{
    bool has_one = false;
    for (size_t i = 0; i < PAGE_LIMIT; i++)
        has_one |= d->pages[i].is_open;
    return has_one;
}

static void ask_games(debugger *d, uint32_t kind, bool flag)
{
    for (size_t i = 0; i < GAME_LIMIT; i++)
        game_ask(&d->games[i], kind, flag);
}

page *page_open(debugger *d)
{
    page *opened = d->pages;
    while (opened->is_open)
        if (++opened == d->pages + PAGE_LIMIT)
            return NULL;
    *opened = (page){.is_open = true, .output.bytes.memory = &opened->memory};
    for (size_t i = 0; i < d->chart_count; i++)
        tell_page(opened, &d->charts[i].event);
    buffer games = {.memory = &opened->memory};
    add_games_event(&games, d);
    tell_page(opened, &games);
    ask_games(d, WIRE_RESTATE, true);
    return opened;
}

// With no page left, nobody could let go of what was held or paused.
void page_close(debugger *d, page *closed)
{
    arena_free(&closed->memory);
    *closed = (page){0};
    if (!has_page(d))
        ask_games(d, WIRE_UNWATCH, false);
}

bool debugger_start(debugger *d, const char *const *paths, size_t count)
{
    d->games_event.memory = &d->memory;
    d->charts = ARENA_ARRAY(&d->memory, watched_chart, count);
    for (; d->charts && d->chart_count < count; d->chart_count++) {
        d->charts[d->chart_count].path = paths[d->chart_count];
        chart_build(d, &d->charts[d->chart_count]);
    }
    return !d->memory.failed;
}

void debugger_end(debugger *d)
{
    for (size_t i = 0; i < PAGE_LIMIT; i++)
        arena_free(&d->pages[i].memory);
    for (size_t i = 0; i < GAME_LIMIT; i++)
        arena_free(&d->games[i].memory);
    for (size_t i = 0; i < d->chart_count; i++)
        chart_free(&d->charts[i]);
    arena_free(&d->memory);
}

static bool is_due(const debugger *d, int64_t *last, int64_t period)
{
    bool has_passed = d->now - *last >= period;
    *last = has_passed ? d->now : *last;
    return has_passed;
}

// A game is asked again only once it has answered, so nothing piles up for one that stands at a breakpoint.
static void attend_to_games(debugger *d)
{
    bool wants_list = has_page(d) && is_due(d, &d->listed_at, LIST_MILLISECONDS),
         wants_states = is_due(d, &d->restated_at, RESTATE_MILLISECONDS);
    for (game_connection *each = d->games; each < d->games + GAME_LIMIT; each++) {
        if (each->number && each->poller && d->now - each->heard_at > SILENCE_MILLISECONDS)
            game_close(d, each);
        if (each->number && !each->has_greeted && d->now - each->heard_at > SILENCE_MILLISECONDS)
            each->is_closing = true;
        if (wants_list && !each->owes_list)
            game_ask(each, WIRE_LIST, false);
        if (wants_states && each->needs_states && !each->owes_list)
            game_ask(each, WIRE_RESTATE, false);
    }
}

static void tell_of_games(debugger *d)
{
    arena memory = {0};
    buffer event = {.memory = &memory};
    add_games_event(&event, d);
    if (!memory.failed && strcmp(buffer_text(&event), buffer_text(&d->games_event)) != 0) {
        buffer_truncate(&d->games_event, 0);
        buffer_add(&d->games_event, buffer_text(&event));
        tell_pages(d, &event);
    }
    arena_free(&memory);
    d->has_news_of_games = false;
}

void debugger_advance(debugger *d, int64_t milliseconds)
{
    d->now = milliseconds;
    if (is_due(d, &d->looked_at, LOOK_MILLISECONDS))
        for (size_t i = 0; i < d->chart_count; i++)
            chart_look(d, &d->charts[i], false);
    attend_to_games(d);
    if (d->has_news_of_games)
        tell_of_games(d);
    if (is_due(d, &d->beaten_at, BEAT_MILLISECONDS))
        for (size_t i = 0; i < PAGE_LIMIT; i++)
            send_to_page(&d->pages[i], ":\n\n", strlen(":\n\n"));
}
