// Makes a path of the exploration concrete: exact times, input values and arguments.
#ifndef VERIFY_WITNESS_H
#define VERIFY_WITNESS_H

#include "verify/packing.h"
#include "verify/script.h"

// A stored state, and the choices that led to it from the one before.
typedef struct explored_state {
    const struct explored_state *parent;
    struct explored_state *next_alike; // with the same key
    struct explored_state *next_waiting;
    const uint8_t *key;
    const uint16_t *choices;
    uint32_t depth;
    uint16_t choice_count;
    bool is_covered; // another that is no deeper includes it
    int64_t box[];
} explored_state;

// Fills `script`, in the arena `kept`, for the path to `last` and then the choices of `ending`. Returns false
// if no times fit the path. The script may still not do what the path did.
bool find_witness(const machine *explorer, const explored_state *last, const trail *ending, dice *cup,
                  arena *kept, game_script *script);

#endif
