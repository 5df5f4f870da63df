#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,       /* as in Linux */
    MAX_NAME_TRIES = 1000 /* other threads, or runs that were killed, may hold temporary names */
};

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

/* Moves on to `path`, which if relative starts from the current folder, as a link's target does. */
static bool step_to(destination *found, const char *path)
{
    const size_t start = path[0] == '/' ? 0 : found->name_at;
    if (start + strlen(path) >= sizeof found->path)
        return fail_with(ENAMETOOLONG);
    memcpy(found->path + start, path, strlen(path) + 1);
    const char *slash = strrchr(found->path, '/');
    found->name_at = slash ? (size_t)(slash + 1 - found->path) : 0;
    if (!slash)
        return stat(".", &found->folder) == 0;
    char *name = found->path + found->name_at;
    const char first = *name;
    *name = '\0';
    const bool has_folder = stat(found->path, &found->folder) == 0;
    *name = first;
    return has_folder;
}

/* The entries of /dev/fd and /proc/PID/fd look like links to files, but stand for descriptors that
 * someone has open, such as a log's. Returns whether the current path is one. */
static bool find_descriptor(destination *found)
{
    struct stat own;
    const char *name = found->path + found->name_at;
    const bool is_number = name[0] && !name[strspn(name, "0123456789")];
    if (!is_number || stat("/dev/fd", &own) != 0 || own.st_dev != found->folder.st_dev)
        return false;
    if (is_same_file(&own, &found->folder))
        found->descriptor = (int)strtol(name, NULL, 10);
    return true;
}

bool destination_find(destination *found, const char *path)
{
    found->name_at = 0;
    found->descriptor = -1;
    found->exists = stat(path, &found->file) == 0;
    found->replaceable = !found->exists || S_ISREG(found->file.st_mode);
    char link[PATH_MAX];
    for (int links = 0; links < MAX_LINKS; links++) {
        if (!step_to(found, path))
            return false;
        if (find_descriptor(found)) {
            found->replaceable = false;
            return found->exists || fail_with(EBADF);
        }
        const ssize_t length = readlink(found->path, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        path = link;
    }
    return fail_with(ELOOP);
}

/* These two return a descriptor, or -1. */
static int open_to_append(const destination *target)
{
    if (target->descriptor < 0)
        return open(target->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if ((fcntl(target->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return -1;
    }
    /* A duplicate shares its position, so later writes to the original come after these. */
    lseek(target->descriptor, 0, SEEK_END);
    return fcntl(target->descriptor, F_DUPFD_CLOEXEC, 0);
}

/* Not mkstemp, whose mode of 0600 only a change of the process's umask could correct. */
static int create_temporary(replacement *file)
{
    const destination *target = &file->target;
    if (target->exists && access(target->path, W_OK) != 0)
        return -1;
    for (int attempt = 0; attempt < MAX_NAME_TRIES; attempt++) {
        if (snprintf(file->temporary, sizeof file->temporary, "%.*s.fcull-%ld-%d",
                     (int)target->name_at, target->path, (long)getpid(),
                     attempt) >= (int)sizeof file->temporary) {
            errno = ENAMETOOLONG;
            break;
        }
        const int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                    target->exists ? 0600 : 0666);
        if (descriptor >= 0)
            return descriptor;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = '\0';
    return -1;
}

bool replacement_open(replacement *file)
{
    const destination *target = &file->target;
    file->stream = NULL;
    file->temporary[0] = '\0';
    const int descriptor = target->replaceable ? create_temporary(file) : open_to_append(target);
    if (descriptor < 0)
        return false;
    if (target->replaceable && target->exists) {
        /* Not every user or file system can keep these, and the content matters more. */
        (void)!fchown(descriptor, target->file.st_uid, target->file.st_gid);
        fchmod(descriptor, target->file.st_mode & 0777);
    }
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    replacement_discard(file);
    close(descriptor);
    return false;
}

bool replacement_close(replacement *file)
{
    const bool written = !ferror(file->stream);
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return written && closed;
}

bool replacement_commit(replacement *file)
{
    if (!file->temporary[0] || rename(file->temporary, file->target.path) == 0)
        return true;
    replacement_discard(file);
    return false;
}

void replacement_discard(replacement *file)
{
    const int cause = errno;
    if (file->temporary[0])
        unlink(file->temporary);
    file->temporary[0] = '\0';
    errno = cause;
}
