#include "text/json_writer.h"
#include "tool/commands/info/summary.h"

static void write_lens(json_writer *json, const fcull_frustum *frustum)
{
    static const char *const kinds[] = {[LENS_UNKNOWN] = NULL,
                                        [LENS_PERSPECTIVE] = "perspective",
                                        [LENS_ORTHOGRAPHIC] = "orthographic"};
    const implied_lens lens = lens_from_planes(frustum);
    if (frustum->has_eye)
        json_write_numbers(json, "eye", frustum->eye, 3);
    else
        json_write_string(json, "eye", NULL);
    json_write_number(json, "eye_radius", frustum->has_eye ? frustum->eye_radius : (double)NAN);
    json_write_string(json, "projection", kinds[lens.kind]);
    json_write_numbers(json, "direction", lens.direction.v, 3);
    json_write_numbers(json, "up", lens.up.v, 3);
    json_write_number(json, "fov_x_degrees", lens.fov_x);
    json_write_number(json, "fov_y_degrees", lens.fov_y);
    json_write_number(json, "width", lens.width);
    json_write_number(json, "height", lens.height);
    json_write_number(json, "aspect", lens.aspect);
    json_write_number(json, "near", lens.near);
    json_write_number(json, "far", lens.far);
}

static void write_frustum(json_writer *json, const fcull_frustum *frustum)
{
    write_lens(json, frustum);
    json_write_count(json, "layers", frustum->layers);
    json_write_number(json, "max_distance", frustum->max_distance);
    json_begin_list(json, "planes");
    for (size_t p = 0; p < frustum->plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        json_begin_object(json, NULL);
        json_write_string(json, "name", plane_name(frustum, p, name));
        json_write_numbers(json, "normal", frustum->planes[p].normal, 3);
        json_write_number(json, "offset", frustum->planes[p].offset);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_camera(json_writer *json, const fcull_scene *scene, const camera_summary *camera)
{
    const fcull_camera_info info = fcull_camera_describe(scene, camera->number);
    fcull_frustum frustum;
    fcull_error problem;
    const bool usable = fcull_camera_frustum(scene, camera->number, &frustum, &problem);
    json_begin_object(json, NULL);
    json_write_text(json, "name", fcull_camera_name(scene, camera->number));
    json_write_text(json, "group", fcull_camera_group(scene, camera->number));
    json_write_string(json, "problem", usable ? NULL : problem.message);
    if (usable) {
        json_write_count(json, "visible", camera->visible);
        if (info.matrix)
            json_write_numbers(json, "depth_range", info.depth_range, 2);
        if (camera->likely_depth_range)
            json_write_numbers(json, "likely_depth_range", camera->likely_depth_range, 2);
        write_frustum(json, &frustum);
    }
    json_end_object(json);
}

static void write_suspects(json_writer *json, const scene_summary *summary)
{
    json_begin_object(json, "suspect");
    for (suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (!summary->suspects[kind])
            continue;
        fcull_text name;
        json_begin_list(json, SUSPICION_LABELS[kind].key);
        for (size_t at = 0; summary_next_suspect(summary, kind, &at, &name);)
            json_write_text(json, NULL, name);
        json_end_list(json);
    }
    json_end_object(json);
}

void summary_as_json(FILE *out, const scene_summary *summary)
{
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_write_count(&json, "objects", fcull_object_count(summary->scene));
    json_begin_object(&json, "objects_with");
    for (object_tally tally = 0; tally < TALLY_COUNT; tally++)
        json_write_count(&json, TALLY_LABELS[tally].key, summary->tallies[tally]);
    json_end_object(&json);
    json_write_count(&json, "assets", summary->assets);
    json_write_number(&json, "weight", summary->weight);
    json_write_box(&json, "extent", &summary->extent);
    json_write_box(&json, "extent_without_strays", &summary->usual_extent);
    json_begin_list(&json, "cameras");
    for (size_t i = 0; i < summary->camera_count && !ferror(out); i++)
        write_camera(&json, summary->scene, &summary->cameras[i]);
    json_end_list(&json);
    write_suspects(&json, summary);
    json_end_document(&json);
}
