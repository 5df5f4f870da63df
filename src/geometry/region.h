/* Planes around everything near a box. */
#ifndef FCULL_GEOMETRY_REGION_H
#define FCULL_GEOMETRY_REGION_H

#include "geometry/frustum.h"

/* Makes a frustum that keeps every object with a point within `distance` of the box, and every
 * object up to `distance` / 20 across whose world box has such a point. The whole box is within the
 * eye radius of its eye. */
void frustum_from_region(fcull_frustum *frustum, const aabb *box, double distance);

#endif
