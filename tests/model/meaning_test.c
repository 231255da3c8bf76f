// What the checked model makes of sound charts: values, scopes, states, clips, imports and references.
#include "base/number.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"
#include "syntax/parse.h"

static const char *text_of_constant(const model *chart, const model_expression *constant)
{
    ck_assert_int_eq(constant->operation, MODEL_CONSTANT);
    buffer out = {.memory = test_arena()};
    buffer_format(&out, "%s ", model_type_name(chart, constant->type));
    model_add_scalar(&out, chart, constant->type, constant->constant);
    return buffer_text(&out);
}

static const char *text_of_paths(const model *chart, model_ids states)
{
    buffer out = {.memory = test_arena()};
    for (size_t i = 0; i < states.count; i++) {
        buffer_add(&out, i ? " " : "");
        model_add_path(&out, chart, states.items[i]);
    }
    return buffer_text(&out);
}

static const char *targets_of(const model *chart, size_t transition)
{
    return text_of_paths(chart, chart->transitions.items[transition].targets);
}

static model_id id_of(const model *chart, model_symbol_kind kind, const char *name)
{
    const model_symbol *symbol = model_find(chart, kind, name);
    ck_assert_msg(symbol, "nothing is named %s", name);
    return symbol->id;
}

static const char *initial_of(const model *chart, const char *name)
{
    return text_of_paths(chart, chart->states.items[id_of(chart, SYMBOL_STATE, name)].initial);
}

static const model_clip *clip_of(const model *chart, const char *name)
{
    return &chart->motions.items[id_of(chart, SYMBOL_MOTION, name)].clip;
}

