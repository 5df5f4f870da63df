#include "tool/cli/output.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

/* The outputs that have a temporary file. It changes only while signals are blocked. */
static output_file *volatile unfinished;

static void remove_temporaries(int number)
{
    for (const output_file *output = unfinished; output; output = output->next_open)
        unlink(output->file.temporary);
    signal(number, SIG_DFL);
    raise(number);
}

void output_handle_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGPIPE};
    const struct sigaction cleanup = {.sa_handler = remove_temporaries};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        sigaction(fatal[i], NULL, &before);
        /* Respect nohup, but always end quietly on a closed pipe. */
        if (before.sa_handler != SIG_IGN || fatal[i] == SIGPIPE)
            sigaction(fatal[i], &cleanup, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

/* Returns the mask to restore. */
static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool is_written_by(int descriptor, const struct stat *file)
{
    struct stat open_file;
    if (fstat(descriptor, &open_file) != 0 || !is_same_file(&open_file, file))
        return false;
    return (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

bool output_find(destination *found, const char *path, fcull_error *error)
{
    if (!path || strcmp(path, "-") == 0) {
        *found = (destination){.descriptor = STDOUT_FILENO};
        found->exists = fstat(STDOUT_FILENO, &found->file) == 0;
        return true;
    }
    if (!destination_find(found, path))
        return fail_errno(error, path);
    /* Replacing the file that a standard stream leads to would lose what that stream wrote. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++) {
        if (found->exists && found->replaceable && is_written_by(standard, &found->file)) {
            found->descriptor = standard;
            found->replaceable = false;
        }
    }
    return true;
}

/* Opens a temporary file, and lists it before any signal can arrive. */
static bool open_temporary(output_file *output)
{
    const sigset_t before = block_signals();
    const bool opened = replacement_open(&output->file);
    if (opened) {
        output->next_open = unfinished;
        unfinished = output;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return opened;
}

bool output_open(output_file *output, const char *path, bool if_changed, fcull_error *error)
{
    *output = (output_file){.name = path, .if_changed = if_changed};
    if (!path || strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->stream = stdout;
        return true;
    }
    replacement *file = &output->file;
    if (!output_find(&file->target, path, error))
        return false;
    const bool opened = file->target.replaceable ? open_temporary(output) : replacement_open(file);
    if (!opened)
        return fail_errno(error, path);
    output->stream = file->stream;
    return true;
}

static bool same_streams(FILE *a, FILE *b)
{
    static char first[1 << 16], second[sizeof first];
    for (;;) {
        const size_t size = fread(first, 1, sizeof first, a);
        if (fread(second, 1, sizeof second, b) != size || memcmp(first, second, size) != 0)
            return false;
        if (size < sizeof first)
            return !ferror(a) && !ferror(b);
    }
}

static bool changes_nothing(const replacement *file)
{
    FILE *before = fopen(file->target.path, "r"), *after = fopen(file->temporary, "r");
    const bool same = before && after && same_streams(before, after);
    if (before)
        fclose(before);
    if (after)
        fclose(after);
    return same;
}

/* Puts the closed temporary file in place, or removes it. Returns false if renaming fails. */
static bool retire_temporary(output_file *output, bool wanted)
{
    if (wanted && output->if_changed && changes_nothing(&output->file))
        wanted = false;
    const sigset_t before = block_signals();
    bool ok = true;
    if (wanted)
        ok = replacement_commit(&output->file);
    else
        replacement_discard(&output->file);
    output_file *volatile *link = &unfinished;
    while (*link != output)
        link = &(*link)->next_open;
    *link = output->next_open;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool output_close(output_file *output, bool keep, fcull_error *error)
{
    if (!output->stream)
        return keep;
    bool written;
    if (output->stream == stdout)
        written = fflush(stdout) == 0 && !ferror(stdout);
    else
        written = replacement_close(&output->file);
    output->stream = NULL;
    if (output->file.temporary[0] && !retire_temporary(output, keep && written))
        written = false;
    if (keep && !written)
        return fail_errno(error, output->name);
    return keep;
}
