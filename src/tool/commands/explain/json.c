#include "text/json_writer.h"
#include "tool/analysis/outliers.h"
#include "tool/commands/explain/explain.h"

static void write_planes(json_writer *json, const finding *found)
{
    const world_bounds *bounds = &found->object.bounds;
    json_begin_list(json, "planes");
    for (size_t p = 0; found->has_margins && p < found->frustum.plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        const part_margins margins = margins_at(bounds, &found->frustum.planes[p]);
        json_begin_object(json, NULL);
        json_write_string(json, "name", plane_name(&found->frustum, p, name));
        json_write_number(json, "box", margins.box);
        json_write_number(json, "sphere", margins.sphere);
        json_write_flag(json, "wholly_inside", !reaches_behind(bounds, &found->frustum.planes[p]));
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_finding(json_writer *json, const fcull_scene *scene, fcull_text camera,
                          const finding *found)
{
    char name[PLANE_NAME_SIZE];
    const bool visible = found->verdict.visible;
    json_begin_object(json, NULL);
    json_write_text(json, "camera", camera);
    if (isfinite(found->start_time))
        json_write_numbers(json, "time", (double[]){found->start_time, found->end_time}, 2);
    json_write_flag(json, "visible", visible);
    json_write_string(json, "verdict", containment_name(found->contained));
    json_write_string(json, "decided_by", decider_key(found->verdict.reason, &found->sighting));
    json_write_string(json, "plane",
                      found->has_margins ? plane_name(&found->frustum, found->verdict.plane, name)
                                         : NULL);
    json_write_number(json, "margin", found->verdict.margin);
    json_write_number(json, "depth", found->real.depth);
    json_write_flag(json, "beside_corner", found->real.is_apart);
    json_write_number(json, "distance", found->distances.center);
    json_write_number(json, "pad_to_keep", visible ? (double)NAN : found->pad_to_keep);
    json_write_string(
        json, "pad_cannot_undo",
        isinf(found->pad_to_keep) ? decider_key(found->obstacle.reason, &found->sighting) : NULL);
    write_planes(json, found);
    write_sighting(json, scene, &found->sighting);
    json_end_object(json);
}

/* A flip is a pair of consecutive cameras whose verdicts differ. */
static void write_flips(json_writer *json, const selection *chosen,
                        fcull_occlusion_scratch *sightings, size_t object)
{
    bool was_visible = false;
    json_begin_list(json, "flips");
    for (size_t i = 0; i < chosen->count; i++) {
        const bool visible = camera_keeps(chosen, sightings, i, object);
        if (i && visible != was_visible) {
            json_begin_object(json, NULL);
            json_write_text(json, "from", selection_name(chosen, i - 1));
            json_write_text(json, "to", selection_name(chosen, i));
            json_write_flag(json, "visible", visible);
            json_end_object(json);
        }
        was_visible = visible;
    }
    json_end_list(json);
}

void explain_as_json(FILE *out, const selection *chosen, fcull_occlusion_scratch *sightings,
                     size_t object)
{
    const fcull_scene *scene = chosen->scene;
    placed_object placed;
    place_object(&placed, scene, object);
    const aabb world = has_bounds(&placed) ? bounds_world_box(&placed.bounds) : aabb_empty();
    const overhang sticks_out = overhang_of(&placed.bounds);
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_write_text(&json, "object", fcull_object_id(scene, object));
    json_write_text(&json, "asset", fcull_object_asset(scene, object));
    json_write_box(&json, "world_box", &world);
    json_write_number(&json, "padding", placed.bounds.padding);
    json_write_number(&json, "box_out_of_sphere", sticks_out.corner);
    json_write_flag(&json, "stale_bounds", sticks_out.face > 0);
    json_begin_list(&json, "cameras");
    for (size_t i = 0; i < chosen->count && !ferror(out); i++) {
        finding found;
        finding_make(&found, chosen, sightings, i, object);
        write_finding(&json, scene, selection_name(chosen, i), &found);
    }
    json_end_list(&json);
    write_flips(&json, chosen, sightings, object);
    json_end_document(&json);
}
