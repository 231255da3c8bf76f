// Fails each call of malloc in turn, so also those of libyaml, Jansson and the C library.
#include <stance/compiler.h>

#include "clips/clips.h"
#include "lint/lint.h"
#include "lsp/lsp.h"
#include "robust/failing_malloc.h"
#include "support/aseprite_file.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

// Runs something with allocations failing as planned, and describes the outcome. Returns false if it noticed
// that memory ran out.
typedef bool attempt(const void *subject, buffer *outcome);

// Each failure must be noticed, unless the outcome is as without it, and must leave nothing allocated.
static void fail_each_allocation(attempt *run, const void *subject, const char *label)
{
    arena memory = {0};
    buffer clean = {.memory = &memory}, outcome = clean;
    malloc_plan(0, false);
    ck_assert_msg(run(subject, &clean), "%s: %s", label, buffer_text(&clean));
    size_t calls = malloc_calls();
    ck_assert_uint_gt(calls, 3);
    // With room for any outcome, describing it allocates nothing.
    buffer_add_repeated(&outcome, ' ', 2 * clean.length + 4096);
    for (size_t i = 2; i < 2 * (calls + 1); i++) {
        buffer_truncate(&outcome, 0);
        long blocks = malloc_live_blocks();
        malloc_plan(i / 2, i % 2);
        bool seems_whole = run(subject, &outcome);
        if (malloc_live_blocks() != blocks)
            ck_abort_msg("%.200s: failing call %zu leaked", label, i / 2);
        if (seems_whole && strcmp(buffer_text(&outcome), buffer_text(&clean)) != 0)
            ck_abort_msg("%.200s: failing call %zu gave\n%.2000s", label, i / 2, buffer_text(&outcome));
    }
    arena_free(&memory);
}

static bool read_request(const void *request, buffer *outcome)
{
    arena memory = {.unpooled = true};
    diagnostics faults = {.memory = &memory};
    art_clips clips;
    malloc_begin();
    art_read(&memory, request, &faults, &clips);
    malloc_end();
    bool seems_whole = !memory.failed;
    for (size_t i = 0; i < clips.count; i++)
        buffer_format(outcome, "%s %lld %d %zu %zu %zu\n", clips.items[i].name,
                      (long long)clips.items[i].length, clips.items[i].loops, clips.items[i].frames.count,
                      clips.items[i].markers.count, clips.items[i].windows.count);
    if (seems_whole)
        diagnostics_render_text(outcome, &faults, false);
    arena_free(&memory);
    return seems_whole;
}

static bool read_art(const void *text, buffer *outcome)
{
    return read_request(&(art_request){"art", text, .size = strlen(text)}, outcome);
}

START_TEST(art_file_is_read_whole_or_not_at_all)
{
    static const char all_of_yaml[] =
        "%YAML 1.1\n%TAG !t! tag:a,b:\n--- !t!map\n\"clips\":\n  ? 'a'\n  : &n {length: !!str 1s}\n  b: *n\n"
        "  c:\n    length: >-\n      1s\n    frames:\n    - 1s\n  \"a name that is \\u00e9 long\n   and "
        "folded\": *n\n...\n";
    static const char sprites[] =
        "{\"frames\": {\"a (x) 0.ase\": {\"duration\": 1}, \"b 0.ase\": {\"duration\": 2}, \"b 1.ase\": "
        "{\"duration\": 3}}}";
    static const char *const odd[] = {
        all_of_yaml,
        "clips: {a: [}",
        "{\"clips\": {\"a\": {\"length\": \"1s\"}}}",
        "{\"animations\": {\"a\": {\"time\": 1}, \"a\": {\"ti\\u006de\": 2}}, \"\\u0062\": 0}",
        "{\"frames\": [{\"duration\": 1,5}]}",
        sprites,
    };
    for (const char *const *path = files_matching("tests/clips/samples/*"); *path; path++)
        fail_each_allocation(read_art, contents_of(*path, NULL), *path);
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        fail_each_allocation(read_art, odd[i], odd[i]);
    arena memory = {0};
    buffer file = sample_aseprite_file(&memory);
    fail_each_allocation(read_request, &(art_request){"art", file.bytes, .size = file.length},
                         "art.aseprite");
    const char *dash = contents_of("tests/clips/samples/dash.gltf", NULL);
    fail_each_allocation(read_request, &(art_request){"art", dash, strlen(dash), .root = "root"},
                         "root motion");
    const char *scene =
        "[gd_scene]\n[ext_resource path=\"res://a.tres\" id=1]\n[node]\nanims/a = ExtResource(1)";
    scratch_write("a.tres", "[gd_resource type=\"Animation\"]\n[resource]");
    scratch_write("project.godot", "");
    fail_each_allocation(
        read_request,
        &(art_request){scratch_path("a.tscn"), scene, strlen(scene), .files = file_system_reader()}, scene);
    arena_free(&memory);
}
END_TEST

START_TEST(json_token_of_any_length_is_safe_from_a_failed_allocation)
{
    for (int length = 1; length < 70; length++) {
        const char *text =
            text_of("{\"animations\": {\"%0*d\": {\"time\": 1.%0*d}}}", length, 0, 2 * length, 0);
        fail_each_allocation(read_art, text, text);
        text = text_of("{\"asset\": 1.%0*d}", length, 0);
        fail_each_allocation(read_art, text, text);
    }
}
END_TEST

