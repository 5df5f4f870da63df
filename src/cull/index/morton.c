#include "cull/index/morton.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "cull/index/filter_bounds.h"

enum {
    CELLS = 1 << MORTON_LEVELS,
    MOST_BUCKET_BITS = 11,
    SPARE_BITS = 2,
    ITEMS_PER_TASK = 1 << 15
};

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
        const double side = vec3_max_abs(aabb_half(&centers));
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
    double giant;       /* the size above which an object is one */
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

/* For an object that is outside the cells or large: the rare case. */
static uint32_t place_unusual(const keying *grid, size_t object, uint64_t cell[3])
{
    filter_bounds bounds;
    if (!filter_bounds_of_any(grid->order->objects, object, &bounds))
        return KEY_UNFILTERABLE;
    const vec3 at =
        vec3_scale(vec3_sub(aabb_center(&bounds.box), grid->corner), grid->cells_per_unit);
    bool astray = false;
    for (int axis = 0; axis < 3; axis++) {
        astray |= at.v[axis] < -CELLS || at.v[axis] > 2 * CELLS;
        cell[axis] = (uint64_t)clamp(at.v[axis], 0, CELLS - 1);
    }
    return astray                                                   ? KEY_STRAY
           : 2 * vec3_max_abs(aabb_half(&bounds.box)) > grid->giant ? KEY_GIANT
                                                                    : 0;
}

static inline uint32_t interleave(const uint64_t cell[3])
{
    return SPREAD[cell[0]] | SPREAD[cell[1]] << 1 | SPREAD[cell[2]] << 2;
}

static void give_keys(void *context, size_t begin, size_t end)
{
    keying *grid = context;
    const object_table *objects = grid->order->objects;
    const uint8_t *kinds = objects->kind;
    const aabb *plain_boxes = is_plain_scene(objects) ? objects->box : NULL;
    /* Measuring from the middle of the first cell makes the nearest integer the cell's number. */
    const double half_scale = grid->cells_per_unit / 2, cell_size = 1 / grid->cells_per_unit;
    const vec3 twice_origin =
        vec3_add(vec3_scale(grid->corner, 2), (vec3){{cell_size, cell_size, cell_size}});
    const double giant = grid->giant;
    const uint32_t axes_used = grid->axes_used;
    for (keyed_object *item = grid->items + begin, *last = grid->items + end; item < last; item++) {
        filter_bounds bounds;
        const aabb *box = &bounds.box;
        if (plain_boxes && is_plain_box(kinds[item->object]))
            box = &plain_boxes[item->object];
        else if (!filter_bounds_of_any(objects, item->object, &bounds))
            bounds.box = (aabb){.max = {{HUGE_VAL}}};
        uint64_t cell[3];
        const vec3 size = vec3_sub(box->max, box->min);
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = nearest_integer_bits(
                (box->min.v[axis] + box->max.v[axis] - twice_origin.v[axis]) * half_scale);
        if ((cell[0] | cell[1] | cell[2]) < CELLS && size.v[0] + size.v[1] + size.v[2] <= giant) {
            item->key = interleave(cell) & axes_used;
            continue;
        }
        uint64_t nearest[3] = {0};
        item->key = place_unusual(grid, item->object, nearest);
        item->key |= interleave(nearest) & axes_used;
        if (item->key == KEY_UNFILTERABLE)
            grid->met_unfilterable = true;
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
    uint32_t ends[1 << (MOST_BUCKET_BITS + SPARE_BITS)];
} radix_pass;

static void radix_sort(keyed_object *from, keyed_object *to, size_t count, bool crosses,
                       size_t unsorted_run, unsigned threads);

/* Finding several places before storing to any keeps loads from waiting on those stores. */
static void scatter(const keyed_object *from, keyed_object *to, size_t count, size_t shift,
                    size_t mask, uint32_t *next)
{
    enum { BATCH = 8 };
    size_t done = 0;
    for (; done + BATCH <= count; done += BATCH) {
        uint32_t *counters[BATCH], places[BATCH];
        keyed_object batch[BATCH];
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
    /* A digit is widened over bits that never vary, as a flat scene's heights do not. */
    const size_t wanted = min_size(MOST_BUCKET_BITS, max_size(count_bits, 4) - 2);
    size_t shift = top;
    for (size_t useful = 0; shift && useful < wanted && top - shift < wanted + SPARE_BITS;)
        useful += varying >> --shift & 1;
    const size_t buckets = (size_t)1 << (top - shift);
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
    scatter(from, to, count, shift, buckets - 1, pass.ends);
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
    const double side = greater(2 * vec3_max_abs(aabb_half(&cells)), 0x1p-200);
    keying shared = {order,     order->items + begin,
                     cells.min, CELLS / side,
                     side / 8,  axes_for(order, aabb_half(&cells)),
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
