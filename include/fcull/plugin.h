/* The interface of a plug-in: a culler of your own, which `fcull verify` judges and `fcull bench`
 * times. This header stands alone, in C or C++, and a plug-in links nothing of fcull's.
 *
 * Define `fcull_plugin_entry`, as example_plugin.c does, and build a shared object:
 *
 *     cc -O2 -shared -fPIC mine.c -o mine.so
 *
 * fcull destroys one state before it creates the next, and makes one call at a time unless the
 * plug-in is `thread_safe`, so global variables will do. No C++ exception may leave a function. */
#ifndef FCULL_PUBLIC_PLUGIN_H
#define FCULL_PUBLIC_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It rises whenever a plug-in must be rebuilt. */
#define FCULL_PLUGIN_VERSION 1

/* The world box around an object, with its transform and padding. Floats are rounded outward. */
typedef struct {
    float min[3], max[3];
} fcull_plugin_box;

typedef struct {
    double min[3], max[3];
} fcull_plugin_box64;

/* The rest of what is known of an object. It lies within both the box and the sphere. */
typedef struct {
    double center[3], half_axes[3][3]; /* an oriented box in the world, before padding */
    double padding;                    /* a distance to add all round that box */
    double sphere_center[3], radius;   /* a sphere in the world, padding included */
    double min_distance, max_distance; /* from the eye to `center`; 0 and infinity for no limit */
    uint32_t layers;
} fcull_plugin_object;

/* The objects, numbered from 0. There is at least one, and the scene lasts until `destroy`.
 * Objects that are always visible, are empty, or reach beyond 1e18 are not among them: fcull
 * answers for those itself. */
typedef struct fcull_plugin_scene fcull_plugin_scene;
struct fcull_plugin_scene {
    size_t count;
    const fcull_plugin_box *boxes;
    const fcull_plugin_box64 *boxes64;
    /* For `create` and `refit`. A culler that goes by the boxes alone drops nothing, but keeps
     * extra objects in a scene with other shapes, layers or distances. */
    void (*get_object)(const fcull_plugin_scene *scene, size_t number, fcull_plugin_object *object);
};

typedef struct {
    /* A point is inside a plane when a x + b y + c z + d >= 0, and (a, b, c) is a unit vector.
     * There are from 6 to 32. A view with fewer is filled up with planes that cull nothing, and a
     * culler that reads only the first six drops nothing. */
    size_t plane_count;
    float planes[32][4];
    double planes64[32][4];

    /* From the world to clip space, column-major, with the plug-in's `depth_range`. Regions, steps
     * of paths, shadow casters and bare planes have none. */
    bool has_matrix;
    float view_projection[16];
    double view_projection64[16];

    uint32_t layers; /* an object that shares no bit is culled */
    bool has_eye;    /* without an eye, distances cull nothing */
    double eye[3];
    double eye_radius;   /* objects' own distances are met from anywhere this close to the eye */
    double max_distance; /* culls boxes that are wholly farther from the eye; may be infinite */
} fcull_plugin_view;

/* What `cull` returns if it has no answer, as for a view without the matrix that it needs. */
#define FCULL_PLUGIN_FAILED SIZE_MAX

/* The members after `destroy` may be left out. */
typedef struct {
    uint32_t version; /* FCULL_PLUGIN_VERSION */
    const char *name; /* for reports: 1 to 64 bytes of UTF-8 */

    /* Returns the state that the others are given, or NULL on failure. It is timed as the build. */
    void *(*create)(const fcull_plugin_scene *scene);
    /* Lists the numbers of the objects to keep, once each and in any order, and returns how many.
     * `visible` has room for every object and 16 more. */
    size_t (*cull)(void *state, const fcull_plugin_view *view, uint32_t *visible);
    void (*destroy)(void *state); /* may be NULL */

    /* Catches up with the listed objects, which have changed in the scene that `create` was given.
     * Returns false on failure. If it is NULL, the state is destroyed and created again. */
    bool (*refit)(void *state, const uint32_t *changed, size_t count);
    bool thread_safe;      /* whether several threads may call `cull` at once */
    double depth_range[2]; /* the NDC depths of the near and far plane; zeros mean -1 and 1 */
} fcull_plugin;

#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
extern const fcull_plugin fcull_plugin_entry;

#ifdef __cplusplus
}
#endif

#endif
