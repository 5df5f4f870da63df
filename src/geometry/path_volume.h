/* Planes around everything that a moving camera sees. */
#ifndef FCULL_GEOMETRY_PATH_VOLUME_H
#define FCULL_GEOMETRY_PATH_VOLUME_H

#include "geometry/path_sampling.h"
#include "geometry/polytope.h"

/* Paths, and the planes of their lenses, stay nearer than this, so that nothing overflows. */
#define MAX_PATH_COORDINATE 1e100

/* What every step of a path needs to know of its lens, in camera space. Moving a plane out by an
 * object's width is how a step keeps objects beside a corner; see path_volume.c. */
typedef struct {
    fcull_plane planes[MAX_LENS_PLANES];
    size_t plane_count;
    corner_set widened[MAX_LENS_PLANES]; /* the frustum, with all planes but this one moved out */
    corner_set without_far;              /* the frustum without its far plane */
    double reach; /* how far from the eye it extends with every plane moved out */
} path_lens;

/* Prepares a lens from its frustum in camera space. The width that it allows for is a twentieth of
 * the frustum's reach, or if that is less a quarter of `extent`, the size of the whole path. */
void path_lens_make(path_lens *lens, const fcull_frustum *local, double extent);

/* Makes one frustum for all the sampled motion. It keeps every object that has a point inside the
 * lens's frustum at some moment, and every object up to that width across that no single plane
 * excludes at some moment. Every position is within the eye radius of its eye. */
void frustum_from_samples(fcull_frustum *frustum, const path_lens *lens,
                          const pose_samples *samples);

#endif
