#include "cull/build/morton.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "cull/build/filter_bounds.h"

enum { CELLS = 1 << MORTON_LEVELS, WIDEST_DIGIT = 11, ITEMS_PER_TASK = 1 << 15 };

#define KEY_GIANT (1U << 30)
#define KEY_STRAY (2U << 30)
#define KEY_UNFILTERABLE UINT32_MAX

/* Bounds for most of the centres, from a sample. Taking the smallest of a few samples leaves out
 * rare strays, which would otherwise crowd everything else into one cell. */
static aabb typical_bounds(const morton_order *order, size_t begin, size_t end)
{
    enum { SAMPLES = 3, LARGEST_SAMPLE = 256 };
    const size_t count = end - begin, size = min_size(LARGEST_SAMPLE, 24 + count / 256);
    random_source random = {count};
    aabb smallest = {{{0}}, {{0}}};
    double smallest_side = HUGE_VAL;
    for (int sample = 0; sample < SAMPLES; sample++) {
        aabb centers = aabb_empty();
        for (size_t i = 0; i < size; i++) {
            filter_bounds bounds;
            if (filter_bounds_of(order->objects,
                                 order->items[begin + random_below(&random, count)].object,
                                 is_plain_scene(order->objects), &bounds)) {
                const vec3 center = aabb_center(&bounds.box);
                aabb_include(&centers, &(aabb){center, center});
            }
        }
        const double side = vec3_magnitude(aabb_half(&centers));
        if (side < smallest_side) {
            smallest = centers;
            smallest_side = side;
        }
    }
    return aabb_around(aabb_center(&smallest),
                       vec3_scale(aabb_half(&smallest), 1 + 3.0 / (double)size));
}

typedef struct {
    const morton_order *order;
    keyed_object *items;
    vec3 corner;
    double cells_per_unit;
    uint32_t axes_used; /* a mask of the key's bits */
    atomic_bool met_unfilterable;
} keying;

/* The bits of each cell number, moved three places apart. */
#define SPREAD_2(n) (n), (n) + 01
#define SPREAD_4(n) SPREAD_2(n), SPREAD_2((n) + 010)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 0100), SPREAD_4((n) + 01000), SPREAD_4((n) + 01100)
#define SPREAD_64(n)                                                                               \
    SPREAD_16(n), SPREAD_16((n) + 010000), SPREAD_16((n) + 0100000), SPREAD_16((n) + 0110000)
#define SPREAD_256(n)                                                                              \
    SPREAD_64(n), SPREAD_64((n) + 01000000), SPREAD_64((n) + 010000000), SPREAD_64((n) + 011000000)
static const uint32_t SPREAD[CELLS] = {SPREAD_256(0), SPREAD_256(0100000000),
                                       SPREAD_256(01000000000), SPREAD_256(01100000000)};

static void give_keys(void *context, size_t begin, size_t end)
{
    keying *shared = context;
    const object_table objects = *shared->order->objects;
    const bool plain = is_plain_scene(&objects);
    const vec3 twice_corner = vec3_scale(shared->corner, 2);
    const double half_scale = shared->cells_per_unit / 2,
                 giant = CELLS / 8.0 / shared->cells_per_unit;
    const uint32_t axes_used = shared->axes_used;
    for (keyed_object *item = shared->items + begin; item < shared->items + end; item++) {
        filter_bounds bounds;
        if (!filter_bounds_of(&objects, item->object, plain, &bounds)) {
            item->key = KEY_UNFILTERABLE;
            shared->met_unfilterable = true;
            continue;
        }
        uint32_t key = 0;
        double size = 0, astray = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double low = bounds.box.min.v[axis], high = bounds.box.max.v[axis];
            const double cell = (low + high - twice_corner.v[axis]) * half_scale;
            const double nearest = clamp(cell, 0, CELLS - 1);
            key |= SPREAD[(int)nearest] << axis;
            size = greater(size, high - low);
            astray = greater(astray, fabs(cell - nearest));
        }
        item->key = (key & axes_used) | (astray > CELLS ? KEY_STRAY : size > giant ? KEY_GIANT : 0);
    }
}

static size_t move_unfilterable_last(keyed_object *items, keyed_object *spare, size_t count)
{
    size_t kept = 0, moved = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].key == KEY_UNFILTERABLE)
            spare[moved++] = items[i];
        else
            items[kept++] = items[i];
    }
    memcpy(items + kept, spare, moved * sizeof *items);
    return kept;
}

