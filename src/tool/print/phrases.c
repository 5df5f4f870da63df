#include "tool/print/phrases.h"

#include <stdarg.h>
#include <stdio.h>

short_text plane_phrase(const fcull_frustum *frustum, size_t plane)
{
    char buffer[PLANE_NAME_SIZE];
    short_text words;
    snprintf(words.text, sizeof words.text, frustum->planes[plane].name ? "the %s plane" : "%s",
             plane_name(frustum, plane, buffer));
    return words;
}

const char *decider_key(fcull_reason reason, const fcull_sighting *sighting)
{
    static const char *const keys[] = {
        [FCULL_VISIBLE] = "planes",
        [FCULL_ALWAYS_VISIBLE] = "always_visible",
        [FCULL_NO_SHARED_LAYER] = "layers",
        [FCULL_EMPTY] = "empty",
        [FCULL_BOX_OUTSIDE] = "box",
        [FCULL_SPHERE_OUTSIDE] = "sphere",
        [FCULL_BEYOND_CAMERA_DISTANCE] = "camera_max_distance",
        [FCULL_UNDER_MIN_DISTANCE] = "min_distance",
        [FCULL_PAST_MAX_DISTANCE] = "max_distance",
    };
    return sighting->visible ? keys[reason] : "occlusion";
}

static const char *without_prefix(const char *words, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(words, prefix, length) == 0 ? words + length : words;
}

/* These are the library's words. The id stands in for their subject. */
const char *reason_in_brief(fcull_reason reason)
{
    return without_prefix(without_prefix(fcull_reason_text(reason), "it "), "is ");
}

clause clause_of(const char *format, ...)
{
    clause words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

static clause outside_clause(const char *part, fcull_verdict verdict, const fcull_frustum *frustum)
{
    return clause_of("its %s is outside %s by %s", part, plane_phrase(frustum, verdict.plane).text,
                     measure_text(-verdict.margin).text);
}

static clause distance_clause(double distance, const char *key, double limit)
{
    return clause_of("its centre is %s from the eye, and its %s is %s", measure_text(distance).text,
                     key, measure_text(limit).text);
}

clause reason_in_full(fcull_verdict verdict, const fcull_object *object,
                      const fcull_frustum *frustum, eye_distances distances)
{
    switch (verdict.reason) {
    case FCULL_VISIBLE:
        break;
    case FCULL_ALWAYS_VISIBLE:
        return (clause){"it is marked always_visible"};
    case FCULL_EMPTY:
        return (clause){"its bounds are marked empty"};
    case FCULL_NO_SHARED_LAYER:
        return clause_of("its layers (0x%x) share no bit with the camera's (0x%x)", object->layers,
                         frustum->layers);
    case FCULL_BOX_OUTSIDE:
        return outside_clause("box", verdict, frustum);
    case FCULL_SPHERE_OUTSIDE:
        return outside_clause("sphere", verdict, frustum);
    case FCULL_BEYOND_CAMERA_DISTANCE:
        return clause_of("it is %s from the eye, and the camera's max_distance is %s",
                         measure_text(distances.box).text,
                         measure_text(frustum->max_distance).text);
    case FCULL_UNDER_MIN_DISTANCE:
        return distance_clause(distances.center, "min_distance", object->min_distance);
    case FCULL_PAST_MAX_DISTANCE:
        return distance_clause(distances.center, "max_distance", object->max_distance);
    }
    if (!isfinite(verdict.margin))
        return (clause){"no plane excludes it"};
    return clause_of("its least margin is %s, at %s", measure_text(verdict.margin).text,
                     plane_phrase(frustum, verdict.plane).text);
}

static clause blockers_in_full(const fcull_scene *scene, const fcull_sighting *sighting)
{
    enum { MAX_NAMED = 3, MAX_ID_SHOWN = 60 }; /* so that they always fit */
    clause said = {"it is hidden behind"};
    const size_t count = sighting->blocker_count, named = count < MAX_NAMED ? count : MAX_NAMED;
    size_t length = strlen(said.text);
    for (size_t i = 0; i < named; i++) {
        const fcull_text id = text_cut(fcull_object_id(scene, sighting->blockers[i]), MAX_ID_SHOWN);
        const char *last_joint = i + 1 == count ? " and" : ",";
        length += (size_t)snprintf(said.text + length, sizeof said.text - length, "%s \"%.*s\"",
                                   i ? last_joint : "", TEXT_ARGS(id));
    }
    if (named < count)
        snprintf(said.text + length, sizeof said.text - length, " and %s%zu more",
                 sighting->has_more_blockers ? "over " : "", count - named);
    return said;
}

clause sighting_in_full(const fcull_scene *scene, const fcull_sighting *sighting)
{
    switch (sighting->sight) {
    case FCULL_SIGHT_BLOCKED:
        return blockers_in_full(scene, sighting);
    case FCULL_SIGHT_UNDRAWN:
        return (clause){"each of its triangles faces away or is outside the frustum"};
    case FCULL_SIGHT_UNPROVED:
        return (clause){"it could not be proved hidden"};
    case FCULL_SIGHT_UNTESTED:
        return (clause){"occlusion does not apply to it or to this camera"};
    case FCULL_SIGHT_CLEAR:
        break;
    }
    clause said;
    snprintf(said.text, sizeof said.text, "nothing blocks the line from %s to %s on its %s",
             point_text(vec3_from(sighting->eye)).text, point_text(vec3_from(sighting->point)).text,
             sighting->on_mesh ? "mesh" : "bounds");
    return said;
}

void write_sighting(json_writer *json, const fcull_scene *scene, const fcull_sighting *sighting)
{
    static const char *const keys[] = {[FCULL_SIGHT_CLEAR] = "clear",
                                       [FCULL_SIGHT_UNPROVED] = "unproved",
                                       [FCULL_SIGHT_BLOCKED] = "blocked",
                                       [FCULL_SIGHT_UNDRAWN] = "undrawn"};
    if (sighting->sight == FCULL_SIGHT_UNTESTED)
        return;
    json_begin_object(json, "occlusion");
    json_write_string(json, "sight", keys[sighting->sight]);
    if (sighting->sight == FCULL_SIGHT_CLEAR) {
        json_write_numbers(json, "eye", sighting->eye, 3);
        json_write_numbers(json, "point", sighting->point, 3);
        json_write_flag(json, "on_mesh", sighting->on_mesh);
    } else if (sighting->sight == FCULL_SIGHT_BLOCKED) {
        json_begin_list(json, "blockers");
        for (size_t i = 0; i < sighting->blocker_count; i++)
            json_write_text(json, NULL, fcull_object_id(scene, sighting->blockers[i]));
        json_end_list(json);
        json_write_flag(json, "more_blockers", sighting->has_more_blockers);
    }
    json_end_object(json);
}
