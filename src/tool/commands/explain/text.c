#include "tool/analysis/outliers.h"
#include "tool/commands/explain/explain.h"

typedef struct {
    FILE *out;
    const palette *colours;
    const selection *chosen;
    fcull_occlusion_scratch *sightings;
    size_t object, limit;
} explainer;

static void print_overhang(const explainer *about, const world_bounds *bounds)
{
    const overhang sticks_out = overhang_of(bounds);
    if (sticks_out.face > 0)
        fprintf(about->out,
                "  %sStale bounds?%s A whole face of the box sticks out of the sphere, by %s.\n"
                "  Either one culls, so the object may vanish while it is on screen.\n",
                about->colours->bad, about->colours->reset, measure_text(sticks_out.face).text);
    else if (sticks_out.corner > 0)
        fprintf(about->out,
                "  The box sticks out of the sphere by %s, but no whole face of it does.\n"
                "  That is usual for a sphere fitted to the vertices.\n",
                measure_text(sticks_out.corner).text);
}

static void print_object(const explainer *about)
{
    FILE *out = about->out;
    placed_object placed;
    place_object(&placed, about->chosen->scene, about->object);
    const world_bounds *bounds = &placed.bounds;
    const fcull_object *fields = &placed.fields;
    const fcull_text id = fcull_object_id(about->chosen->scene, about->object);
    fprintf(out, "%sObject \"%.*s\"%s\n", about->colours->strong, TEXT_ARGS(id),
            about->colours->reset);
    if (fields->written_asset.length)
        fprintf(out, "  asset      %.*s\n", TEXT_ARGS(fields->written_asset));
    if (bounds->box)
        fprintf(out, "  box        %s to %s\n", point_text(bounds->box->min).text,
                point_text(bounds->box->max).text);
    if (bounds->sphere)
        fprintf(out, "  sphere     %s, radius %s\n", point_text(bounds->sphere->center).text,
                measure_text(bounds->sphere->radius).text);
    if (bounds->padding > 0)
        fprintf(out, "  padding    %s, which the margins include\n",
                measure_text(bounds->padding).text);
    if (bounds->transform && has_bounds(&placed)) {
        const aabb world = bounds_world_box(bounds);
        fprintf(out, "  world box  %s to %s, after its transform\n", point_text(world.min).text,
                point_text(world.max).text);
    }
    if (fields->layers != UINT32_MAX)
        fprintf(out, "  layers     0x%x\n", fields->layers);
    if (has_distances(fields))
        fprintf(out, "  distances  %s to %s\n", measure_text(fields->min_distance).text,
                measure_text(fields->max_distance).text);
    print_overhang(about, bounds);
}

static clause cause_of(const finding *found, fcull_verdict verdict)
{
    return reason_in_full(verdict, &found->object.fields, &found->frustum, found->distances);
}

static clause deciding_cause(const explainer *about, const finding *found)
{
    if (!found->sighting.visible)
        return sighting_in_full(about->chosen->scene, &found->sighting);
    return cause_of(found, found->verdict);
}

static void print_margins(const explainer *about, const finding *found)
{
    const world_bounds *bounds = &found->object.bounds;
    fprintf(about->out, "  %-10s%s%s\n", "margin at", bounds->box ? "           box" : "",
            bounds->sphere ? "        sphere" : "");
    for (size_t p = 0; p < found->frustum.plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        const fcull_plane *plane = &found->frustum.planes[p];
        const part_margins margins = margins_at(bounds, plane);
        fprintf(about->out, "  %-10s", plane_name(&found->frustum, p, name));
        if (bounds->box)
            fprintf(about->out, " %13s", measure_text(margins.box).text);
        if (bounds->sphere)
            fprintf(about->out, " %13s", measure_text(margins.sphere).text);
        const containment contained = containment_at_plane(found, p);
        /* An object with no layers is outside every frustum, which says nothing of this plane. */
        if (contained != CONTAINMENT_INSIDE && found->object.fields.layers)
            fprintf(about->out, "  %s", containment_name(contained));
        fputc('\n', about->out);
    }
}

static void print_remedy(FILE *out, const finding *found)
{
    if (isfinite(found->pad_to_keep))
        fprintf(out, "  --pad %s would keep it\n", measure_text(found->pad_to_keep).text);
    else if (found->obstacle.reason == found->verdict.reason)
        fputs("  no padding would keep it\n", out);
    else
        fprintf(out, "  no padding would keep it, as %s\n", cause_of(found, found->obstacle).text);
}

static void print_moment(FILE *out, const finding *found)
{
    if (found->end_time > found->start_time)
        fprintf(out, "  from %s s to %s s", measure_text(found->start_time).text,
                measure_text(found->end_time).text);
    else
        fprintf(out, "  at %s s", measure_text(found->start_time).text);
    if (has_bounds(&found->object)) {
        const aabb world = bounds_world_box(&found->object.bounds);
        fprintf(out, ", when it is within %s to %s", point_text(world.min).text,
                point_text(world.max).text);
    }
    fputc('\n', out);
}

static void print_corner(FILE *out, const finding *found)
{
    fprintf(out,
            "  but it is only beside a corner, so a tighter test would cull it\n"
            "  its depth is %s, between ",
            measure_text(found->real.depth).text);
    const char *separator = "";
    for (size_t p = 0; p < found->frustum.plane_count; p++) {
        if (found->real.planes >> p & 1) {
            fprintf(out, "%s%s", separator, plane_phrase(&found->frustum, p).text);
            separator = " and ";
        }
    }
    fputc('\n', out);
}

