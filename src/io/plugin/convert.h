/* Puts objects and views in the forms that a plug-in is given. */
#ifndef FCULL_IO_PLUGIN_CONVERT_H
#define FCULL_IO_PLUGIN_CONVERT_H

#include "scene/object_table.h"

/* All zeros but `table` is an empty one. */
typedef struct {
    fcull_plugin_scene given; /* first, so that get_object can find the rest from it */
    const object_table *table;
    fcull_plugin_box *boxes;
    fcull_plugin_box64 *boxes64;
    uint32_t *object_of; /* for each of the plug-in's numbers */
    uint32_t *number_of; /* for each object: the plug-in's number, or WITHHELD */
    size_t object_count;
    uint32_t *withheld; /* the objects that the plug-in is not given */
    size_t withheld_count, withheld_capacity;
} converted_scene;

#define WITHHELD UINT32_MAX

/* Converts every object afresh. Returns false without memory. Free it whatever this returns. */
bool convert_scene(converted_scene *scene);
void converted_scene_free(converted_scene *scene);

/* Converts an object that has changed. Returns false if the plug-in's numbers no longer hold,
 * because the object has joined or left those that it is given. */
bool convert_object(converted_scene *scene, size_t object);

void convert_view(const fcull_view *view, const double depth_range[2],
                  fcull_plugin_view *converted);

#endif
