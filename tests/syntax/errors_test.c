// One mistake gives one error, at its place, that says what to write. The whole compiler runs, since a
// cascade may also come from the checker.
#include "compiler/compilation.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/random_source.h"
#include "support/suite.h"
#include "syntax/format.h"
#include "syntax/parse.h"

#include <stdlib.h>
#include <string.h>

static arena memory;
static diagnostics problems;

static const char *check_bytes(const char *text, size_t size)
{
    arena_free(&memory);
    problems = (diagnostics){.memory = &memory};
    compilation result;
    compile_bytes(&memory, "test.chart", text, size, &(compile_options){.goal = COMPILE_MODEL}, &problems,
                  &result);
    buffer out = {.memory = &memory};
    diagnostics_render_text(&out, &problems, false);
    return buffer_text(&out);
}

// A text with `^` before the place of its only error, and something that the error must say.
typedef struct {
    const char *text, *says;
} mistake;

static const char *without_mark(const char *text)
{
    const char *mark = strchr(text, '^');
    return text_of("%.*s%s", (int)(mark - text), text, mark + 1);
}

static void check_mistakes(const char *before, const char *after, const mistake *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *marked = text_of("%s%s%s", before, cases[i].text, after);
        const char *text = without_mark(marked);
        const char *report = check_bytes(text, strlen(text));
        ck_assert_msg(problems.count == 1, "%zu errors for '%s':\n%.900s", problems.count, cases[i].text,
                      report);
        const diagnostic *error = problems.items[0];
        ck_assert_msg(error->place.start == strcspn(marked, "^"), "wrong place for '%s':\n%s", cases[i].text,
                      report);
        ck_assert_msg(
            strstr(text_of("%s; %s", error->message, error->help ? error->help : ""), cases[i].says),
            "'%s' is missing from:\n%s", cases[i].says, report);
        if (!error->fix)
            continue;
        text =
            text_of("%.*s%s%s", (int)error->fix_place.start, text, error->fix, text + error->fix_place.end);
        report = check_bytes(text, strlen(text));
        ck_assert_msg(!strstr(report, "[syntax]") && !strstr(report, "[bad-"), "the fix for '%s' gives:\n%s",
                      cases[i].text, report);
    }
}

#define CHECK_MISTAKES(before, after, cases) check_mistakes(before, after, cases, COUNT_OF(cases))

static const char opening[] =
    "input speed: float; predicate a, b; var hp: int; event go(n: int); signal hit\n"
    "clip run 1s\nchart hero {\n  state idle {\n    ";
static const char closing[] = "\n  }\n  state walk { when a -> idle }\n}\n";

START_TEST(misspelt_token_says_what_to_write)
{
    static const mistake cases[] = {
        {"when speed > ^0.5f -> walk", "0.5s"},
        {"when speed > ^.5 -> walk", "'0.5'"},
        {"when speed > ^5. -> walk", "'5.0'"},
        {"after ^2sec -> walk", "'2s'"},
        {"after ^2min -> walk", "ms, s and f"},
        {"when hp > ^0xff -> walk", "decimal digits"},
        {"when a ^=> walk", "'->'"},
        {"when a ^→ walk", "U+2192"},
        {"when hp ^=> 3 -> walk", "'>='"},
        {"when hp ^=== 3 -> walk", "'=='"},
        {"when hp ^<> 3 -> walk", "'!='"},
        {"when a ^& b -> walk", "'and'"},
        {"when hp > ^−1 -> walk", "'-'"},
        {"entry play ^“run”", "curly"},
        {"entry play ^\"run”", "\"run\""},
        {"entry play ^'run'", "single"},
        {"entry play ^\"\"", "empty"},
        {"entry play ^\"a\x01\"", "control"},
        {"entry hp = hp ^% 2", "mod(a, b)"},
        {"on go ^[a] -> walk", "'if'"},
        {"when a^\u200b -> walk", "U+200B"},
        {"state ^1st", "in quotes"},
        {"^<<<<<<< HEAD", "merge conflict"},
        {"entry hp = ^2147483648", "2147483647"},
        {"entry hp = 1 - ^2147483648", "too large"},
        {"when speed > ^1e39 -> walk", "too large"},
        {"after ^1e11s -> walk", "too large"},
        {"after ^99999999999999f -> walk", "too large"},
    };
    CHECK_MISTAKES(opening, closing, cases);
}
END_TEST

