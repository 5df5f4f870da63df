/* A file's content, copied into private memory. Files are never mapped, so nothing that happens
 * to one later can crash the process or alter what was read. */
#ifndef FCULL_BASE_INPUT_H
#define FCULL_BASE_INPUT_H

#include "fcull.h"

/* A large file is read in chunks of this size, which is that of a huge page. */
enum { INPUT_CHUNK = 2 << 20 };

/* The bytes are aligned for any number, and not NUL-terminated. All zeros is closed. */
typedef struct {
    const char *name; /* for messages; not owned */
    char *bytes;
    size_t size;
    struct input_source *source; /* where unread chunks come from; NULL if there are none */
} input_file;

/* Reads a whole file. "-" is standard input. */
bool input_open(input_file *input, const char *path, fcull_error *error);

/* Like input_open, but only the first chunk is sure to have been read. Fetch any other part before
 * using it; a part that is never fetched takes no time or memory. */
bool input_open_lazily(input_file *input, const char *path, fcull_error *error);

/* Reads the chunks that hold the `size` bytes from `offset`, unless they have been read. Fails if
 * the file has changed since it was opened; the message does not name the file. Threads may fetch
 * at the same time, if no two of them want the same unread chunk. */
bool input_fetch(const input_file *input, size_t offset, size_t size, fcull_error *error);

/* Fetches what is unread on several threads. A chunk that fails stays unread, so the next fetch of
 * it gives the error. */
void input_prefetch(input_file *input, unsigned threads);

/* Fetches all that is unread, and lets go of the file. */
bool input_fetch_rest(input_file *input, fcull_error *error);

bool input_copy(input_file *input, const char *name, const void *data, size_t size,
                fcull_error *error);
void input_close(input_file *input);

/* The content without a byte-order mark. Refuses UTF-16 and UTF-32, saying how to convert. */
bool input_text(const input_file *input, fcull_text *text, fcull_error *error);

#endif
