// What each rule finds and why, with examples: the source of `--explain`, SARIF's rules and the manual's
// list.
#include "analysis/settings.h"

#define RULE(name, ...) [CODE_##name - LINT_FIRST_CODE] = {__VA_ARGS__}

static const lint_rule rules[LINT_RULE_COUNT] = {
    RULE(UNREACHABLE_STATE, .summary = "No transition that can fire leads to the state.",
         .explanation = "A state is reached as an initial state, as a target, or on the way to one.\n"
                        "Transitions that the other rules show can never fire do not count. Of states\n"
                        "that lie inside each other only the outermost is reported.\n",
         .bad = "input moving: bool\n"
                "chart hero {\n"
                "  state idle { when moving -> walk }\n"
                "  state walk { when not moving -> idle }\n"
                "  state dance { after 2s -> idle }\n"
                "}\n",
         .mends = {{"chart hero", "event cheer\nchart hero"}, {"-> walk }", "-> walk; on cheer -> dance }"}}),
    RULE(DEAD_TRANSITION, .summary = "A transition's guard is never true in its state.",
         .explanation = "The guard contradicts itself, asks for a state that cannot be active together\n"
                        "with its own, or needs a value that nothing gives a `var` by then. So does an\n"
                        "`on done` in a state that cannot be done, and any line once the chart is done.\n",
         .bad = "input speed: float\n"
                "chart hero {\n"
                "  state walk { when speed > 4 and speed < 2 -> run; after 5s -> run }\n"
                "  state run { after 1s -> walk }\n"
                "}\n",
         .mends = {{"> 4 and speed < 2", "> 2 and speed < 4"}}),
    RULE(SHADOWED_TRANSITION, .summary = "Whenever a transition could fire, another line wins.",
         .explanation = "In one state the first line wins. Between states an outer `when` goes before an\n"
                        "inner one, and an inner `on` before an outer one. Every `when` goes before\n"
                        "events and timers. If two regions would leave the same state, the first does.\n",
         .bad = "input speed: float\n"
                "chart hero {\n"
                "  when speed > 0 -> walk\n"
                "  when speed > 4 -> run\n"
                "  when true -> idle\n"
                "  state run; state walk; state idle\n"
                "}\n",
         .mends = {{"0 -> walk\n  when speed > 4 -> run", "4 -> run\n  when speed > 0 -> walk"}}),
    RULE(TRANSITION_LOOP, .summary = "For some values, `when` lines chase each other without time passing.",
         .explanation = "Inputs hold for a whole tick. If the way out of a state and the way back are\n"
                        "both open, the game gets an error once there have been 1,000 steps. The\n"
                        "warning gives values with which a run on the runtime has looped.\n",
         .bad = "input speed: float\n"
                "chart hero {\n"
                "  state walk { when speed >= 3 -> run }\n"
                "  state run { when speed <= 3 -> walk }\n"
                "}\n",
         .mends = {{">= 3", "> 3"}}),
    RULE(TIMER_NEVER_FIRES, .summary = "A timer's state is always left before the timer is due.",
         .explanation = "Leaving a state cancels its timers. Here a shorter delay, a `when` on `elapsed`\n"
                        "or the end of the clip always comes first. At one instant a clip's end goes\n"
                        "before timers, and those go in the order of their lines.\n",
         .bad = "signal hit\n"
                "clip slash 400ms\n"
                "chart hero {\n"
                "  state attack {\n"
                "    entry play slash\n"
                "    after 450ms { emit hit }\n"
                "    when finished -> rest\n"
                "  }\n"
                "  state rest\n"
                "}\n",
         .mends = {{"450ms", "350ms"}}),
    RULE(NEVER_FINISHES, .summary = "A transition waits for `finished` where no clip can finish.",
         .explanation = "Whatever the layer can be playing in this state loops, or the layer is empty.\n"
                        "A bare `finished` means the nearest `layer` state around it.\n",
         .bad = "clip wave 1s loop\n"
                "chart hero {\n"
                "  state greet { entry play wave; when finished -> rest; after 9s -> rest }\n"
                "  state rest\n"
                "}\n",
         .mends = {{" loop", ""}, {"; after 9s -> rest", ""}}),
    RULE(MARKER_NEVER_FIRES,
         .summary = "A transition waits for a marker or window of a clip that is not playing.",
         .explanation = "`on marker` and `during` listen to every layer, but in this state none of them\n"
                        "can be playing a clip that has the marker or the window. A marker that shares\n"
                        "its position with another is reported only if no state can play it, since the\n"
                        "chart may move on between the two.\n",
         .bad = "signal thud\n"
                "clip walk 1s loop { marker step at 50% }\n"
                "clip run 600ms loop\n"
                "chart hero {\n"
                "  state walking { entry play walk; after 2s -> running }\n"
                "  state running { entry play run; on marker step { emit thud } }\n"
                "}\n",
         .mends = {{"600ms loop", "600ms loop { marker step at 50% }"}}),
    RULE(LAYER_CONFLICT, .summary = "Regions that are active together play on one layer.",
         .explanation = "A layer plays one motion, so whichever region entered a state last takes it from\n"
                        "the other. A `region` has no layer of its own, but a `layer` has.\n",
         .bad = "clip walk, wave 1s loop\n"
                "parallel chart hero {\n"
                "  region legs { entry play walk }\n"
                "  region arms { entry play wave }\n"
                "}\n",
         .mends = {{"region legs", "layer legs"}, {"region arms", "layer arms"}}),
    RULE(BUFFER_SHARED, .summary = "Two regions take one buffered event.",
         .explanation =
             "An event is held only while nothing takes it. A region that is ready at once\n"
             "uses it up, and the region that needed the buffer never sees it. Guards make no difference.\n",
         .bad = "event jump buffer 100ms\n"
                "signal grunt\n"
                "parallel chart hero {\n"
                "  region legs {\n"
                "    state ground { on jump -> air }\n"
                "    state air { after 1s -> ground }\n"
                "  }\n"
                "  region voice { on jump { emit grunt } }\n"
                "}\n",
         .mends = {{"100ms", "100ms, jumped"},
                   {"-> air", "-> air { raise jumped }"},
                   {"jump { emit", "jumped { emit"}}),
    RULE(STALE_HISTORY, .summary = "A history is targeted from inside a parent that is never left.",
         .explanation = "A history is recorded when its parent is exited. If that never happens it has\n"
                        "nothing to return to, and always leads to its default.\n",
         .bad = "event stun, alarm\n"
                "chart guard {\n"
                "  state alive {\n"
                "    history resume\n"
                "    on stun -> stunned\n"
                "    state patrol { on alarm -> combat }\n"
                "    state combat\n"
                "    state stunned { after 2s -> resume }\n"
                "  }\n"
                "}\n",
         .mends = {{"    state stunned { after 2s -> resume }\n  }",
                    "  }\n  state stunned { after 2s -> alive.resume }"}}),
    RULE(BLEND_NODES, .summary = "A blend has a node that can never be chosen.",
         .explanation = "Either an earlier node lies at the same place, or the blend's value cannot come\n"
                        "near enough: it is a bool, an int, an enum or a facing, or its range is limited.\n",
         .bad = "input speed: float\n"
                "clip walk, run 1s loop\n"
                "blend move by speed { walk at 1, run at 1 }\n"
                "chart hero { entry play move }\n",
         .mends = {{"run at 1", "run at 4"}}),
    RULE(BLEND_GAP, .summary = "A blend by an enum has no node for one of its members.",
         .explanation = "The nearest node is chosen, so that member gets the clip of its neighbour in the\n"
                        "enum, and another one when the enum is reordered. A member that the value can\n"
                        "never be needs no node.\n",
         .bad = "enum weapon { sword, axe, bow }\n"
                "input held: weapon\n"
                "clip run_any, run_bow 1s loop\n"
                "blend run by held { run_any at sword, run_bow at bow }\n"
                "chart hero { entry play run }\n",
         .mends = {{"{ run_any at sword, run_bow at bow }", "else run_any"}}),
    RULE(MISSING_MARK, .summary = "A line waits for a marker or a window that one clip of its blend lacks.",
         .explanation = "It works with most of the clips, so the fault shows only with one weapon or in\n"
                        "one direction. The blend is played on the way into the line's state or one\n"
                        "around it or, for a line with a target, in a state inside. The rule passes over\n"
                        "a `free` clip, a guard that can be true without the window, and a guard that\n"
                        "reads the blend's value. If the blend has `lock` or its value is a var, the rule\n"
                        "trusts the guards of the lines that lead straight to the `play`, unless they\n"
                        "assign that value. For a line without a target, it also passes over an idle: any\n"
                        "loop in a blend by two floats, or the one nearest to 0 in a blend by one.\n",
         .bad = "enum weapon { sword, axe }\n"
                "input held: weapon\n"
                "event attack\n"
                "clip cut_sword 1s { window combo 50%..100% }\n"
                "clip cut_axe 1s { window cmobo 50%..100% }\n"
                "blend cut by held lock\n"
                "chart hero {\n"
                "  state cutting { entry play cut; on attack if during(combo) -> cutting }\n"
                "}\n",
         .mends = {{"cmobo", "combo"}}),
    RULE(MARKER_CROSSTALK,
         .summary = "A line hears a marker or a window of its own layer, and another layer's too.",
         .explanation = "A plain name counts on every layer. Here the line's own layer plays a clip that\n"
                        "has it, and so can another layer. Guards between regions are not followed.\n",
         .bad = "signal damage\n"
                "clip slash 1s loop { marker hit at 80% }\n"
                "clip kick 1s loop { marker hit at 20% }\n"
                "parallel chart hero {\n"
                "  layer arms { entry play slash; on marker hit { emit damage } }\n"
                "  layer legs { entry play kick }\n"
                "}\n",
         .mends = {{"on marker hit", "on marker arms.hit"}}),
    RULE(RESTARTS_PARALLEL, .summary = "A line that stays within its region restarts the other regions.",
         .explanation = "A region cannot be left by itself. So a line that targets its own region, or a\n"
                        "line of the region that has `reenter`, exits and enters the whole parallel.\n",
         .bad = "event press\n"
                "signal began\n"
                "parallel chart hero {\n"
                "  region memory {\n"
                "    on press -> reenter holding\n"
                "    state empty\n"
                "    state holding { after 400ms -> empty }\n"
                "  }\n"
                "  region body { entry emit began }\n"
                "}\n",
         .mends = {{"reenter ", ""}}),
    RULE(TINY_DELAY, .summary = "A cycle of constant waits lasts less than a millisecond.",
         .explanation = "That is most often a wrong unit. The instance wakes for each round, and more\n"
                        "than 1,000 instants in a millisecond are a loop. The waits are `after` lines,\n"
                        "and `when` lines on `elapsed` or on the end of a named timer that their state\n"
                        "starts or, without a target, their own block. An `every` with a constant period\n"
                        "that short is reported too, since it runs at 1 ms instead.\n",
         .bad = "signal blink\n"
                "chart lamp {\n"
                "  state lit { after 0.5ms -> lit { emit blink } }\n"
                "}\n",
         .mends = {{"0.5ms", "0.5s"}}),
    RULE(UNUSED, .summary = "Nothing uses a value, timer, event, signal, template or motion.",
         .explanation = "Only what the main file declares is reported, so a shared file or an art file\n"
                        "may offer more than one chart needs.\n",
         .bad = "input moving, armed: bool\n"
                "chart hero {\n"
                "  state idle { when moving -> walk }\n"
                "  state walk { when not moving -> idle }\n"
                "}\n",
         .mends = {{", armed", ""}}),
};

