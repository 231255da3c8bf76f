// Explains misspelt tokens, and says what to write instead.
#include "syntax/lexer.h"

#include "base/diagnostics.h"
#include "base/number.h"
#include "base/utf8.h"

#include <string.h>

typedef struct mistake {
    diagnostics *problems;
    span place;
    const char *text;
    int length;
} mistake;

static void advise(const mistake *m, diagnostic *error, const char *replacement)
{
    diagnostic_help(m->problems, error, "write '%s'", replacement);
    diagnostic_fix(m->problems, error, m->place, replacement);
}

static void report_unclosed(const mistake *m, const char *opener, const char *help)
{
    span place = {m->place.source, m->place.start, m->place.start + (uint32_t)strlen(opener)};
    diagnostic *error =
        diagnostics_error(m->problems, CODE_UNCLOSED, place, "this '%s' is never closed", opener);
    diagnostic_help(m->problems, error, "%s", help);
}

static void report_foreign_quotes(const mistake *m)
{
    const char *style = m->text[0] == '\''  ? "single quotes"
                        : m->text[0] == '`' ? "backticks"
                                            : "curly quotes";
    diagnostic *error = diagnostics_error(m->problems, CODE_BAD_CHARACTER, m->place,
                                          "a name goes in straight double quotes, not in %s", style);
    span inside = token_content(m->place.source,
                                (token){.start = m->place.start, .end = m->place.end, .kind = TOKEN_QUOTED});
    const char *quoted = arena_format(m->problems->memory, "\"%.*s\"", (int)(inside.end - inside.start),
                                      inside.source->text + inside.start);
    diagnostic_help(m->problems, error, "write %s", quoted);
    diagnostic_fix(m->problems, error, m->place, quoted);
}

static void report_quoted_text(const mistake *m)
{
    if (m->length == 2)
        diagnostics_error(m->problems, CODE_SYNTAX, m->place, "a name in quotes cannot be empty");
    else
        diagnostics_error(m->problems, CODE_BAD_CHARACTER, m->place,
                          "a name cannot hold a control character");
}

static void report_foreign_sign(const mistake *m, token_kind meant)
{
    uint32_t character = 0;
    utf8_decode(m->text, (size_t)m->length, &character);
    diagnostic *error = character < 0x80
                            ? diagnostics_error(m->problems, CODE_SYNTAX, m->place, "charts have no '%.*s'",
                                                m->length, m->text)
                            : diagnostics_error(m->problems, CODE_BAD_CHARACTER, m->place,
                                                "'%.*s' (U+%04X) is not the plain '%s'", m->length, m->text,
                                                character, token_kind_text(meant));
    advise(m, error, token_kind_text(meant));
}

static void report_fraction_of_frame(const mistake *m)
{
    int digits = m->length - 1;
    diagnostic *error =
        diagnostics_error(m->problems, CODE_BAD_NUMBER, m->place,
                          "'%.*s' is not a number: a small 'f' counts whole frames", m->length, m->text);
    diagnostic_help(m->problems, error, "write %.*s for a number, or %.*ss for seconds", digits, m->text,
                    digits, m->text);
    diagnostic_fix(m->problems, error, m->place, arena_copy(m->problems->memory, m->text, (size_t)digits));
}

static void report_bare_point(const mistake *m)
{
    diagnostic *error = diagnostics_error(m->problems, CODE_BAD_NUMBER, m->place,
                                          "a number needs digits on both sides of its point");
    int length = m->length - (m->text[m->length - 1] == 'f');
    int point = (int)strcspn(m->text, ".");
    advise(m, error,
           arena_format(m->problems->memory, "%.*s%s%.*s", point, m->text, point ? ".0" : "0.",
                        length - point - 1, m->text + point + 1));
}

const char *lexer_unit_meant(const char *word, size_t length)
{
    static const struct {
        const char *written, *meant;
    } units[] = {
        {"s", "s"},       {"S", "s"},       {"sec", "s"},          {"secs", "s"},          {"second", "s"},
        {"seconds", "s"}, {"ms", "ms"},     {"MS", "ms"},          {"Ms", "ms"},           {"mS", "ms"},
        {"msec", "ms"},   {"millis", "ms"}, {"millisecond", "ms"}, {"milliseconds", "ms"}, {"f", "f"},
        {"fr", "f"},      {"frame", "f"},   {"frames", "f"},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strlen(units[i].written) == length && memcmp(units[i].written, word, length) == 0)
            return units[i].meant;
    }
    return NULL;
}

