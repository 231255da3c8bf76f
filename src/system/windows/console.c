// system/console.h for Windows.
#include "system/console.h"

#include "system/windows/native.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

// The arguments so far. Once memory has run out, `failed` is set and nothing more is added.
static struct {
    char **items;
    size_t count, capacity;
    bool failed;
} arguments;

static UINT code_page_before;

// Takes NULL, for the end of the list, too.
static void add_argument(const char *word)
{
    if (!arguments.failed && arguments.count == arguments.capacity) {
        arguments.capacity = 2 * arguments.capacity + 16;
        char **larger = realloc(arguments.items, arguments.capacity * sizeof *larger);
        arguments.items = larger ? larger : arguments.items;
        arguments.failed = !larger;
    }
    char *copy = word && !arguments.failed ? _strdup(word) : NULL;
    arguments.failed |= word && !copy;
    if (!arguments.failed)
        arguments.items[arguments.count++] = copy;
}

// Adds the paths that match. As in a POSIX shell, a wildcard does not match a dot at the start of a name.
static void add_matches(const char *pattern)
{
    char path[SYSTEM_PATH_SIZE], name[SYSTEM_PATH_SIZE];
    size_t start = strcspn(pattern, "*?"), end = start + strcspn(pattern + start, "/\\");
    if (!pattern[start]) {
        if (system_stamp(pattern))
            add_argument(pattern);
        return;
    }
    while (start && !strchr("/\\:", pattern[start - 1]))
        start--;
    wchar_t wide[SYSTEM_PATH_SIZE];
    WIN32_FIND_DATAW entry;
    snprintf(path, sizeof path, "%.*s", (int)end, pattern);
    HANDLE search = windows_widen_path(path, wide) ? INVALID_HANDLE_VALUE : FindFirstFileW(wide, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (windows_narrow(entry.cFileName, name) == 0 && (name[0] != '.' || pattern[start] == '.') &&
            snprintf(path, sizeof path, "%.*s%s%s", (int)start, pattern, name, pattern + end) <
                SYSTEM_PATH_SIZE)
            add_matches(path);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// No file on Windows has `*` or `?` in its name, so it does not matter whether the word was in quotes.
static void add_expanded(const char *word)
{
    size_t first = arguments.count;
    if (word[0] != '-' && strpbrk(word, "*?"))
        add_matches(word);
    if (arguments.count == first)
        add_argument(word);
    else
        qsort(arguments.items + first, arguments.count - first, sizeof *arguments.items, compare_words);
}

static void restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(code_page_before);
}

char **system_start(int count, char **words)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    code_page_before = GetConsoleOutputCP();
    if (code_page_before && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);

    // The words that `main` gets have lost every letter that the system's code page lacks.
    (void)words;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    arguments.failed = !wide;
    for (int i = 1; wide && i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        char *word = malloc((size_t)size);
        if (word && WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word, size, NULL, NULL))
            add_expanded(word);
        else
            arguments.failed = true;
        free(word);
    }
    LocalFree(wide);
    add_argument(NULL);
    return arguments.failed ? NULL : arguments.items;
}

bool system_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(windows_handle_of(stream), &mode);
}

bool system_shows_colour(FILE *stream)
{
    DWORD mode;
    HANDLE console = windows_handle_of(stream);
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int system_read_input(void *bytes, size_t capacity, size_t *size)
{
    int count = _read(_fileno(stdin), bytes, capacity < INT_MAX ? (unsigned)capacity : INT_MAX);
    *size = count > 0 ? (size_t)count : 0;
    return count < 0 ? errno : 0;
}
