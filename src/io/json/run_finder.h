/* Lets threads share the checking of a long sequence of objects.
 *
 * Where an element starts is only known once all the text before it has been read. So each thread
 * takes a piece of the text, guesses where an element starts in it, and checks elements from there.
 * The outline still goes through the file in order, and when it comes to the very byte where such a
 * run starts, it jumps to the run's end. A wrong guess is never reached, and so does no harm. */
#ifndef FCULL_IO_JSON_RUN_FINDER_H
#define FCULL_IO_JSON_RUN_FINDER_H

#include "text/json_cursor.h"

/* Bytes in a piece. The objects of one fit a core's cache. */
enum { RUN_SIZE = 128 << 10 };

/* Objects in a row, with only white space and commas between them. */
typedef struct {
    const char *begin, *end;
    size_t count;
} json_run;

/* Fill in the first three fields, and zero the rest. */
typedef struct {
    unsigned threads;
    bool has_commas; /* between elements; JSON Lines has none */
    /* Passes the element at the cursor. False if it has a fault, or is not one of the sequence. */
    bool (*skip)(json_cursor *cursor);

    json_cursor text; /* from the first place that was asked about */
    json_run *runs;   /* the longest in each piece */
} run_finder;

/* The checked run that starts at the cursor, or NULL. The first call checks the rest of the text;
 * later calls must not go back. */
const json_run *run_at(run_finder *finder, const json_cursor *cursor);

void run_finder_free(run_finder *finder);

#endif
