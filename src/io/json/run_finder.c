#include "io/json/run_finder.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

/* From the end of an element, moves to the start of the next. False if none follows. */
static bool move_to_next_element(const run_finder *finder, json_cursor *cursor)
{
    if (finder->has_commas) {
        if (json_peek(cursor) != ',')
            return false;
        cursor->at++;
    }
    return json_peek(cursor) == '{';
}

/* Moves to the next brace that seems to follow an element. It may really be inside one. */
static bool guess_element(const run_finder *finder, json_cursor *cursor)
{
    for (;;) {
        const char *brace = memchr(cursor->at, '}', (size_t)(cursor->end - cursor->at));
        if (!brace)
            return false;
        cursor->at = brace + 1;
        if (move_to_next_element(finder, cursor))
            return true;
    }
}

/* A guess in a list inside an element gives a short run, and is followed by another guess. The
 * search ends at the first element that fails, which is normally the one that the piece cuts. */
static json_run longest_run(const run_finder *finder, json_cursor piece)
{
    json_run longest = {.begin = piece.at, .end = piece.at};
    while (guess_element(finder, &piece)) {
        json_run run = {.begin = piece.at};
        do {
            if (!finder->skip(&piece))
                return longest;
            run.end = piece.at;
            run.count++;
            if (run.end - run.begin > longest.end - longest.begin)
                longest = run;
        } while (move_to_next_element(finder, &piece));
    }
    return longest;
}

static void check_piece(void *context, size_t begin, size_t end)
{
    run_finder *finder = context;
    const fcull_text piece = {finder->text.at + begin, end - begin};
    /* No error is wanted: the outline will come to a real fault itself. */
    finder->runs[begin / RUN_SIZE] = longest_run(finder, json_open("", piece, NULL));
}

/* Finds none if there is no work to share, or no memory. */
static void find_runs(run_finder *finder)
{
    const size_t size = (size_t)(finder->text.end - finder->text.at);
    if (parallel_workers(finder->threads, size, RUN_SIZE) == 1)
        return;
    finder->runs = allocate(divide_up(size, RUN_SIZE), sizeof *finder->runs);
    if (finder->runs)
        parallel_for(finder->threads, size, RUN_SIZE, check_piece, finder);
}

const json_run *run_at(run_finder *finder, const json_cursor *cursor)
{
    if (!finder->text.at) {
        finder->text = *cursor;
        find_runs(finder);
    }
    if (!finder->runs || cursor->at == cursor->end)
        return NULL;
    const json_run *run = &finder->runs[(cursor->at - finder->text.at) / RUN_SIZE];
    return run->count && run->begin == cursor->at ? run : NULL;
}

void run_finder_free(run_finder *finder)
{
    release(finder->runs);
    finder->runs = NULL;
}
