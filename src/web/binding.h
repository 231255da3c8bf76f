// What the parts of the WebAssembly binding share.
#ifndef WEB_BINDING_H
#define WEB_BINDING_H

#include <stance/stance.h>

#define EXPORT(name) __attribute__((export_name(#name))) name

// A function of `host` in package/wasm.mjs.
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

const stance_allocator *EXPORT(web_allocator)(void);

#endif
