// The ring's bytes and marks.
#include "record/ring.h"

INTERNAL void ring_add(const char *text, size_t length, void *context)
{
    text_ring *ring = context;
    while (length) {
        size_t at = (size_t)(ring->end % ring->capacity),
               count = length < ring->capacity - at ? length : ring->capacity - at;
        memcpy(ring->bytes + at, text, count);
        ring->end += count;
        text += count;
        length -= count;
    }
}

INTERNAL void ring_note_tick(text_ring *ring, stance_time dt)
{
    stance_time again = dt < ring->replay ? dt : ring->replay;
    ring->replay -= again;
    ring->age += dt - again;
}

// A jump further back than the ring reaches is the load of an old save, after which all time is new.
INTERNAL void ring_note_jump(text_ring *ring, stance_time back)
{
    stance_time replay = ring->replay + back;
    ring->replay = replay > 0 && replay <= ring->keep ? replay : 0;
}

static const ring_mark *mark_at(const text_ring *ring, uint64_t number)
{
    return &ring->marks[number % RING_MARKS];
}

INTERNAL bool ring_wants_mark(const text_ring *ring)
{
    const ring_mark *last = mark_at(ring, ring->mark_count - 1);
    return !ring->mark_count || ring->age - last->age > ring->keep / RING_PARTS ||
           ring->end - last->end > ring->capacity / RING_PARTS;
}

INTERNAL void ring_set_mark(text_ring *ring, uint64_t start, bool is_only_a_mark)
{
    ring->marks[ring->mark_count++ % RING_MARKS] =
        (ring_mark){start, is_only_a_mark ? ring->end : start, ring->age};
}

INTERNAL uint64_t ring_first_mark(const text_ring *ring)
{
    uint64_t first = ring->mark_count;
    while (first && ring->mark_count - first < RING_MARKS &&
           ring->end - mark_at(ring, first - 1)->start <= ring->capacity) {
        if (ring->age - mark_at(ring, --first)->age >= ring->keep)
            break;
    }
    return first;
}

static void write_stretch(const text_ring *ring, uint64_t start, uint64_t end, const text_sink *out)
{
    while (start < end) {
        size_t at = (size_t)(start % ring->capacity),
               count = end - start < ring->capacity - at ? (size_t)(end - start) : ring->capacity - at;
        out->write(ring->bytes + at, count, out->context);
        start += count;
    }
}

INTERNAL void ring_write(const text_ring *ring, uint64_t first_mark, const text_sink *out)
{
    uint64_t start = mark_at(ring, first_mark)->start;
    for (uint64_t next = first_mark + 1; next < ring->mark_count; next++) {
        write_stretch(ring, start, mark_at(ring, next)->start, out);
        start = mark_at(ring, next)->end;
    }
    write_stretch(ring, start, ring->end, out);
}
