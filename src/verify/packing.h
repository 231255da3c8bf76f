// Turns a machine's state into what is stored of it, and back.
//
// The key has all that is exact. The box has upper bounds: of the zone, of each value that is a range, and of
// its negation. So of two states with one key, that with the greater box throughout includes the other.
#ifndef VERIFY_PACKING_H
#define VERIFY_PACKING_H

#include "verify/machine.h"
#include "verify/store.h"

typedef struct {
    ARRAY(uint8_t) key;
    key_list box;
    store seen;            // each slot's exact values
    uint32_t *seen_counts; // by slot: how many those are, or how often its pool has grown
    interval *pools;       // by slot, what it has held in any state
    bool *widened;         // by slot
    bool has_widened;
} packer;

// False if memory has run out.
bool packer_start(packer *out, const machine *m);

// Chooses a value for each var that has few, so that their relations to each other are kept.
void pin_small_values(machine *m);

// Lets time pass, unless the machine is in a tick, and fills the key and the box.
void pack_machine(packer *out, machine *m);

// If the zone has a log, the terms of earlier steps are kept, and the new values refer to the old ones.
void unpack_machine(machine *m, const uint8_t *key, const int64_t *box);

#endif
