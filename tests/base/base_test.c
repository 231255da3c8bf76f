// Arrays, source text, numbers, paths, names, suggestions and the rendering of diagnostics.
#include "base/name.h"
#include "base/number.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"
#include "syntax/lexer.h"

#include <errno.h>

#define SOURCE_OF(literal) source_create(test_arena(), "f", literal, sizeof(literal) - 1)

START_TEST(an_array_keeps_its_items_as_it_grows_and_when_it_cannot)
{
    arena memory = {0};
    ARRAY(size_t) numbers = {0};
    for (size_t i = 0; i < 1 << 16; i++) {
        size_t *added = ARRAY_PUSH(&memory, &numbers);
        if (!added || *added)
            ck_abort_msg("item %zu is not zeroed", i);
        *added = i;
    }
    ck_assert_ptr_null(arena_allocate_array(&memory, SIZE_MAX, 2));
    ck_assert(memory.failed && !arena_allocate(&memory, 1) && !ARRAY_APPEND(&memory, &numbers, 0));
    ck_assert(numbers.count == 1 << 16 && numbers.items[12345] == 12345);
    arena_free(&memory);
}
END_TEST

START_TEST(bom_is_dropped_and_each_line_end_becomes_a_line_feed)
{
    const source *file = SOURCE_OF("\xef\xbb\xbf\xc3\xa9\r\n\xf0\x9f\x98\x80\r\n\r");
    ck_assert_str_eq(file->text, "\xc3\xa9\n\xf0\x9f\x98\x80\n\n");
    ck_assert(file->has_bom);
    ck_assert_str_eq(SOURCE_OF("a\r\nb\n")->line_end, "\r\n");
    ck_assert_uint_eq(SOURCE_OF("")->length, 0);
}
END_TEST

static const char *place_of_refusal(const char *bytes, size_t size)
{
    diagnostics problems = {.memory = test_arena()};
    if (text_file_open(problems.memory, "f", bytes, size, &problems))
        return problems.count ? "accepted with a fault" : "accepted";
    ck_assert(problems.count == 1 && problems.items[0]->code == CODE_NOT_UTF8);
    return text_of("%u:%u", problems.items[0]->position.line, problems.items[0]->position.column);
}

#define PLACE_OF_REFUSAL(literal) place_of_refusal(literal, sizeof(literal) - 1)

START_TEST(first_byte_that_is_not_utf8_text_gets_one_error)
{
    ck_assert_str_eq(PLACE_OF_REFUSAL(""), "accepted");
    ck_assert_str_eq(PLACE_OF_REFUSAL("\xef\xbb\xbf\xf4\x8f\xbf\xbf\xef\xbf\xbd"), "accepted");
    ck_assert_str_eq(PLACE_OF_REFUSAL("\xef\xbb\xbf\r\n\r\xc3\xa9 \xf1\xea\r\n\xff"), "3:3");
    ck_assert_str_eq(PLACE_OF_REFUSAL("\xff\xfex\0"), "1:1");
    ck_assert_str_eq(PLACE_OF_REFUSAL("x\0y\0"), "1:2");
    ck_assert_str_eq(PLACE_OF_REFUSAL("overlong \xc0\x80"), "1:10");
    ck_assert_str_eq(PLACE_OF_REFUSAL("surrogate \xed\xa0\x80"), "1:11");
    ck_assert_str_eq(PLACE_OF_REFUSAL("stray \x80"), "1:7");
    ck_assert_str_eq(PLACE_OF_REFUSAL("cut \xe2\x80"), "1:5");
}
END_TEST

START_TEST(offsets_and_positions_convert_both_ways)
{
    buffer text = {.memory = test_arena()};
    for (int i = 1; i <= 300; i++)
        buffer_add(&text, i % 100 ? "a\xc3\xa9\xf0\x9f\x98\x80" : "\n");
    const source *file = source_create(test_arena(), "f", text.bytes, text.length);
    for (uint32_t at = 0; at <= file->length; at++) {
        position place = source_position(file, at);
        if (utf8_continues(file->text[at]))
            continue;
        ck_assert_uint_eq(source_offset(file, place.line, place.column), at);
        ck_assert_uint_eq(source_offset_utf16(file, place.line, place.utf16_column), at);
    }
    position end = source_position(file, source_offset(file, 2, 9999));
    ck_assert(end.line == 2 && end.column == 99 * 3 + 1 && end.utf16_column == 99 * 4 + 1);
    ck_assert_uint_eq(source_offset(file, 9999, 1), file->length);
}
END_TEST

static int64_t scaled(const char *text, int64_t scale)
{
    int64_t number;
    return number_parse_scaled(text, strlen(text), scale, &number) ? number : INT64_MIN;
}

