// The interface: the public functions that check what a game passes, and read or set what the other folders
// keep.
//
// There is no state here. A function checks its handle and its arguments, changes nothing unless all are
// sound, and then works on the group's columns or on a view of one record. The ones that a game calls for
// every instance in every frame, the setters and the pose, do no more than that. The tick, the reports,
// snapshots and saves have their public functions in their own folders.
//
// This header has what the setters of one instance and of a column share.
#ifndef RUNTIME_API_INPUTS_H
#define RUNTIME_API_INPUTS_H

#include "runtime/instance/group.h"

#define FLOAT_SIGN UINT32_C(0x80000000)
#define FLOAT_EXPONENT UINT32_C(0x7F800000)

// Finds a value that the game may set.
INTERNAL stance_status find_input(const stance_chart *chart, stance_id id, const chart_value **input);

#endif
