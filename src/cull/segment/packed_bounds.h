/* A transformed object takes long to bound, and lies in four cache lines of the scene. A tree packs
 * each such object into one line. The build fetches that again in sorted order, and a query uses it
 * as a second filter (see kernel/oriented.h). */
#ifndef FCULL_CULL_SEGMENT_PACKED_BOUNDS_H
#define FCULL_CULL_SEGMENT_PACKED_BOUNDS_H

#include "cull/segment/filter_bounds.h"

/* A transformed box in the world, without its padding. It is the centre, plus or minus each half
 * edge. */
typedef struct {
    vec3 center;
    float half_edge[3][3];
    /* A margin that is worked out from these floats is off by less than this, even with the
     * verdict's allowance added. It is never 0. */
    float slack;
} packed_box;

typedef union packed_bounds {
    alignas(CACHE_LINE) packed_box oriented;
    /* The filter bounds of any other object. */
    struct {
        aabb box;
        double rounding_scale;
        float gap;
        float zero; /* lies where `slack` does */
    } other;
} packed_bounds;

_Static_assert(sizeof(packed_bounds) == CACHE_LINE &&
                   offsetof(packed_bounds, oriented.slack) == offsetof(packed_bounds, other.zero),
               "one line, whose last float tells the two forms apart");

static inline bool is_oriented(const packed_bounds *packed)
{
    return packed->oriented.slack != 0;
}

/* Packs up to LANES objects, each into its place in `table`, and says where they lie.
 * Returns a bit for each that a filter can stand for. */
uint32_t pack_bounds(const object_table *objects, const uint32_t *list, size_t count,
                     packed_bounds *table, rough_place *places);

/* Where an object that was packed lies. */
static inline rough_place packed_place(const packed_bounds *packed)
{
    if (!is_oriented(packed))
        return place_of_box(&packed->other.box);
    float reach = 0;
    for (int edge = 0; edge < 3; edge++) {
        const float *along = packed->oriented.half_edge[edge];
        reach += fabsf(along[0]) + fabsf(along[1]) + fabsf(along[2]);
    }
    return (rough_place){vec3_scale(packed->oriented.center, 2), 2 * (double)reach};
}

/* The filter bounds of up to LANES objects that were packed, and that a filter can stand for. */
void unpack_bounds(const object_table *objects, const uint32_t *list, size_t count,
                   const packed_bounds *table, bounds_columns *columns);

#endif
