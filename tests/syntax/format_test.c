// The layout that `stance fmt` gives, and what it must never change.
#include "compiler/compilation.h"
#include "support/command.h"
#include "support/files.h"
#include "support/random_chart.h"
#include "support/suite.h"
#include "syntax/format.h"
#include "syntax/parse.h"

#include <string.h>

static arena memory;

static const source *source_of(const char *text)
{
    return source_create(&memory, "test.chart", text, strlen(text));
}

static const char *formatted(const char *text)
{
    diagnostics problems = {.memory = &memory};
    buffer out = {.memory = &memory};
    if (!syntax_format(&out, source_of(text), &problems))
        ck_abort_msg("line %u: %s, in:\n%.2000s", problems.items[0]->position.line,
                     problems.items[0]->message, text);
    return buffer_text(&out);
}

static void check_layout(const char *text, const char *expected)
{
    ck_assert_str_eq(formatted(text), expected);
    ck_assert_str_eq(formatted(expected), expected);
}

START_TEST(spacing_follows_the_role_of_each_token)
{
    check_layout("input  x ,y :float=-1", "input x, y: float = -1\n");
    check_layout("let a=speed-1* - b . c>0?min ( 1,2 ):! d",
                 "let a = speed - 1 * -b.c > 0 ? min(1, 2) : !d\n");
    check_layout("clip c{curve g=-1 at-5%,2 at frame -1}", "clip c { curve g = -1 at -5%, 2 at frame -1 }\n");
    check_layout("blend a ,b by e  lock", "blend a, b by e lock\n");
    check_layout("blend b by e  else  c{a free}", "blend b by e else c { a free }\n");
    check_layout("template t{start a-1s;if b{clear a}else{use u(1)}}",
                 "template t { start a -1s; if b { clear a } else { use u(1) } }\n");
    check_layout("blend b by(x,y){a at(0,- 1)speed- 1;c}",
                 "blend b by (x, y) { a at (0, -1) speed -1, c }\n");
    check_layout("clip c{window w(a) .. frame 2;;}", "clip c { window w (a)..frame 2 }\n");
}
END_TEST

START_TEST(braces_on_several_lines_get_a_statement_a_line)
{
    check_layout(
        "\n\nchart c\n{\n\n\tstate a{entry stop;exit stop} state b {\n}\n\n\n\nstate d; state e\n\n}",
        "chart c {\n  state a { entry stop; exit stop }\n  state b {}\n\n  state d\n  state e\n}\n");
    check_layout("enum e { a, b,\nc }", "enum e {\n  a\n  b\n  c\n}\n");
    check_layout("", "");
}
END_TEST

START_TEST(one_line_state_is_opened_only_past_the_width)
{
    int room = FORMAT_WIDTH - (int)strlen("chart c { state s }");
    const char *widest = text_of("chart c { state s%0*d }\n", room, 0);
    check_layout(widest, widest);
    check_layout(text_of("chart c { state s%0*d }", room + 1, 0),
                 text_of("chart c {\n  state s%0*d\n}\n", room + 1, 0));
}
END_TEST

START_TEST(break_within_a_statement_is_kept)
{
    check_layout("chart c {\nwhen a\nand b ->\nx\n}", "chart c {\n  when a\n      and b ->\n      x\n}\n");
    check_layout("chart c { entry {\nif a { stop }\nelse if b {\nstop\n}\nelse { stop }\n} }",
                 "chart c {\n  entry {\n    if a { stop }\n    else if b {\n      stop\n    } else { stop "
                 "}\n  }\n}\n");
}
END_TEST

START_TEST(comments_stay_where_they_were)
{
    check_layout("  # top  \nfps 30//a\nconst long = 1 // b\n\nchart c // c\n{ // d\n/* e */ state a /* f "
                 "*/;\n// g\n}",
                 "# top\nfps 30         //a\nconst long = 1 // b\n\nchart c // c\n{       // d\n  /* e */ "
                 "state a /* f */\n  // g\n}\n");
}
END_TEST

// Writes the same tokens with random spaces, comments and line ends between them.
static const char *scrambled(const char *text, uint64_t seed)
{
    static const char *const gaps[] = {"  ", "\t", "\u00a0", " /* a */ ", " /* b\n c */ "};
    static const char *const breaks[] = {"\n", "\n\n\n", " // d\n", "\n# e\n", "\n /* f */ "};
    random_source chance = random_stream(seed, 0);
    const token_list *list = syntax_tokenize(&memory, source_of(text), &(diagnostics){.memory = &memory});
    buffer out = {.memory = &memory};
    for (size_t i = 0; i + 1 < list->count; i++) {
        token next = list->tokens[i];
        bool may_break_before =
            token_ends_phrase(next.kind) || next.kind == TOKEN_ELSE || next.kind == TOKEN_AND;
        bool may_break_after =
            token_ends_phrase(next.kind) || next.kind == TOKEN_COMMA || token_is_binary_operator(next.kind);
        if (may_break_before && next.kind != TOKEN_SEMICOLON && random_chance(&chance, 8))
            buffer_add(&out, RANDOM_ITEM(&chance, breaks));
        if (next.kind == TOKEN_LINE_END && random_chance(&chance, 50))
            buffer_add(&out, ";");
        else
            buffer_add_bytes(&out, list->source->text + next.start, next.end - next.start);
        if (may_break_after && random_chance(&chance, 8))
            buffer_add(&out, RANDOM_ITEM(&chance, breaks));
        buffer_add(&out, random_chance(&chance, 5) ? RANDOM_ITEM(&chance, gaps) : " ");
    }
    return buffer_text(&out);
}

