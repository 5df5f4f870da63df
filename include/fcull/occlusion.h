/* Occlusion: of the objects in a frustum, leaves out those that blockers provably hide.
 *
 * Blockers are the opaque triangles of meshes, and boxes that are declared solid. An object does
 * not block if it is padded, animated or always visible, if it has a min_distance or max_distance,
 * or if the view's layers or max_distance may cull it. Nothing blocks from nearer than the near
 * plane.
 *
 * An object is hidden only if each point that it may draw in the frustum lies behind a blocker, or
 * within 2.5e-9 of its distance from a point that does. So a gap wider than 5e-9 radians is always
 * open. Whatever is not proved hidden in a fixed number of steps is visible. The answer for an
 * object does not depend on the CPU, or on which other objects are asked about. */
#ifndef FCULL_PUBLIC_OCCLUSION_H
#define FCULL_PUBLIC_OCCLUSION_H

#include "fcull/camera.h"

FCULL_BEGIN_DECLARATIONS

/* ---- Meshes. They are not saved with a scene, nor copied to a subset of it. */

/* All of it is copied. A triangle's front is the side from which its corners run anticlockwise in
 * the mesh's own space, so a transform that mirrors does not turn a mesh inside out. */
typedef struct {
    fcull_array positions; /* three floats each */
    size_t vertex_count;
    const uint32_t *indices; /* three for each triangle; NULL to take the vertices in order */
    size_t triangle_count;
    bool two_sided;   /* the backs are drawn too */
    bool see_through; /* it hides nothing, and only tells where its objects are drawn */
} fcull_mesh;

#define FCULL_NO_MESH UINT32_MAX

/* Adds a mesh that any number of objects may share, and gives its number. */
bool fcull_scene_add_mesh(fcull_scene *scene, const fcull_mesh *mesh, uint32_t *number,
                          fcull_error *error);

/* Says that an object draws this mesh, under its transform, and nothing else. The mesh must lie
 * within the object's bounds. FCULL_NO_MESH takes the mesh away. */
bool fcull_scene_set_mesh(fcull_scene *scene, size_t object, uint32_t mesh, fcull_error *error);

/* ---- The stage. Give it to fcull_batch, or call fcull_occlusion_filter after a query. */

typedef struct fcull_occlusion fcull_occlusion;

/* Builds the trees that occlusion searches, and fails if nothing in the scene can block. The scene
 * must outlive the result, and after any change to its objects a new one must be made. Threads
 * may share it. 0 threads means 1. */
fcull_occlusion *fcull_occlusion_create(const fcull_scene *scene, unsigned threads,
                                        fcull_error *error);
void fcull_occlusion_free(fcull_occlusion *occlusion);

/* Whether occlusion can leave anything out of this view. It can for a perspective or orthographic
 * picture, and for a scene's path or flight while its lens is a perspective one and its eye moves
 * in straight lines. It cannot for a region, for shadow casters or for bare planes. */
bool fcull_occlusion_applies(const fcull_view *view);

/* One thread's working memory. The occlusion must outlive it. */
typedef struct fcull_occlusion_scratch fcull_occlusion_scratch;

fcull_occlusion_scratch *fcull_occlusion_scratch_create(const fcull_occlusion *occlusion,
                                                        fcull_error *error);
void fcull_occlusion_scratch_free(fcull_occlusion_scratch *scratch);

/* Takes objects that the view's frustum keeps, removes the hidden ones from the list, and returns
 * how many are left. Their order is kept. It never allocates or fails. */
size_t fcull_occlusion_filter(fcull_occlusion_scratch *scratch, const fcull_view *view,
                              uint32_t *objects, size_t count);

typedef enum {
    FCULL_SIGHT_CLEAR,    /* nothing blocks the line from `eye` to `point` */
    FCULL_SIGHT_UNPROVED, /* no clear line was found, but no proof that there is none */
    FCULL_SIGHT_UNTESTED, /* occlusion does not apply to the view, or the object has no bounds */
    FCULL_SIGHT_BLOCKED,  /* hidden by `blockers` */
    FCULL_SIGHT_UNDRAWN,  /* hidden: each of its triangles faces away or is outside the frustum */
} fcull_sight;

#define FCULL_MAX_NAMED_BLOCKERS 16

typedef struct {
    bool visible;
    fcull_sight sight;
    double eye[3], point[3]; /* in the world; an orthographic `eye` is on the near plane */
    bool on_mesh;            /* `point` is on one of the object's triangles, not on its bounds */
    uint32_t blockers[FCULL_MAX_NAMED_BLOCKERS]; /* objects, in the order that the proof met them */
    size_t blocker_count;
    bool has_more_blockers;
} fcull_sighting;

/* Why fcull_occlusion_filter keeps or removes one object. */
fcull_sighting fcull_occlusion_judge(fcull_occlusion_scratch *scratch, const fcull_view *view,
                                     size_t object);

FCULL_END_DECLARATIONS

#endif
