// Reads an art file from memory and describes the outcome as text, so that a test can compare all of it at
// once.
#ifndef TESTS_SUPPORT_ART_LISTING_H
#define TESTS_SUPPORT_ART_LISTING_H

#include "support/command.h"

// A line for each clip, as in "run 1000ms loop stride 2 | 0@0ms 1@500ms | step@0ms | hitbox@1ms..2ms", where
// the parts are its frames, markers and windows. Or a line for each fault: "LINE:COLUMN: message; help".
const char *art_listing(const char *path, const void *bytes, size_t size);

// The same for a text in the file "art/hero.v2.txt", with each ' turned into ".
const char *art_listing_of(const char *text);

#define assert_clips(text, expected) ck_assert_str_eq(art_listing_of(text), expected)
#define assert_art_fault(text, part) assert_contains(art_listing_of(text), part)

#endif
