/* A scene: readers add objects and cameras to it, then scene_finish names and resolves them. */
#ifndef FCULL_SCENE_SCENE_H
#define FCULL_SCENE_SCENE_H

#include "base/input.h"
#include "motion/movers.h"
#include "scene/cameras.h"
#include "scene/meshes.h"
#include "scene/objects.h"
#include "scene/provenance.h"

/* The names of an object that took a removed one's number. The packed lists cannot change. */
typedef struct {
    char *id;    /* NULL if the packed lists still hold this object's names */
    char *asset; /* may be empty */
} replaced_names;

struct fcull_scene {
    object_table objects;
    camera_table cameras;
    timeline timeline;
    mover_table movers;
    mesh_table meshes;
    vec3 up; /* of the first file that states it; zero if none does */
    scene_provenance provenance;
    input_file file;        /* the file that the objects borrow from, if any */
    bool *animations_found; /* for each that the load options name */

    /* Set by scene_finish. */
    string_list renamed_ids; /* empty if the written ids serve as they are */
    bool has_distances;      /* some object has a min_distance or max_distance */
    bool has_repeated_ids;

    /* Set when objects are added, changed or removed after that. */
    bool edited;
    uint32_t *free_numbers; /* of removed objects */
    size_t free_count, free_capacity;
    replaced_names *replaced; /* by object; those from `replaced_count` on have none */
    size_t replaced_count;
};

fcull_scene *scene_create(fcull_error *error);

bool scene_finish(fcull_scene *scene, const fcull_load_options *options, fcull_error *error);

/* Every object's id in results. */
static inline const string_list *scene_ids(const fcull_scene *scene)
{
    return scene->renamed_ids.count ? &scene->renamed_ids : &scene->objects.written_ids;
}

/* A copy of an object, with its id and asset as they were last given. */
void scene_get_record(const fcull_scene *scene, size_t object, object_record *record);

/* Call it when an object has been given either distance. Distances count from the centre of its
 * box, and a glTF object that moves or is skinned has one world box for all time. So its distances
 * are widened to hold wherever in that box it is. Any other object's are left as they are. */
void scene_widen_distances(fcull_scene *scene, size_t i, bool widens_min, bool widens_max);

#endif
