/* Objects and cameras that move. A scene's own bounds for an animated object hold for all time, so
 * fcull_query and fcull_judge lose nothing with any view's frustum. Cullers, and the functions
 * here, also use the view's time and parts, and so keep less. */
#ifndef FCULL_PUBLIC_MOTION_H
#define FCULL_PUBLIC_MOTION_H

#include "fcull/camera.h"
#include "fcull/verdict.h"

FCULL_BEGIN_DECLARATIONS

typedef enum {
    FCULL_UNTIMED, /* the scene's own bounds: it is still, or counts wherever it ever goes */
    FCULL_POSED,   /* it is rigid and stands still during the view, with this very transform */
    FCULL_MOVING,  /* the bounds hold it throughout the view */
} fcull_motion;

/* As fcull_scene_get_object, but with the bounds that the object has during a view. An object
 * stops following its animation once a program gives it other bounds. */
fcull_motion fcull_scene_get_object_during(const fcull_scene *scene, size_t object,
                                           const fcull_view *view, fcull_object *found);

/* What every culler answers for one object. The margin and plane are those of `*deciding`, which is
 * the view itself, or of its parts the one that the object is deepest in or nearest to. `deciding`
 * may be NULL. */
fcull_verdict fcull_judge_view(const fcull_scene *scene, size_t object, const fcull_view *view,
                               fcull_view *deciding);

FCULL_END_DECLARATIONS

#endif
