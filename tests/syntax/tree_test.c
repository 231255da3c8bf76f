// What the parser makes of correct text.
#include "base/name.h"
#include "base/number.h"
#include "support/files.h"
#include "support/suite.h"
#include "syntax/parse.h"

#include <string.h>

static arena memory;
static diagnostics problems;

static const syntax_file *parse(const char *text)
{
    arena_free(&memory);
    problems = (diagnostics){.memory = &memory};
    return syntax_parse_file(&memory, source_create(&memory, "test.chart", text, strlen(text)), &problems);
}

static const syntax_file *parse_correct(const char *text)
{
    const syntax_file *file = parse(text);
    if (problems.count)
        ck_abort_msg("%s, in: %.300s", problems.items[0]->message, text);
    return file;
}

static const syntax_expression *expression_of(const char *text)
{
    return parse_correct(text_of("let x = %s", text))->declarations->value;
}

static const char *text_at(span place)
{
    return text_of("%.*s", (int)(place.end - place.start), place.source->text + place.start);
}

// Writes an expression with parentheses around each node that has operands.
static const char *bracketed(const syntax_expression *e)
{
    static const char *const signs[] = {
        " ", " * ", " / ", " + ", " - ", " == ", " != ", " < ", " <= ", " > ", " >= ", " and ", " or "};
    if (e->kind == EXPRESSION_NEGATE || e->kind == EXPRESSION_NOT)
        return text_of("(%s %s)", e->kind == EXPRESSION_NOT ? "not" : "-", bracketed(e->operand));
    if (e->kind < EXPRESSION_PRODUCT)
        return text_at(e->span);
    const char *text = bracketed(e->operands);
    for (const syntax_expression *next = e->operands->next; next; next = next->next)
        text = text_of("%s%s%s", text, signs[next->joined_by], bracketed(next));
    return text_of("(%s)", text);
}

static const char *repeated(const char *text, size_t count)
{
    arena scratch = {0};
    buffer out = {.memory = &scratch};
    for (size_t i = 0; i < count; i++)
        buffer_add(&out, text);
    const char *kept = text_of("%s", buffer_text(&out));
    arena_free(&scratch);
    return kept;
}