START_TEST(constants_fold_by_the_rules_of_the_language)
{
    static const char *const cases[][2] = {
        {"7 / 2", "int 3"},
        {"-7 / 2", "int -3"},
        {"7 / 2 * 1.5", "float 4.5"},
        {"1.5 * 7 / 2", "float 5.25"},
        {"1 / 0", "int 0"},
        {"1e38 * 10", "float 0"},
        {"2147483647 + 1 - 1", "int 2147483646"},
        {"mod(-1, 3)", "int 2"},
        {"mod(1s, -300ms)", "duration -200ms"},
        {"clamp(5, 3, 1)", "int 1"},
        {"clamp(5, 1, 2.5)", "float 2.5"},
        {"length(3, 4)", "float 5"},
        {"int(-1.9)", "int -1"},
        {"int(true) + int(bow)", "int 2"},
        {"float(3) / 2", "float 1.5"},
        {"abs(-2s)", "duration 2000ms"},
        {"2 * 3 * 10ms * 0.5", "duration 30ms"},
        {"700ms / 0.7 == 1s", "bool true"},
        {"1s / 250ms / 8", "float 0.5"},
        // Just past the middle between two floats, where the quotient of two doubles is that middle.
        {"(16777217 * 2s + 1s / 705600000) / 2s == 16777218.0", "bool true"},
        {"3s / 2s * 1s / 3", "duration 500ms"},
        {"40%", "float 0.4"},
        {"30f", "duration 500ms"},
        {"false ? 1 : 2.5", "float 2.5"},
        {"1 < 2 ? bow : weapon.sword", "weapon bow"},
        {"not false and (1 == 1.0 or false)", "bool true"},
        {"-0.0", "float 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const model *chart =
            model_of(text_of("enum weapon { sword, bow }\nconst k = %s\nchart c { }", cases[i][0]));
        ck_assert_str_eq(text_of_constant(chart, chart->definitions.items[0].expression), cases[i][1]);
    }
}
END_TEST

START_TEST(a_parameter_hides_a_value_which_hides_a_member_which_hides_a_query)
{
    const model *chart = model_of("enum e { finished, x, y }\ninput x, y: bool\nvar v: e\nevent go(y: bool)\n"
                                  "chart c { on go if y { }; on go if x { }; on go if v == finished { } }");
    ck_assert_int_eq(chart->transitions.items[0].guard->operation, MODEL_PARAMETER);
    ck_assert_int_eq(chart->transitions.items[1].guard->operation, MODEL_VALUE);
    ck_assert_str_eq(text_of_constant(chart, model_operand_of(chart->transitions.items[2].guard, 1)),
                     "e finished");
}
END_TEST

START_TEST(a_member_of_two_enums_is_picked_by_the_wanted_type)
{
    const model *chart =
        model_of("enum a { x, y }\nenum b { y, x }\nvar p: a = y\nvar q: b = y\nsignal s(v: b)\n"
                 "template t(m) { entry p = m; entry emit s(m) }\nchart c { use t(x) }");
    const model_action *actions = chart->states.items[MODEL_ROOT].entry.items;
    ck_assert_int_eq(chart->values.items[0].initial.integer, 1);
    ck_assert_int_eq(chart->values.items[1].initial.integer, 0);
    ck_assert_str_eq(text_of_constant(chart, actions[0].value), "a x");
    ck_assert_str_eq(text_of_constant(chart, actions[1].arguments[0]), "b x");
}
END_TEST

START_TEST(a_path_is_looked_up_inside_out_and_then_anywhere)
{
    const model *chart =
        model_of("chart c { state x; state a { state x { state x; after 1s -> x }\n after 1s -> x\n"
                 "state b { after 1s -> x; after 1s -> deep; after 1s -> c.x; after 1s -> c } }\n"
                 "state far { state deep } }");
    static const char *const expected[] = {"a.x.x", "a.x", "a.x", "far.deep", "x", "c"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_str_eq(targets_of(chart, i), expected[i]);
}
END_TEST

START_TEST(an_argument_is_looked_up_at_its_use)
{
    const model *chart =
        model_of("input n: bool\nevent go(n: bool)\n"
                 "template inner(g, to) { layer l { state x; on go if g -> to; on go if n -> x } }\n"
                 "template outer(g, to) { state wrap { state x; use inner(g, to) } }\n"
                 "chart c { state x; state a { use outer(n and elapsed > 1s and finished, x) } }");
    const model_expression *guard = chart->transitions.items[0].guard;
    ck_assert_int_eq(model_operand_of(guard, 0)->operation, MODEL_VALUE);
    ck_assert_uint_eq(model_operand_of(model_operand_of(guard, 1), 0)->id, id_of(chart, SYMBOL_STATE, "a"));
    ck_assert_uint_eq(model_operand_of(guard, 2)->id, MODEL_BASE_LAYER);
    ck_assert_str_eq(targets_of(chart, 0), "x");
    ck_assert_str_eq(targets_of(chart, 1), "a.wrap.l.x");
}
END_TEST

START_TEST(an_argument_can_name_a_state_that_its_template_declares)
{
    const model *chart =
        model_of("template t(s) { state box { state s { state leaf }; after 1s -> s.leaf } }\n"
                 "chart c { state a { use t(x) }; state b { use t(x) } }");
    ck_assert_str_eq(targets_of(chart, 0), "a.box.x.leaf");
    ck_assert_str_eq(targets_of(chart, 1), "b.box.x.leaf");
}
END_TEST

START_TEST(a_let_is_read_as_if_at_the_top_of_the_file)
{
    const model *chart = model_of("let late = 1s < elapsed and finished and in(x)\n"
                                  "chart c { state x; layer l { state x; when late -> x } }");
    const model_expression *guard = chart->transitions.items[0].guard;
    ck_assert_int_eq(model_operand_of(guard, 0)->operation, MODEL_GREATER);
    ck_assert_uint_eq(model_operand_of(model_operand_of(guard, 0), 0)->id, MODEL_ROOT);
    ck_assert_uint_eq(model_operand_of(guard, 1)->id, MODEL_BASE_LAYER);
    ck_assert_uint_eq(model_operand_of(guard, 2)->id, model_find_child(chart, MODEL_ROOT, "x"));
}
END_TEST

START_TEST(a_history_defaults_to_what_its_parent_would_enter)
{
    const model *chart = model_of("chart c {\n state a { history h1; initial y; state x; state y }\n"
                                  "state b { initial h2; history h2; state x; state y }\n"
                                  "state d { initial h4; history h3; history h4 -> y; state x; state y }\n"
                                  "parallel p { history h5; region l; region r } }");
    ck_assert_str_eq(initial_of(chart, "c"), "a");
    ck_assert_str_eq(initial_of(chart, "h1"), "a.y");
    ck_assert_str_eq(initial_of(chart, "h2"), "b.x");
    ck_assert_str_eq(initial_of(chart, "h3"), "d.y");
    ck_assert_str_eq(initial_of(chart, "h5"), "p.l p.r");
}
END_TEST

START_TEST(clip_statements_apply_in_order_and_positions_go_by_the_last_length)
{
    const model *chart =
        model_of("clip \"r*n\" loop { marker m at 50% }\nclip run 1s frames 4 { marker n at frame 1 }\n"
                 "clip run 2s\nclip ruin 1s once\nclip runs 1s\nchart c { }");
    const model_clip *run = clip_of(chart, "run");
    ck_assert(run->loops && !clip_of(chart, "ruin")->loops);
    ck_assert_int_eq(run->markers.items[0].start, FLICKS_PER_SECOND);
    ck_assert_int_eq(run->markers.items[1].start, FLICKS_PER_SECOND / 2);
    ck_assert_uint_eq(clip_of(chart, "ruin")->markers.count, 1);
    ck_assert_uint_eq(clip_of(chart, "runs")->markers.count, 0);
}
END_TEST

START_TEST(blends_of_one_statement_each_have_their_own_nodes)
{
    const model *chart =
        model_of("enum arm { axe, bow }; input held: arm; clip cut_axe, cut_bow, jab_axe, any 1s\n"
                 "blend cut, jab by held lock else any\nchart c { }");
    static const char *const cases[][3] = {{"cut", "cut_axe", "cut_bow"}, {"jab", "jab_axe", "any"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const model_blend *blend = &chart->motions.items[id_of(chart, SYMBOL_MOTION, cases[i][0])].blend;
        ck_assert(blend->locks && blend->nodes.count == 2);
        for (size_t k = 0; k < 2; k++)
            ck_assert_uint_eq(blend->nodes.items[k].motion, id_of(chart, SYMBOL_MOTION, cases[i][k + 1]));
    }
}
END_TEST

START_TEST(a_new_length_stretches_imported_frames_with_their_markers)
{
    const char *art =
        scratch_write("art.yaml", "clips:\n  drawn: {frames: [100ms, 300ms], markers: {m: frame 1}}\n"
                                  "  rigged: {length: 400ms, markers: {m: 100ms}}\n");
    const model *chart = model_of(text_of("clip drawn, rigged 800ms\nclips from \"%s\"\nchart c { }", art));
    ck_assert_int_eq(clip_of(chart, "drawn")->frames[1].start, 200 * FLICKS_PER_MILLISECOND);
    ck_assert_int_eq(clip_of(chart, "drawn")->markers.items[0].start, 200 * FLICKS_PER_MILLISECOND);
    ck_assert_int_eq(clip_of(chart, "rigged")->markers.items[0].start, 100 * FLICKS_PER_MILLISECOND);
}
END_TEST

START_TEST(a_file_is_imported_once_however_it_is_spelt_and_keeps_its_own_fps)
{
    scratch_write("lib/common.chart", "fps 10\nconst slow = 1f\nimport \"../game/main.chart\"");
    scratch_write("lib/a b.chart", "import \"./common.chart\"");
    assert_status(run_shell("ln -s lib alias"), 0);
    compiled made = compile_test_file(
        scratch_write("game/main.chart", "import \"..\\lib\\a b.chart\"\n"
                                         "import \"../lib/common.chart\"\nimport "
                                         "\"../alias/common.chart\"\nconst both = slow + 6f\nchart c { }"));
    ck_assert_str_eq(made.messages, "");
    const model *chart = made.result.model;
    ck_assert_uint_eq(chart->files.count, 3);
    ck_assert_str_eq(chart->files.items[2].relative_path, "../lib/common.chart");
    ck_assert_str_eq(text_of_constant(chart, chart->definitions.items[1].expression), "duration 200ms");
}
END_TEST

START_TEST(references_lead_to_declarations_even_beside_errors)
{
    const char *text = "input used, spare: bool\nchart c { state a { when used and oops -> a.b; state b } }";
    compilation result;
    compile_bytes(test_arena(), "test.chart", text, strlen(text), &(compile_options){.goal = COMPILE_MODEL},
                  &(diagnostics){.memory = test_arena()}, &result);
    const model *chart = result.model;
    ck_assert(chart->has_errors);
    ck_assert(model_find(chart, SYMBOL_VALUE, "used")->is_used &&
              !model_find(chart, SYMBOL_VALUE, "spare")->is_used);
    const model_reference *reference =
        model_reference_at(chart, result.source, (uint32_t)(strstr(text, "b;") - text));
    ck_assert_int_eq(reference->role, MODEL_MENTIONS);
    ck_assert_uint_eq(chart->symbols.items[reference->symbol].span.start,
                      (size_t)(strstr(text, "b }") - text));
    ck_assert_ptr_null(model_reference_at(chart, result.source, (uint32_t)(strstr(text, "oops") - text)));
}
END_TEST

static const model_expression *check_extra(const model *chart, const char *text, model_type_kind kind,
                                           model_rules rules)
{
    diagnostics problems = {.memory = test_arena()};
    token_list *tokens =
        syntax_tokenize(test_arena(), source_create(test_arena(), "extra", text, strlen(text)), &problems);
    const syntax_expression *written =
        syntax_parse_expression(test_arena(), tokens, 0, tokens->count - 1, chart->fps, &problems);
    const model_expression *result =
        model_check_expression(test_arena(), chart, written, (model_type){kind, 0}, rules, &problems);
    ck_assert_uint_eq(problems.error_count, !result);
    return result;
}

START_TEST(an_extra_expression_sees_a_tables_names_but_no_const_or_let)
{
    compilation result = compile_test_file("tests/model/everything.chart").result;
    const model *models[] = {result.model, model_from_table(test_arena(), result.table)};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const model *chart = models[i];
        const model_expression *state = check_extra(chart, "in(legs.walking)", MODEL_BOOL, MODEL_RULES_GUARD);
        ck_assert_uint_eq(chart->states.items[state->id].number, 4);
        const model_expression *motion = check_extra(chart, "playing(move)", MODEL_BOOL, MODEL_RULES_GUARD);
        ck_assert_uint_eq(chart->motions.items[motion->id].number, chart->motions.count - 1);
        ck_assert_str_eq(text_of_constant(chart, check_extra(chart, "bow", MODEL_ENUM, MODEL_RULES_CONSTANT)),
                         "weapon bow");
        ck_assert_str_eq(text_of_constant(chart, check_extra(chart, "2", MODEL_FLOAT, MODEL_RULES_CONSTANT)),
                         "float 2");
        ck_assert(
            check_extra(chart, "elapsed == 1s or progress(arms) > 0", MODEL_BOOL, MODEL_RULES_OBSERVER));
        ck_assert(!check_extra(chart, "elapsed == 1s", MODEL_BOOL, MODEL_RULES_GUARD));
        ck_assert(!check_extra(chart, "in(recent)", MODEL_BOOL, MODEL_RULES_GUARD));
        ck_assert(!check_extra(chart, "hp", MODEL_INT, MODEL_RULES_CONSTANT));
    }
    ck_assert(check_extra(models[0], "fast and hp < most", MODEL_BOOL, MODEL_RULES_GUARD));
    ck_assert(!check_extra(models[1], "most", MODEL_INT, MODEL_RULES_GUARD));
}
END_TEST

SUITE("meaning", constants_fold_by_the_rules_of_the_language,
      a_parameter_hides_a_value_which_hides_a_member_which_hides_a_query,
      a_member_of_two_enums_is_picked_by_the_wanted_type, a_path_is_looked_up_inside_out_and_then_anywhere,
      an_argument_is_looked_up_at_its_use, an_argument_can_name_a_state_that_its_template_declares,
      a_let_is_read_as_if_at_the_top_of_the_file, a_history_defaults_to_what_its_parent_would_enter,
      clip_statements_apply_in_order_and_positions_go_by_the_last_length,
      blends_of_one_statement_each_have_their_own_nodes,
      a_new_length_stretches_imported_frames_with_their_markers,
      a_file_is_imported_once_however_it_is_spelt_and_keeps_its_own_fps,
      references_lead_to_declarations_even_beside_errors,
      an_extra_expression_sees_a_tables_names_but_no_const_or_let)