static bool read_settings(const void *text, buffer *outcome)
{
    arena memory = {.unpooled = true};
    diagnostics problems = {.memory = &memory};
    const source *file = source_create(&memory, LINT_SETTINGS_NAME, text, strlen(text));
    malloc_begin();
    lint_settings settings = lint_read_settings(file, &problems);
    malloc_end();
    buffer_format(outcome, "%d %zu", (int)settings.levels[lint_setting_of(CODE_UNUSED)], problems.count);
    bool seems_whole = !memory.failed;
    arena_free(&memory);
    return seems_whole;
}

START_TEST(settings_are_read_whole_or_not_at_all)
{
    fail_each_allocation(read_settings, "rules:\n  unused: off\n  unusde: error\n", "settings");
}
END_TEST

static bool compile_file(const void *path, buffer *outcome)
{
    stance_compilation *result;
    malloc_begin();
    stance_chart *chart = stance_compile_file(path, NULL, &result);
    malloc_end();
    size_t size;
    stance_compilation_table(result, &size);
    buffer_format(outcome, "%d %zu %s", chart != NULL, size, stance_compilation_text(result));
    bool seems_whole = chart || stance_compilation_status(result) != STANCE_ERROR_MEMORY;
    stance_chart_destroy(chart);
    stance_compilation_destroy(result);
    return seems_whole;
}

START_TEST(compiler_library_gives_its_status_for_memory)
{
    assert_status(run_shell("cp \"$PROJECT\"/tests/clips/samples/slime.json ."), 0);
    fail_each_allocation(compile_file, "tests/model/everything.chart", "everything");
    fail_each_allocation(compile_file, scratch_write("a.chart", "clips from \"slime.json\"\nchart c {}"),
                         "slime");
}
END_TEST

// The message under test, with what the server has been sent before it.
typedef struct session {
    const char *before, *message;
} session;

static void find_charts(arena *memory, const char *folder, path_list *found)
{
    const char *path = arena_format(memory, "%s/other.chart", folder);
    if (path)
        ARRAY_APPEND(memory, found, path);
}

static bool converse(const void *subject, buffer *outcome)
{
    const session *script = subject;
    arena memory = {0};
    buffer out = {.memory = &memory};
    lsp_server *server = lsp_create(&(lsp_options){file_system_reader(), find_charts, "1", .unpooled = true});
    lsp_receive(server, script->before, strlen(script->before), &out);
    buffer_truncate(&out, 0);
    malloc_begin();
    lsp_status status = lsp_receive(server, script->message, strlen(script->message), &out);
    malloc_end();
    lsp_destroy(server);
    buffer_add(outcome, buffer_text(&out));
    arena_free(&memory);
    return status != LSP_OUT_OF_MEMORY &&
           !strstr(buffer_text(outcome), "-32603,\"message\":\"out of memory") &&
           !strstr(buffer_text(outcome), "not enough memory to check");
}

// Messages are written with single quotes here.
static const char *framed(const char *json)
{
    char *text = keep_until_exit(strdup(text_of("Content-Length: %zu\r\n\r\n%s", strlen(json), json)));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static const char *about_chart(const char *id, const char *method, const char *in_document, const char *rest)
{
    return framed(text_of("{%s'method':'textDocument/%s','params':{'textDocument':{'uri':'file://%s'%s}%s}}",
                          id, method, scratch_path("a.chart"), in_document, rest));
}

START_TEST(language_server_answers_rightly_or_says_that_memory_ran_out)
{
    static const char *const questions[] = {
        "hover",          "completion",        "definition", "references", "prepareRename", "rename",
        "documentSymbol", "documentHighlight", "codeAction", "formatting", "dance"};
    static const char place[] = ",'position':{'line':1,'character':12},'newName':'z',"
                                "'range':{'start':{'line':0,'character':0},'end':{'line':9,'character':0}}";
    scratch_write("part.chart", "event e");
    scratch_write("other.chart", "import \"part.chart\"");
    const char *start =
        framed(text_of("{'id':1,'method':'initialize','params':{'rootUri':'file://%s'}}", scratch_folder()));
    const char *open =
        about_chart("", "didOpen", ",'text':'import \\'part.chart\\'\\nchart c {on e -> cc}'", "");
    const char *opened = text_of("%s%s", start, open);
    const char *modest =
        framed("{'id':1,'method':'initialize','params':{'capabilities':{'textDocument':{'documentSymbol':{}},"
               "'workspace':{'didChangeWatchedFiles':{'dynamicRegistration':true}}}}}");
    const session notices[] = {
        {"", start},
        {modest, framed("{'method':'initialized'}")},
        {text_of("%s%s", modest, open), about_chart("'id':2,", "documentSymbol", "", "")},
        {start, open},
        {start, framed("{'id':")},
        {opened, about_chart("", "didChange", "", ",'contentChanges':[{'text':'signal s; chart c {}'}]")},
        {opened, about_chart("", "didClose", "", "")},
    };
    for (size_t i = 0; i < COUNT_OF(notices); i++)
        fail_each_allocation(converse, &notices[i], notices[i].message);
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        fail_each_allocation(converse, &(session){opened, about_chart("'id':2,", questions[i], "", place)},
                             questions[i]);
}
END_TEST

SUITE("failing malloc", art_file_is_read_whole_or_not_at_all,
      json_token_of_any_length_is_safe_from_a_failed_allocation, settings_are_read_whole_or_not_at_all,
      compiler_library_gives_its_status_for_memory,
      language_server_answers_rightly_or_says_that_memory_ran_out)
