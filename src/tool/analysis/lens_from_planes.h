/* What a camera's planes imply, however the camera was written. */
#ifndef FCULL_TOOL_ANALYSIS_LENS_FROM_PLANES_H
#define FCULL_TOOL_ANALYSIS_LENS_FROM_PLANES_H

#include "geometry/frustum.h"

typedef enum { OPTICS_UNKNOWN, OPTICS_PERSPECTIVE, OPTICS_ORTHOGRAPHIC } optics_kind;

/* In world units and degrees. A number that the planes do not give is NaN. */
typedef struct {
    optics_kind kind; /* unknown unless the four sides are named */
    vec3 direction, up;
    double fov_x, fov_y;  /* if perspective */
    double width, height; /* if orthographic */
    double aspect;
    double near, far;       /* along `direction` from the apex, else the eye; far may be infinite */
    bool depth_is_backward; /* the apex is past the near plane, or short of the far one */
} implied_optics;

implied_optics optics_of(const fcull_frustum *frustum);

#endif
