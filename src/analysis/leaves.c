// Lists what a guard reads, and writes example values for it.
#include "analysis/guards.h"

#include "base/number.h"

enum { LARGEST_SEARCHED = 2048 };

void guards_list_leaves(const model_expression *expression, unsigned uses, leaf_list *leaves)
{
    if (!expression || !(expression->uses & uses) || expression->size > LARGEST_SEARCHED ||
        leaves->count == GUARDS_MOST_LEAVES)
        return;
    for (size_t i = 0; i < expression->operand_count; i++)
        guards_list_leaves(model_operand_of(expression, i), uses, leaves);
    if (expression->operand_count)
        return;
    for (size_t i = 0; i < leaves->count; i++)
        if (leaves->items[i]->operation == expression->operation && leaves->items[i]->id == expression->id)
            return;
    leaves->items[leaves->count++] = expression;
}

void guards_add_example(buffer *out, const model *chart, const leaf_list *leaves, model_leaf_reader *read,
                        void *context)
{
    for (size_t i = 0; i < leaves->count; i++) {
        const model_expression *leaf = leaves->items[i];
        model_scalar value = read(context, leaf);
        buffer_add(out, !i ? "" : i + 1 < leaves->count ? ", " : " and ");
        buffer_add_name(out, chart->values.items[leaf->id].name);
        buffer_add(out, " = ");
        if (leaf->type.kind == MODEL_FLOAT)
            buffer_add(out, number_shortest(value.real).text);
        else
            model_add_scalar(out, chart, leaf->type, value);
    }
}
