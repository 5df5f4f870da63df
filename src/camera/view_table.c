#include "camera/view_table.h"

#include <assert.h>

#include "base/memory.h"
#include "camera/camera_frustum.h"

/* A scene may have a million views, so each is packed into a record, without alignment:
 *
 *     the fcull_frustum up to its planes
 *     for each plane: its numbers, a byte for its role, and a byte for whether it has a name
 *     the view transform, only if it is one picture and its camera has a pose
 *     the lens, only if it is one picture from a flight */
enum {
    RULES_SIZE = offsetof(fcull_frustum, planes),
    PLANE_NUMBERS_SIZE = offsetof(fcull_plane, name),
    PLANE_SIZE = PLANE_NUMBERS_SIZE + 2,
};

bool views_pack(view_table *views, const fcull_frustum *frustum, const affine *transform,
                const lens_shape *lens, size_t *at, fcull_error *error)
{
    const size_t size = RULES_SIZE + frustum->plane_count * PLANE_SIZE +
                        (transform ? sizeof *transform : 0) + (lens ? sizeof *lens : 0);
    if (!RESERVE(views->records, views->records_capacity, views->records_size + size))
        return fail_memory(error);
    *at = views->records_size;
    char *next = views->records + views->records_size;
    views->records_size += size;

    memcpy(next, frustum, RULES_SIZE);
    next += RULES_SIZE;
    for (size_t p = 0; p < frustum->plane_count; p++, next += PLANE_SIZE) {
        const fcull_plane *plane = &frustum->planes[p];
        memcpy(next, plane, PLANE_NUMBERS_SIZE);
        next[PLANE_NUMBERS_SIZE] = (char)plane->role;
        next[PLANE_NUMBERS_SIZE + 1] = (char)(plane->name != NULL);
    }
    if (transform)
        memcpy(next, transform, sizeof *transform);
    if (transform && lens)
        memcpy(next + sizeof *transform, lens, sizeof *lens);
    return true;
}

const char *views_unpack(const view_table *views, size_t at, fcull_frustum *frustum)
{
    const char *next = views->records + at;
    memcpy(frustum, next, RULES_SIZE);
    next += RULES_SIZE;
    for (size_t p = 0; p < frustum->plane_count; p++, next += PLANE_SIZE) {
        fcull_plane *plane = &frustum->planes[p];
        memcpy(plane, next, PLANE_NUMBERS_SIZE);
        plane->role = (fcull_plane_role)next[PLANE_NUMBERS_SIZE];
        plane->name = next[PLANE_NUMBERS_SIZE + 1] ? PLANE_ROLE_NAMES[plane->role] : NULL;
    }
    return next;
}

bool views_add_motion(view_table *views, const view_motion *motion, fcull_error *error)
{
    if (views->motion_count == UINT32_MAX ||
        !RESERVE(views->motions, views->motion_capacity, views->motion_count + 1))
        return fail_memory(error);
    views->motions[views->motion_count++] = *motion;
    return true;
}

void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum)
{
    views_unpack(views, views->items[i].at, frustum);
}

bool view_has_time(const view_table *views, size_t i)
{
    const uint32_t motion = views->items[i].motion;
    return motion && views->motions[motion - 1].time.start > -HUGE_VAL;
}

bool view_has_eye(const view_table *views, size_t i)
{
    return views->records[views->items[i].at + offsetof(fcull_frustum, has_eye)] != 0;
}

static fcull_view_kind kind_of_view(const written_camera *written)
{
    switch (camera_form(written)) {
    case FCULL_FORM_PERSPECTIVE:
        return FCULL_VIEW_PERSPECTIVE;
    case FCULL_FORM_ORTHOGRAPHIC:
        return FCULL_VIEW_ORTHOGRAPHIC;
    case FCULL_FORM_PROJECTION:
    case FCULL_FORM_VIEW_PROJECTION:
        return matrix_is_perspective(written->projection) ? FCULL_VIEW_PERSPECTIVE
                                                          : FCULL_VIEW_ORTHOGRAPHIC;
    case FCULL_FORM_REGION:
        return FCULL_VIEW_REGION;
    case FCULL_FORM_CASTERS:
        return FCULL_VIEW_CASTERS;
    default:
        return FCULL_VIEW_PLANES;
    }
}

static void set_motion(const view_table *views, const view_motion *motion, fcull_view *view)
{
    view->start_time = motion->time.start;
    view->end_time = motion->time.end;
    view->clip = motion->clip;
    memcpy(view->eye_from, motion->track.from.v, sizeof view->eye_from);
    memcpy(view->eye_to, motion->track.to.v, sizeof view->eye_to);
    view->eye_stray = motion->track.stray;
    view->part_count = motion->part_count;
    view->part_table = views;
    view->first_part = motion->part_count ? (size_t)(motion - views->motions) + 1 : 0;
}

/* For a motion that has its own kind. */
static void get_moving_view(const view_table *views, const view_motion *motion, fcull_view *view)
{
    const char *rest = views_unpack(views, motion->at, &view->frustum);
    set_motion(views, motion, view);
    view->kind = motion->kind;
    view->has_matrices = false;
    if (!is_one_picture(view->kind))
        return;
    affine transform;
    lens_shape lens;
    memcpy(&transform, rest, sizeof transform);
    memcpy(&lens, rest + sizeof transform, sizeof lens);
    affine_to_matrix(&transform, view->view);
    view->has_matrices = lens_projection(&lens, view->projection);
    view->depth_range[0] = -1;
    view->depth_range[1] = 1;
}

void view_get(const view_table *views, size_t i, const written_camera *written, fcull_view *view)
{
    const view_entry *entry = &views->items[i];
    const view_motion *motion = entry->motion ? &views->motions[entry->motion - 1] : NULL;
    if (motion && motion->has_kind) {
        get_moving_view(views, motion, view);
        return;
    }
    const char *rest = views_unpack(views, entry->at, &view->frustum);
    view_motion still = motion ? *motion : (view_motion){.time = ALL_TIME};
    still.track = frustum_eye_track(&view->frustum);
    set_motion(views, &still, view);
    view->kind = kind_of_view(written);
    view->has_matrices = camera_projection(written, view->projection, view->depth_range);
    if (!view->has_matrices)
        return;
    affine transform = affine_identity();
    if (camera_needs_pose(written))
        memcpy(&transform, rest, sizeof transform);
    affine_to_matrix(&transform, view->view);
}

void fcull_view_part(const fcull_view *view, size_t i, fcull_view *part)
{
    assert(i < view->part_count);
    const view_table *views = view->part_table;
    const uint32_t layers = view->frustum.layers; /* the caller may have changed them */
    get_moving_view(views, &views->motions[view->first_part + i], part);
    part->frustum.layers = layers;
    part->scene = view->scene;
    part->camera = view->camera;
}

size_t view_step(const view_table *views, size_t i)
{
    size_t low = 0, high = i; /* views are in the order of their cameras */
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (views->items[middle].written < views->items[i].written)
            low = middle + 1;
        else
            high = middle;
    }
    return i - low;
}

fcull_text view_problem(const view_table *views, size_t i)
{
    return string_at(&views->problems.list, views->items[i].at);
}

void views_free(view_table *views)
{
    release(views->items);
    release(views->records);
    release(views->motions);
    string_list_free(&views->names);
    string_set_free(&views->problems);
    name_set_free(&views->taken);
    *views = (view_table){0};
}
