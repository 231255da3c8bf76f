// Tests src/system. It needs no other library, so the same program runs here and, built for Windows, under
// Wine. run.sh prepares its folder.
//
//     checks PROGRAM    runs the tests; PROGRAM is this one's own path
//     checks echo ...   prints its arguments and copies its input
//     checks sleep      takes a minute
#include "support/require.h"
#include "system/clock.h"
#include "system/console.h"
#include "system/process.h"
#include "system/random.h"
#include "system/socket.h"
#include "system/writing.h"

#include <errno.h>
#include <string.h>

enum { TEXT_SIZE = 1024, FILE_COUNT = 10, PATIENCE_SECONDS = 120, ECHO_STATUS = 3 };

// Text mode would change or cut each of these.
static const char awkward_bytes[] = "one\ntwo\r\nthree\x1a four";

static const char *own_path;

static void put(const char *path, const char *text)
{
    char target[SYSTEM_PATH_SIZE], temporary[SYSTEM_PATH_SIZE];
    REQUIRE(system_find_target(path, target) == 0);
    REQUIRE(system_write_temporary(target, text, strlen(text), temporary) == 0);
    REQUIRE(system_replace(temporary, target) == 0);
}

// Closes the stream.
static bool stream_holds(FILE *stream, const char *expected)
{
    char text[TEXT_SIZE] = "";
    size_t size = fread(text, 1, sizeof text - 1, stream);
    fclose(stream);
    return size == strlen(expected) && strcmp(text, expected) == 0;
}

static bool holds(const char *path, const char *expected)
{
    FILE *stream = NULL;
    return system_open_to_read(path, &stream) == 0 && stream_holds(stream, expected);
}

static system_file described(const char *path)
{
    system_file file = {0};
    REQUIRE(system_describe(path, &file) == 0);
    return file;
}

typedef struct listing {
    const char *wanted;
    int count, matches;
} listing;

static void note_name(void *context, const char *name)
{
    listing *found = context;
    found->count++;
    found->matches += strcmp(name, found->wanted) == 0;
}

static bool holds_only(const char *folder, const char *name)
{
    listing found = {.wanted = name};
    return system_list_folder(folder, note_name, &found) == 0 && found.count == 1 && found.matches == 1;
}

static void each_file_has_its_own_identity(void)
{
    system_file files[FILE_COUNT];
    for (int i = 0; i < FILE_COUNT; i++) {
        char path[TEXT_SIZE];
        snprintf(path, sizeof path, "many/%d.chart", i);
        put(path, "alike");
        files[i] = described(path);
        for (int other = 0; other < i; other++)
            REQUIRE(!system_is_same_file(&files[i], &files[other]));
    }
    system_file again = described("many/../many/./0.chart"), opened = {0};
    REQUIRE(again.kind == SYSTEM_FILE && system_is_same_file(&again, &files[0]));
    FILE *stream = NULL;
    REQUIRE(system_open_to_read("many/1.chart", &stream) == 0);
    REQUIRE(system_describe_stream(stream, &opened) == 0 && system_is_same_file(&opened, &files[1]));
    fclose(stream);
}

static void file_is_replaced_whole_and_gets_a_new_stamp(void)
{
    REQUIRE(system_stamp("replaced/table") == 0);
    put("replaced/table", "an older and longer text than the next");
    uint64_t stamp = system_stamp("replaced/table");
    REQUIRE(stamp && stamp == system_stamp("replaced/table"));
    put("replaced/table", awkward_bytes);
    REQUIRE(holds("replaced/table", awkward_bytes) && system_stamp("replaced/table") != stamp);
    REQUIRE(holds_only("replaced", "table"));
    REQUIRE(system_remove("replaced/table") == 0);
    REQUIRE(system_remove("replaced/table") == ENOENT);
}

