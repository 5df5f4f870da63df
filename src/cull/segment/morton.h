/* Sorts objects along a Morton curve, on which every cell of an octree or grid is one range. */
#ifndef FCULL_CULL_SEGMENT_MORTON_H
#define FCULL_CULL_SEGMENT_MORTON_H

#include "base/radix_sort.h"
#include "cull/segment/packed_bounds.h"

/* A key has three bits for each of ten levels of cubic cells, below a digit that sets giants and
 * strays apart, so that they do not swell the nodes of ordinary objects. In a long, thin
 * scene, the first levels instead cut the long axis into eight slabs each, so no bits are wasted.
 */
enum { MORTON_LEVELS = 10, BITS_PER_LEVEL = 3 };

typedef struct {
    const object_table *objects;
    bool two_axes;              /* leaves the thinnest axis out of the keys */
    keyed_value *items, *spare; /* an item's value is its object's number */
    radix_options sorting;
    packed_bounds *packed; /* if not NULL, the first sort packs each object into its place here */
    bool is_packed;        /* that has been done, so later sorts read from there */
} morton_order;

/* Fits cells to the objects of a range of items, gives each its key and sorts them. Objects that
 * no filter can stand for come last; returns where they begin. */
size_t morton_sort(const morton_order *order, size_t begin, size_t end);

/* The first item of a sorted range whose key, without its lowest `shift` bits, is not that of
 * the range's first. */
size_t morton_cell_end(const keyed_value *items, size_t begin, size_t end, unsigned shift);

/* The highest bit in which the keys of a sorted range differ, counting from 1; 0 if none. */
static inline unsigned morton_differing_bits(const keyed_value *items, size_t begin, size_t end)
{
    const uint32_t difference = items[begin].key ^ items[end - 1].key;
    return difference ? 32 - (unsigned)__builtin_clz(difference) : 0;
}

#endif
