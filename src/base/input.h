/* A whole file in memory: mapped if it is a regular file, read otherwise. */
#ifndef FCULL_BASE_INPUT_H
#define FCULL_BASE_INPUT_H

#include "fcull.h"

/* The bytes are read-only, aligned for any number, and not NUL-terminated. */
typedef struct {
    const char *name; /* for messages; not owned */
    char *bytes;
    size_t size;
    bool mapped;
} input_file;

/* "-" is standard input. */
bool input_open(input_file *input, const char *path, fcull_error *error);
bool input_copy(input_file *input, const char *name, const void *data, size_t size,
                fcull_error *error);
void input_close(input_file *input);

/* The content without a byte-order mark. Refuses UTF-16 and UTF-32, saying how to convert. */
bool input_text(const input_file *input, fcull_text *text, fcull_error *error);

#endif