static void print_camera(const explainer *about, size_t camera)
{
    FILE *out = about->out;
    const palette *colours = about->colours;
    finding found;
    finding_make(&found, about->chosen, about->sightings, camera, about->object);
    const bool visible = found.verdict.visible;
    const fcull_text name = selection_name(about->chosen, camera);
    fprintf(out, "\n%sCamera \"%.*s\"%s: ", colours->strong, TEXT_ARGS(name), colours->reset);
    fprintf(out, "%s%s, %s%s\n", visible ? colours->good : colours->bad,
            containment_name(found.contained), visible ? "visible" : "culled", colours->reset);
    fprintf(out, "  because %s\n", deciding_cause(about, &found).text);
    if (isfinite(found.start_time))
        print_moment(out, &found);
    if (found.contained == CONTAINMENT_OUTSIDE)
        print_remedy(out, &found);
    if (found.real.is_apart)
        print_corner(out, &found);
    if (visible && about->sightings)
        fprintf(out, "  and %s\n", sighting_in_full(about->chosen->scene, &found.sighting).text);
    if (found.has_margins)
        print_margins(about, &found);
}

/* Consecutive cameras that all keep the object, or all cull it. */
typedef struct {
    size_t first, end;
    bool visible;
    size_t beside_corner; /* how many of them keep it only for that */
    double pad_to_keep;   /* for all of them */
} camera_run;

static camera_run run_from(const explainer *about, size_t first)
{
    camera_run run = {.first = first, .end = first};
    for (; run.end < about->chosen->count; run.end++) {
        finding found;
        finding_make(&found, about->chosen, about->sightings, run.end, about->object);
        if (run.end > first && found.verdict.visible != run.visible)
            break;
        run.visible = found.verdict.visible;
        run.beside_corner += found.real.is_apart;
        run.pad_to_keep = greater(found.pad_to_keep, run.pad_to_keep);
    }
    return run;
}

static short_text pad_cell(const camera_run *run)
{
    if (run->visible)
        return (short_text){""};
    if (!isfinite(run->pad_to_keep))
        return (short_text){"none"};
    return measure_text(run->pad_to_keep);
}

static void add_row(table *rows, const explainer *about, const camera_run *run)
{
    finding found;
    finding_make(&found, about->chosen, about->sightings, run->first, about->object);
    const fcull_text from = selection_name(about->chosen, run->first);
    const fcull_text to = selection_name(about->chosen, run->end - 1);
    table_cell(rows, "%.*s", TEXT_ARGS(from));
    table_cell(rows, "%.*s", TEXT_ARGS(to));
    table_cell(rows, "%s", count_text(run->end - run->first).text);
    table_cell(rows, "%s", run->visible ? "visible" : "culled");
    table_cell(rows, "%s", pad_cell(run).text);
    table_cell(rows, "%s%s", deciding_cause(about, &found).text,
               found.real.is_apart ? ", but it is only beside a corner" : "");
}

typedef struct {
    table rows; /* one for each run, up to the limit */
    size_t runs, cameras_that_keep, beside_corner;
    double pad_to_keep; /* for every camera */
} run_summary;

static run_summary summarise_runs(const explainer *about)
{
    run_summary summary = {.rows = {.alignment = "llrlrl"}};
    table_cells(&summary.rows, "from|to|cameras|verdict|--pad|at the first of them");
    for (size_t camera = 0; camera < about->chosen->count; summary.runs++) {
        const camera_run run = run_from(about, camera);
        if (run.visible)
            summary.cameras_that_keep += run.end - run.first;
        summary.beside_corner += run.beside_corner;
        summary.pad_to_keep = greater(run.pad_to_keep, summary.pad_to_keep);
        if (summary.runs < about->limit)
            add_row(&summary.rows, about, &run);
        camera = run.end;
    }
    return summary;
}

static bool print_runs(const explainer *about, fcull_error *error)
{
    FILE *out = about->out;
    run_summary summary = summarise_runs(about);
    const size_t cameras = about->chosen->count, flips = summary.runs - 1;
    fprintf(out, "\nVisible to %s of %s cameras; the verdict flips %s time%s.\n",
            count_text(summary.cameras_that_keep).text, count_text(cameras).text,
            count_text(flips).text, plural(flips));
    if (summary.beside_corner)
        fprintf(out, "For %s of those it is only beside a corner, and does not meet the frustum.\n",
                count_text(summary.beside_corner).text);
    if (!table_print(&summary.rows, out, TABLE_ALIGNED, about->colours, error))
        return false;
    if (summary.runs > about->limit)
        fprintf(out, "%s\n", omitted_text(summary.runs - about->limit, NULL).text);
    if (!isfinite(summary.pad_to_keep))
        fputs("No padding would keep it for every camera.\n", out);
    else if (summary.cameras_that_keep < cameras)
        fprintf(out, "--pad %s would keep it for every camera.\n",
                measure_text(summary.pad_to_keep).text);
    if (cameras > about->limit)
        fputs("For the margins, choose fewer cameras with --camera, or give --limit 0.\n", out);
    return true;
}

bool explain_as_text(FILE *out, const selection *chosen, fcull_occlusion_scratch *sightings,
                     size_t object, size_t limit, const palette *colours, fcull_error *error)
{
    const explainer about = {.out = out,
                             .colours = colours,
                             .chosen = chosen,
                             .sightings = sightings,
                             .object = object,
                             .limit = limit};
    print_object(&about);
    if (chosen->count <= limit) {
        for (size_t camera = 0; camera < chosen->count; camera++)
            print_camera(&about, camera);
    }
    if (chosen->count > 1)
        return print_runs(&about, error);
    return true;
}
