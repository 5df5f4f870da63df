#include "cull/segment/morton.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

enum { CELLS = 1 << MORTON_LEVELS, ITEMS_PER_TASK = 1 << 15 };

/* A later sort meets its objects in no order, so each is prefetched this many items early. */
enum { AHEAD = 16 };

/* The top digit of a key. A giant is large beside the whole grid, and a stray is far outside it. */
#define KEY_GIANT (1U << 30)
#define KEY_STRAY (2U << 30)
#define KEY_UNFILTERABLE (3U << 30)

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
                                 order->items[begin + random_below(&random, count)].value,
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
    /* A sample of n falls short of the whole range by about 2 / n. */
    return aabb_around(aabb_center(&smallest),
                       vec3_scale(aabb_half(&smallest), 1 + 3.0 / (double)size));
}

typedef struct {
    const morton_order *order;
    keyed_value *items;
    vec3 corner;
    vec3 twice_first_center; /* of the cell at the corner */
    double cells_per_unit;
    uint64_t last_cell[3]; /* along each axis; one less than a power of two */
    unsigned slab_levels;  /* see MORTON_LEVELS */
    double giant;          /* the size above which an object is one */
    uint32_t axes_used;    /* a mask of the key's bits */
} cell_grid;

/* The bits of each cell number, moved three places apart. In octal, that is one to a digit. */
#define SPREAD_2(n) (n), (n) + 01
#define SPREAD_4(n) SPREAD_2(n), SPREAD_2((n) + 010)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 0100), SPREAD_4((n) + 01000), SPREAD_4((n) + 01100)
#define SPREAD_64(n)                                                                               \
    SPREAD_16(n), SPREAD_16((n) + 010000), SPREAD_16((n) + 0100000), SPREAD_16((n) + 0110000)
#define SPREAD_256(n)                                                                              \
    SPREAD_64(n), SPREAD_64((n) + 01000000), SPREAD_64((n) + 010000000), SPREAD_64((n) + 011000000)
static const uint32_t SPREAD[CELLS] = {SPREAD_256(0), SPREAD_256(0100000000),
                                       SPREAD_256(01000000000), SPREAD_256(01100000000)};

static inline uint32_t interleave(const uint64_t cell[3])
{
    return SPREAD[cell[0]] | SPREAD[cell[1]] << 1 | SPREAD[cell[2]] << 2;
}

/* Only the long axis has bits above those of the cubic levels, and they lead the key. */
static inline uint32_t cell_key(const cell_grid *grid, const uint64_t cell[3])
{
    if (!grid->slab_levels)
        return interleave(cell) & grid->axes_used;
    const unsigned cubic_levels = MORTON_LEVELS - grid->slab_levels;
    const uint64_t low = low_bits(cubic_levels), slab = (cell[0] | cell[1] | cell[2]) & ~low;
    return (uint32_t)slab << (BITS_PER_LEVEL - 1) * cubic_levels |
           interleave((uint64_t[]){cell[0] & low, cell[1] & low, cell[2] & low});
}

/* The rare case: an object that is outside the cells, large or unfilterable. It takes the nearest
 * cell, under the top digit that suits it. */
static uint32_t unusual_key(const cell_grid *grid, size_t object)
{
    const object_table *objects = grid->order->objects;
    filter_bounds bounds;
    if (!filter_bounds_of(objects, object, is_plain_scene(objects), &bounds))
        return KEY_UNFILTERABLE;
    const vec3 at =
        vec3_scale(vec3_sub(aabb_center(&bounds.box), grid->corner), grid->cells_per_unit);
    uint64_t cell[3];
    bool astray = false;
    for (int axis = 0; axis < 3; axis++) {
        const double last = (double)grid->last_cell[axis];
        astray |= at.v[axis] < -last || at.v[axis] > 2 * last;
        cell[axis] = (uint64_t)clamp(at.v[axis], 0, last);
    }
    if (!astray) {
        const bool is_giant = 2 * vec3_max_abs(aabb_half(&bounds.box)) > grid->giant;
        return (is_giant ? KEY_GIANT : 0) | cell_key(grid, cell);
    }
    /* Strays lie far beside any slabs, so they get the coarser cells of a whole cube. */
    const double coarser = 1U << (BITS_PER_LEVEL - 1) * grid->slab_levels;
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (uint64_t)clamp(at.v[axis] / coarser, 0, CELLS - 1);
    return KEY_STRAY | (interleave(cell) & grid->axes_used);
}

static ALWAYS_INLINE uint32_t key_of(const cell_grid *grid, uint32_t object, rough_place place)
{
    /* Measuring from the middle of the first cell makes the nearest integer the cell's number. */
    uint64_t cell[3];
    bool outside = false;
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] =
            nearest_integer_bits((place.twice_center.v[axis] - grid->twice_first_center.v[axis]) *
                                 (grid->cells_per_unit / 2));
        outside = outside || cell[axis] > grid->last_cell[axis];
    }
    if (!outside && place.girth <= grid->giant)
        return cell_key(grid, cell);
    return unusual_key(grid, object);
}

