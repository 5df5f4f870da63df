/* Planes around everything that stands between a light and a view. */
#ifndef FCULL_GEOMETRY_CASTERS_H
#define FCULL_GEOMETRY_CASTERS_H

#include "geometry/frustum.h"

typedef struct {
    bool directional;
    vec3 vector; /* the way that a directional light travels, not zero; else its position */
} light_source;

/* Makes a frustum that keeps every object with a point on a ray of the light that goes on into the
 * viewer's planes. It has the viewer's eye and eye radius, every layer and no max_distance. */
void frustum_of_casters(fcull_frustum *casters, const fcull_frustum *viewer, light_source light);

#endif
