/* What a camera's planes imply, however the camera was written. */
#ifndef FCULL_TOOL_ANALYSIS_LENS_FROM_PLANES_H
#define FCULL_TOOL_ANALYSIS_LENS_FROM_PLANES_H

#include "geometry/frustum.h"

typedef enum { LENS_UNKNOWN, LENS_PERSPECTIVE, LENS_ORTHOGRAPHIC } lens_kind;

/* In world units and degrees. A number that the planes do not give is NaN. */
typedef struct {
    lens_kind kind;         /* unknown unless each of the four sides is one plane */
    bool depth_is_backward; /* the apex is inside the near plane, or outside the far one */
    vec3 direction, up;
    double fov_x, fov_y;  /* if perspective */
    double width, height; /* if orthographic */
    double aspect;
    double near, far; /* along `direction` from the apex, else the eye; far may be infinite */
} implied_lens;

/* Works out the lens. The apex is the point where the sides of a perspective frustum meet. */
implied_lens lens_from_planes(const fcull_frustum *frustum);

#endif