static void give_plain_keys(void *context, size_t begin, size_t end)
{
    const cell_grid grid = *(const cell_grid *)context;
    const uint8_t *kinds = grid.order->objects->kind;
    const aabb *boxes = grid.order->objects->box;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD < end)
            __builtin_prefetch(&boxes[grid.items[i + AHEAD].value]);
        const uint32_t object = grid.items[i].value;
        grid.items[i].key = is_plain_box(kinds[object])
                                ? key_of(&grid, object, place_of_box(&boxes[object]))
                                : unusual_key(&grid, object);
    }
}

/* Finds where up to LANES objects lie. Returns a bit for each that a filter can stand for. */
static uint32_t find_places(const morton_order *order, const uint32_t *list, size_t count,
                            rough_place *places)
{
    if (order->packed)
        return pack_bounds(order->objects, list, count, order->packed, places);
    bounds_columns columns;
    const uint32_t filterable = filter_bounds_of_list(order->objects, list, count, &columns);
    for (size_t lane = 0; lane < count; lane++) {
        const aabb box = columns_get(&columns, lane).box;
        places[lane] = place_of_box(&box);
    }
    return filterable;
}

static void give_any_keys(void *context, size_t begin, size_t end)
{
    const cell_grid grid = *(const cell_grid *)context;
    for (size_t first = begin; first < end; first += LANES) {
        keyed_value *items = grid.items + first;
        const size_t count = min_size(end - first, LANES);
        uint32_t list[LANES];
        for (size_t lane = 0; lane < count; lane++)
            list[lane] = items[lane].value;
        rough_place places[LANES];
        const uint32_t filterable = find_places(grid.order, list, count, places);
        for (size_t lane = 0; lane < count; lane++)
            items[lane].key =
                filterable >> lane & 1 ? key_of(&grid, list[lane], places[lane]) : KEY_UNFILTERABLE;
    }
}

/* For a later sort, of objects that a filter can stand for. */
static void give_packed_keys(void *context, size_t begin, size_t end)
{
    const cell_grid grid = *(const cell_grid *)context;
    const packed_bounds *packed = grid.order->packed;
    for (size_t i = begin; i < end; i++) {
        __builtin_prefetch(&packed[grid.items[min_size(i + AHEAD, end - 1)].value]);
        keyed_value *item = &grid.items[i];
        item->key = key_of(&grid, item->value, packed_place(&packed[item->value]));
    }
}

static uint32_t axes_for(const morton_order *order, vec3 half)
{
    const uint32_t x_bits = 01111111111;
    return order->two_axes ? ~(x_bits << thinnest_axis(half)) : UINT32_MAX;
}

/* As many as leave each slab at least as long as it is wide. */
static unsigned count_slab_levels(const morton_order *order, vec3 half, int long_axis)
{
    enum { MOST = MORTON_LEVELS / 2 };
    const double width = greater(half.v[(long_axis + 1) % 3], half.v[(long_axis + 2) % 3]);
    unsigned levels = 0;
    while (!order->two_axes && levels < MOST &&
           width * (1U << BITS_PER_LEVEL * (levels + 1)) < half.v[long_axis])
        levels++;
    return levels;
}

static cell_grid fit_grid(const morton_order *order, size_t begin, size_t end)
{
    const aabb cells = typical_bounds(order, begin, end);
    const vec3 half = aabb_half(&cells);
    const double side = greater(2 * vec3_max_abs(half), 1 / FILTER_SCALE_LIMIT);
    const int long_axis = thinnest_axis(vec3_scale(half, -1));
    cell_grid grid = {.order = order,
                      .items = order->items + begin,
                      .corner = cells.min,
                      .slab_levels = count_slab_levels(order, half, long_axis),
                      .giant = side / 8,
                      .axes_used = axes_for(order, half)};
    const unsigned cubic_levels = MORTON_LEVELS - grid.slab_levels;
    const unsigned long_bits = cubic_levels + BITS_PER_LEVEL * grid.slab_levels;
    grid.cells_per_unit = (1U << long_bits) / side;
    for (int axis = 0; axis < 3; axis++) {
        grid.last_cell[axis] = low_bits(axis == long_axis ? long_bits : cubic_levels);
        grid.twice_first_center.v[axis] = 2 * grid.corner.v[axis] + 1 / grid.cells_per_unit;
    }
    return grid;
}

size_t morton_sort(const morton_order *order, size_t begin, size_t end)
{
    cell_grid grid = fit_grid(order, begin, end);
    void (*give_keys)(void *context, size_t begin, size_t end) = give_any_keys;
    if (order->is_packed)
        give_keys = give_packed_keys;
    else if (is_plain_scene(order->objects) && order->objects->box)
        give_keys = give_plain_keys;
    parallel_for(order->sorting.threads, end - begin, ITEMS_PER_TASK, give_keys, &grid);
    radix_sort(grid.items, order->spare + begin, end - begin, &order->sorting);
    while (end > begin && order->items[end - 1].key == KEY_UNFILTERABLE)
        end--;
    return end;
}

size_t morton_cell_end(const keyed_value *items, size_t begin, size_t end, unsigned shift)
{
    /* A binary search without branches, for the last item in the cell. */
    const uint64_t cell = (uint64_t)items[begin].key >> shift;
    size_t last = begin;
    for (size_t span = end - begin; span > 1; span -= span / 2) {
        const bool same_cell = (uint64_t)items[last + span / 2].key >> shift == cell;
        last += same_cell ? span / 2 : 0;
    }
    return last + 1;
}
