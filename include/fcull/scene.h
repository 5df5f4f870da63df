/* Scenes and their objects. Objects are numbered from 0, and keep their numbers for life. */
#ifndef FCULL_PUBLIC_SCENE_H
#define FCULL_PUBLIC_SCENE_H

#include "fcull/base.h"

FCULL_BEGIN_DECLARATIONS

#define FCULL_MAX_OBJECTS (1 << 28)

typedef struct fcull_scene fcull_scene;

enum { FCULL_BOX = 1, FCULL_SPHERE = 2, FCULL_TRANSFORM = 4 };

/* A box, a sphere, or both (culled when either is outside). With a transform they are local. */
typedef struct {
    unsigned parts; /* which of the three follow */
    double min[3], max[3];
    double center[3], radius;
    double transform[16]; /* column-major and affine */
} fcull_bounds;

/* A scene with no cameras, whose objects are named by their numbers. `count` may be 0. */
fcull_scene *fcull_scene_create(const fcull_bounds *bounds, size_t count, fcull_error *error);

/* A scene with no cameras that holds copies of the listed objects, named by their new numbers. */
fcull_scene *fcull_scene_subset(const fcull_scene *scene, const uint32_t *objects, size_t count,
                                fcull_error *error);

void fcull_scene_free(fcull_scene *scene);

/* ---- Adding, changing and removing objects. Afterwards, give their numbers to the `refit` of
 * each index or culler of the scene, before its next query. */

/* One field of many objects, wherever the caller keeps it: element i is at data + i * stride. */
typedef struct {
    const void *data; /* NULL if the field is not given */
    size_t stride;    /* in bytes; 0 means that the elements lie end to end */
} fcull_array;

typedef enum { FCULL_FLOAT32, FCULL_FLOAT64 } fcull_number_type;

typedef enum {
    FCULL_COLUMNS_OF_4, /* 16 numbers, with the translation at 12, 13 and 14 */
    FCULL_COLUMNS_OF_3, /* 12 numbers, with the translation at 9, 10 and 11 */
    FCULL_ROWS_OF_4,    /* 12 numbers, with the translation at 3, 7 and 11 */
} fcull_transform_layout;

/* The fields mean what fcull-scene(5) says of the same keys. The data is copied. */
typedef struct {
    fcull_number_type number_type; /* of every number below but the layers */
    fcull_transform_layout transform_layout;
    const uint32_t *elements; /* the i-th object takes element elements[i]; NULL for element i */

    fcull_array min, max;     /* three numbers each: a box */
    fcull_array center;       /* three numbers, for either of the next two, or both */
    fcull_array half_extents; /* three numbers: a box, in place of min and max */
    fcull_array radius;       /* a sphere */
    fcull_array transform;
    fcull_array padding, weight;
    fcull_array min_distance, max_distance; /* a max_distance of 0 means no limit */
    fcull_array layers;                     /* uint32_t */
    fcull_array always_visible;             /* bool */
    fcull_array id, asset;                  /* const char *: NUL-terminated UTF-8, or NULL */
    fcull_array blocker;                    /* bool; it means nothing without a box */
} fcull_object_arrays;

/* Adds `count` objects, and writes their numbers to `objects` unless that is NULL. The numbers of
 * removed objects are given out again. An object without an id is named by its number. If the
 * scene grows, call fcull_scratch_reserve on each of its scratches. */
bool fcull_scene_add(fcull_scene *scene, const fcull_object_arrays *arrays, size_t count,
                     uint32_t *objects, fcull_error *error);

/* Makes room for that many more objects, which saves copying as they are added. It is optional. */
bool fcull_scene_reserve(fcull_scene *scene, size_t more, fcull_error *error);

/* Replaces the fields that are given and keeps the others, so moving objects need only their
 * transforms. A box or sphere replaces both of the object's. Ids and assets are not read. The
 * distances of an animated object are widened by how far it moves. */
bool fcull_scene_change(fcull_scene *scene, const fcull_object_arrays *arrays, size_t count,
                        const uint32_t *objects, fcull_error *error);

/* No camera sees a removed object, and a saved scene leaves it out. */
bool fcull_scene_remove(fcull_scene *scene, const uint32_t *objects, size_t count,
                        fcull_error *error);

/* Replaces one object's box, sphere and transform. If it has a mesh, the new transform places that,
 * so to move such an object give it a transform and not a box in the world. */
bool fcull_scene_set_bounds(fcull_scene *scene, size_t object, const fcull_bounds *bounds,
                            fcull_error *error);

/* ---- Reading. Text stays valid until objects are next added. */

/* One more than the highest object number, so removed objects count. */
size_t fcull_object_count(const fcull_scene *scene);

/* The name that results use. In a loaded scene no two are alike. */
fcull_text fcull_object_id(const fcull_scene *scene, size_t object);

/* Its asset; else its id as it was written, so that objects with one id are one asset. */
fcull_text fcull_object_asset(const fcull_scene *scene, size_t object);

/* `parts` is 0 for an object that has no bounds. */
void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds);

/* All that a scene holds of one object. */
typedef struct {
    fcull_bounds bounds;
    bool always_visible;
    bool empty;   /* it had an engine's mark for "no vertices" in place of bounds */
    bool removed; /* it is then empty too */
    double padding, added_padding; /* its own, and what the load options add to every object's */
    double weight;
    double min_distance, max_distance; /* HUGE_VAL for no limit */
    uint32_t layers;
    fcull_text written_id;    /* without the suffix of a repeat; empty if it had none */
    fcull_text written_asset; /* empty if it had none */
    bool blocker;             /* its box is solid */
} fcull_object;

void fcull_scene_get_object(const fcull_scene *scene, size_t object, fcull_object *found);

/* The sum of the listed objects' weights, added in the order of the list. */
double fcull_total_weight(const fcull_scene *scene, const uint32_t *objects, size_t count);

typedef struct {
    bool has_assets;  /* if not, every object's asset is its id */
    bool has_weights; /* if not, every weight is 1 */
    double up[3];     /* of the first file that states it; zero if none does */
    /* Every id, for callers that print millions: object i's is the bytes from id_offsets[i] up to
     * id_offsets[i + 1]. NULL without objects, or once a new id has replaced a removed one. */
    const char *id_bytes;
    const uint32_t *id_offsets;
    bool has_animation; /* which a saved scene does not keep */
} fcull_scene_info;

fcull_scene_info fcull_scene_describe(const fcull_scene *scene);

FCULL_END_DECLARATIONS

#endif
