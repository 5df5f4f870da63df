#include "base/memory.h"
#include "tool/commands/info/survey.h"
#include "tool/print/phrases.h"

static void print_extent(FILE *out, const char *title, const aabb *extent, const char *remark)
{
    if (extent->min.v[0] <= extent->max.v[0])
        fprintf(out, "%-9s%s to %s%s\n", title, point_text(extent->min).text,
                point_text(extent->max).text, remark);
}

static void print_totals(FILE *out, const scene_survey *survey)
{
    const fcull_scene *scene = survey->scene;
    fprintf(out, "Objects  %s\n", count_text(scene->objects.count).text);
    for (object_tally tally = 0; tally < TALLY_COUNT; tally++) {
        if (survey->tallies[tally])
            fprintf(out, "         %s %s\n", count_text(survey->tallies[tally]).text,
                    TALLY_LABELS[tally].words);
    }
    if (scene->objects.assets.count)
        fprintf(out, "Assets   %s\n", count_text(survey->assets).text);
    if (scene->objects.weight)
        fprintf(out, "Weight   %s\n", measure_text(survey->weight).text);
    print_extent(out, "Extent", &survey->extent, "");
    if (survey->suspects[SUSPECT_STRAY])
        print_extent(out, "", &survey->usual_extent, " without the strays");
    if (vec3_max_abs(scene->up) > 0)
        fprintf(out, "Up       %s\n", point_text(scene->up).text);
    fprintf(out, "Cameras  %s\n", count_text(fcull_camera_count(scene)).text);
}

static void print_optics(FILE *out, const fcull_frustum *frustum)
{
    const implied_optics optics = optics_of(frustum);
    fprintf(out, "  eye        %s",
            frustum->has_eye ? point_text(vec3_from(frustum->eye)).text : "none");
    if (frustum->has_eye && frustum->eye_radius > 0)
        fprintf(out, ", or anywhere within %s of it", measure_text(frustum->eye_radius).text);
    fputc('\n', out);
    if (optics.kind == OPTICS_UNKNOWN)
        return;
    fprintf(out, "  direction  %s\n  up         %s\n", direction_text(optics.direction).text,
            direction_text(optics.up).text);
    if (optics.kind == OPTICS_PERSPECTIVE)
        fprintf(out, "  lens       perspective, field of view %.4g by %.4g degrees", optics.fov_x,
                optics.fov_y);
    else
        fprintf(out, "  lens       orthographic, %s by %s", measure_text(optics.width).text,
                measure_text(optics.height).text);
    fprintf(out, ", aspect %s\n", measure_text(optics.aspect).text);
    if (!isnan(optics.far))
        fprintf(out, "  depth      near %s, far %s\n", measure_text(optics.near).text,
                measure_text(optics.far).text);
}

static void print_frustum(FILE *out, const fcull_frustum *frustum)
{
    if (frustum->layers != UINT32_MAX)
        fprintf(out, "  layers     0x%x\n", frustum->layers);
    if (frustum->max_distance < HUGE_VAL)
        fprintf(out, "  distance   up to %s\n", measure_text(frustum->max_distance).text);
    fprintf(out, "  %-10s %-34s %12s\n", "plane", "inward normal", "offset");
    for (size_t p = 0; p < frustum->plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        const fcull_plane *plane = &frustum->planes[p];
        fprintf(out, "  %-10s %-34s %12s\n", plane_name(frustum, p, name),
                direction_text(vec3_from(plane->normal)).text, measure_text(plane->offset).text);
    }
}

static void print_camera(FILE *out, const fcull_scene *scene, const surveyed_camera *camera,
                         const palette *colours)
{
    const written_camera *written = camera_as_written(scene, camera->view);
    const fcull_text name = fcull_camera_name(scene, camera->view);
    fprintf(out, "\n%sCamera \"%.*s\"%s", colours->strong, TEXT_ARGS(name), colours->reset);
    fcull_frustum frustum;
    fcull_error lack;
    if (!fcull_camera_frustum(scene, camera->view, &frustum, &lack)) {
        fprintf(out, " cannot be used\n  %s\n", lack.message);
        return;
    }
    fprintf(out, " sees %s object%s\n", count_text(camera->visible).text, plural(camera->visible));
    if (written->group)
        fprintf(out, "  group      %s\n", written->group);
    print_optics(out, &frustum);
    if (camera_has_matrix(written))
        fprintf(out, "  range      [%g,%g]\n", written->depth_range[0], written->depth_range[1]);
    if (camera->likely_depth_range)
        fprintf(out, "             %sThe matrix seems made for a depth_range of [%g,%g].%s\n",
                colours->bad, camera->likely_depth_range[0], camera->likely_depth_range[1],
                colours->reset);
    print_frustum(out, &frustum);
}

static void print_suspects(FILE *out, const scene_survey *survey, suspicion kind, size_t limit)
{
    const size_t count = survey->suspects[kind];
    fprintf(out, "  %s %s%s with %s\n    ", count_text(count).text,
            kind < FIRST_CAMERA_SUSPICION ? "object" : "camera", plural(count),
            SUSPICION_LABELS[kind].words);
    fcull_text name;
    for (size_t at = 0, shown = 0; shown < limit && survey_next_suspect(survey, kind, &at, &name);
         shown++)
        fprintf(out, "%s\"%.*s\"", shown ? ", " : "", TEXT_ARGS(name));
    if (count > limit)
        fprintf(out, " and %s more; --limit 0 lists them all", count_text(count - limit).text);
    fputc('\n', out);
}

void survey_as_text(FILE *out, const scene_survey *survey, size_t limit, const palette *colours)
{
    print_totals(out, survey);
    for (size_t i = 0; i < min_size(survey->camera_count, limit); i++)
        print_camera(out, survey->scene, &survey->cameras[i], colours);
    if (survey->camera_count > limit)
        fprintf(out, "\nand %s more; choose cameras with --camera, or list all with --limit 0\n",
                count_text(survey->camera_count - limit).text);
    bool any = false;
    for (suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (!survey->suspects[kind])
            continue;
        if (!any)
            fprintf(out, "\n%sSuspect%s\n", colours->bad, colours->reset);
        any = true;
        print_suspects(out, survey, kind, limit);
    }
    if (!any)
        fprintf(out, "\n%sNothing looks suspect.%s\n", colours->good, colours->reset);
}
