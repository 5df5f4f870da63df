#include "tool/analysis/outliers.h"
#include "tool/commands/explain/explain.h"
#include "tool/print/phrases.h"

static const char *const REASONS[] = {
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

static void write_planes(json_stream *json, const finding *found, const world_bounds *body)
{
    stream_open(json, "planes", '[');
    for (size_t p = 0; found->has_margins && p < found->frustum.plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        const part_margins margins = margins_at(body, &found->frustum.planes[p]);
        stream_open(json, NULL, '{');
        stream_word(json, "name", plane_name(&found->frustum, p, name));
        stream_number(json, "box", margins.box);
        stream_number(json, "sphere", margins.sphere);
        stream_flag(json, "wholly_inside", !reaches_behind(body, &found->frustum.planes[p]));
        stream_close(json, '}');
    }
    stream_close(json, ']');
}

static void write_finding(json_stream *json, fcull_text camera, const finding *found,
                          const world_bounds *body)
{
    char name[PLANE_NAME_SIZE];
    const bool visible = found->stands != STANDING_OUTSIDE;
    stream_open(json, NULL, '{');
    stream_text(json, "camera", camera);
    stream_flag(json, "visible", visible);
    stream_word(json, "verdict", standing_name(found->stands));
    stream_word(json, "decided_by", REASONS[found->reason]);
    stream_word(json, "plane",
                found->has_margins ? plane_name(&found->frustum, found->plane, name) : NULL);
    stream_number(json, "margin", found->margin);
    stream_number(json, "distance", found->center_distance);
    stream_number(json, "pad_to_keep", visible ? (double)NAN : found->pad_to_keep);
    stream_word(json, "pad_cannot_undo",
                isinf(found->pad_to_keep) ? REASONS[found->obstacle] : NULL);
    write_planes(json, found, body);
    stream_close(json, '}');
}

static void write_flips(json_stream *json, const selection *chosen, size_t object)
{
    bool was_visible = false;
    stream_open(json, "flips", '[');
    for (size_t i = 0; i < chosen->count; i++) {
        const bool visible = camera_keeps(chosen, i, object);
        if (i && visible != was_visible) {
            stream_open(json, NULL, '{');
            stream_text(json, "from", selection_name(chosen, i - 1));
            stream_text(json, "to", selection_name(chosen, i));
            stream_flag(json, "visible", visible);
            stream_close(json, '}');
        }
        was_visible = visible;
    }
    stream_close(json, ']');
}

void explain_as_json(FILE *out, const selection *chosen, size_t object)
{
    const fcull_scene *scene = chosen->scene;
    const world_bounds body = object_bounds(&scene->objects, object);
    const aabb world =
        object_has_bounds(&scene->objects, object) ? bounds_world_box(&body) : aabb_empty();
    const overhang sticks_out = overhang_of(&body);
    json_stream json = {out, false};
    stream_open(&json, NULL, '{');
    stream_text(&json, "object", fcull_object_id(scene, object));
    stream_text(&json, "asset", fcull_object_asset(scene, object));
    stream_box(&json, "world_box", &world);
    stream_number(&json, "padding", body.padding);
    stream_number(&json, "box_out_of_sphere", sticks_out.corner);
    stream_flag(&json, "stale_bounds", sticks_out.face > 0);
    stream_open(&json, "cameras", '[');
    for (size_t i = 0; i < chosen->count && !ferror(out); i++) {
        finding found;
        finding_make(&found, chosen, i, object);
        write_finding(&json, selection_name(chosen, i), &found, &body);
    }
    stream_close(&json, ']');
    write_flips(&json, chosen, object);
    stream_close(&json, '}');
    fputc('\n', out);
}
