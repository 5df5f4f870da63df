/* A scene: readers add objects and cameras to it, then scene_finish names and resolves them. */
#ifndef FCULL_SCENE_SCENE_H
#define FCULL_SCENE_SCENE_H

#include "base/input.h"
#include "camera/views.h"
#include "scene/objects.h"

struct fcull_scene {
    object_table objects;
    written_camera *cameras;
    size_t camera_count, camera_capacity;
    vec3 up;            /* of the first file that states it; zero if none does */
    input_file mapping; /* the file that the objects borrow from, if any */

    /* Set by scene_finish. */
    string_list renamed_ids; /* empty if the written ids serve as they are */
    view_table views;
    bool has_distances; /* some object has a min_distance or max_distance */
};

fcull_scene *scene_create(fcull_error *error);

/* Checks the camera's form and takes what it owns, even on failure. */
bool scene_add_camera(fcull_scene *scene, written_camera *written, fcull_error *error);

bool scene_finish(fcull_scene *scene, const fcull_load_options *options, fcull_error *error);

/* Every object's id in results. */
static inline const string_list *scene_ids(const fcull_scene *scene)
{
    return scene->renamed_ids.count ? &scene->renamed_ids : &scene->objects.written_ids;
}

/* Its asset, else its id. */
fcull_text scene_asset(const fcull_scene *scene, size_t object);

/* Its group, else its name. */
fcull_text scene_group(const fcull_scene *scene, size_t view);

#endif
