/* Planes around everything that a moving camera sees. */
#ifndef FCULL_GEOMETRY_PATH_VOLUME_H
#define FCULL_GEOMETRY_PATH_VOLUME_H

#include "geometry/corners.h"
#include "geometry/path_sampling.h"

/* Paths, and the planes of their lenses, stay nearer than this, so that nothing overflows. */
#define SWEEP_LIMIT 1e100

/* What every step of a path needs to know of its lens. */
typedef struct {
    fcull_plane planes[LENS_PLANES];
    size_t plane_count;
    corner_set widened[LENS_PLANES]; /* the frustum, with all planes but this one moved out */
    corner_set unending;             /* the frustum without its far plane */
    double reach;                    /* of the frustum with every plane moved out */
} swept_lens;

/* `local` is in camera space. The planes are moved out by a width that is a twentieth of the
 * frustum's reach, or `widest` if that is less. */
void swept_lens_make(swept_lens *optics, const fcull_frustum *local, double widest);

/* Keeps every object that has a point inside the frustum at some moment, and every object up to
 * that width across that no single plane excludes at some moment. The eye's ball holds every
 * position. */
void frustum_from_sweep(fcull_frustum *frustum, const swept_lens *optics,
                        const camera_motion *moves);

#endif