static void report_unknown_unit(const mistake *m)
{
    int digits = (int)number_length(m->text, (size_t)m->length);
    const char *rest = m->text + digits;
    const char *unit = lexer_unit_meant(rest, (size_t)(m->length - digits));
    diagnostic *error = diagnostics_error(m->problems, CODE_BAD_NUMBER, m->place,
                                          "'%.*s' is not a number, a duration or a name", m->length, m->text);
    if (unit)
        advise(m, error, arena_format(m->problems->memory, "%.*s%s", digits, m->text, unit));
    else if (rest[0] == '_' || (rest[0] == 'x' && m->text[0] == '0'))
        diagnostic_help(m->problems, error, "write a number with decimal digits alone");
    else
        diagnostic_help(m->problems, error,
                        "the units are ms, s and f; a name that starts with a digit goes in quotes: \"%.*s\"",
                        m->length, m->text);
}

static const char *character_advice(uint32_t character)
{
    switch (character) {
    case '%':
        return "write mod(a, b) for a remainder, or 40% without a space for a fraction";
    case '[':
    case ']':
        return "a guard follows 'if', and a list needs only commas";
    case '\\':
        return "a statement goes on by itself after a comma or an operator";
    case '^':
        return "write x * x for a square, or a != b for an exclusive or";
    case '~':
        return "write 'not'";
    case '\'':
    case 0x2018:
    case 0x2019:
    case 0x201c:
    case 0x201d:
        return "a name goes between two straight double quotes, not curly or single ones";
    case 0xb0:
        return "an angle is a plain number of degrees";
    case REPLACEMENT_CHARACTER:
        return "the text was damaged here; save the file as UTF-8";
    default:
        return "a name with other characters than letters, digits and '_' goes in double quotes";
    }
}

static bool is_invisible(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0xad ||
           (character >= 0x200b && character <= 0x200f) || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2060 && character <= 0x206f);
}

static void report_character(const mistake *m)
{
    uint32_t character = 0;
    utf8_decode(m->text, (size_t)m->length, &character);
    if (is_invisible(character)) {
        diagnostic *error = diagnostics_error(m->problems, CODE_BAD_CHARACTER, m->place,
                                              "there is an invisible character here, U+%04X", character);
        diagnostic_help(m->problems, error, character ? "delete it" : "is this a text file?");
        diagnostic_fix(m->problems, error, m->place, "");
        return;
    }
    diagnostic *error = diagnostics_error(m->problems, CODE_BAD_CHARACTER, m->place,
                                          "'%.*s' has no meaning in a chart", m->length, m->text);
    diagnostic_help(m->problems, error, "%s", character_advice(character));
}

void lexer_report(const source *text, lexeme found, diagnostics *problems)
{
    mistake m = {
        problems, {text, found.start, found.end}, text->text + found.start, (int)(found.end - found.start)};
    switch (found.class) {
    case LEXEME_UNCLOSED_COMMENT:
        report_unclosed(&m, "/*", "end the comment with '*/'");
        break;
    case LEXEME_UNCLOSED_QUOTE:
        report_unclosed(&m, "\"", "end the name with another quote on the same line");
        break;
    case LEXEME_FOREIGN_QUOTES:
        report_foreign_quotes(&m);
        break;
    case LEXEME_BAD_QUOTED_TEXT:
        report_quoted_text(&m);
        break;
    case LEXEME_FOREIGN_SIGN:
        report_foreign_sign(&m, found.kind);
        break;
    case LEXEME_FRACTION_OF_FRAME:
        report_fraction_of_frame(&m);
        break;
    case LEXEME_BARE_POINT:
        report_bare_point(&m);
        break;
    case LEXEME_UNKNOWN_UNIT:
        report_unknown_unit(&m);
        break;
    case LEXEME_MERGE_CONFLICT:
        diagnostics_error(problems, CODE_SYNTAX, m.place, "this line is left from a merge conflict");
        break;
    default:
        report_character(&m);
    }
}
