// Spells names and values.
#include "table/spelling.h"

INTERNAL void put_text(const text_sink *out, const char *text)
{
    out->write(text, text_length(text), out->context);
}

// Writes `number / 10^decimals` without trailing zeros.
static void put_decimal(const text_sink *out, bool negative, uint64_t number, uint32_t decimals)
{
    char text[32], *first = text + sizeof text - 1;
    *first = '\0';
    for (; decimals && number % 10 == 0; decimals--)
        number /= 10;
    for (uint32_t digits = 0; number || digits <= decimals; digits++, number /= 10) {
        if (digits && digits == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    if (negative)
        *--first = '-';
    put_text(out, first);
}

INTERNAL void put_unsigned(const text_sink *out, uint64_t number)
{
    put_decimal(out, false, number, 0);
}

static void put_int(const text_sink *out, int64_t number)
{
    put_decimal(out, number < 0, (uint64_t)(number < 0 ? -number : number), 0);
}

// Whether a decimal is read as this float, even if the double that stands for it here is a little off.
static bool is_read_as(double decimal, double size)
{
    return (float)(decimal * (1 - 1e-13)) == (float)size && (float)(decimal * (1 + 1e-13)) == (float)size;
}

// With the fewest digits, up to the nine that any float needs, that give it back.
static void put_float(const text_sink *out, float value)
{
    double size = value < 0 ? -value : value, power = 1;
    int32_t exponent = 0;
    for (; size >= 10 * power; exponent++)
        power *= 10;
    for (; size > 0 && size < power; exponent--)
        power /= 10;
    uint32_t decimals = 0;
    for (; decimals < 8 && !is_read_as((double)(uint64_t)(size / power + 0.5) * power, size); decimals++)
        power /= 10;
    uint64_t digits = (uint64_t)(size / power + 0.5);
    if (digits == 10 && !decimals) {
        digits = 1;
        exponent++;
    }
    if (exponent < -5 || exponent > 8) {
        put_decimal(out, value < 0, digits, decimals);
        put_text(out, "e");
        put_int(out, exponent);
        return;
    }
    for (; exponent > (int32_t)decimals; exponent--)
        digits *= 10;
    put_decimal(out, value < 0, digits, (uint32_t)((int32_t)decimals - exponent));
}

// In frames if it is a whole number of them but not of milliseconds. Six decimals tell any two flicks apart.
INTERNAL void put_duration(const text_sink *out, stance_time time)
{
    uint32_t fps = out->fps;
    uint64_t size = (uint64_t)(time < 0 ? -time : time), whole = size / STANCE_MILLISECOND,
             rest = size % STANCE_MILLISECOND;
    if (rest && fps && STANCE_SECOND % fps == 0 && time % (STANCE_SECOND / fps) == 0 &&
        time / (STANCE_SECOND / fps) < INT32_MAX && time > 0) {
        put_int(out, time / (STANCE_SECOND / fps));
        put_text(out, "f");
        return;
    }
    put_decimal(out, time < 0,
                whole * 1000000 + (rest * 1000000 + STANCE_MILLISECOND / 2) / STANCE_MILLISECOND, 6);
    put_text(out, "ms");
}

static bool is_same_text(const char *a, const char *b)
{
    return text_length(a) == text_length(b) && memcmp(a, b, text_length(a)) == 0;
}

// Quotes are always allowed, so any name beyond plain ASCII gets them.
INTERNAL void put_name(const text_sink *out, const char *name)
{
    static const char reserved[][8] = {"true", "false", "and", "or", "not", "if", "else", "reenter"};
    bool plain = *name > '9';
    for (const char *c = name; *c; c++)
        plain &= *c == '_' || (*c >= '0' && *c <= '9') || ((*c | ' ') >= 'a' && (*c | ' ') <= 'z');
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        plain &= !is_same_text(name, reserved[i]);
    if (!plain)
        put_text(out, "\"");
    put_text(out, name);
    if (!plain)
        put_text(out, "\"");
}

INTERNAL void put_cell(const text_sink *out, const table *t, table_type type, table_cell cell)
{
    switch (type) {
    case STANCE_BOOL:
        put_text(out, cell ? "true" : "false");
        break;
    case STANCE_INT:
        put_int(out, cell);
        break;
    case STANCE_FLOAT:
        put_float(out, table_cell_float(cell));
        break;
    case STANCE_DURATION:
        put_duration(out, cell);
        break;
    default:
        // With its enum's name, since a value may hide a member.
        put_name(out, table_name(t, t->enums[type - STANCE_ENUM].name));
        put_text(out, ".");
        put_name(out, table_name(t, t->members[t->enums[type - STANCE_ENUM].members.first + cell].name));
    }
}

INTERNAL void put_base64(const text_sink *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[256];
    size_t length = 0;
    for (size_t done = 0; done < size; done += 3) {
        size_t count = size - done < 3 ? size - done : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[done + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            text[length++] = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
        if (length == sizeof text || done + count == size) {
            out->write(text, length, out->context);
            length = 0;
        }
    }
}
