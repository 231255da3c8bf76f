// A table while it is being filled in. Only src/emit includes this.
#ifndef EMIT_EMITTER_H
#define EMIT_EMITTER_H

#include "emit/emit.h"
#include "model/cells.h"

typedef struct emitter {
    arena *memory;
    const model *chart;
    buffer names;
    const model_state *unentered; // while its merit is emitted
    name_map known_names, known_numbers;
    ARRAY(span) action_spans; // a jump has that of a later action, or of its `if`
#define AS_GROWING_SECTION(NAME, field, type, limit) ARRAY(type)(field);
    TABLE_SECTIONS(AS_GROWING_SECTION)
#undef AS_GROWING_SECTION
} emitter;

// Adds a record to a section. The record's own expression must not add to that section.
#define EMIT(out, section, ...) ARRAY_APPEND((out)->memory, &(out)->section, __VA_ARGS__)

// The index that the next record of a section will have.
#define NEXT_OF(out, section) ((uint32_t)(out)->section.count)

// The records from `first` to the last one so far.
#define RANGE_FROM(out, section, first) ((table_range){first, NEXT_OF(out, section) - (first)})

// Each of these emits an expression and returns its first instruction, or TABLE_NONE for NULL. A guard, which
// here is anything under a guard's rules, has instructions of its own for its timed comparisons.
uint32_t emit_guard(emitter *out, const model_expression *expression);
uint32_t emit_expression(emitter *out, const model_expression *expression);

// Emits actions that are written in the state numbered `state`.
table_range emit_block(emitter *out, const model_block *block, uint32_t state);

#endif
