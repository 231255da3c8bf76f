// Collects errors and warnings, and renders them as text or JSON.
#ifndef BASE_DIAGNOSTICS_H
#define BASE_DIAGNOSTICS_H

#include "base/array.h"
#include "base/buffer.h"
#include "base/diagnostic_codes.h"
#include "base/name_map.h"
#include "base/source.h"
#include "base/suggest.h"

// After this many errors a last one says so, and the rest are dropped.
enum { ERROR_LIMIT = 1000 };

// A diagnostic points at so many other places at most.
enum { RELATED_LIMIT = 16 };

// Text for people stops after this many errors.
enum { SHOWN_ERROR_LIMIT = 50 };

#define AS_CODE_CONSTANT(name, text) CODE_##name,
typedef enum diagnostic_code { DIAGNOSTIC_CODES(AS_CODE_CONSTANT) CODE_COUNT } diagnostic_code;
#undef AS_CODE_CONSTANT

typedef enum severity { SEVERITY_ERROR, SEVERITY_WARNING } severity;

// Another place that has a part in the fault.
typedef struct related_place {
    span place;
    const char *message;
} related_place;

typedef struct diagnostic {
    diagnostic_code code;
    severity severity;
    span place;          // without a source, the fault is in the file `path` as a whole
    const char *path;    // never NULL
    position position;   // of the place's start; line 0 if there is none
    const char *message; // starts in lower case and has no full stop, like `help`
    const char *help;    // the text after the carets, or NULL
    span fix_place;      // putting `fix` here mends the fault
    const char *fix;     // or NULL
    ARRAY(related_place) related;
    size_t repeats;           // how many more times its line has the same unknown name
    size_t file_order, order; // for sorting
} diagnostic;

// Start with `diagnostics list = {.memory = &memory};`. Sources must outlive the list.
typedef struct diagnostics {
    arena *memory;
    diagnostic **items;
    size_t count, capacity;
    size_t error_count, warning_count;
    size_t doubted_commas;
    size_t suggestion_cost; // for a suggestion's `spent`
    name_map seen, seen_on_line;
} diagnostics;

// Each of these adds a diagnostic. It returns NULL if the same one is there already (a template reports a
// fault once, however often it is used), for an unknown name that its line has had before, past
// ERROR_LIMIT, or when memory has run out.
diagnostic *diagnostics_error(diagnostics *list, diagnostic_code code, span place, const char *format, ...)
    PRINTF_LIKE(4, 5);
diagnostic *diagnostics_warning(diagnostics *list, diagnostic_code code, span place, const char *format, ...)
    PRINTF_LIKE(4, 5);
diagnostic *diagnostics_add(diagnostics *list, severity level, diagnostic_code code, span place,
                            const char *format, va_list arguments) PRINTF_LIKE(5, 0);

// Warns if the list item at `place` may be the decimals of the item before it, as in `0,1s`.
void diagnostics_doubt_comma(diagnostics *list, span place);

// For a file that has no source text. `line` and `column` may be 0.
diagnostic *diagnostics_file_error(diagnostics *list, diagnostic_code code, const char *path, uint32_t line,
                                   uint32_t column, const char *format, ...) PRINTF_LIKE(6, 7);

// Each of these adds to a diagnostic, copies its text, and does nothing if `item` is NULL. A place is related
// only once.
void diagnostic_help(diagnostics *list, diagnostic *item, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostic_relate(diagnostics *list, diagnostic *item, span place, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diagnostic_fix(diagnostics *list, diagnostic *item, span place, const char *replacement);

// Sets the help to "did you mean 'name'?", and the fix to that name in the diagnostic's place. `name` may be
// NULL.
void diagnostic_suggest(diagnostics *list, diagnostic *item, const char *name);

// The same for the result of a search, which also explains a difference in how accents are stored.
void diagnostic_suggest_best(diagnostics *list, diagnostic *item, const suggestion *search);

// Orders the list by file, each where it first appears, and then by place. Counts the errors and warnings
// again, so call it also after removing items or changing their severity.
void diagnostics_sort(diagnostics *list);

const char *diagnostic_code_text(diagnostic_code code);
bool diagnostic_code_find(const char *text, diagnostic_code *code);
const char *severity_text(severity level);

// Whether it says that nothing has some name, a mistake that repeats wherever the name is used.
bool diagnostic_is_unknown_name(const diagnostic *item);

// Text for people, made of one list of diagnostics or several. Start with `{.colour = ...}`.
typedef struct text_report {
    bool colour;
    size_t shown_errors, hidden_errors, hidden_warnings;
    bool has_uncounted_errors; // past ERROR_LIMIT
} text_report;

// Adds for each diagnostic its place, code and message, then the line with carets and help, then the same for
// each related place. An unknown name is shown once in each file, with its count. What comes after
// SHOWN_ERROR_LIMIT errors is only counted, and text_report_end says how much that was.
void text_report_add(buffer *out, text_report *report, const diagnostics *list);
void text_report_end(buffer *out, const text_report *report);

// A whole report of one list.
void diagnostics_render_text(buffer *out, const diagnostics *list, bool colour);

// A line for each diagnostic, as MSBuild and Visual Studio read them: `file(line,column): error code:
// message`.
void diagnostics_render_msbuild(buffer *out, const diagnostics *list);

// One object on one line: file, line, column, end_line, end_column, severity, code, message, and if there
// are any, count, help, related and fix. A fault in a file as a whole is at line 1, column 1.
void diagnostic_render_json(buffer *out, const diagnostic *item);

// An array of such objects, and a line end.
void diagnostics_render_json(buffer *out, const diagnostics *list);

#endif
