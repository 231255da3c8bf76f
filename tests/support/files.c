// Scratch files and text for tests.
#include "support/files.h"

#include <check.h>
#include <ftw.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, FIRST_READ_SIZE = 4096 };

typedef struct kept_block {
    struct kept_block *next;
    void *block;
} kept_block;

static kept_block *kept_blocks;
static const char *scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void clean_up(void)
{
    if (scratch)
        nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    while (kept_blocks) {
        kept_block *kept = kept_blocks;
        kept_blocks = kept->next;
        free(kept->block);
        free(kept);
    }
}

static void *allocated(void *block)
{
    if (!block)
        abort();
    return block;
}

void *keep_until_exit(void *block)
{
    if (!kept_blocks)
        atexit(clean_up);
    kept_block *kept = allocated(malloc(sizeof *kept));
    *kept = (kept_block){kept_blocks, allocated(block)};
    kept_blocks = kept;
    return block;
}

const char *text_of(const char *format, ...)
{
    char *text = NULL;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    return keep_until_exit(text);
}

const char *scratch_folder(void)
{
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        char *pattern = keep_until_exit(strdup(text_of("%s/stance-test-XXXXXX", parent ? parent : "/tmp")));
        ck_assert_msg(mkdtemp(pattern), "cannot create %s", pattern);
        scratch = keep_until_exit(realpath(pattern, NULL));
    }
    return scratch;
}

const char *scratch_path(const char *name)
{
    return text_of("%s/%s", scratch_folder(), name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(scratch_path(text_of("%.*s", (int)(slash - name), name)), 0777);
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot create %s", path);
    bool written = fwrite(bytes, 1, size, file) == size;
    ck_assert_msg(fclose(file) == 0 && written, "cannot write %s", path);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *contents_of(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    char *bytes = NULL;
    size_t count = 0;
    for (size_t capacity = FIRST_READ_SIZE;; capacity *= 2) {
        bytes = allocated(realloc(bytes, capacity));
        count += fread(bytes + count, 1, capacity - count, file);
        if (count < capacity)
            break;
    }
    fclose(file);
    bytes[count] = '\0';
    if (size)
        *size = count;
    return keep_until_exit(bytes);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

const char *const *files_matching(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    const char **paths = keep_until_exit(calloc(count + 1, sizeof *paths));
    for (size_t i = 0; i < count; i++)
        paths[i] = text_of("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}
