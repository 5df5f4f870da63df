/* Why a frustum keeps or culls one object. Every strategy agrees with the verdict. */
#ifndef FCULL_PUBLIC_VERDICT_H
#define FCULL_PUBLIC_VERDICT_H

#include "fcull/frustum.h"
#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

typedef enum {
    FCULL_VISIBLE,
    FCULL_ALWAYS_VISIBLE,
    /* The reasons to cull, in the order that they are tried. */
    FCULL_NO_SHARED_LAYER,
    FCULL_EMPTY, /* or removed */
    FCULL_BOX_OUTSIDE,
    FCULL_SPHERE_OUTSIDE,
    FCULL_BEYOND_CAMERA_DISTANCE,
    FCULL_UNDER_MIN_DISTANCE,
    FCULL_PAST_MAX_DISTANCE,
} fcull_reason;

typedef struct {
    bool visible;
    fcull_reason reason;
    /* An object's margin at a plane is how far its innermost point lies inside that plane, in
     * world units; negative is wholly outside. These are the least margin and its plane.
     * Without bounds or planes they are HUGE_VAL and 0. */
    double margin;
    size_t plane;
} fcull_verdict;

fcull_verdict fcull_judge(const fcull_scene *scene, size_t object, const fcull_frustum *frustum);

/* The same for a copy from fcull_scene_get_object. Change the copy's numbers to ask "what if?". */
fcull_verdict fcull_judge_object(const fcull_object *object, const fcull_frustum *frustum);

/* A few words for a log or an overlay, such as "its box is outside a plane". */
const char *fcull_reason_text(fcull_reason reason);

FCULL_END_DECLARATIONS

#endif
