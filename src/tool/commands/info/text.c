#include "base/memory.h"
#include "tool/commands/info/summary.h"

static void print_extent(FILE *out, const char *title, const aabb *extent, const char *remark)
{
    if (!aabb_is_empty(extent))
        fprintf(out, "%-9s%s to %s%s\n", title, point_text(extent->min).text,
                point_text(extent->max).text, remark);
}

static void print_totals(FILE *out, const scene_summary *summary)
{
    const fcull_scene *scene = summary->scene;
    const fcull_scene_info info = fcull_scene_describe(scene);
    fprintf(out, "Objects  %s\n", count_text(fcull_object_count(scene)).text);
    for (object_tally tally = 0; tally < TALLY_COUNT; tally++) {
        if (summary->tallies[tally])
            fprintf(out, "         %s %s\n", count_text(summary->tallies[tally]).text,
                    TALLY_LABELS[tally].words);
    }
    if (info.has_assets)
        fprintf(out, "Assets   %s\n", count_text(summary->assets).text);
    if (info.has_weights)
        fprintf(out, "Weight   %s\n", total_text(summary->weight).text);
    print_extent(out, "Extent", &summary->extent, "");
    if (summary->suspects[SUSPECT_STRAY])
        print_extent(out, "", &summary->usual_extent, " without the strays");
    if (vec3_max_abs(vec3_from(info.up)) > 0)
        fprintf(out, "Up       %s\n", point_text(vec3_from(info.up)).text);
    fprintf(out, "Cameras  %s\n", count_text(fcull_camera_count(scene)).text);
}

static void print_lens(FILE *out, const fcull_frustum *frustum)
{
    const implied_lens lens = lens_from_planes(frustum);
    fprintf(out, "  eye        %s",
            frustum->has_eye ? point_text(vec3_from(frustum->eye)).text : "none");
    if (frustum->has_eye && frustum->eye_radius > 0)
        fprintf(out, ", or anywhere within %s of it", measure_text(frustum->eye_radius).text);
    fputc('\n', out);
    if (lens.kind == LENS_UNKNOWN)
        return;
    fprintf(out, "  direction  %s\n  up         %s\n", direction_text(lens.direction).text,
            direction_text(lens.up).text);
    if (lens.kind == LENS_PERSPECTIVE)
        fprintf(out, "  lens       perspective, field of view %s by %s degrees",
                measure_text(lens.fov_x).text, measure_text(lens.fov_y).text);
    else
        fprintf(out, "  lens       orthographic, %s by %s", measure_text(lens.width).text,
                measure_text(lens.height).text);
    fprintf(out, ", aspect %s\n", measure_text(lens.aspect).text);
    if (!isnan(lens.far))
        fprintf(out, "  depth      near %s, far %s\n", measure_text(lens.near).text,
                measure_text(lens.far).text);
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

static void print_camera(FILE *out, const fcull_scene *scene, const camera_summary *camera,
                         const palette *colours)
{
    const fcull_camera_info info = fcull_camera_describe(scene, camera->number);
    const fcull_text name = fcull_camera_name(scene, camera->number);
    fprintf(out, "\n%sCamera \"%.*s\"%s", colours->strong, TEXT_ARGS(name), colours->reset);
    fcull_frustum frustum;
    fcull_error problem;
    if (!fcull_camera_frustum(scene, camera->number, &frustum, &problem)) {
        fprintf(out, " cannot be used\n  %s\n", problem.message);
        return;
    }
    fprintf(out, " sees %s object%s\n", count_text(camera->visible).text, plural(camera->visible));
    if (info.written_group.length)
        fprintf(out, "  group      %.*s\n", TEXT_ARGS(info.written_group));
    print_lens(out, &frustum);
    if (info.matrix)
        fprintf(out, "  range      [%g,%g]\n", info.depth_range[0], info.depth_range[1]);
    if (camera->likely_depth_range)
        fprintf(out, "             %sThe matrix seems made for a depth_range of [%g,%g].%s\n",
                colours->bad, camera->likely_depth_range[0], camera->likely_depth_range[1],
                colours->reset);
    print_frustum(out, &frustum);
}

static void print_suspects(FILE *out, const scene_summary *summary, suspicion kind, size_t limit)
{
    const size_t count = summary->suspects[kind];
    fprintf(out, "  %s %s%s with %s\n    ", count_text(count).text,
            kind < FIRST_CAMERA_SUSPICION ? "object" : "camera", plural(count),
            SUSPICION_LABELS[kind].words);
    size_t at = 0;
    fcull_text name;
    for (size_t shown = 0; shown < limit; shown++) {
        if (!summary_next_suspect(summary, kind, &at, &name))
            break;
        fprintf(out, "%s\"%.*s\"", shown ? ", " : "", TEXT_ARGS(name));
    }
    if (count > limit)
        fprintf(out, " %s", omitted_text(count - limit, NULL).text);
    fputc('\n', out);
}

void summary_as_text(FILE *out, const scene_summary *summary, size_t limit, const palette *colours)
{
    print_totals(out, summary);
    for (size_t i = 0; i < min_size(summary->camera_count, limit); i++)
        print_camera(out, summary->scene, &summary->cameras[i], colours);
    if (summary->camera_count > limit) {
        const size_t omitted = summary->camera_count - limit;
        fprintf(out, "\n%s\n", omitted_text(omitted, omitted == 1 ? "camera" : "cameras").text);
    }
    bool any = false;
    for (suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (!summary->suspects[kind])
            continue;
        if (!any)
            fprintf(out, "\n%sSuspect%s\n", colours->bad, colours->reset);
        any = true;
        print_suspects(out, summary, kind, limit);
    }
    if (!any)
        fprintf(out, "\n%sNothing looks suspect.%s\n", colours->good, colours->reset);
}
