// Converts numbers through the C library without letting it see or choose a decimal point.
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNIFICANT_DIGITS = 800, // more than can affect how a double rounds
    EXPONENT_LIMIT = 1000000000,
    INT64_DIGITS = 19,
};

// The value is the digits, as a whole number, times ten to the exponent.
typedef struct decimal {
    bool negative;
    char digits[SIGNIFICANT_DIGITS + 1];
    int count;
    int64_t exponent;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

// Returns the end of the digits at `start`, or `otherwise` if there are none.
static size_t skip_digits(const char *text, size_t length, size_t start, size_t otherwise)
{
    size_t at = start;
    while (at < length && is_digit(text[at]))
        at++;
    return at > start ? at : otherwise;
}

static size_t skip_sign(const char *text, size_t length, size_t at)
{
    return at + (at < length && (text[at] == '-' || text[at] == '+'));
}

size_t number_length(const char *text, size_t length)
{
    size_t at = skip_digits(text, length, skip_sign(text, length, 0), 0);
    if (at && at < length && text[at] == '.')
        at = skip_digits(text, length, at + 1, at);
    if (at && at < length && (text[at] == 'e' || text[at] == 'E'))
        at = skip_digits(text, length, skip_sign(text, length, at + 1), at);
    return at;
}

static int64_t read_exponent(const char *text, size_t length)
{
    int64_t exponent = 0;
    for (size_t at = skip_sign(text, length, 0); at < length && exponent < EXPONENT_LIMIT; at++)
        exponent = exponent * 10 + (text[at] - '0');
    return text[0] == '-' ? -exponent : exponent;
}

static void add_digit(decimal *number, char digit)
{
    if (number->count < SIGNIFICANT_DIGITS) {
        if (number->count || digit != '0')
            number->digits[number->count++] = digit;
        return;
    }
    // A digit that is dropped still breaks a tie.
    number->exponent++;
    if (digit != '0')
        number->digits[SIGNIFICANT_DIGITS - 1] = '1';
}

static bool read_decimal(const char *text, size_t length, decimal *number)
{
    if (!length || number_length(text, length) != length)
        return false;
    *number = (decimal){.negative = text[0] == '-'};
    bool in_fraction = false;
    size_t at = skip_sign(text, length, 0);
    for (; at < length && (is_digit(text[at]) || text[at] == '.'); at++) {
        number->exponent -= in_fraction;
        if (text[at] == '.')
            in_fraction = true;
        else
            add_digit(number, text[at]);
    }
    if (at < length)
        number->exponent += read_exponent(text + at + 1, length - at - 1);
    return true;
}

typedef struct pointless_text {
    char text[SIGNIFICANT_DIGITS + 32];
} pointless_text;

// Rewrites `1.5` as `015e-1`, which reads alike in every locale.
static bool remove_point(const char *text, size_t length, pointless_text *plain)
{
    decimal number;
    if (!read_decimal(text, length, &number))
        return false;
    snprintf(plain->text, sizeof plain->text, "%s0%se%" PRId64, number.negative ? "-" : "", number.digits,
             number.exponent);
    return true;
}

bool number_parse_double(const char *text, size_t length, double *number)
{
    pointless_text plain;
    if (!remove_point(text, length, &plain))
        return false;
    *number = strtod(plain.text, NULL);
    return isfinite(*number);
}

bool number_parse_float(const char *text, size_t length, float *number)
{
    pointless_text plain;
    if (!remove_point(text, length, &plain))
        return false;
    *number = strtof(plain.text, NULL);
    return isfinite(*number);
}

// The digit that stands for ten to the `power`.
static int64_t digit_at(const decimal *number, int64_t power)
{
    int64_t index = number->count - 1 + number->exponent - power;
    return index >= 0 && index < number->count ? number->digits[index] - '0' : 0;
}

bool number_parse_scaled(const char *text, size_t length, int64_t scale, int64_t *number)
{
    decimal read;
    if (!read_decimal(text, length, &read))
        return false;
    int64_t whole_digits = read.count ? read.count + read.exponent : -INT64_DIGITS;
    if (whole_digits > INT64_DIGITS)
        return false;
    uint64_t whole = 0;
    for (int64_t power = whole_digits - 1; power >= 0; power--)
        whole = whole * 10 + (uint64_t)digit_at(&read, power);

    // Long multiplication of the fraction, from its last digit, leaves the floor of twice the product.
    int64_t twice = 0;
    for (int64_t power = read.exponent; whole_digits > -INT64_DIGITS && power < 0; power++)
        twice = (digit_at(&read, power) * 2 * scale + twice) / 10;
    int64_t fraction = (twice + 1) / 2;
    if (whole > (uint64_t)((INT64_MAX - fraction) / scale))
        return false;
    *number = ((int64_t)whole * scale + fraction) * (read.negative ? -1 : 1);
    return true;
}

bool number_parse_integer(const char *text, size_t length, int64_t *number)
{
    return skip_digits(text, length, skip_sign(text, length, 0), 0) == length &&
           number_parse_scaled(text, length, 1, number);
}

static number_text with_precision(double number, int precision)
{
    number_text printed;
    snprintf(printed.text, sizeof printed.text, "%.*g", precision, number == 0 ? 0.0 : number);
    char *point = printed.text + strspn(printed.text, "-0123456789");
    if (isfinite(number) && *point && *point != 'e') {
        // The locale's point may take several bytes.
        const char *fraction = point + strcspn(point, "0123456789");
        memmove(point + 1, fraction, strlen(fraction) + 1);
        *point = '.';
    }
    return printed;
}

number_text number_general(double number)
{
    return with_precision(number, 6);
}

number_text number_shortest(float number)
{
    for (int precision = 6;; precision++) {
        number_text printed = with_precision(number, precision);
        float read;
        if (precision == 9 ||
            (number_parse_float(printed.text, strlen(printed.text), &read) && read == number))
            return printed;
    }
}

static number_text with_point(int64_t units, int decimals)
{
    number_text printed;
    uint64_t magnitude = units < 0 ? -(uint64_t)units : (uint64_t)units;
    int length = snprintf(printed.text, sizeof printed.text, "%s%0*" PRIu64, units < 0 ? "-" : "",
                          decimals % 10 + 1, magnitude);
    if (decimals) {
        char *point = printed.text + length - decimals;
        memmove(point + 1, point, (size_t)decimals + 1);
        *point = '.';
    }
    return printed;
}

number_text number_fixed(double number, int decimals)
{
    double units = number;
    for (int i = 0; i < decimals; i++)
        units *= 10;
    return fabs(units) < 1e15 ? with_point((int64_t)floor(units + 0.5), decimals) : number_general(number);
}

number_text number_milliseconds(int64_t flicks)
{
    int64_t whole = flicks / FLICKS_PER_MILLISECOND;
    int64_t rest = flicks % FLICKS_PER_MILLISECOND;
    if (rest < 0) {
        whole--;
        rest += FLICKS_PER_MILLISECOND;
    }
    return with_point(whole * 1000 + (rest * 1000 + FLICKS_PER_MILLISECOND / 2) / FLICKS_PER_MILLISECOND, 3);
}

number_text number_duration(int64_t flicks)
{
    number_text printed = number_milliseconds(flicks);
    char *end = printed.text + strlen(printed.text);
    while (end[-1] == '0')
        end--;
    memcpy(end - (end[-1] == '.'), "ms", sizeof "ms");
    return printed;
}

bool number_has_decimal_comma(const char *text, size_t comma)
{
    enum { MOST_DIGITS = 40 };
    size_t first = comma, end = comma + 1;
    if (text[comma] != ',')
        return false;
    while (first > 0 && comma - first < MOST_DIGITS && is_digit(text[first - 1]))
        first--;
    while (end - comma < MOST_DIGITS && is_digit(text[end]))
        end++;
    char before = (char)(first > 0 ? text[first - 1] : ' ');
    bool follows_range = before == '.' && first > 1 && text[first - 2] == '.';
    bool starts_number = follows_range || (before && strchr(" \t\n\xa0([{,:=+-*/<>?\"'", before));
    return first < comma && end > comma + 1 && starts_number &&
           !(text[end] == '.' && is_digit(text[end + 1]));
}
