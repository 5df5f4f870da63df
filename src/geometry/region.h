/* Planes around everything near a box. */
#ifndef FCULL_GEOMETRY_REGION_H
#define FCULL_GEOMETRY_REGION_H

#include "geometry/frustum.h"

/* Keeps every object that has a point within `distance` of the box, and every object up to
 * `distance` / 20 across whose world box has one. The eye's ball holds the box. */
void frustum_from_region(fcull_frustum *frustum, const aabb *box, double distance);

#endif