START_TEST(habit_from_elsewhere_says_what_to_write)
{
    static const mistake cases[] = {
        {"when speed ^= 3 -> walk", "'=='"},
        {"entry hp ^== 3", "'='"},
        {"after ^450 ms -> walk", "'450ms'"},
        {"when speed > ^0,5 -> walk", "'0.5'"},
        {"state ^attack-start { after 1s -> attack_start }", "attack_start"},
        {"state ^wind up { after 1s -> wind_up }", "wind_up"},
        {"state ^else", "\"else\""},
        {"^stat x { after 1s -> x }", "'state'"},
        {"^onEntry { play run }", "'entry'"},
        {"entry { ^plya run }", "'play'"},
        {"entry play run ^fdae 1s", "'fade'"},
        {"^if a -> walk", "'when'"},
        {"on go ^when a -> walk", "'if'"},
        {"when a ^goto walk", "'->'"},
        {"when a ^AND b -> walk", "'and'"},
        {"^play run", "'entry'"},
        {"entry play run ^when a -> walk", "';'"},
        {"when 0 < speed ^< 4 -> walk", "do not chain"},
        {"when a(^) -> walk", "parentheses"},
        {"when a^; state x", "needs a target or a block"},
        {"on go -> walk ^if a", "before its '->'"},
        {"on marker left^, right { emit hit }", "a line for each"},
        {"on go^(n) -> walk { hp = n }", "parameters"},
        {"on go { hp = 0 } ^-> walk", "before the block"},
        {"state x { ^-> walk }", "'initial'"},
        {"on window ^hitbox -> walk", "'when during("},
        {"after 1s^..2s -> walk", "'random("},
        {"entry stop ^base", "'stop on arms'"},
        {"entry { stop ^fdae 1s }", "'fade'"},
        {"entry play run ^loop", "the clip says"},
        {"entry { play run fade 1s ^once }", "the clip says"},
        {"entry { play run^, emit hit }", "a statement for each"},
        {"entry hp^++", "+= 1"},
        {"entry hp ^*= 2", "x = x * 2"},
        {"entry { ^-> walk }", "raise an event"},
        {"entry { if a {} elif ^b {} else {} }", "'else if'"},
        {"^-- a remark", "'//'"},
    };
    CHECK_MISTAKES(opening, closing, cases);
}
END_TEST

START_TEST(other_errors_list_what_was_expected)
{
    static const mistake cases[] = {
        {"when a ^walk", "expected '->', '{' or an operator, not 'walk'"},
        {"when a ^->", "expected a name or 'reenter'"},
        {"when a ^->\n    state x { after 1s -> x }", "after '->'"},
        {"when ^-> walk", "expected an expression"},
        {"entry ^play", "expected a name after 'play'"},
        {"entry play run ^3",
         "'ease', 'fade', 'from', 'on', 'pace', 'restart', 'speed', 'sync' or the end of the line"},
        {"^3", "start with after, chance, deep, entry,"},
        {"state x^: { state y }\n    when a -> x.y", "'{'"},
        {"state ^{ state y }\n    when a -> y", "expected a name"},
        {"entry { if hp > ^{ emit hit } else { stop } }", "expected an expression"},
        {"^var ammo: int\n    when ammo > 0 -> walk", "top of the file"},
        {"entry { ^when a -> walk }", "inside a chart"},
        {"entry play run fade 1s ^fade 2s", "twice"},
        {"on go, ^done", "'done'"},
    };
    CHECK_MISTAKES(opening, closing, cases);
}
END_TEST

START_TEST(faulty_declaration_causes_no_unknown_names)
{
    static const mistake cases[] = {
        {"input x ^float", "input speed: float"},
        {"^float x", "input speed: float"},
        {"input x: float^, y: bool", "a statement for each"},
        {"input x: float; timer t ^2s", "when it starts"},
        {"const y ^=\nconst x = 1", "expected an expression after '='"},
        {"const x = ^(1 + 2\nconst y = 3", "never closed"},
        {"^x = 4", "'const'"},
        {"^inptu x: float", "'input'"},
        {"import ^values.chart", "in quotes"},
        {"import ^\"my values.chart", "never closed"},
        {"import ^“values.chart”", "curly"},
        {"const x = 1; clip c ^600 loop", "600ms"},
        {"const x = 1; clip c ^0,5s", "'0.5s'"},
        {"const x = 1; clip c 1s loop ^once", "both"},
        {"const x = 1; clip c 1s { window w 0s ^to 1s }", "'..'"},
        {"const x = 1; enum ^e {}", "one member"},
        {"const x = 1; event ^marker", "'marker'"},
        {"const x = 1; fps ^0", "at least 1"},
        {"const x = 1; fps 30; ^fps 30", "only one"},
        {"const x = 1\n^state a {}\nstate b {}", "inside a chart"},
    };
    CHECK_MISTAKES("", "\nchart hero { state idle { when x > 0 -> idle } }", cases);
}
END_TEST

START_TEST(clips_without_from_is_not_taken_for_a_misspelt_clip)
{
    const char *messages = compile_test_text("clips \"hero.json\"; chart c { state a }").messages;
    ck_assert_msg(strstr(messages, "needs 'from'"), "%s", messages);
}
END_TEST

