/* Accessors: typed arrays in buffer views, perhaps quantised or sparse. Each is parsed when it is
 * first asked for, and kept. */
#ifndef FCULL_IO_GLTF_ACCESSORS_H
#define FCULL_IO_GLTF_ACCESSORS_H

#include "geometry/vector.h"
#include "io/gltf/buffers.h"

typedef enum {
    COMPONENT_INT8,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32,
    COMPONENT_FLOAT,
    COMPONENT_TYPE_COUNT,
} gltf_component;

size_t gltf_component_size(gltf_component component);

static inline bool gltf_is_unsigned(gltf_component type)
{
    return type == COMPONENT_UINT8 || type == COMPONENT_UINT16 || type == COMPONENT_UINT32;
}

/* Elements that lie in memory at equal steps. They need not be aligned. */
typedef struct {
    const char *first;
    uint64_t count;
    uint16_t stride;   /* in bytes */
    uint8_t width;     /* numbers in each element */
    uint8_t component; /* a gltf_component */
    bool normalized;   /* integers stand for fractions of their type's largest value */
} gltf_values;

/* Number `k` of an element, as the fraction that it stands for if the values are normalized. */
double gltf_value(const gltf_values *values, size_t element, size_t k);

/* What a stored number stands for. */
double gltf_dequantise(const gltf_values *values, double stored);

/* Where a run of values lies in the file. */
typedef struct {
    gltf_values values; /* `first` and `stride` are set by gltf_accessor_locate */
    uint32_t view;      /* GLTF_NONE if every value is zero */
    uint64_t offset;
} gltf_run;

/* Replacements for some of an accessor's elements. */
typedef struct {
    gltf_run indices, replacements;
    float *expanded; /* every element with the replacements made, once that is needed */
} gltf_sparse;

typedef struct gltf_accessor {
    gltf_run dense;
    gltf_sparse *sparse; /* NULL if it has none */
    aabb stated;         /* min and max as stored numbers; empty unless it is a VEC3 with both */
    aabb measured;       /* see positions.h */
    gltf_absence absence;
    bool is_unbounded; /* an extension changes its values */
    bool is_faulty; /* reading it failed; some callers go on without it, and others may ask again */
    bool is_located, is_checked, is_queued;
} gltf_accessor;

/* An accessor with neither a buffer view nor sparse values is all zeros, unless an extension such
 * as Draco supplies its data. */
static inline bool gltf_stores_values(const gltf_accessor *accessor)
{
    return accessor->dense.view != GLTF_NONE || accessor->sparse;
}

/* Whether the values of a located accessor can be read, and are those that a viewer draws. */
static inline bool gltf_values_at_hand(const gltf_accessor *accessor)
{
    return gltf_stores_values(accessor) && !accessor->absence.cause && !accessor->is_unbounded;
}

/* Call these once each, after the document is read and before it is freed. */
bool gltf_accessors_create(gltf_file *file);
void gltf_accessors_free(gltf_file *file);

/* The accessor's description, or NULL on an error. Opens no buffer view. */
gltf_accessor *gltf_accessor_get(gltf_file *file, uint32_t index);

/* The same, with its runs found in their buffer views or else with its absence set. Each element
 * must have `width` numbers. */
gltf_accessor *gltf_accessor_locate(gltf_file *file, uint32_t index, size_t width);

/* Every element of a located accessor whose data is at hand, with sparse replacements made. The
 * values last as long as the accessor. */
bool gltf_accessor_expand(gltf_file *file, uint32_t index, gltf_values *values);

/* The values of an accessor that the scene cannot do without. Fails if they are not at hand, or
 * are not all finite. */
bool gltf_accessor_values(gltf_file *file, uint32_t index, size_t width, gltf_values *values);

#endif
