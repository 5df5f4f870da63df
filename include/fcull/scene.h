/* Scenes and their objects. */
#ifndef FCULL_PUBLIC_SCENE_H
#define FCULL_PUBLIC_SCENE_H

#include "fcull/frustum.h"

FCULL_BEGIN_DECLARATIONS

typedef struct fcull_scene fcull_scene;

enum { FCULL_BOX = 1, FCULL_SPHERE = 2, FCULL_TRANSFORM = 4 };

/* A box, a sphere, or both (culled when either is outside). With a transform they are local. */
typedef struct {
    unsigned parts; /* which of the three follow */
    double min[3], max[3];
    double center[3], radius;
    double transform[16]; /* column-major and affine */
} fcull_bounds;

/* A scene with no cameras, whose objects are named by their numbers. */
fcull_scene *fcull_scene_create(const fcull_bounds *bounds, size_t count, fcull_error *error);

/* Moves an object. Refit or rebuild every index of the scene before its next query. */
bool fcull_scene_set_bounds(fcull_scene *scene, size_t object, const fcull_bounds *bounds,
                            fcull_error *error);

/* `parts` is 0 for an object that has no bounds. */
void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds);

void fcull_scene_free(fcull_scene *scene);

size_t fcull_object_count(const fcull_scene *scene);
fcull_text fcull_object_id(const fcull_scene *scene, size_t object);

FCULL_END_DECLARATIONS

#endif
