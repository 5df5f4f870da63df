/* A scene's objects: dense columns, each present only if some object uses it. This is their
 * layout and how to read them; objects.h fills them. */
#ifndef FCULL_SCENE_OBJECT_TABLE_H
#define FCULL_SCENE_OBJECT_TABLE_H

#include "base/compiler.h"
#include "base/string_list.h"
#include "geometry/world_bounds.h"

enum { MAX_OBJECTS = FCULL_MAX_OBJECTS };

/* The bits of an object's kind. Binary scenes store them as they are. */
enum {
    OBJECT_BOX = FCULL_BOX,
    OBJECT_SPHERE = FCULL_SPHERE,
    OBJECT_TRANSFORM = FCULL_TRANSFORM,
    OBJECT_ALWAYS_VISIBLE = 8,
    OBJECT_EMPTY = 16,      /* had an engine's mark for "no vertices" in place of bounds */
    OBJECT_INTEGER_ID = 32, /* the id was written as a number */
    OBJECT_BLOCKER = 64,    /* its box is solid; this means nothing without a box */
    OBJECT_VOLUMES = OBJECT_BOX | OBJECT_SPHERE,
    OBJECT_PARTS = OBJECT_VOLUMES | OBJECT_TRANSFORM,
    OBJECT_LABELS = OBJECT_INTEGER_ID | OBJECT_BLOCKER, /* the verdict does not depend on these */
    OBJECT_KIND_BITS = 127,                             /* those that a file may have */
    OBJECT_REMOVED = 128, /* always with OBJECT_EMPTY, and only in a scene that was edited */
};

static inline bool is_plain_box(uint8_t kind)
{
    return (kind & ~OBJECT_LABELS) == OBJECT_BOX;
}

static inline bool is_never_visible(uint8_t kind)
{
    return (kind & (OBJECT_EMPTY | OBJECT_ALWAYS_VISIBLE)) == OBJECT_EMPTY;
}

/* One object, on its way into or out of the columns. Start from OBJECT_DEFAULTS. */
typedef struct {
    uint8_t kind;
    aabb box;
    sphere sphere;
    affine transform;
    double padding, weight;
    double min_distance, max_distance;
    uint32_t layers;
    fcull_text id, asset; /* empty if absent */
} object_record;

typedef enum {
    COLUMN_KIND,
    COLUMN_BOX,
    COLUMN_SPHERE,
    COLUMN_TRANSFORM,
    COLUMN_PADDING,
    COLUMN_WEIGHT,
    COLUMN_MIN_DISTANCE,
    COLUMN_MAX_DISTANCE,
    COLUMN_LAYERS,
    COLUMN_COUNT,
} column_id;

/* All zeros is empty. */
typedef struct {
    size_t count, capacity;
    union { /* the same pointers, by number and by name */
        void *columns[COLUMN_COUNT];
        struct {
            uint8_t *kind;
            aabb *box;
            sphere *sphere;
            affine *transform;
            double *padding, *weight;
            double *min_distance, *max_distance;
            uint32_t *layers;
        };
    };
    bool borrowed[COLUMN_COUNT]; /* lies in a loaded file, and is copied before it changes */
    string_list written_ids;     /* these two are empty, or have an entry for every object */
    string_list assets;
    bool ids_known_unique; /* every object has a written id, and no two are alike */
    double extra_padding;  /* added to every object's */
} object_table;

_Static_assert(offsetof(object_table, layers) - offsetof(object_table, kind) ==
                   (COLUMN_COUNT - 1) * sizeof(void *),
               "every column has a name");

/* A table of one object, whose columns are the record's fields. */
static inline object_table objects_of_record(object_record *object)
{
    return (object_table){.count = 1,
                          .kind = &object->kind,
                          .box = &object->box,
                          .sphere = &object->sphere,
                          .transform = &object->transform,
                          .padding = &object->padding,
                          .weight = &object->weight,
                          .min_distance = &object->min_distance,
                          .max_distance = &object->max_distance,
                          .layers = &object->layers};
}

static inline double object_padding(const object_table *objects, size_t i)
{
    return (objects->padding ? objects->padding[i] : 0) + objects->extra_padding;
}

static inline double object_weight(const object_table *objects, size_t i)
{
    return objects->weight ? objects->weight[i] : 1;
}

static inline uint32_t object_layers(const object_table *objects, size_t i)
{
    return objects->layers ? objects->layers[i] : UINT32_MAX;
}

static inline double object_min_distance(const object_table *objects, size_t i)
{
    return objects->min_distance ? objects->min_distance[i] : 0;
}

/* HUGE_VAL for no limit, which engines write as 0. */
static inline double object_max_distance(const object_table *objects, size_t i)
{
    const double limit = objects->max_distance ? objects->max_distance[i] : 0;
    return limit == 0 ? HUGE_VAL : limit;
}

static inline bool object_has_distances(const object_table *objects, size_t i)
{
    return object_min_distance(objects, i) > 0 || object_max_distance(objects, i) < HUGE_VAL;
}

static inline bool object_has_bounds(const object_table *objects, size_t i)
{
    return objects->kind[i] & OBJECT_VOLUMES;
}

/* object_bounds, for a caller that knows the object's parts. Where they are a constant, the
 * compiler drops every later test for a part. The few loops that all objects go through use that
 * for the commonest kinds. */
static ALWAYS_INLINE world_bounds object_bounds_with_parts(const object_table *objects, size_t i,
                                                           unsigned parts)
{
    /* Tells the compiler that a column which is used is there. */
    if ((parts & OBJECT_BOX && !objects->box) || (parts & OBJECT_SPHERE && !objects->sphere) ||
        (parts & OBJECT_TRANSFORM && !objects->transform))
        __builtin_unreachable();
    return (world_bounds){.box = parts & OBJECT_BOX ? &objects->box[i] : NULL,
                          .sphere = parts & OBJECT_SPHERE ? &objects->sphere[i] : NULL,
                          .transform = parts & OBJECT_TRANSFORM ? &objects->transform[i] : NULL,
                          .padding = object_padding(objects, i)};
}

/* The result points into the columns. */
static inline world_bounds object_bounds(const object_table *objects, size_t i)
{
    return object_bounds_with_parts(objects, i, objects->kind[i]);
}

static ALWAYS_INLINE void prefetch_cells(const void *column, size_t width, const uint32_t *list,
                                         size_t count)
{
    if (!column)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *cell = (const char *)column + list[i] * width;
        __builtin_prefetch(cell);
        if (width > 32) /* a wider cell may end in the next cache line */
            __builtin_prefetch(cell + width - 1);
    }
}

static ALWAYS_INLINE void objects_prefetch_rules(const object_table *objects, const uint32_t *list,
                                                 size_t count)
{
    prefetch_cells(objects->min_distance, sizeof *objects->min_distance, list, count);
    prefetch_cells(objects->max_distance, sizeof *objects->max_distance, list, count);
    prefetch_cells(objects->layers, sizeof *objects->layers, list, count);
}

/* Starts loading all that decides whether the listed objects are seen, for a caller that visits
 * objects out of order. */
static ALWAYS_INLINE void objects_prefetch(const object_table *objects, const uint32_t *list,
                                           size_t count)
{
    prefetch_cells(objects->kind, sizeof *objects->kind, list, count);
    prefetch_cells(objects->box, sizeof *objects->box, list, count);
    prefetch_cells(objects->sphere, sizeof *objects->sphere, list, count);
    prefetch_cells(objects->transform, sizeof *objects->transform, list, count);
    prefetch_cells(objects->padding, sizeof *objects->padding, list, count);
    objects_prefetch_rules(objects, list, count);
}

#endif
