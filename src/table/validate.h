// Checks a decoded table against the rules in table.h, so that nothing later has to.
#ifndef TABLE_VALIDATE_H
#define TABLE_VALIDATE_H

#include "table/table.h"

#define TABLE_FINE ((stance_error){STANCE_OK, ""})
#define TABLE_OUT_OF_MEMORY ((stance_error){STANCE_ERROR_MEMORY, "out of memory"})

typedef struct {
    const table *table;
    stance_error error;                    // the first
    uint8_t *claimed[TABLE_SECTION_COUNT]; // for each record, whether something has it as its own
    uint32_t *marks, serial;               // scratch, one for each state or blend
} validator;

// Records a fault unless `holds`, and returns whether the table is still without one.
INTERNAL bool require(validator *v, bool holds, const char *fault);

// Takes a record for one owner. False if it does not exist or is taken.
INTERNAL bool claim_record(validator *v, uint32_t section, uint32_t index);

// What an expression may use, beside constants and inputs.
enum {
    MAY_BE_ABSENT = 1 << 0,
    MAY_READ_STATE = 1 << 1,   // vars, facings, `in`, `finished` and `running`
    MAY_READ_LAYERS = 1 << 2,  // `playing`, `during` and OP_PLAYHEAD
    MAY_COMPARE_TIME = 1 << 3, // OP_REACHED, OP_WAITED and OP_PLAYHEAD
    MAY_READ_MOMENT = 1 << 4,  // `elapsed`, `progress`, `remaining` and `random`
    RULES_OF_BLEND = MAY_READ_STATE | MAY_COMPARE_TIME,
    RULES_OF_GUARD = RULES_OF_BLEND | MAY_READ_LAYERS,
    RULES_OF_ACTION = RULES_OF_GUARD | MAY_READ_MOMENT
};

// `parameters` are those in scope.
INTERNAL bool validate_expression(validator *v, uint32_t code, table_type type, uint32_t rules,
                                  table_range parameters);
INTERNAL bool validate_actions(validator *v, table_range actions, table_range parameters);
INTERNAL bool validate_states(validator *v);
INTERNAL bool validate_transitions(validator *v);

INTERNAL stance_error table_validate(const table *t, table_allocate allocate, void *context);

#endif
