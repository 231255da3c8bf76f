// Finds the symbol at the cursor, and every place where it is named.
#ifndef LSP_SYMBOLS_H
#define LSP_SYMBOLS_H

#include "lsp/server.h"

// The charts in which a symbol is named, and the places, each once and in the order of their text.
typedef struct occurrences {
    const char *name;
    ARRAY(const model *) charts;
    ARRAY(model_reference) places; // their `symbol` belongs to any of the charts, and is of no use
    bool is_from_art;
    name_map seen;
} occurrences;

// The reference at the request's position, or NULL.
const model_reference *lsp_reference_at_cursor(const request *r);

// Searches the request's document and its imports, or else the whole workspace.
occurrences lsp_find_occurrences(request *r, const model_reference *name, bool searches_workspace);

// Checks a file as the main one. NULL if it cannot be read.
const model *lsp_check_file(arena *memory, file_reader reader, const char *path, diagnostics *problems);

// Adds the declaration of a symbol, as a chart would have it, with what is known of it.
void lsp_describe(buffer *out, const model *chart, const model_symbol *symbol, bool is_brief);

#endif
