/* The corners of a lens's frustum, and the directions in which it has no end. */
#ifndef FCULL_GEOMETRY_CORNERS_H
#define FCULL_GEOMETRY_CORNERS_H

#include "geometry/frustum.h"

enum { LENS_PLANES = 6, MOST_CORNERS = 20, MOST_RAYS = 30 };

/* The share of its length by which a corner or ray may be off: a rounding, magnified a million
 * times by planes that meet at a sharp angle. */
#define CORNER_ERROR 0x1p-30

/* Every point inside the planes is a mean of corners plus a sum of rays, if there is a corner at
 * all (Minkowski and Weyl). Doubtful ones are listed, since a spare one only widens the set. */
typedef struct {
    vec3 corners[MOST_CORNERS], rays[MOST_RAYS]; /* rays are unit */
    size_t corner_count, ray_count;
} corner_set;

/* Of at most LENS_PLANES planes. */
void corners_find(corner_set *found, const fcull_plane *planes, size_t count);

/* How far from the origin the set extends; HUGE_VAL if it has no end. */
double corners_reach(const corner_set *set);

#endif
