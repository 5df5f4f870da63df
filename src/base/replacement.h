/* Writes a file so that it is replaced whole or not at all: the new content goes to a temporary
 * file in the same folder, which is renamed once it is complete. */
#ifndef FCULL_BASE_REPLACEMENT_H
#define FCULL_BASE_REPLACEMENT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

/* Where writing to a path would lead. */
typedef struct {
    char path[PATH_MAX]; /* after following symbolic links */
    size_t name_at;      /* where its last component starts */
    struct stat folder;
    struct stat file; /* if it exists */
    bool exists;
    bool replaceable; /* false for a pipe, a device, or a name for an open descriptor */
    int descriptor;   /* the descriptor of this process that the path stands for, or -1 */
} destination;

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The functions below return false and set errno if they fail. */

/* The file need not exist, but its folder must. */
bool destination_find(destination *found, const char *path);

typedef struct {
    FILE *stream;
    destination target;
    char temporary[PATH_MAX]; /* empty if the stream leads straight to the target */
} replacement;

/* Opens the stream for `file->target`. What cannot be replaced is appended to. */
bool replacement_open(replacement *file);

/* Closes the stream. Fails if any write to it did. */
bool replacement_close(replacement *file);

/* One of these follows the closing: put the new content in place, or remove it. A commit that
 * fails removes it too. Discarding leaves errno alone. */
bool replacement_commit(replacement *file);
void replacement_discard(replacement *file);

#endif
