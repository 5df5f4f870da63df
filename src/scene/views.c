#include "scene/views.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/names.h"

static size_t frustum_size(const fcull_frustum *frustum)
{
    return offsetof(fcull_frustum, planes) + frustum->plane_count * sizeof(fcull_plane);
}

static bool apply_rules(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    if (camera_has(written, CAMERA_EYE))
        frustum_set_eye(frustum, written->eye);
    if (camera_has(written, CAMERA_EYE_RADIUS))
        frustum->eye_radius += written->eye_radius;
    if (camera_has(written, CAMERA_LAYERS))
        frustum->layers = written->layers;
    if (camera_has(written, CAMERA_MAX_DISTANCE)) {
        if (!frustum->has_eye)
            return fail(error, "max_distance needs an eye to measure from; give the camera one");
        frustum->max_distance = written->max_distance;
    }
    return true;
}

static bool add_view(view_table *views, const written_camera *cameras, size_t i, fcull_error *error)
{
    const written_camera *written = &cameras[i];
    const char *lack = camera_lack(written);
    fcull_frustum frustum;
    frustum_init(&frustum);
    if (!lack &&
        !(camera_frustum(written, &frustum, error) && apply_rules(written, &frustum, error)))
        return false;
    if (!RESERVE(views->items, views->capacity, views->count + 1) ||
        !RESERVE(views->frusta, views->frusta_capacity,
                 views->frusta_size + frustum_size(&frustum)))
        return fail_memory(error);
    views->items[views->count++] = (view_entry){i, lack, views->frusta_size};
    memcpy(views->frusta + views->frusta_size, &frustum, frustum_size(&frustum));
    views->frusta_size += frustum_size(&frustum);
    return string_list_add(&views->names, text_of(written->name), error) &&
           string_list_add(&views->groups, text_of(written->group), error);
}

bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   const fcull_load_options *options, fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (add_view(views, cameras, i, error))
            continue;
        if (cameras[i].name)
            return fail_within(error, "%s: camera \"%.200s\"", cameras[i].source, cameras[i].name);
        return fail_within(error, "%s: camera %zu", cameras[i].source, i);
    }
    string_list unique = {0};
    if (!names_make_unique(&views->names, views->count, "camera name", options, &unique, error))
        return false;
    if (unique.count) {
        string_list_free(&views->names);
        views->names = unique;
    }
    return true;
}

void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum)
{
    const size_t begin = views->items[i].frustum_at;
    const size_t end = i + 1 < views->count ? views->items[i + 1].frustum_at : views->frusta_size;
    memcpy(frustum, views->frusta + begin, end - begin);
}

void views_free(view_table *views)
{
    free(views->items);
    free(views->frusta);
    string_list_free(&views->names);
    string_list_free(&views->groups);
    *views = (view_table){0};
}