/* A radix sort from the top digit down, so that all but the first pass work within the cache.
 * The items are in `from`; they must end up in `to` if `crosses`, and in `from` if not. */
typedef struct {
    keyed_object *from, *to;
    bool crosses;
    size_t unsorted_run;
    uint32_t ends[1 << WIDEST_DIGIT];
} radix_pass;

static void radix_sort(keyed_object *from, keyed_object *to, size_t count, bool crosses,
                       size_t unsorted_run, unsigned threads);

static void sort_buckets(void *context, size_t first, size_t last)
{
    const radix_pass *pass = context;
    const size_t start = first ? pass->ends[first - 1] : 0;
    size_t settled = start; /* small buckets are copied back together, where that is needed */
    for (size_t bucket = first, begin = start; bucket < last; begin = pass->ends[bucket++]) {
        const size_t count = pass->ends[bucket] - begin;
        if (count <= pass->unsorted_run)
            continue;
        if (!pass->crosses)
            memcpy(pass->from + settled, pass->to + settled, (begin - settled) * sizeof *pass->to);
        radix_sort(pass->to + begin, pass->from + begin, count, !pass->crosses, pass->unsorted_run,
                   1);
        settled = begin + count;
    }
    if (!pass->crosses)
        memcpy(pass->from + settled, pass->to + settled,
               (pass->ends[last - 1] - settled) * sizeof *pass->to);
}

static void radix_sort(keyed_object *from, keyed_object *to, size_t count, bool crosses,
                       size_t unsorted_run, unsigned threads)
{
    uint32_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= from[i].key ^ from[0].key;
    if (!varying) {
        if (crosses)
            memcpy(to, from, count * sizeof *to);
        return;
    }
    const size_t top = 32 - (size_t)__builtin_clz(varying);
    const size_t count_bits = 64 - (size_t)__builtin_clzll(count);
    const size_t bits = min_size(min_size(WIDEST_DIGIT, top), max_size(count_bits, 4) - 2);
    const size_t shift = top - bits, buckets = (size_t)1 << bits;
    radix_pass pass;
    pass.from = from;
    pass.to = to;
    pass.crosses = crosses;
    pass.unsorted_run = unsorted_run;
    memset(pass.ends, 0, buckets * sizeof *pass.ends);
    for (size_t i = 0; i < count; i++)
        pass.ends[from[i].key >> shift & (buckets - 1)]++;
    for (uint32_t bucket = 0, sum = 0; bucket < buckets; bucket++) {
        sum += pass.ends[bucket];
        pass.ends[bucket] = sum - pass.ends[bucket];
    }
    for (size_t i = 0; i < count; i++)
        to[pass.ends[from[i].key >> shift & (buckets - 1)]++] = from[i];
    if (threads > 1 && count > (size_t)2 * ITEMS_PER_TASK)
        parallel_for(threads, buckets, 8, sort_buckets, &pass);
    else
        sort_buckets(&pass, 0, buckets);
}

static uint32_t axes_for(const morton_order *order, vec3 half)
{
    const uint32_t x_bits = 01111111111;
    int narrowest = 1;
    for (int axis = 0; axis < 3; axis++)
        narrowest = half.v[axis] < half.v[narrowest] ? axis : narrowest;
    return order->two_axes ? ~(x_bits << narrowest) : UINT32_MAX;
}

size_t morton_sort(const morton_order *order, size_t begin, size_t end)
{
    const aabb cells = typical_bounds(order, begin, end);
    const double side = greater(2 * vec3_magnitude(aabb_half(&cells)), 0x1p-200);
    keying shared = {
        order, order->items + begin, cells.min, CELLS / side, axes_for(order, aabb_half(&cells)),
        false};
    size_t count = end - begin;
    parallel_for(order->threads, count, ITEMS_PER_TASK, give_keys, &shared);
    if (shared.met_unfilterable)
        count = move_unfilterable_last(shared.items, order->spare + begin, count);
    radix_sort(shared.items, order->spare + begin, count, false, order->unsorted_run,
               order->threads);
    return begin + count;
}

size_t morton_cell_end(const keyed_object *items, size_t begin, size_t end, unsigned shift)
{
    const uint64_t cell = (uint64_t)items[begin].key >> shift;
    for (size_t span = end - begin; span > 1; span -= span / 2)
        begin += (uint64_t)items[begin + span / 2].key >> shift == cell ? span / 2 : 0;
    return begin + 1;
}