START_TEST(missing_closer_is_reported_at_its_opener)
{
    static const mistake cases[] = {
        {"chart c ^{\n  state a", "'{'"},
        {"chart c {^{\n  state a\n}", "delete it"},
        {"chart c {\n  state a ^{\n    after 1s -> b\n  state b {\n  }\n}", "before line 4"},
        {"chart c {\n  state a ^{ after 1s -> b\n  state b { after 1s -> a }\n}", "before line 3"},
        {"chart c {\n\tstate a {\n\t\tstate x ^{\n\t}\n\tstate b\n}", "before line 4"},
        {"clip a 1s ^{\n  marker m at 0s\nchart c { entry play a }", "before line 3"},
        {"chart c ^{\nstate a {\nafter 1s -> b\n}\nstate b\n", "end of the file"},
        {"chart c {\n  when ^(true -> a\n  state a\n}", "'('"},
        {"clip run 1s\nchart c { entry play ^\"run }", "'\"'"},
        {"chart c {\n  after 1s -> a ^/* why\n  state a\n}", "'/*'"},
    };
    CHECK_MISTAKES("", "", cases);
}
END_TEST

START_TEST(extra_closer_is_reported_where_it_is)
{
    static const mistake cases[] = {
        {"chart c { state a }^}", "no '{'"},
        {"chart c {\n  state a { state x }^}\n  state b\n}", "delete it"},
        {"chart c {\n  state a {\n  }\n  ^}\n  state b\n}", "delete it"},
        {"chart c {\n  state a\n    state b\n  ^}\n  state b\n}", "end of line 2"},
        {"chart c {\n  state a entry stop; after 1s -> b ^}\n  state b\n}", "add the '{'"},
        {"chart c {\n  state b\n  state a after 1s -> b ^}\n}", "add the '{'"},
    };
    CHECK_MISTAKES("", "", cases);
}
END_TEST

START_TEST(all_errors_come_in_one_run)
{
    const char *text =
        text_of("%s%s%s", opening, "when hp = 1 and a = b -> wlak\nentry { emit; emit hti }\nstate { when }",
                closing);
    const char *report = check_bytes(text, strlen(text));
    ck_assert_msg(problems.count == 7, "%s", report);
}
END_TEST

// Deletes, repeats or replaces a few bytes.
static const char *damaged(const char *text, random_source *chance)
{
    static const char *const scraps[] = {"",  "",   "{",      "}",  "(", ")", "\"", "\n",   ";",
                                         ",", "->", " else ", "/*", "=", "-", ".",  "\xff", "1"};
    for (int edits = 1 + random_below(chance, 4); edits > 0; edits--) {
        int at = random_below(chance, (int)strlen(text));
        size_t removed = strnlen(text + at, (size_t)random_below(chance, 12));
        text = text_of("%.*s%s%s", at, text, RANDOM_ITEM(chance, scraps), text + at + removed);
    }
    return text;
}

START_TEST(damaged_chart_is_reported_within_its_text)
{
    for (const char *const *path = files_matching("charts/*.chart"); *path; path++) {
        const char *whole = contents_of(*path, NULL);
        for (int seed = 0; seed < random_seed_count(30); seed++) {
            random_source chance = random_stream((uint64_t)seed, strlen(whole));
            const char *text = damaged(whole, &chance);
            check_bytes(text, strlen(text));
            for (size_t i = 0; i < problems.count; i++) {
                span place = problems.items[i]->place;
                ck_assert(place.source && place.start <= place.end && place.end <= place.source->length);
            }
        }
    }
}
END_TEST

static void *allocate_while_allowed(void *allowed, size_t size)
{
    return (*(long *)allowed)-- > 0 ? malloc(size) : NULL;
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

START_TEST(any_allocation_may_fail)
{
    static const char *const texts[] = {
        "fps 30 // c\nenum e { a }\nevent x(n: int) buffer 2f\nclip c 1s { window w 0%..-2147483648 }\n"
        "chart c { on x if a < b ? c.d : f(1) -> y { play c on l fade 1s; if a {} else {} } }",
        "import 'x'\nchart c {\n  stat a-b {\n    when (a = .5 ->\n  state { x }\n}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const source *text = source_create(&memory, "test.chart", texts[i], strlen(texts[i]));
        bool has_failed = true;
        for (long limit = 0; has_failed; limit++) {
            long allowed = limit;
            arena scarce = {.allocator = {allocate_while_allowed, release, &allowed}, .unpooled = true};
            diagnostics found = {.memory = &scarce};
            bool is_formatted = syntax_format(&(buffer){.memory = &scarce}, text, &found);
            has_failed = allowed < 0;
            ck_assert(scarce.failed == has_failed && is_formatted == (i == 0 && !has_failed));
            arena_free(&scarce);
        }
    }
}
END_TEST

SUITE("syntax errors", misspelt_token_says_what_to_write, habit_from_elsewhere_says_what_to_write,
      other_errors_list_what_was_expected, faulty_declaration_causes_no_unknown_names,
      clips_without_from_is_not_taken_for_a_misspelt_clip, missing_closer_is_reported_at_its_opener,
      extra_closer_is_reported_where_it_is, all_errors_come_in_one_run,
      damaged_chart_is_reported_within_its_text, any_allocation_may_fail)