static void names_may_be_in_any_script(void)
{
    static const char path[] = "папка/герой 勇者 😀.chart";
    put(path, "text");
    REQUIRE(holds(path, "text") && holds_only("папка", strchr(path, '/') + 1));
    char real[SYSTEM_PATH_SIZE];
    REQUIRE(system_real_path(path, real) == 0 && holds(real, "text") && !strchr(real, '\\'));
    REQUIRE(strlen(real) > strlen(path) && strcmp(real + strlen(real) - strlen(path), path) == 0);
}

static void path_may_be_longer_than_260_characters(void)
{
    char folder[TEXT_SIZE / 2], path[TEXT_SIZE];
    snprintf(folder, sizeof folder, "%0150d/%0150d", 1, 2);
    snprintf(path, sizeof path, "%s/file", folder);
    put(path, "old");
    put(path, "new");
    REQUIRE(holds(path, "new") && holds_only(folder, "file"));
}

static void failures_have_the_same_codes_everywhere(void)
{
    char path[SYSTEM_PATH_SIZE];
    FILE *stream = NULL;
    REQUIRE(system_open_to_read("none", &stream) == ENOENT);
    REQUIRE(system_real_path("none", path) == ENOENT);
    REQUIRE(system_find_target("none/file", path) == ENOENT);
    REQUIRE(system_list_folder("none", note_name, &(listing){.wanted = ""}) == ENOENT);
}

static void folders_and_devices_are_told_from_files(void)
{
    const char *nothing = SYSTEM_HAS_DRIVES ? "NUL" : "/dev/null";
    REQUIRE(described("many").kind == SYSTEM_FOLDER && !system_is_link("many"));
    REQUIRE(described(nothing).kind == SYSTEM_DEVICE && system_write_device(nothing, "text", 4) == 0);
}

// Runs a program on the awkward bytes, and says whether it prints `expected` and ends with `error`.
static bool run_prints(const char *const *words, int seconds, int error, const char *expected)
{
    FILE *const streams[] = {system_temporary_file(), system_temporary_file(), stderr};
    REQUIRE(streams[0] && streams[1] && fputs(awkward_bytes, streams[0]) >= 0);
    REQUIRE(fseek(streams[0], 0, SEEK_SET) == 0 && !system_is_terminal(streams[0]));
    int status = 0;
    REQUIRE(system_run(words, streams, seconds, &status) == error && (error || status));
    fclose(streams[0]);
    REQUIRE(fseek(streams[1], 0, SEEK_SET) == 0);
    return stream_holds(streams[1], expected);
}

static bool echoes(const char *word, const char *lines)
{
    char expected[TEXT_SIZE];
    snprintf(expected, sizeof expected, "%s\nlast\n%s", lines, awkward_bytes);
    return run_prints((const char *[]){own_path, "echo", word, "last", NULL}, PATIENCE_SECONDS, 0, expected);
}

