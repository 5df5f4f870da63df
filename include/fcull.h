/* fcull: batch frustum culling that never drops a visible object.
 *
 * Load or create a scene, build an index over it, then query the index with frusta.
 *
 * Visible. A frustum is a set of world-space planes with unit normals pointing inward. An object
 * is culled when its bounds lie wholly behind one plane, or by a layer or distance rule. Touching
 * is visible, and so is a large object beside a corner that no single plane excludes. Rounding
 * errs toward visible, by less than 1e-9 of the largest coordinate involved. Every strategy and
 * instruction set returns the same set.
 *
 * Errors. A function that takes an fcull_error returns NULL or false on failure, fills the error
 * in and leaves its arguments as they were. Nothing prints or exits. The `free` functions accept
 * NULL. An object or camera number out of range is a programming error.
 *
 * Threads. The library has no global state. Threads may share a scene and an index while neither
 * is being changed; each needs its own scratch. Load one scene at a time, because cJSON writes a
 * global variable on every parse. Numbers are read under the "C" LC_NUMERIC. */
#ifndef FCULL_H
#define FCULL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define FCULL_VERSION "0.1.0"

/* ---- Errors */

typedef enum {
    FCULL_OK,
    FCULL_BAD_INPUT, /* a file, number or name that makes no sense, or is past a limit */
    FCULL_IO,        /* the system refused to read or write */
    FCULL_NO_MEMORY,
} fcull_status;

typedef struct {
    fcull_status status;
    char message[1024]; /* one line of UTF-8: where, what, and often the fix */
} fcull_error;

/* ---- Frusta */

#define FCULL_MAX_PLANES 32

/* A point p is inside when normal . p + offset >= 0. */
typedef struct {
    double normal[3];
    double offset;
    double tolerance; /* the most that rounding may have moved the plane inward */
    const char *name; /* "left", "near" and so on; NULL if it has only a number */
} fcull_plane;

/* A plain value. Get one from a function below; then the rules may be set directly. */
typedef struct {
    uint32_t layers; /* an object that shares no bit is culled */
    bool has_eye;    /* without an eye, distances cull nothing */
    double eye[3];
    double eye_radius;   /* objects' own distances are met from anywhere this close to the eye */
    double max_distance; /* culls world boxes wholly farther from the eye; HUGE_VAL for none */
    size_t plane_count;
    fcull_plane planes[FCULL_MAX_PLANES];
} fcull_frustum;

/* From column-major matrices (translation at 12, 13, 14). `view` is NULL if `projection` is a
 * combined view-projection. `near_z` and `far_z` are the NDC depths of the near and far plane:
 * -1 and 1 for OpenGL, 0 and 1 for Direct3D, Vulkan and Metal, 1 and 0 for reversed depth. */
bool fcull_frustum_from_matrices(fcull_frustum *frustum, const double projection[16],
                                 const double view[16], double near_z, double far_z,
                                 fcull_error *error);

/* From 1 to FCULL_MAX_PLANES planes of four numbers each (a, b, c, d), of any length but zero. */
bool fcull_frustum_from_planes(fcull_frustum *frustum, const double *planes, size_t count,
                               fcull_error *error);

/* ---- Scenes */

typedef struct fcull_scene fcull_scene;

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    double depth_range[2]; /* for projection matrices whose file states none */
    double aspect;         /* for cameras whose file leaves it open */
    double padding;        /* added to every object's */
    bool lights;           /* adds a camera for each light of a glTF file */
    unsigned threads;      /* for checking large files; 0 means 1 */
    void (*warn)(void *context, const char *message);
    void *warn_context;
} fcull_load_options;

/* Joins JSON, binary and glTF files in order; "-" is standard input. A binary file stays mapped
 * until the scene is freed, and truncating it meanwhile raises SIGBUS. */
fcull_scene *fcull_scene_load(const char *const *paths, size_t count,
                              const fcull_load_options *options, fcull_error *error);

/* The same for one file's content, which is copied. `name` is for messages. */
fcull_scene *fcull_scene_parse(const void *data, size_t size, const char *name,
                               const fcull_load_options *options, fcull_error *error);

enum { FCULL_BOX = 1, FCULL_SPHERE = 2, FCULL_TRANSFORM = 4 };

/* A box, a sphere, or both (culled when either is outside). With a transform they are local. */
typedef struct {
    unsigned parts; /* which of the three follow */
    double min[3], max[3];
    double center[3], radius;
    double transform[16]; /* column-major and affine */
} fcull_bounds;

/* A scene with no cameras, whose objects are named by their numbers. */
fcull_scene *fcull_scene_create(const fcull_bounds *bounds, size_t count, fcull_error *error);

/* Moves an object. Refit or rebuild every index of the scene before its next query. */
bool fcull_scene_set_bounds(fcull_scene *scene, size_t object, const fcull_bounds *bounds,
                            fcull_error *error);

/* `parts` is 0 for an object that has no bounds. */
void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds);

void fcull_scene_free(fcull_scene *scene);

/* UTF-8 that belongs to the scene. It is not NUL-terminated: print it with "%.*s". */
typedef struct {
    const char *bytes;
    size_t length;
} fcull_text;

size_t fcull_object_count(const fcull_scene *scene);
fcull_text fcull_object_id(const fcull_scene *scene, size_t object);
size_t fcull_camera_count(const fcull_scene *scene);
fcull_text fcull_camera_name(const fcull_scene *scene, size_t camera);

/* Fails if the camera lacks a depth range or aspect that the load options did not supply, or an
 * eye that the scene's distances need. */
bool fcull_camera_frustum(const fcull_scene *scene, size_t camera, fcull_frustum *frustum,
                          fcull_error *error);

/* ---- Culling */

typedef struct fcull_index fcull_index;
typedef struct fcull_scratch fcull_scratch;

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    const char *strategy; /* auto, scalar, simd, octree, bvh, grid or quadtree */
    const char *isa;      /* auto, avx512, avx2, sse2, neon or portable */
    size_t queries;       /* how many are expected, for `auto` to weigh the build; 0 means many */
    unsigned threads;     /* for the build; 0 means 1 */
} fcull_index_options;

/* The scene must outlive the index. */
fcull_index *fcull_index_build(const fcull_scene *scene, const fcull_index_options *options,
                               fcull_error *error);

/* Catches up with fcull_scene_set_bounds on the listed objects. Queries then give what a fresh
 * index would, though a tree slows as objects stray from their first neighbours. After a failure,
 * refit again or free the index. */
bool fcull_index_refit(fcull_index *index, const uint32_t *moved, size_t count, fcull_error *error);

void fcull_index_free(fcull_index *index);

/* Working memory for one thread's queries, of any index of this scene. */
fcull_scratch *fcull_scratch_create(const fcull_scene *scene, fcull_error *error);
void fcull_scratch_free(fcull_scratch *scratch);

typedef struct {
    const uint32_t *objects; /* in no fixed order; valid until the scratch is used again */
    size_t count;
    size_t nodes_visited; /* these two depend on the strategy, not on the machine */
    size_t objects_tested;
} fcull_visible;

/* Finds the objects that the frustum keeps. Never allocates or fails. */
fcull_visible fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                          fcull_scratch *scratch);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