START_TEST(operators_bind_from_loosest_to_tightest)
{
    static const char *const cases[][2] = {
        {"a or b and not c == d + e * -f", "(a or (b and (not (c == (d + (e * (- f)))))))"},
        {"-a * b + c < d and e || f", "((((((- a) * b) + c) < d) and e) or f)"},
        {"a - b + c - d", "(a - b + c - d)"},
        {"a / b * c", "(a / b * c)"},
        {"(a - b) - (c - d)", "((a - b) - (c - d))"},
        {"!a && b", "((not a) and b)"},
        {"a or b ? c : d ? e : f", "((a or b) c (d e f))"},
        {"(a < b) != (c >= d)", "((a < b) != (c >= d))"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(bracketed(expression_of(cases[i][0])), cases[i][1]);
}
END_TEST

START_TEST(line_end_does_not_count_beside_an_operator_or_in_parentheses)
{
    ck_assert_str_eq(bracketed(expression_of("\n a +\n\n b\n and (c\n * d) // why\n || e\n ?\n f\n :\n g")),
                     "((((a + b) and (c * d)) or e) f g)");
    const syntax_item *item = parse_correct("chart c\n{ on a,\n b\n ->\n x\n { if p {}\n else\n {} } }")
                                  ->declarations->state->items;
    ck_assert_ptr_null(item->next);
    ck_assert_ptr_nonnull(item->transition.actions->branches->next);
}
END_TEST

START_TEST(comment_over_several_lines_is_a_space)
{
    const syntax_file *file = parse_correct("# one\nlet x = a /* two\n */ + b // three");
    ck_assert_str_eq(bracketed(file->declarations->value), "(a + b)");
    ck_assert_str_eq(text_at(file->comments->next->span), "/* two\n */");
    ck_assert_str_eq(text_at(file->comments->next->next->span), "// three");
}
END_TEST

START_TEST(numbers_are_rounded_once)
{
    ck_assert_int_eq(expression_of("2147483647")->integer, INT32_MAX);
    ck_assert_int_eq(expression_of("-2147483648")->integer, INT32_MIN);
    ck_assert(expression_of("1e-3")->real == 1e-3F);
    ck_assert(expression_of("40%")->real == 0.4F);
    ck_assert(expression_of("0.7e+2%")->real == 0.7F);
    ck_assert(expression_of("100.000005960464477539062500001%")->real == 1.00000012F);
    ck_assert(expression_of("1e-99999999999999999999%")->real == 0);
}
END_TEST

START_TEST(durations_are_exact)
{
    ck_assert_int_eq(expression_of("450ms")->flicks, 450 * FLICKS_PER_MILLISECOND);
    ck_assert_int_eq(expression_of("1.5s")->flicks, FLICKS_PER_SECOND * 3 / 2);
    ck_assert_int_eq(expression_of("1e3ms")->flicks, FLICKS_PER_SECOND);
    ck_assert_int_eq(expression_of("0.000625ms")->flicks, 441);
    ck_assert_int_eq(expression_of("12f")->flicks, FLICKS_PER_SECOND / 5);
}
END_TEST

START_TEST(fps_applies_to_the_whole_file)
{
    ck_assert_int_eq(parse_correct("const a = 1f\nfps 11")->declarations->value->flicks, 64145455);
}
END_TEST

START_TEST(names_may_be_in_any_script_or_in_quotes)
{
    const syntax_name *name =
        parse_correct("predicate 走る,\u00a0e\u0301tat,\t\"a|b // c\", _1")->declarations->names;
    ck_assert_str_eq(name->text, "走る");
    ck_assert_str_eq(name->next->text, "e\u0301tat");
    ck_assert_str_eq(name->next->next->text, "a|b // c");
    ck_assert(syntax_is_quoted(name->next->next));
}
END_TEST

START_TEST(name_is_printed_without_quotes_only_if_it_reads_back)
{
    static const char *const names[] = {"a1",  "1a", "µ",  "走る", "「a」", "a、b", "\u0301a", "a\u0301",
                                        "a’s", "✓",  "if", "iff",  "state", "a b",  "a#"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const syntax_file *file = parse(text_of("predicate %s", names[i]));
        bool reads_back = !file->has_errors && strcmp(file->declarations->names->text, names[i]) == 0;
        ck_assert_msg(name_is_plain(names[i]) == reads_back, "%s", names[i]);
    }
}
END_TEST

START_TEST(statement_spans_its_own_tokens)
{
    const syntax_item *item = parse_correct("chart c { state a { on x if (p) -> a.b { stop } } ; weight 1 }")
                                  ->declarations->state->items;
    ck_assert_str_eq(text_at(item->span), "state a { on x if (p) -> a.b { stop } }");
    ck_assert_str_eq(text_at(item->next->span), "weight 1");
    const syntax_transition *line = &item->state.items->transition;
    ck_assert_str_eq(text_at(line->trigger_span), "on x");
    ck_assert_str_eq(text_at(line->guard->span), "(p)");
    ck_assert_str_eq(text_at(line->targets->span), "a.b");
}
END_TEST

static const char *with_word(const char *pattern, const char *word)
{
    const char *at = strchr(pattern, '@');
    return at ? text_of("%.*s%s%s", (int)(at - pattern), pattern, word, with_word(at + 1, word)) : pattern;
}

// Lemon's fallback to a name never shows as a conflict, so each pair has to be tried.
START_TEST(every_keyword_is_a_name_in_every_place)
{
    static const char declarations[] =
        "const @ = @\nlet @ = @.@ + @(@, -@) * @ ? not @ : @\nenum @ { @, @\n @; @ }\ninput @, @: @ = @\nvar "
        "@: @\n"
        "predicate @, @\nsignal @, @(@: @, @: @)\nevent e(@: @) buffer @\nnever @\n"
        "facing @ by (@, @) deadzone @ hysteresis @\nclip @, @ 1s stride @ loop\n"
        "clip @ { marker @ at @, @, frame 1; window @ @..@ }\nblend @ by @ fade @ hysteresis @ lock\n"
        "blend @ by (@, @) { @ at @ speed @, @ speed @ at (@, @); @\n @ }\ntemplate @(@, @) {}\nparallel "
        "chart @ {}\n";
    static const char states[] =
        "chart @ { state @; region @ {} layer @; parallel @; parallel @ {} final @; history @ -> @.@, @; "
        "deep history @\n"
        "initial @, @.@; use @; use @(@, @); weight @; when @ -> @; when @ -> reenter @ {} on marker @ if @ "
        "-> @\n"
        "after @ if @ {} every @; entry @ = @; exit @ += @; entry play @; entry if @ {} }\n";
    static const char actions[] = "chart c { entry { @ = @; @ += @; @ -= @; play @ on @ fade @ speed @ pace "
                                  "@ from @ restart; stop on @ fade @\n"
                                  "fade @ on @; fade @; emit @; emit @(@); raise @; raise @(@, @); if @ { @ "
                                  "= 1 } else if @ {} @ = 2 } }\n";
    static const char additions[] =
        "timer @, @\nevent e group @ buffer @\nclips from \"a\" root @\n"
        "clip @ pingpong { curve @ = @ at @, @ at frame -1; travel @ = @ at -@ }\n"
        "blend @ by @ else @ fade @ ease sync { @ free, @ at @ free }\n"
        "template @ { @ = @; use @(@); start @ @; clear @; if @ {} play @ sync fade @ ease }\n"
        "chart @ { chance @; score @; weight @ fade @; when @ { use @ } on marker @.@ {} exit fade @ ease "
        "}\n";
    for (token_kind kind = FIRST_KEYWORD_TOKEN; kind <= LAST_KEYWORD_TOKEN; kind++) {
        const char *word = token_kind_text(kind);
        ck_assert_int_eq(token_find_word(word, strlen(word)), kind);
        ck_assert_str_eq(parse_correct(with_word(declarations, word))->declarations->names->text, word);
        parse_correct(with_word(states, word));
        parse_correct(with_word(actions, word));
        parse_correct(with_word(additions, word));
        if (kind != TOKEN_DONE && kind != TOKEN_MARKER)
            parse_correct(
                with_word("event @, @ buffer 1s, @(a: int)\nchart c { on @; on @, @ if @ -> @ }", word));
    }
}
END_TEST

static void check_limit(const char *before, const char *opener, const char *inside, const char *closer,
                        const char *after)
{
    static const size_t depths[] = {SYNTAX_NESTING_LIMIT, SYNTAX_NESTING_LIMIT + 1, 20000};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        parse(text_of("%s%s%s%s%s", before, repeated(opener, depths[i]), inside, repeated(closer, depths[i]),
                      after));
        ck_assert_msg(problems.count == (i > 0), "%zu errors for %zu of '%s'", problems.count, depths[i],
                      opener);
        ck_assert(i == 0 || problems.items[0]->code == CODE_LIMIT);
    }
}

START_TEST(nesting_stops_just_past_its_limit)
{
    check_limit("let x = ", "(", "1", ")", "");
    check_limit("let x = ", "a or b and c < d + e * min(1, ", "1", ")", "");
    check_limit("let x = ", "-(", "a", ")", "");
    check_limit("let x = ", "not ", "a", "", "");
    check_limit("let x = ", "a ? b : ", "c", "", "");
    check_limit("chart c {", "state s {", "", "}", "}");
    check_limit("chart c { entry {", "if a {", "", "}", "} }");
}
END_TEST

START_TEST(every_limit_can_be_reached_at_once)
{
    enum { LIMIT = SYNTAX_NESTING_LIMIT };
    parse_correct(text_of("chart c {%s on e -> t {%s x = %s1%s", repeated("state s {", LIMIT),
                          repeated("if a {} else if b {", LIMIT),
                          repeated("p ? q : a or b and not c < d + e * min(1, ", LIMIT),
                          text_of("%s%s", repeated(")", LIMIT), repeated("}", 2 * LIMIT + 2))));
}
END_TEST

START_TEST(long_chain_is_not_nesting)
{
    enum { TERMS = 20000 };
    size_t count = 0;
    for (const syntax_expression *e = expression_of(text_of("%s1", repeated("a + ", TERMS)))->operands; e;
         e = e->next)
        count++;
    ck_assert_uint_eq(count, TERMS + 1);
    parse_correct(text_of("chart c { entry %s {} }", repeated("if a {} else ", TERMS)));
}
END_TEST

START_TEST(expression_is_parsed_from_a_range_of_tokens)
{
    static const char text[] = "tick 2f * 3 times 4";
    problems = (diagnostics){.memory = &memory};
    token_list *tokens =
        syntax_tokenize(&memory, source_create(&memory, "test", text, strlen(text)), &problems);
    ck_assert(token_is(tokens, 4, "times"));
    ck_assert_int_eq(syntax_parse_expression(&memory, tokens, 1, 4, 2, &problems)->operands->flicks,
                     FLICKS_PER_SECOND);
    ck_assert_uint_eq(problems.count, 0);
    ck_assert_int_eq(syntax_parse_expression(&memory, tokens, 1, 3, 2, &problems)->kind, EXPRESSION_BROKEN);
    ck_assert_int_eq(syntax_parse_expression(&memory, tokens, 6, 6, 2, &problems)->kind, EXPRESSION_BROKEN);
    ck_assert_uint_eq(problems.count, 2);
}
END_TEST

SUITE("syntax tree", operators_bind_from_loosest_to_tightest,
      line_end_does_not_count_beside_an_operator_or_in_parentheses, comment_over_several_lines_is_a_space,
      numbers_are_rounded_once, durations_are_exact, fps_applies_to_the_whole_file,
      names_may_be_in_any_script_or_in_quotes, name_is_printed_without_quotes_only_if_it_reads_back,
      statement_spans_its_own_tokens, every_keyword_is_a_name_in_every_place,
      nesting_stops_just_past_its_limit, every_limit_can_be_reached_at_once, long_chain_is_not_nesting,
      expression_is_parsed_from_a_range_of_tokens)
