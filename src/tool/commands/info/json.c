#include "tool/commands/info/survey.h"
#include "tool/print/phrases.h"

static void write_optics(json_stream *json, const fcull_frustum *frustum)
{
    static const char *const kinds[] = {NULL, "perspective", "orthographic"};
    const implied_optics optics = optics_of(frustum);
    if (frustum->has_eye)
        stream_numbers(json, "eye", frustum->eye, 3);
    else
        stream_word(json, "eye", NULL);
    stream_number(json, "eye_radius", frustum->has_eye ? frustum->eye_radius : (double)NAN);
    stream_word(json, "projection", kinds[optics.kind]);
    stream_numbers(json, "direction", optics.direction.v, 3);
    stream_numbers(json, "up", optics.up.v, 3);
    stream_number(json, "fov_x_degrees", optics.fov_x);
    stream_number(json, "fov_y_degrees", optics.fov_y);
    stream_number(json, "width", optics.width);
    stream_number(json, "height", optics.height);
    stream_number(json, "aspect", optics.aspect);
    stream_number(json, "near", optics.near);
    stream_number(json, "far", optics.far);
}

static void write_frustum(json_stream *json, const fcull_frustum *frustum)
{
    write_optics(json, frustum);
    stream_number(json, "layers", frustum->layers);
    stream_number(json, "max_distance", frustum->max_distance);
    stream_open(json, "planes", '[');
    for (size_t p = 0; p < frustum->plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        stream_open(json, NULL, '{');
        stream_word(json, "name", plane_name(frustum, p, name));
        stream_numbers(json, "normal", frustum->planes[p].normal, 3);
        stream_number(json, "offset", frustum->planes[p].offset);
        stream_close(json, '}');
    }
    stream_close(json, ']');
}

static void write_camera(json_stream *json, const fcull_scene *scene, const surveyed_camera *camera)
{
    const written_camera *written = camera_as_written(scene, camera->view);
    fcull_frustum frustum;
    fcull_error lack;
    const bool usable = fcull_camera_frustum(scene, camera->view, &frustum, &lack);
    stream_open(json, NULL, '{');
    stream_text(json, "name", fcull_camera_name(scene, camera->view));
    stream_text(json, "group", scene_group(scene, camera->view));
    stream_word(json, "problem", usable ? NULL : lack.message);
    if (usable) {
        stream_number(json, "visible", (double)camera->visible);
        if (camera_has_matrix(written))
            stream_numbers(json, "depth_range", written->depth_range, 2);
        if (camera->likely_depth_range)
            stream_numbers(json, "likely_depth_range", camera->likely_depth_range, 2);
        write_frustum(json, &frustum);
    }
    stream_close(json, '}');
}

static void write_suspects(json_stream *json, const scene_survey *survey)
{
    stream_open(json, "suspect", '{');
    for (suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (!survey->suspects[kind])
            continue;
        fcull_text name;
        stream_open(json, SUSPICION_LABELS[kind].key, '[');
        for (size_t at = 0; survey_next_suspect(survey, kind, &at, &name);)
            stream_text(json, NULL, name);
        stream_close(json, ']');
    }
    stream_close(json, '}');
}

void survey_as_json(FILE *out, const scene_survey *survey)
{
    json_stream json = {out, false};
    stream_open(&json, NULL, '{');
    stream_number(&json, "objects", (double)survey->scene->objects.count);
    stream_open(&json, "objects_with", '{');
    for (object_tally tally = 0; tally < TALLY_COUNT; tally++)
        stream_number(&json, TALLY_LABELS[tally].key, (double)survey->tallies[tally]);
    stream_close(&json, '}');
    stream_number(&json, "assets", (double)survey->assets);
    stream_number(&json, "weight", survey->weight);
    stream_box(&json, "extent", &survey->extent);
    stream_box(&json, "extent_without_strays", &survey->usual_extent);
    stream_open(&json, "cameras", '[');
    for (size_t i = 0; i < survey->camera_count && !ferror(out); i++)
        write_camera(&json, survey->scene, &survey->cameras[i]);
    stream_close(&json, ']');
    write_suspects(&json, survey);
    stream_close(&json, '}');
    fputc('\n', out);
}
