/* The constants of the filters' error bounds, which planes.h and rules.h derive. The GPU's shader
 * includes this file too, so it holds only what C and GLSL read alike. */
#ifndef FCULL_CULL_KERNEL_ERROR_BOUNDS_H
#define FCULL_CULL_KERNEL_ERROR_BOUNDS_H

/* Planes, in margin units. With BIAS added, a negative margin is surely out. */
#define BIAS 5
#define SURELY_IN (BIAS + 3)
#define OFFSET_LIMIT 17000 /* more than the three products can outweigh, and no overflow */

/* A camera's max_distance is blurred by this many steps, and this share of the distances. */
#define BALL_ERROR_STEPS 3
#define BALL_ERROR (1.0F / 1048576)

/* An object's own limits are blurred by this share of its distance. */
#define DISTANCE_ERROR (1.0F / 16384)

#endif
