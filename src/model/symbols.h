// Every declared name and every mention of one: what editors and the `unused` rule need.
#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "model/expression.h"

// Each comment says what a symbol's `id` is.
typedef enum model_symbol_kind {
    SYMBOL_VALUE,      // in `values`
    SYMBOL_DEFINITION, // in `definitions`
    SYMBOL_ENUM,       // in `enums`
    SYMBOL_MEMBER,     // its number in the enum that is its owner
    SYMBOL_EVENT,      // in `events`
    SYMBOL_SIGNAL,     // in `signals`
    SYMBOL_PARAMETER,  // its number in the event, signal or template that is its owner
    SYMBOL_MOTION,     // in `motions`, or MODEL_NONE for a clip that cannot be played
    SYMBOL_MARKER,     // in `markers`
    SYMBOL_WINDOW,     // in `windows`
    SYMBOL_LAYER,      // in `layers`
    SYMBOL_STATE,      // in `states`
    SYMBOL_CURVE,      // in `curves`
    SYMBOL_TRAVEL,     // in `travels`
    SYMBOL_TIMER,      // in `timers`
    SYMBOL_GROUP,      // in `groups`
    SYMBOL_TEMPLATE,   // of use only to the checker
    SYMBOL_KIND_COUNT,
} model_symbol_kind;

// A state in a template has a symbol for each use, all with one `span`. A `layer` state declares a state and
// a layer with one `span`. So to rename, take all the symbols that have the same `span`.
typedef struct model_symbol {
    const char *name;
    model_symbol_kind kind;
    model_id id;
    model_id owner;    // the symbol of its enum, event, signal, template or parent state, or MODEL_NONE
    model_id namesake; // the previous state or member that has this name, or MODEL_NONE
    span span;        // the name where it is first declared; for an imported one, the path after `clips from`
    span whole_span;  // the statement that declares it
    bool is_imported; // an art file declares it, so `span` does not spell its name
    bool is_used;     // it has a reference that is not a declaration
} model_symbol;

typedef enum model_role {
    MODEL_DECLARES, // also a second `clip` statement, `marker` line, `group` or `layer` state of that name
    MODEL_MENTIONS,
    MODEL_IMPLIES, // the span does not spell the name: a blend without a body uses `run0`
} model_role;

// References are in no particular order. One in a template occurs once for each use, so not at all if the
// template is unused. Each name of a dotted path has its own.
typedef struct model_reference {
    span span;
    model_id symbol;
    model_role role;
} model_reference;

#endif
