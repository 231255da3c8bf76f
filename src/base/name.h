// What a name may hold without quotes. The rule is in grammar/plain_name.re.
#ifndef BASE_NAME_H
#define BASE_NAME_H

#include <stdbool.h>

// Whether a chart can hold this name without quotes: it is one word, and not a reserved one.
bool name_is_plain(const char *name);

#endif