// The comments, each with the number of words before it.
static const char *comments_of(const char *text)
{
    const token_list *list = syntax_tokenize(&memory, source_of(text), &(diagnostics){.memory = &memory});
    buffer out = {.memory = &memory};
    const token *next = list->tokens;
    size_t words = 0;
    for (const syntax_comment *comment = list->comments; comment; comment = comment->next) {
        span place = comment->span;
        for (; next->start < place.start; next++)
            words +=
                next->kind != TOKEN_LINE_END && next->kind != TOKEN_SEMICOLON && next->kind != TOKEN_COMMA;
        buffer_format(&out, "%zu %.*s\n", words, (int)(place.end - place.start),
                      place.source->text + place.start);
    }
    return buffer_text(&out);
}

static compilation stripped_table(const char *text)
{
    compilation result;
    compile_options options = {.goal = COMPILE_TABLE, .strip = true};
    ck_assert(compile_bytes(&memory, "test.chart", text, strlen(text), &options,
                            &(diagnostics){.memory = &memory}, &result));
    return result;
}

START_TEST(formatting_is_idempotent_and_keeps_the_table_and_the_comments)
{
    for (int seed = 0; seed < random_seed_count(60); seed++) {
        random_options options = random_options_for((uint64_t)seed);
        const char *original = keep_until_exit(random_chart(&options));
        const char *messy = scrambled(original, options.seed);
        const char *tidy = formatted(messy);
        ck_assert_msg(strcmp(formatted(tidy), tidy) == 0, "seed %d: a second run changes the text", seed);
        ck_assert_msg(strcmp(comments_of(tidy), comments_of(messy)) == 0,
                      "seed %d: a comment has changed or moved", seed);
        compilation before = stripped_table(original);
        compilation after = stripped_table(tidy);
        ck_assert_msg(before.size == after.size && memcmp(before.bytes, after.bytes, before.size) == 0,
                      "seed %d: the table differs", seed);
        arena_free(&memory);
    }
}
END_TEST

static void check_saved(const char *saved, size_t saved_size, const char *expected, size_t expected_size)
{
    const char *path = scratch_write_bytes("saved.chart", saved, saved_size);
    assert_status(STANCE("fmt", path), 0);
    size_t size = 0;
    const char *bytes = contents_of(path, &size);
    ck_assert_uint_eq(size, expected_size);
    ck_assert_mem_eq(bytes, expected, size);
}

#define CHECK_SAVED(saved, expected) check_saved(saved, sizeof(saved) - 1, expected, sizeof(expected) - 1)

START_TEST(file_keeps_its_bom_and_its_line_ends)
{
    CHECK_SAVED("\xef\xbb\xbf fps  1\r\n#", "\xef\xbb\xbf"
                                            "fps 1\r\n#\r\n");
    CHECK_SAVED("fps  1\r#\xc3\xa9\n", "fps 1\r#\xc3\xa9\r");
}
END_TEST

START_TEST(file_with_a_syntax_error_is_left_alone)
{
    const char *broken = scratch_write("a.chart", "chart  c { when }");
    const char *sound = scratch_write("b.chart", "chart  c { initial nowhere }");
    command_result result = STANCE("fmt", scratch_folder());
    assert_status(result, 1);
    assert_contains(result.err, "a.chart:1:17: error[syntax]");
    ck_assert_str_eq(contents_of(broken, NULL), "chart  c { when }");
    ck_assert_str_eq(contents_of(sound, NULL), "chart c { initial nowhere }\n");
}
END_TEST

START_TEST(check_lists_untidy_files_and_changes_none)
{
    const char *untidy = scratch_write("a.chart", "fps  30");
    assert_status(STANCE("fmt", "--check", scratch_write("b.chart", "fps 30\n")), 0);
    command_result result = STANCE("fmt", "--check", scratch_folder());
    assert_status(result, 1);
    ck_assert_str_eq(result.out, text_of("%s\n", untidy));
    ck_assert_str_eq(contents_of(untidy, NULL), "fps  30");
}
END_TEST

START_TEST(standard_input_is_formatted_to_standard_output)
{
    ck_assert_str_eq(STANCE_WITH_INPUT("fps  30", "fmt", "-").out, "fps 30\n");
    ck_assert_str_eq(STANCE_WITH_INPUT("fps 30\n", "fmt", "-").out, "fps 30\n");
}
END_TEST

SUITE("formatter", spacing_follows_the_role_of_each_token, braces_on_several_lines_get_a_statement_a_line,
      one_line_state_is_opened_only_past_the_width, break_within_a_statement_is_kept,
      comments_stay_where_they_were, formatting_is_idempotent_and_keeps_the_table_and_the_comments,
      file_keeps_its_bom_and_its_line_ends, file_with_a_syntax_error_is_left_alone,
      check_lists_untidy_files_and_changes_none, standard_input_is_formatted_to_standard_output)
