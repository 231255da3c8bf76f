// Drafts: instances that came from outside, and are checked so that stepping can trust them.
#ifndef RUNTIME_STORE_DRAFT_H
#define RUNTIME_STORE_DRAFT_H

#include "runtime/tick/tick.h"
#include "table/bytes.h"

// In the file's order.
#define FOR_ACTIVE_STATES(c, state) \
    for (uint32_t state = 0, more = is_active(c, 0); more; more = (state) = next_active_state(c, state))

// An instance that is put together in the workspace, out of the game's sight. Its outgoing clips are the
// workspace's `outgoing`.
INTERNAL instance_context draft_of(stance_group *group);

// Whether its record, its inputs and its outgoing clips are ones that its chart could have at the time
// `c->now`. What follows from the rest of the record, such as when an edge is due, is worked out anew.
INTERNAL bool draft_is_sound(instance_context *c);

// Whether a region has no active leaf, as after an edit.
INTERNAL bool lacks_states(const instance_context *c);

// Whether these words are whole messages that a draft can have.
INTERNAL bool inbox_is_sound(const instance_context *c, byte_reader inbox);

// Makes a draft the instance in a slot, with these words in its inbox; or runs out of memory.
INTERNAL stance_status adopt_draft(const instance_context *draft, uint32_t slot, byte_reader inbox);

typedef void slot_writer(byte_writer *writer, stance_group *group, uint32_t slot);

// Writes from `start` on, and sets `*size`. It measures first, so that a buffer that is too small stays as it
// was.
INTERNAL stance_status write_if_it_fits(slot_writer *write, stance_group *group, uint32_t slot,
                                        byte_writer start, size_t *size);

// Copies bytes, or zeroes if the reading fails. Returns whether it goes on.
INTERNAL bool read_raw(byte_reader *reader, void *part, size_t size);

INTERNAL void append_to_inbox(stance_group *group, uint32_t slot, byte_reader words);
INTERNAL uint32_t count_inbox(const stance_group *group, uint32_t slot);

// The part of draft_is_sound that is in audit_layers.c.
INTERNAL bool layers_are_sound(instance_context *c);

INTERNAL bool free_clock_is_sound(const instance_context *c, const free_clock *clock);

static inline bool is_within(int64_t value, int64_t least, int64_t most)
{
    return value >= least && value <= most;
}

static inline bool are_zero(const void *bytes, size_t size)
{
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++)
        any |= ((const uint8_t *)bytes)[i];
    return !any;
}

#endif
