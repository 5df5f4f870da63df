/* The words for planes, and for the reasons that an object is kept or culled. */
#ifndef FCULL_TOOL_PRINT_PHRASES_H
#define FCULL_TOOL_PRINT_PHRASES_H

#include "base/error.h"
#include "geometry/world_bounds.h"
#include "text/json_writer.h"
#include "text/numbers.h"

/* "the left plane", or "plane 7". */
short_text plane_phrase(const fcull_frustum *frustum, size_t plane);

/* The name in JSON of what decided: the reason, such as "layers", or "occlusion" if that hides the
 * object. */
const char *decider_key(fcull_reason reason, const fcull_sighting *sighting);

/* A few words to follow an object's id, such as "past its max_distance". */
const char *reason_in_brief(fcull_reason reason);

/* How far from a frustum's eye an object is. NaN without an eye or bounds. */
typedef struct {
    double center, box;
} eye_distances;

typedef struct {
    char text[320];
} clause;

clause clause_of(const char *format, ...) PRINTF_LIKE(1);

/* A clause to follow "because", with the numbers that decided. */
clause reason_in_full(fcull_verdict verdict, const fcull_object *object,
                      const fcull_frustum *frustum, eye_distances distances);

/* What hides an object, or why it counts as seen. It may hold ids. */
clause sighting_in_full(const fcull_scene *scene, const fcull_sighting *sighting);

/* The same as the member "occlusion" of a JSON object. Writes nothing if it was not tested. */
void write_sighting(json_writer *json, const fcull_scene *scene, const fcull_sighting *sighting);

/* What follows a device's name. */
static inline const char *device_remark(const fcull_gpu_info *info)
{
    return info->is_software ? ", a software device" : "";
}

#endif
