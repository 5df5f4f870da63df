/* Finds a blocker on a line of sight, among the faces that may block in this view. That only
 * chooses which shadow to try next. The proofs work out where each shadow falls, so rounding here
 * can cost time or keep an object, but never lose one. */
#ifndef FCULL_OCCLUSION_RAYS_H
#define FCULL_OCCLUSION_RAYS_H

#include "occlusion/sight.h"
#include "occlusion/world.h"

/* A triangle, or a parallelogram, relative to a sight's origin. Its front is the side from which
 * the corners run anticlockwise. */
typedef struct {
    vec3 corners[4];
    int count;
} face;

/* Points out of its front. */
static inline vec3 face_normal(const face *shape)
{
    return quick_cross(vec3_sub(shape->corners[1], shape->corners[0]),
                       vec3_sub(shape->corners[shape->count - 1], shape->corners[0]));
}

/* An object's own space, or the top tree's, as it lies relative to a sight's origin. */
typedef struct {
    affine to_sight;
    const affine *to_local; /* the inverse of its axes; NULL if they are the identity */
    double determinant;
} local_frame;

local_frame frame_of_object(const fcull_occlusion *world, const sight *from, size_t object);

/* The frame of a space that has the world's axes, and its origin at a point in the world. */
local_frame frame_at(const sight *from, vec3 origin);

static inline vec3 local_direction(const local_frame *frame, vec3 direction)
{
    return frame->to_local ? affine_direction(frame->to_local, direction) : direction;
}

static inline vec3 local_point(const local_frame *frame, vec3 point)
{
    return local_direction(frame, vec3_sub(point, frame->to_sight.origin));
}

/* These two keep the front that the face has in its own space, or with `turned` give its back. */
face face_of_triangle(const local_frame *frame, const mesh_triangle *triangle, bool turned);
face face_of_box(const local_frame *frame, const aabb *box, int axis, bool is_high);

#define NO_OBJECT UINT32_MAX

/* The points from + t * along, for t from `start` up to `end`. */
typedef struct {
    vec3 from, along;
    double start, end;
    uint32_t ignored; /* an object that does not count, or NO_OBJECT */
} sight_line;

typedef enum { LINE_CLEAR, LINE_BLOCKED, LINE_UNDECIDED } line_state;

typedef struct {
    face shape; /* its front is toward the eye */
    uint32_t object;
    double at; /* the line's t */
} blocker;

/* What one search passes on to the next, whose line is likely to be close by. Start with zeros. */
typedef struct {
    uint32_t object;
    double score; /* of the blocker that the latest full search found in it; 0 for no hint */
} search_hint;

/* Finds a blocker that looks large, of those that the line meets. The work is bounded. */
line_state find_blocker(const fcull_occlusion *world, const sight *from, const sight_line *line,
                        search_hint *hint, blocker *found);

#endif
