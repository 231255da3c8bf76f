// Makes texts of any size from a short description.
#ifndef TESTS_SUPPORT_RECIPE_H
#define TESTS_SUPPORT_RECIPE_H

#include "base/buffer.h"

// What stands between two backticks is added once for each number from 1 to the count. `#` stands for that
// number, or elsewhere for the count, and `@` for the number before it: "chart c {`state s#;`}".
void add_recipe(buffer *out, const char *recipe, size_t count);

#endif
