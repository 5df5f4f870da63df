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

const char *reason_key(fcull_reason reason)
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
    return keys[reason];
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
