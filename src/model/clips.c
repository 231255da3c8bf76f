// Gathers what art files and `clip` statements say of each clip, and declares the clips and the names in
// them.
#include "model/checker.h"

#include "base/pattern.h"
#include "table/arithmetic.h"

#include <string.h>

// Each pattern is tried on each clip. This bounds the steps of all the tries together.
enum { MATCHING_LIMIT = 200 * 1000 * 1000 };

static clip_draft *find_draft(const checker *check, const char *name)
{
    uint32_t index = name_map_find(&check->draft_names, 0, name);
    return index == NAME_MISSING ? NULL : &check->drafts.items[index];
}

static clip_draft *add_draft(checker *check, model_symbol symbol)
{
    size_t index = check->drafts.count;
    if (!checker_has_room(check, index, "clips", symbol.span))
        return NULL;
    clip_draft draft = {.symbol = checker_declare(check, symbol)};
    if (check->memory->failed || !ARRAY_APPEND(check->memory, &check->drafts, draft))
        return NULL;
    name_map_set(check->memory, &check->draft_names, 0, symbol.name, (uint32_t)index);
    return &check->drafts.items[index];
}

static void import_clip(checker *check, const art_clip *art, const syntax_declaration *written)
{
    span place = written->names->span;
    clip_draft *draft = find_draft(check, art->name);
    if (!draft) {
        draft = add_draft(check, (model_symbol){art->name, SYMBOL_MOTION, MODEL_NONE, .span = place,
                                                .whole_span = written->span, .is_imported = true});
    }
    if (!draft || checker_stopped(check))
        return;
    if (draft->art) {
        if (!draft->rival && !art_clips_equal(draft->art, art))
            draft->rival = art;
        return;
    }
    draft->art = art;
    draft->loops = art->loops;
    draft->pingpong = art->pingpong;
    for (size_t i = 0; i < art->curves.count; i++)
        checker_declare_name(check, SYMBOL_CURVE, art->curves.items[i].name, place, true);
    for (size_t i = 0; i < art->travels.count; i++)
        checker_declare_name(check, SYMBOL_TRAVEL, art->travels.items[i].name, place, true);
    for (size_t i = 0; i < art->markers.count; i++)
        checker_declare_name(check, SYMBOL_MARKER, art->markers.items[i].name, place, true);
    for (size_t i = 0; i < art->windows.count; i++)
        checker_declare_name(check, SYMBOL_WINDOW, art->windows.items[i].name, place, true);
}

static bool is_pattern(const syntax_name *name)
{
    return syntax_is_quoted(name) && strchr(name->text, '*');
}

static void declare_written(checker *check, const syntax_declaration *written)
{
    for (const syntax_name *name = written->names; name && !checker_stopped(check); name = name->next) {
        const clip_draft *known = find_draft(check, name->text);
        if (known)
            checker_refer(check, &check->chart->symbols.items[known->symbol], name->span, MODEL_DECLARES);
        else if (!is_pattern(name))
            add_draft(check, (model_symbol){name->text, SYMBOL_MOTION, MODEL_NONE, .span = name->span,
                                            .whole_span = written->span});
    }
    for (const syntax_mark *mark = written->marks; mark; mark = mark->next)
        checker_declare_name(check, symbol_kind_of_mark(mark), mark->name->text, mark->name->span, false);
    check_track_names(check, written->marks);
}

static void set_looping(clip_draft *draft, syntax_option_kind kind)
{
    draft->loops = kind != OPTION_ONCE;
    draft->pingpong = kind == OPTION_PINGPONG;
}

static void apply_statement(checker *check, const syntax_declaration *written, clip_draft *draft)
{
    if (draft->last_applied == written || !checker_spend(check, 1, written->span))
        return;
    draft->last_applied = written;
    for (const syntax_option *option = written->options; option; option = option->next) {
        if (option->kind == OPTION_LENGTH)
            draft->length = option->value;
        else if (option->kind == OPTION_FRAMES)
            draft->frames = option->value;
        else if (option->kind == OPTION_STRIDE)
            draft->stride = option->value;
        else
            set_looping(draft, option->kind);
    }
    for (const syntax_mark *mark = written->marks; mark && checker_spend(check, 1, mark->span);
         mark = mark->next)
        ARRAY_APPEND(check->memory, &draft->marks, mark);
}

