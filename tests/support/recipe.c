// Makes texts of any size from a short description.
#include "support/recipe.h"

#include <string.h>

static void add_part(buffer *out, const char *part, size_t number)
{
    while (*part && *part != '`') {
        size_t length = strcspn(part, "#@`");
        if (length)
            buffer_add_bytes(out, part, length);
        else
            buffer_format(out, "%zu", *part == '#' ? number : number - 1);
        part += length ? length : 1;
    }
}

void add_recipe(buffer *out, const char *recipe, size_t count)
{
    for (bool repeats = false; *recipe; repeats = !repeats) {
        for (size_t number = repeats ? 1 : count; number <= count; number++)
            add_part(out, recipe, number);
        recipe += strcspn(recipe, "`");
        recipe += *recipe == '`';
    }
}
