// Every diagnostic's code, listed once: X(NAME, "text") gives the constant CODE_NAME.
#ifndef BASE_DIAGNOSTIC_CODES_H
#define BASE_DIAGNOSTIC_CODES_H

#define GENERAL_CODES(X)                  \
    X(LIMIT, "limit")                     \
    X(TOO_MANY_ERRORS, "too-many-errors") \
    X(NOT_UTF8, "not-utf8")               \
    X(UNREADABLE_FILE, "unreadable-file")

#define SYNTAX_CODES(X)               \
    X(SYNTAX, "syntax")               \
    X(UNCLOSED, "unclosed")           \
    X(BAD_CHARACTER, "bad-character") \
    X(BAD_NUMBER, "bad-number")       \
    X(DECIMAL_COMMA, "decimal-comma")

#define ART_CODES(X) X(ART_FILE, "art-file")

#define MODEL_CODES(X)                      \
    X(MISSING_CHART, "missing-chart")       \
    X(EXTRA_CHART, "extra-chart")           \
    X(DUPLICATE_NAME, "duplicate-name")     \
    X(RESERVED_NAME, "reserved-name")       \
    X(REPEATED_OPTION, "repeated-option")   \
    X(UNKNOWN_STATE, "unknown-state")       \
    X(UNKNOWN_VALUE, "unknown-value")       \
    X(UNKNOWN_TYPE, "unknown-type")         \
    X(UNKNOWN_FUNCTION, "unknown-function") \
    X(UNKNOWN_EVENT, "unknown-event")       \
    X(UNKNOWN_SIGNAL, "unknown-signal")     \
    X(UNKNOWN_MOTION, "unknown-motion")     \
    X(UNKNOWN_LAYER, "unknown-layer")       \
    X(UNKNOWN_MARKER, "unknown-marker")     \
    X(UNKNOWN_WINDOW, "unknown-window")     \
    X(UNKNOWN_CURVE, "unknown-curve")       \
    X(UNKNOWN_TRAVEL, "unknown-travel")     \
    X(UNKNOWN_TIMER, "unknown-timer")       \
    X(UNKNOWN_TEMPLATE, "unknown-template") \
    X(AMBIGUOUS_NAME, "ambiguous-name")     \
    X(CYCLE, "cycle")                       \
    X(TYPE_MISMATCH, "type-mismatch")       \
    X(WRONG_ARGUMENTS, "wrong-arguments")   \
    X(NOT_CONSTANT, "not-constant")         \
    X(NOT_ASSIGNABLE, "not-assignable")     \
    X(NOT_ALLOWED_HERE, "not-allowed-here") \
    X(OUT_OF_RANGE, "out-of-range")         \
    X(BAD_STATE, "bad-state")               \
    X(BAD_TARGET, "bad-target")             \
    X(BAD_CLIP, "bad-clip")                 \
    X(BAD_BLEND, "bad-blend")

#define SCENARIO_CODES(X)             \
    X(SCENARIO, "scenario")           \
    X(FAILED_EXPECT, "failed-expect") \
    X(LOST, "lost")                   \
    X(NEVER, "never")                 \
    X(LOOP, "loop")                   \
    X(BAD_TABLE, "bad-table")

#define SETTINGS_CODES(X) X(SETTINGS, "settings") X(UNKNOWN_RULE, "unknown-rule")

#define LINT_CODES(X)                             \
    X(UNREACHABLE_STATE, "unreachable-state")     \
    X(DEAD_TRANSITION, "dead-transition")         \
    X(SHADOWED_TRANSITION, "shadowed-transition") \
    X(TRANSITION_LOOP, "transition-loop")         \
    X(TIMER_NEVER_FIRES, "timer-never-fires")     \
    X(NEVER_FINISHES, "never-finishes")           \
    X(MARKER_NEVER_FIRES, "marker-never-fires")   \
    X(LAYER_CONFLICT, "layer-conflict")           \
    X(BUFFER_SHARED, "buffer-shared")             \
    X(STALE_HISTORY, "stale-history")             \
    X(BLEND_NODES, "blend-nodes")                 \
    X(BLEND_GAP, "blend-gap")                     \
    X(MISSING_MARK, "missing-mark")               \
    X(MARKER_CROSSTALK, "marker-crosstalk")       \
    X(RESTARTS_PARALLEL, "restarts-parallel")     \
    X(TINY_DELAY, "tiny-delay")                   \
    X(UNUSED, "unused")

#define VERIFY_CODES(X) X(UNDONE_EVENT, "undone-event")

#define DIAGNOSTIC_CODES(X) \
    GENERAL_CODES(X)        \
    SYNTAX_CODES(X)         \
    ART_CODES(X) MODEL_CODES(X) VERIFY_CODES(X) SCENARIO_CODES(X) SETTINGS_CODES(X) LINT_CODES(X)

#endif
