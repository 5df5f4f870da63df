#include "tool/cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"

/* The outputs that have a temporary file. It changes only while signals are blocked. */
static output_file *volatile unfinished;

static void remove_temporaries(int number)
{
    for (const output_file *output = unfinished; output; output = output->next_open)
        unlink(output->temporary);
    if (number == SIGBUS) {
        static const char message[] = "fcull: an input file shrank or failed while being read\n";
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _exit(2);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void output_handle_signals(void)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                SIGXCPU, SIGALRM, SIGPIPE, SIGBUS};
    const struct sigaction cleanup = {.sa_handler = remove_temporaries};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        sigaction(fatal[i], NULL, &before);
        /* Respect nohup, but always end quietly on a closed pipe. */
        if (before.sa_handler != SIG_IGN || fatal[i] == SIGPIPE || fatal[i] == SIGBUS)
            sigaction(fatal[i], &cleanup, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* Renames the temporary file over the target, or removes it. */
static bool retire_temporary(output_file *output, bool keep)
{
    const sigset_t before = block_signals();
    const bool renamed = keep && rename(output->temporary, output->target) == 0;
    const int cause = errno;
    if (!renamed)
        unlink(output->temporary);
    output_file *volatile *link = &unfinished;
    while (*link != output)
        link = &(*link)->next_open;
    *link = output->next_open;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return renamed;
}

/* `old` is NULL if the target does not exist yet. */
static bool open_temporary(output_file *output, const struct stat *old)
{
    const char *slash = strrchr(output->target, '/');
    snprintf(output->temporary, sizeof output->temporary, "%.*s.fcull-XXXXXX",
             slash ? (int)(slash + 1 - output->target) : 0, output->target);
    const sigset_t before = block_signals();
    const int descriptor = mkstemp(output->temporary);
    if (descriptor >= 0) {
        output->next_open = unfinished;
        unfinished = output;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (descriptor < 0)
        return false;
    const mode_t mask = umask(0);
    umask(mask);
    /* Not every user or file system can keep the owner and mode, and the content matters more. */
    if (old)
        (void)!fchown(descriptor, old->st_uid, old->st_gid);
    fchmod(descriptor, old ? old->st_mode & 0777 : 0666 & ~mask);
    output->stream = fdopen(descriptor, "w");
    if (!output->stream) {
        retire_temporary(output, false);
        close(descriptor);
    }
    return output->stream;
}

/* Follows links to the file that they lead to, which need not exist yet. */
static bool find_target(char target[PATH_MAX], const char *path)
{
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    size_t folder = 0;
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        if (folder + strlen(path) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + folder, path, strlen(path) + 1);
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        path = link;
        const char *slash = strrchr(target, '/');
        folder = slash && link[0] != '/' ? (size_t)(slash + 1 - target) : 0;
    }
    errno = ELOOP;
    return false;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

bool output_open(output_file *output, const char *path, bool if_changed, fcull_error *error)
{
    *output = (output_file){.name = path, .if_changed = if_changed};
    struct stat old;
    const bool named = path && strcmp(path, "-") != 0, exists = named && stat(path, &old) == 0;
    if (!named || (exists && is_standard_output(&old))) {
        output->name = "standard output";
        output->stream = stdout;
    } else if (exists && (!S_ISREG(old.st_mode) || strncmp(path, "/dev/fd/", 8) == 0)) {
        output->stream = fopen(path, "w");
    } else if ((!exists || access(path, W_OK) == 0) && find_target(output->target, path)) {
        open_temporary(output, exists ? &old : NULL);
    }
    return output->stream || fail_errno(error, path);
}

static bool same_content(const char *a, const char *b)
{
    fcull_error ignored;
    input_file first = {0}, second = {0};
    const bool same = input_open(&first, a, &ignored) && input_open(&second, b, &ignored) &&
                      first.size == second.size && !memcmp(first.bytes, second.bytes, first.size);
    input_close(&first);
    input_close(&second);
    return same;
}

bool output_close(output_file *output, bool keep, fcull_error *error)
{
    if (!output->stream)
        return keep;
    const bool written = !ferror(output->stream);
    const int closed = output->stream == stdout ? fflush(stdout) : fclose(output->stream);
    output->stream = NULL;
    bool ok = keep && written && closed == 0;
    if (output->temporary[0]) {
        const bool unchanged =
            ok && output->if_changed && same_content(output->temporary, output->target);
        ok = retire_temporary(output, ok && !unchanged) || unchanged;
    }
    return ok || (keep && fail_errno(error, output->name));
}