static void arguments_and_standard_streams_pass_unchanged(void)
{
    static const char *const words[] = {"", "скорость 😀", "a \\\"b\\\\\" c\\"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        REQUIRE(echoes(words[i], words[i]));
}

static void wildcards_are_expanded_where_no_shell_does_it(void)
{
    static const char *const paths[] = {"wild/я.chart", "wild/a.chart", "wild/a.chartb",
                                        "wild/.hidden.chart"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        put(paths[i], "");
    REQUIRE(echoes("w?ld/*.chart", SYSTEM_HAS_DRIVES ? "wild/a.chart\nwild/я.chart" : "w?ld/*.chart"));
    REQUIRE(echoes("wild/*.none", "wild/*.none"));
}

static void missing_and_slow_programs_are_errors(void)
{
    REQUIRE(run_prints((const char *[]){"stance-has-no-such-program", NULL}, PATIENCE_SECONDS, ENOENT, ""));
    REQUIRE(run_prints((const char *[]){own_path, "sleep", NULL}, 0, ETIMEDOUT, ""));
}

static void await(system_socket any, bool wants_to_send)
{
    REQUIRE(system_wait_for_sockets(&(system_awaited){any, wants_to_send}, 1, PATIENCE_SECONDS * 1000));
}

static void sockets_carry_bytes_and_never_block(void)
{
    uint16_t port = 0;
    system_socket listener = system_listen(&port);
    REQUIRE(listener != SYSTEM_NO_SOCKET && port && system_accept(listener) == SYSTEM_NO_SOCKET);
    REQUIRE(system_listen(&port) == SYSTEM_NO_SOCKET && errno == EADDRINUSE);
    system_socket game = system_connect(port);
    REQUIRE(game != SYSTEM_NO_SOCKET);
    await(listener, false);
    system_socket debugger = system_accept(listener);
    REQUIRE(debugger != SYSTEM_NO_SOCKET);

    static char bytes[1 << 16];
    size_t count = 0, unread = 0;
    REQUIRE(system_receive(debugger, bytes, sizeof bytes, &count) && !count);
    REQUIRE(!system_wait_for_sockets(&(system_awaited){debugger, false}, 1, 0));
    await(game, true);
    memset(bytes, 'x', sizeof bytes);
    do {
        REQUIRE(system_send(game, bytes, sizeof bytes, &count));
        unread += count;
    } while (count);
    REQUIRE(unread);
    for (; unread; unread -= count) {
        await(debugger, false);
        bytes[0] = 0;
        REQUIRE(system_receive(debugger, bytes, sizeof bytes, &count) && count <= unread && bytes[0] == 'x');
    }

    system_close_socket(debugger);
    await(game, false);
    REQUIRE(!system_receive(game, bytes, sizeof bytes, &count));
    int64_t deadline = system_milliseconds() + (int64_t)PATIENCE_SECONDS * 1000;
    while (system_send(game, bytes, 1, &count))
        REQUIRE(system_milliseconds() < deadline);
    system_close_socket(game);
    system_close_socket(listener);
}

static void clock_moves_during_a_sleep(void)
{
    int64_t start = system_milliseconds();
    system_sleep(50);
    REQUIRE(system_milliseconds() - start >= 30);
}

static void random_bytes_differ(void)
{
    unsigned char first[16] = {0}, second[sizeof first] = {0};
    REQUIRE(system_random_bytes(first, sizeof first) && system_random_bytes(second, sizeof second));
    REQUIRE(memcmp(first, second, sizeof first) != 0);
}

static int echo(char **words)
{
    for (; *words; words++)
        printf("%s\n", *words);
    char bytes[TEXT_SIZE];
    for (size_t size; system_read_input(bytes, sizeof bytes, &size) == 0 && size;)
        fwrite(bytes, 1, size, stdout);
    return ECHO_STATUS;
}

int main(int count, char **arguments)
{
    // The sockets go before system_start, as in a game, which has not turned off the signal for a broken
    // pipe.
    if (count == 2 && strcmp(arguments[1], "sleep") != 0)
        sockets_carry_bytes_and_never_block();
    char **words = system_start(count, arguments);
    REQUIRE(words && words[0]);
    if (strcmp(words[0], "echo") == 0)
        return echo(words + 1);
    if (strcmp(words[0], "sleep") == 0) {
        system_sleep(60 * 1000);
        return 0;
    }
    own_path = words[0];
    static void (*const tests[])(void) = {
        each_file_has_its_own_identity,
        file_is_replaced_whole_and_gets_a_new_stamp,
        names_may_be_in_any_script,
        path_may_be_longer_than_260_characters,
        failures_have_the_same_codes_everywhere,
        folders_and_devices_are_told_from_files,
        arguments_and_standard_streams_pass_unchanged,
        wildcards_are_expanded_where_no_shell_does_it,
        missing_and_slow_programs_are_errors,
        clock_moves_during_a_sleep,
        random_bytes_differ,
    };
    int test_count = (int)(sizeof tests / sizeof *tests);
    for (int i = 0; i < test_count; i++)
        tests[i]();
    printf("%s: %d passed, 0 failed\n", SYSTEM_HAS_DRIVES ? "system-windows" : "system", test_count + 1);
    return 0;
}
