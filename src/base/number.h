// Reads and writes decimal numbers, whatever the C locale.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Time is counted in flicks.
#define FLICKS_PER_SECOND INT64_C(705600000)
#define FLICKS_PER_MILLISECOND INT64_C(705600)

// Returns how many bytes at the start of `text` form a number such as `12`, `-1.5` or `1e-3`, or 0.
// A point has digits on both sides.
size_t number_length(const char *text, size_t length);

// Each of these reads all of `text` as such a number. It fails on anything else, and on a result that its
// type cannot hold.
bool number_parse_double(const char *text, size_t length, double *number);
bool number_parse_float(const char *text, size_t length, float *number);
bool number_parse_integer(const char *text, size_t length, int64_t *number); // no point and no exponent

// The number times `scale` (1 to 10^17), exactly, then rounded to the nearest whole, halves away from zero.
// With FLICKS_PER_SECOND as the scale it turns seconds into flicks.
bool number_parse_scaled(const char *text, size_t length, int64_t scale, int64_t *number);

// Whether the byte at `comma` is one between a whole number and digits, as in `0,5s`. A NUL ends the text.
bool number_has_decimal_comma(const char *text, size_t comma);

// Text for use within one expression, as in `printf("%s", number_general(x).text)`.
typedef struct number_text {
    char text[48];
} number_text;

// As `%g`, with -0 as 0.
number_text number_general(double number);

// The fewest digits that read back as the same float.
number_text number_shortest(float number);

// With 0 to 9 decimals, halves rounded up. From 10^15 / 10^decimals on, as `%g`.
number_text number_fixed(double number, int decimals);

// Flicks as milliseconds with three decimals, halves rounded up: `16.667`, `450.000`.
number_text number_milliseconds(int64_t flicks);

// The same without trailing zeros and with the unit: `16.667ms`, `450ms`.
number_text number_duration(int64_t flicks);

#endif