const lint_rule *lint_rule_of(diagnostic_code code)
{
    size_t index = (size_t)code - LINT_FIRST_CODE;
    return index < LINT_RULE_COUNT ? &rules[index] : NULL;
}

size_t lint_setting_of(diagnostic_code code)
{
    if (code == CODE_UNDONE_EVENT)
        return LINT_RULE_COUNT;
    if (code == CODE_ART_FILE)
        return LINT_RULE_COUNT + 1;
    return lint_rule_of(code) ? (size_t)code - LINT_FIRST_CODE : LINT_SETTING_COUNT;
}

bool lint_find_rule(const char *name, diagnostic_code *code, suggestion *nearest)
{
    if (diagnostic_code_find(name, code) && lint_rule_of(*code))
        return true;
    nearest->wrong = name;
    for (int i = 0; i < LINT_RULE_COUNT; i++)
        suggestion_offer(nearest, diagnostic_code_text((diagnostic_code)(LINT_FIRST_CODE + i)));
    return false;
}

bool lint_resolve_rule(const char *name, span place, severity level, diagnostic_code *code,
                       diagnostics *problems)
{
    suggestion nearest = {.spent = &problems->suggestion_cost};
    if ((diagnostic_code_find(name, code) && lint_setting_of(*code) < LINT_SETTING_COUNT) ||
        lint_find_rule(name, code, &nearest))
        return true;
    diagnostic *item = (level == SEVERITY_ERROR ? diagnostics_error : diagnostics_warning)(
        problems, CODE_UNKNOWN_RULE, place, "no lint rule is named '%s'", name);
    diagnostic_help(problems, item, "`stance lint --explain all` lists the rules");
    diagnostic_suggest(problems, item, nearest.best);
    diagnostic_fix(problems, item, place, nearest.best); // without the quotes that a chart's name would need
    return false;
}

void lint_add_good_example(buffer *out, const lint_rule *rule)
{
    const char *rest = rule->bad;
    for (size_t i = 0; i < COUNT_OF(rule->mends) && rule->mends[i].wrong; i++) {
        const char *wrong = strstr(rest, rule->mends[i].wrong);
        buffer_format(out, "%.*s%s", (int)(wrong - rest), rest, rule->mends[i].right);
        rest = wrong + strlen(rule->mends[i].wrong);
    }
    buffer_add(out, rest);
}

void lint_explain(buffer *out, diagnostic_code code)
{
    const lint_rule *rule = lint_rule_of(code);
    buffer_format(out, "### %s\n\n%s\n\n%s\nBad:\n\n```chart\n%s```\n\nGood:\n\n```chart\n",
                  diagnostic_code_text(code), rule->summary, rule->explanation, rule->bad);
    lint_add_good_example(out, rule);
    buffer_add(out, "```\n");
}
