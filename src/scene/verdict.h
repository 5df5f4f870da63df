/* The one place that decides whether a camera sees an object. Every strategy either asks it or
 * has proved what it would say. */
#ifndef FCULL_SCENE_VERDICT_H
#define FCULL_SCENE_VERDICT_H

#include "scene/object_bounds.h"

typedef enum {
    VERDICT_VISIBLE,
    VERDICT_ALWAYS_VISIBLE,
    /* The reasons to cull, in the order that they are tried. */
    VERDICT_NO_SHARED_LAYER,
    VERDICT_EMPTY,
    VERDICT_BOX_OUTSIDE,
    VERDICT_SPHERE_OUTSIDE,
    VERDICT_BEYOND_CAMERA_DISTANCE,
    VERDICT_UNDER_MIN_DISTANCE,
    VERDICT_PAST_MAX_DISTANCE,
} verdict_reason;

typedef struct {
    verdict_reason reason;
    uint32_t plane; /* the first that excludes the box or sphere */
} verdict;

static inline bool verdict_is_visible(verdict decided)
{
    return decided.reason <= VERDICT_ALWAYS_VISIBLE;
}

verdict verdict_of(const object_table *objects, size_t object, const fcull_frustum *frustum);

/* These write the visible ones of a range or list of objects to `visible`, and count them. */
size_t verdict_keep_range(const object_table *objects, size_t begin, size_t end,
                          const fcull_frustum *frustum, uint32_t *visible);
size_t verdict_keep_listed(const object_table *objects, const uint32_t *listed, size_t count,
                           const fcull_frustum *frustum, uint32_t *visible);

#endif
