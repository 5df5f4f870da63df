/* The sort goes from the top digit down, so that all but the first pass work within the cache.
 * Each pass moves the items from one of the two arrays to the other. */
#include "base/radix_sort.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum {
    MAX_VARYING_BITS = 11, /* in a digit; more buckets than that would overflow the first cache */
    MAX_CONSTANT_BITS = 2, /* that a digit may span besides, as a flat scene's heights never vary */
    MAX_BUCKETS = 1 << (MAX_VARYING_BITS + MAX_CONSTANT_BITS),
    /* Nested passes share 32 bits of key, so at most two have full digits, and the rest need less
     * than a third would. */
    COUNTERS_PER_THREAD = 3 * MAX_BUCKETS,
    ITEMS_PER_THREAD = 1 << 15,
    BUCKETS_PER_TASK = 8,
};

/* One pass: its items move from `from` into buckets in `to`. */
typedef struct {
    keyed_value *from, *to;
    size_t count;
    bool finish_in_to; /* where the sorted items must end up; else in `from` */
    size_t unsorted_run;
    uint32_t *ends; /* of each bucket; the counters after these are free for the passes below */
    size_t buckets, shift; /* the digit starts at bit `shift` */
    size_t slice;          /* how many items one thread counts and scatters */
} radix_pass;

static void sort_pass(radix_pass *pass, unsigned threads);

size_t radix_counter_count(size_t count, unsigned threads)
{
    return (size_t)parallel_workers(threads, count, ITEMS_PER_THREAD) * COUNTERS_PER_THREAD;
}

/* Each slice has counters of its own. */
static uint32_t *counters_of(const radix_pass *pass, size_t slice)
{
    return pass->ends + slice * COUNTERS_PER_THREAD;
}

/* Finding several places before storing to any keeps loads from waiting on those stores. */
static void scatter(void *context, size_t begin, size_t end)
{
    enum { BATCH = 8 };
    const radix_pass *pass = context;
    const keyed_value *from = pass->from + begin;
    keyed_value *to = pass->to;
    uint32_t *next = counters_of(pass, begin / pass->slice);
    const size_t count = end - begin, shift = pass->shift, mask = pass->buckets - 1;
    size_t done = 0;
    for (; done + BATCH <= count; done += BATCH) {
        uint32_t *counters[BATCH], places[BATCH];
        keyed_value batch[BATCH];
        memcpy(batch, from + done, sizeof batch);
        for (size_t i = 0; i < BATCH; i++)
            counters[i] = &next[batch[i].key >> shift & mask];
        for (size_t i = 0; i < BATCH; i++)
            places[i] = (*counters[i])++;
        for (size_t i = 0; i < BATCH; i++)
            to[places[i]] = batch[i];
    }
    for (; done < count; done++)
        to[next[from[done].key >> shift & mask]++] = from[done];
}

static void count_digits(void *context, size_t begin, size_t end)
{
    const radix_pass *pass = context;
    const keyed_value *items = pass->from;
    uint32_t *counters = counters_of(pass, begin / pass->slice);
    const size_t shift = pass->shift, buckets = pass->buckets;
    memset(counters, 0, buckets * sizeof *counters);
    for (size_t i = begin; i < end; i++)
        counters[items[i].key >> shift & (buckets - 1)]++;
}

/* Turns each slice's counts into where its part of each bucket starts. Scattering advances them to
 * the ends. The slices keep their order, so the result is the same on any number of threads. */
static inline void find_starts(const radix_pass *pass, size_t slices)
{
    uint32_t start = 0;
    for (size_t bucket = 0, buckets = pass->buckets; bucket < buckets; bucket++) {
        for (size_t slice = 0; slice < slices; slice++) {
            uint32_t *counter = &counters_of(pass, slice)[bucket];
            const uint32_t size = *counter;
            *counter = start;
            start += size;
        }
    }
}

/* Buckets that are too small to sort still have to reach the array where the pass finishes. */
static void settle(const radix_pass *pass, size_t begin, size_t end)
{
    if (!pass->finish_in_to)
        memcpy(pass->from + begin, pass->to + begin, (end - begin) * sizeof *pass->to);
}

static void sort_buckets(void *context, unsigned worker, size_t first, size_t last)
{
    const radix_pass *pass = context;
    size_t begin = first ? pass->ends[first - 1] : 0;
    size_t settled = begin;
    for (size_t bucket = first; bucket < last; bucket++) {
        const size_t end = pass->ends[bucket];
        if (end - begin > pass->unsorted_run) {
            settle(pass, settled, begin);
            radix_pass below = {
                .from = pass->to + begin,
                .to = pass->from + begin,
                .count = end - begin,
                .finish_in_to = !pass->finish_in_to,
                .unsorted_run = pass->unsorted_run,
                .ends = pass->ends + pass->buckets + (size_t)worker * COUNTERS_PER_THREAD,
            };
            sort_pass(&below, 1);
            settled = end;
        }
        begin = end;
    }
    settle(pass, settled, begin);
}

/* The digit starts at the highest bit that varies, and leaves about four items to a bucket. */
static void choose_digit(radix_pass *pass, uint32_t varying)
{
    const size_t top = 32 - (size_t)__builtin_clz(varying);
    const size_t count_bits = 64 - (size_t)__builtin_clzll(pass->count);
    const size_t wanted = min_size(MAX_VARYING_BITS, max_size(count_bits, 4) - 2);
    size_t shift = top, useful = 0;
    while (shift > 0 && useful < wanted && top - shift < wanted + MAX_CONSTANT_BITS) {
        shift--;
        useful += varying >> shift & 1;
    }
    pass->buckets = (size_t)1 << (top - shift);
    pass->shift = shift;
}

static void sort_on_threads(radix_pass *pass, unsigned threads)
{
    const size_t slices = divide_up(pass->count, pass->slice);
    parallel_for(threads, pass->count, pass->slice, count_digits, pass);
    find_starts(pass, slices);
    parallel_for(threads, pass->count, pass->slice, scatter, pass);
    memmove(pass->ends, counters_of(pass, slices - 1), pass->buckets * sizeof *pass->ends);
    parallel_for_workers(threads, pass->buckets, BUCKETS_PER_TASK, sort_buckets, pass);
}

static void sort_pass(radix_pass *pass, unsigned threads)
{
    const keyed_value *items = pass->from;
    uint32_t varying = 0;
    for (size_t i = 0; i < pass->count; i++)
        varying |= items[i].key ^ items[0].key;
    if (!varying) {
        if (pass->finish_in_to)
            memcpy(pass->to, items, pass->count * sizeof *items);
        return;
    }
    choose_digit(pass, varying);
    pass->slice = divide_up(pass->count, threads);
    if (threads > 1) {
        sort_on_threads(pass, threads);
        return;
    }
    count_digits(pass, 0, pass->count);
    find_starts(pass, 1);
    scatter(pass, 0, pass->count);
    sort_buckets(pass, 0, 0, pass->buckets);
}

void radix_sort(keyed_value *items, keyed_value *spare, size_t count, const radix_options *options)
{
    radix_pass pass = {.from = items,
                       .to = spare,
                       .count = count,
                       .unsorted_run = options->unsorted_run,
                       .ends = options->counters};
    sort_pass(&pass, parallel_workers(options->threads, count, ITEMS_PER_THREAD));
}