static void apply_pattern(checker *check, const syntax_declaration *written, const syntax_name *pattern)
{
    bool has_matched = false;
    for (size_t i = 0; i < check->drafts.count && check->matching_work <= MATCHING_LIMIT; i++) {
        clip_draft *draft = &check->drafts.items[i];
        if (pattern_matches(pattern->text, check->chart->symbols.items[draft->symbol].name,
                            &check->matching_work, MATCHING_LIMIT)) {
            apply_statement(check, written, draft);
            has_matched = true;
        }
    }
    if (check->matching_work > MATCHING_LIMIT) {
        checker_error(check, CODE_LIMIT, pattern->span,
                      "too many patterns for so many clips: the limit is %d steps of matching",
                      MATCHING_LIMIT);
        check->is_halted = true;
    } else if (!has_matched && !checker_may_have_lost(check, SYMBOL_MOTION, pattern->text)) {
        diagnostic *error =
            checker_error(check, CODE_UNKNOWN_MOTION, pattern->span, "no clip matches \"%s\"", pattern->text);
        diagnostic_help(check->problems, error, "`*` stands for any text, and case matters");
    }
}

static void apply_to_each(checker *check, const syntax_declaration *written)
{
    for (const syntax_name *name = written->names; name && !checker_stopped(check); name = name->next) {
        if (is_pattern(name))
            apply_pattern(check, written, name);
        else
            apply_statement(check, written, find_draft(check, name->text));
    }
}

static void report_no_length(checker *check, const model_symbol *symbol)
{
    if (checker_may_have_lost(check, SYMBOL_MOTION, symbol->name))
        return;
    diagnostic *error =
        checker_error(check, CODE_BAD_CLIP, symbol->span, "the clip '%s' has no length", symbol->name);
    diagnostic_help(check->problems, error, "write one after its name, as in `500ms` or `12f`");
    // It may be meant to add to an imported clip.
    suggestion search = {.wrong = symbol->name, .spent = &check->problems->suggestion_cost};
    for (size_t i = 0; error && i < check->drafts.count && check->drafts.items[i].art; i++) {
        if (!suggestion_offer(&search, check->drafts.items[i].art->name))
            break;
    }
    diagnostic_suggest_best(check->problems, error, &search);
}

// Returns 0 if the clip cannot be played.
static int64_t length_of(checker *check, const clip_draft *draft)
{
    const model_symbol *symbol = &check->chart->symbols.items[draft->symbol];
    if (!draft->length && !draft->art)
        report_no_length(check, symbol);
    if (!draft->length)
        return draft->art && !draft->rival ? draft->art->length : 0;
    if (draft->length->kind != EXPRESSION_DURATION)
        return 0;
    if (draft->length->flicks <= 0)
        checker_error(check, CODE_BAD_CLIP, draft->length->span, "the length of '%s' must be above 0",
                      symbol->name);
    if (draft->length->flicks <= TABLE_TIME_LIMIT)
        return draft->length->flicks;
    checker_error(check, CODE_LIMIT, draft->length->span, "'%s' is too long: the limit is about 51 years",
                  symbol->name);
    return 0;
}

void report_unplayable(checker *check, const char *name, span place)
{
    const clip_draft *draft = find_draft(check, name);
    if (!draft || !draft->art || draft->length)
        return;
    diagnostic *error =
        checker_error(check, CODE_BAD_CLIP, place, "the imported clip '%s' %s", name,
                      draft->rival ? "is given more than once, with differences" : "has a length of 0");
    buffer quoted = {.memory = check->memory};
    if (error)
        buffer_add_name(&quoted, name);
    diagnostic_help(check->problems, error, "give it a length, as in `clip %s 500ms`", buffer_text(&quoted));
    diagnostic_relate(check->problems, error, draft->art->place, "it is here");
    if (draft->rival)
        diagnostic_relate(check->problems, error, draft->rival->place, "and here");
}

void declare_clips(checker *check)
{
    model *chart = check->building;
    const statement *statements = check->statements.items;
    for (size_t i = 0; i < check->statements.count; i++) {
        for (size_t j = 0; statements[i].art && j < statements[i].art->count; j++)
            import_clip(check, &statements[i].art->items[j], statements[i].written);
    }
    for (size_t i = 0; i < check->statements.count; i++) {
        if (statements[i].written->kind == DECLARATION_CLIP)
            declare_written(check, statements[i].written);
    }
    for (size_t i = 0; i < check->statements.count; i++) {
        if (statements[i].written->kind == DECLARATION_CLIP)
            apply_to_each(check, statements[i].written);
    }
    for (size_t i = 0; i < check->drafts.count && !checker_stopped(check); i++) {
        const clip_draft *draft = &check->drafts.items[i];
        model_symbol *symbol = &chart->symbols.items[draft->symbol];
        model_motion motion = {symbol->name, symbol->span, .is_imported = symbol->is_imported,
                               .clip = {length_of(check, draft), .loops = draft->loops,
                                        .pingpong = draft->pingpong, .art = draft->art}};
        motion.number = (uint32_t)chart->motions.count;
        if (motion.clip.length > 0 && ARRAY_APPEND(check->memory, &chart->motions, motion)) {
            symbol->id = motion.number;
            ARRAY_APPEND(check->memory, &chart->numbered_motions, symbol->id);
        }
    }
}
