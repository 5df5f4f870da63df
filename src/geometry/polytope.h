/* The edges and corners of a polytope: the space inside a set of planes with unit normals. It may
 * be endless or empty. */
#ifndef FCULL_GEOMETRY_POLYTOPE_H
#define FCULL_GEOMETRY_POLYTOPE_H

#include "geometry/frustum.h"

/* The points `point + t * direction`, for t from `begin` to `end`. Either may be infinite. */
typedef struct {
    vec3 point;
    vec3 direction; /* unit */
    double begin, end;
} polytope_edge;

/* Finds the edge where planes `a` and `b` meet, by clipping their line with the other planes.
 * Returns false if nothing is left. With a `margin` above 0, the other planes move out by that
 * much, and one whose slope along the line is no greater counts as parallel to it. */
bool polytope_find_edge(polytope_edge *edge, const fcull_plane *planes, size_t count, size_t a,
                        size_t b, double margin);

/* A lens has six planes. Each three may meet in a corner, and each two in a line, which gives a
 * ray either way. */
enum { MAX_LENS_PLANES = 6, MAX_LENS_CORNERS = 20, MAX_LENS_RAYS = 30 };

/* The share of its length by which a corner or ray may be off: one rounding, magnified a million
 * times by planes that meet at a sharp angle. */
#define CORNER_ERROR 0x1p-30

/* A polytope's corners, and its rays: the directions in which it has no end. If it has a corner at
 * all, each of its points is a weighted mean of corners plus a weighted sum of rays (the theorem of
 * Minkowski and Weyl). Doubtful ones are listed too, since a spare one only makes the set larger.
 */
typedef struct {
    vec3 corners[MAX_LENS_CORNERS];
    vec3 rays[MAX_LENS_RAYS]; /* unit */
    size_t corner_count, ray_count;
} corner_set;

/* Finds the corners and rays of at most MAX_LENS_PLANES planes. */
void polytope_find_corners(corner_set *found, const fcull_plane *planes, size_t count);

/* Returns how far from the origin the set extends, or HUGE_VAL if it has no end. */
double corners_reach(const corner_set *set);

#endif