START_TEST(numbers_are_read_exactly_or_refused)
{
    ck_assert_int_eq(scaled("1.5e-3", FLICKS_PER_SECOND), 1058400);
    ck_assert_int_eq(scaled("0.5", 1), 1);
    ck_assert_int_eq(scaled("0.49999999999999999999999", 1), 0);
    ck_assert_int_eq(scaled("-2.5", 1), -3);
    ck_assert_int_eq(scaled("1e-99999999999", 1), 0);
    ck_assert_int_eq(scaled("9223372036854775807", 1), INT64_MAX);
    static const char *const refused[] = {
        "", "-", "1.", ".5", "1,5", "1e", "0x1", "9223372036854775808", "1e99999999999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_int_eq(scaled(refused[i], 1), INT64_MIN);

    float real;
    double wide;
    int64_t whole;
    const char *just_over_a_tie = text_of("16777217.%0900d", 1);
    ck_assert(number_parse_float(just_over_a_tie, strlen(just_over_a_tie), &real) && real == 16777218.0F);
    ck_assert(!number_parse_float("1e39", 4, &real) && number_parse_double("1e39", 4, &wide) && wide == 1e39);
    ck_assert(number_parse_integer("-12", 3, &whole) && whole == -12 &&
              !number_parse_integer("1.0", 3, &whole));
}
END_TEST

START_TEST(numbers_print_as_the_trace_has_them)
{
    ck_assert_str_eq(number_general(-0.0).text, "0");
    ck_assert_str_eq(number_general(1234567).text, "1.23457e+06");
    ck_assert_str_eq(number_shortest(16777216.0F).text, "16777216");
    ck_assert_str_eq(number_fixed(0.0625, 3).text, "0.063");
    ck_assert_str_eq(number_fixed(-0.0001, 3).text, "0.000");
    ck_assert_str_eq(number_milliseconds(FLICKS_PER_SECOND / 60).text, "16.667");
    ck_assert_str_eq(number_duration(-FLICKS_PER_MILLISECOND / 2).text, "-0.5ms");
    ck_assert_str_eq(number_duration(FLICKS_PER_SECOND).text, "1000ms");
    ck_assert_str_eq(number_duration(0).text, "0ms");
}
END_TEST

START_TEST(a_path_is_relative_to_the_file_that_names_it)
{
    static const char *const cases[][3] = {{"a/b.chart", "c", "a/c"},      {"a/b", "..\\x\\.\\c", "x/c"},
                                           {"b", "../../c", "../../c"},    {"../a/b", "../../c", "../../c"},
                                           {"/a/b", "d//../c", "/a/c"},    {"a/b", "/c", "/c"},
                                           {"a/b", "C:\\d\\..\\c", "C:/c"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(path_resolve(test_arena(), cases[i][0], cases[i][1]), cases[i][2]);
}
END_TEST

START_TEST(a_file_is_read_whole_or_the_cause_is_given)
{
    file_contents contents;
    const char *path = scratch_write("five", "12345");
    ck_assert(file_read(test_arena(), path, 5, &contents) == 0 && contents.size == 5);
    ck_assert_int_eq(file_read(test_arena(), path, 4, &contents), EFBIG);
    ck_assert_int_eq(file_read(test_arena(), scratch_folder(), 5, &contents), EISDIR);
    ck_assert_int_eq(file_read(test_arena(), scratch_path("none"), 5, &contents), ENOENT);
}
END_TEST

START_TEST(a_name_is_plain_exactly_when_the_lexer_reads_it_as_one_word)
{
    for (uint32_t character = 1; character < 0x30000; character++) {
        char text[UTF8_LONGEST + 2] = "x";
        uint32_t length = (uint32_t)utf8_write(character, text + 1) + 1;
        for (uint32_t start = 0; start < 2; start++) {
            lexeme word = lexer_read(&(source){.text = text, .length = length}, start);
            bool is_word = word.class == LEXEME_TOKEN && word.kind == TOKEN_NAME && word.end == length;
            if (name_is_plain(text + start) != is_word)
                ck_abort_msg("they differ on U+%04X", (unsigned)character);
        }
    }
    ck_assert(!name_is_plain("") && !name_is_plain("reenter") && name_is_plain("state") &&
              name_is_plain("iffy"));
}
END_TEST

static const char *nearest(const char *wrong, const char *first, const char *second)
{
    suggestion search = {.wrong = wrong};
    suggestion_offer(&search, first);
    suggestion_offer(&search, second);
    return search.best ? search.best : "nothing";
}

START_TEST(a_suggestion_is_near_or_absent_and_has_a_budget)
{
    ck_assert_str_eq(nearest("rnu", "ran", "run"), "run");
    ck_assert_str_eq(nearest("JUMP", "JUMPS", "jump"), "jump");
    ck_assert_str_eq(nearest("walk", "run", "idle"), "nothing");
    ck_assert_str_eq(nearest("a", "b", "c"), "nothing");
    ck_assert_str_eq(nearest("e\xcc\x81", "e", "\xc3\xa9"), "\xc3\xa9");
    size_t spent = 0;
    size_t offers = 0;
    for (suggestion search = {.wrong = "x", .spent = &spent}; suggestion_offer(&search, "far away");)
        offers++;
    ck_assert_uint_lt(offers, 1000000);
}
END_TEST

START_TEST(a_diagnostic_shows_its_line_and_keeps_users_text_as_text)
{
    const source *file = SOURCE_OF("one\n\t\xe8\xb5\xb0 rnu\033[0m\n");
    diagnostics list = {.memory = test_arena()};
    diagnostic *item =
        diagnostics_error(&list, CODE_UNKNOWN_STATE, (span){file, 9, 12}, "no '%s'", "\"\\\033\xff");
    diagnostic_suggest(&list, item, "a run");
    diagnostic_relate(&list, item, (span){file, 0, 99}, "here");
    diagnostic_relate(&list, item, (span){file, 0, 3}, "the same place again");
    ck_assert_ptr_null(diagnostics_error(&list, CODE_UNKNOWN_STATE, item->place, "%s", item->message));

    buffer out = {.memory = test_arena()};
    diagnostics_render_text(&out, &list, false);
    ck_assert_str_eq(out.bytes, "f:2:4: error[unknown-state]: no '\"\\\xef\xbf\xbd\xef\xbf\xbd'\n"
                                "    2 |  \xe8\xb5\xb0 rnu\xef\xbf\xbd[0m\n"
                                "      |     ^^^ did you mean 'a run'?\n"
                                "f:1:1: note: here\n"
                                "    1 | one\n"
                                "      | ^^^\n");
    buffer_truncate(&out, 0);
    diagnostics_render_json(&out, &list);
    assert_contains(out.bytes, "\"line\": 2, \"column\": 4, \"end_line\": 2, \"end_column\": 7");
    assert_contains(out.bytes, "\"message\": \"no '\\\"\\\\\\u001b\xef\xbf\xbd'\"");
    assert_contains(out.bytes, "\"replacement\": \"\\\"a run\\\"\"");
}
END_TEST

START_TEST(a_long_line_or_name_is_shown_in_part)
{
    const char *line = text_of("%0100000d", 0);
    diagnostics list = {.memory = test_arena()};
    diagnostics_error(&list, CODE_SYNTAX,
                      (span){source_create(test_arena(), "f", line, strlen(line)), 50000, 90000}, "%s", line);
    buffer out = {.memory = test_arena()};
    diagnostics_render_text(&out, &list, false);
    assert_contains(out.bytes, "f:1:50001: ");
    ck_assert_uint_lt(out.length, 2000);
}
END_TEST

START_TEST(array_has_the_room_reserved_and_a_pushed_item_is_zero)
{
    ledger books = {0};
    stance_allocator dirty = ledger_allocator(&books);
    arena memory = {.allocator = {dirty.allocate, dirty.release, dirty.context}};
    ARRAY(uint64_t) numbers = {0};
    ck_assert(ARRAY_RESERVE(&memory, &numbers, 5000));
    for (size_t i = 0; i < 5000; i++) {
        const uint64_t *pushed = ARRAY_PUSH(&memory, &numbers);
        ck_assert(pushed && *pushed == 0);
    }
    ck_assert_uint_eq(books.calls, 1);
    arena_discard(&memory, numbers.items, numbers.capacity * sizeof *numbers.items);
    ck_assert_uint_eq(books.bytes_held, 0);
    arena_free(&memory);
}
END_TEST

SUITE("base", array_has_the_room_reserved_and_a_pushed_item_is_zero,
      an_array_keeps_its_items_as_it_grows_and_when_it_cannot,
      bom_is_dropped_and_each_line_end_becomes_a_line_feed, first_byte_that_is_not_utf8_text_gets_one_error,
      offsets_and_positions_convert_both_ways, numbers_are_read_exactly_or_refused,
      numbers_print_as_the_trace_has_them, a_path_is_relative_to_the_file_that_names_it,
      a_file_is_read_whole_or_the_cause_is_given, a_name_is_plain_exactly_when_the_lexer_reads_it_as_one_word,
      a_suggestion_is_near_or_absent_and_has_a_budget,
      a_diagnostic_shows_its_line_and_keeps_users_text_as_text, a_long_line_or_name_is_shown_in_part)
