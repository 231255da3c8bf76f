// Chooses the C# identifiers for a chart's names.
//
// Names that collide in a scope all take a suffix. If one of them kept the plain identifier, adding a name to
// the chart could silently change what the game's code means. So the class is written twice: the first time
// only to count who wants what.
#ifndef EMIT_CSHARP_NAMES_H
#define EMIT_CSHARP_NAMES_H

#include "base/buffer.h"
#include "base/name_map.h"

#include <stance/stance.h>

typedef struct csharp_names {
    arena *memory;
    bool is_counting;
    name_map counted, plain_uses, suffixed_uses;
} csharp_names;

typedef struct csharp_claim {
    uint32_t scope;
    const char *wanted;
    const char *kind; // the first choice of a suffix, such as "Event"
    stance_id id;     // the second
} csharp_claim;

// Joins a name to the start of an identifier, in PascalCase.
const char *csharp_pascal_case(arena *memory, const char *start, const char *name);

// Keeps an identifier from the chart's names.
void csharp_reserve(csharp_names *names, uint32_t scope, const char *identifier);
bool csharp_is_taken(const csharp_names *names, uint32_t scope, const char *identifier);

// Equal claims give the same identifier. Never NULL.
const char *csharp_identifier(csharp_names *names, csharp_claim claim);

// Whether the text is identifiers with dots between them. A keyword counts as one.
bool csharp_is_type_name(const char *text);

// Adds a name to a documentation comment, which is XML and ends at any of Unicode's line ends.
void csharp_add_comment_text(buffer *out, const char *name);

#endif
