#include "io/json/read_ahead.h"

#include <stdalign.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "io/json/elements.h"
#include "io/json/unknown_keys.h"

/* Runs are read in waves, so that only a few megabytes of objects are held twice. */
enum {
    RUNS_PER_THREAD = 16, /* in a wave; with fewer, threads would often wait for the last */
    MOST_RUNS = 256,
    SHORTEST_RUN = 4096, /* bytes; a shorter one is not worth handing to a thread */
};

typedef struct {
    alignas(CACHE_LINE) json_reader reader;
    json_tree *tree;
    fcull_error ignored;
} run_reader;

typedef struct {
    alignas(CACHE_LINE) const outline_part *part;
    object_table objects;
    bool usable;
} run_slot;

struct read_ahead {
    const json_outline *outline;
    run_reader *readers; /* one for each thread */
    unsigned threads;
    run_slot *slots;
    size_t slot_count;
    size_t filled, taken; /* slots, in this wave */
};

static bool is_long_run(const outline_part *part)
{
    return part->objects.count && part->objects.end - part->objects.begin >= SHORTEST_RUN;
}

read_ahead *read_ahead_create(const json_outline *outline, matrix_layout layout)
{
    static const fcull_load_options without_warnings;
    size_t runs = 0;
    for (size_t i = 0; i < outline->part_count; i++)
        runs += is_long_run(&outline->parts[i]);
    const unsigned threads = parallel_workers(outline->threads, runs, 1);
    read_ahead *ahead = threads > 1 ? allocate_zeroed(1, sizeof *ahead) : NULL;
    if (!ahead)
        return NULL;
    *ahead = (read_ahead){
        .outline = outline,
        .threads = threads,
        .slot_count = min_size((size_t)threads * RUNS_PER_THREAD, MOST_RUNS),
    };
    ahead->readers = allocate_zeroed(threads, sizeof *ahead->readers);
    ahead->slots = allocate_zeroed(ahead->slot_count, sizeof *ahead->slots);
    bool ok = ahead->readers && ahead->slots;
    for (unsigned i = 0; ok && i < threads; i++) {
        run_reader *own = &ahead->readers[i];
        own->reader =
            (json_reader){.options = &without_warnings, .error = &own->ignored, .layout = layout};
        own->tree = json_tree_create();
        ok = own->tree != NULL;
    }
    if (ok)
        return ahead;
    read_ahead_free(ahead);
    return NULL;
}

void read_ahead_free(read_ahead *ahead)
{
    if (!ahead)
        return;
    for (unsigned i = 0; ahead->readers && i < ahead->threads; i++) {
        unknown_keys_free(&ahead->readers[i].reader);
        json_tree_free(ahead->readers[i].tree);
    }
    for (size_t i = 0; ahead->slots && i < ahead->slot_count; i++)
        objects_free(&ahead->slots[i].objects);
    release(ahead->readers);
    release(ahead->slots);
    release(ahead);
}

/* Returns whether the objects can be used. Each reader gets its runs in the file's order, so the
 * first place where the file has an unknown key is also the first where some reader meets it. */
static bool read_quietly(run_reader *own, json_cursor cursor, json_run run, object_table *objects)
{
    json_reader *reader = &own->reader;
    const size_t keys_met = reader->judged_keys.list.count;
    cursor.error = reader->error;
    cursor.begin = cursor.at = run.begin;
    objects_clear(objects);
    if (!objects_reserve(objects, run.count, reader->error))
        return false;
    for (size_t i = 0; i < run.count; i++) {
        cursor.at = json_next_token(cursor.at);
        if (!json_begin_element(reader, own->tree, &cursor, false) ||
            !json_read_object(reader, objects))
            return false;
    }
    return reader->judged_keys.list.count == keys_met;
}

static void fill_slots(void *context, unsigned worker, size_t begin, size_t end)
{
    read_ahead *ahead = context;
    for (run_slot *slot = &ahead->slots[begin]; slot < &ahead->slots[end]; slot++)
        slot->usable = read_quietly(&ahead->readers[worker], ahead->outline->start,
                                    slot->part->objects, &slot->objects);
}

/* Reads the next long runs, from `part` on. */
static void read_wave(read_ahead *ahead, const outline_part *part)
{
    const outline_part *const end = ahead->outline->parts + ahead->outline->part_count;
    ahead->filled = ahead->taken = 0;
    for (; part < end && ahead->filled < ahead->slot_count; part++) {
        if (is_long_run(part))
            ahead->slots[ahead->filled++].part = part;
    }
    parallel_for_workers(ahead->threads, ahead->filled, 1, fill_slots, ahead);
}

const object_table *read_ahead_take(read_ahead *ahead, const outline_part *part)
{
    if (!is_long_run(part))
        return NULL;
    if (ahead->taken == ahead->filled)
        read_wave(ahead, part);
    const run_slot *slot = &ahead->slots[ahead->taken++];
    return slot->usable ? &slot->objects : NULL;
}
