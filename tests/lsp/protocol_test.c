// The server survives whatever a client sends, and goes on answering.
#include "lsp/lsp.h"
#include "support/command.h"
#include "support/files.h"
#include "support/recipe.h"
#include "support/suite.h"

static arena memory;
static lsp_server *server;

// Messages are written with single quotes here.
static const char *framed(const char *json)
{
    char *text = arena_format(&memory, "Content-Length: %zu\r\n\r\n%s", strlen(json), json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static const char *send_bytes(const char *bytes)
{
    buffer out = {.memory = &memory};
    lsp_receive(server, bytes, strlen(bytes), &out);
    return buffer_text(&out);
}

static const char *send_message(const char *json)
{
    return send_bytes(framed(json));
}

static const char initialize[] = "{'id':1,'method':'initialize','params':{}}";

static void start(void)
{
    server = lsp_create(&(lsp_options){0});
    assert_contains(send_message(initialize), "capabilities");
}

static void assert_still_answers(void)
{
    assert_contains(send_message("{'id':'last','method':'shutdown'}"), "\"id\":\"last\",\"result\":null");
    lsp_destroy(server);
}

START_TEST(malformed_message_gets_its_error_code)
{
    static const char *const cases[][2] = {
        {"{'id':2,", "-32700"},
        {"\xff\xfe", "-32700"},
        {"[]", "-32600"},
        {"7", "-32600"},
        {"{'id':2}", "-32600"},
        {"{'id':{},'method':'shutdown'}", "-32600"},
        {"{'id':2,'method':'initialize'}", "-32600"},
        {"{'id':2,'method':'dance'}", "-32601"},
        {"{'id':2,'method':'textDocument/hover','params':[]}", "-32602"},
        {"{'id':2,'method':'textDocument/hover','params':{'textDocument':{'uri':'x'}}}", "\"result\":null"},
    };
    start();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(send_message(cases[i][0]), cases[i][1]);
    assert_still_answers();
}
END_TEST

START_TEST(notification_or_response_is_never_answered)
{
    start();
    ck_assert_str_eq(send_message("{'method':'$/cancelRequest','params':{'id':1}}"), "");
    ck_assert_str_eq(send_message("{'method':'textDocument/didOpen','params':{'textDocument':3}}"), "");
    ck_assert_str_eq(send_message("{'id':1,'result':null}"), "");
    assert_still_answers();
}
END_TEST

START_TEST(stream_is_found_again_after_a_bad_header)
{
    static const char *const cases[] = {
        "Content-Length: many\r\n\r\n{}",        "Content-Length: -5\r\n\r\n",
        "Content-Length: 99999999999\r\n\r\n{}", "Content-Type: text\r\n\r\n{}",
        "Content-Length: 3\r\n\r\n{\"id\":1}",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start();
        assert_contains(send_bytes(cases[i]), "-32700");
        send_bytes(text_of("%05000d", 0));
        assert_still_answers();
    }
}
END_TEST

START_TEST(stream_may_be_cut_anywhere)
{
    server = lsp_create(&(lsp_options){0});
    const char *stream =
        text_of("content-type: x\r\n%s%s", framed(initialize), framed("{'id':2,'method':'dance'}"));
    buffer out = {.memory = &memory};
    for (const char *at = stream; *at; at++)
        lsp_receive(server, at, 1, &out);
    assert_contains(buffer_text(&out), "capabilities");
    assert_contains(buffer_text(&out), "-32601");
    assert_still_answers();
}
END_TEST

static const char *open_text(const char *json_string)
{
    return send_message(
        text_of("{'method':'textDocument/didOpen','params':{'textDocument':{'uri':'untitled:1','text':%s}}}",
                json_string));
}

START_TEST(half_a_surrogate_pair_does_not_lose_the_change)
{
    start();
    assert_contains(open_text("'/*\\ud83d\\ud83d\\ude00\\ude00\\\\ud83d*/ ?'"),
                    "\"start\":{\"line\":0,\"character\":15}");
    assert_still_answers();
}
END_TEST

START_TEST(only_the_first_thousand_warnings_are_sent)
{
    buffer text = {.memory = &memory};
    add_recipe(&text, "'chart c {}`signal s#;`'", 1001);
    start();
    const char *sent = open_text(buffer_text(&text));
    assert_contains(sent, "'s1000'");
    assert_lacks(sent, "'s1001'");
    assert_still_answers();
}
END_TEST

START_TEST(every_request_is_answered_at_every_stage_of_typing)
{
    static const char *const methods[] = {"completion", "hover",          "definition", "references",
                                          "rename",     "documentSymbol", "codeAction"};
    static const char chart[] =
        "enum e { a } var v: e; event x(n: int); clip c 1s { marker m at 0s } blend b by v { c } "
        "template t(p) { entry play p } chart h { layer l { use t(b); on x if n > 0 -> h.l { v = e.a } } }";
    start();
    for (int typed = 0; typed < (int)sizeof chart; typed++) {
        open_text(text_of("'%.*s'", typed, chart));
        const char *place = text_of("{'line':0,'character':%d}", typed);
        for (size_t i = 0; i < COUNT_OF(methods); i++) {
            const char *answer = send_message(
                text_of("{'id':2,'method':'textDocument/%s','params':{'textDocument':{'uri':'untitled:1'},"
                        "'position':%s,'range':{'start':%s,'end':%s},'newName':'z'}}",
                        methods[i], place, place, place));
            ck_assert_msg(strstr(answer, "\"result\"") || strstr(answer, "-32803"), "%s at %d: %s",
                          methods[i], typed, answer);
        }
    }
    assert_still_answers();
}
END_TEST

START_TEST(server_keeps_to_its_life_cycle)
{
    const char *leave = framed("{'method':'exit'}");
    const char *shut_down = framed("{'id':2,'method':'shutdown'}");
    command_result early = STANCE_WITH_INPUT(text_of("%s%s", shut_down, leave), "lsp");
    assert_status(early, 1);
    assert_contains(early.out, "-32002");
    command_result late = STANCE_WITH_INPUT(
        text_of("%s%s%s%s", framed(initialize), shut_down, shut_down, leave), "lsp", "--stdio");
    assert_status(late, 0);
    assert_contains(late.out, "-32600");
    assert_status(STANCE_WITH_INPUT("Content-Length: 50\r\n\r\n{", "lsp"), 0);
}
END_TEST

SUITE("language server protocol", malformed_message_gets_its_error_code,
      notification_or_response_is_never_answered, stream_is_found_again_after_a_bad_header,
      stream_may_be_cut_anywhere, half_a_surrogate_pair_does_not_lose_the_change,
      only_the_first_thousand_warnings_are_sent, every_request_is_answered_at_every_stage_of_typing,
      server_keeps_to_its_life_cycle)
