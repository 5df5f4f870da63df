/* A scene's objects: dense columns, each present only if some object uses it. */
#ifndef FCULL_SCENE_OBJECTS_H
#define FCULL_SCENE_OBJECTS_H

#include "base/compiler.h"
#include "base/string_list.h"
#include "geometry/matrix.h"

enum { MAX_OBJECTS = 1 << 28 };

/* The bits of an object's kind. Binary scenes store them as they are. */
enum {
    OBJECT_BOX = FCULL_BOX,
    OBJECT_SPHERE = FCULL_SPHERE,
    OBJECT_TRANSFORM = FCULL_TRANSFORM,
    OBJECT_ALWAYS_VISIBLE = 8,
    OBJECT_EMPTY = 16,      /* had an engine's mark for "no vertices" in place of bounds */
    OBJECT_INTEGER_ID = 32, /* the id was written as a number */
    OBJECT_VOLUMES = OBJECT_BOX | OBJECT_SPHERE,
    OBJECT_PARTS = OBJECT_VOLUMES | OBJECT_TRANSFORM,
    OBJECT_KIND_BITS = 63,
};

static inline bool is_plain_box(uint8_t kind)
{
    return (kind & ~OBJECT_INTEGER_ID) == OBJECT_BOX;
}

typedef struct {
    vec3 center;
    double radius;
} sphere;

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

extern const object_record OBJECT_DEFAULTS;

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

/* Bytes per object. */
size_t column_width(column_id column);

/* All zeros is empty. */
typedef struct {
    size_t count, capacity;
    union {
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
    bool borrowed[COLUMN_COUNT]; /* lies in a mapped file, and is copied before it changes */
    string_list written_ids;     /* these two are empty, or have an entry for every object */
    string_list assets;
    bool ids_known_unique; /* and none is absent */
    double extra_padding;  /* added to every object's */
} object_table;

/* Makes room for `more` objects, or refuses at once if that passes the limit. */
bool objects_reserve(object_table *objects, size_t more, fcull_error *error);

/* Checks the object first. */
bool objects_add(object_table *objects, const object_record *object, fcull_error *error);

/* Replaces an object's kind and numbers, not its id or asset. Checks them first. */
bool objects_set(object_table *objects, size_t i, const object_record *object, fcull_error *error);

void objects_get(const object_table *objects, size_t i, object_record *object);

/* Moves `other`'s objects to the end. It must be freed all the same. */
bool objects_join(object_table *objects, object_table *other, fcull_error *error);

void objects_free(object_table *objects);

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

static inline double object_max_distance(const object_table *objects, size_t i)
{
    return objects->max_distance ? objects->max_distance[i] : HUGE_VAL;
}

static inline bool object_has_distances(const object_table *objects, size_t i)
{
    return object_min_distance(objects, i) > 0 || object_max_distance(objects, i) < HUGE_VAL;
}

/* Starts loading an object's bounds, for a caller that visits objects out of order. */
static ALWAYS_INLINE void objects_prefetch(const object_table *objects, size_t i)
{
    __builtin_prefetch(&objects->kind[i]);
    if (objects->box) {
        __builtin_prefetch(&objects->box[i].min);
        __builtin_prefetch(&objects->box[i].max.v[2]);
    }
    if (objects->sphere)
        __builtin_prefetch(&objects->sphere[i]);
    if (objects->layers)
        __builtin_prefetch(&objects->layers[i]);
    if (objects->padding)
        __builtin_prefetch(&objects->padding[i]);
    if (objects->min_distance)
        __builtin_prefetch(&objects->min_distance[i]);
    if (objects->max_distance)
        __builtin_prefetch(&objects->max_distance[i]);
    if (objects->transform) {
        __builtin_prefetch(&objects->transform[i]);
        __builtin_prefetch(&objects->transform[i].origin.v[2]);
    }
}

#endif
