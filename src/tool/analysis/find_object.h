/* From an id that the user typed to its object. */
#ifndef FCULL_TOOL_ANALYSIS_FIND_OBJECT_H
#define FCULL_TOOL_ANALYSIS_FIND_OBJECT_H

#include "base/error.h"

/* Finds the object with an id. If there is none, the error suggests a similar id. */
bool find_object(const fcull_scene *scene, const char *id, size_t *object, fcull_error *error);

#endif
