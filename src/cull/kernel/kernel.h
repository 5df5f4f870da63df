/* The kernel is compiled once for each instruction set, and one is chosen at run time. */
#ifndef FCULL_CULL_KERNEL_KERNEL_H
#define FCULL_CULL_KERNEL_KERNEL_H

#include "cull/segment/segment.h"

/* Some of the LANES positions from `first` in a segment. */
typedef struct {
    uint32_t first, lanes;
} span;

/* What a query found in its first segment, and left out of its list. */
typedef struct {
    span *of; /* room for one for each of the segment's blocks, and one more */
    size_t count, objects;
    const uint8_t *always_listed; /* a position set, or NULL */
} span_list;

typedef struct {
    const segment *segments;
    size_t segment_count;
    bool prunes; /* whether to walk the nodes as trees, or to test every object */
    const fcull_frustum *frustum;
    uint32_t *visible; /* room for every object, and VECTOR_OVERRUN */
    uint32_t *pending; /* room for a stack of nodes: one for every LANES objects, and one more */
    span_list *spans;  /* empty; NULL to list every object */
} kernel_query;

typedef fcull_visible kernel(const kernel_query *query);

kernel kernel_avx512, kernel_avx2, kernel_sse2, kernel_neon, kernel_portable;

typedef struct {
    const char *name;
    kernel *query;            /* NULL if it belongs to another architecture */
    bool (*cpu_has_it)(void); /* NULL if every CPU of the architecture has it */
} instruction_set;

/* "auto" or NULL gives the fastest. Fails for one that this CPU lacks. */
const instruction_set *isa_named(const char *name, fcull_error *error);

#endif
